// What the active Python or conda environment offers, by its files alone.
#ifndef WARPLINT_TOOL_DRIVER_ENVIRONMENT_H
#define WARPLINT_TOOL_DRIVER_ENVIRONMENT_H

#include <optional>
#include <string>
#include <vector>

namespace warplint {

/// What torch.utils.cpp_extension passes to nvcc.
struct TorchFlags {
  std::vector<std::string> Folders, Macros;
  std::string Standard;
  bool IsBuiltIn = false;

  /// For the declarations that stand in where there is no PyTorch.
  static TorchFlags builtIn();
};

struct Environment {
  /// Both are empty if there is none.
  std::string Prefix;
  /// In the order in which Python searches them.
  std::vector<std::string> Packages;

  /// The one that is activated, or else the one of the python3 on the path.
  static Environment active();

  std::optional<TorchFlags> torch() const;
  /// The folders of NVIDIA's wheels: one for CUDA 13, and several before it.
  std::vector<std::string> nvidiaWheels() const;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_ENVIRONMENT_H
