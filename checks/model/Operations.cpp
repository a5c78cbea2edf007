#include "model/Operations.h"
#include "model/Libraries.h"
#include "model/Purity.h"
#include "model/Syntax.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace llvm;

namespace warplint {

using O = Operation;

static Operation groupOperation(StringRef Name) {
  return StringSwitch<O>(Name)
      .Case("this_thread_block", O::ThisBlock)
      .Case("tiled_partition", O::TilePartition)
      .Case("group_index", O::BlockIndex)
      .Case("meta_group_size", O::TilesInParent)
      .Case("barrier_arrive", O::Arrive)
      .Case("any", O::AnyVote)
      .Case("all", O::AllVotes)
      .Case("memcpy_async", O::AsyncCopy)
      .Cases({"wait", "wait_prior"}, O::AwaitGroup)
      .Default(O::None);
}

/// Those of namespace cuda that copy or wait.
static Operation asynchronousOperation(StringRef Name) {
  return StringSwitch<O>(Name)
      .Case("memcpy_async", O::AsyncCopy)
      .Case("pipeline_consumer_wait_prior", O::AwaitStages)
      .Case("make_pipeline", O::MakePipeline)
      .Case("producer_acquire", O::ProducerAcquire)
      .Case("producer_commit", O::ProducerCommit)
      .Case("consumer_wait", O::ConsumerWait)
      .Case("consumer_release", O::ConsumerRelease)
      .Case("init", O::Initialize)
      .Case("arrive", O::Arrive)
      .Case("wait", O::Wait)
      .Case("arrive_and_wait", O::ArriveAndWait)
      .Default(O::None);
}

/// \p Name has no leading underscores, and no "builtin_".
static Operation plainOperation(StringRef Name) {
  return StringSwitch<O>(Name)
      .Case("make_tuple", O::MakeTuple)
      .StartsWith("make_", O::MakeVector)
      .Case("dim3", O::MakeVector)
      .StartsWith("cvta_", O::AddressCast)
      .EndsWith("_as_int", O::BitCast)
      .EndsWith("_as_uint", O::BitCast)
      .EndsWith("_as_float", O::BitCast)
      .Cases({"fmin", "fminf"}, O::RealMin)
      .Cases({"fmax", "fmaxf"}, O::RealMax)
      .Cases({"umulhi", "umul64hi"}, O::MultiplyHigh)
      .Cases({"abs", "fabs", "fabsf"}, O::Abs)
      .Cases({"ceil", "ceilf"}, O::Ceil)
      .Cases({"floor", "floorf"}, O::Floor)
      .Cases({"sqrt", "sqrtf"}, O::Sqrt)
      .Cases({"log2", "log2f"}, O::Log2)
      .Case("popc", O::PopCount)
      .Case("clz", O::LeadingZeros)
      .Case("ffs", O::FirstSet)
      .Case("brev", O::ReverseBits)
      .Cases({"frexp", "frexpf"}, O::SplitExponent)
      .Case("swap", O::Swap)
      .Case("pipeline_memcpy_async", O::StartCopy)
      .Case("pipeline_commit", O::CommitCopies)
      .Case("pipeline_wait_prior", O::AwaitCopies)
      .EndsWith("memcpy", O::CopyBytes)
      .EndsWith("memset", O::SetBytes)
      .Case("syncthreads_count", O::CountVotes)
      .Cases({"syncthreads_or", "any", "any_sync"}, O::AnyVote)
      .Cases({"syncthreads_and", "all", "all_sync"}, O::AllVotes)
      .StartsWith("cluster_barrier_arrive", O::Arrive)
      .Default(O::None);
}

Operation operationOf(const FunctionDecl *F) {
  if (!F || !(isLibrary(F) || isStandard(F)))
    return O::None;
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(F);
  StringRef Name =
      Constructor ? identifierOf(Constructor->getParent()) : identifierOf(F);
  const StringRef Library = libraryOf(F);
  if (Library == "cooperative_groups")
    return groupOperation(Name);
  if (Library == "nvcuda")
    return Name == "load_matrix_sync"    ? O::LoadMatrix
           : Name == "store_matrix_sync" ? O::StoreMatrix
                                         : O::None;
  if (const O Found = Library == "cuda" ? asynchronousOperation(Name) : O::None;
      Found != O::None)
    return Found;
  Name = Name.ltrim('_');
  Name.consume_front("builtin_");
  return isStandard(F) ? plainOperation(Name) : O::None;
}

AtomicOperation atomicOperationOf(const FunctionDecl *F) {
  using A = AtomicOperation;
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  auto Has = [Name = identifierOf(F)](StringRef Part) {
    return Name.contains_insensitive(Part);
  };
  const A::Kind Does = Has("cas") || Has("compare") ? A::CompareAndSwap
                       : Has("add")                 ? A::Add
                       : Has("inc")                 ? A::Increment
                                                    : A::Other;
  return {Does,
          Method ? !Has("fetch")
                 : Does == A::CompareAndSwap || Has("exch") || Has("load"),
          Method && identifierOf(Method->getParent()).contains("ref")};
}

InstructionAccess accessOf(const Instruction &One) {
  using A = InstructionAccess;
  return StringSwitch<A>(One.opcode())
      .Cases({"ld", "ldmatrix"}, {A::Read, 1})
      .Cases({"st", "stmatrix"}, {A::Write, 0, false})
      .Case("atom", {A::Atomic, 1})
      .Case("red", {A::Atomic, 0, false})
      .Case("cp",
            {One.has("async") && !One.has("bulk") ? A::AsyncCopy : A::None})
      .Default({});
}

} // namespace warplint
