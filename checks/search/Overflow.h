// The indices into global memory that wrap in 32 bits.
#ifndef WARPLINT_SEARCH_OVERFLOW_H
#define WARPLINT_SEARCH_OVERFLOW_H

#include "search/Trials.h"

namespace warplint {

struct Overflow {
  enum Kind : uint8_t {
    /// It does so with the launch's own numbers.
    Shown,
    /// A product of sizes is made in 32 bits, and then widened.
    WidenedLate,
    /// The host counts in 64 bits, and the kernel in 32.
    Narrowed
  } Is;
  /// The product or the sum, and the access whose address it is a part of.
  const clang::Expr *At;
  const clang::Stmt *Access;
  /// Such as "'rows' is 65536 or more".
  std::string Assumes;
  const clang::FunctionDecl *In = nullptr, *Kernel = nullptr;
  /// The conversion to 64 bits, if one comes too late.
  const clang::CastExpr *Widening = nullptr;
};

std::vector<Overflow> findOverflows(const Trials &Runs);

} // namespace warplint

#endif // WARPLINT_SEARCH_OVERFLOW_H
