// A run of the user's own kernel that can confirm a finding.
#ifndef WARPLINT_COMPANION_PLAN_H
#define WARPLINT_COMPANION_PLAN_H

#include <string>
#include <vector>

namespace warplint {

struct Companion {
  /// Why there is none; the rest is then empty.
  std::string Skipped;
  /// "racecheck", "memcheck" or "timing", and what a tool's report must say.
  std::string Tool, Words;
  /// For tool/confirm/runner.cu, which describes the format.
  std::string Plan;
  /// Its block, grid and integer arguments, for people.
  std::string Launch;
  /// For each access, the lines of its statement and its file: "5 6 a.cu".
  std::vector<std::string> Places;
  /// Which of the settings name an argument.
  std::vector<std::string> Used;
};

} // namespace warplint

#endif // WARPLINT_COMPANION_PLAN_H
