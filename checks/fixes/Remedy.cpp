// Chooses the library function that replaces an idiom, and writes the call.
#include "fixes/BuildFlags.h"
#include "fixes/Idiom.h"
#include "fixes/Rewrite.h"
#include "model/DeviceCode.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static bool endsInBlock(const Stmt *S) {
  while (const auto *If = dyn_cast<IfStmt>(S))
    S = If->getElse() ? If->getElse() : If->getThen();
  return isa<CompoundStmt>(S);
}

/// The range of \p S. For an if statement that includes the final semicolon.
static CharSourceRange wholeRange(const Stmt *S, const FunctionText &In) {
  CharSourceRange Range = In.range(S);
  if (isa<Expr>(S) || Range.isInvalid() || endsInBlock(S))
    return Range;
  auto Next =
      Lexer::findNextToken(In.SM.getExpansionRange(S->getEndLoc()).getEnd(),
                           In.SM, In.Ctx.getLangOpts());
  if (!Next || Next->isNot(tok::semi))
    return {};
  return CharSourceRange::getCharRange(Range.getBegin(), Next->getEndLoc());
}

static CharSourceRange wholeRange(const Selection &S, const FunctionText &In) {
  const CharSourceRange First = wholeRange(S.Whole, In);
  const CharSourceRange Last = S.Sequel ? wholeRange(S.Sequel, In) : First;
  return CharSourceRange::getCharRange(First.getBegin(), Last.getEnd());
}

namespace {

class RemedyWriter {
public:
  RemedyWriter(const Idiom &Found, const FunctionText &In)
      : Found(Found), In(In),
        Out(In, Found.Where.Whole, wholeRange(Found.Where, In)),
        Type(Found.isSign() ? Found.subject()->getType() : Found.Where.type()),
        Differs(Found.Differs) {
    for (unsigned I = 0; I < Found.Roles.size(); ++I) {
      const Expr *E = Found.role(I).E;
      if (!In.Ctx.hasSameUnqualifiedType(E->getType(), Type))
        continue;
      Generic |= In.dependsOnTemplate(E);
      if (auto Name = In.variableType(E); Name && TypeName.value_or("").empty())
        TypeName = Name;
    }
  }

  Remedy write(CostModel &Costs) {
    const Selection &Where = Found.Where;
    const bool IsStatement = !isa<Expr>(Where.Whole);
    if (Where.Destination)
      Out << Where.Destination << " = ";
    else if (IsStatement)
      Out << "return ";
    if (Found.isSign())
      writeSign();
    else
      writeBounds();
    if (IsStatement)
      Out << ";";

    for (const Formula::Operand &O : Found.Shape.Operands) {
      if (O.Constant)
        continue;
      if (O.Uses > 1 && Costs.hasEffects(O.E)) {
        Result.Repeated = O.E;
        Differs |= InSideEffects;
      }
      if (O.E->getType().isVolatileQualified())
        Differs |= InSideEffects;
      bool InEveryArm = Found.What == Idiom::SignTransfer;
      if (O.Guarded && !InEveryArm && !canRunEagerly(O.E))
        Out.abandon(In.quote(O.E) +
                    " would run where a condition now guards it");
    }
    if (Result.Repeated && Found.What == Idiom::ThreeWaySign)
      Out.abandon("the rewrite would evaluate the operand twice too");
    // Skipping a store to memory can be the point of the condition.
    if (Where.Else == Where.Destination && !isLocalObject(Where.Destination)) {
      Differs |= InStores;
      if (Result.Kind && infoOf(*Result.Kind).HasFix && !Found.isSign())
        Result.Kind = Advice::MinMaxStore;
    }
    if (!isUsedAsValue())
      Out.abandon("the result is used as a reference to an operand");
    if (In.mustStayConstexpr())
      Out.abandon("the library's function is not constexpr");
    if (!Result.Kind || !infoOf(*Result.Kind).HasFix)
      return Result;
    Fix &Made = Result.Rewritten.emplace(Out.finish(*Result.Kind, Differs));
    append_range(Made.Given.Subjects, Found.Shape.Conditions);
    if (Where.Sequel)
      Made.Given.Subjects.push_back(Where.Sequel);
    return Result;
  }

private:
  /// Whether nothing can tell the selected object from a copy of it.
  bool isUsedAsValue() const {
    const auto *E = dyn_cast<Expr>(Found.Where.Whole);
    if (!E)
      return Found.Where.Destination ||
             !In.Function->getReturnType()->isReferenceType();
    if (E->isPRValue())
      return true;
    const Stmt *User = In.parent(E);
    for (; User; E = cast<Expr>(User), User = In.parent(User)) {
      const auto *Cast = dyn_cast<ImplicitCastExpr>(User);
      if (Cast && Cast->getCastKind() != CK_NoOp)
        return true;
      if (!Cast && !isa<ParenExpr, ConditionalOperator>(User))
        break;
    }
    // The half types are classes. Their own functions keep no reference.
    if (!isHalf(Type))
      return false;
    if (const auto *Copy = dyn_cast_or_null<CXXConstructExpr>(User))
      return isHalf(Copy->getType());
    const auto *Op = dyn_cast_or_null<CXXOperatorCallExpr>(User);
    return Op && Op->getDirectCallee() && isLibrary(Op->getDirectCallee()) &&
           isHalf(Op->getArg(0)->getType()) &&
           (Op->getArg(0) != E || E->getType().isConstQualified());
  }

