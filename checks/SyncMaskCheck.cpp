// warp-sync-mask: a lane mask that does not match the lanes that arrive.
#include "WarpCheck.h"
#include "Wording.h"
#include "facts/Masks.h"
#include "llvm/Support/Format.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

FormattedNumber spellMask(LaneMask Mask) {
  return format_hex(Mask, 2 + warpSize() / 4);
}

class SyncMaskCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    // Lanes that jump away are missed at the first call after that.
    DenseSet<const Stmt *> Causes;
    auto Faults = facts().get<MaskFacts>().faultsIn(In.Function);
    // The rest of the round comes before the start of the next.
    stable_sort(Faults, [](auto *A, auto *B) { return A->Jump && !B->Jump; });
    for (const SyncFault *Fault : Faults) {
      const bool Leaves = Fault->What == SyncFault::UnevenLoop;
      if (Leaves && Causes.contains(Fault->Construct))
        continue;
      const bool Jumps =
          Fault->What == SyncFault::Exited || (Leaves && Fault->Jump);
      if (!Jumps || Causes.insert(Fault->Construct).second)
        inspectFault(*Fault, In);
    }
  }

  static std::pair<std::string, StringRef> wording(const SyncFault &Fault,
                                                   const FunctionText &In) {
    const auto *Choice = dyn_cast_or_null<ConditionalOperator>(Fault.Construct);
    const StringRef Macro = Choice ? In.macroAt(Choice->getQuestionLoc()) : "";
    if (Fault.Primitive.NeedsAll)
      return {
          formatv(
              "this needs all {0} threads of a {1} together, but {2}, "
              "which can hang or give undefined values",
              Fault.Primitive.TileSize,
              Fault.Primitive.TileSize > warpSize() ? "warp group" : "warp",
              Fault.What == SyncFault::Exited ? "some may have run out of work"
              : Fault.What == SyncFault::UnevenLoop ? "some have left the loop"
                                                    : "only some reach it"),
          "let all of them run it, and guard only what they load or store"};
    switch (Fault.What) {
    case SyncFault::Exited:
      return {"this shuffle can read a lane that has exited, which gives an "
              "undefined value",
              "keep all lanes until after the shuffle, and give the spare ones "
              "a neutral value"};
    case SyncFault::MissingLanes:
      if (!Fault.Mask)
        return {"all lanes make this call, but the mask has only those that "
                "passed the ballot",
                "guard the call with the ballot's condition, or give it the "
                "full mask"};
      return {formatv("the mask {0} leaves out lanes that make this call",
                      spellMask(*Fault.Mask)),
              "name each calling lane in the mask, or keep the others away"};
    case SyncFault::StaleMask:
      return {"the mask was taken before the loop, and names lanes that have "
              "left it",
              "take the mask again in each round, with __ballot_sync"};
    case SyncFault::OtherBallot:
      return {"the mask names lanes that a later condition keeps away",
              "ballot the condition that guards this call"};
    case SyncFault::ActiveMask:
      return {"__activemask() gives the lanes that happen to run together, not "
              "those that this call reads from",
              "take the mask with __ballot_sync before the lanes split"};
    case SyncFault::AbsentLane:
      return {"this shuffle reads lanes that the block or the mask does not "
              "have, and their undefined values reach a result",
              "use what it returns only where the source lane exists, or round "
              "the block up to whole warps"};
    case SyncFault::UnevenLoop:
      return {"the mask names lanes that have left the loop, which can hang or "
              "give undefined values",
              "run the loop equally often in all lanes, or take the mask in "
              "each round with __ballot_sync"};
    case SyncFault::Skipped:
    case SyncFault::EachArm:
    case SyncFault::AbsentWarps:
    case SyncFault::TooFew:
      break;
    }
    if (!Macro.empty())
      return {
          formatv("'{0}' repeats this call in only some lanes, but its mask "
                  "names them all",
                  Macro),
          "make the call once, into a variable"};
    return {"the mask names lanes that do not reach this call, which can hang "
            "or give undefined values",
            "move the call to where all lanes pass, or take the mask from "
            "__ballot_sync of the condition"};
  }

  void inspectFault(const SyncFault &Fault, const FunctionText &In) {
    const Stmt *Call = Fault.Calls.front();
    auto [Message, Remedy] = wording(Fault, In);
    Finding Result{Category::Bug, Call->getBeginLoc(), Call->getSourceRange(),
                   Message};
    Result.Given.IsHarmless = Fault.What == SyncFault::Exited;
    if (Fault.MaskSource)
      Result.note(Fault.MaskSource->getBeginLoc(), "the mask is taken here");
    if (Fault.Arriving && Fault.Mask)
      Result.note(Result.Loc,
                  formatv("in {0}, the lanes that arrive are {1}",
                          Fault.WarpIndex ? "warp " + utostr(Fault.WarpIndex)
                                          : "the first warp",
                          spellMask(*Fault.Arriving)));
    if (Fault.Use)
      Result.note(Fault.Use->getBeginLoc(), "such a value is stored here");
    explainSplit(Fault, Result);
    Result.note(Result.Loc, Remedy);
    report(std::move(Result),
           Fault.Construct ? Fault.Construct->getBeginLoc() : SourceLocation());
  }
};

const RegisterCheck<SyncMaskCheck>
    SyncMaskEntry("warp-sync-mask",
                  "a lane mask does not match the lanes that arrive");

} // namespace
} // namespace warplint
