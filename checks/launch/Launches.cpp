#include "launch/Launches.h"
#include "engine/Interpreter.h"
#include "launch/Arguments.h"
#include "launch/Preconditions.h"
#include "launch/Values.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/BitVector.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// A kernel is analysed for at most so many contracts.
constexpr size_t MostContracts = 4, MostSearched = 8;
/// With more instantiations, each keeps only its blocks apart.
constexpr size_t ManyInstances = 16;
/// A launcher is run for at most so many calls in other files.
constexpr size_t MostCalls = 16;
/// On the host, larger or deeper functions are entered only if they launch.
constexpr unsigned HostHelperSize = 150, HostHelperDepth = 15;
/// Callers are followed through so many files.
constexpr unsigned DeepestCaller = 4;

static std::optional<int64_t> threadCount(const Expr *E,
                                          const ASTContext &Ctx) {
  const double Count = constantValue(E, Ctx).value_or(0);
  if (Count < 1)
    return std::nullopt;
  return int64_t(std::min<double>(Count, MaxBlockSize));
}

/// The shape that __block_size__ fixes. A launch then gives the cluster's.
static std::optional<BlockShape> declaredShape(const FunctionDecl *Kernel) {
  for (const auto *Note : Kernel->specific_attrs<AnnotateAttr>()) {
    if (Note->getAnnotation() != "cuda.block_size")
      continue;
    BlockShape Shape;
    for (auto [Size, Given] : zip(Shape.Size, Note->args()))
      if (const auto Count = threadCount(Given, Kernel->getASTContext()))
        Size = ValueRange::constant(*Count);
    Shape.limitTo(MaxBlockSize);
    return Shape;
  }
  return std::nullopt;
}

int64_t launchBound(const FunctionDecl *Kernel) {
  const auto *Bounds = Kernel->getAttr<CUDALaunchBoundsAttr>();
  return Bounds ? threadCount(Bounds->getMaxThreads(), Kernel->getASTContext())
                      .value_or(MaxBlockSize)
                : MaxBlockSize;
}

Launches::Launches(const DeviceCode &Code, const LaunchOptions &Options)
    : Code(Code), Options(Options) {
  auto Launchers = make_filter_range(Code.functions(), [](const auto &Entry) {
    return Entry.second.Launches;
  });
  for (const auto &[F, Info] : Launchers) {
    for (const FunctionDecl *Callee : make_filter_range(Info.Callees, isKernel))
      Namers[Callee].push_back(F);
    if (!F->isDependentContext() &&
        (!Info.Called || Info.AddressTaken || isKernel(F)))
      runHost(F);
  }
  // No call in this file leads to these, but one elsewhere may. Callers come
  // after their callees.
  for (const auto &[F, Info] : reverse(Code.functions()))
    if (Info.Launches && !Host.Entered.contains(F) &&
        !F->isDependentContext() && F->isExternallyVisible())
      runHost(F);
  for (const HostFacts::Launch &One : make_second_range(Host.Launches))
    SeenHere[One.Callee].push_back(&One);
  for (const auto &[Kernel, Functions] : Namers)
    if (any_of(Functions, [&, Kernel = Kernel](const FunctionDecl *F) {
          return Code.info(F).BrokenLaunches.contains(Kernel);
        }))
      Lost.insert(Kernel);
}

static uint64_t digestOf(const Contract &One) { return One.digest(); }

/// Joins the contracts with one key.
static void joinBy(std::vector<Contract> &All,
                   function_ref<uint64_t(const Contract &)> KeyOf,
                   bool AreEqual = false) {
  std::vector<Contract> Joined;
  std::unordered_map<uint64_t, size_t> Positions;
  for (Contract &One : All) {
    const auto [Entry, IsNew] =
        Positions.try_emplace(KeyOf(One), Joined.size());
    if (IsNew)
      Joined.push_back(std::move(One));
    else if (!AreEqual)
      Joined[Entry->second] = Joined[Entry->second].join(One);
  }
  All = std::move(Joined);
}

/// The calls of \p F in other files, each in the terms of its own callers.
std::vector<Contract> Launches::callsElsewhere(const FunctionDecl *F) const {
  std::vector<Contract> All;
  if (Options.Elsewhere.empty() || !isExported(F))
    return All;
  const std::string Symbol = symbolOf(F);
  for (const Contract &One : Options.Elsewhere)
    if (One.Callee == Symbol)
      addCallers(One, 0, All);
  joinBy(All, digestOf, /*AreEqual=*/true);
  return All;
}

void Launches::runHost(const FunctionDecl *Root) {
  std::vector<Contract> Calls;
  if (!isKernel(Root))
    Calls = callsElsewhere(Root);
  if (Calls.size() > MostCalls)
    joinBy(Calls, [](const Contract &) { return 0; });
  if (Calls.empty())
    Calls.emplace_back();
  for (const Contract &Call : Calls)
    runHost(Root, Call);
}

