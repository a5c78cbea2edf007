#include "parse/Parser.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Process.h"
#include <malloc.h>

using namespace clang;
using namespace llvm;

namespace warplint {

constexpr llvm::StringLiteral PrecompiledPath = "/.warplint-prefix.pch";

std::vector<std::string> userFiles(const SourceManager &SM) {
  std::vector<std::string> Paths;
  for (unsigned I = 0; I < SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (Entry.isFile() &&
        !SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      if (auto File = Entry.getFile().getContentCache().OrigEntry)
        Paths.push_back(SM.getFileManager().getCanonicalName(*File).str());
  }
  return Paths;
}

static std::vector<Decl *> userDeclarations(const ASTContext &Ctx) {
  std::vector<Decl *> Found;
  for (Decl *D : Ctx.getTranslationUnitDecl()->noload_decls())
    if (!D->isFromASTFile() && !isLibrary(D))
      Found.push_back(D);
  return Found;
}

namespace {

/// \p Base, but it skips the bodies of library functions if the job says so.
template <typename Base> class Skipping : public Base {
public:
  using Base::Base;
  bool shouldSkipFunctionBody(Decl *D) override { return isLibrary(D); }
};

class Action : public ASTFrontendAction {
public:
  using Factory =
      function_ref<std::unique_ptr<ASTConsumer>(CompilerInstance &)>;
  Action(ParseLog &Log, TranslationUnitKind Kind, Factory Make)
      : Log(Log), Kind(Kind), Make(Make) {}

  TranslationUnitKind getTranslationUnitKind() override { return Kind; }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Log.watch(Compiler.getPreprocessor());
    return Make(Compiler);
  }

private:
  ParseLog &Log;
  TranslationUnitKind Kind;
  Factory Make;
};

/// Writes the precompiled header. Before it come a line of JSON about it, and a
/// line with each name that the preprocessor has seen, between spaces.
class Writer : public Skipping<PCHGenerator> {
public:
  Writer(CompilerInstance &Compiler, const std::shared_ptr<PCHBuffer> &Buffer,
         const ParseLog &Log, std::string &Payload)
      : Skipping(Compiler.getPreprocessor(), Compiler.getModuleCache(), "", "",
                 Buffer, Compiler.getCodeGenOpts(), {},
                 /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false),
        PP(Compiler.getPreprocessor()), Buffer(Buffer), Log(Log),
        Payload(Payload) {}

  void HandleTranslationUnit(ASTContext &Ctx) override {
    if (!Log.isClean())
      return;
    PCHGenerator::HandleTranslationUnit(Ctx);
    if (!Buffer->IsComplete)
      return;
    json::Array Ids, Paths;
    for (const Decl *D : userDeclarations(Ctx))
      Ids.push_back(getWriter().getDeclID(D).getRawValue());
    for (const std::string &Path : userFiles(Ctx.getSourceManager()))
      Paths.push_back(jsonText(Path));
    json::Array Sought(map_range(Log.Sought.keys(), jsonText));
    Payload = toText(json::Object{{"declarations", std::move(Ids)},
                                  {"files", std::move(Paths)},
                                  {"sought", std::move(Sought)},
                                  {"repeatable", isRepeatable()}}) +
              "\n ";
    for (const auto &Name : PP.getIdentifierTable())
      if (!Name.getKey().contains('\n'))
        (Payload += Name.getKey()) += ' ';
    Payload.resize(alignTo(Payload.size() + 1, 16) - 1, ' ');
    Payload += '\n';
  }

private:
  /// Whether the same #include lines, met again, would add nothing.
  bool isRepeatable() const {
    HeaderSearch &Search = PP.getHeaderSearchInfo();
    return all_of(Log.Included, [&](FileEntryRef File) {
      return Search.isFileMultipleIncludeGuarded(File) ||
             (SrcMgr::isSystem(Search.getFileDirFlavor(File)) &&
              !File.getName().contains("assert"));
    });
  }

  Preprocessor &PP;
  std::shared_ptr<PCHBuffer> Buffer;
  const ParseLog &Log;
  std::string &Payload;
};

class Reader : public Skipping<ASTConsumer> {
public:
  Reader(CompilerInstance &Compiler, const Precompiled *Start,
         function_ref<bool(ASTContext &)> Use)
      : Compiler(Compiler), Start(Start), Use(Use) {}

  void HandleTranslationUnit(ASTContext &Ctx) override {
    std::vector<Decl *> Scope;
    if (Start) {
      ASTReader &From = *Compiler.getASTReader();
      auto &Module = From.getModuleManager().getPrimaryModule();
      for (uint64_t Id : Start->Declarations)
        Scope.push_back(
            From.GetLocalDecl(Module, LocalDeclID::get(From, Module, Id)));
    }
    append_range(Scope, userDeclarations(Ctx));
    Ctx.setTraversalScope(Scope);
    Compiler.getFrontendOpts().DisableFree = Use(Ctx);
  }

private:
  CompilerInstance &Compiler;
  const Precompiled *Start;
  function_ref<bool(ASTContext &)> Use;
};

} // namespace

static void compile(const Job &J, const std::string &File,
                    const IntrusiveRefCntPtr<Files> &Disk, ParseLog &Log,
                    function_ref<void(CompilerInvocation &)> Adjust,
                    Action &&Work) {
  std::vector<const char *> Words{"clang++", "-fsyntax-only"};
  for (const std::string &Argument : J.Arguments)
    Words.push_back(Argument.c_str());
  Words.push_back(File.c_str());
  DiagnosticOptions Quiet;
  CreateInvocationOptions How;
  How.VFS = Disk;
  How.Diags = CompilerInstance::createDiagnostics(*Disk, Quiet, &Log, false);
  std::shared_ptr<CompilerInvocation> Invocation = createInvocation(Words, How);
  if (!Invocation || !Log.isClean())
    return;
  Invocation->getFrontendOpts().SkipFunctionBodies = J.SkipsLibraryBodies;
  Invocation->getDiagnosticOpts().ShowCarets = false;
  Adjust(*Invocation);
  CompilerInstance Compiler(Invocation);
  Compiler.setVirtualFileSystem(Disk);
  Compiler.createDiagnostics(&Log, false);
  Compiler.ExecuteAction(Work);
}

/// Makes the entry \p Key. It is empty if the header cannot be precompiled.
static void build(Job J, const Cache &Store, const std::string &Key,
                  const Precompiled &Header) {
  J.Arguments = Header.Source.Arguments;
  auto Disk = makeIntrusiveRefCnt<Files>(J);
  Disk->provide(Header.Source.Path, Header.Text);
  ParseLog Log;
  std::string Payload;
  const auto Buffer = std::make_shared<PCHBuffer>();
  compile(
      J, Header.Source.Path, Disk, Log,
      [](CompilerInvocation &Invocation) {
        Invocation.getLangOpts().PCHInstantiateTemplates = true;
        Invocation.getLangOpts().CompilingPCH = true;
        Invocation.getFrontendOpts().DisableFree = false;
      },
      Action(Log, TU_Prefix, [&](CompilerInstance &Compiler) {
        return std::make_unique<Writer>(Compiler, Buffer, Log, Payload);
      }));
  // The compiler's memory is free by now.
  malloc_trim(0);
  if (!Payload.empty())
    Payload.append(Buffer->Data.begin(), Buffer->Data.end());
  Store.store(Key, Disk->Observed.text(), Payload);
}

static std::optional<Cache::Entry> findOrBuild(const Job &J,
                                               const Precompiled &Header) {
  constexpr std::chrono::seconds Patience(20);
  const std::string Key = Header.Source.key(J);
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
  if (sys::fs::tryLockFile(Lock, Patience))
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

std::optional<Precompiled> precompile(const Job &J, Prefix Start, Files &Disk) {
  Precompiled Header{std::move(Start)};
  const Prefix &Source = Header.Source;
  Header.Text = Source.text();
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
  std::vector<std::string> Sought;
  bool Repeatable = false;
  if (!In || !In.map("declarations", Header.Declarations) ||
      !In.map("files", Header.UserFiles) || !In.map("sought", Sought) ||
      !In.map("repeatable", Repeatable))
    return std::nullopt;

  auto IsSeen = [&](StringRef Macro) {
    return Names.contains((" " + Macro + " ").str());
  };
  auto Matters = [&](StringRef Flag) {
    if (!Flag.consume_front("-I"))
      return IsSeen(macroOf(Flag));
    return any_of(Sought, [&](StringRef Name) {
      return !Name.empty() && Disk.exists(joinPath(Flag, Name));
    });
  };
  auto IsInside = [&](const std::string &Path) {
    return !Repeatable || is_contained(Header.UserFiles, Path);
  };
  if (any_of(Source.Omitted, Matters) || any_of(Source.Guards, IsSeen) ||
      any_of(Source.Headers, IsInside))
    return std::nullopt;
  Header.Observed = Entry->Observed;
  Header.Storage = std::move(Entry->File);
  return Header;
}

void parse(const Job &J, const IntrusiveRefCntPtr<Files> &Disk,
           const Precompiled *Start, ParseLog &Log,
           function_ref<bool(ASTContext &)> Use) {
  if (Start) {
    Disk->provide(Start->Source.Path, Start->Text);
    Disk->provide(PrecompiledPath.str(), Start->Bytes);
    Disk->Observed.addAll(Start->Observed);
  }
  compile(
      J, J.File, Disk, Log,
      [&](CompilerInvocation &Invocation) {
        if (!Start)
          return;
        // The cache has checked more than Clang would.
        PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
        Options.ImplicitPCHInclude = PrecompiledPath;
        Options.DisablePCHOrModuleValidation =
            DisableValidationForModuleKind::PCH;
        Options.Includes.clear();
        Options.MacroIncludes.clear();
        erase_if(Options.Macros, [&](const auto &Macro) {
          return !is_contained(Start->Source.Omitted, "-D" + Macro.first);
        });
      },
      Action(Log, TU_Complete, [&](CompilerInstance &Compiler) {
        return std::make_unique<Reader>(Compiler, Start, Use);
      }));
}

} // namespace warplint
