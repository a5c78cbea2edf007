// The findings of one check, merged by their place in the file over all
// instantiations and macro expansions.
#ifndef WARPLINT_FINDINGSET_H
#define WARPLINT_FINDINGSET_H

#include "Finding.h"
#include "model/DeviceCode.h"

namespace warplint {

class FindingSet {
public:
  void add(Finding Found);
  /// Withholds each fix that does not suit all of its place's uses, and turns
  /// its reasons into notes.
  std::vector<Finding> take(const DeviceCode &Code);

private:
  bool fixSuitsAll(const Finding &Found, const DeviceCode &Code) const;

  llvm::MapVector<clang::SourceLocation, Finding> Findings;
  llvm::DenseSet<clang::SourceLocation> WithoutFix;
  llvm::DenseSet<std::pair<clang::SourceLocation, const clang::FunctionDecl *>>
      Reporters;
};

} // namespace warplint

#endif // WARPLINT_FINDINGSET_H
