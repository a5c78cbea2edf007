#include "worker/Linter.h"
#include "AccessWording.h"
#include "clang-tidy/GlobList.h"
#include "companion/Companion.h"
#include "facts/Accesses.h"
#include "launch/Description.h"
#include "search/Search.h"
#include "support/Errors.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "support/Tokens.h"
#include "worker/Outline.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// The part of its file that \p Range covers, with the macros that it ends in.
static CharSourceRange writtenRange(SourceRange Range, const SourceManager &SM,
                                    const LangOptions &Lang) {
  const SourceLocation Begin = SM.getFileLoc(Range.getBegin());
  SourceLocation Last = Range.getEnd();
  while (Last.isMacroID())
    Last = SM.isMacroArgExpansion(Last)
               ? SM.getImmediateSpellingLoc(Last)
               : SM.getImmediateExpansionRange(Last).getEnd();
  if (Last.isInvalid() || SM.getFileID(Last) != SM.getFileID(Begin) ||
      Last < Begin)
    Last = Begin;
  return CharSourceRange::getCharRange(
      Begin,
      Last.getLocWithOffset(int(Lexer::MeasureTokenLength(Last, SM, Lang))));
}

static Span spanOf(CharSourceRange Range, const SourceManager &SM) {
  const SourceLocation Begin = Range.getBegin();
  OptionalFileEntryRef File = SM.getFileEntryRefForID(SM.getFileID(Begin));
  if (!File)
    return {};
  return {SM.getFileManager().getCanonicalName(*File).str(),
          SM.getSpellingLineNumber(Begin), SM.getSpellingColumnNumber(Begin),
          SM.getSpellingLineNumber(Range.getEnd()),
          SM.getSpellingColumnNumber(Range.getEnd())};
}

Span spanOf(SourceRange Range, const SourceManager &SM,
            const LangOptions &Lang) {
  return Range.getBegin().isValid() ? spanOf(writtenRange(Range, SM, Lang), SM)
                                    : Span();
}

namespace {

/// A clang-tidy context, and the receiver of what its checks say.
class TidyContext : public DiagnosticConsumer {
public:
  explicit TidyContext(const Settings &Chosen)
      : Context(std::make_unique<tidy::DefaultOptionsProvider>(
            tidy::ClangTidyGlobalOptions(), optionsFor(Chosen))) {
    auto Options = std::make_unique<DiagnosticOptions>();
    Engine.emplace(DiagnosticIDs::create(), *Options, this, false);
    Context.setDiagnosticsEngine(std::move(Options), &*Engine);
  }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note)
      Receive(Level, Info);
  }

  tidy::ClangTidyContext Context;
  std::optional<DiagnosticsEngine> Engine;
  std::function<void(DiagnosticsEngine::Level, const Diagnostic &)> Receive;

private:
  static tidy::ClangTidyOptions optionsFor(const Settings &Chosen) {
    tidy::ClangTidyOptions Options;
    Options.Checks = "warp-*";
    for (const auto &[Key, Value] : Chosen.Options)
      Options.CheckOptions[Key] = StringRef(Value);
    return Options;
  }
};

} // namespace

Error validateOptions(const Settings &Chosen) {
  if (Chosen.Options.empty())
    return Error::success();
  TidyContext Tidy(Chosen);
  SmallString<128> Complaint;
  Tidy.Receive = [&](DiagnosticsEngine::Level, const Diagnostic &Info) {
    if (Complaint.empty())
      Info.FormatDiagnostic(Complaint);
  };
  tidy::ClangTidyOptions::OptionMap Known;
  for (const CheckInfo &Check : allChecks())
    Check.Make(Check.Name, &Tidy.Context, nullptr)->storeOptions(Known);
  if (!Complaint.empty())
    return failure(Complaint.str().rsplit(" [").first);
  for (const auto &Option : Chosen.Options)
    if (!Known.contains(Option.first))
      return failure("unknown option '" + Option.first + "' in .clang-tidy");
  return Error::success();
}

static std::string optionOf(const Job &J, StringRef Name) {
  const auto Found = J.Chosen.Options.find(Name.str());
  return Found == J.Chosen.Options.end() ? "" : Found->second;
}

LaunchOptions launchOptionsOf(const Job &J) {
  LaunchOptions Given = launchOptions(optionOf(J, BlockShapeOption),
                                      optionOf(J, LaunchersOption));
  Given.Wanted = J.Wanted;
  Given.Guesses = J.Guesses;
  for (const std::string &Text : J.Calls)
    if (auto Call = expectedToOptional(json::parse<Contract>(Text)))
      Given.Elsewhere.push_back(std::move(*Call));
  return Given;
}

