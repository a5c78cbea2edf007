// Keeps the library templates that a file has instantiated, for after an edit.
//
// A CuTe kernel spends most of its parse on such instantiations. So an earlier
// text of the file is precompiled too, on top of its prefix, in a namespace of
// its own. The new text sees none of its names, and finds the work done.
#ifndef WARPLINT_TOOL_WORKER_EARLIERTEXT_H
#define WARPLINT_TOOL_WORKER_EARLIERTEXT_H

#include "support/Process.h"
#include "worker/Precompiled.h"
#include "clang/AST/ASTContext.h"
#include <chrono>

namespace warplint {

class EarlierText {
public:
  /// Puts what the cache has on top of \p Start. If it has nothing, another
  /// process begins to precompile \p Text, the rest of the file.
  EarlierText(const Job &J, Precompiled &Start, llvm::StringRef Text);

  /// Whether the instantiations are what the file itself would have made.
  static bool suits(const clang::ASTContext &Ctx, const ParseLog &Log);
  /// Keeps or drops the cache's entry, by how long the parse has taken.
  void judge(const clang::ASTContext &Ctx, const ParseLog &Log);
  /// Waits until what is to be kept has been written.
  void finish();

private:
  void precompile(const Precompiled &Start, llvm::StringRef Text) const;

  using Clock = std::chrono::steady_clock;
  std::chrono::milliseconds elapsed() const {
    return std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() -
                                                                 Began);
  }

  const Job &J;
  const std::string Key;
  const Clock::time_point Began = Clock::now();
  std::optional<Cache::Entry> Kept;
  /// How long it took to make that.
  std::chrono::milliseconds Cost{};
  std::optional<ForkedTask> Maker;
};

} // namespace warplint

#endif // WARPLINT_TOOL_WORKER_EARLIERTEXT_H
