#include "facts/Analysis.h"
#include "engine/Interpreter.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/thread.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// A kernel with more launch shapes is analysed once, for their union.
constexpr size_t MaxShapes = 4;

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

Analysis::Analysis(ASTContext &Ctx, std::optional<BlockShape> Given)
    : Ctx(Ctx), Code(Ctx), Given(Given) {
  runOnLargeStack([&] { findLaunches(); });
}

void Analysis::findLaunches() {
  Facts Ignored;
  for (const auto &[F, Info] : Code.functions()) {
    if (!Info.Launches || F->isDependentContext() ||
        (Info.Called && !Info.AddressTaken && !isKernel(F)))
      continue;
    Interpreter Host(Code, BlockShape::any(), Ignored, &Launches);
    Host.run(F);
    for (const FunctionDecl *Lost : make_first_range(Host.GivenUp))
      for (const FunctionDecl *Kernel : Code.reachableFrom(Lost))
        if (isKernel(Kernel))
          Launches[Kernel].add(BlockShape::any());
  }
}

static int64_t launchBound(const FunctionDecl *Kernel) {
  const auto *Bounds = Kernel->getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds || Bounds->getMaxThreads()->isValueDependent())
    return MaxBlockSize;
  auto Bound =
      Bounds->getMaxThreads()->getIntegerConstantExpr(Kernel->getASTContext());
  return Bound && *Bound > 0 ? int64_t(Bound->getLimitedValue(MaxBlockSize))
                             : MaxBlockSize;
}

SmallVector<BlockShape, 1> Analysis::shapesOf(const FunctionDecl *Root,
                                              bool WholeWarps) const {
  SmallVector<BlockShape, 1> Shapes = Launches.lookup(Root).Shapes;
  if (Shapes.empty() || Code.info(Root).AddressTaken)
    Shapes.push_back(BlockShape::any());
  if (Shapes.size() > MaxShapes) {
    for (const BlockShape &Other : drop_begin(Shapes))
      Shapes.front().join(Other);
    Shapes.truncate(1);
  }
  for (BlockShape &Shape : Shapes) {
    if (Given && Shape.Size[0].Lo != Shape.Size[0].Hi)
      Shape = *Given;
    Shape.limitTo(launchBound(Root));
    if (!Code.info(Root).ReadsOtherDimensions)
      Shape.assumeOneDimension();
    if (WholeWarps)
      Shape.assumeWholeWarps();
  }
  return Shapes;
}

std::unique_ptr<Facts> Analysis::analyse(bool WholeWarps) {
  auto Out = std::make_unique<Facts>();
  DenseSet<const FunctionDecl *> Abandoned;
  auto Abandon = [&](const FunctionDecl *Root, StringRef Reason) {
    GivenUp.try_emplace(Root, Reason);
    for (const FunctionDecl *F : Code.reachableFrom(Root)) {
      if (!Abandoned.insert(F).second)
        continue;
      Out->Functions.insert(F);
      const Step *Why = new (Out->Steps)
          Step{Step::Opaque, Root->getLocation(), Root, Reason, nullptr};
      walk(F, [&](const Stmt *S) {
        if (const auto *E = dyn_cast<Expr>(S))
          Out->Values[E].join({0, scopesFrom(Warp), Dependence::None, Why});
        return true;
      });
    }
  };
  auto Run = [&](const FunctionDecl *Root) {
    SmallVector<uint8_t> Alignments;
    if (WholeWarps && !Code.info(Root).AddressTaken)
      Alignments = Launches.lookup(Root).Alignments;
    for (const BlockShape &Shape : shapesOf(Root, WholeWarps)) {
      Interpreter Device(Code, Shape, *Out);
      Device.run(Root, Alignments);
      for (const auto &[F, Reason] : Device.GivenUp)
        Abandon(F, Reason);
    }
  };

  for (const FunctionDecl *F : make_first_range(Code.functions()))
    if (isKernel(F))
      Run(F);
  for (const auto &[F, Info] : Code.functions()) {
    bool Exported = !WholeWarps && isRelocatable(Ctx) &&
                    F->isExternallyVisible() && !F->isInlined() &&
                    !F->isTemplateInstantiation();
    if (isDeviceFunction(F) && !isKernel(F) &&
        (Exported || isa<CXXDestructorDecl>(F) ||
         (Info.AddressTaken && !WholeWarps) ||
         (!Info.Called && !Out->Functions.contains(F))))
      Run(F);
  }
  // Callers come after their callees, so these start from the outside.
  for (const FunctionDecl *F : reverse(make_first_range(Code.functions())))
    if (isDeviceFunction(F) && !Out->Functions.contains(F))
      Run(F);
  return Out;
}

const Facts &Analysis::facts() {
  if (!Likely)
    runOnLargeStack([&] { Likely = analyse(true); });
  return *Likely;
}

std::vector<ConditionClass> Analysis::conditions() {
  if (!Strict)
    runOnLargeStack([&] { Strict = analyse(false); });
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

} // namespace warplint
