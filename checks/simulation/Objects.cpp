// How objects come to be in a simulated block.
#include "simulation/Simulator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

/// The elements of an array that have constructors run, or are copied singly.
constexpr uint64_t MostBuiltElements = 64;

void Simulator::build(const Expr *E, const Numbers &Address) {
  E = E->IgnoreParens();
  // What the parser could not resolve may have no type at all.
  if (E->containsErrors())
    return stop();
  const QualType Type = E->getType();
  if (isa<clang::StringLiteral>(E))
    return;
  if (E->isGLValue() || !isAggregate(Type)) {
    const Numbers Value = evaluate(E);
    if (!Type->isVoidType())
      store(Address, scalarOf(E->isGLValue() ? Ctx.VoidPtrTy : Type), Value, E);
    return;
  }
  if (!step())
    return;
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return construct(Construct, Address);
  if (const auto *Call = dyn_cast<CallExpr>(E)) {
    evaluateCall(Call, Address);
  } else if (const auto *List = dyn_cast<InitListExpr>(E)) {
    if (List->isTransparent())
      return build(List->getInit(0), Address);
    buildList(List, List->inits(), Address);
  } else if (const auto *Items = dyn_cast<CXXParenListInitExpr>(E)) {
    buildList(Items, Items->getInitExprs(), Address);
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    for (auto [Field, Initial] :
         zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
      if (Initial)
        build(Initial, Address.plus(offsetOf(Field)));
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    branch(
        Choice, Choice->getCond(),
        [&] { build(Choice->getTrueExpr(), Address); },
        [&] { build(Choice->getFalseExpr(), Address); });
  } else if (const auto *Op = dyn_cast<BinaryOperator>(E);
             Op && Op->isCommaOp()) {
    evaluate(Op->getLHS());
    build(Op->getRHS(), Address);
  } else if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(E)) {
    copy(Address, evaluate(Loop->getCommonExpr()->getSourceExpr()), Type, E, E);
  } else if (const auto *Cast = dyn_cast<CastExpr>(E);
             Cast && Cast->getSubExpr()->isGLValue()) {
    copy(Address, evaluate(Cast->getSubExpr()), Type, E, Cast->getSubExpr());
  } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(E)) {
    build(Argument->getExpr(), Address);
  } else if (const auto *Initial = dyn_cast<CXXDefaultInitExpr>(E)) {
    build(Initial->getExpr(), Address);
  } else if (isa<CastExpr, FullExpr, CXXBindTemporaryExpr, CompoundLiteralExpr,
                 SubstNonTypeTemplateParmExpr>(E)) {
    build(cast<Expr>(*E->child_begin()), Address);
    if (isa<CXXBindTemporaryExpr>(E) && destructionWaits(Type))
      synchronizeUnknown(E);
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(E);
             Inherited && bodyFor(Inherited->getConstructor())) {
    Arguments Passed{Address};
    for (const ParmVarDecl *Parameter : frame().Function->parameters()) {
      const Numbers Own = frame().Variables.lookup(Parameter);
      Passed.push_back(Parameter->getType()->isScalarType()
                           ? load(Own, scalarOf(Parameter->getType()), E)
                           : Own);
    }
    call(bodyFor(Inherited->getConstructor()), E, Passed);
  } else if (isa<StmtExpr>(E)) {
    stop();
  } else if (!leavesOf(Type).empty()) {
    clear(Address, sizeOf(Type), E, isa<ImplicitValueInitExpr>(E) ? 0 : Lost);
  }
}

