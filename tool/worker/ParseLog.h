// Collects the errors and the missing headers of a parse.
#ifndef WARPLINT_TOOL_WORKER_PARSELOG_H
#define WARPLINT_TOOL_WORKER_PARSELOG_H

#include "clang/Lex/Preprocessor.h"

namespace warplint {

/// What went wrong in one parse.
class ParseLog : public clang::DiagnosticConsumer {
public:
  struct Problem {
    clang::SourceLocation Loc;
    std::string Text;
    /// Where the templates that it is in were instantiated.
    std::vector<clang::SourceLocation> Requests;
  };

  void watch(clang::Preprocessor &PP);
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;
  bool isClean() const { return Errors.empty() && MissingHeaders.empty(); }

  std::vector<Problem> Errors, MissingHeaders;
  /// The names of the missing headers, as written.
  std::vector<std::string> MissingNames;
  /// The user's code from the first missing header on, with macros expanded.
  std::vector<clang::Token> Tokens;
  /// What #if has left out, with each undefined macro that its condition names.
  std::vector<std::pair<clang::SourceRange, std::string>> Undecided;
  /// Where the user's code says __global__ or __device__.
  std::vector<clang::SourceLocation> Specifiers;
  /// How the name of each header that was looked for starts, up to a slash.
  llvm::StringSet<> SoughtHeaders;
  /// The headers that the main file includes.
  std::vector<clang::FileEntryRef> Included;
  /// What #if has left out.
  std::vector<clang::SourceRange> Skipped;
  /// How many more `#pragma push_macro` the user wrote than `pop_macro`.
  int PushedMacros = 0;
  /// Whether a missing header was named in quotes, as the project's own are.
  bool MissesOwnHeader = false;
  /// Whether Job::AllowsUnknownReferences may mend one of the errors.
  bool WantsUnknownReferences = false;
  /// Whether an error is a specialization of what has been instantiated.
  bool SpecializesTooLate = false;
  /// Set if the parser gave up.
  bool Fatal = false;

private:
  class Watcher;
  bool TakesNotes = false;
};

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_PARSELOG_H
