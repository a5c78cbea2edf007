#include "lsp/Messages.h"
#include "support/Json.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LSP/Protocol.h"

using namespace llvm;

namespace warplint {

std::optional<std::string> readBody(std::FILE *In) {
  constexpr StringLiteral Field = "content-length:";
  constexpr size_t MaxLength = 1 << 30;
  std::optional<size_t> Length;
  std::string Line;
  for (int C = 0; (C = std::getc(In)) != EOF;) {
    if (C != '\n') {
      Line += char(C);
      continue;
    }
    // After a wrong length, the rest of a body stands before the next header.
    const std::string Header =
        StringRef(std::exchange(Line, "")).trim().lower();
    if (size_t Said = 0;
        to_integer(StringRef(Header).rsplit(Field).second.trim(), Said, 10) &&
        Said <= MaxLength)
      Length = Said;
    if (!Header.empty() || !Length)
      continue;
    std::string Body(*Length, '\0');
    if (std::fread(Body.data(), 1, Body.size(), In) == Body.size())
      return Body;
  }
  return std::nullopt;
}

Error decodeMessage(std::string Body, Incoming &Into) {
  // Nothing that the server reads is deep, so the rest can still be served.
  pruneDeepJson(Body);
  Expected<json::Value> Parsed = json::parse(Body);
  if (!Parsed)
    return make_error<lsp::LSPError>(toString(Parsed.takeError()),
                                     lsp::ErrorCode::ParseError);
  if (json::Object *Fields = Parsed->getAsObject()) {
    if (json::Value *Id = Fields->get("id"))
      Into.Id = std::move(*Id);
    if (json::Value *Parameters = Fields->get("params"))
      Into.Parameters = std::move(*Parameters);
    Into.Method = Fields->getString("method").value_or("");
    if (Fields->getString("jsonrpc") == "2.0" &&
        (!Into.Method.empty() || Fields->get("result") || Fields->get("error")))
      return Error::success();
  }
  return make_error<lsp::LSPError>("not a message of JSON-RPC 2.0",
                                   lsp::ErrorCode::InvalidRequest);
}

} // namespace warplint
