// What inline PTX does, as far as its text tells.
#ifndef WARPLINT_MODEL_ASSEMBLY_H
#define WARPLINT_MODEL_ASSEMBLY_H

#include "llvm/ADT/StringRef.h"

namespace warplint {

struct AssemblyText {
  bool IsBarrier;
  /// Whether its outputs follow from its inputs alone.
  bool OnlyComputes;
  llvm::StringRef Register; ///< The special one that it reads, if that is all.
};

AssemblyText readAssembly(llvm::StringRef Text);

} // namespace warplint

#endif // WARPLINT_MODEL_ASSEMBLY_H
