#include "companion/Setup.h"
#include "search/Witness.h"
#include "simulation/Simulator.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

/// The blocks that were not simulated, and other data, may reach further.
constexpr int64_t Margin = 1 << 20, Alignment = 256;
/// What a buffer gets if the simulation has lost some addresses.
constexpr int64_t Ample = 1 << 28;
constexpr size_t MostCells = 1 << 16, MostFields = 64;

int64_t Setup::Buffer::bytes() const {
  if (IsExact || Where.Variable)
    return Where.Bytes.value_or(0);
  return Where.Bytes >= Reach ? std::min(*Where.Bytes, 4 * Reach) + Margin
                              : 2 * Reach + Margin;
}

Setup::Setup(const DeviceCode &Code, Scenario Start,
             ArrayRef<std::string> Settings, bool IsTimed)
    : Kernel(Start.Space->Root), Given(std::move(Start)), IsTimed(IsTimed) {
  applyToSizes(Settings);
  Given.KeepsInputs = true;
  CallChains Chains;
  add(Simulator(Code, Given, Chains).run());
  // A sanitizer is slow, and the later blocks would tell nothing new.
  if (!IsTimed && !UsesGridSize)
    for (auto [Blocks, Index] : zip(Given.Grid, Given.BlockIndex))
      Blocks = Index + 1;
  Scenario First = Given;
  First.BlockIndex = {};
  for (const Scenario &Other : {First, Given.inLastBlock()})
    if (Other.BlockIndex != Given.BlockIndex)
      add(Simulator(Code, Other, Chains).run());
  if (const unsigned Size = Given.Space->Given.Sizes[Contract::SharedBytes])
    SharedBytes = IsTimed || Given.Space->unknownsOf(Size)
                      ? std::max(SharedBytes, Given.Values[Size])
                      : Given.Values[Size];
  applyToArguments(Settings);
  checkTypes();
}

/// The grid and the buffers follow a size that the host leaves open.
void Setup::applyToSizes(ArrayRef<std::string> Settings) {
  const LaunchSpace &Space = *Given.Space;
  for (const bool IsOpen : {true, false})
    for (const StringRef Setting : Settings)
      for (const ScalarPart &Part : Space.Scalars) {
        int64_t Number = 0;
        if (!Part.Type || Part.Name != Setting.split('=').first ||
            !to_integer(Setting.split('=').second, Number))
          continue;
        const unsigned Position = Space.Given.Arguments.at(Part.Where);
        if (IsOpen)
          Given = Given.with(Position, Number);
        else
          Given.Values[Position] = Number;
      }
}

void Setup::applyToArguments(ArrayRef<std::string> Settings) {
  for (const StringRef Setting : Settings) {
    const auto [Name, Value] = Setting.split('=');
    std::optional<Slot> Where;
    for (const ScalarPart &Part : Given.Space->Scalars)
      if (Part.Name == Name)
        Where = Part.Where;
    for (const ParmVarDecl *One : Kernel->parameters())
      if (One->getName() == Name && One->getType()->isRealFloatingType())
        Where = Slot(One->getFunctionScopeIndex(), 0);
    if (!Where || !Passed.count(*Where))
      continue;
    Used.push_back(Name.str());
    Input &Own = Passed[*Where];
    if (double Real = 0; Own.Type.IsReal && to_float(Value, Real))
      Own.Bits = Own.Type.fromReal(Real);
    else if (!to_integer(Value, Own.Bits) || (Own.Type.IsPointer && Own.Bits))
      Obstacle = formatv("'{0}' cannot be set to {1}", Name, Value);
  }
}

void Setup::add(const History &Run) {
  Passed.insert(Run.Passed.begin(), Run.Passed.end());
  UsesGridSize |= Run.Used & simulation::UsesGridSize;
  for (const auto &[Key, Where] : Run.Buffers)
    Buffers.try_emplace(Key, Buffer{Where});
  for (const auto &[Address, Value] : Run.Loaded)
    if (Value.Type.IsPointer)
      Obstacle =
          "it cannot make the pointers that the kernel loads from memory";
    else if (Loaded.size() < MostCells &&
             (!IsTimed || (Value.IsCommon && !Value.Type.IsReal)))
      Loaded.try_emplace(Address, Value);
  for (const Event &Step : Run.Events) {
    if (!Step.isAccess() && !Step.keepsToWarp() &&
        Step.Is != Event::BlockBarrier)
      Obstacle = "its threads wait for each other in a way that may hang";
    if (Step.IsGlobal && Step.GridPhase != 0U)
      Obstacle = "its blocks may wait for each other, and hang";
  }
  for (const auto &[Key, Ends] : Run.Reached)
    if (const auto Own = Buffers.find(Key); Own != Buffers.end()) {
      Buffer &One = Own->second;
      One.Before = std::max(One.Before, One.Where.Start - Ends.first);
      One.Reach = std::max(One.Reach, Ends.second - One.Where.Start);
    }
  MayReachFurther |= Run.MayReachFurther;
  if (Run.Furthest)
    SharedBytes = std::max(SharedBytes,
                           Run.Furthest->offset() + Run.Furthest->Access.Bytes);
}

