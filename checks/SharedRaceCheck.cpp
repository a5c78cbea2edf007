// warp-shared-race: two threads touch one cell of shared memory, one of them
// writes, and nothing orders them.
#include "WarpCheck.h"
#include "WitnessWording.h"
#include "fixes/Barrier.h"
#include "search/Search.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

bool usesStorage(const Race &One) {
  return One.First.verb() == "use" || One.Second.verb() == "use";
}

StringRef barrierFor(const Race &One) {
  return One.NeedsBlock ? "__syncthreads()" : "__syncwarp()";
}

const Stmt *statementOf(const Witness &Side, const FunctionText &In) {
  const Stmt *S = Side.At;
  while (isa_and_nonnull<Expr>(In.parent(S)))
    S = In.parent(S);
  return S;
}

/// Whether it is within a warp, on volatile memory, as was right before Volta.
/// Most releases of HIP have no __syncwarp(), so there any memory will do.
bool countsOnLockstep(const Race &One) {
  const auto *Cell = dyn_cast<Expr>(One.Second.At);
  return !One.NeedsBlock && !One.IsSimultaneous && Cell &&
         (target().IsAmd || Cell->getType().isVolatileQualified());
}

class SharedRaceCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    SmallVector<SmallVector<const Race *>> Chains;
    for (const Race &One : search().in(In.Function).Races) {
      auto *Chain = find_if(Chains, [&](ArrayRef<const Race *> Others) {
        return any_of(reverse(Others), [&](const Race *Other) {
          return belongTogether(One, *Other, In);
        });
      });
      (Chain == Chains.end() ? Chains.emplace_back() : *Chain).push_back(&One);
    }
    for (ArrayRef<const Race *> Chain : Chains)
      reportChain(Chain, In);
  }

  /// The steps of one reduction, each racing with the next, make one finding.
  /// So do the races on one array that no barrier can be placed for, and all
  /// that count on lockstep.
  static bool belongTogether(const Race &One, const Race &Other,
                             const FunctionText &In) {
    if (One.Shown.At == Other.Shown.At)
      return true;
    if (One.isAssumed() == Other.isAssumed() && countsOnLockstep(One) &&
        countsOnLockstep(Other))
      return true;
    if (One.Variable != Other.Variable || One.isAssumed() < Other.isAssumed())
      return false;
    if (!One.BarrierBefore && !Other.BarrierBefore)
      return !One.IsSimultaneous || One.isAssumed();
    return !One.NeedsBlock && !Other.NeedsBlock &&
           is_contained(
               {statementOf(One.First, In), statementOf(One.Shown, In)},
               statementOf(Other.Shown, In));
  }

  static std::string messageOf(const Race &One) {
    const std::string &Cell = One.Second.Cell, &Here = One.Second.Thread,
                      &There = One.First.Thread;
    const std::string Line = lineOf(One.First, One.Shown);
    if (usesStorage(One))
      return formatv(
          "'{0}' is used again here while threads may still {1} it on "
          "{2}; CUB needs a barrier around each use of its storage",
          One.Variable->getName(), One.First.verb(), Line);
    if (One.IsEarly)
      return formatv("{0} {1}s {2} here, but {3} for {4} on {5}", Here,
                     One.Second.verb(), Cell,
                     One.First.Is == simulation::Event::CopyStart
                         ? There + " has not waited"
                         : "has not waited",
                     One.First.Is == simulation::Event::CopyStart ? "its copy"
                     : One.First.verb() == "read"
                         ? "the copy from it that " + There + " starts"
                         : "the copy to it that " + There + " starts",
                     Line);
    if (One.IsSimultaneous)
      return formatv("{0} and {1} write different values to {2} here", There,
                     Here, Cell);
    return formatv("{0} {1}s {2} here while {3} may still {4} it{5} on {6}",
                   Here, One.Second.verb(), Cell, There, One.First.verb(),
                   One.First.Cell == Cell ? "" : ", as " + One.First.Cell + ",",
                   Line);
  }

  /// With its edits in the file of \p At.
  Fix fixOf(const Race &One, SourceLocation At, const FunctionText &In) {
    std::optional<FunctionText> Other;
    const FunctionText &Holder =
        One.BarrierIn == In.Function ? In : Other.emplace(One.BarrierIn);
    if (!In.SM.isWrittenInSameFile(
            In.SM.getFileLoc(At),
            In.SM.getFileLoc(One.BarrierBefore->getBeginLoc())))
      return Fix::withheld(Advice::Barrier,
                           "the barrier belongs in another file");
    return One.IsWithinStatement
               ? splitAtBarrier(One.BarrierBefore, One.First.At, One.Second.At,
                                barrierFor(One), Holder)
               : insertBarrier(One.BarrierBefore, barrierFor(One), Holder);
  }

  /// One fix for all, or none.
  std::optional<Fix> fixOf(ArrayRef<const Race *> Chain,
                           const FunctionText &In) {
    std::map<SourceLocation, FixItHint> Edits;
    for (const Race *One : Chain) {
      if (!One->BarrierBefore || One->isAssumed())
        return std::nullopt;
      if (One->Persists)
        return Fix::withheld(
            Advice::Barrier,
            "the two would still race with that barrier alone");
      Fix Part = fixOf(*One, Chain.front()->Shown.At->getBeginLoc(), In);
      if (Part.isWithheld())
        return Part;
      const FixItHint &New = Part.Edits.front();
      auto [Entry, IsFirst] =
          Edits.try_emplace(New.RemoveRange.getBegin(), New);
      FixItHint &Old = Entry->second;
      if (IsFirst || StringRef(Old.CodeToInsert).contains(New.CodeToInsert))
        continue;
      // A statement that is split can need a barrier in front of it too.
      if (One->IsWithinStatement)
        Old.RemoveRange = New.RemoveRange;
      Old.CodeToInsert.insert(One->IsWithinStatement ? Old.CodeToInsert.size()
                                                     : 0,
                              New.CodeToInsert);
    }
    Fix All{Advice::Barrier};
    append_range(All.Edits, make_second_range(Edits));
    All.Differs = InSynchronization;
    return All;
  }

  static std::string remedyOf(const Race &One, const FunctionText &In) {
    if (One.IsEarly)
      return formatv(
          "wait for the copy before this {0}; a barrier does not do that",
          One.Second.verb());
    if (target().IsAmd && countsOnLockstep(One))
      return "volatile, or __builtin_amdgcn_wave_barrier() between them, keeps "
             "the compiler from that";
    if (One.isAssumed() && !One.BarrierBefore && !One.IsSimultaneous)
      return formatv("they would need {0} between them", barrierFor(One));
    if (One.IsSimultaneous)
      return "let one thread write it, give each a cell of its own, or use an "
             "atomic";
    if (!One.BarrierBefore &&
        statementOf(One.First, In) == statementOf(One.Shown, In))
      return formatv("read into a variable, and write it in a later statement; "
                     "all threads must pass {0} after each of the two",
                     barrierFor(One));
    if (!One.BarrierBefore)
      return formatv(
          "they need {0} between them, but no place there is known to "
          "be reached by all of the threads",
          barrierFor(One));
    return formatv(
        "add {0} {1}{2}", barrierFor(One),
        One.IsWithinStatement ? "between this statement's read and its write"
                              : "before this statement",
        One.NeedsBlock ? "" : "; the lanes of a warp need not run in step");
  }

  void reportChain(ArrayRef<const Race *> Chain, const FunctionText &In) {
    const Race &One = *Chain.front();
    const Stmt *At = One.Shown.At;
    Finding Result = bugAt(One.Shown, messageOf(One));
    Result.Other = One.First.At->getBeginLoc();
    Result.Examples.push_back(One.First.Seen);
    Result.Given.assume(One.Assumes);
    if (!usesStorage(One))
      Result.Picture = pictureOf(One.First, One.Second);
    if (target().RunsInStep &&
        all_of(make_pointee_range(Chain), countsOnLockstep)) {
      Result.Given.IsHarmless = true;
      Result.note(Result.Loc,
                  target().IsAmd
                      ? "on AMD a warp runs in step, which orders them unless "
                        "the compiler moves one"
                      : "below sm_70 a warp runs in step, which orders them");
    }
    if (One.Second.At != At)
      Result.note(One.Second.At->getBeginLoc(),
                  formatv("the {0} is here", One.Second.verb()));
    showWay(One.Second, Result);
    if (!One.IsSimultaneous) {
      const bool IsRepeat = One.First.At == At && One.First.In == One.Second.In;
      Result.note(spelledPlaceOf(One.First),
                  formatv("the earlier {0} is here{1}", One.First.verb(),
                          IsRepeat ? ", in the round before" : ""));
      if (const SourceLocation Use = In.SM.getFileLoc(Result.Other);
          Use != spelledPlaceOf(One.First) &&
          Use != In.SM.getFileLoc(Result.Loc))
        Result.note(Use, "in this use of the macro");
      if (One.First.In != One.Second.In)
        showCalls(One.First, Result);
    }
    if (One.GuessedThreads && !usesStorage(One))
      Result.note(Result.Loc,
                  formatv("this takes a block of {0} threads, as the file does "
                          "not show its size",
                          One.GuessedThreads));
    Result.note(One.BarrierBefore ? One.BarrierBefore->getBeginLoc()
                                  : Result.Loc,
                remedyOf(One, In));
    SmallDenseSet<unsigned> Lines;
    for (const Race *Next : Chain) {
      const SourceLocation Loc = Next->Shown.At->getBeginLoc();
      if (Lines.insert(In.SM.getExpansionLineNumber(Loc)).second &&
          Next != &One)
        Result.note(Loc, "this access races too");
      Result.Causes.insert(Next->First.At->getBeginLoc());
      Result.Roots.insert(Next->Shown.root());
    }
    if (!target().IsAmd || One.NeedsBlock)
      Result.Rewritten = fixOf(Chain, In);
    // Races within a warp have one cause: the function counts on lockstep.
    const bool InStep = !One.NeedsBlock && !One.IsSimultaneous && !One.IsEarly;
    report(std::move(Result),
           InStep ? In.Function->getLocation() : SourceLocation());
  }
};

const RegisterCheck<SharedRaceCheck> SharedRaceEntry(
    "warp-shared-race",
    "two threads touch one cell of shared memory in no certain order");

} // namespace
} // namespace warplint
