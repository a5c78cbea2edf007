// The abstract values that the interpreter computes with.
#ifndef WARPLINT_DOMAIN_VALUE_H
#define WARPLINT_DOMAIN_VALUE_H

#include "domain/Variance.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/bit.h"
#include <array>
#include <limits>
#include <optional>
#include <vector>

namespace clang {
class Decl;
class FieldDecl;
} // namespace clang

namespace warplint {

constexpr unsigned WarpSize = 32;
constexpr uint8_t LogWarpSize = 5;
constexpr uint64_t AllBits = ~uint64_t(0);

/// A \p T that values share. They are copied all the time, and by one thread,
/// so the count is not atomic.
// NOLINTNEXTLINE(misc-multiple-inheritance): RefCountedBase is a mix-in.
template <typename T> struct Counted : T, llvm::RefCountedBase<Counted<T>> {
  explicit Counted(T Contents) : T(std::move(Contents)) {}
};
template <typename T> using Shared = llvm::IntrusiveRefCntPtr<const Counted<T>>;
template <typename T> Shared<T> share(T Contents) {
  return new Counted<T>(std::move(Contents));
}

/// Selects a part of an object: an array element, or a field (by the address
/// of its declaration).
using Key = uint64_t;
constexpr Key AnyElement = 0;
/// Elements past these are tracked together.
constexpr int64_t TrackedElements = 16;
inline bool isElement(Key K) { return K <= Key(TrackedElements); }
inline Key elementKey(std::optional<int64_t> Index) {
  return Index && *Index >= 0 && *Index < TrackedElements ? *Index + 1
                                                          : AnyElement;
}
inline Key fieldKey(const clang::Decl *Field) {
  return reinterpret_cast<uintptr_t>(Field);
}

inline const clang::FieldDecl *fieldOf(Key K) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<const clang::FieldDecl *>(K);
}

/// Something that a pointer can point to.
struct Place {
  enum Kind : uint8_t { Elsewhere, Local, Global, Function, Heap };
  Kind Where = Elsewhere;
  /// Somewhere under Path, seen as another type.
  bool Blurred = false;
  unsigned Cell = 0;                 ///< For Local.
  const clang::Decl *Decl = nullptr; ///< The variable, function or class.
  llvm::SmallVector<Key, 2> Path;

  bool operator==(const Place &Other) const;
};
using Places = llvm::SmallVector<Place, 1>;

/// The value in each lane of a block's first warp.
using LaneValues = std::array<int64_t, WarpSize>;

struct MaskOrigin;

/// What is known of an integer, widened to 64 bits by its signedness.
struct Numbers {
  uint64_t Zero = 0, One = 0; ///< Bits with a known value.
  int64_t Lo = std::numeric_limits<int64_t>::min();
  int64_t Hi = std::numeric_limits<int64_t>::max();
  /// Sums and products of launch indices, assumed not to overflow.
  bool Counts = false;

  bool operator==(const Numbers &Other) const;
};

struct Value {
  /// Two values with one number are the same at run time, in each thread.
  uint64_t Number = 0;
  Numbers Known;
  /// For each scope, the bits that can differ between its threads.
  std::array<uint64_t, NumScopes> Varies{};
  Scopes Doubts = 0;
  Dependence Source = Dependence::None;
  bool UsesBlockIndex = false;
  /// How many varying bits went into it; see choiceBits().
  uint8_t Inputs = LogWarpSize;
  /// The dimensions of threadIdx that are equal wherever two lanes of a warp
  /// agree on the value; for a condition, wherever it is false or true.
  uint8_t Pins = 0;
  std::array<uint8_t, 2> PinsWhen{};
  /// The affine form: Stride times the value numbered Base, plus something that
  /// is uniform in the block. No Base means one times the value itself.
  uint64_t Base = 0;
  int64_t Stride = 1;
  const Step *Why = nullptr;
  /// The lane mask that it is, and one that it was computed from.
  const MaskOrigin *Mask = nullptr, *FromMask = nullptr;
  Shared<LaneValues> Lanes = nullptr;
  /// Null means memory that is not tracked.
  Shared<Places> Targets = nullptr;
  /// The parts of an aggregate, by key. The rest of this value stands for the
  /// parts that are not listed.
  Shared<std::vector<std::pair<Key, Value>>> Members = nullptr;

  static Value constant(int64_t C);
  static Value uniform(uint64_t Number);
  static Value pointerTo(Place P, uint64_t Number);

  std::optional<int64_t> asConstant() const {
    return Known.Lo == Known.Hi ? std::optional(Known.Lo) : std::nullopt;
  }
  uint64_t base() const { return Base ? Base : Number; }
  bool uniformIn(Scope S) const { return !Varies[S] && !(Doubts >> S & 1); }
  /// A warp holds at most 2 to this power different values.
  int choiceBits() const {
    return std::min<int>(Inputs, llvm::popcount(Varies[Warp]));
  }
  /// Notes that it is a function of \p A and \p B alone.
  void takeInputs(const Value &A, const Value &B) {
    Inputs = std::min<int>(A.choiceBits() + B.choiceBits(), LogWarpSize);
  }
  /// Of a scalar; flatten an aggregate first.
  Variance variance() const;
  /// The targets; one place elsewhere if they are not tracked.
  const Places &places() const;
  bool pointsToLocal() const;

  /// Adds the variance of \p Other, in all bits, with no other change.
  void absorb(const Value &Other);
  /// Makes the value depend on which way \p Gate went, as \p Cause explains.
  void taint(const Variance &Gate, const Step *Cause);
  /// Draws the conclusions that the known bits and the range allow.
  void normalize();
  /// Keeps the variance and targets, and drops all that is known of the bits.
  void forgetNumbers();

  Value member(Key K) const;
  /// The part \p K, if it is listed.
  const Value *listed(Key K) const;
  void setMember(Key K, Value V);
  /// One scalar that stands for every part.
  Value flatten() const;
  /// Whether nothing but the numbering and the explanation tells them apart.
  bool sameFacts(const Value &Other) const;
  bool sameNumbers(const Value &Other) const;
};

template <typename... Parts> uint64_t numberOf(const Parts &...Ps) {
  return llvm::hash_combine(Ps...);
}

/// A value that is either \p A or \p B, the same one in all threads. Each part
/// that differs is numbered from \p Site. With \p Widen, repeated joins into
/// \p A reach a fixed point in a few steps.
Value join(const Value &A, const Value &B, uint64_t Site, bool Widen = false);

/// Taints the parts of \p V that are not the same as in \p Reference.
Value taintChanged(const Value &V, const Value &Reference, const Variance &Gate,
                   const Step *Cause);

/// Joins into \p V the parts of \p Earlier that a join at \p Site produced.
Value rejoin(const Value &V, const Value &Earlier, uint64_t Site);

} // namespace warplint

#endif // WARPLINT_DOMAIN_VALUE_H
