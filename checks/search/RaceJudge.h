// What a race in shared memory assumes. Its witness stands, but a scenario can
// be a launch that the kernel was not written for, and others like it tell
// that.
#ifndef WARPLINT_SEARCH_RACEJUDGE_H
#define WARPLINT_SEARCH_RACEJUDGE_H

#include "search/Trials.h"

namespace warplint {

class RaceJudge {
public:
  explicit RaceJudge(Trials &Runs);
  ~RaceJudge();
  RaceJudge(const RaceJudge &) = delete;
  RaceJudge &operator=(const RaceJudge &) = delete;

  /// Empty if \p One needs nothing but what the code admits.
  std::string about(const Trial &Made, const simulation::Conflict &One);

private:
  class Footprints;
  const Footprints &footprintsOf(const Trial &Made);
  /// Those of \p Other, if it runs both accesses between the same two barriers
  /// and they do not meet.
  const Footprints *avoidedIn(const Scenario &Other, const Trial &Made,
                              const simulation::Conflict &One);
  bool needsLargeData(const Trial &Made, const simulation::Conflict &One);
  llvm::StringRef aboutData(const Trial &Made, const simulation::Conflict &One);
  std::string aboutBlock(const Trial &Made, const simulation::Conflict &One);
  std::string aboutSizes(const Trial &Made, const simulation::Conflict &One);

  Trials &Runs;
  const LaunchSpace &Space;
  std::map<const Trial *, std::unique_ptr<Footprints>> Known;
  /// Whether the rows of a guessed block write over each other.
  bool IsTooWide = false;
};

} // namespace warplint

#endif // WARPLINT_SEARCH_RACEJUDGE_H
