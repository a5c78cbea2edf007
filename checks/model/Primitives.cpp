#include "model/Primitives.h"
#include "model/DeviceCode.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace llvm;

namespace warplint {

using P = Primitive;

StringRef calleeName(const CallExpr *Call) {
  if (const auto *Lookup =
          dyn_cast<UnresolvedLookupExpr>(Call->getCallee()->IgnoreParens()))
    if (const IdentifierInfo *Name = Lookup->getName().getAsIdentifierInfo())
      return Name->getName();
  return identifierOf(Call->getDirectCallee());
}

/// An instruction that \p Threads threads have to run as one.
static PrimitiveCall alignedOver(unsigned Threads) {
  PrimitiveCall Result{P::PerThread, Warp, true, false, Threads};
  Result.NeedsAll = true;
  return Result;
}

static PrimitiveCall numberedBarrier(bool IsAligned) {
  PrimitiveCall Result{P::Barrier, Block, true};
  Result.IsNumbered = true;
  Result.IsUnaligned = !IsAligned;
  return Result;
}

static PrimitiveCall clusterBarrier(bool IsAligned) {
  PrimitiveCall Result{P::Barrier, Block, true};
  Result.SpansCluster = true;
  Result.IsUnaligned = !IsAligned;
  return Result;
}

/// The rules are those of the PTX ISA. `bar` is `barrier.aligned`, and
/// `.aligned` asks for a warp, or for a warp group in wgmma and setmaxnreg.
PrimitiveCall classifyInstruction(const Instruction &One) {
  const StringRef Opcode = One.opcode();
  if (Opcode == "bar" && One.has("warp"))
    return {P::Barrier, Warp, true, true};
  if (Opcode == "bar" || Opcode == "barrier") {
    const bool IsAligned = Opcode == "bar" || One.has("aligned");
    return One.has("cluster") ? clusterBarrier(IsAligned)
                              : numberedBarrier(IsAligned);
  }
  if (!One.has("sync"))
    return {};
  if (One.has("aligned"))
    return alignedOver(Opcode == "wgmma" || Opcode == "setmaxnreg"
                           ? 4 * warpSize()
                           : warpSize());
  const P Kind = StringSwitch<P>(Opcode)
                     .Case("shfl", One.has("up")     ? P::ShiftUp
                                   : One.has("down") ? P::ShiftDown
                                   : One.has("bfly") ? P::SwapLanes
                                                     : P::Broadcast)
                     .Case("vote", One.has("ballot") ? P::Ballot : P::Vote)
                     .Case("match", P::Match)
                     .Case("redux", P::Collective)
                     .Case("elect", P::Elect)
                     .Default(P::Opaque);
  return Kind == P::Opaque ? PrimitiveCall()
                           : PrimitiveCall{Kind, Warp, true, true};
}

/// The warp and block intrinsics, whose names are reserved.
static std::optional<PrimitiveCall> classifyIntrinsic(StringRef Name) {
  if (Name.starts_with("__syncthreads") || Name == "__warplint_syncthreads")
    return PrimitiveCall{Name.ends_with("syncthreads") ? P::Barrier
                                                       : P::Collective,
                         Block, true};
  if (Name == "__barrier_sync" || Name == "__barrier_sync_count")
    return numberedBarrier(/*IsAligned=*/false);
  if (Name.starts_with("__cluster_barrier_"))
    return clusterBarrier(/*IsAligned=*/false);
  if (Name.starts_with("__clusterRelativeBlock"))
    return PrimitiveCall{P::ClusterRank};
  if (Name == "__builtin_amdgcn_s_barrier")
    return PrimitiveCall{P::Barrier, Block, true};
  if (Name == "__builtin_amdgcn_wave_barrier")
    return PrimitiveCall{P::Barrier, Warp, true, false, warpSize()};
  if (Name == "__lane_id")
    return PrimitiveCall{P::ThreadRank, Warp, false, false, warpSize()};
  if (Name == "__activemask")
    return PrimitiveCall{P::ActiveMask, Warp};
  if (Name == "__syncwarp")
    return PrimitiveCall{P::Barrier, Warp, true, true};
  bool TakesMask = Name.consume_back("_sync");
  P Kind = StringSwitch<P>(Name)
               .Cases({"__ballot", "__ballot64"}, P::Ballot)
               .Cases({"__any", "__all", "__uni", "__match_all"}, P::Vote)
               .Case("__match_any", P::Match)
               .Case("__shfl", P::Broadcast)
               .Case("__shfl_up", P::ShiftUp)
               .Case("__shfl_down", P::ShiftDown)
               .Case("__shfl_xor", P::SwapLanes)
               .StartsWith("__reduce_", P::Collective)
               .Default(P::Opaque);
  if (Kind == P::Opaque)
    return std::nullopt;
  return PrimitiveCall{Kind, Warp, true, TakesMask};
}

static bool isAtomicFunction(StringRef Name) {
  return (Name.ltrim('_').starts_with("atomic") ||
          Name.starts_with("__nv_atomic") || Name.starts_with("__hip_atomic") ||
          Name.starts_with("unsafeAtomic") || Name.starts_with("safeAtomic") ||
          Name.starts_with("__sync_")) &&
         !Name.ends_with("_fence");
}

/// The standard functions that are known by name. \p Pure says whether the
/// overload in question is.
static PrimitiveCall classifyPlain(StringRef Name, bool Pure) {
  PrimitiveCall Result;
  Result.IsAtomic = isAtomicFunction(Name);
  const P Other = Pure ? P::Pure : P::Opaque;
  Result.Kind =
      StringSwitch<P>(Name)
          .Cases({"min", "umin", "llmin", "ullmin"}, Pure ? P::Min : Other)
          .Cases({"max", "umax", "llmax", "ullmax"}, Pure ? P::Max : Other)
          .Cases({"__mul24", "__umul24"}, P::Multiply)
          .Cases({"__nv_atomic_thread_fence", "atomic_thread_fence",
                  "atomic_signal_fence"},
                 P::PerThread)
          .Cases({"__ldg", "__ldca", "__ldcg", "__ldcs", "__ldlu"}, P::Load)
          .Cases({"__cvta_generic_to_shared", "__nvvm_get_smem_pointer"},
                 P::SharedOffset)
          .Cases({"__builtin_expect", "__builtin_assume_aligned"}, P::Identity)
          .Cases({"forward", "as_const", "launder"}, P::Identity)
          .Cases({"clock", "clock64", "malloc", "__ldcv", "alloca"},
                 P::PerThread)
          .StartsWith("curand", P::PerThread)
          .StartsWith("hiprand", P::PerThread)
          .StartsWith("rocrand", P::PerThread)
          .StartsWith("__builtin_amdgcn_", P::Opaque)
          .StartsWith("__ockl_", P::Opaque)
          .StartsWith("__hip_ds_", P::Opaque)
          .StartsWith("__hip_move_dpp", P::Opaque)
          .StartsWith("__lanemask_", P::PerThread)
          .StartsWith("hip", P::Opaque)
          .StartsWith("__nvvm_", P::Opaque)
          .StartsWith("__cluster", P::Opaque)
          .StartsWith("cuda", P::Opaque)
          .Default(Result.IsAtomic ? P::PerThread : Other);
  return Result;
}

/// The class of the object of a member call, or else of the first argument.
static const CXXRecordDecl *subjectOf(const CallExpr *Call) {
  const Expr *Subject = Call->getNumArgs() ? Call->getArg(0) : nullptr;
  if (const auto *Member =
          dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParenImpCasts()))
    Subject = Member->getBase();
  else if (const auto *Method =
               dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee()))
    return Method->getParent();
  if (!Subject)
    return nullptr;
  QualType Type = Subject->IgnoreParenImpCasts()->getType();
  return Type->isPointerType() ? Type->getPointeeCXXRecordDecl()
                               : Type->getAsCXXRecordDecl();
}

