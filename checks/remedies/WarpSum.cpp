// Has a warp combine its values, and its first lane make the atomic.
#include "facts/Convergence.h"
#include "model/Effects.h"
#include "model/Primitives.h"
#include "remedies/Remedies.h"

using namespace clang;
using namespace llvm;

namespace warplint {

namespace {

struct Atomic {
  const CallExpr *Call;
  /// As in Fold.
  std::string By;
  std::string Type;
  /// The statement after which the whole warp is together again. That is the
  /// call itself, if all lanes make it.
  const Stmt *Scope = nullptr;
};

class WarpSummer {
public:
  WarpSummer(const KernelText &Kernel, Patch &Edits)
      : Kernel(Kernel), In(Kernel.In), Edits(Edits), Terms(In.Function),
        Together(Kernel.Known.get<ConvergenceFacts>()),
        Top(statementsOf(In.Function->getBody())) {
    for (const Stmt *S : Top)
      if (const auto *If = dyn_cast<IfStmt>(S);
          If && !Guard && !If->getElse() && !If->getInit() &&
          !If->getConditionVariable() && Together.converges(If, Warp) &&
          statementsOf(If->getThen()).size() == 1 &&
          isa<ReturnStmt>(lastOf(If->getThen())) && !isUniform(If->getCond()))
        Guard = If;
  }

  /// Returns why it cannot be rewritten; else empty.
  StringRef add(const Expr *At) {
    const auto *Call = dyn_cast<CallExpr>(At);
    if (!Call || Call->getNumArgs() != 2 || isa<CXXMemberCallExpr>(Call) ||
        userDefinition(Call->getDirectCallee()))
      return "it is no plain atomic of the toolkit's";
    Atomic One{Call};
    const StringRef Name = calleeName(Call).split('_').first;
    One.By = is_contained({"atomicAdd", "atomicSub"}, Name) ? "+="
             : Name == "atomicOr"                           ? "|="
             : Name == "atomicMax"                          ? "max"
             : Name == "atomicMin"                          ? "min"
                                                            : "";
    const Stmt *Parent = In.parent(Call);
    if (One.By.empty() || isa<Expr, DeclStmt, ReturnStmt>(Parent) ||
        conditionOf(Parent) == Call)
      return "its result is used, or it is no sum, minimum or maximum";
    const Expr *Address = Call->getArg(0);
    if (!isUniform(Address) || EffectFinder().hasEffects(Address))
      return "the lanes of a warp may update different addresses";
    const VarDecl *Root = Terms.rootOf(Address);
    const QualType Pointee = bare(Address)->getType()->getPointeeType();
    if (Call->getType()->isArithmeticType())
      One.Type = In.spell(Pointee.isNull() ? Call->getType() : Pointee,
                          Root ? Root->getTypeSourceInfo() : nullptr,
                          In.SM.getFileLoc(Top.front()->getBeginLoc()));
    if (One.Type.empty())
      return "the type of the sum is no plain number, or has no name here";
    if (!findScope(One))
      return "the lanes do not come together while its address is known";
    All.push_back(std::move(One));
    return "";
  }

  void rewrite() {
    const ValueRange Width = Kernel.blockSize(0), Height = Kernel.blockSize(1),
                     Depth = Kernel.blockSize(2);
    const bool HasRows = Width.alignment() < Log2_32(NvidiaLanes) &&
                         Kernel.Code.info(In.Function).ReadsOtherDimensions;
    if (Width.isConstant() && Height.isConstant() &&
        (Width.Lo * Height.Lo % NvidiaLanes || (HasRows && Depth.Lo > 1)))
      return Edits.abandon("its blocks do not consist of whole warps");
    IsFirst = HasRows ? "(threadIdx.y * blockDim.x + threadIdx.x) % 32 == 0"
                      : "threadIdx.x % 32 == 0";
    Counter = Edits.freshName("offset");
    MapVector<const Stmt *, SmallVector<const Atomic *>> ByScope;
    for (const Atomic &One : All)
      if (One.Scope == One.Call)
        rewriteInPlace(One);
      else
        ByScope[One.Scope].push_back(&One);
    for (const auto &[Scope, Own] : ByScope)
      collect(Own);
    if (ByScope.contains(Guard))
      Edits.invertGuard(Guard, Top.back());
    for (const auto &[Scope, Own] : ByScope) {
      Edits.before(Scope, Starts[Scope]);
      Edits.after(Scope == Guard ? Top.back() : Scope, Ends[Scope]);
    }
  }

private:
  bool isUniform(const Expr *E) const {
    const std::optional<Variance> Own = Kernel.Known.of(E);
    const Expr *Inner = bare(E);
    const auto *Taken = dyn_cast<UnaryOperator>(Inner);
    if (Own)
      return Own->uniformIn(Warp);
    return Inner != E ? isUniform(Inner)
                      : Taken && isUniform(Taken->getSubExpr());
  }

