// The warp primitives whose mask does not match the lanes that arrive.
#ifndef WARPLINT_FACTS_MASKS_H
#define WARPLINT_FACTS_MASKS_H

#include "facts/Absences.h"

namespace warplint {

class MaskFacts : public CollectiveFacts {
  void onCollective(const State &Now, const CollectiveEvent &Event) override;
  void onAccess(const State &Now, const AccessEvent &Access) override;
  void conclude(const Suspect &Call, const Absence &Worst) override;

  bool omitsCaller(const State &Now, const LaneTable &Named, SyncFault Fault);
  void checkTakenMask(const State &Now, const CollectiveEvent &Event,
                      Suspect Call);

  /// The start of a fault for each shuffle, should its result be undefined.
  llvm::DenseMap<const clang::Stmt *, SyncFault> Shuffles;
};

} // namespace warplint

#endif // WARPLINT_FACTS_MASKS_H
