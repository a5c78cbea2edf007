// Keeps in the cache which kernels of an edited file need no new search.
#ifndef WARPLINT_TOOL_WORKER_KEPTSEARCH_H
#define WARPLINT_TOOL_WORKER_KEPTSEARCH_H

#include "cache/Cache.h"
#include "launch/Options.h"
#include "worker/Job.h"

namespace warplint {

class KeptSearch {
public:
  /// \p Text is that of the job's file.
  KeptSearch(const Job &J, std::string Text);

  /// \p Observed is all that the parser has read.
  void store(llvm::StringRef Observed) const;

  SearchMemory Memory;

private:
  const Job &J;
  const std::string Key;
};

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_KEPTSEARCH_H
