// warp-constant-index: __constant__ memory read at a per-thread address.
#include "Checks.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// The share of a kernel below which one read is not worth mending.
constexpr double Speck = 0.002;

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

  /// Whether the array or pointer that \p Place is in leads to shared memory.
  static bool isInShared(const Expr *Place) {
    Place = arrayOf(Place);
    auto NamesShared = [](const Stmt *S) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      return Name && isShared(Name->getDecl());
    };
    const auto *Pointer = dyn_cast_or_null<VarDecl>(variableOf(Place));
    return contains(Place, NamesShared) ||
           (Pointer && Pointer->getType()->isPointerType() &&
            contains(Pointer->getInit(), NamesShared));
  }

  /// Whether \p Read only copies the table into shared memory, which is one of
  /// the remedies.
  static bool isStaging(const Expr *Read, const FunctionText &In) {
    const Stmt *User = In.user(Read);
    while (isa_and_nonnull<CastExpr>(User))
      User = In.user(User);
    if (const auto *Op = dyn_cast_or_null<BinaryOperator>(User))
      return Op->getOpcode() == BO_Assign && isInShared(Op->getLHS());
    const auto *Op = dyn_cast_or_null<CXXOperatorCallExpr>(User);
    return Op && Op->getOperator() == OO_Equal && isInShared(Op->getArg(0));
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

  /// Whether \p S runs only where an index has one value, as on a grid's face.
  bool isBoundaryCode(const Stmt *S, const FunctionText &In) {
    for (const Stmt *Outer; (Outer = In.parent(S)); S = Outer) {
      const auto *If = dyn_cast<IfStmt>(Outer);
      const auto *Test = If && If->getThen() == S && If->getCond()
                             ? dyn_cast<BinaryOperator>(bare(If->getCond()))
                             : nullptr;
      if (!Test || Test->getOpcode() != BO_EQ)
        continue;
      const Variance Gate = facts().of(Test).value_or(Variance());
      if (Gate.variesIn(Grid) && !Gate.perThread())
        return true;
    }
    return false;
  }

  void inspectRead(const Expr *Read, const ConstantRead &Fact,
                   const FunctionText &In) {
    if (Fact.Address.Source <= Dependence::Coarse ||
        (Fact.Address.Source < Dependence::Data && isStaging(Read, In)))
      return;
    const unsigned Ways = std::min(Fact.Ways, elementsReached(Read, In.Ctx));
    // The wait for a few pointers hides behind the access that follows.
    const bool Brief = Read->getType()->isPointerType()
                           ? Ways <= 4
                           : Ways <= 2 && Ways < Fact.Ways;
    const bool Matters =
        costs().matters(Ways, facts().Settings.lookup(Read), Speck);
    Finding Result{Matters && !Brief && !isBoundaryCode(Read, In),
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

} // namespace

std::unique_ptr<WarpCheck>
makeConstantIndexCheck(StringRef Name, tidy::ClangTidyContext *Context,
                       std::shared_ptr<Session> Shared) {
  return std::make_unique<ConstantIndexCheck>(Name, Context, std::move(Shared));
}

} // namespace warplint
