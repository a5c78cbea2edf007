// Pads the rows of a shared array.
#include "fixes/Declarations.h"
#include "model/Primitives.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// The sizes in the chevrons of the launch that \p Use is the kernel of.
static const CallExpr *configurationAt(const NameUse &Use, UseIndex &Uses) {
  const FunctionText &In = Uses.textOf(Use.In);
  const Stmt *User = In.user(Use.Name);
  if (isa_and_nonnull<ImplicitCastExpr>(User))
    User = In.user(User);
  const auto *Launch = dyn_cast_or_null<CUDAKernelCallExpr>(User);
  return Launch && Launch->getCallee()->IgnoreParenImpCasts() == Use.Name &&
                 Launch->getConfig()->getNumArgs() > 2
             ? Launch->getConfig()
             : nullptr;
}

/// \p E, or the initial value of the local that it names, if nothing changes
/// that.
static const Expr *definitionOf(const Expr *E, UseIndex &Uses) {
  for (;;) {
    E = bare(E);
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E)) {
      E = Default->getExpr();
      continue;
    }
    if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(E);
        Cast && Cast->getType()->isRecordType()) {
      E = Cast->getSubExpr();
      continue;
    }
    const auto *Local = dyn_cast_or_null<VarDecl>(variableOf(E));
    if (!Local || !Local->isLocalVarDecl() || !Local->getInit() ||
        Local->getType()->isReferenceType() || Uses.hasUnseenUses(Local) ||
        any_of(Uses.of(Local), [&](const NameUse &One) {
          return Uses.kindOf(One) != ElementUse::Read ||
                 Local->getSourceRange().fullyContains(
                     One.Name->getSourceRange());
        }))
      return E;
    E = Local->getInit();
  }
}

/// The shape that \p Block has at each run of its launch, if constants give it.
static std::optional<BlockShape>
constantShape(const Expr *Block, UseIndex &Uses, const ASTContext &Ctx) {
  Block = definitionOf(Block, Uses);
  ArrayRef<const Expr *> Sizes = Block;
  if (const auto *Built = dyn_cast<CXXConstructExpr>(Block);
      Built && isLibrary(Built->getConstructor()))
    Sizes = {Built->getArgs(), Built->getNumArgs()};
  SmallVector<std::string, 3> Parts;
  for (const Expr *Size : Sizes)
    Parts.push_back(itostr(
        int64_t(constantValue(definitionOf(Size, Uses), Ctx).value_or(0))));
  return BlockShape::parse(join(Parts, "x"));
}

bool DeclarationFixer::provesRowsAtLaunches(Fix &Made, const VarDecl *Array,
                                            const FunctionDecl *Kernel,
                                            RowProver &Rows) const {
  // The driver's API finds a kernel with a C name in a compiled module.
  if (!isInMainSource(Kernel->getLocation()) || Kernel->isExternC() ||
      !Kernel->getIdentifier() || Uses.of(Kernel).empty() ||
      Uses.hasUnseenUses(Kernel))
    return false;
  for (const NameUse &One : Uses.of(Kernel)) {
    if (One.Name->getDecl()->getCanonicalDecl() != Kernel->getCanonicalDecl())
      continue;
    const CallExpr *Sizes = configurationAt(One, Uses);
    const auto Shape =
        Sizes ? constantShape(Sizes->getArg(1), Uses, In.Ctx) : std::nullopt;
    if (!Shape || !Rows.proves(Array, Kernel, *Shape))
      return false;
    Made.Given.Values.push_back(Sizes->getArg(1));
    // A caller's flag may choose the launcher's own template arguments.
    if (One.In->isTemplateInstantiation() && Arms.variesAnyCode({}))
      return false;
  }
  if (Kernel->isExternallyVisible())
    Made.Given.Private.push_back(Kernel);
  return true;
}

/// Whether \p S can take shared memory that the analysis does not see declared.
static bool hidesSharedMemory(const Stmt *S, const ASTContext &Ctx) {
  // Without an argument, a collective of CUB's declares its own storage.
  if (const auto *Built = dyn_cast<CXXConstructExpr>(S))
    return !Built->getNumArgs() && !Built->getConstructor()->isTrivial() &&
           libraryOf(Built->getConstructor()) == "cub" &&
           Built->getConstructor()
               ->getParent()
               ->getDeclContext()
               ->isNamespace();
  if (const auto *Asm = dyn_cast<GCCAsmStmt>(S))
    return StringRef(Asm->getAsmString()).contains(" .shared");
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Call && (!Callee || (!isLibrary(Callee) && !Callee->isImplicit() &&
                              !Callee->isDefined() && isRelocatable(Ctx)));
}

