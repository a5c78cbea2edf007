#include "facts/Launches.h"
#include "model/DeviceCode.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace llvm;

namespace warplint {

void KernelLaunches::add(const BlockShape &Shape, ArrayRef<Value> Passed) {
  if (Shapes.empty())
    for (const Value &V : Passed)
      Arguments.push_back({uint8_t(Log2_32(MaxBlockSize)), V.asConstant()});
  Arguments.truncate(std::min(Arguments.size(), Passed.size()));
  for (auto [Common, V] : zip(Arguments, Passed)) {
    Common.Alignment =
        V.asConstant() || V.Members
            ? 0
            : std::min<unsigned>(Common.Alignment, V.Known.alignment());
    if (V.Members || Common.Tried != V.asConstant())
      Common.Tried.reset();
  }
  if (!is_contained(Shapes, Shape))
    Shapes.push_back(Shape);
}

void LaunchFinder::onLaunch(const State &, const LaunchEvent &Launch) {
  BlockShape Shape{Launch.BlockSize};
  Shape.limitTo(MaxBlockSize);
  for (const Place &P : Launch.Kernel.places())
    if (P.Where == Place::Function)
      Kernels[userDefinition(cast<FunctionDecl>(P.Decl))].add(Shape,
                                                              Launch.Arguments);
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
