#include "cost/Footprint.h"
#include "launch/Sizes.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <map>

using namespace clang;
using namespace llvm;

namespace warplint {

constexpr unsigned SampledWarps = 4;
/// A larger step leaves its sector, and the next one, in a single round.
constexpr int64_t LongestSweepStep = 2 * SectorBytes;
constexpr int64_t NarrowBytes = 8 * LineBytes;

StringRef nameOf(AccessClass Class) {
  static constexpr StringRef Names[] = {"efficient", "unknown", "scattered",
                                        "wasteful"};
  return Names[size_t(Class)];
}

int64_t Access::stride() const {
  if (Warps.empty())
    return 0;
  const auto Addresses = Warps.front().active();
  std::map<int64_t, unsigned> Steps;
  for (auto [From, To] : zip(Addresses, drop_begin(Addresses)))
    if (const int64_t Step = To - From)
      ++Steps[std::abs(Step)];
  return Steps.empty() ? 0 : max_element(Steps, less_second())->first;
}

std::optional<double> Access::ways() const {
  return Class == AccessClass::Efficient || (isWasteful() && !Guessed)
             ? std::optional(Count.ways())
             : std::nullopt;
}

Pattern Pattern::of(const Access &One) {
  Pattern Shown{{},       One.Count,   One.stride(), One.Guessed,
                One.Call, One.Assumes, One.width()};
  if (!One.Warps.empty())
    append_range(Shown.Addresses, One.Warps[0].active());
  return Shown;
}

static unsigned alignmentOf(QualType Type, const ASTContext &Ctx) {
  const RecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return Type->isDependentType() || Type->isIncompleteType() ||
                 Type->isPlaceholderType() || Type->isUndeducedType() ||
                 !Type->isObjectType() || (Class && Class->isInvalidDecl())
             ? BankBytes
             : std::min<unsigned>(Ctx.getTypeAlignInChars(Type).getQuantity(),
                                  WidestAccess);
}

/// The greatest alignment among \p Part and the records that it lies in.
static unsigned enclosingAlignment(const Expr *Part, const ASTContext &Ctx) {
  Part = Part->IgnoreParenImpCasts();
  const unsigned Own = alignmentOf(Part->getType(), Ctx);
  if (const auto *Member = dyn_cast<MemberExpr>(Part))
    return std::max(
        Own,
        Member->isArrow()
            ? alignmentOf(Member->getBase()->getType()->getPointeeType(), Ctx)
            : enclosingAlignment(Member->getBase(), Ctx));
  const auto *Element = dyn_cast<ArraySubscriptExpr>(Part);
  return Element && bare(Element->getBase())->getType()->isArrayType()
             ? std::max(Own, enclosingAlignment(Element->getBase(), Ctx))
             : Own;
}

/// The compiler aligns a shared array as it likes, if it defines it. Other
/// memory is only as aligned as its type says.
static unsigned alignmentOf(const Address &Where) {
  const auto *Array = dyn_cast_or_null<VarDecl>(Where.Object);
  if (!Array || Where.Space != MemorySpace::Shared)
    return 1;
  return Array->hasExternalStorage()
             ? std::clamp(Array->getMaxAlignment() / CHAR_BIT, 1U, WidestAccess)
             : WidestAccess;
}

/// The bytes of a lane that one instruction can take.
static unsigned widthOf(const AccessEvent &Event, const ASTContext &Ctx) {
  if (!Event.Bytes)
    return BankBytes;
  const unsigned Divisor = std::min<unsigned>(
      Event.Bytes & -Event.Bytes, Event.IsWhole ? SectorBytes : WidestAccess);
  // The argument of a library call may be all that has the type.
  return Event.IsWhole || (isa<CallExpr>(Event.At) && Event.At->isPRValue())
             ? Divisor
             : std::min(Divisor, enclosingAlignment(Event.At, Ctx));
}

/// Some of the warps that have more than one lane in \p Threads.
static SmallVector<unsigned> warpsToSample(const ThreadSet &Threads) {
  SmallVector<unsigned, MaxBlockSize / NvidiaLanes> All;
  for (auto [Index, Lanes] : enumerate(Threads.warps()))
    if (popcount(uint32_t(Lanes)) > 1)
      All.push_back(Index);
  if (All.size() <= SampledWarps)
    return {All.begin(), All.end()};
  SmallVector<unsigned> Some;
  for (unsigned I = 0; I < SampledWarps; ++I)
    Some.push_back(All[I * (All.size() - 1) / (SampledWarps - 1)]);
  return Some;
}

static Transactions count(const Request &Asked, MemorySpace Space) {
  return Space == MemorySpace::Shared ? Asked.wavefronts()
         : Space == MemorySpace::Constant
             ? Transactions{double(Asked.distinct()), 1}
             : Asked.sectors();
}

static void classify(Access &One) {
  One.Count = {};
  for (const Request &Asked : One.Warps)
    One.Count += count(Asked, One.Where.Space);
  One.Count.Needed /= double(One.Warps.size());
  One.Count.Fewest /= double(One.Warps.size());
  One.Class = One.Count.ways() < WastefulWays ? AccessClass::Efficient
                                              : AccessClass::Wasteful;
}

static bool isNarrow(const Address &Where, const LaneForm &Varying) {
  const auto [Lo, Hi] = Varying.bounds();
  const auto *Table = dyn_cast_or_null<VarDecl>(Where.Object);
  const auto Size =
      Table ? Table->getASTContext().getTypeSizeInCharsIfKnown(Table->getType())
            : std::nullopt;
  return uint64_t(Hi) - Lo <= NarrowBytes ||
         (Size && Size->getQuantity() <= NarrowBytes);
}

/// Whether each lane keeps to a bank of its own, whichever row its data picks,
/// as in `counts[bin][threadIdx.x]`.
static bool keepsToOwnBanks(const Access &One, Sampler &Samples) {
  const Sample InRow = Samples.of(One.Where.Bytes.filter([](const Term &T) {
    return !T.uniformIn(Warp) && T.Factor.divisor() % (Banks * BankBytes);
  }));
  const Request Asked{InRow.Lanes, UINT32_MAX, One.OwnWidth};
  return InRow.Is == Sample::Known && One.OwnWidth >= BankBytes &&
         Asked.distinct() == NvidiaLanes && Asked.wavefronts().ways() == 1;
}

static void sample(Access &One, Sampler &Samples) {
  auto IsUniform = [](const Term &T) { return T.uniformIn(Warp); };
  if (One.Event.Pointer.uniformIn(Warp) || One.Where.Bytes.uniformIn(Warp))
    return;
  const LaneForm Varying = One.Where.Bytes.filter(std::not_fn(IsUniform));
  for (const unsigned Index : warpsToSample(One.Threads)) {
    Sample Found = Samples.of(Varying, Index);
    if (Found.Is != Sample::Known) {
      One.Warps.clear();
      One.IsNarrow = isNarrow(One.Where, Varying);
      if (One.Where.Space != MemorySpace::Shared ||
          !keepsToOwnBanks(One, Samples))
        One.Class = One.Event.Pointer.variance().perThread()
                        ? AccessClass::Scattered
                        : AccessClass::Unknown;
      return;
    }
    One.Guessed |= Found.Guessed;
    // The place in its row decides which banks a padded array gives a lane.
    const uint64_t Start =
        One.Where.Space == MemorySpace::Shared
            ? Samples.of(One.Where.Bytes.filter(IsUniform), Index).Lanes[0]
            : 0;
    for (int64_t &Address : Found.Lanes)
      Address = SignExtend64<48>(Address + Start);
    One.Warps.push_back(
        {Found.Lanes, uint32_t(One.Threads.warp(Index)), One.OwnWidth});
  }
  if (!One.Warps.empty())
    classify(One);
}

namespace {

/// Which bytes the wasteful accesses of a thread touch around each other.
class Neighbourhoods {
public:
  explicit Neighbourhoods(KernelRun &Run) : Run(Run) {}

