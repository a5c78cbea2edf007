// warp-shared-race: two threads touch one cell of shared memory, one of them
// writes, and nothing orders them.
#include "WarpCheck.h"
#include "fixes/Barrier.h"
#include "fixes/BuildFlags.h"
#include "search/Races.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;
using warplint::simulation::Event;

namespace warplint {
namespace {

/// The first architecture whose lanes need not run in step.
constexpr unsigned IndependentLanes = 70;

/// Such as `tile[3][0]` or `state.count`.
std::string cellOf(const Race &One) {
  const ASTContext &Ctx = One.Variable->getASTContext();
  std::string Name = One.Variable->getNameAsString();
  QualType Type = One.Variable->getType();
  for (uint64_t Offset = One.Offset;;) {
    const RecordDecl *Class = Type->getAsRecordDecl();
    if (const ArrayType *Array = Ctx.getAsArrayType(Type)) {
      Type = Array->getElementType();
      const uint64_t Size = std::max<uint64_t>(bytesOf(Type, Ctx), 1);
      Name += formatv("[{0}]", Offset / Size);
      Offset %= Size;
      continue;
    }
    if (!Class || Class->isUnion() || isLibrary(Class))
      return Name;
    const auto Field = find_if(Class->fields(), [&](const FieldDecl *Part) {
      return Offset - Ctx.getFieldOffset(Part) / 8 <
             bytesOf(Part->getType(), Ctx);
    });
    if (Field == Class->field_end())
      return Name;
    if (!Field->isAnonymousStructOrUnion())
      Name += "." + Field->getNameAsString();
    Offset -= Ctx.getFieldOffset(*Field) / 8;
    Type = Field->getType();
  }
}

std::string threadOf(const RacingAccess &Side, const Race &One) {
  const auto [X, Y, Z] = One.Block;
  if (Y * Z == 1)
    return formatv("thread {0}", Side.Thread);
  return formatv("thread ({0},{1}{2})", Side.Thread % X, Side.Thread / X % Y,
                 Z > 1 ? "," + utostr(Side.Thread / X / Y) : "");
}

StringRef verbOf(const RacingAccess &Side) {
  switch (Side.Is) {
  case Event::Read:
    return "read";
  case Event::Atomic:
  case Event::CompareAndSwap:
    return "update";
  case Event::StorageStart:
  case Event::StorageEnd:
    return "use";
  default:
    return "write";
  }
}

bool usesStorage(const Race &One) {
  return verbOf(One.First) == "use" || verbOf(One.Second) == "use";
}

StringRef barrierFor(const Race &One) {
  return One.NeedsBlock ? "__syncthreads()" : "__syncwarp()";
}

const Stmt *statementOf(const RacingAccess &Side, const FunctionText &In) {
  const Stmt *S = Side.At;
  while (isa_and_nonnull<Expr>(In.parent(S)))
    S = In.parent(S);
  return S;
}

/// Whether it is within a warp, on volatile memory, as was right before Volta.
bool countsOnLockstep(const Race &One) {
  const auto *Cell = dyn_cast<Expr>(One.Second.At);
  return !One.NeedsBlock && !One.IsSimultaneous && Cell &&
         Cell->getType().isVolatileQualified();
}

class SharedRaceCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    SmallVector<SmallVector<const Race *>> Chains;
    for (const Race &One : races(In.Function)) {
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

  static std::string messageOf(const Race &One, const FunctionText &In) {
    const std::string Cell = cellOf(One), Here = threadOf(One.Second, One),
                      There = threadOf(One.First, One);
    const SourceLocation Other = In.SM.getFileLoc(One.First.At->getBeginLoc());
    std::string Line = formatv("line {0}", In.SM.getSpellingLineNumber(Other));
    if (!In.SM.isWrittenInSameFile(
            Other, In.SM.getFileLoc(One.Shown.At->getBeginLoc())))
      Line += " of " + sys::path::filename(In.SM.getFilename(Other)).str();
    if (usesStorage(One))
      return formatv(
          "'{0}' is used again here while threads may still {1} it on "
          "{2}; CUB needs a barrier around each use of its storage",
          One.Variable->getName(), verbOf(One.First), Line);
    if (One.IsEarly)
      return formatv(
          "{0} reads {1} here, but {2} has not waited for its copy on {3}",
          Here, Cell, There, Line);
    if (One.IsSimultaneous)
      return formatv("{0} and {1} write different values to {2} here", There,
                     Here, Cell);
    return formatv("{0} {1}s {2} here while {3} may still {4} it on {5}", Here,
                   verbOf(One.Second), Cell, There, verbOf(One.First), Line);
  }

  static void showCalls(const RacingAccess &Side, Finding &Result) {
    for (const auto *Link = Side.In; Link->Caller; Link = Link->Caller)
      Result.note(
          Link->Call->getBeginLoc(),
          formatv("in this call of '{0}'", Link->Function->getNameAsString()));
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
      return "wait for the copy before this read";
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
    Finding Result{Category::Bug, At->getBeginLoc(), At->getSourceRange(),
                   messageOf(One, In)};
    Result.Given.assume(One.Assumes.str());
    if (namesGpu(In.Ctx) && architecturesOf(In.Ctx).Parsed < IndependentLanes &&
        all_of(make_pointee_range(Chain), countsOnLockstep)) {
      Result.Given.IsHarmless = true;
      Result.note(Result.Loc,
                  "below sm_70 a warp runs in step, which orders them");
    }
    if (One.Second.At != At)
      Result.note(One.Second.At->getBeginLoc(),
                  formatv("the {0} is here", verbOf(One.Second)));
    showCalls(One.Second, Result);
    if (!One.IsSimultaneous) {
      const bool IsRepeat = One.First.At == At && One.First.In == One.Second.In;
      Result.note(One.First.At->getBeginLoc(),
                  formatv("the earlier {0} is here{1}", verbOf(One.First),
                          IsRepeat ? ", in the round before" : ""));
      if (One.First.In != One.Second.In)
        showCalls(One.First, Result);
    }
    if (One.BlockIsGuessed && !usesStorage(One))
      Result.note(Result.Loc,
                  formatv("this takes a block of {0} threads, as the file does "
                          "not show its size",
                          One.Block[0] * One.Block[1] * One.Block[2]));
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
    }
    Result.Rewritten = fixOf(Chain, In);
    // Races within a warp have one cause: the function counts on lockstep.
    const bool InStep = !One.NeedsBlock && !One.IsSimultaneous && !One.IsEarly;
    report(std::move(Result),
           InStep ? In.Function->getLocation() : SourceLocation());
  }
};

const RegisterCheck<SharedRaceCheck> Registration(
    "warp-shared-race",
    "two threads touch one cell of shared memory in no certain order");

} // namespace
} // namespace warplint
