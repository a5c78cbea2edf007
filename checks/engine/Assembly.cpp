// What an asm statement does to its operands, and to memory.
#include "engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint {

Value Interpreter::operandOf(const GCCAsmStmt *Asm, const Instruction &One,
                             size_t Index, ArrayRef<Value> Inputs) {
  const StringRef Text = Index < One.Operands.size() ? One.Operands[Index] : "";
  if (int64_t Literal = 0; !Text.rtrim('U').getAsInteger(0, Literal))
    return Value::constant(Literal);
  const std::optional<unsigned> Number = operandNumber(Asm, Text);
  return Number >= Asm->getNumOutputs()
             ? Inputs[*Number - Asm->getNumOutputs()]
             : unknown(Asm, "this assembly is not understood");
}

void Interpreter::synchronizeAsm(const GCCAsmStmt *Asm, const Instruction &One,
                                 ArrayRef<Value> Inputs) {
  const PrimitiveCall Kind = classifyInstruction(One);
  if (!Kind.Synchronizes || !One.Predicate.empty())
    return;
  auto Operand = [&](size_t Index) {
    return operandOf(Asm, One, Index, Inputs);
  };
  CollectiveEvent Event{Asm, Kind, Value::constant(allLanes()), Value(),
                        Value::constant(warpSize())};
  if (Kind.TakesMask)
    Event.Mask = Operand(One.Operands.size() - 1);
  if (Kind.isShuffle()) {
    Event.Lane = Operand(2);
    // The bits from the eighth on select a segment.
    if (Operand(3).Known.Hi >= 1 << 8)
      Event.Width = Value();
  }
  if (Kind.IsNumbered) {
    // A reduction has its result in front, and its predicate at the end.
    const size_t Extra = One.has("red");
    Event.Barrier = Operand(Extra);
    if (One.Operands.size() > 1 + 2 * Extra)
      Event.Count = Operand(1 + Extra);
  }
  synchronize(std::move(Event));
}

/// What __cvta_generic_to_shared() gives: the place of a variable, which is a
/// symbol, and the offset in it.
Value Interpreter::sharedOffset(const Value &Pointer, const Expr *Call) {
  constexpr int64_t MostSharedBytes = 1 << 20;
  const Address Where =
      AccessEvent{AccessEvent::Read, Call, Pointer, {}, 0}.address();
  Value Offset = opaqueResult(Pointer, Value(), site(Call));
  if (Where.Space != MemorySpace::Shared || !Where.Object)
    return Offset;
  const Value Start =
      uniformRange(0, MostSharedBytes, numberOf(Where.Object, 's'));
  SharedStarts[Start.Number] = Where.Object;
  Offset.Known = Start.Known;
  Offset.normalize();
  applyForm(Offset, Start.form().plus(Where.Bytes), Int64);
  return Offset;
}

void Interpreter::accessInAsm(const GCCAsmStmt *Asm, const Instruction &One,
                              ArrayRef<Value> Inputs) {
  auto Announce = [&](AccessEvent::Kind What, size_t Index, int64_t Bytes) {
    if (Index >= One.Operands.size() || !Bytes)
      return;
    const std::optional<unsigned> Number = operandNumber(
        Asm, One.Operands[Index].trim("[] \t").split('+').first.trim());
    if (Number < Asm->getNumOutputs())
      return;
    const Expr *At = Asm->getInputExpr(*Number - Asm->getNumOutputs());
    Value Pointer = Inputs[*Number - Asm->getNumOutputs()];
    if (!At->getType()->isPointerType()) {
      const auto Start = find_if(SharedStarts, [&](const auto &Entry) {
        return Pointer.form().factorOf(Entry.first).asConstant() == 1;
      });
      if (Start == SharedStarts.end())
        return;
      Value Offset = opaqueResult(Pointer, Value(), site(At));
      Offset.setForm(Pointer.form().filter(
          [&](const Term &T) { return !T.mentions(Start->first); }));
      Pointer = elementAddress(
          Value::pointerTo({Place::Global, false, 0, Start->second, {}},
                           numberOf(Start->second)),
          Offset, 1);
    }
    ThreadSet Giving;
    const unsigned Lanes = One.addressingLanes();
    for (unsigned Rank = 0; Rank < MaxBlockSize; ++Rank)
      Giving.insert(Rank, Rank % warpSize() < Lanes);
    const SaveAndRestore All(Here.Lanes, Here.Lanes.where(Giving, true));
    access({What, At, Pointer, {}, unsigned(Bytes), /*IsWhole=*/true});
  };
  const InstructionAccess Kind = accessOf(One);
  if (Kind.Does == InstructionAccess::Read) {
    Announce(AccessEvent::Read, Kind.Address, One.bytesMoved());
  } else if (Kind.Does == InstructionAccess::Write) {
    Announce(AccessEvent::Write, Kind.Address, One.bytesMoved());
  } else if (Kind.Does == InstructionAccess::Atomic) {
    Announce(AccessEvent::Atomic, Kind.Address, One.bytesMoved());
  } else if (Kind.Does == InstructionAccess::AsyncCopy &&
             One.Operands.size() > 2) {
    const int64_t Bytes =
        operandOf(Asm, One, 2, Inputs).asConstant().value_or(0);
    Announce(AccessEvent::Read, 1, Bytes);
    Announce(AccessEvent::Write, 0, Bytes);
  }
}

