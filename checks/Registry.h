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

/// A check that rests on NVIDIA's memory or timings is left out for AMD.
enum class Vendors : uint8_t { All, Nvidia };

struct CheckInfo {
  llvm::StringRef Name, Summary;
  Vendors For;
  std::unique_ptr<WarpCheck> (*Make)(llvm::StringRef,
                                     clang::tidy::ClangTidyContext *,
                                     std::shared_ptr<Session>);
};

/// Sorted by name.
llvm::ArrayRef<CheckInfo> allChecks();
/// The names of those that do not suit the target.
llvm::SmallVector<llvm::StringRef> checksLeftOut();
void addCheck(const CheckInfo &Check);

/// A variable of this type, in the file of \p Check, is all that registers it.
template <typename Check> struct RegisterCheck {
  RegisterCheck(llvm::StringLiteral Name, llvm::StringLiteral Summary,
                Vendors For = Vendors::All) noexcept {
    addCheck({Name, Summary, For,
              [](llvm::StringRef Own, clang::tidy::ClangTidyContext *Context,
                 std::shared_ptr<Session> Unit) -> std::unique_ptr<WarpCheck> {
                return std::make_unique<Check>(Own, Context, std::move(Unit));
              }});
  }
};

} // namespace warplint

#endif // WARPLINT_REGISTRY_H
