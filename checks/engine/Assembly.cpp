// What inline PTX does, as far as its text tells.
#include "engine/Interpreter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// Whether each instruction of \p Text computes from its operands alone.
static bool onlyComputes(StringRef Text) {
  static const Regex Computes(
      "^[{} \t\n]*(@!?[a-z0-9_%]+ +)?(\\.reg|mov|add|addc|sub|subc|mul|mad|"
      "madc|mul24|mad24|div|rem|abs|neg|min|max|fma|rcp|sqrt|rsqrt|sin|cos|lg2|"
      "ex2|tanh|and|or|xor|not|lop3|shl|shr|shf|bfe|bfi|bfind|brev|popc|clz|"
      "prmt|dp4a|dp2a|cvt|cvta|set|setp|selp|slct|sad)[. \t]|^[{} \t\n]*$");
  static const Regex Special("[%$][a-z]{3}");
  return !Special.match(Text) && all_of(split(Text, ';'), [](StringRef Line) {
    return Computes.match(Line);
  });
}

static AssemblyText readAssembly(StringRef Text) {
  // With no thread count, this is __syncthreads().
  static const Regex WholeBlock(
      "^[{ \t\n]*bar(rier)?(\\.cta)?\\.sync(\\.aligned)?[ \t]+[0-9]+[; "
      "\t\n}]*$");
  static const Regex ReadsRegister("^[{ \t\n]*mov\\.[bus](32|64)[ \t]+%0[ "
                                   "\t]*,[ \t]*[%$]+([a-z_.]+)[; \t\n}]*$");
  SmallVector<StringRef> Match;
  return {WholeBlock.match(Text), onlyComputes(Text),
          ReadsRegister.match(Text, &Match) ? Match[2] : ""};
}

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

  auto [Entry, New] = Out.Assembly.try_emplace(Asm->getAsmString());
  if (New)
    Entry->second = readAssembly(Entry->first());
  if (Entry->second.IsBarrier)
    return synchronize(Asm, {Primitive::Barrier, Block, true}, {});
  const StringRef Register = Entry->second.Register;
  if (Register == "laneid" || Register.starts_with("tid.")) {
    Result =
        Register == "laneid"
            ? binary(BO_And, Shape.threadRank(), Value::constant(WarpSize - 1),
                     {32, false})
            : Shape.threadIdx(std::min(unsigned(Register.back() - 'x'), 2U));
    Result.Why = varying(Asm, Warp, "this register differs in each lane").Why;
  } else if (Register.starts_with("lanemask")) {
    Result = varying(Asm, Warp, "this register differs in each lane");
  } else if (Register == "warpid") {
    Result = varying(Asm, Block, "this register differs between warps");
  } else if (Register.contains("ctaid") || Register.starts_with("ntid") ||
             Register.starts_with("cluster") || Register.ends_with("smid")) {
    Result = varying(Asm, Grid, "this register differs between blocks");
  } else if (!Entry->second.OnlyComputes) {
    Result.absorb(unknown(Asm, "this assembly is not understood"));
    Here.SharedWritten = true;
  }
  for (auto [Index, Address] : enumerate(Outputs)) {
    if (Index)
      Result.Number = numberOf(Result.Number, Index);
    store(Address, Result, Asm->getOutputExpr(Index));
  }
}

} // namespace warplint
