// How often a warp runs each arm of a branch, and which calls a kernel makes.
#ifndef WARPLINT_FACTS_ODDS_H
#define WARPLINT_FACTS_ODDS_H

#include "facts/Facts.h"
#include "llvm/ADT/MapVector.h"

namespace warplint {

/// The share of the warps at a branch that run the arm for true, and for false.
/// They add up to more than 1 where warps split.
struct Odds {
  std::array<double, 2> Taken{};
  /// Whether per-thread data decides. The arms may be rarer than they seem
  /// then.
  bool ByData = false;
};

/// An arm with these odds, or lower ones, is a rare path.
constexpr double RareOdds = 0.05;

/// Whether \p Test has this \p Outcome only where a thread's vector no longer
/// fits under a size, as `4 * i + 3 < n` is false for one thread of a row.
bool isInTail(const Comparison &Test, bool Outcome);

class OddsFacts : public Observer {
public:
  struct Caller {
    const clang::FunctionDecl *Function;
    const clang::Expr *Call;

    bool operator==(const Caller &Other) const { return Call == Other.Call; }
  };
  using Callers = llvm::SmallVector<Caller, 1>;

  /// Null where a constant decides, or no thread comes.
  const Odds *of(const clang::Stmt *Branch) const;
  /// For each root that reaches a function, the calls that lead into it.
  llvm::DenseMap<const clang::FunctionDecl *,
                 llvm::SmallMapVector<const clang::FunctionDecl *, Callers, 1>>
      Entries;
  /// For each root, the first of the user's functions in it.
  llvm::DenseMap<const clang::FunctionDecl *, const clang::FunctionDecl *>
      Outermost;

private:
  void onEnter(const State &Now) override;
  void onBranch(const State &Now, const BranchEvent &Branch) override;

  llvm::DenseMap<const clang::Stmt *, Odds> Branches;
};

} // namespace warplint

#endif // WARPLINT_FACTS_ODDS_H
