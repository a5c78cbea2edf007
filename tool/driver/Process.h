// Runs a program with a text as its input, and collects its output.
#ifndef WARPLINT_TOOL_DRIVER_PROCESS_H
#define WARPLINT_TOOL_DRIVER_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <atomic>

namespace warplint {

struct Outcome {
  std::string Output, Errors;
  int ExitCode = 0, Signal = 0;

  bool succeeded() const { return !ExitCode && !Signal; }
};

/// This uses pipes, not files, so it works on a full disk. The program is ended
/// once \p Cancel is set.
llvm::Expected<Outcome> runProgram(llvm::ArrayRef<std::string> Command,
                                   llvm::StringRef Input = {},
                                   const std::atomic<bool> *Cancel = nullptr);

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_PROCESS_H
