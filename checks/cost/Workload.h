// Where a kernel's time goes, and what share of it a remedy would save.
#ifndef WARPLINT_COST_WORKLOAD_H
#define WARPLINT_COST_WORKLOAD_H

#include "cost/Traffic.h"
#include "facts/Odds.h"

namespace warplint {

class DeviceCode;

class Workload {
public:
  Workload(const Facts &Known, const DeviceCode &Code);

  /// The share that \p Mended saves.
  double share(const Saving &Mended);

  /// What a remedy saves each time that a warp runs a statement.
  struct Part {
    const clang::FunctionDecl *In;
    const clang::Stmt *At;
    Traffic Each;
  };
  /// The share that \p Parts save together, in the kernel where that is most.
  /// \p IsExtra: the cost model does not count that work, so it comes on top.
  /// With \p Within, only the kernels that reach that function count.
  double share(llvm::ArrayRef<Part> Parts, bool IsExtra = false,
               const clang::FunctionDecl *Within = nullptr);
  /// The share of a kernel's work that \p S is, at most.
  double partOf(const clang::FunctionDecl *In, const clang::Stmt *S);
  /// Whether each way to \p S leads through an arm that seldom runs.
  bool isRare(const clang::FunctionDecl *In, const clang::Stmt *S);

  /// Whether the launches show all the sizes of the kernels that reach \p F.
  bool knowsSizes(const clang::FunctionDecl *F) const;
  /// Whether each of those launches takes less time than it takes to start one.
  /// \p Extra is a share that the cost model may not count.
  bool isTiny(const clang::FunctionDecl *F, double Extra);
  /// The statements and expressions of the shortest kernel that reaches \p F,
  /// with all that it calls.
  size_t kernelLength(const clang::FunctionDecl *F);

  /// The kernels that reach \p F, and the functions that stand in for one.
  llvm::SmallVector<const clang::FunctionDecl *>
  rootsOf(const clang::FunctionDecl *F) const;

  /// The instructions that a warp runs in \p S, without loads and stores.
  double instructions(const clang::Stmt *S) {
    return Typical.Arithmetic.cost(S);
  }

private:
  /// One guess at the odds of all branches.
  struct Scenario {
    Scenario(const Facts &Known, CostModel::Arms Counted)
        : Arithmetic(Known, /*CountsMemory=*/false, Counted) {}

    CostModel Arithmetic;
    /// How often each statement runs in one call of its function.
    llvm::DenseMap<const clang::Stmt *, float> Runs;
    llvm::DenseSet<const clang::FunctionDecl *> Counted;
    /// How often a root calls a function.
    llvm::DenseMap<
        std::pair<const clang::FunctionDecl *, const clang::FunctionDecl *>,
        double>
        Calls;
  };

  double runs(Scenario &Guess, const clang::FunctionDecl *Root,
              const clang::FunctionDecl *In, const clang::Stmt *S);
  Traffic total(Scenario &Guess, const clang::FunctionDecl *Root);

  size_t lengthOf(const clang::FunctionDecl *Root);

  const Facts &Known;
  const DeviceCode &Code;
  /// By root.
  llvm::DenseMap<const clang::FunctionDecl *, size_t> Lengths;
  /// A costly arm that data guards can be most of a kernel, or next to nothing.
  /// A remedy is given the benefit of that doubt.
  Scenario Typical, Sparse, Common;
  CostModel WithMemory;
};

} // namespace warplint

#endif // WARPLINT_COST_WORKLOAD_H
