#include "simulation/Conflicts.h"
#include "simulation/Ordering.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {
namespace {

constexpr int64_t WordBytes = 4;
/// A word remembers so many accesses of a warp, and so many in all.
constexpr size_t KeptPerWarp = 4, KeptPerWord = 48;
/// Of the conflicts of two sites in global memory, so many go to the filter.
constexpr unsigned MostFiltered = 24;
/// An event that races with so many others needs no more witnesses.
constexpr unsigned MostPartners = 24;

/// Some bytes of a word, and what they hold.
struct Bytes {
  uint32_t Mask = 0, Value = 0;

  bool agreesWith(const Bytes &Other) const {
    return !((Value ^ Other.Value) & Mask & Other.Mask);
  }
  void overwrite(const Bytes &New) {
    Value = (Value & ~New.Mask) | (New.Value & New.Mask);
    Mask |= New.Mask;
  }
};

/// What some lanes of a warp did to a word, in one event.
struct Touch {
  unsigned Time, Warp;
  LaneMask Lanes;
  uint32_t Mask;
  /// What is written; for a read, what the writes that are ordered before it
  /// have left. Another write of that changes nothing.
  Bytes Known;
};

struct Word {
  unsigned Phase = 0;
  /// As the last phase left it.
  Bytes Settled;
  SmallVector<Touch, 1> Writes, Reads;
  /// The last transfer to it, and the last from it. They outlast a phase.
  SmallVector<std::pair<Touch, Ordering::Ending>, 0> Transfers;
};

/// The reads of variables that no thread writes between the same two barriers.
BitVector idleReads(const History &Run) {
  const ThreadSet All = ThreadSet::firstOf(Run.Threads);
  auto ObjectOf = [](const Event &One) {
    return Location::of(One.Where[firstThread(One.Threads)]).Object;
  };
  BitVector Idle(Run.Events.size()), Written, Transferred(Run.Variables.size());
  for (const Event &One : Run.Events)
    if (One.isTransfer())
      Transferred.set(ObjectOf(One));
  for (size_t Start = 0, End = 0; Start < Run.Events.size(); Start = End + 1) {
    Written = Transferred;
    for (End = Start; End < Run.Events.size(); ++End) {
      const Event &One = Run.Events[End];
      if (One.Is == Event::BlockBarrier && One.Threads == All)
        break;
      if (One.isShared() && !One.reads())
        Written.set(ObjectOf(One));
    }
    for (size_t I = Start; I < End; ++I)
      if (const Event &One = Run.Events[I]; One.isShared() && One.reads())
        Idle[I] = One.Threads.empty() || !Written[ObjectOf(One)];
  }
  return Idle;
}

/// Whether the threads go through \p Step's cells in order, each to its own.
bool isSpread(const Event &Step) {
  std::optional<int64_t> Last;
  bool Grows = true;
  forEachThread(Step.Threads, [&](unsigned T) {
    Grows &= !Last || Step.Where[T] - *Last >= Step.Bytes;
    Last = Step.Where[T];
  });
  return Grows;
}

/// The words of global memory that a thread writes, and another touches.
DenseSet<int64_t> contestedWords(const History &Run) {
  MapVector<int64_t, SmallVector<const Event *>> ByBuffer;
  for (const Event &One : Run.Events)
    if (One.IsGlobal && !One.Threads.empty())
      ByBuffer[bufferOf(One.Where[firstThread(One.Threads)])].push_back(&One);
  DenseSet<int64_t> Contested;
  for (ArrayRef<const Event *> Steps : make_second_range(ByBuffer)) {
    if (all_of(Steps, std::mem_fn(&Event::reads)) ||
        all_of(Steps, std::mem_fn(&Event::isAtomic)) ||
        (isSpread(*Steps[0]) && all_of(Steps, [&](const Event *One) {
           return One->Bytes == Steps[0]->Bytes &&
                  One->Threads == Steps[0]->Threads &&
                  calculate(BO_NE, One->Where, Steps[0]->Where, Long)
                      .trueIn(One->Threads)
                      .empty();
         })))
      continue;
    DenseMap<int64_t, unsigned> Writers;
    for (const bool Reads : {false, true})
      for (const Event *One : Steps)
        if (One->reads() == Reads)
          forEachThread(One->Threads, [&](unsigned T) {
            for (int64_t Word = One->Where[T] / WordBytes;
                 Word * WordBytes < One->Where[T] + One->Bytes; ++Word)
              if ((Reads ? Writers.lookup_or(Word, T)
                         : Writers.try_emplace(Word, T).first->second) != T)
                Contested.insert(Word);
          });
  }
  return Contested;
}

class ConflictFinder {
public:
  ConflictFinder(const History &Run, ConflictFilter Holds)
      : Run(Run), Holds(Holds), Order(Run), Words(Run.Variables.size()),
        Partners(Run.Events.size()) {
    if (Holds)
      for (const int64_t Word : contestedWords(Run))
        GlobalWords.try_emplace(Word);
  }

