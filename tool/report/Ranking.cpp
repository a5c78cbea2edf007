#include "report/Ranking.h"
#include "verdict/Verdict.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace warplint {

bool outranks(const Reported &A, const Reported &B) {
  auto Rank = [](const Reported &One) {
    const Impact Gain = One.Gain.value_or(Impact());
    // What a profile has seen run comes before what it has not, and a kernel's
    // finding before one in code that nothing calls.
    return std::tuple(One.IsWarning, One.IsWarning && One.isBug(),
                      Gain.IsMeasured, !One.Kernels.empty(),
                      Gain.Share * (Gain.IsMeasured ? Gain.KernelShare : 1));
  };
  return Rank(A) > Rank(B);
}

void sortByImpact(std::vector<Reported> &Findings) {
  stable_sort(Findings, outranks);
}

std::vector<Group> groupsOf(ArrayRef<Reported> Findings) {
  std::vector<Group> Groups;
  StringMap<size_t> Positions;
  for (const Reported &One : Findings) {
    const size_t Position =
        One.Group.empty()
            ? Groups.size()
            : Positions.try_emplace(One.Group, Groups.size()).first->second;
    if (Position == Groups.size())
      Groups.emplace_back();
    Groups[Position].push_back(&One);
  }
  for (Group &Own : Groups) {
    const auto Best =
        min_element(Own, [](const Reported *A, const Reported *B) {
          return outranks(*A, *B);
        });
    std::rotate(Own.begin(), Best, Best + 1);
  }
  sort(Groups, [](const Group &A, const Group &B) { return A[0] < B[0]; });
  return Groups;
}

bool isMinor(const Reported &One) {
  return !One.IsWarning && One.Gain && One.Gain->Share < WorthwhileShare &&
         is_contained({"warp-uncoalesced-access", "warp-bank-conflict",
                       "warp-local-array", "warp-contended-atomic"},
                      One.Check);
}

} // namespace warplint
