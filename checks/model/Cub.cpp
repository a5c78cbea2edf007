// Which of CUB's collectives make threads wait, and which use their storage.
// The rows follow the source of CUB 3.0, in cub/block and cub/warp.
#include "model/Primitives.h"
#include "model/Syntax.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace llvm;

namespace warplint {

using P = Primitive;

/// Each thread works for itself.
static PrimitiveCall alone() { return {P::PerThread, Block}; }

static PrimitiveCall waitsFor(Scope Group, std::optional<Scope> Storage) {
  PrimitiveCall Result{P::PerThread, Group, true, false,
                       Group == Warp ? warpSize() : 0};
  Result.Storage = Storage;
  return Result;
}

/// The first three algorithms of a load or a store go straight to the
/// registers. The fifth, WARP_TRANSPOSE, keeps within each warp; but a store
/// with a count of valid items passes that count through the storage.
static PrimitiveCall classifyTransfer(const CXXMethodDecl *Method,
                                      bool IsStore) {
  constexpr int64_t Transpose = 3, WarpTranspose = 4;
  const int64_t Algorithm = templateNumber(Method->getParent(), 3).value_or(0);
  if (Algorithm < Transpose)
    return alone();
  if (Algorithm != WarpTranspose)
    return waitsFor(Block, Block);
  return waitsFor(IsStore && Method->getNumParams() > 2 ? Block : Warp, Warp);
}

/// The first algorithm sorts, and the second uses atomics.
static PrimitiveCall classifyHistogram(const CXXRecordDecl *Class,
                                       StringRef Name) {
  const bool Sorts = templateNumber(Class, 4) == 0;
  if (Name == "InitHistogram" || (Name == "Composite" && !Sorts))
    return alone();
  return waitsFor(Block, Sorts ? std::optional(Block) : std::nullopt);
}

/// BlockMergeSort and WarpMergeSort share a base, whose last argument is the
/// class that synchronises for it.
static PrimitiveCall classifyMergeSort(const CXXRecordDecl *Base,
                                       StringRef Name) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Base);
  if (!Instance || !Name.ends_with("Sort"))
    return alone();
  const TemplateArgument &Last = Instance->getTemplateArgs().asArray().back();
  if (Last.getKind() != TemplateArgument::Type ||
      identifierOf(Last.getAsType()->getAsCXXRecordDecl()) != "WarpMergeSort")
    return waitsFor(Block, Block);
  return templateNumber(Base, 2) == warpSize() ? waitsFor(Warp, std::nullopt)
                                               : PrimitiveCall{P::PerThread};
}

static std::optional<PrimitiveCall>
classifyBlockMethod(const CXXMethodDecl *Method, StringRef Name) {
  const CXXRecordDecl *Parent = Method->getParent();
  const StringRef Class = identifierOf(Parent);
  if (Class == "BlockLoad" || Class == "BlockStore")
    return classifyTransfer(Method, Class == "BlockStore");
  if (Class == "BlockHistogram")
    return classifyHistogram(Parent, Name);
  if (Class == "BlockMergeSortStrategy")
    return classifyMergeSort(Parent, Name);
  // Its constructor has the barrier.
  if (Class == "BlockRunLengthDecode")
    return alone();
  if (Class == "BlockExchange" && Name.contains("WarpStriped") &&
      !templateNumber(Parent, 3).value_or(0))
    return waitsFor(Warp, Warp);
  if (is_contained({"BlockAdjacentDifference", "BlockDiscontinuity",
                    "BlockExchange", "BlockRadixRank", "BlockRadixRankMatch",
                    "BlockRadixRankMatchEarlyCounts", "BlockRadixSort",
                    "BlockReduce", "BlockScan", "BlockShuffle"},
                   Class))
    return waitsFor(Block, Block);
  return std::nullopt;
}

PrimitiveCall classifyCub(const FunctionDecl *Callee, StringRef Name) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  const StringRef Class = Method ? identifierOf(Method->getParent()) : "";
  if (Method && !Method->isStatic())
    if (const auto Known = classifyBlockMethod(Method, Name))
      return *Known;
  if (is_contained({"WarpReduce", "WarpScan"}, Class) && !Method->isStatic() &&
      templateNumber(Method->getParent(), 1) == warpSize())
    return {P::PerThread, Warp, true, false, warpSize()};
  if (const TemplateArgumentList *Given =
          Callee->getTemplateSpecializationArgs();
      Name == "ShuffleIndex" && Given &&
      Given->get(0).getKind() == TemplateArgument::Integral &&
      Given->get(0).getAsIntegral() == warpSize())
    return {P::Broadcast, Warp};
  if (Class.starts_with("Warp") || Name.starts_with("Shuffle") ||
      Name == "LaneId" || Name.starts_with("LaneMask") || Name == "RowMajorTid")
    return {P::PerThread};
  if (Name == "CTA_SYNC")
    return {P::Barrier, Block, true};
  // Function objects such as Sum.
  return {Method && Name.empty() && Method->getParent()->isEmpty() &&
                  !mentionsUserClass(Method)
              ? P::Pure
              : P::Opaque};
}

std::optional<Scope> totalledOver(const ParmVarDecl *Parameter) {
  if (Parameter->getName() == "block_aggregate")
    return Block;
  const auto *Method = dyn_cast<CXXMethodDecl>(Parameter->getDeclContext());
  if (Parameter->getName() == "warp_aggregate" && Method &&
      templateNumber(Method->getParent(), 1) == warpSize())
    return Warp;
  return std::nullopt;
}

} // namespace warplint
