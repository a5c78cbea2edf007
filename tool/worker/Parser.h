// Runs Clang's front end, with or without a precompiled start of the file.
#ifndef WARPLINT_TOOL_WORKER_PARSER_H
#define WARPLINT_TOOL_WORKER_PARSER_H

#include "worker/Instantiation.h"
#include "worker/Losses.h"
#include "worker/Precompiled.h"
#include "clang/Frontend/CompilerInstance.h"

namespace warplint {

/// \p Base, but if the job says so, it neither parses nor instantiates the
/// bodies that the analysis does not read.
template <typename Base> class SkippingLibraryBodies : public Base {
public:
  template <typename... Parts>
  explicit SkippingLibraryBodies(const clang::CompilerInstance &Compiler,
                                 Parts &&...Rest)
      : Base(std::forward<Parts>(Rest)...),
        Skips(Compiler.getFrontendOpts().SkipFunctionBodies) {}

  bool shouldSkipFunctionBody(clang::Decl *D) override {
    return isNeverRead(D);
  }
  void HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl *F) override {
    if (Skips)
      skipUnlessFollowed(F);
  }

private:
  const bool Skips;
};

using ConsumerFactory = llvm::function_ref<std::unique_ptr<clang::ASTConsumer>(
    clang::CompilerInstance &)>;

/// Runs the front end on \p File with \p J's flags, unless those are wrong.
void compile(const Job &J, const std::string &File,
             clang::TranslationUnitKind Kind,
             const llvm::IntrusiveRefCntPtr<ParserFileSystem> &Disk,
             ParseLog &Log,
             llvm::function_ref<void(clang::CompilerInvocation &)> Adjust,
             ConsumerFactory Make);

/// Parses \p J's file and calls \p Use, unless the flags are wrong. The user's
/// declarations are the context's traversal scope. \p Use returns whether the
/// process is about to end, so that nothing has to be freed.
void parse(const Job &J, const llvm::IntrusiveRefCntPtr<ParserFileSystem> &Disk,
           const Precompiled *Start, ParseLog &Log,
           llvm::function_ref<bool(clang::ASTContext &)> Use);

/// The canonical paths of the files that were read and are no library's.
std::vector<std::string> userFiles(const clang::SourceManager &SM);
/// The user's top-level declarations, but for those that were precompiled.
std::vector<clang::Decl *> userDeclarations(const clang::ASTContext &Ctx);

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_PARSER_H
