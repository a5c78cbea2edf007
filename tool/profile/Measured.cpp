#include "profile/Measured.h"
#include "cost/Traffic.h"
#include "support/Paths.h"
#include "support/Sources.h"
#include "verdict/Verdict.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

/// How many names two paths have in common at their ends.
static size_t commonEnd(StringRef Local, StringRef Profiled) {
  constexpr auto AnyStyle = sys::path::Style::windows;
  size_t Count = 0;
  for (auto [Own, Other] :
       zip(make_range(sys::path::rbegin(Local), sys::path::rend(Local)),
           make_range(sys::path::rbegin(Profiled, AnyStyle),
                      sys::path::rend(Profiled)))) {
    if (Own != Other)
      break;
    ++Count;
  }
  return Count;
}

/// The lines of \p Path that differ from \p Imported, but for spaces and
/// quotes.
static std::vector<unsigned>
changedLines(const std::string &Path,
             const std::map<unsigned, std::string> &Imported, Sources &Text) {
  auto Bare = [](StringRef Line) {
    std::string Kept;
    copy_if(Line, std::back_inserter(Kept),
            [](char C) { return isPrint(C) && C != ' ' && C != '"'; });
    return Kept;
  };
  std::vector<unsigned> Changed;
  for (const auto &[Number, Line] : Imported)
    if (Bare(Line) != Bare(Text.line(Path, Number)))
      Changed.push_back(Number);
  return Changed;
}

namespace {

/// The profile's names for the local files.
struct Matches {
  Matches(const Profile &Taken, const Report &Found) {
    std::set<std::string> Profiled;
    for (const ProfiledKernel &Kernel : make_second_range(Taken.Kernels))
      for (const std::string &Path : make_first_range(Kernel.Lines))
        Profiled.insert(Path);
    Sources Text;
    for (const std::string &Path : Profiled) {
      const auto Imported = Taken.Texts.find(Path);
      // A text that agrees counts for more than a path that does.
      std::tuple<bool, size_t, std::string, unsigned> Best;
      for (const std::string &Local : make_first_range(Found.Digests))
        if (const size_t Common = commonEnd(Local, Path)) {
          const auto Changed =
              Imported == Taken.Texts.end()
                  ? std::vector<unsigned>()
                  : changedLines(Local, Imported->second, Text);
          Best = std::max(Best, {Changed.empty(), Common, Local,
                                 Changed.empty() ? 0 : Changed.front()});
        }
      const auto &[Agrees, Common, Local, Line] = Best;
      if (Agrees)
        Names[Local].push_back(Path);
      else if (Common)
        Stale.push_back(
            formatv("line {0} of '{1}' is not what was profiled, so the "
                    "profile is stale, or of another file of that name",
                    Line, displayPath(Local)));
      if (!Common)
        Foreign.insert(Path);
    }
  }

  std::map<std::string, std::vector<std::string>> Names;
  std::vector<std::string> Stale;
  std::set<std::string> Foreign;
};

enum class Waste : uint8_t {
  Sectors,
  Wavefronts,
  Lanes,
  Local,
  Table,
  Queue,
  Work
};

/// What the findings of one group are judged by, in one kernel.
class Measurement {
public:
  Measurement(const ProfiledKernel &Kernel, std::set<uint64_t> Addresses,
              Waste Kind)
      : All(Kernel.total()), Kind(Kind) {
    // A warp waits for a result where it is used, some instructions later.
    constexpr uint64_t WaitsWithin = 256;
    for (const auto &[Address, One] : Kernel.Code) {
      const auto After = Addresses.upper_bound(Address);
      if (After == Addresses.begin())
        continue;
      const uint64_t Distance = Address - *std::prev(After);
      // The functions that an arm or a round calls lie between its own lines.
      if (!Distance || (Kind == Waste::Lanes && After != Addresses.end()) ||
          ((Kind == Waste::Table || Kind == Waste::Queue) &&
           Distance <= WaitsWithin))
        Own += One;
    }
  }

