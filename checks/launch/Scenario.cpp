#include "launch/Scenario.h"
#include "domain/Arithmetic.h"
#include "launch/Arguments.h"
#include "launch/Launches.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// PyTorch's accessors hold a stride for each dimension, and the last is 1 in a
/// contiguous tensor. \p Object, of \p Type, gets that as an example.
static void assumeContiguous(Value &Object, QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->isUnion() ||
      isModelled(Class))
    return;
  for (const CXXBaseSpecifier &Base : Class->bases())
    assumeContiguous(Object, Base.getType());
  for (const FieldDecl *Field : Class->fields()) {
    Value Part = Object.member(fieldKey(Field));
    const auto *Array =
        Class->getASTContext().getAsConstantArrayType(Field->getType());
    if (Array && identifierOf(Field) == "strides_" &&
        identifierOf(Class).contains("TensorAccessor")) {
      const Key Last = elementKey(Array->getSExtSize() - 1);
      Value Stride = Part.member(Last);
      Stride.From = freeze(Derivation{LaneTable(1)});
      Part.setMember(Last, Stride);
    }
    assumeContiguous(Part, Field->getType());
    if (Part.Members)
      Object.setMember(fieldKey(Field), Part);
  }
}

/// Notes the sizes that a grid of \p Position blocks is divided over.
static void markDivided(const Contract &Given, unsigned Position,
                        ArrayRef<Value> Values, bool RoundsUp,
                        SizeTable &Sizes) {
  const Quantity &One = Given.Quantities[Position];
  if (!Position || One.Known.isConstant())
    return;
  SizeInfo &Own = Sizes[Values[Position].Number];
  Own.IsLarge = true;
  Own.MayBeRagged |= RoundsUp;
  if (!One.isOperation())
    return;
  auto Mark = [&](unsigned Operand, bool Rounds) {
    markDivided(Given, Operand, Values, Rounds, Sizes);
  };
  const bool IsScaled = Given.Quantities[One.Right].Known.isConstant();
  if (One.Op == BO_Div || One.Op == BO_Shr) {
    Mark(One.Left, RoundsUp);
  } else if (One.Op == BO_Add) {
    const bool Adds = Given.Quantities[One.Right].Known.Hi != 0;
    for (const unsigned Operand : {One.Left, One.Right})
      Mark(Operand, RoundsUp || Adds);
  } else if (One.Op == BO_Mul && (IsScaled || One.Left == One.Right)) {
    Mark(One.Left, RoundsUp);
  }
}

static Value unknownIn(const ValueRange &Known, uint64_t Number) {
  Value V = Value::uniform(Number);
  V.Known = Known;
  V.Known.IsIndex = Known.isConstant() && Known.Lo >= 0 && isInt<32>(Known.Lo);
  V.Varying.Uses = RunTime;
  V.normalize();
  return V;
}

