#include "Analysis.h"
#include "engine/Interpreter.h"
#include "facts/Accesses.h"
#include "facts/Trace.h"
#include "llvm/Support/thread.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// A kernel with more launch shapes is analysed once, for their union.
constexpr size_t MaxShapes = 4;
/// On the host, larger or deeper functions are entered only if they launch.
constexpr unsigned HostHelperSize = 150, HostHelperDepth = 15;

void runOnLargeStack(function_ref<void()> Work) {
  constexpr unsigned StackBytes = 512 << 20;
  static thread_local bool IsLarge = false;
  if (IsLarge)
    return Work();
  llvm::thread(std::optional(StackBytes), [&] {
    IsLarge = true;
    Work();
  }).join();
}

Analysis::Analysis(ASTContext &Ctx, LaunchOptions Options)
    : Ctx(Ctx), Given(std::move(Options)), Code(Ctx, Given.Table) {
  runOnLargeStack([&] { findLaunches(); });
}

void Analysis::findLaunches() {
  Observer *const Listener = &Launches;
  for (const auto &[F, Info] : Code.functions()) {
    if (!Info.Launches || F->isDependentContext() ||
        (Info.Called && !Info.AddressTaken && !isKernel(F)))
      continue;
    Interpreter Host(Code, BlockShape::any(), Listener, Kept);
    Host.Enters = [&](const FunctionDecl *Callee, size_t Depth) {
      return Code.info(Callee).Launches ||
             (Code.info(Callee).Size <= HostHelperSize &&
              Depth < HostHelperDepth);
    };
    Host.run(F);
    for (const FunctionDecl *Lost : make_first_range(Host.GivenUp))
      for (const FunctionDecl *Kernel : Code.reachableFrom(Lost))
        if (isKernel(Kernel))
          Launches.Kernels[Kernel].add(BlockShape::any());
  }
}

/// A library's kernel can read threadIdx.x for its own ends, and yet give the
/// user's code only what follows from y, as Kokkos does in its blocks of 1 x N.
bool Analysis::spreadsWorkOverX(const FunctionDecl *Kernel) {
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
  Interpreter(Code, *BlockShape::parse("32x2"), Only, Kept).run(Kernel);
  return Listener.Reaches;
}

SmallVector<BlockShape, 1> Analysis::shapesOf(const FunctionDecl *Root,
                                              bool WholeWarps) {
  if (const std::optional<BlockShape> Declared = declaredShape(Root))
    return {*Declared};
  SmallVector<BlockShape, 1> Shapes = Launches.Kernels.lookup(Root).Shapes;
  if (Shapes.empty() || Code.info(Root).AddressTaken)
    Shapes.push_back(BlockShape::any());
  if (Shapes.size() > MaxShapes) {
    for (const BlockShape &Other : drop_begin(Shapes))
      Shapes.front().join(Other);
    Shapes.truncate(1);
  }
  for (BlockShape &Shape : Shapes) {
    // A table of all sizes is no sign that a part of a warp is ever launched.
    if (WholeWarps && Shape.IsListed && Shape.mostThreads() < WarpSize)
      Shape = BlockShape::any();
    if (Given.Shape && Shape.Size[0].Lo != Shape.Size[0].Hi && !isLibrary(Root))
      Shape = *Given.Shape;
    Shape.limitTo(launchBound(Root));
    if (!Code.info(Root).ReadsOtherDimensions)
      Shape.assumeOneDimension();
    else if (WholeWarps && isKernel(Root) && !spreadsWorkOverX(Root))
      Shape.assumeOneColumn();
    if (WholeWarps)
      Shape.assumeWholeWarps();
  }
  return Shapes;
}

SmallVector<LaunchArgument>
Analysis::argumentsOf(const FunctionDecl *Root) const {
  if (Code.info(Root).AddressTaken)
    return {};
  return Launches.Kernels.lookup(Root).Arguments;
}

