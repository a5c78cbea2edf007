// Whether threads that take different arms still pass the same primitives.
#ifndef WARPLINT_FACTS_MEETINGS_H
#define WARPLINT_FACTS_MEETINGS_H

#include "domain/Variance.h"
#include "clang/AST/Stmt.h"
#include "llvm/ADT/DenseMap.h"

namespace warplint {

class Meetings {
public:
  /// Whether each arm of the branch \p Construct makes \p Group wait alike.
  /// Since Volta, lanes meet at any call of one primitive with one mask, and
  /// the hardware counts any barrier.
  bool inEveryArm(const clang::Stmt *Construct, Scope Group,
                  const clang::ASTContext &Ctx);

private:
  /// The primitives that some code passes, in order.
  struct Sequence {
    llvm::SmallVector<uint64_t, 2> Waits;
    /// False if a loop or a branch decides how many they are.
    bool Exact = true;

    void append(const Sequence &Next);
  };

  Sequence of(const clang::Stmt *S, Scope Group, const clang::ASTContext &Ctx);
  /// Empty for a statement that is no branch.
  llvm::SmallVector<Sequence, 2> ofArms(const clang::Stmt *S, Scope Group,
                                        const clang::ASTContext &Ctx);

  llvm::DenseMap<std::pair<const clang::Stmt *, unsigned>, Sequence> Known;
};

} // namespace warplint

#endif // WARPLINT_FACTS_MEETINGS_H
