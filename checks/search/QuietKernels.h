// Remembers the kernels in which the search found nothing, from one edit of a
// file to the next.
#ifndef WARPLINT_SEARCH_QUIETKERNELS_H
#define WARPLINT_SEARCH_QUIETKERNELS_H

#include "facts/Targets.h"
#include "launch/Launches.h"

namespace warplint {

/// Whoever keeps the digests has to see to it that the options, and all files
/// but the main one, stay the same.
class QuietKernels {
public:
  QuietKernels(const DeviceCode &Code, const TargetFacts &Targets,
               llvm::StringRef MainText);

  /// Of all in the main file that the search of \p Kernel depends on; zero if
  /// that is not known.
  uint64_t digestOf(const clang::FunctionDecl *Kernel,
                    llvm::ArrayRef<KernelLaunch> Launches) const;

private:
  /// The body of a kernel in the main file, if nothing else can depend on it.
  llvm::StringRef ownText(const clang::FunctionDecl *F) const;

  const DeviceCode &Code;
  const TargetFacts &Targets;
  const llvm::StringRef MainText;
  /// Of the main file without those bodies.
  uint64_t Surroundings = 0;
};

} // namespace warplint

#endif // WARPLINT_SEARCH_QUIETKERNELS_H
