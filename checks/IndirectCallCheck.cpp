// warp-indirect-call: a call whose target varies within a warp.
#include "WarpCheck.h"
#include "Wording.h"
#include "fixes/Chain.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

struct IndirectCall {
  Variance Target;
  /// Empty if the file does not show them.
  SmallSetVector<const FunctionDecl *, 4> Candidates;
};

struct IndirectCallFacts : Observer {
  void onCall(const State &Now, const CallEvent &Event) override {
    if (!Event.Callee)
      return;
    IndirectCall &Fact = Calls[Event.Call];
    Fact.Target.join(Now.varianceOf(*Event.Callee));
    for (const Place &P : Event.Callee->places())
      if (P.Where == Place::Function)
        Fact.Candidates.insert(cast<FunctionDecl>(P.Decl));
  }

  DenseMap<const Stmt *, IndirectCall> Calls;
};

const Facts::Register<IndirectCallFacts> FactsRegistration;

class IndirectCallCheck : public WarpCheck {
  using WarpCheck::WarpCheck;

  void inspect(const DeviceFunction &In) override {
    const auto &Calls = facts().get<IndirectCallFacts>().Calls;
    walk(In.Function, [&](const Stmt *S) {
      if (const auto Found = Calls.find(S); Found != Calls.end())
        inspectCall(cast<CallExpr>(S), Found->second);
      return true;
    });
  }

  void inspectCall(const CallExpr *Call, const IndirectCall &Fact) {
    if (!Fact.Target.variesIn(Warp) ||
        Fact.Target.DependsOn == Dependence::Coarse)
      return;
    const size_t Count = Fact.Candidates.size();
    const auto *Method =
        dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee());
    Finding Result{Category::Speed, Call->getBeginLoc(),
                   Call->getSourceRange()};
    Result.Given.HasRemedy = true;
    Result.Message = formatv(
        "the target of this {0} varies within a warp, which then runs {1} one "
        "after the other",
        Method ? "virtual call" : "call",
        Count > 1 ? formatv("up to {0} targets", Count).str() : "its targets");
    // The warp runs all targets but one too many, and pays for each call.
    constexpr double PerCall = 20;
    const size_t Targets = std::clamp<size_t>(Count, 2, warpSize());
    double Each = PerCall;
    for (const FunctionDecl *F : Fact.Candidates)
      if (const FunctionDecl *Body = followedDefinition(F))
        Each += double(costs().cost(Body)) / double(Count);
    weighRewrite(Result, Call, Each * double(Targets - 1), /*IsExtra=*/true);
    Result.Picture = armsPicture(Targets);
    Result.trace(Fact.Target);
    if (auto Formula = signsAsData(Fact.Candidates.getArrayRef()))
      Result.note(Result.Loc, "the targets differ only in signs: compute " +
                                  *Formula + ", indexed like the call");
    else
      Result.note(Result.Loc,
                  "take one path, with the difference between the targets as "
                  "data; or group the work so that each warp has one target");
    report(std::move(Result));
  }
};

const RegisterCheck<IndirectCallCheck>
    IndirectCallEntry("warp-indirect-call",
                      "the target of a call varies within a warp");

} // namespace
} // namespace warplint