void Setup::checkTypes() {
  for (const ParmVarDecl *One : Kernel->parameters()) {
    const std::string Type = One->getType().getAsString();
    if (One->getType()->isFunctionPointerType() ||
        StringRef(Type).contains("cudaTextureObject_t") ||
        StringRef(Type).contains("cudaSurfaceObject_t") ||
        StringRef(Type).contains("CUtensorMap"))
      Obstacle = formatv("it cannot make '{0}', a {1}", One->getName(), Type);
  }
}

void Setup::keepExtentAt(int64_t Address) {
  if (const auto Own = Buffers.find(bufferOf(Address));
      Own != Buffers.end() && Own->second.Where.Bytes)
    Own->second.IsExact = true;
}

double Setup::bytes() const {
  return sum_of(map_range(make_second_range(Buffers),
                          [](const Buffer &One) {
                            return double(One.bytes() + One.Before);
                          }),
                0.);
}

/// Calls \p Visit on the scalars of \p Type, each with its offset.
static void forEachScalar(QualType Type, int64_t Offset, const ASTContext &Ctx,
                          function_ref<bool(QualType, int64_t)> Visit) {
  const RecordDecl *Class = Type->getAsRecordDecl();
  if (const auto *Array = Ctx.getAsConstantArrayType(Type)) {
    for (uint64_t I = 0;
         I < std::min<uint64_t>(Array->getZExtSize(), MostFields); ++I)
      forEachScalar(Array->getElementType(),
                    Offset + I * bytesOf(Array->getElementType(), Ctx), Ctx,
                    Visit);
  } else if (Visit(Type, Offset) && Class && bytesOf(Type, Ctx) &&
             !Class->isInvalidDecl()) {
    for (const FieldDecl *Field : Class->fields())
      if (!Field->isBitField() &&
          (!Class->isUnion() || !Field->getFieldIndex()))
        forEachScalar(Field->getType(),
                      Offset + Ctx.getFieldOffset(Field) / CHAR_BIT, Ctx,
                      Visit);
  }
}

QualType Setup::elementOf(const Buffer &One) const {
  const ASTContext &Ctx = Kernel->getASTContext();
  QualType Element;
  if (One.Where.Variable)
    Element = One.Where.Variable->getType();
  else
    forEachScalar(Kernel->getParamDecl(One.Where.Argument.first)->getType(), 0,
                  Ctx, [&](QualType Part, int64_t Offset) {
                    if (Offset == One.Where.Argument.second &&
                        Part->isPointerType())
                      Element = Part->getPointeeType();
                    return true;
                  });
  return Element.isNull() || !bytesOf(Ctx.getBaseElementType(Element), Ctx)
             ? Ctx.IntTy
             : Ctx.getBaseElementType(Element);
}

/// The letter by which the runner knows how to fill and compare a scalar; 0 for
/// anything else.
static char kindOf(QualType Type) {
  const StringRef Class = identifierOf(Type->getAsRecordDecl());
  return is_contained({"__half", "Half"}, Class)              ? 'h'
         : is_contained({"__nv_bfloat16", "BFloat16"}, Class) ? 'b'
         : Type->isRealFloatingType()                         ? 'f'
         : Type->isBooleanType()                              ? 't'
         : Type->isIntegralOrEnumerationType()                ? 'i'
                                                              : 0;
}

