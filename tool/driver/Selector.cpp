#include "driver/Selector.h"
#include "driver/OtherFiles.h"
#include "support/Errors.h"

using namespace llvm;

namespace warplint {

Expected<Selector> Selector::create(const SelectOptions &Options) {
  Selector New;
  New.Options = Options;
  if (!Options.Baseline.empty())
    if (Error E = Baseline::load(Options.Baseline).moveInto(New.Accepted))
      return E;
  return New;
}

void Selector::noteChecks(const Plan &Work) {
  for (const Job &J : Work.Jobs)
    Checks.insert_range(J.Chosen.Checks);
}

Error Selector::select(Report &Found, const Overlay &Texts) const {
  settleAcrossFiles(Found, Texts);
  if (Options.ReportsUnusedNolint && Found.exitStatus() != NotDone) {
    Sources Text(Texts);
    addUnusedSuppressions(Checks, Text, Found);
  }
  if (Options.FailOn)
    for (Reported &One : Found.Findings)
      One.Fails = is_contained(*Options.FailOn, One.Kind);
  if (Options.HidesRemarks)
    Found.dropRemarks();
  if (Accepted)
    Accepted->filter(Found);
  return Options.ChangedSince.empty()
             ? Error::success()
             : keepChangedSince(Options.ChangedSince, Texts, Found);
}

} // namespace warplint
