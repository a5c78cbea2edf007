#include "fixes/Fix.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

ArrayRef<AdviceInfo> allAdvice() {
  static constexpr AdviceInfo Table[] = {
#define ADVICE(Id, Name, HasFix, Gain) {Name, HasFix, Gain},
#include "fixes/Advice.def"
  };
  return Table;
}

bool gainsSpeed(Advice A) { return infoOf(A).Gain > 1.05; }

Fix Fix::withheld(Advice Kind, const Twine &Why) {
  Fix Result{Kind};
  Result.Reasons.push_back(("no fix is offered: " + Why).str());
  return Result;
}

void Fix::doubt(Change How, const Twine &Why) {
  if (!(Differs & How))
    Reasons.push_back(Why.str());
  Differs |= How;
  OptedIn = false;
}

void Fix::add(const Fix &Twin) {
  if (Twin.changes() & ~changes())
    for (const std::string &Reason : Twin.Reasons)
      if (!is_contained(Reasons, Reason))
        Reasons.push_back(Reason);
  Differs = changes() | Twin.changes();
  OptedIn &= Twin.OptedIn;
  append_range(Given.Private, Twin.Given.Private);
}

namespace {
struct ChangeText {
  Change Bit;
  StringRef Name, Words;
};
} // namespace

static constexpr ChangeText Texts[] = {
    {ForNaN, "nan", "the result can differ for a NaN"},
    {ForZero, "zero", "the sign can differ where a value is zero"},
    {ForSubnormal, "subnormal",
     "the result can differ for subnormals, which this build flushes to zero"},
    {ForInfinity, "infinity", "the result can differ for an infinity"},
    {ForCrossedBounds, "bounds",
     "the result differs if the lower bound exceeds the upper"},
    {InRounding, "rounding",
     "the result is rounded to float sooner, and can overflow or differ in its "
     "last bits"},
    {InSideEffects, "side-effects", "a side effect happens once, not twice"},
    {InStores, "stores", "the store is no longer skipped"},
    {OnHost, "host", "on the host, the sign of a zero can differ"},
    {ForHostCompiler, "host-compiler", "a build without nvcc can break"},
    {InOtherBuilds, "other-builds",
     "it is shown to be right for this build only"},
    {InOtherInstances, "other-instances",
     "it is shown to be right for these template arguments only"},
    {InSharedMemory, "shared-memory",
     "the kernel could pass the limit of shared memory"},
    {InSynchronization, "synchronization",
     "the threads now wait there, so all of them must reach it in other builds "
     "and launches too"},
    {InIndices, "indices",
     "an index that leaves its row would select another element"},
    {InFusion, "fusion",
     "nvcc may now fuse a product with a sum, where it rounded the product"},
    {InOtherFiles, "other-files",
     "another file may use what it changes or relies on"},
    {InBounds, "guard",
     "the threads past the end now skip this, which hides a buffer that is too "
     "small"},
    {InWidth, "width",
     "a product that was meant to wrap, or to be negative, has another value"},
    {InAliasing, "aliasing", "the kernel's buffers must not overlap"},
    {InOrder, "order", "floating-point numbers are summed in another order"},
    {InLaunch, "launch",
     "it suits the launches that are seen: whole warps, and a grid within the "
     "limits"},
};

SmallVector<StringRef> namesOf(Changes Set) {
  SmallVector<StringRef> Names;
  for (const ChangeText &Text : Texts)
    if (Set & Text.Bit)
      Names.push_back(Text.Name);
  return Names;
}

Changes changesNamed(ArrayRef<std::string> Names) {
  Changes Set = 0;
  for (const ChangeText &Text : Texts)
    if (is_contained(Names, Text.Name))
      Set |= Text.Bit;
  return Set;
}

std::string describe(Changes Set) {
  SmallVector<StringRef> Parts;
  for (const ChangeText &Text : Texts)
    if (Set & Text.Bit)
      Parts.push_back(Text.Words);
  return join(Parts, "; ");
}

} // namespace warplint
