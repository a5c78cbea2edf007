// What the library functions and PTX instructions compute and touch.
// Primitives.h says which threads take part. Both interpreters read these two,
// and know no function by its name.
#ifndef WARPLINT_MODEL_OPERATIONS_H
#define WARPLINT_MODEL_OPERATIONS_H

#include "model/Assembly.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"

namespace warplint {

enum class Operation : uint8_t {
  None,
  // Of numbers.
  /// Gives each field of the result one argument, as make_float2 does.
  MakeVector,
  MakeTuple,
  AddressCast,
  BitCast,
  RealMin,
  RealMax,
  MultiplyHigh,
  Abs,
  Ceil,
  Floor,
  Sqrt,
  Log2,
  Round,
  RoundToEven,
  Truncate,
  Exp2,
  Divide,
  Power,
  Remainder,
  MultiplyAdd,
  PopCount,
  LeadingZeros,
  FirstSet,
  ReverseBits,
  // On memory.
  SplitExponent,
  Swap,
  CopyBytes,
  SetBytes,
  LoadMatrix,
  StoreMatrix,
  // Votes.
  CountVotes,
  AnyVote,
  AllVotes,
  // Of cooperative groups.
  ThisBlock,
  TilePartition,
  BlockIndex,
  TilesInParent,
  Arrive,
  ArriveRelaxed,
  // Asynchronous copies. The first three are the __pipeline_ primitives.
  StartCopy,
  CommitCopies,
  AwaitCopies,
  /// These two spare as many groups as their template's argument says.
  AwaitGroup,
  AwaitStages,
  AsyncCopy,
  MakePipeline,
  // The methods of cuda::pipeline, and of semaphores.
  ProducerAcquire,
  ProducerCommit,
  ConsumerWait,
  ConsumerRelease,
  /// It lets one thread in at a time.
  Acquire,
};
/// None for a function of the user's.
Operation operationOf(const clang::FunctionDecl *F);

/// What is done to a barrier in memory, or by a bulk copy. The operands are
/// those of the PTX instruction, without its result.
enum class BarrierStep : uint8_t {
  None,
  /// (barrier, count); an arrival may leave the count out.
  Initialize,
  Arrive,
  /// (barrier, bytes)
  Expect,
  /// (barrier, [count,] bytes)
  ArriveAndExpect,
  /// (barrier, token or parity)
  Wait,
  WaitForParity,
  ArriveAndWait,
  /// (barrier) The thread's cp.async so far end with the phase, which counts an
  /// arrival for that, or none.
  ArriveAfterCopies,
  AwaitCopies,
  /// (to, from, bytes, barrier), and (to, from, bytes)
  Load,
  Store,
  /// The same, with a map and coordinates for the global side, and no size.
  LoadTensor,
  StoreTensor,
  CommitStores,
  /// (groups that are spared)
  AwaitStores,
  /// It makes a later relaxed arrival tell of the accesses before it.
  Fence,
  /// It neither orders threads nor touches shared memory.
  Nothing,
  /// It gives the address of its barrier.
  Handle,
  Other
};
BarrierStep barrierStepOf(const clang::FunctionDecl *F);
BarrierStep barrierStepOf(const Instruction &One);
/// Whether \p Tag is the type of cuda::ptx::sem_relaxed.
bool isRelaxedTag(const clang::CXXRecordDecl *Tag);

struct AtomicOperation {
  enum Kind : uint8_t {
    Add,
    Increment,
    CompareAndSwap,
    Load,
    Store,
    Wait,
    Other
  };
  Kind Does;
  /// Whether threads can tell each other something by it, beyond a count.
  bool Signals;
  /// Whether its object holds the cell's address, as an atomic_ref does.
  bool IsIndirect;
};
/// For a call that classifyCall() finds to be atomic.
AtomicOperation atomicOperationOf(const clang::FunctionDecl *F);

/// What the host does with a Thrust vector or a PyTorch tensor.
struct ContainerCall {
  enum Kind : uint8_t {
    None,
    /// The number of its elements, and a plain pointer to the first.
    Count,
    Data,
    /// A new one with as many elements.
    Like
  };
  Kind Does = None;
  const clang::Expr *Container = nullptr;
};
ContainerCall containerCallOf(const clang::CallExpr *Call);
bool isContainer(const clang::CXXRecordDecl *Class);

struct InstructionAccess {
  enum Kind : uint8_t { None, Read, Write, Atomic, AsyncCopy };
  Kind Does = None;
  /// The operand with the address; for a copy, with its target.
  unsigned Address = 0;
  /// Whether the first operand gets a result.
  bool HasResult = true;
};
InstructionAccess accessOf(const Instruction &One);

} // namespace warplint

#endif // WARPLINT_MODEL_OPERATIONS_H
