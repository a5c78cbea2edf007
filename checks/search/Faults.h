// Judges the accesses that are wrong by themselves: outside their array,
// misaligned, or of what no thread has written.
#ifndef WARPLINT_SEARCH_FAULTS_H
#define WARPLINT_SEARCH_FAULTS_H

#include "search/Relevance.h"
#include "search/Witness.h"

namespace warplint {

struct Violation {
  simulation::Fault::Kind Is;
  Witness Access;
  /// The array or buffer. The declaration is null for an argument's.
  std::string Object;
  const clang::VarDecl *Variable;
  MemorySpace Space;
  /// The bytes to the access, of it, of the object, and of an element.
  int64_t Offset, Width, Bytes, ElementBytes;
  /// The values of the sizes that it follows from; empty if there are none.
  std::string Sizes;
  std::string Assumes;
  /// Null if they are not in this file.
  const clang::Expr *Launch = nullptr, *Allocation = nullptr;
  /// The kernel's parameter that counts the buffer's elements, if one does.
  const clang::ParmVarDecl *Count = nullptr;
  /// As in Fault.
  const clang::Stmt *Use;
  llvm::StringRef UsedAs;
};

std::vector<Violation> findViolations(Trials &Runs, Relevance &Matters,
                                      const KernelLaunch &Launch);

/// The unknowns that decide where \p Step goes, and whether it runs.
Unknowns unknownsBehind(const Trial &Made, const simulation::Event &Step);
/// A block that the launch allows, whose number of warps is odd; none if the
/// launch fixes it, or is not seen.
std::optional<Scenario> inOddBlock(const Trials &Runs);

} // namespace warplint

#endif // WARPLINT_SEARCH_FAULTS_H
