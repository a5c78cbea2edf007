// Which of the user's functions exist, where they run, and what they call.
#ifndef WARPLINT_MODEL_DEVICECODE_H
#define WARPLINT_MODEL_DEVICECODE_H

#include "model/Assembly.h"
#include "model/Launchers.h"
#include "model/Libraries.h"
#include "model/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include <deque>

namespace warplint {

// These read Clang's CUDA attributes and the labels of warplint_nvcc.h alike.
bool isKernel(const clang::FunctionDecl *F);
/// A kernel, a __device__ function, or a lambda inside one.
bool isDeviceFunction(const clang::FunctionDecl *F);
bool isAlsoHostFunction(const clang::FunctionDecl *F);
bool takesThis(const clang::FunctionDecl *F);
bool isShared(const clang::Decl *D);
bool isConstantMemory(const clang::Decl *D);
bool isKernelParameter(const clang::Decl *D);
/// The definition of the destructor of \p Type, if the user has written one.
const clang::FunctionDecl *destructorOf(clang::QualType Type);
/// Whether threads may wait where a \p Type is destroyed; or, its members,
/// bases or elements.
bool destructionWaits(clang::QualType Type);
bool destructionOfPartsWaits(clang::QualType Type);
/// threadIdx, blockIdx, blockDim, gridDim or warpSize.
bool isLaunchVariable(const clang::Decl *D);

/// The type that each of the \p Count values passed in \p Call has. An address
/// has a pointer or reference type.
llvm::SmallVector<clang::QualType> passedTypes(const clang::CallExpr *Call,
                                               size_t Count);
llvm::SmallVector<clang::QualType>
passedTypes(const clang::FunctionDecl *F, size_t Count,
            llvm::ArrayRef<const clang::Expr *> Written);

/// Whether the compile command flushes subnormal floats to zero.
bool flushesSubnormals(const clang::ASTContext &Ctx);
bool usesFastMath(const clang::ASTContext &Ctx);
/// Whether other files can call this one's device functions.
bool isRelocatable(const clang::ASTContext &Ctx);

struct FunctionInfo {
  llvm::SmallSetVector<const clang::FunctionDecl *, 4> Callees;
  unsigned Size = 0; ///< In statements and expressions.
  bool Called = false;
  bool MayHaveLabels = true;
  /// A library's function that only computes a type, and need not be run.
  bool IsStatic = false;
  /// Named other than in a call or a launch, or within a library's reach.
  bool AddressTaken = false;
  /// Named in the initializer of a global.
  bool IsInTable = false;
  /// The kernels that it names in code that did not compile.
  llvm::SmallPtrSet<const clang::FunctionDecl *, 1> BrokenLaunches;
  /// Where it names the functions that other files wait for.
  llvm::SmallVector<std::pair<const clang::FunctionDecl *, const clang::Expr *>,
                    0>
      WantedUses;
  // These include what the callees do.
  /// To name a kernel, or to call what another file waits for, counts as well.
  bool Launches = false;
  /// By an assertion, an assumption or a trap.
  bool StatesFacts = false;
  bool UsesShared = false;
  /// Of threadIdx or blockDim. To work with a warp's lanes is to read x.
  bool ReadsX = false, ReadsOtherDimensions = false;
};

/// Every function that the user's files define, instantiations included. A
/// template is listed itself only if it has no instantiation. The functions of
/// libraries are known as far as these reach them, and are not listed.
class DeviceCode {
public:
  using FunctionMap =
      llvm::MapVector<const clang::FunctionDecl *, FunctionInfo>;

  /// \p Names are those of the functions whose calls other files wait for.
  DeviceCode(clang::ASTContext &Ctx, const Launchers &Table,
             llvm::ArrayRef<std::string> Names);

  /// Whether \p F is one of those, and not defined here.
  bool isWanted(const clang::FunctionDecl *F) const {
    return F && Wanted.contains(identifierOf(F)) && !F->isDefined();
  }

  const FunctionMap &functions() const { return Functions; }
  /// The user's kernels, and those of libraries that run the user's code.
  llvm::ArrayRef<const clang::FunctionDecl *> kernels() const {
    return Kernels;
  }
  /// What the table's launchers are given.
  llvm::ArrayRef<LaunchedFunctor> functors() const { return Functors; }
  /// The definitions of operator() in \p Functor that run on the device.
  llvm::SmallVector<const clang::FunctionDecl *, 1>
  bodiesOf(const LaunchedFunctor &Functor) const;
  const FunctionInfo &info(const clang::FunctionDecl *F) const;
  /// \p Root and all that it can call.
  llvm::SetVector<const clang::FunctionDecl *>
  reachableFrom(const clang::FunctionDecl *Root) const;
  /// The user's kernels from which \p F is reachable.
  llvm::ArrayRef<const clang::FunctionDecl *>
  kernelsAbove(const clang::FunctionDecl *F) const;
  /// All that are made from the same text as \p F.
  llvm::ArrayRef<const clang::FunctionDecl *>
  instancesLike(const clang::FunctionDecl *F) const;
  /// The methods that a virtual call of \p Method on a \p Static can reach.
  llvm::SmallVector<const clang::CXXMethodDecl *>
  overriders(const clang::CXXMethodDecl *Method,
             const clang::CXXRecordDecl *Static) const;
  /// Whether the file may raise its limit of dynamic shared memory.
  bool mayOptIn(const clang::FunctionDecl *Kernel) const;
  const AssemblyText &assembly(const clang::GCCAsmStmt *Asm) const;

private:
  class Collector;
  /// Null unless \p Definition is followed, and was written by someone.
  FunctionInfo *reach(const clang::FunctionDecl *Definition);
  void scan(const clang::FunctionDecl *F, FunctionInfo &Info);
  void expose(const clang::CXXRecordDecl *Class, FunctionInfo &Caller);
  void spreadToCallers(bool FunctionInfo::*Flag);

  const Launchers &Table;
  llvm::StringSet<> Wanted;
  FunctionMap Functions;
  /// Those of libraries, in the order in which they were reached.
  std::deque<std::pair<const clang::FunctionDecl *, FunctionInfo>> Borrowed;
  llvm::DenseMap<const clang::FunctionDecl *, FunctionInfo *> Infos;
  std::vector<const clang::FunctionDecl *> Kernels;
  std::vector<LaunchedFunctor> Functors;
  /// What cudaFuncSetAttribute is given: a kernel, or null for a pointer.
  llvm::SmallPtrSet<const clang::Decl *, 4> Configured;
  llvm::DenseMap<clang::SourceLocation,
                 llvm::SmallVector<const clang::FunctionDecl *, 1>>
      ByBody;
  /// The user's operators and swap() that are no members, by each class that
  /// they take.
  llvm::DenseMap<const clang::Decl *,
                 llvm::SmallVector<const clang::FunctionDecl *, 2>>
      FreeOperators;
  mutable llvm::StringMap<AssemblyText> Assembly;
  /// Filled at its first use.
  mutable llvm::DenseMap<const clang::FunctionDecl *,
                         llvm::SmallVector<const clang::FunctionDecl *, 1>>
      KernelsAbove;
  std::vector<const clang::CXXRecordDecl *> PolymorphicClasses;
};

} // namespace warplint

#endif // WARPLINT_MODEL_DEVICECODE_H
