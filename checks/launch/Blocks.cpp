#include "launch/Blocks.h"
#include "launch/Launches.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// The shapes to try where the launch is not known, in a line and in a plane.
constexpr Dimensions Lines[] = {{256, 1, 1}, {128, 1, 1}, {64, 1, 1},
                                {32, 1, 1},  {16, 1, 1},  {8, 1, 1}};
constexpr Dimensions Planes[] = {{32, 8, 1}, {16, 16, 1}, {32, 4, 1},
                                 {32, 2, 1}, {8, 8, 1},   {4, 4, 1},
                                 {2, 2, 1}};

/// The greatest template argument of \p Kernel that is two warps or more, and
/// whole ones; zero if there is none.
static int64_t templateSize(const FunctionDecl *Kernel) {
  int64_t Most = 0;
  if (const TemplateArgumentList *All = Kernel->getTemplateSpecializationArgs())
    for (const TemplateArgument &One : All->asArray())
      if (One.getKind() == TemplateArgument::Integral)
        if (const int64_t Size = One.getAsIntegral().tryExtValue().value_or(0);
            Size > warpSize() && Size <= MaxBlockSize && Size % warpSize() == 0)
          Most = std::max(Most, Size);
  return Most;
}

Dimensions nearestBlock(Dimensions Wanted, const FunctionDecl *Kernel,
                        const BlockShape &Shape) {
  for (auto [Size, Allowed] : zip(Wanted, Shape.Size))
    Size = std::clamp<int64_t>(
        alignTo(Size, uint64_t(1) << std::min(Allowed.alignment(), 10U)),
        Allowed.Lo, Allowed.Hi);
  for (unsigned D : {2, 1, 0})
    while (Wanted[0] * Wanted[1] * Wanted[2] >
               std::min<int64_t>(Shape.mostThreads(), launchBound(Kernel)) &&
           Wanted[D] / 2 >= Shape.Size[D].Lo)
      Wanted[D] /= 2;
  return Wanted;
}

SmallVector<Dimensions> usualBlocks(const FunctionDecl *Kernel,
                                    const BlockShape &Shape) {
  const bool IsPlane = Shape.Size[1].Hi > 1;
  SmallVector<Dimensions> Shapes(IsPlane ? ArrayRef(Planes) : ArrayRef(Lines));
  // A template may well be made for a block of that size, and no larger.
  if (const int64_t Size = templateSize(Kernel);
      Size && !IsPlane && Size < Shapes.front()[0])
    Shapes.front() = {Size, 1, 1};
  // A kernel that declares a limit is mostly launched at it.
  if (const int64_t Bound = launchBound(Kernel); Bound < MaxBlockSize)
    Shapes.insert(Shapes.begin(),
                  IsPlane
                      ? Dimensions{warpSize(),
                                   std::max<int64_t>(Bound / warpSize(), 1), 1}
                      : Dimensions{Bound, 1, 1});

  SmallVector<Dimensions> Allowed;
  for (const Dimensions &Wanted : Shapes)
    if (const Dimensions Block = nearestBlock(Wanted, Kernel, Shape);
        !is_contained(Allowed, Block))
      Allowed.push_back(Block);
  return Allowed;
}

Dimensions oddBlockLike(Dimensions Block, unsigned Axis) {
  Block[Axis] = Axis ? 3 : 3 * warpSize();
  return Block;
}

SmallVector<Dimensions> smallerBlocks(const Dimensions &Block, bool SuitsWarp,
                                      const FunctionDecl *Kernel,
                                      const BlockShape &Shape) {
  const int64_t Fewest = SuitsWarp ? warpSize() : 2 * warpSize();
  SmallVector<Dimensions> Wanted{
      {std::min(Block[0], Fewest),
       std::clamp<int64_t>(Fewest / Block[0], 1, Block[1]), 1}};
  if (Block[1] > 1)
    Wanted.push_back({8, 8, 1});
  SmallVector<Dimensions> Allowed;
  for (const Dimensions &One : Wanted)
    if (const Dimensions Near = nearestBlock(One, Kernel, Shape);
        Near != Block && !is_contained(Allowed, Near))
      Allowed.push_back(Near);
  return Allowed;
}

std::string spell(const Dimensions &Size) {
  return itostr(Size[0]) +
         (Size[1] * Size[2] > 1 ? "x" + itostr(Size[1]) : "") +
         (Size[2] > 1 ? "x" + itostr(Size[2]) : "");
}

} // namespace warplint
