// The block shapes and arguments with which a file launches its kernels.
#ifndef WARPLINT_LAUNCH_LAUNCHES_H
#define WARPLINT_LAUNCH_LAUNCHES_H

#include "engine/Observer.h"

namespace warplint {

/// What all launches of one kernel have in common.
struct KernelLaunches {
  llvm::SmallVector<BlockShape, 1> Shapes;
  llvm::SmallVector<LaunchArgument> Arguments;

  void add(const BlockShape &Shape, llvm::ArrayRef<LaunchArgument> Passed = {});
};

/// Listens to the runs over host code.
class LaunchFinder : public Observer {
public:
  llvm::DenseMap<const clang::FunctionDecl *, KernelLaunches> Kernels;

private:
  void onLaunch(const State &Now, const LaunchEvent &Launch) override;
};

/// The shape that __block_size__ fixes. A launch then gives the cluster's.
std::optional<BlockShape> declaredShape(const clang::FunctionDecl *Kernel);
/// The most threads that __launch_bounds__ allows.
int64_t launchBound(const clang::FunctionDecl *Kernel);

} // namespace warplint

#endif // WARPLINT_LAUNCH_LAUNCHES_H
