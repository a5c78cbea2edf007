// The accesses of one run of a kernel, each with what its warps ask for.
#ifndef WARPLINT_COST_FOOTPRINT_H
#define WARPLINT_COST_FOOTPRINT_H

#include "cost/Traffic.h"
#include "domain/Request.h"
#include "launch/Sample.h"
#include <unordered_map>

namespace warplint {

/// The classes that `warplint variance` prints. A later one prevails in a join.
enum class AccessClass : uint8_t { Efficient, Unknown, Scattered, Wasteful };
llvm::StringRef nameOf(AccessClass Class);

/// From so many ways on, an access is wasteful; and then, worth a warning.
constexpr double WastefulWays = 2, CostlyWays = 4;

/// A symbol that moves by equal steps in a loop.
struct Counter {
  const LoopNest *Nest;
  double PerRound;
  /// From its start to its bound; zero if it has none.
  LaneForm Span;
  /// Whether each lane starts at a place of its own.
  bool StartVaries;
  /// Whether they then all run to one bound, and to no other.
  bool IsTail;
  /// None if it is only known at run time.
  std::optional<int64_t> Rounds;
  bool Unrolled;
  /// Whether the loop passes a value on, such as a sum, or has a length of each
  /// thread's own. Other threads cannot simply take its rounds over then.
  bool Accumulates;
  /// Whether it has an exit beside its bound, as a search does.
  bool LeavesEarly;
};

/// A loop that moves an address along by a few bytes in each round.
struct Sweep {
  int64_t Step;
  const Counter *By;
};

/// One read, write or atomic, in one calling context.
struct Access {
  AccessEvent Event;
  /// Where the element is picked. For an access through `this` or a reference
  /// parameter, that is in a caller.
  const clang::Expr *At;
  /// The kernel's call that leads to it; null if it is in the kernel.
  const clang::Expr *Call;
  ThreadSet Threads;
  Frequency Runs;
  const Guard *Guards;
  uint32_t Barriers;
  /// Whether a test for equality on the index lets few threads through.
  bool IsSparse;
  /// Whether so few lanes may be left that adjacent addresses prove nothing.
  bool IsThinned;
  /// Whether it is in a loop that ends by what an atomic returned.
  bool IsRetried;
  /// Whether a lane only makes it while its value beats one that other threads
  /// update. Once the first warps of a grid are through, few do.
  bool ChasesRecord = false;

  // The rest is filled in by KernelRun::measure().
  Address Where;
  AccessClass Class = AccessClass::Efficient;
  /// Up to four warps. Empty unless the lanes' addresses differ, and are known.
  llvm::SmallVector<Request, 0> Warps;
  /// Whether a stride in them is only known at run time.
  bool Guessed = false;
  /// What has to hold of it for the access to be so wasteful.
  std::string Assumes;
  /// Whether data picks among a few lines, which the cache then holds.
  bool IsNarrow = false;
  /// For one instruction, the mean over those warps.
  Transactions Count{1, 1};
  /// The bytes of a lane that an instruction takes, if the compiler does not
  /// merge it with its neighbours.
  unsigned OwnWidth = 0;
  /// How often a warp makes it.
  double Weight = 1;
  /// The share of those times for which no cache has its data.
  double FromMemory = 1;
  llvm::SmallVector<Sweep, 1> Sweeps;
  /// If it is wasteful, equal for those that differ by a constant or a sweep.
  uint64_t Family = 0;
  /// The bytes of its sector that the thread touches, here or elsewhere; and
  /// those that it touches without going round a loop.
  unsigned Used = 0, UsedAtOnce = 0;

  bool isWasteful() const { return Class == AccessClass::Wasteful; }
  unsigned width() const { return Warps.empty() ? OwnWidth : Warps[0].Width; }
  /// Several for a record that is split, and a part of one if it is merged.
  double instructions() const {
    return double(std::max(Event.Bytes, OwnWidth)) / width();
  }
  /// The step between two lanes' addresses that is most common, but zero.
  int64_t stride() const;
  /// The ways, unless they rest on data or on a guess.
  std::optional<double> ways() const;
};

/// The last index into a shared array of several dimensions.
struct ColumnIndex {
  const clang::Decl *Array;
  LaneForm Index;
  int64_t Columns;
  ThreadSet Threads;
  /// Whether the other indices are constants.
  bool InFixedRow;
};

struct KernelRun {
  explicit KernelRun(const State &Now)
      : Root(Now.Root), Shape(Now.Shape), Samples(Now.Shape.mostThreads()) {}

  const clang::FunctionDecl *const Root;
  const BlockShape Shape;
  Sampler Samples;
  /// By the position that each advances.
  std::unordered_map<uint64_t, Sampler> Advanced;
  std::vector<Access> Accesses;
  /// By the number of the symbol.
  std::unordered_map<uint64_t, Counter> Counters;
  /// The loops with a barrier of the block directly in each round.
  llvm::SmallPtrSet<const LoopNest *, 4> InStep;

  /// Completes the accesses, once the run has ended.
  void measure(const SizeTable &Sizes);
};

/// What a finding shows of an access.
struct Pattern {
  /// Of the active lanes of one warp.
  llvm::SmallVector<int64_t, 8> Addresses;
  Transactions Count;
  int64_t Stride = 0;
  bool Guessed = false;
  const clang::Expr *Call = nullptr;
  std::string Assumes;
  /// The bytes of a lane.
  unsigned Width = 0;

  static Pattern of(const Access &One);
};

} // namespace warplint

#endif // WARPLINT_COST_FOOTPRINT_H
