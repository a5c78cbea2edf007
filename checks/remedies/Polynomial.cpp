#include "remedies/Polynomial.h"
#include "model/Effects.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// A larger one is of no use for a comparison.
constexpr size_t MostTerms = 32;

std::optional<LaunchPart> LaunchPart::of(const Stmt *S) {
  if (const auto *Pseudo = dyn_cast<PseudoObjectExpr>(S))
    S = Pseudo->getSyntacticForm();
  const Expr *Base = nullptr;
  StringRef Letter;
  SourceLocation At;
  if (const auto *Member = dyn_cast<MemberExpr>(S)) {
    Base = Member->getBase();
    Letter = identifierOf(Member->getMemberDecl());
    At = Member->getMemberLoc();
  } else if (const auto *Property = dyn_cast<MSPropertyRefExpr>(S)) {
    Base = cast<OpaqueValueExpr>(Property->getBaseExpr())->getSourceExpr();
    Letter = Property->getPropertyDecl()->getName();
    At = Property->getMemberLoc();
  }
  const Decl *Variable = Base ? variableOf(Base) : nullptr;
  if (!Variable || !isLaunchVariable(Variable) || Letter.size() != 1)
    return std::nullopt;
  return LaunchPart{cast<NamedDecl>(Variable)->getName(),
                    unsigned(Letter.front() - 'x'), At};
}

void Polynomial::add(std::vector<std::string> Atoms, uint64_t Factor) {
  sort(Atoms);
  if (!(Terms[Atoms] += Factor))
    Terms.erase(Atoms);
}

Polynomial Polynomial::ofAtom(std::string Name) {
  Polynomial One;
  One.add({std::move(Name)}, 1);
  return One;
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Sum = *this;
  for (const auto &[Atoms, Factor] : Other.Terms)
    Sum.add(Atoms, Factor);
  return Sum;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Product;
  for (const auto &[Own, Factor] : Terms)
    for (const auto &[Others, By] : Other.Terms) {
      std::vector<std::string> Atoms = Own;
      append_range(Atoms, Others);
      Product.add(std::move(Atoms), Factor * By);
    }
  return Product;
}

std::optional<int64_t> Polynomial::asConstant() const {
  if (Terms.empty())
    return 0;
  if (Terms.size() > 1 || !Terms.begin()->first.empty())
    return std::nullopt;
  return Terms.begin()->second;
}

bool Polynomial::hasAtom(function_ref<bool(StringRef)> Test) const {
  return any_of(make_first_range(Terms),
                [&](const auto &Atoms) { return any_of(Atoms, Test); });
}

static std::string atomOf(const Decl *Variable) {
  return utohexstr(reinterpret_cast<uintptr_t>(Variable));
}

Algebra::Algebra(const FunctionDecl *F, std::optional<int64_t> Width)
    : Function(F), Width(Width), Changed(changedIn(F->getBody())) {
  walk(F, [&](const Stmt *S) {
    if (const auto Loop = UnitLoop::from(S))
      Counters.insert(Loop->Counter);
    return true;
  });
}

const Expr *Algebra::definitionOf(const Decl *D) const {
  const auto *Variable = dyn_cast_or_null<VarDecl>(D);
  return Variable && Variable->isLocalVarDecl() &&
                 Variable->getType()->isScalarType() &&
                 (Variable->getType().isConstQualified() ||
                  !Changed.contains(Variable))
             ? Variable->getInit()
             : nullptr;
}

Polynomial Algebra::width() const {
  return Width ? Polynomial(*Width) : Polynomial::ofAtom("blockDim0");
}

Polynomial Algebra::thread() const {
  return Polynomial::ofAtom("blockIdx0") * width() +
         Polynomial::ofAtom("threadIdx0");
}

Polynomial Algebra::threads() const {
  return Polynomial::ofAtom("gridDim0") * width();
}

Polynomial Algebra::opaque(const Expr *E) {
  FoldingSetNodeID Shape;
  E->Profile(Shape, Function->getASTContext(), /*Canonical=*/true);
  std::string Name = "?" + utohexstr(Shape.ComputeHash());
  Opaque[Name] = E;
  return Polynomial::ofAtom(std::move(Name));
}

Polynomial Algebra::valueOf(const VarDecl *Variable) {
  const auto [Entry, IsNew] =
      Known.try_emplace(Variable, Polynomial::ofAtom(atomOf(Variable)));
  const Expr *First = definitionOf(Variable);
  if (!IsNew || !First)
    return Entry->second;
  Opaque[atomOf(Variable)] = First;
  // What it was computed from may be different by now.
  if (contains(First,
               [&](const Stmt *S) {
                 const auto *Name = dyn_cast<DeclRefExpr>(S);
                 return accessesMemory(S) ||
                        (Name && Changed.contains(Name->getDecl()) &&
                         isa<VarDecl>(Name->getDecl()) &&
                         !Name->getType().isConstQualified() &&
                         !Counters.contains(Name->getDecl()));
               }) &&
      !Variable->getType()->isPointerType())
    return Entry->second;
  Polynomial Value = valueOf(First);
  return Known[Variable] = std::move(Value);
}

