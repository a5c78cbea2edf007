// What the checks share while they look at one translation unit.
#ifndef WARPLINT_SESSION_H
#define WARPLINT_SESSION_H

#include "Analysis.h"
#include "Finding.h"
#include "cost/Workload.h"
#include "fixes/Declarations.h"
#include "fixes/Idiom.h"
#include "fixes/Safety.h"
#include <deque>

namespace warplint {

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
  Workload &workload() {
    return Work ? *Work : Work.emplace(facts(), Analysed->code());
  }
  std::vector<Guess> Guesses;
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
