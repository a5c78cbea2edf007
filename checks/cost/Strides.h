// Why the lanes of a warp are far apart in global memory.
#ifndef WARPLINT_COST_STRIDES_H
#define WARPLINT_COST_STRIDES_H

#include "cost/Footprint.h"

namespace warplint {

struct StridedAccess {
  /// Each tells who uses the elements next to a lane's own.
  enum Cause : uint8_t {
    /// The next row of threads does, and the kernel would gain by a swap.
    SwappedAxes,
    /// The same, where a quotient and a remainder stand for y and x.
    SwappedDigits,
    /// The next row of threads does, but other accesses need the axes so.
    Transpose,
    /// The same, in a copy to or from shared memory.
    BesideTile,
    /// The thread's own loop does, element by element.
    Run,
    /// The same, in a loop that adds the elements up, or the like.
    Row,
    /// The thread does at once: all fields of a record, or a short run.
    Together,
    /// The same, for so many writes to each sector that they hold each other
    /// up.
    Pieces,
    /// Nobody does, and they are fields of the same record.
    Field,
    /// Nobody that the kernel shows.
    Stride,
    /// The thread's own loop does, a byte or two at a time, from where its data
    /// says.
    Bytewise,
    /// Data picks the addresses.
    Gather
  };
  const clang::Expr *At;
  Cause Why;
  AccessEvent::Kind What;
  Pattern Shown;
  bool IsWidthKnown;
  /// With all of the kernel's accesses that have this cause mended.
  Saving Mended;
  /// Its own part of those saved cycles, from 0 to 1.
  double Part;
  /// Whether it goes to a record once, beside a loop through a whole range that
  /// may be any number of times as long.
  bool IsBesideRange;
  /// Whether the next row of threads takes the elements next to the lanes' own.
  bool GridFillsRows;
  /// Whether its records, as they lie, are a few aligned vectors each.
  bool FitsVectors;
  /// The axis along which a warp lies, and the one with the next elements.
  unsigned LaneAxis, AcrossAxis;
  /// Whether it is the first of those with the largest part.
  bool Leads = false;
};

/// Adds the cycles of all accesses to global memory to \p Total.
std::vector<StridedAccess> findStrides(KernelRun &Run, Traffic &Total);

} // namespace warplint

#endif // WARPLINT_COST_STRIDES_H
