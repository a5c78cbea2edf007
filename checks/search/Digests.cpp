#include "search/Digests.h"
#include "facts/Convergence.h"
#include "facts/Targets.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static bool hasDirective(StringRef Body) {
  auto HasOther = [&](StringRef Sign, StringRef Harmless) {
    return any_of(drop_begin(split(Body, Sign)),
                  [&](StringRef Rest) { return !Rest.starts_with(Harmless); });
  };
  return HasOther("#", "pragma unroll") || HasOther("_Pragma", "(\"unroll");
}

/// Whether the body of \p F can give other code a type or a constant.
static bool shapesOtherCode(const FunctionDecl *F, const FunctionInfo &Info) {
  return F->isConstexpr() || F->getReturnType()->getContainedDeducedType() ||
         (Info.Launches && any_of(F->decls(), [](const Decl *D) {
            const auto *Variable = dyn_cast<VarDecl>(D);
            return isa<TagDecl>(D) || (Variable && Variable->isStaticLocal());
          }));
}

/// Visits each token that the preprocessor has made in the main file, such as
/// the number for a __LINE__, with the offset of its macro.
static void forEachMadeToken(const SourceManager &SM,
                             function_ref<void(unsigned, StringRef)> Visit) {
  for (unsigned I = 0; I < SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (!Entry.isExpansion())
      continue;
    const SourceLocation Spelled = Entry.getExpansion().getSpellingLoc();
    if (Spelled.isInvalid() || !Spelled.isFileID() ||
        !SM.isLocalSourceLocation(Spelled) ||
        SM.getFileEntryRefForID(SM.getFileID(Spelled)) ||
        !SM.isWrittenInScratchSpace(Spelled))
      continue;
    if (const auto [File, Offset] = SM.getDecomposedExpansionLoc(
            Entry.getExpansion().getExpansionLocStart());
        File == SM.getMainFileID())
      Visit(Offset, SM.getCharacterData(Spelled));
  }
}

KernelDigests::KernelDigests(const DeviceCode &Code, const Facts &Known,
                             StringRef MainText)
    : Code(Code), Known(Known) {
  DenseSet<SourceLocation> Staying;
  for (const auto &[F, Info] : Code.functions()) {
    const SourceManager &SM = F->getASTContext().getSourceManager();
    const SourceLocation Begin = F->getBody()->getBeginLoc(),
                         End = F->getBody()->getEndLoc();
    // A destructor runs, though it is in no list of callees.
    if (isa<CXXDestructorDecl>(F))
      for (const FunctionDecl *Hidden : Code.reachableFrom(F))
        Staying.insert(Hidden->getBody()->getBeginLoc());
    if (!SM.isWrittenInMainFile(Begin) || !SM.isWrittenInMainFile(End))
      continue;
    Bodies[Begin] =
        MainText.slice(SM.getFileOffset(Begin), SM.getFileOffset(End));
    if (hasDirective(Bodies[Begin]) || shapesOtherCode(F, Info))
      Staying.insert(Begin);
  }
  std::string Rest;
  const char *From = MainText.begin();
  for (const auto &[Begin, Body] : Bodies)
    if (!Staying.contains(Begin) && From <= Body.begin()) {
      Rest.append(std::exchange(From, Body.end()), Body.begin());
      CutOut.push_back(Body);
    }
  Rest.append(From, MainText.end());
  if (!CutOut.empty())
    forEachMadeToken(
        Code.functions().front().first->getASTContext().getSourceManager(),
        [&](unsigned Offset, StringRef Token) {
          if (!isCutOut(MainText.begin() + Offset))
            (Rest += ' ') += Token;
        });
  Surroundings = xxh3_64bits(Rest);
}

bool KernelDigests::isCutOut(const char *At) const {
  const auto Body =
      partition_point(CutOut, [&](StringRef One) { return One.end() <= At; });
  return Body != CutOut.end() && Body->begin() <= At;
}

