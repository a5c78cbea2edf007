// Proves that the last index of a shared array stays within its row.
#ifndef WARPLINT_FACTS_ROWS_H
#define WARPLINT_FACTS_ROWS_H

#include "domain/BlockShape.h"
#include "model/DeviceCode.h"

namespace warplint {

/// Unlike the facts for the checks, this assumes nothing about a launch.
class RowProver {
public:
  explicit RowProver(const DeviceCode &Code) : Code(Code) {}

  bool proves(const clang::VarDecl *Array, const clang::FunctionDecl *Kernel,
              const BlockShape &Shape);
  /// For each block that keeps the kernel inside its arrays. If all threads
  /// touch `tile[threadIdx.x][k]`, a block is no wider than the tile has rows.
  bool provesForAnyBlock(const clang::VarDecl *Array,
                         const clang::FunctionDecl *Kernel);

private:
  struct Run;
  struct Outcome {
    BlockShape Shape, Implied;
    bool IsComplete = false;
    llvm::SmallPtrSet<const clang::Decl *, 2> Unproved;
  };
  Outcome run(const clang::FunctionDecl *Kernel, const BlockShape &Shape);

  const DeviceCode &Code;
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<Outcome>> Outcomes;
};

} // namespace warplint

#endif // WARPLINT_FACTS_ROWS_H
