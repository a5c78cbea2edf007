#include "driver/Schedule.h"
#include "driver/IncludeGraph.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "worker/Prefix.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace warplint {

/// Precompiling a prefix can pay once MinSharers files use it, and always does
/// from EnoughSharers on.
constexpr unsigned MinSharers = 3, EnoughSharers = 6;

/// Gives each job's standard headers one order: the most used first, but before
/// those the cooperative groups, which take longer than all the rest.
static void rankHeaders(ArrayRef<Job *> Jobs, TextReader Read) {
  StringMap<int> Users;
  for (Job *J : Jobs) {
    J->HeaderOrder = standardHeaders(*J, Read);
    for (const std::string &Header : J->HeaderOrder)
      ++Users[Header];
  }
  auto RankOf = [&](StringRef Header) {
    return std::tuple(!Header.starts_with("<cooperative_groups"),
                      -Users[Header], Header);
  };
  for (Job *J : Jobs)
    sort(J->HeaderOrder,
         [&](StringRef A, StringRef B) { return RankOf(A) < RankOf(B); });
}

/// All that \p File includes from beside it, and whether one of the
/// rest is of a library whose instantiations take most of a parse.
static std::pair<StringSet<>, bool> headersOf(const std::string &File,
                                              IncludeGraph &Graph) {
  constexpr StringLiteral Libraries[] = {"thrust/",  "cub/",   "cute/",
                                         "cutlass/", "torch/", "ATen/",
                                         "Kokkos_",  "RAJA/",  "AMReX"};
  bool UsesLibrary = false;
  StringSet<> Headers = Graph.transitiveIncludes(File, {}, [&](StringRef Name) {
    UsesLibrary |= any_of(Libraries, [&](StringRef Start) {
      return Name.drop_front().starts_with(Start);
    });
    return "";
  });
  return {std::move(Headers), UsesLibrary};
}

void choosePrefixes(ArrayRef<Job *> Jobs, const Cache &Store,
                    const Overlay &Texts, bool HasSpareCore) {
  StringMap<const Job *> Embedded;
  for (const Job *J : Jobs)
    if (J->OwnText)
      Embedded[J->File] = J;
  auto Read = [&](const std::string &Path) {
    const Job *Own = Embedded.lookup(Path);
    return (Own ? Own->OwnText : currentText(Texts, Path)).value_or("");
  };
  const bool Edited = Jobs.size() < MinSharers;
  if (!Edited)
    rankHeaders(Jobs, Read);
  struct Candidate {
    std::string Key;
    bool IsPlain;
  };
  std::vector<std::vector<Candidate>> Candidates(Jobs.size());
  StringMap<unsigned> Users;
  for (auto [J, Own] : zip(Jobs, Candidates))
    for (const Prefix &Start : prefixesOf(*J, Read)) {
      Own.push_back({Start.key(*J), Start.isPlain()});
      ++Users[Own.back().Key];
    }
  for (auto [J, Own] : zip(Jobs, Candidates)) {
    SmallVector<int64_t> Worthy;
    unsigned Most = 0;
    for (auto [Index, Start] : enumerate(Own)) {
      // A few files keep to a prefix that many more share: the rest is little.
      if (Edited ||
          Users[Start.Key] >= std::clamp(Most / 4, MinSharers, EnoughSharers) ||
          sys::fs::exists(Store.pathOf(Start.Key)))
        Worthy.insert(Worthy.begin(), int64_t(Index));
      Most = std::max(Most, Users[Start.Key]);
    }
    if (Worthy.empty())
      continue;
    J->IsBeingEdited = Edited;
    J->Precompile = {Worthy.front()};
    // EarlierText needs the prefix at once, and has a better use for the core.
    IncludeGraph Graph(Texts);
    J->PrecompilesAside =
        HasSpareCore &&
        (sys::fs::exists(Store.pathOf(Own[Worthy.front()].Key)) ||
         !headersOf(J->File, Graph).second);
    const auto *Plain = find_if(
        Worthy, [&, &Own = Own](int64_t Index) { return Own[Index].IsPlain; });
    if (Plain != Worthy.begin() && Plain != Worthy.end())
      J->Precompile.push_back(*Plain);
  }
}

/// Guesses a job's length from the size of its file and the headers beside it.
static uint64_t lengthOf(const std::string &File, IncludeGraph &Graph) {
  constexpr uint64_t TemplateLibrary = 1 << 20;
  const auto [Headers, UsesLibrary] = headersOf(File, Graph);
  return sum_of(map_range(Headers.keys(), fileSize), fileSize(File)) +
         UsesLibrary * TemplateLibrary;
}

void sortLongestFirst(std::vector<Job *> &Jobs, const Overlay &Texts) {
  if (Jobs.size() < 2)
    return;
  IncludeGraph Graph(Texts);
  DenseMap<const Job *, uint64_t> Length;
  for (const Job *J : Jobs)
    Length[J] = lengthOf(J->File, Graph);
  stable_sort(
      Jobs, [&](const Job *A, const Job *B) { return Length[A] > Length[B]; });
}

} // namespace warplint
