// The contracts under which a file's kernels run.
#ifndef WARPLINT_LAUNCH_LAUNCHES_H
#define WARPLINT_LAUNCH_LAUNCHES_H

#include "launch/HostFacts.h"
#include "launch/Options.h"
#include "model/DeviceCode.h"

namespace warplint {

/// One of the launches that a kernel is analysed for.
struct KernelLaunch {
  Contract Given;
  /// From the contract, the kernel's attributes and the options.
  BlockShape Shape;
  /// The launches in this file that it is the contract of.
  llvm::SmallVector<const HostFacts::Launch *, 1> Sites;
};

class Launches {
public:
  /// Runs the host's code.
  Launches(const DeviceCode &Code, const LaunchOptions &Options);

  /// At least one, and few: launches beyond that are joined. With \p
  /// WholeWarps, a width that is not known is taken for a multiple of 32.
  llvm::SmallVector<KernelLaunch, 1> of(const clang::FunctionDecl *Root,
                                        bool WholeWarps);
  /// The same without \p WholeWarps, but more of them are kept apart, and also
  /// by their memory.
  llvm::SmallVector<KernelLaunch, 1> eachOf(const clang::FunctionDecl *Root);
  /// Each launch in this file, in each context, and each call that another file
  /// waits for.
  auto sites() const { return llvm::make_second_range(Host.Launches); }
  /// Whether all of its launches are in sight, and none of them can run.
  bool isDead(const clang::FunctionDecl *Kernel) const;
  /// The same for this source alone, which another may not be bound by.
  bool isRuledOut(const clang::FunctionDecl *Kernel) const;
  /// Whether it is launched, but only in code that could not be followed.
  bool isLost(const clang::FunctionDecl *Kernel) const {
    return Lost.contains(Kernel) && !SeenHere.contains(Kernel);
  }
  /// Whether this file, or one that it was told of, launches it.
  bool isLaunched(const clang::FunctionDecl *Kernel) {
    return contractsOf(Kernel).front().From == Contract::Seen;
  }
  /// The names of the functions whose callers could tell more of \p Kernel.
  std::vector<std::string> waitsOf(const clang::FunctionDecl *Kernel) const;
  /// Whether one of those callers chooses its block or its shared memory.
  bool isShapedByCaller(const clang::FunctionDecl *Kernel) const;
  /// The calls and launches of the functions that other files wait for.
  std::vector<Contract> exports() const;

private:
  void runHost(const clang::FunctionDecl *Root);
  void runHost(const clang::FunctionDecl *Root, const Contract &Call);
  std::vector<Contract> callsElsewhere(const clang::FunctionDecl *F) const;
  std::vector<Contract> allContractsOf(const clang::FunctionDecl *Root) const;
  const std::vector<Contract> &contractsOf(const clang::FunctionDecl *Root);
  void addCallers(const Contract &Own, unsigned Depth,
                  std::vector<Contract> &All) const;
  BlockShape shapeOf(const clang::FunctionDecl *Root, const Contract &Given,
                     bool WholeWarps);
  bool spreadsWorkOverX(const clang::FunctionDecl *Kernel);

  const DeviceCode &Code;
  const LaunchOptions &Options;
  HostFacts Host;
  llvm::DenseMap<const clang::FunctionDecl *,
                 std::vector<const HostFacts::Launch *>>
      SeenHere;
  /// The kernels that some host code launches, which was not followed.
  llvm::DenseSet<const clang::FunctionDecl *> Lost;
  /// The functions that name each kernel.
  llvm::DenseMap<const clang::FunctionDecl *,
                 llvm::SmallVector<const clang::FunctionDecl *, 1>>
      Namers;
  std::map<const clang::FunctionDecl *, std::vector<Contract>> Settled;
};

/// The most threads that __launch_bounds__ allows.
int64_t launchBound(const clang::FunctionDecl *Kernel);

} // namespace warplint

#endif // WARPLINT_LAUNCH_LAUNCHES_H
