// Which checks run on a file, and with which options.
#ifndef WARPLINT_TOOL_DRIVER_SETTINGS_H
#define WARPLINT_TOOL_DRIVER_SETTINGS_H

#include "Support.h"
#include <set>

namespace warplint {

struct Settings {
  std::vector<std::string> Checks;
  std::map<std::string, std::string> Options;
  std::string ExcludeHeaderFilter;
  std::vector<std::string> ExtraArguments;
};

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

#endif // WARPLINT_TOOL_DRIVER_SETTINGS_H
