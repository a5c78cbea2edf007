// What the analysis says about a value: between which threads it can differ.
#ifndef WARPLINT_DOMAIN_VARIANCE_H
#define WARPLINT_DOMAIN_VARIANCE_H

#include "model/Gpu.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace clang {
class NamedDecl;
} // namespace clang

namespace warplint {

/// How a value changes from lane to lane of one warp.
enum class Dependence : uint8_t {
  None,
  Reduced, ///< Out of a butterfly reduction: probably equal, but not proved.
  Coarse,  ///< The thread's index over a large divisor: seldom changes.
  Index,   ///< Rises or falls with the thread's index.
  Derived, ///< Another function of the thread's index.
  Data,    ///< Comes from per-thread memory.
  Swapped, ///< One half of a butterfly exchange.
};

/// What else went into a value, one bit each.
enum Ingredient : uint8_t {
  BlockIndex = 1,
  /// The result of an atomic, or a volatile read.
  OtherThreads = 2,
  /// It varies by the bits of an address, and by no other per-thread data.
  AddressBits = 4,
  /// An argument, a size of the launch or a load: the compiler cannot know it.
  RunTime = 8,
  /// The block's place in its cluster.
  ClusterPlace = 16,
  /// Something that tells one warp from another, and not only its lanes apart.
  WarpPlace = 32,
};
using Ingredients = uint8_t;

/// Those of a value that is made from two, each given with its dependence.
inline Ingredients mix(Ingredients A, Dependence OfA, Ingredients B,
                       Dependence OfB) {
  const bool HasOtherData =
      (!(A & AddressBits) && OfA >= Dependence::Derived) ||
      (!(B & AddressBits) && OfB >= Dependence::Derived);
  return (A | B) & ~(HasOtherData ? AddressBits : 0);
}

/// One link in the explanation of why a value varies.
struct Step {
  enum Kind : uint8_t {
    Origin,
    Opaque,
    Assigned,
    Passed,
    Loaded,
    Gathered, ///< Loaded from shared memory, alike in each warp.
    Chosen
  };
  Kind What;
  clang::SourceLocation Loc;
  const clang::NamedDecl *Subject; ///< May be null.
  llvm::StringRef Text;            ///< For Origin and Opaque.
  const Step *Cause;
};

/// The classes that `warplint variance` prints.
enum class VarianceClass : uint8_t {
  Uniform,
  WarpUniform,
  Edge,
  Unknown,
  PerThread
};
llvm::StringRef nameOf(VarianceClass Class);

struct Variance {
  Scopes Varies = 0; ///< Where the code shows that it can differ.
  Scopes Doubts = 0; ///< Where the code does not show whether it can.
  Dependence DependsOn = Dependence::None;
  Ingredients Uses = 0;
  const Step *Why = nullptr;

  bool variesIn(Scope S) const { return Varies >> S & 1; }
  bool uniformIn(Scope S) const { return !((Varies | Doubts) >> S & 1); }
  /// Whether it can split any warp, not only the one at a boundary.
  bool perThread() const {
    return variesIn(Warp) && DependsOn >= Dependence::Derived;
  }
  VarianceClass classify() const;
  /// Adds what \p Other allows, and returns whether that was anything new.
  bool join(const Variance &Other);
};

/// A place in the source, and what happens there.
struct Note {
  clang::SourceLocation Loc;
  std::string Message;
};

/// The chain that starts at \p Why in words, from the effect to the cause.
std::vector<Note> explain(const Step *Why);

} // namespace warplint

#endif // WARPLINT_DOMAIN_VARIANCE_H
