// The evidence for a finding, and the one function that makes a level of it.
#ifndef WARPLINT_VERDICT_VERDICT_H
#define WARPLINT_VERDICT_VERDICT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace warplint {

enum class Category : uint8_t { Bug, Speed, Idiom };
llvm::StringRef nameOf(Category Kind);
std::optional<Category> categoryNamed(llvm::StringRef Name);

/// The option that lists the categories whose warnings fail a run.
constexpr llvm::StringLiteral FailOnOption = "warplint.FailOn";
/// Reads "bug,speed" or "none".
std::optional<std::vector<Category>> categoriesIn(llvm::StringRef List);

/// From this share of its kernel's time on, a remedy is worth a warning.
constexpr double WorthwhileShare = 0.15;
/// The rewrites with a smaller estimate have measured no gain.
constexpr double NoticeableShare = 0.05;
/// In statements and expressions: about 25 lines, and about 60.
constexpr size_t ShortKernel = 450, LongKernel = 1000;
/// What is left of a share where it is not known that any remedy applies.
constexpr double UncertainRemedy = 0.2;

struct Evidence {
  // NOLINTNEXTLINE(google-explicit-constructor): a finding starts with it.
  Evidence(Category Kind) : Kind(Kind) {}

  Category Kind;
  /// What the code does not show, such as "'channels' is 8 or more".
  std::vector<std::string> Assumes;
  /// For a bug: the hardware copes with it.
  bool IsHarmless = false;

  // The rest is for speed and for idioms.
  enum Reach : uint8_t { Common, Seldom, Tiny, Dead };
  Reach Runs = Common;
  /// The share of its kernel's time that the remedy saves.
  std::optional<double> Share;
  /// The least share from which this kind of remedy has measured a gain.
  double Threshold = WorthwhileShare;
  /// Whether a remedy applies to this code.
  bool HasRemedy = false;
  /// Whether that rearranges data in global memory, which others may read.
  bool ChangesLayout = false;
  /// Whether the kernel is little else, and has nothing better to mend.
  bool LeadsKernel = false;
  /// Whether this place is a small part of what the remedy saves.
  bool IsMinorPart = false;

  void assume(std::string Condition);
};

/// A warning, or else a remark.
bool warns(const Evidence &Given);

/// "if 'channels' is 8 or more, "; empty for no assumption.
std::string spellCondition(llvm::ArrayRef<std::string> Assumes);
/// "31%", or "under 1%".
std::string percentOf(double Share);
/// " (estimated to save 31% of the kernel's time on sm_90)". With no \p Gpu, a
/// profile has measured it.
std::string impactClaim(double Share, llvm::StringRef Gpu = {});
/// \p Message without that.
llvm::StringRef withoutClaim(llvm::StringRef Message);

} // namespace warplint

#endif // WARPLINT_VERDICT_VERDICT_H
