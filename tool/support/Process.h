// Runs a program with a text as its input, and collects its output.
#ifndef WARPLINT_TOOL_SUPPORT_PROCESS_H
#define WARPLINT_TOOL_SUPPORT_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <atomic>
#include <poll.h>
#include <sys/types.h>

namespace warplint {

struct ProcessResult {
  std::string Output, Errors;
  int ExitCode = 0, Signal = 0;

  bool succeeded() const { return !ExitCode && !Signal; }
};

/// A program that has been started. It is given pipes, not files, so it works
/// on a full disk.
class Subprocess {
public:
  /// It gets this process's environment, but for the variables in \p Unset.
  explicit Subprocess(llvm::ArrayRef<std::string> Command,
                      llvm::ArrayRef<llvm::StringRef> Unset = {});
  Subprocess(const Subprocess &) = delete;
  Subprocess &operator=(const Subprocess &) = delete;
  /// Ends it, if it is still waiting for its input.
  ~Subprocess();

  /// Gives it \p Input and waits for its end, which \p Cancel can force.
  llvm::Expected<ProcessResult>
  finish(llvm::StringRef Input = {}, const std::atomic<bool> *Cancel = nullptr);

private:
  std::array<pollfd, 3> Ours{{{-1, POLLOUT}, {-1, POLLIN}, {-1, POLLIN}}};
  pid_t Child = 0;
  std::string WhyNotStarted;
};

/// A function that runs in a copy of this process. Its memory goes with it, and
/// so does a crash. If there is no copy to be had, it does not run.
class ForkedTask {
public:
  explicit ForkedTask(llvm::function_ref<void()> Work);
  ForkedTask(const ForkedTask &) = delete;
  ForkedTask &operator=(const ForkedTask &) = delete;
  /// Ends it, unless it has been waited for.
  ~ForkedTask();

  void wait();

private:
  pid_t Child;
};

/// Runs \p Work in a copy of this process that may outlast it, by at most so
/// many \p Seconds unless that is zero. The copy has none of the open files, so
/// nobody who reads this process's output waits for it.
void runDetached(unsigned Seconds, llvm::function_ref<void()> Work);

} // namespace warplint

#endif // WARPLINT_TOOL_SUPPORT_PROCESS_H
