#include "facts/ConstantReads.h"
#include "model/DeviceCode.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const Facts::Register<ConstantReadFacts> Registration;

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

void ConstantReadFacts::noteRead(const State &Now, const AccessEvent &Access,
                                 const Decl *Table) {
  const Variance Address = Now.varianceOf(Access.Pointer);
  if (!Address.variesIn(Warp)) {
    UniformReads[Table].add(Now, Now.frequency());
    return;
  }
  ConstantRead &Read = Reads[Access.At];
  Read.Table = cast<NamedDecl>(Table);
  Read.Address.join(Address);
  Read.Ways = std::max(Read.Ways, 1U << Access.Pointer.Varying.choiceBits());
  Read.Places.add(Now, Now.frequency());
  Read.OnlyAtBoundary &= isAtBoundary(Now);
  ByResult[Access.Data.recipe()] = Access.At;
}

} // namespace warplint
