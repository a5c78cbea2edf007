// The masks of 64 lanes that are kept or built in 32 bits.
#ifndef WARPLINT_FACTS_NARROWMASKS_H
#define WARPLINT_FACTS_NARROWMASKS_H

#include "facts/Facts.h"
#include "llvm/ADT/MapVector.h"

namespace warplint {

struct NarrowMask {
  enum Kind : uint8_t {
    /// A ballot is converted to 32 bits, or combined with a mask of so many.
    Truncated,
    /// A lane's bit is shifted past the end of an int.
    Shifted,
    /// A call is given a mask of 32 bits.
    Passed
  };
  Kind Is;
  const clang::FunctionDecl *In;
  /// For a truncation.
  const clang::CallExpr *Ballot = nullptr;
};

class NarrowMaskFacts : public Observer {
public:
  /// Those in \p F. A ballot whose upper half is read as well is not among
  /// them.
  llvm::SmallVector<std::pair<const clang::Stmt *, NarrowMask>>
  in(const clang::FunctionDecl *F) const;

private:
  void onValue(const State &Now, const clang::Expr *E, const Value &V) override;
  void onCollective(const State &Now, const CollectiveEvent &Event) override;
  void onFinish(const State &) override { Last.clear(); }
  const Value *valueOf(const clang::Expr *E) const;
  /// The ballot that \p E is, perhaps with some bits changed, if lanes of the
  /// upper half may have voted.
  const clang::CallExpr *ballotIn(const clang::Expr *E) const;
  void inspectOperator(const State &Now, const clang::BinaryOperator *Op);

  llvm::DenseMap<const clang::Expr *, Value> Last;
  llvm::MapVector<const clang::Stmt *, NarrowMask> Found;
  llvm::DenseSet<const clang::CallExpr *> ShiftedDown;
};

/// Whether the mask is that of a whole warp of 32, and lanes past those are
/// here.
bool namesOnlyLowerHalf(const State &Now, const CollectiveEvent &Event);

} // namespace warplint

#endif // WARPLINT_FACTS_NARROWMASKS_H
