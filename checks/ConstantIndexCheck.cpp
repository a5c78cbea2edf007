// warp-constant-index: constant memory read at a per-thread address.
#include "WarpCheck.h"
#include "facts/Accesses.h"
#include "facts/ConstantReads.h"
#include "facts/LocalArrays.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// The share of a kernel below which one read is not worth mending.
constexpr double WorthwhileShare = 0.002;

class ConstantIndexCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    const auto &Reads = facts().get<ConstantReadFacts>().Reads;
    if (Reads.empty())
      return;
    walk(In.Function, [&](const Stmt *S) {
      if (const auto Found = Reads.find(S); Found != Reads.end())
        inspectRead(cast<Expr>(S), Found->second, In.Ctx);
      return true;
    });
  }

  /// Among how many elements of an array the lanes' indices can choose.
  unsigned elementsReached(const Expr *Read, const ASTContext &Ctx) {
    uint64_t Count = 1;
    while (const auto *Element = dyn_cast<ArraySubscriptExpr>(Read)) {
      Read = Element->getBase()->IgnoreParenImpCasts();
      const auto *Array = Ctx.getAsConstantArrayType(Read->getType());
      if (!Array)
        return WarpSize;
      if (!facts().of(Element->getIdx()).value_or(Variance()).uniformIn(Warp))
        Count = std::min<uint64_t>(Count * Array->getZExtSize(), WarpSize);
    }
    while (const auto *Member = dyn_cast<MemberExpr>(Read))
      Read = Member->isArrow() ? Member->getBase() : bare(Member->getBase());
    return Count > 1 && isa<DeclRefExpr>(Read) ? Count : WarpSize;
  }

  /// A read of one address is an operand in constant memory, and a load in
  /// global memory.
  Fix fixFor(const ConstantRead &Fact, unsigned Ways) {
    auto Most = [](const Occurrences &Places) {
      double Runs = 0;
      for (const Occurrence &One : Places.hottest())
        Runs = std::max(Runs, One.Runs.estimate());
      return Runs;
    };
    if (Most(facts().get<ConstantReadFacts>().UniformReads.lookup(Fact.Table)) >
        Ways * Most(Fact.Places))
      return Fix::withheld(Advice::GlobalTable,
                           "far more reads of the table are at one address");
    return declarations().moveToGlobal(cast<VarDecl>(Fact.Table));
  }

  void inspectRead(const Expr *Read, const ConstantRead &Fact,
                   const ASTContext &Ctx) {
    const bool IsParameter = isa<ParmVarDecl>(Fact.Table);
    // A parameter that is written is copied to local memory.
    if (IsParameter &&
        facts().get<LocalArrayFacts>().Written.contains(Fact.Table))
      return;
    // Copying the table into shared memory is one of the remedies.
    if (Fact.Address.DependsOn <= Dependence::Coarse ||
        (Fact.Address.DependsOn < Dependence::Data && Fact.IsStaged))
      return;
    const unsigned Ways = std::min(Fact.Ways, elementsReached(Read, Ctx));
    // The wait for a few pointers hides behind the access that follows.
    const bool Brief = Read->getType()->isPointerType()
                           ? Ways <= 4
                           : Ways <= 2 && Ways < Fact.Ways;
    // A parameter's table is indexed by a kind or a type as a rule, of which a
    // warp has few, and takes more work to move.
    const bool Matters =
        IsParameter ? any_of(Fact.Places.hottest(),
                             [&](const Occurrence &In) {
                               return gains(facts().get<AccessFacts>().without(
                                   In.Root, {0, Ways * In.Runs.estimate()}));
                             })
                    : costs().matters(Ways, Fact.Places, WorthwhileShare);
    Finding Result{Matters && !Brief && !Fact.OnlyAtBoundary,
                   Read->getBeginLoc(), Read->getSourceRange()};
    Result.Message = formatv(
        "{0} '{1}' is read at a per-thread address, and a warp's up to {2} "
        "addresses are served one at a time",
        IsParameter ? "the kernel's parameter" : "__constant__",
        Fact.Table->getName(), Ways);
    Result.trace(Fact.Address);
    Result.dependOn(Read);
    Result.note(
        Fact.Table->getLocation(),
        (IsParameter ? "parameters lie in constant memory; pass a pointer to "
                       "the table, or copy it to shared memory"
                     : "declare it __device__, or copy it to shared memory") +
            (Ways < WarpSize ? ""
                             : speedClaim(IsParameter ? Advice::ParameterTable
                                                      : Advice::GlobalTable)));
    if (Result.IsWarning && !IsParameter && isa<VarDecl>(Fact.Table))
      Result.Rewritten = fixFor(Fact, Ways);
    report(std::move(Result), Fact.Table->getLocation());
  }
};

const RegisterCheck<ConstantIndexCheck>
    Registration("warp-constant-index",
                 "__constant__ memory is read at a per-thread address");

} // namespace
} // namespace warplint
