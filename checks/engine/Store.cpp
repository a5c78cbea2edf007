#include "engine/Store.h"

using namespace llvm;

namespace warplint {

const Value &Store::get(unsigned Cell) const {
  static const Value Unset;
  const Node *At = Cell >> Height * BitsPerLevel < Width ? Root.get() : nullptr;
  for (unsigned Level = Height; Level && At; --Level) {
    const unsigned Digit = (Cell >> Level * BitsPerLevel) % Width;
    At = Digit < At->Children.size() ? At->Children[Digit].get() : nullptr;
  }
  return At && Cell % Width < At->Cells.size() && At->Cells[Cell % Width]
             ? *At->Cells[Cell % Width]
             : Unset;
}

void Store::set(unsigned Cell, Value V) {
  for (; Cell >> Height * BitsPerLevel >= Width; ++Height) {
    auto Above = makeIntrusiveRefCnt<Node>();
    Above->Children.push_back(std::move(Root));
    Root = std::move(Above);
  }
  IntrusiveRefCntPtr<Node> *At = &Root;
  for (unsigned Level = Height;; --Level) {
    if (!*At)
      *At = makeIntrusiveRefCnt<Node>();
    else if (At->useCount() > 1)
      *At = makeIntrusiveRefCnt<Node>(**At);
    const unsigned Digit = (Cell >> Level * BitsPerLevel) % Width;
    auto Slot = [Digit](auto &List) -> auto & {
      if (Digit >= List.size())
        List.resize(Digit + 1);
      return List[Digit];
    };
    if (!Level) {
      // A cell that no copy of the store shares is written in place.
      auto &Old = Slot((*At)->Cells);
      if (Old.useCount() == 1)
        static_cast<Value &>(*Old) = std::move(V);
      else
        Old = makeIntrusiveRefCnt<Counted<Value>>(std::move(V));
      return;
    }
    At = &Slot((*At)->Children);
  }
}

void Store::differences(const Node *A, const Node *B, unsigned First,
                        unsigned Level, unsigned Limit,
                        SmallVectorImpl<unsigned> &Cells) {
  if (A == B || !A || !B || First >= Limit)
    return;
  for (auto [Digit, Pair] : enumerate(zip(A->Cells, B->Cells)))
    if (auto [X, Y] = Pair; X != Y && X && Y && First + Digit < Limit)
      Cells.push_back(First + Digit);
  for (auto [Digit, Pair] : enumerate(zip(A->Children, B->Children)))
    differences(std::get<0>(Pair).get(), std::get<1>(Pair).get(),
                First + (Digit << Level * BitsPerLevel), Level - 1, Limit,
                Cells);
}

const Store::Node *Store::lowest(unsigned Wanted) const {
  const Node *At = Root.get();
  for (unsigned Level = Height; Level > Wanted && At; --Level)
    At = At->Children.front().get();
  return At;
}

SmallVector<unsigned, 16> Store::differences(const Store &Other,
                                             unsigned Limit) const {
  SmallVector<unsigned, 16> Cells;
  const unsigned Common = std::min(Height, Other.Height);
  differences(lowest(Common), Other.lowest(Common), 0, Common, Limit, Cells);
  return Cells;
}

void Store::combine(const Store &Other, unsigned Limit, Combiner Combine) {
  for (unsigned Cell : differences(Other, Limit))
    set(Cell, Combine(Cell, get(Cell), Other.get(Cell)));
}

} // namespace warplint
