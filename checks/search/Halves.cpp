#include "search/Halves.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

namespace {

using Experiment = Scenario::Experiment;

class HalfWarpJudge {
public:
  HalfWarpJudge(Trials &Runs, const Trial &Made) : Runs(Runs), Made(Made) {
    for (const WideShuffle &One : make_second_range(Made.Run.Shuffles))
      (One.IsBroadcast ? Sources : Distances) |= One.Operands;
  }

  void judge(std::vector<HalfWarpFault> &Found) {
    if (const auto Mixed = mixesSizes())
      Found.push_back(*Mixed);
    // Code that names the other half knows that there is one.
    if ((Sources | Distances) & UpperLanes)
      return;
    for (const auto &[At, One] : Made.Run.Shuffles)
      if (One.HasUpperData &&
          none_of(Found, [&, At = At](const HalfWarpFault &Old) {
            return Old.At == At;
          }))
        if (const auto Fault = judge(At, One))
          Found.push_back(*Fault);
    // Where a group takes the other's total, its own is lost by that.
    if (any_of(Found, [](const HalfWarpFault &One) {
          return One.Is == HalfWarpFault::CrossesGroups;
        }))
      erase_if(Found, [](const HalfWarpFault &One) {
        return One.Is == HalfWarpFault::DropsHalf;
      });
  }

private:
  std::optional<HalfWarpFault> judge(const Expr *At, const WideShuffle &One) {
    constexpr LaneMask LastStep = 1 << 16, StepBefore = 1 << 8;
    const bool Folds =
        !One.IsBroadcast && One.Operands & LastStep && Distances & StepBefore;
    if (Folds && dropsUpperHalf(At))
      return {{HalfWarpFault::DropsHalf, At, One.In, showing(MostLanes)}};
    if (Folds && groupsBy(MostLanes) && !groupsBy(NvidiaLanes))
      return {{HalfWarpFault::KeepsHalves, At, One.In, showing(MostLanes)}};
    if (groupsBy(NvidiaLanes) && !groupsBy(MostLanes) &&
        changesResults({At, Experiment::Narrow}))
      return {{HalfWarpFault::CrossesGroups, At, One.In, showing(NvidiaLanes)}};
    return std::nullopt;
  }

  /// A maximum takes no notice of a small number, nor a minimum of a large one.
  bool dropsUpperHalf(const Expr *At) {
    constexpr int64_t Large = 1 << 20;
    for (const int64_t Number : {Large, -Large, int64_t(0)})
      if (changesResults({At, Experiment::SpoilLower, Number}))
        return !changesResults({At, Experiment::SpoilUpper, Number});
    return false;
  }

  bool changesResults(Experiment Changed) {
    Scenario Other = Made.Given;
    Other.Changed = Changed;
    // A run can lose a value on its way through shared memory, so to reach that
    // is enough to be used.
    const bool CountsShared = Changed.Does == Experiment::SpoilUpper;
    auto Stores = [=](const History &Run) {
      return make_filter_range(Run.Events, [=](const Event &One) {
        return (One.IsGlobal || (CountsShared && One.isShared())) &&
               !One.reads();
      });
    };
    return !llvm::equal(Stores(Made.Run), Stores(Runs.run(Other).Run),
                        [](const Event &A, const Event &B) {
                          bool IsSame = A.At == B.At && A.Threads == B.Threads;
                          forEachThread(A.Threads, [&](unsigned T) {
                            IsSame &= A.Where[T] == B.Where[T] &&
                                      A.What[T] == B.What[T];
                          });
                          return IsSame;
                        });
  }

  const BinaryOperator *find(Grouping::Kind Is, unsigned Size) const {
    for (const auto &[At, One] : Made.Run.Groupings)
      if (One.Is == Is && One.Size == Size)
        return At;
    return nullptr;
  }
  const Expr *showing(unsigned Size) const {
    const Expr *Lane = find(Grouping::Lane, Size);
    return Lane ? Lane : find(Grouping::Group, Size);
  }
  /// A row of the block is a group too, unless the code divides it.
  bool groupsBy(unsigned Size) const {
    return showing(Size) ||
           (Made.Given.Block[0] == Size && !showing(NvidiaLanes));
  }

  /// The operation that is alone in counting by its size.
  std::optional<HalfWarpFault> mixesSizes() const {
    for (const auto &[Own, Other] : {std::pair(NvidiaLanes, MostLanes),
                                     std::pair(MostLanes, NvidiaLanes)}) {
      const BinaryOperator *Lane = find(Grouping::Lane, Own),
                           *Group = find(Grouping::Group, Own);
      const BinaryOperator *Odd = nullptr, *Usual = Lane;
      if (find(Grouping::Lane, Other))
        continue;
      if (find(Grouping::Group, Other))
        Odd = Lane && !Group ? find(Grouping::Group, Other) : nullptr;
      else if (Group && find(Grouping::Count, Other) &&
               !find(Grouping::Count, Own))
        std::tie(Odd, Usual) = std::pair(find(Grouping::Count, Other), Group);
      else if (Lane && !find(Grouping::Step, Own) && !groupsBy(Other) &&
               Made.Given.threads() != Other)
        Odd = find(Grouping::Step, Other);
      if (!Odd || !isAboutWarps(Odd, Usual))
        continue;
      // It is the 32 that does not suit the target.
      if (Own == NvidiaLanes)
        std::swap(Odd, Usual);
      return {{HalfWarpFault::MixesSizes, Odd,
               Made.Run.Groupings.lookup(Odd).In, Usual}};
    }
    return std::nullopt;
  }

  /// Tiles of 32 and of 64 may well stand side by side, on any GPU.
  bool isAboutWarps(const BinaryOperator *A, const BinaryOperator *B) const {
    // An unrolled loop steps by a multiple of its group.
    return (!Made.Run.Shuffles.empty() && A->getOpcode() != BO_AddAssign) ||
           namesWarpSize(A) || namesWarpSize(B);
  }
  static bool namesWarpSize(const BinaryOperator *Op) {
    return contains(Op->getRHS(), [](const Stmt *S) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      return Name && isLaunchVariable(Name->getDecl()) &&
             Name->getType()->isIntegerType();
    });
  }

  Trials &Runs;
  const Trial &Made;
  /// The operands of all broadcasts, and of the other shuffles.
  LaneMask Sources = 0, Distances = 0;
};

} // namespace

std::vector<HalfWarpFault> findHalfWarpFaults(Trials &Runs) {
  std::vector<HalfWarpFault> Found;
  // The run that gets furthest has seen most of the groups.
  const SmallVector<const Trial *> All = Runs.fitting();
  const auto *Best = max_element(All, [](const Trial *A, const Trial *B) {
    return A->Run.Shuffles.size() + A->Run.Groupings.size() <
           B->Run.Shuffles.size() + B->Run.Groupings.size();
  });
  if (warpSize() == MostLanes && Best != All.end() &&
      (*Best)->Run.WhyStopped.empty())
    HalfWarpJudge(Runs, **Best).judge(Found);
  return Found;
}

} // namespace warplint
