// The simulator's entry point, its budget, and the numbers that it starts from.
#include "simulation/Simulator.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

/// After so many steps, and so many more for each node that the kernel can
/// reach, loops are cut as early as can be. At twice that, the run ends.
constexpr int64_t BaseBudget = 40000, BudgetPerNode = 8;
constexpr size_t MostLeaves = 256;

Simulator::Simulator(const DeviceCode &Code, const Scenario &Given,
                     CallChains &Chains)
    : Code(Code), Kernel(Given.Space->Root), Ctx(Kernel->getASTContext()),
      Given(Given), Chains(Chains), Threads(Given.threads()), Past{Threads},
      Active(ThreadSet::firstOf(Threads)), Alive(Active), Budget(BaseBudget) {
  for (const FunctionDecl *F : Code.reachableFrom(Kernel))
    Budget += BudgetPerNode * Code.info(F).Size;
}

History Simulator::run() {
  Frames.push_back({Kernel, Chains.get({Kernel, nullptr, nullptr})});
  frame().This = Numbers(globalAddress(0), Lost);
  frame().Result = allocate();
  for (const ParmVarDecl *Parameter : Kernel->parameters())
    passArgument(Parameter);
  execute(Kernel->getBody());
  for (const SharedObject &Object : Shared)
    Past.Variables.push_back(Object.Variable);
  Past.Steps = Steps;
  return std::move(Past);
}

bool Simulator::step() {
  if (++Steps > 2 * Budget)
    stop("it is too long for the search's budget");
  return !Stopped && (Active.Words[0] || !Active.empty());
}

void Simulator::stop(StringRef Why) {
  if (!std::exchange(Stopped, true))
    Past.WhyStopped = Why;
  Active = {};
}

Numbers Simulator::quantity(unsigned Position, ScalarType Type) const {
  const Numbers Value(Type.wrap(Given.Values[Position]),
                      Given.Space->unknownsOf(Position) * FirstUnknown);
  return Value.From ? asInput(Value, Calculation::Quantity, Position, Type)
                    : Value;
}

Numbers Simulator::datum(uint64_t Key, const Numbers &MadeUp, ScalarType Type,
                         const Numbers &Address) const {
  Numbers Value = MadeUp;
  // Where each thread has its own, half of them get the given one.
  if (const auto Other = Given.Data.find(Key); Other != Given.Data.end())
    Value = MadeUp.From & OwnData ? MadeUp.map([&](int64_t N) {
      return scramble(N) >> 20 & 1 ? N : Other->second;
    })
                                  : Numbers(Other->second, MadeUp.From);
  return asInput(Value, Calculation::Datum, Key, Type, Address);
}

Numbers Simulator::passPointer(Slot Where) {
  const LaunchSpace &Space = *Given.Space;
  const Contract &Launch = Space.Given;
  auto Constant =
      [&](const std::map<Slot, unsigned> &Table) -> std::optional<int64_t> {
    const auto Found = Table.find(Where);
    if (Found == Table.end() || Space.unknownsOf(Found->second))
      return std::nullopt;
    return Given.Values[Found->second];
  };
  if (const auto Same = Constant(Launch.Aliases);
      Same && uint64_t(*Same) < Space.Scalars.size())
    return passPointer(Space.Scalars[*Same].Where);
  const uint64_t Key = scramble(Where.first, Where.second);
  const std::optional<int64_t> Before = Constant(Launch.Offsets);
  Region Own{MemorySpace::Global, nullptr, Where,
             globalAddress(Key >> 8) + Before.value_or(0),
             Before.value_or(INT32_MAX)};
  if (const auto Extent = Launch.Extents.find(Where);
      Extent != Launch.Extents.end()) {
    Own.Bytes = Given.Values[Extent->second];
    Own.From = Space.unknownsOf(Extent->second) * FirstUnknown;
  }
  Past.Buffers[bufferOf(Own.Start)] = Own;
  return Own.Bytes ? Own.Start : datum(Key, Own.Start, scalarOf(Ctx.VoidPtrTy));
}

void Simulator::passArgument(const ParmVarDecl *Parameter) {
  const unsigned Index = Parameter->getFunctionScopeIndex();
  const Numbers Address = frame().Variables[Parameter] = allocate();
  const QualType Whole = Parameter->getType().getNonReferenceType();
  if (isAggregate(Whole))
    Locals.back().Variable = Parameter;
  const auto &Passed = Given.Space->Given.Arguments;
  auto Invent = [&](const Leaf &Part) -> Numbers {
    const ScalarType Type = Part.Type;
    const uint64_t Key = scramble(Index, Part.Offset);
    if (const auto Chosen = Passed.find({Index, Part.Offset});
        Chosen != Passed.end())
      return quantity(Chosen->second, Type);
    if (Type.IsPointer)
      return passPointer({Index, Part.Offset});
    // An integer here lies in a union, or far into a large argument.
    return datum(Key,
                 {Type.IsReal       ? madeUp(Key, Type)
                  : Type.Bytes == 1 ? 1
                                    : Type.wrap(Given.Size),
                  CommonData},
                 Type);
  };
  for (const Leaf &Part : leavesOf(Whole)) {
    const Numbers Value = Invent(Part);
    if (Given.KeepsInputs)
      Past.Passed[{Index, Part.Offset}] = {Part.Type, Value[0]};
    store(Address.plus(Part.Offset), Part.Type, Value, nullptr);
  }
}