void Simulator::buildList(const Expr *List, ArrayRef<Expr *> Items,
                          const Numbers &Address) {
  const auto *Braces = dyn_cast<InitListExpr>(List);
  if (const ConstantArrayType *Array =
          Ctx.getAsConstantArrayType(List->getType())) {
    const int64_t Size = sizeOf(Array->getElementType());
    for (auto [Index, Item] : enumerate(Items))
      build(Item, Address.plus(Index * Size));
    const Expr *Filler = Braces ? Braces->getArrayFiller() : nullptr;
    clear(Address.plus(Items.size() * Size),
          (Array->getZExtSize() - Items.size()) * Size, List,
          isa_and_nonnull<ImplicitValueInitExpr>(Filler) ? 0 : Lost);
    return;
  }
  const CXXRecordDecl *Class = List->getType()->getAsCXXRecordDecl();
  if (!Class)
    return;
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (!Items.empty())
      build(Items.consume_front(),
            Address.plus(
                baseOffset(Class, Base.getType()->getAsCXXRecordDecl())));
  for (const FieldDecl *Field : Class->fields()) {
    if (Items.empty() || Field->isUnnamedBitField())
      continue;
    const Expr *Item = Items.consume_front();
    // A default member initializer can read the members before it.
    SaveAndRestore Outer(
        frame().This, isa<CXXDefaultInitExpr>(Item) ? Address : frame().This);
    if (!Field->isBitField())
      build(Item, Address.plus(offsetOf(Field)));
  }
}

void Simulator::construct(const CXXConstructExpr *Construct,
                          const Numbers &Address) {
  const CXXConstructorDecl *Constructor = Construct->getConstructor();
  const QualType Type = Ctx.getBaseElementType(Construct->getType());
  if (Construct->requiresZeroInitialization() && !leavesOf(Type).empty())
    clear(Address, sizeOf(Construct->getType()), Construct);
  Arguments Passed{Address};
  for (const Expr *Argument : Construct->arguments())
    Passed.push_back(evaluate(Argument));
  const FunctionDecl *Definition = bodyFor(Constructor);
  if (Constructor->isCopyOrMoveConstructor() &&
      (Constructor->isTrivial() || !Definition))
    return copy(Address, Passed[1], Type, Construct, Construct->getArg(0));
  if (Constructor->isTrivial() || !step())
    return;
  if (Definition) {
    const ConstantArrayType *Array =
        Ctx.getAsConstantArrayType(Construct->getType());
    const uint64_t Count = Array ? Ctx.getConstantArrayElementCount(Array) : 1;
    for (uint64_t I = 0; I < std::min(Count, MostBuiltElements); ++I) {
      Passed.front() = Address.plus(I * sizeOf(Type));
      call(Definition, Construct, Passed);
    }
    return;
  }
  // CUB's collectives and atomic_ref are kept as the address that they are
  // given.
  const StringRef Class = identifierOf(Constructor->getParent());
  if (libraryOf(Constructor) == "cub" || Class == "atomic_ref")
    return store(Address, {}, Passed.size() > 1 ? Passed[1] : Numbers::lost(),
                 nullptr);
  LibraryCall Made{Construct,
                   Constructor,
                   operationOf(Constructor),
                   ArrayRef(Passed).drop_front(),
                   {},
                   Address};
  for (auto [Parameter, Value] : zip(Constructor->parameters(), Made.Passed))
    Made.Types.push_back(Parameter->getType());
  if (!callNumeric(Made, Primitive::Opaque))
    callUnknown(Made, isStandard(Constructor));
}

void Simulator::initializeMembers(const CXXConstructorDecl *Constructor) {
  const Numbers This = frame().This;
  for (const CXXCtorInitializer *Init : Constructor->inits()) {
    int64_t Offset = 0;
    if (const Type *Base = Init->getBaseClass())
      Offset = baseOffset(Constructor->getParent(), Base->getAsCXXRecordDecl());
    else if (const IndirectFieldDecl *Nested = Init->getIndirectMember())
      Offset = offsetOf(Nested);
    else if (const FieldDecl *Field = Init->getMember())
      Offset = offsetOf(Field);
    if (!Init->getAnyMember() || !Init->getAnyMember()->isBitField())
      build(Init->getInit(), This.plus(Offset));
  }
}

} // namespace warplint::simulation
