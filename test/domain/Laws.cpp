// Tests the laws of the domains on seeded random values: each operation holds
// for every concrete result, a join holds for both sides, and widening ends.
#include "domain/Arithmetic.h"
#include "domain/BlockShape.h"
#include "domain/Conditions.h"
#include "domain/Join.h"
#include "domain/Phase.h"
#include "llvm/ADT/StringExtras.h"
#include <random>

using namespace clang;
using namespace llvm;
using namespace warplint;

namespace {

unsigned Failures = 0, Checked = 0;

void expect(bool Holds, const Twine &Law) {
  ++Checked;
  if (!Holds && ++Failures <= 20)
    errs() << "broken: " << Law << "\n";
}

/// An abstract value, and what each thread really holds.
struct Sample {
  Value Abstract;
  std::vector<int64_t> Held;
  IntType Type;
  std::string Text;
};

/// One block of one launch, and the values that are computed in it.
class World {
public:
  explicit World(unsigned Seed) : Random(Seed), Shape(makeShape()) {
    for (unsigned D = 0, Step = 1; D < 2; Step *= Size[D++]) {
      add(Shape.threadIdx(D, Tables), UInt32, D ? "y" : "x",
          [&](unsigned Rank) { return Rank / Step % Size[D]; });
      add(Shape.blockDim(D), UInt32, D ? "Y" : "X",
          [&](unsigned) { return Size[D]; });
    }
    const int64_t BlockNumber = below(5), N = int64_t(below(200)) - 50;
    add(BlockShape::blockIdx(0), UInt32, "b",
        [&](unsigned) { return BlockNumber; });
    add(convert(Value::uniform(numberOf('n')), Int32, Int32), Int32, "n",
        [&](unsigned) { return N; });
    Value Data = Value::uniform(numberOf('d'));
    Data.Varying.Bits.fill(AllBits);
    Data.Varying.DependsOn = warplint::Dependence::Data;
    add(convert(Data, Int32, Int32), Int32, "d",
        [&](unsigned) { return int64_t(below(90)) - 30; });
  }

  void step() {
    const IntType Type = pick({Int32, Int32, UInt32, UInt32, Int64});
    const Sample A = operand(Type), B = operand(Type);
    const unsigned Roll = below(10);
    if (Roll < 6)
      compute(pick({BO_Add, BO_Add, BO_Sub, BO_Mul, BO_Div, BO_Rem, BO_And,
                    BO_Or, BO_Xor, BO_Shl, BO_Shr}),
              A, B);
    else if (Roll < 8)
      decide(A, B);
    else if (Roll < 9)
      meet(A, B);
    else
      keep(converted(A, pick({IntType{8, true}, IntType{16, false}})));
  }

private:
  unsigned below(unsigned Limit) { return Random() % Limit; }
  template <typename T> T pick(std::initializer_list<T> All) {
    return All.begin()[below(All.size())];
  }

  BlockShape makeShape() {
    Size = pick<std::array<unsigned, 2>>(
        {{64, 1}, {96, 1}, {45, 1}, {16, 4}, {32, 3}, {5, 9}, {1, 40}});
    BlockShape Result = BlockShape::any(128);
    for (unsigned D = 0; D < 3; ++D)
      if (D == 2 || (D && Size[D] == 1) || below(3))
        Result.Size[D] = ValueRange::constant(D < 2 ? Size[D] : 1);
    if (Size[0] % warpSize() == 0 && below(2))
      Result.assumeWholeWarps();
    return Result;
  }
  unsigned threads() const { return Size[0] * Size[1]; }

  void add(Value Abstract, IntType Type, const std::string &Text,
           function_ref<int64_t(unsigned)> Held) {
    Sample New{std::move(Abstract), {}, Type, Text};
    for (unsigned Rank = 0; Rank < threads(); ++Rank)
      New.Held.push_back(Held(Rank));
    keep(std::move(New));
  }

  static Sample converted(Sample S, IntType To) {
    S.Abstract = convert(S.Abstract, S.Type, To);
    for (int64_t &Own : S.Held)
      Own = To.wrap(Own);
    S.Type = To;
    S.Text = (To.Signed ? "(i" : "(u") + utostr(To.Width) + ")" + S.Text;
    return S;
  }

  Sample operand(IntType Type) {
    if (below(3))
      return converted(All[below(All.size())], Type);
    const int64_t C =
        Type.wrap(pick({0, 1, 2, 3, 5, 7, 15, 16, 31, 32, 48, 64, -1, -32}));
    return {Value::constant(C), std::vector(threads(), C), Type, itostr(C)};
  }

