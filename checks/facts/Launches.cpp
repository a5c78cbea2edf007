#include "facts/Launches.h"
#include "model/DeviceCode.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace llvm;

namespace warplint {

void KernelLaunches::add(const BlockShape &Shape, ArrayRef<Value> Arguments) {
  Alignments.resize(Shapes.empty()
                        ? Arguments.size()
                        : std::min(Alignments.size(), Arguments.size()),
                    Log2_32(MaxBlockSize));
  for (auto [Bits, V] : zip(Alignments, Arguments))
    Bits = V.asConstant() || V.Members
               ? 0
               : std::min<unsigned>(Bits, V.Known.alignment());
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
