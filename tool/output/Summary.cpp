// What a run ends with: the priorities, and the counts.
#include "output/Formats.h"
#include "report/Ranking.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "verdict/Verdict.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace warplint {

void writePriorities(raw_ostream &Out, const Report &Found) {
  constexpr size_t Many = 10, MostGains = 5;
  std::vector<Group> Groups = groupsOf(Found.Findings);
  erase_if(Groups, [](const Group &Own) { return isMinor(*Own.front()); });
  if (Groups.size() < Many)
    return;
  stable_sort(Groups, [](auto &A, auto &B) { return outranks(*A[0], *B[0]); });
  std::vector<const Reported *> Bugs, Gains;
  for (const Group &Own : Groups)
    if (const Reported &One = *Own.front(); One.IsWarning && One.isBug())
      Bugs.push_back(&One);
    else if (One.IsWarning && One.Gain && One.Gain->Share >= 0.01)
      Gains.push_back(&One);
  auto List = [&](StringRef Title, ArrayRef<const Reported *> Some) {
    if (!Some.empty())
      WithColor(Out, raw_ostream::SAVEDCOLOR, true) << "\n" << Title << "\n";
    for (const Reported *One : Some)
      Out << formatv("  {0,4} ", One->Gain && One->Gain->isPrinted()
                                     ? percentOf(One->Gain->Share)
                                     : "")
          << printable(formatv("{0}:{1} in {2}: {3}", displayPath(One->At.Path),
                               One->At.Line, One->Function,
                               withoutClaim(One->Text).split(';').first)
                           .str())
          << "\n";
  };
  List("Bugs:", Bugs);
  List(!Gains.empty() && Gains[0]->Gain->IsMeasured
           ? "The largest gains, by the profile, as shares of their kernels' "
             "time:"
           : "The largest gains, by an estimate of their kernels' time:",
       ArrayRef(Gains).take_front(MostGains));
  if (!Bugs.empty() || !Gains.empty())
    Out << "\n";
}

void writeStatistics(raw_ostream &Out, const Report &Found) {
  std::map<std::string, std::pair<size_t, size_t>> Counts;
  for (const Reported &One : Found.Findings)
    ++(One.IsWarning ? Counts[One.Check].first : Counts[One.Check].second);
  auto Ranked = to_vector_of<std::string>(make_first_range(Counts));
  stable_sort(Ranked, [&](auto &A, auto &B) { return Counts[A] > Counts[B]; });
  if (!Ranked.empty())
    Out << "warnings remarks check\n";
  for (const std::string &Check : Ranked)
    Out << formatv("{0,8} {1,7} {2}\n", Counts[Check].first,
                   Counts[Check].second, printable(Check));
}

void writeSummary(raw_ostream &Out, const Report &Found, const Unshown &Rest) {
  auto Count = [](const auto &All, auto Test) {
    return size_t(count_if(All, Test));
  };
  const size_t Warnings =
      Count(Found.Findings, [](auto &F) { return F.IsWarning; });
  const size_t Lost =
      Count(Found.Files, [](auto &F) { return F.State != Status::Complete; });
  const size_t Safe = Count(
      Found.Findings, [](auto &F) { return F.Fix && F.Fix->isAutomatic(); });
  const size_t Unsafe =
      Count(Found.Findings, [](auto &F) { return F.Fix; }) - Safe;
  SmallVector<std::string> Parts;
  if (!Found.Findings.empty())
    Parts.push_back(counted(Warnings, "warning") + " and " +
                    counted(Found.Findings.size() - Warnings, "remark") +
                    " in " + counted(Found.Files.size(), "file"));
  else if (Found.Files.empty())
    Parts.push_back("no file to lint");
  else if (!Lost)
    Parts.push_back("no findings in " + counted(Found.Files.size(), "file"));
  SmallVector<std::string> Hidden;
  if (Rest.Repeats)
    Hidden.push_back(utostr(Rest.Repeats) + " with the same causes");
  if (Rest.Minor)
    Hidden.push_back(counted(Rest.Minor, "remark") + " of little impact");
  if (!Hidden.empty() || Rest.PastTop)
    Parts.push_back(
        utostr(Found.Findings.size() - Rest.Repeats - Rest.Minor -
               Rest.PastTop) +
        " shown" +
        (Rest.PastTop ? ", " + utostr(Rest.PastTop) + " past --top" : "") +
        (Hidden.empty() ? ""
                        : ", and --verbose adds " + join(Hidden, " and ")));
  if (Safe || Unsafe)
    Parts.push_back(
        formatv("--fix mends {0}, --fix-unsafe {1}", Safe, Safe + Unsafe));
  if (Lost)
    Parts.push_back(formatv("{0} of {1} not analysed in full", Lost,
                            counted(Found.Files.size(), "file")));
  if (!Found.PassedOver.empty())
    Parts.push_back("kernels in " + printable(namesOf(Found.PassedOver)) +
                    " were passed over");
  std::set<std::pair<StringRef, StringRef>> Kernels;
  for (const NotJudged *One : Found.unchecked())
    Kernels.emplace(One->At.Path, One->Function);
  if (!Kernels.empty())
    Parts.push_back("a part of " + counted(Kernels.size(), "kernel") +
                    " was not checked for races");
  Out << "warplint: " << join(Parts, "; ") << "\n";
}

} // namespace warplint
