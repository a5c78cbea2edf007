// What a kernel demands of its arguments, by an assertion or an early return.
#ifndef WARPLINT_LAUNCH_PRECONDITIONS_H
#define WARPLINT_LAUNCH_PRECONDITIONS_H

#include "launch/Contract.h"
#include "model/DeviceCode.h"

namespace warplint {

/// Narrows \p Given to the launches in which \p Kernel passes its assertions,
/// and does some work.
void addPreconditions(const DeviceCode &Code, const clang::FunctionDecl *Kernel,
                      Contract &Given);

} // namespace warplint

#endif // WARPLINT_LAUNCH_PRECONDITIONS_H
