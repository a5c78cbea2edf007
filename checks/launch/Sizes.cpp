#include "launch/Sizes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

std::string quoteSize(uint64_t Number, const SizeTable &Sizes,
                      StringRef Unnamed) {
  const auto Found = Sizes.find(Number);
  return Found == Sizes.end() || Found->second.Name.empty()
             ? Unnamed.str()
             : "'" + Found->second.Name + "'";
}

namespace {

/// Tries other numbers for the sizes that are free to differ.
class Probe {
public:
  using Choice = function_ref<int64_t(const Symbol &)>;

  Probe(WaysUnder Measure, unsigned Threads,
        function_ref<bool(const Symbol &)> IsFree)
      : Measure(Measure), Threads(Threads) {
    Sampler Listing(Threads);
    Listing.Guess = [&](const Symbol &S) {
      if (S.uniformIn(Warp) && IsFree(S) && !isFree(S))
        Free.push_back(S);
      return GuessedSize;
    };
    Measure(Listing);
  }

  double waysWith(Choice Other) const {
    Sampler Samples(Threads);
    Samples.Guess = [&](const Symbol &S) {
      return isFree(S) ? Other(S) : GuessedSize;
    };
    return Measure(Samples);
  }

  /// "'a' is" or "'a' and 'b' are", for those that \p Other shows to matter.
  std::string subject(Choice Other, double Ways, const SizeTable &Sizes) {
    SmallVector<Symbol, 2> Needed;
    copy_if(Free, std::back_inserter(Needed), [&](const Symbol &Own) {
      return waysWith([&](const Symbol &S) {
               return S.Number == Own.Number ? Other(S) : GuessedSize;
             }) < Ways;
    });
    if (!Needed.empty())
      Free = std::move(Needed);
    SmallVector<std::string> Names;
    for (const Symbol &S : Free)
      if (std::string Name = quoteSize(S.Number, Sizes, "the stride");
          !is_contained(Names, Name))
        Names.push_back(std::move(Name));
    sort(Names);
    return join(Names, " and ") + (Names.size() > 1 ? " are" : " is");
  }

  SmallVector<Symbol, 2> Free;

private:
  bool isFree(const Symbol &S) const {
    return any_of(Free,
                  [&](const Symbol &One) { return One.Number == S.Number; });
  }

  const WaysUnder Measure;
  const unsigned Threads;
};

} // namespace

std::string assumeLarge(WaysUnder Measure, double Ways, unsigned Threads,
                        const SizeTable &Sizes) {
  Probe Other(Measure, Threads, [&](const Symbol &S) {
    const auto Found = Sizes.find(S.Number);
    return Found == Sizes.end() || !Found->second.IsLarge;
  });
  int64_t Least = GuessedSize;
  while (!Other.Free.empty() && Least > 1 &&
         Other.waysWith([&](const Symbol &) { return Least / 2; }) >= Ways)
    Least /= 2;
  if (Other.Free.empty() || Least == 1)
    return "";
  const std::string Subject =
      Other.subject([](const Symbol &) { return 1; }, Ways, Sizes);
  for (const Symbol &S : Other.Free)
    Least = std::min(Least, S.Hi);
  return formatv("{0} {1} or more", Subject, Least);
}

std::string assumeMultiple(WaysUnder Measure, double Ways, unsigned Threads,
                           const SizeTable &Sizes) {
  Probe Other(Measure, Threads, [](const Symbol &) { return true; });
  auto OddTimes = [](const Symbol &S, unsigned Zeros) {
    const int64_t Step =
        int64_t(1) << std::min(std::max<unsigned>(S.Alignment, Zeros), 10U);
    return ((std::min(S.Hi, GuessedSize) / Step - 1) | 1) * Step;
  };
  unsigned Zeros = 0;
  while (Zeros < Log2_32(NvidiaLanes) && Other.waysWith([&](const Symbol &S) {
    return OddTimes(S, Zeros);
  }) < Ways)
    ++Zeros;
  if (!Zeros || Other.Free.empty())
    return "";
  return formatv("{0} a multiple of {1}",
                 Other.subject([&](const Symbol &S) { return OddTimes(S, 0); },
                               Ways, Sizes),
                 1U << Zeros);
}

} // namespace warplint
