// What a functor is given, where the table of launchers stands in for a kernel.
#include "engine/Interpreter.h"

using namespace clang;
using namespace llvm;

namespace warplint {

Value Interpreter::launchItem(const LaunchItem &Item,
                              const ParmVarDecl *Parameter, uint64_t Number) {
  Value V = Value::uniform(Number);
  V.Varying.Uses = RunTime;
  auto Explain = [&](StringRef Text) {
    V.Varying.Why =
        step(Step::Origin, Parameter->getLocation(), Parameter, nullptr, Text);
  };
  switch (Item.Is) {
  case LaunchItem::Uniform:
    break;
  case LaunchItem::Tuple:
    for (auto [Index, Part] : enumerate(Item.Parts))
      if (Index < TrackedElements)
        V.setMember(elementKey(Index),
                    launchItem(Part, Parameter, numberOf(Number, Index)));
    if (Item.Parts.size() > TrackedElements)
      V.absorb(launchItem({LaunchItem::Position}, Parameter, Number));
    break;
  case LaunchItem::Index: {
    // A block's share starts anywhere.
    Value Start = uniformRange(0, INT32_MAX - MaxBlockSize, Number);
    Start.Varying.Bits[Grid] = AllBits;
    Start.Varying.Uses = BlockIndex | RunTime;
    V = binary(BO_Add, Start, threadIndex(0), Int64);
    Explain("is the thread's index in the launch");
    break;
  }
  case LaunchItem::Position:
    V.Varying.Bits.fill(AllBits);
    V.Varying.DependsOn = Dependence::Index;
    V.Varying.Uses |= BlockIndex | WarpPlace;
    Explain("follows from the thread's index in the launch");
    break;
  case LaunchItem::Element:
  case LaunchItem::Adjacent:
    V.Varying.Bits.fill(AllBits);
    V.Varying.DependsOn = Dependence::Data;
    V.Varying.Uses |= WarpPlace;
    Explain("is each thread's own element");
  }
  return V;
}

void Interpreter::run(const FunctionDecl *Body,
                      const LaunchedFunctor &Functor) {
  begin(Body);
  Arguments Passed;
  // Each thread has a copy of the functor, as of a kernel's argument.
  if (takesThis(Body))
    Passed.push_back(addressOf(allocate(
        launchItem({LaunchItem::Uniform}, nullptr, site(Functor.Class)))));
  for (auto [Parameter, Item] :
       zip(Body->parameters(), Functor.itemsFor(Body->getNumParams()))) {
    const QualType Type = Parameter->getType();
    const QualType Given = Type.getNonReferenceType();
    const uint64_t Number = site(Parameter);
    Value V = launchItem(Item, Parameter, Number);
    if (!Given->isRecordType() && !Given->isPointerType())
      V = convertNumber(V.flatten(),
                        Item.Is == LaunchItem::Index ? Ctx->LongTy : Given,
                        Given);
    // What is not copied first stays in its array.
    if (Item.Is == LaunchItem::Adjacent && Type->isLValueReferenceType() &&
        !Given.isConstQualified()) {
      const Step *Why = V.Varying.Why;
      V = elementAddress(
          launchItem({LaunchItem::Uniform}, Parameter, numberOf(Number, '&')),
          launchItem({LaunchItem::Index}, Parameter, Number), sizeOf(Given));
      V.Varying.Why = Why;
    } else if (Type->isReferenceType()) {
      V = addressOf(allocate(std::move(V)));
    }
    Passed.push_back(std::move(V));
  }
  finish(std::move(Passed));
}

} // namespace warplint