Numbers Simulator::rank() const {
  return Numbers::generate(Threads, 0, [](unsigned T) { return T; });
}

Numbers Simulator::launchVariable(StringRef Name, unsigned Dimension) {
  const auto &Sizes = Given.Space->Given.Sizes;
  if (Name == "blockDim") {
    const unsigned Position = Sizes[Contract::BlockX + Dimension];
    if (Given.Space->Shape.Size[Dimension].isConstant())
      return Given.Block[Dimension];
    const Numbers Size(Given.Block[Dimension], UsesBlockSize);
    return Given.Values[Position] == Size[0]
               ? asInput(Size, Calculation::Quantity, Position, {4})
               : Size;
  }
  if (Name == "gridDim")
    return Given.Values[Sizes[Dimension]] == Given.Grid[Dimension]
               ? quantity(Sizes[Dimension], {4}).with(UsesGridSize)
               : Numbers(Given.Grid[Dimension], UsesGridSize);
  if (Name == "blockIdx")
    return asInput({Given.BlockIndex[Dimension], UsesBlockIndex << Dimension},
                   Calculation::BlockIndex, Dimension, {4});
  std::optional<Numbers> &Index = ThreadIndices[Dimension];
  if (!Index)
    Index = rank().map([&](int64_t Rank) {
      for (unsigned D = 0; D < Dimension; ++D)
        Rank /= Given.Block[D];
      return Rank % Given.Block[Dimension];
    });
  return *Index;
}

std::pair<Numbers, Numbers> Simulator::blockRank() {
  Numbers Rank = 0, Blocks = 1;
  for (unsigned D = 0; D < 3; ++D) {
    // A grid that is not seen is taken to be a line.
    if (D && Given.Space->unknownsOfGrid(D))
      continue;
    Rank = calculate(
        BO_Add, Rank,
        calculate(BO_Mul, launchVariable("blockIdx", D), Blocks, Long), Long);
    Blocks = calculate(BO_Mul, Blocks, launchVariable("gridDim", D), Long);
  }
  return {Rank, Blocks};
}

ScalarType Simulator::scalarOf(QualType Type) const {
  if (Type->hasPointerRepresentation() || !Type->isScalarType())
    return {8, false, false, false, true};
  return {uint8_t(std::clamp<int64_t>(sizeOf(Type), 1, 8)),
          Type->isSignedIntegerOrEnumerationType(), Type->isRealFloatingType(),
          Type->isBooleanType()};
}

int64_t Simulator::offsetOf(const ValueDecl *Field) const {
  return Field->isInvalidDecl() ||
                 cast<Decl>(Field->getDeclContext())->isInvalidDecl()
             ? 0
             : Ctx.getFieldOffset(Field) / 8;
}

ArrayRef<Simulator::Leaf> Simulator::leavesOf(QualType Type) {
  const clang::Type *Key = Type.getCanonicalType().getTypePtr();
  if (const auto Known = Leaves.find(Key); Known != Leaves.end())
    return Known->second;
  std::vector<Leaf> All;
  auto Add = [&](QualType Part, int64_t Offset) {
    for (const Leaf &One : leavesOf(Part))
      if (All.size() < MostLeaves)
        All.push_back({Offset + One.Offset, One.Type});
  };
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (const ConstantArrayType *Array = Ctx.getAsConstantArrayType(Type)) {
    for (uint64_t I = 0;
         I < std::min<uint64_t>(Array->getZExtSize(), MostLeaves); ++I)
      Add(Array->getElementType(), I * sizeOf(Array->getElementType()));
  } else if (Class && sizeOf(Type)) {
    for (const CXXBaseSpecifier &Base : Class->bases())
      Add(Base.getType(),
          baseOffset(Class, Base.getType()->getAsCXXRecordDecl()));
    for (const FieldDecl *Field : Class->fields())
      if (!Field->isBitField() &&
          (!Class->isUnion() ||
           (All.empty() && sizeOf(Field->getType()) == sizeOf(Type))))
        Add(Field->getType(), offsetOf(Field));
  } else if (!isAggregate(Type) && !Type->isVoidType()) {
    All.push_back({0, scalarOf(Type)});
  }
  return Leaves[Key] = std::move(All);
}

Event &Simulator::record(Event::Kind What, const Stmt *At, const Numbers &Where,
                         const Numbers &Value) {
  return Past.Events.emplace_back(Event{What,
                                        frame().Entry ? frame().Entry : At,
                                        frame().Chain, Active, Where, Value});
}

} // namespace warplint::simulation
