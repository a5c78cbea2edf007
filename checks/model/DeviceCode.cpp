#include "model/DeviceCode.h"
#include "model/Primitives.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace warplint {

template <typename Attribute>
static bool hasSpecifier(const Decl *D, StringRef Label) {
  return any_of(D->attrs(), [&](const Attr *A) {
    const auto *Note = dyn_cast<AnnotateAttr>(A);
    return Note ? Note->getAnnotation() == Label
                : isa<Attribute>(A) && !A->isImplicit();
  });
}

bool isKernel(const FunctionDecl *F) { return F->hasAttr<CUDAGlobalAttr>(); }

/// The function that a lambda without specifiers takes them from.
static const FunctionDecl *enclosingFunction(const FunctionDecl *F) {
  return isLambdaCallOperator(F)
             ? dyn_cast<FunctionDecl>(F->getParent()->getParent())
             : nullptr;
}

bool isDeviceFunction(const FunctionDecl *F) {
  if (isKernel(F) || hasSpecifier<CUDADeviceAttr>(F, "cuda.device"))
    return true;
  const FunctionDecl *Outer = enclosingFunction(F);
  return Outer && isDeviceFunction(Outer);
}

bool isAlsoHostFunction(const FunctionDecl *F) {
  if (hasSpecifier<CUDAHostAttr>(F, "cuda.host"))
    return true;
  if (isKernel(F) || hasSpecifier<CUDADeviceAttr>(F, "cuda.device"))
    return false;
  const FunctionDecl *Outer = enclosingFunction(F);
  return !Outer || isAlsoHostFunction(Outer);
}

bool isShared(const Decl *D) {
  return hasSpecifier<CUDASharedAttr>(D, "cuda.shared");
}

bool isConstantMemory(const Decl *D) {
  return hasSpecifier<CUDAConstantAttr>(D, "cuda.constant");
}

bool isKernelParameter(const Decl *D) {
  const auto *Owner = isa_and_nonnull<ParmVarDecl>(D)
                          ? dyn_cast<FunctionDecl>(D->getDeclContext())
                          : nullptr;
  return Owner && isKernel(Owner);
}

bool isLaunchVariable(const Decl *D) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(D);
  return Variable && Variable->getIdentifier() &&
         is_contained(
             {"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"},
             Variable->getName()) &&
         Variable->getDeclContext()->getRedeclContext()->isTranslationUnit();
}

const FunctionDecl *destructorOf(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() && Class->hasUserDeclaredDestructor()
             ? userDefinition(Class->getDestructor())
             : nullptr;
}

bool destructionWaits(QualType Type) {
  const FunctionDecl *Own = Type.isNull() ? nullptr : destructorOf(Type);
  return (Own && maySynchronize(Own)) || destructionOfPartsWaits(Type);
}

bool destructionOfPartsWaits(QualType Type) {
  if (Type.isNull() || Type->isDependentType() || !Type.isDestructedType())
    return false;
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return destructionWaits(Array->getElementType());
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() &&
         (any_of(Class->bases(),
                 [](const CXXBaseSpecifier &Base) {
                   return destructionWaits(Base.getType());
                 }) ||
          any_of(Class->fields(), [](const FieldDecl *Field) {
            return destructionWaits(Field->getType());
          }));
}

bool takesThis(const FunctionDecl *F) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(F);
  return Method && Method->isImplicitObjectMemberFunction();
}

SmallVector<QualType> passedTypes(const FunctionDecl *F, size_t Count,
                                  ArrayRef<const Expr *> Written) {
  SmallVector<QualType> Types;
  if (takesThis(F))
    Types.push_back(cast<CXXMethodDecl>(F)->getThisType());
  if (F)
    for (const ParmVarDecl *Parameter : F->parameters())
      Types.push_back(Parameter->getType());
  Types.truncate(std::min(Types.size(), Count));
  for (const Expr *E : Written.take_back(Count - Types.size()))
    Types.push_back(E->getType());
  return Types;
}

