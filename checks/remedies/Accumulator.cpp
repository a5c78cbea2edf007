// Finds the sums that a loop keeps in global memory, and moves them to
// registers.
#include "model/Effects.h"
#include "model/Primitives.h"
#include "remedies/Remedies.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// A pointer among the kernel's parameters that may lead to any memory.
static bool mayAlias(const VarDecl *Root) {
  return isa_and_nonnull<ParmVarDecl>(Root) &&
         Root->getType()->isPointerType() &&
         !Root->getType().isRestrictQualified();
}

/// Whether \p Loop is plain arithmetic, with \p Cell as its only use of that
/// cell's array.
static bool keepsTo(const Stmt *Loop, const Expr *Cell, const Algebra &Terms,
                    const FunctionText &In) {
  const VarDecl *Root = Terms.rootOf(Cell);
  return isInvariantIn(Cell, Loop) && !contains(Loop, [&](const Stmt *S) {
           if (isa<CallExpr, AsmStmt>(S))
             return EffectFinder().hasEffects(S);
           return isCell(S, In) && Terms.rootOf(cast<Expr>(S)) == Root &&
                  !sameExpression(cast<Expr>(S), Cell, In.Ctx);
         });
}

std::vector<Accumulation> findAccumulations(const FunctionText &In) {
  std::vector<Accumulation> All;
  std::optional<Algebra> Terms;
  walk(In.Function, [&](const Stmt *S) {
    const auto *Op = dyn_cast<BinaryOperator>(S);
    const Expr *Cell = Op ? targetOf(Op) : nullptr;
    if (!Cell || !isCell(Cell, In) || !Cell->getType()->isArithmeticType() ||
        Cell->getType().isVolatileQualified() ||
        (!Op->isCompoundAssignmentOp() &&
         !contains(Op->getRHS(), [&](const Stmt *Part) {
           return isCell(Part, In) &&
                  sameExpression(cast<Expr>(Part), Cell, In.Ctx);
         })))
      return true;
    if (!Terms)
      Terms.emplace(In.Function);
    const VarDecl *Root = Terms->rootOf(Cell);
    Accumulation Found{Cell};
    for (const Stmt *Around = S;
         mayAlias(Root) && (Around = In.parent(Around));) {
      if (!isLoop(Around))
        continue;
      if (!keepsTo(Around, Cell, *Terms, In))
        break;
      Found.Loop = Around;
    }
    if (!Found.Loop || any_of(All, [&](const Accumulation &Other) {
          return Other.Loop == Found.Loop &&
                 sameExpression(Other.Cell, Cell, In.Ctx);
        }))
      return true;
    contains(bodyOf(Found.Loop), [&](const Stmt *Part) {
      const auto *Read = dyn_cast<ImplicitCastExpr>(Part);
      const Expr *Other = Read && Read->getCastKind() == CK_LValueToRValue
                              ? Read->getSubExpr()->IgnoreParens()
                              : nullptr;
      if (Other && isCell(Other, In) && Terms->rootOf(Other) != Root &&
          mayAlias(Terms->rootOf(Other)) &&
          In.Ctx.hasSameUnqualifiedType(Other->getType(), Cell->getType()))
        Found.Input = Other;
      return Found.Input;
    });
    if (Found.Input)
      All.push_back(Found);
    return true;
  });
  return All;
}

/// The `cell = value;` right before the loop of \p One, or before others like
/// it.
static const BinaryOperator *startOf(const Accumulation &One,
                                     const FunctionText &In) {
  const auto *Block = dyn_cast<CompoundStmt>(In.parent(One.Loop));
  if (!Block)
    return nullptr;
  for (const Stmt *S : reverse(
           make_range(Block->body_begin(), find(Block->body(), One.Loop)))) {
    const auto *Op = dyn_cast<BinaryOperator>(S);
    if (!Op || Op->getOpcode() != BO_Assign || !isCell(targetOf(Op), In) ||
        !constantValue(Op->getRHS(), In.Ctx))
      break;
    if (sameExpression(Op->getLHS(), One.Cell, In.Ctx))
      return Op;
  }
  return nullptr;
}

/// Why the cell of \p One cannot be loaded before its loop, and stored after
/// it.
static StringRef obstacleTo(const Accumulation &One, const FunctionText &In) {
  if (contains(One.Loop, IsaPred<ReturnStmt>))
    return "the loop has a return";
  for (const Stmt *S = One.Cell; S != One.Loop && !startOf(One, In);
       S = In.parent(S))
    if (isa<IfStmt, SwitchStmt, ConditionalOperator>(S) &&
        isInvariantIn(conditionOf(S), One.Loop))
      return "a test in the loop may keep a thread from a cell that does not "
             "exist";
  return "";
}

Fix keepInRegisters(const KernelText &Kernel, ArrayRef<Accumulation> All,
                    const Accumulation &Wanted) {
  const FunctionText &In = Kernel.In;
  Patch Edits = Kernel.open();
  for (const Accumulation &One : All) {
    if (const StringRef Why = obstacleTo(One, In); !Why.empty()) {
      if (One.Cell == Wanted.Cell)
        Edits.abandon(Why);
      continue;
    }
    const std::string Sum = Edits.freshName("sum"), Cell = Edits.copy(One.Cell);
    const std::string Type = Kernel.typeOf(One.Cell, One.Loop);
    const BinaryOperator *Start = Type.empty() ? nullptr : startOf(One, In);
    if (Start)
      Edits.replace(Start->getLHS(), Twine(Type) + " " + Sum);
    else
      Edits.before(
          One.Loop,
          {formatv("{0} {1} = {2};", Type.empty() ? "auto" : Type, Sum, Cell)});
    walk(One.Loop, [&](const Stmt *S) {
      const bool IsSame =
          isCell(S, In) && sameExpression(cast<Expr>(S), One.Cell, In.Ctx);
      if (IsSame)
        Edits.replace(S, Sum);
      return !IsSame;
    });
    Edits.after(One.Loop, {formatv("{0} = {1};", Cell, Sum)});
  }
  return Edits.finish(Advice::RegisterSum, InAliasing | InStores);
}

} // namespace warplint
