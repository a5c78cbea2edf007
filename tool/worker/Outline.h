// The kernels that reach each function, and what the HTML report shows of it.
#ifndef WARPLINT_TOOL_WORKER_OUTLINE_H
#define WARPLINT_TOOL_WORKER_OUTLINE_H

#include "Session.h"
#include "report/Report.h"

namespace warplint {

/// As a report names \p F. A lambda goes by the function that holds it.
std::string shownName(const clang::FunctionDecl *F);

/// The kernels that reach \p F, with a functor in place of a library's kernel.
llvm::SmallSetVector<const clang::FunctionDecl *, 2>
kernelsReaching(const clang::FunctionDecl *F, Session &Unit);

/// Lists the functions of the main file, those with one of \p Flagged, and the
/// kernels that reach these.
std::vector<Outline>
outlinesOf(Session &Unit,
           const llvm::DenseSet<const clang::FunctionDecl *> &Flagged);

/// Whether the file only includes \p F: it does not launch it, and has no code
/// of its own that leads there.
bool isOnlyIncluded(const clang::FunctionDecl *F, Session &Unit);
/// The functions in headers that a launch is seen to reach.
std::vector<Span> launchedFunctions(Session &Unit);

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_OUTLINE_H
