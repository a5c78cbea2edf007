// What an asm statement does to its operands.
#include "engine/Interpreter.h"

using namespace clang;
using namespace llvm;

namespace warplint {

void Interpreter::executeAsm(const GCCAsmStmt *Asm) {
  Value Result = Value::uniform(site(Asm));
  for (const Expr *Input : Asm->inputs()) {
    Value V = rvalue(Input).flatten();
    escape(V);
    Result.absorb(V);
  }
  SmallVector<Value> Outputs;
  for (auto [Index, Output] : enumerate(Asm->outputs())) {
    Outputs.push_back(lvalue(Output));
    if (Asm->isOutputPlusConstraint(Index))
      Result.absorb(load(Outputs.back(), Output).flatten());
  }

  const AssemblyText &Text = Code.assembly(Asm);
  if (Text.IsBarrier)
    return synchronize({Asm, {Primitive::Barrier, Block, true}});
  const StringRef Register = Text.Register;
  if (Register == "laneid" || Register.starts_with("tid.")) {
    Result = Register == "laneid"
                 ? binary(BO_And, threadIndex(3), Value::constant(WarpSize - 1),
                          UInt32)
                 : threadIndex(std::min(unsigned(Register.back() - 'x'), 2U));
    Result.Varying.Why =
        varying(Asm, Warp, "this register differs in each lane").Varying.Why;
  } else if (Register.starts_with("lanemask")) {
    Result = varying(Asm, Warp, "this register differs in each lane");
  } else if (Register == "warpid") {
    Result = varying(Asm, Block, "this register differs between warps");
  } else if (Register.contains("ctaid") || Register.starts_with("ntid") ||
             Register.starts_with("cluster") || Register.ends_with("smid")) {
    Result = varying(Asm, Grid, "this register differs between blocks");
  } else if (!Text.OnlyComputes) {
    Result.absorb(unknown(Asm, "this assembly is not understood"));
    Here.SharedWritten = true;
    announce(&Observer::onCall, CallEvent{nullptr, nullptr, true});
  }
  for (auto [Index, Address] : enumerate(Outputs)) {
    if (Index)
      Result = Result.instance(Index);
    store(Address, Result, Asm->getOutputExpr(Index));
  }
}

} // namespace warplint
