// What only host code does: launches, and allocations for the device.
#include "domain/Arithmetic.h"
#include "engine/Interpreter.h"

using namespace clang;
using namespace llvm;

namespace warplint {

void Interpreter::runHost(const FunctionDecl *From, LaunchValues Given,
                          CallFilter Filter) {
  Enters = std::move(Filter);
  begin(From);
  Sizes = std::move(Given.Sizes);
  Arguments Passed = unknownArguments();
  const MutableArrayRef<Value> Own =
      MutableArrayRef(Passed).drop_front(takesThis(Root));
  // The host is one thread.
  if (!isDeviceFunction(Root)) {
    for (Value &V : Passed)
      V.Varying = Value().Varying;
    copy(Given.Arguments, Own.begin());
  }
  announce(&Observer::onStart, ArrayRef<Value>(Own));
  for (auto [V, Parameter] : zip(Own, Root->parameters()))
    if (const QualType Type = Parameter->getType();
        Type->isReferenceType() && sizeOf(Type.getNonReferenceType()) &&
        Type.getNonReferenceType().isTriviallyCopyableType(*Ctx))
      V = addressOf(allocate(V));
  finish(std::move(Passed));
}

/// A host often tests what a getter gives, and then asks for it again.
Value Interpreter::getterResult(const Expr *Call, const FunctionDecl *Getter,
                                const Arguments &Passed) {
  Value Result = Value::uniform(site(Call));
  Result.Recipe = numberOf(Getter->getNameAsString());
  for (const Value &V : Passed)
    Result.Recipe = numberOf(Result.Recipe, V.recipe());
  if (!Passed.front().pointsToLocal())
    return Result;
  const Value Object = peek(blur(Passed.front()), Call);
  // What it returns may be a way to change the object.
  if (Getter->getReturnType()->isPointerOrReferenceType() &&
      !Getter->getReturnType()->getPointeeType().isConstQualified()) {
    escape(Object);
    if (!isLibrary(Getter))
      escape(Passed.front());
  }
  Result.Recipe = numberOf(Result.Recipe, Object.recipe());
  return Result;
}

/// \p E without conversions to and among reals, and factors of 1.
static const Expr *underReals(const Expr *E, const ASTContext &Ctx) {
  for (E = E->IgnoreParens(); E->getType()->isRealFloatingType();
       E = E->IgnoreParens()) {
    const auto *Cast = dyn_cast<CastExpr>(E);
    const auto *Op = dyn_cast<BinaryOperator>(E);
    if (Cast && Cast->getCastKind() != CK_LValueToRValue &&
        Cast->getSubExpr()->getType()->isArithmeticType())
      E = Cast->getSubExpr();
    else if (Op && Op->getOpcode() == BO_Mul &&
             constantValue(Op->getLHS(), Ctx) == 1)
      E = Op->getRHS();
    else if (Op && Op->getOpcode() == BO_Mul &&
             constantValue(Op->getRHS(), Ctx) == 1)
      E = Op->getLHS();
    else
      break;
  }
  return E;
}

/// A grid is often `ceil(n / 256.0)`, and by mistake `ceil(n / 256)`. None for
/// any other conversion.
std::optional<Value> Interpreter::roundedQuotient(const CastExpr *Cast) {
  const auto *Call =
      Cast->getCastKind() == CK_FloatingToIntegral
          ? dyn_cast<CallExpr>(underReals(Cast->getSubExpr(), *Ctx))
          : nullptr;
  if (!Call || Call->getNumArgs() != 1 ||
      operationOf(Call->getDirectCallee()) != Operation::Ceil ||
      Call->getArg(0)->HasSideEffects(*Ctx))
    return std::nullopt;
  auto Whole = [&](const Expr *E) -> std::optional<Value> {
    E = underReals(E, *Ctx);
    if (E->getType()->isIntegerType())
      return convert(rvalue(E), intType(E->getType()), Int64);
    const double Constant = constantValue(E, *Ctx).value_or(0);
    if (Constant >= 1 && Constant <= INT32_MAX &&
        Constant == std::floor(Constant))
      return Value::constant(int64_t(Constant));
    return std::nullopt;
  };
  std::optional<Value> Result = Whole(Call->getArg(0));
  const auto *Op = dyn_cast<BinaryOperator>(underReals(Call->getArg(0), *Ctx));
  if (!Result && Op && Op->getOpcode() == BO_Div)
    if (const auto Size = Whole(Op->getLHS()), By = Whole(Op->getRHS());
        Size && By)
      Result =
          binary(BO_Div,
                 binary(BO_Add, *Size,
                        binary(BO_Sub, *By, Value::constant(1), Int64), Int64),
                 *By, Int64);
  return Result
             ? std::optional(convert(*Result, Int64, intType(Cast->getType())))
             : std::nullopt;
}

/// The three sizes in \p Whole, which is a dim3 or an integer.
static void addSizes(const Value &Whole, QualType Type,
                     SmallVectorImpl<Value> &All) {
  const RecordDecl *Class = Type->getAsRecordDecl();
  if (Class && range_size(Class->fields()) == 3) {
    for (const FieldDecl *Field : Class->fields())
      All.push_back(Whole.member(fieldKey(Field)));
  } else if (Type->isIntegerType()) {
    All.append({Whole, Value::constant(1), Value::constant(1)});
  } else {
    for (const unsigned Axis : {0, 1, 2})
      All.push_back(Value::uniform(numberOf(Whole.Number, Axis)));
  }
}

/// \p Written are the grid, the block and the shared bytes.
Interpreter::Arguments Interpreter::sizesOf(ArrayRef<const Expr *> Written) {
  Arguments All;
  for (const Expr *E : Written.take_front(2))
    addSizes(rvalue(E), E->getType(), All);
  if (Written.size() > 2)
    All.push_back(rvalue(Written[2]));
  return All;
}

/// \p At points to a cudaLaunchConfig_t, which starts with those three.
Interpreter::Arguments Interpreter::sizesIn(const Value &Configuration,
                                            const Expr *At) {
  const RecordDecl *Class = At->getType()->getPointeeCXXRecordDecl();
  Arguments All;
  if (!Class || range_size(Class->fields()) < 3)
    return All;
  for (const FieldDecl *Field : Class->fields()) {
    const Value Part = peek(fieldAddress(Configuration, Field), At);
    if (Field->getFieldIndex() == 2) {
      All.push_back(Part);
      break;
    }
    addSizes(Part, Field->getType(), All);
  }
  return All;
}

/// The type of what is at \p P; null if that is not known.
static QualType typeAt(const Place &P) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(P.Decl);
  if (P.Where != Place::Local || !Variable || any_of(P.Path, isElement))
    return {};
  return P.Path.empty() ? Variable->getType()
                        : fieldOf(P.Path.back())->getType();
}

