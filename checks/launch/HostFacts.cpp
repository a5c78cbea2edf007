#include "launch/HostFacts.h"
#include "launch/Arguments.h"
#include "model/DeviceCode.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;
using namespace llvm;

namespace warplint {

bool isExported(const FunctionDecl *F) {
  return F->isExternallyVisible() && !F->isInlined() && !F->isMain() &&
         F->getIdentifier() && !F->isDependentContext() &&
         F->getTemplateSpecializationKind() != TSK_ImplicitInstantiation;
}

/// Turns the values at one launch into quantities.
class HostFacts::Builder {
public:
  Builder(const HostFacts &Facts, const State &Now) : Facts(Facts), Now(Now) {
    // Two reads of one place count as one value, as in
    // `if (shape[1] > 3) return; k<<<...>>>(shape[1])`.
    Now.Here.Tested.forEach([&](const Value &V) {
      ValueRange &Own = Tested[V.recipe()];
      Own.narrow(V.Known.Lo, V.Known.Hi);
      Own.Zero |= maskTrailingOnes<uint64_t>(V.Known.alignment());
    });
  }

  /// Zero if it is no number.
  unsigned of(const Value &Whole, IntType Type) {
    if (const auto Constant = Whole.asConstant())
      return Made.constant(*Constant);
    if (Whole.Members || Whole.Pointees || !Type)
      return 0;
    const LaneForm Form = Whole.form();
    // A form that may have wrapped gives only the low 32 bits.
    if (!Form.Exact && Type.Width > 32 && !Whole.Known.fits(Int32) &&
        !Whole.Known.fits(UInt32))
      return Made.add({Whole.Known});
    const unsigned Position = of(Form, Form.Exact || Type.Width == 32 ? Type
                                       : Whole.Known.fits(Int32)      ? Int32
                                                                      : UInt32);
    if (Form.Exact || !Form.asSymbol()) {
      ValueRange Known = Now.Here.Divisible.factor(Whole).Known;
      Known.IsIndex = false;
      narrow(Position, Whole.recipe(), Known);
    }
    return Position;
  }

  /// Notes where \p Pointer stands in its buffer, and returns the allocation
  /// of that; null if it is not seen.
  const Expr *addBuffer(Slot Where, const Value &Pointer) {
    const LaneForm Form = Pointer.form();
    for (const Term &T : Form.terms()) {
      const auto Found = T.Symbols.size() == 1 && T.Factor.asConstant() == 1
                             ? Facts.Allocations.find(T.Symbols[0].Number)
                             : Facts.Allocations.end();
      if (Found == Facts.Allocations.end())
        continue;
      const LaneForm Offset = Form.filter(
          [&](const Term &Other) { return !Other.mentions(Found->first); });
      const auto &[Bytes, Call] = Found->second;
      const std::optional<LaneForm> Rest = Bytes.form().minus(Offset);
      const unsigned Extent = Offset.terms().empty() ? of(Bytes, Int64)
                              : Rest && Rest->Exact  ? of(*Rest, Int64)
                                                     : 0;
      if (!Extent)
        break;
      Made.Extents[Where] = Extent;
      Made.Offsets[Where] =
          Offset.terms().empty() ? Made.constant(0) : of(Offset, Int64);
      return Call;
    }
    return nullptr;
  }

  Contract Made{Contract::Seen};

private:
  /// A deeper quantity is an unknown.
  static constexpr size_t MostQuantities = 400;

  unsigned operation(BinaryOperatorKind Op, unsigned Left, unsigned Right,
                     IntType Type) {
    return Made.add({{}, Op, Left, Right, Type});
  }

  void narrow(unsigned Position, uint64_t Recipe, const ValueRange &Known) {
    Quantity &Own = Made.Quantities[Position];
    if (Own.Known.isConstant())
      return;
    Own.Known.meet(Known);
    if (const auto Found = Tested.find(Recipe); Found != Tested.end()) {
      Own.Known.meet(Found->second);
      Own.IsFromTest = Own.Known.isConstant();
    }
  }

