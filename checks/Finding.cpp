#include "Finding.h"
#include "model/Syntax.h"

using namespace clang;
using namespace llvm;

namespace warplint {

std::string Finding::text() const {
  const bool HasShare =
      !Gpu.empty() && Given.Share > 0 && (isWarning() || Given.Share >= 0.01);
  return spellCondition(Given.Assumes) + Message +
         (HasShare        ? impactClaim(*Given.Share, Gpu)
          : Count.empty() ? ""
                          : " (" + Count + ")");
}

void Finding::dependOn(const Expr *Condition) {
  constexpr size_t MostDefinitions = 16;
  SmallSetVector<const Expr *, 8> Texts;
  Texts.insert(Condition);
  for (size_t I = 0; I < std::min(Texts.size(), MostDefinitions); ++I)
    walk(Texts[I], [&](const Stmt *S) {
      if (isa<IntegerLiteral>(S) && S->getBeginLoc().isMacroID())
        Causes.insert(S->getBeginLoc());
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      if (!Name || !isa<VarDecl, EnumConstantDecl>(Name->getDecl()) ||
          isa<ParmVarDecl>(Name->getDecl()))
        return true;
      Causes.insert(Name->getDecl()->getLocation());
      if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
        Texts.insert(Variable->getInit());
      return true;
    });
}

SourceLocation placeOf(const Stmt *S) {
  SourceLocation Inner;
  if (const auto *Choice = dyn_cast<ConditionalOperator>(S))
    Inner = Choice->getQuestionLoc();
  else if (const auto *Op = dyn_cast<BinaryOperator>(S))
    Inner = Op->getOperatorLoc();
  return Inner.isMacroID() ? Inner : S->getBeginLoc();
}

} // namespace warplint
