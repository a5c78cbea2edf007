// Inline PTX in a simulated block: what synchronises, what touches shared
// memory, and what tells a thread who it is.
#include "simulation/Simulator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace warplint::simulation {

class Simulator::AsmRun {
public:
  AsmRun(Simulator &Block, const GCCAsmStmt *Asm)
      : Block(Block), Asm(Asm), Text(Block.Code.assembly(Asm)) {}

  void run() {
    Arguments Outputs;
    for (auto [Index, Output] : enumerate(Asm->outputs())) {
      Outputs.push_back(Block.evaluate(Output));
      Operands.push_back(Asm->isOutputPlusConstraint(Index)
                             ? Block.load(Outputs.back(), Output)
                             : Numbers::lost());
    }
    for (const Expr *Input : Asm->inputs())
      Operands.push_back(Block.evaluate(Input));
    // Any few of the inputs make the outputs differ between threads.
    for (const Numbers &One : ArrayRef(Operands).take_back(2))
      Seed = Seed.zip(One, scramble);
    Seed.clearUnset();
    for (const Instruction &One : Text.Instructions)
      if (Block.step())
        execute(One);
    if (const std::optional<unsigned> Flag = electedFlag(Asm, Text))
      Results[*Flag] = calculate(BO_EQ, lane(), 0, Int);
    for (auto [Index, Address] : enumerate(Outputs)) {
      const Expr *Output = Asm->getOutputExpr(Index);
      const ScalarType Type = Block.scalarOf(Output->getType());
      Block.store(Address, Type,
                  convert(Results.lookup_or(Index, Seed), {},
                          {Type.Bytes, Type.IsSigned}),
                  Output);
    }
  }

private:
  Numbers lane() { return calculate(BO_Rem, Block.rank(), warpSize(), Int); }

  /// A register, a number, or a sum of them in brackets.
  Numbers operand(StringRef Written) {
    Written = Written.trim("[] \t");
    if (const auto [Base, Offset] = Written.split('+'); !Offset.empty())
      return calculate(BO_Add, operand(Base), operand(Offset), Long);
    if (int64_t Literal = 0; !Written.rtrim('U').getAsInteger(0, Literal))
      return Literal;
    if (const std::optional<unsigned> Number = operandNumber(Asm, Written))
      return Results.lookup_or(*Number, Operands[*Number]);
    const StringRef Name = Written.ltrim("%");
    if (Name == "laneid")
      return lane();
    if (Name == "warpid")
      return calculate(BO_Div, Block.rank(), warpSize(), Int);
    if (Name == "lanemask_lt")
      return calculate(BO_Shl, 1, lane(), Long).plus(-1);
    if (Name.size() == 5 && Name.starts_with("tid.") && Name[4] >= 'x' &&
        Name[4] <= 'z')
      return Block.launchVariable("threadIdx", Name[4] - 'x');
    return Registers.contains(Written) ? Registers.at(Written)
                                       : Numbers::lost();
  }
  Numbers operand(const Instruction &One, size_t Index) {
    return Index < One.Operands.size() ? operand(One.Operands[Index])
                                       : Numbers::lost();
  }

  void assign(const Instruction &One, const Numbers &Value) {
    if (One.Operands.empty())
      return;
    if (const auto Number = operandNumber(Asm, One.Operands.front()))
      Results[*Number] = Value;
    else
      Registers[One.Operands.front()] = Value;
  }

  void write(const Numbers &Address, int64_t Bytes) {
    Block.access(Event::Write, Address, Bytes, Asm, Seed);
    Block.storeShared(Address, Bytes, Seed);
  }

