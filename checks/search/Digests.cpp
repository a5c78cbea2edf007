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
  return any_of(drop_begin(split(Body, '#')), [](StringRef Rest) {
    return !Rest.starts_with("pragma unroll");
  });
}

/// Whether the body of \p F can give other code a type or a constant.
static bool shapesOtherCode(const FunctionDecl *F, const FunctionInfo &Info) {
  return F->isConstexpr() || F->getReturnType()->getContainedDeducedType() ||
         (Info.Launches && any_of(F->decls(), [](const Decl *D) {
            const auto *Variable = dyn_cast<VarDecl>(D);
            return isa<TagDecl>(D) || (Variable && Variable->isStaticLocal());
          }));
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
    if (!Staying.contains(Begin) && From <= Body.begin())
      Rest.append(std::exchange(From, Body.end()), Body.begin());
  Surroundings = xxh3_64bits(Rest.append(From, MainText.end()));
}

/// The same text can have other constants, as it has after a move of __LINE__.
static void writeConstant(raw_ostream &Out, const Stmt *S,
                          const ASTContext &Ctx) {
  if (const auto *Number = dyn_cast<IntegerLiteral>(S))
    Out << Number->getValue() << ' ';
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  if (!isa<DeclRefExpr, SourceLocExpr>(S) || cast<Expr>(S)->isValueDependent())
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
  walk(F, [&](const Stmt *S) {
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
    return !Call || !isTrap(Callee);
  });
  return IsKnown ? std::optional(xxh3_64bits(All)) : std::nullopt;
}

std::optional<uint64_t> KernelDigests::of(const FunctionDecl *Kernel,
                                          ArrayRef<KernelLaunch> Launches) {
  std::string All;
  raw_string_ostream Out(All);
  Out << Surroundings << symbolOf(Kernel) << Code.info(Kernel).AddressTaken;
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
