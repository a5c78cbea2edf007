#include "launch/Arguments.h"
#include "model/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace warplint {

constexpr size_t MostScalars = 128;

Value ScalarPart::in(const Value &Parameter) const {
  Value Part = Parameter;
  for (const Key K : Path)
    Part = Part.member(K);
  return Part;
}

static Value replaced(Value Whole, ArrayRef<Key> Path, const Value &New) {
  if (Path.empty())
    return New;
  Whole.setMember(Path.front(),
                  replaced(Whole.member(Path.front()), Path.drop_front(), New));
  return Whole;
}

void ScalarPart::set(Value &Parameter, const Value &New) const {
  Parameter = replaced(std::move(Parameter), Path, New);
}

static void addScalars(QualType Type, const ScalarPart &Own,
                       const ASTContext &Ctx, std::vector<ScalarPart> &All) {
  if (All.size() == MostScalars || Type->isDependentType() ||
      !bytesOf(Type, Ctx))
    return;
  auto Descend = [&](QualType Part, int64_t Offset, Key K, const Twine &Name) {
    ScalarPart Inner = Own;
    Inner.Where.second += Offset;
    Inner.Path.push_back(K);
    Inner.Name += Name.str();
    addScalars(Part, Inner, Ctx, All);
  };
  if (Type->isPointerType()) {
    All.push_back(Own);
  } else if (Type->isIntegralOrEnumerationType()) {
    if (const unsigned Width = Ctx.getIntWidth(Type); Width <= 64)
      All.emplace_back(Own).Type = {Width,
                                    Type->isSignedIntegerOrEnumerationType()};
  } else if (const auto *Array = Ctx.getAsConstantArrayType(Type)) {
    const QualType Element = Array->getElementType();
    for (int64_t I = 0; I < std::min(Array->getSExtSize(), TrackedElements);
         ++I)
      Descend(Element, I * int64_t(bytesOf(Element, Ctx)), elementKey(I),
              "[" + Twine(I) + "]");
  } else if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
             Class && !Class->isUnion() && !Class->isInvalidDecl()) {
    const ASTRecordLayout &Layout = Ctx.getASTRecordLayout(Class);
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (const auto *Parent = Base.getType()->getAsCXXRecordDecl();
          Parent && !Base.isVirtual()) {
        ScalarPart Inner = Own;
        Inner.Where.second += Layout.getBaseClassOffset(Parent).getQuantity();
        addScalars(Base.getType(), Inner, Ctx, All);
      }
    for (const FieldDecl *Field : Class->fields())
      if (!Field->isBitField() && !Field->getType()->isReferenceType())
        Descend(Field->getType(),
                int64_t(Layout.getFieldOffset(Field->getFieldIndex())) /
                    CHAR_BIT,
                fieldKey(Field),
                Field->getName().empty() ? "" : "." + Field->getName().str());
  }
}

std::vector<ScalarPart> scalarsOf(const FunctionDecl *F) {
  std::vector<ScalarPart> All;
  for (auto [Index, Parameter] : enumerate(F->parameters()))
    addScalars(Parameter->getType().getNonReferenceType(),
               {Slot(Index, 0), {}, {}, Parameter->getNameAsString()},
               F->getASTContext(), All);
  return All;
}

std::string symbolOf(const FunctionDecl *F) {
  std::string Symbol = F->getNameAsString() + " ";
  raw_string_ostream Out(Symbol);
  PrintingPolicy Policy = F->getASTContext().getPrintingPolicy();
  Policy.PrintAsCanonical = true;
  F->getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  F->getType().getCanonicalType().print(Out, Policy);
  return Symbol;
}

} // namespace warplint
