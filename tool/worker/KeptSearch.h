// Keeps in the cache what the search has found in each kernel of an edited
// file.
#ifndef WARPLINT_TOOL_WORKER_KEPTSEARCH_H
#define WARPLINT_TOOL_WORKER_KEPTSEARCH_H

#include "cache/Cache.h"
#include "launch/Options.h"
#include "worker/Job.h"

namespace warplint {

class KeptSearch {
public:
  /// \p Text is that of the job's file, and \p Read all that its parse has
  /// asked for.
  KeptSearch(const Job &J, std::string Text, const Observations &Read);

  void store() const;

  SearchMemory Memory;

private:
  const Job &J;
  const std::string Key;
};

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_KEPTSEARCH_H
