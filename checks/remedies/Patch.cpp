#include "remedies/Patch.h"
#include "fixes/Compiler.h"
#include "fixes/Rewrite.h"
#include "model/Effects.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint {

Patch::Patch(const FunctionText &Kernel) : In(Kernel), SM(Kernel.SM) {
  const auto *Body = cast<CompoundStmt>(In.Function->getBody());
  if (Body->getLBracLoc().isMacroID() || Body->body_empty()) {
    abandon(InsideMacro);
    return;
  }
  const std::string Outer = breakAt(Body->getRBracLoc());
  const std::string Inner =
      breakAt(SM.getFileLoc(Body->body_front()->getBeginLoc()));
  if (Inner.size() > Outer.size())
    Step = Inner.substr(Outer.size());
  walk(In.Function, [&](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      Taken.insert(identifierOf(Name->getDecl()));
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        Taken.insert(identifierOf(dyn_cast<NamedDecl>(D)));
    return true;
  });
  // Two such rewrites of a kernel never go together, as both have this edit.
  replace(Body->getLBracLoc(), "{");
}

void Patch::abandon(const Twine &Why) {
  if (Obstacle.empty())
    Obstacle = Why.str();
}

std::string Patch::freshName(StringRef Wanted) {
  const SourceLocation At = In.Function->getBody()->getEndLoc();
  std::string Name = Wanted.str();
  for (unsigned Number = 2;
       findMacro(Name, At, In.Ctx) ||
       any_of(In.names().find(Name, At),
              IsaPred<ParmVarDecl, TypeDecl, NonTypeTemplateParmDecl>) ||
       !Taken.insert(Name).second;
       ++Number)
    Name = Wanted.str() + utostr(Number);
  return Name;
}

CharSourceRange Patch::rangeOf(SourceRange Tokens) {
  const CharSourceRange Range = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Tokens), SM, In.Ctx.getLangOpts());
  if (Range.isInvalid() || SM.isInSystemHeader(Range.getBegin()))
    abandon(InsideMacro);
  return Range;
}

std::string Patch::copy(const Stmt *S) {
  const CharSourceRange Range = rangeOf(S->getSourceRange());
  return isAbandoned() ? "" : In.text(Range).str();
}

std::string Patch::take(const Stmt *S) {
  const CharSourceRange Range = rangeOf(S->getSourceRange());
  if (isAbandoned())
    return "";
  std::string Text = In.text(Range).str();
  const auto Inner =
      std::stable_partition(Edits.begin(), Edits.end(), [&](const Edit &One) {
        return One.Begin < Range.getBegin() || Range.getEnd() < One.End;
      });
  std::sort(Inner, Edits.end(),
            [](auto &A, auto &B) { return B.Begin < A.Begin; });
  for (const Edit &One : make_range(Inner, Edits.end()))
    Text.replace(
        SM.getFileOffset(One.Begin) - SM.getFileOffset(Range.getBegin()),
        SM.getFileOffset(One.End) - SM.getFileOffset(One.Begin), One.Text);
  Edits.erase(Inner, Edits.end());
  return Text;
}

std::string Patch::factor(const Expr *E) {
  const Expr *Own = E->IgnoreImplicit();
  const auto *Op = dyn_cast<BinaryOperator>(Own);
  const std::string Text = copy(E);
  return (Op && Op->getOpcode() != BO_Mul) || isa<ConditionalOperator>(Own)
             ? "(" + Text + ")"
             : Text;
}

void Patch::replace(SourceRange Tokens, const Twine &Text) {
  const CharSourceRange Range = rangeOf(Tokens);
  // A macro can repeat its argument, and a template its text.
  if (!isAbandoned() && none_of(Edits, [&](const Edit &One) {
        return One.Begin == Range.getBegin() && One.End == Range.getEnd() &&
               One.Text == Text.str();
      }))
    Edits.push_back({Range.getBegin(), Range.getEnd(), Text.str()});
}

void Patch::replace(const Stmt *S, const Twine &Text) {
  replace(S->getSourceRange(), Text);
}

std::string Patch::breakAt(SourceLocation At) const {
  const auto [File, Offset] = SM.getDecomposedLoc(At);
  const StringRef Text = SM.getBufferData(File);
  return (Text.detectEOL() +
          Text.substr(Text.rfind('\n', Offset) + 1).take_while([](char C) {
            return C == ' ' || C == '\t';
          }))
      .str();
}

std::string Patch::layOut(ArrayRef<std::string> Lines, StringRef Break) const {
  const bool HasLines = Break != " ";
  return join(map_range(Lines,
                        [&](StringRef Line) {
                          const bool IsInner = Line.consume_front("\t");
                          return (IsInner && HasLines ? Step : "") + Line.str();
                        }),
              Break);
}

