// What a check has found at one place.
#ifndef WARPLINT_FINDING_H
#define WARPLINT_FINDING_H

#include "domain/Variance.h"
#include "fixes/Fix.h"
#include "verdict/Verdict.h"
#include "llvm/ADT/SetVector.h"

namespace warplint {

struct Example;

/// What the lanes of one warp do, for a picture.
struct LanePicture {
  /// "sector", "bank", "offset", "arm" or "race".
  llvm::StringRef Unit;
  /// The one that each active lane goes to.
  std::vector<int64_t> Cells;
  /// Whether data decides, so that this is only an example.
  bool IsExample = false;
  /// How many banks a lane takes, and the most words that one bank is asked
  /// for.
  int64_t Banks = 1, Ways = 0;
  /// For a race: the cell, and then each thread and what it does.
  std::vector<std::string> Labels;
};

struct Finding {
  Evidence Given;
  clang::SourceLocation Loc;
  clang::SourceRange Range;
  std::string Message;
  std::vector<Note> Notes;
  std::optional<Fix> Rewritten;
  const clang::FunctionDecl *Function = nullptr;
  /// Further places at which an edit can have brought it about.
  llvm::SmallSetVector<clang::SourceLocation, 4> Causes;

  /// The kernels for which it holds; empty for all that reach it.
  llvm::SmallSetVector<const clang::FunctionDecl *, 2> Roots;

  /// For a race, the other access.
  clang::SourceLocation Other;
  /// For a bug that a run has shown: its accesses.
  llvm::SmallVector<std::shared_ptr<const Example>, 2> Examples;

  /// What the remedy saves each time, such as "saves 2 instructions".
  std::string Count;
  /// The GPU for which the share is worth printing; empty if that, or a size,
  /// is not known.
  std::string Gpu;
  /// The code whose time it is about, if that is more than its own line.
  clang::SourceRange Extent;
  /// What it has in common with the findings that one edit would mend too.
  clang::SourceLocation Group;
  unsigned GroupKind = 0;
  LanePicture Picture;

  bool isWarning() const { return warns(Given); }
  /// The message, with its condition and what the remedy saves.
  std::string text() const;
  void weigh(double Saved, bool Remediable) {
    Given.Share = Saved;
    Given.HasRemedy = Remediable;
  }
  void note(clang::SourceLocation At, const llvm::Twine &Text) {
    Notes.push_back({At, Text.str()});
  }
  /// Adds the notes that lead from \p V back to its cause.
  void trace(const Variance &V) { llvm::append_range(Notes, explain(V.Why)); }
  /// Adds to the causes the definitions of the names and macros in \p
  /// Condition.
  void dependOn(const clang::Expr *Condition);
};

/// Where a finding about \p S stands: at its start, or at the macro that makes
/// it.
clang::SourceLocation placeOf(const clang::Stmt *S);

} // namespace warplint

#endif // WARPLINT_FINDING_H
