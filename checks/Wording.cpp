#include "Wording.h"
#include "facts/Absences.h"

using namespace clang;
using namespace llvm;

namespace warplint {

void explainSplit(const SyncFault &Fault, Finding &Found) {
  Found.Given.assume(Fault.Assumes);
  if (Fault.Calls.size() > 1) {
    const auto *Call = dyn_cast<CallExpr>(Fault.Calls.back());
    StringRef Name = Call ? calleeName(Call) : "asm";
    Name.consume_front("__warplint_");
    Found.note(Fault.Calls.back()->getBeginLoc(),
               "the call leads to '" +
                   (Name == "syncthreads" ? "__" + Name : Name) + "' here");
  }
  if (!Fault.Condition)
    return;
  if (Fault.Jump)
    Found.note(Fault.Jump->getBeginLoc(), "the other threads leave here");
  Found.note(Fault.Condition->getBeginLoc(),
             isLoop(Fault.Construct)
                 ? "this condition ends the loop sooner for some threads"
                 : "this condition differs between the threads");
  Found.trace(Fault.Gate);
  Found.dependOn(Fault.Condition);
  Found.Causes.insert(Fault.Construct->getEndLoc());
}

std::string savesInstructions(double Count) {
  const long Whole = std::lround(Count);
  return Whole < 1
             ? ""
             : formatv("saves {0}{1} instruction{2}", Whole > 4 ? "about " : "",
                       Whole, Whole > 1 ? "s" : "")
                   .str();
}

LanePicture armsPicture(size_t Count) {
  LanePicture Picture{"arm", {}, true};
  for (unsigned Lane = 0; Lane < warpSize(); ++Lane)
    Picture.Cells.push_back(int64_t(Lane * (Lane + 1) / 2 * 7 % 31 % Count));
  return Picture;
}

std::string recommend(const Remedy &Better, const Finding &Found) {
  const std::string Name = "'" + Better.Function + "'";
  if (Better.Repeated)
    return " evaluates an operand twice" +
           (Better.Function.empty() ? "" : "; use " + Name);
  if (!Better.Kind)
    return Better.Function.empty()
               ? "; no rewrite is known to be faster for these types"
               : "; if it is used with float, " + Name + " is faster";
  if (!infoOf(*Better.Kind).HasFix)
    return "; leave it, as the form with " + Name + " is slower for this type";
  if (Better.EmulatedHere)
    return "; " + Name + " is plainer, at no gain in speed below sm_" +
           std::to_string(NativeHalfMinMax);
  if (Found.Given.HasRemedy && *Better.Kind == Advice::MinMaxConstant)
    return "; " + Name +
           " asks for the one instruction that nvcc now has to find itself";
  if (Found.Given.HasRemedy)
    return " takes more instructions than " + Name;
  return "; " + Name + " is plainer" +
         (gainsSpeed(*Better.Kind) ? " (its operands are uniform in a warp)"
                                   : ", at no gain in speed");
}

} // namespace warplint
