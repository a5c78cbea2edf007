#include "fixes/Idiom.h"
#include <cmath>

using namespace clang;
using namespace llvm;

namespace warplint {

using Values = ArrayRef<double>;

const Expr *Idiom::subject() const {
  for (unsigned I = 0; I < Roles.size(); ++I)
    if (!role(I).Constant)
      return role(I).E;
  return role(0).E;
}

/// Tries \p Other, and on a match fills in \p Found.
static bool matches(Idiom &Found, Idiom::Kind What, ArrayRef<unsigned> Roles,
                    Formula::Candidate Other,
                    function_ref<bool(Values)> Crossed = {}) {
  std::optional<Changes> Differs = Found.Shape.compare(Other, Crossed);
  if (!Differs)
    return false;
  Found.What = What;
  Found.Roles.assign(Roles.begin(), Roles.end());
  Found.Differs = *Differs;
  return true;
}

static bool matchSign(Idiom &Found) {
  const auto &Operands = Found.Shape.Operands;
  // The sign comes from what is compared with zero.
  if (none_of(Operands, [](const auto &O) { return O.Constant == 0; }))
    return false;
  const auto Variables =
      count_if(Operands, [](const auto &O) { return !O.Constant; });
  for (unsigned X = 0; X < Operands.size(); ++X)
    for (double Factor : {1., -1.}) {
      if (Operands[X].Constant)
        continue;
      Found.Negated = Factor < 0;
      if (Variables == 1 &&
          matches(Found, Idiom::Abs, {X}, [&](const FloatModel &On, Values V) {
            return Factor * std::fabs(On.flush(V[X]));
          }))
        return true;
      for (unsigned M = 0; M < Operands.size(); ++M) {
        const bool Fixed = Operands[M].Constant.has_value();
        if (M == X || Operands[M].Constant.value_or(1) <= 0 ||
            Variables != 2 - Fixed)
          continue;
        auto Copy = [&](const FloatModel &, Values V) {
          return std::copysign(V[M], Factor * V[X]);
        };
        if (matches(Found, Fixed ? Idiom::Sign : Idiom::SignTransfer, {X, M},
                    Copy) ||
            (Fixed && matches(Found, Idiom::ThreeWaySign, {X, M},
                              [&](const FloatModel &On, Values V) {
                                return On.flush(V[X]) == 0 ? 0 : Copy(On, V);
                              })))
          return true;
      }
    }
  Found.Negated = false;
  return false;
}

static bool matchMinMax(Idiom &Found) {
  auto All = to_vector<3>(seq<unsigned>(Found.Shape.Operands.size()));
  if ((All.size() != 2 && All.size() != 3) ||
      count_if(Found.Shape.Operands, [](auto &O) { return O.Constant; }) > 1)
    return false;
  return any_of(std::array{false, true}, [&](bool IsMax) {
    return matches(Found, IsMax ? Idiom::Max : Idiom::Min, All,
                   [&](const FloatModel &On, Values V) {
                     double Result = V.front();
                     for (double X : V.drop_front())
                       Result = On.minOrMax(IsMax, Result, X);
                     return Result;
                   });
  });
}

static bool matchClamp(Idiom &Found) {
  const auto &Operands = Found.Shape.Operands;
  if (Operands.size() != 3)
    return false;
  // Of the ways to write it, take the one that changes least.
  std::optional<Idiom> Best;
  std::array<unsigned, 3> Order{0, 1, 2};
  do {
    auto [X, Low, High] = Order;
    if (Operands[X].Constant ||
        (Operands[Low].Constant && Operands[High].Constant &&
         Operands[Low].Constant >= Operands[High].Constant))
      continue;
    for (bool UpperFirst : {false, true}) {
      Found.UpperFirst = UpperFirst;
      auto Clamp = [&, X = X, Low = Low, High = High](const FloatModel &On,
                                                      Values V) {
        double First =
            On.minOrMax(!UpperFirst, V[X], V[UpperFirst ? High : Low]);
        return On.minOrMax(UpperFirst, First, V[UpperFirst ? Low : High]);
      };
      if (matches(Found, Idiom::Clamp, Order, Clamp,
                  [Low = Low, High = High](Values V) {
                    return V[Low] > V[High];
                  }) &&
          (!Best || popcount(Found.Differs) < popcount(Best->Differs)))
        Best = Found;
    }
  } while (std::next_permutation(Order.begin(), Order.end()));
  if (Best)
    Found = *Best;
  return Best.has_value();
}

std::optional<Idiom> recognise(const Selection &S, const FunctionText &In) {
  auto IsNumber = [](QualType Type) {
    return Type->isDependentType() || isHalf(Type) ||
           (Type->isRealType() && !Type->isBooleanType());
  };
  if (!IsNumber(S.type()))
    return std::nullopt;
  for (Formula::Reach Extent : {Formula::SelectionsAndSigns,
                                Formula::Selections, Formula::OneSelection}) {
    std::optional<Formula> Shape = Formula::build(S, In, Extent);
    if (!Shape || all_of(Shape->Operands, [](auto &O) { return O.Constant; }) ||
        !all_of(Shape->Operands, [&](auto &O) {
          return O.Constant || IsNumber(O.E->getType());
        }))
      continue;
    Idiom Found{Idiom::Min, S, std::move(*Shape)};
    const bool OneType = Found.Shape.OneType || S.type()->isDependentType();
    const bool Signed = none_of(Found.Shape.Operands, [](auto &O) {
      return !O.Constant && O.E->getType()->isUnsignedIntegerType();
    });
    if (Extent == Formula::SelectionsAndSigns
            ? Signed && matchSign(Found)
            : OneType && (matchMinMax(Found) || matchClamp(Found)))
      return Found;
  }
  return std::nullopt;
}

} // namespace warplint
