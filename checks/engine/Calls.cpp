// Finds out what a call goes to: a function, several, or a launch.
#include "engine/Interpreter.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const FunctionProtoType *prototypeOf(const CallExpr *Call) {
  const Expr *Callee = Call->getCallee();
  QualType Type = Callee->getType();
  if (const FunctionDecl *Direct = Call->getDirectCallee())
    Type = Direct->getType();
  else if (Type->isSpecificPlaceholderType(BuiltinType::BoundMember))
    Type = Expr::findBoundMemberType(Callee);
  else if (Type->isPointerType())
    Type = Type->getPointeeType();
  return Type.isNull() ? nullptr : Type->getAs<FunctionProtoType>();
}

Interpreter::Operand Interpreter::evaluateCall(const CallExpr *Call) {
  if (auto Result = isHost() ? callRuntime(Call) : std::nullopt)
    return *Result;
  if (auto Result = isHost() ? callContainer(Call) : std::nullopt)
    return *Result;
  const FunctionDecl *Callee = Call->getDirectCallee();
  const Expr *CalleeExpr = Call->getCallee()->IgnoreParens();
  ArrayRef<const Expr *> Written(Call->getArgs(), Call->getNumArgs());
  Arguments Passed;
  std::optional<Value> Target;
  const Expr *Object = nullptr;
  const auto *Member = dyn_cast<MemberExpr>(CalleeExpr);
  if (const auto *Op = dyn_cast<BinaryOperator>(CalleeExpr);
      Op && Op->isPtrMemOp() && isa<CXXMemberCallExpr>(Call)) {
    Passed.push_back(Op->getOpcode() == BO_PtrMemI ? rvalue(Op->getLHS())
                                                   : lvalue(Op->getLHS()));
    Target = rvalue(Op->getRHS());
  } else if (Member && takesThis(Callee)) {
    Object = Member->getBase();
    Passed.push_back(Member->isArrow() ? rvalue(Object) : lvalue(Object));
  } else if (isa<CXXOperatorCallExpr>(Call) &&
             isa_and_nonnull<CXXMethodDecl>(Callee)) {
    Object = Written.consume_front();
    Value This = lvalue(Object);
    if (takesThis(Callee))
      Passed.push_back(This);
    else if (!cast<CXXMethodDecl>(Callee)->isStatic())
      Written = {Call->getArgs(), Call->getNumArgs()};
  } else if (!Callee && Call->isTypeDependent()) {
    if (!isa<OverloadExpr>(CalleeExpr))
      escape(evaluate(CalleeExpr).V);
  } else if (!Callee) {
    Target = rvalue(CalleeExpr);
  }

  const FunctionProtoType *Prototype = prototypeOf(Call);
  for (auto [Index, Argument] : enumerate(Written)) {
    if (Prototype && Index < Prototype->getNumParams()) {
      Passed.push_back(bind(Argument, Prototype->getParamType(Index)));
      continue;
    }
    // Without a prototype, an unknown function may take it by reference.
    if (!Prototype && isa<DeclRefExpr>(Argument) &&
        !Argument->getType().isConstQualified() &&
        classifyCall(Call).Kind == Primitive::Opaque)
      escape(evaluate(Argument).V);
    Passed.push_back(rvalue(Argument));
  }
  if (!Here.Live)
    return {};

  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Call)) {
    if (const CallExpr *Sizes = Launch->getConfig();
        isHost() && Sizes->getNumArgs() > 1)
      announce(&Observer::onLaunch,
               LaunchEvent{Call, Target ? *Target : evaluate(CalleeExpr).V,
                           sizesOf({Sizes->getArgs(), Sizes->getNumArgs()}),
                           Passed});
    return {};
  }
  if (isHost() && Code.isWanted(Callee))
    announce(&Observer::onLaunch,
             LaunchEvent{
                 Call,
                 Value::pointerTo({Place::Function, false, 0, Callee, {}}, 0),
                 {},
                 referents(Callee, Passed, Call)});
  if (statesAssumption(Call) && Passed.size() == 1) {
    assume(toBool(Passed.front()));
    return {};
  }
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (Object && Method->isVirtual() && !(Member && Member->hasQualifier()))
    Target = virtualTarget(Call, Method, Object, Passed.front());
  if (Target)
    return {callThrough(Call, *Target, Passed), Call->isGLValue()};
  if (Method && Method->isTrivial() && Passed.size() == 2) {
    storeFields(Passed[0], load(Passed[1], Written.front()),
                Method->getParent(), Object ? Object : Call);
    return {Passed[0], true};
  }
  // The conversion of a lambda without captures to a function pointer.
  if (isa_and_nonnull<CXXConversionDecl>(Callee) &&
      Method->getParent()->isLambda() &&
      !Method->getParent()->isGenericLambda())
    return {Value::pointerTo({Place::Function,
                              false,
                              0,
                              Method->getParent()->getLambdaCallOperator(),
                              {}},
                             numberOf(Method))};
  const FunctionDecl *Definition = followedDefinition(Callee);
  Operand Result =
      Definition ? Operand{call(Definition, Call, Passed), Call->isGLValue()}
                 : callLibrary(Call, Passed);
  if (Callee && Callee->getBuiltinID() == Builtin::BI__builtin_unreachable) {
    ++DeadEndCount;
    Here.Live &= Distrusts != Nothing;
  } else if (isTrap(Callee)) {
    Here.Live &= Distrusts == DeadEndsAndTraps;
  }
  return Result;
}

