// Turns reports into the messages of the Language Server Protocol.
#ifndef WARPLINT_TOOL_LSP_PROTOCOL_H
#define WARPLINT_TOOL_LSP_PROTOCOL_H

#include "report/Report.h"
#include "support/Json.h"
#include "support/Sources.h"
#include "llvm/Support/LSP/Protocol.h"

namespace warplint {

/// What was found in one version of a document. Columns count UTF-16 units.
class DocumentView {
public:
  DocumentView(std::string Uri, std::string Path, Report Found, Overlay Texts)
      : Uri(std::move(Uri)), Path(std::move(Path)), Found(std::move(Found)),
        Text(std::move(Texts)) {}

  llvm::json::Value diagnostics();
  /// \p Only lists the kinds of action that the client asks for, if any.
  llvm::json::Value actions(const llvm::lsp::Range &Within,
                            llvm::ArrayRef<std::string> Only);
  llvm::json::Value hover(const llvm::lsp::Position &At);
  llvm::json::Value hints(const llvm::lsp::Range &Within);
  bool read(const std::string &File) const { return Found.Digests.count(File); }

private:
  std::string uriOf(const Span &At) const;
  llvm::lsp::Range range(const Span &At);
  llvm::json::Value diagnostic(const Reported &One);
  llvm::json::Value edit(llvm::ArrayRef<TextEdit> Edits);
  TextEdit suppression(const Reported &One);

  const std::string Uri, Path;
  const Report Found;
  Sources Text;
};

} // namespace warplint

#endif // WARPLINT_TOOL_LSP_PROTOCOL_H