SmallVector<QualType> passedTypes(const CallExpr *Call, size_t Count) {
  return passedTypes(Call->getDirectCallee(), Count,
                     {Call->getArgs(), Call->getNumArgs()});
}

static bool definesMacro(const ASTContext &Ctx, StringRef Name) {
  return Ctx.Idents.get(Name).hasMacroDefinition();
}

bool usesFastMath(const ASTContext &Ctx) {
  return Ctx.getLangOpts().FastMath ||
         Ctx.getLangOpts().GPUDeviceApproxTranscendentals ||
         definesMacro(Ctx, "__WARPLINT_FAST_MATH__");
}

bool flushesSubnormals(const ASTContext &Ctx) {
  return Ctx.getLangOpts().FastMath || definesMacro(Ctx, "__WARPLINT_FTZ__");
}

bool isRelocatable(const ASTContext &Ctx) {
  return Ctx.getLangOpts().GPURelocatableDeviceCode;
}

/// Finds the user's definitions. It goes by declaration contexts, so that it
/// never enters a library's declarations.
class DeviceCode::Collector {
public:
  explicit Collector(DeviceCode &Code) : Code(Code) {}

  void visitAll(const DeclContext *Context) {
    for (const Decl *D : Context->decls())
      visit(D);
  }

  void visit(const Decl *D) {
    if (!D || isLibrary(D) || !Seen.insert(D).second)
      return;
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D)) {
      for (const FunctionDecl *Instance : Template->specializations())
        visit(Instance->getDefinition());
      visit(Template->getTemplatedDecl());
    } else if (const auto *Template = dyn_cast<ClassTemplateDecl>(D)) {
      for (const CXXRecordDecl *Instance : Template->specializations())
        visit(Instance);
      visit(Template->getTemplatedDecl());
    } else if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
      visit(Friend->getFriendDecl());
    } else if (const auto *F = dyn_cast<FunctionDecl>(D)) {
      visitFunction(F);
    } else if (const auto *Class = dyn_cast<CXXRecordDecl>(D)) {
      if (Class->isThisDeclarationADefinition() && Class->isPolymorphic() &&
          !Class->isDependentContext())
        Code.PolymorphicClasses.push_back(Class);
      visitAll(Class);
    } else if (const auto *Variable = dyn_cast<VarDecl>(D)) {
      Variables.push_back(Variable);
    } else if (isa<NamespaceDecl, LinkageSpecDecl>(D)) {
      visitAll(cast<DeclContext>(D));
    }
  }

  /// Drops each template that an instantiation stands for.
  void dropInstantiatedPatterns() {
    DenseSet<SourceLocation> Covered;
    for (const FunctionDecl *F : make_first_range(Code.Functions))
      if (!F->isDependentContext())
        Covered.insert(F->getBody()->getBeginLoc());
    Code.Functions.remove_if([&](const auto &Entry) {
      return Entry.first->isDependentContext() &&
             !Covered.insert(Entry.first->getBody()->getBeginLoc()).second;
    });
  }

  std::vector<const VarDecl *> Variables;

private:
  void visitFunction(const FunctionDecl *F) {
    if (!F->doesThisDeclarationHaveABody() || !F->getBody() || F->isImplicit())
      return;
    Code.Functions.try_emplace(F);
    // Lambdas and local classes.
    for (const Decl *D : F->decls())
      if (isa<CXXRecordDecl>(D))
        visit(D);
  }

  DeviceCode &Code;
  DenseSet<const Decl *> Seen;
};

/// Whether generic code calls \p F, if it is given an object of its class.
static bool librariesCall(const FunctionDecl *F) {
  return !F->getIdentifier() ||
         is_contained({"begin", "end", "size", "data", "get", "swap"},
                      F->getName());
}

