#include "cost/Cost.h"
#include "facts/Loops.h"
#include "facts/Odds.h"
#include "model/DeviceCode.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint {

constexpr unsigned MemoryCost = 4, DivisionCost = 8, MathCost = 20,
                   FastMathCost = 2, MaxCost = 1000000;

/// In a kernel up to this size, everything matters.
constexpr double SmallKernel = 3000;

static bool readsTexture(const CallExpr *Call) {
  return calleeName(Call).starts_with("tex");
}

static unsigned libraryCost(const CallExpr *Call) {
  StringRef Name = calleeName(Call);
  const FunctionDecl *Callee = Call->getDirectCallee();
  const bool Single =
      Call->getType()->isSpecificBuiltinType(BuiltinType::Float);
  if (Name != "erf" && Name != "modf")
    Name.consume_back("f");
  const bool Fast = Single && Callee && usesFastMath(Callee->getASTContext());
  return StringSwitch<unsigned>(Name)
      .Cases({"sin", "cos", "tan", "sincos", "exp", "exp2", "exp10", "log",
              "log2", "log10", "tanh"},
             Fast ? FastMathCost : MathCost)
      .Case("pow", 2 * (Fast ? FastMathCost : MathCost))
      .Cases({"asin",  "acos",   "atan",  "atan2",  "sinh",    "cosh",
              "asinh", "acosh",  "atanh", "expm1",  "log1p",   "erf",
              "erfc",  "erfinv", "cbrt",  "lgamma", "tgamma",  "fmod",
              "hypot", "sinpi",  "cospi", "normcd", "normcdf", "remainder"},
             MathCost)
      .Case("sqrt", Fast ? FastMathCost : DivisionCost)
      .StartsWith("curand", MathCost)
      .StartsWith("atomic", MemoryCost)
      .StartsWith("__ld", MemoryCost)
      .Default(readsTexture(Call) ? MemoryCost : 1);
}

/// For a collective of CUB that passes through shared memory: each of a
/// thread's items is stored and loaded, and a sort does that in each of its
/// passes.
static unsigned collectiveCost(const CallExpr *Call) {
  constexpr unsigned PerItem = 4 * MemoryCost, SortPasses = 24;
  if (!isa<CXXMemberCallExpr>(Call) || !Call->getNumArgs() ||
      !classifyCall(Call).Storage)
    return 0;
  const auto *Items = dyn_cast<ConstantArrayType>(
      Call->getArg(0)->getType().getCanonicalType().getTypePtr());
  return PerItem *
         (Items ? std::min<uint64_t>(Items->getZExtSize(), MaxBlockSize) : 1) *
         (calleeName(Call).contains("Sort") ? SortPasses : 1);
}

/// Whether \p S is arithmetic on literals, which the compiler does.
static bool isFolded(const Stmt *S) {
  bool Folded = true;
  walk(S, [&](const Stmt *Part) {
    Folded &= isa<IntegerLiteral, FloatingLiteral, ParenExpr, CastExpr,
                  UnaryOperator, BinaryOperator>(Part) &&
              !accessesMemory(Part);
    return Folded;
  });
  return Folded;
}

unsigned CostModel::callCost(const CallExpr *Call) {
  if (const FunctionDecl *F = followedDefinition(Call->getDirectCallee()))
    return cost(F);
  if (is_contained({"memset", "memcpy"}, calleeName(Call)) &&
      Call->getNumArgs() == 3 && Call->getDirectCallee()) {
    const ASTContext &Ctx = Call->getDirectCallee()->getASTContext();
    const double Words = constantValue(Call->getArg(2), Ctx).value_or(4) / 4;
    return unsigned(std::clamp<double>(Words * MemoryCost, 1, MaxCost));
  }
  if (const unsigned Collective = collectiveCost(Call);
      Collective && Counted != Dearest)
    return Collective;
  const unsigned Cost = libraryCost(Call);
  // The thresholds of the checks go by the plain weights.
  constexpr unsigned InDouble = 4;
  if (Counted != Dearest && Cost >= DivisionCost &&
      !all_of(Call->arguments(), isFolded) &&
      Call->getType()->isSpecificBuiltinType(BuiltinType::Double))
    return InDouble * Cost;
  // The texture units filter four lanes in a cycle.
  constexpr unsigned Fetch = 32;
  if (Counted != Dearest && readsTexture(Call))
    return Fetch;
  // All threads of the grid take turns at the heap.
  constexpr unsigned Heap = 2000;
  if (Counted != Dearest &&
      is_contained({"malloc", "free", "cudaMalloc", "cudaFree"},
                   calleeName(Call)))
    return Heap;
  if (InLibrary && Cost == 1 && !Call->getType()->isFloatingType())
    return 0;
  return Cost >= DivisionCost && all_of(Call->arguments(), isFolded) ? 0 : Cost;
}

unsigned CostModel::cost(const FunctionDecl *F) {
  const SaveAndRestore Caller(InLibrary, isLibrary(F));
  return cost(F->getBody());
}

