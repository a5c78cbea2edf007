// An index or an address as a sum of products, so that two can be compared
// whatever their spelling.
#ifndef WARPLINT_REMEDIES_POLYNOMIAL_H
#define WARPLINT_REMEDIES_POLYNOMIAL_H

#include "fixes/FunctionText.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace warplint {

/// A use of `threadIdx.x` or the like.
struct LaunchPart {
  llvm::StringRef Name;
  unsigned Axis;
  /// Of the letter for the axis.
  clang::SourceLocation Letter;

  static std::optional<LaunchPart> of(const clang::Stmt *S);
};

class Polynomial {
public:
  Polynomial() = default;
  explicit Polynomial(int64_t Constant) { add({}, Constant); }
  static Polynomial ofAtom(std::string Name);

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator*(const Polynomial &Other) const;
  Polynomial operator-(const Polynomial &Other) const {
    return *this + Other * Polynomial(-1);
  }
  bool operator==(const Polynomial &Other) const {
    return Terms == Other.Terms;
  }
  std::optional<int64_t> asConstant() const;
  size_t size() const { return Terms.size(); }
  bool hasAtom(llvm::function_ref<bool(llvm::StringRef)> Test) const;

private:
  void add(std::vector<std::string> Atoms, uint64_t Factor);

  /// The factor of each product of sorted atoms.
  std::map<std::vector<std::string>, uint64_t> Terms;
};

/// Reads the expressions of one function. A variable that keeps its first value
/// stands for that.
class Algebra {
public:
  /// \p Width is blockDim.x, if that is known.
  explicit Algebra(const clang::FunctionDecl *F,
                   std::optional<int64_t> Width = {});

  /// A pointer counts in its elements.
  Polynomial valueOf(const clang::Expr *E);
  Polynomial addressOf(const clang::Expr *Place);
  Polynomial valueOf(const clang::VarDecl *Variable);
  /// `blockIdx.x * blockDim.x + threadIdx.x`, and `gridDim.x * blockDim.x`.
  Polynomial thread() const, threads() const;

  /// Whether \p Test holds for a part of \p S, or of what its variables start
  /// with.
  bool reaches(const clang::Stmt *S,
               llvm::function_ref<bool(const clang::Stmt *)> Test) const;
  bool mentions(const clang::Stmt *S, const clang::Decl *Variable) const;
  /// By how many elements \p Place moves when \p Counter rises by one; none if
  /// that is no constant.
  std::optional<int64_t> stepOf(const clang::Expr *Place,
                                const clang::VarDecl *Counter);
  /// The parameter or the array that \p Place lies in; null if that is not
  /// clear.
  const clang::VarDecl *rootOf(const clang::Expr *Place) const;
  /// Null unless \p Variable is local, and keeps its first value.
  const clang::Expr *definitionOf(const clang::Decl *Variable) const;

private:
  Polynomial opaque(const clang::Expr *E);
  Polynomial width() const;

  const clang::FunctionDecl *const Function;
  const std::optional<int64_t> Width;
  llvm::DenseSet<const clang::Decl *> Changed, Counters;
  /// The expression of each atom that is not understood.
  llvm::StringMap<const clang::Expr *> Opaque;
  llvm::DenseMap<const clang::Decl *, Polynomial> Known;
};

/// `for (int k = start; k < bound; ++k)`, whose body leaves k alone.
struct UnitLoop {
  const clang::ForStmt *Loop;
  const clang::VarDecl *Counter;
  const clang::Expr *Start;
  /// The first operand of the condition's &&, if it has any.
  const clang::BinaryOperator *Test;

  const clang::Expr *bound() const { return Test->getRHS(); }
  static std::optional<UnitLoop> from(const clang::Stmt *S);
};

/// Whether \p S is an element or a field in memory, and no part of a larger
/// access.
bool isCell(const clang::Stmt *S, const FunctionText &In);
/// What \p S assigns or steps; null if it does neither.
const clang::Expr *targetOf(const clang::Stmt *S);
bool isWithin(const clang::Stmt *Part, const clang::Stmt *Whole,
              const FunctionText &In);
bool declares(const clang::Stmt *S, const clang::Decl *Variable);
/// Whether \p Part has the same value throughout \p Whole and around it, as far
/// as variables go.
bool isInvariantIn(const clang::Expr *Part, const clang::Stmt *Whole);
/// Whether a return, a goto or a break leads out of \p S.
bool hasExit(const clang::Stmt *S);

} // namespace warplint

#endif // WARPLINT_REMEDIES_POLYNOMIAL_H
