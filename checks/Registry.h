// The list of checks, for the command and the plugin alike.
#ifndef WARPLINT_REGISTRY_H
#define WARPLINT_REGISTRY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <memory>

namespace clang::tidy {
class ClangTidyContext;
} // namespace clang::tidy

namespace warplint {

class Session;
class WarpCheck;

struct CheckInfo {
  llvm::StringRef Name, Summary;
  std::unique_ptr<WarpCheck> (*Make)(llvm::StringRef,
                                     clang::tidy::ClangTidyContext *,
                                     std::shared_ptr<Session>);
};

/// Sorted by name.
llvm::ArrayRef<CheckInfo> allChecks();
void addCheck(const CheckInfo &Check);

/// A variable of this type, in the file of \p Check, is all that registers it.
template <typename Check> struct RegisterCheck {
  RegisterCheck(llvm::StringLiteral Name,
                llvm::StringLiteral Summary) noexcept {
    addCheck({Name, Summary,
              [](llvm::StringRef Own, clang::tidy::ClangTidyContext *Context,
                 std::shared_ptr<Session> Unit) -> std::unique_ptr<WarpCheck> {
                return std::make_unique<Check>(Own, Context, std::move(Unit));
              }});
  }
};

} // namespace warplint

#endif // WARPLINT_REGISTRY_H