  /// Opens a call of the function for Type, from its name for double.
  void call(StringRef Name) {
    std::string Chosen = Name.str();
    const bool Bounds = Name == "fmin" || Name == "fmax";
    if (isHalf(Type))
      Chosen = ("__h" + Name.drop_front()).str();
    else if (Type->isIntegerType() || (Bounds && Generic) ||
             Type->isDependentType())
      Chosen = Bounds || Name == "fabs" ? Name.drop_front() : Name;
    else if (isFloat(Type) && !TypeName)
      Chosen += "f";
    if (Result.Function.empty())
      Result.Function = Chosen;
    else if (Result.Function != Chosen)
      Result.Function += "' and '" + Chosen;
    Out.call(Chosen);
  }

  /// Writes an operand so that an overloaded function sees Type.
  void argument(unsigned Role) {
    const Expr *E = Found.role(Role).E;
    const bool Overloaded = TypeName || !isFloat(Type);
    const bool IsConstant = Found.role(Role).Constant.has_value();
    const bool HasType = In.Ctx.hasSameUnqualifiedType(E->getType(), Type) &&
                         (!Generic || In.dependsOnTemplate(E) || !IsConstant);
    if (Overloaded && isa<CXXMemberCallExpr>(E) &&
        isa_and_nonnull<CXXConversionDecl>(cast<CallExpr>(E)->getCalleeDecl()))
      Out.abandon(In.quote(E) +
                  " is of a class, and could choose another overload");
    if (HasType || !Overloaded ||
        (isDouble(Type) && !TypeName && !Generic && IsConstant)) {
      Out << E;
    } else {
      std::string Name = TypeName.value_or(
          Type.getUnqualifiedType().getAsString(In.Ctx.getPrintingPolicy()));
      if (Name.empty() || StringRef(Name).contains("__size_t") ||
          StringRef(Name).contains("__ptrdiff_t"))
        Out.abandon("the operands' type has no name here");
      if (In.isWrittenCast(E))
        Out.abandon(In.quote(E) + " would need a second cast");
      if (StringRef(Name).contains(' '))
        Name = "static_cast<" + Name + ">";
      Out << Name << "(" << E << ")";
    }
  }

  void writeBounds() {
    const bool IsClamp = Found.What == Idiom::Clamp;
    if (isFloat(Type))
      Result.Kind = IsClamp ? Advice::Clamp : Advice::MinMaxFloat;
    else if (isHalf(Type))
      Result.Kind = Advice::MinMaxHalf;
    else if (isDouble(Type))
      Result.Kind = Advice::MinMaxDouble;
    else if (Type->isIntegerType())
      Result.Kind = IsClamp ? Advice::ClampInteger : Advice::MinMaxInteger;
    if (isHalf(Type)) {
      const Architectures Built = architecturesOf(In.Ctx);
      Result.EmulatedHere = Built.Parsed && Built.Parsed < NativeHalfMinMax;
      Result.EmulatedSomewhere =
          Built.Oldest && Built.Oldest < NativeHalfMinMax;
    }
    // The library has these for int and wider, and on the host only with nvcc.
    if (Type->isIntegerType() &&
        (In.Ctx.isPromotableIntegerType(Type) || Type->isEnumeralType() ||
         In.Ctx.getIntWidth(Type) > 64))
      Out.abandon("the library has no function for this type");
    if (Type->isIntegerType() &&
        (In.Ctx.Idents.get("min").hasMacroDefinition() ||
         In.Ctx.Idents.get("max").hasMacroDefinition()))
      Out.abandon("'min' or 'max' is a macro here");
    if ((Type->isIntegerType() || Generic) && Found.Shape.AlsoOnHost &&
        !In.Ctx.Idents.get("__NVCC__").hasMacroDefinition())
      Out.abandon("only nvcc declares 'min' and 'max' for the host");
    const bool Saturated = IsClamp && saturates();
    // nvcc itself turns a comparison with a constant into one instruction.
    if (isFloat(Type) && !Found.isChain() &&
        count_if(Found.Shape.Operands, [](auto &O) { return !O.Constant; }) ==
            1)
      Result.Kind = Advice::MinMaxConstant;
    if (Saturated)
      return;
    if (isFloat(Type) && TypeName && !Generic)
      Result.Alias = *TypeName;

    auto Order = to_vector<3>(seq<unsigned>(Found.Roles.size()));
    bool InnerIsMax = Found.What == Idiom::Max, OuterIsMax = InnerIsMax;
    if (IsClamp) {
      InnerIsMax = !Found.UpperFirst;
      OuterIsMax = Found.UpperFirst;
      if (Found.UpperFirst)
        std::swap(Order[1], Order[2]);
    }
    if (Order.size() == 3)
      call(OuterIsMax ? "fmax" : "fmin");
    call(InnerIsMax ? "fmax" : "fmin");
    argument(Order[0]);
    for (unsigned Role : drop_begin(Order)) {
      Out << ", ";
      argument(Role);
      Out << ")";
    }
  }