  double share() const {
    // What regrouping wins back of the idle lanes, and a rewrite of its line.
    constexpr double Regrouped = 0.6, Rewritten = 0.3;
    const Traffic Total{All.IdealSectors * (MemoryCycles - 1) + All.Sectors +
                            All.LocalSectors,
                        All.Wavefronts, All.Instructions};
    switch (Kind) {
    case Waste::Sectors:
      return Total.shareOf({Own.Sectors - Own.IdealSectors});
    case Waste::Wavefronts:
      return Total.shareOf({0, Own.Wavefronts - Own.IdealWavefronts});
    case Waste::Lanes:
      return Regrouped *
             (Own.Instructions - Own.ThreadInstructions / NvidiaLanes) /
             std::max(All.Instructions, 1.);
    case Waste::Local:
      return Total.shareOf({Own.Instructions ? All.LocalSectors : 0});
    case Waste::Table:
      return Own.OnChipWaits / std::max(All.Samples, 1.);
    case Waste::Queue:
      return Own.Samples / std::max(All.Samples, 1.);
    case Waste::Work:
      return Total.shareOf(
          Traffic::ofInstructions(Rewritten * Own.Instructions));
    }
    llvm_unreachable("no such waste");
  }

  std::string describe() const {
    if (!Own.Instructions)
      return "this did not run";
    if (Kind == Waste::Sectors && Own.IdealSectors)
      return formatv("this takes {0:F1} times the sectors that it needs",
                     Own.Sectors / Own.IdealSectors);
    if (Kind == Waste::Wavefronts && Own.IdealWavefronts)
      return formatv("this takes {0:F1} times the wavefronts that it needs",
                     Own.Wavefronts / Own.IdealWavefronts);
    if (Kind == Waste::Lanes)
      return formatv("{0:F1} of {1} lanes are active here",
                     Own.ThreadInstructions / Own.Instructions, NvidiaLanes);
    return "this is " + percentOf(Own.Instructions / All.Instructions) +
           " of the instructions";
  }

private:
  const Counts All;
  const Waste Kind;
  Counts Own;
};

} // namespace

static Waste wasteOf(StringRef Check) {
  return StringSwitch<Waste>(Check)
      .Case("warp-uncoalesced-access", Waste::Sectors)
      .Case("warp-bank-conflict", Waste::Wavefronts)
      .Cases({"warp-divergent-branch", "warp-divergent-loop",
              "warp-indirect-call", "warp-ternary-chain"},
             Waste::Lanes)
      .Case("warp-local-array", Waste::Local)
      .Case("warp-constant-index", Waste::Table)
      .Case("warp-contended-atomic", Waste::Queue)
      .Default(Waste::Work);
}

static std::set<uint64_t> addressesOf(ArrayRef<Reported *> Some,
                                      const ProfiledKernel &Kernel,
                                      const Matches &Files) {
  std::set<uint64_t> Addresses;
  for (const Reported *One : Some)
    if (const auto Names = Files.Names.find(One->At.Path);
        Names != Files.Names.end())
      for (const std::string &Name : Names->second)
        if (const auto Lines = Kernel.Lines.find(Name);
            Lines != Kernel.Lines.end())
          for (auto At = Lines->second.lower_bound(One->Gain->FirstLine);
               At != Lines->second.end() && At->first <= One->Gain->LastLine;
               ++At)
            Addresses.insert(At->second.begin(), At->second.end());
  return Addresses;
}

/// Whether the kernel that the profile calls \p Name is one of those of \p One.
static bool reaches(StringRef Name, const Reported &One) {
  return any_of(One.Kernels, [&](StringRef Own) {
    Own = Own.split('<').first;
    return Name.contains(Own.substr(Own.rfind(':') + 1));
  });
}