unsigned CostModel::ownCost(const Stmt *S) {
  if (InLibrary && isa<AsmStmt>(S))
    return 1;
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return callCost(Call);
  if (accessesMemory(S))
    return CountsMemory ? MemoryCost : 0;
  const auto *Op = dyn_cast<BinaryOperator>(S);
  if (Op && InLibrary && !Op->getType()->isFloatingType())
    return 0;
  if (divides(S) && isFolded(Op->getRHS()) && isFolded(Op->getLHS()))
    return 0;
  if (divides(S))
    return isa<IntegerLiteral>(Op->getRHS()->IgnoreParenImpCasts()) &&
                   Op->getType()->isIntegerType()
               ? 2
               : DivisionCost;
  return Op && Op->getOpcode() != BO_Assign && !Op->isCommaOp();
}

double CostModel::oddsOf(const Stmt *Parent, const Stmt *Child) {
  constexpr unsigned CostlyArm = 100;
  constexpr double Seldom = 0.01;
  const auto *If = dyn_cast<IfStmt>(Parent);
  const auto *Choice = dyn_cast<ConditionalOperator>(Parent);
  const auto *Switch = dyn_cast<SwitchStmt>(Parent);
  const bool IsElse = (If && Child == If->getElse()) ||
                      (Choice && Child == Choice->getFalseExpr());
  if (!IsElse && !(If && Child == If->getThen()) &&
      !(Choice && Child == Choice->getTrueExpr()) &&
      !(Switch && Child == Switch->getBody()))
    return 1;
  const Odds *Branch = Known.get<OddsFacts>().of(Parent);
  // A constant decides, so one of the arms is not even there.
  if (!Branch)
    return Counted == Common || !(Choice || (If && If->getElse())) ? 1 : 0.5;
  const double Taken = Branch->Taken[IsElse];
  if (Counted == Common)
    return Switch || Taken > RareOdds;
  return Counted == Sparse && If && !If->getElse() && Branch->ByData &&
                 cost(Child) >= CostlyArm
             ? std::min({Taken, Seldom, double(CostlyArm) / cost(Child)})
             : Taken;
}

unsigned CostModel::cost(const Stmt *S) {
  if (!S || isa<UnaryExprOrTypeTraitExpr, LambdaExpr, PseudoObjectExpr>(S))
    return 0;
  const bool Kept = !isa<Expr>(S) || isa<ConditionalOperator>(S);
  // The entry that is made here also ends a recursion.
  if (Kept)
    if (auto [Entry, New] = Costs.try_emplace(S, 0); !New)
      return Entry->second;
  const unsigned Most = Counted == Dearest ? MaxCost : UINT_MAX;
  uint64_t Total = ownCost(S);
  if (Counted != Dearest && isa<IfStmt, ConditionalOperator, SwitchStmt>(S))
    for (const Stmt *Child : S->children())
      Total += Child ? std::llround(oddsOf(S, Child) * cost(Child)) : 0;
  else if (const auto *If = dyn_cast<IfStmt>(S))
    Total += cost(If->getCond()) +
             std::max(cost(If->getThen()), cost(If->getElse()));
  else if (const auto *Choice = dyn_cast<ConditionalOperator>(S))
    Total += cost(Choice->getCond()) + std::max(cost(Choice->getTrueExpr()),
                                                cost(Choice->getFalseExpr()));
  else if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(S))
    // The arithmetic of an index is mostly shared or folded into the address.
    Total += cost(Subscript->getBase()) + cost(Subscript->getIdx()) / 4;
  else
    for (const Stmt *Child : S->children())
      Total += cost(Child);
  if (isLoop(S)) {
    const LoopFact *Loop = Known.get<LoopFacts>().of(S);
    const double Rounds = !Loop                ? 1
                          : Counted == Dearest ? Loop->Rounds
                                               : Loop->Likely;
    Total = uint64_t(std::min<double>(double(Total) * Rounds, Most));
  }
  Total = std::min<uint64_t>(Total, Most);
  if (Kept)
    Costs[S] = Total;
  return Total;
}

unsigned CostModel::roundCost(const Stmt *Loop) {
  // A count's bound is loaded once, but a test of convergence is work.
  const LoopFact *Fact = Known.get<LoopFacts>().of(Loop);
  unsigned Total = Fact && Fact->ComparesReals ? cost(conditionOf(Loop)) : 0;
  for (const Stmt *S : statementsOf(bodyOf(Loop))) {
    const auto *If = dyn_cast<IfStmt>(S);
    Total += If && leavesLoop(If->getThen())
                 ? cost(If->getCond()) + cost(If->getElse())
                 : cost(S);
  }
  return Total;
}

bool CostModel::matters(uint64_t Cost, const Occurrences &Places,
                        double Share) {
  return any_of(Places.hottest(), [&](const Occurrence &In) {
    return double(Cost) * In.Runs.estimate() >=
           Share * (cost(In.Root) - SmallKernel);
  });
}

} // namespace warplint
