// The interpreter's entry point, its budget, and the values that it starts
// from.
#include "engine/Interpreter.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// A root may take this many steps, and so many more for each node that it can
/// reach. It then has twice as many again to finish with less precision.
constexpr int64_t BaseBudget = 400000, BudgetPerNode = 40;

Interpreter::Interpreter(const DeviceCode &Code, const BlockShape &Shape,
                         ArrayRef<Observer *> Observers, BumpPtrAllocator &Kept)
    : State(Shape), Code(Code), Observers(Observers), Kept(Kept),
      Tables(Shape.mostThreads()) {}

void Interpreter::begin(const FunctionDecl *From) {
  assert(!Root && "an interpreter runs once");
  Root = From;
  Ctx = &Root->getASTContext();
  int64_t Budget = BaseBudget;
  for (const FunctionDecl *F : Code.reachableFrom(Root))
    Budget += BudgetPerNode * Code.info(F).Size;
  Reserve = 2 * Budget;
  Remaining = Budget + Reserve;
  Frames.emplace_back();
  Here.Live = true;
  Here.SharedWritten = !isKernel(Root);
  Here.Lanes = {ThreadSet::firstOf(Tables.threads()), isKernel(Root)};
}

Interpreter::Arguments Interpreter::unknownArguments() {
  Arguments Passed;
  auto Pass = [&](const NamedDecl *Parameter, StringRef What) {
    Value V = Value::uniform(site(Parameter));
    V.Varying.Uses = RunTime;
    if (!isKernel(Root)) {
      V.Varying.Doubts = scopesFrom(Warp);
      V.Varying.Why = step(Step::Opaque, Parameter->getLocation(), Parameter,
                           nullptr, What);
    }
    Passed.push_back(V);
  };
  if (takesThis(Root))
    Pass(Root, "is called on an object that this file does not show");
  for (const ParmVarDecl *Parameter : Root->parameters())
    Pass(Parameter, "comes from a caller that this file does not show");
  return Passed;
}

void Interpreter::run(const FunctionDecl *From) {
  begin(From);
  finish(unknownArguments());
}

void Interpreter::run(const FunctionDecl *Kernel, LaunchValues Given) {
  begin(Kernel);
  GridSize = Given.GridSize;
  Sizes = std::move(Given.Sizes);
  finish(std::move(Given.Arguments));
}

void Interpreter::finish(Arguments Passed) {
  call(Root, nullptr, std::move(Passed));
  announce(&Observer::onFinish);
  if (Remaining <= 0)
    GivenUp.try_emplace(Root, "is too involved for the analysis");
}

bool Interpreter::spend() {
  if (--Remaining <= 0)
    Here.Live = false;
  return Here.Live;
}

const Step *Interpreter::step(Step::Kind What, SourceLocation Loc,
                              const NamedDecl *Subject, const Step *Cause,
                              StringRef Text) {
  const Step *&Known = Steps[{What, Loc, Subject, Text.data(), Cause}];
  if (!Known)
    Known = new (Kept) Step{What, Loc, Subject, Text, Cause};
  return Known;
}

Value Interpreter::traced(Value V, Step::Kind What, SourceLocation Loc,
                          const NamedDecl *Subject) {
  // A trail leaves out how a library, or a constructor, passes the value on.
  if (!Stack.empty() && isPlumbing(Stack.back().Function) &&
      (What == Step::Assigned || What == Step::Passed))
    return V;
  if (V.Varying.Why && (Stack.empty() || !Stack.back().IsLibrary) &&
      (!V.uniformIn(Block) || V.Varying.Bits[Grid]))
    V.Varying.Why = step(What, Loc, Subject, V.Varying.Why);
  return V;
}

Value Interpreter::unknown(const Stmt *At, StringRef What,
                           const NamedDecl *Subject, Scope From) {
  Value V = Value::uniform(site(At));
  V.Varying.Doubts = scopesFrom(From);
  V.Varying.Why = step(Step::Opaque, At ? At->getBeginLoc() : SourceLocation(),
                       Subject, nullptr, What);
  return V;
}

Value Interpreter::varying(const Stmt *At, Scope From, StringRef What,
                           const NamedDecl *Subject) {
  Value V = Value::uniform(site(At));
  std::fill(V.Varying.Bits.begin() + From, V.Varying.Bits.end(), AllBits);
  V.Varying.DependsOn = From == Warp ? Dependence::Data : Dependence::None;
  V.Varying.Uses = From == Grid ? 0 : WarpPlace;
  V.Varying.Why = step(Step::Origin, At->getBeginLoc(), Subject, nullptr, What);
  return V;
}

IntType Interpreter::intType(QualType Type) const {
  if (Type.isNull() || Type->isDependentType() ||
      !Type->isIntegralOrEnumerationType())
    return {};
  unsigned Width = Ctx->getIntWidth(Type);
  if (Width > 64)
    return {};
  return {Width, Type->isSignedIntegerOrEnumerationType()};
}

} // namespace warplint