  Conflicts find() {
    Conflicts All;
    if (Run.Variables.empty() && GlobalWords.empty())
      return All;
    const BitVector Idle = idleReads(Run);
    const Stmt *LastJudged = nullptr;
    Order.replay([&](unsigned Time, unsigned Warp) {
      const Event &Step = Run.Events[Time];
      if (Step.IsGlobal && GlobalWords.empty())
        return;
      if (!Step.IsGlobal && !Idle[Time] && !Order.isKnown(Warp))
        All.Unordered.insert(Step.At);
      else if (!Step.IsGlobal && std::exchange(LastJudged, Step.At) != Step.At)
        All.Judged.insert(Step.At);
      if (!Idle[Time])
        access(Time, Warp);
    });
    for (const Conflict &Early : Run.EarlyReads)
      Found[Run.sitesOf(Early)] = Early;
    for (const Conflict &One : make_second_range(Found))
      (Run.Events[One.First].IsGlobal ? All.Global : All.Shared).push_back(One);
    for (std::vector<Conflict> *Some : {&All.Shared, &All.Global})
      stable_sort(*Some, [](const Conflict &A, const Conflict &B) {
        return std::pair(A.Second, B.First) < std::pair(B.Second, A.First);
      });
    return All;
  }

private:
  /// Null if no two threads meet at it.
  Word *wordAt(const Event &Step, int64_t Address) {
    if (Step.IsGlobal) {
      const auto Known = GlobalWords.find(Address / WordBytes);
      return Known == GlobalWords.end() ? nullptr : &Known->second;
    }
    const Location At = Location::of(Address);
    std::vector<Word> &Object = Words[At.Object];
    if (int64_t(Object.size()) <= At.Offset / WordBytes)
      Object.resize(At.Offset / WordBytes + 1);
    return &Object[At.Offset / WordBytes];
  }

  void access(unsigned Time, unsigned Warp) {
    const Event &Step = Run.Events[Time];
    const bool HasValue =
        Step.Is == Event::Write || Step.Is == Event::CopyStart;
    forEachLane(Step.Threads.warp(Warp), [&](unsigned Lane) {
      const unsigned Thread = Warp * warpSize() + Lane;
      const int64_t Start = Step.Where[Thread], End = Start + Step.Bytes;
      for (int64_t From = Start, To = 0; From < End; From = To) {
        To = std::min(End, From / WordBytes * WordBytes + WordBytes);
        const unsigned Shift = From % WordBytes * 8;
        const uint32_t Mask = maskTrailingOnes<uint32_t>((To - From) * 8)
                              << Shift;
        const uint32_t Value =
            uint64_t(Step.What[Thread]) >> (From - Start) % 8 * 8 << Shift;
        if (Word *Cell = wordAt(Step, From))
          touch(*Cell,
                {Time,
                 Warp,
                 LaneMask(1) << Lane,
                 Mask,
                 {HasValue ? Mask : 0, Value}},
                Thread, From);
      }
    });
  }

  static void settle(Bytes &Known, const Touch &Write) {
    Known.Mask &= ~Write.Mask;
    Known.overwrite(Write.Known);
  }

  void touch(Word &Cell, Touch New, unsigned Thread, int64_t Address) {
    if (std::exchange(Cell.Phase, Order.phase()) != Order.phase()) {
      for (Touch &Write : Cell.Writes) {
        // Data that comes again may well have changed in memory.
        if (!Run.Events[Write.Time].What.isExact() ||
            Run.Events[Write.Time].Is != Event::Write)
          Write.Known = {};
        settle(Cell.Settled, Write);
      }
      Cell.Writes.clear();
      Cell.Reads.clear();
    }
    if (!Order.isKnown(New.Warp))
      return;
    const bool Reads = Run.Events[New.Time].reads();
    auto Unordered = [&](const Touch &Old) {
      return Order.unordered(Old.Time, Old.Warp, Old.Lanes, Thread);
    };
    if (Reads) {
      New.Known = Cell.Settled;
      for (const Touch &Write : Cell.Writes)
        if (Unordered(Write) != Write.Lanes)
          settle(New.Known, Write);
    }
    auto Check = [&](ArrayRef<Touch> Earlier) {
      for (const Touch &Old : Earlier)
        if (Old.Mask & New.Mask && clashes(Old, New))
          if (const LaneMask Lanes = Unordered(Old))
            record({Old.Time, New.Time,
                    Old.Warp * warpSize() + countr_zero(Lanes), Thread, Address,
                    Old.Warp != New.Warp, false, agree(Old, New)});
    };
    if (Partners[New.Time] < MostPartners) {
      Check(Cell.Writes);
      if (!Reads)
        Check(Cell.Reads);
    }
    checkTransfers(Cell, New, Thread, Address);
    if (!Run.Events[New.Time].isTransfer())
      return remember(Reads ? Cell.Reads : Cell.Writes, New);
    erase_if(Cell.Transfers, [&](const auto &Old) {
      return Run.Events[Old.first.Time].reads() == Reads;
    });
    Cell.Transfers.emplace_back(New, Order.endingOf(Thread % warpSize()));
    Cell.Settled = {};
  }