Polynomial Algebra::valueOf(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto Part = LaunchPart::of(E))
    return Part->Name == "blockDim" && !Part->Axis
               ? width()
               : Polynomial::ofAtom((Part->Name + Twine(Part->Axis)).str());
  if (E->getType()->isIntegerType())
    if (const auto Number = constantValue(E, Function->getASTContext());
        Number && std::fabs(*Number) < 0x1p53)
      return Polynomial(int64_t(*Number));
  if (const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(E)))
    return valueOf(Variable);
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E);
      Cast && E->getType()->isIntegerType() &&
      Cast->getSubExpr()->getType()->isIntegerType() &&
      bytesOf(E->getType(), Function->getASTContext()) >= sizeof(int))
    return valueOf(Cast->getSubExpr());
  if (const auto *Op = dyn_cast<UnaryOperator>(E);
      Op && Op->getOpcode() == UO_AddrOf)
    return addressOf(Op->getSubExpr());
  const auto *Op = dyn_cast<BinaryOperator>(E);
  if (!Op || (!Op->isAdditiveOp() && Op->getOpcode() != BO_Mul) ||
      E->getType()->isRealFloatingType())
    return opaque(E);
  const Polynomial Left = valueOf(Op->getLHS()), Right = valueOf(Op->getRHS());
  const Polynomial Result = Op->getOpcode() == BO_Add   ? Left + Right
                            : Op->getOpcode() == BO_Sub ? Left - Right
                                                        : Left * Right;
  return Result.size() > MostTerms ? opaque(E) : Result;
}

Polynomial Algebra::addressOf(const Expr *Place) {
  Place = Place->IgnoreParenImpCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Place))
    return valueOf(Element->getBase()) + valueOf(Element->getIdx());
  if (const auto *Op = dyn_cast<UnaryOperator>(Place))
    return valueOf(Op->getSubExpr());
  if (const auto *Member = dyn_cast<MemberExpr>(Place))
    return Member->isArrow() ? valueOf(Member->getBase())
                             : addressOf(Member->getBase());
  return opaque(Place);
}

bool Algebra::reaches(const Stmt *S,
                      function_ref<bool(const Stmt *)> Test) const {
  SmallSetVector<const Stmt *, 8> Texts;
  Texts.insert(S);
  for (size_t I = 0; I < Texts.size(); ++I)
    if (contains(Texts[I], [&](const Stmt *Part) {
          const auto *Name = dyn_cast<DeclRefExpr>(Part);
          const auto *Variable =
              Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
          if (Variable && Variable->isLocalVarDecl() && Variable->getInit() &&
              !Counters.contains(Variable))
            Texts.insert(Variable->getInit());
          return Test(Part);
        }))
      return true;
  return false;
}

bool Algebra::mentions(const Stmt *S, const Decl *Variable) const {
  return reaches(S, [&](const Stmt *Part) {
    return isa<DeclRefExpr>(Part) &&
           cast<DeclRefExpr>(Part)->getDecl() == Variable;
  });
}

std::optional<int64_t> Algebra::stepOf(const Expr *Place,
                                       const VarDecl *Counter) {
  const Polynomial Address = addressOf(Place);
  for (const int64_t Step : {0, 1, -1})
    if (!(Address - valueOf(Counter) * Polynomial(Step))
             .hasAtom([&](StringRef Atom) {
               const Expr *Inner = Opaque.lookup(Atom);
               return Atom == atomOf(Counter) ||
                      (Inner && mentions(Inner, Counter));
             }))
      return Step;
  return std::nullopt;
}

const VarDecl *Algebra::rootOf(const Expr *Place) const {
  for (SmallPtrSet<const Expr *, 8> Seen; Place && Seen.insert(Place).second;) {
    Place = Place->IgnoreParenCasts();
    if (const auto *Variable = dyn_cast_or_null<VarDecl>(variableOf(Place))) {
      if (!Variable->isLocalVarDecl() || !Variable->getType()->isPointerType())
        return Variable;
      Place = definitionOf(Variable);
    } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Place)) {
      Place = Element->getBase();
    } else if (const auto *Member = dyn_cast<MemberExpr>(Place)) {
      Place = Member->getBase();
    } else if (const auto *Op = dyn_cast<UnaryOperator>(Place)) {
      Place = Op->getSubExpr();
    } else if (const auto *Op = dyn_cast<BinaryOperator>(Place)) {
      Place = Op->getRHS()->getType()->isPointerType() ? Op->getRHS()
                                                       : Op->getLHS();
    } else {
      break;
    }
  }
  return nullptr;
}

