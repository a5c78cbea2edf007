// What inline PTX does, as far as its text tells.
#ifndef WARPLINT_MODEL_ASSEMBLY_H
#define WARPLINT_MODEL_ASSEMBLY_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <vector>

namespace clang {
class GCCAsmStmt;
} // namespace clang

namespace warplint {

/// As in `@p cp.async.ca.shared.global [%0], [%1], 4`.
struct Instruction {
  /// Without the @; empty if it always runs.
  llvm::StringRef Predicate;
  llvm::StringRef Mnemonic;
  /// As written, with their brackets and braces.
  llvm::SmallVector<llvm::StringRef, 4> Operands;
  /// Of the mnemonic, each up to its `::`.
  llvm::SmallVector<llvm::StringRef, 4> Parts;

  llvm::StringRef opcode() const { return Mnemonic.split('.').first; }
  /// Whether \p Modifier, without its dot, is a part of the mnemonic.
  bool has(llvm::StringRef Modifier) const;
  /// What a lane moves, if it loads or stores: 16 for `ld.shared.v4.f32`, or
  /// for its row in ldmatrix. Zero if that is not known.
  unsigned bytesMoved() const;
  /// How many lanes give an address: eight for each matrix, and else all.
  unsigned addressingLanes() const;
};

struct AssemblyText {
  /// Without declarations and labels.
  std::vector<Instruction> Instructions;
  /// Whether its outputs follow from its inputs alone.
  bool OnlyComputes;
  llvm::StringRef Register; ///< The special one that it reads, if that is all.
};

/// Which operand of \p Asm a text such as "%2" is. The outputs come first.
std::optional<unsigned> operandNumber(const clang::GCCAsmStmt *Asm,
                                      llvm::StringRef Text);

/// The output that tells a lane whether elect.sync has picked it.
std::optional<unsigned> electedFlag(const clang::GCCAsmStmt *Asm,
                                    const AssemblyText &Text);

std::string withoutComments(std::string Text);
/// The result points into \p Text, which has no comments.
AssemblyText readAssembly(llvm::StringRef Text);

} // namespace warplint

#endif // WARPLINT_MODEL_ASSEMBLY_H
