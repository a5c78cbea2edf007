#include "launch/Description.h"
#include "launch/Arguments.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// What \p Known says beyond \p Type, such as " >= 8, a multiple of 4".
static std::string limitsOf(const ValueRange &Known, IntType Type) {
  ValueRange Widest;
  Widest.wrap(Type);
  const int64_t Slack = int64_t(1) << std::min(Known.alignment(), 30U);
  const bool HasLo = Known.Lo > Widest.Lo && Known.Lo > INT32_MIN + 1;
  const bool HasHi = Known.Hi < std::min<int64_t>(Widest.Hi, INT32_MAX) - Slack;
  std::string Text = HasLo && HasHi
                         ? formatv(" in [{0}, {1}]", Known.Lo, Known.Hi).str()
                     : HasLo ? " >= " + itostr(Known.Lo)
                     : HasHi ? " <= " + itostr(Known.Hi)
                             : "";
  if (Slack > 1)
    Text +=
        (Text.empty() ? " is" : " and") + (" a multiple of " + itostr(Slack));
  return Text;
}

static std::string joinAxes(SmallVector<std::string, 3> Axes) {
  while (Axes.size() > 1 && Axes.back() == "1")
    Axes.pop_back();
  return Axes.size() > 1 ? "(" + join(Axes, ", ") + ")" : Axes.front();
}

std::string describe(const FunctionDecl *Kernel, const KernelLaunch &Launch) {
  const Contract &Given = Launch.Given;
  SmallVector<std::string, 3> Grid, Block;
  for (const unsigned Axis : {0, 1, 2}) {
    const ValueRange &Size = Launch.Shape.Size[Axis];
    Grid.push_back(Given.spell(Given.Sizes[Contract::GridX + Axis]));
    Block.push_back(Size.isConstant()
                        ? itostr(Size.Lo)
                        : Given.spell(Given.Sizes[Contract::BlockX + Axis]));
  }
  std::string Text = Given.From == Contract::Seen ? "grid " + joinAxes(Grid)
                     : Given.From == Contract::Lost
                         ? "a launch that could not be read"
                         : "no launch in sight";
  Text += ", block " + joinAxes(Block);
  if (const unsigned Bytes = Given.Sizes[Contract::SharedBytes];
      Bytes && Given.spell(Bytes) != "0")
    Text += ", " + Given.spell(Bytes) + " shared bytes";

  SmallVector<std::string> Facts;
  for (const ScalarPart &Part : scalarsOf(Kernel)) {
    if (const auto Extent = Given.Extents.find(Part.Where);
        Extent != Given.Extents.end() &&
        !StringRef(Given.spell(Extent->second)).contains('?'))
      Facts.push_back(Part.Name + " has " + Given.spell(Extent->second) +
                      " bytes");
    const auto Passed = Given.Arguments.find(Part.Where);
    if (Passed == Given.Arguments.end())
      continue;
    const Quantity &Own = Given.Quantities[Passed->second];
    const std::string Value = Given.spell(Passed->second);
    const bool IsNamed = Value != "?" && Value != Part.Name;
    if (IsNamed)
      Facts.push_back(Part.Name + " = " + Value);
    if (const std::string Limits =
            Part.Type ? limitsOf(Own.Known, Part.Type) : "";
        !Limits.empty() && !Own.Known.isConstant() &&
        !(IsNamed && Own.isOperation()))
      Facts.push_back(Part.Name + Limits);
  }
  return Facts.empty() ? Text : Text + "; " + join(Facts, ", ");
}

} // namespace warplint
