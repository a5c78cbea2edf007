// Follows code to the macros and declarations that give it its meaning.
#ifndef WARPLINT_FIXES_PREMISES_H
#define WARPLINT_FIXES_PREMISES_H

#include "fixes/ConditionalText.h"
#include "fixes/Fix.h"
#include "fixes/FunctionText.h"

namespace warplint {

/// What another build or instantiation can change about some code.
struct Doubts {
  /// The first name that can have another meaning; empty if none can.
  llvm::StringRef Varying;
  bool UsesTemplateType = false, UsesTemplateValue = false;
  /// Whether the very value or size of a template's argument counts.
  bool RestsOnArgument = false;

  void add(const Doubts &Other);
};

/// For all that \p Made needs but whole bodies. Its edits start at \p Site.
Doubts doubtsOf(const Fix &Made, clang::SourceLocation Site,
                const FunctionText &In, const ConditionalText &Arms);
/// For every statement of a function.
Doubts doubtsOf(const FunctionText &Body, const ConditionalText &Arms);

/// Whether some build has `constexpr` in the head of the function around \p In.
bool mayBeConstexpr(const FunctionText &In, const ConditionalText &Arms);

} // namespace warplint

#endif // WARPLINT_FIXES_PREMISES_H
