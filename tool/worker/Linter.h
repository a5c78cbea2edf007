// Runs the checks on a parsed file, as clang-tidy would.
#ifndef WARPLINT_TOOL_WORKER_LINTER_H
#define WARPLINT_TOOL_WORKER_LINTER_H

#include "WarpCheck.h"
#include "worker/Job.h"
#include "llvm/Support/Error.h"

namespace warplint {

/// Fails for an option that no check has, or a value that it cannot take.
llvm::Error validateOptions(const Settings &Chosen);

/// Where \p Range is written. With no end, it is one token.
Span spanOf(clang::SourceRange Range, const clang::SourceManager &SM,
            const clang::LangOptions &Lang);

ReportedAccess reportOf(const ClassifiedAccess &One);

/// Adds the findings and conditions that \p J asks for to \p Into.
void lint(const Job &J, clang::ASTContext &Ctx,
          const std::shared_ptr<Session> &Unit, Report &Into);

/// What \p J says of the launches that its file does not show.
LaunchOptions launchOptionsOf(const Job &J);

/// What the search has not judged, if it has looked for races.
std::vector<NotJudged> uncheckedIn(const Job &J, Session &Unit,
                                   llvm::ArrayRef<std::string> Unanalysed);

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_LINTER_H
