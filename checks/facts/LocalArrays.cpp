#include "facts/LocalArrays.h"
#include "model/DeviceCode.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static const Facts::Register<LocalArrayFacts> LocalArrayEntry;

/// ptxas keeps an array of words in registers, and picks among them, while that
/// takes about this many selections in all; fewer for a table that nvcc
/// would fill with wide stores.
constexpr double MostSelections = 50, MostInTable = 20;
/// The lines that a warp is taken to read with an index of each lane's own.
constexpr uint64_t LinesPerRead = 8;
/// For each sector that a warp writes with such an index.
constexpr double ScatterCycles = 3;

void LocalArrayFacts::onIndex(const State &Now, const IndexEvent &Event) {
  if (!Event.Pointer.Pointees || Event.Index.asConstant())
    return;
  for (const Place &P : *Event.Pointer.Pointees)
    if (const auto *Variable = dyn_cast_or_null<VarDecl>(P.Decl);
        Variable && P.Where == Place::Local)
      Indexed[Variable].insert_or_assign(
          {Event.At, Now.Stack.back().Context},
          Use{Event.Index, Now.varianceOf(Event.Index), Now.frequency()});
}

void LocalArrayFacts::onLocalAccess(const State &Now,
                                    const AccessEvent &Event) {
  if (Event.What == AccessEvent::Read)
    return;
  for (const Place &P : Event.Pointer.places()) {
    Written.insert(P.Decl);
    // Behind several tests of the data, few lanes write at all.
    if (Now.varianceOf(Event.Pointer).perThread() &&
        Now.frequency().PerThreadGuards <= 1)
      Scatters[P.Decl].insert_or_assign({Event.At, Now.Stack.back().Context},
                                        Now.frequency());
  }
}

/// The sectors that a warp writes with an index of each lane's own. A sector
/// has one word of the array, for each of eight lanes.
static double scatteredSectors(uint64_t Bytes) {
  constexpr double Lanes = SectorBytes / double(BankBytes);
  const auto Words = double(divideCeil(Bytes, BankBytes));
  return NvidiaLanes / Lanes * Words * (1 - std::pow(1 - 1 / Words, Lanes));
}

void LocalArrayFacts::onLoop(const State &, const LoopEvent &Loop) {
  if (Loop.IsUnrolled)
    RolledNests.erase(&Loop.Nest);
  else
    RolledNests.insert(&Loop.Nest);
  for (const Induction &One : Loop.Inductions)
    if (Loop.IsUnrolled)
      Rolled.erase(One.Symbol);
    else
      Rolled[One.Symbol] = Loop.Nest.Loop;
}

const Stmt *LocalArrayFacts::rolledLoopIn(const LaneForm &Index) {
  for (const Term &T : Index.terms())
    for (const Symbol &S : T.Symbols) {
      if (const auto Found = Rolled.find(S.Number); Found != Rolled.end())
        return Found->second;
      if (!S.From)
        continue;
      if (Searched.try_emplace(S.From.get()).second) {
        const Stmt *Loop = rolledLoopIn(S.From->Left);
        Loop = Loop ? Loop : rolledLoopIn(S.From->Right);
        Searched[S.From.get()] = Loop;
      }
      if (const Stmt *Loop = Searched.lookup(S.From.get()))
        return Loop;
    }
  return nullptr;
}

static bool hasOnlyLiterals(const VarDecl *Variable) {
  return Variable->getInit() &&
         !contains(Variable->getInit(), [](const Stmt *S) {
           return isa<DeclRefExpr, CXXConstructExpr>(S);
         });
}

void LocalArrayFacts::judge(const VarDecl *Variable, const Uses &All,
                            const FunctionDecl *Root) {
  const ASTContext &Ctx = Variable->getASTContext();
  SpilledArray Found{nullptr, Variable, Root,
                     bytesOf(Variable->getType(), Ctx)};
  Found.IsWritten = Written.contains(Variable);
  // A parameter that is only read stays where its argument is.
  if (!Found.Bytes || (isa<ParmVarDecl>(Variable) && !Found.IsWritten))
    return;
  SmallPtrSet<const Expr *, 4> Places;
  std::pair<bool, double> Blame;
  double Selections = 0;
  for (const auto &[Where, One] : All) {
    const bool AtRunTime =
        !One.Index.uniformIn(Grid) || One.Index.Varying.Uses & RunTime;
    const Stmt *Loop = rolledLoopIn(One.Index.form());
    const QualType Type = Where.first->getType();
    const QualType Part = Ctx.getBaseElementType(
        isa<BinaryOperator>(Where.first) ? Type->getPointeeType() : Type);
    const uint64_t Element = bytesOf(Part, Ctx);
    // What is not understood may well be a constant.
    if (!Element || (!AtRunTime && !Loop) ||
        One.Index.Varying.Doubts >> Warp & 1)
      continue;
    Places.insert(Where.first);
    const uint64_t Elements = Found.Bytes / Element;
    const double Runs = Frequency{One.Runs.Loops, 0}.estimate();
    // Each copy of the code counts, however often it runs.
    double Copies = 1;
    for (const LoopNest *In = One.Runs.Loops; In; In = In->Outer)
      Copies *= RolledNests.contains(In) ? 1 : assumedRounds(In->TripCount);
    Selections += Element == BankBytes || Part->isRecordType()
                      ? double(Elements) * (Found.IsWritten ? Runs : Copies)
                      : INFINITY;
    Found.Cycles.OnChip +=
        One.Runs.likely() *
        double(One.Varies.variesIn(Warp)
                   ? std::min({Elements, divideCeil(Found.Bytes, BankBytes),
                               LinesPerRead})
                   : 1);
    Found.Picks += One.Runs.likely();
    if (const std::pair Own(AtRunTime, Runs); !Found.At || Blame < Own) {
      Blame = Own;
      Found.At = Where.first;
      Found.Elements = Elements;
      Found.Index = One.Varies;
      Found.RolledLoop = AtRunTime ? nullptr : Loop;
    }
  }
  const bool IsWideTable = !Found.IsWritten &&
                           Found.Bytes % WidestAccess == 0 &&
                           hasOnlyLiterals(Variable);
  if (Selections <= (IsWideTable ? MostInTable : MostSelections))
    return;
  // Each element is stored once at least, and stores pass through the cache.
  Found.Cycles.Global =
      double(Found.Bytes * NvidiaLanes) / SectorBytes * CacheWriteCycles;
  for (const Frequency &Runs : make_second_range(Scatters[Variable])) {
    Found.Cycles.Global +=
        Runs.likely() * scatteredSectors(Found.Bytes) * ScatterCycles;
    Found.Picks += Runs.likely();
  }
  Found.Others = Places.size() - 1;
  Spills[Found.At].push_back(Found);
}

void LocalArrayFacts::onFinish(const State &Now) {
  for (const auto &[Variable, All] : Indexed)
    judge(Variable, All, Now.Root);
  Indexed.clear();
  Scatters.clear();
  Rolled.clear();
  Searched.clear();
}

} // namespace warplint