/// The size of the tile that \p Tile was cut from; zero for a block. None if
/// its type has lost that, and the file makes such tiles from other tiles.
static std::optional<unsigned> parentSize(const CXXRecordDecl *Tile) {
  auto ParentOf = [](const ClassTemplateSpecializationDecl *One) {
    const TemplateArgument &Last = One->getTemplateArgs().asArray().back();
    return Last.getKind() == TemplateArgument::Type
               ? Last.getAsType()->getAsCXXRecordDecl()
               : nullptr;
  };
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Tile);
  if (!Instance)
    return std::nullopt;
  if (const CXXRecordDecl *Parent = ParentOf(Instance))
    return templateNumber(Parent, 0).value_or(0);
  for (const auto *Other :
       Instance->getSpecializedTemplate()->specializations())
    if (templateNumber(Other, 0) == templateNumber(Tile, 0) &&
        ParentOf(Other) && templateNumber(ParentOf(Other), 0))
      return std::nullopt;
  return 0;
}

PrimitiveCall classifyGroup(const CXXRecordDecl *Class) {
  PrimitiveCall Result;
  const StringRef Group = identifierOf(Class);
  if (Group == "thread_block") {
    Result.Group = Block;
  } else if (Group == "grid_group") {
    Result.Group = Grid;
  } else if (Group == "thread_block_tile") {
    Result.TileSize = templateNumber(Class, 0).value_or(0);
    if (Result.TileSize >= warpSize())
      Result.Group = Warp;
  }
  return Result;
}

