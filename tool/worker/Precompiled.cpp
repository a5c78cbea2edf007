#include "worker/Precompiled.h"
#include "fixes/Compiler.h"
#include "support/Json.h"
#include "support/Paths.h"
#include "support/Process.h"
#include "worker/Dialect.h"
#include "worker/Parser.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace clang;
using namespace llvm;

namespace warplint {

void Precompiled::provideTo(ParserFileSystem &Disk) const {
  Disk.provide(Origin.Path, Text);
  Disk.provide(BytesPath.str(), Bytes);
  if (!Earlier.Bytes.empty()) {
    Disk.provide(EarlierSourcePath.str(), Earlier.Source);
    Disk.provide(EarlierBytesPath.str(), Earlier.Bytes);
  }
  Disk.Observed.addAll(Observed);
}

void Precompiled::useIn(CompilerInvocation &Invocation) const {
  // The cache has checked more than Clang would.
  PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
  Options.ImplicitPCHInclude =
      Earlier.Bytes.empty() ? BytesPath : EarlierBytesPath;
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  Options.Includes.clear();
  Options.MacroIncludes.clear();
  erase_if(Options.Macros, [&](const auto &Macro) {
    return !is_contained(Origin.Omitted, "-D" + Macro.first);
  });
}

namespace {

using Inspector =
    function_ref<void(const ASTContext &, ASTWriter &, Preprocessor &)>;

class Writer : public SkippingLibraryBodies<PCHGenerator> {
public:
  Writer(CompilerInstance &Compiler, const std::shared_ptr<PCHBuffer> &Buffer,
         const ParseLog &Log, Inspector Inspect)
      : SkippingLibraryBodies(
            Compiler, Compiler.getPreprocessor(), Compiler.getModuleCache(), "",
            "", Buffer, Compiler.getCodeGenOpts(),
            ArrayRef<std::shared_ptr<ModuleFileExtension>>(),
            /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false),
        PP(Compiler.getPreprocessor()), Log(Log), Inspect(Inspect) {}

  void HandleTranslationUnit(ASTContext &Ctx) override {
    if (!Log.isClean() || Log.PushedMacros > 0)
      return;
    PCHGenerator::HandleTranslationUnit(Ctx);
    if (isComplete())
      Inspect(Ctx, getWriter(), PP);
  }

private:
  Preprocessor &PP;
  const ParseLog &Log;
  Inspector Inspect;
};

} // namespace

SmallVector<char, 0>
precompileFile(const Job &J, const std::string &File,
               const IntrusiveRefCntPtr<ParserFileSystem> &Disk, ParseLog &Log,
               function_ref<void(CompilerInvocation &)> Adjust,
               Inspector Inspect) {
  const auto Buffer = std::make_shared<PCHBuffer>();
  compile(
      J, File, TU_Prefix, Disk, Log,
      [&](CompilerInvocation &Invocation) {
        Invocation.getLangOpts().CompilingPCH = true;
        Invocation.getFrontendOpts().DisableFree = true;
        Adjust(Invocation);
      },
      [&](CompilerInstance &Compiler) {
        return std::make_unique<Writer>(Compiler, Buffer, Log, Inspect);
      });
  if (!Buffer->IsComplete)
    return {};
  return std::move(Buffer->Data);
}

/// Whether the same #include lines, met again, would add nothing.
static bool isRepeatable(const ParseLog &Log, HeaderSearch &Search) {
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

static bool holdsCode(const Decl *D) {
  if (const auto *F = dyn_cast<FunctionDecl>(D))
    return !F->isImplicit() && F->doesThisDeclarationHaveABody();
  if (const auto *Variable = dyn_cast<VarDecl>(D))
    return Variable->hasInit();
  if (const auto *Class = dyn_cast<CXXRecordDecl>(D))
    return Class->isThisDeclarationADefinition() &&
           (Class->isPolymorphic() || any_of(Class->decls(), holdsCode));
  return !isa<TypeDecl, FieldDecl, AccessSpecDecl>(D);
}

/// Visits what the analysis needs of \p D. Each later run has to load that, and
/// a C interface can have thousands of prototypes in one `extern "C"`.
static void forEachWithCode(const Decl *D,
                            function_ref<void(const Decl *)> Visit) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(D))
    for (const Decl *Inner : cast<DeclContext>(D)->decls())
      forEachWithCode(Inner, Visit);
  else if (holdsCode(D) && !isLibrary(D))
    Visit(D);
}

