// The fixes that keep an index within its buffer, and within its type.
#ifndef WARPLINT_FIXES_BOUNDS_H
#define WARPLINT_FIXES_BOUNDS_H

#include "fixes/Fix.h"
#include "fixes/FunctionText.h"

namespace warplint {

/// Keeps the subscript \p Access below \p Count: it mends a comparison that is
/// off by one, or else guards the statement. None if neither is clear.
std::optional<Fix> guardIndex(const clang::Stmt *Access,
                              const clang::ParmVarDecl *Count,
                              const FunctionText &In);
/// Makes the products under \p Widening in its type.
Fix widenProducts(const clang::CastExpr *Widening, const FunctionText &In);

} // namespace warplint

#endif // WARPLINT_FIXES_BOUNDS_H
