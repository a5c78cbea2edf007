// warp-divergent-barrier: a block's barrier that only some threads reach.
#include "WarpCheck.h"
#include "Wording.h"
#include "facts/Barriers.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// Whether whole warps pass a barrier and return, and the others pass one after
/// the if. That is how warps are given different jobs.
bool meetsAfterReturn(const SyncFault &Fault, ArrayRef<const SyncFault *> All) {
  return isa<IfStmt>(Fault.Construct) && !Fault.Jump &&
         !Fault.Gate.variesIn(Warp) && any_of(All, [&](const SyncFault *Other) {
           return Other->Construct == Fault.Construct && Other->Jump;
         });
}

class DivergentBarrierCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    // One exit is reported at the first barrier after it.
    DenseSet<const Stmt *> Exits;
    const auto Faults = facts().get<BarrierFacts>().faultsIn(In.Function);
    for (const SyncFault *Fault : Faults)
      if (Fault->What != SyncFault::Exited ||
          Exits.insert(Fault->Construct).second)
        inspectFault(*Fault, Faults);
  }

  void inspectFault(const SyncFault &Fault, ArrayRef<const SyncFault *> All) {
    const Stmt *Call = Fault.Calls.front();
    const StringRef Subject =
        Fault.Calls.size() > 1 ? "the barrier in this call" : "this barrier";
    const StringRef Group = Fault.Primitive.Group == Grid  ? "grid"
                            : Fault.Primitive.SpansCluster ? "cluster"
                            : Fault.Expected && Fault.Gate.variesIn(Warp)
                                ? "warp"
                                : "block";
    Finding Result{Category::Bug, Call->getBeginLoc(), Call->getSourceRange()};
    StringRef Remedy;
    if (Fault.What == SyncFault::Exited) {
      Result.Given.IsHarmless =
          Fault.Primitive.Group != Grid || !Fault.Gate.variesIn(Grid);
      Result.Message = formatv(
          "some threads of the {0} exit before {1}{2}", Group, Subject,
          Result.isWarning() ? ", which can hang"
          : target().IsAmd
              ? "; AMD hardware does not wait for warps that have ended, but "
                "what they would have written is missing"
              : "; NVIDIA hardware does not wait for them, but what they "
                "would have written is missing");
    } else if (Fault.What == SyncFault::TooFew ||
               Fault.What == SyncFault::AbsentWarps) {
      Result.Message = formatv(
          "{0} waits for {1} threads, but only {2} can reach it, so it hangs",
          Subject, Fault.Expected.value_or(Fault.Primitive.TileSize),
          Fault.Available);
      Remedy = "let all of those threads reach it, or wait for fewer";
    } else if (Fault.What == SyncFault::EachArm ||
               meetsAfterReturn(Fault, All)) {
      Result.Given.IsHarmless = true;
      Result.Message =
          formatv("the warps of a block meet at {0} and at one in the other "
                  "arm; this works only while both arms pass equally many",
                  Subject);
    } else if (Fault.What == SyncFault::UnevenLoop) {
      Result.Message = formatv("the threads of a {0} reach {1} a different "
                               "number of times, which can hang or race",
                               Group, Subject);
      if (!Fault.Gate.perThread() && Fault.Holder->isDependentContext() &&
          Fault.Assumes.empty())
        Result.Given.assume("the template's arguments leave the loop's bound "
                            "no multiple of its step");
      Remedy = "run the loop equally often in all threads, and guard the work "
               "inside it";
    } else {
      Result.Message = formatv(
          "only some threads of a {0} reach {1}, which can hang or race", Group,
          Subject);
      Remedy = "move the barrier to where all threads pass, and guard only the "
               "work around it";
    }
    explainSplit(Fault, Result);
    if (!Remedy.empty())
      Result.note(Fault.Construct->getBeginLoc(), Remedy);
    report(std::move(Result), Fault.Construct->getBeginLoc());
  }
};

const RegisterCheck<DivergentBarrierCheck>
    DivergentBarrierEntry("warp-divergent-barrier",
                          "only some threads reach a block's barrier");

} // namespace
} // namespace warplint
