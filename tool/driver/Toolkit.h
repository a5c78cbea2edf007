// Finds the CUDA toolkit, without running it.
#ifndef WARPLINT_TOOL_DRIVER_TOOLKIT_H
#define WARPLINT_TOOL_DRIVER_TOOLKIT_H

#include "driver/Flags.h"
#include "driver/HostCompiler.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <set>

namespace warplint {

struct Toolkit {
  std::string Root, Include;
  unsigned Version = 0; ///< 13000 for 13.0.

  /// Further folders of headers, where each part is a wheel of its own.
  std::vector<std::string> Parts;

  static std::optional<Toolkit> at(llvm::StringRef Root,
                                   llvm::ArrayRef<std::string> Parts = {});
};

/// Turns flags into the arguments of Clang's driver.
class FlagTranslator {
public:
  /// \p CudaPath is the user's choice: a folder, "none", or empty.
  static llvm::Expected<FlagTranslator> create(llvm::StringRef CudaPath);

  std::vector<std::string> arguments(const Flags &Given,
                                     const Architecture &Arch);
  /// The newest one, or all of them; \p Given need not name any.
  std::vector<Architecture> architectures(const Flags &Given, bool All);
  /// What the user should know of how the files were read.
  const std::set<std::string> &notices() const { return Notices; }

private:
  const std::optional<Toolkit> &toolkitFor(const Flags &Given);

  std::vector<Architecture> nvidiaArchitectures(const Flags &Given);
  /// These add the arguments before the user's to \p Out, and return those
  /// after them.
  std::vector<std::string> addForCuda(const Flags &Given,
                                      const Architecture &Arch,
                                      std::vector<std::string> &Out);
  std::vector<std::string> addForHip(const Flags &Given, llvm::StringRef Gpu,
                                     std::vector<std::string> &Out);

  bool Chosen = false;
  /// If the user has chosen the folder of ROCm, or none.
  std::optional<std::string> Rocm;
  std::set<std::string> Notices;
  std::optional<Toolkit> Choice;
  llvm::StringMap<std::optional<Toolkit>> Toolkits;
  llvm::StringMap<HostCompiler> Hosts;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_TOOLKIT_H
