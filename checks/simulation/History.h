// What a simulated block did to shared memory, and where it synchronised.
#ifndef WARPLINT_SIMULATION_HISTORY_H
#define WARPLINT_SIMULATION_HISTORY_H

#include "simulation/Memory.h"
#include "clang/AST/Expr.h"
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
    BarrierWait,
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

  Site site() const { return {At, In, Is}; }
  bool isAccess() const { return Is < BlockBarrier; }
  bool keepsToWarp() const { return Is == WarpBarrier || Is == Exchange; }
  bool reads() const { return Is == Read || Is == StorageEnd; }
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
  /// The second reads what the first, a copy, has not been waited for.
  bool IsEarly = false;
  /// The write leaves the value as it is, so their order does not matter here.
  bool IsHarmless = false;

  bool crossesWarps() const {
    return FirstThread / WarpSize != SecondThread / WarpSize;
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

struct History {
  unsigned Threads;
  std::vector<Event> Events;
  std::vector<Gap> Gaps;
  /// By Location::Object.
  std::vector<const clang::VarDecl *> Variables;
  std::vector<Conflict> EarlyReads;
  /// An assertion failed, or an index left its shared array: the kernel is not
  /// meant for this example.
  bool Misfits = false;
  /// Whether another size, or another block, could have led elsewhere.
  bool Guessed = false;
  int64_t Steps = 0;
  /// Whether a loop was cut short.
  bool WasCut = false;
  /// How many integers of the arguments were made up.
  unsigned Sizes = 0;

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
    return Variables[Location::of(One.Address).Object]->hasExternalStorage();
  }
};

/// For each pair of sites that race, the first such conflict. The time is
/// linear in the accesses.
std::vector<Conflict> findConflicts(const History &Run);

} // namespace warplint::simulation

#endif // WARPLINT_SIMULATION_HISTORY_H
