// The process that lints one file.
#ifndef WARPLINT_TOOL_WORKER_WORKER_H
#define WARPLINT_TOOL_WORKER_WORKER_H

namespace warplint {

/// Reads a job from standard input, and writes its report to standard output.
int runWorker();

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_WORKER_H
