// warp-constant-index: __constant__ memory read at a per-thread address.
#include "Checks.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

class ConstantIndexCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    if (facts().ConstantReads.empty())
      return;
    walk(In.Function, [&](const Stmt *S) {
      const auto *E = dyn_cast<Expr>(S);
      const auto *Found = facts().ConstantReads.find(E);
      if (E && Found != facts().ConstantReads.end())
        inspectRead(E, Found->second, In);
      return true;
    });
  }

  /// Whether \p Read only copies the table into shared memory, which is one of
  /// the remedies.
  static bool isStaging(const Expr *Read, const Source &In) {
    const Stmt *User = In.user(Read);
    while (isa_and_nonnull<CastExpr>(User))
      User = In.user(User);
    const auto *Op = dyn_cast_or_null<BinaryOperator>(User);
    if (!Op || Op->getOpcode() != BO_Assign)
      return false;
    bool Shared = false;
    walk(Op->getLHS(), [&](const Stmt *S) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      Shared |= Name && isShared(Name->getDecl());
      return true;
    });
    return Shared;
  }

  void inspectRead(const Expr *Read, const ConstantRead &Fact,
                   const Source &In) {
    if (Fact.Address.Source <= Dependence::Coarse || isStaging(Read, In))
      return;
    unsigned Ways = Fact.Ways;
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Read))
      if (const auto *Array = In.Ctx.getAsConstantArrayType(
              Subscript->getBase()->IgnoreParenImpCasts()->getType());
          Array &&
          isa<DeclRefExpr>(Subscript->getBase()->IgnoreParenImpCasts()))
        Ways = std::min<uint64_t>(Ways, Array->getZExtSize());
    Finding Result{Ways > 2 || Ways == Fact.Ways, Read->getBeginLoc(),
                   Read->getSourceRange()};
    Result.Message = formatv(
        "__constant__ '{0}' is read at a per-thread address, and a warp's up "
        "to {1} addresses are served one at a time",
        Fact.Table->getName(), Ways);
    Result.trace(Fact.Address);
    Result.note(Fact.Table->getLocation(),
                "declare it __device__, or copy it to shared memory" +
                    (Ways == WarpSize ? speedClaim(Advice::GlobalTable) : ""));
    report(std::move(Result), Fact.Table->getLocation());
  }
};

} // namespace

std::unique_ptr<WarpCheck>
makeConstantIndexCheck(StringRef Name, tidy::ClangTidyContext *Context,
                       std::shared_ptr<Session> Shared) {
  return std::make_unique<ConstantIndexCheck>(Name, Context, std::move(Shared));
}

} // namespace warplint