/// The arguments that \p List, an array of pointers to void, points to.
Interpreter::Arguments Interpreter::packedArguments(const Value &Kernel,
                                                    const Expr *List) {
  const Value First = rvalue(List->IgnoreParenCasts()->getType()->isArrayType()
                                 ? List->IgnoreParenCasts()->IgnoreParens()
                                 : List);
  const Place &Target = Kernel.places().front();
  Arguments All;
  if (Target.Where != Place::Function)
    return All;
  const bool IsArray = List->IgnoreParenCasts()->getType()->isArrayType();
  for (auto [Index, Parameter] :
       enumerate(cast<FunctionDecl>(Target.Decl)->parameters())) {
    const Value Pointer =
        IsArray ? First.member(elementKey(Index))
                : peek(elementAddress(First, Value::constant(Index), 0), List);
    Place P = Pointer.places().front();
    const QualType Type = typeAt(P);
    // The cast to void has blurred it.
    P.Blurred = false;
    const bool Fits =
        Pointer.places().size() == 1 && !Type.isNull() &&
        (Ctx->hasSameUnqualifiedType(Type, Parameter->getType()) ||
         (Type->isScalarType() && !Type->isFloatingType() &&
          sizeOf(Type) == sizeOf(Parameter->getType())));
    All.push_back(Fits ? peek(Value::pointerTo(P, Pointer.Number), List)
                       : Value::uniform(numberOf(site(List), Index)));
  }
  return All;
}

