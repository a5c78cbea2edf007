// What library functions return and write.
#include "engine/Interpreter.h"
#include "model/Purity.h"
#include "model/Syntax.h"

using namespace clang;
using namespace llvm;

namespace warplint {

using P = Primitive;

static bool isAddress(QualType Type) {
  return Type->isPointerOrReferenceType();
}

static bool isWritable(QualType Type) {
  if (!isAddress(Type))
    return false;
  const CXXRecordDecl *Class = Type->getPointeeCXXRecordDecl();
  return !Type->getPointeeType().isConstQualified() ||
         (Class && Class->hasDefinition() && Class->hasMutableFields());
}

/// A result that depends on all of \p Passed and on what they point to.
Value Interpreter::inputs(ArrayRef<Value> Passed, ArrayRef<QualType> Types,
                          const Expr *At) {
  Value All = Value::uniform(site(At));
  for (auto [V, Type] : zip(Passed, Types)) {
    Value Part = (isAddress(Type) ? peek(blur(V), At) : V).flatten();
    if (Type->isReferenceType())
      access(AccessEvent::Read, V, Part, At, sizeOf(Type->getPointeeType()));
    if (isFunctionObject(Type.getNonReferenceType()->getAsCXXRecordDecl())) {
      escape(Part);
      Part.absorb(unknown(At, "the library calls a function object here"));
    }
    All = opaqueResult(All, Part, All.Number);
  }
  return All;
}

/// Whether \p F is a method that only reads its object and some numbers, as
/// `shape[1]` and `tensor.size(0)` do.
static bool isGetter(const FunctionDecl *F) {
  return takesThis(F) && !F->getReturnType()->isVoidType() &&
         (cast<CXXMethodDecl>(F)->isConst() ||
          F->getOverloadedOperator() == OO_Subscript) &&
         all_of(F->parameters(), [](const ParmVarDecl *One) {
           return One->getType()->isIntegralOrEnumerationType();
         });
}

Value Interpreter::callOpaque(const Expr *Call, const NamedDecl *Callee,
                              const Arguments &Passed) {
  Value Result =
      Callee ? unknown(Call, "is not analysed here", Callee)
             : unknown(Call, "the function that this calls is not known");
  const auto *Direct = dyn_cast_or_null<FunctionDecl>(Callee);
  SmallVector<QualType> Types = passedTypes(
      Direct,
      Direct ? std::min<size_t>(Passed.size(), Direct->getNumParams() + 1) : 0,
      {});
  const auto *Written = dyn_cast_or_null<CallExpr>(Call);
  if (isHost() && !isDeviceFunction(Root) && isGetter(Direct))
    return getterResult(Call, Direct, Passed);
  const bool Combines = Written && mayCombineThreads(Written);
  for (auto [Index, V] : enumerate(Passed)) {
    if (!Combines)
      Result.absorb(V.flatten());
    const bool MayWrite = Index >= Types.size() || !isAddress(Types[Index]) ||
                          isWritable(Types[Index]);
    if (MayWrite && (!isHost() || V.Members || !V.pointsToLocal())) {
      escape(V);
    } else if (V.pointsToLocal()) {
      escape(peek(blur(V), Call));
      if (MayWrite)
        poke(blur(V), Value::uniform(numberOf(site(Call), Index)), Call);
    }
  }
  if (isHost() && !isDeviceFunction(Root))
    Result.Varying = Value().Varying;
  Here.SharedWritten = true;
  announce(&Observer::onCall, CallEvent{Call, nullptr, true});
  return Result;
}

std::optional<Value> fieldwise(const RecordDecl *Class, ArrayRef<Value> Parts,
                               uint64_t Number) {
  if (!Class || range_size(Class->fields()) != Parts.size())
    return std::nullopt;
  Value Object = Value::uniform(Number);
  for (auto [Field, V] : zip(Class->fields(), Parts))
    Object.setMember(fieldKey(Field), V);
  return Object;
}

static bool isTuple(QualType Type) {
  return is_contained(
      {"tuple", "tuple_of_iterator_references"},
      identifierOf(Type.getNonReferenceType()->getAsCXXRecordDecl()));
}

/// A tuple is kept as an array. None unless each of \p Passed is one element.
std::optional<Value> Interpreter::makeTuple(const Expr *Made,
                                            ArrayRef<Value> Passed,
                                            ArrayRef<QualType> Types) {
  if (!isTuple(Made->getType()) || Passed.size() < 2 ||
      Passed.size() > TrackedElements)
    return std::nullopt;
  Value Tuple = Value::uniform(site(Made));
  for (auto [Index, V, Type] : enumerate(Passed, Types))
    Tuple.setMember(elementKey(Index), inputs(V, Type, Made).instance(Index));
  return Tuple;
}

/// The position of the element that \p Call gets from a tuple, if it does.
static std::optional<int64_t> tupleIndex(const CallExpr *Call) {
  const TemplateArgumentList *Given =
      Call->getDirectCallee()->getTemplateSpecializationArgs();
  if (!Given || Call->getNumArgs() != 1 ||
      !isTuple(Call->getArg(0)->getType()) ||
      Given->get(0).getKind() != TemplateArgument::Integral)
    return std::nullopt;
  return Given->get(0).getAsIntegral().getExtValue();
}

/// It is kept as the address that it was made from.
static bool isAtomicReference(const CXXRecordDecl *Class) {
  return identifierOf(Class) == "atomic_ref";
}

Value Interpreter::constructLibrary(const CXXConstructExpr *Construct,
                                    const Arguments &Passed) {
  const CXXConstructorDecl *Constructor = Construct->getConstructor();
  const CXXRecordDecl *Class = Constructor->getParent();
  ArrayRef<Value> Given = ArrayRef(Passed).drop_front();
  if (Class->getIdentifier() && Class->getName() == "dim3")
    if (auto Object = fieldwise(Class, Given, site(Construct)))
      return *Object;
  if (isAtomicReference(Class) && Given.size() == 1 &&
      !Given.front().pointsToLocal())
    return Given.front();
  if (!isPure(Constructor)) {
    Arguments Others(Given);
    return callOpaque(Construct, nullptr, Others);
  }
  auto Types = passedTypes(Constructor, Passed.size(),
                           {Construct->getArgs(), Construct->getNumArgs()});
  if (auto Tuple = makeTuple(Construct, Given, ArrayRef(Types).drop_front()))
    return *Tuple;
  return inputs(Given, ArrayRef(Types).drop_front(), Construct);
}

/// Writes \p Result through each argument that allows it, and returns it. An
/// accessor writes nothing, and returns the address of a part of an argument.
Interpreter::Operand Interpreter::callPure(const CallExpr *Call,
                                           const Arguments &Passed,
                                           Value Result, bool IsAccessor) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const auto *Op = dyn_cast<CXXOperatorCallExpr>(Call);
  const auto Types = passedTypes(Call, Passed.size());
  if (Op && Op->isAssignmentOp() && Callee && Passed.size() == 2) {
    if (Op->getOperator() == OO_Equal)
      Result = inputs(Passed[1], Types[1], Call);
    store(Passed[0], Result, Op->getArg(0));
    return {Passed[0], true};
  }

