#include "model/Jumps.h"
#include "model/Syntax.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace warplint {

const Stmt *stripLabels(const Stmt *S, function_ref<void(const Stmt *)> Visit) {
  while (isa<LabelStmt, SwitchCase>(S)) {
    Visit(S);
    const auto *Label = dyn_cast<LabelStmt>(S);
    S = Label ? Label->getSubStmt() : cast<SwitchCase>(S)->getSubStmt();
  }
  return S;
}

bool jumpsTo(ArrayRef<Stmt *> Statements, const LabelStmt *Label) {
  return any_of(Statements, [&](const Stmt *Statement) {
    return contains(Statement, [&](const Stmt *S) {
      const auto *Goto = dyn_cast<GotoStmt>(S);
      return Goto && Goto->getLabel() == Label->getDecl();
    });
  });
}

/// Whether a goto in \p Block passes a label that a later goto jumps back to.
static bool jumpsIntoLoop(const CompoundStmt *Block) {
  const ArrayRef<Stmt *> All(Block->body_begin(), Block->size());
  size_t Head = All.size();
  bool Found = false;
  for (size_t I = 0; I < All.size(); ++I)
    stripLabels(All[I], [&](const Stmt *S) {
      const auto *Label = dyn_cast<LabelStmt>(S);
      Found |= Label && Head < I && jumpsTo(All.take_front(Head), Label);
      if (Label && jumpsTo(All.drop_front(I), Label))
        Head = I;
    });
  return Found;
}

static bool jumpsStayInside(const Stmt *S,
                            SmallPtrSetImpl<const Stmt *> &Visible) {
  if (!S || isa<LambdaExpr>(S))
    return true;
  if (const auto *Goto = dyn_cast<GotoStmt>(S))
    return Visible.contains(Goto->getLabel()->getStmt());
  if (isa<IndirectGotoStmt>(S) || (isa<SwitchCase>(S) && !Visible.contains(S)))
    return false;
  if (const auto *Block = dyn_cast<CompoundStmt>(S);
      Block && jumpsIntoLoop(Block))
    return false;
  SmallVector<const Stmt *> Added;
  const auto *Switch = dyn_cast<SwitchStmt>(S);
  if (Switch || isa<CompoundStmt>(S))
    for (const Stmt *Child : statementsOf(Switch ? Switch->getBody() : S))
      stripLabels(Child, [&](const Stmt *Label) {
        if (isa<SwitchCase>(Label) == bool(Switch))
          Added.push_back(Label);
      });
  // A label inside a switch would open a target across its cases.
  if (Switch && any_of(statementsOf(Switch->getBody()), [](const Stmt *Child) {
        bool Named = false;
        stripLabels(Child, [&](const Stmt *L) { Named |= isa<LabelStmt>(L); });
        return Named;
      }))
    return false;
  Visible.insert_range(Added);
  bool Inside = all_of(S->children(), [&](const Stmt *Child) {
    return jumpsStayInside(Child, Visible);
  });
  for (const Stmt *Label : Added)
    Visible.erase(Label);
  return Inside;
}

bool hasStructuredJumps(const FunctionDecl *F) {
  SmallPtrSet<const Stmt *, 8> Visible;
  return jumpsStayInside(F->getBody(), Visible);
}

UnstructuredJumps::UnstructuredJumps(const FunctionDecl *F)
    : Changed(changedIn(F->getBody())) {
  scan(F->getBody());
}

/// Returns whether \p S holds a label.
bool UnstructuredJumps::scan(const Stmt *S) {
  if (!S)
    return false;
  if (const auto *Goto = dyn_cast<GotoStmt>(S);
      Goto && !is_contained(Labels, Goto->getLabel()->getStmt()))
    Forward.insert(Goto);
  if (const auto *Label = dyn_cast<LabelStmt>(S))
    Labels.push_back(Label);
  bool Holds = isa<LabelStmt, SwitchCase>(S);
  const size_t Before = Labels.size();
  for (const Stmt *Child : S->children())
    Holds |= scan(Child);
  // No jump leads past the declaration of a variable in a scope without labels.
  if (!Holds)
    for (const Stmt *Child : S->children())
      if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(Child))
        for (const Decl *D : Declarations->decls())
          Changed.erase(D);
  // Threads come to a case only through its switch, and stay in their lambda.
  if (isa<LambdaExpr>(S))
    Labels.truncate(Before);
  if (isa<SwitchStmt, LambdaExpr>(S))
    Holds = Labels.size() > Before;
  if (Holds)
    Holders.insert(S);
  return Holds;
}

} // namespace warplint
