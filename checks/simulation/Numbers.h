// What the threads of a simulated block hold: one number each.
#ifndef WARPLINT_SIMULATION_NUMBERS_H
#define WARPLINT_SIMULATION_NUMBERS_H

#include "domain/ActiveLanes.h"
#include "clang/AST/OperationKinds.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/SmallVector.h"

namespace warplint::simulation {

/// Why a real run may have other numbers, one bit each.
enum Source : uint8_t {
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
  /// Made up for an argument. It is exact within the example.
  Guess = 128,
};
using Sources = uint8_t;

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
    if (!Each)
      return {int64_t(Of(Same)), From};
    const int64_t *Items = Each->Items.data();
    return generate(threads(), From, [=](unsigned T) { return Of(Items[T]); });
  }
  template <typename Function>
  Numbers zip(const Numbers &Other, Function Of) const {
    if (!Other.Each)
      return map([=, B = Other.Same](int64_t A) { return Of(A, B); })
          .with(Other.From);
    if (!Each)
      return Other.map([=, A = Same](int64_t B) { return Of(A, B); })
          .with(From);
    const int64_t *A = Each->Items.data(), *B = Other.Each->Items.data();
    return generate(threads(), From | Other.From,
                    [=](unsigned T) { return Of(A[T], B[T]); });
  }

  int64_t operator[](unsigned Thread) const {
    return Each ? Each->Items[Thread] : Same;
  }
  bool isExact() const { return !(From & ~Guess); }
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
  Numbers plus(int64_t Offset) const {
    return Offset ? map([=](uint64_t N) { return N + Offset; }) : *this;
  }

  Sources From;

private:
  struct Array : llvm::RefCountedBase<Array> {
    llvm::SmallVector<int64_t, 0> Items;
  };
  unsigned threads() const { return Each->Items.size(); }

  int64_t Same;
  llvm::IntrusiveRefCntPtr<Array> Each;
};

template <typename Function> void forEachLane(LaneMask Lanes, Function Visit) {
  for (; Lanes; Lanes &= Lanes - 1)
    Visit(unsigned(llvm::countr_zero(Lanes)));
}
template <typename Function>
void forEachThread(const ThreadSet &Threads, Function Visit) {
  for (unsigned W = 0; W < Threads.Warps.size(); ++W)
    forEachLane(Threads.Warps[W],
                [&](unsigned Lane) { Visit(W * WarpSize + Lane); });
}
/// Zero if there is none.
unsigned firstThread(const ThreadSet &Threads);

/// \p Op on two operands of \p Type. What C leaves undefined gives zero.
Numbers calculate(clang::BinaryOperatorKind Op, const Numbers &A,
                  const Numbers &B, ScalarType Type);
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
