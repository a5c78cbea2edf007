// The accesses whose lanes meet in a bank of shared memory, and the layout that
// would part them.
#ifndef WARPLINT_COST_BANKS_H
#define WARPLINT_COST_BANKS_H

#include "cost/Footprint.h"

namespace warplint {

/// A change that serves all accesses of an array.
struct Layout {
  /// The array is seen as rows of so many elements.
  int64_t Columns = 0, ElementBytes = 0;
  /// Whether its declaration has those rows.
  bool IsDeclared = false;
  /// The elements to add to each row; zero if none would do.
  int64_t Padding = 0;
  /// `column ^ row / Rows % Period * Step`, if that would do.
  struct Swizzle {
    int64_t Rows, Period, Step;
  };
  std::optional<Swizzle> Swizzled;
};

struct BankConflict {
  const clang::Expr *At;
  AccessEvent::Kind What;
  /// Null if it is one of several.
  const clang::VarDecl *Array;
  Pattern Shown;
  Layout Better;
  /// With that layout, or else with no conflict in the array.
  Saving Mended;
  /// Its own part of the array's conflicts, from 0 to 1.
  double Part;
};

/// Adds the cycles of all accesses to shared memory to \p Total.
std::vector<BankConflict> findBankConflicts(const KernelRun &Run,
                                            Traffic &Total);

/// Whether there is a sign that \p Column leaves its row, as in
/// `tile[0][32 * y + x]`. Padding would then change what it selects.
bool leavesRow(const ColumnIndex &Column, KernelRun &Run);

} // namespace warplint

#endif // WARPLINT_COST_BANKS_H
