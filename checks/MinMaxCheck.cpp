// warp-minmax: min and max spelled as a macro, a ternary or a one-line if.
#include "IdiomCheck.h"
#include "Wording.h"
#include "facts/Branches.h"
#include "fixes/ClampHalves.h"
#include "llvm/Support/YAMLParser.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

class MinMaxCheck : public IdiomCheck {
public:
  MinMaxCheck(StringRef Name, tidy::ClangTidyContext *Context,
              std::shared_ptr<Session> Unit)
      : IdiomCheck(Name, Context, std::move(Unit)) {
    // GCC and Clang give Options.get<bool> different symbols, so it would not
    // link against an LLVM that the other one built.
    const StringRef Text = Options.get("WarnOnConstants", "false");
    if (std::optional<bool> Given = yaml::parseBool(Text))
      WarnOnConstants = *Given;
    else
      configurationDiag("invalid value '%0' for option '%1.WarnOnConstants'; "
                        "expected true or false")
          << Text << Name;
  }

private:
  void storeOptions(tidy::ClangTidyOptions::OptionMap &Map) override {
    IdiomCheck::storeOptions(Map);
    Options.store(Map, "WarnOnConstants",
                  StringRef(WarnOnConstants ? "true" : "false"));
  }

  void inspect(const DeviceFunction &In) override {
    const std::vector<Remedy> Remedies = remediesFor(In.Idioms, In, costs());
    const DenseSet<uint64_t> Needed = otherTests(In);
    for (auto [Found, Better] : zip(In.Idioms, Remedies)) {
      if (Found.isSign() || Found.isChain())
        continue;
      std::optional<Finding> Result = idiomFinding(Found, Better, In);
      if (!Result)
        continue;
      const BranchFact *Test = facts().get<BranchFacts>().of(Found.Where.Whole);
      const bool KeepsTest =
          Result->Given.HasRemedy && Test && Needed.contains(Test->Recipe);
      if (KeepsTest || (Better.Kind == Advice::MinMaxConstant &&
                        !Better.Repeated && !WarnOnConstants)) {
        Result->weigh(0, /*Remediable=*/false);
        Result->Count.clear();
        // Why the operands vary is of no interest then.
        erase_if(Result->Notes,
                 [&](const Note &One) { return One.Loc != Result->Loc; });
      }
      // For halves nvcc does not find the instruction, so this does gain a bit.
      if (Better.Kind == Advice::MinMaxHalf && !Better.Repeated &&
          !WarnOnConstants && count_if(Found.Shape.Operands, [](auto &O) {
                                return !isMadeOfConstants(O.E);
                              }) == 1)
        Result->Given.LeadsKernel = false;
      Result->Message = Found.What == Idiom::Clamp ? "hand-made clamp"
                        : Found.What == Idiom::Max ? "hand-made maximum"
                                                   : "hand-made minimum";
      if (StringRef Macro = In.macroAt(Result->Loc); !Macro.empty())
        Result->Message += (" in '" + Macro + "'").str();
      Result->Message +=
          KeepsTest
              ? "; a call gains nothing, as its test also picks a position"
              : recommend(Better, *Result);
      noteSignedness(Found, In, *Result);
      report(std::move(*Result));
    }
  }

  /// The recipes of the tests that choose an integer, such as the position
  /// of a maximum. They stay, whatever the idiom becomes.
  DenseSet<uint64_t> otherTests(const DeviceFunction &In) {
    DenseSet<uint64_t> Recipes;
    DenseSet<const Stmt *> Idioms;
    for (const Idiom &One : In.Idioms)
      Idioms.insert(One.Where.Whole);
    if (!Idioms.empty())
      walk(In.Function, [&](const Stmt *S) {
        if (Idioms.contains(S))
          return false;
        const auto *Choice = dyn_cast<ConditionalOperator>(S);
        if (const BranchFact *Fact = facts().get<BranchFacts>().of(S);
            Fact && Choice && Choice->getType()->isIntegerType())
          Recipes.insert(Fact->Recipe);
        return true;
      });
    return Recipes;
  }

  static void noteSignedness(const Idiom &Found, const FunctionText &In,
                             Finding &Result) {
    if (!Found.Where.type()->isUnsignedIntegerType())
      return;
    for (const Formula::Operand &O : Found.Shape.Operands)
      if (!O.Constant && O.E->getType()->isSignedIntegerType())
        Result.note(O.E->getBeginLoc(),
                    In.quote(O.E) + " is compared as unsigned, so a negative "
                                    "value counts as very large");
  }

  bool WarnOnConstants = false;
};

const RegisterCheck<MinMaxCheck>
    MinMaxEntry("warp-minmax",
                "min or max is spelled as a comparison and a choice");

} // namespace
} // namespace warplint