const Expr *targetOf(const Stmt *S) {
  if (const auto *Op = dyn_cast<BinaryOperator>(S); Op && Op->isAssignmentOp())
    return Op->getLHS()->IgnoreParens();
  if (const auto *Op = dyn_cast<UnaryOperator>(S);
      Op && Op->isIncrementDecrementOp())
    return Op->getSubExpr()->IgnoreParens();
  const auto *Op = dyn_cast<CXXOperatorCallExpr>(S);
  return Op && Op->isAssignmentOp() ? Op->getArg(0)->IgnoreParenImpCasts()
                                    : nullptr;
}

std::optional<UnitLoop> UnitLoop::from(const Stmt *S) {
  const auto *Loop = dyn_cast_or_null<ForStmt>(S);
  if (!Loop || !Loop->getInit() || !Loop->getCond() || !Loop->getInc())
    return std::nullopt;
  UnitLoop Found{Loop};
  if (const auto *First = dyn_cast<DeclStmt>(Loop->getInit());
      First && First->isSingleDecl()) {
    Found.Counter = dyn_cast<VarDecl>(First->getSingleDecl());
    Found.Start = Found.Counter ? Found.Counter->getInit() : nullptr;
  } else if (const auto *Op = dyn_cast<BinaryOperator>(Loop->getInit());
             Op && Op->getOpcode() == BO_Assign) {
    Found.Counter = dyn_cast_or_null<VarDecl>(variableOf(Op->getLHS()));
    Found.Start = Op->getRHS();
  }
  Found.Test = dyn_cast<BinaryOperator>(bare(Loop->getCond()));
  while (Found.Test && Found.Test->getOpcode() == BO_LAnd)
    Found.Test = dyn_cast<BinaryOperator>(bare(Found.Test->getLHS()));
  if (!Found.Counter || !Found.Start || !Found.Test ||
      !Found.Counter->getType()->isIntegerType() ||
      !is_contained({BO_LT, BO_LE}, Found.Test->getOpcode()) ||
      variableOf(Found.Test->getLHS()) != Found.Counter)
    return std::nullopt;
  const Expr *Stepped = targetOf(Loop->getInc());
  const auto *By = dyn_cast<CompoundAssignOperator>(Loop->getInc());
  const auto *Rise = dyn_cast<UnaryOperator>(Loop->getInc());
  const bool IsUnit =
      Rise ? Rise->isIncrementOp()
           : By && By->getOpcode() == BO_AddAssign &&
                 constantValue(By->getRHS(), Found.Counter->getASTContext()) ==
                     1;
  if (!IsUnit || variableOf(Stepped) != Found.Counter ||
      changedIn(Loop->getBody()).contains(Found.Counter) ||
      !isInvariantIn(Found.bound(), Loop))
    return std::nullopt;
  return Found;
}

bool isCell(const Stmt *S, const FunctionText &In) {
  const auto *E = dyn_cast<Expr>(S);
  const auto *Whole = dyn_cast_or_null<MemberExpr>(In.user(S));
  if (!E || E->getType()->isArrayType() ||
      (Whole && !Whole->isArrow() && isa<FieldDecl>(Whole->getMemberDecl())))
    return false;
  for (const MemberExpr *Member; (Member = dyn_cast<MemberExpr>(E)) &&
                                 !Member->isArrow() &&
                                 isa<FieldDecl>(Member->getMemberDecl());)
    E = Member->getBase()->IgnoreParens();
  return accessesMemory(E);
}

bool isWithin(const Stmt *Part, const Stmt *Whole, const FunctionText &In) {
  while (Part && Part != Whole)
    Part = In.parent(Part);
  return Part;
}

bool declares(const Stmt *S, const Decl *Variable) {
  return contains(S, [&](const Stmt *Part) {
    const auto *Declaration = dyn_cast<DeclStmt>(Part);
    return Declaration && is_contained(Declaration->decls(), Variable);
  });
}

bool isInvariantIn(const Expr *Part, const Stmt *Whole) {
  const DenseSet<const Decl *> Changed = changedIn(Whole);
  return !contains(Part, [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Variable || !Variable->hasLocalStorage())
      return false;
    if (declares(Whole, Variable))
      return true;
    if (Variable->getType()->isScalarType())
      return Changed.contains(Variable) &&
             !Variable->getType().isConstQualified();
    // An object is named in each use of its parts.
    return contains(Whole, [&](const Stmt *Other) {
      const Expr *Target = targetOf(Other);
      return Target && isLocalObject(Target) &&
             contains(Target, [&](const Stmt *Inner) {
               return isa<DeclRefExpr>(Inner) &&
                      cast<DeclRefExpr>(Inner)->getDecl() == Variable;
             });
    });
  });
}

bool hasExit(const Stmt *S) {
  bool Breaks = false;
  walk(isLoop(S) ? bodyOf(S) : S, [&](const Stmt *Part) {
    Breaks |= isa<BreakStmt>(Part) || (isa<ContinueStmt>(Part) && !isLoop(S));
    return !isLoop(Part);
  });
  return Breaks || contains(S, IsaPred<ReturnStmt, GotoStmt, LabelStmt>);
}

} // namespace warplint
