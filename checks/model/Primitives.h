// The table of library functions that the analysis knows.
#ifndef WARPLINT_MODEL_PRIMITIVES_H
#define WARPLINT_MODEL_PRIMITIVES_H

#include "model/Assembly.h"
#include "model/Gpu.h"
#include "model/Operations.h"
#include "model/Purity.h"
#include "clang/AST/Expr.h"

namespace warplint {

enum class Primitive : uint8_t {
  /// Not in the table: it may do anything.
  Opaque,
  /// See isPure() and isAccessor().
  Pure,
  Accessor,
  Identity,
  Min,
  Max,
  Multiply,
  /// Reads through its first argument: __ldg and its relatives.
  Load,
  /// Turns a pointer into an offset in shared memory.
  SharedOffset,
  /// Gives each thread its own result: atomics, clocks, scans.
  PerThread,
  /// Gives one result to the whole group: a barrier's count, a reduction.
  Collective,
  /// Makes the group wait, and returns nothing that varies within it.
  Barrier,
  ActiveMask,
  Ballot,
  Vote,
  Match,
  Broadcast,
  ShiftUp,
  ShiftDown,
  SwapLanes,
  ThreadRank,
  GroupRank,
  GroupSize,
  ThreadIndex,
  /// Depends on the block and the launch, not on the thread.
  BlockProperty,
  /// The block's place in its cluster.
  ClusterRank,
  /// Picks one lane of those in the mask.
  Elect,
  /// Returns a handle to a cooperative group.
  MakeGroup,
};

struct PrimitiveCall {
  Primitive Kind = Primitive::Opaque;
  /// The threads that take part; none for a smaller group than a warp.
  std::optional<Scope> Group;
  /// Whether all of the group must arrive.
  bool Synchronizes = false;
  /// Whether the first argument is the mask of the lanes that take part.
  bool TakesMask = false;
  /// For a tile, its number of threads.
  unsigned TileSize = 0;
  bool IsAtomic = false;
  /// For a tile that was cut from another, that one's number of threads.
  unsigned ParentSize = 0;
  /// Whether all TileSize threads must run this very instruction together, and
  /// none may have exited. It has no mask.
  bool NeedsAll = false;
  /// Whether the lanes of a warp may meet at different barriers of this kind.
  bool IsUnaligned = false;
  /// Whether the first operand is the barrier's number, and a second one, if
  /// there is one, how many threads it waits for.
  bool IsNumbered = false;
  /// Whether the threads of the whole cluster take part.
  bool SpansCluster = false;
  /// Whether it is on a thread_group, whose type does not tell its threads.
  bool NeedsGroup = false;
  /// For CUB: who shares the temporary storage in this call, if it uses that.
  std::optional<Scope> Storage;

  bool isShuffle() const {
    return Kind >= Primitive::Broadcast && Kind <= Primitive::SwapLanes;
  }
  /// Whether calling it twice differs from calling it once.
  bool hasEffects() const { return Synchronizes || TakesMask; }
};

/// The name of the function that \p Call calls, even if the call is dependent.
llvm::StringRef calleeName(const clang::CallExpr *Call);

/// Classifies a call of a function whose body the analysis does not read.
PrimitiveCall classifyCall(const clang::CallExpr *Call);
/// Classifies PTX. A mask is its last operand.
PrimitiveCall classifyInstruction(const Instruction &One);

/// The Group and TileSize of a class of cooperative groups.
PrimitiveCall classifyGroup(const clang::CXXRecordDecl *Class);

/// The lane that \p Lane reads in a shuffle, by the rules of shfl.sync.
unsigned sourceLane(Primitive Kind, unsigned Lane, int64_t Operand,
                    unsigned Width);

/// Classifies a call of a function of CUB.
PrimitiveCall classifyCub(const clang::FunctionDecl *Callee,
                          llvm::StringRef Name);
/// The group whose total a CUB call writes to \p Parameter, if it does.
std::optional<Scope> totalledOver(const clang::ParmVarDecl *Parameter);

/// The calls of the runtime that a contract is made from.
enum class RuntimeCall : uint8_t {
  Other,
  /// It takes a kernel without launching it.
  Query,
  /// The same, but it may raise the kernel's limits.
  Configuration,
  /// (&size, the attribute for the size of a warp)
  WarpSizeQuery,
  /// (&pointer, bytes)
  Allocation,
  /// (kernel, grid, block, pointers to the arguments, shared bytes)
  PackedLaunch,
  /// (kernel, grid, block, shared bytes, stream, arguments...)
  ListedLaunch,
  /// (&configuration, kernel, pointers to the arguments)
  ConfiguredPackedLaunch,
  /// (&configuration, kernel, arguments...)
  ConfiguredLaunch
};
RuntimeCall classifyRuntimeCall(const clang::CallExpr *Call);

/// Whether a call of \p F ends the kernel or the program.
bool isTrap(const clang::FunctionDecl *F);
/// __builtin_assume and its like.
bool statesAssumption(const clang::CallExpr *Call);
/// Whether \p S is one of those calls, or an [[assume]].
bool statesFact(const clang::Stmt *S);

/// Whether the user's function that \p Call names may be a reduction or the
/// like, whose result does not vary with its arguments.
bool mayCombineThreads(const clang::CallExpr *Call);
/// Whether a function that is not modelled may make threads wait.
bool mayWait(const clang::FunctionDecl *Callee, Primitive Kind);
/// Whether \p F may make threads wait for each other.
bool maySynchronize(const clang::FunctionDecl *F);

} // namespace warplint

#endif // WARPLINT_MODEL_PRIMITIVES_H