  bool saturates() {
    if (!isFloat(Type) || TypeName || Found.Shape.AlsoOnHost ||
        Found.role(1).Constant != 0 || Found.role(2).Constant != 1 ||
        !isa<FloatingLiteral, IntegerLiteral>(
            Found.role(1).E->IgnoreParenCasts()) ||
        !isa<FloatingLiteral, IntegerLiteral>(
            Found.role(2).E->IgnoreParenCasts()))
      return false;
    auto Exact =
        Found.Shape.compare([&](const FloatModel &On, ArrayRef<double> V) {
          return On.minOrMax(false, On.minOrMax(true, V[Found.Roles[0]], 0), 1);
        });
    if (!Exact)
      return false;
    Differs = *Exact;
    Result.Kind = Advice::Saturate;
    Result.Function = "__saturatef";
    Out.call(Result.Function) << Found.role(0).E << ")";
    return true;
  }

  /// The type that the selection's value is first used in.
  QualType usedType() const {
    const auto *Cast = dyn_cast_or_null<CastExpr>(In.user(Found.Where.Whole));
    if (Cast && Cast->getCastKind() == CK_IntegralToFloating)
      return Cast->getType();
    return Found.Where.type();
  }

  void writeSign() {
    const bool SameType = In.Ctx.hasSameUnqualifiedType(usedType(), Type);
    if (Found.What == Idiom::Abs) {
      if (isFloat(Type) || isDouble(Type))
        Result.Kind = isFloat(Type) ? Advice::Abs : Advice::AbsDouble;
      else if (Type->isSpecificBuiltinType(BuiltinType::Int))
        Result.Kind = Advice::AbsInteger;
      if (!SameType)
        Out.abandon("the result has another type than the operand");
      Out << (Found.Negated ? "-" : "");
      call("fabs");
      Out << Found.role(0).E << ")";
      return;
    }
    // Converting copysign's result to an integer would cost what it gains.
    if (!SameType || !(isFloat(Type) || isDouble(Type)))
      return;
    Result.Kind = isDouble(Type)                      ? Advice::SignDouble
                  : Found.What == Idiom::Sign         ? Advice::SignTwoWay
                  : Found.What == Idiom::SignTransfer ? Advice::SignTransfer
                                                      : Advice::SignThreeWay;
    const bool ThreeWay = Found.What == Idiom::ThreeWaySign;
    const bool Enclose = ThreeWay && isa<Expr>(Found.Where.Whole) &&
                         cast<ConditionalOperator>(Found.Where.Whole)
                             ->getQuestionLoc()
                             .isMacroID();
    // nvcc's code for it gives -0 for a negative subnormal.
    if (ThreeWay && Found.Shape.Flushes)
      Differs |= ForSubnormal;
    if (ThreeWay) {
      Out << (Enclose ? "(" : "");
      Out.operand(Found.role(0).E) << " == 0 ? 0 : ";
    }
    call("copysign");
    if (Found.role(1).Constant == 1 && isFloat(Type) && !TypeName &&
        isa<IntegerLiteral>(Found.role(1).E))
      Out << "1.f";
    else
      argument(1);
    Out << ", ";
    if (Found.Negated)
      (Out << "-").operand(Found.role(0).E);
    else
      Out << Found.role(0).E;
    Out << (Enclose ? "))" : ")");
  }

  const Idiom &Found;
  const FunctionText &In;
  Rewrite Out;
  const QualType Type;
  Changes Differs;
  /// Set if another build can have another type; empty if that has no name.
  std::optional<std::string> TypeName;
  bool Generic = false;
  Remedy Result;
};

} // namespace

Remedy remedyFor(const Idiom &Found, const FunctionText &In, CostModel &Costs) {
  return RemedyWriter(Found, In).write(Costs);
}

} // namespace warplint
