#include "simulation/Memory.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warplint::simulation {

// Each object has a window of addresses, and starts a quarter into it.
constexpr int64_t Window = 1 << 20, Start = Window / 4;
constexpr int64_t SharedBase = Window, SharedEnd = int64_t(1) << 31,
                  LocalBase = int64_t(1) << 44, ConstantBase = 2 * LocalBase,
                  GlobalBase = 3 * LocalBase;

constexpr unsigned LogBuffer = 40;

Location Location::of(int64_t Address) {
  auto From = [&](MemorySpace Space, int64_t Base) {
    const uint64_t Distance = Address - Base;
    return Location{Space, unsigned(Distance / Window),
                    int64_t(Distance % Window) - Start};
  };
  if (Address >= SharedBase && Address < SharedEnd)
    return From(MemorySpace::Shared, SharedBase);
  if (Address < LocalBase || Address >= GlobalBase)
    return {MemorySpace::Global};
  return Address < ConstantBase ? From(MemorySpace::Local, LocalBase)
                                : From(MemorySpace::Constant, ConstantBase);
}

int64_t Location::address() const {
  return (Space == MemorySpace::Shared  ? SharedBase
          : Space == MemorySpace::Local ? LocalBase
                                        : ConstantBase) +
         Object * Window + Start + Offset;
}

int64_t globalAddress(uint64_t Which) {
  return 2 * GlobalBase + (int64_t(Which % Window) << LogBuffer);
}

int64_t bufferOf(int64_t Address) {
  return ((Address >> (LogBuffer - 1)) + 1) >> 1;
}

bool isInBuffer(int64_t Address) { return Address > GlobalBase + LocalBase; }

LocalObject::Slot LocalObject::Slot::part(int64_t From, int64_t To) const {
  From = std::max(From, Offset);
  To = std::min(To, end());
  if (To - From == Bytes)
    return *this;
  Slot Part{From, To - From, Value, false, Written};
  if (Bytes <= 8)
    Part.Value = Value.map([&](uint64_t Bits) {
      return ScalarType{uint8_t(Part.Bytes)}.wrap(Bits >> 8 * (From - Offset));
    });
  return Part;
}

size_t LocalObject::firstEndingAfter(int64_t Offset) const {
  return partition_point(Slots,
                         [&](const Slot &One) { return One.end() <= Offset; }) -
         Slots.begin();
}

SmallVector<LocalObject::Slot, 2> LocalObject::slotsIn(int64_t From,
                                                       int64_t To) const {
  SmallVector<Slot, 2> Parts;
  for (size_t I = firstEndingAfter(From);
       I < Slots.size() && Slots[I].Offset < To; ++I)
    Parts.push_back(Slots[I].part(From, To));
  return Parts;
}

Numbers LocalObject::read(int64_t Offset, ScalarType Type) const {
  if (const size_t I = firstEndingAfter(Offset);
      I < Slots.size() && Slots[I].Offset == Offset &&
      Slots[I].Bytes == Type.Bytes && Slots[I].IsSigned == Type.IsSigned)
    return Slots[I].Value;
  Numbers Whole;
  int64_t Missing = Type.Bytes;
  for (const Slot &Part : slotsIn(Offset, Offset + Type.Bytes)) {
    Missing -= Part.Bytes;
    Whole = Whole.zip(Part.Value, [&](uint64_t Others, uint64_t Bits) {
      const uint64_t Own = ScalarType{uint8_t(Part.Bytes)}.wrap(Bits);
      return Type.wrap(Others | Own << 8 * (Part.Offset - Offset));
    });
  }
  return Whole.with(Missing ? Lost : 0);
}

void LocalObject::write(Slot New) {
  const size_t First = firstEndingAfter(New.Offset);
  size_t Last = First;
  while (Last < Slots.size() && Slots[Last].Offset < New.end())
    ++Last;
  if (Last == First + 1 && Slots[First].Offset == New.Offset &&
      Slots[First].Bytes == New.Bytes) {
    Slots[First] = std::move(New);
    return;
  }
  SmallVector<Slot, 3> Pieces;
  if (First < Last && Slots[First].Offset < New.Offset)
    Pieces.push_back(Slots[First].part(INT64_MIN, New.Offset));
  Pieces.push_back(New);
  if (First < Last && Slots[Last - 1].end() > New.end())
    Pieces.push_back(Slots[Last - 1].part(New.end(), INT64_MAX));
  Slots.insert(Slots.erase(Slots.begin() + First, Slots.begin() + Last),
               Pieces.begin(), Pieces.end());
}

void LocalObject::loseWrittenSince(int64_t Step, const ThreadSet &Threads) {
  for (Slot &One : Slots)
    if (One.Written >= Step) {
      One.Value.From |=
          !(One.Value.From & Inexact & ~Stale) && One.Value.commonTo(Threads)
              ? Stale
              : Lost;
      One.Value.Origin = nullptr;
    }
}

uint64_t SharedObject::read(int64_t Offset, unsigned Bytes) const {
  uint64_t Bits = 0;
  for (unsigned I = 0; I < Bytes; ++I)
    Bits |= uint64_t(Contents[Offset + I]) << 8 * I;
  return Bits;
}

void SharedObject::write(int64_t Offset, unsigned Bytes, uint64_t Bits,
                         Sources State) {
  if (Offset + Bytes > int64_t(States.size())) {
    States.resize(Offset + Bytes, Unwritten);
    // A wider read may start at the last byte.
    Contents.resize(States.size() + 8);
  }
  Unknowns |= State & AnyUnknown;
  if (!Unset.empty())
    for (unsigned I = 0; I < Bytes; ++I)
      Unset.erase(Offset + I);
  for (unsigned I = 0; I < Bytes; ++I, Bits >>= 8) {
    Contents[Offset + I] = Bits;
    States[Offset + I] = State & ~AnyUnknown;
  }
}

} // namespace warplint::simulation
