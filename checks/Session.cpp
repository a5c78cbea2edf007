#include "Session.h"

using namespace clang;
using namespace llvm;

namespace warplint {

DeviceFunction::DeviceFunction(const FunctionDecl *F) : FunctionText(F) {
  // Only the first copy of an operand is searched further.
  std::function<bool(const Stmt *)> Search = [&](const Stmt *S) {
    std::optional<Selection> Choice = Selection::from(S, *this);
    std::optional<Idiom> Found =
        Choice ? recognise(*Choice, *this) : std::nullopt;
    if (!Found)
      return !Claimed.contains(S);
    if (const Stmt *Sequel = Found->Where.Sequel)
      walk(Sequel,
           [&](const Stmt *Part) { return Claimed.insert(Part).second; });
    walk(S, [&](const Stmt *Part) {
      if (isa<ConditionalOperator, IfStmt>(Part))
        Claimed.insert(Part);
      return none_of(Found->Shape.Operands,
                     [&](const Formula::Operand &O) { return O.E == Part; });
    });
    Idioms.push_back(*Found);
    for (const Formula::Operand &O : Found->Shape.Operands)
      walk(O.E, Search);
    return false;
  };
  walk(F, Search);
}

void Session::start(ASTContext &Ctx, const LaunchOptions &Given) {
  Guesses = Given.Guesses;
  assert(!Analysed && "a session starts once");
  Analysed.emplace(Ctx, Given);
}

const std::deque<DeviceFunction> &Session::functions() {
  if (!Functions) {
    Functions.emplace();
    for (const FunctionDecl *F : facts().Functions)
      if (!F->isImplicit() && !F->isDefaulted())
        Functions->emplace_back(F);
  }
  return *Functions;
}

} // namespace warplint
