// Reads a compile command, in nvcc's spelling or Clang's.
#ifndef WARPLINT_TOOL_DRIVER_FLAGS_H
#define WARPLINT_TOOL_DRIVER_FLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace warplint {

struct Architecture {
  unsigned Number; ///< 90 for sm_90.
  char Suffix;     ///< 'a', 'f' or 0.
  /// Such as "gfx942". The rest then only says how to read a CUDA source.
  std::string Amd;

  bool operator<(const Architecture &Other) const {
    return std::tie(Number, Suffix) < std::tie(Other.Number, Other.Suffix);
  }
};

/// What -arch=all and -arch=all-major stand for depends on the toolkit.
enum class ArchitectureFamily : uint8_t { None, All, AllMajor };

/// What a command says that matters to the parser. All else is dropped, so a
/// command cannot make warplint load a plugin, run a program or write a file.
struct Flags {
  /// In Clang's spelling, with absolute paths.
  std::vector<std::string> Parser;
  /// Those of -gencode and --offload-arch, which add up.
  std::vector<Architecture> Architectures;
  /// What the last -arch says.
  std::vector<Architecture> FromArch;
  ArchitectureFamily Family = ArchitectureFamily::None;
  std::vector<std::string> AmdGpus;
  std::string Compiler, HostCompiler, CudaPath, RocmPath, Standard, Language;
  bool Relocatable = false, FastMath = false, WantsWideWarps = false;
  /// Whether the source is HIP by its name or its includes.
  bool HasHipSource = false;
  /// Where unset, these follow FastMath.
  std::optional<bool> FlushToZero, ApproximateDivision, ApproximateSqrt;

  bool isClang() const;
  bool isNvcc() const;
  bool isHipcc() const;
  bool isHip() const { return HasHipSource || isHipcc() || Language == "hip"; }
  /// HIP is for AMD, unless the command shows that it is built over CUDA.
  bool isForAmd() const;
  /// Turns each -isystem into an -I, in the same order of search.
  void ownSystemFolders();
};

using FileReader =
    llvm::function_ref<llvm::Expected<std::string>(llvm::StringRef)>;

/// Adds \p Arguments to \p Into. \p Read supplies response files.
llvm::Error parseFlags(llvm::ArrayRef<std::string> Arguments,
                       llvm::StringRef Directory, FileReader Read, Flags &Into);

/// The same for a whole command, which may start with a launcher like ccache.
/// Unless it is Clang's, nvcc's environment variables count.
llvm::Expected<Flags> parseCommand(llvm::ArrayRef<std::string> Command,
                                   llvm::StringRef Directory, FileReader Read);

} // namespace warplint

#endif // WARPLINT_TOOL_DRIVER_FLAGS_H