static std::string mangled(const NamedDecl *D) {
  ASTContext &Ctx = D->getASTContext();
  const std::unique_ptr<MangleContext> Names(
      ItaniumMangleContext::create(Ctx, Ctx.getDiagnostics()));
  if (!Names->shouldMangleDeclName(D) ||
      (isa<VarDecl>(D) && D->getDeclContext()->isTranslationUnit()))
    return D->getNameAsString();
  std::string Name;
  raw_string_ostream Out(Name);
  const auto *F = dyn_cast<FunctionDecl>(D);
  Names->mangleName(F ? GlobalDecl(F, KernelReferenceKind::Kernel)
                      : GlobalDecl(cast<VarDecl>(D)),
                    Out);
  return Name;
}

std::string Setup::plan(std::optional<LaunchChange> Change) const {
  const ASTContext &Ctx = Kernel->getASTContext();
  std::string Text;
  raw_string_ostream Out(Text);
  Out << "kernel " << mangled(Kernel) << "\n";
  Dimensions Grid = Given.Grid, Block = Given.Block;
  for (const bool IsAfter : {false, true}) {
    if (IsAfter && Change) {
      std::swap(Grid[Change->First], Grid[Change->Second]);
      std::swap(Block[Change->First], Block[Change->Second]);
      Grid[0] *= Change->GridFactor;
    }
    Out << formatv("launch {0:$[ ]} {1:$[ ]} {2}\n",
                   make_range(Grid.begin(), Grid.end()),
                   make_range(Block.begin(), Block.end()), SharedBytes);
  }
  std::map<int64_t, size_t> Numbers;
  for (const auto &[Key, One] : Buffers) {
    // A variable with a first value keeps it.
    const VarDecl *Variable = One.Where.Variable;
    if (Variable &&
        (!One.Reach ||
         (Variable->hasInit() && !isa<CXXConstructExpr>(Variable->getInit()))))
      continue;
    Numbers.try_emplace(Key, Numbers.size());
    const int64_t Own = One.Where.Before < INT32_MAX ? One.Where.Before : 0;
    const int64_t Before =
        Variable ? 0
        : One.IsExact
            ? Own
            : alignTo(2 * One.Before + Margin, Alignment) + Own % Alignment;
    const QualType Element = elementOf(One);
    const std::string Name = nameOf(One.Where, *Given.Space);
    Out << formatv(
        "buffer {0} {1} {2} {3} {4} {5}\n", Name.empty() ? "-" : Name,
        Variable ? mangled(Variable) : "-", Before,
        MayReachFurther && !One.IsExact && !Variable
            ? std::max(One.bytes(),
                       std::min(One.Where.Bytes.value_or(Ample), Ample))
            : One.bytes(),
        bytesOf(Element, Ctx), Given.DataValues);
    forEachScalar(Element, 0, Ctx, [&](QualType Part, int64_t Offset) {
      const char Kind = kindOf(Part);
      if (Kind && bytesOf(Part, Ctx) <= sizeof(int64_t))
        Out << formatv("field {0} {1} {2}\n", Offset, bytesOf(Part, Ctx), Kind);
      return !Kind;
    });
  }
  for (const auto &[Address, Value] : Loaded)
    if (const auto Own = Numbers.find(bufferOf(Address)); Own != Numbers.end())
      Out << formatv("cell {0} {1} {2} {3}\n", Own->second,
                     Address - Buffers.at(Own->first).Where.Start,
                     unsigned(Value.Type.Bytes), Value.Bits);
  for (const ParmVarDecl *One : Kernel->parameters())
    Out << "parameter " << bytesOf(One->getType(), Ctx) << "\n";
  for (const auto &[Where, Value] : Passed)
    if (const auto Own = Numbers.find(bufferOf(Value.Bits));
        Value.Type.IsPointer && Own != Numbers.end())
      Out << formatv("pointer {0} {1} {2}\n", Where.first, Where.second,
                     Own->second);
    else if (!Value.Type.IsPointer)
      Out << formatv("value {0} {1} {2} {3}\n", Where.first, Where.second,
                     unsigned(Value.Type.Bytes), Value.Bits);
  return Text;
}

std::string Setup::describe() const {
  constexpr size_t MostNamed = 6;
  SmallVector<std::string> Parts;
  for (const ScalarPart &Part : Given.Space->Scalars)
    if (Part.Type && Passed.count(Part.Where) && Parts.size() < MostNamed)
      Parts.push_back(
          formatv("{0}={1}", Part.Name, Passed.at(Part.Where).Bits));
  return formatv("{0}<<<{1}, {2}>>>({3})", Kernel->getName(), spell(Given.Grid),
                 spell(Given.Block), join(Parts, ", "));
}

} // namespace warplint
