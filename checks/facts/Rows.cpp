#include "facts/Rows.h"
#include "engine/Interpreter.h"

using namespace clang;
using namespace llvm;

namespace warplint {

using Interval = std::pair<int64_t, int64_t>;

static bool isSmall(Interval Range) {
  return isInt<31>(Range.first) && isInt<31>(Range.second);
}

/// The bounds of \p Form over \p Threads.
static Interval boundsAmong(const LaneForm &Form, const ThreadSet &Threads) {
  const LaneTable Table = Form.table();
  const Interval Rest = Form.withoutTable().bounds();
  if (Table.asConstant() || !isSmall(Rest) || !isSmall(Table.bounds()))
    return Form.bounds();
  int64_t Lo = INT32_MAX, Hi = INT32_MIN;
  for (const int64_t Rank : seq(Table.size()))
    if (Threads.contains(Rank)) {
      Lo = std::min(Lo, Table[Rank]);
      Hi = std::max(Hi, Table[Rank]);
    }
  return {Lo + Rest.first, Hi + Rest.second};
}

/// Whether \p Index is below \p Length and not negative. One run of a function
/// can stand for several calls, so the lanes of its callers do not count.
static bool staysBelow(const State &Now, const Value &Index, int64_t Length) {
  const ThreadSet Threads =
      Now.Stack.size() == 1 ? Now.Here.Lanes.possible() : ~ThreadSet();
  auto Fits = [&](Interval Range) {
    return Range.first >= 0 && Range.second < Length;
  };
  // A form gives the low 32 bits.
  const LaneForm Form = Index.form();
  const bool FormCounts =
      Form.Exact || Index.Known.fits(Int32) || Index.Known.fits(UInt32);
  if (Fits({Index.Known.Lo, Index.Known.Hi}) ||
      (FormCounts && Fits(boundsAmong(Form, Threads))))
    return true;

  // The index may be a tested value, plus something small.
  bool Found = false;
  Now.Here.Tested.forEach([&](const Value &V) {
    const std::optional<LaneForm> Rest = Form.minus(V.form());
    if (Found || !FormCounts || !Rest || !isSmall(Rest->bounds()))
      return;
    ValueRange Range = Now.Here.Tested.of(V);
    // A sum of indices is negative only after an overflow.
    if (Range.IsIndex)
      Range.narrow(0, INT64_MAX);
    // A counter that steps by 8 and is below 32 is at most 24.
    const int64_t Step = int64_t(1) << std::min(Range.alignment(), 30U);
    const auto [Lo, Hi] = boundsAmong(*Rest, Threads);
    Found = isSmall({Range.Lo, Range.Hi}) &&
            Fits({Range.Lo + Lo, (Range.Hi & -Step) + Hi});
  });
  return Found;
}

struct RowProver::Run : Observer {
  Outcome Found;
  /// The latest index of a row that all threads reach: its dimension of
  /// threadIdx, and the rows that there are.
  const Expr *Row = nullptr;
  unsigned Dimension = 0;
  int64_t Rows = 0;

  void onIndex(const State &Now, const IndexEvent &Event) override {
    const auto *Element = dyn_cast<ArraySubscriptExpr>(Event.At);
    const Decl *Array = Element ? variableOf(arrayOf(Element)) : nullptr;
    if (!Array || !isShared(Array))
      return;
    if (Element->getType()->isArrayType())
      return noteRow(Now, Event, variableOf(Element->getBase()));
    if (!staysBelow(Now, Event.Index, int64_t(Event.Length)))
      Found.Unproved.insert(Array);
    if (bare(Element->getBase()) == Row && Event.Index.Known.Lo >= 0) {
      int64_t &Most = Found.Implied.Size[Dimension].Hi;
      Most = std::min(Most, Rows);
    }
  }

  void noteRow(const State &Now, const IndexEvent &Event, bool IsOutermost) {
    Row = nullptr;
    if (!IsOutermost || !Event.Length || Now.Guards || Now.Loops ||
        !Now.Here.Gone.empty() || MayHaveEnded)
      return;
    const LaneForm Index = Event.Index.form();
    for (const unsigned Axis : seq(3U))
      if (Index.asSymbol() &&
          Index.asSymbol()->Number == BlockShape::threadIdxSymbol(Axis))
        std::tie(Row, Dimension, Rows) =
            std::tuple(Event.At, Axis, Event.Length);
  }

  /// `asm("exit;")` ends a thread, and the interpreter goes on.
  bool MayHaveEnded = false;
  void onCall(const State &, const CallEvent &Event) override {
    MayHaveEnded |= Event.IsOpaque;
  }
};

RowProver::Outcome RowProver::run(const FunctionDecl *Kernel,
                                  const BlockShape &Shape) {
  for (const Outcome &Known : Outcomes[Kernel])
    if (Known.Shape == Shape)
      return Known;
  Run Listener;
  Listener.Found.Shape = Listener.Found.Implied = Shape;
  Observer *const Only = &Listener;
  BumpPtrAllocator Kept;
  Interpreter Device(Code, Shape, Only, Kept);
  Device.run(Kernel);
  // A library may call the user's operators with anything.
  const auto Reached = Code.reachableFrom(Kernel);
  Listener.Found.IsComplete =
      Device.GivenUp.empty() && !Kernel->isDependentContext() &&
      none_of(drop_begin(Reached), [&](const FunctionDecl *F) {
        return Code.info(F).AddressTaken && Code.info(F).UsesShared;
      });
  return Outcomes[Kernel].emplace_back(Listener.Found);
}

bool RowProver::proves(const VarDecl *Array, const FunctionDecl *Kernel,
                       const BlockShape &Shape) {
  const Outcome Found = run(Kernel, Shape);
  return Found.IsComplete && !Found.Unproved.contains(Array);
}

bool RowProver::provesForAnyBlock(const VarDecl *Array,
                                  const FunctionDecl *Kernel) {
  return proves(Array, Kernel, run(Kernel, BlockShape::any()).Implied);
}

} // namespace warplint
