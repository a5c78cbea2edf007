// What library functions compute and touch in a simulated block.
#include "simulation/Simulator.h"
#include "llvm/Support/SaveAndRestore.h"
#include <cmath>

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

using P = Primitive;
using O = Operation;

Numbers Simulator::callLibrary(const CallExpr *Call, const LibraryCall &Made) {
  auto [Entry, New] = Primitives.try_emplace(Call);
  if (New)
    Entry->second = classifyCall(Call);
  const PrimitiveCall Kind = Entry->second;
  if (Made.Callee) {
    const bool Assumes = statesAssumption(Call) && !Made.Passed.empty();
    if (Assumes || isTrap(Made.Callee)) {
      // Made-up data fails any assertion, and that says nothing of the
      // scenario.
      Sources From = Assumes ? Made.Passed[0].From : 0;
      for (Sources One : Guards)
        From |= One;
      if (Assumes)
        decide(Call, Call->getArg(0), Made.Passed[0],
               Made.Passed[0].trueIn(Active));
      if (!(From & Inexact) &&
          !(Assumes && Made.Passed[0].trueIn(Active) == Active)) {
        Past.Misfits = true;
        stop("an assertion fails in each launch that was tried");
      }
      return {};
    }
    if (Made.Does == O::Acquire) {
      synchronizeUnknown(Call, /*MayTakeTurns=*/true);
      return Numbers::lost();
    }
    if (Kind.IsAtomic && !Made.Passed.empty())
      return callAtomic(Made);
    if (auto Result = callBarrier(Made))
      return *Result;
    if (auto Result = callAsynchronous(Made))
      return *Result;
    if (auto Result = callCollective(Made, Kind))
      return *Result;
    if (auto Result = callOnMemory(Made, Kind.Kind))
      return *Result;
    if (auto Result = callNumeric(Made, Kind.Kind))
      return *Result;
  }
  // A function of numbers that a part of a warp calls has nothing to wait at.
  const bool TakesNumbers =
      Made.Callee && !Call->getType()->isVoidType() && !Made.Types.empty() &&
      all_of(Made.Types,
             [](QualType Type) { return Type->isArithmeticType(); });
  if (mayWait(Made.Callee, Kind.Kind) && !(TakesNumbers && splitsWarp())) {
    const bool IsUsers =
        !Made.Callee || (!isLibrary(Made.Callee) && !isStandard(Made.Callee) &&
                         !followedDefinition(Made.Callee));
    if (IsUsers && Active == Alive && Copies.empty()) {
      record(Event::OpaqueCall, Call);
      Past.HasOpaqueCall = true;
      GridPhase.reset();
    } else {
      synchronizeUnknown(Call);
    }
    if (!TakesNumbers)
      forgetShared();
  }
  return callUnknown(Made, Kind.Kind == P::Pure);
}

Numbers Simulator::operand(const LibraryCall &Made, size_t Index) {
  if (Index >= Made.Passed.size())
    return Numbers::lost();
  const QualType Type = Made.Types[Index].getNonReferenceType();
  if (!isAggregate(Type))
    return Made.Types[Index]->isReferenceType()
               ? load(Made.Passed[Index], scalarOf(Type), Made.At)
               : Made.Passed[Index];
  // Such as aligned_size_t.
  const ArrayRef<Leaf> Parts = leavesOf(Type);
  return Parts.size() == 1 ? load(Made.Passed[Index], Parts[0].Type, Made.At)
                           : digest(Made.Passed[Index], Type, Made.At);
}

using RealFunction = double (*)(double);
static RealFunction realFunction(Operation Does) {
  switch (Does) {
  case O::Abs:
    return std::fabs;
  case O::Ceil:
    return std::ceil;
  case O::Floor:
    return std::floor;
  case O::Sqrt:
    return std::sqrt;
  case O::Log2:
    return std::log2;
  case O::Round:
    return std::round;
  case O::RoundToEven:
    return std::nearbyint;
  case O::Truncate:
    return std::trunc;
  case O::Exp2:
    return std::exp2;
  default:
    return nullptr;
  }
}

/// For an operand of 32 bits; the count and the first of the bits take 64 too.
using WordFunction = uint64_t (*)(uint64_t);
static WordFunction wordFunction(Operation Does) {
  switch (Does) {
  case O::Abs:
    return [](uint64_t N) -> uint64_t { return std::abs(int64_t(N)); };
  case O::PopCount:
    return [](uint64_t N) -> uint64_t { return popcount(N); };
  case O::LeadingZeros:
    return [](uint64_t N) -> uint64_t { return countl_zero(uint32_t(N)); };
  case O::FirstSet:
    return [](uint64_t N) -> uint64_t { return N ? countr_zero(N) + 1 : 0; };
  case O::ReverseBits:
    return [](uint64_t N) -> uint64_t { return reverseBits(uint32_t(N)); };
  default:
    return nullptr;
  }
}

