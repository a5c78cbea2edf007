#include "fixes/CountedLoop.h"
#include "facts/Facts.h"
#include "model/DeviceCode.h"
#include "clang/Analysis/Analyses/ExprMutationAnalyzer.h"

using namespace clang;
using namespace llvm;

namespace warplint {

constexpr size_t MaxNestRounds = 1024;

static const ValueDecl *named(const Expr *E) {
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(E ? bare(E) : nullptr);
  return Name ? Name->getDecl() : nullptr;
}

static std::optional<int64_t>
integerValue(const Expr *E, const CounterValues &Now, const ASTContext &Ctx) {
  if (auto Found = Now.find(named(E)); Found != Now.end())
    return Found->second;
  if (auto Constant = constantValue(E, Ctx);
      Constant && std::fabs(*Constant) <= INT32_MAX &&
      E->getType()->isIntegerType())
    return int64_t(*Constant);
  const auto *Op = dyn_cast<BinaryOperator>(bare(E));
  auto A = Op ? integerValue(Op->getLHS(), Now, Ctx) : std::nullopt;
  auto B = A ? integerValue(Op->getRHS(), Now, Ctx) : std::nullopt;
  if (!A || !B || !isInt<32>(*A) || !isInt<32>(*B))
    return std::nullopt;
  switch (Op->getOpcode()) {
  case BO_Add:
    return *A + *B;
  case BO_Sub:
    return *A - *B;
  case BO_Mul:
    return *A * *B;
  case BO_LT:
    return *A < *B;
  case BO_LE:
    return *A <= *B;
  case BO_GT:
    return *A > *B;
  case BO_GE:
    return *A >= *B;
  case BO_NE:
    return *A != *B;
  default:
    return std::nullopt;
  }
}

/// What \p E adds to \p Counter, if that is all it does.
static std::optional<int64_t> stepOf(const Expr *E, const VarDecl *Counter,
                                     const ASTContext &Ctx) {
  if (const auto *Op = dyn_cast<UnaryOperator>(E);
      Op && Op->isIncrementDecrementOp() && named(Op->getSubExpr()) == Counter)
    return Op->isIncrementOp() ? 1 : -1;
  const auto *Op = dyn_cast<CompoundAssignOperator>(E);
  if (!Op || named(Op->getLHS()) != Counter ||
      !is_contained({BO_AddAssign, BO_SubAssign}, Op->getOpcode()))
    return std::nullopt;
  auto Size = integerValue(Op->getRHS(), CounterValues(), Ctx);
  return Size && Op->getOpcode() == BO_SubAssign ? -*Size : Size;
}

static bool changes(const Stmt *Body, const VarDecl *Counter) {
  ExprMutationAnalyzer Mutations(*Body, Counter->getASTContext());
  bool Changed = false;
  // The analyzer searches the body for each use, so it is spared the plain
  // reads.
  walk(Body, [&](const Stmt *Part) {
    const auto *Name = dyn_cast<DeclRefExpr>(Part);
    const auto *Read = dyn_cast<ImplicitCastExpr>(Part);
    Changed = Changed ||
              (Name && Name->getDecl() == Counter && Mutations.isMutated(Name));
    return !Read || Read->getCastKind() != CK_LValueToRValue ||
           named(Read) != Counter;
  });
  return Changed;
}

std::optional<CountedLoop> CountedLoop::from(const Stmt *S,
                                             const ASTContext &Ctx) {
  const auto *For = dyn_cast<ForStmt>(S);
  const auto *Init = For ? dyn_cast_or_null<DeclStmt>(For->getInit()) : nullptr;
  const auto *Counter = Init && Init->isSingleDecl()
                            ? dyn_cast<VarDecl>(Init->getSingleDecl())
                            : nullptr;
  if (!Counter || !Counter->getInit() || !For->getCond() || !For->getInc())
    return std::nullopt;
  auto At = integerValue(Counter->getInit(), CounterValues(), Ctx);
  auto Step = stepOf(For->getInc(), Counter, Ctx);
  if (!At || !Step || changes(For->getBody(), Counter))
    return std::nullopt;
  CountedLoop Loop{For, Counter};
  for (; Loop.Values.size() <= MostUnrolledRounds; *At += *Step) {
    auto Continues = integerValue(For->getCond(), {{Counter, *At}}, Ctx);
    if (!Continues || (*At < 0 && Counter->getType()->isUnsignedIntegerType()))
      break;
    if (!*Continues)
      return Loop;
    Loop.Values.push_back(*At);
  }
  return std::nullopt;
}

std::vector<CounterValues> roundsOf(const Stmt *S, const FunctionText &In) {
  std::vector<CounterValues> Rounds(1);
  for (; S; S = In.parent(S)) {
    std::optional<CountedLoop> Loop = CountedLoop::from(S, In.Ctx);
    if (!Loop || Rounds.size() * Loop->Values.size() > MaxNestRounds)
      continue;
    std::vector<CounterValues> Longer;
    for (const CounterValues &Inner : Rounds)
      for (int64_t Value : Loop->Values)
        Longer.emplace_back(Inner)[Loop->Counter] = Value;
    Rounds = std::move(Longer);
  }
  return Rounds;
}

std::optional<ArrayElement> ArrayElement::from(const Expr *E,
                                               const CounterValues &Now,
                                               const ASTContext &Ctx) {
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(bare(E));
  if (!Subscript) {
    const auto *Variable = dyn_cast_or_null<VarDecl>(named(E));
    return Variable ? std::optional(ArrayElement{Variable}) : std::nullopt;
  }
  auto Outer = from(Subscript->getBase(), Now, Ctx);
  auto Index = integerValue(Subscript->getIdx(), Now, Ctx);
  if (!Outer || !Index || *Index < 0)
    return std::nullopt;
  Outer->Indices.push_back(*Index);
  return Outer;
}

bool ArrayElement::isZero() const {
  const VarDecl *Definition = nullptr;
  const Expr *Init = Array->getAnyInitializer(Definition);
  // The host can overwrite __constant__ memory, and the compiler knows that.
  if (!Init || Init->isValueDependent() || isa<ParmVarDecl>(Array) ||
      !Array->getType().isConstant(Array->getASTContext()) ||
      isConstantMemory(Array))
    return false;
  const APValue *Value = Definition->evaluateValue();
  for (int64_t Index : Indices) {
    if (!Value || !Value->isArray() || Index >= Value->getArraySize())
      return false;
    Value = Index < Value->getArrayInitializedElts()
                ? &Value->getArrayInitializedElt(Index)
                : &Value->getArrayFiller();
  }
  return Value && Value->isFloat() && Value->getFloat().isZero();
}

} // namespace warplint
