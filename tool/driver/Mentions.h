// Where a project's files define and use some functions, by their tokens.
#ifndef WARPLINT_DRIVER_MENTIONS_H
#define WARPLINT_DRIVER_MENTIONS_H

#include "support/Sources.h"
#include "llvm/ADT/StringSet.h"
#include <set>

namespace warplint {

class Mentions {
public:
  Mentions(llvm::StringRef Root, const llvm::StringSet<> &Names,
           const Overlay &Texts);

  /// The other files that use the \p Name that \p Home defines. Where several
  /// files define one, a user counts for those nearest to it.
  std::vector<std::string> usersOf(llvm::StringRef Name,
                                   llvm::StringRef Home) const;

private:
  void scan(const std::string &Path, llvm::StringRef Text,
            const llvm::StringSet<> &Names);

  llvm::StringMap<std::set<std::string>> Definers, Users;
};

} // namespace warplint

#endif // WARPLINT_DRIVER_MENTIONS_H
