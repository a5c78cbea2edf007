#include "support/Support.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace warplint {

Error failure(const Twine &Message) { return createStringError(Message); }

std::string absolutePath(StringRef Path, StringRef Base) {
  SmallString<256> Result(Path);
  if (Base.empty())
    (void)sys::fs::make_absolute(Result);
  else
    sys::path::make_absolute(Base, Result);
  sys::path::remove_dots(Result);
  return Result.str().str();
}

std::string canonicalPath(StringRef Path, StringRef Base) {
  SmallString<256> Full(absolutePath(Path, Base)), Real;
  if (!sys::fs::real_path(Full, Real))
    return Real.str().str();
  sys::path::remove_dots(Full, /*remove_dot_dot=*/true);
  return Full.str().str();
}

std::string displayPath(StringRef Path) {
  static const std::string Here = canonicalPath(".") + "/";
  Path.consume_front(Here);
  return Path.str();
}

std::string joinPath(StringRef Folder, const Twine &Name) {
  SmallString<256> Result(Folder);
  sys::path::append(Result, Name);
  return Result.str().str();
}

bool isBelow(StringRef Path, StringRef Folder) {
  return !Folder.empty() && Path.consume_front(Folder.rtrim('/')) &&
         Path.starts_with("/");
}

const std::string &executablePath() {
  static const std::string Path = sys::fs::getMainExecutable(
      "warplint", reinterpret_cast<void *>(&executablePath));
  return Path;
}

std::string resourcePath(StringRef Name) {
  return joinPath(
      sys::path::parent_path(sys::path::parent_path(executablePath())),
      "share/warplint/" + Name);
}

std::vector<std::string> entriesOf(const Twine &Folder) {
  std::vector<std::string> Entries;
  std::error_code Failed;
  for (sys::fs::directory_iterator At(Folder, Failed), End;
       !Failed && At != End; At.increment(Failed))
    Entries.push_back(At->path());
  sort(Entries);
  return Entries;
}

std::string programPath(StringRef Name) {
  auto Found = Name.empty() ? ErrorOr<std::string>(std::errc::invalid_argument)
                            : sys::findProgramByName(Name);
  return Found ? canonicalPath(*Found) : "";
}

StringRef installPrefix(StringRef Program) {
  return sys::path::parent_path(sys::path::parent_path(Program));
}

Expected<std::string> readFile(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path, false, false, /*IsVolatile=*/true);
  if (!Buffer)
    return failure("cannot read '" + displayPath(Path) +
                   "': " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

std::optional<std::string> readSource(StringRef Path) {
  sys::fs::file_status Info;
  if (sys::fs::status(Path, Info) || !sys::fs::is_regular_file(Info) ||
      Info.getSize() > MaxSourceSize)
    return std::nullopt;
  return expectedToOptional(readFile(Path));
}

uint64_t fileSize(StringRef Path) {
  uint64_t Size = 0;
  return sys::fs::file_size(Path, Size) ? 0 : Size;
}

bool hasUtf16Mark(StringRef Bytes) {
  return hasUTF16ByteOrderMark({Bytes.data(), Bytes.size()});
}

static std::error_code writeAll(raw_fd_ostream &Out, StringRef Text) {
  Out << Text;
  Out.flush();
  const std::error_code Cause = Out.error();
  Out.clear_error();
  return Cause;
}

Error writeFile(StringRef Path, StringRef Text) {
  auto Explain = [&](const std::string &Cause) {
    return failure("cannot write '" + displayPath(Path) + "': " + Cause);
  };
  sys::fs::file_status Old;
  const bool Exists = !sys::fs::status(Path, Old);
  std::error_code Cause;
  // A pipe or a device must not be replaced.
  if (Exists && sys::fs::is_other(Old)) {
    raw_fd_ostream Out(Path, Cause);
    Cause = Cause ? Cause : writeAll(Out, Text);
    return Cause ? Explain(Cause.message()) : Error::success();
  }
  auto Temporary = sys::fs::TempFile::create(Path + ".%%%%%%.tmp");
  if (!Temporary)
    return Explain(toString(Temporary.takeError()));
  raw_fd_ostream Out(Temporary->FD, /*shouldClose=*/false);
  Cause = writeAll(Out, Text);
  if (Exists && !Cause) {
    // Only root may give a file away.
    (void)sys::fs::changeFileOwnership(Temporary->FD, Old.getUser(),
                                       Old.getGroup());
    Cause = sys::fs::setPermissions(Temporary->FD, Old.permissions());
  }
  if (Cause) {
    consumeError(Temporary->discard());
    return Explain(Cause.message());
  }
  if (Error E = Temporary->keep(Path))
    return Explain(toString(std::move(E)));
  return Error::success();
}

std::string digest(StringRef Bytes) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Bytes));
  return utohexstr(Hash.high64, true, 16) + utohexstr(Hash.low64, true, 16);
}

