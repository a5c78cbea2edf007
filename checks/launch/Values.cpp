#include "launch/Values.h"
#include "domain/Arithmetic.h"
#include "launch/Arguments.h"
#include "model/Libraries.h"
#include "model/Syntax.h"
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
  if (One.Op == BO_Div || One.Op == BO_Shr ||
      (One.Op == BO_Mul && (IsScaled || One.Left == One.Right))) {
    Mark(One.Left, RoundsUp);
  } else if (One.Op == BO_Add) {
    const bool Adds = Given.Quantities[One.Right].Known.Hi != 0;
    for (const unsigned Operand : {One.Left, One.Right})
      Mark(Operand, RoundsUp || Adds);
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

} // namespace warplint
