// Finds nvcc's host compiler, without running it.
#ifndef WARPLINT_TOOL_DRIVER_HOSTCOMPILER_H
#define WARPLINT_TOOL_DRIVER_HOSTCOMPILER_H

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace warplint {

/// nvcc has this compiler preprocess device code too.
struct HostCompiler {
  /// Make Clang read its standard library.
  std::vector<std::string> HeaderFlags;
  /// Give the macros that name it and its version to useHostMacros().
  std::vector<std::string> MacroFlags;

  /// \p Named is the value of -ccbin: a program, a folder, or empty.
  static HostCompiler find(llvm::StringRef Named);
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_HOSTCOMPILER_H
