#include "cache/Cache.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"
#include <fcntl.h>
#include <future>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace warplint {

constexpr StringLiteral EntryPrefix = "warplint-";
constexpr uint64_t DefaultMegabytes = 2048;

namespace {
/// A line as add() writes it. Of a damaged one, the path may be empty.
struct Observation {
  explicit Observation(StringRef Line) : What(Line.front()) {
    StringRef Rest = Line.drop_back().split(' ').second;
    std::tie(Digest, Rest) = Rest.split(' ');
    std::tie(Stamp, Path) = Rest.split(' ');
  }

  char What;
  StringRef Digest, Stamp, Path;
};
} // namespace

void Observations::add(Kind What, StringRef Path, StringRef Digest,
                       StringRef Stamp) {
  addAll(formatv("{0} {1} {2} {3}\n", char(What), Digest, Stamp, Path).str());
}

void Observations::addAll(StringRef Lines) {
  for (StringRef Line : splitLines(Lines))
    if (Seen.try_emplace(Line).second)
      Text += Line;
}

StringMap<std::string> Observations::firstContents() const {
  StringMap<std::string> Found;
  StringRef Last;
  for (const StringRef Line : splitLines(Text)) {
    const auto [What, Digest, Stamp, Path] = Observation(Line);
    // A file's real name, where it is noted, follows its content.
    if (What == Content)
      Found.try_emplace(digest(Path), Last = Digest);
    else if (What == RealName)
      Found.try_emplace(Digest, Last);
  }
  return Found;
}

uint64_t Observations::digestWithout(StringRef File) const {
  // With a precompiled header, a file that is read may be looked for as well.
  DenseMap<StringRef, uint64_t> Found;
  for (const StringRef Line : splitLines(Text)) {
    const auto [What, Digest, Stamp, Path] = Observation(Line);
    if (What == Content || What == Present)
      Found[Path] += What == Content ? xxh3_64bits(Digest) : 0;
  }
  Found.erase(File);
  uint64_t Sum = 0;
  for (const auto &[Path, Contents] : Found)
    Sum += xxh3_64bits((Path + " " + Twine(Contents)).str());
  return Sum;
}

static std::string identity(const struct stat &Info) {
  const int64_t Parts[] = {int64_t(Info.st_ino), Info.st_size,
                           Info.st_mtim.tv_sec,  Info.st_mtim.tv_nsec,
                           Info.st_ctim.tv_sec,  Info.st_ctim.tv_nsec};
  return digest({reinterpret_cast<const char *>(Parts), sizeof Parts});
}

std::string stampOf(StringRef Path) {
  constexpr time_t CoarsestTick = 2;
  struct stat Info{};
  if (stat(Path.str().c_str(), &Info) ||
      Info.st_ctim.tv_sec + CoarsestTick >= time(nullptr))
    return "-";
  return identity(Info);
}

std::string listingOf(StringRef Folder) {
  return digest(join(entriesOf(Folder), "\n"));
}

std::string Cache::defaultFolder() {
  if (auto Chosen = sys::Process::GetEnv("WARPLINT_CACHE_DIR");
      Chosen && !Chosen->empty())
    return absolutePath(*Chosen);
  SmallString<128> Base;
  return sys::path::cache_directory(Base) ? joinPath(Base, "warplint") : "";
}

uint64_t Cache::chosenSize() {
  uint64_t Megabytes = DefaultMegabytes;
  to_integer(sys::Process::GetEnv("WARPLINT_CACHE_MB").value_or(""), Megabytes);
  return Megabytes << 20;
}

std::string Cache::pathOf(StringRef Key) const {
  // Another build has other entries. This link leads to the running one, even
  // after an upgrade has replaced the file.
  static const std::string Build = [] {
    struct stat Info{};
    // Under valgrind, only a call of open is led to the program.
    const int Program = open("/proc/self/exe", O_PATH);
    fstat(Program, &Info);
    close(Program);
    return identity(Info);
  }();
  std::string Whole = Build + Key.str();
  for (const char *Variable : {"CPATH", "CPLUS_INCLUDE_PATH"})
    Whole += "\n" + sys::Process::GetEnv(Variable).value_or("");
  return joinPath(Folder, EntryPrefix + digest(Whole));
}

