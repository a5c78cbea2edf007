#include "support/Process.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <csignal>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace warplint {

static void closeStream(int &Descriptor) {
  if (Descriptor >= 0)
    close(std::exchange(Descriptor, -1));
}

Subprocess::Subprocess(ArrayRef<std::string> Command,
                       ArrayRef<StringRef> Unset) {
  // A socket can be written to a program that has died without a SIGPIPE.
  std::array<int, 3> Theirs{-1, -1, -1};
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  int Failed = 0;
  for (int Stream = 0; Stream < 3 && !Failed; ++Stream) {
    std::array<int, 2> Pair{-1, -1};
    Failed = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Pair.data())
                 ? errno
                 : posix_spawn_file_actions_adddup2(&Actions, Pair[1], Stream);
    Ours[Stream].fd = Pair[0];
    Theirs[Stream] = Pair[1];
  }
  std::vector<char *> Words;
  for (const std::string &Word : Command)
    Words.push_back(const_cast<char *>(Word.c_str()));
  Words.push_back(nullptr);
  std::vector<char *> Variables;
  for (char **Entry = environ; *Entry; ++Entry)
    if (!is_contained(Unset, StringRef(*Entry).split('=').first))
      Variables.push_back(*Entry);
  Variables.push_back(nullptr);
  if (!Failed)
    Failed = posix_spawnp(&Child, Words[0], &Actions, nullptr, Words.data(),
                          Variables.data());
  posix_spawn_file_actions_destroy(&Actions);
  for_each(Theirs, closeStream);
  if (Failed) {
    Child = 0;
    WhyNotStarted =
        "cannot run '" + Command.front() + "': " + sys::StrError(Failed);
  }
}

Subprocess::~Subprocess() {
  if (Child) {
    kill(Child, SIGKILL);
    sys::RetryAfterSignal(-1, waitpid, Child, nullptr, 0);
  }
  for (pollfd &End : Ours)
    closeStream(End.fd);
}

Expected<ProcessResult> Subprocess::finish(StringRef Input,
                                           const std::atomic<bool> *Cancel) {
  if (!Child)
    return failure(WhyNotStarted);
  ProcessResult Result;
  constexpr int CancelCheckMs = 10;
  while (Ours[1].fd >= 0 || Ours[2].fd >= 0) {
    if (Input.empty())
      closeStream(Ours[0].fd);
    if (Cancel && *Cancel)
      kill(Child, SIGKILL);
    if (poll(Ours.data(), Ours.size(), Cancel ? CancelCheckMs : -1) <= 0)
      continue;
    if (Ours[0].revents) {
      const ssize_t Sent = send(Ours[0].fd, Input.data(), Input.size(),
                                MSG_NOSIGNAL | MSG_DONTWAIT);
      if (Sent >= 0 || errno != EAGAIN)
        Input = Sent < 0 ? "" : Input.drop_front(Sent);
    }
    for (int Stream : {1, 2}) {
      if (!Ours[Stream].revents)
        continue;
      std::array<char, 1 << 16> Buffer;
      const ssize_t Size = sys::RetryAfterSignal(-1, read, Ours[Stream].fd,
                                                 Buffer.data(), Buffer.size());
      if (Size <= 0)
        closeStream(Ours[Stream].fd);
      else
        (Stream == 1 ? Result.Output : Result.Errors)
            .append(Buffer.data(), Size);
    }
  }
  int State = 0;
  sys::RetryAfterSignal(-1, waitpid, std::exchange(Child, 0), &State, 0);
  Result.Signal = WIFSIGNALED(State) ? WTERMSIG(State) : 0;
  Result.ExitCode = WIFEXITED(State) ? WEXITSTATUS(State) : 0;
  return Result;
}

ForkedTask::ForkedTask(function_ref<void()> Work) : Child(fork()) {
  if (Child)
    return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  Work();
  _exit(0);
}

ForkedTask::~ForkedTask() {
  if (Child > 0)
    kill(Child, SIGTERM);
  wait();
}

void ForkedTask::wait() {
  if (Child > 0)
    sys::RetryAfterSignal(-1, waitpid, std::exchange(Child, 0), nullptr, 0);
}

void runDetached(unsigned Seconds, function_ref<void()> Work) {
  if (fork())
    return;
  for (const std::string &Link : entriesOf("/proc/self/fd"))
    if (int Descriptor = 0; to_integer(sys::path::filename(Link), Descriptor))
      close(Descriptor);
  (void)sys::Process::FixupStandardFileDescriptors();
  // The terminal may close with the command.
  std::signal(SIGHUP, SIG_IGN);
  alarm(Seconds);
  Work();
  _exit(0);
}

} // namespace warplint
