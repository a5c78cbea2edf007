// How the command fails, and how it ends.
#ifndef WARPLINT_TOOL_SUPPORT_ERRORS_H
#define WARPLINT_TOOL_SUPPORT_ERRORS_H

#include "llvm/Support/Error.h"

namespace warplint {

enum ExitStatus : uint8_t { Clean, Warned, NotDone };

inline llvm::Error failure(const llvm::Twine &Message) {
  return llvm::createStringError(Message);
}

} // namespace warplint

#endif // WARPLINT_TOOL_SUPPORT_ERRORS_H