DeviceCode::DeviceCode(ASTContext &Ctx, const Launchers &Table,
                       ArrayRef<std::string> Names)
    : Table(Table) {
  Wanted.insert_range(Names);
  Collector Found(*this);
  // Listing all declarations would load the whole of a precompiled header, so
  // the command passes those of the user as the traversal scope.
  for (const Decl *D : Ctx.getTraversalScope()) {
    if (const auto *Unit = dyn_cast<TranslationUnitDecl>(D))
      Found.visitAll(Unit);
    else
      Found.visit(D);
  }
  Found.dropInstantiatedPatterns();

  for (const FunctionDecl *F : make_first_range(Functions))
    if (!isa<CXXMethodDecl>(F) && librariesCall(F))
      for (const ParmVarDecl *Parameter : F->parameters())
        if (const CXXRecordDecl *Class = Parameter->getType()
                                             .getNonReferenceType()
                                             ->getAsCXXRecordDecl())
          FreeOperators[Class->getCanonicalDecl()].push_back(F);
  for (auto &[F, Info] : Functions)
    Infos[F] = &Info;
  for (auto &[F, Info] : Functions) {
    scan(F, Info);
    ByBody[F->getBody()->getBeginLoc()].push_back(F);
    if (isKernel(F))
      Kernels.push_back(F);
  }
  // A scan adds to them.
  for (size_t Done = 0; Done != Borrowed.size(); ++Done)
    if (auto &[F, Info] = Borrowed[Done]; !Info.IsStatic)
      scan(F, Info);
  for (const FunctionDecl *F : make_first_range(Borrowed))
    if (isKernel(F) && !all_of(reachableFrom(F), isLibrary))
      Kernels.push_back(F);
  for (const VarDecl *Variable : Found.Variables)
    walk(Variable->getInit(), [&](const Stmt *S) {
      if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
        auto *Entry = Functions.find(
            userDefinition(dyn_cast<FunctionDecl>(Name->getDecl())));
        if (Entry != Functions.end())
          Entry->second.AddressTaken = Entry->second.IsInTable = true;
      }
      return true;
    });
  spreadToCallers(&FunctionInfo::Launches);
  spreadToCallers(&FunctionInfo::StatesFacts);
  spreadToCallers(&FunctionInfo::UsesShared);
  spreadToCallers(&FunctionInfo::ReadsX);
  spreadToCallers(&FunctionInfo::ReadsOtherDimensions);
}

/// Whether \p Call gives a warp's lanes different jobs, without threadIdx.
static bool worksOnLanes(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || !isModelled(Callee))
    return false;
  const StringRef Name = identifierOf(Callee);
  return Name.ends_with("_sync") || Name.starts_with("__shfl") ||
         Name == "__ballot" || Name == "__lane_id" || Name == "__syncwarp" ||
         Name == "thread_rank" || libraryOf(Callee) == "cub";
}

/// Whether \p E is threadIdx or blockDim, or a group's call that gives one.
static bool isBlockVariable(const Expr *E) {
  if (const auto *Call = dyn_cast<CallExpr>(E->IgnoreImplicit()))
    return is_contained({"thread_index", "group_dim", "dim_threads"},
                        calleeName(Call));
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  return Name && Name->getDecl()->getIdentifier() &&
         is_contained({"threadIdx", "blockDim"}, Name->getDecl()->getName());
}

/// For threadIdx and blockDim, the member that \p S reads.
static std::optional<StringRef> blockVariableMember(const Stmt *S) {
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    if (isBlockVariable(Member->getBase()) &&
        Member->getMemberDecl()->getIdentifier())
      return Member->getMemberDecl()->getName();
  if (const auto *Pseudo = dyn_cast<PseudoObjectExpr>(S))
    if (const auto *Property =
            dyn_cast<MSPropertyRefExpr>(Pseudo->getSyntacticForm())) {
      const auto *Object = dyn_cast<OpaqueValueExpr>(Property->getBaseExpr());
      if (Object && isBlockVariable(Object->getSourceExpr()))
        return Property->getPropertyDecl()->getName();
    }
  return std::nullopt;
}