/// The functions that indices and sizes are computed with.
std::optional<Numbers> Simulator::callNumeric(const LibraryCall &Made, P Kind) {
  if (!isStandard(Made.Callee))
    return std::nullopt;
  const QualType Returned = Made.At->getType();
  const size_t Count = Made.Passed.size();
  auto Argument = [&](size_t I, ScalarType To) {
    return convert(operand(Made, I),
                   scalarOf(Made.Types[I].getNonReferenceType()), To);
  };
  if (Kind == P::Identity && Count)
    return Made.Passed[0];
  if (Made.Does == O::AddressCast && Count == 1)
    return Made.Passed[0];
  if (isAggregate(Returned)) {
    const ArrayRef<Leaf> Parts = leavesOf(Returned);
    if (Parts.size() != Count || any_of(Made.Types, isAggregate) ||
        Made.Does != O::MakeVector)
      return std::nullopt;
    for (auto [Index, Part] : enumerate(Parts))
      store(Made.Result.plus(Part.Offset), Part.Type,
            Argument(Index, Part.Type), Made.At);
    return Made.Result;
  }
  if (!Returned->isArithmeticType() || Made.At->isGLValue() ||
      !all_of(Made.Types, [](QualType T) { return T->isArithmeticType(); }))
    return std::nullopt;
  const ScalarType Type = scalarOf(Returned);
  const bool IsMin = Kind == P::Min || Made.Does == O::RealMin;
  if (Count == 2 && (IsMin || Kind == P::Max || Made.Does == O::RealMax)) {
    return extreme(IsMin ? Calculation::Least : Calculation::Greatest,
                   Argument(0, Type), Argument(1, Type), Type);
  }
  if (Count == 2 && Type.IsReal && Made.Does == O::Divide)
    return calculate(BO_Div, Argument(0, Type), Argument(1, Type), Type);
  if (Count == 2 && Type.IsReal &&
      is_contained({O::Power, O::Remainder}, Made.Does) &&
      Made.Passed[0].isExact() && Made.Passed[1].isExact())
    return Argument(0, Type).zip(Argument(1, Type), [&](int64_t A, int64_t B) {
      const double X = Type.toReal(A), Y = Type.toReal(B);
      return Type.fromReal(Made.Does == O::Power ? std::pow(X, Y)
                                                 : std::fmod(X, Y));
    });
  if (Count == 3 && Type.IsReal && Made.Does == O::MultiplyAdd)
    return calculate(
        BO_Add, calculate(BO_Mul, Argument(0, Type), Argument(1, Type), Type),
        Argument(2, Type), Type);
  if (Count == 2 && Kind == P::Multiply)
    return calculate(BO_Mul, Argument(0, Type), Argument(1, Type), Type);
  if (Count == 2 && Made.Does == O::MultiplyHigh && Type.Bytes == 4)
    return calculate(
        BO_Shr, calculate(BO_Mul, Made.Passed[0], Made.Passed[1], {}), 32, {});
  if (Count != 1)
    return std::nullopt;
  const ScalarType Own = scalarOf(Made.Types[0]);
  if (Made.Does == O::BitCast)
    return Made.Passed[0].map([=](int64_t Bits) { return Type.wrap(Bits); });
  if (Type.IsReal || Own.IsReal) {
    const auto Real = realFunction(Made.Does);
    if (!Real)
      return std::nullopt;
    const ScalarType Wide = Type.IsReal ? Type : Own;
    return convert(Argument(0, Wide).map([=](int64_t Bits) {
      return Wide.fromReal(Real(Wide.toReal(Bits)));
    }),
                   Wide, Type);
  }
  const auto Whole =
      Own.Bytes == 4 || is_contained({O::PopCount, O::FirstSet}, Made.Does)
          ? wordFunction(Made.Does)
          : nullptr;
  return Whole ? std::optional(Made.Passed[0].map(Whole)) : std::nullopt;
}

