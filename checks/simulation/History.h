// What a simulated block did to memory, and where it synchronised and branched.
#ifndef WARPLINT_SIMULATION_HISTORY_H
#define WARPLINT_SIMULATION_HISTORY_H

#include "launch/Contract.h"
#include "simulation/Memory.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/MapVector.h"
#include <map>

namespace warplint::simulation {

/// A running function, and the calls that led to it.
struct CallChain {
  const clang::FunctionDecl *Function;
  const clang::Expr *Call; ///< Null for the kernel.
  const CallChain *Caller;
};

/// Makes each chain once, so that runs can be compared.
class CallChains {
public:
  const CallChain *get(const CallChain &Link) {
    return &All.try_emplace({Link.Function, Link.Call, Link.Caller}, Link)
                .first->second;
  }

  /// All functions that runs have called since this was cleared. Those under a
  /// library's or an implicit function are in no chain.
  llvm::SmallPtrSet<const clang::FunctionDecl *, 8> Entered;

private:
  std::map<std::tuple<const void *, const void *, const void *>, CallChain> All;
};

/// A place in one calling context, and the kind of its event.
using Site = std::tuple<const clang::Stmt *, const CallChain *, unsigned>;
using SitePair = std::pair<Site, Site>;

/// How far made-up data decided that a thread touches a cell.
enum class Chance : uint8_t {
  None,
  /// By an inequality, or by an offset that all threads have in common.
  Likely,
  /// By an index, or by an equality, which the real data may keep unique.
  Unlikely
};

/// One step of all the threads that make it.
struct Event {
  enum Kind : uint8_t {
    Read,
    Write,
    Atomic,
    CompareAndSwap,
    /// An asynchronous copy may write at any time between these two.
    CopyStart,
    CopyEnd,
    /// A library's collective writes its storage first, and reads it last.
    StorageStart,
    StorageEnd,
    /// A copy that ends with a phase of the barrier at What.
    TransferIn,
    /// A copy from shared memory, which ends when its group is waited for.
    TransferOut,
    // The rest are no accesses.
    BlockBarrier,
    /// Where is each thread's mask.
    WarpBarrier,
    /// The lanes of whole warps pass each other values, so their reads so far
    /// have arrived. Their writes need not have.
    Exchange,
    /// Where names a barrier. These wait for What threads, in whole warps.
    CountedArrive,
    CountedBarrier,
    /// A barrier object at Where. What is the count, in threads.
    BarrierInit,
    BarrierArrive,
    /// The current phase also waits for What bytes.
    BarrierExpect,
    /// For the phase of the last arrival, or for the one with the parity What.
    BarrierWait,
    ParityWait,
    /// Closes a group of transfers; waits for all groups but the last What.
    CommitTransfers,
    AwaitTransfers,
    /// A function without a body, which all threads call.
    OpaqueCall,
    /// It may synchronise with any other threads, or with none.
    Unknown,
  };
  Kind Is;
  const clang::Stmt *At;
  const CallChain *In;
  ThreadSet Threads;
  /// For an access: the address, and what is written.
  Numbers Where, What;
  unsigned Bytes = 0;
  Chance Depends = Chance::None;
  bool IsGlobal = false;
  /// For a block's barrier: it only stands for what was not run or understood.
  bool IsAssumed = false;
  /// For an arrival: it tells nothing of the accesses before it.
  bool IsRelaxed = false;
  /// How a transfer counts towards the bytes that its barrier expects.
  enum Counting : uint8_t { Uncounted, Counted, Unsized } Counts = Uncounted;
  /// How many barriers of the grid came before. None once other blocks may have
  /// been waited for in another way.
  std::optional<unsigned> GridPhase;
  /// The sources of the conditions around it, and of the exits before it.
  Sources Control = 0;
  /// The same, for those conditions that tell threads apart.
  Sources Selecting = 0;
  /// Those of the subscripts in At, from the left.
  llvm::SmallVector<Numbers, 0> Indices;

  Site site() const { return {At, In, Is}; }
  bool isAccess() const { return Is < BlockBarrier; }
  bool keepsToWarp() const { return Is == WarpBarrier || Is == Exchange; }
  bool isShared() const { return isAccess() && !IsGlobal; }
  bool isTransfer() const { return Is == TransferIn || Is == TransferOut; }
  bool reads() const {
    return Is == Read || Is == StorageEnd || Is == TransferOut;
  }
  bool isAtomic() const { return Is == Atomic || Is == CompareAndSwap; }
};

/// Two accesses that nothing orders. First comes no later in the history.
struct Conflict {
  unsigned First, Second;
  unsigned FirstThread, SecondThread;
  /// Of a byte that both touch.
  int64_t Address;
  /// Whether any two threads that meet at these sites are in different warps.
  bool MayCrossWarps = false;
  /// The first is a copy, which has not been waited for.
  bool IsEarly = false;
  /// The write leaves the value as it is, so their order does not matter here.
  bool IsHarmless = false;

