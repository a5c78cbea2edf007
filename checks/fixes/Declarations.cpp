#include "fixes/Declarations.h"
#include "fixes/Compiler.h"
#include "fixes/Rewrite.h"
#include "fixes/Uses.h"
#include "model/Gpu.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/MacroInfo.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace warplint {

constexpr StringRef OutOfReach =
    "the declaration is in a macro, or in another file";

static std::string namedElsewhere(const VarDecl *Variable) {
  return formatv("'{0}' is also named in code that this build does not run",
                 Variable->getName());
}

static FixItHint replacement(SourceLocation At, size_t Length, StringRef Text) {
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

bool DeclarationFixer::mayGrow(const VarDecl *Declared) const {
  const SourceLocation Site = In.SM.getFileLoc(Declared->getLocation());
  StringSet<> Seen;
  std::function<bool(const Lexeme &)> Varies = [&](const Lexeme &T) {
    if (!T.isWord() || !Seen.insert(T.Text).second)
      return false;
    if (Arms.redefines(T.Text, Site) || Arms.hasDefault(T.Text) ||
        (T.Text != Declared->getName() && Arms.declares(T.Text, Site)))
      return true;
    const MacroInfo *Macro = findMacro(T.Text, Site, In.Ctx);
    return Macro && !In.SM.isInSystemHeader(Macro->getDefinitionLoc()) &&
           (In.SM.isWrittenInCommandLineFile(Macro->getDefinitionLoc()) ||
            any_of(bodyOf(*Macro), Varies));
  };
  std::function<bool(SourceRange)> TextVaries = [&](SourceRange Range) {
    return any_of(lexemesIn(In.SM.getExpansionRange(Range), In.Ctx), Varies);
  };
  // A size can also be a named constant, which a macro defines.
  std::function<bool(const Stmt *)> NameVaries = [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Constant = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    return Constant && (TextVaries(Constant->getSourceRange()) ||
                        contains(Constant->getInit(), NameVaries));
  };
  for (TypeLoc T = Declared->getTypeSourceInfo()->getTypeLoc(); T;
       T = T.getNextTypeLoc())
    if (const auto Array = T.getAs<ArrayTypeLoc>();
        Array && contains(Array.getSizeExpr(), NameVaries))
      return true;
  const auto *Alias =
      In.Ctx.getBaseElementType(Declared->getType())->getAs<TypedefType>();
  return TextVaries(Declared->getSourceRange()) ||
         (Alias && !isLibrary(Alias->getDecl()) &&
          TextVaries(Alias->getDecl()->getSourceRange()));
}

static SmallSetVector<const VarDecl *, 4>
sharedVariablesOf(const FunctionDecl *Kernel, const DeviceCode &Code) {
  SmallSetVector<const VarDecl *, 4> All;
  for (const FunctionDecl *F : Code.reachableFrom(Kernel))
    walk(F, [&](const Stmt *S) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      if (Name && isa<VarDecl>(Name->getDecl()) && isShared(Name->getDecl()))
        All.insert(cast<VarDecl>(Name->getDecl()));
      return true;
    });
  return All;
}

void DeclarationFixer::checkSharedLimit(Fix &Made, const VarDecl *Array,
                                        uint64_t Added) const {
  auto Doubt = [&](const Twine &Why) { Made.doubt(InSharedMemory, Why); };
  const auto *Owner =
      dyn_cast_or_null<FunctionDecl>(Array->getParentFunctionOrMethod());
  const bool IsInKernel = Owner && isKernel(Owner);
  if ((!IsInKernel || Owner->isTemplateInstantiation()) &&
      (!isInMainSource(Array->getLocation()) ||
       (!IsInKernel && isRelocatable(In.Ctx)) ||
       Arms.variesAnyCode(Array->getLocation())))
    Doubt("other files or builds can use the array in other kernels");
  if (IsInKernel && Arms.startsIn(Owner->getSourceRange()))
    Doubt("an #if in the kernel can declare more shared memory");

  for (const FunctionDecl *Kernel : make_first_range(Code.functions())) {
    if (!isKernel(Kernel) || (IsInKernel && Kernel != Owner))
      continue;
    const auto Variables = sharedVariablesOf(Kernel, Code);
    if (!Variables.contains(Array))
      continue;
    uint64_t Total = 0;
    for (const VarDecl *One : Variables) {
      const auto Size = In.Ctx.getTypeSizeInCharsIfKnown(One->getType());
      if (One->hasExternalStorage() || !Size)
        Doubt("the launch adds shared memory for '" + One->getName() + "'");
      else if (mayGrow(One))
        Doubt("an #if or a flag can change the size of '" + One->getName() +
              "'");
      // Each may be followed by a gap, and may get padding of its own.
      Total +=
          alignTo(Size.value_or(CharUnits::Zero()).getQuantity(), WidestAccess);
    }
    if (Total + Added > MaxStaticSharedBytes) {
      Made = Fix::withheld(
          Made.Kind,
          formatv("the kernel would need {0} bytes of shared memory, "
                  "and may declare {1}",
                  Total + Added, MaxStaticSharedBytes));
      return;
    }
    if (Variables.size() > 1 && 2 * Total > MaxStaticSharedBytes)
      Doubt("with padding for its other arrays too, the kernel may not fit");
  }
}