void Analysis::analyse(bool WholeWarps, VarianceFacts &Out,
                       std::vector<Observer *> Observers) {
  const std::unique_ptr<Observer> Trace =
      makeTrace(WholeWarps ? "checks of" : "variance of");
  if (Trace)
    Observers.push_back(Trace.get());
  DenseSet<const FunctionDecl *> Abandoned;
  auto Abandon = [&](const FunctionDecl *Root, StringRef Reason) {
    GivenUp.try_emplace(Root, Reason);
    const Step *Why = new (Kept)
        Step{Step::Opaque, Root->getLocation(), Root, Reason, nullptr};
    for (const FunctionDecl *F : Code.reachableFrom(Root))
      if (Abandoned.insert(F).second && !isLibrary(F))
        Out.doubt(F, Why);
  };
  auto Run = [&](const FunctionDecl *Root) {
    SmallVector<LaunchArgument> Arguments;
    if (WholeWarps)
      Arguments = argumentsOf(Root);
    for (const BlockShape &Shape : shapesOf(Root, WholeWarps)) {
      Interpreter Device(Code, Shape, Observers, Kept);
      Device.run(Root, Arguments);
      for (const auto &[F, Reason] : Device.GivenUp)
        Abandon(F, Reason);
    }
  };

  for_each(Code.kernels(), Run);
  DenseMap<const FunctionDecl *, SmallVector<const LaunchedFunctor *, 1>> Done;
  for (const LaunchedFunctor &Functor : Code.functors())
    for (const FunctionDecl *Body : Code.bodiesOf(Functor)) {
      if (any_of(Done[Body], [&](const LaunchedFunctor *Other) {
            return Other->Items == Functor.Items;
          }))
        continue;
      Done[Body].push_back(&Functor);
      BlockShape Shape = BlockShape::any();
      Shape.assumeOneDimension();
      Shape.assumeWholeWarps();
      Interpreter Device(Code, Shape, Observers, Kept);
      Device.run(Body, Functor);
      for (const auto &[F, Reason] : Device.GivenUp)
        Abandon(F, Reason);
    }
  for (const auto &[F, Info] : Code.functions()) {
    bool Exported = !WholeWarps && isRelocatable(Ctx) &&
                    F->isExternallyVisible() && !F->isInlined() &&
                    !F->isTemplateInstantiation();
    if (isDeviceFunction(F) && !isKernel(F) &&
        (Exported || isa<CXXDestructorDecl>(F) ||
         (Info.AddressTaken && !WholeWarps) ||
         (!Info.Called && !Out.Functions.contains(F))))
      Run(F);
  }
  // Callers come after their callees, so these start from the outside.
  for (const FunctionDecl *F : reverse(make_first_range(Code.functions())))
    if (isDeviceFunction(F) && !Out.Functions.contains(F))
      Run(F);
}

const Facts &Analysis::facts() {
  if (!Likely)
    runOnLargeStack([&] {
      Likely.emplace();
      analyse(true, *Likely, Likely->observers());
    });
  return *Likely;
}

ArrayRef<Race> Analysis::races(const FunctionDecl *F) {
  if (!Races)
    runOnLargeStack([&] {
      Races.emplace(Code, facts().get<ConvergenceFacts>());
      auto UsesShared = [&](const FunctionDecl *F) {
        return !isLibrary(F) && Code.info(F).UsesShared;
      };
      for (const FunctionDecl *Kernel : Code.kernels())
        if (!Kernel->isDependentContext() &&
            (isLibrary(Kernel) ? any_of(Code.reachableFrom(Kernel), UsesShared)
                               : UsesShared(Kernel)))
          for (const BlockShape &Shape : shapesOf(Kernel, /*WholeWarps=*/false))
            Races->search(Kernel, Shape, argumentsOf(Kernel));
    });
  const auto Own = Races->Found.find(F);
  return Own == Races->Found.end() ? ArrayRef<Race>() : ArrayRef(Own->second);
}

std::vector<ConditionClass> Analysis::conditions() {
  if (!Strict)
    runOnLargeStack([&] {
      Strict.emplace();
      analyse(false, *Strict, {&*Strict});
    });
  std::vector<ConditionClass> All;
  for (const FunctionDecl *F : Strict->Functions)
    walk(F, [&](const Stmt *S) {
      const Expr *Condition = conditionOf(S);
      if (!Condition || F->isImplicit())
        return true;
      Variance V = Strict->of(Condition).value_or(Variance());
      VarianceClass Class = V.classify();
      // It splits a warp only in a block whose width is no multiple of 32.
      if (Class == VarianceClass::PerThread &&
          facts().of(Condition).value_or(V).uniformIn(Warp))
        Class = VarianceClass::Unknown;
      All.push_back({F, Condition, Class, V.Why});
      return true;
    });
  return All;
}

std::vector<ClassifiedAccess> Analysis::accesses() {
  const auto &Classes = facts().get<AccessFacts>().Classes;
  MapVector<std::tuple<SourceLocation, unsigned, unsigned>, ClassifiedAccess>
      Worst;
  for (const FunctionDecl *F : facts().Functions)
    walk(F, [&](const Stmt *S) {
      const auto Found = F->isImplicit() ? Classes.end() : Classes.find(S);
      if (Found != Classes.end())
        for (const AccessFact &One : Found->second)
          if (ClassifiedAccess &Old =
                  Worst[{S->getBeginLoc(), One.What, unsigned(One.Space)}];
              !Old.Fact || One.isWorseThan(*Old.Fact))
            Old = {F, cast<Expr>(S), &One};
      return true;
    });
  const auto All = make_second_range(Worst);
  return {All.begin(), All.end()};
}

} // namespace warplint