void Launches::runHost(const FunctionDecl *Root, const Contract &Call) {
  Observer *const Listener = &Host;
  BumpPtrAllocator Kept;
  Interpreter Run(Code, BlockShape::any(), Listener, Kept);
  Run.runHost(Root, valuesOf(Root, Call, BlockShape::any()),
              [&](const FunctionDecl *Callee, size_t Depth) {
                return Code.info(Callee).Launches ||
                       (Code.info(Callee).Size <= HostHelperSize &&
                        Depth < HostHelperDepth);
              });
  for (const FunctionDecl *Abandoned : make_first_range(Run.GivenUp))
    for (const FunctionDecl *F : Code.reachableFrom(Abandoned))
      if (isKernel(F))
        Lost.insert(F);
}

bool Launches::isDead(const FunctionDecl *Kernel) const {
  const SourceManager &SM = Kernel->getASTContext().getSourceManager();
  return !Kernel->isExternallyVisible() &&
         SM.isInMainFile(Kernel->getLocation()) && isRuledOut(Kernel);
}

bool Launches::isRuledOut(const FunctionDecl *Kernel) const {
  const auto Functions = Namers.find(Kernel);
  return !SeenHere.contains(Kernel) && !Lost.contains(Kernel) &&
         !Code.info(Kernel).AddressTaken && Functions != Namers.end() &&
         all_of(Functions->second, [&](const FunctionDecl *F) {
           return Host.Entered.contains(F);
         });
}

std::vector<std::string> Launches::waitsOf(const FunctionDecl *Kernel) const {
  std::vector<std::string> Names;
  const auto Seen = SeenHere.find(Kernel);
  if (Seen == SeenHere.end() && isExported(Kernel))
    Names.push_back(Kernel->getNameAsString());
  if (Seen != SeenHere.end())
    for (const HostFacts::Launch *One : Seen->second)
      if (One->Given.waitsForCaller())
        Names.push_back(nameInSymbol(One->Given.Entry).str());
  return Names;
}

bool Launches::isShapedByCaller(const FunctionDecl *Kernel) const {
  return any_of(SeenHere.lookup(Kernel), [](const HostFacts::Launch *One) {
    BitVector IsPassed;
    for (const Quantity &Own : One->Given.Quantities)
      IsPassed.push_back(Own.isOperation()
                             ? IsPassed[Own.Left] || IsPassed[Own.Right]
                             : Own.Parameter.has_value());
    return any_of(drop_begin(One->Given.Sizes, Contract::BlockX),
                  [&](unsigned Size) { return IsPassed.test(Size); });
  });
}

/// Whether \p Call, of a host function, leaves each argument free to be
/// anything.
static bool saysNothing(const HostFacts::Launch &Call) {
  const Contract &Given = Call.Given;
  if (isKernel(Call.Callee) || Given.waitsForCaller() ||
      !Given.Extents.empty() || !Given.Aliases.empty())
    return false;
  SmallDenseSet<unsigned> Passed;
  return all_of(scalarsOf(Call.Callee), [&](const ScalarPart &Part) {
    const auto Argument = Given.Arguments.find(Part.Where);
    if (Argument == Given.Arguments.end())
      return true;
    // A pointer is listed if it is null.
    if (!Part.Type)
      return false;
    const Quantity &Own = Given.Quantities[Argument->second];
    ValueRange Any;
    Any.wrap(Part.Type);
    ValueRange Left = Any;
    Left.meet(Own.Known);
    return Passed.insert(Argument->second).second && !Own.isOperation() &&
           Left == Any;
  });
}

std::vector<Contract> Launches::exports() const {
  std::vector<Contract> All;
  for (const HostFacts::Launch &One : sites())
    if (Code.isWanted(One.Callee))
      All.push_back(saysNothing(One)
                        ? Contract{Contract::Assumed, One.Given.Callee}
                        : One.Given);
  // A use that the host's runs did not come to may pass anything.
  for (const auto &[F, Info] : Code.functions())
    for (const auto &[Callee, Name] : Info.WantedUses)
      if (!Host.Reached.contains(Name))
        All.push_back({Contract::Assumed, symbolOf(Callee)});
  return All;
}

void Launches::addCallers(const Contract &Own, unsigned Depth,
                          std::vector<Contract> &All) const {
  bool IsCalled = false;
  if (Depth < DeepestCaller && Own.waitsForCaller())
    for (const Contract &Call : Options.Elsewhere) {
      if (Call.Callee != Own.Entry)
        continue;
      IsCalled = true;
      if (const std::optional<Contract> Joint = Own.calledBy(Call))
        addCallers(*Joint, Depth + 1, All);
    }
  if (!IsCalled)
    All.push_back(Own);
}

std::vector<Contract> Launches::allContractsOf(const FunctionDecl *Root) const {
  std::vector<Contract> All;
  if (isKernel(Root))
    All = callsElsewhere(Root);
  for (const HostFacts::Launch *One : SeenHere.lookup(Root))
    All.push_back(One->Given);
  const bool Escapes =
      Code.info(Root).AddressTaken &&
      (!Host.Followed.contains(Root) || Host.Escaped.contains(Root) ||
       Code.info(Root).IsInTable);
  if (Lost.contains(Root))
    All.push_back({Contract::Lost});
  else if (All.empty() || Escapes)
    All.emplace_back();
  return All;
}

