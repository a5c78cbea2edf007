#include "facts/Choice.h"
#include "model/DeviceCode.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// The argument of \p Frame's call that \p Part is a part of; null if it is not
/// reached through `this` or a reference parameter.
static const Expr *argumentBehind(const Expr *Part, const CallFrame &Frame) {
  Part = bare(Part);
  while (const auto *Member = dyn_cast<MemberExpr>(Part)) {
    Part = bare(Member->getBase());
    if (Member->isArrow() && !isa<CXXThisExpr>(Part))
      return nullptr;
  }
  const auto *Call = dyn_cast_or_null<CallExpr>(Frame.Call);
  if (!Call || !Call->getDirectCallee() || isLambdaCallOperator(Frame.Function))
    return nullptr;
  const bool HasObject =
      isa<CXXOperatorCallExpr>(Call) && takesThis(Frame.Function);
  if (isa<CXXThisExpr>(Part)) {
    const auto *Method = dyn_cast<CXXMemberCallExpr>(Call);
    return Method      ? Method->getImplicitObjectArgument()
           : HasObject ? Call->getArg(0)
                       : nullptr;
  }
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(variableOf(Part));
  if (!Parameter || !Parameter->getType()->isReferenceType())
    return nullptr;
  const unsigned Position = Parameter->getFunctionScopeIndex() + HasObject;
  return Position < Call->getNumArgs() ? Call->getArg(Position) : nullptr;
}

/// Whether \p Frame runs a method whose one statement returns the element \p
/// Access, at an index that its caller has given.
static bool isWrapper(const Expr *Access, const CallFrame &Frame) {
  const auto Body = statementsOf(Frame.Function->getBody());
  const auto *Result =
      Body.size() == 1 ? dyn_cast<ReturnStmt>(Body[0]) : nullptr;
  return isa_and_nonnull<CallExpr>(Frame.Call) && takesThis(Frame.Function) &&
         !isLambdaCallOperator(Frame.Function) &&
         Frame.Function->getNumParams() && Result && Result->getRetValue() &&
         contains(Result, [&](const Stmt *S) { return S == Access; }) &&
         isa<ArraySubscriptExpr, MemberExpr, UnaryOperator,
             CXXOperatorCallExpr>(bare(Result->getRetValue())) &&
         cast<CallExpr>(Frame.Call)->getDirectCallee() &&
         !isLibrary(cast<CallExpr>(Frame.Call)->getDirectCallee());
}

std::pair<const Expr *, ArrayRef<CallFrame>>
placeOfChoice(const Expr *Access, ArrayRef<CallFrame> Stack) {
  for (; Stack.size() > 1; Stack = Stack.drop_back())
    if (const Expr *Argument = argumentBehind(Access, Stack.back()))
      Access = Argument;
    else if (Stack.back().IsLibrary ||
             (!Stack.end()[-2].IsLibrary && isWrapper(Access, Stack.back())))
      Access = Stack.back().Call;
    else
      break;
  return {Access, Stack};
}

} // namespace warplint
