#include "worker/ForeignHeaders.h"
#include "support/Paths.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace clang;
using namespace llvm;

namespace warplint {

using sys::path::parent_path;

/// Where projects keep copies of libraries, and the libraries that they copy.
static bool hasForeignName(StringRef Folder) {
  const std::string Name = sys::path::filename(Folder).lower();
  return holdsPackages(Name) ||
         is_contained({"third_party", "third-party", "thirdparty", "3rdparty",
                       "external", "extern", "vendor", "aten", "boost", "c10",
                       "cub", "cute", "cutlass", "eigen", "glm", "thrust"},
                      Name);
}

static bool isForeignFolder(StringRef Folder,
                            function_ref<bool(const std::string &)> Exists) {
  return hasForeignName(Folder) ||
         any_of(std::array{".git", "pyvenv.cfg", "conda-meta"},
                [&](StringRef Sign) { return Exists(joinPath(Folder, Sign)); });
}

/// What the user has named is their own, with the folders that it lies in.
static bool leadsToNamed(StringRef Path, const Job &J) {
  auto Leads = [&](StringRef File) {
    return File == Path || isBelow(File, Path);
  };
  return Leads(J.File) || any_of(J.Requested, Leads);
}

namespace {

class Marker : public PPCallbacks {
public:
  Marker(Preprocessor &PP, const Job &J, ParserFileSystem &Disk)
      : PP(PP), J(J), Disk(Disk) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef,
                          bool IsAngled, CharSourceRange, OptionalFileEntryRef,
                          StringRef, StringRef, const clang::Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    WasAngled = IsAngled;
  }

  void FileChanged(SourceLocation Loc, FileChangeReason Reason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    if (Reason != EnterFile || SrcMgr::isSystem(Kind) || PP.isInPrimaryFile())
      return;
    const SourceManager &SM = PP.getSourceManager();
    const auto File = SM.getFileEntryRefForID(SM.getFileID(Loc));
    if (!File || !isForeign(PP.getFileManager().getCanonicalName(*File)))
      return;
    Token Start;
    Start.startToken();
    Start.setLocation(Loc);
    PP.HandlePragmaSystemHeader(Start);
  }

private:
  bool isForeign(StringRef Path) {
    if (leadsToNamed(Path, J))
      return false;
    StringRef Folder = parent_path(Path);
    // Projects name their own headers in quotes, as a rule.
    if (!isBelow(Path, J.Home) && (WasAngled || !J.HomeIsGuessed) &&
        !leadsToNamed(Folder, J))
      return true;
    for (; !Folder.empty() && !leadsToNamed(Folder, J);
         Folder = parent_path(Folder))
      if (isForeignFolder(Folder,
                          [&](auto &Sign) { return Disk.exists(Sign); }))
        return true;
    return false;
  }

  Preprocessor &PP;
  const Job &J;
  ParserFileSystem &Disk;
  bool WasAngled = false;
};

} // namespace

void markForeignHeaders(Preprocessor &PP, const Job &J,
                        ParserFileSystem &Disk) {
  if (!J.Home.empty())
    PP.addPPCallbacks(std::make_unique<Marker>(PP, J, Disk));
}

std::string ownershipKey(const Job &J) {
  std::set<StringRef> Spared{J.Home};
  std::vector<std::string> Named = J.Requested;
  Named.push_back(J.File);
  for (const StringRef File : Named)
    for (StringRef Folder = parent_path(File); !Folder.empty();
         Folder = parent_path(Folder))
      if (!isBelow(File, J.Home) || isForeignFolder(Folder, [&](auto &Sign) {
            return isBelow(Folder, J.Home) && sys::fs::exists(Sign);
          }))
        Spared.insert(Folder);
  return join(Spared, "\n") + (J.HomeIsGuessed ? "?" : "");
}

} // namespace warplint
