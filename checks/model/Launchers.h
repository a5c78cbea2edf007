// The table of functions that run a functor in many threads, for the launches
// that are not followed into their library.
#ifndef WARPLINT_MODEL_LAUNCHERS_H
#define WARPLINT_MODEL_LAUNCHERS_H

#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"
#include "llvm/Support/GlobPattern.h"
#include <variant>

namespace warplint {

/// What a launcher passes for one parameter.
struct LaunchItem {
  enum Kind : uint8_t {
    Uniform,
    /// Consecutive lanes have consecutive numbers.
    Index,
    /// A function of the thread's index; it is not known which.
    Position,
    /// Per-thread data.
    Element,
    /// The same, and consecutive lanes have neighbours in one array.
    Adjacent,
    Tuple
  };
  Kind Is;
  /// The iterator that gives it, if that is known.
  clang::QualType Iterator;
  std::vector<LaunchItem> Parts;

  bool operator==(const LaunchItem &Other) const {
    return Is == Other.Is && Parts == Other.Parts;
  }
};

struct LaunchedFunctor {
  const clang::CXXRecordDecl *Class;
  const clang::CallExpr *Call;
  /// By parameter; the last one stands for the rest too.
  llvm::SmallVector<LaunchItem, 2> Items;
  /// Whether the items are what the first functor of the call is given, and not
  /// a guess at what one of its others is.
  bool IsMain;

  /// One for each of \p Count parameters.
  llvm::SmallVector<LaunchItem, 2> itemsFor(unsigned Count) const;
};

/// Each operator() of \p Class and its bases; a template stands for itself.
llvm::SmallVector<clang::NamedDecl *, 1>
callOperatorsOf(const clang::CXXRecordDecl *Class);

class Launchers {
public:
  /// The known launchers, after those of \p List: "my::each(index); my::map*
  /// (element, uniform)". None if that is malformed.
  static std::optional<Launchers> with(llvm::StringRef List);

  /// The user's functors that \p Call, made on the host, runs on the device.
  llvm::SmallVector<LaunchedFunctor, 1>
  functorsOf(const clang::CallExpr *Call) const;
  bool lists(const clang::FunctionDecl *F) const { return rowOf(F); }

private:
  struct Row {
    llvm::GlobPattern Name;
    /// Each is a kind, or for "*2" the third iterator among the arguments.
    llvm::SmallVector<std::variant<LaunchItem::Kind, unsigned>, 2> Passes;
  };

  bool add(llvm::StringRef List);
  const Row *rowOf(const clang::FunctionDecl *F) const;

  /// The patterns point into this.
  std::shared_ptr<const std::string> Text;
  std::vector<Row> Rows;
};

/// Whether the table has \p F without the user's additions.
bool isKnownLauncher(const clang::FunctionDecl *F);

} // namespace warplint

#endif // WARPLINT_MODEL_LAUNCHERS_H
