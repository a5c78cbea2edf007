// Sets the process up, as the command or as one of its workers.
#include "cli/CommandLine.h"
#include "worker/Worker.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include <csignal>

using namespace llvm;
using namespace warplint;

int main(int Count, const char **Words) {
  if (Count == 2 && StringRef(Words[1]) == "worker") {
    install_out_of_memory_new_handler();
    return runWorker();
  }
  InitLLVM Init(Count, Words);
  // A write past the limit on file size then fails like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  // Huge pages for the workers' heaps spare them most page faults.
  setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1:glibc.malloc.arena_max=1",
         0);
  setBugReportMsg(
      "warplint crashed. Please report it, with the command line and "
      "the output of 'warplint --version'.\n");
  return runCommandLine({Words, Words + Count});
}
