#include "driver/Schedule.h"
#include "driver/IncludeGraph.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "worker/Prefix.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

/// Precompiling a prefix can pay once MinSharers files use it, and always does
/// from EnoughSharers on.
constexpr unsigned MinSharers = 3, EnoughSharers = 6;

/// Empty for what a worker would refuse to read.
static std::string textOf(const std::string &Path, const Overlay &Texts) {
  if (auto Unsaved = Texts.find(Path); Unsaved != Texts.end())
    return Unsaved->second;
  return readSource(Path).value_or("");
}

/// Gives each job's standard headers one order, the most used first.
static void rankHeaders(ArrayRef<Job *> Jobs, TextReader Read) {
  StringMap<int> Users;
  for (Job *J : Jobs) {
    J->HeaderOrder = standardHeaders(*J, Read);
    for (const std::string &Header : J->HeaderOrder)
      ++Users[Header];
  }
  for (Job *J : Jobs)
    sort(J->HeaderOrder, [&](StringRef A, StringRef B) {
      return std::pair(-Users[A], A) < std::pair(-Users[B], B);
    });
}

void choosePrefixes(ArrayRef<Job *> Jobs, const Cache &Store,
                    const Overlay &Texts) {
  auto Read = [&](const std::string &Path) { return textOf(Path, Texts); };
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
    const auto *Plain = find_if(
        Worthy, [&, &Own = Own](int64_t Index) { return Own[Index].IsPlain; });
    if (Plain != Worthy.begin() && Plain != Worthy.end())
      J->Precompile.push_back(*Plain);
  }
}

namespace {

/// Guesses a job's length from the size of its file and the headers beside it.
class DurationEstimator {
public:
  explicit DurationEstimator(const Overlay &Texts) : Texts(Texts) {}

  uint64_t of(const std::string &File) {
    constexpr uint64_t TemplateLibrary = 1 << 20;
    SetVector<StringRef> Reached;
    Reached.insert(File);
    uint64_t Length = 0;
    bool UsesLibrary = false;
    for (size_t I = 0; I < Reached.size(); ++I) {
      const Outline &Part = outline(Reached[I].str());
      Length += Part.Size;
      UsesLibrary |= Part.UsesLibrary;
      Reached.insert_range(Part.Headers);
    }
    return Length + UsesLibrary * TemplateLibrary;
  }

private:
  struct Outline {
    uint64_t Size = 0;
    bool UsesLibrary = false;
    std::vector<std::string> Headers;
  };

  const Outline &outline(const std::string &Path) {
    auto [Entry, New] = Outlines.try_emplace(Path);
    Outline &Result = Entry->second;
    const std::string Text = New ? textOf(Path, Texts) : "";
    Result.Size += Text.size();
    for (const std::string &Written : includesIn(Text)) {
      StringRef Name = Written;
      Result.UsesLibrary |=
          Name.starts_with("<thrust/") || Name.starts_with("<cub/");
      if (Name.consume_front("\""))
        Result.Headers.push_back(
            canonicalPath(Name, sys::path::parent_path(Path)));
    }
    return Result;
  }

  const Overlay &Texts;
  StringMap<Outline> Outlines;
};

} // namespace

void sortLongestFirst(std::vector<Job *> &Jobs, const Overlay &Texts) {
  if (Jobs.size() < 2)
    return;
  DurationEstimator Guess(Texts);
  DenseMap<const Job *, uint64_t> Length;
  for (const Job *J : Jobs)
    Length[J] = Guess.of(J->File);
  stable_sort(
      Jobs, [&](const Job *A, const Job *B) { return Length[A] > Length[B]; });
}

} // namespace warplint