static std::vector<Message> messagesOf(ArrayRef<Note> Notes,
                                       const ASTContext &Ctx) {
  std::vector<Message> Messages;
  const SourceManager &SM = Ctx.getSourceManager();
  for (const Note &N : Notes)
    Messages.push_back(
        {spanOf(SM.getFileLoc(N.Loc), SM, Ctx.getLangOpts()), N.Message});
  return Messages;
}

/// A digest of the tokens in a part of \p Text, whatever is between them.
static std::string tokenDigest(StringRef Text, size_t Begin, size_t End) {
  std::string Joined;
  RawTokens Tokens(Text, Begin);
  for (RawToken T = Tokens.next(); T.Kind != tok::eof && T.Offset < End;
       T = Tokens.next())
    Joined += T.Text;
  return digest(Joined).substr(0, 16);
}

/// Where the directives at the top of \p Text end. A precompiled header may
/// have taken their place.
static size_t afterDirectives(StringRef Text) {
  RawTokens Tokens(Text);
  RawToken T = Tokens.next();
  while (T.Kind == tok::hash)
    do
      T = Tokens.next();
    while (T.Kind != tok::eof && !T.StartsLine);
  return T.Offset;
}

/// Adds what ranks \p Found, and what relates it to the others.
static void addWorth(const Finding &Found, Session &Unit, Reported &Out) {
  const ASTContext &Ctx = Found.Function->getASTContext();
  const SourceManager &SM = Ctx.getSourceManager();
  const auto Reaching = kernelsReaching(Found.Function, Unit);
  // Under a library's kernel, the user's functor stands for it.
  const bool Narrows =
      !Found.Roots.empty() && set_is_subset(Found.Roots, Reaching);
  for (const FunctionDecl *Kernel : Narrows ? Found.Roots : Reaching)
    Out.Kernels.push_back(shownName(Kernel));
  sort(Out.Kernels);
  Out.Kernels.erase(unique(Out.Kernels), Out.Kernels.end());
  Out.Origin = spanOf(Found.Group, SM, Ctx.getLangOpts());
  Out.Group = utostr(Found.GroupKind);
  Out.Picture = {Found.Picture.Unit.str(), Found.Picture.Cells,
                 Found.Picture.IsExample,  Found.Picture.Banks,
                 Found.Picture.Ways,       Found.Picture.Labels};
  Out.IsUnlaunched = isOnlyIncluded(Found.Function, Unit);
  if (!Found.Given.Share)
    return;
  Span Extent = spanOf(Found.Extent, SM, Ctx.getLangOpts());
  if (Extent.Path != Out.At.Path)
    Extent = Out.At;
  Out.Gain = {std::round(*Found.Given.Share * 1000) / 1000,
              Found.Given.HasRemedy, Extent.Line, Extent.EndLine};
  Out.Gain->ChangesLayout = Found.Given.ChangesLayout;
  Out.Gain->Gpu = Found.Gpu;
}

static Reported convert(const Finding &Found, StringRef Check, Session &Unit) {
  const ASTContext &Ctx = Found.Function->getASTContext();
  const SourceManager &SM = Ctx.getSourceManager();
  const CharSourceRange Range =
      writtenRange({Found.Loc, Found.Range.getEnd()}, SM, Ctx.getLangOpts());
  Reported Out{Check.str(), Found.isWarning(), spanOf(Range, SM), Found.text()};
  Out.Kind = Found.Given.Kind;
  Out.Assumes = Found.Given.Assumes;
  Out.Function = shownName(Found.Function);
  Out.Generic = Found.Function->isDependentContext();

  const StringRef Text = SM.getBufferData(SM.getFileID(Found.Loc));
  const size_t Begin = SM.getFileOffset(Range.getBegin());
  const size_t End = SM.getFileOffset(Range.getEnd());
  Out.Code = tokenDigest(Text, Begin, End);
  Out.Context = tokenDigest(
      Text,
      std::max(Text.find_last_of(";{}", Begin) + 1, afterDirectives(Text)),
      Text.find_first_of(";{}", End));
  Out.Notes = messagesOf(Found.Notes, Ctx);
  addWorth(Found, Unit, Out);
  for (const SourceLocation Cause : Found.Causes) {
    const SourceLocation Spelled = SM.getSpellingLoc(Cause);
    if (Span At = spanOf(Spelled, SM, Ctx.getLangOpts());
        !At.Path.empty() && !SM.isInSystemHeader(Spelled))
      Out.Causes.push_back(std::move(At));
  }
  if (!Found.Rewritten)
    return Out;
  ReportedFix &Fix = Out.Fix.emplace();
  Fix.Kind = infoOf(Found.Rewritten->Kind).Name;
  for (StringRef Name : namesOf(Found.Rewritten->changes()))
    Fix.Changes.push_back(Name.str());
  Fix.Caveat = describe(Found.Rewritten->changes());
  for (const NamedDecl *D : Found.Rewritten->Given.Private)
    Fix.PrivateNames.push_back(D->getName().str());
  if (Found.Rewritten->Relaunch)
    Fix.Relaunched = Found.Function->getName();
  Fix.OptedIn = Found.Rewritten->OptedIn;
  Fix.IsSlower = Found.Rewritten->IsSlower;
  for (const FixItHint &Hint : Found.Rewritten->Edits) {
    const unsigned Offset = SM.getFileOffset(Hint.RemoveRange.getBegin());
    Fix.Edits.push_back({spanOf(Hint.RemoveRange, SM), Offset,
                         SM.getFileOffset(Hint.RemoveRange.getEnd()) - Offset,
                         Hint.CodeToInsert});
  }
  return Out;
}

