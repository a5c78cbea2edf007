#include "remedies/Relaunch.h"
#include "model/Effects.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint {

namespace {

/// The sizes in `dim3(a, b)`, `dim3 grid(a, b)` or a plain number.
struct WrittenSizes {
  SmallVector<const Expr *, 3> Each;
  bool IsNumber = false;

  static std::optional<WrittenSizes> of(const Expr *E) {
    for (;;) {
      E = E->IgnoreParens()->IgnoreImplicit()->IgnoreParens();
      const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(E);
      const auto *Made =
          dyn_cast<CXXConstructExpr>(Cast ? Cast->getSubExpr() : E);
      if (!Made || !Made->getNumArgs())
        return std::nullopt;
      if (!Made->getArg(0)->getType()->isIntegerType()) {
        E = Made->getArg(0);
        continue;
      }
      WrittenSizes Found;
      copy_if(Made->arguments(), std::back_inserter(Found.Each),
              [](const Expr *One) { return !isa<CXXDefaultArgExpr>(One); });
      Found.IsNumber = !Cast && Made->getParenOrBraceRange().isInvalid();
      return Found.Each.empty() ? std::nullopt : std::optional(Found);
    }
  }
};

class LaunchEditor {
public:
  LaunchEditor(const KernelText &Kernel, Patch &Edits, LaunchChange Change)
      : Kernel(Kernel), Edits(Edits), Change(Change) {}

  void edit() {
    const FunctionDecl *F = Kernel.In.Function;
    for (const NameUse &Use : Kernel.Uses.of(F)) {
      const FunctionText &Host = Kernel.Uses.textOf(Use.In);
      const Stmt *User = Host.user(Use.Name);
      while (isa_and_nonnull<ImplicitCastExpr>(User))
        User = Host.user(User);
      const auto *Launch = dyn_cast_or_null<CUDAKernelCallExpr>(User);
      if (!Launch || Launch->getCallee()->IgnoreParenImpCasts() != Use.Name)
        return Edits.abandon("the kernel is also used other than with <<<>>>");
      Sites.try_emplace(Launch->getConfig()->getArg(0)->getBeginLoc(),
                        Launch->getConfig());
    }
    if (Sites.empty())
      return Edits.abandon("no launch of the kernel is in this source");
    if (Kernel.Uses.hasUnseenUses(F) || Kernel.Code.info(F).IsInTable)
      return Edits.abandon("the kernel may have a launch that is not seen");
    // A grid is often computed from its block, so the block goes first.
    for (const unsigned Position : {1, 0})
      for (const CallExpr *Config : make_second_range(Sites))
        if (!Position || Change.swaps())
          editArgument(Config->getArg(Position), Position);
  }

private:
  void editArgument(const Expr *Argument, unsigned Position) {
    if (const auto Sizes = WrittenSizes::of(Argument))
      return editSizes(*Sizes);
    const Expr *Named = bare(Argument);
    const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Named));
    if (Variable && (Done.contains(Variable->getLocation()) ||
                     editDeclaration(Variable, Position)))
      return;
    if (!isa<DeclRefExpr, MemberExpr>(Named) ||
        EffectFinder().hasEffects(Named))
      return Edits.abandon("a launch computes its sizes in a call");
    const std::string Name = Edits.copy(Named);
    SmallVector<std::string, 3> Parts{Name + ".x", Name + ".y", Name + ".z"};
    change(Parts);
    Edits.replace(Named, "dim3(" + join(Parts, ", ") + ")");
  }

  /// That is right if the variable serves these launches alone.
  bool editDeclaration(const VarDecl *Variable, unsigned Position) {
    const auto Sizes = Variable->isLocalVarDecl() && Variable->getInit()
                           ? WrittenSizes::of(Variable->getInit())
                           : std::nullopt;
    if (!Sizes || Kernel.Uses.hasUnseenUses(Variable))
      return false;
    SmallVector<const MemberExpr *> Parts;
    for (const NameUse &Use : Kernel.Uses.of(Variable)) {
      if (any_of(make_second_range(Sites), [&](const CallExpr *Config) {
            return bare(Config->getArg(Position)) == Use.Name;
          }))
        continue;
      const auto *Part = dyn_cast_or_null<MemberExpr>(
          Kernel.Uses.textOf(Use.In).user(Use.Name));
      if (!Part || !Change.swaps() || Part->getMemberLoc().isMacroID() ||
          Kernel.Uses.kindOf(Use) != ElementUse::Read)
        return false;
      Parts.push_back(Part);
    }
    for (const MemberExpr *Part : Parts) {
      const unsigned Axis = Part->getMemberDecl()->getName().front() - 'x';
      if (Change.partnerOf(Axis) != Axis)
        Edits.replace(Part->getMemberLoc(),
                      Twine(char('x' + Change.partnerOf(Axis))));
    }
    editSizes(*Sizes);
    Done.insert(Variable->getLocation());
    return true;
  }

  void editSizes(const WrittenSizes &Sizes) {
    if (!Change.swaps()) {
      const Expr *Blocks = Sizes.Each.front();
      const auto *Op = dyn_cast<BinaryOperator>(Blocks->IgnoreImplicit());
      return Edits.replace(Blocks, (Op && Op->isMultiplicativeOp()
                                        ? Edits.copy(Blocks)
                                        : Edits.factor(Blocks)) +
                                       " * " + utostr(Change.GridFactor));
    }
    SmallVector<std::string, 3> Parts;
    for (const Expr *One : Sizes.Each)
      Parts.push_back(Edits.take(One));
    change(Parts);
    if (Sizes.IsNumber)
      return Edits.replace(Sizes.Each.front(),
                           "dim3(" + join(Parts, ", ") + ")");
    for (auto [Index, One] : enumerate(Sizes.Each))
      Edits.replace(One, Index + 1 < Sizes.Each.size()
                             ? Parts[Index]
                             : join(drop_begin(Parts, Index), ", "));
  }

  void change(SmallVectorImpl<std::string> &Parts) const {
    if (!Change.swaps()) {
      Parts.front() += " * " + utostr(Change.GridFactor);
      return;
    }
    Parts.resize(std::max<size_t>(Parts.size(), Change.Second + 1), "1");
    std::swap(Parts[Change.First], Parts[Change.Second]);
  }

  const KernelText &Kernel;
  Patch &Edits;
  const LaunchChange Change;
  /// The <<<>>> of each launch, once for all instances of its text.
  std::map<SourceLocation, const CallExpr *> Sites;
  DenseSet<SourceLocation> Done;
};

} // namespace

Fix withLaunches(const KernelText &Kernel, Patch &Edits, LaunchChange Change,
                 Advice Kind, Changes Differs) {
  if (!Edits.isAbandoned())
    LaunchEditor(Kernel, Edits, Change).edit();
  Fix Made = Edits.finish(Kind, Differs | InLaunch);
  Made.Relaunch = Change;
  return Made;
}

} // namespace warplint
