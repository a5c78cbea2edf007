#include "domain/Variance.h"
#include "clang/AST/Decl.h"
#include "llvm/Support/ErrorHandling.h"
#include <algorithm>
#include <tuple>

namespace warplint {

llvm::StringRef nameOf(VarianceClass Class) {
  switch (Class) {
  case VarianceClass::Uniform:
    return "uniform";
  case VarianceClass::WarpUniform:
    return "warp-uniform";
  case VarianceClass::Edge:
    return "edge";
  case VarianceClass::Unknown:
    return "unknown";
  case VarianceClass::PerThread:
    return "per-thread";
  }
  llvm_unreachable("no such class");
}

VarianceClass Variance::classify() const {
  if (perThread())
    return VarianceClass::PerThread;
  if (!uniformIn(Warp))
    return Doubts >> Warp & 1 ? VarianceClass::Unknown : VarianceClass::Edge;
  return uniformIn(Block) ? VarianceClass::Uniform : VarianceClass::WarpUniform;
}

bool Variance::join(const Variance &Other) {
  // The explanation follows the side that varies most. A narrower scope is a
  // larger number, since it includes the wider ones.
  auto Rank = [](const Variance &V) {
    return std::tuple(V.Varies & scopesFrom(Warp) & ~scopesFrom(Grid),
                      V.DependsOn, V.Doubts, V.Varies);
  };
  auto Before =
      std::tuple(Varies, Doubts, DependsOn, Uses & (OtherThreads | WarpPlace));
  if (!Why || (Other.Why && Rank(Other) > Rank(*this)))
    Why = Other.Why;
  Uses = mix(Uses, DependsOn, Other.Uses, Other.DependsOn);
  Varies |= Other.Varies;
  Doubts |= Other.Doubts;
  DependsOn = std::max(DependsOn, Other.DependsOn);
  return Before != std::tuple(Varies, Doubts, DependsOn,
                              Uses & (OtherThreads | WarpPlace));
}

static std::string describe(const Step &S) {
  std::string Name =
      S.Subject ? "'" + S.Subject->getNameAsString() + "'" : "the value";
  switch (S.What) {
  case Step::Origin:
  case Step::Opaque:
    return (S.Subject ? Name + " " : "") + S.Text.str();
  case Step::Assigned:
    return Name + " gets its value here";
  case Step::Passed:
    return Name + " is passed here";
  case Step::Loaded:
  case Step::Gathered:
    return Name + " is read here, at an address that varies";
  case Step::Chosen:
    return "the value depends on this condition";
  }
  llvm_unreachable("no such step");
}

std::vector<Note> explain(const Step *Why) {
  // A long chain keeps its start and its end.
  constexpr size_t Nearest = 3, Farthest = 2;
  std::vector<const Step *> Chain;
  llvm::DenseSet<clang::SourceLocation> Seen;
  for (; Why; Why = Why->Cause)
    if (Why->Loc.isValid() && (Seen.insert(Why->Loc).second || !Why->Cause))
      Chain.push_back(Why);
  // Where the value was chosen or loaded says more than how it travelled.
  size_t Kept = 0;
  for (size_t I = 0; I < Chain.size(); ++I)
    if (!I || I + 1 == Chain.size() ||
        Kept + Chain.size() - I <= Nearest + Farthest ||
        (Chain[I]->What != Step::Assigned && Chain[I]->What != Step::Passed))
      Chain[Kept++] = Chain[I];
  Chain.resize(Kept);
  if (Chain.size() > Nearest + Farthest)
    Chain.erase(Chain.begin() + Nearest, Chain.end() - Farthest);
  std::vector<Note> Notes;
  Notes.reserve(Chain.size());
  for (const Step *S : Chain)
    Notes.push_back({S->Loc, describe(*S)});
  return Notes;
}

} // namespace warplint
