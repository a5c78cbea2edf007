#include "driver/Unread.h"
#include "embedded/Hosts.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "support/Tokens.h"

using namespace llvm;

namespace warplint {

constexpr llvm::StringLiteral Kernel = "__global__";

/// Why the kernels in \p Text are not read; empty if it has none.
static StringRef causeFor(StringRef Path, StringRef Text) {
  if (!hasSourceName(Path))
    return Text.contains(Kernel) ? "a run with no path reads only the "
                                   "database; name the file or its folder"
                                 : "";
  if (isCudaSource(Path) && hasCudaTokens(Text))
    return "the database has no command for it; configure the build again, or "
           "name the file";
  if (!Text.contains(Kernel))
    return "";
  if (definesKernel(Text))
    return "no file of this run is or includes it; name it to lint it";
  RawTokens Tokens(Text);
  for (RawToken T = Tokens.next(); T.Kind != clang::tok::eof; T = Tokens.next())
    if (T.Kind == clang::tok::string_literal && T.Text.contains(Kernel) &&
        T.Text.contains('('))
      return "it has kernels in strings, and is not seen to give them to NVRTC";
  return "";
}

std::vector<Message>
unreadKernels(StringRef Root, FolderFilter &Filter,
              function_ref<bool(const std::string &)> IsRead) {
  std::vector<Message> All;
  // A folder that cannot be listed is an error where the user has named it.
  consumeError(Filter.scan(Root, [&](StringRef Name) {
    if (!hasSourceName(Name) && !hasPythonName(Name))
      return;
    const std::string Text = readSource(Name).value_or("");
    if (const StringRef Cause = causeFor(Name, Text);
        !Cause.empty() && !IsRead(canonicalPath(Name)))
      All.push_back({{canonicalPath(Name)}, Cause.str()});
  }));
  return All;
}

} // namespace warplint