static std::string lockOf(const Cache &Store, StringRef Key) {
  return Store.pathOf(Key) + ".lock";
}

/// Makes the entry \p Key. It is empty if the header cannot be precompiled.
/// After the bytes come a line of JSON about them, and a line with each name
/// that the preprocessor has seen, between spaces.
static void build(Job J, const Cache &Store, const std::string &Key,
                  const Precompiled &Header) {
  J.Arguments = Header.Origin.Arguments;
  auto Disk = makeIntrusiveRefCnt<ParserFileSystem>(J);
  Disk->provide(Header.Origin.Path, Header.Text);
  ParseLog Log;
  std::string About;
  auto Describe = [&](const ASTContext &Ctx, ASTWriter &Out, Preprocessor &PP) {
    json::Array Ids, Paths;
    for (const Decl *D : userDeclarations(Ctx))
      forEachWithCode(D, [&](const Decl *Needed) {
        Ids.push_back(Out.getDeclID(Needed).getRawValue());
      });
    for (const std::string &Path : userFiles(Ctx.getSourceManager()))
      Paths.push_back(toHex(Path));
    json::Array SoughtHeaders(map_range(Log.SoughtHeaders.keys(), jsonText));
    About = "\n" +
            toText(json::Object{
                {"declarations", std::move(Ids)},
                {"files", std::move(Paths)},
                {"sought", std::move(SoughtHeaders)},
                {"repeatable", isRepeatable(Log, PP.getHeaderSearchInfo())}}) +
            "\n ";
    for (const auto &Name : PP.getIdentifierTable())
      if (!Name.getKey().contains('\n'))
        (About += Name.getKey()) += ' ';
  };
  SmallVector<char, 0> Payload = precompileFile(
      J, Header.Origin.Path, Disk, Log,
      [&](CompilerInvocation &Invocation) {
        // What follows the user's header can change what its templates mean.
        Invocation.getLangOpts().PCHInstantiateTemplates =
            Header.Origin.isPlain();
      },
      Describe);
  append_range(Payload, About);
  // The cache may have been cleared or deleted since.
  if (sys::fs::exists(lockOf(Store, Key)))
    Store.store(Key, Disk->Observed.text(), {Payload.data(), Payload.size()});
}

static std::optional<Cache::Entry> findOrBuild(const Job &J,
                                               const Precompiled &Header,
                                               function_ref<bool()> MayMake) {
  // The writer that an earlier run has left is near its end, or of no use.
  const std::chrono::seconds LockTimeout(J.PrecompilesAside ? 1 : 20);
  const std::string Key = Header.Origin.key(J);
  auto Find = [&] { return Cache(J.CacheFolder, J.Texts).find(Key); };
  if (auto Entry = Find())
    return Entry;
  const Cache Store(J.CacheFolder, J.Texts);
  int Lock = -1;
  if (sys::fs::create_directories(J.CacheFolder) ||
      sys::fs::openFileForWrite(lockOf(Store, Key), Lock))
    return std::nullopt;
  const scope_exit Release(
      [&] { (void)sys::Process::SafelyCloseFileDescriptor(Lock); });
  // Waiting for another process to make it takes no longer than parsing.
  if (sys::fs::tryLockFile(Lock, LockTimeout))
    return std::nullopt;
  if (auto Entry = Find(); Entry || !MayMake())
    return Entry;
  ForkedTask([&] { build(J, Store, Key, Header); }).wait();
  return Find();
}

/// The macro that a -D flag defines; empty for another flag.
static StringRef macroOf(StringRef Flag) {
  return Flag.consume_front("-D") ? Flag.substr(0, Flag.find_first_of("=("))
                                  : "";
}

std::optional<Precompiled> precompile(const Job &J, Prefix Start,
                                      ParserFileSystem &Disk,
                                      function_ref<bool()> MayMake) {
  Precompiled Header{std::move(Start)};
  const Prefix &Origin = Header.Origin;
  Header.Text = Origin.text();
  adaptDialect(Header.Text);
  std::optional<Cache::Entry> Entry = findOrBuild(J, Header, MayMake);
  if (!Entry)
    return std::nullopt;
  StringRef Contents, Names;
  std::tie(Contents, Names) = Entry->Payload.rsplit('\n');
  std::tie(Header.Bytes, Contents) = Contents.rsplit('\n');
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
  Header.Digest = Entry->Digest;
  Header.Observed = Entry->Observed;
  Header.Storage = std::move(Entry->File);
  return Header;
}

} // namespace warplint