  void add(Access &One) {
    Member New{One};
    LaneForm Rest = One.Where.Bytes;
    const LoopNest *Outside = One.Runs.Loops;
    for (const LoopNest *In = One.Runs.Loops; In; In = In->Outer)
      for (const Term &T : One.Where.Bytes.terms())
        if (const std::optional<Sweep> Found = sweepOf(T, In, One)) {
          One.Sweeps.push_back(*Found);
          Rest = Rest.filter([&](const Term &Other) {
            return !Other.mentions(T.Symbols.front().Number) ||
                   Other.Symbols.size() > 1;
          });
          Outside = Outside == In && Found->By->Unrolled ? In->Outer : Outside;
        }
    New.Offset = SignExtend64<48>(Rest.table()[0]);
    Rest = Rest.minus(LaneTable(Rest.table()[0])).value_or(Rest);
    New.Alignment = std::max(
        enclosingAlignment(One.Event.At, Run.Root->getASTContext()),
        1U << std::min(Rest.alignment(), Log2_32(alignmentOf(One.Where))));
    New.Ever = One.Family = numberOf(One.Where.Object, Rest.recipe());
    New.AtOnce = numberOf(New.Ever, One.Event.What);
    New.Merged = numberOf(New.AtOnce, Outside, One.Guards, One.Barriers);
    cover(New.Ever, New.Offset, One, One.Sweeps);
    cover(New.AtOnce, New.Offset, One, {});
    cover(New.Merged, New.Offset, One,
          filter_to_vector(One.Sweeps, [&](const Sweep &S) {
            // A write cannot wait for the next round's across a branch.
            return S.By->Unrolled &&
                   (One.Event.What == AccessEvent::Read ||
                    !contains(bodyOf(S.By->Nest->Loop), conditionOf));
          }));
    Members.push_back(New);
  }

