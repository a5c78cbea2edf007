#include "model/Operations.h"
#include "model/Libraries.h"
#include "model/Purity.h"
#include "model/Syntax.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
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
      .StartsWith("try_acquire", O::Acquire)
      .Case("acquire", O::Acquire)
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
      .Cases({"round", "roundf", "lround", "lroundf"}, O::Round)
      .Cases({"rint", "rintf", "lrint", "lrintf", "nearbyint", "nearbyintf"},
             O::RoundToEven)
      .Cases({"float2int_rn", "float2uint_rn", "double2int_rn"}, O::RoundToEven)
      .Cases({"float2int_rd", "float2uint_rd", "double2int_rd"}, O::Floor)
      .Cases({"float2int_ru", "float2uint_ru", "double2int_ru"}, O::Ceil)
      .Cases(
          {"trunc", "truncf", "float2int_rz", "float2uint_rz", "double2int_rz"},
          O::Truncate)
      .Cases({"exp2", "exp2f"}, O::Exp2)
      .Cases({"fdividef", "fdiv_rn"}, O::Divide)
      .Cases({"pow", "powf"}, O::Power)
      .Cases({"fmod", "fmodf"}, O::Remainder)
      .Cases({"fma", "fmaf"}, O::MultiplyAdd)
      .Cases({"popc", "popcll"}, O::PopCount)
      .Case("clz", O::LeadingZeros)
      .Cases({"ffs", "ffsll"}, O::FirstSet)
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
      .Case("cluster_barrier_arrive_relaxed", O::ArriveRelaxed)
      .Case("cluster_barrier_arrive", O::Arrive)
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

BarrierStep barrierStepOf(const FunctionDecl *F) {
  using B = BarrierStep;
  if (!F || !(isLibrary(F) || isStandard(F)))
    return B::None;
  StringRef Name = identifierOf(F).ltrim('_');
  if (Name.starts_with("threadfence"))
    return B::Fence;
  if (Name == "pipeline_arrive_on")
    return B::AwaitCopies;
  if (libraryOf(F) != "cuda" && !Name.starts_with("mbarrier_"))
    return B::None;
  // The methods of cuda::barrier, and init(), have the names of the steps.
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  const CXXRecordDecl *Class =
      Method ? Method->getParent()
      : F->getNumParams()
          ? F->getParamDecl(0)->getType()->getPointeeCXXRecordDecl()
          : nullptr;
  if (Name.consume_front("mbarrier_") || Name.consume_front("barrier_") ||
      is_contained({"barrier", "__barrier_base"}, identifierOf(Class)))
    return StringSwitch<B>(Name)
        .Case("init", B::Initialize)
        .Cases({"arrive", "arrive_no_complete"}, B::Arrive)
        .Case("expect_tx", B::Expect)
        .Cases({"arrive_tx", "arrive_expect_tx"}, B::ArriveAndExpect)
        .Cases({"wait", "try_wait", "test_wait"}, B::Wait)
        .EndsWith("wait_parity", B::WaitForParity)
        .Case("arrive_and_wait", B::ArriveAndWait)
        .Case("native_handle", B::Handle)
        .Case("inval", B::Nothing)
        .Default(B::Other);
  // A copy to shared memory takes a barrier, after its two ends and its size.
  const bool Loads =
      F->getNumParams() > 3 &&
      any_of(F->parameters().take_back(2), [](const ParmVarDecl *One) {
        const QualType Object = One->getType()->getPointeeType();
        return !Object.isNull() && !Object.isConstQualified() &&
               !Object->isVoidType();
      });
  const B Copy = Loads ? B::Load : B::Store,
          CopyTensor = Loads ? B::LoadTensor : B::StoreTensor;
  return StringSwitch<B>(Name)
      .Case("cp_async_mbarrier_arrive_noinc", B::ArriveAfterCopies)
      .Case("cp_async_mbarrier_arrive", B::AwaitCopies)
      .Case("cp_async_bulk_commit_group", B::CommitStores)
      .StartsWith("cp_async_bulk_wait_group", B::AwaitStores)
      .StartsWith("cp_async_bulk_tensor", CopyTensor)
      .StartsWith("cp_reduce_async_bulk_tensor", CopyTensor)
      .StartsWith("cp_async_bulk", Copy)
      .Cases({"cp_reduce_async_bulk", "memcpy_async_tx"}, Copy)
      .StartsWith("fence_proxy", B::Nothing)
      .StartsWith("fence", B::Fence)
      .Default(B::None);
}

