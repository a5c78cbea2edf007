// The kinds of loop, and what they tell about its number of rounds.
#ifndef WARPLINT_FACTS_LOOPS_H
#define WARPLINT_FACTS_LOOPS_H

#include "facts/Facts.h"

namespace warplint {

/// Whether \p Loop polls, retries or draws from a queue. It then runs as long
/// as other threads make it.
bool waitsForOthers(const clang::Stmt *Loop);

/// Whether each round halves what is left, as in a binary search. That takes
/// almost equally long in all threads.
bool halves(const clang::Stmt *Loop, const clang::ASTContext &Ctx);

/// Whether a small constant, a small array or a narrow row bounds the count.
bool isShort(const clang::Stmt *Loop, const clang::ASTContext &Ctx);

/// The variable that a for loop's counter stays below, or null.
const clang::Decl *limitOf(const clang::Stmt *Loop);
/// The limits of the short loops in \p Body, unless it assigns to them.
llvm::DenseSet<const clang::Decl *> shortLimits(const clang::Stmt *Body,
                                                const clang::ASTContext &Ctx);

/// Whether neighbouring threads read neighbouring elements in each round, as in
/// the ELLPACK format.
bool interleavesRows(const clang::Stmt *Loop, const Facts &Known,
                     const clang::ASTContext &Ctx);

/// Whether the rounds of \p Loop look at different things and pass nothing on
/// but sums, so that a warp's lanes could share them.
bool walksRow(const clang::Stmt *Loop, const clang::ASTContext &Ctx);

/// Whether an if around \p Loop keeps the rows that could fill a warp from it.
bool takesShortRows(
    const clang::Stmt *Loop,
    llvm::function_ref<const clang::Stmt *(const clang::Stmt *)> Parent,
    const clang::ASTContext &Ctx);

/// Whether \p S holds a comparison of floating-point numbers.
bool comparesReals(const clang::Stmt *S);

/// What \p Loop is taken to run: a few rounds, unless a constant says fewer or
/// far more.
double roundsOf(const clang::Stmt *Loop);

/// Whether \p Loop's bound and step are products with a factor in common that
/// is no constant, as when the bound is rounded up to the block's size.
bool hasRoundedBound(const clang::Stmt *Loop, const clang::ASTContext &Ctx);

/// Whether each round waits for the whole block.
bool hasBarrier(const clang::Stmt *Loop);

/// Whether the step is a number of threads, so that they share a row.
bool isStrided(const clang::Stmt *Loop, const Facts &Known,
               const clang::ASTContext &Ctx);

} // namespace warplint

#endif // WARPLINT_FACTS_LOOPS_H
