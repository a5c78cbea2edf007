// Stands in for a database: finds the headers that a file's flags do not reach,
// in its project and in the Python environment.
#ifndef WARPLINT_TOOL_DRIVER_HEADERFINDER_H
#define WARPLINT_TOOL_DRIVER_HEADERFINDER_H

#include "driver/Environment.h"
#include "driver/Flags.h"
#include "driver/IncludeGraph.h"
#include "driver/Project.h"

namespace warplint {

class HeaderFinder {
public:
  explicit HeaderFinder(IncludeGraph &Graph) : Graph(Graph) {}

  /// Adds to \p Given what \p File needs, behind what is there. \p Arguments
  /// are Clang's for \p Given, and so name the toolkit's folders too.
  /// Returns the headers that the added folders have, and that must yet not be
  /// taken from there.
  std::vector<std::string> complete(const std::string &File,
                                    llvm::ArrayRef<std::string> Arguments,
                                    Flags &Given, bool IsLinted);

  /// One line for all that it has added to linted files; empty if that is
  /// nothing.
  std::string notice() const;
  bool usedBuiltInTorch() const { return UsesTorch && Torch->IsBuiltIn; }
  /// The folder that the Python package \p Loader adds for the compiler.
  std::optional<std::string> packageHeaders(llvm::StringRef Loader);
  /// The headers that several folders supply, each with those folders; and
  /// those that the build makes, each with its template.
  std::map<std::string, std::vector<std::string>> Ambiguous;

private:
  class Search;

  /// The folders below \p Root in which \p Name is a file. Those that git
  /// ignores count, as the build may write the right one there.
  std::vector<std::string> homesOf(llvm::StringRef Root, llvm::StringRef Name);
  /// Those that git does not ignore.
  std::vector<std::string> suppliers(llvm::StringRef Root,
                                     llvm::StringRef Name);
  /// One for each text that the file has.
  std::vector<std::string> rivals(llvm::StringRef Root, llvm::StringRef Name);
  const TorchFlags &torch();
  const Environment &environment() {
    return Active ? *Active : Active.emplace(Environment::active());
  }

  IncludeGraph &Graph;
  FolderFilter Filter, WithIgnored{/*ObeysGit=*/false};
  /// By a root: its files, by their last name.
  llvm::StringMap<llvm::StringMap<std::vector<std::string>>> Listings;
  llvm::StringMap<std::vector<std::string>> Rivals;
  /// By a file's folder.
  llvm::StringMap<std::string> Roots;
  std::optional<Environment> Active;
  std::optional<TorchFlags> Torch;
  std::set<std::string> Added;
  bool UsesTorch = false;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_HEADERFINDER_H
