#include "model/Primitives.h"
#include "remedies/Remedies.h"

using namespace clang;
using namespace llvm;

namespace warplint {

ValueRange KernelText::blockSize(unsigned Axis) const {
  std::optional<ValueRange> All;
  for (const KernelLaunch &One : Host.of(In.Function, /*WholeWarps=*/false))
    All = All ? All->join(One.Shape.Size[Axis]) : One.Shape.Size[Axis];
  return *All;
}

std::optional<int64_t> KernelText::width() const {
  const ValueRange Size = blockSize(0);
  return Size.isConstant() ? std::optional(Size.Lo) : std::nullopt;
}

Patch KernelText::open() const {
  Patch Edits(In);
  if (!isKernel(In.Function))
    Edits.abandon("the code is in a function, and not in its kernel");
  else if (In.Function->isDependentContext())
    Edits.abandon("nothing instantiates the kernel");
  else if (Arms.startsIn(
               In.SM.getExpansionRange(In.Function->getBody()->getSourceRange())
                   .getAsRange()))
    Edits.abandon("the kernel has an #if");
  else if (contains(In.Function->getBody(), IsaPred<LambdaExpr, GotoStmt>))
    Edits.abandon("the kernel has a lambda or a goto");
  return Edits;
}

void KernelText::needLoneThreads(Patch &Edits) const {
  if (Edits.isAbandoned())
    return;
  if (!Host.isLaunched(In.Function))
    Edits.abandon("no launch of the kernel is seen");
  if (Code.info(In.Function).UsesShared || maySynchronize(In.Function))
    Edits.abandon("the kernel's threads work together");
  for (const FunctionDecl *F : Code.reachableFrom(In.Function))
    walk(F, [&](const Stmt *S) {
      if (LaunchPart::of(S) && F == In.Function)
        return false;
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      const auto *Call = dyn_cast<CallExpr>(S);
      if (Call && classifyCall(Call).Kind >= Primitive::Collective)
        Edits.abandon("the kernel's threads work together");
      if ((Name && isLaunchVariable(Name->getDecl()) &&
           Name->getDecl()->getName() != "warpSize") ||
          (isa<AsmStmt>(S) && !isLibrary(F)))
        Edits.abandon(
            "'" + F->getNameAsString() +
            "' uses the thread's place in a way that is not understood");
      return true;
    });
}

std::string KernelText::typeOf(const Expr *E, const Stmt *At) const {
  const VarDecl *Root = isCell(bare(E), In)
                            ? Algebra(In.Function).rootOf(E)
                            : dyn_cast_or_null<VarDecl>(variableOf(E));
  return E->getType()->isArithmeticType()
             ? In.spell(E->getType(),
                        Root ? Root->getTypeSourceInfo() : nullptr,
                        In.SM.getFileLoc(At->getBeginLoc()))
             : "";
}

std::vector<std::string> butterfly(ArrayRef<Fold> Folds, StringRef Counter) {
  std::vector<std::string> Lines{
      formatv("for (int {0} = 16; {0} > 0; {0} /= 2){1}", Counter,
              Folds.size() > 1 ? " {" : "")};
  for (const Fold &One : Folds) {
    const std::string Other =
        formatv("__shfl_xor_sync(0xffffffff, {0}, {1})", One.Variable, Counter);
    Lines.push_back(
        formatv(One.isFunction() ? "\t{0} = {1}({0}, {2});" : "\t{0} {1} {2};",
                One.Variable, One.By, Other));
  }
  if (Folds.size() > 1)
    Lines.emplace_back("}");
  return Lines;
}

} // namespace warplint
