// Finds the kernels that lie in files which a run does not read.
#ifndef WARPLINT_TOOL_DRIVER_UNREAD_H
#define WARPLINT_TOOL_DRIVER_UNREAD_H

#include "driver/Project.h"
#include "report/Report.h"

namespace warplint {

/// One message for each file below \p Root that holds a kernel, unless it
/// \p IsRead.
std::vector<Message>
unreadKernels(llvm::StringRef Root, FolderFilter &Filter,
              llvm::function_ref<bool(const std::string &)> IsRead);

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_UNREAD_H
