#include "fixes/Barrier.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace warplint {

static Fix withheld(const Twine &Why) {
  return Fix::withheld(Advice::Barrier, Why);
}

/// The start of \p S in the file; invalid if it starts inside a macro.
static SourceLocation startOf(const Stmt *S, const FunctionText &In) {
  SourceLocation Start = S->getBeginLoc();
  if (Start.isMacroID() && !Lexer::isAtStartOfMacroExpansion(
                               Start, In.SM, In.Ctx.getLangOpts(), &Start))
    return {};
  return Start;
}

/// What leads from a statement that is put at \p Start to the one that was
/// there.
static std::string separatorAt(SourceLocation Start, const FunctionText &In) {
  const auto [File, Offset] = In.SM.getDecomposedLoc(Start);
  const StringRef Text = In.SM.getBufferData(File).take_front(Offset);
  const StringRef Lead = Text.rtrim(" \t");
  if (!Lead.ends_with("\n"))
    return " ";
  return Text.drop_front(Lead.size() - 1 - Lead.ends_with("\r\n")).str();
}

/// The length of the lines right above \p Line that hold a #pragma or a
/// NOLINTNEXTLINE, with any #if around it and the comments below it. None if
/// that #if starts further up.
static std::optional<size_t> hintsAbove(SourceLocation Line,
                                        const FunctionText &In) {
  const auto [File, Offset] = In.SM.getDecomposedLoc(Line);
  StringRef Above = In.SM.getBufferData(File).take_front(Offset);
  size_t Length = 0;
  int Open = 0;
  bool Pending = false, IsInComment = false;
  while (Above.consume_back("\n") && Open >= 0) {
    const size_t Start = Above.rfind('\n') + 1;
    StringRef Text = Above.drop_front(Start).trim();
    Above = Above.take_front(Start);
    const bool IsComment =
        IsInComment || Text.ends_with("*/") || Text.starts_with("//");
    if (IsComment && !Text.starts_with("//") && Text.contains("/*") &&
        !Text.starts_with("/*"))
      break;
    IsInComment =
        IsComment && !Text.starts_with("/*") && !Text.starts_with("//");
    Pending |= IsComment && Text.contains("NOLINTNEXTLINE");
    if (IsComment)
      Text = "";
    else if (!Text.consume_front("#") && !Text.empty())
      break;
    Text = Text.ltrim();
    Open += Text.starts_with("endif") -
            (Text.starts_with("if") || (!Open && Text.starts_with("el")));
    Pending |= Text.starts_with("pragma");
    if (Pending && !Open && !IsInComment) {
      Length = Offset - Start;
      Pending = false;
    }
  }
  return Pending ? std::nullopt : std::optional(Length);
}

Fix insertBarrier(const Stmt *Next, StringRef Barrier, const FunctionText &In) {
  if (isAlsoHostFunction(In.Function))
    return withheld(
        "the barrier would be in a function that runs on the host too");
  if (isa<LabelStmt, SwitchCase>(Next))
    return withheld("the barrier would come before a label");
  if (const auto *Hinted = dyn_cast<AttributedStmt>(Next);
      Hinted && any_of(Hinted->getAttrs(), IsaPred<LoopHintAttr>) &&
      *In.SM.getCharacterData(Next->getBeginLoc()) == '#')
    Next = Hinted->getSubStmt();
  const SourceLocation Start = startOf(Next, In);
  if (Start.isInvalid())
    return withheld("the barrier would be inside a macro");
  const std::string Separator = separatorAt(Start, In);
  const StringRef Indent = StringRef(Separator).ltrim("\r\n");
  const std::optional<size_t> Hints =
      Separator == " "
          ? 0
          : hintsAbove(Start.getLocWithOffset(-int(Indent.size())), In);
  if (!Hints)
    return withheld("the barrier would part a loop from its #pragma");
  Fix Made{Advice::Barrier};
  Made.Edits = {*Hints
                    ? FixItHint::CreateInsertion(
                          Start.getLocWithOffset(-int(Indent.size() + *Hints)),
                          (Indent + Barrier + ";" +
                           StringRef(Separator).drop_back(Indent.size()))
                              .str())
                    : FixItHint::CreateInsertion(
                          Start, (Barrier + ";" + Separator).str())};
  return Made;
}

Fix splitAtBarrier(const Stmt *Assignment, const Stmt *Read, const Stmt *Write,
                   StringRef Barrier, const FunctionText &In) {
  const auto *Op = dyn_cast<BinaryOperator>(Assignment);
  if (!Op || !Op->isAssignmentOp() || Op->getLHS() != Write ||
      !Op->getRHS()->getType()->isArithmeticType() ||
      !contains(Op->getRHS(), [&](const Stmt *Part) { return Part == Read; }) ||
      isAlsoHostFunction(In.Function))
    return withheld("read into a variable first, and write after the barrier");
  const CharSourceRange Whole = In.range(Op), Right = In.range(Op->getRHS());
  const std::optional<Token> End =
      Whole.isValid() && Op->getOperatorLoc().isFileID()
          ? Lexer::findNextToken(
                In.SM.getExpansionRange(Op->getEndLoc()).getEnd(), In.SM,
                In.Ctx.getLangOpts())
          : std::nullopt;
  if (!End || !End->is(tok::semi) || Right.isInvalid())
    return withheld("the barrier would be inside a macro");
  std::string Name = "loaded";
  while (In.Ctx.Idents.find(Name) != In.Ctx.Idents.end() &&
         (In.Ctx.Idents.get(Name).hasMacroDefinition() ||
          In.text(Whole).contains(Name)))
    Name += "_";
  const StringRef Left = In.text(
      CharSourceRange::getCharRange(Whole.getBegin(), Right.getBegin()));
  Fix Made{Advice::Barrier};
  Made.Edits = {FixItHint::CreateReplacement(
      CharSourceRange::getCharRange(Whole.getBegin(), End->getEndLoc()),
      formatv("{{ const auto {0} = {1}; {2}; {3}{0}; }", Name, In.text(Right),
              Barrier, Left)
          .str())};
  return Made;
}

} // namespace warplint
