// What the syntax tree of one build does not show about a fix.
#ifndef WARPLINT_FIXES_SAFETY_H
#define WARPLINT_FIXES_SAFETY_H

#include "fixes/Fix.h"
#include "fixes/Premises.h"

namespace warplint {

/// Every fix passes here, and is unsafe unless what it needs is the same to a
/// host compiler, for each architecture, under each #if and flag, and in each
/// instantiation.
class SafetyGate {
public:
  explicit SafetyGate(const ConditionalText &Arms) : Arms(Arms) {}

  /// \p In is where the finding stands.
  void prove(Fix &Made, const FunctionText &In);

private:
  void checkInstances(Fix &Made, const Doubts &Found, const FunctionText &In);
  Doubts doubtsOfBody(const clang::FunctionDecl *F);

  const ConditionalText &Arms;
  llvm::DenseMap<const clang::FunctionDecl *, Doubts> Bodies;
};

/// Withholds \p Made if it edits an argument whose spelling a macro sees, or
/// removes a macro that does more than its expansion shows.
void checkMacros(Fix &Made, const FunctionText &In);

} // namespace warplint

#endif // WARPLINT_FIXES_SAFETY_H
