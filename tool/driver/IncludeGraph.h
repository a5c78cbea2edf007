// Which file includes which.
#ifndef WARPLINT_TOOL_DRIVER_INCLUDEGRAPH_H
#define WARPLINT_TOOL_DRIVER_INCLUDEGRAPH_H

#include "support/Sources.h"
#include "llvm/ADT/StringSet.h"

namespace warplint {

/// The first of \p Folders that has the file \p Name; empty if none has.
llvm::StringRef homeOf(llvm::StringRef Name,
                       llvm::ArrayRef<std::string> Folders);

inline bool isHipHeader(llvm::StringRef Name) {
  return Name.starts_with("hip/");
}

/// Follows #include lines by their text, whatever conditions are around them.
class IncludeGraph {
public:
  explicit IncludeGraph(const Overlay &Texts) : Texts(Texts) {}

  /// Is given the name of a header that was not found, with its first quote or
  /// bracket. Returns the folder in which to go on, or an empty one.
  using Fallback = llvm::function_ref<std::string(llvm::StringRef)>;

  /// All that \p File includes, directly or not, from beside it or from the
  /// user's folders among Clang's \p Flags.
  llvm::StringSet<> transitiveIncludes(const std::string &File,
                                       llvm::ArrayRef<std::string> Flags,
                                       Fallback Elsewhere = nullptr);

  /// Whether, under no #if but an #ifndef that holds, it comes to a header
  /// whose name passes \p Test.
  bool alwaysIncludes(const std::string &File,
                      llvm::ArrayRef<std::string> Flags,
                      bool (*Test)(llvm::StringRef));

  struct Include {
    /// With its first quote or bracket.
    std::string Spelled;
    bool IsConditional;
    /// The macros of the #ifndef lines around it, which do not make it that.
    std::vector<std::string> Unless;
  };

private:
  /// Goes on through the lines for which \p Follows.
  llvm::StringSet<> search(const std::string &File,
                           llvm::ArrayRef<std::string> Flags,
                           Fallback Elsewhere,
                           llvm::function_ref<bool(const Include &)> Follows);

  const Overlay &Texts;
  llvm::StringMap<std::vector<Include>> Names;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_INCLUDEGRAPH_H
