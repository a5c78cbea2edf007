// The commands of a compile_commands.json.
#ifndef WARPLINT_TOOL_DRIVER_DATABASE_H
#define WARPLINT_TOOL_DRIVER_DATABASE_H

#include "driver/Flags.h"
#include "launch/Guess.h"
#include "llvm/Support/Error.h"
#include <map>

namespace warplint {

/// From the checkout that a database was written in, to the one at hand.
struct Relocation {
  /// Both are empty if the two are one.
  std::string From, To;

  /// \p Text may have an option before its path. What only the other checkout
  /// has, such as a header that its build has generated, stays there.
  std::string apply(llvm::StringRef Text) const;
};

struct Command {
  std::string Directory;
  std::vector<std::string> Words;
  /// For the paths in the words, and in their response files.
  Relocation Moved;
  /// What its macros assume, if a call in Python stands for it.
  std::vector<Guess> Guesses;
};

struct Database {
  std::string Path;
  /// The CUDA commands, by canonical path. Host files are left out.
  std::map<std::string, std::vector<Command>> Commands;

  /// \p Path is the file or its folder, or a PyTorch extension's build.ninja.
  static llvm::Expected<Database> load(llvm::StringRef Path);
  /// If its files lie in another checkout of the project at \p Root, makes them
  /// that project's own.
  Relocation moveTo(llvm::StringRef Root);
  /// The file whose path has most in common with \p File.
  std::string nearest(llvm::StringRef File) const;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_DATABASE_H