static void replaceEstimate(Reported &One, double Share, double KernelShare,
                            const Twine &Seen) {
  constexpr double Negligible = 0.01;
  Impact &Gain = *One.Gain;
  const Waste Kind = wasteOf(One.Check);
  // Lanes that are seen to idle are worth a look, whatever the remedy.
  const bool Applies = Gain.HasRemedy || Kind == Waste::Lanes;
  if (!Applies)
    Share *= Gain.Share > 0 ? UncertainRemedy : 0;
  Gain.Share = std::round(std::clamp(Share, 0., 1.) * 1000) / 1000;
  Gain.KernelShare = std::round(KernelShare * 1e6) / 1e6;
  Gain.IsMeasured = true;
  Gain.Gpu.clear();
  // What it has measured needs no assumption.
  Evidence Given = One.Kind;
  Given.Share = Share;
  Given.HasRemedy = Applies;
  Given.ChangesLayout = Gain.ChangesLayout;
  if (Kind == Waste::Work)
    Given.Threshold = Negligible;
  One.IsWarning = warns(Given);
  StringRef Text = withoutClaim(One.Text);
  Text.consume_front(spellCondition(std::exchange(One.Assumes, {})));
  One.Text = Text.str() + impactClaim(Gain.Share);
  One.Notes.insert(One.Notes.begin(), {One.At, Seen.str()});
}

/// A kernel with this share of the time is named, even with no warning.
constexpr double NotablePart = 0.1;

Expected<std::vector<std::string>> applyProfile(const Profile &Taken,
                                                Report &Found) {
  const Matches Files(Taken, Found);
  for (const auto &[Path, Sources] : Taken.SourcesOf)
    if (!Sources.empty() && set_is_subset(Sources, Files.Foreign))
      return failure("cannot use the profile '" + Path +
                     "': it is of other files than these, such as '" +
                     *Sources.begin() + "'; " + ProfileRecipe);
  if (Files.Names.empty())
    return failure("cannot use the profile '" + Taken.SourcesOf.begin()->first +
                   "': " + Files.Stale.front() + "; " + ProfileRecipe);
  // Samples come at equal intervals, so they can stand in for durations.
  const bool IsTimed = all_of(make_second_range(Taken.Kernels),
                              [](auto &K) { return K.Microseconds > 0; });
  std::map<StringRef, double> Times;
  for (const auto &[Name, Kernel] : Taken.Kernels)
    Times[Name] = IsTimed ? Kernel.Microseconds : Kernel.total().Samples;
  const double AllTime = std::max(sum_of(make_second_range(Times)), 1e-9);

  std::map<StringRef, std::vector<Reported *>> Groups;
  for (Reported &One : Found.Findings)
    if (One.Gain && !One.Gain->IsMeasured)
      Groups[One.Group].push_back(&One);
  for (const std::vector<Reported *> &Group : make_second_range(Groups))
    for (Reported *One : Group) {
      const Waste Kind = wasteOf(One->Check);
      std::optional<std::tuple<double, double, StringRef, std::string>> Best;
      for (const auto &[Name, Kernel] : Taken.Kernels) {
        const std::set<uint64_t> Own = addressesOf(One, Kernel, Files);
        // With no source to compare, a path alone may be another file's.
        if (Own.empty() || (Taken.Texts.empty() && !reaches(Name, *One)))
          continue;
        const Measurement Alone(Kernel, Own, Kind);
        // One edit mends the whole group, if this finding is a part of it.
        const double Share =
            Kind == Waste::Lanes || Alone.share() <= 0
                ? Alone.share()
                : Measurement(Kernel, addressesOf(Group, Kernel, Files), Kind)
                      .share();
        Best = std::max(Best,
                        {{Share * Times[Name], Share, Name, Alone.describe()}});
      }
      if (!Best)
        continue;
      const auto &[Time, Share, Name, Seen] = *Best;
      replaceEstimate(*One, Share, Times[Name] / AllTime,
                      "in the profile, " + Seen + "; '" +
                          Name.split('(').first + "' takes " +
                          percentOf(Times[Name] / AllTime) +
                          " of all kernels' time");
    }
  for (const auto &[Name, Time] : Times)
    if (Time >= NotablePart * AllTime &&
        none_of(Found.Findings, [&, Name = Name](const Reported &One) {
          return One.IsWarning && reaches(Name, One);
        }))
      Found.Unexplained.emplace_back(Name.split('(').first, Time / AllTime);
  sort(Found.Unexplained, [](auto &A, auto &B) { return A.second > B.second; });
  return Files.Stale;
}

} // namespace warplint
