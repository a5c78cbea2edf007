// Gives a template that nothing instantiates some arguments, so that it can
// run.
#ifndef WARPLINT_SEARCH_INSTANCES_H
#define WARPLINT_SEARCH_INSTANCES_H

#include "clang/AST/Decl.h"

namespace warplint {

struct GuessedInstance {
  const clang::FunctionDecl *Function;
  /// Such as "'T' is float and 'Threads' is 128".
  std::string Assumes;
};

/// None if no usual arguments compile.
std::optional<GuessedInstance>
guessInstance(const clang::FunctionDecl *Pattern);

} // namespace warplint

#endif // WARPLINT_SEARCH_INSTANCES_H