/// Notes that a library can call the members of \p Class, with any arguments.
void DeviceCode::expose(const CXXRecordDecl *Class, FunctionInfo &Caller) {
  auto Reach = [&](const FunctionDecl *F) {
    auto *Entry = Functions.find(userDefinition(F));
    if (Entry == Functions.end() || !librariesCall(F))
      return;
    Entry->second.AddressTaken = true;
    Caller.Callees.insert(Entry->first);
  };
  for (const Decl *Member : Class->decls())
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
      for_each(Template->specializations(), Reach);
    else if (const auto *Method = dyn_cast<CXXMethodDecl>(Member))
      Reach(Method);
  for_each(FreeOperators.lookup(Class->getCanonicalDecl()), Reach);
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
        Parent && Parent->hasDefinition() && !isLibrary(Parent))
      expose(Parent->getDefinition(), Caller);
}

SmallVector<const FunctionDecl *, 1>
DeviceCode::bodiesOf(const LaunchedFunctor &Functor) const {
  SmallVector<const FunctionDecl *, 1> Bodies;
  auto Add = [&](const FunctionDecl *F) {
    if (F = userDefinition(F); Functions.contains(F) && isDeviceFunction(F))
      Bodies.push_back(F);
  };
  for (const NamedDecl *Operator : callOperatorsOf(Functor.Class))
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Operator))
      for_each(Template->specializations(), Add);
    else
      Add(Operator->getAsFunction());
  return Bodies;
}

/// Whether \p F returns an empty class, and is given nothing to change.
static bool onlyComputesType(const FunctionDecl *F) {
  auto IsEmpty = [](QualType Type) {
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    return Class && Class->hasDefinition() && Class->isEmpty();
  };
  auto IsSafe = [&](QualType Type) {
    const QualType Object = Type->isPointerOrReferenceType()
                                ? Type->getPointeeType()
                                : Type.withConst();
    return (Object.isConstQualified() || IsEmpty(Object)) &&
           !isFunctionObject(Object->getAsCXXRecordDecl());
  };
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  return F->isConstexpr() &&
         IsEmpty(isa<CXXConstructorDecl>(F)
                     ? Method->getFunctionObjectParameterType()
                     : F->getReturnType()) &&
         (!takesThis(F) || IsSafe(Method->getThisType())) &&
         all_of(F->parameters(),
                [&](const ParmVarDecl *P) { return IsSafe(P->getType()); });
}

FunctionInfo *DeviceCode::reach(const FunctionDecl *Definition) {
  if (FunctionInfo *Known = Infos.lookup(Definition))
    return Known;
  if (!Definition || !isLibrary(Definition) || Definition->isImplicit() ||
      Definition->isDependentContext())
    return nullptr;
  FunctionInfo &New = Borrowed.emplace_back(Definition, FunctionInfo()).second;
  New.IsStatic = onlyComputesType(Definition);
  return Infos[Definition] = &New;
}