  /// With the constant last.
  SmallVector<Term, 2> termsInOrder(const LaneForm &Form) const {
    auto IsEarlier = [&](const Symbol &A, const Symbol &B) {
      auto RankOf = [&](const Symbol &S) {
        const auto Found = Facts.Ranks.find(S.Number);
        return std::tuple(Found == Facts.Ranks.end() ? SIZE_MAX : Found->second,
                          S.Lo, S.Hi);
      };
      return RankOf(A) < RankOf(B);
    };
    SmallVector<Term, 2> Terms(Form.terms());
    for (Term &T : Terms)
      sort(T.Symbols, IsEarlier);
    sort(Terms, [&](const Term &A, const Term &B) {
      if (A.Symbols.empty() || B.Symbols.empty())
        return !A.Symbols.empty();
      return std::lexicographical_compare(A.Symbols.begin(), A.Symbols.end(),
                                          B.Symbols.begin(), B.Symbols.end(),
                                          IsEarlier);
    });
    return Terms;
  }

  unsigned of(const LaneForm &Form, IntType Type) {
    if (const auto Constant = Form.asConstant())
      return Made.constant(*Constant);
    if (const Symbol *Alone = Form.asSymbol())
      return of(*Alone);
    const uint64_t Identity = numberOf(Form.number(), Type.Width, Type.Signed);
    if (const auto Old = Known.find(Identity); Old != Known.end())
      return Old->second;
    unsigned Sum = 0;
    for (const Term &T : termsInOrder(Form)) {
      const std::optional<int64_t> Factor = T.Factor.asConstant();
      unsigned Product = Factor ? 0 : Made.add({});
      for (const Symbol &S : T.Symbols)
        Product = Product ? operation(BO_Mul, Product, of(S), Type) : of(S);
      if (!Product)
        Product = Made.constant(*Factor);
      else if (Factor && *Factor != 1)
        Product = operation(BO_Mul, Product, Made.constant(*Factor), Type);
      Sum = Sum ? operation(BO_Add, Sum, Product, Type) : Product;
    }
    narrow(Sum, Form.recipe(), {});
    return Known[Identity] = Sum;
  }

  unsigned of(const Symbol &S) {
    if (const auto Old = Known.find(S.Number); Old != Known.end())
      return Old->second;
    Quantity New;
    Value Alone = Value::uniform(S.Number);
    const LaneForm Product = Now.Here.Divisible.factor(Alone).form();
    if (S.From && S.From->IsExact && Made.Quantities.size() < MostQuantities) {
      New.Op = S.From->Op;
      New.Type = S.From->Type;
      New.Left = of(S.From->Left, New.Type);
      New.Right = of(S.From->Right, New.Type);
    } else if (const int64_t Step = Product.commonFactor().Factor[0];
               Step > 1 && !isPowerOf2_64(Step)) {
      New.Op = BO_Mul;
      New.Left = Made.add({{0, 0, S.Lo / Step, S.Hi / Step}});
      New.Right = Made.constant(Step);
    }
    // As in `fast ? 64 : 128`, or a loop over sizes.
    New.ReachesBound = S.From && !S.From->IsExact &&
                       S.From->Left.asConstant() && S.Hi < INT32_MAX;
    if (const auto Size = Now.Sizes.find(S.Number); Size != Now.Sizes.end()) {
      New.Name = Size->second.Name;
      New.ReachesBound |= Size->second.IsLarge;
    }
    if (const auto Own = Facts.Parameters.find(S.Number);
        Own != Facts.Parameters.end())
      std::tie(New.Parameter, New.Name) = Own->second;
    const unsigned Position = Known[S.Number] = Made.add(std::move(New));
    const unsigned Zeros = std::max<unsigned>(S.Alignment, Product.alignment());
    narrow(Position, S.Recipe,
           {maskTrailingOnes<uint64_t>(Zeros), 0, S.Lo, S.Hi});
    return Position;
  }

