// Runs Clang's front end, with or without a precompiled start of the file.
#ifndef WARPLINT_TOOL_PARSE_PARSER_H
#define WARPLINT_TOOL_PARSE_PARSER_H

#include "parse/Files.h"
#include "parse/Losses.h"

namespace warplint {

struct Precompiled {
  std::string Path, Text; ///< Of the header that it was made from.
  llvm::StringRef Observed, Bytes;
  /// The user's top-level declarations in it.
  std::vector<uint64_t> Declarations;
  std::vector<std::string> UserFiles;
  std::unique_ptr<llvm::MemoryBuffer> Storage;
};

/// Finds the precompiled form of \p Text in the cache, or makes it. None if it
/// has errors, or another process is making it.
std::optional<Precompiled> precompile(const Job &J, const std::string &Key,
                                      std::string Path, std::string Text);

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
