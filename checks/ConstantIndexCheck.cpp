// warp-constant-index: constant memory read at a per-thread address.
#include "WarpCheck.h"
#include "facts/Accesses.h"
#include "facts/ConstantReads.h"
#include "facts/LocalArrays.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// The cycles that constant memory takes for each address.
constexpr double TurnCycles = 2.5;
/// A read is hot from these parts on: of the hottest one, and of all together.
constexpr double OfHottest = 0.2, OfTable = 0.1;

struct TableShares {
  /// What one edit saves, which mends all reads of the table.
  double Whole = 0;
  /// What the reads save one by one: in all, and at most.
  double Sum = 0, Most = 0;
  const Stmt *Hottest = nullptr;
};

class ConstantIndexCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    const auto &Reads = facts().get<ConstantReadFacts>().Reads;
    if (Reads.empty())
      return;
    walk(In.Function, [&](const Stmt *S) {
      if (const auto *Found = Reads.find(S); Found != Reads.end())
        inspectRead(cast<Expr>(S), Found->second, In.Ctx);
      return true;
    });
  }

  /// Among how many elements of an array the lanes' indices can choose.
  unsigned elementsReached(const Expr *Read, const ASTContext &Ctx) {
    uint64_t Count = 1;
    for (const MemberExpr *Field;
         (Field = dyn_cast<MemberExpr>(Read)) && !Field->isArrow();)
      Read = bare(Field->getBase());
    while (const auto *Element = dyn_cast<ArraySubscriptExpr>(Read)) {
      Read = Element->getBase()->IgnoreParenImpCasts();
      const auto *Array = Ctx.getAsConstantArrayType(Read->getType());
      if (!Array)
        return warpSize();
      if (!facts().of(Element->getIdx()).value_or(Variance()).uniformIn(Warp))
        Count = std::min<uint64_t>(Count * Array->getZExtSize(), warpSize());
    }
    while (const auto *Member = dyn_cast<MemberExpr>(Read))
      Read = Member->isArrow() ? Member->getBase() : bare(Member->getBase());
    return Count > 1 && isa<DeclRefExpr>(Read) ? Count : warpSize();
  }

  /// Whether a warp reads one address, unless an edge of the grid has sent some
  /// of its lanes another way, as by cutting a stencil's loop short.
  bool differsAtEdge(const Stmt *Read, const ConstantRead &Fact) {
    const auto Sampled =
        facts().get<AccessFacts>().Classes.lookup(cast<Expr>(Read));
    return !Fact.Address.perThread() && !Sampled.empty() &&
           all_of(Sampled, [](const AccessFact &One) { return One.Ways == 1; });
  }

  /// A read of one address is an operand in constant memory, and a load in
  /// global memory.
  Fix fixFor(const ConstantRead &Fact, unsigned Ways) {
    auto Most = [](const Occurrences &Places) {
      double Runs = 0;
      for (const Occurrence &One : Places.hottest())
        Runs = std::max(Runs, One.Runs.estimate());
      return Runs;
    };
    if (Most(facts().get<ConstantReadFacts>().UniformReads.lookup(Fact.Table)) >
        Ways * Most(Fact.Places))
      return Fix::withheld(Advice::GlobalTable,
                           "far more reads of the table are at one address");
    return declarations().moveToGlobal(cast<VarDecl>(Fact.Table));
  }

  Workload::Part waitAt(const Stmt *Read, const ConstantRead &Fact,
                        const ASTContext &Ctx) {
    const unsigned Kinds = isa<ParmVarDecl>(Fact.Table) ? 4 : 8;
    const unsigned Ways =
        std::min({Fact.Ways, elementsReached(cast<Expr>(Read), Ctx),
                  Fact.IsByKind ? Kinds : warpSize()});
    return {Fact.In,
            Read,
            {0, differsAtEdge(Read, Fact) ? 0 : TurnCycles * (Ways - 1)}};
  }

  TableShares sharesOfTable(const ConstantRead &Own, const ASTContext &Ctx) {
    auto [Known, IsNew] = Shares.try_emplace({Own.Table, Own.In});
    if (!IsNew)
      return Known->second;
    std::vector<Workload::Part> Parts;
    TableShares Found;
    for (const auto &[Read, Fact] : facts().get<ConstantReadFacts>().Reads)
      if (Fact.Table == Own.Table && !Fact.OnlyAtBoundary &&
          Fact.Address.DependsOn > Dependence::Coarse) {
        Parts.push_back(waitAt(Read, Fact, Ctx));
        const double Share = workload().share(Parts.back(), true, Own.In);
        Found.Sum += Share;
        if (Share > Found.Most)
          std::tie(Found.Most, Found.Hottest) = std::pair(Share, Read);
      }
    Found.Whole = workload().share(Parts, true, Own.In);
    return Known->second = Found;
  }

  void inspectRead(const Expr *Read, const ConstantRead &Fact,
                   const ASTContext &Ctx) {
    const bool IsParameter = isa<ParmVarDecl>(Fact.Table);
    // A parameter that is written is copied to local memory.
    if (IsParameter &&
        facts().get<LocalArrayFacts>().Written.contains(Fact.Table))
      return;
    // Copying the table into shared memory is one of the remedies.
    if (Fact.Address.DependsOn <= Dependence::Coarse ||
        (Fact.Address.DependsOn < Dependence::Data && Fact.IsStaged))
      return;
    const unsigned Ways = std::min(Fact.Ways, elementsReached(Read, Ctx));
    // The wait for a few pointers hides behind the access that follows.
    const bool Brief = Read->getType()->isPointerType()
                           ? Ways <= 4
                           : Ways <= 2 && Ways < Fact.Ways;
    Finding Result{Category::Speed, Read->getBeginLoc(),
                   Read->getSourceRange()};
    const auto [Whole, Sum, Most, Hottest] = sharesOfTable(Fact, Ctx);
    const double Own = workload().share(waitAt(Read, Fact, Ctx), true);
    // A read beside far hotter ones, or one of dozens, stands for itself alone.
    const bool IsHot =
        Read == Hottest || Own >= std::max(OfHottest * Most, OfTable * Sum);
    Result.weigh(IsHot ? Whole : std::min(Own, Whole * Own / Sum),
                 !Brief && !Fact.OnlyAtBoundary);
    Result.Message = formatv(
        "{0} '{1}' is read at a per-thread address, and a warp's up to {2} "
        "addresses are served one at a time",
        IsParameter ? "the kernel's parameter" : "__constant__",
        Fact.Table->getName(), Ways);
    Result.trace(Fact.Address);
    Result.dependOn(Read);
    Result.note(Fact.Table->getLocation(),
                (IsParameter
                     ? "parameters lie in constant memory; pass a pointer to "
                       "the table, or copy it to shared memory"
                     : "declare it __device__, or copy it to shared memory"));
    if (Result.isWarning() && !IsParameter && isa<VarDecl>(Fact.Table))
      Result.Rewritten = fixFor(Fact, Ways);
    report(std::move(Result), Fact.Table->getLocation());
  }

  DenseMap<std::pair<const NamedDecl *, const FunctionDecl *>, TableShares>
      Shares;
};

const RegisterCheck<ConstantIndexCheck>
    ConstantIndexEntry("warp-constant-index",
                       "__constant__ memory is read at a per-thread address",
                       Vendors::Nvidia);

} // namespace
} // namespace warplint
