#include "fixes/ClampHalves.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// In statements, between the halves of a clamp.
constexpr size_t MaxDistance = 4;

/// A selection that puts a bound on a value: `x >= n ? n - 1 : ...`.
struct Bound {
  const Stmt *Whole;
  /// The two sides of its comparison.
  std::array<const Expr *, 2> Compared;
};

/// The expression that \p S assigns, returns or initializes a variable with.
const Expr *valueOf(const Stmt *S) {
  S = lastOf(S);
  if (const auto *Return = dyn_cast_or_null<ReturnStmt>(S))
    return Return->getRetValue();
  if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(S)) {
    const auto *Variable = dyn_cast<VarDecl>(*Declarations->decl_begin());
    return Variable && Declarations->isSingleDecl() ? Variable->getInit()
                                                    : nullptr;
  }
  const auto *E = dyn_cast_or_null<Expr>(S);
  const auto *Op = E ? dyn_cast<BinaryOperator>(bare(E)) : nullptr;
  return Op && Op->getOpcode() == BO_Assign ? Op->getRHS() : E;
}

class HalfFinder {
public:
  HalfFinder(const Idiom &Half, const FunctionText &In) : Half(Half), In(In) {}

  /// The selections that bound the same value: around, inside or beside it.
  SmallVector<const Stmt *> find() {
    const Stmt *Statement = Half.Where.Whole;
    while (passesOn(In.parent(Statement)))
      Statement = In.parent(Statement);
    addEnclosing(Statement);
    for (const Formula::Operand &O : Half.Shape.Operands)
      if (std::optional<Bound> Inner = boundAt(bare(O.E)))
        Others.push_back(Inner->Whole);
    if (const auto *Block =
            dyn_cast_or_null<CompoundStmt>(In.parent(Statement))) {
      const auto *At = llvm::find(Block->body(), Statement);
      // The halves for x, y and z are often interleaved.
      auto IsBound = [&](const Stmt *S) { return boundAt(S).has_value(); };
      const ArrayRef<const Stmt *> Before(Block->body_begin(), At),
          After(At + 1, Block->body_end());
      for (const Stmt *Earlier : reverse(Before.take_back(MaxDistance))) {
        if (!IsBound(Earlier))
          break;
        addNeighbour(Earlier, Earlier, Half.Where.Whole);
      }
      for (const Stmt *Later :
           After.take_front(MaxDistance).take_while(IsBound))
        addNeighbour(Later, Statement, Later);
    }
    return Others;
  }

private:
  static bool passesOn(const Stmt *S) {
    const auto *Op = dyn_cast_or_null<BinaryOperator>(S);
    const auto *Block = dyn_cast_or_null<CompoundStmt>(S);
    return isa_and_nonnull<ParenExpr, ImplicitCastExpr, DeclStmt, ReturnStmt>(
               S) ||
           (Op && Op->getOpcode() == BO_Assign) ||
           (Block && Block->size() == 1);
  }

  /// The selection that \p S is, or whose value it takes.
  std::optional<Bound> boundAt(const Stmt *S) const {
    if (!isa<IfStmt>(S))
      S = valueOf(S) ? bare(valueOf(S)) : S;
    std::array<const Stmt *, 2> Arms{};
    if (const auto *If = dyn_cast<IfStmt>(S); If && If->getCond())
      Arms = {If->getThen(), If->getElse()};
    else if (const auto *Choice = dyn_cast<ConditionalOperator>(S))
      Arms = {Choice->getTrueExpr(), Choice->getFalseExpr()};
    else
      return std::nullopt;
    const auto *Test = dyn_cast<BinaryOperator>(bare(conditionOf(S)));
    if (!Test || !Test->isRelationalOp())
      return std::nullopt;
    const Bound Found{S, {Test->getLHS(), Test->getRHS()}};
    for (const Stmt *Arm : Arms)
      if (const Expr *Value =
              Arm && statementsOf(Arm).size() == 1 ? valueOf(Arm) : nullptr;
          Value && any_of(Found.Compared, [&](const Expr *Limit) {
            return isNear(Value, Limit);
          }))
        return Found;
    return std::nullopt;
  }

