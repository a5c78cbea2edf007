// The values of a thread's local variables at one point of the program.
#ifndef WARPLINT_ENGINE_STORE_H
#define WARPLINT_ENGINE_STORE_H

#include "domain/Value.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace warplint {

/// A persistent array of cells. A copy takes constant time, and a comparison of
/// two copies takes time in proportion to what was written since. That keeps
/// the cost of a branch independent of the number of variables around it.
class Store {
public:
  static constexpr unsigned Capacity = 1 << 20;

  const Value &get(unsigned Cell) const;
  void set(unsigned Cell, Value V);

  /// The cells below \p Limit that are not shared with \p Other.
  llvm::SmallVector<unsigned, 16> differences(const Store &Other,
                                              unsigned Limit) const;

  using Combiner = llvm::function_ref<Value(unsigned Cell, const Value &Mine,
                                            const Value &Theirs)>;
  /// Replaces each of those cells.
  void combine(const Store &Other, unsigned Limit, Combiner Combine);

private:
  static constexpr unsigned BitsPerLevel = 4, Width = 1 << BitsPerLevel;
  /// The nodes of the lowest level hold cells, and the others children.
  struct Node : llvm::RefCountedBase<Node> {
    llvm::SmallVector<llvm::IntrusiveRefCntPtr<Node>, 0> Children;
    llvm::SmallVector<llvm::IntrusiveRefCntPtr<Counted<Value>>, Width> Cells;
  };
  static void differences(const Node *A, const Node *B, unsigned First,
                          unsigned Level, unsigned Limit,
                          llvm::SmallVectorImpl<unsigned> &Cells);
  /// The subtree of the first cells that is \p Wanted levels high.
  const Node *lowest(unsigned Wanted) const;

  llvm::IntrusiveRefCntPtr<Node> Root;
  /// The levels of nodes with children. It grows with the cells in use.
  unsigned Height = 0;
};

} // namespace warplint

#endif // WARPLINT_ENGINE_STORE_H