  void compute(BinaryOperatorKind Op, const Sample &A, const Sample &B) {
    Sample R{binary(Op, A.Abstract, B.Abstract, A.Type),
             {},
             A.Type,
             "(" + A.Text + " op" + utostr(Op) + " " + B.Text + ")"};
    for (auto [X, Y] : zip(A.Held, B.Held)) {
      const std::optional<int64_t> Own = fold(Op, X, Y, A.Type);
      // What overflows is undefined, or is assumed not to happen to an index.
      if (!Own || ((A.Type.Signed || R.Abstract.Known.IsIndex) &&
                   (Own != fold(Op, X, Y, Int64) || !isInt<31>(*Own))))
        return;
      R.Held.push_back(*Own);
    }
    keep(std::move(R));
  }

  Sample compared(const Sample &A, const Sample &B) {
    const bool IsEquality = !below(3), Negated = below(2);
    Sample R{compare(IsEquality ? (Negated ? BO_NE : BO_EQ)
                                : (Negated ? BO_GE : BO_LT),
                     A.Abstract, B.Abstract, A.Type),
             {},
             Int32,
             (Negated ? "!(" : "(") + A.Text + (IsEquality ? " == " : " < ") +
                 B.Text + ")"};
    for (auto [X, Y] : zip(A.Held, B.Held))
      R.Held.push_back(fold(IsEquality ? BO_EQ : BO_LT, X, Y, A.Type) !=
                       Negated);
    return R;
  }

  void decide(const Sample &A, const Sample &B) {
    Sample Test = compared(A, B);
    if (below(3) == 0) {
      const Sample Other = compared(operand(Int32), operand(Int32));
      const bool IsAnd = below(2);
      const Value First = Test.Abstract;
      Test.Abstract = logical(IsAnd, First, Other.Abstract);
      Test.Text =
          "(" + Test.Text + (IsAnd ? " && " : " || ") + Other.Text + ")";
      for (auto [Own, Second] : zip(Test.Held, Other.Held))
        Own = IsAnd ? Own && Second : Own || Second;
    }
    checkLanes(Test);
    keep(Test);
    if (Test.Abstract.asConstant())
      return;
    Sample Picked = operand(A.Type);
    Picked.Abstract =
        choose(Picked.Abstract, A.Abstract, numberOf(++Sites),
               {Test.Abstract.variance(), nullptr, &Test.Abstract});
    Picked.Text = "(" + Test.Text + " ? " + A.Text + " : " + Picked.Text + ")";
    for (auto [Own, Passes, Other] : zip(Picked.Held, Test.Held, A.Held))
      Own = Passes ? Other : Own;
    keep(std::move(Picked));
  }

  void checkLanes(const Sample &Test) {
    if (Test.Abstract.asConstant())
      return;
    const ActiveLanes Lanes =
        passing({ThreadSet::firstOf(Tables.threads()), true}, Test.Abstract);
    for (unsigned A = 0; A < threads(); ++A) {
      expect(!Test.Held[A] || Lanes.possible().contains(A),
             "a thread that passes is possible: " + Test.Text);
      for (unsigned B = alignDown(A, warpSize()); Lanes.isExact() && B < A; ++B)
        expect(Test.Held[A] == Test.Held[B] || !Lanes.possible().contains(A) ||
                   !Lanes.possible().contains(B),
               "exact lanes pass together: " + Test.Text);
    }
  }

  void meet(const Sample &A, const Sample &B) {
    const uint64_t Site = numberOf(++Sites);
    const std::string Text = "join(" + A.Text + ", " + B.Text + ")";
    expect(join(A.Abstract, A.Abstract, Site).sameFacts(A.Abstract),
           "a join with itself changes nothing: " + A.Text);
    expect(A.Abstract.Known.join(B.Abstract.Known) ==
               B.Abstract.Known.join(A.Abstract.Known),
           "ranges join in any order: " + Text);
    const Value Both = join(A.Abstract, B.Abstract, Site, below(2));
    check({Both, A.Held, A.Type, Text});
    keep({Both, B.Held, A.Type, Text});

    // The head of a loop that adds B in each round.
    Value Head = A.Abstract;
    unsigned Rounds = 0;
    for (bool Grew = true; Grew && Rounds < 12; ++Rounds) {
      const Value Next = join(Head, binary(BO_Add, Head, B.Abstract, A.Type),
                              ~Site + 1, /*Widen=*/true);
      Grew = !Next.sameFacts(Head) || !Next.sameNumbers(Head);
      Head = Next;
    }
    expect(Rounds < 12, "widening ends: " + Text);
    Sample Later{Head, A.Held, A.Type, "rounds of " + Text};
    for (auto [Own, Step] : zip(Later.Held, B.Held))
      if (Own += 3 *Step; !isUInt<30>(Own))
        return;
    check(Later);
  }