LaunchValues valuesOf(const FunctionDecl *Kernel, const Contract &Given,
                      const BlockShape &Shape) {
  // A longer form would leave no room for the thread's index.
  constexpr size_t MostTerms = 2;
  LaunchValues Result;
  std::vector<Value> Values;
  for (auto [Position, One] : enumerate(Given.Quantities)) {
    Value V = unknownIn(One.Known, numberOf(StringRef("host"), Position));
    const auto *Axis =
        find(ArrayRef(Given.Sizes).slice(Contract::BlockX, 3), Position);
    const unsigned Dimension = Axis - &Given.Sizes[Contract::BlockX];
    if (Position && Dimension < 3 && !V.asConstant()) {
      V = Shape.blockDim(Dimension);
    } else if (One.isOperation() && !V.asConstant()) {
      auto Operand = [&, Type = One.Type](unsigned Which) {
        return convert(Values[Which], Int64, Type);
      };
      Value Made =
          binary(One.Op, Operand(One.Left), Operand(One.Right), One.Type);
      if (!Made.Form ||
          (Made.Form->Exact && Made.Form->terms().size() <= MostTerms)) {
        Made.Known.meet(V.Known);
        if (Made.Known.tighten())
          V = std::move(Made);
      } else {
        V.From = freeze(Derivation{*Made.Form});
      }
      V.Varying.Uses |= RunTime;
      V.normalize();
    }
    if (!V.asConstant())
      Result.Sizes[V.Number].IsLarge |= One.ReachesBound;
    Values.push_back(std::move(V));
  }
  for (const unsigned Axis : {0, 1, 2}) {
    Result.GridSize[Axis] = Given.size(Contract::GridX + Axis);
    markDivided(Given, Given.Sizes[Contract::GridX + Axis], Values,
                /*RoundsUp=*/false, Result.Sizes);
  }

  for (const ParmVarDecl *Parameter : Kernel->parameters())
    assumeContiguous(
        Result.Arguments.emplace_back(unknownIn({}, numberOf(Parameter))),
        Parameter->getType());
  for (const ScalarPart &Part : scalarsOf(Kernel)) {
    Value &Whole = Result.Arguments[Part.Where.first];
    Value Own = Part.in(Whole);
    if (const auto Found = Given.Arguments.find(Part.Where);
        Found != Given.Arguments.end()) {
      const Value &Passed = Values[Found->second];
      Value Fitted = Passed;
      // The host has converted it, so a symbol is within the type.
      if (Part.Type && !Passed.Form && !Passed.asConstant()) {
        ValueRange Limits;
        Limits.wrap(Part.Type);
        Fitted.Known.meet(Limits);
        if (!Fitted.Known.tighten())
          Fitted = Own;
        if (!Fitted.From)
          Fitted.From = Own.From;
      } else if (Part.Type) {
        Fitted = convert(Passed, Int64, Part.Type);
      }
      Fitted.normalize();
      Part.set(Whole, Own = Fitted);
    }
    if (SizeInfo *Size = Part.Type && !Own.asConstant()
                             ? &Result.Sizes[Own.Number]
                             : nullptr;
        Size && Size->Name.empty())
      Size->Name = Part.Name;
  }
  // What the kernel is only passed in a product has the host's name.
  for (auto [One, V] : zip(Given.Quantities, Values))
    if (!V.asConstant() && Result.Sizes[V.Number].Name.empty())
      Result.Sizes[V.Number].Name = One.Name;
  return Result;
}

/// The shapes to try where the launch is not known, in a line and in a plane.
constexpr Dimensions Lines[] = {{256, 1, 1}, {128, 1, 1}, {64, 1, 1},
                                {32, 1, 1},  {16, 1, 1},  {8, 1, 1}};
constexpr Dimensions Planes[] = {{32, 8, 1}, {16, 16, 1}, {32, 4, 1},
                                 {32, 2, 1}, {8, 8, 1},   {4, 4, 1},
                                 {2, 2, 1}};

/// The greatest template argument of \p Kernel that is two warps or more, and
/// whole ones; zero if there is none.
static int64_t templateSize(const FunctionDecl *Kernel) {
  int64_t Most = 0;
  if (const TemplateArgumentList *All = Kernel->getTemplateSpecializationArgs())
    for (const TemplateArgument &One : All->asArray())
      if (One.getKind() == TemplateArgument::Integral)
        if (const int64_t Size = One.getAsIntegral().tryExtValue().value_or(0);
            Size > WarpSize && Size <= MaxBlockSize && Size % WarpSize == 0)
          Most = std::max(Most, Size);
  return Most;
}

Dimensions nearestBlock(Dimensions Wanted, const FunctionDecl *Kernel,
                        const BlockShape &Shape) {
  for (auto [Size, Allowed] : zip(Wanted, Shape.Size))
    Size = std::clamp<int64_t>(
        alignTo(Size, uint64_t(1) << std::min(Allowed.alignment(), 10U)),
        Allowed.Lo, Allowed.Hi);
  for (unsigned D : {2, 1, 0})
    while (Wanted[0] * Wanted[1] * Wanted[2] >
               std::min<int64_t>(Shape.mostThreads(), launchBound(Kernel)) &&
           Wanted[D] / 2 >= Shape.Size[D].Lo)
      Wanted[D] /= 2;
  return Wanted;
}

SmallVector<Dimensions> usualBlocks(const FunctionDecl *Kernel,
                                    const BlockShape &Shape) {
  const bool IsPlane = Shape.Size[1].Hi > 1;
  SmallVector<Dimensions> Shapes(IsPlane ? ArrayRef(Planes) : ArrayRef(Lines));
  // A template may well be made for a block of that size, and no larger.
  if (const int64_t Size = templateSize(Kernel);
      Size && !IsPlane && Size < Shapes.front()[0])
    Shapes.front() = {Size, 1, 1};
  // A kernel that declares a limit is mostly launched at it.
  if (const int64_t Bound = launchBound(Kernel); Bound < MaxBlockSize)
    Shapes.insert(
        Shapes.begin(),
        IsPlane
            ? Dimensions{WarpSize, std::max<int64_t>(Bound / WarpSize, 1), 1}
            : Dimensions{Bound, 1, 1});

  SmallVector<Dimensions> Allowed;
  for (const Dimensions &Wanted : Shapes)
    if (const Dimensions Block = nearestBlock(Wanted, Kernel, Shape);
        !is_contained(Allowed, Block))
      Allowed.push_back(Block);
  return Allowed;
}