std::optional<Numbers> Simulator::callOnMemory(const LibraryCall &Made,
                                               P Kind) {
  const QualType Returned = Made.At->getType();
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Made.At);
  // threadIdx as a whole.
  const bool Converts =
      Member && isAggregate(Returned) &&
      isLaunchVariable(variableOf(Member->getImplicitObjectArgument()));
  if ((Kind == P::Load || Converts) && !Made.Passed.empty()) {
    if (!isAggregate(Returned))
      return load(Made.Passed[0], scalarOf(Returned), Made.At);
    copy(Made.Result, Made.Passed[0], Returned, Made.At, Made.At);
    return Made.Result;
  }
  if (!isStandard(Made.Callee))
    return std::nullopt;
  if (Made.Does == O::SplitExponent && Made.Passed.size() == 2) {
    const ScalarType Type = scalarOf(Made.Types[0]);
    store(Made.Passed[1], Int, Made.Passed[0].map([=](int64_t Bits) {
      int Exponent = 0;
      std::frexp(Type.toReal(Bits), &Exponent);
      return Exponent;
    }),
          Made.At);
    return Made.Passed[0].with(Lost);
  }
  if (Made.Does == O::Swap && Made.Passed.size() == 2 &&
      Made.Types[0]->isReferenceType()) {
    const QualType Type = Made.Types[0].getNonReferenceType();
    const Numbers Spare = allocate();
    copy(Spare, Made.Passed[0], Type, Made.At, Made.At);
    copy(Made.Passed[0], Made.Passed[1], Type, Made.At, Made.At);
    copy(Made.Passed[1], Spare, Type, Made.At, Made.At);
    return Numbers();
  }
  const bool Copies = Made.Does == O::CopyBytes;
  if ((!Copies && Made.Does != O::SetBytes) || Made.Passed.size() != 3)
    return std::nullopt;
  constexpr int64_t LongestCopy = 256;
  const int64_t Bytes = Made.Passed[2].commonTo(Active).value_or(0);
  if (!Made.Passed[2].isExact() || !Bytes) {
    obscure(Made.Passed[0]);
    return Made.Passed[0];
  }
  if (Copies && Bytes > 0 && Bytes <= LongestCopy) {
    const unsigned Unit = MinAlign(Bytes, 4);
    copy(Made.Passed[0], Made.Passed[1],
         Ctx.getConstantArrayType(Ctx.getIntTypeForBitwidth(8 * Unit, false),
                                  APInt(32, Bytes / Unit), nullptr,
                                  ArraySizeModifier::Normal, 0),
         Made.At, Made.At);
  } else {
    clear(Made.Passed[0], Bytes, Made.At,
          Made.Passed[1].commonTo(Active) == 0 ? 0 : Lost);
  }
  return Made.Passed[0];
}

/// The threads take their turns by rank.
Numbers Simulator::callAtomic(const LibraryCall &Made) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Made.Callee);
  Numbers Address = Made.Passed[0];
  QualType Held = Made.Types[0]->getPointeeType();
  const auto [Does, Signals, IsIndirect] = atomicOperationOf(Made.Callee);
  if (IsIndirect)
    Address = load(Address, {}, Made.At);
  if (Method)
    Held = Made.At->getType()->isArithmeticType() ? Made.At->getType()
                                                  : Ctx.CharTy;
  if (Held.isNull())
    return Numbers::lost();
  const bool Swaps = Does == AtomicOperation::CompareAndSwap;
  const Event *Step = access(
      Swaps ? Event::CompareAndSwap : Event::Atomic, Address, sizeOf(Held),
      Made.At, Does == AtomicOperation::Add && !Method ? operand(Made, 1) : 0);
  if (Signals) {
    LastPollStep = Steps;
    LastPoll.reset();
  }
  // What is not written stays so, unless the atomic replaces it.
  Numbers Unset;
  if (Step && !Method && Does != AtomicOperation::Store && !Swaps)
    markUnset(Unset, *Step);
  else
    obscure(Address);
  if (Does == AtomicOperation::Wait)
    synchronizeUnknown(Made.At, /*MayTakeTurns=*/true);
  if (Made.At->isGLValue() || isAggregate(Held))
    return isAggregate(Made.At->getType()) ? Made.Result : Numbers::lost();
  const ScalarType Type = scalarOf(Held);
  const bool Adds = Does <= AtomicOperation::Increment && !Type.IsReal;
  const Numbers Amount = Does == AtomicOperation::Add ? operand(Made, 1) : 1;
  Sources From =
      Address.From | OwnData | (Signals ? Polled : Ticket) |
      (isInBuffer(Address[firstThread(Active)]) ? FromOtherBlocks : 0);
  for (Sources One : Guards)
    From |= One & Lost;
  Numbers Old =
      Numbers::generate(Threads, From, [&](unsigned T) -> int64_t {
        if (!Active.contains(T))
          return 0;
        const Location At = Location::of(Address[T]);
        SharedObject *Object = sharedAt(At, Type.Bytes);
        if (Object && Unset.unsetIn(T)) {
          Object->write(At.Offset, Type.Bytes, 0, SharedObject::Arrived);
          Object->Unset[At.Offset] = Unset.unsetIn(T);
        }
        // No two threads draw one ticket.
        if (!Object || !SharedObject::hasValue(Object->stateOf(At.Offset)))
          return Type.wrap(std::exchange(Tickets, Tickets + Amount[T] % 1024));
        const int64_t Before = Type.wrap(Object->read(At.Offset, Type.Bytes));
        Object->write(At.Offset, Type.Bytes, uint64_t(Before) + Amount[T],
                      Adds ? OwnData : Lost);
        Object->Written = Steps;
        return Before;
      }).with(Adds ? 0 : Lost);
  Old.inheritUnset(Unset);
  // Some give the old value through a pointer to a local.
  for (auto [Result, Passed] : drop_begin(zip(Made.Passed, Made.Types)))
    if (Passed->isPointerOrReferenceType() &&
        (Swaps || Made.At->getType()->isVoidType()) && Signals && !Method &&
        objectAt(Location::of(Result[firstThread(Active)])))
      store(Result, Type, Old, Made.At);
  return Old;
}

