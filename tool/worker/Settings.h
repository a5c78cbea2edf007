// Which checks run on a file, and with which options.
#ifndef WARPLINT_TOOL_WORKER_SETTINGS_H
#define WARPLINT_TOOL_WORKER_SETTINGS_H

#include <map>
#include <string>
#include <vector>

namespace warplint {

struct Settings {
  std::vector<std::string> Checks;
  std::map<std::string, std::string> Options;
  std::string ExcludeHeaderFilter;
  /// Flags that go before those of the command, and after them.
  std::vector<std::string> EarlyArguments, ExtraArguments;
};

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_SETTINGS_H
