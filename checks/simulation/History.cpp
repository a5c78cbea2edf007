#include "simulation/History.h"
#include "clang/Basic/SourceManager.h"

using namespace llvm;

namespace warplint::simulation {

void History::dump(raw_ostream &Out, const clang::SourceManager &SM) const {
  constexpr StringRef Names[] = {"read",
                                 "write",
                                 "atomic",
                                 "compare-and-swap",
                                 "copy-start",
                                 "copy-end",
                                 "storage-start",
                                 "storage-end",
                                 "transfer-in",
                                 "transfer-out",
                                 "block-barrier",
                                 "warp-barrier",
                                 "exchange",
                                 "counted-arrive",
                                 "counted-barrier",
                                 "barrier-init",
                                 "barrier-arrive",
                                 "barrier-expect",
                                 "barrier-wait",
                                 "parity-wait",
                                 "commit-transfers",
                                 "await-transfers",
                                 "opaque-call",
                                 "unknown"};
  static_assert(std::size(Names) == Event::Unknown + 1);
  for (const Event &One : Events) {
    if (One.IsGlobal)
      continue;
    Out << "  " << SM.getExpansionLineNumber(One.At->getBeginLoc()) << ": "
        << Names[One.Is] << " by ";
    One.Threads.dump(Out);
    if (One.isAccess())
      Out << " from byte "
          << Location::of(One.Where[firstThread(One.Threads)]).Offset
          << (One.Depends == Chance::None     ? ""
              : One.Depends == Chance::Likely ? " (likely)"
                                              : " (unlikely)");
    Out << "\n";
  }
  if (Misfits)
    Out << "  the scenario does not fit\n";
  if (!WhyStopped.empty())
    Out << "  it ends early: " << WhyStopped << "\n";
}

} // namespace warplint::simulation
