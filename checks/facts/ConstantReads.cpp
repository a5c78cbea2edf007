#include "facts/ConstantReads.h"
#include "facts/Choice.h"
#include "model/DeviceCode.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const Facts::Register<ConstantReadFacts> ConstantReadEntry;

static bool isAtBoundary(const State &Now) {
  bool Found = false;
  Now.forEachFact([&](const Comparison &Test, bool Outcome, const Guard &G) {
    Found |= Test.IsEquality && Outcome && G.Gate.variesIn(Grid) &&
             !G.Gate.perThread();
  });
  return Found;
}

void ConstantReadFacts::noteStaging(const AccessEvent &Write) {
  if (const auto Read = ByResult.find(Write.Data.recipe());
      Read != ByResult.end() && Write.address().Space == MemorySpace::Shared)
    Reads[Read->second].IsStaged = true;
}

void ConstantReadFacts::onAccess(const State &Now, const AccessEvent &Access) {
  if (Access.What != AccessEvent::Read) {
    if (!ByResult.empty())
      noteStaging(Access);
    return;
  }
  for (const Place &P : Access.Pointer.places())
    if (P.Where == Place::Global && isConstantMemory(P.Decl))
      noteRead(Now, Access, P.Decl);
}

void ConstantReadFacts::onLocalAccess(const State &Now,
                                      const AccessEvent &Access) {
  for (const Place &P : Access.Pointer.places())
    if (Access.What == AccessEvent::Read && !Access.Pointer.uniformIn(Warp) &&
        isKernelParameter(P.Decl))
      noteRead(Now, Access, P.Decl);
}

/// The most addresses in one warp, if the threads' ranks alone tell them apart.
static unsigned addressesByRank(const LaneForm &Where,
                                const BlockShape &Shape) {
  if (any_of(Where.terms(), [](const Term &T) {
        return !all_of(T.Symbols,
                       [](const Symbol &S) { return S.uniformIn(Warp); });
      }))
    return warpSize();
  unsigned Most = 0;
  for (unsigned First = 0; First < Shape.mostThreads(); First += warpSize()) {
    SmallDenseSet<uint64_t, MostLanes> Seen;
    for (const unsigned Rank :
         seq(First, std::min(First + warpSize(), Shape.mostThreads()))) {
      uint64_t Digest = 0;
      for (const Term &T : Where.terms())
        Digest = numberOf(Digest, T.Factor[Rank]);
      Seen.insert(Digest);
    }
    Most = std::max(Most, Seen.size());
  }
  return Most;
}

void ConstantReadFacts::noteRead(const State &Now, const AccessEvent &Access,
                                 const Decl *Table) {
  const Variance Address = Now.varianceOf(Access.Pointer);
  if (!Address.variesIn(Warp)) {
    UniformReads[Table].add(Now, Now.frequency());
    return;
  }
  const auto [At, In] = placeOfChoice(Access.At, Now.Stack);
  ConstantRead &Read = Reads[At];
  Read.Table = cast<NamedDecl>(Table);
  Read.In = In.back().Function;
  Read.Address.join(Address);
  const LaneForm Where = Access.Pointer.form();
  Read.Ways =
      std::max(Read.Ways,
               std::min(1U << Access.Pointer.Varying.choiceBits(),
                        Access.Pointer.Form ? addressesByRank(Where, Now.Shape)
                                            : warpSize()));
  Read.IsByKind =
      Address.DependsOn == Dependence::Data &&
      (!Access.Pointer.Form || any_of(Where.terms(), [](const Term &T) {
        return any_of(T.Symbols, [](const Symbol &S) {
          return !S.uniformIn(Warp) && S.Hi > UINT16_MAX;
        });
      }));
  Read.Places.add(Now, Now.frequency());
  Read.OnlyAtBoundary &= isAtBoundary(Now);
  ByResult[Access.Data.recipe()] = At;
}

} // namespace warplint