/// Whether \p Text only turns a pointer into an offset in shared memory.
static bool takesSharedOffset(const AssemblyText &Text) {
  return !Text.Instructions.empty() &&
         Text.Instructions.front().Mnemonic.starts_with("cvta.to.shared") &&
         all_of(drop_begin(Text.Instructions),
                [](const Instruction &One) { return One.opcode() == "cvt"; });
}

void Interpreter::executeAsm(const GCCAsmStmt *Asm) {
  Value Result = Value::uniform(site(Asm));
  SmallVector<Value> Inputs;
  for (const Expr *Input : Asm->inputs()) {
    Inputs.push_back(rvalue(Input).flatten());
    escape(Inputs.back());
    Result.absorb(Inputs.back());
  }
  SmallVector<Value> Outputs;
  for (auto [Index, Output] : enumerate(Asm->outputs())) {
    Outputs.push_back(lvalue(Output));
    if (Asm->isOutputPlusConstraint(Index))
      Result.absorb(load(Outputs.back(), Output).flatten());
  }

  const AssemblyText &Text = Code.assembly(Asm);
  for (const Instruction &One : Text.Instructions) {
    synchronizeAsm(Asm, One, Inputs);
    accessInAsm(Asm, One, Inputs);
  }
  if (Text.Instructions.size() == 1 && Outputs.empty() &&
      classifyInstruction(Text.Instructions.front()).Kind == Primitive::Barrier)
    return;
  auto Lane = [&] {
    return binary(BO_And, threadIndex(3), Value::constant(warpSize() - 1),
                  UInt32);
  };
  const StringRef Register = Text.Register;
  if (Register == "laneid" || Register.starts_with("tid.")) {
    Result = Register == "laneid"
                 ? Lane()
                 : threadIndex(std::min(unsigned(Register.back() - 'x'), 2U));
    Result.Varying.Why =
        varying(Asm, Warp, "this register differs in each lane").Varying.Why;
  } else if (Register.starts_with("lanemask")) {
    Result = varying(Asm, Warp, "this register differs in each lane");
  } else if (Register == "warpid") {
    Result = varying(Asm, Block, "this register differs between warps");
  } else if (Register.starts_with("cluster_cta")) {
    Result = clusterPlace(Asm, nullptr);
  } else if (Register.contains("ctaid") || Register.starts_with("ntid") ||
             Register.starts_with("cluster") || Register.ends_with("smid")) {
    Result = varying(Asm, Grid, "this register differs between blocks");
  } else if (Inputs.size() == 1 && takesSharedOffset(Text)) {
    Result = sharedOffset(Inputs.front(), Asm->getInputExpr(0));
  } else if (!Text.OnlyComputes) {
    Result.absorb(unknown(Asm, "this assembly is not understood"));
    Here.SharedWritten = true;
    announce(&Observer::onCall, CallEvent{nullptr, nullptr, true});
  }
  // Which lane is elected does not matter, so the first stands for it.
  auto Elected = [&] {
    Value Flag = binary(BO_EQ, Lane(), Value::constant(0), UInt32);
    Flag.Varying.Why =
        varying(Asm, Warp, "this elects one lane of each warp").Varying.Why;
    return Flag;
  };
  for (auto [Index, Address] : enumerate(Outputs)) {
    if (Index)
      Result = Result.instance(Index);
    store(Address, Index == electedFlag(Asm, Text) ? Elected() : Result,
          Asm->getOutputExpr(Index));
  }
}

} // namespace warplint
