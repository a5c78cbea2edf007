// Writes the events of each run as text, for people and tests to read.
#ifndef WARPLINT_FACTS_TRACE_H
#define WARPLINT_FACTS_TRACE_H

#include "engine/Observer.h"

namespace warplint {

using TraceFile = std::shared_ptr<llvm::raw_ostream>;
/// Appends to the file named by WARPLINT_TRACE; null if that is not set.
TraceFile openTrace();

/// An observer that writes to that file, or null. \p Title heads each run.
std::unique_ptr<Observer> makeTrace(llvm::StringRef Title);

} // namespace warplint

#endif // WARPLINT_FACTS_TRACE_H
