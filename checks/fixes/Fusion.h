// nvcc multiplies each constant of a choice at compile time, and rounds. A
// value from a table is multiplied at run time, and may be fused with a sum
// instead. Each function here is false only if no product of the value can
// reach a sum.
#ifndef WARPLINT_FIXES_FUSION_H
#define WARPLINT_FIXES_FUSION_H

#include "fixes/Uses.h"

namespace warplint {

bool mayBeFused(const clang::Expr *Value, const clang::FunctionDecl *In,
                UseIndex &Uses);
/// For a value that is assigned to \p Target.
bool mayBeFusedAfterStore(const clang::Expr *Target,
                          const clang::FunctionDecl *In, UseIndex &Uses);
/// For a value that \p F returns.
bool mayBeFusedByCallers(const clang::FunctionDecl *F, UseIndex &Uses);

} // namespace warplint

#endif // WARPLINT_FIXES_FUSION_H
