#include "search/Instances.h"
#include "fixes/Compiler.h"
#include "launch/Scenario.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateDeduction.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static std::optional<GuessedInstance>
instantiate(FunctionTemplateDecl *Template, QualType Type, int64_t Size) {
  ASTContext &Ctx = Template->getASTContext();
  Sema &S = semaOf(Ctx);
  const SourceLocation At = Template->getLocation();
  TemplateArgumentListInfo Arguments(At, At);
  SmallVector<std::string> Spelled;
  for (const NamedDecl *Parameter : *Template->getTemplateParameters()) {
    const auto *Class = dyn_cast<TemplateTypeParmDecl>(Parameter);
    const auto *Number = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
    if (Parameter->isParameterPack() ||
        (Class && Class->hasDefaultArgument()) ||
        (Number && Number->hasDefaultArgument()))
      break;
    std::string Text = Type.getAsString();
    if (Class) {
      Arguments.addArgument(
          S.getTrivialTemplateArgumentLoc(TemplateArgument(Type), {}, At));
    } else if (Number && Number->getType()->isIntegralOrEnumerationType()) {
      const QualType Own = Number->getType().getUnqualifiedType();
      const int64_t Value = Own->isBooleanType()    ? 1
                            : Own->isEnumeralType() ? 0
                                                    : Size;
      Text = Own->isBooleanType() ? "true" : itostr(Value);
      Arguments.addArgument(S.getTrivialTemplateArgumentLoc(
          TemplateArgument(Ctx, Ctx.MakeIntValue(Value, Own), Own), Own, At));
      // One large size leaves no room for the product with another.
      Size = Value == Size ? LaterTemplateSize : Size;
    } else {
      return std::nullopt;
    }
    Spelled.push_back("'" + Parameter->getNameAsString() + "' is " + Text);
  }
  FunctionDecl *Instance = nullptr;
  sema::TemplateDeductionInfo Info(At);
  if (S.DeduceTemplateArguments(Template, &Arguments, Instance, Info) !=
      TemplateDeductionResult::Success)
    return std::nullopt;
  S.InstantiateFunctionDefinition(At, Instance, /*Recursive=*/true,
                                  /*DefinitionRequired=*/false,
                                  /*AtEndOfTU=*/true);
  if (Instance->isInvalidDecl() || !Instance->getBody() ||
      contains(Instance->getBody(), [](const Stmt *Part) {
        return isa<Expr>(Part) && cast<Expr>(Part)->containsErrors();
      }))
    return std::nullopt;
  return GuessedInstance{
      Instance, Spelled.empty() ? "the template has its default arguments"
                                : join(Spelled, " and ")};
}

std::optional<GuessedInstance> guessInstance(const FunctionDecl *Pattern) {
  FunctionTemplateDecl *Template = Pattern->getDescribedFunctionTemplate();
  if (!Template || Template->getDeclContext()->isDependentContext())
    return std::nullopt;
  ASTContext &Ctx = Pattern->getASTContext();
  DiagnosticsEngine &Diagnostics = semaOf(Ctx).Diags;
  const bool WasQuiet = Diagnostics.getSuppressAllDiagnostics();
  Diagnostics.setSuppressAllDiagnostics(true);
  const scope_exit Restore(
      [&] { Diagnostics.setSuppressAllDiagnostics(WasQuiet); });
  for (const int64_t Size : TemplateSizes)
    for (const QualType Type : {QualType(Ctx.FloatTy), QualType(Ctx.IntTy)})
      if (std::optional<GuessedInstance> Made =
              instantiate(Template, Type, Size))
        return Made;
  return std::nullopt;
}

} // namespace warplint