CharSourceRange Patch::wholeOf(const Stmt *&S) {
  const CharSourceRange Own = rangeOf(S->getSourceRange());
  if (isAbandoned())
    return {};
  SourceLocation Begin = Own.getBegin(), End = Own.getEnd();
  const char Last = *SM.getCharacterData(End.getLocWithOffset(-1));
  if (Token Next; Last != ';' && (Last != '}' || isa<Expr>(S))) {
    if (Lexer::getRawToken(End, Next, SM, In.Ctx.getLangOpts(),
                           /*IgnoreWhiteSpace=*/true) ||
        !Next.is(tok::semi))
      abandon(InsideMacro);
    else
      End = Next.getEndLoc();
  }
  while (isa_and_nonnull<AttributedStmt, ExprWithCleanups>(In.parent(S))) {
    S = In.parent(S);
    Begin = std::min(Begin, SM.getFileLoc(S->getBeginLoc()));
  }
  return CharSourceRange::getCharRange(Begin, End);
}

std::string Patch::enclose(const Stmt *S, CharSourceRange Whole) {
  const Stmt *Parent = In.parent(S);
  const auto *Hinted = dyn_cast<AttributedStmt>(S);
  const SourceLocation First =
      SM.getFileLoc((Hinted ? Hinted->getSubStmt() : S)->getBeginLoc());
  const auto [File, Offset] = SM.getDecomposedLoc(First);
  const bool StartsLine =
      SM.getBufferData(File).take_front(Offset).rtrim(" \t").ends_with("\n");
  if (isa<CompoundStmt>(Parent))
    return StartsLine ? breakAt(First) : " ";
  if (!isa<IfStmt>(Parent) && !isLoop(Parent))
    abandon("a label or a case stands before the code");
  const std::string Outer = breakAt(SM.getFileLoc(Parent->getBeginLoc()));
  const std::string Inner = StartsLine ? breakAt(First) : Outer + Step;
  if (!Enclosed.insert(S).second)
    return Inner;
  const std::optional<Token> Head = Lexer::findPreviousToken(
      Whole.getBegin(), SM, In.Ctx.getLangOpts(), /*IncludeComments=*/false);
  if (!Head || !(Head->is(tok::r_paren) || Head->is(tok::raw_identifier)))
    abandon(InsideMacro);
  else if (StartsLine)
    Edits.push_back({Head->getEndLoc(), Head->getEndLoc(), " {", -2});
  else
    Edits.push_back({Head->getEndLoc(), Whole.getBegin(), " {" + Inner, -2});
  Edits.push_back({Whole.getEnd(), Whole.getEnd(), Outer + "}", 2});
  return Inner;
}

void Patch::before(const Stmt *S, ArrayRef<std::string> Lines) {
  const CharSourceRange Whole = wholeOf(S);
  if (isAbandoned() || Lines.empty())
    return;
  const std::string Break = enclose(S, Whole);
  // A #pragma may have an indentation of its own.
  const std::string Own = breakAt(Whole.getBegin());
  const bool IsHinted = isa<AttributedStmt>(S) && Own.size() < Break.size();
  Edits.push_back({Whole.getBegin(), Whole.getBegin(),
                   IsHinted
                       ? Break.substr(Own.size()) + layOut(Lines, Break) + Own
                       : layOut(Lines, Break) + Break,
                   -1});
}

void Patch::after(const Stmt *S, ArrayRef<std::string> Lines) {
  const CharSourceRange Whole = wholeOf(S);
  if (isAbandoned() || Lines.empty())
    return;
  const std::string Break = enclose(S, Whole);
  // A comment stays with its statement.
  const StringRef Rest =
      StringRef(SM.getCharacterData(Whole.getEnd())).take_until([](char C) {
        return C == '\n' || C == '\r';
      });
  const bool HasComment =
      Rest.ltrim().starts_with("//") && Break != " " && !Enclosed.contains(S);
  const SourceLocation At =
      Whole.getEnd().getLocWithOffset(HasComment ? int(Rest.size()) : 0);
  Edits.push_back({At, At, Break + layOut(Lines, Break), 1});
}

void Patch::replaceStatement(const Stmt *S, ArrayRef<std::string> Lines) {
  const CharSourceRange Whole = wholeOf(S);
  if (!isAbandoned())
    Edits.push_back(
        {Whole.getBegin(), Whole.getEnd(),
         layOut(Lines, Lines.size() > 1 ? enclose(S, Whole) : " ")});
}

void Patch::prefix(const Stmt *S, const Twine &Head) {
  const CharSourceRange Whole = wholeOf(S);
  if (isAbandoned())
    return;
  if (isa<IfStmt>(In.parent(S)))
    enclose(S, Whole);
  Edits.push_back({Whole.getBegin(), Whole.getBegin(), Head.str()});
}

