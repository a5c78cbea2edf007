// What the hardware and a kernel's attributes allow a launch.
#ifndef WARPLINT_LAUNCH_LIMITS_H
#define WARPLINT_LAUNCH_LIMITS_H

#include "launch/Launches.h"

namespace warplint {

struct Breach {
  std::string Message, Remedy;
  std::string Assumes;
};

/// The first limit that \p Site passes, or else may pass.
std::optional<Breach> breachOf(const HostFacts::Launch &Site,
                               const DeviceCode &Code);

} // namespace warplint

#endif // WARPLINT_LAUNCH_LIMITS_H
