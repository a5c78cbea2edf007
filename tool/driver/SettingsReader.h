// Reads the settings of a file from .clang-tidy and the command line.
#ifndef WARPLINT_TOOL_DRIVER_SETTINGSREADER_H
#define WARPLINT_TOOL_DRIVER_SETTINGSREADER_H

#include "worker/Settings.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <set>

namespace warplint {

/// Joins the .clang-tidy files above a source with the command line.
class SettingsReader {
public:
  SettingsReader(std::string Globs, std::string BlockShape)
      : Globs(std::move(Globs)), BlockShape(std::move(BlockShape)) {}

  llvm::Expected<Settings> forFile(llvm::StringRef Path);

  /// What the files that were read have that is passed over.
  std::set<std::string> Notices;

private:
  const std::string Globs, BlockShape;
  llvm::StringMap<Settings> ByFolder;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_SETTINGSREADER_H