  /// Whether \p Value is \p Limit, give or take a constant.
  bool isNear(const Expr *Value, const Expr *Limit) const {
    if (const auto *Op = dyn_cast<BinaryOperator>(bare(Value));
        Op && Op->isAdditiveOp() && constantValue(Op->getRHS(), In.Ctx) &&
        sameExpression(Op->getLHS(), Limit, In.Ctx))
      return true;
    return sameExpression(Value, Limit, In.Ctx) ||
           (constantValue(Value, In.Ctx) && constantValue(Limit, In.Ctx));
  }

  bool comparesOperand(const Bound &Other) const {
    return any_of(Half.Shape.Operands, [&](const Formula::Operand &O) {
      return !O.Constant && any_of(Other.Compared, [&](const Expr *Side) {
        return sameExpression(Side, O.E, In.Ctx);
      });
    });
  }

  void addEnclosing(const Stmt *Inner) {
    const Stmt *Outer = In.parent(Inner);
    const auto *Test = dyn_cast_or_null<BinaryOperator>(Outer);
    const bool IsCompared = Test && Test->isRelationalOp();
    if (IsCompared)
      Outer = In.user(Test);
    if (!isa_and_nonnull<IfStmt, ConditionalOperator>(Outer))
      return;
    if (std::optional<Bound> Other = boundAt(Outer);
        Other && (IsCompared || comparesOperand(*Other)))
      Others.push_back(Outer);
  }

  /// Whether the statement \p S leaves its result in \p Place.
  bool writes(const Stmt *S, const Expr *Place) const {
    return contains(S, [&](const Stmt *Part) {
      if (const auto *Declarations = dyn_cast<DeclStmt>(Part))
        return is_contained(Declarations->decls(), variableOf(Place));
      const auto *Op = dyn_cast<BinaryOperator>(Part);
      return Op && Op->getOpcode() == BO_Assign &&
             sameExpression(Op->getLHS(), Place, In.Ctx);
    });
  }

  /// \p Second has to compare what \p First wrote, or what it did not return.
  void addNeighbour(const Stmt *Neighbour, const Stmt *First,
                    const Stmt *Second) {
    const std::optional<Bound> Other = boundAt(Neighbour),
                               Later = boundAt(Second);
    if (!Other || !Later)
      return;
    const auto *If = dyn_cast<IfStmt>(First);
    if (If && isa_and_nonnull<ReturnStmt>(lastOf(If->getThen()))
            ? comparesOperand(*Other)
            : any_of(Later->Compared,
                     [&](const Expr *Side) { return writes(First, Side); }))
      Others.push_back(Other->Whole);
  }

  const Idiom &Half;
  const FunctionText &In;
  SmallVector<const Stmt *> Others;
};

} // namespace

static bool hasFix(const Remedy &R) {
  return R.Rewritten && !R.Rewritten->isWithheld();
}

std::vector<Remedy> remediesFor(ArrayRef<Idiom> Idioms, const FunctionText &In,
                                CostModel &Costs) {
  std::vector<Remedy> Alone;
  DenseMap<const Stmt *, size_t> Indices;
  for (const Idiom &Found : Idioms) {
    Indices[Found.Where.Whole] = Alone.size();
    Alone.push_back(remedyFor(Found, In, Costs));
  }
  std::vector<Remedy> All = Alone;
  for (auto [Half, Better] : zip(Idioms, All)) {
    if ((Half.What != Idiom::Min && Half.What != Idiom::Max) || !hasFix(Better))
      continue;
    Fix &Made = *Better.Rewritten;
    for (const Stmt *Other : HalfFinder(Half, In).find()) {
      const auto Index = Indices.find(Other);
      const bool IsIdiom = Index != Indices.end();
      if (IsIdiom && Idioms[Index->second].What !=
                         (Half.What == Idiom::Min ? Idiom::Max : Idiom::Min))
        continue;
      if (!IsIdiom || !hasFix(Alone[Index->second])) {
        Made = Fix::withheld(
            Made.Kind,
            "this is one half of a clamp, and the other would stay as it is");
        break;
      }
      const Fix &Partner = *Alone[Index->second].Rewritten;
      if (Partner.Differs && !Made.Differs)
        Made.Reasons.emplace_back(
            "this is one half of a clamp, and the other's fix is unsafe");
      Made.Differs |= Partner.Differs;
      append_range(Made.Given.Subjects, Partner.Given.Subjects);
    }
  }
  return All;
}

} // namespace warplint
