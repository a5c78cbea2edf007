#include "facts/Meetings.h"
#include "model/DeviceCode.h"
#include "model/Primitives.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace warplint {

void Meetings::Sequence::append(const Sequence &Next) {
  constexpr size_t Longest = 256;
  append_range(Waits, Next.Waits);
  Exact &= Next.Exact && Waits.size() <= Longest;
  Waits.truncate(std::min(Waits.size(), Longest));
}

/// What another call must have in common with \p Call to meet it.
static uint64_t identity(const CallExpr *Call, const PrimitiveCall &Kind,
                         const ASTContext &Ctx) {
  if (Kind.Group != Warp)
    return 0;
  FoldingSetNodeID Id;
  Id.AddString(calleeName(Call));
  if (Kind.TakesMask && Call->getNumArgs()) {
    if (auto Mask = constantValue(Call->getArg(0), Ctx))
      Id.AddInteger(int64_t(*Mask));
    else
      bare(Call->getArg(0))->Profile(Id, Ctx, /*Canonical=*/true);
  }
  return Id.ComputeHash();
}

SmallVector<Meetings::Sequence, 2> Meetings::ofArms(const Stmt *S, Scope Group,
                                                    const ASTContext &Ctx) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return {of(If->getThen(), Group, Ctx), of(If->getElse(), Group, Ctx)};
  if (const auto *Choice = dyn_cast<ConditionalOperator>(S))
    return {of(Choice->getTrueExpr(), Group, Ctx),
            of(Choice->getFalseExpr(), Group, Ctx)};
  SmallVector<Sequence, 2> Arms;
  const auto *Switch = dyn_cast<SwitchStmt>(S);
  if (!Switch)
    return Arms;
  // The cases from this one on fall through to the current statement.
  size_t Open = 0;
  bool HasDefault = false;
  for (const Stmt *Part : statementsOf(Switch->getBody())) {
    for (; isa<SwitchCase>(Part); Part = cast<SwitchCase>(Part)->getSubStmt()) {
      HasDefault |= isa<DefaultStmt>(Part);
      Arms.emplace_back();
    }
    for (Sequence &Arm : drop_begin(Arms, Open))
      Arm.append(of(Part, Group, Ctx));
    if (leavesLoop(Part))
      Open = Arms.size();
  }
  Arms.resize(Arms.size() + !HasDefault);
  return Arms;
}

Meetings::Sequence Meetings::of(const Stmt *S, Scope Group,
                                const ASTContext &Ctx) {
  if (!S || isa<LambdaExpr, UnaryExprOrTypeTraitExpr, PseudoObjectExpr>(S))
    return {};
  // The entry that is made here also ends a recursion.
  if (auto [Entry, New] = Known.try_emplace({S, Group}); !New)
    return Entry->second;
  Sequence All;
  if (const auto Arms = ofArms(S, Group, Ctx); !Arms.empty()) {
    All = of(conditionOf(S), Group, Ctx);
    const Sequence &Most = *max_element(
        Arms, [](auto &A, auto &B) { return A.Waits.size() < B.Waits.size(); });
    All.append(Most);
    All.Exact &= all_of(Arms, [&](auto &A) { return A.Waits == Most.Waits; });
  } else {
    for (const Stmt *Child : S->children())
      All.append(of(Child, Group, Ctx));
    All.Exact &= !isLoop(S) || All.Waits.empty();
  }
  const auto *Call = dyn_cast<CallExpr>(S);
  const auto *Construct = dyn_cast<CXXConstructExpr>(S);
  if (const FunctionDecl *Callee =
          userDefinition(Call        ? Call->getDirectCallee()
                         : Construct ? Construct->getConstructor()
                                     : nullptr)) {
    All.append(of(Callee->getBody(), Group, Ctx));
  } else if (const PrimitiveCall Kind =
                 Call ? classifyCall(Call) : PrimitiveCall();
             Kind.Synchronizes && Kind.Group == Group) {
    All.append({{identity(Call, Kind, Ctx)}});
  }
  return Known[{S, Group}] = All;
}

bool Meetings::inEveryArm(const Stmt *Construct, Scope Group,
                          const ASTContext &Ctx) {
  const auto Arms = ofArms(Construct, Group, Ctx);
  // Warps with different jobs may well count their barriers in different loops.
  const bool Counted =
      Group == Warp || all_of(Arms, [](auto &Arm) { return Arm.Exact; });
  return !Arms.empty() && all_of(Arms, [&](const Sequence &Arm) {
    return !Arm.Waits.empty() && (!Counted || Arm.Waits == Arms.front().Waits);
  });
}

} // namespace warplint
