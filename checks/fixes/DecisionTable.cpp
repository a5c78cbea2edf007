// Writes a decision as a table and a lookup.
#include "fixes/Decision.h"
#include "fixes/Fusion.h"
#include "fixes/Rewrite.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace llvm;

namespace warplint {

constexpr int64_t MostEntries = 256, EntriesInLine = 8;

class Decision::Writer {
public:
  Writer(const Decision &Found, const FunctionText &In, EffectFinder &Effects,
         UseIndex &Uses)
      : Found(Found), In(In), Effects(Effects), Uses(Uses),
        Obstacle(Found.Obstacle) {}

  Fix write(StringRef Name) {
    if (!indexByBits())
      indexByRange();
    const auto *Root = dyn_cast<Expr>(Found.Parts.front());
    const Stmt *Statement = Found.Parts.front();
    while (Root &&
           isa_and_nonnull<Expr, DeclStmt, ReturnStmt>(In.parent(Statement)))
      Statement = In.parent(Statement);
    const CharSourceRange Whole = wholeRange();
    const SourceLocation Start = In.range(Statement).getBegin();
    if (Whole.isInvalid() || Start.isInvalid() ||
        Found.Parts.front()->getEndLoc().isMacroID())
      return Fix::withheld(Advice::ChoiceTable, InsideMacro);
    checkMeaning(Statement);
    const std::string Table = declaration(Name, Start);
    std::string Lookup = formatv("{0}[{1}]", Name, Index);
    if (!Root)
      Lookup = formatv("{0}{1} {2};", Guard,
                       Found.Target ? operand(Found.Target) + " =" : "return",
                       Lookup);
    if (!Obstacle.empty())
      return Fix::withheld(Advice::ChoiceTable, Obstacle);

    Rewrite Out(In, Found.Parts.front(), Whole);
    const bool StartsStatement = Start == Whole.getBegin();
    Fix Made = (Out << (StartsStatement ? Table + Lookup : Lookup))
                   .finish(Advice::ChoiceTable);
    if (!Made.isWithheld() && !StartsStatement)
      Made.Edits.insert(Made.Edits.begin(),
                        FixItHint::CreateInsertion(Start, Table));
    Made.Given.Subjects.assign(Found.Parts.begin(), Found.Parts.end());
    // A macro in an arm decides the type, and one in a test the index.
    append_range(Made.Given.Values, Found.Arms);
    Made.Given.DeclaresStatic = true;
    if (Root           ? mayBeFused(Root, In.Function, Uses)
        : Found.Target ? mayBeFusedAfterStore(Found.Target, In.Function, Uses)
                       : mayBeFusedByCallers(In.Function, Uses))
      Made.Differs |= InFusion;
    return Made;
  }

private:
  void abandon(StringRef Why) { Obstacle = Obstacle.empty() ? Why : Obstacle; }

  /// Null if no arm is taken.
  const Expr *armFor(int64_t Selected, bool ByBits) {
    if (const auto *Root = dyn_cast<Expr>(Found.Parts.front()))
      return Found.armOf(Root, Selected, ByBits);
    Outcome So;
    Found.run(Found.Parts, Selected, ByBits, So);
    TestsAgain |= So.TestedAgain;
    return So.Arm;
  }

  std::string operand(const Expr *E) {
    const StringRef Text = In.text(In.range(bare(E)));
    if (Text.empty())
      abandon(InsideMacro);
    return isa<BinaryOperator, AbstractConditionalOperator,
               CXXOperatorCallExpr>(bare(E))
               ? ("(" + Text + ")").str()
               : Text.str();
  }

  bool indexByBits() {
    uint64_t Bits = 0;
    for (const Test &One : make_second_range(Found.Tests))
      Bits |= One.Left.Mask << One.Left.Shift;
    const unsigned Shift = Bits ? countr_zero(Bits) : 0;
    const uint64_t Mask = Bits >> Shift;
    if (!Found.SharesSource ||
        Mask >= std::min<uint64_t>(MostEntries, 4 * Found.Arms.size()))
      return false;
    for (uint64_t Entry = 0; Entry <= Mask; ++Entry)
      Entries.push_back(armFor(int64_t(Entry << Shift), true));
    if (is_contained(Entries, nullptr)) {
      Entries.clear();
      return false;
    }
    Selector = Found.First->Source;
    Index = Shift
                ? formatv("({0} >> {1}) & {2}", operand(Selector), Shift, Mask)
                      .str()
                : formatv("{0} & {1}", operand(Selector), Mask).str();
    return true;
  }