  /// The contracts of the range, the varying bits and the lane form.
  void check(const Sample &S) {
    const Value &V = S.Abstract;
    const LaneForm Form = V.form();
    const uint64_t Compared = Form.Exact ? AllBits : UINT32_MAX;
    auto Rest = [&](unsigned Rank) {
      return uint64_t(S.Held[Rank]) - Form.table()[Rank];
    };
    const LaneForm Symbolic = Form.withoutTable();
    for (unsigned Rank = 0; Rank < threads(); ++Rank) {
      expect(V.Known.contains(S.Held[Rank]), "the range holds: " + S.Text);
      expect(!(Rest(Rank) & maskTrailingOnes<uint64_t>(Symbolic.alignment())),
             "the form's table is right: " + S.Text);
      for (auto [Within, First] :
           {std::pair(Warp, Rank / warpSize() * warpSize()),
            std::pair(Block, 0U)}) {
        expect(V.Varying.Doubts >> Within & 1 ||
                   !((S.Held[Rank] ^ S.Held[First]) & ~V.Varying.Bits[Within]),
               "only the varying bits differ: " + S.Text);
        expect(!Symbolic.uniformIn(Within) ||
                   !((Rest(Rank) - Rest(First)) & Compared),
               "the form's symbols are uniform: " + S.Text);
      }
    }
  }

  void keep(Sample S) {
    check(S);
    for (const Sample &Other : All)
      expect(Other.Abstract.Number != S.Abstract.Number || Other.Held == S.Held,
             "one number is one value: " + S.Text + " and " + Other.Text);
    if (S.Text.size() < 200)
      All.push_back(std::move(S));
  }

  std::mt19937 Random;
  std::array<unsigned, 2> Size{};
  const BlockShape Shape;
  TablePool Tables{Shape.mostThreads()};
  std::vector<Sample> All;
  unsigned Sites = 1000;
};

/// Values that are spelled differently and compute the same.
void checkSpellings() {
  const BlockShape Shape = *BlockShape::parse("16x8");
  TablePool Tables(Shape.mostThreads());
  auto Op = [](BinaryOperatorKind Kind, const Value &A, const Value &B) {
    return binary(Kind, A, B, Int32);
  };
  auto C = [](int64_t N) { return Value::constant(N); };
  const Value X = Shape.threadIdx(0, Tables), Y = Shape.threadIdx(1, Tables);
  const Value N = convert(Value::uniform(numberOf('n')), Int32, Int32);
  const Value T = Op(BO_Add, Op(BO_Shl, Y, C(4)), X), I = Op(BO_Add, T, N);
  expect(T.Number == Shape.threadRank(Tables).Number, "16 y + x is the rank");
  expect(Op(BO_Rem, T, C(16)).Number == X.Number, "the rank modulo 16 is x");
  expect(Op(BO_Add, Op(BO_Mul, Op(BO_Div, T, N), N), Op(BO_Rem, T, N)).Number ==
             T.Number,
         "a quotient and a remainder add up");
  expect(Op(BO_GT, I, C(0)).recipe() == Op(BO_GE, I, C(1)).recipe(),
         "i > 0 is i >= 1");
  const Value Near = Op(BO_LT, T, C(9)), Inside = Op(BO_LT, I, C(70));
  const ThreadSet Everyone = ThreadSet::firstOf(Tables.threads());
  expect(implies(logical(true, Near, Inside), Inside, Everyone) &&
             implies(Near, Op(BO_LT, T, C(20)), Everyone) &&
             !implies(Inside, Near, Everyone),
         "implication");
}

void checkPhases() {
  Phase Start, One = Start, Other = Start;
  One.pass(Block, 0);
  Other.pass(Block, 0);
  One.join(Other);
  expect(One.Of[Block].Count == 1 && !One.Of[Block].Uncertain,
         "equal paths stay certain");
  One.join(Start);
  expect(One.Of[Block].Count == 1 && One.Of[Block].Uncertain &&
             !One.Of[Warp].Uncertain,
         "unequal paths are uncertain, in their scope");
  Other.widen(Start, Other);
  expect(Other.Of[Block].Uncertain, "a loop's count is uncertain");
}

} // namespace

int main(int Count, const char **Words) {
  unsigned Seeds = 0;
  if (Count != 2 || !to_integer(Words[1], Seeds)) {
    errs() << "usage: domain-laws SEEDS\n";
    return 2;
  }
  checkSpellings();
  checkPhases();
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    CurrentTarget.LogLanes = Log2_32(Seed % 4 ? NvidiaLanes : MostLanes);
    World Launch(Seed);
    for (unsigned Step = 0; Step < 60; ++Step)
      Launch.step();
  }
  outs() << Failures << " of " << Checked << " laws broken\n";
  return Failures != 0;
}
