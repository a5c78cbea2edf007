#include "launch/Preconditions.h"
#include "engine/Interpreter.h"
#include "launch/Arguments.h"
#include "launch/Values.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// Whether \p S can end a launch as a whole. A return under a test of the
/// thread's index cannot, but only a run tells that.
static bool demandsSomething(const Stmt *S, const DeviceCode &Code) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    if (const auto Arm = statementsOf(If->getThen());
        !Arm.empty() && isa<ReturnStmt>(Arm.back()))
      return true;
  return contains(S, [&](const Stmt *Part) {
    const auto *Call = dyn_cast<CallExpr>(Part);
    return statesFact(Part) ||
           (Call &&
            Code.info(followedDefinition(Call->getDirectCallee())).StatesFacts);
  });
}

/// Whether \p S has a loop, or calls a long function. A `do` that runs once, as
/// in an assertion's macro, is no loop.
static bool isCostly(const Stmt *S, const DeviceCode &Code) {
  constexpr unsigned LongFunction = 600;
  return contains(S, [&](const Stmt *Part) {
    const auto *Call = dyn_cast<CallExpr>(Part);
    return isa<ForStmt, WhileStmt, CXXForRangeStmt>(Part) ||
           (Call &&
            Code.info(followedDefinition(Call->getDirectCallee())).Size >
                LongFunction);
  });
}

namespace {

/// The ranges of some values, over the paths that come to certain places.
class Ranges {
public:
  void add(const State &Now, ArrayRef<Value> Values) {
    const bool IsFirst = All.empty();
    for (auto [Index, V] : enumerate(Values)) {
      ValueRange Own = Now.Here.Tested.of(V);
      Own.Zero |= Now.Here.Divisible.factor(V).Known.Zero;
      if (IsFirst)
        All.push_back(Own);
      else
        All[Index] = All[Index].join(Own);
    }
  }

  std::vector<ValueRange> All;
};

/// A launch matters if it does some work, and does not trap.
struct Demands : Observer {
  std::vector<Value> Arguments;
  Ranges Working, Ending;

  void onAccess(const State &Now, const AccessEvent &Event) override {
    if (Event.What != AccessEvent::Read)
      Working.add(Now, Arguments);
  }
  void onCollective(const State &Now, const CollectiveEvent &) override {
    Working.add(Now, Arguments);
  }
  void onJump(const State &Now, JumpKind Kind) override {
    if (Kind == JumpKind::Return && Now.Stack.size() == 1)
      Ending.add(Now, Arguments);
  }
  void onPause(const State &Now) override {
    HasPaused = true;
    Working.add(Now, Arguments);
    Ending.add(Now, Arguments);
  }
  bool HasPaused = false;
};

} // namespace

void addPreconditions(const DeviceCode &Code, const FunctionDecl *Kernel,
                      Contract &Given) {
  const auto *Body = dyn_cast<CompoundStmt>(Kernel->getBody());
  if (!Body || contains(Body, [](const Stmt *S) { return isa<LabelStmt>(S); }))
    return;
  // A kernel that has begun its loops is past its prologue, and to run it
  // further would double the analysis.
  const Stmt *Last = nullptr;
  for (const Stmt *S : Body->body()) {
    if (isCostly(S, Code))
      break;
    Last = demandsSomething(S, Code) ? S : Last;
  }
  if (!Last)
    return;
  const LaunchValues Start = valuesOf(Kernel, Given, BlockShape::any());
  Demands Listener;
  std::vector<ScalarPart> Parts = scalarsOf(Kernel);
  erase_if(Parts, [&](const ScalarPart &Part) {
    return !Part.Type ||
           Part.in(Start.Arguments[Part.Where.first]).asConstant();
  });
  if (Parts.empty())
    return;
  for (const ScalarPart &Part : Parts)
    Listener.Arguments.push_back(Part.in(Start.Arguments[Part.Where.first]));
  Observer *const Only = &Listener;
  BumpPtrAllocator Kept;
  Interpreter Prologue(Code, BlockShape::any(), Only, Kept);
  Prologue.PausesAfter = Last;
  Prologue.run(Kernel, Start);
  if (!Listener.HasPaused || !Prologue.GivenUp.empty())
    return;

  Contract Narrowed = Given;
  for (auto [Part, V, Working, Ending] :
       zip(Parts, Listener.Arguments, Listener.Working.All,
           Listener.Ending.All)) {
    ValueRange Demanded = Working;
    Demanded.meet(Ending);
    if (Demanded == V.Known)
      continue;
    unsigned &Position = Narrowed.Arguments[Part.Where];
    if (!Position)
      Position = Narrowed.add({});
    Narrowed.Quantities[Position].Known.meet(Demanded);
  }
  if (Narrowed.propagate())
    Given = std::move(Narrowed);
}

} // namespace warplint
