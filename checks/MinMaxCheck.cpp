// warp-minmax: min and max spelled as a macro, a ternary or a one-line if.
#include "WarpCheck.h"
#include "Wording.h"
#include "fixes/ClampHalves.h"
#include "llvm/Support/YAMLParser.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

class MinMaxCheck : public WarpCheck {
public:
  MinMaxCheck(StringRef Name, tidy::ClangTidyContext *Context,
              std::shared_ptr<Session> Unit)
      : WarpCheck(Name, Context, std::move(Unit)) {
    // GCC and Clang give Options.get<bool> different symbols, so it would not
    // link against an LLVM that the other one built.
    const StringRef Text = Options.get("WarnOnConstants", "true");
    if (std::optional<bool> Given = yaml::parseBool(Text))
      WarnOnConstants = *Given;
    else
      configurationDiag("invalid value '%0' for option '%1.WarnOnConstants'; "
                        "expected true or false")
          << Text << Name;
  }

private:
  void storeOptions(tidy::ClangTidyOptions::OptionMap &Map) override {
    WarpCheck::storeOptions(Map);
    Options.store(Map, "WarnOnConstants",
                  StringRef(WarnOnConstants ? "true" : "false"));
  }

  void inspect(const DeviceFunction &In) override {
    const std::vector<Remedy> Remedies = remediesFor(In.Idioms, In, costs());
    for (auto [Found, Better] : zip(In.Idioms, Remedies)) {
      if (Found.isSign() || Found.isChain())
        continue;
      std::optional<Finding> Result = idiomFinding(Found, Better, In);
      if (!Result)
        continue;
      if (Better.Kind == Advice::MinMaxConstant && !Better.Repeated)
        Result->IsWarning &= WarnOnConstants;
      Result->Message = Found.What == Idiom::Clamp ? "hand-made clamp"
                        : Found.What == Idiom::Max ? "hand-made maximum"
                                                   : "hand-made minimum";
      if (StringRef Macro = In.macroAt(Result->Loc); !Macro.empty())
        Result->Message += (" in '" + Macro + "'").str();
      Result->Message += recommend(Better, *Result);
      noteSignedness(Found, In, *Result);
      report(std::move(*Result));
    }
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

  bool WarnOnConstants = true;
};

const RegisterCheck<MinMaxCheck>
    Registration("warp-minmax",
                 "min or max is spelled as a comparison and a choice");

} // namespace
} // namespace warplint
