// A contract in the terms of the abstract interpreter.
#ifndef WARPLINT_LAUNCH_VALUES_H
#define WARPLINT_LAUNCH_VALUES_H

#include "engine/State.h"
#include "launch/Contract.h"

namespace warplint {

/// All launches or calls that \p Given allows, as the engine's values.
LaunchValues valuesOf(const clang::FunctionDecl *Kernel, const Contract &Given,
                      const BlockShape &Shape);

} // namespace warplint

#endif // WARPLINT_LAUNCH_VALUES_H
