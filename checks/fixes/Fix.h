// A rewrite, what it gains, and which inputs it changes.
#ifndef WARPLINT_FIXES_FIX_H
#define WARPLINT_FIXES_FIX_H

#include "clang/Basic/Diagnostic.h"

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
/// " (1.4x as fast in a benchmark)", or nothing where there is no gain.
std::string speedClaim(Advice A);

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
};
using Changes = uint16_t;
/// A short name for each change in \p Set, for programs.
llvm::SmallVector<llvm::StringRef> namesOf(Changes Set);
std::string describe(Changes Set);

struct Fix {
  Advice Kind;
  std::vector<clang::FixItHint> Edits;
  /// Empty if the fix is safe.
  Changes Differs = 0;
  /// The user has asked for this fix, although it is unsafe.
  bool OptedIn = false;
};

} // namespace warplint

#endif // WARPLINT_FIXES_FIX_H
