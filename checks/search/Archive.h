// The outcome of a kernel's search in a form that outlasts its syntax tree. It
// names each node by its position in a walk over the kernel and its callees, so
// it suits any later parse in which the kernel has the same digest.
#ifndef WARPLINT_SEARCH_ARCHIVE_H
#define WARPLINT_SEARCH_ARCHIVE_H

#include "search/Discoveries.h"
#include "llvm/Support/StringSaver.h"

namespace warplint {

struct SearchedKernel {
  const clang::FunctionDecl *Kernel;
  llvm::SmallVector<KernelLaunch, 1> Launches;
};

/// None if \p Kept names a node that has no position.
std::optional<llvm::json::Array>
archive(Outcome Kept, const SearchedKernel &Own, const DeviceCode &Code);

/// Its witnesses have no examples, which only companions need.
std::optional<Outcome> restore(const llvm::json::Array &Words,
                               const SearchedKernel &Own,
                               const DeviceCode &Code,
                               simulation::CallChains &Chains,
                               llvm::StringSaver &Texts);

} // namespace warplint

#endif // WARPLINT_SEARCH_ARCHIVE_H
