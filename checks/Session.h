// What the checks share while they look at one translation unit.
#ifndef WARPLINT_SESSION_H
#define WARPLINT_SESSION_H

#include "Analysis.h"
#include "cost/Workload.h"
#include "fixes/Declarations.h"
#include "fixes/Idiom.h"
#include "fixes/Safety.h"
#include "verdict/Verdict.h"
#include <deque>

namespace warplint {

/// What the lanes of one warp do, for a picture.
struct LanePicture {
  /// "sector", "bank" or "arm".
  llvm::StringRef Unit;
  /// The one that each active lane goes to.
  std::vector<int64_t> Cells;
  /// Whether data decides, so that this is only an example.
  bool IsExample = false;
};

struct Finding {
  /// A remark, unless this is set.
  bool IsWarning;
  clang::SourceLocation Loc;
  clang::SourceRange Range;
  std::string Message;
  std::vector<Note> Notes;
  std::optional<Fix> Rewritten;
  const clang::FunctionDecl *Function = nullptr;
  /// Further places at which an edit can have brought it about.
  llvm::SmallSetVector<clang::SourceLocation, 4> Causes;

  /// The share of its kernel's time that the remedy saves; none for a bug.
  std::optional<double> Share;
  /// Whether a remedy applies to this code, so that a large share would make it
  /// a warning.
  bool HasRemedy = false;
  /// The code whose time it is about, if that is more than its own line.
  clang::SourceRange Extent;
  /// What it has in common with the findings that one edit would mend too.
  clang::SourceLocation Group;
  unsigned GroupKind = 0;
  LanePicture Picture;

  /// Sets the share, and the level that follows from it.
  void weigh(double Saved, bool Remediable) {
    Share = Saved;
    HasRemedy = Remediable;
    IsWarning = Remediable && Saved >= WorthwhileShare;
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

/// A device function, and the constructs in it that compete for a finding.
struct DeviceFunction : FunctionText {
  explicit DeviceFunction(const clang::FunctionDecl *F);

  std::vector<Idiom> Idioms;
  /// The selections that are an idiom or a part of one.
  llvm::DenseSet<const clang::Stmt *> Claimed;
};

class Session {
public:
  bool hasStarted() const { return Analysed.has_value(); }
  void start(clang::ASTContext &Ctx, const LaunchOptions &Given);

  Analysis &analysis() { return *Analysed; }
  const Facts &facts() { return Analysed->facts(); }
  const std::deque<DeviceFunction> &functions();
  /// What fixes need; it is built when the first one asks.
  struct FixTools {
    FixTools(const clang::ASTContext &Ctx, const DeviceCode &Code)
        : Arms(Ctx), Uses(Ctx, Code, Arms), Rows(Code), Gate(Arms) {}
    const ConditionalText Arms;
    UseIndex Uses;
    RowProver Rows;
    SafetyGate Gate;
  };
  FixTools &fixTools(const clang::ASTContext &Ctx) {
    return Tools ? *Tools : Tools.emplace(Ctx, Analysed->code());
  }

  CostModel &costs() { return Costs ? *Costs : Costs.emplace(facts()); }
  /// The same, with loads and stores for free.
  CostModel &arithmetic() {
    return Arithmetic ? *Arithmetic
                      : Arithmetic.emplace(facts(), /*CountsMemory=*/false);
  }
  Workload &workload() { return Work ? *Work : Work.emplace(facts()); }
  /// In clang-tidy, the check that does what is needed once for a file.
  const void *Leader = nullptr;
  /// The finding whose diagnostics are being emitted.
  const Finding *Emitting = nullptr;

private:
  std::optional<Analysis> Analysed;
  std::optional<CostModel> Costs, Arithmetic;
  std::optional<Workload> Work;
  std::optional<std::deque<DeviceFunction>> Functions;
  std::optional<FixTools> Tools;
};

} // namespace warplint

#endif // WARPLINT_SESSION_H
