// What library functions return and write.
#include "engine/Interpreter.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace llvm;

namespace warplint {

using P = Primitive;

/// The type that each of the \p Count values passed to \p F has. An address has
/// a pointer or reference type.
static SmallVector<QualType> passedTypes(const FunctionDecl *F, size_t Count,
                                         ArrayRef<const Expr *> Written) {
  SmallVector<QualType> Types;
  if (takesThis(F))
    Types.push_back(cast<CXXMethodDecl>(F)->getThisType());
  if (F)
    for (const ParmVarDecl *Parameter : F->parameters())
      Types.push_back(Parameter->getType());
  Types.truncate(std::min(Types.size(), Count));
  for (const Expr *E : Written.take_back(Count - Types.size()))
    Types.push_back(E->getType());
  return Types;
}

static SmallVector<QualType> passedTypes(const CallExpr *Call, size_t Count) {
  return passedTypes(Call->getDirectCallee(), Count,
                     {Call->getArgs(), Call->getNumArgs()});
}

static bool isAddress(QualType Type) {
  return Type->isPointerOrReferenceType();
}

static bool isWritable(QualType Type) {
  return isAddress(Type) && !Type->getPointeeType().isConstQualified();
}

/// Whether \p Class is a lambda or one of the user's function objects.
static bool isCallable(const CXXRecordDecl *Class) {
  return Class && Class->hasDefinition() &&
         (Class->isLambda() ||
          (!isLibrary(Class) &&
           !Class->getDefinition()
                ->lookup(Class->getASTContext()
                             .DeclarationNames.getCXXOperatorName(OO_Call))
                .empty()));
}

/// Whether \p Type is a tuple of references, or the like.
static bool holdsReferences(QualType Type) {
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  auto Refers = [](const TemplateArgument &One) {
    return One.getKind() == TemplateArgument::Type &&
           One.getAsType()->isLValueReferenceType();
  };
  return Instance &&
         (Instance->getName() == "reference_wrapper" ||
          any_of(Instance->getTemplateArgs().asArray(), [&](const auto &One) {
            return One.getKind() == TemplateArgument::Pack
                       ? any_of(One.pack_elements(), Refers)
                       : Refers(One);
          }));
}

/// A result that depends on all of \p Passed and on what they point to.
Value Interpreter::inputs(ArrayRef<Value> Passed, ArrayRef<QualType> Types,
                          const Expr *At) {
  Value All = Value::uniform(site(At));
  for (auto [V, Type] : zip(Passed, Types)) {
    Value Part = (isAddress(Type) ? load(blur(V), At) : V).flatten();
    if (isCallable(Type.getNonReferenceType()->getAsCXXRecordDecl())) {
      escape(Part);
      Part.absorb(unknown(At, "the library calls a function object here"));
    }
    All = opaqueResult(All, Part, All.Number);
  }
  return All;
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
  const bool Combines = !Launches && Written && mayCombineThreads(Written);
  for (auto [Index, V] : enumerate(Passed)) {
    if (!Combines)
      Result.absorb(V.flatten());
    if (Index >= Types.size() || !isAddress(Types[Index]) ||
        isWritable(Types[Index]))
      escape(V);
    else if (V.pointsToLocal())
      escape(load(blur(V), Call));
  }
  Here.SharedWritten = true;
  return Result;
}

/// An object of \p Class with one of \p Parts in each field, if they fit.
static std::optional<Value> fieldwise(const RecordDecl *Class,
                                      ArrayRef<Value> Parts, uint64_t Number) {
  if (!Class || range_size(Class->fields()) != Parts.size())
    return std::nullopt;
  Value Object = Value::uniform(Number);
  for (auto [Field, V] : zip(Class->fields(), Parts))
    Object.setMember(fieldKey(Field), V);
  return Object;
}

Value Interpreter::constructLibrary(const CXXConstructExpr *Construct,
                                    const Arguments &Passed) {
  const CXXConstructorDecl *Constructor = Construct->getConstructor();
  const CXXRecordDecl *Class = Constructor->getParent();
  ArrayRef<Value> Given = ArrayRef(Passed).drop_front();
  if (Class->getIdentifier() && Class->getName() == "dim3")
    if (auto Object = fieldwise(Class, Given, site(Construct)))
      return *Object;
  if (!isStandard(Constructor)) {
    Arguments Others(Given);
    return callOpaque(Construct, nullptr, Others);
  }
  auto Types = passedTypes(Constructor, Passed.size(),
                           {Construct->getArgs(), Construct->getNumArgs()});
  Value Object = inputs(Given, ArrayRef(Types).drop_front(), Construct);
  // The object may keep the addresses that it is given.
  for (auto [V, Type] : zip(Given, drop_begin(Types)))
    if (Type->isPointerType() ||
        (isWritable(Type) && !Type->isRValueReferenceType()))
      Object = opaqueResult(Object, V, Object.Number);
  return Object;
}

/// Writes \p Result through each argument that allows it, and returns it.
Interpreter::Operand Interpreter::callPure(const CallExpr *Call,
                                           const Arguments &Passed,
                                           Value Result) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const auto *Op = dyn_cast<CXXOperatorCallExpr>(Call);
  const auto Types = passedTypes(Call, Passed.size());
  if (Op && Op->isAssignmentOp() && Callee && Passed.size() == 2) {
    if (Op->getOperator() == OO_Equal)
      Result = inputs(Passed[1], Types[1], Call);
    // A proxy, such as the result of tie(), writes to what it refers to.
    if (Value Old = load(Passed[0], Call).flatten();
        Old.pointsToLocal() && holdsReferences(Op->getArg(0)->getType()))
      store(blur(Old), Result, Call);
    else
      store(Passed[0], Result, Call);
    return {Passed[0], true};
  }