  void execute(const Instruction &One) {
    StringRef Predicate = One.Predicate;
    const bool Negated = Predicate.consume_front("!");
    const Numbers Passes = Predicate.empty() ? 1 : operand(Predicate);
    const ThreadSet True = Passes.trueIn(Block.Active);
    SaveAndRestore Outer(Block.Active);
    const StringRef Opcode = One.opcode();
    const PrimitiveCall Kind = classifyInstruction(One);
    const BarrierStep Step = barrierStepOf(One);
    // A jump back to a wait is a part of it.
    if (Opcode == "bra" && HasWaited)
      return;
    if (Opcode == "tcgen05" || One.has("cas") || Opcode == "bra" ||
        Opcode == "call" ||
        (One.has("acquire") && Step == BarrierStep::None &&
         !Kind.SpansCluster) ||
        ((Kind.Kind == Primitive::Barrier || Step != BarrierStep::None) &&
         Passes.From & Lost))
      return Block.synchronizeUnknown(Asm, /*MayTakeTurns=*/One.has("cas"));
    Block.Active = Negated ? Block.Active & ~True : True;
    if (Passes.From & Lost || Block.Active.empty())
      return assign(One, Seed);
    if (Step != BarrierStep::None)
      return takeStep(One, Step);
    if (Kind.SpansCluster)
      return Block.synchronizeCluster(Asm, One.has("arrive"),
                                      One.has("relaxed"));
    if (Kind.Kind == Primitive::Barrier)
      return synchronize(One, Kind);
    const auto [Does, Address, HasResult] = accessOf(One);
    if (Does == InstructionAccess::AsyncCopy)
      return copy(One);
    if (const unsigned Lanes = One.addressingLanes(); Lanes < warpSize())
      Block.Active = calculate(BO_LT, lane(), Lanes, Int).trueIn(Block.Active);
    if (Does != InstructionAccess::None && Does != InstructionAccess::Read)
      Block.obscure(operand(One, Address));
    if (Does != InstructionAccess::None &&
        (One.has("relaxed") || One.has("release")))
      Block.access(Event::Atomic, operand(One, Address), One.bytesMoved(), Asm);
    else if (Does == InstructionAccess::Write)
      write(operand(One, Address), One.bytesMoved());
    else if (Does != InstructionAccess::None)
      Block.access(Does == InstructionAccess::Read ? Event::Read
                                                   : Event::Atomic,
                   operand(One, Address), One.bytesMoved(), Asm);
    if (HasResult)
      assign(One, Predicate.empty() ? result(One, Kind) : Seed);
  }

  Numbers result(const Instruction &One, const PrimitiveCall &Kind) {
    const StringRef Opcode = One.opcode();
    const bool IsWhole = !One.Mnemonic.contains("f");
    if (Opcode == "mov" || Opcode == "cvta" || (Opcode == "cvt" && IsWhole))
      if (Numbers Same = operand(One, 1); !(Same.From & Lost))
        return Same;
    if (Opcode == "setp" && IsWhole && (One.has("ne") || One.has("eq")))
      return calculate(One.has("ne") ? BO_NE : BO_EQ, operand(One, 1),
                       operand(One, 2), Long);
    if (const Numbers Test = operand(One, 3);
        Opcode == "selp" && Test.isExact())
      return blend(Test.trueIn(Block.Active), operand(One, 1), operand(One, 2),
                   Block.Threads)
          .with(Test.From);
    if (Kind.isShuffle())
      return Block.shuffle(Kind.Kind, operand(One, 1), operand(One, 2),
                           warpSize() - (operand(One, 3)[0] >> 8));
    if (Opcode == "ld" && (One.has("volatile") || One.has("relaxed"))) {
      Block.LastPollStep = Block.Steps;
      Block.LastPoll.reset();
      return Seed.with(Polled | FromOtherBlocks);
    }
    return Seed.with(Opcode == "atom" ? Ticket | FromOtherBlocks : 0);
  }

  void takeStep(const Instruction &One, BarrierStep Step) {
    const bool Waits =
        Step == BarrierStep::Wait || Step == BarrierStep::WaitForParity;
    const bool HasResult = Waits || Step == BarrierStep::Arrive ||
                           Step == BarrierStep::ArriveAndExpect;
    Arguments Given;
    for (size_t I = HasResult; I < One.Operands.size(); ++I)
      Given.push_back(operand(One, I));
    Block.takeStep(Step, Asm, Given, One.has("relaxed"));
    HasWaited |= Waits;
    if (HasResult)
      assign(One, Waits ? 1 : Seed);
  }

  void synchronize(const Instruction &One, const PrimitiveCall &Kind) {
    const size_t Extra = One.has("red");
    if (Kind.TakesMask)
      Block.synchronizeLanes(Asm, operand(One, 0));
    else if (One.Operands.size() > 1 + 2 * Extra)
      Block.synchronizeCounted(Asm, operand(One, Extra),
                               operand(One, 1 + Extra), !One.has("arrive"));
    else
      Block.synchronizeBlock(Asm);
  }

  void copy(const Instruction &One) {
    if (One.has("commit_group") || One.has("wait_all"))
      Block.commitCopies();
    if (One.has("wait_group") || One.has("wait_all"))
      Block.awaitCopies(One.Operands.empty() ? 0 : operand(One, 0));
    else if (One.Operands.size() > 2)
      Block.startCopy(Asm, operand(One, 0), operand(One, 1),
                      operand(One, 2)[0]);
  }

  Simulator &Block;
  const GCCAsmStmt *Asm;
  const AssemblyText &Text;
  Arguments Operands;
  SmallDenseMap<unsigned, Numbers> Results;
  StringMap<Numbers> Registers;
  /// Stands for each result that is not computed.
  Numbers Seed = Numbers::lost();
  bool HasWaited = false;
};

void Simulator::executeAsm(const GCCAsmStmt *Asm) {
  executeScoped([&] { AsmRun(*this, Asm).run(); });
}

} // namespace warplint::simulation