void DeviceCode::scan(const FunctionDecl *F, FunctionInfo &Info) {
  const bool MayLaunch = isLibrary(F)
                             ? !isDeviceFunction(F) && !F->isConstexpr()
                             : isAlsoHostFunction(F);
  Info.MayHaveLabels = false;
  SmallPtrSet<const Stmt *, 16> Harmless;
  SmallPtrSet<const Decl *, 8> Unseen;
  std::function<bool(const Stmt *)> Visit;
  auto Use = [&](const Decl *Used, bool IsCall) {
    const auto *Callee = dyn_cast_or_null<FunctionDecl>(Used);
    const FunctionDecl *Definition = followedDefinition(Callee);
    Info.Launches |= Callee && (isKernel(Callee) || isWanted(Callee));
    if (FunctionInfo *Other = reach(Definition)) {
      Info.Callees.insert(Definition);
      Other->AddressTaken |= !IsCall;
      Other->Called |= IsCall && Definition != F;
    } else if (Definition && Definition->isImplicit()) {
      // What the compiler has written counts as a part of its caller.
      if (Unseen.insert(Definition).second)
        walk(Definition, Visit);
    } else if (Callee && isLibrary(Callee) && !Callee->getBuiltinID() &&
               !identifierOf(Callee).starts_with("cuda") &&
               !identifierOf(Callee).starts_with("hip") &&
               !is_contained({"move", "forward"}, identifierOf(Callee)) &&
               Unseen.insert(Callee).second) {
      forEachUserClass(Callee, [&](const CXXRecordDecl *Class) {
        if (Unseen.insert(Class).second)
          expose(Class, Info);
      });
    }
  };
  auto ReadsWhole = [&](const Expr *E) {
    const bool Reads = isBlockVariable(E);
    Info.ReadsX |= Reads;
    Info.ReadsOtherDimensions |= Reads;
  };
  Visit = [&](const Stmt *S) {
    ++Info.Size;
    Info.MayHaveLabels |= isa<LabelStmt, SwitchCase>(S);
    Info.StatesFacts |= statesFact(S);
    if (const auto *Broken = dyn_cast<RecoveryExpr>(S))
      walk(Broken, [&](const Stmt *Part) {
        if (const auto *Name = dyn_cast<DeclRefExpr>(Part))
          if (const auto *Kernel = dyn_cast<FunctionDecl>(Name->getDecl()))
            Info.BrokenLaunches.insert(Kernel->getDefinition());
        return true;
      });
    if (const auto *Declared = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declared->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D))
          if (const FunctionDecl *Last = destructorOf(Variable->getType());
              Last && maySynchronize(Last))
            Use(Last, true);
    if (auto Member = blockVariableMember(S)) {
      (*Member == "x" ? Info.ReadsX : Info.ReadsOtherDimensions) = true;
      return false;
    }
    if (const auto *Call = dyn_cast<CallExpr>(S)) {
      const RuntimeCall Runtime = classifyRuntimeCall(Call);
      Info.Launches |=
          isa<CUDAKernelCallExpr>(Call) || Runtime >= RuntimeCall::PackedLaunch;
      if (MayLaunch)
        for (LaunchedFunctor &One : Table.functorsOf(Call)) {
          Unseen.insert(One.Class);
          Functors.push_back(std::move(One));
        }
      ReadsWhole(Call);
      Info.ReadsX |= worksOnLanes(Call);
      Harmless.insert(Call->getCallee()->IgnoreParenImpCasts());
      if (Runtime == RuntimeCall::Configuration) {
        const Expr *Given = Call->getArg(0)->IgnoreParenCasts();
        if (const auto *Address = dyn_cast<UnaryOperator>(Given))
          Given = Address->getSubExpr();
        const auto *Kernel = dyn_cast_or_null<FunctionDecl>(variableOf(Given));
        Configured.insert(Kernel ? Kernel->getCanonicalDecl() : nullptr);
      }
      if (Runtime == RuntimeCall::Query ||
          Runtime == RuntimeCall::Configuration)
        return false;
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
      Use(Construct->getConstructor(), true);
    } else if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      ReadsWhole(Name);
      Info.UsesShared |= isShared(Name->getDecl());
      if (const auto *Callee = dyn_cast<FunctionDecl>(Name->getDecl());
          isWanted(Callee))
        Info.WantedUses.emplace_back(Callee, Name);
      Use(Name->getDecl(), Harmless.contains(S));
    } else if (const auto *Member = dyn_cast<MemberExpr>(S)) {
      if (const auto *Callee = dyn_cast<FunctionDecl>(Member->getMemberDecl());
          isWanted(Callee))
        Info.WantedUses.emplace_back(Callee, Member);
      Use(Member->getMemberDecl(), true);
      if (const auto *Method = dyn_cast<CXXMethodDecl>(Member->getMemberDecl());
          Method && Method->isVirtual() && !Member->hasQualifier() &&
          !Method->isDependentContext())
        for (const CXXMethodDecl *Override :
             overriders(Method, Method->getParent()))
          Use(Override, true);
    } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S)) {
      walk(Argument->getExpr(), Visit);
    } else if (const auto *Initial = dyn_cast<CXXDefaultInitExpr>(S)) {
      walk(Initial->getExpr(), Visit);
    } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(S)) {
      const std::string Text = Asm->getAsmString();
      Info.ReadsX |= !assembly(Asm).OnlyComputes &&
                     !assembly(Asm).Register.starts_with("tid.");
      Info.ReadsX |= assembly(Asm).Register == "tid.x";
      Info.ReadsOtherDimensions |= StringRef(Text).contains("tid.y") ||
                                   StringRef(Text).contains("tid.z");
    }
    return true;
  };
  walk(F, Visit);
}