  void indexByRange() {
    Selector = Found.First->Whole;
    int64_t Lo = INT64_MAX, Hi = INT64_MIN;
    for (const Test &One : make_second_range(Found.Tests)) {
      Lo = std::min(Lo, One.Constant);
      Hi = std::max(Hi, One.Constant);
    }
    if (!Found.SharesWhole || Hi - Lo >= MostEntries)
      return abandon("the table would be large");
    const bool Unsigned = Selector->getType()->isUnsignedIntegerType();
    const Expr *Above = armFor(Hi + 1, false);
    if (Unsigned && Lo == 1 && armFor(0, false))
      Lo = 0;
    const bool HasBelow = !Unsigned || Lo > 0;
    const Expr *Below = HasBelow ? armFor(Lo - 1, false) : Above;
    Hi -= Hi > Lo && armFor(Hi, false) == Above;
    for (int64_t Selected = Lo; Selected <= Hi; ++Selected)
      Entries.push_back(armFor(Selected, false));

    const std::string Own = operand(Selector);
    auto From = [&](int64_t First) {
      return !First ? Own
                    : formatv("{0} {1} {2}", Own, First > 0 ? "-" : "+",
                              std::abs(First))
                          .str();
    };
    std::string Inside = formatv("{0} <= {1}", Own, Hi);
    if (HasBelow)
      Inside = formatv("{0} >= {1} && {2}", Own, Lo, Inside);
    if (!Below && !Above) {
      Guard = "if (" + Inside + ") ";
      Index = From(Lo);
    } else if (Below == Above) {
      Index = formatv("{0} ? {1} : {2}", Inside, From(Lo), Entries.size());
      Entries.push_back(Above);
    } else {
      Index = formatv("{0} < {1} ? 0 : {0} > {2} ? {3} : {4}", Own, Lo, Hi,
                      Entries.size() + 1, From(Lo - 1));
      Entries.insert(Entries.begin(), Below);
      Entries.push_back(Above);
    }
    if (is_contained(Entries, nullptr))
      abandon("some values between those that are tested take no arm");
  }

  void checkMeaning(const Stmt *Statement) {
    const Expr *Target = Found.Target;
    if (!isa_and_nonnull<CompoundStmt>(In.parent(Statement)) ||
        In.mustStayConstexpr())
      abandon("a static table cannot be declared before this statement");
    if (!Found.Type->getAs<BuiltinType>() || Found.Type->isBooleanType())
      abandon("the constants are no plain numbers");
    if (const auto *Root = dyn_cast<Expr>(Found.Parts.front());
        Root && !isa_and_nonnull<ImplicitCastExpr, BinaryOperator, CallExpr,
                                 ReturnStmt, ExplicitCastExpr, UnaryOperator,
                                 ArraySubscriptExpr, DeclStmt>(In.user(Root)))
      abandon("an element of a table could be used in another way here");
    if (Effects.hasEffects(Selector) ||
        (Target && Effects.hasEffects(Target)) ||
        (Target && TestsAgain && Target->getType().isVolatileQualified()))
      abandon("an operand has a side effect");
    if (Target && TestsAgain &&
        (!variableOf(Target) || !isLocalObject(Target) ||
         isSeenBySelector(cast<ValueDecl>(variableOf(Target)))))
      abandon("an assignment can change what a later test sees");
  }

  /// By its name, or through a reference, a pointer or a capture.
  bool isSeenBySelector(const ValueDecl *Assigned) {
    return !isa<VarDecl>(Assigned) || Assigned->getType()->isReferenceType() ||
           Uses.hasUnseenUses(Assigned) ||
           any_of(Uses.of(Assigned), [&](const NameUse &One) {
             return Uses.kindOf(One) > ElementUse::Assigned ||
                    One.Name->refersToEnclosingVariableOrCapture() ||
                    contains(Selector,
                             [&](const Stmt *S) { return S == One.Name; });
           });
  }

