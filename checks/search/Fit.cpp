#include "search/Fit.h"
#include "search/Faults.h"
#include "search/TailGuards.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

static std::optional<Misfit> checkSharedBytes(const Trial &Made) {
  const LaunchSpace &Space = *Made.Given.Space;
  const unsigned Position = Space.Given.Sizes[Contract::SharedBytes];
  if (!Made.Run.Furthest || !Position || !Made.Given.IsAllowed)
    return std::nullopt;
  const Fault &Last = *Made.Run.Furthest;
  const int64_t Given = Made.Given.Values[Position],
                Needed = Last.offset() + Last.Access.Bytes;
  const Unknowns Sizes = Space.unknownsOf(Position);
  // With no bytes at all, any access is too far. Other unknowns may be related
  // to the bytes in a way that is not seen.
  if (Needed <= Given ||
      ((Sizes || Given) && unknownsBehind(Made, Last.Access) != Sizes))
    return std::nullopt;
  const auto Positions = Space.positionsOf(Sizes);
  if (Sizes && (Made.Given.How != Sizing::Ordinary ||
                any_of(Positions, [&](unsigned One) {
                  return Made.Given.Values[One] != Made.Given.threads();
                })))
    return std::nullopt;
  // A launch with none may rule the arm out by an argument that is not seen.
  const bool IsGuarded =
      !Given && unknownsIn(Last.Access.Control & ~Last.Access.Selecting) &
                    Space.switches();
  const Witness Side =
      witnessOf(Made, Last.Access, Last.Thread, Last.Access.Where[Last.Thread]);
  Misfit Own{Misfit::SharedBytes,
             {},
             Side.At,
             Given,
             Needed,
             formatv("{0} {1}s {2}", Side.Thread, Side.verb(), Side.Cell),
             Space.spell(Sizes, Made.Given)};
  if (IsGuarded)
    Own.Assumes = Space.spell(
        unknownsIn(Last.Access.Control) & Space.switches(), Made.Given);
  else if (Positions.size() > 1)
    Own.Assumes = std::exchange(Own.Sizes, "");
  return Own;
}

/// By the one guard that the kernel has along an axis.
static std::optional<Misfit> checkGrid(const Trial &First, const Trial &Made) {
  const LaunchSpace &Space = *Made.Given.Space;
  if (!Made.Given.IsAllowed || !Space.isBlockKnown() ||
      (First.Run.Used | Made.Run.Used) & UsesGridSize ||
      any_of(make_second_range(First.Run.Decisions), [](const Decision &One) {
        return isLoop(One.Construct) && One.From & UsesAnyBlockIndex;
      }))
    return std::nullopt;
  const SmallVector<TailGuard> Guards = tailGuardsOf(First);
  for (const TailGuard &Guard : Guards) {
    const unsigned Axis = Guard.Axis;
    const Unknowns Sizes = Space.unknownsOfGrid(Axis);
    if (count_if(Guards,
                 [&](const TailGuard &Other) { return Other.Axis == Axis; }) !=
            1 ||
        unknownsIn(Guard.Truth.From) != Sizes ||
        (Sizes && (!isPowerOf2_64(Sizes) || Made.Given.How != Sizing::Ragged)))
      continue;
    const int64_t Blocks = Made.Given.Grid[Axis],
                  Needed = Guard.countBlocks(Made.Given),
                  Width = Made.Given.Block[Axis];
    Misfit Result{Needed > Blocks ? Misfit::ShortGrid : Misfit::LongGrid,
                  {},
                  Guard.Truth.Origin->At,
                  Blocks,
                  Needed,
                  Guards.size() > 1 ? std::string(" along ") + "xyz"[Axis] : "",
                  Space.spell(Sizes, Made.Given)};
    Result.Covered = Blocks * Width;
    // A block for each element, where a thread was meant.
    if (Width >= warpSize() / 4 && Blocks > Width &&
        std::abs(Needed - int64_t(divideCeil(Blocks, Width))) <= 1)
      return Result;
    if (Needed <= Blocks || Needed >= target().MaxGridSize[Axis] / Width)
      continue;
    // A guard may also hold a limit that the work stays below.
    const bool IsAllocated =
        any_of(make_second_range(Made.Run.Buffers), [&](const Region &Buffer) {
          return !Buffer.Variable && unknownsIn(Buffer.From) == Sizes &&
                 Buffer.Bytes >= (Needed - 1) * Width * BankBytes;
        });
    if (Needed > Blocks + 1 && (!IsAllocated || Guards.size() > 1))
      Result.Assumes = "the guard's bound is the number of elements";
    return Result;
  }
  return std::nullopt;
}

