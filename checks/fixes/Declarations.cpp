#include "fixes/Declarations.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace warplint {

std::string namedElsewhere(const VarDecl *Variable) {
  return formatv("'{0}' is also named in code that this build does not run",
                 Variable->getName());
}

FixItHint replacement(SourceLocation At, size_t Length, StringRef Text) {
  return FixItHint::CreateReplacement(
      CharSourceRange::getCharRange(At, At.getLocWithOffset(int(Length))),
      Text);
}

bool DeclarationFixer::isInReach(SourceLocation Loc) const {
  return Loc.isFileID() &&
         In.SM.getFileID(Loc) ==
             In.SM.getFileID(In.SM.getFileLoc(In.Function->getEndLoc()));
}

bool DeclarationFixer::isInMainSource(SourceLocation Loc) const {
  return In.SM.isInMainFile(Loc) &&
         sys::path::extension(In.SM.getFilename(Loc)) == ".cu";
}

bool isConstantTable(const VarDecl *Variable) {
  const ASTContext &Ctx = Variable->getASTContext();
  return Variable->getType()->isArrayType() && Variable->getInit() &&
         !Variable->getType().isVolatileQualified() &&
         (isa<clang::StringLiteral>(Variable->getInit()) ||
          isPlainConstant(Variable->getInit(), Ctx));
}

Fix DeclarationFixer::makeStatic(const VarDecl *Table) const {
  auto Withhold = [](const Twine &Why) {
    return Fix::withheld(Advice::StaticTable, Why);
  };
  const SourceLocation Start = In.SM.getExpansionLoc(Table->getBeginLoc());
  const FunctionText Owner(
      cast<FunctionDecl>(Table->getParentFunctionOrMethod()));
  const bool IsConst = Table->getType().isConstant(In.Ctx);
  if (!isInReach(Table->getLocation()) || !isInReach(Start))
    return Withhold(OutOfReach);
  if (Owner.mustStayConstexpr())
    return Withhold("a constexpr function can have no static variable");
  if (Uses.isDeclaredWithOthers(Table) || Table->getStorageClass() != SC_None ||
      In.Ctx.getBaseElementType(Table->getType())->isPointerType())
    return Withhold("the declaration would have to be taken apart");
  for (const NameUse &One : Uses.of(Table))
    if (One.Name->refersToEnclosingVariableOrCapture() ||
        (!IsConst && Uses.kindOf(One) != ElementUse::Read))
      return Withhold(
          formatv("line {0} captures '{1}', or may need it to be writable",
                  In.SM.getExpansionLineNumber(One.Name->getLocation()),
                  Table->getName()));
  if (!IsConst && Uses.hasUnseenUses(Table))
    return Withhold(namedElsewhere(Table));
  Fix Made{Advice::StaticTable,
           {replacement(Start, 0, IsConst ? "static " : "static const ")}};
  Made.Given.Variables = {Table};
  Made.Given.DeclaresStatic = true;
  // A macro may write to it, take its address or capture it in another build.
  if (const SourceRange Rest{Table->getEndLoc(), Owner.Function->getEndLoc()};
      any_of(lexemesIn(In.SM.getExpansionRange(Rest), In.Ctx),
             [&](const Lexeme &T) {
               return T.isWord() && T.Text != Table->getName() &&
                      Arms.mayExpandTo(T.Text, Table->getName());
             }) ||
      any_of(Uses.of(Table), [&](const NameUse &One) {
        return !IsConst && One.Name->getLocation().isMacroID();
      }))
    Made.Given.Bodies = {Owner.Function};
  return Made;
}

Fix DeclarationFixer::moveToGlobal(const VarDecl *Table) const {
  auto Withhold = [](const Twine &Why) {
    return Fix::withheld(Advice::GlobalTable, Why);
  };
  if (!isInMainSource(Table->getLocation()) || Table->getPreviousDecl() ||
      Table->getMostRecentDecl() != Table || Table->hasExternalStorage() ||
      (isRelocatable(In.Ctx) && Table->isExternallyVisible()))
    return Withhold("other files can use the table too");
  if (!isInReach(Table->getLocation()))
    return Withhold(OutOfReach);
  if (Uses.isDeclaredWithOthers(Table))
    return Withhold("the declaration would have to be taken apart");

  if (Uses.namesConstantSpace())
    return Withhold("the code relies on what lies in constant memory");

  // The specifiers stand between the first token of the declaration and its
  // name, but for attributes, which can come before that token.
  const FileID File = In.SM.getFileID(Table->getLocation());
  const unsigned First =
      In.SM.getFileOffset(In.SM.getExpansionLoc(Table->getBeginLoc()));
  const Lexeme *Specifier = nullptr;
  bool HasDevice = false;
  for (const Lexeme &T : reverse(Uses.lexemesBefore(Table->getLocation()))) {
    if (T.Offset < First && !T.isWord())
      break;
    Specifier = T.Text == "__constant__" ? &T : Specifier;
    HasDevice |= T.Text == "__device__";
  }
  if (!Specifier ||
      Arms.startsIn({In.SM.getComposedLoc(File, Specifier->Offset),
                     Table->getLocation()}))
    return Withhold(OutOfReach);

  if (Uses.hasUnseenUses(Table))
    return Withhold(namedElsewhere(Table));
  if (Table->getType().isConstant(In.Ctx) &&
      any_of(Uses.of(Table),
             [](const NameUse &One) { return !isDeviceFunction(One.In); }))
    return Withhold("the host may overwrite the table, and the compiler "
                    "would rely on its initial values");
  Fix Made{Advice::GlobalTable,
           {replacement(In.SM.getComposedLoc(File, Specifier->Offset),
                        Specifier->Text.size() + HasDevice,
                        HasDevice ? "" : "__device__")}};
  Made.Given.Specified = {Table};
  if (Table->isExternallyVisible())
    Made.Given.Private = {Table};
  return Made;
}

} // namespace warplint