void DeclarationFixer::checkSharedLimit(Fix &Made, const VarDecl *Array,
                                        const FunctionDecl *Kernel,
                                        uint64_t Added) const {
  auto Doubt = [&](const Twine &Why) { Made.doubt(InSharedMemory, Why); };
  SmallSetVector<const VarDecl *, 4> Variables;
  for (const FunctionDecl *F : Code.reachableFrom(Kernel)) {
    if (!isLibrary(F))
      Made.Given.Bodies.push_back(F);
    walk(F, [&](const Stmt *S) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      if (Name && isa<VarDecl>(Name->getDecl()) && isShared(Name->getDecl()))
        Variables.insert(cast<VarDecl>(Name->getDecl()));
      if (hidesSharedMemory(S, In.Ctx))
        Doubt("the kernel runs code that may declare more shared memory");
      return true;
    });
  }
  for (const NameUse &One : Uses.of(Kernel))
    if (const CallExpr *Sizes = configurationAt(One, Uses);
        Sizes && constantValue(Sizes->getArg(2), In.Ctx) != 0)
      Doubt("a launch adds shared memory");
    else if (Sizes && !isa<CXXDefaultArgExpr>(Sizes->getArg(2)))
      Made.Given.Values.push_back(Sizes->getArg(2));

  uint64_t Total = 0;
  for (const VarDecl *One : Variables) {
    const uint64_t Size = bytesOf(One->getType(), In.Ctx);
    if (One->hasExternalStorage() || !Size)
      Doubt("the launch adds shared memory for '" + One->getName() + "'");
    else if (One != Array && !isLibrary(One))
      Made.Given.Variables.push_back(One);
    // Each may be followed by a gap, and may get padding of its own.
    Total +=
        alignTo(Size, std::max<uint64_t>(WidestAccess,
                                         One->getMaxAlignment() / CHAR_BIT));
  }
  if (Total + Added > MaxStaticSharedBytes)
    Made = Fix::withheld(
        Made.Kind, formatv("the kernel would need {0} bytes of shared memory, "
                           "and may declare {1}",
                           Total + Added, MaxStaticSharedBytes));
  else if (Variables.size() > 1 && 2 * Total > MaxStaticSharedBytes)
    Doubt("with padding for its other arrays too, the kernel may not fit");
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

Fix DeclarationFixer::padRows(const VarDecl *Array, int64_t Padding,
                              RowProver &Rows) const {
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
  for (const NameUse &One : Uses.of(Array))
    if (Uses.kindOf(One) == ElementUse::Other)
      return Withhold(
          formatv("line {0} takes an address in '{1}', casts it or measures it",
                  In.SM.getExpansionLineNumber(One.Name->getLocation()),
                  Array->getName()));
  if (Uses.hasUnseenUses(Array))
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
  Made.Given.Variables = {Array};

  const auto *Owner =
      dyn_cast_or_null<FunctionDecl>(Array->getParentFunctionOrMethod());
  if ((!Owner || !isKernel(Owner)) &&
      (!isInMainSource(Array->getLocation()) || isRelocatable(In.Ctx) ||
       Arms.variesAnyCode(Array->getLocation()) || Arms.hasFlags()))
    Made.doubt(InSharedMemory,
               "other files or builds can use the array in other kernels");
  SmallSetVector<const FunctionDecl *, 4> Kernels;
  auto DoubtRows = [&](const FunctionDecl *F) {
    Made.doubt(InIndices, "the last index of '" + Array->getName() +
                              "' is not shown to stay within its row in '" +
                              F->getNameAsString() + "'");
  };
  for (const NameUse &One : Uses.of(Array)) {
    Kernels.insert_range(Code.kernelsAbove(One.In));
    if (Code.kernelsAbove(One.In).empty())
      DoubtRows(One.In);
  }
  const uint64_t Added =
      bytesOf(Array->getType(), In.Ctx) /
      In.Ctx.getAsConstantArrayType(Row.getType())->getZExtSize() * Padding;
  for (const FunctionDecl *Kernel : Kernels) {
    checkSharedLimit(Made, Array, Kernel, Added);
    if (Made.isWithheld())
      break;
    if (!Rows.provesForAnyBlock(Array, Kernel) &&
        !provesRowsAtLaunches(Made, Array, Kernel, Rows))
      DoubtRows(Kernel);
  }
  return Made;
}

} // namespace warplint
