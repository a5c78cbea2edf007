// Runs the body of a function, or answers from a summary of it.
#include "engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// A function is summarised once it has cost this much in this many runs.
constexpr int64_t SummaryWork = 4000;
constexpr unsigned SummaryRuns = 16;
constexpr unsigned MaxCallDepth = 20000;

/// \p V with nothing left of it but how it varies and what it points to.
static Value generalize(const Value &V, uint64_t Number) {
  Value Plain = V.flatten();
  Plain.forgetNumbers(Number);
  Plain.Undefined.reset();
  return Plain;
}

/// The same, but field by field.
static Value generalizeParts(const Value &V, uint64_t Number) {
  if (!V.Members)
    return generalize(V, Number);
  Value Rest = V;
  Rest.Members.reset();
  Value Result = generalize(Rest, Number);
  for (const auto &[K, Part] : *V.Members)
    Result.setMember(K, generalizeParts(Part, numberOf(Number, K)));
  return Result;
}

Value Interpreter::call(const FunctionDecl *F, const Expr *Call,
                        Arguments Passed) {
  if (!Here.Live)
    return {};
  if (Code.info(F).IsStatic)
    return Value::constant(0);
  if (Recursion *Running = Recursions.lookup(F))
    return callRecursively(*Running, Call, Passed);
  if (Enters && !Enters(F, Stack.size()))
    return callOpaque(Call, F, Passed);
  if (Stack.size() > MaxCallDepth) {
    GivenUp.try_emplace(F, "is called too deeply for the analysis");
    return callOpaque(Call, F, Passed);
  }
  std::unique_ptr<History> &Entry = Histories[F];
  if (!Entry) {
    Entry = std::make_unique<History>();
    if (Code.info(F).MayHaveLabels && !hasStructuredJumps(F))
      Entry->Jumps = std::make_unique<UnstructuredJumps>(F);
  }
  History &Past = *Entry;

  // A costly function that is called often runs once for each kind of call.
  // When the budget is spent, that is worth losing track of locals and masks.
  const bool Summarise =
      Past.Work > SummaryWork && !Code.info(F).Launches &&
      (Remaining < Reserve ||
       (Past.Runs > SummaryRuns && !Past.Synchronizes &&
        none_of(Passed, [](const Value &V) { return V.pointsToLocal(); })));
  Summary New{{}, singleLane(), Here.SharedWritten, Stack.size(), Here.Passed};
  // A summary must hold for whichever threads make the call.
  const ActiveLanes Callers = Here.Lanes;
  const uint8_t CallersAgree = Here.EqualDimensions;
  const Bounds CallersTested = Here.Tested;
  if (Summarise) {
    for (auto [Index, V] : enumerate(Passed))
      V = generalizeParts(detach(V, Call), numberOf(site(Call), Index));
    for (const Summary &Old : Past.Summaries)
      if (Old.SingleLane == New.SingleLane &&
          Old.WrittenBefore == New.WrittenBefore &&
          llvm::equal(Old.Passed, Passed, std::mem_fn(&Value::sameFacts)))
        return replay(Old, Call);
    Here.Lanes = {ThreadSet::firstOf(Tables.threads()), false};
    Here.EqualDimensions = New.SingleLane ? LaneDimensions : 0;
    Here.Tested = {};
    Recording.push_back(&New);
  }

  const int64_t Before = Remaining;
  const unsigned CollectivesBefore = CollectiveCount;
  New.Result = runToEnd(F, Call, Passed);
  Past.Work += Before - Remaining;
  ++Past.Runs;
  Past.Synchronizes |= CollectiveCount != CollectivesBefore;
  if (!Summarise)
    return std::move(New.Result);
  Recording.pop_back();
  Here.Lanes = Callers;
  Here.EqualDimensions = CallersAgree;
  Here.Tested = CallersTested;
  if (!Here.Live)
    return {};
  New.Passed = std::move(Passed);
  New.After = Here.Passed;
  New.WrittenAfter = Here.SharedWritten;
  return Past.Summaries.emplace_back(std::move(New)).Result;
}

void Interpreter::record(
    const Stmt *At, unsigned Kind,
    const std::variant<AccessEvent, CollectiveEvent> &Event) {
  // A later event stands for more rounds of its loops than an earlier one.
  for (Summary *Open : Recording)
    Open->Events.insert_or_assign(
        std::pair(At, Kind),
        RecordedEvent{Event, {Stack.begin() + Open->Depth, Stack.end()}});
}

Value Interpreter::replay(const Summary &Known, const Expr *Call) {
  const SaveAndRestore Callers(Here.Lanes, Here.Lanes.widen());
  const size_t Depth = Stack.size();
  for (const RecordedEvent &One : make_second_range(Known.Events)) {
    if (!spend())
      break;
    append_range(Stack, One.Calls);
    Stack[Depth].Call = Call;
    if (const auto *Access = std::get_if<AccessEvent>(&One.Event))
      access(*Access);
    else
      announceCollective(std::get<CollectiveEvent>(One.Event));
    Stack.resize(Depth);
  }
  Here.Passed.repeat(Known.Before, Known.After);
  Here.SharedWritten = Known.WrittenAfter;
  return generalizeParts(Known.Result, site(Call));
}

