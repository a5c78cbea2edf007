// Writes companions into a folder that needs only nvcc: run.sh, the runner, a
// copy of each source before and after its fix, and a plan for each run.
#ifndef WARPLINT_TOOL_CONFIRM_FOLDER_H
#define WARPLINT_TOOL_CONFIRM_FOLDER_H

#include "report/Report.h"
#include "worker/Job.h"

namespace warplint {

class CompanionFolder {
public:
  /// \p Reports are those of \p Jobs.
  CompanionFolder(std::string Root, llvm::ArrayRef<Job> Jobs,
                  llvm::ArrayRef<Report> Reports, const Overlay &Texts)
      : Root(std::move(Root)), Jobs(Jobs), Reports(Reports), Texts(Texts) {}

  /// \p Seconds is the limit for one run.
  llvm::Error start(unsigned Seconds);
  /// Returns the number of its run, which findings with one fix share.
  llvm::Expected<unsigned> add(const Reported &One);

  const std::string Root;

private:
  /// The folder with the sources of a job, and \p Fixed applied, if it is
  /// given.
  llvm::Expected<std::string> unitFor(size_t Index, const Reported *Fixed);
  llvm::Error put(const llvm::Twine &Name, llvm::StringRef Text) const;

  llvm::ArrayRef<Job> Jobs;
  llvm::ArrayRef<Report> Reports;
  const Overlay &Texts;
  llvm::StringMap<unsigned> Units, Runs;
};

/// "a.cu:5:3: warp-shared-race".
std::string titleOf(const Reported &One);

} // namespace warplint

#endif // WARPLINT_TOOL_CONFIRM_FOLDER_H
