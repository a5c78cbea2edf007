#include "worker/ParserFileSystem.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "support/Sources.h"
#include "support/Text.h"
#include "worker/Dialect.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace warplint {
namespace {

class MemoryFile : public vfs::File {
public:
  MemoryFile(const vfs::Status &Info, std::unique_ptr<MemoryBuffer> Bytes)
      : Info(vfs::Status::copyWithNewSize(Info, Bytes->getBufferSize())),
        Bytes(std::move(Bytes)) {}

  ErrorOr<vfs::Status> status() override { return Info; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &, int64_t, bool,
                                                   bool) override {
    return std::move(Bytes);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Info;
  std::unique_ptr<MemoryBuffer> Bytes;
};

} // namespace

ParserFileSystem::ParserFileSystem(const Job &J)
    : ProxyFileSystem(vfs::createPhysicalFileSystem()), J(J) {
  (void)setCurrentWorkingDirectory(J.Directory);
  for (StringRef Flag : J.Arguments)
    if (Flag.consume_front("-isystem") && Flag.consume_back("/cccl"))
      ToolkitFolder = Flag;
}

void ParserFileSystem::provide(const std::string &Path, StringRef Bytes) {
  Provided[Path] = Bytes;
}

bool ParserFileSystem::isLibraryHeader(StringRef Path) const {
  return Path.starts_with("/usr/include/") ||
         any_of(J.Arguments, [&](StringRef Flag) {
           return (Flag.consume_front("-isystem") ||
                   Flag.consume_front("--gcc-install-dir=")) &&
                  Path.starts_with(Flag.str() + "/");
         });
}

bool ParserFileSystem::isToolkitHeader(StringRef Path) const {
  if (ToolkitFolder.empty() || !Path.consume_front(ToolkitFolder) ||
      !Path.consume_front("/"))
    return false;
  // A conda environment has other libraries in the same folder.
  return Path.starts_with("cuda_") ||
         is_contained(
             {"cccl", "cooperative_groups", "crt", "cub", "cuda", "thrust"},
             Path.split('/').first);
}

ErrorOr<vfs::Status> ParserFileSystem::lookUp(const Twine &Name,
                                              bool WillRead) {
  const std::string Path = absolutePath(Name.str(), J.Directory);
  if (is_contained(J.Unsettled, Path))
    return std::errc::no_such_file_or_directory;
  ErrorOr<vfs::Status> Info = ProxyFileSystem::status(Name);
  std::optional<StringRef> Text;
  if (auto Found = Provided.find(Path); Found != Provided.end())
    Text = Found->second;
  else if (const std::string *Unsaved = unsavedText(J.Texts, Path))
    Text = *Unsaved;
  if (!Text) {
    // A file's content vouches for its presence.
    if (!WillRead || !Info || Info->isDirectory())
      Observed.add(!Info                 ? Observations::Absent
                   : Info->isDirectory() ? Observations::Folder
                                         : Observations::Present,
                   Path);
    return Info;
  }
  if (Info)
    return vfs::Status::copyWithNewSize(*Info, Text->size());
  return vfs::Status(Name, {UINT64_MAX, xxh3_64bits(Path)}, {}, 0, 0,
                     Text->size(), sys::fs::file_type::regular_file,
                     sys::fs::all_read);
}

Expected<std::string> ParserFileSystem::read(const std::string &Path) {
  const std::string *Unsaved = unsavedText(J.Texts, Path);
  const std::string Stamp = Unsaved ? "-" : stampOf(Path);
  if (!Unsaved && sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))
    return failure("'" + displayPath(Path) + "' is not a regular file");
  if (fileSize(Path) > MaxSourceSize)
    return failure("the file is larger than the limit of " +
                   Twine(MaxSourceSize >> 20) + " MiB");
  Expected<std::string> Text = Unsaved ? *Unsaved : readFile(Path);
  if (Text)
    Observed.add(Observations::Content, Path, digest(*Text), Stamp);
  // A report names the file that a link leads to.
  if (Text && !isLibraryHeader(Path))
    Observed.add(Observations::RealName, Path, digest(canonicalPath(Path)));
  return Text;
}

ErrorOr<std::unique_ptr<vfs::File>>
ParserFileSystem::openFileForRead(const Twine &Name) {
  const std::string Path = absolutePath(Name.str(), J.Directory);
  // The version that the driver wants of this megabyte is in the job's flags
  // too.
  if (!Adapts && sys::path::filename(Path) == "cuda.h")
    return ProxyFileSystem::openFileForRead(Name);
  ErrorOr<vfs::Status> Info = lookUp(Name, true);
  if (!Info)
    return Info.getError();
  if (auto Found = Provided.find(Path); Found != Provided.end())
    return std::make_unique<MemoryFile>(
        *Info, MemoryBuffer::getMemBuffer(Found->second, Path, false));
  if (Info->isDirectory())
    return std::errc::is_a_directory;
  std::optional<std::string> Text = expectedToOptional(read(Path));
  if (!Text) {
    // No content matches this, so the failure does not outlive its cause.
    Observed.add(Observations::Content, Path);
    return Info->getSize() > MaxSourceSize ? std::errc::file_too_large
                                           : std::errc::permission_denied;
  }
  if (Adapts && !isToolkitHeader(Path) &&
      !StringRef(Path).contains("/include/c++/") && mayNeedAdapting(*Text))
    adaptDialect(*Text);
  adaptToolkitHeader(Path, *Text);
  return std::make_unique<MemoryFile>(
      *Info, MemoryBuffer::getMemBufferCopy(*Text, Path));
}

vfs::directory_iterator ParserFileSystem::dir_begin(const Twine &Folder,
                                                    std::error_code &Failed) {
  const std::string Path = absolutePath(Folder.str(), J.Directory);
  Observed.add(Observations::Listing, Path, listingOf(Path));
  return ProxyFileSystem::dir_begin(Folder, Failed);
}

} // namespace warplint