/// \p V without its pointers to locals, which are no longer tracked.
Value Interpreter::detach(const Value &V, const Expr *Call) {
  if (!V.pointsToLocal())
    return V;
  Value Plain = generalize(V, V.Number);
  Plain.absorb(peek(blur(V), Call).flatten());
  escape(V);
  Plain.Pointees.reset();
  Plain.absorb(unknown(Call, "the locals that this is given are not followed"));
  return Plain;
}

/// If no thread comes out of a function, it has most likely been misread. It is
/// then run again, with no trust in its dead ends. A helper may well trap, but
/// the root is read to its end even so.
Value Interpreter::runToEnd(const FunctionDecl *F, const Expr *Call,
                            const Arguments &Passed) {
  const Path Entry = Here;
  const unsigned Before = DeadEndCount;
  Value Result = runUntilStable(F, Call, Passed);
  if (Here.Live || Distrusts || (Call && DeadEndCount == Before))
    return Result;
  const SaveAndRestore Again(Distrusts, Call ? DeadEnds : DeadEndsAndTraps);
  Here = Entry;
  return runUntilStable(F, Call, Passed);
}

Value Interpreter::callRecursively(Recursion &Running, const Expr *Call,
                                   const Arguments &Passed) {
  for (auto [Joined, V] : zip(Running.Passed, Passed)) {
    // The locals of an inner call are not those of the outer one.
    const Value Plain =
        generalize(V.sameFacts(Joined) ? V : detach(V, Call), Joined.Number);
    escape(V);
    Value Wider = join(Joined, Plain, Joined.Number, true);
    Running.Grew |= !Wider.sameFacts(Joined);
    Joined = Wider;
  }
  Running.Grew |= !std::exchange(Running.Seen, true);
  Here.SharedWritten = true;
  return generalize(Running.Result, site(Call));
}

Value Interpreter::runUntilStable(const FunctionDecl *F, const Expr *Call,
                                  const Arguments &Passed) {
  Recursion Running{Passed, {}};
  for (auto [Index, V] : enumerate(Running.Passed))
    V.Number = numberOf(site(Call), Index);
  Recursions[F] = &Running;
  const Path Entry = Here;
  Value Result = runBody(F, Call, Passed);
  while (Running.Seen && Remaining > 0) {
    Value Wider = join(Running.Result, generalize(Result, 0), 0, true);
    if (!std::exchange(Running.Grew, false) && Wider.sameFacts(Running.Result))
      break;
    Running.Result = Wider;
    Here = Entry;
    Result = runBody(F, Call, Arguments(Running.Passed));
  }
  Recursions.erase(F);
  return Result;
}

Value Interpreter::runBody(const FunctionDecl *F, const Expr *Call,
                           const Arguments &Passed) {
  SaveAndRestore Scope(Top);
  Frame New;
  New.Function = F;
  New.Context = numberOf(site(Call), F);
  New.ResultCell = allocate(Value::uniform(New.Context));
  ArrayRef<Value> Rest = Passed;
  if (takesThis(F) && !Rest.empty())
    New.This = Rest.consume_front();
  for (auto [Parameter, V] : zip(F->parameters(), Rest))
    New.Variables[Parameter] =
        allocate(Call && !isLibrary(F) && !isPlumbing(F)
                     ? traced(V, Step::Passed, Call->getBeginLoc(), Parameter)
                     : V);
  New.Jumps = Histories[F]->Jumps.get();
  Stack.push_back({F, Call, New.Context, Loops, isLibrary(F)});
  Frames.push_back(std::move(New));
  announce(&Observer::onEnter);
  frame().ReturnTarget = open(JumpKind::Return, nullptr);
  if (const UnstructuredJumps *Jumps = frame().Jumps) {
    for (const Value &V : Passed)
      escape(V);
    for (auto [Parameter, Cell] : frame().Variables)
      if (!Jumps->isFixed(Parameter))
        escape(addressOf(Cell));
    for (const LabelStmt *Label : Jumps->labels())
      open(JumpKind::Goto, Label);
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    initializeMembers(Constructor);
  execute(F->getBody());
  while (JumpTargets.size() > frame().ReturnTarget)
    close();
  Value Result = Here.Cells.get(frame().ResultCell);
  if (frame().JumpsVary)
    Result = opaqueResult(Result.flatten(),
                          unknown(F->getBody(), "jumps into a block", F),
                          frame().Context);
  Frames.pop_back();
  Stack.pop_back();
  return Result;
}

} // namespace warplint