  const bool GivesAddress =
      Call->isGLValue() || Call->getType()->isPointerType();
  // Which part an accessor picks depends on its index, not on the contents.
  Value Address = IsAccessor ? Value::uniform(site(Call)) : Result;
  for (auto [Index, V, Type] :
       enumerate(ArrayRef(Passed).take_front(Types.size()), Types)) {
    if (GivesAddress && (IsAccessor || isAddress(Type)))
      Address = opaqueResult(Address, V, Address.Number);
    if (!isWritable(Type) || IsAccessor)
      continue;
    const ParmVarDecl *Parameter =
        Callee && Index + Callee->getNumParams() >= Types.size()
            ? Callee->getParamDecl(Index + Callee->getNumParams() -
                                   Types.size())
            : nullptr;
    if (auto Group = Parameter ? totalledOver(Parameter) : std::nullopt)
      poke(V,
           varying(Call, Scope(*Group + 1),
                   Group == Warp ? "gives one total to each warp"
                                 : "gives one total to each block",
                   Callee),
           Call);
    else if (Type->isVoidPointerType())
      // As in memcpy, the last argument may be the number of bytes.
      poke(reinterpret(V, Passed.back().asConstant().value_or(0)), Result,
           Call);
    else if (!Type->isRValueReferenceType())
      poke(blur(V), Result, Call);
  }
  if (IsAccessor && isHost()) {
    Address.Recipe = numberOf(Callee ? Callee->getNameAsString() : "");
    for (const Value &V : Passed)
      Address.Recipe = numberOf(Address.Recipe, V.recipe());
  }
  // A part of an object in memory is in the same memory.
  if (IsAccessor && GivesAddress && !Address.Pointees && !Passed.empty())
    Address.Pointees = Passed.front().Pointees;
  if (!GivesAddress && !Call->getType()->isRecordType())
    Result.Pointees.reset();
  return {GivesAddress ? Address : Result, Call->isGLValue()};
}

