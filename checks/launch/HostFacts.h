// Makes a contract of each launch that a run over host code comes to.
#ifndef WARPLINT_LAUNCH_HOSTFACTS_H
#define WARPLINT_LAUNCH_HOSTFACTS_H

#include "engine/Observer.h"
#include "launch/Contract.h"
#include "llvm/ADT/MapVector.h"
#include <unordered_map>

namespace warplint {

class HostFacts : public Observer {
public:
  struct Launch {
    /// The definition, if the file has one.
    const clang::FunctionDecl *Callee;
    Contract Given;
    const clang::CallExpr *Call;
    /// The function that has that call.
    const clang::FunctionDecl *In;
    /// Where each buffer with an extent is allocated.
    std::map<Slot, const clang::Expr *> Allocations;
  };
  /// By the callee, and the call in its context. The last pass over a loop
  /// stands for all of its rounds.
  llvm::MapVector<std::pair<const clang::FunctionDecl *, uint64_t>, Launch>
      Launches;
  llvm::DenseSet<const clang::FunctionDecl *> Entered;
  /// The names in the calls and launches that a run has come to.
  llvm::DenseSet<const clang::Expr *> Reached;
  /// The kernels that are launched through a pointer, and those whose pointer
  /// goes where it cannot be followed.
  llvm::DenseSet<const clang::FunctionDecl *> Followed, Escaped;

private:
  class Builder;

  void onStart(const State &Now, llvm::ArrayRef<Value> Passed) override;
  void onEnter(const State &Now) override;
  void onValue(const State &Now, const clang::Expr *E, const Value &V) override;
  void onAllocation(const State &Now, const clang::Expr *Call,
                    const Value &Pointer, const Value &Bytes) override;
  void onEscape(const State &Now, const clang::FunctionDecl *Kernel) override;
  void onLaunch(const State &Now, const LaunchEvent &Event) override;

  unsigned Runs = 0;
  /// By the numbers of values: the root's arguments, and the sizes of buffers.
  std::unordered_map<uint64_t, std::pair<Slot, std::string>> Parameters;
  std::unordered_map<uint64_t, std::pair<Value, const clang::Expr *>>
      Allocations;
  /// The order in which the run has met its symbols. Their numbers come from
  /// addresses, and sort differently in each process.
  std::unordered_map<uint64_t, size_t> Ranks;
};

/// Whether another file can call or launch this definition of \p F.
bool isExported(const clang::FunctionDecl *F);

} // namespace warplint

#endif // WARPLINT_LAUNCH_HOSTFACTS_H
