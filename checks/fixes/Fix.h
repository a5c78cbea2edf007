// A rewrite, what it gains, and which inputs it changes.
#ifndef WARPLINT_FIXES_FIX_H
#define WARPLINT_FIXES_FIX_H

#include "clang/Basic/Diagnostic.h"

namespace clang {
class Stmt;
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
enum Change : uint16_t {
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
};
using Changes = uint16_t;
/// A short name for each change in \p Set, for programs.
llvm::SmallVector<llvm::StringRef> namesOf(Changes Set);
std::string describe(Changes Set);

struct Fix {
  Advice Kind;
  /// Empty if the fix is withheld.
  std::vector<clang::FixItHint> Edits;
  /// Empty if the fix is safe.
  Changes Differs = 0;
  /// The user has asked for this fix, although it is unsafe.
  bool OptedIn = false;
  /// The rewrite measured slower, so --fix leaves it to the user.
  bool IsSlower = false;
  /// The code whose meaning the fix has to keep; none if it changes only a
  /// declaration.
  llvm::SmallVector<const clang::Stmt *, 2> Subjects;
  /// The library's functions that the new text calls.
  llvm::SmallVector<std::string, 2> Calls;
  /// The text of notes that say why it is unsafe or withheld.
  std::vector<std::string> Reasons;

  static Fix withheld(Advice Kind, const llvm::Twine &Why);
  bool isWithheld() const { return Edits.empty(); }
  /// Makes it unsafe in a way that no opt-in covers. Each way keeps one reason.
  void doubt(Change How, const llvm::Twine &Why);
};

} // namespace warplint

#endif // WARPLINT_FIXES_FIX_H
