// Runs Clang's front end, with or without a precompiled start of the file.
#ifndef WARPLINT_TOOL_PARSE_PARSER_H
#define WARPLINT_TOOL_PARSE_PARSER_H

#include "parse/Files.h"
#include "parse/Losses.h"
#include "parse/Prefix.h"

namespace warplint {

struct Precompiled {
  Prefix Source;
  std::string Text;
  llvm::StringRef Observed, Bytes;
  /// The user's top-level declarations in it.
  std::vector<uint64_t> Declarations;
  std::vector<std::string> UserFiles;
  std::unique_ptr<llvm::MemoryBuffer> Storage;
};

/// Finds the precompiled form of \p Start in the cache, or makes it. None if it
/// has errors, or would not mean what the file's own directives do.
std::optional<Precompiled> precompile(const Job &J, Prefix Start, Files &Disk);

/// Parses \p J's file and calls \p Use, unless the flags are wrong. The user's
/// declarations are the context's traversal scope. \p Use returns whether the
/// process is about to end, so that nothing has to be freed.
void parse(const Job &J, const llvm::IntrusiveRefCntPtr<Files> &Disk,
           const Precompiled *Start, ParseLog &Log,
           llvm::function_ref<bool(clang::ASTContext &)> Use);

/// The canonical paths of the files that were read and are no library's.
std::vector<std::string> userFiles(const clang::SourceManager &SM);

} // namespace warplint

#endif // WARPLINT_TOOL_PARSE_PARSER_H
