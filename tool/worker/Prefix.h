// The #include lines at the top of a file, which can be precompiled.
#ifndef WARPLINT_TOOL_WORKER_PREFIX_H
#define WARPLINT_TOOL_WORKER_PREFIX_H

#include "worker/Job.h"

namespace warplint {

struct Directive {
  size_t Begin, End;
  std::string Text;
  /// What it includes, with the quotes or brackets; empty for other directives.
  std::string Header;
};

/// A start of a file's text, as a header of its own.
struct Prefix {
  /// Where the header has to be for its #include lines to find the same files.
  std::string Path;
  std::vector<Directive> Directives;
  /// The flags to precompile it with, and those of the job that it lacks.
  std::vector<std::string> Arguments, Omitted;
  /// Where the directives are another file's: the headers that lead there, each
  /// by its first #include, and the macros that guard them.
  std::vector<std::string> Headers, Guards;

  /// Whether it holds nothing but standard headers, and so will compile.
  bool isPlain() const;
  std::string text() const;
  /// Equal for files that can share the precompiled header.
  std::string key(const Job &J) const;
  /// Overwrites in \p Text, the file's, the directives that it stands for.
  void blank(std::string &Text) const;
  /// If \p At is in text(), moves it to the same token in \p File, whose own
  /// text is \p Original.
  void relocate(Span &At, const std::string &File,
                llvm::StringRef Original) const;
};

/// Whether nvcc puts \p Header in every file.
bool isImplied(llvm::StringRef Header);
/// Whether \p Header means the same before and after any other of its kind.
/// The half types are not among them: cooperative groups look for those.
bool isStandardHeader(llvm::StringRef Header);

/// Gives a file's text; an empty one if there is no such file.
using TextReader = llvm::function_ref<std::string(const std::string &)>;

/// The prefixes of \p J's file, from the one that saves least to the one that
/// saves most.
std::vector<Prefix> prefixesOf(const Job &J, TextReader Read);

/// The standard headers that the file starts with, in any order alike.
std::vector<std::string> standardHeaders(const Job &J, TextReader Read);

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_PREFIX_H
