// Reads the command line. docs/usage.md describes it.
#ifndef WARPLINT_TOOL_CLI_COMMANDLINE_H
#define WARPLINT_TOOL_CLI_COMMANDLINE_H

#include "support/Errors.h"

namespace warplint {

/// Does what \p Words ask, and reports any error.
ExitStatus runCommandLine(std::vector<const char *> Words);

} // namespace warplint

#endif // WARPLINT_TOOL_CLI_COMMANDLINE_H
