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

Simulator::Simulator(const DeviceCode &Code, const FunctionDecl *Kernel,
                     const Scenario &Given, CallChains &Chains)
    : Code(Code), Kernel(Kernel), Ctx(Kernel->getASTContext()), Given(Given),
      Chains(Chains), Threads(Given.threads()), Past{Threads},
      Active(ThreadSet::firstOf(Threads)), Alive(Active), Budget(BaseBudget) {
  for (const FunctionDecl *F : Code.reachableFrom(Kernel))
    Budget += BudgetPerNode * Code.info(F).Size;
}

History Simulator::run() {
  Frames.push_back({Kernel, Chains.get({Kernel, nullptr, nullptr})});
  Past.Guessed = Given.HasGuess;
  Past.Sizes = Given.Sizes;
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
    stop();
  return !Stopped && (Active.Warps[0] || !Active.empty());
}

void Simulator::stop() {
  Stopped = true;
  Active = {};
}

void Simulator::passArgument(const ParmVarDecl *Parameter) {
  const unsigned Index = Parameter->getFunctionScopeIndex();
  const Numbers Address = frame().Variables[Parameter] = allocate();
  auto Invent = [&](const Leaf &Part) -> Numbers {
    const ScalarType Type = Part.Type;
    if (const auto Chosen = Given.Arguments.find({Index, Part.Offset});
        Chosen != Given.Arguments.end())
      return {Type.wrap(Chosen->second.Value),
              Sources(Chosen->second.IsGuess ? Guess : 0)};
    if (Type.IsPointer || Type.IsReal)
      return {madeUp(scramble(Index, Part.Offset), Type),
              Sources(Type.IsReal ? CommonData : 0)};
    // It lies in a union, or far into a large argument.
    Past.Guessed = true;
    return {Type.Bytes == 1 ? !Given.IsLater : Type.wrap(Given.Size), Guess};
  };
  for (const Leaf &Part : leavesOf(Parameter->getType()))
    store(Address.plus(Part.Offset), Part.Type, Invent(Part), nullptr);
}

Numbers Simulator::rank() const {
  return Numbers::generate(Threads, 0, [](unsigned T) { return T; });
}

Numbers Simulator::launchVariable(StringRef Name, unsigned Dimension) {
  if (Name == "blockDim")
    return Given.Block[Dimension];
  if (Name != "threadIdx") {
    Past.Guessed = true;
    return Name == "gridDim" ? 1 + Given.IsLater : Given.IsLater;
  }
  std::optional<Numbers> &Index = ThreadIndices[Dimension];
  if (!Index)
    Index = rank().map([&](int64_t Rank) {
      for (unsigned D = 0; D < Dimension; ++D)
        Rank /= Given.Block[D];
      return Rank % Given.Block[Dimension];
    });
  return *Index;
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
