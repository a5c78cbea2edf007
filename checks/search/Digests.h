// Tells whether an edit of the main file can have changed what the search finds
// in a kernel.
#ifndef WARPLINT_SEARCH_DIGESTS_H
#define WARPLINT_SEARCH_DIGESTS_H

#include "facts/Facts.h"
#include "launch/Launches.h"

namespace warplint {

/// Whoever keeps the digests has to see to it that the options, and all files
/// but the main one, stay the same.
class KernelDigests {
public:
  KernelDigests(const DeviceCode &Code, const Facts &Known,
                llvm::StringRef MainText);

  /// Of all in the main file that the search of \p Kernel depends on; none if
  /// that is not known.
  std::optional<uint64_t> of(const clang::FunctionDecl *Kernel,
                             llvm::ArrayRef<KernelLaunch> Launches);

  /// Whether that digest stands for the text of \p Entered. A run can come to a
  /// function that is no callee, such as the `get` of a structured binding.
  bool covers(
      const clang::FunctionDecl *Kernel,
      const llvm::SmallPtrSetImpl<const clang::FunctionDecl *> &Entered) const;

private:
  bool isCutOut(const char *At) const;
  std::optional<uint64_t> ofFunction(const clang::FunctionDecl *F) const;

  const DeviceCode &Code;
  const Facts &Known;
  /// Those in the main file, by their start.
  std::map<clang::SourceLocation, llvm::StringRef> Bodies;
  /// The outermost of those that matter only to their callers, in order.
  std::vector<llvm::StringRef> CutOut;
  /// Of the main file without them.
  uint64_t Surroundings = 0;
  llvm::DenseMap<const clang::FunctionDecl *, std::optional<uint64_t>>
      Functions;
};

} // namespace warplint

#endif // WARPLINT_SEARCH_DIGESTS_H
