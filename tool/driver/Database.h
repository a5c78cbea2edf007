// The commands of a compile_commands.json.
#ifndef WARPLINT_TOOL_DRIVER_DATABASE_H
#define WARPLINT_TOOL_DRIVER_DATABASE_H

#include "driver/Flags.h"
#include "llvm/Support/Error.h"
#include <map>

namespace warplint {

struct Command {
  std::string Directory;
  std::vector<std::string> Words;
};

struct Database {
  std::string Path;
  /// The CUDA commands, by canonical path. Host files are left out.
  std::map<std::string, std::vector<Command>> Commands;

  /// \p Path is the file or its folder, or a PyTorch extension's build.ninja.
  static llvm::Expected<Database> load(llvm::StringRef Path);
  /// The file whose path has most in common with \p File.
  std::string nearest(llvm::StringRef File) const;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_DATABASE_H
