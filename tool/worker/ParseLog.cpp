#include "worker/ParseLog.h"
#include "support/Tokens.h"
#include "worker/Dialect.h"
#include "clang/Basic/DiagnosticSema.h"
#include <map>

using namespace clang;
using namespace llvm;

namespace warplint {

class ParseLog::Watcher : public PPCallbacks {
public:
  Watcher(ParseLog &Log, Preprocessor &PP) : Log(Log), PP(PP) {}

  /// Clang would stop instantiating templates after this error.
  bool FileNotFound(StringRef Name) override {
    const auto *Reader = static_cast<const Lexer *>(PP.getCurrentFileLexer());
    const StringRef Before(Reader->getBuffer().begin(),
                           Reader->getBufferLocation() -
                               Reader->getBuffer().begin());
    const size_t At = Before.rfind(Name);
    Log.MissesOwnHeader |=
        At == StringRef::npos || !At || Before[At - 1] != '<';
    if (Log.MissingNames.empty())
      PP.setTokenWatcher([this](const Token &Next) {
        if (!Next.isAnnotation() && isUsers(Next.getLocation()))
          Log.Tokens.push_back(Next);
      });
    Log.MissingNames.push_back(Name.str());
    Log.MissingHeaders.push_back(
        {Reader->getFileLoc().getLocWithOffset(
             int(std::min(At, Before.size() - 1))),
         ("the header '" + Name + "' was not found").str()});
    return true;
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const clang::Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    Log.SoughtHeaders.insert(Name.split('/').first);
    if (File && PP.getSourceManager().isWrittenInMainFile(Hash))
      Log.Included.push_back(*File);
  }

  void HasInclude(SourceLocation, StringRef Name, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override {
    Log.SoughtHeaders.insert(Name.split('/').first);
  }

  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    const StringRef Text = Name.getIdentifierInfo()->getName();
    if ((Text == "__global__" || Text == "__device__") &&
        !PP.getSourceManager().isInSystemHeader(Name.getLocation()))
      Log.Specifiers.push_back(
          PP.getSourceManager().getExpansionLoc(Name.getLocation()));
  }

  void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind) override {
    const SourceManager &SM = PP.getSourceManager();
    if (SM.isInSystemHeader(Loc))
      return;
    const char *Start = SM.getCharacterData(Loc);
    const StringRef Line(Start, strcspn(Start, "\n"));
    Log.PushedMacros +=
        Line.contains("push_macro") - Line.contains("pop_macro");
  }

  void If(SourceLocation Loc, SourceRange, ConditionValueKind) override {
    noteCondition(Loc, Loc);
  }
  void Ifdef(SourceLocation Loc, const Token &,
             const MacroDefinition &) override {
    noteCondition(Loc, Loc);
  }
  void Ifndef(SourceLocation Loc, const Token &,
              const MacroDefinition &) override {
    noteCondition(Loc, Loc);
  }
  void Elif(SourceLocation Loc, SourceRange, ConditionValueKind,
            SourceLocation IfLoc) override {
    noteCondition(Loc, IfLoc);
  }
  void Else(SourceLocation Loc, SourceLocation IfLoc) override {
    noteCondition(Loc, IfLoc);
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (!isUsers(Range.getBegin()))
      return;
    Log.Skipped.push_back(Range);
    // The range starts at the # before a directive's name.
    if (auto Directive = IfOf.lower_bound(Range.getBegin());
        Directive != IfOf.end() && Directive->first < Range.getEnd())
      for (StringRef Macro : Undefined[Directive->second])
        Log.Undecided.emplace_back(Range, Macro);
  }

private:
  bool isUsers(SourceLocation Loc) const {
    return !PP.getSourceManager().isInSystemHeader(Loc);
  }

  /// \p Loc is the name of a directive in the chain that starts at \p IfLoc.
  void noteCondition(SourceLocation Loc, SourceLocation IfLoc) {
    if (!isUsers(Loc))
      return;
    IfOf[Loc] = IfLoc;
    auto [File, Offset] = PP.getSourceManager().getDecomposedLoc(Loc);
    RawTokens Words(PP.getSourceManager().getBufferData(File), Offset);
    Words.next();
    // Names with __ are the compiler's, and what follows __has_include is none.
    for (RawToken T = Words.next();
         T.Kind != tok::eof && !T.StartsLine && !T.Text.starts_with("__has_");
         T = Words.next())
      if (T.Kind == tok::raw_identifier && !T.Text.starts_with("_") &&
          !is_contained({"defined", "true", "false", "and", "or", "not"},
                        T.Text) &&
          !PP.isMacroDefined(T.Text))
        Undefined[IfLoc].push_back(T.Text);
  }

  /// The #if that each #if, #elif and #else belongs to.
  std::map<SourceLocation, SourceLocation> IfOf;
  /// For each #if, the undefined macros in the conditions of its chain.
  DenseMap<SourceLocation, SmallVector<StringRef, 2>> Undefined;
  ParseLog &Log;
  Preprocessor &PP;
};

void ParseLog::watch(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<Watcher>(*this, PP));
}

void ParseLog::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                const Diagnostic &Info) {
  SmallString<128> Text;
  const bool MayBeMended = mayNeedUnknownReferences(Info.getID());
  if (Level == DiagnosticsEngine::Note) {
    WantsUnknownReferences |= TakesNotes && MayBeMended;
    Info.FormatDiagnostic(Text);
    if (TakesNotes && Text.starts_with("in instantiation of"))
      Errors.back().Requests.push_back(Info.getLocation());
    return;
  }
  // The toolkit's device functions are plain ones here, yet use GPU built-ins.
  const bool UsesBuiltIn =
      Info.getID() == diag::err_ref_bad_target &&
      Info.getSourceManager().isInSystemHeader(Info.getLocation());
  TakesNotes = Level >= DiagnosticsEngine::Error && !UsesBuiltIn &&
               !isHarmlessError(Info.getID());
  if (!TakesNotes)
    return;
  WantsUnknownReferences |= MayBeMended;
  SpecializesTooLate |=
      Info.getID() == diag::err_specialization_after_instantiation;
  Fatal |= Level == DiagnosticsEngine::Fatal;
  Info.FormatDiagnostic(Text);
  Errors.push_back({Info.getLocation(), Text.str().str()});
}

} // namespace warplint
