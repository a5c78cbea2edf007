// An access of one thread, in the terms of the source.
#ifndef WARPLINT_SEARCH_WITNESS_H
#define WARPLINT_SEARCH_WITNESS_H

#include "search/Trials.h"

namespace warplint {

/// The run in which an access was seen.
struct Example {
  std::shared_ptr<const LaunchSpace> Space;
  Scenario Given;
  const clang::Stmt *At;
  const clang::FunctionDecl *In;
  int64_t Address;
};

struct Witness {
  simulation::Event::Kind Is;
  const clang::Stmt *At;
  const simulation::CallChain *In;
  /// Such as "thread (0,1) of block 3", and "tile[1][0]".
  std::string Thread, Cell;
  std::shared_ptr<const Example> Seen;

  /// The kernel, or the function that the run began in.
  const clang::FunctionDecl *root() const {
    const simulation::CallChain *Link = In;
    while (Link->Caller)
      Link = Link->Caller;
    return Link->Function;
  }
  /// "read", "write", "update" or "use".
  llvm::StringRef verb() const;
  /// The same access, at the call that leads to it.
  Witness inCaller() const {
    return {Is, In->Call, In->Caller, Thread, Cell, Seen};
  }
};

/// \p Address is a byte of the cell. An access through a reference, as in an
/// operator, stands where the cell is chosen.
Witness witnessOf(const Trial &Made, const simulation::Event &Step,
                  unsigned Thread, int64_t Address, bool NamesBlock = false);
/// The variable, or the argument that points to it.
std::string nameOf(const simulation::Region &Within, const LaunchSpace &Space);
/// The size of its elements. For a buffer, they are those of \p Step.
int64_t elementBytes(const simulation::Region &Within,
                     const simulation::Event &Step, const LaunchSpace &Space);

} // namespace warplint

#endif // WARPLINT_SEARCH_WITNESS_H