Interpreter::Arguments Interpreter::referents(const FunctionDecl *F,
                                              ArrayRef<Value> Passed,
                                              const Expr *At) {
  Arguments All;
  for (auto [V, Parameter] :
       zip(Passed.drop_front(takesThis(F)), F->parameters()))
    All.push_back(Parameter->getType()->isReferenceType()
                      ? loadFrom(V.places().front(), V, At)
                      : V);
  for (auto [Own, V] : zip(All, Passed.drop_front(takesThis(F))))
    if (V.places().size() > 1)
      Own = Value::uniform(numberOf(site(At), V.Number));
  return All;
}

/// None unless \p Call is to a function of the runtime that launches, allocates
/// or only asks about a kernel.
std::optional<Interpreter::Operand>
Interpreter::callRuntime(const CallExpr *Call) {
  const RuntimeCall Kind = classifyRuntimeCall(Call);
  const ArrayRef<const Expr *> Written(Call->getArgs(), Call->getNumArgs());
  auto KernelIn = [&](const Expr *E) {
    E = E->IgnoreParenCasts();
    return E->getType()->isFunctionType() ? evaluate(E).V : rvalue(E);
  };
  auto Launch = [&](const Value &Kernel, const Arguments &Sizes,
                    const Arguments &Passed) {
    if (Here.Live)
      announce(&Observer::onLaunch, LaunchEvent{Call, Kernel, Sizes, Passed});
  };
  switch (Kind) {
  case RuntimeCall::Other:
    return std::nullopt;
  case RuntimeCall::Query:
  case RuntimeCall::Configuration:
    for (const Expr *E : Written)
      if (const Value V = rvalue(E); V.pointsToLocal())
        poke(blur(V), Value::uniform(site(E)), E);
    break;
  case RuntimeCall::WarpSizeQuery:
    poke(rvalue(Written[0]), Value::constant(warpSize()), Call);
    break;
  case RuntimeCall::Allocation: {
    const Expr *Target = Written[0]->IgnoreParenCasts();
    const Value Address =
        rvalue(Target->getType()->isPointerType() ? Target : Written[0]);
    const Value Pointer = Value::uniform(numberOf(site(Call), 0));
    announce(&Observer::onAllocation, cast<Expr>(Call), Pointer,
             rvalue(Written[1]));
    poke(Address, Pointer, Call);
    break;
  }
  case RuntimeCall::PackedLaunch: {
    const Value Kernel = KernelIn(Written[0]);
    SmallVector<const Expr *, 3> Sizes{Written[1], Written[2]};
    if (Written.size() > 4)
      Sizes.push_back(Written[4]);
    Launch(Kernel, sizesOf(Sizes), packedArguments(Kernel, Written[3]));
    break;
  }
  case RuntimeCall::ListedLaunch: {
    const Value Kernel = KernelIn(Written[0]);
    const Arguments Sizes = sizesOf(Written.slice(1, 3));
    Arguments Passed;
    for (const Expr *E : Written.drop_front(5))
      Passed.push_back(rvalue(E));
    Launch(Kernel, Sizes, Passed);
    break;
  }
  case RuntimeCall::ConfiguredPackedLaunch:
  case RuntimeCall::ConfiguredLaunch: {
    const Arguments Sizes = sizesIn(rvalue(Written[0]), Written[0]);
    const Value Kernel = KernelIn(Written[1]);
    Arguments Passed;
    if (Kind == RuntimeCall::ConfiguredPackedLaunch)
      Passed = packedArguments(Kernel, Written[2]);
    else
      for (const Expr *E : Written.drop_front(2))
        Passed.push_back(rvalue(E));
    Launch(Kernel, Sizes, Passed);
    break;
  }
  }
  return Operand{Value::uniform(site(Call))};
}

} // namespace warplint