  /// Whether a lane can keep its values to itself throughout \p S.
  bool canWaitIn(const Atomic &One, const Stmt *S) const {
    const VarDecl *Root = Terms.rootOf(One.Call->getArg(0));
    bool Waits = Root && isInvariantIn(One.Call->getArg(0), S) &&
                 !contains(One.Call->getArg(0), [&](const Stmt *Part) {
                   return isa<ImplicitCastExpr>(Part) &&
                          isCell(bare(cast<Expr>(Part)), In);
                 });
    walk(S, [&](const Stmt *Part) {
      const auto *Call = dyn_cast<CallExpr>(Part);
      const PrimitiveCall Does = Call ? classifyCall(Call) : PrimitiveCall();
      if (Call && Does.IsAtomic && calleeName(Call) == calleeName(One.Call) &&
          !isa<Expr, DeclStmt>(In.parent(Call)))
        return false;
      const FunctionDecl *Callee =
          Call ? userDefinition(Call->getDirectCallee()) : nullptr;
      Waits &=
          !Does.Synchronizes && !isa<ReturnStmt, AsmStmt>(Part) &&
          !(Call && calleeName(Call).starts_with("__threadfence")) &&
          !(Callee && maySynchronize(Callee)) &&
          !(isa<DeclRefExpr>(Part) && variableOf(cast<Expr>(Part)) == Root);
      return Waits;
    });
    return Waits;
  }

  bool findScope(Atomic &One) const {
    if (Together.converges(One.Call, Warp))
      One.Scope = One.Call;
    // Lanes that make no call pass a zero, which suits only some operations.
    if (One.By.back() != '=')
      return One.Scope;
    const Stmt *S = One.Call;
    for (; In.parent(S) != In.Function->getBody(); S = In.parent(S)) {
      const Stmt *Parent = In.parent(S);
      if (!canWaitIn(One, Parent))
        return One.Scope;
      // Further out, only a loop saves more atomics.
      if ((isLoop(Parent) || (!One.Scope && isa<IfStmt>(Parent))) &&
          Together.converges(Parent, Warp) &&
          (isLoop(Parent) || !hasExit(Parent)))
        One.Scope = Parent;
    }
    if (One.Scope || !Guard || S->getBeginLoc() < Guard->getEndLoc())
      return One.Scope;
    const auto Rest = make_range(find(Top, Guard) + 1, Top.end());
    if (all_of(Rest, [&](const Stmt *Part) { return canWaitIn(One, Part); }))
      One.Scope = Guard;
    return One.Scope;
  }

  std::string callWith(const Atomic &One, StringRef Value) {
    return formatv("{0}({1}, {2});", Edits.copy(One.Call->getCallee()),
                   Edits.copy(One.Call->getArg(0)), Value);
  }

  std::string nameFor(const Atomic &One) {
    const auto *Variable =
        dyn_cast_or_null<NamedDecl>(variableOf(One.Call->getArg(1)));
    return Edits.freshName(One.By != "+=" ? "combined"
                           : Variable     ? Variable->getNameAsString() + "_sum"
                                          : "warp_sum");
  }

  void rewriteInPlace(const Atomic &One) {
    const std::string Sum = nameFor(One);
    std::vector<std::string> Lines{formatv("{0} {1} = {2};", One.Type, Sum,
                                           Edits.copy(One.Call->getArg(1)))};
    append_range(Lines, butterfly(Fold{One.By, Sum}, Counter));
    Lines.push_back("if (" + IsFirst + ") " + callWith(One, Sum));
    Edits.replaceStatement(One.Call, Lines);
  }

  /// \p Own share a scope.
  void collect(ArrayRef<const Atomic *> Own) {
    const Stmt *Scope = Own.front()->Scope;
    std::vector<Fold> Folds;
    std::vector<std::string> Calls;
    for (const Atomic *One : Own) {
      const std::string Sum = nameFor(*One);
      Starts[Scope].push_back(One->Type + " " + Sum + " = 0;");
      const Expr *Value = One->Call->getArg(1);
      // An atomic converts its value first.
      std::string Text = Edits.copy(Value);
      if (One->Call->getType()->isIntegerType() &&
          !bare(Value)->getType()->isIntegerType())
        Text = formatv("static_cast<{0}>({1})", One->Type, Text).str();
      Edits.replace(One->Call, Twine(Sum) + " " + One->By + " " + Text);
      Folds.push_back({One->By, Sum});
      // A warp that has nothing to add may have no valid address either.
      Calls.push_back(formatv("if ({0} && {1} != 0) {2}", IsFirst, Sum,
                              callWith(*One, Sum)));
    }
    Ends[Scope] = butterfly(Folds, Counter);
    append_range(Ends[Scope], Calls);
  }

  const KernelText &Kernel;
  const FunctionText &In;
  Patch &Edits;
  Algebra Terms;
  const ConvergenceFacts &Together;
  const SmallVector<const Stmt *> Top;
  /// The first `if (...) return;` that parts a warp.
  const IfStmt *Guard = nullptr;
  std::vector<Atomic> All;
  std::string IsFirst, Counter;
  /// What goes before and after each scope.
  std::map<const Stmt *, std::vector<std::string>> Starts, Ends;
};

} // namespace

Fix sumInWarp(const KernelText &Kernel, ArrayRef<const Expr *> Atomics,
              const Expr *Wanted) {
  Patch Edits = Kernel.open();
  if (!Edits.isAbandoned() && !Kernel.Host.isLaunched(Kernel.In.Function))
    Edits.abandon("no launch of the kernel is seen");
  if (!Edits.isAbandoned()) {
    WarpSummer Summer(Kernel, Edits);
    for (const Expr *One : Atomics)
      if (const StringRef Why = Summer.add(One); !Why.empty() && One == Wanted)
        Edits.abandon(Why);
    if (!Edits.isAbandoned())
      Summer.rewrite();
  }
  return Edits.finish(Advice::WarpSum, InOrder | InLaunch);
}

} // namespace warplint