/// The high half of an index times a number from the host is how libraries
/// divide by a size. Like a quotient, it rises slowly with the index.
static std::optional<Value> fastQuotient(const CallExpr *Call,
                                         ArrayRef<Value> Passed, IntType Type) {
  if (operationOf(Call->getDirectCallee()) != Operation::MultiplyHigh ||
      !Type || Passed.size() != 2)
    return std::nullopt;
  const bool Swapped = Passed[0].uniformIn(Grid);
  const Value &Index = Passed[Swapped], &Factor = Passed[!Swapped];
  if (!Factor.uniformIn(Grid) || Factor.asConstant() ||
      Index.Varying.DependsOn > Dependence::Index)
    return std::nullopt;
  return binary(BO_Div, Index,
                opaqueResult(Factor, Value(), numberOf(Factor.Number, '/')),
                Type);
}

Interpreter::Operand Interpreter::callLibrary(const CallExpr *Call,
                                              const Arguments &Passed) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const PrimitiveCall Kind = withGroup(classifyCall(Call), Call, Passed);
  const auto Types = passedTypes(Call, Passed.size());
  const IntType Type = intType(Call->getType());
  auto Read = [&](size_t I) {
    return Types[I]->isReferenceType() ? load(Passed[I], Call->getArg(I))
                                       : Passed[I];
  };
  std::optional<CollectiveEvent> Event;
  if (Kind.Synchronizes) {
    Event = describeCollective(Call, Kind, Passed);
    synchronize(*Event);
  }

  switch (Kind.Kind) {
  case P::Opaque:
    return {callOpaque(Call, Callee, Passed), Call->isGLValue()};
  case P::Identity:
    if (Passed.empty())
      break;
    return {Passed[0], Call->isGLValue()};
  case P::Min:
  case P::Max:
  case P::Multiply: {
    if (Types.size() != 2 || Call->getNumArgs() != 2 || !Type)
      break;
    Value A = convert(Read(0), intType(Types[0].getNonReferenceType()), Type);
    Value B = convert(Read(1), intType(Types[1].getNonReferenceType()), Type);
    return {Kind.Kind == P::Multiply
                ? binary(BO_Mul, A, B, Type)
                : minOrMax(Kind.Kind == P::Max, A, B, Type)};
  }
  case P::Load:
    if (Passed.empty())
      break;
    return {load(Passed[0], Call)};
  case P::SharedOffset:
    if (Passed.empty())
      break;
    return {sharedOffset(Passed[0], Call)};
  case P::PerThread: {
    Value Result =
        varying(Call, Warp, "gives each thread its own result", Callee);
    const size_t Skipped = Kind.IsAtomic && !Passed.empty();
    const Value Given = inputs(ArrayRef(Passed).drop_front(Skipped),
                               ArrayRef(Types).drop_front(Skipped), Call);
    if (Skipped) {
      Result.Varying.Uses |= OtherThreads;
      const auto *Member = dyn_cast<CXXMemberCallExpr>(Call);
      const Expr *Object =
          Member ? Member->getImplicitObjectArgument()->IgnoreParenImpCasts()
          : isa<CXXOperatorCallExpr>(Call) ? Call->getArg(0)->IgnoreImpCasts()
                                           : nullptr;
      if (Object && isAtomicReference(Object->getType()->getAsCXXRecordDecl()))
        access(AccessEvent::Atomic, peek(Passed.front(), Object), Given, Call,
               sizeOf(Call->getType()));
      else
        access(AccessEvent::Atomic, Passed.front(), Given, Call,
               sizeOf(Types.front()->getPointeeType()));
    }
    return callPure(Call, Passed, Result);
  }
  case P::Barrier:
    return {Value::uniform(site(Call))};
  case P::MakeGroup:
    return {makeGroup(Call, Passed)};
  case P::BlockProperty:
    return {varying(Call, Grid, "differs between blocks", Callee)};
  case P::ClusterRank:
    return {clusterPlace(Call, Callee)};
  case P::ThreadRank:
  case P::GroupRank:
  case P::GroupSize:
  case P::ThreadIndex:
    return {groupProperty(Call, Kind)};
  case P::Accessor:
    if (const auto Index = tupleIndex(Call); Index && Passed[0].pointsToLocal())
      return {elementAddress(decay(Passed[0]), Value::constant(*Index), 0),
              true};
    break;
  case P::Pure:
    if (const auto Quotient = fastQuotient(Call, Passed, Type))
      return {*Quotient};
    if (operationOf(Callee) == Operation::MakeTuple)
      if (auto Tuple = makeTuple(Call, Passed, Types))
        return {*Tuple};
    if (operationOf(Callee) == Operation::MakeVector &&
        none_of(Types, isAddress))
      if (auto Object =
              fieldwise(Call->getType()->getAsRecordDecl(), Passed, site(Call)))
        return {*Object};
    break;
  default:
    return {collective(Event ? *Event : describeCollective(Call, Kind, Passed),
                       Passed)};
  }
  // Such as numeric_limits<int>::max().
  Expr::EvalResult Constant;
  if (Type && Passed.empty() && !Call->isValueDependent() &&
      Call->EvaluateAsInt(Constant, *Ctx))
    return {Value::constant(
        int64_t(Constant.Val.getInt().extOrTrunc(64).getZExtValue()))};
  Value Result =
      Kind.Kind == P::Accessor ? Value() : inputs(Passed, Types, Call);
  // Two calls of one function of numbers are computed alike, as two sums are.
  if (Kind.Kind == P::Pure && Callee && !Passed.empty() &&
      none_of(Types, isAddress)) {
    Result.Recipe = numberOf(Callee->getCanonicalDecl());
    for (const Value &V : Passed)
      Result.Recipe = numberOf(Result.Recipe, V.recipe());
  }
  if (Kind.Kind == P::Pure && !isa<CXXOperatorCallExpr>(Call))
    for (auto [V, Parameter] : zip(Passed, Types))
      if (isWritable(Parameter))
        access(AccessEvent::Write, V, Result, Call,
               sizeOf(Parameter->getPointeeType()));
  // A function of the index need not rise and fall with it.
  if (Result.Varying.DependsOn == Dependence::Index && Passed.size() > 0 &&
      Call->getType()->isIntegerType())
    Result.Varying.DependsOn = Dependence::Derived;
  return callPure(Call, Passed, Result, Kind.Kind == P::Accessor);
}

} // namespace warplint
