// The gotos and case labels of a function that do not follow its blocks.
#ifndef WARPLINT_MODEL_JUMPS_H
#define WARPLINT_MODEL_JUMPS_H

#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "llvm/ADT/DenseSet.h"

namespace warplint {

/// Calls \p Visit on each label in front of \p S, and returns what they label.
const clang::Stmt *
stripLabels(const clang::Stmt *S,
            llvm::function_ref<void(const clang::Stmt *)> Visit);

/// Whether one of \p Statements holds a goto to \p Label.
bool jumpsTo(llvm::ArrayRef<clang::Stmt *> Statements,
             const clang::LabelStmt *Label);

/// Whether each jump in \p F leads to a statement of a block around it, and
/// none leads into a loop that other gotos make.
bool hasStructuredJumps(const clang::FunctionDecl *F);

/// What it takes to run a function without structured jumps from top to
/// bottom, once: threads can appear at any label, and a variable that is ever
/// changed can hold anything there.
class UnstructuredJumps {
public:
  explicit UnstructuredJumps(const clang::FunctionDecl *F);

  /// The labels that a goto can lead to, in the order of the source.
  llvm::ArrayRef<const clang::LabelStmt *> labels() const { return Labels; }
  /// Whether threads can enter \p S, or a part of it, by a jump.
  bool holdsLabel(const clang::Stmt *S) const { return Holders.contains(S); }
  /// Whether \p Variable is only read after its declaration, or has no label
  /// in its scope.
  bool isFixed(const clang::Decl *Variable) const {
    return !Changed.contains(Variable);
  }
  bool jumpsAhead(const clang::Stmt *Jump) const {
    return Forward.contains(Jump);
  }

private:
  bool scan(const clang::Stmt *S);

  llvm::SmallVector<const clang::LabelStmt *> Labels;
  llvm::DenseSet<const clang::Stmt *> Holders, Forward;
  llvm::DenseSet<const clang::Decl *> Changed;
};

} // namespace warplint

#endif // WARPLINT_MODEL_JUMPS_H
