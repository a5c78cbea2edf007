// Finds the accesses of a history that touch one cell in no certain order.
#include "simulation/Ordering.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace warplint::simulation {
namespace {

constexpr int64_t WordBytes = 4;
/// A word remembers so many accesses of a warp, and so many in all.
constexpr size_t KeptPerWarp = 4, KeptPerWord = 160;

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
};

/// The reads of variables that no thread writes between the same two barriers.
BitVector idleReads(const History &Run) {
  const ThreadSet All = ThreadSet::firstOf(Run.Threads);
  auto ObjectOf = [](const Event &One) {
    return Location::of(One.Where[firstThread(One.Threads)]).Object;
  };
  BitVector Idle(Run.Events.size()), Written(Run.Variables.size());
  for (size_t Start = 0, End = 0; Start < Run.Events.size(); Start = End + 1) {
    Written.reset();
    for (End = Start; End < Run.Events.size(); ++End) {
      const Event &One = Run.Events[End];
      if (One.Is == Event::BlockBarrier && One.Threads == All)
        break;
      if (One.isAccess() && !One.reads())
        Written.set(ObjectOf(One));
    }
    for (size_t I = Start; I < End; ++I)
      if (const Event &One = Run.Events[I]; One.reads())
        Idle[I] = One.Threads.empty() || !Written[ObjectOf(One)];
  }
  return Idle;
}

class ConflictFinder {
public:
  explicit ConflictFinder(const History &Run)
      : Run(Run), Order(Run), Words(Run.Variables.size()) {}

  std::vector<Conflict> find() {
    const BitVector Idle = idleReads(Run);
    Order.replay([&](unsigned Time, unsigned Warp) {
      if (!Idle[Time])
        access(Time, Warp);
    });
    for (const Conflict &Early : Run.EarlyReads)
      Found.insert({Run.sitesOf(Early), Early});
    std::vector<Conflict> All;
    append_range(All, make_second_range(Found));
    stable_sort(All, [](const Conflict &A, const Conflict &B) {
      return std::pair(A.Second, B.First) < std::pair(B.Second, A.First);
    });
    return All;
  }

private:
  void access(unsigned Time, unsigned Warp) {
    const Event &Step = Run.Events[Time];
    const bool HasValue =
        Step.Is == Event::Write || Step.Is == Event::CopyStart;
    forEachLane(Step.Threads.Warps[Warp], [&](unsigned Lane) {
      const unsigned Thread = Warp * WarpSize + Lane;
      const Location At = Location::of(Step.Where[Thread]);
      const int64_t End = At.Offset + Step.Bytes;
      std::vector<Word> &Object = Words[At.Object];
      if (int64_t(Object.size()) * WordBytes < End)
        Object.resize(divideCeil(End, WordBytes));
      for (int64_t From = At.Offset, To = 0; From < End; From = To) {
        To = std::min(End, From / WordBytes * WordBytes + WordBytes);
        const unsigned Shift = From % WordBytes * 8;
        const uint32_t Mask = maskTrailingOnes<uint32_t>((To - From) * 8)
                              << Shift;
        const uint32_t Value =
            uint64_t(Step.What[Thread]) >> (From - At.Offset) % 8 * 8 << Shift;
        touch(Object[From / WordBytes],
              {Time, Warp, 1U << Lane, Mask, {HasValue ? Mask : 0, Value}},
              Thread, Step.Where[Thread] + From - At.Offset);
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
                    Old.Warp * WarpSize + countr_zero(Lanes), Thread, Address,
                    Old.Warp != New.Warp, false, agree(Old, New)});
    };
    Check(Cell.Writes);
    if (!Reads)
      Check(Cell.Reads);
    remember(Reads ? Cell.Reads : Cell.Writes, New);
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
    return !Tolerates(X, Y) && !Tolerates(Y, X);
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
    if (One.First > One.Second) {
      std::swap(One.First, One.Second);
      std::swap(One.FirstThread, One.SecondThread);
    }
    Conflict &Old = Found.insert({Run.sitesOf(One), One}).first->second;
    One.MayCrossWarps = Old.MayCrossWarps |= One.MayCrossWarps;
    // Two warps are the plainer witness.
    if (std::pair(!One.IsHarmless, One.crossesWarps()) >
        std::pair(!Old.IsHarmless, Old.crossesWarps()))
      Old = One;
  }

  const History &Run;
  Ordering Order;
  std::vector<std::vector<Word>> Words;
  MapVector<SitePair, Conflict> Found;
};

} // namespace

std::vector<Conflict> findConflicts(const History &Run) {
  return ConflictFinder(Run).find();
}

} // namespace warplint::simulation
