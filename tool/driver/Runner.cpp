#include "driver/Runner.h"
#include "cache/Cache.h"
#include "driver/Filters.h"
#include "driver/Schedule.h"
#include "embedded/Hosts.h"
#include "embedded/SourceMap.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ThreadPool.h"
#include <csignal>

using namespace llvm;

namespace warplint {

static std::string describeEnd(const ProcessResult &End, const Job &J) {
  if (End.Signal == SIGALRM)
    return formatv("gave up after {0} seconds; --timeout sets the limit",
                   J.TimeLimit);
  if (End.Signal == SIGKILL ||
      StringRef(End.Errors).contains("out of memory") ||
      StringRef(End.Errors).contains("bad_alloc"))
    return "ran out of memory, or was killed";
  return formatv("warplint crashed ({0}). Please report it, with this file, "
                 "its compile command and the output of 'warplint --version'",
                 End.Signal ? strsignal(End.Signal)
                            : StringRef(End.Errors).trim().take_front(400));
}

static std::unique_ptr<Subprocess> startWorker() {
  return std::make_unique<Subprocess>(
      ArrayRef<std::string>{executablePath(), "worker"});
}

static Report runInWorker(Subprocess &Worker, Job J,
                          const std::atomic<bool> *Cancel) {
  auto End = Worker.finish(toText(toJSON(J)), Cancel);
  if (!End)
    return Report::failed(J.Requested, toString(End.takeError()));
  if (auto Answer = expectedToOptional(json::parse<Report>(End->Output));
      Answer && End->succeeded())
    return std::move(*Answer);
  if (J.Precompile.empty() || End->Signal == SIGALRM || End->Signal == SIGKILL)
    return Report::failed(J.Requested, describeEnd(*End, J));
  // The crash may have come from what was precompiled.
  J.Precompile.clear();
  return runInWorker(*startWorker(), std::move(J), Cancel);
}

static std::vector<Report> answer(MutableArrayRef<Job> Jobs,
                                  const Overlay &Texts,
                                  const RunOptions &Options) {
  std::vector<Report> Reports(Jobs.size());
  Cache Store(Options.CacheFolder, Texts);
  std::vector<Job *> Pending;
  for (auto [J, Answer] : zip(Jobs, Reports)) {
    if (auto Entry = Store.find(J.key());
        Entry &&
        !errorToBool(json::parse<Report>(Entry->Payload).moveInto(Answer)))
      continue;
    J.Texts = Texts;
    J.CacheFolder = Options.CacheFolder;
    J.TimeLimit = Options.TimeLimit;
    J.SkipsLibraryBodies = Options.SkipsLibraryBodies;
    Pending.push_back(&J);
  }
  if (Pending.empty())
    return Reports;
  const ThreadPoolStrategy Cores = hardware_concurrency(Options.Threads);
  if (!Options.CacheFolder.empty())
    choosePrefixes(Pending, Store, Texts,
                   Pending.size() == 1 && Cores.compute_thread_count() > 1);
  sortLongestFirst(Pending, Texts);

  std::unique_ptr<Subprocess> Ready;
  if (Options.Standby)
    Ready = std::exchange(*Options.Standby, startWorker());
  std::mutex Screen;
  size_t Done = 0;
  DefaultThreadPool Pool(Cores);
  for (Job *J : Pending)
    Pool.async([&, J] {
      const std::unique_ptr<Subprocess> Worker =
          J == Pending.front() && Ready ? std::move(Ready) : startWorker();
      Reports[J - Jobs.data()] = runInWorker(*Worker, *J, Options.Cancel);
      const std::lock_guard Guard(Screen);
      if (Options.ShowsProgress && ++Done < Pending.size())
        errs() << formatv(
            "\r\033[K[{0}/{1}] {2}", Done, Pending.size(),
            printable(StringRef(displayPath(J->File)).take_back(60)));
    });
  Pool.wait();
  if (Options.ShowsProgress)
    errs() << "\r\033[K";

  Store.trim();
  return Reports;
}

/// A fix may have changed the strings since their jobs were planned.
static void readHostsAgain(MutableArrayRef<Job> Jobs, const Overlay &Texts,
                           const std::string &CacheFolder) {
  std::map<std::string, std::vector<Job *>> Stale;
  for (Job &J : Jobs)
    if (const auto Now = J.Host ? Texts.find(J.Host->Path) : Texts.end();
        Now != Texts.end() && Now->second != J.Host->Bytes)
      Stale[J.Host->Path].push_back(&J);
  for (const auto &Host :
       readHosts(to_vector_of<std::string>(make_first_range(Stale)), Texts,
                 CacheFolder))
    for (Job *J : Stale[Host->Path]) {
      const bool IsIntact = Host->Sources.size() == J->Host->Sources.size();
      J->Host = IsIntact ? Host : nullptr;
      if (IsIntact) {
        J->OwnText = Host->Sources[J->Index].text();
        J->Guesses = Host->Sources[J->Index].Options.Guesses;
      }
    }
}

std::vector<Report> runJobs(std::vector<Job> Jobs, const Overlay &Texts,
                            const RunOptions &Options) {
  readHostsAgain(Jobs, Texts, Options.CacheFolder);
  std::vector<Report> Reports = answer(Jobs, Texts, Options);
  for (auto [J, Answer] : zip(Jobs, Reports))
    if (J.Host) {
      moveToHost(*J.Host, J.Index, Answer);
      suppressInHost(*J.Host, Answer);
    } else if (J.OwnText) {
      Answer = Report::failed(J.File, "the string no longer holds this source");
    }
  return Reports;
}

} // namespace warplint
