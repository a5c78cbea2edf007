#include "AccessWording.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// One step from an access towards its array; null if \p E is that.
static const Expr *towardsArray(const Expr *E) {
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return Element->getBase();
  if (const auto *Op = dyn_cast<UnaryOperator>(E))
    return Op->getSubExpr();
  if (const auto *Op = dyn_cast<BinaryOperator>(E))
    return Op->getRHS()->getType()->isPointerType() ? Op->getRHS()
                                                    : Op->getLHS();
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E))
    return Call->getImplicitObjectArgument();
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return Call->getNumArgs() ? Call->getArg(0) : nullptr;
  const auto *Member = dyn_cast<MemberExpr>(E);
  return Member && !E->getType()->isPointerType() &&
                 !isa<CXXThisExpr>(bare(Member->getBase()))
             ? Member->getBase()
             : nullptr;
}

std::string quoteArray(const Expr *At, const FunctionText &In) {
  // It is not known which argument of a library's function holds the array.
  if (const auto *Call = dyn_cast<CallExpr>(bare(At));
      Call && Call->getStmtClass() == Stmt::CallExprClass &&
      Call->getNumArgs() > 1 && followedDefinition(Call->getDirectCallee()) &&
      isLibrary(Call->getDirectCallee()))
    return formatv("the memory in '{0}'", calleeName(Call));
  while (const Expr *Next = towardsArray(At = bare(At)->IgnoreParenCasts()))
    At = Next;
  return In.quote(At);
}

/// The bank, the sector or the byte of each of \p Addresses.
static std::vector<int64_t> cellsOf(ArrayRef<int64_t> Addresses,
                                    MemorySpace Space) {
  const int64_t Lowest = *min_element(Addresses);
  std::vector<int64_t> Cells;
  for (const int64_t Address : Addresses)
    Cells.push_back(
        Space == MemorySpace::Shared   ? (Address - Lowest) / BankBytes % Banks
        : Space == MemorySpace::Global ? (Address - Lowest) / SectorBytes
                                       : Address - Lowest);
  return Cells;
}

std::string describe(const Pattern &Shown, MemorySpace Space) {
  constexpr size_t ShownLanes = 8;
  const bool IsShared = Space == MemorySpace::Shared;
  std::string Text =
      Shown.Guessed
          ? formatv("with {0} for the sizes that are not known, ", GuessedSize)
                .str()
          : "";
  Text += IsShared                       ? "the first lanes use banks"
          : Space == MemorySpace::Global ? "the first lanes touch sectors"
                                         : "the first lanes read at bytes";
  for (const int64_t Cell :
       cellsOf(ArrayRef(Shown.Addresses).take_front(ShownLanes), Space))
    Text += " " + itostr(Cell);
  return Text + formatv(" ...; a warp takes {0:F0} {1} where {2:F0} would do",
                        Shown.Count.Needed,
                        IsShared                       ? "wavefronts"
                        : Space == MemorySpace::Global ? "sectors"
                                                       : "turns",
                        Shown.Count.Fewest)
                    .str();
}

/// Wide accesses go a part of the warp at a time. This is the part with the
/// worst conflict.
static LanePicture bankPicture(const Pattern &Shown) {
  LanePicture Worst{
      "bank",
      {},
      Shown.Guessed,
      int64_t(std::max<uint64_t>(divideCeil(Shown.Width, BankBytes), 1))};
  // Twice as many go together where pairs of lanes agree.
  for (const int64_t Times : {1, 2})
    for (ArrayRef<int64_t> Rest = Shown.Addresses;
         !Rest.empty() && Worst.Ways < std::lround(Shown.Count.ways());) {
      const ArrayRef<int64_t> Part =
          Rest.take_front(Times * Banks / Worst.Banks);
      Rest = Rest.drop_front(Part.size());
      const std::vector<int64_t> Cells = cellsOf(Part, MemorySpace::Shared);
      std::map<int64_t, SmallDenseSet<int64_t>> Words;
      int64_t Ways = 0;
      for (const auto [Bank, Address] : zip(Cells, Part)) {
        Words[Bank].insert(Address / BankBytes);
        Ways = std::max<int64_t>(Ways, Words[Bank].size());
      }
      if (Ways > Worst.Ways)
        std::tie(Worst.Cells, Worst.Ways) = std::pair(Cells, Ways);
    }
  return Worst;
}

void showPattern(const Pattern &Shown, MemorySpace Space, Finding &Found) {
  if (!Shown.Addresses.empty()) {
    Found.note(Found.Loc, describe(Shown, Space));
    Found.Picture =
        Space == MemorySpace::Shared
            ? bankPicture(Shown)
            : LanePicture{Space == MemorySpace::Global ? "sector" : "offset",
                          cellsOf(Shown.Addresses, Space), Shown.Guessed};
  }
  if (Shown.Call)
    Found.note(Shown.Call->getBeginLoc(), "that holds for this call");
}

} // namespace warplint
