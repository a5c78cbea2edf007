// What the library functions and PTX instructions compute and touch.
// Primitives.h says which threads take part. Both interpreters read these two,
// and know no function by its name.
#ifndef WARPLINT_MODEL_OPERATIONS_H
#define WARPLINT_MODEL_OPERATIONS_H

#include "model/Assembly.h"
#include "clang/AST/Decl.h"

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
  // Asynchronous copies. The first three are the __pipeline_ primitives.
  StartCopy,
  CommitCopies,
  AwaitCopies,
  /// These two spare as many groups as their template's argument says.
  AwaitGroup,
  AwaitStages,
  AsyncCopy,
  MakePipeline,
  // The methods of cuda::pipeline and cuda::barrier.
  ProducerAcquire,
  ProducerCommit,
  ConsumerWait,
  ConsumerRelease,
  Initialize,
  Wait,
  ArriveAndWait,
};
/// None for a function of the user's.
Operation operationOf(const clang::FunctionDecl *F);

struct AtomicOperation {
  enum Kind : uint8_t { Add, Increment, CompareAndSwap, Other };
  Kind Does;
  /// Whether threads can tell each other something by it, beyond a count.
  bool Signals;
  /// Whether its object holds the cell's address, as an atomic_ref does.
  bool IsIndirect;
};
/// For a call that classifyCall() finds to be atomic.
AtomicOperation atomicOperationOf(const clang::FunctionDecl *F);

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