  if (!Call->isGLValue() && holdsReferences(Call->getType())) {
    for (auto [V, Type] : zip(Passed, Types))
      if (isAddress(Type))
        Result = opaqueResult(Result, V, Result.Number);
    return {Result};
  }

  const bool Accesses = Call->isGLValue() || Call->getType()->isPointerType();
  const bool Steps = Op && (Op->getOperator() == OO_PlusPlus ||
                            Op->getOperator() == OO_MinusMinus);
  Value Address = Result;
  for (auto [Index, V, Type] :
       enumerate(ArrayRef(Passed).take_front(Types.size()), Types)) {
    if (!isAddress(Type))
      continue;
    if (Accesses && (isWritable(Type) || Call->getType().isConstQualified()))
      Address = opaqueResult(Address, V, Address.Number);
    // A function that hands out an element does not change the container.
    if (!isWritable(Type) || (Accesses && Call->isGLValue() && !Steps))
      continue;
    const ParmVarDecl *Parameter =
        Callee && Index + Callee->getNumParams() >= Types.size()
            ? Callee->getParamDecl(Index + Callee->getNumParams() -
                                   Types.size())
            : nullptr;
    if (auto Group = Parameter ? totalledOver(Parameter) : std::nullopt)
      store(V,
            varying(Call, Scope(*Group + 1),
                    Group == Warp ? "gives one total to each warp"
                                  : "gives one total to each block",
                    Callee),
            Call);
    else if (!Type->isRValueReferenceType())
      store(blur(V), Result, Call);
  }
  if (!Accesses && !Call->getType()->isRecordType())
    Result.Targets.reset();
  return {Accesses ? Address : Result, Call->isGLValue()};
}

/// Whether each warp read a value from the same places in shared memory, as
/// \p Why explains it.
static bool isGathered(const Step *Why) {
  while (Why && Why->What != Step::Loaded && Why->What != Step::Gathered)
    Why = Why->Cause;
  return Why && Why->What == Step::Gathered;
}

/// A vote, a shuffle or a reduction.
Value Interpreter::collective(const CallExpr *Call, const PrimitiveCall &Kind,
                              const Arguments &Passed) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const auto AllTypes = passedTypes(Call, Passed.size());
  // The mask or the group comes first.
  const bool HasGroup = !AllTypes.empty() && isAddress(AllTypes.front());
  const size_t First =
      std::min<size_t>(Kind.TakesMask || HasGroup, AllTypes.size());
  auto Operand = [&](size_t I) {
    return First + I < AllTypes.size()
               ? inputs(Passed[First + I], AllTypes[First + I], Call)
               : Value();
  };
  const Value Data = Operand(0);
  const bool Shuffles =
      is_contained({P::Broadcast, P::ShiftLanes, P::SwapLanes}, Kind.Kind);
  bool WholeGroup = Kind.Group.has_value();
  if (Kind.TakesMask && First)
    WholeGroup &= Passed[0].uniformIn(Warp);
  if (Shuffles && Passed.size() > First + 2)
    WholeGroup &= Passed[First + 2].Known.Lo >= WarpSize;

  Value Result = Data;
  Result.Targets.reset();
  if (Shuffles && Data.uniformIn(Warp))
    return Result;
  if (Kind.Kind == P::SwapLanes || Kind.Kind == P::ShiftLanes ||
      Kind.Kind == P::Match || !WholeGroup ||
      (Kind.Kind == P::Broadcast && !Operand(1).uniformIn(Warp))) {
    if (!WholeGroup && !Shuffles && Kind.Kind != P::Match)
      return unknown(Call, "works on a part of a warp", Callee);
    if (Data.Varies[Warp] || Kind.Kind == P::Match)
      Result.Source = Dependence::Data;
    if (Kind.Kind == P::SwapLanes && Data.Varies[Warp])
      Result.Source = Dependence::Swapped;
    Result.absorb(Kind.Kind == P::Broadcast ? Operand(1) : Value());
    return Result;
  }

  const Scope Group = *Kind.Group;
  if (Group == Grid)
    return Value::uniform(site(Call));
  Result = varying(Call, Scope(Group + 1),
                   Group == Warp ? "gives each warp its own result"
                                 : "gives each block its own result",
                   Callee);
  // The second stage of a block's reduction gives all warps the same values.
  if (Group == Warp && (isGathered(Data.Why) || (Data.uniformIn(Block) &&
                                                 Kind.Kind != P::ActiveMask))) {
    Result.Varies[Block] = 0;
    Result.Doubts = scopesFrom(Block);
  }
  if (Kind.Kind == P::Ballot || Kind.Kind == P::ActiveMask) {
    const bool Asks = Kind.Kind == P::Ballot && First < Passed.size();
    Masks.push_back({Call,
                     Asks ? Call->getArg(Call->getNumArgs() - 1) : nullptr,
                     Asks ? toBool(Passed[First]).Number : 0,
                     Asks && observe(toBool(Passed[First])).variesIn(Warp),
                     Guards, Here.Gone});
    Result = convert(Result, UInt32, UInt32);
    Result.Mask = &Masks.back();
  }
  // __match_all_sync reports through a pointer.
  if (Kind.Kind == P::Vote && AllTypes.size() > First + 1 &&
      isWritable(AllTypes.back()))
    store(Passed.back(), Result, Call);
  return Result;
}