  void finish() {
    for (const Member &One : Members) {
      One.Own.Used = popcount(usedAround(One.Ever, One.Offset));
      One.Own.UsedAtOnce = popcount(usedAround(One.AtOnce, One.Offset));
      if (One.Own.Event.What != AccessEvent::Atomic &&
          !One.Own.Event.At->getType().isVolatileQualified())
        merge(One);
    }
  }

private:
  struct Member {
    Access &Own;
    int64_t Offset = 0;
    unsigned Alignment = 0;
    /// Those with one key differ by a constant, or by a sweep. With the last,
    /// they also stand in one stretch of code.
    uint64_t Ever = 0, AtOnce = 0, Merged = 0;
  };

  std::optional<Sweep> sweepOf(const Term &T, const LoopNest *In,
                               const Access &One) const {
    if (T.Symbols.size() != 1 || !T.Factor.asConstant())
      return std::nullopt;
    const auto Found = Run.Counters.find(T.Symbols.front().Number);
    if (Found == Run.Counters.end() || Found->second.Nest != In)
      return std::nullopt;
    const double Step = double(T.Factor[0]) * Found->second.PerRound;
    if (std::abs(Step) < 1 || std::abs(Step) > LongestSweepStep ||
        std::abs(Step) >= double(One.stride()))
      return std::nullopt;
    return Sweep{int64_t(Step), &Found->second};
  }

  void cover(uint64_t Key, int64_t Offset, const Access &One,
             ArrayRef<Sweep> Sweeps) {
    if (Sweeps.empty()) {
      const int64_t End =
          Offset + std::clamp<int64_t>(One.Event.Bytes, 1, SectorBytes);
      for (int64_t Byte = Offset; Byte < End; ++Byte)
        Sectors[{Key, Byte & -SectorBytes}] |= 1U << mod(Byte, SectorBytes);
      return;
    }
    // Deeper nests add nothing that two loops would not show.
    const Sweep &First = Sweeps.front();
    const int64_t Rounds = std::min(First.By->Rounds.value_or(INT64_MAX),
                                    SectorBytes / std::abs(First.Step) + 1);
    for (int64_t Round = 0; Round < Rounds; ++Round)
      cover(Key, Offset + Round * First.Step, One,
            Sweeps.drop_front().take_front());
  }

