#include "facts/Volumes.h"
#include "model/DeviceCode.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const Facts::Register<VolumeFacts> VolumeEntry;

void VolumeFacts::onLoop(const State &, const LoopEvent &Loop) {
  IsCounted &= Loop.IsCounted;
}

void VolumeFacts::onCall(const State &, const CallEvent &Call) {
  IsCounted &= !Call.IsOpaque || !Call.Call;
}

void VolumeFacts::onFinish(const State &Now) {
  double Warps = divideCeil(Now.Shape.mostThreads(), warpSize());
  for (const ValueRange &Blocks : Now.GridSize)
    Warps *= double(std::max<int64_t>(Blocks.Hi, 1));
  Volume &Own = All.try_emplace(Now.Root, Volume{true}).first->second;
  Own.IsCounted &= std::exchange(IsCounted, true) && isKernel(Now.Root) &&
                   Now.Shape.blockSize().asConstant();
  Own.Warps = std::max(Own.Warps, Warps);
}

} // namespace warplint
