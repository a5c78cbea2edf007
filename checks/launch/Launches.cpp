#include "launch/Launches.h"
#include "model/DeviceCode.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace llvm;

namespace warplint {

void KernelLaunches::add(const BlockShape &Shape,
                         ArrayRef<LaunchArgument> Passed) {
  if (Shapes.empty())
    Arguments.assign(Passed.begin(), Passed.end());
  Arguments.truncate(std::min(Arguments.size(), Passed.size()));
  for (auto [Common, Own] : zip(Arguments, Passed)) {
    Common.Alignment = std::min(Common.Alignment, Own.Alignment);
    if (Common.Tried != Own.Tried)
      Common.Tried.reset();
  }
  if (!is_contained(Shapes, Shape))
    Shapes.push_back(Shape);
}

/// The greatest value that the conditions around a launch allow \p Argument, if
/// a size that is made up could exceed it.
static std::optional<int64_t> smallLimit(const State &Now,
                                         const Value &Argument) {
  int64_t Most = INT64_MAX;
  Now.forEachFact([&](const Comparison &Fact, bool Outcome, const Guard &) {
    const bool IsLeft = Fact.Left.Number == Argument.Number;
    const auto Bound = (IsLeft ? Fact.Right : Fact.Left).asConstant();
    if (Bound && *Bound >= 0 && !Fact.IsReal &&
        (IsLeft || Fact.Right.Number == Argument.Number) &&
        Outcome == (Fact.IsEquality || IsLeft))
      Most = std::min(Most, *Bound - (IsLeft && !Fact.IsEquality));
  });
  if (Most > int64_t(MaxBlockSize))
    return std::nullopt;
  return Most;
}

void LaunchFinder::onLaunch(const State &Now, const LaunchEvent &Launch) {
  BlockShape Shape{Launch.BlockSize, Launch.IsListed};
  Shape.limitTo(MaxBlockSize);
  SmallVector<LaunchArgument> Passed;
  for (const Value &V : Launch.Arguments) {
    LaunchArgument &Own = Passed.emplace_back();
    if (V.Members)
      continue;
    Own.Tried = V.asConstant();
    if (Own.Tried)
      continue;
    Own.Alignment = std::min(Now.Here.Divisible.factor(V).Known.alignment(),
                             Log2_32(MaxBlockSize));
    if (const auto Limit = smallLimit(Now, V))
      Own.Tried = *Limit >> Own.Alignment << Own.Alignment;
  }
  for (const Place &P : Launch.Kernel.places())
    if (P.Where == Place::Function)
      Kernels[followedDefinition(cast<FunctionDecl>(P.Decl))].add(Shape,
                                                                  Passed);
}

static std::optional<int64_t> threadCount(const Expr *E,
                                          const ASTContext &Ctx) {
  const double Count = constantValue(E, Ctx).value_or(0);
  if (Count < 1)
    return std::nullopt;
  return int64_t(std::min<double>(Count, MaxBlockSize));
}

std::optional<BlockShape> declaredShape(const FunctionDecl *Kernel) {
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

} // namespace warplint
