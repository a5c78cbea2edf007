// What Nsight Compute has counted, by kernel, instruction and source line.
#ifndef WARPLINT_TOOL_PROFILE_PROFILE_H
#define WARPLINT_TOOL_PROFILE_PROFILE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <set>
#include <vector>

namespace warplint {

struct Counts {
  /// For whole warps, and for their threads.
  double Instructions = 0, ThreadInstructions = 0;
  double Sectors = 0, IdealSectors = 0, LocalSectors = 0;
  double Wavefronts = 0, IdealWavefronts = 0;
  /// Of the warps' states; and those that wait for constant or shared memory.
  double Samples = 0, OnChipWaits = 0;

  Counts &operator+=(const Counts &Other);
};

/// All launches of one kernel.
struct ProfiledKernel {
  /// By address. An inlined instruction is listed under several lines.
  std::map<uint64_t, Counts> Code;
  /// The addresses, by the path on the profiled machine and the line.
  std::map<std::string, std::map<unsigned, std::set<uint64_t>>> Lines;
  /// Zero if the export has no durations.
  double Microseconds = 0;

  Counts total() const;
};

struct Profile {
  std::map<std::string, ProfiledKernel> Kernels;
  /// The text of the lines, as far as it was imported.
  std::map<std::string, std::map<unsigned, std::string>> Texts;

  /// By each file that was read, the sources that it has counts for.
  std::map<std::string, std::set<std::string>> SourcesOf;

  /// Each of \p Paths is a report, or the CSV of its source or details page.
  static llvm::Expected<Profile> read(llvm::ArrayRef<std::string> Paths);
};

/// The commands that make a profile which warplint can use.
constexpr llvm::StringLiteral ProfileRecipe =
    "build with -lineinfo, and run:\n"
    "  ncu --section SourceCounters --section SpeedOfLight --import-source yes "
    "--launch-count 100 -o app ./app\n"
    "  ncu -i app.ncu-rep --page source --print-source cuda,sass --csv > "
    "app.csv";

} // namespace warplint

#endif // WARPLINT_TOOL_PROFILE_PROFILE_H
