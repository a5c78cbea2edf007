#include "search/QuietKernels.h"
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

StringRef QuietKernels::ownText(const FunctionDecl *F) const {
  const SourceManager &SM = F->getASTContext().getSourceManager();
  const SourceRange Range = F->getBody()->getSourceRange();
  // A helper can be run in ways that no list of callees shows.
  if (!isKernel(F) || !SM.isWrittenInMainFile(Range.getBegin()) ||
      !SM.isWrittenInMainFile(Range.getEnd()))
    return {};
  const StringRef Body = MainText.slice(SM.getFileOffset(Range.getBegin()),
                                        SM.getFileOffset(Range.getEnd()));
  return hasDirective(Body) ? StringRef() : Body;
}

QuietKernels::QuietKernels(const DeviceCode &Code, const TargetFacts &Targets,
                           StringRef MainText)
    : Code(Code), Targets(Targets), MainText(MainText) {
  std::map<const char *, const char *> Bodies;
  for (const FunctionDecl *F : Code.kernels())
    if (const StringRef Body = ownText(F); !Body.empty())
      Bodies[Body.begin()] = Body.end();
  std::string Rest;
  const char *From = MainText.begin();
  for (const auto &[Begin, End] : Bodies)
    if (From <= Begin)
      Rest.append(std::exchange(From, End), Begin);
  Surroundings = xxh3_64bits(Rest.append(From, MainText.end()));
}

uint64_t QuietKernels::digestOf(const FunctionDecl *Kernel,
                                ArrayRef<KernelLaunch> Launches) const {
  // Instantiations share a budget, and a lambda has the types of the function
  // around it.
  if (!isKernel(Kernel) || Kernel->isTemplateInstantiation())
    return 0;
  std::string All;
  raw_string_ostream Out(All);
  Out << Surroundings << symbolOf(Kernel) << Code.info(Kernel).AddressTaken;
  for (const KernelLaunch &One : Launches) {
    Out << toJSON(One.Given) << One.Sites.size();
    for (const ValueRange &Size : One.Shape.Size)
      Out << formatv(" {0} {1} {2} {3}", Size.Lo, Size.Hi, Size.Zero, Size.One);
  }
  bool IsKnown = true;
  for (const FunctionDecl *F : Code.reachableFrom(Kernel)) {
    Out << ownText(F) << '\n';
    // Another kernel may pass a helper shared memory, which steers the search.
    walk(F, [&](const Stmt *S) {
      const auto *Call = dyn_cast<CallExpr>(S);
      const auto *Method =
          Call ? dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee())
               : nullptr;
      IsKnown &= !Call ||
                 (Call->getDirectCallee() && !(Method && Method->isVirtual()));
      Out << char('0' + Targets.Sharing.contains(S) +
                  2 * Targets.Storing.contains(S));
      // The same text can have another __LINE__.
      if (const auto *Number = dyn_cast<IntegerLiteral>(S))
        Out << Number->getValue() << ' ';
      if (const auto *Name = dyn_cast<DeclRefExpr>(S);
          Name && !Name->isValueDependent()) {
        const ASTContext &Ctx = F->getASTContext();
        if (Expr::EvalResult Value; Name->EvaluateAsInt(Value, Ctx))
          Out << Value.Val.getInt() << ' ';
        if (const auto *Array = Ctx.getAsConstantArrayType(Name->getType()))
          Out << Ctx.getConstantArrayElementCount(Array) << ' ';
      }
      return !Call || !isTrap(Call->getDirectCallee());
    });
  }
  return IsKnown ? xxh3_64bits(All) : 0;
}

} // namespace warplint