bool Cache::holds(StringRef Line) {
  const auto [What, Digest, Stamp, Path] = Observation(Line);
  if (Path.empty() || What == ' ')
    return false;
  const std::string *Unsaved = unsavedText(Texts, Path);
  switch (What) {
  case Observations::Absent:
    return !Unsaved && !sys::fs::exists(Path);
  case Observations::Present:
    return sys::fs::exists(Path);
  case Observations::Folder:
    return sys::fs::is_directory(Path);
  case Observations::RealName:
    return digest(canonicalPath(Path)) == Digest;
  case Observations::Listing:
    return listingOf(Path) == Digest;
  default:
    if (Unsaved)
      return digest(*Unsaved) == Digest;
    if (Stamp != "-" && stampOf(Path) == Stamp)
      return true;
    auto Text = readSource(Path);
    return Text && digest(*Text) == Digest;
  }
}

std::optional<Cache::Entry> Cache::find(StringRef Key) {
  if (Folder.empty())
    return std::nullopt;
  const std::string Path = pathOf(Key);
  auto File = MemoryBuffer::getFile(Path, false, false);
  if (!File)
    return std::nullopt;
  // The digest of the rest, the observations, an empty line, and the payload.
  auto [Digest, Rest] = (*File)->getBuffer().split('\n');
  const size_t End = Rest.find("\n\n");
  if (End == StringRef::npos)
    return std::nullopt;
  Entry Found{nullptr, Digest, Rest.take_front(End + 1),
              (*File)->getBuffer().substr(
                  alignTo(Digest.size() + 1 + End + 2, PayloadAlignment))};
  // A precompiled header takes as long to hash as its files do to check.
  constexpr size_t LargePayload = 1 << 20;
  std::future<std::string> Hash =
      std::async(Found.Payload.size() > LargePayload
                     ? std::launch::async | std::launch::deferred
                     : std::launch::deferred,
                 digest, Found.Payload);
  for (StringRef Line : splitLines(Found.Observed)) {
    const std::lock_guard Guard(Lock);
    auto [Verdict, New] = Verdicts.try_emplace(Line);
    if (New)
      Verdict->second = holds(Line);
    if (!Verdict->second)
      return std::nullopt;
  }
  if (digest(Found.Observed.str() + Hash.get()) != Digest)
    return std::nullopt;
  utimensat(AT_FDCWD, Path.c_str(), nullptr, 0);
  Found.File = std::move(*File);
  return Found;
}

bool Cache::store(StringRef Key, StringRef Observed, StringRef Payload) const {
  if (Folder.empty() || Observed.empty() || sys::fs::create_directories(Folder))
    return false;
  std::string Head =
      digest(Observed.str() + digest(Payload)) + "\n" + Observed.str() + "\n";
  Head.resize(alignTo(Head.size(), PayloadAlignment), ' ');
  return !errorToBool(writePieces(pathOf(Key), {Head, Payload}));
}

/// The folder may be one that the user keeps other files in.
static bool isEntry(StringRef Name) {
  if (!Name.consume_front(EntryPrefix))
    return false;
  const StringRef Key = Name.split('.').first;
  return Key.size() == digest("").size() && all_of(Key, isHexDigit);
}

void Cache::trim(uint64_t Bytes) const {
  std::vector<std::tuple<sys::TimePoint<>, uint64_t, std::string>> Entries;
  std::error_code Failed;
  for (sys::fs::directory_iterator At(Folder, Failed), End;
       !Folder.empty() && !Failed && At != End; At.increment(Failed))
    if (auto Info = At->status();
        Info && isEntry(sys::path::filename(At->path())))
      Entries.emplace_back(Info->getLastModificationTime(),
                           std::max<uint64_t>(Info->getSize(), 4096),
                           At->path());
  sort(Entries, std::greater<>());
  uint64_t Total = 0;
  for (const auto &[Time, Size, Path] : Entries)
    if ((Total += Size) > Bytes)
      (void)sys::fs::remove(Path);
}

} // namespace warplint