static PrimitiveCall classifyGroupCall(const CallExpr *Call, StringRef Name) {
  const CXXRecordDecl *Class = subjectOf(Call);
  if (identifierOf(Class) == "cluster_group") {
    if (Name == "sync" || Name.starts_with("barrier_"))
      return clusterBarrier(/*IsAligned=*/false);
    if (Name == "block_rank" || Name == "block_index")
      return {P::ClusterRank};
  }
  PrimitiveCall Result = classifyGroup(Class);
  Result.NeedsGroup = identifierOf(Class) == "thread_group";
  Result.Kind = StringSwitch<P>(Name)
                    .StartsWith("this_", P::MakeGroup)
                    .Case("tiled_partition", P::MakeGroup)
                    .Cases({"sync", "wait", "wait_prior"}, P::Barrier)
                    .Case("thread_rank", P::ThreadRank)
                    .Case("thread_index", P::ThreadIndex)
                    .Case("meta_group_rank", P::GroupRank)
                    .Cases({"size", "num_threads"}, P::GroupSize)
                    .Cases({"meta_group_size", "group_index", "group_dim",
                            "dim_threads", "block_rank", "block_index",
                            "num_blocks", "dim_blocks", "is_valid"},
                           P::BlockProperty)
                    .Case("ballot", P::Ballot)
                    .Cases({"any", "all", "match_all"}, P::Vote)
                    .Case("shfl", P::Broadcast)
                    .Case("shfl_up", P::ShiftUp)
                    .Case("shfl_down", P::ShiftDown)
                    .Case("shfl_xor", P::SwapLanes)
                    .Case("reduce", P::Collective)
                    .Cases({"inclusive_scan", "exclusive_scan", "match_any"},
                           P::PerThread)
                    .Default(P::Opaque);
  if (Result.Kind == P::GroupRank && Result.TileSize) {
    const std::optional<unsigned> Parent = parentSize(Class);
    Result.Kind = Parent ? P::GroupRank : P::Opaque;
    Result.ParentSize = Parent.value_or(0);
  }
  Result.Synchronizes =
      is_contained({P::Barrier, P::Ballot, P::Vote, P::Broadcast, P::ShiftUp,
                    P::ShiftDown, P::SwapLanes, P::Collective, P::PerThread},
                   Result.Kind);
  return Result;
}

PrimitiveCall classifyCall(const CallExpr *Call) {
  StringRef Name = calleeName(Call);
  if (auto Intrinsic = classifyIntrinsic(Name))
    return *Intrinsic;
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee) {
    const auto *Lookup =
        dyn_cast<UnresolvedLookupExpr>(Call->getCallee()->IgnoreParens());
    if (!Lookup || !Lookup->getNumDecls() ||
        !all_of(Lookup->decls(), isStandard))
      return {};
    // Without the types, one overload has to speak for the others.
    return classifyPlain(Name, any_of(Lookup->decls(), [](const NamedDecl *D) {
                           const auto *F =
                               D->getUnderlyingDecl()->getAsFunction();
                           return F && isPure(F);
                         }));
  }
  StringRef Library = libraryOf(Callee);
  if (Library == "cooperative_groups")
    return classifyGroupCall(Call, Name);
  if (Library == "cub" && isLibrary(Callee))
    return classifyCub(Callee, Name);
  if (Library == "nvcuda")
    return Name.ends_with("_sync") ? alignedOver(warpSize())
                                   : PrimitiveCall{P::PerThread};
  if (!isStandard(Callee))
    return {};
  if (isAccessor(Callee))
    return {P::Accessor};
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee)) {
    if (identifierOf(Method->getParent()).contains("atomic"))
      return {P::PerThread, std::nullopt, false, false, 0, /*IsAtomic=*/true};
    return {isPure(Callee) ? P::Pure : P::Opaque};
  }
  if (Name == "move" && Call->getNumArgs() == 1)
    return {P::Identity};
  return classifyPlain(Name, isPure(Callee));
}

unsigned sourceLane(Primitive Kind, unsigned Lane, int64_t Operand,
                    unsigned Width) {
  const unsigned First = Lane & ~(Width - 1), Bits = Operand & (warpSize() - 1);
  if (Kind == P::Broadcast)
    return First | (Bits & (Width - 1));
  if (Kind == P::ShiftUp)
    return Lane >= First + Bits ? Lane - Bits : Lane;
  const unsigned Source = Kind == P::ShiftDown ? Lane + Bits : Lane ^ Bits;
  return Source < First + Width ? Source : Lane;
}