json::Value jsonText(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

std::string toText(const json::Value &Value) {
  std::string Text;
  raw_string_ostream(Text) << Value;
  return Text;
}

bool pruneDeepJson(std::string &Text) {
  constexpr int MaxDepth = 128;
  int Depth = 0;
  bool InString = false, Escaped = false, Pruned = false;
  for (char &C : Text) {
    const bool Opens = !InString && (C == '[' || C == '{');
    Depth -= !InString && (C == ']' || C == '}');
    InString ^= C == '"' && !Escaped;
    Escaped = InString && C == '\\' && !Escaped;
    if (Depth >= MaxDepth) {
      C = ' ';
      Pruned = true;
    }
    Depth += Opens;
  }
  return Pruned;
}

Expected<json::Value> parseJson(StringRef Text) {
  std::string Copy = Text.str();
  if (pruneDeepJson(Copy))
    return failure("it is nested too deeply");
  return json::parse(Copy);
}

std::string percentEncode(StringRef Path) {
  std::string Encoded;
  for (char C : Path)
    Encoded += isAlnum(C) || StringRef("/-_.~").contains(C)
                   ? std::string(1, C)
                   : "%" + toHex(StringRef(&C, 1));
  return Encoded;
}

static bool isControl(UTF32 Code) {
  return Code < 0x20 || (Code >= 0x7F && Code < 0xA0) ||
         (Code >= 0x2028 && Code <= 0x202E) ||
         (Code >= 0x2066 && Code <= 0x2069);
}

std::string printable(StringRef Text, StringRef Kept) {
  std::string Result;
  for (const UTF8 *At = Text.bytes_begin(); At != Text.bytes_end();) {
    const UTF8 *Start = At;
    UTF32 Code = 0;
    // A byte that is not UTF-8 is taken as Latin-1.
    if (convertUTF8Sequence(&At, Text.bytes_end(), &Code, strictConversion) !=
        conversionOK) {
      Code = *Start;
      At = Start + 1;
    }
    if (isControl(Code) && !Kept.contains(char(*Start)))
      Result += '?';
    else
      Result.append(Start, At);
  }
  return Result;
}

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

const std::string *unsavedText(const Overlay &Texts, StringRef Path) {
  for (const auto &[Name, Text] : Texts)
    if (sys::path::filename(Name) == sys::path::filename(Path) &&
        Name == canonicalPath(Path))
      return &Text;
  return nullptr;
}

StringRef Sources::text(const std::string &Path) {
  auto [Entry, New] = Texts.try_emplace(Path);
  if (New)
    Entry->second = readSource(Path).value_or("");
  return Entry->second;
}

std::vector<StringRef> splitLines(StringRef Text) {
  std::vector<StringRef> Lines;
  while (!Text.empty()) {
    Lines.push_back(
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
    Text = Text.drop_front(Lines.back().size());
  }
  return Lines;
}

ArrayRef<StringRef> Sources::lines(const std::string &Path) {
  auto [Entry, New] = Lines.try_emplace(Path);
  if (New)
    Entry->second = splitLines(text(Path));
  return Entry->second;
}

StringRef Sources::line(const std::string &Path, unsigned Number) {
  ArrayRef<StringRef> All = lines(Path);
  return Number - 1 < All.size() ? All[Number - 1].rtrim("\r\n") : "";
}

unsigned Sources::utf16Column(const std::string &Path, unsigned Line,
                              unsigned Column) {
  StringRef Before = line(Path, Line).take_front(Column - 1);
  Before.consume_front(ByteOrderMark);
  return utf16Length(Before);
}

unsigned utf16Length(StringRef Text) {
  SmallVector<UTF16> Units;
  convertUTF8ToUTF16String(*jsonText(Text).getAsString(), Units);
  return Units.size();
}

} // namespace warplint
