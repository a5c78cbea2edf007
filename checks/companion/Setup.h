// The arguments and the buffers with which a GPU can run a scenario.
#ifndef WARPLINT_COMPANION_SETUP_H
#define WARPLINT_COMPANION_SETUP_H

#include "fixes/Fix.h"
#include "launch/Scenario.h"
#include "simulation/History.h"

namespace warplint {

class Setup {
public:
  /// Simulates the scenario's block, the first and the last one, to see how far
  /// they reach. A run that \p IsTimed repeats only the sizes that they load;
  /// any other repeats all data.
  Setup(const DeviceCode &Code, Scenario Given,
        llvm::ArrayRef<std::string> Settings = {}, bool IsTimed = true);

  /// The buffer with \p Address gets no more room than the host gives it.
  void keepExtentAt(int64_t Address);
  double bytes() const;
  std::string plan(std::optional<LaunchChange> Change) const;
  std::string describe() const;

  /// Why it cannot be run; else empty.
  std::string Obstacle;
  std::vector<std::string> Used;

private:
  struct Buffer {
    simulation::Region Where;
    /// The bytes before its pointer, and from there on.
    int64_t Before = 0, Reach = 0;
    bool IsExact = false;

    int64_t bytes() const;
  };
  void applyToSizes(llvm::ArrayRef<std::string> Settings);
  void applyToArguments(llvm::ArrayRef<std::string> Settings);
  void add(const simulation::History &Run);
  void checkTypes();
  clang::QualType elementOf(const Buffer &One) const;

  const clang::FunctionDecl *const Kernel;
  Scenario Given;
  const bool IsTimed;
  std::map<int64_t, Buffer> Buffers;
  std::map<Slot, simulation::Input> Passed;
  std::map<int64_t, simulation::Input> Loaded;
  int64_t SharedBytes = 0;
  bool UsesGridSize = false, MayReachFurther = false;
};

} // namespace warplint

#endif // WARPLINT_COMPANION_SETUP_H
