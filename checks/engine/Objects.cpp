// How objects come to be: lists, constructors, copies and closures.
#include "engine/Interpreter.h"
#include "model/Purity.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// A bit-field truncates what it is given.
Value Interpreter::fitToField(const Value &V, const FieldDecl *Field,
                              const Expr *At) {
  if (!Field || !Field->isBitField())
    return V;
  Value Result = opaqueResult(V, Value(), site(At));
  if (Result.Varying.DependsOn == Dependence::Index)
    Result.Varying.DependsOn = Dependence::Derived;
  return Result;
}

/// The object that was built in \p Cell. In truth it is built where it ends up,
/// so if it points into itself, that place can no longer be tracked.
Value Interpreter::takeTemporary(unsigned Cell, const Expr *At) {
  Value Object = Here.Cells.get(Cell);
  if (Object.pointsToLocal() &&
      any_of(*Object.flatten().Pointees, [&](const Place &P) {
        return P.Where == Place::Local && P.Cell == Cell;
      })) {
    ++SelfPointerCount;
    return detach(Object, At);
  }
  return Object;
}

/// The copy of an array member, or of an array that a lambda captures.
Value Interpreter::evaluateArrayCopy(const ArrayInitLoopExpr *Copy) {
  const OpaqueValueExpr *From = Copy->getCommonExpr();
  if (Ctx->getBaseElementType(Copy->getType()).isTriviallyCopyableType(*Ctx))
    return rvalue(From->getSourceExpr());
  Operand Original = evaluate(From->getSourceExpr());
  OpaqueValues[From] = std::move(Original);
  Value Array = Value::uniform(site(Copy));
  Array.setMember(AnyElement, rvalue(Copy->getSubExpr()));
  return Array;
}

Value Interpreter::evaluateList(const Expr *List, ArrayRef<Expr *> Items) {
  const CXXRecordDecl *Class = List->getType()->getAsCXXRecordDecl();
  if (List->getType()->isArrayType()) {
    Value Array = Value::constant(0);
    std::optional<Value> Rest;
    const auto *Braces = dyn_cast<InitListExpr>(List);
    if (Braces && Braces->hasArrayFiller())
      Rest = rvalue(Braces->getArrayFiller());
    for (auto [Index, Item] : enumerate(Items)) {
      Value V = rvalue(Item);
      if (Index < TrackedElements)
        Array.setMember(elementKey(Index), V);
      if (Index >= TrackedElements || !Rest)
        Rest = Rest ? join(*Rest, V, site(List)) : V;
    }
    if (Rest)
      Array.setMember(AnyElement, *Rest);
    return Array;
  }
  if (!Class || Class->isUnion() || List->isTypeDependent()) {
    Value All = Value::uniform(site(List));
    for (const Expr *Item : Items)
      All = opaqueResult(All, rvalue(Item).flatten(), All.Number);
    return All;
  }
  // A default member initializer can read the members before it.
  unsigned Cell = allocate(Value::constant(0));
  Value This = addressOf(Cell);
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (!Items.empty())
      storeFields(This, rvalue(Items.consume_front()),
                  Base.getType()->getAsCXXRecordDecl(), List);
  for (const FieldDecl *Field : Class->fields()) {
    if (Items.empty() || Field->isUnnamedBitField())
      continue;
    const Expr *Item = Items.consume_front();
    SaveAndRestore Outer(frame().This);
    if (isa<CXXDefaultInitExpr>(Item))
      frame().This = This;
    Value V = bind(Item, Field->getType());
    store(fieldAddress(This, Field), fitToField(V, Field, Item), Item);
  }
  return takeTemporary(Cell, List);
}

