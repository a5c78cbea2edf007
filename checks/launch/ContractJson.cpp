// The stored form of a contract. Only the cache and the workers of one build
// read it.
#include "launch/Contract.h"

using namespace clang;
using namespace llvm;

namespace warplint {

using Numbers = std::vector<int64_t>;
constexpr size_t QuantityFields = 13;

static Numbers flattened(const std::map<Slot, unsigned> &Table) {
  Numbers All;
  for (const auto &[Where, Position] : Table)
    append_values(All, Where.first, Where.second, Position);
  return All;
}

json::Value toJSON(const Contract &C) {
  json::Array Quantities, Names, Tables;
  for (const auto Table : Contract::Tables)
    Tables.push_back(flattened(C.*Table));
  for (const Quantity &One : C.Quantities) {
    const Slot Parameter = One.Parameter.value_or(Slot(0, -1));
    Quantities.push_back(
        Numbers{int64_t(One.Known.Zero), int64_t(One.Known.One), One.Known.Lo,
                One.Known.Hi, One.Op, One.Left, One.Right, One.Type.Width,
                One.Type.Signed, Parameter.first, Parameter.second,
                One.ReachesBound, One.IsFromTest});
    Names.push_back(json::fixUTF8(One.Name));
  }
  return json::Object{{"origin", int(C.From)},
                      {"callee", json::fixUTF8(C.Callee)},
                      {"entry", json::fixUTF8(C.Entry)},
                      {"quantities", std::move(Quantities)},
                      {"names", std::move(Names)},
                      {"sizes", Numbers(C.Sizes.begin(), C.Sizes.end())},
                      {"tables", std::move(Tables)}};
}

bool fromJSON(const json::Value &Value, Contract &C, json::Path At) {
  json::ObjectMapper In(Value, At);
  std::vector<Numbers> Quantities, Tables;
  std::vector<std::string> Names;
  Numbers Sizes;
  int Origin = 0;
  if (!In || !In.map("origin", Origin) || !In.map("callee", C.Callee) ||
      !In.map("entry", C.Entry) || !In.map("quantities", Quantities) ||
      !In.map("names", Names) || !In.map("sizes", Sizes) ||
      !In.map("tables", Tables) || Quantities.empty() ||
      Sizes.size() != C.Sizes.size())
    return false;
  C.From = Contract::Origin(Origin);
  C.Quantities.clear();
  bool IsSound = true;
  auto Position = [&](int64_t Given) {
    IsSound &= !Given || uint64_t(Given) < C.Quantities.size();
    return unsigned(Given);
  };
  for (auto [F, Name] : zip(Quantities, Names)) {
    if (F.size() != QuantityFields)
      return false;
    C.add({{uint64_t(F[0]), uint64_t(F[1]), F[2], F[3]},
           BinaryOperatorKind(F[4]),
           Position(F[5]),
           Position(F[6]),
           {unsigned(F[7]), F[8] != 0},
           Name,
           F[10] < 0 ? std::nullopt : std::optional(Slot(F[9], F[10])),
           F[11] != 0,
           F[12] != 0});
  }
  transform(Sizes, C.Sizes.begin(), Position);
  for (auto [Table, Flat] : zip(Contract::Tables, Tables))
    for (size_t I = 0; I + 2 < Flat.size(); I += 3)
      (C.*Table)[Slot(Flat[I], Flat[I + 1])] = Position(Flat[I + 2]);
  return IsSound && !C.Quantities.empty();
}

} // namespace warplint
