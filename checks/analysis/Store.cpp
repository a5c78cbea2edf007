#include "analysis/Store.h"

using namespace llvm;

namespace warplint {

constexpr unsigned BitsPerLevel = 5, Levels = 4;
static_assert(Store::Capacity == 1 << BitsPerLevel * Levels);

static unsigned digit(unsigned Cell, unsigned Level) {
  return Cell >> (Level - 1) * BitsPerLevel & ((1 << BitsPerLevel) - 1);
}

const Value &Store::get(unsigned Cell) const {
  static const Value Unset;
  const Node *At = Root.get();
  for (unsigned Level = Levels; Level && At; --Level) {
    unsigned D = digit(Cell, Level);
    At = D < At->Children.size() ? At->Children[D].get() : nullptr;
  }
  return At ? *At->Leaf : Unset;
}

void Store::set(unsigned Cell, Value V) {
  IntrusiveRefCntPtr<Node> *At = &Root;
  for (unsigned Level = Levels; Level; --Level) {
    if (!*At)
      *At = makeIntrusiveRefCnt<Node>();
    else if (At->useCount() > 1)
      *At = makeIntrusiveRefCnt<Node>(**At);
    auto &Children = (*At)->Children;
    unsigned D = digit(Cell, Level);
    if (D >= Children.size())
      Children.resize(D + 1);
    At = &Children[D];
  }
  if (!*At || At->useCount() > 1)
    *At = makeIntrusiveRefCnt<Node>();
  (*At)->Leaf = std::make_shared<Value>(std::move(V));
}

void Store::differences(const Node *A, const Node *B, unsigned First,
                        unsigned Level, unsigned Limit,
                        SmallVectorImpl<unsigned> &Cells) {
  if (A == B || !A || !B || First >= Limit)
    return;
  if (!Level) {
    Cells.push_back(First);
    return;
  }
  unsigned Span = 1 << (Level - 1) * BitsPerLevel;
  for (unsigned D = 0; D < std::min(A->Children.size(), B->Children.size());
       ++D)
    differences(A->Children[D].get(), B->Children[D].get(), First + D * Span,
                Level - 1, Limit, Cells);
}

void Store::combine(const Store &Other, unsigned Limit, Combiner Combine) {
  SmallVector<unsigned, 16> Cells;
  differences(Root.get(), Other.Root.get(), 0, Levels, Limit, Cells);
  for (unsigned Cell : Cells)
    set(Cell, Combine(Cell, get(Cell), Other.get(Cell)));
}

} // namespace warplint