static void runChecks(const Job &J, ASTContext &Ctx,
                      const std::shared_ptr<Session> &Unit, Report &Into) {
  TidyContext Tidy(J.Chosen);
  Tidy.Context.setSourceManager(&Ctx.getSourceManager());
  Tidy.Context.setCurrentFile(J.File);
  Tidy.Context.setASTContext(&Ctx);
  DenseSet<const FunctionDecl *> Flagged;
  SetVector<const FunctionDecl *> Unsettled;
  Tidy.Receive = [&](DiagnosticsEngine::Level Level, const Diagnostic &Info) {
    if (!Unit->Emitting)
      return;
    SmallVector<tooling::Diagnostic, 0> Unmatched;
    const bool Hidden =
        Tidy.Context.shouldSuppressDiagnostic(Level, Info, Unmatched);
    (Hidden ? Into.Suppressed : Into.Findings)
        .push_back(convert(*Unit->Emitting,
                           Tidy.Context.getCheckName(Info.getID()), *Unit));
    const Finding &Found = *Unit->Emitting;
    Flagged.insert(Found.Function);
    if (J.WantsCompanions && !Hidden && Found.isWarning()) {
      Reported &Own = Into.Findings.back();
      Own.Companion =
          PlannedRun{planCompanion(Found, Own.Check, *Unit, J.Overrides)};
    }
    if (Found.Given.Kind != Category::Idiom &&
        (Found.isWarning() || !Found.Given.Assumes.empty()))
      Unsettled.insert_range(kernelsReaching(Found.Function, *Unit));
  };
  for (const CheckInfo &Check : allChecks())
    if (is_contained(J.Chosen.Checks, Check.Name))
      Check.Make(Check.Name, &Tidy.Context, Unit)->inspectUnit(Ctx);
  Into.Functions = outlinesOf(*Unit, Flagged);
  Into.Launched = launchedFunctions(*Unit);
  // A launch can be wrong though its kernel, read alone, has no finding.
  const Launches &Host = Unit->analysis().launches();
  for (const FunctionDecl *Kernel : Unit->analysis().code().kernels())
    if (Host.isShapedByCaller(Kernel))
      Unsettled.insert(Kernel);
  std::set<std::string> Waits;
  for (const FunctionDecl *Kernel : Unsettled)
    for (std::string &Name : Host.waitsOf(Kernel))
      Waits.insert(std::move(Name));
  Into.Waits.assign(Waits.begin(), Waits.end());
  if (const auto Failing = categoriesIn(optionOf(J, FailOnOption)))
    for (Reported &One : Into.Findings)
      One.Fails = is_contained(*Failing, One.Kind);
}

