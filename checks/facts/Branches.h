// The kinds of branch that seldom split a warp, though their condition varies.
#ifndef WARPLINT_FACTS_BRANCHES_H
#define WARPLINT_FACTS_BRANCHES_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Stmt.h"

namespace warplint {

/// Whether \p Condition tests a pointer's alignment, which comes out alike for
/// all threads, as a rule.
bool testsAddress(const clang::Expr *Condition);

/// Whether \p If keeps a running maximum or minimum, which seldom changes.
bool keepsRecord(const clang::IfStmt *If, const clang::ASTContext &Ctx);

/// Whether \p If asks if an index is negative before it uses it. That marks a
/// missing neighbour, so it is a bounds guard.
bool guardsIndex(const clang::IfStmt *If, const clang::ASTContext &Ctx);

/// The part of \p Arm that most of its threads run. One that starts by leaving
/// again, or by recording a result, is seldom run through.
const clang::Stmt *usualPart(const clang::Stmt *Arm);

} // namespace warplint

#endif // WARPLINT_FACTS_BRANCHES_H
