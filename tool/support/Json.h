// JSON from and for texts that may hold any bytes.
#ifndef WARPLINT_TOOL_SUPPORT_JSON_H
#define WARPLINT_TOOL_SUPPORT_JSON_H

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace warplint {

/// \p Bytes as a JSON string, in which what is not UTF-8 is replaced.
llvm::json::Value jsonText(llvm::StringRef Bytes);
std::string toText(const llvm::json::Value &Value);
/// Blanks what is nested too deep in the JSON \p Text for the parser's stack.
/// Returns whether there was any.
bool pruneDeepJson(std::string &Text);
/// For a text from outside, which may be nested without bound.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);

} // namespace warplint

#endif // WARPLINT_TOOL_SUPPORT_JSON_H
