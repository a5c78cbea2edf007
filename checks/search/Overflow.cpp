#include "search/Overflow.h"
#include "simulation/Replay.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

namespace {

unsigned lastThread(const ThreadSet &Threads) {
  unsigned Last = 0;
  forEachThread(Threads, [&](unsigned T) { Last = T; });
  return Last;
}

const Calculation *wrappedIn(const Scenario &Given, const Numbers &Value,
                             unsigned Thread) {
  Replay Again(Given, Thread);
  Again.valueOf(Value);
  return Given.IsAllowed && Again.Wrapped && Again.Wrapped->At ? Again.Wrapped
                                                               : nullptr;
}

class OverflowFinder {
public:
  explicit OverflowFinder(const Trials &Runs)
      : Code(Runs.Code), Space(Runs.Space) {
    if (Space.Given.From != Contract::Seen)
      return;
    for (const unsigned Position : Space.positionsOf(Space.sizesIn(AllBits)))
      if (const Quantity &One = Space.Given.Quantities[Position];
          !One.Name.empty() && One.Known.Hi > UINT32_MAX)
        Wide |= Space.unknownsOf(Position);
  }

  void add(const Trial &Made, const Event &Step) {
    const Numbers &Address = Step.Where;
    const unsigned Thread = lastThread(Step.Threads);
    if (!sizesOf(Address)) {
      if (const Calculation *Wrapped =
              Address.isExact() ? wrappedIn(Made.Given, Address, Thread)
                                : nullptr)
        keep({Overflow::Shown, Wrapped->At, Step.At});
      return;
    }
    if (!Seen.insert(Step.At).second)
      return;
    addWidenings(Made, Address, Step, /*IsChosen=*/false);
    if (!(sizesOf(Address) & Wide))
      return;
    const std::optional<Scenario> Large =
        firstToWrap(Made.Given, Address, Thread);
    const Calculation *Wrapped =
        Large ? wrappedIn(*Large, Address, Thread) : nullptr;
    if (const Unknowns Sizes =
            Wrapped ? (sizesOf(Wrapped->A) | sizesOf(Wrapped->B)) & Wide : 0) {
      const Scenario Least = leastToWrap(*Large, Sizes, Address, Thread);
      // No GPU has the memory for more.
      if (isUInt<40>(Least.Values[Space.positionsOf(Sizes).front()]))
        keep({Overflow::Narrowed, wrappedIn(Least, Address, Thread)->At,
              Step.At, Space.spell(Sizes, Least) + " or more"});
    }
  }

  std::vector<Overflow> take() {
    std::vector<Overflow> All;
    append_range(All, make_second_range(Found));
    return All;
  }

private:
  Unknowns sizesOf(const Numbers &Value) const {
    Unknowns All = unknownsIn(Value.From);
    for (const unsigned Axis : {0, 1, 2})
      if (Value.From & UsesBlockIndex << Axis)
        All |= Space.unknownsOfGrid(Axis);
    return Space.sizesIn(All);
  }

  /// The least sizes that the contract allows, and at which \p Value wraps.
  std::optional<Scenario> firstToWrap(const Scenario &From,
                                      const Numbers &Value,
                                      unsigned Thread) const {
    for (const Scenario &Large : Space.growing(From, sizesOf(Value), Wide))
      if (wrappedIn(Large, Value, Thread))
        return Large;
    return std::nullopt;
  }

  /// Bisects the sizes that the host counts in 64 bits.
  Scenario leastToWrap(Scenario Wraps, Unknowns Sizes, const Numbers &Value,
                       unsigned Thread) const {
    for (int64_t Low = 0, High = Wraps.Values[Space.positionsOf(Sizes).front()];
         High - Low > 1;) {
      const int64_t Middle = Low + (High - Low) / 2;
      const Scenario Less = Space.scaled(Wraps, Sizes, Middle).inLastBlock();
      const bool Still = wrappedIn(Less, Value, Thread);
      (Still ? High : Low) = Middle;
      Wraps = Still ? Less : Wraps;
    }
    return Wraps;
  }

  bool isUnbounded(const Numbers &Factor) const {
    return Factor.Origin && Factor.isExact() && sizesOf(Factor);
  }

  /// Goes through the wide parts of an offset. Where the author has widened one
  /// operand and not the other, that \p IsChosen.
  void addWidenings(const Trial &Made, const Numbers &Wide, const Event &Step,
                    bool IsChosen) {
    const Calculation *One = Wide.Origin.get();
    if (!One || One->Type.Bytes != 8)
      return;
    addWidening(Made, *One, Step, IsChosen);
    const bool Chooses =
        One->Op == BO_Mul ||
        (One->Is == Calculation::Operation && One->At &&
         contains(One->At, [&](const Stmt *S) {
           const auto *Cast = dyn_cast<ExplicitCastExpr>(S);
           return Cast && Cast->getType()->isIntegerType() &&
                  bytesOf(Cast->getType(), Space.Root->getASTContext()) == 8;
         }));
    for (const Numbers *Operand : {&One->A, &One->B})
      addWidenings(Made, *Operand, Step, Chooses);
  }

  void addWidening(const Trial &Made, const Calculation &One, const Event &Step,
                   bool IsChosen) {
    const auto *Cast = dyn_cast_or_null<CastExpr>(One.At);
    if (One.Is != Calculation::Conversion || !Cast || One.Source.Bytes != 4 ||
        One.Type.IsReal || One.Source.IsReal || !Seen.insert(Cast).second)
      return;
    const Calculation *Product = nullptr;
    forEachCalculation(One.A, [&](const Calculation &Part) {
      if (Part.Is != Calculation::Operation ||
          !contains(Cast, [&](const Stmt *S) { return S == Part.At; }))
        return;
      Widenings[Part.At] = Cast;
      if (!Product && Part.Op == BO_Mul && isUnbounded(Part.A) &&
          isUnbounded(Part.B))
        Product = &Part;
    });

    // The size of an allocation that wraps as well is no bound.
    if (Product && any_of(Space.growing(Made.Given, sizesOf(One.A), Wide),
                          [&](Scenario Large) {
                            Large.IsAllowed = Large.IsLaunched;
                            return wrappedIn(Large, One.A,
                                             lastThread(Step.Threads));
                          }))
      keep({Overflow::WidenedLate, Product->At, Step.At,
            IsChosen ? "its factors are large too" : ""});
  }

  void keep(Overflow One) {
    One.Kernel = Space.Root;
    One.Widening = Widenings.lookup(One.At);
    for (const FunctionDecl *F : Code.reachableFrom(Space.Root))
      if (!One.In && !isLibrary(F) &&
          contains(F->getBody(), [&](const Stmt *S) { return S == One.At; }))
        One.In = F;
    if (One.In)
      Found.insert({One.At->getBeginLoc(), std::move(One)});
  }

  const DeviceCode &Code;
  const LaunchSpace &Space;
  /// The sizes that the host counts in 64 bits.
  Unknowns Wide = 0;
  DenseSet<const Stmt *> Seen;
  DenseMap<const Expr *, const CastExpr *> Widenings;
  MapVector<SourceLocation, Overflow> Found;
};

} // namespace

std::vector<Overflow> findOverflows(const Trials &Runs) {
  OverflowFinder Finder(Runs);
  for (const Trial *Made : Runs.exploring())
    for (const Event &Step : Made->Run.Events)
      if (Step.IsGlobal && Step.Where.Origin && !Step.Threads.empty())
        Finder.add(*Made, Step);
  return Finder.take();
}

} // namespace warplint
