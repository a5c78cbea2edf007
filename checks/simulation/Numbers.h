// What the threads of a simulated block hold: one number each.
#ifndef WARPLINT_SIMULATION_NUMBERS_H
#define WARPLINT_SIMULATION_NUMBERS_H

#include "domain/ActiveLanes.h"
#include "clang/AST/OperationKinds.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace clang {
class Expr;
} // namespace clang

namespace warplint::simulation {

/// Why a real run may have other numbers, one bit each.
enum Source : uint64_t {
  /// Made up for a load that all threads make from one address.
  CommonData = 1,
  /// Made up for a load of each thread's own.
  OwnData = 2,
  /// Not computed: it comes from an unknown function, or a loop was cut short.
  Lost = 4,
  /// A test of such numbers for equality, which may pick a single thread.
  Picks = 8,
  /// A volatile read or an atomic exchange, by which threads can signal.
  Polled = 16,
  /// The result of any other atomic.
  Ticket = 32,
  /// A test of one of the last two for equality.
  Signal = 64,
  /// It was the same in all threads when a loop was cut short. So it is right
  /// for
  /// fewer rounds.
  Stale = 1 << 7,
  /// Lost, since a costly function was not run.
  Skipped = 1 << 8,
  Inexact = (1 << 9) - 1,
  // The rest are exact within a scenario.
  /// A comparison that can tell the threads of the grid apart.
  Selects = 1 << 9,
  /// Another block may have signalled by it.
  FromOtherBlocks = 1 << 10,
  UsesBlockSize = 1 << 11,
  /// The first of three, one for each axis.
  UsesBlockIndex = 1 << 12,
  UsesAnyBlockIndex = 7 << 12,
  UsesGridSize = 1 << 15,
  /// Data that was made up in place of what the kernel itself has written.
  Forgotten = 1 << 16,
  /// The bits from this one on are the scenario's unknowns.
  FirstUnknown = 1 << 20,
  AnyUnknown = ~uint64_t(FirstUnknown - 1),
};
using Sources = uint64_t;

inline uint64_t unknownsIn(Sources From) { return From / FirstUnknown; }

struct ScalarType {
  uint8_t Bytes = 8;
  bool IsSigned = false, IsReal = false, IsBool = false, IsPointer = false;

  int64_t wrap(uint64_t Bits) const {
    const unsigned Spare = 64 - 8 * Bytes;
    return IsSigned ? int64_t(Bits << Spare) >> Spare : Bits << Spare >> Spare;
  }
  /// A real number is kept as its bits.
  double toReal(int64_t Bits) const;
  int64_t fromReal(double Real) const;
};
constexpr ScalarType Int{4, true}, Long{8, true}, Bool{1, false, false, true};

struct Calculation;

/// Immutable, and cheap to copy. Threads that are not running hold anything.
class Numbers {
public:
  Numbers(int64_t Same = 0, Sources From = 0) : From(From), Same(Same) {}
  static Numbers lost() { return {0, Lost}; }

  template <typename Function>
  static Numbers generate(unsigned Threads, Sources From, Function Of) {
    Numbers Result(0, From);
    Result.Each = new Array;
    Result.Each->Items.resize_for_overwrite(Threads);
    int64_t *Items = Result.Each->Items.data(), Differences = 0;
    for (unsigned T = 0; T < Threads; ++T)
      Items[T] = Of(T);
    for (unsigned T = 0; T < Threads; ++T)
      Differences |= Items[T] ^ Items[0];
    return Differences ? Result : Numbers(Items[0], From);
  }
  template <typename Function> Numbers map(Function Of) const {
    const int64_t *Items = Each ? Each->Items.data() : nullptr;
    Numbers Result = Items ? generate(threads(), From,
                                      [=](unsigned T) { return Of(Items[T]); })
                           : Numbers(int64_t(Of(Same)), From);
    Result.Unset = Unset;
    return Result;
  }
  template <typename Function>
  Numbers zip(const Numbers &Other, Function Of) const {
    Numbers Result;
    if (!Other.Each) {
      Result = map([=, B = Other.Same](int64_t A) { return Of(A, B); });
    } else if (!Each) {
      Result = Other.map([=, A = Same](int64_t B) { return Of(A, B); });
    } else {
      const int64_t *A = Each->Items.data(), *B = Other.Each->Items.data();
      Result =
          generate(threads(), 0, [=](unsigned T) { return Of(A[T], B[T]); });
    }
    Result.From = From | Other.From;
    Result.Unset = Unset;
    if (Other.Unset)
      Result.inheritUnset(Other);
    return Result;
  }

  int64_t operator[](unsigned Thread) const {
    return Each ? Each->Items[Thread] : Same;
  }
  bool isExact() const { return !(From & Inexact); }
  bool isUniform() const { return !Each; }
  /// The number, if all of \p Threads hold the same.
  std::optional<int64_t> commonTo(const ThreadSet &Threads) const;
  /// Those of \p Threads that do not hold zero.
  ThreadSet trueIn(const ThreadSet &Threads) const;
  Numbers with(Sources More) const {
    Numbers Copy = *this;
    Copy.From |= More;
    return Copy;
  }
  Numbers plus(int64_t Offset) const;