  /// The type of the constants, as the author names it.
  std::string typeName() {
    const Stmt *First = Found.Parts.front();
    const DeclaratorDecl *Holder = isa<Expr>(First) ? nullptr : In.Function;
    QualType Type = Holder ? In.Function->getReturnType() : Found.Type;
    if (Found.Target) {
      const Expr *Whole = bare(arrayOf(Found.Target));
      const auto *Member = dyn_cast<MemberExpr>(Whole);
      Holder = dyn_cast_or_null<DeclaratorDecl>(Member ? Member->getMemberDecl()
                                                       : variableOf(Whole));
      Type = Found.Target->getType();
    }
    const std::string Name =
        In.spell(Type, Holder ? Holder->getTypeSourceInfo() : nullptr,
                 First->getBeginLoc());
    // A long literal such as 0x100000000 is a long long on Windows.
    if (Name.empty() || !In.Ctx.hasSameUnqualifiedType(Type, Found.Type) ||
        (!Holder && is_contained({"long", "unsigned long"}, Name)))
      abandon("the constants' type has no name here that suits all builds");
    return Name;
  }

  /// In braces, a constant must fit its type.
  std::string entry(const Expr *Arm, StringRef TypeName) {
    const Expr *Written = bare(Arm);
    if (!isPlainConstant(Written, In.Ctx) ||
        contains(Written, [](const Stmt *S) { return isa<DeclRefExpr>(S); }))
      abandon("an arm is more than arithmetic on literals");
    const double Value = constantValue(Written, In.Ctx).value_or(0);
    const QualType From = Written->getType();
    const bool Fits =
        In.Ctx.hasSameUnqualifiedType(From, Found.Type) ||
        (Found.Type->isFloatingType()
             ? std::abs(Value) < (From->isFloatingType() ? 1e38 : 1 << 24)
             : From->isIntegerType() && std::abs(Value) <= INT32_MAX &&
                   (Found.Type->isSignedIntegerType()
                        ? isIntN(In.Ctx.getIntWidth(Found.Type), int64_t(Value))
                        : Value >= 0 && isUIntN(In.Ctx.getIntWidth(Found.Type),
                                                uint64_t(Value))));
    const std::string Text = operand(Written);
    return Fits ? Text : formatv("({0}){1}", TypeName, Text).str();
  }

  std::string declaration(StringRef Name, SourceLocation Start) {
    const std::string Break =
        (In.SM.getBufferData(In.SM.getFileID(Start)).detectEOL() +
         Lexer::getIndentationForLine(Start, In.SM))
            .str();
    const std::string TypeName = typeName();
    std::string Text = formatv("static const {0} {1}[{2}] = {{", TypeName, Name,
                               Entries.size());
    for (auto [Position, Arm] : enumerate(Entries)) {
      Text += Position ? "," : "";
      Text += Position % EntriesInLine ? " " : Break + "    ";
      Text += Arm ? entry(Arm, TypeName) : "";
    }
    return Text + "};" + Break;
  }

  CharSourceRange wholeRange() const {
    CharSourceRange Whole = In.range(Found.Parts.front());
    const CharSourceRange Last = In.range(Found.Parts.back());
    if (Whole.isInvalid() || Last.isInvalid())
      return {};
    Whole.setEnd(Last.getEnd());
    if (isa<Expr>(Found.Parts.front()))
      return Whole;
    const Lexemes Words = lexemesIn(Whole, In.Ctx);
    if (Words.back().is(tok::r_brace, tok::semi))
      return Whole;
    Token Next;
    if (Lexer::getRawToken(Whole.getEnd(), Next, In.SM, In.Ctx.getLangOpts(),
                           /*IgnoreWhiteSpace=*/true) ||
        Next.isNot(tok::semi))
      return {};
    Whole.setEnd(Next.getEndLoc());
    return Whole;
  }

  const Decision &Found;
  const FunctionText &In;
  EffectFinder &Effects;
  UseIndex &Uses;
  StringRef Obstacle;
  const Expr *Selector = nullptr;
  std::vector<const Expr *> Entries;
  std::string Index, Guard;
  bool TestsAgain = false;
};

Fix Decision::writeTable(StringRef Name, const FunctionText &In,
                         EffectFinder &Effects, UseIndex &Uses) const {
  return Writer(*this, In, Effects, Uses).write(Name);
}

} // namespace warplint