  uint32_t usedIn(uint64_t Key, int64_t Offset) const {
    return Sectors.lookup({Key, Offset & -SectorBytes});
  }
  /// A sweep can start at either end of a sector, and a record anywhere in it.
  uint32_t usedAround(uint64_t Key, int64_t Offset) const {
    return std::max(
        {usedIn(Key, Offset - SectorBytes), usedIn(Key, Offset),
         usedIn(Key, Offset + SectorBytes)},
        [](uint32_t A, uint32_t B) { return popcount(A) < popcount(B); });
  }

  /// The compiler makes one instruction of the accesses to an aligned piece, if
  /// they write all of it, or read most of it.
  void merge(const Member &One) const {
    for (unsigned Width = One.Alignment; Width > One.Own.OwnWidth; Width /= 2) {
      const int64_t Piece = One.Offset & -int64_t(Width);
      const unsigned Touched =
          popcount(usedIn(One.Merged, Piece) >> mod(Piece, SectorBytes) &
                   maskTrailingOnes<uint32_t>(Width));
      if (One.Own.Event.What == AccessEvent::Read ? 2 * Touched <= Width
                                                  : Touched < Width)
        continue;
      for (Request &Asked : One.Own.Warps)
        Asked.Width = Width;
      return classify(One.Own);
    }
  }

  KernelRun &Run;
  std::vector<Member> Members;
  /// One bit for each byte, by the key and the start of the sector.
  DenseMap<std::pair<uint64_t, int64_t>, uint32_t> Sectors;
};

} // namespace

static std::string assumptionOf(const Access &One, unsigned Threads,
                                const SizeTable &Sizes) {
  const LaneForm Varying =
      One.Where.Bytes.filter([](const Term &T) { return !T.uniformIn(Warp); });
  const unsigned Index = warpsToSample(One.Threads).front();
  auto Measure = [&](Sampler &Samples) {
    Sample Found = Samples.of(Varying, Index);
    for (int64_t &Address : Found.Lanes)
      Address = SignExtend64<48>(Address);
    return count({Found.Lanes, uint32_t(One.Threads.warp(Index)), One.OwnWidth},
                 One.Where.Space)
        .ways();
  };
  Sampler Usual(Threads);
  // From there on each lane has a sector of its own.
  const double Ways = std::min(Measure(Usual), double(SectorBytes) / BankBytes);
  return One.Where.Space == MemorySpace::Shared
             ? assumeMultiple(Measure, Ways, Threads, Sizes)
             : assumeLarge(Measure, Ways, Threads, Sizes);
}

void KernelRun::measure(const SizeTable &Sizes) {
  Neighbourhoods Around(*this);
  for (Access &One : Accesses) {
    One.Where = One.Event.address();
    One.OwnWidth = widthOf(One.Event, Root->getASTContext());
    One.Weight *= One.Runs.likely() / (One.IsSparse ? NvidiaLanes : 1);
    sample(One, Samples);
    if ((One.Where.Space == MemorySpace::Unknown || !One.Event.Bytes) &&
        !One.Event.Pointer.uniformIn(Warp))
      One.Class = AccessClass::Unknown;
    if (One.Where.Space == MemorySpace::Global && !One.isWasteful() &&
        !One.Warps.empty() && One.IsThinned)
      One.Class = AccessClass::Unknown;
    if (One.isWasteful() && One.Where.Space != MemorySpace::Constant)
      Around.add(One);
    if (One.isWasteful() && One.Guessed)
      One.Assumes = assumptionOf(One, Shape.mostThreads(), Sizes);
  }
  Around.finish();
}

} // namespace warplint
