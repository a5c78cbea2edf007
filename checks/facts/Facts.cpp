#include "facts/Facts.h"

using namespace clang;
using namespace llvm;

namespace warplint {

void VarianceFacts::onEnter(const State &Now) {
  if (!Now.Stack.back().IsLibrary)
    Functions.insert(Now.Stack.back().Function);
}

void VarianceFacts::onValue(const State &Now, const Expr *E, const Value &V) {
  if (Now.Stack.empty() || !Now.Stack.back().IsLibrary)
    Values[E].join(Now.varianceOf(V));
}

void VarianceFacts::doubt(const FunctionDecl *F, const Step *Why) {
  Functions.insert(F);
  walk(F, [&](const Stmt *S) {
    if (const auto *E = dyn_cast<Expr>(S))
      Values[E].join({0, scopesFrom(Warp), Dependence::None, 0, Why});
    return true;
  });
}

std::optional<Variance> VarianceFacts::of(const Expr *E) const {
  std::optional<Variance> Result;
  SmallVector<const Expr *> Pending{E};
  while (!Pending.empty()) {
    const Expr *Part = Pending.pop_back_val();
    if (auto Found = Values.find(skipReads(Part)); Found != Values.end()) {
      if (!Result)
        Result.emplace();
      Result->join(Found->second);
    }
    const Expr *Inner = Part->IgnoreParenImpCasts();
    const auto *Not = dyn_cast<UnaryOperator>(Inner);
    if (const auto *Logical = dyn_cast<BinaryOperator>(Inner);
        Logical && Logical->isLogicalOp())
      Pending.append({Logical->getRHS(), Logical->getLHS()});
    else if (Not && Not->getOpcode() == UO_LNot)
      Pending.push_back(Not->getSubExpr());
  }
  return Result;
}

std::vector<std::pair<const void *, Facts::Factory>> &Facts::registry() {
  static std::vector<std::pair<const void *, Factory>> All;
  return All;
}

Facts::Facts() {
  for (auto [Key, Make] : registry())
    Others[Key] = Make();
}

std::vector<Observer *> Facts::observers() {
  std::vector<Observer *> All{this};
  for (const void *Key : make_first_range(registry()))
    All.push_back(Others[Key].get());
  return All;
}

void Occurrences::add(const State &Now, Frequency Runs) {
  // The runs from one root follow each other.
  for (Occurrence &Old : reverse(All)) {
    if (Old.Root != Now.Root)
      break;
    if (Old.Runs.Loops == Runs.Loops) {
      Old.Runs.PerThreadGuards =
          std::min(Old.Runs.PerThreadGuards, Runs.PerThreadGuards);
      return;
    }
  }
  All.push_back({Now.Root, Runs});
}

SmallVector<Occurrence, 1> Occurrences::hottest() const {
  SmallVector<Occurrence, 1> Best;
  for (const Occurrence &One : All)
    if (Best.empty() || Best.back().Root != One.Root)
      Best.push_back(One);
    else if (One.Runs.estimate() > Best.back().Runs.estimate())
      Best.back() = One;
  return Best;
}

} // namespace warplint
