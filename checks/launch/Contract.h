// What the host guarantees of one launch, or of one call of a launcher. It
// names nothing of the AST, so it can be stored, and passed to another file.
#ifndef WARPLINT_LAUNCH_CONTRACT_H
#define WARPLINT_LAUNCH_CONTRACT_H

#include "domain/ValueRange.h"
#include "llvm/Support/JSON.h"
#include <array>
#include <map>

namespace warplint {

/// A scalar in the arguments: the parameter's position, and bytes within it.
using Slot = std::pair<unsigned, int64_t>;

/// An integer of the host: a constant, an unknown, or an operation on two
/// others.
struct Quantity {
  /// What arithmetic and tests leave of it.
  ValueRange Known;
  /// BO_Comma for a constant or an unknown.
  clang::BinaryOperatorKind Op = clang::BO_Comma;
  /// Positions in the contract, before its own.
  unsigned Left = 0, Right = 0;
  IntType Type = Int64;
  std::string Name;
  /// Which argument of the contract's entry it is.
  std::optional<Slot> Parameter;
  /// Whether the host can be seen to pass the upper bound.
  bool ReachesBound = false;
  /// Whether only a test has made it a constant. The host may never pass it.
  bool IsFromTest = false;

  bool isOperation() const { return Op != clang::BO_Comma; }
};

/// For `k<<<(n + 255) / 256, 256>>>(v, n, n - 1)` after `if (n > 4096) return`,
/// it has the unknown n, at most 4096, and the grid and last argument in terms
/// of n.
struct Contract {
  enum Origin : uint8_t {
    /// In the host's code.
    Seen,
    /// No launch is in sight.
    Assumed,
    /// There is one, which could not be followed.
    Lost
  };
  /// The positions in Sizes.
  enum Size : uint8_t { GridX = 0, BlockX = 3, SharedBytes = 6, NumSizes };

  Origin From = Assumed;
  /// What is launched or called, and the outermost host function on the way
  /// there, as symbolOf() gives them. The entry is empty if no file can call
  /// it.
  std::string Callee, Entry;
  /// The first is an unknown, which stands for each size that is not given.
  std::vector<Quantity> Quantities{1};
  std::array<unsigned, NumSizes> Sizes{};
  std::map<Slot, unsigned> Arguments;
  /// For a pointer, the bytes from it to the end of its allocation.
  std::map<Slot, unsigned> Extents;
  /// For the same pointers, the bytes before them.
  std::map<Slot, unsigned> Offsets;
  /// For a pointer that equals an earlier one, which of the scalars that is.
  std::map<Slot, unsigned> Aliases;
  static constexpr std::map<Slot, unsigned> Contract::*Tables[] = {
      &Contract::Arguments, &Contract::Extents, &Contract::Offsets,
      &Contract::Aliases};

  /// Visits each position outside the quantities.
  void forEachPosition(llvm::function_ref<void(unsigned &)> Visit);

  unsigned add(Quantity New);
  unsigned constant(int64_t Value);
  const ValueRange &size(unsigned Which) const {
    return Quantities[Sizes[Which]].Known;
  }
  /// Narrows each operation by its operands. Returns whether any launch is
  /// left.
  bool propagate();
  /// Whether a caller of the entry could tell more.
  bool waitsForCaller() const;

  /// This, with the entry's parameters as \p Call passes them; none if the
  /// tests on the way rule that out.
  std::optional<Contract> calledBy(const Contract &Call) const;
  /// One that holds for the launches of both. It keeps the relations that they
  /// share.
  Contract join(const Contract &Other) const;
  /// Equal for two that a kernel cannot tell apart.
  /// \p WithMemory: nor by the sizes of its buffers and its shared memory.
  uint64_t digest(bool WithMemory = false) const;

  /// Such as "(n + 255) / 256".
  std::string spell(unsigned Position) const;
};

/// The function's own name in a symbol.
llvm::StringRef nameInSymbol(llvm::StringRef Symbol);

llvm::json::Value toJSON(const Contract &C);
bool fromJSON(const llvm::json::Value &In, Contract &C, llvm::json::Path At);

} // namespace warplint

#endif // WARPLINT_LAUNCH_CONTRACT_H
