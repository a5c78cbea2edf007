// Where the user has chosen the element that an access goes to.
#ifndef WARPLINT_FACTS_CHOICE_H
#define WARPLINT_FACTS_CHOICE_H

#include "engine/State.h"

namespace warplint {

/// For an access through `this`, a reference parameter, a library or an
/// operator[] that only passes its index on, that is in a caller. Returns the
/// expression, and the calls up to its function.
std::pair<const clang::Expr *, llvm::ArrayRef<CallFrame>>
placeOfChoice(const clang::Expr *Access, llvm::ArrayRef<CallFrame> Stack);

} // namespace warplint

#endif // WARPLINT_FACTS_CHOICE_H
