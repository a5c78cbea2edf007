#include "Analysis.h"
#include "engine/Interpreter.h"
#include "facts/Accesses.h"
#include "facts/Trace.h"
#include "fixes/BuildFlags.h"
#include "launch/Values.h"
#include "search/Search.h"
#include "llvm/Support/thread.h"

using namespace clang;
using namespace llvm;

namespace warplint {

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
    : Ctx(Ctx), Given(std::move(Options)),
      Code(Ctx, Given.Table, Given.Wanted) {
  CurrentTarget = targetOf(Ctx);
  runOnLargeStack([&] { Host.emplace(Code, Given); });
}

Analysis::~Analysis() = default;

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
    SmallVector<BlockShape, 1> Done;
    for (const auto &[Contract, Shape, Sites] : Host->of(Root, WholeWarps)) {
      // A promise must hold for any arguments.
      const bool Starts = WholeWarps && isKernel(Root);
      if (!Starts && is_contained(Done, Shape))
        continue;
      Done.push_back(Shape);
      Interpreter Device(Code, Shape, Observers, Kept);
      if (Starts)
        Device.run(Root, valuesOf(Root, Contract, Shape));
      else
        Device.run(Root);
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

const KernelSearch &Analysis::search() {
  if (!Searched)
    runOnLargeStack([&] {
      Searched =
          std::make_unique<KernelSearch>(Code, facts(), *Host, Given.Memory);
    });
  return *Searched;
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
  if (target().IsAmd)
    return {};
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
