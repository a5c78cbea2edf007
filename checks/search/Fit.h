// The launches that do not fit what their kernel does.
#ifndef WARPLINT_SEARCH_FIT_H
#define WARPLINT_SEARCH_FIT_H

#include "search/Witness.h"

namespace warplint {

struct Misfit {
  enum Kind : uint8_t {
    /// The kernel touches more dynamic shared memory than the launch gives.
    SharedBytes,
    /// The grid leaves elements out, or most of it has none.
    ShortGrid,
    LongGrid,
    /// A reduction halves a block that is no power of two, and loses a part.
    OddHalves
  } Is;
  llvm::SmallVector<const HostFacts::Launch *, 1> Sites;
  /// The access, the guard or the loop's test.
  const clang::Stmt *At;
  /// What the launch gives and what the kernel needs, in bytes or blocks. For a
  /// reduction, the first is the block's threads.
  int64_t Given, Needed = 0;
  /// Such as "thread 255 writes s[255]", the axis of a grid that has several,
  /// or the cell that a reduction loses.
  std::string Access;
  /// The values of the sizes that it follows from.
  std::string Sizes;
  std::string Assumes;
  /// The threads that a grid has along that axis.
  int64_t Covered = 0;
};

std::vector<Misfit> findMisfits(Trials &Runs, const KernelLaunch &Launch);

} // namespace warplint

#endif // WARPLINT_SEARCH_FIT_H
