// warp-launch-config: a launch fails, or does not fit its kernel.
#include "WarpCheck.h"
#include "launch/Limits.h"
#include "search/Search.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

Finding atLaunch(const HostFacts::Launch &Site, std::string Message) {
  return {Category::Bug, Site.Call->getBeginLoc(), Site.Call->getSourceRange(),
          std::move(Message)};
}

Finding findingOf(const Misfit &One, const HostFacts::Launch &Site,
                  const FunctionText &Kernel) {
  const std::string Name = Kernel.Function->getNameAsString();
  Finding Result = atLaunch(Site, "");
  StringRef There = "the guard is here";
  switch (One.Is) {
  case Misfit::SharedBytes:
    Result.Message = formatv("this launch gives '{0}' {1} bytes of dynamic "
                             "shared memory, but {2}, which needs {3}",
                             Name, One.Given, One.Access, One.Needed);
    There = "the access is here; the launch's third argument counts bytes";
    break;
  case Misfit::ShortGrid:
    Result.Message = formatv(
        "this launch has {0} block{1}{2} where the guard of '{3}' expects {4}, "
        "so the last elements are left out",
        One.Given, One.Given == 1 ? "" : "s", One.Access, Name, One.Needed);
    There = "the guard is here; round the number of blocks up";
    break;
  case Misfit::LongGrid:
    Result.Message = formatv("this launch has {0} blocks, of which only about "
                             "{1} pass the guard of '{2}'",
                             One.Given, One.Needed, Name);
    There = "the guard is here; divide the elements by the block's size";
    break;
  case Misfit::OddHalves:
    Result.Message = formatv("'{0}' halves a block of {1} threads, which is no "
                             "power of two, and the result "
                             "lacks {2}",
                             Name, One.Given, One.Access);
    There = "the loop is here; round each half up, or launch a power of two";
    break;
  }
  if (!One.Sizes.empty())
    Result.Message += ", where " + One.Sizes;
  Result.Given.assume(One.Assumes);
  Result.note(One.At->getBeginLoc(), There);
  Result.Causes.insert(One.At->getBeginLoc());
  return Result;
}

/// Whether \p Other starts where the grid of \p One ends, or has a remainder.
bool mayTakeRest(const Contract &Other, const Misfit &One) {
  return any_of(Other.Quantities,
                [&](const Quantity &Part) {
                  return Part.Op == BO_Rem ||
                         (Part.Op == BO_Mul &&
                          Other.Quantities[Part.Left].Op == BO_Div);
                }) ||
         any_of(make_second_range(Other.Arguments), [&](unsigned Position) {
           return Other.Quantities[Position].Known.isConstant() &&
                  Other.Quantities[Position].Known.Lo == One.Covered;
         });
}

class LaunchConfigCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    for (const Misfit &One : search().in(In.Function).Misfits)
      for (const HostFacts::Launch *Site : One.Sites) {
        if (const auto Worse = breachOf(*Site, code());
            Worse && Worse->Assumes.empty())
          continue;
        Finding Result = findingOf(One, *Site, In);
        if (One.Is == Misfit::ShortGrid &&
            any_of(launches().sites(), [&](const HostFacts::Launch &Other) {
              return Other.In == Site->In && Other.Call != Site->Call &&
                     mayTakeRest(Other.Given, One);
            }))
          Result.Given.assume("no other launch takes the rest");
        report(std::move(Result));
      }
  }

  void inspectHost() override {
    for (const HostFacts::Launch &Site : launches().sites())
      if (const std::optional<Breach> Found =
              isKernel(Site.Callee) ? breachOf(Site, code()) : std::nullopt) {
        Finding Result = atLaunch(Site, Found->Message);
        Result.Given.assume(Found->Assumes);
        Result.note(Result.Loc, Found->Remedy);
        // The launches of a file that may pass a limit are one entry.
        const SourceManager &SM = Site.In->getASTContext().getSourceManager();
        const SourceLocation File =
            SM.getLocForStartOfFile(SM.getFileID(SM.getFileLoc(Result.Loc)));
        reportIn(Site.Callee->hasBody() && !isLibrary(Site.Callee) ? Site.Callee
                                                                   : Site.In,
                 std::move(Result),
                 Found->Assumes.empty() ? SourceLocation() : File);
      }
  }
};

const RegisterCheck<LaunchConfigCheck>
    LaunchConfigEntry("warp-launch-config",
                      "a launch fails, or does not fit its kernel");

} // namespace
} // namespace warplint