Value Interpreter::groupProperty(const CallExpr *Call,
                                 const PrimitiveCall &Kind) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const Value Tile = Value::constant(Kind.TileSize);
  auto Op = [](BinaryOperatorKind Op, const Value &A, const Value &B) {
    return binary(Op, A, B, UInt32);
  };
  auto Product = [&](Value (*Part)(unsigned)) {
    return Op(BO_Mul, Part(0), Op(BO_Mul, Part(1), Part(2)));
  };
  if (!Kind.TileSize && !Kind.Group)
    return Kind.Kind == P::ThreadRank
               ? varying(Call, Warp, "differs in each thread", Callee)
               : unknown(Call, "belongs to a group of unknown size", Callee);
  if (Kind.Kind == P::GroupSize)
    return Kind.TileSize ? Tile
           : Kind.Group == Block
               ? Shape.blockSize()
               : Op(BO_Mul, Shape.blockSize(), Product(BlockShape::gridDim));
  Value Rank = Shape.threadRank();
  if (!Rank.asConstant())
    Rank.Why = varying(Call, Warp, "differs in each thread", Callee).Why;
  if (Kind.Kind == P::ThreadIndex) {
    SmallVector<Value, 3> Parts;
    for (unsigned D = 0; D < 3; ++D) {
      Parts.push_back(Shape.threadIdx(D));
      Parts.back().Why = Rank.Why;
    }
    return fieldwise(Call->getType()->getAsRecordDecl(), Parts, site(Call))
        .value_or(varying(Call, Warp, "differs in each thread", Callee));
  }
  if (Kind.TileSize)
    return Op(Kind.Kind == P::GroupRank ? BO_Div : BO_Rem, Rank, Tile);
  if (Kind.Group == Block)
    return Rank;
  return Op(BO_Add, Op(BO_Mul, BlockShape::blockIdx(3), Shape.blockSize()),
            Rank);
}

Interpreter::Operand Interpreter::callLibrary(const CallExpr *Call,
                                              const Arguments &Passed) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const PrimitiveCall Kind = classifyCall(Call);
  const auto Types = passedTypes(Call, Passed.size());
  const IntType Type = intType(Call->getType());
  auto Read = [&](size_t I) {
    return Types[I]->isReferenceType() ? load(Passed[I], Call->getArg(I))
                                       : Passed[I];
  };
  if (Kind.Synchronizes)
    synchronize(Call, Kind, Passed);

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
  case P::PerThread: {
    Value Result =
        varying(Call, Warp, "gives each thread its own result", Callee);
    inputs(Passed, Types, Call);
    return callPure(Call, Passed, Result);
  }
  case P::Barrier:
  case P::MakeGroup:
    return {Value::uniform(site(Call))};
  case P::BlockProperty:
    return {varying(Call, Grid, "differs between blocks", Callee)};
  case P::ThreadRank:
  case P::GroupRank:
  case P::GroupSize:
  case P::ThreadIndex:
    return {groupProperty(Call, Kind)};
  case P::Pure:
    if (calleeName(Call).starts_with("make_") && none_of(Types, isAddress))
      if (auto Object =
              fieldwise(Call->getType()->getAsRecordDecl(), Passed, site(Call)))
        return {*Object};
    break;
  default:
    return {collective(Call, Kind, Passed)};
  }
  // Such as numeric_limits<int>::max().
  Expr::EvalResult Constant;
  if (Type && Passed.empty() && !Call->isValueDependent() &&
      Call->EvaluateAsInt(Constant, *Ctx))
    return {Value::constant(
        int64_t(Constant.Val.getInt().extOrTrunc(64).getZExtValue()))};
  Value Result = inputs(Passed, Types, Call);
  // A function of the index need not rise and fall with it.
  if (Result.Source == Dependence::Index && Passed.size() > 0 &&
      Call->getType()->isIntegerType())
    Result.Source = Dependence::Derived;
  return callPure(Call, Passed, Result);
}

} // namespace warplint