  const HostFacts &Facts;
  const State &Now;
  /// By recipe.
  std::unordered_map<uint64_t, ValueRange> Tested;
  /// By number.
  std::unordered_map<uint64_t, unsigned> Known;
};

void HostFacts::onStart(const State &Now, ArrayRef<Value> Passed) {
  ++Runs;
  Parameters.clear();
  Allocations.clear();
  Ranks.clear();
  for (const ScalarPart &Part : scalarsOf(Now.Root))
    if (Part.Type)
      Parameters[Part.in(Passed[Part.Where.first]).Number] = {Part.Where,
                                                              Part.Name};
}

void HostFacts::onEnter(const State &Now) {
  Entered.insert(Now.Stack.back().Function);
}

void HostFacts::onValue(const State &, const Expr *, const Value &V) {
  if (V.Form) {
    for (const Term &T : V.Form->terms())
      for (const Symbol &S : T.Symbols)
        Ranks.try_emplace(S.Number, Ranks.size());
  } else if (!V.Known.isConstant() && !V.Members && !V.Pointees) {
    Ranks.try_emplace(V.Number, Ranks.size());
  }
}

void HostFacts::onAllocation(const State &, const Expr *Call,
                             const Value &Pointer, const Value &Bytes) {
  Allocations.insert_or_assign(Pointer.Number, std::pair(Bytes, Call));
}

void HostFacts::onEscape(const State &, const FunctionDecl *Kernel) {
  Escaped.insert(Kernel->getDefinition());
}

void HostFacts::onLaunch(const State &Now, const LaunchEvent &Event) {
  auto Reach = [&](const Expr *E) {
    E = E->IgnoreParenCasts();
    const auto *Address = dyn_cast<UnaryOperator>(E);
    Reached.insert(Address ? Address->getSubExpr()->IgnoreParens() : E);
  };
  Reach(Event.Call->getCallee());
  if (classifyRuntimeCall(Event.Call) != RuntimeCall::Other)
    for_each(Event.Call->arguments(), Reach);
  for (const Place &P : Event.Callee.places()) {
    if (P.Where != Place::Function)
      continue;
    const auto *Callee = cast<FunctionDecl>(P.Decl);
    if (Callee->getDefinition())
      Callee = Callee->getDefinition();
    if (const auto *Name = dyn_cast<DeclRefExpr>(
            Event.Call->getCallee()->IgnoreParenImpCasts());
        !Name || !declaresSameEntity(Name->getDecl(), Callee))
      Followed.insert(Callee);
    Builder Build(*this, Now);
    Contract &Made = Build.Made;
    for (auto [Which, Size] : enumerate(Event.Sizes))
      Made.Sizes[Which] =
          Build.of(Size, Which == Contract::SharedBytes ? Int64 : UInt32);
    std::map<Slot, const Expr *> Buffers;
    std::unordered_map<uint64_t, size_t> Pointers;
    const std::vector<ScalarPart> Parts = scalarsOf(Callee);
    for (auto [Index, Part] : enumerate(Parts)) {
      if (Part.Where.first >= Event.Arguments.size())
        break;
      const Value Own = Part.in(Event.Arguments[Part.Where.first]);
      if (!Part.Type && Own.asConstant() != 0) {
        if (const Expr *Allocation = Build.addBuffer(Part.Where, Own))
          Buffers[Part.Where] = Allocation;
        if (const auto [First, IsNew] = Pointers.try_emplace(Own.Number, Index);
            !IsNew)
          Made.Aliases[Part.Where] = Made.constant(int64_t(First->second));
      } else if (const unsigned Position = Build.of(Own, Part.Type)) {
        Made.Arguments[Part.Where] = Position;
      }
    }
    // The tests on the way may contradict each other.
    if (!Made.propagate())
      continue;
    Made.Callee = symbolOf(Callee);
    if (isExported(Now.Root) && !isKernel(Now.Root) && !Parameters.empty())
      Made.Entry = symbolOf(Now.Root);
    Launches.insert_or_assign(
        {Callee, numberOf(Event.Call, Now.Stack.back().Context, Runs) >> 1},
        Launch{Callee, std::move(Made), Event.Call, Now.Stack.back().Function,
               std::move(Buffers)});
  }
}

} // namespace warplint