  /// Whether any thread's number comes from shared memory that was not written.
  bool hasUnset() const { return bool(Unset); }
  /// Names the read that brought that to \p Thread; zero if there is none.
  int64_t unsetIn(unsigned Thread) const {
    return Unset ? Unset->Items[Thread] : 0;
  }
  template <typename Function> void setUnset(unsigned Threads, Function Of) {
    llvm::IntrusiveRefCntPtr<Array> New = new Array;
    for (unsigned T = 0; T < Threads; ++T)
      New->Items.push_back(Of(T));
    Unset = llvm::count(New->Items, 0) == Threads ? nullptr : New;
  }
  void inheritUnset(const Numbers &Other);
  /// Clears that for the threads in which \p Truth is zero.
  void keepUnsetWhere(const Numbers &Truth);
  void clearUnset() { Unset = nullptr; }

  Sources From;
  /// How it follows from what was made up; null if it does not, or if that was
  /// not kept.
  llvm::IntrusiveRefCntPtr<const Calculation> Origin;

private:
  struct Array : llvm::RefCountedBase<Array> {
    llvm::SmallVector<int64_t, 0> Items;
  };
  unsigned threads() const { return Each->Items.size(); }

  int64_t Same;
  llvm::IntrusiveRefCntPtr<Array> Each, Unset;
};

/// A step in a computation. It tells what some numbers would be in another
/// scenario, without a run.
struct Calculation : llvm::RefCountedBase<Calculation> {
  enum Kind : uint8_t {
    /// Key is a position in the contract.
    Quantity,
    /// Key is the axis.
    BlockIndex,
    /// Key is one of Scenario::Data, A is what was made up, and B where it was
    /// loaded.
    Datum,
    Operation,
    /// The address A, moved by B elements of Key bytes.
    Element,
    /// A, from the type Source.
    Conversion,
    /// A, as the thread Key has it.
    Borrowed,
    Least,
    Greatest,
    /// A in the threads of Where, and B in the others.
    Blend
  };
  Kind Is;
  clang::BinaryOperatorKind Op = clang::BO_Comma;
  ScalarType Type, Source;
  /// In steps, with those of the operands.
  unsigned Size = 1;
  uint64_t Key = 0;
  Numbers A, B;
  std::unique_ptr<ThreadSet> Where;
  /// For a product, a sum or a conversion, the code that makes it.
  mutable const clang::Expr *At = nullptr;
};

/// Gives \p Result a calculation of \p A and \p B, to be filled in. Null if
/// neither has one, or it would be too large.
Calculation *derive(Numbers &Result, Calculation::Kind Is, ScalarType Type,
                    const Numbers &A, const Numbers &B = {});
/// \p Value, as something that was made up.
Numbers asInput(Numbers Value, Calculation::Kind Is, uint64_t Key,
                ScalarType Type, const Numbers &Address = {});

template <typename Function> void forEachLane(LaneMask Lanes, Function Visit) {
  for (; Lanes; Lanes &= Lanes - 1)
    Visit(unsigned(llvm::countr_zero(Lanes)));
}
template <typename Function>
void forEachThread(const ThreadSet &Threads, Function Visit) {
  for (unsigned W = 0; W < Threads.Words.size(); ++W)
    forEachLane(Threads.Words[W],
                [&](unsigned Bit) { Visit(W * ThreadSet::WordBits + Bit); });
}
/// Zero if there is none.
unsigned firstThread(const ThreadSet &Threads);

/// \p Op on two operands of \p Type. What C leaves undefined gives zero.
Numbers calculate(clang::BinaryOperatorKind Op, const Numbers &A,
                  const Numbers &B, ScalarType Type);
/// The lesser or the greater of two.
Numbers extreme(Calculation::Kind Which, const Numbers &A, const Numbers &B,
                ScalarType Type);
/// \p Address, moved by \p Count elements of \p Bytes.
Numbers advance(const Numbers &Address, const Numbers &Count, int64_t Bytes);
Numbers convert(const Numbers &N, ScalarType From, ScalarType To);
/// \p Chosen in the threads of \p Where, and \p Others in the rest.
Numbers blend(const ThreadSet &Where, const Numbers &Chosen,
              const Numbers &Others, unsigned Threads);

/// A hash that is the same on each machine.
uint64_t scramble(uint64_t A, uint64_t B = 0);
/// A small, positive number of \p Type for each \p Seed. An integer is one of
/// \p Values.
int64_t madeUp(uint64_t Seed, ScalarType Type, int64_t Values = 32);

} // namespace warplint::simulation

#endif // WARPLINT_SIMULATION_NUMBERS_H
