#include "verdict/Verdict.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

constexpr StringRef CategoryNames[] = {"bug", "speed", "idiom"};
constexpr llvm::StringLiteral Estimated = " (estimated to save ",
                              Measured = " (by the profile, saves ";

bool warns(const Evidence &Given) {
  if (!Given.Assumes.empty())
    return false;
  if (Given.Kind == Category::Bug)
    return !Given.IsHarmless;
  return Given.Runs == Evidence::Common && Given.HasRemedy &&
         !Given.ChangesLayout && !Given.IsMinorPart &&
         (Given.LeadsKernel || Given.Share >= Given.Threshold);
}

void Evidence::assume(std::string Condition) {
  if (!Condition.empty() && !is_contained(Assumes, Condition))
    Assumes.push_back(std::move(Condition));
}

StringRef nameOf(Category Kind) { return CategoryNames[size_t(Kind)]; }

std::optional<Category> categoryNamed(StringRef Name) {
  const auto *Found = find(CategoryNames, Name);
  if (Found == std::end(CategoryNames))
    return std::nullopt;
  return Category(Found - std::begin(CategoryNames));
}

std::optional<std::vector<Category>> categoriesIn(StringRef List) {
  std::vector<Category> All;
  if (List.trim() == "none")
    return All;
  for (const StringRef Name : split(List, ',')) {
    const std::optional<Category> Kind = categoryNamed(Name.trim());
    if (!Kind)
      return std::nullopt;
    All.push_back(*Kind);
  }
  return All.empty() ? std::nullopt : std::optional(All);
}

std::string spellCondition(ArrayRef<std::string> Assumes) {
  return Assumes.empty() ? "" : "if " + join(Assumes, " and ") + ", ";
}

std::string percentOf(double Share) {
  return Share < 0.01 ? "under 1%" : formatv("{0:P0}", Share).str();
}

std::string impactClaim(double Share, StringRef Gpu) {
  return ((Gpu.empty() ? Measured : Estimated) + percentOf(Share) +
          " of the kernel's time" + (Gpu.empty() ? "" : " on ") + Gpu + ")")
      .str();
}

StringRef withoutClaim(StringRef Message) {
  return Message.rsplit(Estimated).first.rsplit(Measured).first;
}

} // namespace warplint
