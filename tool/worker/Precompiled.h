// Precompiled prefixes in the cache, and whether one can stand for a file's
// own.
#ifndef WARPLINT_TOOL_WORKER_PRECOMPILED_H
#define WARPLINT_TOOL_WORKER_PRECOMPILED_H

#include "worker/ParseLog.h"
#include "worker/ParserFileSystem.h"
#include "worker/Prefix.h"

namespace clang {
class ASTWriter;
class CompilerInvocation;
} // namespace clang

namespace warplint {

struct Precompiled {
  static constexpr llvm::StringLiteral BytesPath = "/.warplint-prefix.pch",
                                       EarlierBytesPath =
                                           "/.warplint-earlier.pch";
  Prefix Origin;
  std::string Text;
  llvm::StringRef Digest, Observed, Bytes;
  /// The user's top-level declarations in it.
  std::vector<uint64_t> Declarations;
  std::vector<std::string> UserFiles;
  std::unique_ptr<llvm::MemoryBuffer> Storage;
  /// What EarlierText has put on top of it, if anything.
  struct {
    llvm::StringRef Source, Bytes;
  } Earlier;

  void provideTo(ParserFileSystem &Disk) const;
  void useIn(clang::CompilerInvocation &Invocation) const;
};

/// The precompiled form of \p File; empty if it has errors. \p Inspect is
/// called once it is written. Nothing is freed, so this is work for a
/// ForkedTask.
llvm::SmallVector<char, 0> precompileFile(
    const Job &J, const std::string &File,
    const llvm::IntrusiveRefCntPtr<ParserFileSystem> &Disk, ParseLog &Log,
    llvm::function_ref<void(clang::CompilerInvocation &)> Adjust,
    llvm::function_ref<void(const clang::ASTContext &, clang::ASTWriter &,
                            clang::Preprocessor &)>
        Inspect);

/// Finds the precompiled form of \p Start in the cache, or makes it if \p
/// MayMake agrees. None if it has errors, or would not mean what the file's own
/// directives do.
std::optional<Precompiled> precompile(const Job &J, Prefix Start,
                                      ParserFileSystem &Disk,
                                      llvm::function_ref<bool()> MayMake);

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_PRECOMPILED_H
