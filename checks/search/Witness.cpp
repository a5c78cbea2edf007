#include "search/Witness.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

StringRef Witness::verb() const {
  switch (Is) {
  case Event::Read:
  case Event::TransferOut:
    return "read";
  case Event::Atomic:
  case Event::CompareAndSwap:
    return "update";
  case Event::StorageStart:
  case Event::StorageEnd:
    return "use";
  default:
    return "write";
  }
}

/// Such as `tile[3][0]` or `state.count`, for a byte of \p Variable.
static std::string cellAt(const VarDecl *Variable, int64_t Offset) {
  const ASTContext &Ctx = Variable->getASTContext();
  std::string Name = Variable->getNameAsString();
  for (QualType Type = Variable->getType().getNonReferenceType();;) {
    const RecordDecl *Class = Type->getAsRecordDecl();
    if (const ArrayType *Array = Ctx.getAsArrayType(Type)) {
      Type = Array->getElementType();
      const int64_t Size = std::max<int64_t>(int64_t(bytesOf(Type, Ctx)), 1);
      const int64_t Index = divideFloorSigned(Offset, Size);
      Name += formatv("[{0}]", Index);
      Offset -= Index * Size;
      continue;
    }
    if (!Class || Class->isUnion() || isLibrary(Class))
      return Name;
    const auto Field = find_if(Class->fields(), [&](const FieldDecl *Part) {
      return Offset - Ctx.getFieldOffset(Part) / 8 <
             bytesOf(Part->getType(), Ctx);
    });
    if (Field == Class->field_end())
      return Name;
    if (!Field->isAnonymousStructOrUnion())
      Name += "." + Field->getNameAsString();
    Offset -= int64_t(Ctx.getFieldOffset(*Field) / 8);
    Type = Field->getType();
  }
}

/// \p Place as it is written, with the values of its indices. Empty unless it
/// is made of names, members and subscripts.
static std::string spellPlace(const Expr *Place, ArrayRef<Numbers> &Indices,
                              unsigned Thread, bool IsGlobal) {
  Place = Place->IgnoreParenImpCasts();
  auto Inner = [&](const Expr *Part) {
    return spellPlace(Part, Indices, Thread, IsGlobal);
  };
  if (const auto *Name = dyn_cast<DeclRefExpr>(Place))
    return Name->getDecl()->getNameAsString();
  if (const auto *Op = dyn_cast<UnaryOperator>(Place);
      Op && Op->getOpcode() == UO_Deref && variableOf(Op->getSubExpr()))
    return "*" + Inner(Op->getSubExpr());
  if (const auto *Member = dyn_cast<MemberExpr>(Place)) {
    std::string Own = Member->getMemberDecl()->getNameAsString();
    if (Member->isImplicitAccess())
      return Own;
    const std::string Object = Inner(Member->getBase());
    if (Object.empty() || Object.front() == '*')
      return "";
    return Own.empty() ? Object
                       : Object + (Member->isArrow() ? "->" : ".") + Own;
  }
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Place);
  const std::string Array = Subscript ? Inner(Subscript->getBase()) : "";
  if (Array.empty() || Array.front() == '*' || Indices.empty())
    return "";
  const int64_t Index = Indices.consume_front()[Thread];
  return Array + "[" +
         itostr(!IsGlobal && isUInt<32>(Index) ? int32_t(Index) : Index) + "]";
}

static std::string spellIndex(const Dimensions &Index, const Dimensions &Size) {
  if (Size[1] * Size[2] == 1)
    return itostr(Index[0]);
  return formatv("({0},{1}{2})", Index[0], Index[1],
                 Size[2] > 1 ? "," + itostr(Index[2]) : "");
}

std::string nameOf(const Region &Within, const LaunchSpace &Space) {
  if (Within.Variable)
    return Within.Variable->getNameAsString();
  const auto Part = find_if(Space.Scalars, [&](const ScalarPart &One) {
    return One.Where == Within.Argument;
  });
  return Part == Space.Scalars.end()
             ? Space.Root->getParamDecl(Within.Argument.first)
                   ->getNameAsString()
             : Part->Name;
}

int64_t elementBytes(const Region &Within, const Event &Step,
                     const LaunchSpace &Space) {
  const ASTContext &Ctx = Space.Root->getASTContext();
  const QualType Type = Within.Variable
                            ? Ctx.getBaseElementType(Within.Variable->getType())
                            : Space.Root->getParamDecl(Within.Argument.first)
                                  ->getType()
                                  ->getPointeeType();
  const int64_t Bytes = Type.isNull() ? 0 : int64_t(bytesOf(Type, Ctx));
  return Bytes ? Bytes : Step.Bytes;
}

/// By its place in its variable or buffer.
static std::string cellOf(const Trial &Made, const Event &Step,
                          int64_t Address) {
  const Location At = Location::of(Address);
  if (At.Space == MemorySpace::Shared)
    return cellAt(Made.Run.Variables[At.Object], At.Offset);
  const auto Buffer = Made.Run.Buffers.find(bufferOf(Address));
  if (Buffer == Made.Run.Buffers.end())
    return "a cell";
  const Region &Within = Buffer->second;
  const LaunchSpace &Space = *Made.Given.Space;
  return Within.Variable
             ? cellAt(Within.Variable, Address - Within.Start)
             : formatv("{0}[{1}]", nameOf(Within, Space),
                       divideFloorSigned(Address - Within.Start,
                                         elementBytes(Within, Step, Space)))
                   .str();
}

Witness witnessOf(const Trial &Made, const Event &Step, unsigned Thread,
                  int64_t Address, bool NamesBlock) {
  const auto [X, Y, Z] = Made.Given.Block;
  Witness Side{Step.Is, Step.At, Step.In,
               "thread " +
                   spellIndex({Thread % X, Thread / X % Y, Thread / X / Y},
                              Made.Given.Block)};
  Side.Seen = std::make_shared<Example>(
      Example{Made.Given.Space->shared_from_this(), Made.Given, Step.At,
              Step.In->Function, Address});
  if (NamesBlock) {
    // An axis that the kernel ignores, and no launch shows, is left out.
    Dimensions Grid = Made.Given.Grid;
    for (const unsigned Axis : {1, 2})
      if (!Made.Given.BlockIndex[Axis] &&
          !(Made.Run.Used & UsesBlockIndex << Axis) &&
          Made.Given.Space->unknownsOfGrid(Axis))
        Grid[Axis] = 1;
    Side.Thread += " of block " + spellIndex(Made.Given.BlockIndex, Grid);
  }
  auto ChoosesCell = [](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    return isa<CallExpr, AsmStmt, ArraySubscriptExpr>(S) ||
           (Name && (!isa<ParmVarDecl>(Name->getDecl()) ||
                     !Name->getDecl()->getType()->isReferenceType()));
  };
  ArrayRef<Numbers> Indices = Step.Indices;
  if (Side.In->Caller && !contains(Side.At, ChoosesCell))
    Side = Side.inCaller();
  else if (const auto *Place = dyn_cast<Expr>(Step.At))
    Side.Cell = spellPlace(Place, Indices, Thread, Step.IsGlobal);
  if (Side.Cell.empty())
    Side.Cell = cellOf(Made, Step, Address);
  return Side;
}

} // namespace warplint
