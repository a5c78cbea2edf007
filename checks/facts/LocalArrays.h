// The local arrays that an index keeps out of registers.
#ifndef WARPLINT_FACTS_LOCALARRAYS_H
#define WARPLINT_FACTS_LOCALARRAYS_H

#include "cost/Traffic.h"
#include "llvm/ADT/MapVector.h"
#include <unordered_map>

namespace warplint {

struct SpilledArray {
  const clang::Expr *At;
  /// The array, or the object that holds it.
  const clang::VarDecl *Variable;
  const clang::FunctionDecl *Root;
  uint64_t Bytes, Elements;
  Variance Index;
  /// If each such index is only the counter of a loop that is not unrolled, the
  /// loop of this one.
  const clang::Stmt *RolledLoop;
  /// How many other places have such an index.
  unsigned Others;
  bool IsWritten;
  Traffic Cycles;
  /// How often a thread uses such an index; a write counts twice.
  double Picks = 0;
};

class LocalArrayFacts : public Observer {
public:
  /// One for each array and root, by the index that runs most.
  llvm::DenseMap<const clang::Stmt *, llvm::SmallVector<SpilledArray, 0>>
      Spills;
  /// The variables with an element that is assigned.
  llvm::DenseSet<const clang::Decl *> Written;

private:
  struct Use {
    Value Index;
    Variance Varies;
    Frequency Runs;
  };
  /// A place and a context.
  using Site = std::pair<const clang::Expr *, uint64_t>;
  using Uses = llvm::MapVector<Site, Use>;

  void onIndex(const State &Now, const IndexEvent &Event) override;
  void onLocalAccess(const State &Now, const AccessEvent &Event) override;
  void onLoop(const State &Now, const LoopEvent &Loop) override;
  void onFinish(const State &Now) override;
  const clang::Stmt *rolledLoopIn(const LaneForm &Index);
  void judge(const clang::VarDecl *Variable, const Uses &All,
             const clang::FunctionDecl *Root);

  llvm::MapVector<const clang::VarDecl *, Uses> Indexed;
  /// For each array, the writes in which each lane has an index of its own.
  llvm::DenseMap<const clang::Decl *, llvm::MapVector<Site, Frequency>>
      Scatters;
  /// The loops that are not unrolled, by the symbols that they change.
  std::unordered_map<uint64_t, const clang::Stmt *> Rolled;
  llvm::DenseMap<const Derivation *, const clang::Stmt *> Searched;
  llvm::DenseSet<const LoopNest *> RolledNests;
};

} // namespace warplint

#endif // WARPLINT_FACTS_LOCALARRAYS_H
