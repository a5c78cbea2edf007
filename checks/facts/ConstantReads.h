// The reads of __constant__ memory, or of a kernel's parameter, at an address
// that varies within a warp.
#ifndef WARPLINT_FACTS_CONSTANTREADS_H
#define WARPLINT_FACTS_CONSTANTREADS_H

#include "facts/Facts.h"
#include "llvm/ADT/MapVector.h"

namespace warplint {

struct ConstantRead {
  const clang::NamedDecl *Table = nullptr;
  const clang::FunctionDecl *In = nullptr;
  Variance Address;
  /// An upper bound on the addresses that one warp asks for.
  unsigned Ways = 1;
  /// Whether an integer of any size picks the entry. As a rule that is a kind
  /// or a type, of which a warp has few, and no code that is spread over the
  /// table.
  bool IsByKind = false;
  Occurrences Places;
  /// Whether what it reads is copied into shared memory.
  bool IsStaged = false;
  /// Whether it runs only where an index has one value, as on a grid's face.
  bool OnlyAtBoundary = true;
};

class ConstantReadFacts : public Observer {
public:
  llvm::MapVector<const clang::Stmt *, ConstantRead> Reads;
  /// For each __constant__ table, where a warp reads one address of it.
  llvm::DenseMap<const clang::Decl *, Occurrences> UniformReads;

private:
  void onAccess(const State &Now, const AccessEvent &Access) override;
  void onLocalAccess(const State &Now, const AccessEvent &Access) override;
  void noteRead(const State &Now, const AccessEvent &Access,
                const clang::Decl *Table);
  void noteStaging(const AccessEvent &Write);

  /// The reads, by the recipe of what they gave.
  std::unordered_map<uint64_t, const clang::Stmt *> ByResult;
};

} // namespace warplint

#endif // WARPLINT_FACTS_CONSTANTREADS_H
