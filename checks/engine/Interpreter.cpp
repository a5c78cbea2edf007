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
                         Facts &Out, LaunchMap *Launches)
    : Code(Code), Shape(Shape), LaneDimensions(Shape.laneDimensions()),
      Out(Out), Launches(Launches) {}

void Interpreter::run(const FunctionDecl *Root, ArrayRef<uint8_t> Alignments) {
  Ctx = &Root->getASTContext();
  int64_t Budget = BaseBudget;
  for (const FunctionDecl *F : Code.reachableFrom(Root))
    Budget += BudgetPerNode * Code.info(F).Size;
  Reserve = 2 * Budget;
  Remaining = Budget + Reserve;
  Frames.emplace_back().EndsKernel = isKernel(Root);
  Here.Live = true;
  Here.SharedWritten = !isKernel(Root);
  if (isKernel(Root))
    Here.Lanes = UINT32_MAX;

  Arguments Passed;
  auto Pass = [&](const NamedDecl *Parameter, StringRef What) {
    Value V = Value::uniform(site(Parameter));
    if (!isKernel(Root)) {
      V.Doubts = scopesFrom(Warp);
      V.Why = step(Step::Opaque, Parameter->getLocation(), Parameter, nullptr,
                   What);
    }
    Passed.push_back(V);
  };
  if (takesThis(Root))
    Pass(Root, "is called on an object that this file does not show");
  for (const ParmVarDecl *Parameter : Root->parameters())
    Pass(Parameter, "comes from a caller that this file does not show");
  for (auto [V, Bits] : zip(Passed, Alignments))
    V.Known.Zero = maskTrailingOnes<uint64_t>(Bits);
  call(Root, nullptr, std::move(Passed));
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
  return new (Out.Steps) Step{What, Loc, Subject, Text, Cause};
}

Value Interpreter::traced(Value V, Step::Kind What, SourceLocation Loc,
                          const NamedDecl *Subject) {
  if (V.Why && (!V.uniformIn(Block) || V.Varies[Grid]))
    V.Why = step(What, Loc, Subject, V.Why);
  return V;
}

Value Interpreter::unknown(const Stmt *At, StringRef What,
                           const NamedDecl *Subject, Scope From) {
  Value V = Value::uniform(site(At));
  V.Doubts = scopesFrom(From);
  V.Why = step(Step::Opaque, At ? At->getBeginLoc() : SourceLocation(), Subject,
               nullptr, What);
  return V;
}

Value Interpreter::varying(const Stmt *At, Scope From, StringRef What,
                           const NamedDecl *Subject) {
  Value V = Value::uniform(site(At));
  std::fill(V.Varies.begin() + From, V.Varies.end(), AllBits);
  V.Source = From == Warp ? Dependence::Data : Dependence::None;
  V.Why = step(Step::Source, At->getBeginLoc(), Subject, nullptr, What);
  return V;
}

/// The variance of \p V among the threads that are here.
Variance Interpreter::observe(const Value &V) const {
  Variance Result = V.Members ? V.flatten().variance() : V.variance();
  if (singleLane()) {
    Result.Varies &= scopesFrom(Block);
    Result.Doubts &= scopesFrom(Block);
    Result.Source = Dependence::None;
  }
  return Result;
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
