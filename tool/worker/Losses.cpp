#include "worker/Losses.h"
#include "support/Text.h"
#include "support/Tokens.h"
#include "worker/Linter.h"
#include "worker/MissingHeaders.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include <set>

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

/// What the tree holds, to be compared with what the source says.
class TreeContents : public ConstDynamicRecursiveASTVisitor {
public:
  explicit TreeContents(const SourceManager &SM) : SM(SM) {}

  bool VisitDecl(const Decl *D) override {
    const auto *Named = dyn_cast<NamedDecl>(D);
    if (D->isInvalidDecl() && Named && Named->getIdentifier() &&
        D->isDefinedOutsideFunctionOrMethod() && !isa<ParmVarDecl>(D))
      Invalid.insert(Named->getName());
    if (!D->isInvalidDecl() || isa<VarDecl>(D))
      for (const Attr *A : D->attrs())
        Attributes.insert(SM.getExpansionLoc(A->getLocation()));
    return true;
  }
  bool VisitLambdaExpr(const LambdaExpr *Lambda) override {
    return VisitDecl(Lambda->getCallOperator());
  }
  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    Resolved.insert(SM.getSpellingLoc(Name->getLocation()));
    return true;
  }
  bool VisitMemberExpr(const MemberExpr *Member) override {
    Resolved.insert(SM.getSpellingLoc(Member->getMemberLoc()));
    return true;
  }

  const SourceManager &SM;
  StringSet<> Invalid;
  DenseSet<SourceLocation> Attributes, Resolved;
};

class LossFinder {
public:
  LossFinder(const ParseLog &Log, const DeviceCode &Code, ASTContext &Ctx)
      : Log(Log), Code(Code), SM(Ctx.getSourceManager()), Known(SM) {
    Known.ShouldVisitTemplateInstantiations = true;
    Known.TraverseAST(Ctx);
    for (const ParseLog::Problem &Error : Log.Errors) {
      Failures.insert(SM.getExpansionLoc(Error.Loc));
      for (SourceLocation Request : Error.Requests)
        Failures.insert(SM.getExpansionLoc(Request));
    }
    for (const auto &[F, Info] : Code.functions())
      if ((F->isTemplated() || F->isTemplateInstantiation()) &&
          F->getIdentifier() && (isDeviceFunction(F) || Info.Launches))
        Templates[F->getName()] |= !F->isDependentContext();
    // A functor is named by its class.
    for (const FunctionDecl *F : make_first_range(Code.functions()))
      if (const auto *Call = dyn_cast<CXXMethodDecl>(F);
          Call && Call->getOverloadedOperator() == OO_Call &&
          Call->isDependentContext() && isDeviceFunction(Call) &&
          Call->getParent()->getIdentifier())
        Templates.try_emplace(Call->getParent()->getName(), false);
  }

  std::set<std::string> lostFunctions() {
    for (const FunctionDecl *F : make_first_range(Code.functions()))
      inspect(F);
    for (SourceLocation Failure : Failures)
      if (Failure.isValid() && !Explained.count(Failure) &&
          !SM.isInSystemHeader(Failure))
        inspectDeclaration(Failure);
    for (SourceLocation Specifier : Log.Specifiers)
      if (!Known.Attributes.contains(Specifier))
        Lost.insert(nameAfter(Specifier));
    return Lost;
  }

private:
  /// Calls \p Visit on each name that is written in \p Range.
  void forEachName(SourceRange Range,
                   function_ref<bool(const RawToken &, SourceLocation)> Visit) {
    const CharSourceRange Written = SM.getExpansionRange(Range);
    auto [File, Begin] = SM.getDecomposedLoc(Written.getBegin());
    const size_t End = SM.getFileOffset(Written.getEnd());
    RawTokens Tokens(SM.getBufferData(File), Begin);
    for (RawToken T = Tokens.next(); T.Kind != tok::eof && T.Offset <= End;
         T = Tokens.next())
      if (!Visit(T, SM.getComposedLoc(File, T.Offset)))
        return;
  }

  /// The name of the function that starts at \p Specifier.
  std::string nameAfter(SourceLocation Specifier) {
    StringRef Name;
    forEachName({Specifier, SM.getLocForEndOfFile(SM.getFileID(Specifier))},
                [&](const RawToken &T, SourceLocation) {
                  if (T.Kind == tok::raw_identifier)
                    Name = T.Text;
                  return T.Kind != tok::semi && T.Kind != tok::less &&
                         (T.Kind != tok::l_paren || Name.starts_with("__"));
                });
    return Name.str();
  }

  /// Looks for device code in a broken declaration that is no known function.
  void inspectDeclaration(SourceLocation Failure) {
    const SourceLocation Line =
        Failure.getLocWithOffset(1 - int(SM.getSpellingColumnNumber(Failure)));
    StringRef First;
    int Depth = 0;
    forEachName({Line, SM.getLocForEndOfFile(SM.getFileID(Line))},
                [&](const RawToken &T, SourceLocation) {
                  First = First.empty() ? T.Text : First;
                  if (Templates.contains(T.Text) || T.Text == "threadIdx")
                    Lost.insert((T.Text == "threadIdx" ? First : T.Text).str());
                  Depth += (T.Kind == tok::l_brace) - (T.Kind == tok::r_brace);
                  return Depth > 0 ||
                         (T.Kind != tok::semi && T.Kind != tok::r_brace);
                });
  }

