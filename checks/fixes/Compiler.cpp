#include "fixes/Compiler.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTReader.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// The command and clang-tidy both parse one file at a time.
static CompilerInstance *Running = nullptr;

namespace {

/// Clang runs a plugin action before any front-end action, and gives it the
/// compiler.
class CompilerFinder : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Running = &Compiler;
    return std::make_unique<ASTConsumer>();
  }
};

const FrontendPluginRegistry::Add<CompilerFinder>
    Registration("warplint", "Lets the warp checks look up names and macros.");

} // namespace

static CompilerInstance &compilerOf([[maybe_unused]] const ASTContext &Ctx) {
  assert(Running && &Running->getASTContext() == &Ctx &&
         "checks run before their file's front-end action ends");
  return *Running;
}

Sema &semaOf(const ASTContext &Ctx) {
  Sema &S = compilerOf(Ctx).getSema();
  // Sema forgets this scope at the file's end, but declares builtins in it.
  if (!S.TUScope)
    S.TUScope = S.getCurScope();
  return S;
}

const MacroInfo *findMacro(StringRef Name, SourceLocation At,
                           const ASTContext &Ctx) {
  Preprocessor &PP = compilerOf(Ctx).getPreprocessor();
  const IdentifierInfo *Identifier = PP.getIdentifierInfo(Name);
  if (Identifier->isOutOfDate())
    PP.getExternalSource()->updateOutOfDateIdentifier(*Identifier);
  return PP
      .getMacroDefinitionAtLoc(Identifier,
                               Ctx.getSourceManager().getExpansionLoc(At))
      .getMacroInfo();
}

std::vector<std::pair<StringRef, StringRef>>
commandLineMacros(const ASTContext &Ctx) {
  std::vector<std::pair<StringRef, StringRef>> All;
  for (const auto &[Text, IsUndef] :
       compilerOf(Ctx).getPreprocessorOpts().Macros)
    if (!IsUndef)
      All.push_back(StringRef(Text).split('='));
  return All;
}

std::vector<FileEntryRef> projectFiles(const ASTContext &Ctx) {
  SetVector<FileEntryRef, std::vector<FileEntryRef>> Files;
  if (auto Reader = compilerOf(Ctx).getASTReader())
    for (serialization::ModuleFile &Module : Reader->getModuleManager())
      Reader->visitInputFiles(
          Module, /*IncludeSystem=*/false,
          /*Complain=*/false, [&](const serialization::InputFile &Input, bool) {
            if (OptionalFileEntryRef File = Input.getFile();
                File && File->getName() != EarlierSourcePath)
              Files.insert(*File);
          });
  const SourceManager &SM = Ctx.getSourceManager();
  for (unsigned I = 0; I < SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (Entry.isFile() &&
        !SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      if (OptionalFileEntryRef File =
              Entry.getFile().getContentCache().OrigEntry)
        Files.insert(*File);
  }
  return Files.takeVector();
}

} // namespace warplint