Numbers Simulator::digest(const Numbers &Address, QualType Type,
                          const Stmt *At) {
  constexpr size_t MostDigested = 8;
  Numbers Hash;
  for (const Leaf &Part : leavesOf(Type).take_front(MostDigested))
    Hash = Hash.zip(load(Address.plus(Part.Offset), Part.Type, At), scramble);
  if (leavesOf(Type).size() > 1)
    Hash.clearUnset();
  return Hash.with(Lost);
}

void Simulator::invent(const Numbers &Address, QualType Type,
                       const Numbers &Seed, const Stmt *At) {
  const ArrayRef<Leaf> Parts = leavesOf(Type);
  Steps += Parts.size() / 4;
  Numbers Value;
  for (const Leaf &Part : Parts) {
    // One number will do for a row of like parts.
    if (&Part == Parts.begin() || Part.Type.Bytes != (&Part)[-1].Type.Bytes ||
        Part.Type.IsReal != (&Part)[-1].Type.IsReal)
      Value =
          Seed.map([&](int64_t N) { return madeUp(N, Part.Type); }).with(Lost);
    store(Address.plus(Part.Offset), Part.Type, Value, At);
  }
}

/// Equal arguments, in any order, give equal results. It is known what a pure
/// function does to the objects that it is given; any other is taken to touch
/// only locals.
Numbers Simulator::callUnknown(const LibraryCall &Made, bool IsPure,
                               Sources From) {
  Numbers Seed(scramble(identifierOf(Made.Callee).size()), From);
  const auto *Op = dyn_cast<CXXOperatorCallExpr>(Made.At);
  const bool Assigns = Op && Op->getOperator() == OO_Equal;
  auto Pointee = [&](size_t I) {
    const QualType Type = Made.Types[I];
    const bool IsObject =
        Type->isReferenceType() ||
        (!I && takesThis(Made.Callee) && isa<CallExpr>(Made.At));
    const bool IsLocal =
        objectAt(Location::of(Made.Passed[I][firstThread(Active)]));
    return (IsPure && IsObject) || IsLocal ? Type->getPointeeType()
                                           : QualType();
  };
  for (auto [Index, Value, Type] : enumerate(Made.Passed, Made.Types)) {
    const QualType Object = isAggregate(Type) ? Type : Pointee(Index);
    if (Index || !Assigns)
      Seed = Seed.zip(
          Object.isNull() ? Value : digest(Value, Object, Made.At),
          [](uint64_t Sum, uint64_t Own) { return Sum + scramble(Own); });
  }
  Seed.From &= ~(Picks | Signal);
  if (!IsPure)
    Seed.clearUnset();
  for (auto [Index, Value, Type] : enumerate(Made.Passed, Made.Types))
    if (Type->isPointerOrReferenceType() &&
        !Type->getPointeeType().isConstQualified() && Pointee(Index).isNull() &&
        !isInBuffer(Value[firstThread(Active)]))
      obscure(Value);
  for (auto [Index, Value] : enumerate(Made.Passed))
    if (const QualType Object = Pointee(Index);
        !Object.isNull() && !Object.isConstQualified() &&
        !Made.Types[Index]->isRValueReferenceType() &&
        (!IsPure || Index || !takesThis(Made.Callee) || Op))
      invent(Value, Object, Seed, Made.At);
  const QualType Returned = Made.At->getType();
  if (Made.At->isGLValue())
    return Op && Op->isAssignmentOp() ? Made.Passed[0] : Numbers::lost();
  if (isAggregate(Returned)) {
    invent(Made.Result, Returned, Seed, Made.At);
    return Made.Result;
  }
  return Seed.map(
      [Type = scalarOf(Returned)](int64_t N) { return madeUp(N, Type); });
}

} // namespace warplint::simulation