/// The opposite of \p Test, as its author would write it.
static std::string negated(const Expr *Test, Patch &Text) {
  Test = Test->IgnoreParenImpCasts();
  const auto *Op = dyn_cast<BinaryOperator>(Test);
  if (Op && Op->getOpcode() == BO_LOr)
    return negated(Op->getLHS(), Text) + " && " + negated(Op->getRHS(), Text);
  if (Op && Op->isComparisonOp() && Op->getLHS()->getType()->isIntegerType())
    return formatv("{0} {1} {2}", Text.copy(Op->getLHS()),
                   BinaryOperator::getOpcodeStr(
                       BinaryOperator::negateComparisonOp(Op->getOpcode())),
                   Text.copy(Op->getRHS()));
  return "!(" + Text.copy(Test) + ")";
}

void Patch::invertGuard(const IfStmt *Guard, const Stmt *Last) {
  const Stmt *First = Guard;
  const CharSourceRange Head = wholeOf(First), Tail = wholeOf(Last);
  const std::string Test = negated(Guard->getCond(), *this);
  if (isAbandoned())
    return;
  const std::string Break = breakAt(Head.getBegin());
  const StringRef Rest =
      In.text(CharSourceRange::getCharRange(Head.getEnd(), Tail.getEnd()));
  if (Rest.contains("R\"") || Rest.contains("\\\n"))
    return abandon("the code after the return cannot be indented");
  // What other edits add there is indented too.
  for (Edit &One : Edits)
    if (!(One.Begin < Head.getEnd()) && !(Tail.getEnd() < One.Begin))
      One.Text = join(split(One.Text, '\n'), "\n" + Step);
  for (size_t At = 0; (At = Rest.find('\n', At) + 1);)
    if (const SourceLocation Line = Head.getEnd().getLocWithOffset(int(At));
        !isReplaced(Line.getLocWithOffset(-1)) &&
        Rest.substr(At).find_first_of("\r\n#"))
      Edits.push_back({Line, Line, Step, -3});
  Edits.push_back({Head.getBegin(), Head.getEnd(), "if (" + Test + ") {"});
  Edits.push_back({Tail.getEnd(), Tail.getEnd(), Break + "}", 0});
}

bool Patch::isReplaced(SourceLocation At) const {
  At = SM.getFileLoc(At);
  return any_of(Edits, [&](const Edit &One) {
    return !(At < One.Begin) && At < One.End;
  });
}

void Patch::dropUnused() {
  SmallVector<const DeclStmt *> Declarations;
  std::map<const Decl *, SmallVector<SourceLocation>> Uses;
  walk(In.Function, [&](const Stmt *S) {
    if (const auto *One = dyn_cast<DeclStmt>(S);
        One && One->isSingleDecl() && isa<CompoundStmt>(In.parent(S)))
      Declarations.push_back(One);
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      Uses[Name->getDecl()].push_back(Name->getLocation());
    return true;
  });
  for (const DeclStmt *One : reverse(Declarations)) {
    const auto *Variable = dyn_cast<VarDecl>(One->getSingleDecl());
    if (!Variable || Uses[Variable].empty() || One->getBeginLoc().isMacroID() ||
        !all_of(Uses[Variable],
                [&](SourceLocation At) { return isReplaced(At); }) ||
        any_of(Edits,
               [&](const Edit &Other) {
                 SmallVector<StringRef> Words;
                 SplitString(Other.Text, Words, " ()[]*+-/%<>=;&,\t\r\n");
                 return is_contained(Words, Variable->getName());
               }) ||
        EffectFinder().hasEffects(One))
      continue;
    const CharSourceRange Range = rangeOf(One->getSourceRange());
    if (isAbandoned())
      return;
    const auto [File, Offset] = SM.getDecomposedLoc(Range.getBegin());
    const StringRef Before = SM.getBufferData(File).take_front(Offset);
    Edits.push_back({Range.getBegin().getLocWithOffset(
                         -int(Before.size() - Before.rtrim().size()) *
                         !Before.rtrim().rsplit('\n').second.contains("//")),
                     Range.getEnd(), ""});
  }
}

Fix Patch::finish(Advice Kind, Changes Differs) {
  stable_sort(Edits, [](const Edit &A, const Edit &B) {
    return std::tuple(A.Begin, A.Begin != A.End, A.Order) <
           std::tuple(B.Begin, B.Begin != B.End, B.Order);
  });
  // Other tools take no two edits that touch.
  std::vector<Edit> Joined;
  for (Edit &One : Edits) {
    if (!Joined.empty() && One.Begin < Joined.back().End)
      abandon("its parts overlap");
    if (Joined.empty() || Joined.back().End != One.Begin) {
      Joined.push_back(std::move(One));
    } else {
      Joined.back().Text += One.Text;
      Joined.back().End = One.End;
    }
  }
  if (isAbandoned())
    return Fix::withheld(Kind, Obstacle);
  Fix Made{Kind};
  Made.Differs = Differs;
  for (const Edit &One : Joined)
    Made.Edits.push_back(FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(One.Begin, One.End), One.Text));
  return Made;
}

} // namespace warplint
