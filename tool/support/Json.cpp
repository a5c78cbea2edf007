#include "support/Json.h"
#include "support/Errors.h"

using namespace llvm;

namespace warplint {

json::Value jsonText(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

std::string toText(const json::Value &Value) {
  std::string Text;
  raw_string_ostream(Text) << Value;
  return Text;
}

bool pruneDeepJson(std::string &Text) {
  constexpr int MaxDepth = 128;
  int Depth = 0;
  bool InString = false, Escaped = false, Pruned = false;
  for (char &C : Text) {
    const bool Opens = !InString && (C == '[' || C == '{');
    Depth -= !InString && (C == ']' || C == '}');
    InString ^= C == '"' && !Escaped;
    Escaped = InString && C == '\\' && !Escaped;
    if (Depth >= MaxDepth) {
      C = ' ';
      Pruned = true;
    }
    Depth += Opens;
  }
  return Pruned;
}

Expected<json::Value> parseJson(StringRef Text) {
  std::string Copy = Text.str();
  if (pruneDeepJson(Copy))
    return failure("it is nested too deeply");
  return json::parse(Copy);
}

} // namespace warplint
