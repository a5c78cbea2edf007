#include "worker/Parser.h"
#include "HostMacros.h"
#include "worker/ForeignHeaders.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Serialization/ASTReader.h"

using namespace clang;
using namespace llvm;

namespace warplint {

std::vector<std::string> userFiles(const SourceManager &SM) {
  std::vector<std::string> Paths;
  for (unsigned I = 0; I < SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (!Entry.isFile() || !Entry.getFile().getContentCache().OrigEntry)
      continue;
    // A pragma makes a system header of the rest of its file.
    const FileID Id =
        SM.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset()));
    if (!SM.isInSystemHeader(SM.getLocForEndOfFile(Id)))
      Paths.push_back(
          SM.getFileManager()
              .getCanonicalName(*Entry.getFile().getContentCache().OrigEntry)
              .str());
  }
  return Paths;
}

std::vector<Decl *> userDeclarations(const ASTContext &Ctx) {
  std::vector<Decl *> Found;
  for (Decl *D : Ctx.getTranslationUnitDecl()->noload_decls())
    if (!D->isFromASTFile() && !isLibrary(D))
      Found.push_back(D);
  return Found;
}

namespace {

class Action : public ASTFrontendAction {
public:
  Action(const Job &J, ParserFileSystem &Disk, ParseLog &Log,
         TranslationUnitKind Kind, ConsumerFactory Make)
      : J(J), Disk(Disk), Log(Log), Kind(Kind), Make(Make) {}

  TranslationUnitKind getTranslationUnitKind() override { return Kind; }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    // The callback that is added first runs last.
    markForeignHeaders(Compiler.getPreprocessor(), J, Disk);
    useHostMacros(Compiler.getPreprocessor());
    Log.watch(Compiler.getPreprocessor());
    return Make(Compiler);
  }

private:
  const Job &J;
  ParserFileSystem &Disk;
  ParseLog &Log;
  TranslationUnitKind Kind;
  ConsumerFactory Make;
};

class Reader : public SkippingLibraryBodies<ASTConsumer> {
public:
  Reader(CompilerInstance &Compiler, const Precompiled *Start,
         function_ref<bool(ASTContext &)> Use)
      : SkippingLibraryBodies(Compiler), Compiler(Compiler), Start(Start),
        Use(Use) {}

  void HandleTranslationUnit(ASTContext &Ctx) override {
    std::vector<Decl *> Scope;
    if (Start) {
      ASTReader &From = *Compiler.getASTReader();
      auto &Module =
          *From.getModuleManager().lookupByFileName(Precompiled::BytesPath);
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

void compile(const Job &J, const std::string &File, TranslationUnitKind Kind,
             const IntrusiveRefCntPtr<ParserFileSystem> &Disk, ParseLog &Log,
             function_ref<void(CompilerInvocation &)> Adjust,
             ConsumerFactory Make) {
  std::vector<const char *> Words{"clang++", "-fsyntax-only"};
  for (const std::string &Argument : J.Arguments)
    Words.push_back(Argument.c_str());
  Words.push_back(File.c_str());
  DiagnosticOptions Quiet;
  CreateInvocationOptions How;
  How.VFS = Disk;
  How.Diags = CompilerInstance::createDiagnostics(*Disk, Quiet, &Log, false);
  Disk->Adapts = false;
  std::shared_ptr<CompilerInvocation> Invocation = createInvocation(Words, How);
  Disk->Adapts = true;
  if (!Invocation || !Log.isClean())
    return;
  Invocation->getFrontendOpts().SkipFunctionBodies = J.SkipsLibraryBodies;
  Invocation->getDiagnosticOpts().ShowCarets = false;
  Adjust(*Invocation);
  CompilerInstance Compiler(Invocation);
  Compiler.setVirtualFileSystem(Disk);
  Compiler.createDiagnostics(&Log, false);
  Action Work(J, *Disk, Log, Kind, Make);
  Compiler.ExecuteAction(Work);
}

void parse(const Job &J, const IntrusiveRefCntPtr<ParserFileSystem> &Disk,
           const Precompiled *Start, ParseLog &Log,
           function_ref<bool(ASTContext &)> Use) {
  if (Start)
    Start->provideTo(*Disk);
  compile(
      J, J.File, TU_Complete, Disk, Log,
      [&](CompilerInvocation &Invocation) {
        if (Start)
          Start->useIn(Invocation);
      },
      [&](CompilerInstance &Compiler) {
        // The macros are defined by now, so libraries see the same standard.
        Compiler.getLangOpts().CPlusPlus23 |= J.AllowsUnknownReferences;
        return std::make_unique<Reader>(Compiler, Start, Use);
      });
}

} // namespace warplint
