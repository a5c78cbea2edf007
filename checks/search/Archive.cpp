#include "search/Archive.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;
using namespace warplint::simulation;

namespace warplint {

namespace {

/// The nodes that a kernel's outcome can name. The first of each kind is null.
struct Nodes {
  Nodes(const SearchedKernel &Own, const DeviceCode &Code) {
    for (const FunctionDecl *F : Code.reachableFrom(Own.Kernel)) {
      Declarations.push_back(F);
      append_range(Declarations, F->parameters());
      walk(F, [&](const Stmt *S) {
        Statements.push_back(S);
        if (const auto *Name = dyn_cast<DeclRefExpr>(S))
          Declarations.push_back(Name->getDecl());
        return true;
      });
    }
    for (const KernelLaunch &One : Own.Launches)
      for (const HostFacts::Launch *Site : One.Sites) {
        Sites.push_back(Site);
        Statements.push_back(Site->Call);
        append_range(Statements, make_second_range(Site->Allocations));
      }
  }

  std::vector<const Stmt *> Statements{nullptr};
  std::vector<const Decl *> Declarations{nullptr};
  std::vector<const HostFacts::Launch *> Sites{nullptr};
};

/// Writes the values that it is called with, or reads them in the same order.
class Archive {
public:
  Archive(const SearchedKernel &Own, const DeviceCode &Code)
      : Own(Own), Code(Code) {}

  template <typename... Types> void operator()(Types &...Values) {
    (pass(Values), ...);
  }

  json::Array Words;
  /// Both are set for reading.
  CallChains *Chains = nullptr;
  StringSaver *Texts = nullptr;
  bool IsSound = true;

private:
  bool reads() const { return Chains; }
  json::Value next() {
    return Position < Words.size() ? Words[Position++] : nullptr;
  }

  template <typename T>
  std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>> pass(T &Number) {
    if (!reads())
      return Words.push_back(int64_t(Number));
    const std::optional<int64_t> Word = next().getAsInteger();
    IsSound &= Word.has_value();
    Number = T(Word.value_or(0));
  }

  void pass(std::string &Text) {
    if (!reads())
      return Words.push_back(toHex(Text));
    Text = fromHex(next().getAsString().value_or(""));
  }

  void pass(StringRef &Text) {
    std::string Copy = Text.str();
    pass(Copy);
    if (reads())
      Text = Texts->save(Copy);
  }

  template <typename List> auto pass(List &All) -> decltype(All.resize(0)) {
    size_t Size = All.size();
    pass(Size);
    All.resize(Size);
    for (auto &One : All)
      pass(One);
  }

  template <typename Base, typename T>
  void passNode(const T *&Node, std::vector<const Base *> Nodes::*Kind) {
    if (!Named)
      Named.emplace(Own, Code);
    const std::vector<const Base *> &All = (*Named).*Kind;
    size_t Index = reads() ? 0 : find(All, Node) - All.begin();
    pass(Index);
    IsSound &= Index < All.size();
    if (reads() && IsSound)
      Node = static_cast<const T *>(All[Index]);
  }

  template <typename T> void pass(const T *&Node) {
    if constexpr (std::is_base_of_v<Stmt, T>)
      passNode(Node, &Nodes::Statements);
    else if constexpr (std::is_base_of_v<Decl, T>)
      passNode(Node, &Nodes::Declarations);
    else
      passNode(Node, &Nodes::Sites);
  }

  void pass(const CallChain *&Chain) {
    bool Exists = Chain;
    pass(Exists);
    if (!Exists)
      return;
    CallChain Link = reads() ? CallChain{} : *Chain;
    (*this)(Link.Function, Link.Call, Link.Caller);
    if (reads())
      Chain = Chains->get(Link);
  }

  // With these bindings, a field that is added and forgotten does not compile.
  void pass(Witness &One) {
    auto &[Is, At, In, Thread, Cell, Seen] = One;
    (*this)(Is, At, In, Thread, Cell);
  }
  void pass(Race &One) {
    auto &[First, Second, Variable, Guessed, Assumes, NeedsBlock,
           IsSimultaneous, IsEarly, Before, In, IsWithin, Persists, Shown] =
        One;
    (*this)(First, Second, Variable, Guessed, Assumes, NeedsBlock,
            IsSimultaneous, IsEarly, Before, In, IsWithin, Persists, Shown);
  }
  void pass(GlobalRace &One) {
    auto &[Write, Other, Is, IsBetweenBlocks, Axis, Assumes, IsFlag] = One;
    (*this)(Write, Other, Is, IsBetweenBlocks, Axis, Assumes, IsFlag);
  }
  void pass(Violation &One) {
    auto &[Is, Access, Object, Variable, Space, Offset, Width, Bytes, Element,
           Sizes, Assumes, Launch, Allocation, Count, Use, UsedAs] = One;
    (*this)(Is, Access, Object, Variable, Space, Offset, Width, Bytes, Element,
            Sizes, Assumes, Launch, Allocation, Count, Use, UsedAs);
  }
  void pass(Overflow &One) {
    auto &[Is, At, Access, Assumes, In, Kernel, Widening] = One;
    (*this)(Is, At, Access, Assumes, In, Kernel, Widening);
  }
  void pass(HalfWarpFault &One) {
    auto &[Is, At, In, Shows] = One;
    (*this)(Is, At, In, Shows);
  }
  void pass(Misfit &One) {
    auto &[Is, Sites, At, Given, Needed, Access, Sizes, Assumes, Covered] = One;
    (*this)(Is, Sites, At, Given, Needed, Access, Sizes, Assumes, Covered);
  }
  void pass(Unchecked &One) {
    auto &[Root, Space, Reason, Accesses] = One;
    (*this)(Root, Space, Reason, Accesses);
  }
  void pass(Outcome &One) {
    auto &[Races, Global, Violations, Overflows, HalfWarps, Misfits] =
        One.Found;
    (*this)(Races, Global, Violations, Overflows, HalfWarps, Misfits, One.Gaps);
  }

  const SearchedKernel &Own;
  const DeviceCode &Code;
  /// Most outcomes are empty, and need none.
  std::optional<Nodes> Named;
  size_t Position = 0;
};

} // namespace

std::optional<json::Array> archive(Outcome Kept, const SearchedKernel &Own,
                                   const DeviceCode &Code) {
  Archive Write(Own, Code);
  Write(Kept);
  return Write.IsSound ? std::optional(std::move(Write.Words)) : std::nullopt;
}

std::optional<Outcome> restore(const json::Array &Words,
                               const SearchedKernel &Own,
                               const DeviceCode &Code, CallChains &Chains,
                               StringSaver &Texts) {
  Archive Read(Own, Code);
  Read.Words = Words;
  Read.Chains = &Chains;
  Read.Texts = &Texts;
  Outcome Kept;
  Read(Kept);
  return Read.IsSound ? std::optional(std::move(Kept)) : std::nullopt;
}

} // namespace warplint
