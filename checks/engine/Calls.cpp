// Calls of the user's functions: direct, indirect, recursive, and launches.
#include "engine/Interpreter.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// A function is summarised once it has cost this much in this many runs.
constexpr int64_t SummaryWork = 4000;
constexpr unsigned SummaryRuns = 16;
/// On the host, larger functions are entered only if they launch a kernel.
constexpr unsigned HostHelperSize = 150;
constexpr unsigned MaxCallDepth = 20000;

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
    recordLaunch(Launch, Target ? *Target : evaluate(CalleeExpr).V, Passed);
    return {};
  }
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (Object && Method->isVirtual() && !(Member && Member->hasQualifier()))
    Target = virtualTarget(Call, Method, Object, Passed.front());
  if (Target)
    return {callThrough(Call, *Target, Passed), Call->isGLValue()};
  if (Method && Method->isTrivial() && Passed.size() == 2) {
    storeFields(Passed[0], load(Passed[1], Written.front()),
                Method->getParent(), Call);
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
  const FunctionDecl *Definition = userDefinition(Callee);
  Operand Result =
      Definition ? Operand{call(Definition, Call, Passed), Call->isGLValue()}
                 : callLibrary(Call, Passed);
  if (Callee && Callee->getBuiltinID() == Builtin::BI__builtin_unreachable) {
    ++DeadEnds;
    Here.Live = Wary;
  } else if (Callee && Callee->isNoReturn()) {
    Here.Live = false;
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
    if (This.Source == Dependence::Index && !This.Targets) {
      Target = Value::uniform(site(Call));
      Target.absorb(unknown(Call, "the object's class is not known"));
    }
  }
  Places Functions(Open);
  for (const CXXMethodDecl *M : Methods)
    Functions.push_back({Place::Function, false, 0, M, {}});
  Target.Targets = share<Places>(std::move(Functions));
  return Target;
}