bool DeviceCode::mayOptIn(const FunctionDecl *Kernel) const {
  // A helper of another file may be given its address.
  return Configured.contains(Kernel->getCanonicalDecl()) ||
         Configured.contains(nullptr) || info(Kernel).AddressTaken;
}

const AssemblyText &DeviceCode::assembly(const GCCAsmStmt *Asm) const {
  auto [Entry, New] =
      Assembly.try_emplace(withoutComments(Asm->getAsmString()));
  if (New)
    Entry->second = readAssembly(Entry->first());
  return Entry->second;
}

void DeviceCode::spreadToCallers(bool FunctionInfo::*Flag) {
  DenseMap<const FunctionDecl *, SmallVector<const FunctionDecl *>> Callers;
  SmallVector<const FunctionDecl *> Pending;
  for (const auto &[F, Info] : Infos) {
    for (const FunctionDecl *Callee : Info->Callees)
      Callers[Callee].push_back(F);
    if (Info->*Flag)
      Pending.push_back(F);
  }
  while (!Pending.empty())
    for (const FunctionDecl *Caller : Callers[Pending.pop_back_val()])
      if (!std::exchange(Infos[Caller]->*Flag, true))
        Pending.push_back(Caller);
}

SetVector<const FunctionDecl *>
DeviceCode::reachableFrom(const FunctionDecl *Root) const {
  SetVector<const FunctionDecl *> All;
  All.insert(Root);
  for (size_t I = 0; I < All.size(); ++I)
    All.insert_range(info(All[I]).Callees);
  return All;
}

ArrayRef<const FunctionDecl *>
DeviceCode::kernelsAbove(const FunctionDecl *F) const {
  if (KernelsAbove.empty())
    for (const FunctionDecl *Kernel : Kernels)
      if (!isLibrary(Kernel))
        for (const FunctionDecl *Reached : reachableFrom(Kernel))
          KernelsAbove[Reached].push_back(Kernel);
  const auto Found = KernelsAbove.find(F);
  if (Found == KernelsAbove.end())
    return {};
  return Found->second;
}

ArrayRef<const FunctionDecl *>
DeviceCode::instancesLike(const FunctionDecl *F) const {
  auto Found = ByBody.find(F->getBody()->getBeginLoc());
  if (Found == ByBody.end())
    return {};
  return Found->second;
}

const FunctionInfo &DeviceCode::info(const FunctionDecl *F) const {
  static const FunctionInfo Implicit;
  const FunctionInfo *Known = Infos.lookup(F);
  return Known ? *Known : Implicit;
}

SmallVector<const CXXMethodDecl *>
DeviceCode::overriders(const CXXMethodDecl *Method,
                       const CXXRecordDecl *Static) const {
  SmallSetVector<const CXXMethodDecl *, 4> Found;
  for (const CXXRecordDecl *Class : PolymorphicClasses)
    if (!Class->isAbstract() &&
        (declaresSameEntity(Class, Static) || Class->isDerivedFrom(Static)))
      if (const CXXMethodDecl *Final =
              Method->getCorrespondingMethodInClass(Class))
        Found.insert(Final->getCanonicalDecl());
  return SmallVector<const CXXMethodDecl *>(Found.getArrayRef());
}

} // namespace warplint