bool KernelDigests::covers(
    const FunctionDecl *Kernel,
    const SmallPtrSetImpl<const FunctionDecl *> &Entered) const {
  const auto Callees = Code.reachableFrom(Kernel);
  return all_of(Entered, [&](const FunctionDecl *F) {
    const auto Own =
        F->getBody() ? Bodies.find(F->getBody()->getBeginLoc()) : Bodies.end();
    return Callees.contains(F) || Own == Bodies.end() ||
           !isCutOut(Own->second.begin());
  });
}

/// The same text can have other constants, as it has after a move of __LINE__.
static void writeConstant(raw_ostream &Out, const Stmt *S,
                          const ASTContext &Ctx) {
  if (const auto *Number = dyn_cast<IntegerLiteral>(S))
    Out << Number->getValue() << ' ';
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  if (!isa<DeclRefExpr, SourceLocExpr, UnaryExprOrTypeTraitExpr>(S) ||
      cast<Expr>(S)->isValueDependent())
    return;
  if (Expr::EvalResult Value; cast<Expr>(S)->EvaluateAsInt(Value, Ctx))
    Out << Value.Val.getInt() << ' ';
  if (const auto *Array =
          Name ? Ctx.getAsConstantArrayType(Name->getType()) : nullptr)
    Out << Ctx.getConstantArrayElementCount(Array) << ' ';
}

std::optional<uint64_t> KernelDigests::ofFunction(const FunctionDecl *F) const {
  const auto &Targets = Known.get<TargetFacts>();
  const auto &Convergence = Known.get<ConvergenceFacts>();
  std::string All;
  raw_string_ostream Out(All);
  if (const auto Own = Bodies.find(F->getBody()->getBeginLoc());
      Own != Bodies.end())
    Out << Own->second;
  bool IsKnown = true;
  std::function<bool(const Stmt *)> Visit = [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
    IsKnown &= !Call || (Callee && !(Method && Method->isVirtual()));
    // Other kernels that call a helper have a say in these facts.
    Out << char('a' + Targets.Sharing.contains(S) +
                2 * Targets.Storing.contains(S) +
                4 * Convergence.converges(S, Warp) +
                8 * Convergence.converges(S, Block));
    writeConstant(Out, S, F->getASTContext());
    if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
      walk(Argument->getExpr(), Visit);
    if (const auto *Initial = dyn_cast<CXXDefaultInitExpr>(S))
      walk(Initial->getExpr(), Visit);
    return !Call || !isTrap(Callee);
  };
  walk(F, Visit);
  return IsKnown ? std::optional(xxh3_64bits(All)) : std::nullopt;
}

std::optional<uint64_t> KernelDigests::of(const FunctionDecl *Kernel,
                                          ArrayRef<KernelLaunch> Launches) {
  std::string All;
  raw_string_ostream Out(All);
  const auto &Shared = Known.get<TargetFacts>().Shared;
  const auto *Targets = Shared.find(Kernel);
  Out << Surroundings << symbolOf(Kernel) << Code.info(Kernel).AddressTaken
      << (Targets == Shared.end() ? 0 : Targets->second.size());
  for (const KernelLaunch &One : Launches) {
    Out << toJSON(One.Given);
    for (const HostFacts::Launch *Site : One.Sites) {
      Out << " site";
      for (const auto &[Parameter, Offset] :
           make_first_range(Site->Allocations))
        Out << ' ' << Parameter << '+' << Offset;
    }
    for (const ValueRange &Size : One.Shape.Size)
      Out << formatv(" {0} {1} {2} {3}", Size.Lo, Size.Hi, Size.Zero, Size.One);
  }
  for (const FunctionDecl *F : Code.reachableFrom(Kernel)) {
    const auto [Entry, IsNew] = Functions.try_emplace(F);
    if (IsNew)
      Entry->second = ofFunction(F);
    if (!Entry->second)
      return std::nullopt;
    Out << ' ' << *Entry->second;
  }
  return xxh3_64bits(All);
}

} // namespace warplint