  bool crossesWarps() const {
    return FirstThread / warpSize() != SecondThread / warpSize();
  }
};

/// Whole warps began a statement here.
struct Gap {
  const clang::Stmt *Before;
  const clang::FunctionDecl *In;
  /// The event that comes next.
  unsigned Position;
  /// How many loops and conditions are around it.
  unsigned Depth;
  ThreadSet Threads;
};

/// A condition or a case, and which round of its loop: the first, the second,
/// or a later one.
using Fork = std::pair<const clang::Expr *, unsigned>;

/// What the threads did at a fork.
struct Decision {
  /// The if, loop, switch or operator, and its function.
  const clang::Stmt *Construct;
  const clang::FunctionDecl *In;
  /// At the first time.
  Numbers Truth;
  ThreadSet Threads;
  /// At any time.
  Sources From = 0;
  bool Failed = false, Passed = false;
};

/// An array or a buffer.
struct Region {
  MemorySpace Space;
  /// Null for the buffer of an argument.
  const clang::VarDecl *Variable = nullptr;
  Slot Argument;
  /// The address that it is reached by, and the bytes before and from that.
  int64_t Start = 0, Before = 0;
  std::optional<int64_t> Bytes;
  /// What those sizes follow from.
  Sources From = 0;
};

/// An access that is wrong by itself.
struct Fault {
  enum Kind : uint8_t { Outside, Misaligned, Unwritten };
  Kind Is;
  Event Access;
  unsigned Thread;
  Region Within;
  /// For a read of what was not written: where its value counts, and as what.
  const clang::Stmt *Use = nullptr;
  llvm::StringRef UsedAs;

  int64_t offset() const { return Access.Where[Thread] - Within.Start; }
};

/// A number that a run has made up.
struct Input {
  ScalarType Type;
  int64_t Bits;
  /// For a load: whether all of the running threads made it.
  bool IsCommon = false;
};

/// A shuffle whose lanes all work together, in a warp of 64.
struct WideShuffle {
  const clang::FunctionDecl *In;
  bool IsBroadcast;
  /// The lanes and distances that it was given, one bit each.
  LaneMask Operands = 0;
  /// Whether the upper half of a warp brought data of its own.
  bool HasUpperData = false;
};

/// An operation by which the threads of 64-lane warps are put into groups.
struct Grouping {
  /// `t % 32`, `t / 32`, `blockDim.x / 32` and `i += 32`.
  enum Kind : uint8_t { Lane, Group, Count, Step };
  Kind Is;
  unsigned Size;
  const clang::FunctionDecl *In;
};

struct History {
  unsigned Threads;
  std::vector<Event> Events;
  std::vector<Gap> Gaps;
  /// By Location::Object.
  std::vector<const clang::VarDecl *> Variables;
  /// By bufferOf().
  std::map<int64_t, Region> Buffers;
  /// If the scenario keeps them: the arguments, and the first load of each
  /// cell.
  std::map<Slot, Input> Passed;
  std::map<int64_t, Input> Loaded;
  /// Then also the lowest and the highest address in each buffer, and whether a
  /// real run may go further.
  std::map<int64_t, std::pair<int64_t, int64_t>> Reached;
  bool MayReachFurther = false;
  /// Both are empty unless a warp has 64 lanes.
  llvm::MapVector<const clang::Expr *, WideShuffle> Shuffles;
  llvm::MapVector<const clang::BinaryOperator *, Grouping> Groupings;
  std::vector<Conflict> EarlyReads;
  llvm::MapVector<Fork, Decision> Decisions;
  /// The first of each kind at each site.
  std::vector<Fault> Faults;
  /// The access that goes furthest into dynamic shared memory.
  std::optional<Fault> Furthest;
  /// The accesses to shared memory whose addresses were lost.
  llvm::SmallPtrSet<const clang::Stmt *, 4> Unplaced;
  /// Whether one of those was lost by skipping a function.
  bool MissesSkipped = false;
  bool HasOpaqueCall = false;
  /// The sources of all addresses, stored values and conditions; and of the
  /// conditions that tell threads apart.
  Sources Used = 0, Selecting = 0;
  /// Why it ended before its threads did; empty if it did not.
  llvm::StringRef WhyStopped;
  /// An assertion failed, or an index left its shared array: the kernel is not
  /// meant for this example.
  bool Misfits = false;
  int64_t Steps = 0;
  /// Whether a loop was cut short.
  bool WasCut = false;

  void dump(llvm::raw_ostream &Out, const clang::SourceManager &SM) const;
  SitePair sitesOf(const Conflict &One) const {
    return {Events[One.First].site(), Events[One.Second].site()};
  }
  /// What was made up for either address.
  Sources sourcesOf(const Conflict &One) const {
    return Events[One.First].Where.From | Events[One.Second].Where.From;
  }
  /// Whether its cell is in the memory that the launch gives a size.
  bool isDynamic(const Conflict &One) const {
    return !Events[One.First].IsGlobal &&
           Variables[Location::of(One.Address).Object]->hasExternalStorage();
  }
};

} // namespace warplint::simulation

#endif // WARPLINT_SIMULATION_HISTORY_H