RuntimeCall classifyRuntimeCall(const CallExpr *Call) {
  using R = RuntimeCall;
  StringRef Name = identifierOf(Call->getDirectCallee());
  if (!Name.consume_front("cuda") && !Name.consume_front("hip"))
    return R::Other;
  if (Name == "DeviceGetAttribute" && Call->getNumArgs() > 1)
    if (const auto *Asked =
            dyn_cast<DeclRefExpr>(Call->getArg(1)->IgnoreParenImpCasts()))
      return isa<EnumConstantDecl>(Asked->getDecl()) &&
                     identifierOf(Asked->getDecl()).ends_with("WarpSize")
                 ? R::WarpSizeQuery
                 : R::Other;
  // With a stream for each thread, macros add this.
  Name.consume_back("_ptsz");
  const auto [Kind, Arguments] =
      StringSwitch<std::pair<R, unsigned>>(Name)
          .Cases({"Malloc", "MallocManaged", "MallocAsync", "MallocHost",
                  "HostAlloc", "HostMalloc"},
                 {R::Allocation, 2})
          .Cases({"LaunchKernel", "LaunchCooperativeKernel"},
                 {R::PackedLaunch, 4})
          .Case("LaunchKernelGGL", {R::ListedLaunch, 5})
          .Case("LaunchKernelExC", {R::ConfiguredPackedLaunch, 3})
          .Case("LaunchKernelEx", {R::ConfiguredLaunch, 2})
          .Case("FuncSetAttribute", {R::Configuration, 1})
          .StartsWith("Func", {R::Query, 1})
          .StartsWith("Occupancy", {R::Query, 1})
          .Default({R::Other, 0});
  return Call->getNumArgs() >= Arguments ? Kind : R::Other;
}

bool isTrap(const FunctionDecl *F) {
  return F && (F->isNoReturn() ||
               is_contained({"__trap", "__assert_fail", "__assertfail"},
                            identifierOf(F)));
}

bool statesAssumption(const CallExpr *Call) {
  return is_contained({"__builtin_assume", "__assume"}, calleeName(Call));
}

bool statesFact(const Stmt *S) {
  if (const auto *Attributed = dyn_cast<AttributedStmt>(S))
    return hasSpecificAttr<CXXAssumeAttr>(Attributed->getAttrs());
  const auto *Call = dyn_cast<CallExpr>(S);
  return Call && (statesAssumption(Call) || isTrap(Call->getDirectCallee()));
}

/// Starts in the callees of \p Call, or else in \p Body.
static bool reachesCollective(const CallExpr *Call, const Stmt *Body) {
  SmallSetVector<const Stmt *, 8> Code;
  bool May = false;
  auto Enter = [&](const CallExpr *Inner) {
    SmallVector<const NamedDecl *> Callees;
    if (const FunctionDecl *Direct = Inner->getDirectCallee())
      Callees.push_back(Direct);
    else if (const auto *Overloads =
                 dyn_cast<OverloadExpr>(Inner->getCallee()->IgnoreParens()))
      append_range(Callees, Overloads->decls());
    for (const NamedDecl *D : Callees) {
      const FunctionDecl *F = D->getUnderlyingDecl()->getAsFunction();
      if (!F || !isFollowed(F))
        continue;
      const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
      if (const Stmt *Body = (Pattern ? Pattern : F)->getBody())
        Code.insert(Body);
      else
        May |= !F->isDefaulted() && !isStandard(F);
    }
  };
  if (Call)
    Enter(Call);
  else
    Code.insert(Body);
  for (size_t I = 0; I < Code.size() && !May; ++I)
    walk(Code[I], [&](const Stmt *S) {
      if (const auto *Inner = dyn_cast<CallExpr>(S)) {
        May |= classifyCall(Inner).Synchronizes;
        Enter(Inner);
      }
      if (const auto *Asm = dyn_cast<GCCAsmStmt>(S))
        May |= StringRef(Asm->getAsmString()).contains("sync");
      return !May;
    });
  return May;
}

bool mayWait(const FunctionDecl *Callee, P Kind) {
  if (!Callee)
    return true;
  if (Kind != P::Opaque)
    return false;
  if (followedDefinition(Callee))
    return maySynchronize(followedDefinition(Callee));
  const StringRef Name = identifierOf(Callee);
  return !isStandard(Callee) || libraryOf(Callee) == "cuda" ||
         mentionsUserClass(Callee) || Name.contains("bar") ||
         Name.contains("sync") || Name.contains("pipeline");
}

bool mayCombineThreads(const CallExpr *Call) {
  return reachesCollective(Call, nullptr);
}

bool maySynchronize(const FunctionDecl *F) {
  return reachesCollective(nullptr, F->getBody());
}

} // namespace warplint