BarrierStep barrierStepOf(const Instruction &One) {
  using B = BarrierStep;
  const StringRef Opcode = One.opcode();
  if (Opcode == "fence" || Opcode == "membar")
    return One.has("proxy") ? B::Nothing : B::Fence;
  if (Opcode == "cp" && One.has("bulk"))
    return One.has("commit_group") ? B::CommitStores
           : One.has("wait_group") ? B::AwaitStores
           : One.has("prefetch")   ? B::Nothing
           : One.has("mbarrier") ? (One.has("tensor") ? B::LoadTensor : B::Load)
           : One.has("tensor")   ? B::StoreTensor
                                 : B::Store;
  if (Opcode == "cp" && One.has("mbarrier"))
    return One.has("noinc") ? B::ArriveAfterCopies : B::AwaitCopies;
  if (Opcode != "mbarrier")
    return One.has("mbarrier") ? B::Other : B::None;
  if (One.has("try_wait") || One.has("test_wait"))
    return One.has("parity") ? B::WaitForParity : B::Wait;
  if (One.has("arrive"))
    return One.has("expect_tx") ? B::ArriveAndExpect : B::Arrive;
  return One.has("init")        ? B::Initialize
         : One.has("expect_tx") ? B::Expect
         : One.has("inval")     ? B::Nothing
                                : B::Other;
}

bool isRelaxedTag(const CXXRecordDecl *Tag) {
  const auto *Constant = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
  if (!Constant || Constant->getTemplateArgs().size() != 2)
    return false;
  const TemplateArgument &Value = Constant->getTemplateArgs()[1];
  const EnumDecl *Kinds = Value.getKind() == TemplateArgument::Integral
                              ? Value.getIntegralType()->getAsEnumDecl()
                              : nullptr;
  return Kinds &&
         any_of(Kinds->enumerators(), [&](const EnumConstantDecl *One) {
           return One->getName() == "relaxed" &&
                  APSInt::isSameValue(One->getInitVal(), Value.getAsIntegral());
         });
}

AtomicOperation atomicOperationOf(const FunctionDecl *F) {
  using A = AtomicOperation;
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  auto Has = [Name = identifierOf(F)](StringRef Part) {
    return Name.contains_insensitive(Part);
  };
  const A::Kind Does = Has("cas") || Has("compare")  ? A::CompareAndSwap
                       : Has("add")                  ? A::Add
                       : Has("inc")                  ? A::Increment
                       : Has("load")                 ? A::Load
                       : Has("store") || Has("exch") ? A::Store
                       : Has("wait")                 ? A::Wait
                                                     : A::Other;
  return {Does,
          Method ? !Has("fetch")
                 : Does == A::CompareAndSwap || Has("exch") || Has("load"),
          Method && identifierOf(Method->getParent()).contains("ref")};
}

bool isContainer(const CXXRecordDecl *Class) {
  return Class &&
         ((identifierOf(Class) == "device_vector" &&
           libraryOf(Class) == "thrust") ||
          (identifierOf(Class) == "Tensor" && libraryOf(Class) == "at"));
}

/// The container that \p E calls one of \p Methods on; null if it does not.
static const Expr *objectOf(const Expr *E, ArrayRef<StringRef> Methods) {
  const auto *Call = dyn_cast<CXXMemberCallExpr>(bare(E));
  const Expr *Object =
      Call ? Call->getImplicitObjectArgument()->IgnoreParenImpCasts() : nullptr;
  return Object && !Call->getNumArgs() && Object->isGLValue() &&
                 isContainer(Object->getType()->getAsCXXRecordDecl()) &&
                 is_contained(Methods, identifierOf(Call->getMethodDecl()))
             ? Object
             : nullptr;
}

ContainerCall containerCallOf(const CallExpr *Call) {
  using C = ContainerCall;
  auto Made = [](C::Kind Does, const Expr *Object) {
    return Object ? C{Does, Object} : C();
  };
  const StringRef Name = identifierOf(Call->getDirectCallee());
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Call);
  if (Name == "size" || Name == "numel")
    return Made(C::Count, objectOf(Call, Name));
  if (Name.ends_with("data_ptr"))
    return Made(C::Data, objectOf(Call, Name));
  if (Name == "get" && Member)
    return Made(C::Data,
                objectOf(Member->getImplicitObjectArgument(), {"data"}));
  if (Name == "raw_pointer_cast" && Call->getNumArgs() == 1)
    return Made(C::Data, objectOf(Call->getArg(0), {"data"}));
  if (Name.ends_with("_like") && Call->getNumArgs() &&
      Call->getArg(0)->isGLValue() &&
      is_contained({"at", "torch"}, libraryOf(Call->getDirectCallee())) &&
      isContainer(Call->getArg(0)->getType()->getAsCXXRecordDecl()))
    return {C::Like, Call->getArg(0)};
  return {};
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
