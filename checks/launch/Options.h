// What a run is told of the launches that a file does not show.
#ifndef WARPLINT_LAUNCH_OPTIONS_H
#define WARPLINT_LAUNCH_OPTIONS_H

#include "domain/BlockShape.h"
#include "launch/Contract.h"
#include "launch/Guess.h"
#include "model/Launchers.h"
#include "llvm/Support/GlobPattern.h"

namespace warplint {

/// The option that gives the shapes of blocks.
constexpr llvm::StringLiteral BlockShapeOption = "warplint.BlockShape";
/// The option that adds to the table of launchers.
constexpr llvm::StringLiteral LaunchersOption = "warplint.Launchers";

/// A list such as "256; transpose*=32x8".
class ShapeRules {
public:
  static std::optional<ShapeRules> parse(llvm::StringRef Text);

  /// That of the last glob that matches.
  std::optional<BlockShape> named(const clang::FunctionDecl *Kernel) const;
  /// For the kernels that can use it, where no launch gives a shape.
  std::optional<BlockShape> Fallback;

private:
  std::vector<std::pair<std::string, BlockShape>> Globs;
};

/// What the search keeps between the edits of one file.
struct SearchMemory {
  /// That file, whole.
  std::string MainText;
  /// The outcomes of the last search and of this one, by their kernels'
  /// digests.
  llvm::json::Object Old, New;
};

struct LaunchOptions {
  ShapeRules Shapes;
  Launchers Table;
  /// The launches and calls in other files.
  std::vector<Contract> Elsewhere;
  /// The names of the functions whose calls other files wait for.
  std::vector<std::string> Wanted;
  std::vector<Guess> Guesses;
  SearchMemory *Memory = nullptr;
};

/// What the values of the two options say. A malformed one says nothing.
LaunchOptions launchOptions(llvm::StringRef Shapes, llvm::StringRef List);

} // namespace warplint

#endif // WARPLINT_LAUNCH_OPTIONS_H
