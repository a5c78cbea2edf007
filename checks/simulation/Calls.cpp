// Calls of functions that have a body, in a simulated block.
#include "simulation/Simulator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

constexpr int64_t DeepestRecursion = 3;
/// A function that only computes is skipped once its calls have taken so many
/// steps in all, and so many each.
constexpr int64_t CostlyInAll = 3000, CostlyEach = 200;

/// The functions that are followed have one, and so do the constexpr ones of
/// the standard libraries, whose bodies are always parsed.
const FunctionDecl *Simulator::bodyFor(const FunctionDecl *Callee) {
  if (!Callee)
    return nullptr;
  const FunctionDecl *Definition = followedDefinition(Callee);
  if (!Definition && Callee->isConstexpr() && !Callee->getBuiltinID() &&
      Callee->hasBody() && isStandard(Callee))
    Definition = Callee->getDefinition();
  return Definition && !Definition->isInvalidDecl() &&
                 count_if(Frames,
                          [&](const Frame &Running) {
                            return Running.Function == Definition;
                          }) < DeepestRecursion
             ? Definition
             : nullptr;
}

bool Simulator::isWorthRunning(const FunctionDecl *F,
                               ArrayRef<Numbers> Passed) {
  Expense &Own = Expenses[F];
  if (Given.RunsAll || !Own.OnlyComputes || Own.Steps < CostlyInAll ||
      Own.Steps < CostlyEach * Own.Calls)
    return true;
  if (Own.Calls > 0)
    Own.OnlyComputes = !Code.info(F).UsesShared && !maySynchronize(F);
  Own.Calls = 0;
  return !Own.OnlyComputes || any_of(Passed, [&](const Numbers &One) {
    return Location::of(One[firstThread(Active)]).Space ==
               MemorySpace::Shared &&
           One.isExact();
  });
}

Numbers Simulator::evaluateCall(const CallExpr *Call, const Numbers &Result) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (Callee && Callee->isConstexpr() && Call->getType()->isArithmeticType())
    if (Numbers Constant = evaluateConstant(Call); !Constant.From)
      return Constant;
  ArrayRef<const Expr *> Written(Call->getArgs(), Call->getNumArgs());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const auto *Member = dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParens());
  const Expr *Object = nullptr;
  if (Member && takesThis(Callee))
    Object = Member->getBase();
  else if (isa<CXXOperatorCallExpr>(Call) && Method &&
           !Method->isExplicitObjectMemberFunction())
    Object = Written.consume_front();
  if (!Callee && !isa<CXXMemberCallExpr>(Call)) {
    const Numbers Pointer = evaluate(Call->getCallee());
    const uint64_t Index = Pointer.commonTo(Active).value_or(0) - 1;
    if (Pointer.isExact() && Index < FunctionPointers.size())
      Callee = FunctionPointers[Index];
  } else if (Object && Method->isVirtual() &&
             !(Member && Member->hasQualifier()) &&
             Method->getDevirtualizedMethod(Object, false) != Method) {
    Callee = nullptr;
  }

  Arguments Passed;
  if (Object && takesThis(Method))
    if (Numbers This = evaluate(Object); Callee)
      Passed.push_back(std::move(This));
  for (const Expr *Argument : Written)
    Passed.push_back(evaluate(Argument));
  if (!step() || isa<CUDAKernelCallExpr>(Call))
    return {};
  if (Method && Callee && Passed.size() == 2 &&
      (Method->isCopyAssignmentOperator() ||
       Method->isMoveAssignmentOperator()) &&
      (Method->isTrivial() || !bodyFor(Method))) {
    copy(Passed[0], Passed[1], Ctx.getCanonicalTagType(Method->getParent()),
         Object, Written.front());
    return Passed[0];
  }
  if (Method && Method->isTrivial())
    return {};
  const FunctionDecl *Definition = bodyFor(Callee);
  if (Definition && isWorthRunning(Definition, Passed)) {
    const int64_t Start = Steps;
    const size_t Events = Past.Events.size();
    Numbers Value = call(Definition, Call, Passed, Result);
    Expense &Own = Expenses[Definition];
    Own.Steps += Steps - Start;
    ++Own.Calls;
    Own.OnlyComputes =
        Own.OnlyComputes &&
        all_of(drop_begin(Past.Events, Events),
               [](const Event &One) { return One.IsGlobal && One.reads(); });
    return Value;
  }
  const LibraryCall Made{
      Call,
      Callee,
      operationOf(Callee),
      Passed,
      passedTypes(Callee, Passed.size(), {Call->getArgs(), Call->getNumArgs()}),
      Result};
  return Definition ? callUnknown(Made, /*IsPure=*/false, Lost | Skipped)
                    : callLibrary(Call, Made);
}

Numbers Simulator::call(const FunctionDecl *F, const Expr *Call,
                        ArrayRef<Numbers> Passed, const Numbers &Result) {
  if (Code.info(F).IsStatic)
    return Result;
  Chains.Entered.insert(F);
  const size_t Objects = Locals.size();
  const QualType Type = F->getReturnType();
  const ThreadSet Callers = Active;
  Frame Own{F, frame().Chain, frame().Entry};
  if (isLibrary(F) || F->isImplicit() || F->isDefaulted())
    Own.Entry = Own.Entry ? Own.Entry : Call;
  else if (Own.Entry && isLibrary(frame().Function))
    Own.Entry = nullptr;
  if (!Own.Entry)
    Own.Chain = Chains.get({F, Call, Own.Chain});
  if (takesThis(F) && !Passed.empty())
    Own.This = Passed.consume_front();
  Own.Result = isAggregate(Type) || Type->isVoidType() ? Result : allocate();
  for (auto [Parameter, Value] : zip(F->parameters(), Passed)) {
    const bool IsScalar = Parameter->getType()->isScalarType();
    const Numbers Address = Own.Variables[Parameter] =
        IsScalar ? allocate() : Value;
    if (IsScalar)
      store(Address, scalarOf(Parameter->getType()), Value, Call);
  }
  Frames.push_back(std::move(Own));
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    initializeMembers(Constructor);
  execute(F->getBody());
  // A jump into a block.
  if (any_of(make_second_range(frame().Waiting),
             [](const ThreadSet &Left) { return !Left.empty(); }))
    stop();
  Active = Callers & Alive;
  Numbers Value = isAggregate(Type) || Type->isVoidType()
                      ? Result
                      : load(frame().Result, scalarOf(Type), Call);
  Frames.pop_back();
  Locals.resize(Objects);
  return Value;
}

} // namespace warplint::simulation
