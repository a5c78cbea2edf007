// The memory of a simulated block. An address is a plain number, so that casts
// and arithmetic on pointers need no care.
#ifndef WARPLINT_SIMULATION_MEMORY_H
#define WARPLINT_SIMULATION_MEMORY_H

#include "simulation/Numbers.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace clang {
class VarDecl;
} // namespace clang

namespace warplint::simulation {

/// An address, taken apart. Offsets can be negative.
struct Location {
  /// Local, Constant (for tables whose contents are known), Shared or Global.
  MemorySpace Space;
  unsigned Object = 0;
  int64_t Offset = 0;

  static Location of(int64_t Address);
  /// That of shared memory fits 32 bits, as it does on the hardware.
  int64_t address() const;
};

/// The start of a buffer of its own for each \p Which.
int64_t globalAddress(uint64_t Which);
/// Tells such buffers apart.
int64_t bufferOf(int64_t Address);
/// Whether \p Address is in or near one, as a null pointer is not.
bool isInBuffer(int64_t Address);

/// A variable or a temporary, of which each thread has its own.
class LocalObject {
public:
  struct Slot {
    int64_t Offset, Bytes;
    /// If Bytes is over 8, this is zero, and stands for each part.
    Numbers Value;
    bool IsSigned;
    /// The step of the run that wrote it.
    int64_t Written;

    int64_t end() const { return Offset + Bytes; }
    /// The part that lies in [From, To).
    Slot part(int64_t From, int64_t To) const;
  };

  /// What has not been written is Lost.
  Numbers read(int64_t Offset, ScalarType Type) const;
  void write(Slot New);
  /// The parts of the slots that lie in [From, To).
  llvm::SmallVector<Slot, 2> slotsIn(int64_t From, int64_t To) const;
  /// For a loop that began at \p Step, and is cut short.
  void loseWrittenSince(int64_t Step, const ThreadSet &Threads);

  /// The threads that have it, and how many conditions were around it.
  ThreadSet Owners;
  size_t Guards = 0;
  /// Null unless it is a variable with parts, which an index can leave.
  const clang::VarDecl *Variable = nullptr;

private:
  size_t firstEndingAfter(int64_t Offset) const;

  /// Sorted, and apart.
  llvm::SmallVector<Slot, 1> Slots;
};

/// A __shared__ variable, or all of the dynamic shared memory.
class SharedObject {
public:
  /// The state of a byte is one of these, or else the sources of its value.
  static constexpr Sources Unwritten = Signal, InFlight = Signal | Polled,
                           Arrived = Signal | Ticket;
  static bool hasValue(Sources State) { return !(State & Signal); }

  SharedObject(const clang::VarDecl *Variable, int64_t Size)
      : Variable(Variable), Size(Size) {}

  bool holds(int64_t Offset, int64_t Bytes) const {
    return Offset >= 0 && Offset + Bytes <= Size;
  }
  Sources stateOf(int64_t Offset) const {
    return Offset < int64_t(States.size()) ? States[Offset] : Unwritten;
  }
  uint64_t read(int64_t Offset, unsigned Bytes) const;
  /// Only the first 8 bytes get \p Bits.
  void write(int64_t Offset, unsigned Bytes, uint64_t Bits, Sources State);
  void forget() {
    States.clear();
    Unset.clear();
    IsOpaque = true;
  }
  bool isUntouched() const { return States.empty(); }

  const clang::VarDecl *const Variable;
  const int64_t Size;
  /// The last step of the run that wrote to it.
  int64_t Written = -1;
  /// Whether a real run may have written more of it than this one.
  bool IsOpaque = false;
  /// The unknowns that any of its values follow from.
  Sources Unknowns = 0;
  /// The cells that were given what no thread had written, as in Numbers.
  llvm::DenseMap<int64_t, int64_t> Unset;
  /// The last number that a cell was given for all threads to read.
  llvm::DenseMap<int64_t, Numbers> Broadcasts;

private:
  std::vector<uint8_t> Contents;
  std::vector<uint32_t> States;
};

} // namespace warplint::simulation

#endif // WARPLINT_SIMULATION_MEMORY_H
