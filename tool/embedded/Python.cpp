#include "embedded/Python.h"
#include "cache/Cache.h"
#include "support/Files.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "support/Process.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace warplint {

static bool fromJSON(const json::Value &Value, Piece &P, json::Path At) {
  json::ObjectMapper In(Value, At);
  return In && In.map("text", P.Text) && In.map("begin", P.Begin) &&
         In.map("end", P.End) && In.map("run", P.Run) && In.map("hole", P.Hole);
}

static bool fromJSON(const json::Value &Value, Run &R, json::Path At) {
  json::ObjectMapper In(Value, At);
  return In && In.map("escapes", R.Escapes) && In.map("forbidden", R.Forbidden);
}

static bool readText(json::ObjectMapper &In, PiecedText &Text) {
  return In && In.map("pieces", Text.Pieces) && In.map("runs", Text.Runs);
}

static bool readOptions(json::ObjectMapper &In, CallOptions &Options) {
  std::map<std::string, std::string> Macros;
  if (!In || !In.map("flags", Options.Flags) || !In.map("guesses", Macros))
    return false;
  for (const auto &[Name, Value] : Macros)
    Options.Guesses.push_back({formatv("'{0}' is {1}", Name, Value), Name, 0,
                               all_of(Value, llvm::isDigit)});
  return true;
}

static bool fromJSON(const json::Value &Value, EmbeddedSource &S,
                     json::Path At) {
  json::ObjectMapper In(Value, At);
  return readText(In, S) && readOptions(In, S.Options) &&
         In.map("loader", S.Loader) && In.map("at", S.At);
}

static bool fromJSON(const json::Value &Value, Extension &E, json::Path At) {
  json::ObjectMapper In(Value, At);
  return readOptions(In, E) && In.map("patterns", E.Patterns);
}

static bool fromJSON(const json::Value &Value, NotebookCell &C, json::Path At) {
  json::ObjectMapper In(Value, At);
  return readText(In, C) && In.map("number", C.Number);
}

static bool fromJSON(const json::Value &Value, HostRemark &R, json::Path At) {
  json::ObjectMapper In(Value, At);
  return In && In.map("message", R.Text) && In.map("at", R.At);
}

/// Reads one line of the program's output. \p Imports are the other files that
/// it has looked for, in hex.
static bool readAnswer(StringRef Line, HostFile &Host,
                       std::vector<std::string> &Imports) {
  const auto Value = expectedToOptional(json::parse(Line));
  json::Path::Root Root;
  if (!Value)
    return false;
  json::ObjectMapper In(*Value, Root);
  return In && In.map("sources", Host.Sources) &&
         In.map("extensions", Host.Extensions) && In.map("cells", Host.Cells) &&
         In.map("problems", Host.Problems) &&
         In.map("fragments", Host.Fragments) && In.map("imports", Imports);
}

static void observe(Observations &Seen, const std::string &Path) {
  const std::string Stamp = stampOf(Path);
  if (const auto Text = readSource(Path))
    Seen.add(Observations::Content, Path, digest(*Text), Stamp);
  else
    Seen.add(Observations::Absent, Path);
}

static std::string keyOf(const HostFile &Host) {
  return "python\n" + Host.Path + "\n" + digest(Host.Bytes);
}

/// Why the program has given no answer.
static std::string describeFailure(Expected<ProcessResult> &End) {
  if (!End)
    return "reading its kernels needs python3: " + toString(End.takeError());
  return ("python3 could not read it; 3.9 or later is needed: " +
          StringRef(End->Errors).trim().rsplit('\n').second)
      .str();
}

void readPython(ArrayRef<HostFile *> Hosts, const std::string &CacheFolder) {
  const Overlay None;
  Cache Store(CacheFolder, None);
  std::vector<HostFile *> Unread;
  std::vector<std::string> Imports;
  for (HostFile *Host : Hosts)
    if (const auto Entry = Store.find(keyOf(*Host));
        !Entry || !readAnswer(Entry->Payload, *Host, Imports))
      Unread.push_back(Host);
  if (Unread.empty())
    return;
  const std::string Program = resourcePath("python");
  Observations Own;
  for (const std::string &Part : entriesOf(Program))
    if (StringRef(Part).ends_with(".py"))
      observe(Own, Part);

  for (ArrayRef<HostFile *> Rest = Unread; !Rest.empty();) {
    json::Array Input;
    for (const HostFile *Host : Rest)
      Input.push_back(json::Array{toHex(Host->Path), toHex(Host->Bytes)});
    // With these options it imports nothing of the user's, and writes no file.
    Expected<ProcessResult> End =
        Subprocess({"python3", "-I", "-S", "-B", Program})
            .finish(toText(std::move(Input)));
    for (const StringRef Line : splitLines(End ? StringRef(End->Output) : "")) {
      if (Rest.empty() || !readAnswer(Line, *Rest.front(), Imports))
        break;
      const HostFile &Host = *Rest.consume_front();
      Observations Seen = Own;
      for (const std::string &Path : Imports)
        observe(Seen, fromHex(Path));
      // Another Python may have no problem with it.
      if (Host.Problems.empty())
        Store.store(keyOf(Host), Seen.text(), Line);
    }
    if (Rest.empty())
      break;
    // A file that has ended the program costs only itself.
    const size_t Lost = End ? 1 : Rest.size();
    const std::string Why = describeFailure(End);
    for (HostFile *Host : Rest.take_front(Lost))
      Host->Problems = {{Why}};
    Rest = Rest.drop_front(Lost);
  }
}

} // namespace warplint
