// Small questions about statements and expressions.
#ifndef WARPLINT_MODEL_SYNTAX_H
#define WARPLINT_MODEL_SYNTAX_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace warplint {

/// Calls \p Visit on \p Root and what it holds, parents first, except in the
/// bodies of lambdas and in operands that are not evaluated. \p Visit returns
/// whether to go into a statement.
void walk(const clang::Stmt *Root,
          llvm::function_ref<bool(const clang::Stmt *)> Visit);
/// Walks the member initializers and the body.
void walk(const clang::FunctionDecl *F,
          llvm::function_ref<bool(const clang::Stmt *)> Visit);

/// Whether \p A and \p B are written alike, but for parentheses and implicit
/// conversions.
bool sameExpression(const clang::Expr *A, const clang::Expr *B,
                    const clang::ASTContext &Ctx);

/// The value of \p E, if it is a number that the compiler knows.
std::optional<double> constantValue(const clang::Expr *E,
                                    const clang::ASTContext &Ctx);

/// The size of \p Type; zero if that is not known.
uint64_t bytesOf(clang::QualType Type, const clang::ASTContext &Ctx);

/// \p E without parentheses, implicit conversions and copies.
const clang::Expr *bare(const clang::Expr *E);
/// \p E without parentheses, and without the read that makes it a value.
const clang::Expr *skipReads(const clang::Expr *E);
/// Empty for null, an operator or a constructor.
llvm::StringRef identifierOf(const clang::NamedDecl *D);
/// The variables that \p Root uses for more than their value.
llvm::DenseSet<const clang::Decl *> changedIn(const clang::Stmt *Root);
/// What \p E names, if it is a name.
const clang::Decl *variableOf(const clang::Expr *E);
/// The array or pointer under all subscripts of \p Place.
const clang::Expr *arrayOf(const clang::Expr *Place);
/// Whether \p Test holds for \p Root or a part of it.
bool contains(const clang::Stmt *Root,
              llvm::function_ref<bool(const clang::Stmt *)> Test);

/// The condition of an if, a loop, a switch or a ?:, or else null.
const clang::Expr *conditionOf(const clang::Stmt *S);
bool isLoop(const clang::Stmt *S);
/// The statements of a block, or \p Body itself.
llvm::SmallVector<const clang::Stmt *> statementsOf(const clang::Stmt *Body);
/// The statement that \p S ends in, inside any blocks; null if they are empty.
const clang::Stmt *lastOf(const clang::Stmt *S);
const clang::Stmt *bodyOf(const clang::Stmt *Loop);
/// Whether \p Arm ends in a break, a return or a goto.
bool leavesLoop(const clang::Stmt *Arm);

/// Whether \p E names no variable but `constexpr` ones, and no special
/// register. It may be of a class such as `half`, or depend on a template's
/// arguments.
bool isMadeOfConstants(const clang::Expr *E);

/// The template argument of \p Class at \p Position, if it is a number.
std::optional<int64_t> templateNumber(const clang::CXXRecordDecl *Class,
                                      unsigned Position);

} // namespace warplint

#endif // WARPLINT_MODEL_SYNTAX_H
