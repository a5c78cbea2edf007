#include "cost/Workload.h"
#include "facts/Accesses.h"
#include "facts/Loops.h"
#include "facts/Volumes.h"
#include "model/DeviceCode.h"
#include "verdict/Verdict.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint {

Workload::Workload(const Facts &Known, const DeviceCode &Code)
    : Known(Known), Code(Code), Typical(Known, CostModel::Typical),
      Sparse(Known, CostModel::Sparse), Common(Known, CostModel::Common),
      WithMemory(Known, /*CountsMemory=*/true, CostModel::Typical) {}

SmallVector<const FunctionDecl *>
Workload::rootsOf(const FunctionDecl *F) const {
  const auto &Entries = Known.get<OddsFacts>().Entries;
  const auto Found = Entries.find(F);
  if (Found == Entries.end())
    return {};
  return to_vector_of<const FunctionDecl *>(make_first_range(Found->second));
}

double Workload::runs(Scenario &Guess, const FunctionDecl *Root,
                      const FunctionDecl *In, const Stmt *S) {
  if (Guess.Counted.insert(In).second)
    walk(In, [&](const Stmt *Parent) {
      const float Own = Guess.Runs.lookup_or(Parent, 1);
      const LoopFact *Loop = Known.get<LoopFacts>().of(Parent);
      for (const Stmt *Child : Parent->children())
        if (Child)
          Guess.Runs[Child] =
              Own * float(Loop ? Loop->Likely
                               : Guess.Arithmetic.oddsOf(Parent, Child));
      return true;
    });
  // The entry that is made here also ends a recursion.
  if (Guess.Calls.try_emplace({Root, In}, 0).second) {
    double Sum = In == Root;
    for (const auto &[Caller, Call] :
         Known.get<OddsFacts>().Entries.at(In).lookup(Root))
      Sum += runs(Guess, Root, Caller, Call);
    Guess.Calls[{Root, In}] = Sum;
  }
  return Guess.Calls[{Root, In}] * Guess.Runs.lookup_or(S, 1);
}

Traffic Workload::total(Scenario &Guess, const FunctionDecl *Root) {
  Traffic All = Known.get<AccessFacts>().totalOf(Root);
  All.Instructions = Guess.Arithmetic.cost(Root);
  // A library loads a functor's elements, and stores what it returns.
  if (!isKernel(Root)) {
    const ASTContext &Ctx = Root->getASTContext();
    uint64_t Bytes = bytesOf(Root->getReturnType(), Ctx);
    for (const ParmVarDecl *One : Root->parameters())
      Bytes += bytesOf(One->getType().getNonReferenceType(), Ctx);
    All.Global =
        std::max(All.Global,
                 MemoryCycles * double(std::min<uint64_t>(Bytes, SectorBytes)));
  }
  return All;
}

double Workload::share(const Saving &Mended) {
  double Most = 0;
  for (Scenario *Guess : {&Typical, &Sparse}) {
    Traffic All = Mended.Total;
    All.Instructions = total(*Guess, Mended.Root).Instructions;
    Most = std::max(Most, All.shareOf(Mended.Saved));
  }
  return Most;
}

double Workload::share(ArrayRef<Part> Parts, bool IsExtra,
                       const FunctionDecl *Within) {
  const auto Wanted = rootsOf(Within);
  double Most = 0;
  for (Scenario *Guess : {&Typical, &Sparse}) {
    SmallDenseMap<const FunctionDecl *, Traffic> Saved;
    for (const Part &One : Parts)
      for (const FunctionDecl *Root : rootsOf(One.In))
        if (!Within || is_contained(Wanted, Root))
          Saved[Root] += One.Each * runs(*Guess, Root, One.In, One.At);
    for (const auto &[Root, Own] : Saved) {
      Traffic All = total(*Guess, Root);
      if (IsExtra)
        All += Own;
      Most = std::max(Most, All.shareOf(Own));
    }
  }
  return Most;
}

double Workload::partOf(const FunctionDecl *In, const Stmt *S) {
  double Most = 0;
  for (const FunctionDecl *Root : rootsOf(In))
    Most = std::max(Most, runs(Typical, Root, In, S) * WithMemory.cost(S) /
                              std::max(WithMemory.cost(Root), 1U));
  return std::min(Most, 1.);
}

bool Workload::isRare(const FunctionDecl *In, const Stmt *S) {
  const auto Roots = rootsOf(In);
  return !Roots.empty() && all_of(Roots, [&](const FunctionDecl *Root) {
    return runs(Common, Root, In, S) == 0;
  });
}

bool Workload::knowsSizes(const FunctionDecl *F) const {
  const auto Roots = rootsOf(F);
  return !Roots.empty() && all_of(Roots, [&](const FunctionDecl *Root) {
    return Known.get<VolumeFacts>().of(Root).IsCounted;
  });
}

bool Workload::isTiny(const FunctionDecl *F, double Extra) {
  // About a microsecond, on a single multiprocessor.
  constexpr double LaunchCycles = 2000;
  return knowsSizes(F) && all_of(rootsOf(F), [&](const FunctionDecl *Root) {
           return Known.get<VolumeFacts>().of(Root).Warps *
                      total(Typical, Root).cycles() <
                  LaunchCycles * (1 - Extra);
         });
}

size_t Workload::lengthOf(const FunctionDecl *Root) {
  // Of a library's collective, only the operator shows.
  const bool IsPart = isa<CXXMethodDecl>(Root) &&
                      Code.info(Root).AddressTaken &&
                      !Code.kernelsAbove(Root).empty();
  auto [Length, IsNew] = Lengths.try_emplace(Root, IsPart ? ShortKernel : 0);
  if (IsNew)
    for (const FunctionDecl *F : Code.reachableFrom(Root))
      Length->second += Code.info(F).Size;
  return Length->second;
}

size_t Workload::kernelLength(const FunctionDecl *F) {
  const auto Each = map_to_vector(
      rootsOf(F), [&](const FunctionDecl *Root) { return lengthOf(Root); });
  return Each.empty() ? 0 : *min_element(Each);
}

} // namespace warplint
