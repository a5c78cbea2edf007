// Works out whether a header that was not found may have hidden device code.
#ifndef WARPLINT_TOOL_WORKER_MISSINGHEADERS_H
#define WARPLINT_TOOL_WORKER_MISSINGHEADERS_H

#include "model/DeviceCode.h"
#include "worker/ParseLog.h"
#include <set>

namespace warplint {

/// Such a header can hold kernels, the macro that stands for __global__, or one
/// that an #if around device code tests. None of that reaches the tree.
struct HiddenCode {
  /// The functions that may be device code, and were not analysed as that.
  std::set<std::string> Functions;
  /// Why there may be more, which has no name.
  std::vector<ParseLog::Problem> Doubts;
};

HiddenCode findHiddenCode(const ParseLog &Log, const DeviceCode &Code,
                          clang::ASTContext &Ctx);

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_MISSINGHEADERS_H
