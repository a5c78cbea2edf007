// The language server.
#ifndef WARPLINT_TOOL_LSP_SERVER_H
#define WARPLINT_TOOL_LSP_SERVER_H

#include "driver/Runner.h"
#include "driver/Selector.h"
#include "support/Errors.h"

namespace warplint {

struct ServerOptions {
  PlanOptions Planning;
  RunOptions Running;
  SelectOptions Selecting;
};

/// Serves the client on standard input and output until it leaves.
ExitStatus serve(ServerOptions Options);

} // namespace warplint

#endif // WARPLINT_TOOL_LSP_SERVER_H
