#include "model/Assembly.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warplint {

static bool computes(StringRef Opcode) {
  return is_contained(
      {"mov",   "add",   "addc",  "sub",  "subc", "mul",   "mad",
       "madc",  "mul24", "mad24", "div",  "rem",  "abs",   "neg",
       "min",   "max",   "fma",   "rcp",  "sqrt", "rsqrt", "sin",
       "cos",   "lg2",   "ex2",   "tanh", "and",  "or",    "xor",
       "not",   "lop3",  "shl",   "shr",  "shf",  "bfe",   "bfi",
       "bfind", "brev",  "popc",  "clz",  "prmt", "dp4a",  "dp2a",
       "cvt",   "cvta",  "set",   "setp", "selp", "slct",  "sad"},
      Opcode);
}

/// Besides its operands, an instruction can read the carry flag, a special
/// register, or a register that another asm statement has declared.
static bool onlyComputes(StringRef Text) {
  StringSet<> Declared;
  bool HasCarry = false;
  auto IsKnown = [&](StringRef Word) {
    Word = Word.ltrim("%$");
    return Word.empty() || isDigit(Word.front()) || Word == "_" ||
           Declared.contains(Word.split('.').first);
  };
  for (StringRef Instruction : split(Text, ';')) {
    SmallVector<StringRef> All;
    SplitString(Instruction, All, " \t\r\n{}[](),|!+-");
    ArrayRef<StringRef> Words = All;
    if (!Words.empty() && Words.front().starts_with("@")) {
      const StringRef Predicate = Words.consume_front().drop_front();
      if (!IsKnown(Predicate.empty() && !Words.empty() ? Words.consume_front()
                                                       : Predicate))
        return false;
    }
    if (Words.empty())
      continue;
    const StringRef Mnemonic = Words.consume_front();
    if (Mnemonic.starts_with(".reg")) {
      for (StringRef Name : Words)
        Declared.insert(Name.ltrim("%$"));
      continue;
    }
    const StringRef Opcode = Mnemonic.split('.').first;
    if (!computes(Opcode) || !all_of(Words, IsKnown) ||
        (!HasCarry && is_contained({"addc", "subc", "madc"}, Opcode)))
      return false;
    HasCarry |= Mnemonic.contains(".cc");
  }
  return true;
}

AssemblyText readAssembly(StringRef Text) {
  // With no thread count, this is __syncthreads().
  static const Regex WholeBlock(
      "^[{ \t\n]*bar(rier)?(\\.cta)?\\.sync(\\.aligned)?[ \t]+%?[0-9]+[; "
      "\t\n}]*$");
  static const Regex ReadsRegister("^[{ \t\n]*mov\\.[bus](32|64)[ \t]+%0[ "
                                   "\t]*,[ \t]*[%$]+([a-z_.]+)[; \t\n}]*$");
  SmallVector<StringRef> Match;
  return {WholeBlock.match(Text), onlyComputes(Text),
          ReadsRegister.match(Text, &Match) ? Match[2] : ""};
}

} // namespace warplint