/// The class of the whole object at \p P, if that is known.
static const CXXRecordDecl *dynamicClass(const Place &P) {
  if (P.Where == Place::Heap)
    return cast_or_null<CXXRecordDecl>(P.Decl);
  const auto *Variable = dyn_cast_or_null<VarDecl>(P.Decl);
  if (!Variable || P.Blurred)
    return nullptr;
  QualType Type = Variable->getType();
  for (Key K : P.Path)
    if (!isElement(K))
      Type = fieldOf(K)->getType();
  return Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
}

Value Interpreter::virtualTarget(const CallExpr *Call,
                                 const CXXMethodDecl *Method,
                                 const Expr *Object, const Value &This) {
  SmallSetVector<const CXXMethodDecl *, 4> Methods;
  bool Open = false;
  const CXXRecordDecl *Static = Object->getBestDynamicClassType();
  if (const CXXMethodDecl *Only = Method->getDevirtualizedMethod(Object, false))
    Methods.insert(Only);
  else
    for (const Place &P : This.places()) {
      const CXXRecordDecl *Class = dynamicClass(P);
      const CXXMethodDecl *Final =
          Class && Class->hasDefinition()
              ? Method->getCorrespondingMethodInClass(Class)
              : nullptr;
      if (Final)
        Methods.insert(Final->getCanonicalDecl());
      else
        Methods.insert_range(
            Code.overriders(Method, Static ? Static : Method->getParent()));
      Open |= !Final && (Methods.empty() || isRelocatable(*Ctx));
    }

  Value Target = Value::uniform(site(Call));
  // The elements of one array have one class.
  bool InArray = isa<ArraySubscriptExpr>(Object->IgnoreParenImpCasts()) &&
                 !Object->getType()->isPointerType();
  // Other files can hold any number of overrides.
  if ((Methods.size() > 1 || Open) && !InArray) {
    Target.absorb(This);
    if (This.Varying.DependsOn == Dependence::Index && !This.Pointees) {
      Target = Value::uniform(site(Call));
      Target.absorb(unknown(Call, "the object's class is not known"));
    }
  }
  Places Functions(Open);
  for (const CXXMethodDecl *M : Methods)
    Functions.push_back({Place::Function, false, 0, M, {}});
  Target.Pointees = freeze(std::move(Functions));
  return Target;
}

Value Interpreter::callThrough(const CallExpr *Call, const Value &Target,
                               const Arguments &Passed) {
  SmallSetVector<const FunctionDecl *, 4> Candidates;
  for (const Place &P : Target.places())
    Candidates.insert(P.Where == Place::Function ? cast<FunctionDecl>(P.Decl)
                                                 : nullptr);
  const Variance Gate = varianceOf(Target);
  announce(&Observer::onCall, CallEvent{Call, &Target, false});

  const unsigned Cell = allocate({});
  const Path Entry = Here;
  Path After;
  SaveAndRestore Outer(Guards);
  const Choice By{Gate, chosenBy(Call->getCallee(), Gate)};
  for (const FunctionDecl *F : Candidates) {
    Here = Entry;
    Guards = Outer.get();
    if (Candidates.size() > 1)
      enterArm(Call, Call->getCallee(), opaqueResult(Target, {}, site(Call)));
    Arguments Own = Passed;
    const FunctionDecl *Definition = followedDefinition(F);
    if (Definition && isLambdaCallOperator(F) &&
        Own.size() == F->getNumParams())
      Own.insert(Own.begin(), Value());
    bool Fits = Definition && Own.size() == F->getNumParams() + takesThis(F);
    Value Result =
        Fits ? call(Definition, Call, Own) : callOpaque(Call, F, Passed);
    if (!F)
      Result.absorb(Target);
    Here.Cells.set(Cell, F && !Fits ? Result.instance(numberOf(F)) : Result);
    mergeInto(After, Here, site(Call), By);
  }
  Here = After;
  reconverge(Entry);
  return Here.Cells.get(Cell);
}

} // namespace warplint
