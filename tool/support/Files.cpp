#include "support/Files.h"
#include "support/Errors.h"
#include "support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace warplint {

std::vector<std::string> entriesOf(const Twine &Folder) {
  std::vector<std::string> Entries;
  std::error_code Failed;
  for (sys::fs::directory_iterator At(Folder, Failed), End;
       !Failed && At != End; At.increment(Failed))
    Entries.push_back(At->path());
  sort(Entries);
  return Entries;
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

static std::error_code writeAll(raw_fd_ostream &Out, ArrayRef<StringRef> Text) {
  for (const StringRef Piece : Text)
    Out << Piece;
  Out.flush();
  const std::error_code Cause = Out.error();
  Out.clear_error();
  return Cause;
}

Error writeFile(StringRef Path, StringRef Text) {
  return writePieces(Path, Text);
}

Error writePieces(StringRef Path, ArrayRef<StringRef> Text) {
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

} // namespace warplint
