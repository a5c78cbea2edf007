// What each access does to memory, and which of them waste it.
#ifndef WARPLINT_FACTS_ACCESSES_H
#define WARPLINT_FACTS_ACCESSES_H

#include "cost/Banks.h"
#include "cost/Contention.h"
#include "cost/Strides.h"

namespace warplint {

/// Joined over callers and launches.
struct AccessFact {
  AccessEvent::Kind What;
  MemorySpace Space;
  AccessClass Class;
  std::optional<double> Ways;
  Pattern Shown;
  const Step *Why;

  bool isWorseThan(const AccessFact &Other) const {
    return std::pair(Class, Ways) > std::pair(Other.Class, Other.Ways);
  }
};

/// A write to global memory in a loop.
struct RepeatedWrite {
  /// How often a warp makes it.
  double Weight = 0;
  /// Of its loop; none if they are only known at run time.
  std::optional<int64_t> Rounds;
  /// What gives those, in quotes; empty if it is known to be large.
  std::string Length;
};

class AccessFacts : public Observer {
public:
  /// Each has an entry for each run and calling context that finds it.
  template <typename T>
  using ByPlace = llvm::DenseMap<const clang::Stmt *, llvm::SmallVector<T, 0>>;
  ByPlace<StridedAccess> Strides;
  ByPlace<BankConflict> Conflicts;
  ByPlace<ContendedAtomic> Atomics;
  llvm::DenseMap<const clang::Stmt *, RepeatedWrite> Repeats;

  /// One for each kind and space.
  llvm::DenseMap<const clang::Stmt *, llvm::SmallVector<AccessFact, 1>> Classes;
  /// The shared arrays with an index that leaves its row.
  llvm::DenseSet<const clang::Decl *> UsedFlat;

  Traffic totalOf(const clang::FunctionDecl *Root) const {
    return Totals.lookup(Root);
  }
  /// For traffic of \p Root that is none of these accesses.
  Saving without(const clang::FunctionDecl *Root, Traffic Extra) const {
    const Traffic Own = Totals.lookup(Root);
    return {
        Root, {Own.Global + Extra.Global, Own.OnChip + Extra.OnChip}, Extra};
  }

private:
  void onEnter(const State &Now) override;
  void onIndex(const State &Now, const IndexEvent &Event) override;
  void onAccess(const State &Now, const AccessEvent &Event) override;
  void onLocalAccess(const State &Now, const AccessEvent &Event) override;
  void onCollective(const State &Now, const CollectiveEvent &Event) override;
  void onLoop(const State &Now, const LoopEvent &Loop) override;
  void onFinish(const State &Now) override;
  void join(const clang::Expr *At, AccessFact New);
  void noteRepeat(const Access &Write, const SizeTable &Sizes);

  llvm::DenseMap<const clang::FunctionDecl *, Traffic> Totals;
  std::optional<KernelRun> Run;
  /// Indices into its accesses, by place, context and kind.
  llvm::DenseMap<std::tuple<const clang::Expr *, uint64_t, unsigned>, size_t>
      Positions;
  llvm::DenseMap<std::pair<const clang::Expr *, uint64_t>, ColumnIndex> Columns;
};

} // namespace warplint

#endif // WARPLINT_FACTS_ACCESSES_H
