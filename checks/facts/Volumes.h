// How much work the launches of each kernel are known to be.
#ifndef WARPLINT_FACTS_VOLUMES_H
#define WARPLINT_FACTS_VOLUMES_H

#include "facts/Facts.h"

namespace warplint {

struct Volume {
  /// Whether the block is known, and constants decide the rounds of each loop.
  bool IsCounted = false;
  /// The most that a launch has.
  double Warps = 0;
};

class VolumeFacts : public Observer {
public:
  Volume of(const clang::FunctionDecl *Root) const { return All.lookup(Root); }

private:
  void onLoop(const State &Now, const LoopEvent &Loop) override;
  void onCall(const State &Now, const CallEvent &Call) override;
  void onFinish(const State &Now) override;

  llvm::DenseMap<const clang::FunctionDecl *, Volume> All;
  /// For the current run.
  bool IsCounted = true;
};

} // namespace warplint

#endif // WARPLINT_FACTS_VOLUMES_H