/// The brackets of the last dimension, if the declaration itself has them.
static ArrayTypeLoc lastDimensionOf(const VarDecl *Array) {
  ArrayTypeLoc Last;
  for (auto Next = Array->getTypeSourceInfo()
                       ->getTypeLoc()
                       .getUnqualifiedLoc()
                       .getAsAdjusted<ArrayTypeLoc>();
       Next; Next = Next.getElementLoc().getAs<ArrayTypeLoc>())
    Last = Next;
  return Last && !Last.getTypePtr()->getElementType()->isArrayType()
             ? Last
             : ArrayTypeLoc();
}

Fix DeclarationFixer::padRows(const VarDecl *Array, int64_t Padding) const {
  auto Withhold = [](const Twine &Why) {
    return Fix::withheld(Advice::PadRows, Why);
  };
  const ArrayTypeLoc Row = lastDimensionOf(Array);
  if (Array->hasExternalStorage())
    return Withhold("the launch sets the size of the array");
  if (!Row || !Row.getSizeExpr())
    return Withhold("the rows are those of a type that has a name");
  if (!isInReach(Row.getLBracketLoc()) || !isInReach(Row.getRBracketLoc()) ||
      (!Array->isLocalVarDecl() && !isInMainSource(Array->getLocation())))
    return Withhold(OutOfReach);
  const VariableUses Uses(Array, Code);
  for (const VariableUses::Use &One : Uses.All)
    if (elementUse(One) == ElementUse::Other)
      return Withhold(
          formatv("line {0} takes an address in '{1}', casts it or measures it",
                  In.SM.getExpansionLineNumber(One.Name->getLocation()),
                  Array->getName()));
  if (Uses.HasOthers)
    return Withhold(namedElsewhere(Array));

  const Expr *Size = Row.getSizeExpr()->IgnoreImplicit();
  const auto *Op = dyn_cast<BinaryOperator>(Size);
  const bool Encloses =
      isa<ConditionalOperator>(Size) ||
      (Op && !Op->isAdditiveOp() && !Op->isMultiplicativeOp());
  Fix Made{Advice::PadRows};
  if (Encloses)
    Made.Edits.push_back(replacement(Row.getLBracketLoc(), 1, "[("));
  Made.Edits.push_back(
      replacement(Row.getRBracketLoc(), 1,
                  formatv("{0} + {1}]", Encloses ? ")" : "", Padding).str()));
  checkSharedLimit(
      Made, Array,
      In.Ctx.getTypeSizeInChars(Array->getType()).getQuantity() /
          In.Ctx.getAsConstantArrayType(Row.getType())->getSExtSize() *
          Padding);
  return Made;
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
  if (isDeclaredWithOthers(Table) || Table->getStorageClass() != SC_None ||
      In.Ctx.getBaseElementType(Table->getType())->isPointerType())
    return Withhold("the declaration would have to be taken apart");
  const VariableUses Uses(Table, Code);
  for (const VariableUses::Use &One : Uses.All)
    if (One.Name->refersToEnclosingVariableOrCapture() ||
        (!IsConst && elementUse(One) != ElementUse::Read))
      return Withhold(
          formatv("line {0} captures '{1}', or may need it to be writable",
                  In.SM.getExpansionLineNumber(One.Name->getLocation()),
                  Table->getName()));
  if (Uses.HasOthers && !IsConst)
    return Withhold(namedElsewhere(Table));
  Fix Made{Advice::StaticTable,
           {replacement(Start, 0, IsConst ? "static " : "static const ")}};
  if (mayGrow(Table))
    Made.doubt(InOtherBuilds, "an #if or a flag can change the table's values");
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
  if (isDeclaredWithOthers(Table))
    return Withhold("the declaration would have to be taken apart");

  const auto [File, Name] = In.SM.getDecomposedLoc(Table->getLocation());
  const StringRef Text = In.SM.getBufferData(File);
  const Lexemes All = lexemesIn(Text, 0, Text.size(), In.Ctx);
  if (any_of(All, [](const Lexeme &T) {
        return T.Text == "__isConstant" ||
               T.Text == "__cvta_generic_to_constant" ||
               (T.is(tok::string_literal) && T.Text.contains(".const"));
      }))
    return Withhold("the file relies on what lies in constant memory");
  const Lexeme *Specifier = nullptr;
  bool HasDevice = false;
  for (const Lexeme &T : reverse(ArrayRef(All).take_while(
           [Name = Name](const Lexeme &T) { return T.Offset < Name; }))) {
    if (T.is(tok::semi, tok::l_brace, tok::r_brace))
      break;
    Specifier = T.Text == "__constant__" ? &T : Specifier;
    HasDevice |= T.Text == "__device__";
  }
  if (!Specifier ||
      Arms.startsIn({In.SM.getComposedLoc(File, Specifier->Offset),
                     Table->getLocation()}))
    return Withhold(OutOfReach);

  const VariableUses Uses(Table, Code);
  if (Uses.HasOthers)
    return Withhold(namedElsewhere(Table));
  if (Table->getType().isConstant(In.Ctx) &&
      any_of(Uses.All, [](auto &One) { return !isDeviceFunction(One.In); }))
    return Withhold("the host may overwrite the table, and the compiler "
                    "would rely on its initial values");
  return {Advice::GlobalTable,
          {replacement(In.SM.getComposedLoc(File, Specifier->Offset),
                       Specifier->Text.size() + HasDevice,
                       HasDevice ? "" : "__device__")}};
}

} // namespace warplint
