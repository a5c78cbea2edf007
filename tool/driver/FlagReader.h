// What the readers of nvcc's flags and of Clang's have in common.
#ifndef WARPLINT_TOOL_DRIVER_FLAGREADER_H
#define WARPLINT_TOOL_DRIVER_FLAGREADER_H

#include "driver/Flags.h"
#include "support/Paths.h"
#include "llvm/Support/Error.h"

namespace warplint {

/// Whose table of options gives a list of flags its meaning.
enum class Syntax : uint8_t {
  /// nvcc's; what that lacks is taken as Clang's, or as the host compiler's.
  Nvcc,
  /// Clang's, for Clang as the CUDA compiler.
  Clang,
  /// Clang's, which has GCC's options too, for nvcc's host compiler. That only
  /// preprocesses device code.
  Host,
};

class FlagReader {
public:
  FlagReader(llvm::StringRef Directory, FileReader Read, Flags &Out)
      : Directory(Directory), Read(Read), Out(Out) {}

  /// Reads \p Words, and then what they hand on to another program.
  llvm::Error readAll(llvm::ArrayRef<std::string> Words, Syntax Table);

private:
  using Remaining = llvm::ArrayRef<std::string>;

  llvm::Error read(Remaining Words, Syntax Table);
  llvm::Error readResponseFile(llvm::StringRef File, Syntax Table);
  // These two take one option, with its value, from the front of Words.
  llvm::Error readNvccOption(Remaining &Words);
  llvm::Error readClangOption(Remaining &Words, bool ForHost);

  struct NvccOption;
  static const NvccOption *lookUp(llvm::StringRef Word,
                                  std::optional<llvm::StringRef> &Value);
  llvm::Error apply(const NvccOption &Option, llvm::StringRef Value);

  static std::vector<std::string> tokenize(llvm::StringRef Text);
  static llvm::Error addArchitecture(llvm::StringRef Name,
                                     std::vector<Architecture> &Into);
  llvm::Error addOffloadTarget(llvm::StringRef Name);
  std::string path(llvm::StringRef Text) const {
    return absolutePath(Text.trim('"'), Directory);
  }
  void pass(const llvm::Twine &Flag) { Out.Parser.push_back(Flag.str()); }

  llvm::StringRef Directory;
  FileReader Read;
  Flags &Out;
  /// The values of -Xcompiler, and those of -Xclang and its like. An option may
  /// stand in one, and its value in the next.
  std::vector<std::string> HostWords, FrontEndWords;
  unsigned ResponseFiles = 0;
};

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_FLAGREADER_H
