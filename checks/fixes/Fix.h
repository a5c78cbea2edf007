// A rewrite, what it gains, and which inputs it changes.
#ifndef WARPLINT_FIXES_FIX_H
#define WARPLINT_FIXES_FIX_H

#include "clang/Basic/Diagnostic.h"

namespace clang {
class FunctionDecl;
class NamedDecl;
class Stmt;
class VarDecl;
} // namespace clang

namespace warplint {

enum class Advice : uint8_t {
#define ADVICE(Id, Name, HasFix, Gain) Id,
#include "fixes/Advice.def"
};

struct AdviceInfo {
  llvm::StringRef Name;
  bool HasFix;
  double Gain;
};
llvm::ArrayRef<AdviceInfo> allAdvice();
inline const AdviceInfo &infoOf(Advice A) { return allAdvice()[size_t(A)]; }
bool gainsSpeed(Advice A);

/// The ways in which a fix can change a program, one bit each.
enum Change : uint32_t {
  ForNaN = 1 << 0,
  ForZero = 1 << 1,
  ForSubnormal = 1 << 2,
  ForInfinity = 1 << 3,
  ForCrossedBounds = 1 << 4,
  InRounding = 1 << 5,
  InSideEffects = 1 << 6,
  InStores = 1 << 7,
  OnHost = 1 << 8,
  ForHostCompiler = 1 << 9,
  InOtherBuilds = 1 << 10,
  InOtherInstances = 1 << 11,
  InSharedMemory = 1 << 12,
  InSynchronization = 1 << 13,
  InIndices = 1 << 14,
  InFusion = 1 << 15,
  InOtherFiles = 1 << 16,
  InBounds = 1 << 17,
  InWidth = 1 << 18,
  InAliasing = 1 << 19,
  InOrder = 1 << 20,
  InLaunch = 1 << 21,
};
using Changes = uint32_t;
/// A short name for each change in \p Set, for programs.
llvm::SmallVector<llvm::StringRef> namesOf(Changes Set);
Changes changesNamed(llvm::ArrayRef<std::string> Names);
std::string describe(Changes Set);

/// What has to be the same in every build for a fix to be right. Its writer
/// states that, and SafetyGate proves it.
struct Needs {
  /// The code that is rewritten: its types and its named constants. A flag may
  /// still choose a size.
  llvm::SmallVector<const clang::Stmt *, 2> Subjects;
  /// Expressions whose very values count.
  llvm::SmallVector<const clang::Stmt *, 0> Values;
  /// Variables of which only the specifiers count.
  llvm::SmallVector<const clang::VarDecl *, 0> Specified;
  /// Variables, with their specifiers, sizes and initial values.
  llvm::SmallVector<const clang::VarDecl *, 0> Variables;
  /// Functions of which every statement counts.
  llvm::SmallVector<const clang::FunctionDecl *, 0> Bodies;
  /// Variables and kernels that no other file may use.
  llvm::SmallVector<const clang::NamedDecl *, 0> Private;
  /// The library's functions that the new text calls.
  llvm::SmallVector<std::string, 2> Calls;
  /// Whether the new text declares a static variable.
  bool DeclaresStatic = false;
};

/// What a fix does to each launch of its kernel.
struct LaunchChange {
  /// The axes that it exchanges, in the grid and in the block.
  unsigned First = 0, Second = 0;
  /// By how much it multiplies the grid along x.
  unsigned GridFactor = 1;

  bool swaps() const { return First != Second; }
  unsigned partnerOf(unsigned Axis) const {
    return Axis == First ? Second : Axis == Second ? First : Axis;
  }
};

struct Fix {
  Advice Kind;
  /// Empty if the fix is withheld.
  std::vector<clang::FixItHint> Edits;
  /// The ways in which it is known to be unsafe; see changes().
  Changes Differs = 0;
  /// The user has asked for this fix, although it is unsafe.
  bool OptedIn = false;
  /// The rewrite measured slower, so --fix leaves it to the user.
  bool IsSlower = false;
  Needs Given;
  std::optional<LaunchChange> Relaunch;
  /// Only SafetyGate sets this.
  bool IsProved = false;
  /// The text of notes that say why it is unsafe or withheld.
  std::vector<std::string> Reasons;

  /// Empty if the fix is safe, which it is only once that has been proved.
  Changes changes() const {
    return Differs || IsProved ? Differs : InOtherBuilds;
  }
  static Fix withheld(Advice Kind, const llvm::Twine &Why);
  bool isWithheld() const { return Edits.empty(); }
  /// Makes it unsafe in a way that no opt-in covers. Each way keeps one reason.
  void doubt(Change How, const llvm::Twine &Why);
  /// Makes it as unsafe as the same edits are in another instantiation.
  void add(const Fix &Twin);
};

} // namespace warplint

#endif // WARPLINT_FIXES_FIX_H