/// Whether the bound of a loop with a barrier is halved from round to round.
static const Expr *halvingTest(const Trial &Made) {
  for (const auto &[Where, One] : Made.Run.Decisions)
    if (isLoop(One.Construct) && Where.second == 1 &&
        !(One.From & (Inexact | Selects)) &&
        contains(One.Construct, [](const Stmt *S) {
          const auto *Op = dyn_cast<CompoundAssignOperator>(S);
          return Op &&
                 is_contained({BO_DivAssign, BO_ShrAssign}, Op->getOpcode());
        }))
      return Where.first;
  return nullptr;
}

/// A cell that one step has written for all threads, and that nothing reads,
/// though the cells around it are summed up.
static std::optional<Misfit> checkHalves(const Trial &Made) {
  const Expr *Test = halvingTest(Made);
  if (!Test || Made.Run.WasCut || Made.Run.Misfits ||
      isPowerOf2_32(Made.Given.threads()) || !Made.Run.Unplaced.empty() ||
      !Made.Run.WhyStopped.empty())
    return std::nullopt;
  const SourceManager &SM =
      Made.Given.Space->Root->getASTContext().getSourceManager();
  const Stmt *Loop = Made.Run.Decisions.find({Test, 1})->second.Construct;
  DenseSet<int64_t> ReadLater;
  for (const Event &Step : reverse(Made.Run.Events)) {
    if (!Step.isShared())
      continue;
    std::optional<unsigned> Loser;
    const bool IsInLoop = SM.isPointWithin(
        SM.getFileLoc(Step.At->getBeginLoc()),
        SM.getFileLoc(Loop->getBeginLoc()), SM.getFileLoc(Loop->getEndLoc()));
    forEachThread(Step.Threads, [&](unsigned T) {
      if (Step.reads())
        ReadLater.insert(Step.Where[T]);
      else if (IsInLoop && T && !ReadLater.contains(Step.Where[T]) &&
               Step.Threads.contains(T - 1) &&
               ReadLater.contains(Step.Where[T - 1]) &&
               !Step.Threads.contains(T + 1))
        Loser = T;
    });
    if (Loser)
      return Misfit{Misfit::OddHalves,
                    {},
                    Test,
                    Made.Given.threads(),
                    0,
                    witnessOf(Made, Step, *Loser, Step.Where[*Loser]).Cell};
  }
  return std::nullopt;
}

std::vector<Misfit> findMisfits(Trials &Runs, const KernelLaunch &Launch) {
  std::vector<Misfit> All;
  if (Launch.Sites.empty())
    return All;
  auto Add = [&](std::optional<Misfit> One) {
    if (!One ||
        any_of(All, [&](const Misfit &Old) { return Old.Is == One->Is; }))
      return;
    One->Sites = Launch.Sites;
    All.push_back(std::move(*One));
  };
  const SmallVector<const Trial *> Exploring = Runs.exploring();
  const Trial &First = *Exploring.front();
  for (const Trial *Made : Exploring) {
    Add(checkSharedBytes(*Made));
    Add(checkGrid(First, *Made));
  }
  if (Runs.Space.isBlockKnown()) {
    Add(checkHalves(First));
  } else if (const auto Odd =
                 halvingTest(First) ? inOddBlock(Runs) : std::nullopt) {
    std::optional<Misfit> Halves = checkHalves(Runs.run(*Odd));
    if (Halves)
      Halves->Assumes = "a block has " + spell(Odd->Block) + " threads";
    Add(std::move(Halves));
  }
  return All;
}

} // namespace warplint