const std::vector<Contract> &Launches::contractsOf(const FunctionDecl *Root) {
  auto [Entry, IsNew] = Settled.try_emplace(Root);
  std::vector<Contract> &All = Entry->second;
  if (!IsNew)
    return All;
  All = allContractsOf(Root);
  joinBy(All, digestOf, /*AreEqual=*/true);
  if (All.size() > MostContracts ||
      Code.instancesLike(Root).size() > ManyInstances)
    joinBy(All, [](const Contract &One) {
      uint64_t Key = numberOf(One.From);
      for (const unsigned Axis : {0, 1, 2}) {
        const ValueRange &Size = One.size(Contract::BlockX + Axis);
        Key = numberOf(Key, Size.Lo, Size.Hi, Size.alignment());
      }
      return Key;
    });
  if (All.size() > MostContracts)
    joinBy(All, [](const Contract &) { return 0; });
  if (isKernel(Root))
    for (Contract &One : All)
      addPreconditions(Code, Root, One);
  return All;
}

/// A library's kernel can read threadIdx.x for its own ends, and yet give the
/// user's code only what follows from y, as Kokkos does in its blocks of 1 x N.
bool Launches::spreadsWorkOverX(const FunctionDecl *Kernel) {
  struct Probe : Observer {
    bool Reaches = false;
    void onValue(const State &Now, const Expr *E, const Value &V) override {
      Reaches |= !Now.Stack.back().IsLibrary && E->getType()->isIntegerType() &&
                 V.variance().variesIn(Warp) &&
                 V.Varying.DependsOn == Dependence::Index;
    }
  } Listener;
  if (!Code.info(Kernel).ReadsX || !isLibrary(Kernel))
    return Code.info(Kernel).ReadsX;
  Observer *const Only = &Listener;
  BumpPtrAllocator Kept;
  Interpreter(Code, *BlockShape::parse("32x2"), Only, Kept).run(Kernel);
  return Listener.Reaches;
}

BlockShape Launches::shapeOf(const FunctionDecl *Root, const Contract &Given,
                             bool WholeWarps) {
  if (const std::optional<BlockShape> Declared = declaredShape(Root))
    return *Declared;
  if (const auto Named =
          isKernel(Root) ? Options.Shapes.named(Root) : std::nullopt)
    return *Named;
  BlockShape Shape;
  bool IsFromTest = false;
  for (auto [Axis, Size] : enumerate(Shape.Size)) {
    const Quantity &Own =
        Given.Quantities[Given.Sizes[Contract::BlockX + Axis]];
    Size = Own.Known;
    IsFromTest |= Own.IsFromTest;
  }
  Shape.limitTo(MaxBlockSize);
  // A table of all sizes is no sign that a part of a warp is ever launched.
  if (WholeWarps && IsFromTest && Shape.mostThreads() < warpSize())
    Shape = BlockShape::any();
  const bool ReadsRows = Code.info(Root).ReadsOtherDimensions;
  if (const std::optional<BlockShape> &Fallback = Options.Shapes.Fallback;
      Fallback && !Shape.Size[0].isConstant() && !isLibrary(Root) &&
      Fallback->mostThreads() <= launchBound(Root) &&
      (ReadsRows || !isKernel(Root) ||
       Fallback->Size[0].Lo == Fallback->mostThreads()))
    Shape = *Fallback;
  Shape.limitTo(launchBound(Root));
  if (!ReadsRows)
    Shape.assumeOneDimension();
  else if (WholeWarps && isKernel(Root) && !spreadsWorkOverX(Root))
    Shape.assumeOneColumn();
  if (WholeWarps)
    Shape.assumeWholeWarps();
  return Shape;
}

SmallVector<KernelLaunch, 1> Launches::of(const FunctionDecl *Root,
                                          bool WholeWarps) {
  SmallVector<KernelLaunch, 1> All;
  for (const Contract &One : contractsOf(Root))
    All.push_back({One, shapeOf(Root, One, WholeWarps)});
  return All;
}

SmallVector<KernelLaunch, 1> Launches::eachOf(const FunctionDecl *Root) {
  auto KeyOf = [](const Contract &One) {
    return One.digest(/*WithMemory=*/true);
  };
  std::vector<Contract> Distinct = allContractsOf(Root);
  joinBy(Distinct, KeyOf, /*AreEqual=*/true);
  if (Distinct.size() > MostSearched ||
      (Distinct.size() > 1 && Code.instancesLike(Root).size() > ManyInstances))
    return of(Root, /*WholeWarps=*/false);
  SmallVector<KernelLaunch, 1> All;
  for (Contract &One : Distinct) {
    KernelLaunch &Own = All.emplace_back();
    for (const HostFacts::Launch *Site : SeenHere.lookup(Root))
      if (KeyOf(Site->Given) == KeyOf(One))
        Own.Sites.push_back(Site);
    if (Distinct.size() == 1)
      One = contractsOf(Root).front();
    else if (isKernel(Root))
      addPreconditions(Code, Root, One);
    Own.Shape = shapeOf(Root, One, /*WholeWarps=*/false);
    Own.Given = std::move(One);
  }
  return All;
}

} // namespace warplint
