// Merges functions that differ only in signs into one formula with factors.
#include "fixes/Chain.h"
#include "model/DeviceCode.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint {
namespace {

class SignMerger {
public:
  explicit SignMerger(const ASTContext &Ctx) : Ctx(Ctx) {}

  /// One formula for all of \p Forms, each negated as \p Negative says.
  std::optional<std::string> merge(ArrayRef<const Expr *> Forms,
                                   SmallVector<bool> Negative) {
    SmallVector<const Expr *> Plain;
    for (auto [Form, Sign] : zip(Forms, Negative))
      Plain.push_back(strip(Form, Sign));
    std::string Prefix = Negative.front() ? "-" : "";
    if (!all_equal(Negative)) {
      Prefix = "s" + utostr(Factors.size()) + " * ";
      Factors.push_back(Negative);
    }
    std::optional<std::string> Text = mergeUnsigned(Plain);
    const auto *Op = dyn_cast<BinaryOperator>(Plain.front());
    if (Text && Op && Op->isAdditiveOp() && InProduct)
      Text = "(" + *Text + ")";
    return Text ? std::optional(Prefix + *Text) : std::nullopt;
  }

  std::vector<SmallVector<bool>> Factors;

private:
  /// Drops signs and the choices that a template's argument makes.
  const Expr *strip(const Expr *E, bool &Negative) const {
    auto [Inner, Minus] = withoutSign(E);
    Negative ^= Minus;
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Inner))
      if (auto Taken = constantValue(Choice->getCond(), Ctx))
        return strip(*Taken != 0 ? Choice->getTrueExpr()
                                 : Choice->getFalseExpr(),
                     Negative);
    return Inner;
  }

  std::optional<std::string> mergeUnsigned(ArrayRef<const Expr *> Forms) {
    const auto *First = dyn_cast<BinaryOperator>(Forms.front());
    if (!First || !(First->isAdditiveOp() || First->getOpcode() == BO_Mul)) {
      if (!all_of(Forms, [&](const Expr *E) {
            return sameExpression(E, Forms.front(), Ctx);
          }))
        return std::nullopt;
      std::string Text;
      raw_string_ostream Out(Text);
      Forms.front()->printPretty(Out, nullptr, Ctx.getPrintingPolicy());
      return First ? "(" + Text + ")" : Text;
    }
    SmallVector<const Expr *> Left, Right;
    SmallVector<bool> Subtracts;
    for (const Expr *E : Forms) {
      const auto *Op = dyn_cast<BinaryOperator>(E);
      if (!Op || (First->isAdditiveOp() ? !Op->isAdditiveOp()
                                        : Op->getOpcode() != BO_Mul))
        return std::nullopt;
      Left.push_back(Op->getLHS());
      Right.push_back(Op->getRHS());
      Subtracts.push_back(Op->getOpcode() == BO_Sub);
    }
    const bool Outer = std::exchange(InProduct, !First->isAdditiveOp());
    auto A = merge(Left, SmallVector<bool>(Forms.size()));
    InProduct = true;
    auto B = merge(Right, Subtracts);
    InProduct = Outer;
    if (!A || !B)
      return std::nullopt;
    return *A + (First->isAdditiveOp() ? " + " : " * ") + *B;
  }

  const ASTContext &Ctx;
  /// Whether a sum needs parentheses here.
  bool InProduct = false;
};

} // namespace

std::optional<std::string>
signsAsData(ArrayRef<const FunctionDecl *> Functions) {
  constexpr size_t Shown = 4;
  SmallVector<const Expr *> Forms;
  for (const FunctionDecl *F : Functions) {
    const FunctionDecl *Definition = userDefinition(F);
    const auto *Body =
        Definition ? dyn_cast<CompoundStmt>(Definition->getBody()) : nullptr;
    const auto *Return = Body && Body->size() == 1
                             ? dyn_cast<ReturnStmt>(Body->body_front())
                             : nullptr;
    if (!Return || !Return->getRetValue())
      return std::nullopt;
    Forms.push_back(Return->getRetValue());
  }
  if (Forms.size() < 2)
    return std::nullopt;
  SignMerger Merger(Functions.front()->getASTContext());
  auto Formula = Merger.merge(Forms, SmallVector<bool>(Forms.size()));
  if (!Formula || Merger.Factors.empty())
    return std::nullopt;

  std::string Text = "'" + *Formula + "'";
  for (auto [Index, Signs] : enumerate(Merger.Factors)) {
    Text += (Index ? ", s" : ", with s") + utostr(Index) + " = {";
    for (auto [Target, Negative] : enumerate(ArrayRef(Signs).take_front(Shown)))
      Text += std::string(Target ? ", " : "") + (Negative ? "-1" : "1");
    Text += Signs.size() > Shown ? ", ...}" : "}";
  }
  return Text;
}

} // namespace warplint