  void checkTransfers(const Word &Cell, const Touch &New, unsigned Thread,
                      int64_t Address) {
    for (const auto &[Old, End] : Cell.Transfers)
      if (Old.Mask & New.Mask && Old.Time != New.Time &&
          !(Run.Events[Old.Time].reads() && Run.Events[New.Time].reads()) &&
          !Order.hasEnded(End, New.Warp))
        record({Old.Time, New.Time,
                Old.Warp * warpSize() + countr_zero(Old.Lanes), Thread, Address,
                Old.Warp != New.Warp, /*IsEarly=*/true});
  }

  static bool agree(const Touch &A, const Touch &B) {
    return !(A.Mask & B.Mask & ~(A.Known.Mask & B.Known.Mask)) &&
           A.Known.agreesWith(B.Known);
  }

  bool clashes(const Touch &A, const Touch &B) const {
    auto Tolerates = [](const Event &X, const Event &Y) {
      // A loop of compare-and-swap starts from a plain read, and checks it. The
      // start of a copy has been compared with other writes already.
      return (X.isAtomic() && Y.isAtomic()) ||
             (X.Is == Event::CompareAndSwap && Y.reads()) ||
             (X.Is == Event::CopyEnd && !Y.reads());
    };
    const Event &X = Run.Events[A.Time], &Y = Run.Events[B.Time];
    // An offset that a loop has left too early is right beside itself only.
    return !Tolerates(X, Y) && !Tolerates(Y, X) &&
           !((X.Where.From ^ Y.Where.From) & Stale);
  }

  static void remember(SmallVectorImpl<Touch> &All, const Touch &New) {
    size_t Own = 0;
    for (Touch &Old : reverse(All)) {
      if (Old.Warp != New.Warp)
        break;
      if (Old.Time == New.Time && Old.Mask == New.Mask &&
          Old.Known.Mask == New.Known.Mask && Old.Known.agreesWith(New.Known)) {
        Old.Lanes |= New.Lanes;
        return;
      }
      ++Own;
    }
    if (Own >= KeptPerWarp)
      All.erase(All.end() - Own);
    else if (All.size() >= KeptPerWord)
      All.erase(All.begin());
    All.push_back(New);
  }

  void record(Conflict One) {
    unsigned &Count = Partners[One.Second];
    if (One.First > One.Second && !One.IsEarly) {
      std::swap(One.First, One.Second);
      std::swap(One.FirstThread, One.SecondThread);
    }
    // The lanes of a warp mostly repeat what the first has shown.
    const std::tuple<unsigned, unsigned, char, char> Key(
        One.First, One.Second, One.IsHarmless, One.MayCrossWarps);
    if (Run.Events[One.First].IsGlobal) {
      if (++Filtered[Key] > MostFiltered || !Holds(One))
        return;
      Filtered[Key] = MostFiltered;
    } else if (Filtered[Key]++) {
      return;
    }
    Count += !One.IsHarmless && One.crossesWarps();
    Conflict &Old = Found.insert({Run.sitesOf(One), One}).first->second;
    One.MayCrossWarps = Old.MayCrossWarps |= One.MayCrossWarps;
    // Two warps are the plainer witness.
    if (std::pair(!One.IsHarmless, One.crossesWarps()) >
        std::pair(!Old.IsHarmless, Old.crossesWarps()))
      Old = One;
  }

  const History &Run;
  const ConflictFilter Holds;
  Ordering Order;
  std::vector<std::vector<Word>> Words;
  std::vector<unsigned> Partners;
  DenseMap<int64_t, Word> GlobalWords;
  DenseMap<std::tuple<unsigned, unsigned, char, char>, unsigned> Filtered;
  MapVector<SitePair, Conflict> Found;
};

} // namespace

Conflicts findConflicts(const History &Run, ConflictFilter Holds) {
  return ConflictFinder(Run, Holds).find();
}

} // namespace warplint::simulation