Value Interpreter::evaluateLambda(const LambdaExpr *Lambda) {
  Value Closure = Value::uniform(site(Lambda));
  for (auto [Field, Init] :
       zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
    if (Init)
      Closure.setMember(fieldKey(Field), bind(Init, Field->getType()));
  // In a template that is not instantiated, the call will not be resolved.
  if (Lambda->getLambdaClass()->isDependentContext())
    for (const auto &Variable : frame().Variables)
      if (Lambda->getCaptureDefault() == LCD_ByRef)
        Escaped.insert(Variable.second);
  return Closure;
}

void Interpreter::construct(const CXXConstructExpr *Construct,
                            const Value &This) {
  const CXXConstructorDecl *Constructor = Construct->getConstructor();
  const CXXRecordDecl *Class = Constructor->getParent();
  const bool IsArray = Construct->getType()->isArrayType();
  const Value Object =
      IsArray ? addressOf(allocate(Value::uniform(site(Construct)))) : This;
  Arguments Passed{Object};
  for (auto [Index, Argument] : enumerate(Construct->arguments()))
    Passed.push_back(
        Index < Constructor->getNumParams()
            ? bind(Argument, Constructor->getParamDecl(Index)->getType())
            : rvalue(Argument));
  if (Construct->requiresZeroInitialization())
    storeFields(Object, Value::constant(0), Class, Construct);

  const FunctionDecl *Definition = followedDefinition(Constructor);
  if (const auto Container =
          isHost()
              ? constructContainer(Construct, ArrayRef(Passed).drop_front())
              : std::nullopt) {
    store(Object, *Container, Construct);
  } else if (Constructor->isCopyOrMoveConstructor() &&
             (Constructor->isTrivial() ||
              (!Definition && !mentionsUserClass(Class)))) {
    Value V = load(Passed[1], Construct->getArg(0));
    if (Construct->getConstructionKind() == CXXConstructionKind::Complete)
      store(Object, V, Construct);
    else
      storeFields(Object, V, Class, Construct);
  } else if (Definition && !Constructor->isTrivial()) {
    call(Definition, Construct, Passed);
  } else if (!Constructor->isTrivial()) {
    storeFields(Object, constructLibrary(Construct, Passed), Class, Construct);
  }
  if (IsArray) {
    Value Array = Value::uniform(site(Construct));
    Value Element = load(Object, Construct);
    for (const Type *T = Construct->getType().getTypePtr(); T->isArrayType();
         T = T->getArrayElementTypeNoTypeQual()) {
      Array.setMember(AnyElement, Element);
      Element = Array;
    }
    store(This, Array, Construct);
  }
}

void Interpreter::initializeMembers(const CXXConstructorDecl *Constructor) {
  const Value This = frame().This.value_or(Value());
  for (const CXXCtorInitializer *Init : Constructor->inits()) {
    const Expr *E = Init->getInit();
    Value Address = This;
    if (const IndirectFieldDecl *Nested = Init->getIndirectMember())
      for (const NamedDecl *Link : Nested->chain())
        Address = fieldAddress(Address, cast<FieldDecl>(Link));
    else if (const FieldDecl *Field = Init->getMember())
      Address = fieldAddress(This, Field);

    const FieldDecl *Field = Init->getAnyMember();
    const auto *Construct = dyn_cast<CXXConstructExpr>(E->IgnoreImplicit());
    if (Construct && !(Field && Field->getType()->isReferenceType())) {
      construct(Construct, Address);
    } else if (Field) {
      store(Address, fitToField(bind(E, Field->getType()), Field, E), E);
    } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(E);
               Inherited && followedDefinition(Inherited->getConstructor())) {
      Arguments Passed{This};
      for (const ParmVarDecl *Parameter : Constructor->parameters())
        Passed.push_back(Here.Cells.get(frame().Variables[Parameter]));
      call(followedDefinition(Inherited->getConstructor()), E, Passed);
    } else {
      const Type *Base = Init->getBaseClass();
      storeFields(This, rvalue(E), Base ? Base->getAsCXXRecordDecl() : nullptr,
                  E);
    }
  }
}

} // namespace warplint