Value Interpreter::callThrough(const CallExpr *Call, const Value &Target,
                               const Arguments &Passed) {
  SmallSetVector<const FunctionDecl *, 4> Candidates;
  for (const Place &P : Target.places())
    Candidates.insert(P.Where == Place::Function ? cast<FunctionDecl>(P.Decl)
                                                 : nullptr);
  const Variance Gate = observe(Target);
  if (!Launches) {
    IndirectCall &Fact = Out.IndirectCalls[Call];
    Fact.Target.join(Gate);
    for (const FunctionDecl *F : Candidates)
      if (F)
        Fact.Candidates.insert(F);
  }

  const unsigned Cell = allocate({});
  const Path Entry = Here;
  Path After;
  SaveAndRestore Outer(Guards);
  const Step *Cause = choice(Call->getCallee(), Gate);
  for (const FunctionDecl *F : Candidates) {
    Here = Entry;
    Guards = Outer.get();
    if (Candidates.size() > 1)
      enterArm(Call, Call->getCallee(), opaqueResult(Target, {}, site(Call)));
    Arguments Own = Passed;
    const FunctionDecl *Definition = userDefinition(F);
    if (Definition && isLambdaCallOperator(F) &&
        Own.size() == F->getNumParams())
      Own.insert(Own.begin(), Value());
    bool Fits = Definition && Own.size() == F->getNumParams() + takesThis(F);
    Value Result =
        Fits ? call(Definition, Call, Own) : callOpaque(Call, F, Passed);
    if (!F)
      Result.absorb(Target);
    Here.Cells.set(Cell, Result);
    mergeInto(After, Here, site(Call), Gate, Cause);
  }
  Here = After;
  Here.Lanes = Entry.Lanes;
  return Here.Cells.get(Cell);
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

  const FunctionDecl *Definition = userDefinition(Constructor);
  if (Constructor->isCopyOrMoveConstructor() &&
      (Constructor->isTrivial() || !Definition)) {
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

/// \p V with nothing left of it but how it varies and what it points to.
static Value generalize(const Value &V, uint64_t Number) {
  Value Plain = V.flatten();
  Plain.forgetNumbers();
  Plain.Number = Number;
  return Plain;
}

/// The same, but field by field.
static Value generalizeParts(const Value &V, uint64_t Number) {
  if (!V.Members)
    return generalize(V, Number);
  Value Rest = V;
  Rest.Members.reset();
  Value Result = generalize(Rest, Number);
  for (const auto &[K, Part] : *V.Members)
    Result.setMember(K, generalizeParts(Part, numberOf(Number, K)));
  return Result;
}

Value Interpreter::call(const FunctionDecl *F, const Expr *Call,
                        Arguments Passed) {
  if (!Here.Live)
    return {};
  if (Recursion *State = Running.lookup(F))
    return callRecursively(*State, Call, Passed);
  auto [Entry, First] = Histories.try_emplace(F);
  History &Past = Entry->second;
  if (First && Code.info(F).MayHaveLabels && !hasStructuredJumps(F))
    Past.Jumps = std::make_unique<UnstructuredJumps>(F);
  bool Wanted = !Launches || Code.info(F).Launches ||
                (Code.info(F).Size <= HostHelperSize && Frames.size() < 16);
  if (!Wanted || Frames.size() > MaxCallDepth) {
    if (Wanted)
      GivenUp.try_emplace(F, "is called too deeply for the analysis");
    return callOpaque(Call, F, Passed);
  }

  // A costly function that is called often runs once for each kind of call.
  // When the budget is spent, that is worth losing track of some locals.
  const bool Summarise =
      Past.Work > SummaryWork && !Code.info(F).Launches &&
      !(Past.Synchronizes && (Guards || !Here.Gone.empty())) &&
      (Remaining < Reserve ||
       (Past.Runs > SummaryRuns &&
        none_of(Passed, [](const Value &V) { return V.pointsToLocal(); })));
  Summary New{{}, singleLane(), Here.SharedWritten, false, {}};
  if (Summarise) {
    for (auto [Index, V] : enumerate(Passed))
      V = generalizeParts(detach(V, Call), numberOf(site(Call), Index));
    for (const Summary &Old : Past.Summaries)
      if (Old.SingleLane == New.SingleLane &&
          Old.WrittenBefore == New.WrittenBefore &&
          llvm::equal(Old.Passed, Passed, std::mem_fn(&Value::sameFacts))) {
        Here.SharedWritten = Old.WrittenAfter;
        Syncs += Past.Synchronizes;
        return generalizeParts(Old.Result, site(Call));
      }
  }

  const int64_t Before = Remaining;
  const unsigned SyncsBefore = Syncs;
  New.Result = runToEnd(F, Call, Passed);
  History &Now = Histories[F];
  Now.Work += Before - Remaining;
  ++Now.Runs;
  Now.Synchronizes |= Syncs != SyncsBefore;
  if (Summarise && Here.Live) {
    New.Passed = std::move(Passed);
    New.WrittenAfter = Here.SharedWritten;
    Now.Summaries.push_back(New);
  }
  return New.Result;
}

/// \p V without its pointers to locals, which are no longer tracked.
Value Interpreter::detach(const Value &V, const Expr *Call) {
  if (!V.pointsToLocal())
    return V;
  Value Plain = generalize(V, V.Number);
  Plain.absorb(load(blur(V), Call).flatten());
  escape(V);
  Plain.Targets.reset();
  Plain.absorb(unknown(Call, "the locals that this is given are not followed"));
  return Plain;
}

/// A function that no thread leaves, by a return or a trap, has most likely
/// been misread. It is then run again, with no trust in its dead ends.
Value Interpreter::runToEnd(const FunctionDecl *F, const Expr *Call,
                            const Arguments &Passed) {
  const Path Entry = Here;
  const unsigned Before = DeadEnds;
  Value Result = runUntilStable(F, Call, Passed);
  if (Here.Live || Wary || DeadEnds == Before)
    return Result;
  const SaveAndRestore Again(Wary, true);
  Here = Entry;
  return runUntilStable(F, Call, Passed);
}

Value Interpreter::callRecursively(Recursion &State, const Expr *Call,
                                   const Arguments &Passed) {
  for (auto [Joined, V] : zip(State.Passed, Passed)) {
    // The locals of an inner call are not those of the outer one.
    const Value Plain =
        generalize(V.sameFacts(Joined) ? V : detach(V, Call), Joined.Number);
    escape(V);
    Value Wider = join(Joined, Plain, Joined.Number, true);
    State.Grew |= !Wider.sameFacts(Joined);
    Joined = Wider;
  }
  State.Grew |= !std::exchange(State.Seen, true);
  Here.SharedWritten = true;
  return generalize(State.Result, site(Call));
}

Value Interpreter::runUntilStable(const FunctionDecl *F, const Expr *Call,
                                  const Arguments &Passed) {
  Recursion State{Passed, {}};
  for (auto [Index, V] : enumerate(State.Passed))
    V.Number = numberOf(site(Call), Index);
  Running[F] = &State;
  const Path Entry = Here;
  Value Result = runBody(F, Call, Passed);
  while (State.Seen && Remaining > 0) {
    Value Wider = join(State.Result, generalize(Result, 0), 0, true);
    if (!std::exchange(State.Grew, false) && Wider.sameFacts(State.Result))
      break;
    State.Result = Wider;
    Here = Entry;
    Result = runBody(F, Call, Arguments(State.Passed));
  }
  Running.erase(F);
  return Result;
}

Value Interpreter::runBody(const FunctionDecl *F, const Expr *Call,
                           const Arguments &Passed) {
  if (!Launches)
    Out.Functions.insert(F);
  SaveAndRestore Scope(Top);
  Frame New;
  New.Function = F;
  New.Call = Call;
  New.Context = numberOf(site(Call), F);
  New.EndsKernel = endsKernel(Call);
  New.ResultCell = allocate(Value::uniform(New.Context));
  ArrayRef<Value> Rest = Passed;
  if (takesThis(F) && !Rest.empty())
    New.This = Rest.consume_front();
  for (auto [Parameter, V] : zip(F->parameters(), Rest))
    New.Variables[Parameter] = allocate(
        Call ? traced(V, Step::Passed, Call->getBeginLoc(), Parameter) : V);
  New.Jumps = Histories[F].Jumps.get();
  Frames.push_back(std::move(New));
  frame().ReturnTarget = open(Target::Return, F);
  if (const UnstructuredJumps *Jumps = frame().Jumps) {
    for (const Value &V : Passed)
      escape(V);
    for (auto [Parameter, Cell] : frame().Variables)
      if (!Jumps->isFixed(Parameter))
        escape(addressOf(Cell));
    for (const LabelStmt *Label : Jumps->labels())
      open(Target::Label, Label);
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    initializeMembers(Constructor);
  execute(F->getBody());
  while (Targets.size() > frame().ReturnTarget)
    close();
  Value Result = Here.Cells.get(frame().ResultCell);
  if (frame().JumpsVary)
    Result = opaqueResult(Result.flatten(),
                          unknown(F->getBody(), "jumps into a block", F),
                          frame().Context);
  Frames.pop_back();
  return Result;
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
      store(Address, bind(E, Field->getType()), E);
    } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(E);
               Inherited && userDefinition(Inherited->getConstructor())) {
      Arguments Passed{This};
      for (const ParmVarDecl *Parameter : Constructor->parameters())
        Passed.push_back(Here.Cells.get(frame().Variables[Parameter]));
      call(userDefinition(Inherited->getConstructor()), E, Passed);
    } else {
      const Type *Base = Init->getBaseClass();
      storeFields(This, rvalue(E), Base ? Base->getAsCXXRecordDecl() : nullptr,
                  E);
    }
  }
}

void Interpreter::recordLaunch(const CUDAKernelCallExpr *Launch,
                               const Value &Kernel, const Arguments &Passed) {
  const CallExpr *Configuration = Launch->getConfig();
  if (!Launches || !Kernel.Targets || Configuration->getNumArgs() < 2)
    return;
  const Expr *Argument = Configuration->getArg(1);
  Value Sizes = rvalue(Argument);
  BlockShape New;
  if (const RecordDecl *Class = Argument->getType()->getAsRecordDecl())
    for (auto [Size, Field] : zip(New.Size, Class->fields()))
      Size = Sizes.member(fieldKey(Field)).Known;
  New.limitTo(MaxBlockSize);
  for (const Place &P : *Kernel.Targets)
    if (P.Where == Place::Function)
      (*Launches)[userDefinition(cast<FunctionDecl>(P.Decl))].add(New, Passed);
}

} // namespace warplint
