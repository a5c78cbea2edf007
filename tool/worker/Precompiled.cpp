#include "worker/Precompiled.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "worker/Dialect.h"
#include "worker/Parser.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <malloc.h>

using namespace clang;
using namespace llvm;

namespace warplint {

namespace {

/// Writes the precompiled header. Before it come a line of JSON about it, and a
/// line with each name that the preprocessor has seen, between spaces.
class Writer : public SkippingLibraryBodies<PCHGenerator> {
public:
  Writer(CompilerInstance &Compiler, const std::shared_ptr<PCHBuffer> &Buffer,
         const ParseLog &Log, std::string &Payload)
      : SkippingLibraryBodies(
            Compiler, Compiler.getPreprocessor(), Compiler.getModuleCache(), "",
            "", Buffer, Compiler.getCodeGenOpts(),
            ArrayRef<std::shared_ptr<ModuleFileExtension>>(),
            /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false),
        PP(Compiler.getPreprocessor()), Buffer(Buffer), Log(Log),
        Payload(Payload) {}

  void HandleTranslationUnit(ASTContext &Ctx) override {
    if (!Log.isClean() || Log.PushedMacros > 0)
      return;
    PCHGenerator::HandleTranslationUnit(Ctx);
    if (!Buffer->IsComplete)
      return;
    json::Array Ids, Paths;
    for (const Decl *D : userDeclarations(Ctx))
      Ids.push_back(getWriter().getDeclID(D).getRawValue());
    for (const std::string &Path : userFiles(Ctx.getSourceManager()))
      Paths.push_back(toHex(Path));
    json::Array SoughtHeaders(map_range(Log.SoughtHeaders.keys(), jsonText));
    Payload = toText(json::Object{{"declarations", std::move(Ids)},
                                  {"files", std::move(Paths)},
                                  {"sought", std::move(SoughtHeaders)},
                                  {"repeatable", isRepeatable()}}) +
              "\n ";
    for (const auto &Name : PP.getIdentifierTable())
      if (!Name.getKey().contains('\n'))
        (Payload += Name.getKey()) += ' ';
    Payload.resize(alignTo(Payload.size() + 1, Cache::PayloadAlignment) - 1,
                   ' ');
    Payload += '\n';
  }

private:
  /// Whether the same #include lines, met again, would add nothing.
  bool isRepeatable() const {
    HeaderSearch &Search = PP.getHeaderSearchInfo();
    return all_of(Log.Included, [&](FileEntryRef File) {
      HeaderFileInfo &Info = Search.getFileInfo(File);
      const IdentifierInfo *Guard = Info.getControllingMacro(nullptr);
      const StringRef Name = sys::path::filename(File.getName());
      return Info.isPragmaOnce || (Guard && Guard->hasMacroDefinition()) ||
             (SrcMgr::isSystem(Search.getFileDirFlavor(File)) &&
              isStandardHeader(("<" + Name + ">").str()) &&
              !Name.contains("assert"));
    });
  }

  Preprocessor &PP;
  std::shared_ptr<PCHBuffer> Buffer;
  const ParseLog &Log;
  std::string &Payload;
};

} // namespace

/// Makes the entry \p Key. It is empty if the header cannot be precompiled.
static void build(Job J, const Cache &Store, const std::string &Key,
                  const Precompiled &Header) {
  J.Arguments = Header.Origin.Arguments;
  auto Disk = makeIntrusiveRefCnt<ParserFileSystem>(J);
  Disk->provide(Header.Origin.Path, Header.Text);
  ParseLog Log;
  std::string Payload;
  const auto Buffer = std::make_shared<PCHBuffer>();
  compile(
      J, Header.Origin.Path, TU_Prefix, Disk, Log,
      [IsPlain = Header.Origin.isPlain()](CompilerInvocation &Invocation) {
        // What follows the user's header can change what its templates mean.
        Invocation.getLangOpts().PCHInstantiateTemplates = IsPlain;
        Invocation.getLangOpts().CompilingPCH = true;
        Invocation.getFrontendOpts().DisableFree = false;
      },
      [&](CompilerInstance &Compiler) {
        return std::make_unique<Writer>(Compiler, Buffer, Log, Payload);
      });
  // The compiler's memory is free by now.
  malloc_trim(0);
  if (!Payload.empty())
    Payload.append(Buffer->Data.begin(), Buffer->Data.end());
  Store.store(Key, Disk->Observed.text(), Payload);
}

static std::optional<Cache::Entry> findOrBuild(const Job &J,
                                               const Precompiled &Header) {
  constexpr std::chrono::seconds LockTimeout(20);
  const std::string Key = Header.Origin.key(J);
  auto Find = [&] { return Cache(J.CacheFolder, J.Texts).find(Key); };
  if (auto Entry = Find())
    return Entry;
  const Cache Store(J.CacheFolder, J.Texts);
  int Lock = -1;
  if (sys::fs::create_directories(J.CacheFolder) ||
      sys::fs::openFileForWrite(Store.pathOf(Key) + ".lock", Lock))
    return std::nullopt;
  const scope_exit Release(
      [&] { (void)sys::Process::SafelyCloseFileDescriptor(Lock); });
  // Waiting for another process to make it takes no longer than parsing.
  if (sys::fs::tryLockFile(Lock, LockTimeout))
    return std::nullopt;
  if (auto Entry = Find())
    return Entry;
  build(J, Store, Key, Header);
  return Find();
}

/// The macro that a -D flag defines; empty for another flag.
static StringRef macroOf(StringRef Flag) {
  return Flag.consume_front("-D") ? Flag.substr(0, Flag.find_first_of("=("))
                                  : "";
}

std::optional<Precompiled> precompile(const Job &J, Prefix Start,
                                      ParserFileSystem &Disk) {
  Precompiled Header{std::move(Start)};
  const Prefix &Origin = Header.Origin;
  Header.Text = Origin.text();
  adaptDialect(Header.Text);
  std::optional<Cache::Entry> Entry = findOrBuild(J, Header);
  if (!Entry)
    return std::nullopt;
  StringRef Contents, Names;
  std::tie(Contents, Names) = Entry->Payload.split('\n');
  std::tie(Names, Header.Bytes) = Names.split('\n');
  auto Parsed = expectedToOptional(json::parse(Contents));
  if (!Parsed)
    return std::nullopt;
  json::Path::Root Root;
  json::ObjectMapper In(*Parsed, Root);
  std::vector<std::string> SoughtHeaders;
  bool Repeatable = false;
  if (!In || !In.map("declarations", Header.Declarations) ||
      !In.map("files", Header.UserFiles) || !In.map("sought", SoughtHeaders) ||
      !In.map("repeatable", Repeatable))
    return std::nullopt;
  for (std::string &Path : Header.UserFiles)
    Path = fromHex(Path);

  auto IsSeen = [&](StringRef Macro) {
    return Names.contains((" " + Macro + " ").str());
  };
  auto Matters = [&](StringRef Flag) {
    if (!Flag.consume_front("-I"))
      return IsSeen(macroOf(Flag));
    return any_of(SoughtHeaders, [&](StringRef Name) {
      return !Name.empty() && Disk.exists(joinPath(Flag, Name));
    });
  };
  auto IsInside = [&](const std::string &Path) {
    return !Repeatable || is_contained(Header.UserFiles, Path);
  };
  if (any_of(Origin.Omitted, Matters) || any_of(Origin.Guards, IsSeen) ||
      any_of(Origin.Headers, IsInside))
    return std::nullopt;
  Header.Observed = Entry->Observed;
  Header.Storage = std::move(Entry->File);
  return Header;
}

} // namespace warplint
