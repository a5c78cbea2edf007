// Reads a client's messages, whatever it sends.
#ifndef WARPLINT_TOOL_LSP_MESSAGES_H
#define WARPLINT_TOOL_LSP_MESSAGES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include <cstdio>

namespace warplint {

/// A request, a notification or a reply.
struct Incoming {
  /// Empty for a reply.
  std::string Method;
  llvm::json::Value Parameters = nullptr;
  /// None for a notification.
  std::optional<llvm::json::Value> Id;
};

/// The body of the next message; none at the end of the input. What is not a
/// header with a length is passed over.
std::optional<std::string> readBody(std::FILE *In);

/// Fails with the error that JSON-RPC answers such a \p Body with. \p Into then
/// has the id, if one could be read.
llvm::Error decodeMessage(std::string Body, Incoming &Into);

} // namespace warplint

#endif // WARPLINT_TOOL_LSP_MESSAGES_H