/// The number nearest to \p Wanted that \p Known allows.
static int64_t nearest(int64_t Wanted, const ValueRange &Known) {
  if (Known.contains(Wanted))
    return Wanted;
  const uint64_t Step = uint64_t(1) << std::min(Known.alignment(), 30U);
  return std::clamp<int64_t>(alignTo(Wanted, Step), Known.Lo, Known.Hi);
}

void Scenario::choose(const FunctionDecl *Kernel, const Contract &Given,
                      const SmallDenseMap<const Decl *, int64_t> &Flags) {
  const bool IsOrdinary = !Size;
  if (IsOrdinary)
    Size = threads();
  auto FlagFor = [&](int64_t Tested) {
    return IsLater ? 0 : IsOrdinary ? Tested : 1;
  };
  // For `n * 1024`, Scale makes n small, so that the product gets the size.
  auto MakeUp = [&](const ValueRange &Known, std::optional<int64_t> Flag,
                    double Scale = 1) {
    HasGuess = true;
    if (Flag || Known.isTruth())
      return Argument{nearest(FlagFor(Flag.value_or(1)), Known), false};
    const unsigned Position = Sizes++;
    const int64_t Wanted = Exception && Exception->first == Position
                               ? Exception->second
                               : Size << (IsLater ? std::min(Position, 2U) : 0);
    return Argument{
        nearest(int64_t(std::clamp<double>(double(Wanted) * Scale, 1, 1 << 30)),
                Known),
        true};
  };
  std::vector<std::optional<Argument>> Chosen(Given.Quantities.size());
  for (const unsigned Axis : {0, 1, 2})
    if (const unsigned Position = Given.Sizes[Contract::BlockX + Axis];
        Position && Given.Quantities[Position].Known.contains(Block[Axis]))
      Chosen[Position] = {Block[Axis], false};
  std::function<Argument(unsigned, std::optional<int64_t>, double)> ValueOf =
      [&](unsigned Position, std::optional<int64_t> Flag, double Scale) {
        const Quantity &One = Given.Quantities[Position];
        if (One.Known.isConstant())
          return Argument{One.Known.Lo, false};
        if (Position && Chosen[Position])
          return *Chosen[Position];
        if (!One.isOperation())
          return *(Chosen[Position] = MakeUp(One.Known, Flag, Scale));
        const Argument B = ValueOf(One.Right, std::nullopt, 1);
        const auto By = std::max(std::fabs(double(B.Value)), 1.);
        const Argument A =
            ValueOf(One.Left, std::nullopt,
                    One.Op == BO_Div   ? Scale * By
                    : One.Op == BO_Shr ? Scale * std::exp2(std::min(By, 30.))
                    : One.Op == BO_Mul ? Scale / By
                                       : Scale);
        const int64_t Result = fold(One.Op, One.Type.wrap(A.Value),
                                    One.Type.wrap(B.Value), One.Type)
                                   .value_or(0);
        return *(Chosen[Position] = {nearest(Result, One.Known),
                                     A.IsGuess || B.IsGuess});
      };

  for (const ScalarPart &Part : scalarsOf(Kernel)) {
    std::optional<int64_t> Flag;
    if (const auto Found = Flags.find(Kernel->getParamDecl(Part.Where.first));
        Found != Flags.end())
      Flag = Found->second;
    else if (Part.Type && Part.Type.Width <= CHAR_BIT)
      Flag = 1;
    if (const auto Passed = Given.Arguments.find(Part.Where);
        Passed != Given.Arguments.end())
      Arguments[Part.Where] = ValueOf(Passed->second, Flag, 1);
    else if (Part.Type)
      Arguments[Part.Where] = MakeUp({}, Flag);
    else if (Flag && !Given.Extents.count(Part.Where)) {
      HasGuess = true;
      if (IsLater)
        Arguments[Part.Where] = {0, false};
    }
  }
}

} // namespace warplint
