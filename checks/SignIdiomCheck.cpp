// warp-sign-idiom: hand-made sign, sign transfer, absolute value and sign bit.
#include "IdiomCheck.h"
#include "Wording.h"
#include "fixes/Rewrite.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// A floating-point object that is read as an integer of its size.
struct Pun {
  const Expr *Object;
  bool IsPointer; ///< Object is then its address.
  unsigned SignPosition;
};

std::optional<Pun> punOf(const Expr *Read, const ASTContext &Ctx) {
  const Expr *E = bare(Read);
  const QualType Integer = E->getType();
  const auto *Dereference = dyn_cast<UnaryOperator>(E);
  const bool IsPointer = Dereference && Dereference->getOpcode() == UO_Deref;
  const auto *Cast = dyn_cast<ExplicitCastExpr>(
      IsPointer ? bare(Dereference->getSubExpr()) : E);
  if (!Cast || E->isTypeDependent() || !Integer->isIntegerType() ||
      Integer.isVolatileQualified() || (!IsPointer && !Cast->isGLValue()))
    return std::nullopt;
  const Expr *From = Cast->getSubExpr()->IgnoreParenCasts();
  if (IsPointer && !From->getType()->isPointerType())
    return std::nullopt;
  QualType Real =
      IsPointer ? From->getType()->getPointeeType() : From->getType();
  if (!(isFloat(Real) || isDouble(Real)) ||
      Ctx.getTypeSize(Real) != Ctx.getTypeSize(Integer))
    return std::nullopt;
  Pun Result{From, IsPointer, unsigned(Ctx.getTypeSize(Real) - 1)};
  if (const auto *Address = dyn_cast<UnaryOperator>(From);
      IsPointer && Address && Address->getOpcode() == UO_AddrOf)
    Result = {Address->getSubExpr(), false, Result.SignPosition};
  return Result;
}

class SignIdiomCheck : public IdiomCheck {
  using IdiomCheck::IdiomCheck;

  void inspect(const DeviceFunction &In) override {
    for (const Idiom &Found : In.Idioms) {
      if (!Found.isSign())
        continue;
      Remedy Better = remedyFor(Found, In, costs());
      std::optional<Finding> Result = idiomFinding(Found, Better, In);
      if (!Result)
        continue;
      Result->Message = Found.What == Idiom::Abs ? "hand-made absolute value"
                        : Found.What == Idiom::SignTransfer
                            ? "hand-made sign transfer"
                            : "hand-made sign";
      if (StringRef Macro = In.macroAt(Result->Loc); !Macro.empty())
        Result->Message += (" in '" + Macro + "'").str();
      Result->Message += recommend(Better, *Result);
      report(std::move(*Result));
    }
    walk(In.Function, [&](const Stmt *S) {
      if (const auto *Op = dyn_cast<BinaryOperator>(S))
        inspectSignBit(Op, In);
      return true;
    });
  }

  /// What to put before signbit() to get the value of \p Op, if that is a test
  /// of the sign bit of \p Bits.
  static std::optional<StringRef> prefixFor(const BinaryOperator *Op,
                                            const Expr *Bits, const Pun &Read,
                                            double Other,
                                            const FunctionText &In) {
    const bool Signed = Bits->getType()->isSignedIntegerType();
    const bool OnLeft = Bits == Op->getLHS();
    switch (Op->getOpcode()) {
    case BO_Shr: {
      if (!OnLeft || Other != Read.SignPosition)
        return std::nullopt;
      return Signed ? "-" : "";
    }
    case BO_LT:
    case BO_GE:
    case BO_GT:
    case BO_LE: {
      BinaryOperatorKind Kind =
          OnLeft ? Op->getOpcode()
                 : BinaryOperator::reverseComparisonOp(Op->getOpcode());
      if (!Signed || Other != 0 || (Kind != BO_LT && Kind != BO_GE))
        return std::nullopt;
      return Kind == BO_LT ? "" : "!";
    }
    case BO_And:
      if (std::fabs(Other) == std::ldexp(1., int(Read.SignPosition)) &&
          isOnlyTested(Op, In))
        return "";
      return std::nullopt;
    default:
      return std::nullopt;
    }
  }

  static bool isOnlyTested(const Expr *E, const FunctionText &In) {
    const Stmt *User = In.user(E);
    if (const auto *Cast = dyn_cast_or_null<CastExpr>(User))
      return Cast->getCastKind() == CK_IntegralToBoolean;
    const auto *Op = dyn_cast_or_null<BinaryOperator>(User);
    return Op && Op->isEqualityOp() &&
           (constantValue(Op->getLHS(), In.Ctx) == 0 ||
            constantValue(Op->getRHS(), In.Ctx) == 0);
  }

  /// Whether \p E only decides what runs or is selected, and is no number.
  static bool isCondition(const Expr *E, const FunctionText &In) {
    const Stmt *User = In.parent(E);
    if (!User || conditionOf(User) == E)
      return User;
    const auto *Unary = dyn_cast<UnaryOperator>(User);
    const auto *Binary = dyn_cast<BinaryOperator>(User);
    return (isa<ParenExpr, ImplicitCastExpr>(User) ||
            (Unary && Unary->getOpcode() == UO_LNot) ||
            (Binary && (Binary->isLogicalOp() ||
                        (Binary->isEqualityOp() && isOnlyTested(E, In))))) &&
           isCondition(cast<Expr>(User), In);
  }

  void inspectSignBit(const BinaryOperator *Op, const FunctionText &In) {
    const Expr *Bits = Op->getLHS(), *Constant = Op->getRHS();
    std::optional<Pun> Read = punOf(Bits, In.Ctx);
    if (!Read) {
      std::swap(Bits, Constant);
      Read = punOf(Bits, In.Ctx);
    }
    std::optional<double> Other =
        Read ? constantValue(Constant, In.Ctx) : std::nullopt;
    std::optional<StringRef> Prefix =
        Other ? prefixFor(Op, Bits, *Read, *Other, In) : std::nullopt;
    std::optional<Variance> Gate = facts().of(Bits);
    if (!Prefix || !Gate)
      return;

    // signbit() gives a bool; the cast keeps the type where that can matter.
    const bool Casts =
        Op->isShiftOp() && !isOnlyTested(Op, In) &&
        (*Prefix == "-"
             ? !Op->getType()->isSpecificBuiltinType(BuiltinType::Int)
             : !isa_and_nonnull<CastExpr>(In.user(Op)));
    Rewrite Out(In, Op);
    Out << *Prefix;
    if (Casts)
      Out << "static_cast<" << Op->getType().getAsString() << ">(";
    Out.call("signbit");
    if (Read->IsPointer)
      (Out << "*").operand(Read->Object);
    else
      Out << Read->Object;
    Out << (Casts ? "))" : ")");

    Finding Result{Category::Idiom, placeOf(Op), Op->getSourceRange(),
                   "reading the sign bit through a cast breaks the aliasing "
                   "rules; 'signbit' is well defined, "};
    // It is worth mending whatever it saves.
    Result.Given.HasRemedy = !Gate->uniformIn(Warp);
    Result.Given.LeadsKernel = true;
    Result.Rewritten = Out.finish(Advice::SignBit);
    Result.Rewritten->IsSlower = !isCondition(Op, In);
    Result.Message += Result.Rewritten->IsSlower ? "but slower as a value"
                                                 : "and as fast in a condition";
    report(std::move(Result));
  }
};

const RegisterCheck<SignIdiomCheck>
    SignIdiomEntry("warp-sign-idiom",
                   "sign or absolute value is computed by hand");

} // namespace
} // namespace warplint
