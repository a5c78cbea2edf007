// What the analysis found out about a translation unit. The checks read this.
#ifndef WARPLINT_FACTS_FACTS_H
#define WARPLINT_FACTS_FACTS_H

#include "engine/Observer.h"
#include "model/Syntax.h"
#include "llvm/ADT/SetVector.h"

namespace warplint {

/// How each expression varies, joined over all callers.
class VarianceFacts : public Observer {
public:
  /// None if no thread reaches \p E. Each operand of && and || counts, since
  /// each is a branch.
  std::optional<Variance> of(const clang::Expr *E) const;
  /// Takes back all promises about \p F.
  void doubt(const clang::FunctionDecl *F, const Step *Why);

  /// The user's that run on the device, with or without a specifier.
  llvm::SetVector<const clang::FunctionDecl *> Functions;

private:
  void onEnter(const State &Now) override;
  void onValue(const State &Now, const clang::Expr *E, const Value &V) override;

  llvm::DenseMap<const clang::Expr *, Variance> Values;
};

/// One of each observer that is registered. An observer listens to every run
/// over device code, and keeps what it has learnt for the checks.
class Facts : public VarianceFacts {
public:
  Facts();

  template <typename T> const T &get() const {
    assert(Others.contains(&Id<T>) && "the observer is not registered");
    return static_cast<const T &>(*Others.find(&Id<T>)->second);
  }
  std::vector<Observer *> observers();

  /// A variable of this type registers the observer \p T.
  template <typename T> struct Register {
    Register() noexcept {
      registry().emplace_back(&Id<T>, []() -> std::unique_ptr<Observer> {
        return std::make_unique<T>();
      });
    }
  };

private:
  template <typename T> static inline char Id;
  using Factory = std::unique_ptr<Observer> (*)();
  static std::vector<std::pair<const void *, Factory>> &registry();

  llvm::SmallDenseMap<const void *, std::unique_ptr<Observer>, 8> Others;
};

/// Where a statement runs below one root.
struct Occurrence {
  const clang::FunctionDecl *Root;
  Frequency Runs;
};

class Occurrences {
public:
  void add(const State &Now, Frequency Runs);
  /// For each root, the one that runs most.
  llvm::SmallVector<Occurrence, 1> hottest() const;

private:
  llvm::SmallVector<Occurrence, 1> All;
};

} // namespace warplint

#endif // WARPLINT_FACTS_FACTS_H