std::vector<NotJudged> uncheckedIn(const Job &J, Session &Unit,
                                   ArrayRef<std::string> Unanalysed) {
  if (!Unit.analysis().hasSearched())
    return {};
  auto IsBefore = [](const NotJudged &A, const NotJudged &B) {
    return std::tie(A.At.Path, A.Function, A.Reason, A.IsUnlaunched, A.Check) <
           std::tie(B.At.Path, B.Function, B.Reason, B.IsUnlaunched, B.Check);
  };
  std::map<NotJudged, std::map<int64_t, Span>, decltype(IsBefore)> Places(
      IsBefore);
  for (const Unchecked &One : Unit.analysis().search().unchecked()) {
    const ASTContext &Ctx = One.Root->getASTContext();
    const bool IsGlobal = One.Space == MemorySpace::Global;
    NotJudged Gap{{},
                  shownName(One.Root),
                  IsGlobal ? "warp-global-race" : "warp-shared-race",
                  One.Reason.str()};
    if (!is_contained(J.Chosen.Checks, Gap.Check))
      continue;
    Gap.IsUnlaunched = isOnlyIncluded(One.Root, Unit);
    auto Add = [&](SourceRange Range) {
      Gap.At = spanOf(Range, Ctx.getSourceManager(), Ctx.getLangOpts());
      Places[Gap].try_emplace(Gap.At.Line, Gap.At);
    };
    for (const Stmt *Access : One.Accesses)
      Add(Access->getSourceRange());
    // A kernel that is named as unanalysed needs no second note as a whole.
    if (IsGlobal && !is_contained(Unanalysed, Gap.Function))
      Add(One.Root->getLocation());
  }
  std::vector<NotJudged> All;
  for (const auto &[Gap, Lines] : Places) {
    All.emplace_back(Gap).At = Lines.begin()->second;
    append_range(All.back().Lines, make_first_range(Lines));
  }
  return All;
}

static Condition classified(const FunctionDecl *In, const Expr *E,
                            StringRef Class, ArrayRef<Note> Why) {
  const ASTContext &Ctx = In->getASTContext();
  const SourceManager &SM = Ctx.getSourceManager();
  const Span Whole = spanOf(In->getSourceRange(), SM, Ctx.getLangOpts());
  return {spanOf(E->getSourceRange(), SM, Ctx.getLangOpts()), Class.str(),
          messagesOf(Why, Ctx), Whole.Line, Whole.EndLine};
}

ReportedAccess reportOf(const ClassifiedAccess &One) {
  const AccessFact &Fact = *One.Fact;
  std::vector<Note> Why;
  if (!Fact.Shown.Addresses.empty())
    Why.push_back({One.At->getBeginLoc(), describe(Fact.Shown, Fact.Space)});
  else if (Fact.Class != AccessClass::Efficient)
    Why = explain(Fact.Why);
  return {classified(One.Function, One.At, nameOf(Fact.Class), Why),
          nameOf(Fact.What).str(), SpaceNames[size_t(Fact.Space)],
          Fact.Ways ? std::optional(std::floor(*Fact.Ways * 8 + 1e-6) / 8)
                    : std::nullopt};
}

void lint(const Job &J, ASTContext &Ctx, const std::shared_ptr<Session> &Unit,
          Report &Into) {
  if (J.WantsFindings)
    runChecks(J, Ctx, Unit, Into);
  const SourceManager &SM = Ctx.getSourceManager();
  if (J.WantsCompanions)
    for (const auto &Entry : make_range(SM.fileinfo_begin(), SM.fileinfo_end()))
      Into.Inputs.push_back({absolutePath(Entry.first.getName(), J.Directory)});
  Launches &Host = Unit->analysis().launches();
  for (const Contract &One : Host.exports())
    Into.Calls.push_back(
        {nameInSymbol(One.Callee).str(),
         One.waitsForCaller() ? nameInSymbol(One.Entry).str() : "",
         toText(toJSON(One)), One.From != Contract::Seen});
  if (!J.WantsConditions)
    return;
  const tidy::GlobList Globs(J.Functions);
  auto IsWanted = [&](const FunctionDecl *F) {
    return J.Functions.empty() || Globs.contains(shownName(F)) ||
           Globs.contains(F->getQualifiedNameAsString()) ||
           Globs.contains(F->getNameAsString());
  };
  for (const FunctionDecl *Kernel : Unit->analysis().code().kernels())
    if (IsWanted(Kernel) && !isLibrary(Kernel)) {
      Outline &Own = Into.Functions.emplace_back();
      Own.At = spanOf(Kernel->getSourceRange(), Ctx.getSourceManager(),
                      Ctx.getLangOpts());
      Own.Name = shownName(Kernel);
      for (const KernelLaunch &One : Host.of(Kernel, /*WholeWarps=*/false))
        Own.Launches.push_back(describe(Kernel, One));
      append_range(Into.Waits, Host.waitsOf(Kernel));
    }
  for (const ConditionClass &C : Unit->analysis().conditions())
    if (IsWanted(C.Function))
      Into.Conditions.push_back(classified(
          C.Function, C.Condition, nameOf(C.Class),
          explain(C.Class == VarianceClass::Uniform ? nullptr : C.Why)));
  for (const ClassifiedAccess &One : Unit->analysis().accesses())
    if (IsWanted(One.Function))
      Into.Accesses.push_back(reportOf(One));
}

} // namespace warplint
