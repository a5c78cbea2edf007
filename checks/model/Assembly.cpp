#include "model/Assembly.h"
#include "model/Gpu.h"
#include "clang/AST/Stmt.h"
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

bool Instruction::has(StringRef Modifier) const {
  return is_contained(Parts, Modifier);
}

unsigned Instruction::bytesMoved() const {
  if (opcode().ends_with("matrix"))
    return WidestAccess;
  unsigned Bits = 0;
  if (Mnemonic.rsplit('.').second.drop_while(isAlpha).getAsInteger(10, Bits))
    return 0;
  return Bits / CHAR_BIT * (has("v8") ? 8 : has("v4") ? 4 : has("v2") ? 2 : 1);
}

unsigned Instruction::addressingLanes() const {
  return !opcode().ends_with("matrix") || has("x4") ? warpSize()
         : has("x2")                                ? warpSize() / 2
                                                    : warpSize() / 4;
}

std::optional<unsigned> operandNumber(const clang::GCCAsmStmt *Asm,
                                      StringRef Text) {
  unsigned Number = 0;
  if (!Text.consume_front("%") || Text.getAsInteger(10, Number) ||
      Number >= Asm->getNumOutputs() + Asm->getNumInputs())
    return std::nullopt;
  return Number;
}

std::optional<unsigned> electedFlag(const clang::GCCAsmStmt *Asm,
                                    const AssemblyText &Text) {
  StringRef Flag;
  for (const Instruction &One : Text.Instructions) {
    if (One.Operands.empty())
      continue;
    if (One.opcode() == "elect")
      Flag = One.Operands.front().split('|').second.trim();
    else if (!Flag.empty() && is_contained(One.Operands, "1") &&
             (One.Predicate == Flag ||
              (One.Operands.back() == Flag && One.Operands[1] == "1")))
      return operandNumber(Asm, One.Operands.front());
  }
  return std::nullopt;
}

/// Splits at the commas that no bracket or brace encloses.
static SmallVector<StringRef, 4> operandsOf(StringRef Text) {
  SmallVector<StringRef, 4> Operands;
  size_t Start = 0;
  int Depth = 0;
  for (size_t I = 0; I <= Text.size(); ++I) {
    const char C = I < Text.size() ? Text[I] : '}';
    Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
    if (Depth >= 0 && (Depth || C != ','))
      continue;
    if (StringRef One = Text.slice(Start, I).trim(); !One.empty())
      Operands.push_back(One);
    if (Depth)
      break;
    Start = I + 1;
  }
  return Operands;
}

static std::vector<Instruction> instructionsOf(StringRef Text) {
  std::vector<Instruction> All;
  for (StringRef Rest : split(Text, ';')) {
    Instruction One;
    while (One.Mnemonic.empty() && !(Rest = Rest.ltrim(" \t\r\n{}")).empty()) {
      const StringRef Word = Rest.take_front(Rest.find_first_of(" \t\r\n[{}"));
      Rest = Rest.drop_front(Word.size());
      if (Word.starts_with("@"))
        One.Predicate = Word.drop_front();
      else if (!Word.ends_with(":"))
        One.Mnemonic = Word;
    }
    One.Operands = operandsOf(Rest);
    for (const StringRef Part : split(One.Mnemonic, '.'))
      One.Parts.push_back(Part.split("::").first);
    if (!One.opcode().empty())
      All.push_back(std::move(One));
  }
  return All;
}

std::string withoutComments(std::string Text) {
  static const Regex Comment("//[^\n]*|/\\*([^*]|\\*+[^*/])*\\*+/");
  // This runs each time that a statement is met, and few have a comment.
  while (StringRef(Text).contains('/') && Comment.match(Text))
    Text = Comment.sub(" ", Text);
  return Text;
}

AssemblyText readAssembly(StringRef Text) {
  static const Regex ReadsRegister("^[{ \t\n]*mov\\.[bus](32|64)[ \t]+%0[ "
                                   "\t]*,[ \t]*[%$]+([a-z_.]+)[; \t\n}]*$");
  SmallVector<StringRef> Match;
  return {instructionsOf(Text), onlyComputes(Text),
          ReadsRegister.match(Text, &Match) ? Match[2] : ""};
}

} // namespace warplint
