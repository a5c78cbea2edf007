// The sizes of the host's vectors and tensors.
#include "domain/Arithmetic.h"
#include "engine/Interpreter.h"

using namespace clang;
using namespace llvm;

namespace warplint {

/// One that the host has not been seen to make has a count that is not known.
Value Interpreter::countOf(const Value &Container) {
  if (const auto Known = Containers.find(Container.Number);
      Known != Containers.end())
    return Known->second.first;
  Value Count = Value::uniform(numberOf(StringRef("count"), Container.Number));
  Count.Known.narrow(0, INT64_MAX >> 16);
  Count.Varying = Value().Varying;
  Count.normalize();
  return Count;
}

std::optional<Value>
Interpreter::constructContainer(const CXXConstructExpr *Construct,
                                ArrayRef<Value> Passed) {
  if (!isContainer(Construct->getConstructor()->getParent()) || Passed.empty())
    return std::nullopt;
  const QualType First =
      Construct->getConstructor()->getParamDecl(0)->getType();
  Value Made =
      Value::uniform(numberOf(site(Construct), StringRef("container")));
  if (First->isIntegerType())
    Containers[Made.Number] = {Passed.front(), Construct};
  else if (Construct->getConstructor()->isCopyOrMoveConstructor())
    Containers[Made.Number] = {countOf(peek(Passed.front(), Construct)),
                               Construct};
  else
    return std::nullopt;
  return Made;
}

std::optional<Interpreter::Operand>
Interpreter::callContainer(const CallExpr *Call) {
  const auto [Does, Written] = containerCallOf(Call);
  if (Does == ContainerCall::None)
    return std::nullopt;
  const Value Address = lvalue(Written);
  // Other code may resize a vector that is not the function's own.
  const bool MayChange =
      !Address.pointsToLocal() &&
      libraryOf(Written->getType()->getAsCXXRecordDecl()) == "thrust";
  const Value Container = MayChange                 ? Value::uniform(site(Call))
                          : Address.pointsToLocal() ? peek(Address, Written)
                                                    : Address;
  const Value Count = countOf(Container);
  if (Does == ContainerCall::Count) {
    if (const auto *Named = dyn_cast_or_null<NamedDecl>(variableOf(Written));
        Named && Sizes[Count.Number].Name.empty())
      Sizes[Count.Number].Name = Named->getNameAsString() + "." +
                                 identifierOf(Call->getDirectCallee()).str() +
                                 "()";
    return Operand{Count};
  }
  if (Does == ContainerCall::Like) {
    const Value Made = Value::uniform(site(Call));
    Containers[Made.Number] = {Count, Call};
    return Operand{Made};
  }
  const Value Pointer =
      Value::uniform(numberOf(StringRef("data"), Container.Number));
  const auto Known = Containers.find(Container.Number);
  if (const uint64_t Bytes =
          Call->getType()->isPointerType()
              ? bytesOf(Call->getType()->getPointeeType(), *Ctx)
              : 0)
    announce(
        &Observer::onAllocation,
        Known == Containers.end() ? cast<Expr>(Call) : Known->second.second,
        Pointer, binary(BO_Mul, Count, Value::constant(int64_t(Bytes)), Int64));
  return Operand{Pointer};
}

} // namespace warplint