  void inspect(const FunctionDecl *F) {
    const CharSourceRange Range = SM.getExpansionRange(F->getSourceRange());
    auto First = Failures.lower_bound(Range.getBegin());
    const auto End = Failures.upper_bound(Range.getEnd());
    bool Broken = F->isInvalidDecl();
    if (Range.getBegin() <= Range.getEnd() && First != End) {
      Broken = true;
      Explained.insert(First, End);
    }
    walk(F, [&](const Stmt *S) {
      const auto *E = dyn_cast<Expr>(S);
      Broken |= E && E->containsErrors();
      return !Broken;
    });
    // Clang says nothing where an invalid declaration is used.
    forEachName(F->getSourceRange(), [&](const RawToken &T, SourceLocation) {
      Broken |= Known.Invalid.contains(T.Text);
      return !Broken;
    });
    if (!Broken)
      return;
    if (isDeviceFunction(F)) {
      Lost.insert(F->getNameAsString());
      return;
    }
    // On the host, all that can be lost is an instantiation or a launch.
    if (contains(F->getBody(), [&](const Stmt *S) { return lacksLaunch(S); }))
      Lost.insert(F->getNameAsString());
    forEachName(
        F->getSourceRange(), [&](const RawToken &T, SourceLocation Loc) {
          if (Templates.contains(T.Text) && T.Text != F->getNameAsString() &&
              (!Known.Resolved.contains(Loc) || !Templates[T.Text]) &&
              !isSkipped(Loc))
            Lost.insert(T.Text.str());
          return true;
        });
    walk(F, [&](const Stmt *S) {
      const auto *Lookup = dyn_cast<OverloadExpr>(S);
      if (Lookup && !F->isDependentContext() &&
          Templates.contains(Lookup->getName().getAsString()))
        Lost.insert(Lookup->getName().getAsString());
      return true;
    });
  }

  /// Whether \p S is a device lambda that nothing runs.
  bool lacksLaunch(const Stmt *S) const {
    const auto *Lambda = dyn_cast<LambdaExpr>(S);
    if (!Lambda || !isDeviceFunction(Lambda->getCallOperator()) ||
        Lambda->getLambdaClass()->isDependentContext())
      return false;
    const FunctionTemplateDecl *Generic = Lambda->getDependentCallOperator();
    return (Generic ? Generic->specializations().empty()
                    : !Code.info(Lambda->getCallOperator()).Called) &&
           none_of(Code.functors(), [&](const LaunchedFunctor &One) {
             return One.Class == Lambda->getLambdaClass();
           });
  }

  bool isSkipped(SourceLocation Loc) const {
    return any_of(Log.Skipped, [&](SourceRange Range) {
      return Range.getBegin() <= Loc && Loc <= Range.getEnd();
    });
  }

  const ParseLog &Log;
  const DeviceCode &Code;
  const SourceManager &SM;
  TreeContents Known;
  /// Where errors are, and which of those are in a function.
  std::set<SourceLocation> Failures, Explained;
  /// The names of the templates that hold or launch device code, and whether
  /// each has an instantiation.
  StringMap<bool> Templates;
  std::set<std::string> Lost;
};

} // namespace

/// If \p Error is about an unknown name whose declaration an #if has left out,
/// the macro that this #if lacks. Else empty.
static StringRef macroBehind(StringRef Error, const ParseLog &Log,
                             ASTContext &Ctx) {
  if (!Error.consume_front("unknown type name '") &&
      !Error.consume_front("use of undeclared identifier '"))
    return "";
  const StringRef Name = Error.split('\'').first;
  const SourceManager &SM = Ctx.getSourceManager();
  for (const auto &[Skipped, Macro] : Log.Undecided) {
    const auto [File, Begin] = SM.getDecomposedLoc(Skipped.getBegin());
    RawTokens Tokens(SM.getBufferData(File), Begin);
    RawToken Last = Tokens.next(), T = Tokens.next();
    for (bool InTypedef = false;
         T.Kind != tok::eof && T.Offset < SM.getFileOffset(Skipped.getEnd());
         Last = std::exchange(T, Tokens.next())) {
      if ((T.Text == Name &&
           is_contained({"define", "using", "struct", "class"}, Last.Text)) ||
          (InTypedef && Last.Text == Name && T.Kind == tok::semi))
        return Macro;
      InTypedef = T.Text == "typedef" || (InTypedef && T.Kind != tok::semi);
    }
  }
  return "";
}

void assessLosses(const ParseLog &Log, const DeviceCode &Code, ASTContext &Ctx,
                  FileReport &File) {
  constexpr size_t Shown = 3;
  if (Log.isClean())
    return;
  const SourceManager &SM = Ctx.getSourceManager();
  auto Show = [&](const ParseLog::Problem &P) {
    File.Problems.push_back({spanOf(P.Loc, SM, Ctx.getLangOpts()), P.Text});
  };
  for_each(Log.MissingHeaders, Show);
  for_each(ArrayRef(Log.Errors).take_front(Shown), Show);
  if (!Log.Errors.empty())
    if (const StringRef Macro = macroBehind(Log.Errors[0].Text, Log, Ctx);
        !Macro.empty())
      File.Problems[Log.MissingHeaders.size()].Text +=
          ("; its declaration" + NeedsMacro + Macro).str();
  if (Log.Errors.size() > Shown)
    File.Problems.push_back(
        {{File.Path}, counted(Log.Errors.size() - Shown, "more error")});

  HiddenCode Hidden = findHiddenCode(Log, Code, Ctx);
  Hidden.Functions.merge(LossFinder(Log, Code, Ctx).lostFunctions());
  append_range(File.Unanalysed, Hidden.Functions);
  if (File.Unanalysed.empty())
    for_each(Hidden.Doubts, Show);
  // A text with errors and no function in it is not known to be CUDA at all.
  if (Log.Fatal || Log.MissesOwnHeader || !File.Unanalysed.empty() ||
      !Hidden.Doubts.empty() ||
      (Code.functions().empty() && !Log.Errors.empty()))
    File.State = Status::Incomplete;
}

} // namespace warplint
