// warp-constant-index: __constant__ memory read at a per-thread address.
#include "WarpCheck.h"
#include "facts/ConstantReads.h"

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
    return Count > 1 && isa<DeclRefExpr>(Read) ? Count : WarpSize;
  }

  void inspectRead(const Expr *Read, const ConstantRead &Fact,
                   const ASTContext &Ctx) {
    // Copying the table into shared memory is one of the remedies.
    if (Fact.Address.DependsOn <= Dependence::Coarse ||
        (Fact.Address.DependsOn < Dependence::Data && Fact.IsStaged))
      return;
    const unsigned Ways = std::min(Fact.Ways, elementsReached(Read, Ctx));
    // The wait for a few pointers hides behind the access that follows.
    const bool Brief = Read->getType()->isPointerType()
                           ? Ways <= 4
                           : Ways <= 2 && Ways < Fact.Ways;
    const bool Matters = costs().matters(Ways, Fact.Places, WorthwhileShare);
    Finding Result{Matters && !Brief && !Fact.OnlyAtBoundary,
                   Read->getBeginLoc(), Read->getSourceRange()};
    Result.Message = formatv(
        "__constant__ '{0}' is read at a per-thread address, and a warp's up "
        "to {1} addresses are served one at a time",
        Fact.Table->getName(), Ways);
    Result.trace(Fact.Address);
    Result.dependOn(Read);
    Result.note(Fact.Table->getLocation(),
                "declare it __device__, or copy it to shared memory" +
                    (Ways == WarpSize ? speedClaim(Advice::GlobalTable) : ""));
    report(std::move(Result), Fact.Table->getLocation());
  }
};

const RegisterCheck<ConstantIndexCheck>
    Registration("warp-constant-index",
                 "__constant__ memory is read at a per-thread address");

} // namespace
} // namespace warplint
