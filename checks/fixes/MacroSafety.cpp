// Checks a fix against the macros that it edits inside, and those it removes.
#include "fixes/Compiler.h"
#include "fixes/Safety.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/MacroInfo.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

class MacroReader {
public:
  MacroReader(const ASTContext &Ctx, SourceLocation Site)
      : Ctx(Ctx), Site(Site) {}

  const MacroInfo *macro(const Lexeme &Name) const {
    return Name.isWord() ? findMacro(Name.Text, Site, Ctx) : nullptr;
  }

  /// What the macro does that makes the spelling of \p Argument matter.
  StringRef seesSpelling(const OpenArgument &Argument) {
    const MacroInfo *Macro = macro(Argument.Callee);
    if (!Macro)
      return "";
    const Lexemes Body = bodyOf(*Macro);
    if (!Seen.insert({Macro, Argument.Number}).second)
      return "";
    // `#define PRINT SHOW` hands its arguments on.
    if (Macro->isObjectLike())
      return Body.empty() ? "" : seesSpelling({Body.back(), Argument.Number});
    const unsigned Number =
        std::min(Argument.Number, Macro->getNumParams() - 1);
    unsigned Uses = 0;
    bool Enclosed = true;
    for (auto [I, T] : enumerate(Body)) {
      if (parameterNumber(*Macro, T) != Number)
        continue;
      const Lexeme Before = I ? Body[I - 1] : Lexeme{tok::semi};
      const Lexeme After =
          I + 1 < Body.size() ? Body[I + 1] : Lexeme{tok::semi};
      if (Before.is(tok::hash))
        return "turns its argument into a string";
      // GNU's `, ##__VA_ARGS__` pastes nothing.
      const bool DropsComma =
          I > 1 && Before.is(tok::hashhash) && Body[I - 2].is(tok::comma);
      if ((Before.is(tok::hashhash) && !DropsComma) || After.is(tok::hashhash))
        return "pastes its argument";
      ++Uses;
      Enclosed &= (DropsComma || Before.Text == "return" ||
                   Before.is(tok::l_paren, tok::l_square, tok::l_brace,
                             tok::comma, tok::semi, tok::equal)) &&
                  After.is(tok::r_paren, tok::r_square, tok::r_brace,
                           tok::comma, tok::semi);
      for (OpenArgument Inner : openArguments(ArrayRef(Body).take_front(I))) {
        // Each of the variadic arguments takes a place of its own.
        const OpenArgument Spread{Inner.Callee,
                                  Inner.Number + Argument.Number - Number};
        for (const OpenArgument &Next : {Inner, Spread})
          if (StringRef How = seesSpelling(Next); !How.empty())
            return How;
      }
    }
    return Uses > 1 && !Enclosed ? "repeats its argument without parentheses"
                                 : "";
  }

  /// What the macro \p Name does that its expansion does not show.
  StringRef hides(const Lexeme &Name) {
    const MacroInfo *Macro = macro(Name);
    if (!Macro || !Seen.insert({Macro, WholeMacro}).second)
      return "";
    const Lexemes Body = bodyOf(*Macro);
    if (Body.empty())
      return "expands to nothing in this build";
    SmallDenseSet<unsigned> Used;
    for (const Lexeme &T : Body) {
      if (T.is(tok::hash, tok::hashhash))
        return "builds tokens from its arguments";
      if (std::optional<unsigned> Number = parameterNumber(*Macro, T))
        Used.insert(*Number);
      else if (StringRef How = hides(T); !How.empty())
        return How;
    }
    return Used.size() < Macro->getNumParams()
               ? "drops an argument in this build"
               : "";
  }

private:
  static constexpr unsigned WholeMacro = 1U << 31;
  const ASTContext &Ctx;
  const SourceLocation Site;
  DenseSet<std::pair<const MacroInfo *, unsigned>> Seen;
};

} // namespace

void checkMacros(Fix &Made, const FunctionText &In) {
  const SourceLocation Start =
      In.SM.getExpansionLoc(Made.Given.Subjects.front()->getBeginLoc());
  MacroReader Macros(In.Ctx, Start);
  auto Withhold = [&](const Lexeme &Macro, StringRef How) {
    Made = Fix::withheld(Made.Kind, "the macro '" + Macro.Text + "' " + How);
  };
  Lexemes Removed;
  for (const FixItHint &Edit : Made.Edits)
    append_range(Removed, lexemesIn(Edit.RemoveRange, In.Ctx));
  DenseSet<unsigned> RemovedOffsets;
  for (const Lexeme &T : Removed)
    RemovedOffsets.insert(T.Offset);

  const Lexemes Leading =
      lexemesIn(CharSourceRange::getCharRange(
                    Start, Made.Edits.back().RemoveRange.getBegin()),
                In.Ctx);
  for (const FixItHint &Edit : Made.Edits) {
    const unsigned Offset = In.SM.getFileOffset(Edit.RemoveRange.getBegin());
    for (const OpenArgument &Argument :
         openArguments(ArrayRef(Leading).take_while(
             [&](const Lexeme &T) { return T.Offset < Offset; })))
      if (!RemovedOffsets.contains(Argument.Callee.Offset))
        if (StringRef How = Macros.seesSpelling(Argument); !How.empty())
          return Withhold(Argument.Callee, How);
  }

  // Of an operand that is written twice, one copy stays.
  StringSet<> Kept;
  for (const FixItHint &Edit : Made.Edits)
    for (const Lexeme &T :
         lexemesIn(Edit.CodeToInsert, 0, Edit.CodeToInsert.size(), In.Ctx))
      Kept.insert(T.Text);
  for (const Lexeme &T :
       lexemesIn(In.surroundingRange(Made.Given.Subjects.front()), In.Ctx))
    if (!RemovedOffsets.contains(T.Offset))
      Kept.insert(T.Text);
  for (const Lexeme &T : Removed) {
    const MacroInfo *Macro =
        Kept.insert(T.Text).second ? Macros.macro(T) : nullptr;
    if (!Macro)
      continue;
    if (StringRef How = Macros.hides(T); !How.empty())
      return Withhold(T, How);
    if (Macro->isObjectLike() &&
        !In.SM.isInSystemHeader(Macro->getDefinitionLoc()))
      Made.doubt(InOtherBuilds,
                 "the fix relies on the present value of '" + T.Text + "'");
  }
}

} // namespace warplint
