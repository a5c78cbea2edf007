// What code reads and writes, beyond its own local variables.
#ifndef WARPLINT_MODEL_EFFECTS_H
#define WARPLINT_MODEL_EFFECTS_H

#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseMap.h"

namespace warplint {

class EffectFinder {
public:
  /// Whether running \p S twice differs from running it once.
  bool hasEffects(const clang::Stmt *S) { return effects(S, nullptr); }

private:
  bool effects(const clang::FunctionDecl *F);
  bool effects(const clang::Stmt *Root, const clang::FunctionDecl *Owner);

  llvm::DenseMap<const clang::FunctionDecl *, bool> Effects;
};

bool accessesMemory(const clang::Stmt *S);
bool divides(const clang::Stmt *S);
/// Whether \p E is a local variable or a part of one.
bool isLocalObject(const clang::Expr *E);

/// Whether \p E may run where a condition used to guard it: it reads no memory,
/// divides nothing and calls nothing.
bool canRunEagerly(const clang::Expr *E);

} // namespace warplint

#endif // WARPLINT_MODEL_EFFECTS_H
