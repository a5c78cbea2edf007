#include "driver/FlagReader.h"
#include "support/Errors.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;

namespace warplint {

/// Response files may name others, but not without end.
constexpr unsigned MaxResponseFiles = 256;
/// Stands for the GPU of the machine that builds, which is not known.
constexpr unsigned Native = 90;

std::vector<std::string> FlagReader::tokenize(StringRef Text) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  Text.consume_front(ByteOrderMark);
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

Error FlagReader::addArchitecture(StringRef Name,
                                  std::vector<Architecture> &Into) {
  if (Name == "native") {
    Into.push_back({Native, 0});
    return Error::success();
  }
  StringRef Rest = Name;
  unsigned Number = 0;
  if (!(Rest.consume_front("sm_") || Rest.consume_front("compute_") ||
        Rest.consume_front("lto_")) ||
      Rest.consumeInteger(10, Number) || Number > 9999 ||
      !is_contained({"", "a", "f"}, Rest))
    return failure("'" + Name + "' is not a CUDA architecture");
  Into.push_back({Number, Rest.empty() ? '\0' : Rest.front()});
  return Error::success();
}

Error FlagReader::addOffloadTarget(StringRef Name) {
  // Features follow the name, as in gfx90a:xnack+.
  const StringRef Gpu = Name.split(':').first;
  if (Gpu == "native" && Out.isHip())
    return Error::success();
  if (!Gpu.starts_with("gfx"))
    return addArchitecture(Name, Out.Architectures);
  if (AMDGPU::parseArchAMDGCN(Gpu) == AMDGPU::GK_NONE &&
      !is_contained({"gfx940", "gfx941"}, Gpu))
    return failure("'" + Name + "' is not an AMD GPU");
  Out.AmdGpus.push_back(Gpu.str());
  return Error::success();
}

Error FlagReader::readResponseFile(StringRef File, Syntax Table) {
  if (++ResponseFiles > MaxResponseFiles)
    return failure("the response file '" + File + "' includes itself");
  Expected<std::string> Text = Read(path(File));
  return Text ? read(tokenize(*Text), Table) : Text.takeError();
}

Error FlagReader::read(Remaining Words, Syntax Table) {
  while (!Words.empty()) {
    StringRef Word = Words.front();
    if (!Word.starts_with("-")) {
      Words.consume_front();
      if (Word.consume_front("@"))
        if (Error E = readResponseFile(Word, Table))
          return E;
    } else if (Error E = Table == Syntax::Nvcc
                             ? readNvccOption(Words)
                             : readClangOption(Words, Table == Syntax::Host)) {
      return E;
    }
  }
  return Error::success();
}

Error FlagReader::readAll(ArrayRef<std::string> Words, Syntax Table) {
  const size_t First = Out.Parser.size();
  if (Error E = read(Words, Table))
    return E;
  // nvcc puts the host compiler's flags before its own.
  const size_t Own = Out.Parser.size();
  if (Error E = read(HostWords, Syntax::Host))
    return E;
  std::rotate(Out.Parser.begin() + First, Out.Parser.begin() + Own,
              Out.Parser.end());
  // A front end has options that the driver's table lacks, so no error counts.
  consumeError(read(std::exchange(FrontEndWords, {}),
                    Out.isNvcc() ? Syntax::Host : Syntax::Clang));
  return Error::success();
}

bool Flags::isClang() const {
  return sys::path::filename(Compiler).contains("clang");
}

bool Flags::isNvcc() const {
  return sys::path::filename(Compiler).contains("nvcc");
}

bool Flags::isHipcc() const {
  return sys::path::filename(Compiler).contains("hipcc");
}

bool Flags::isForAmd() const {
  return !AmdGpus.empty() ||
         (isHip() && !isNvcc() && Architectures.empty() && FromArch.empty() &&
          none_of(Parser, [](StringRef Flag) {
            return Flag.starts_with("-D__HIP_PLATFORM_NV");
          }));
}

void Flags::ownSystemFolders() {
  constexpr StringLiteral System = "-isystem";
  auto First =
      std::stable_partition(Parser.begin(), Parser.end(), [&](StringRef Flag) {
        return !Flag.starts_with(System);
      });
  for (std::string &Flag : make_range(First, Parser.end()))
    Flag.replace(0, System.size(), "-I");
}

Error parseFlags(ArrayRef<std::string> Arguments, StringRef Directory,
                 FileReader Read, Flags &Into) {
  return FlagReader(Directory, Read, Into).readAll(Arguments, Syntax::Nvcc);
}

/// nvcc splits its variables at each space, and keeps the quotes.
static std::vector<std::string> wordsIn(StringRef Variable) {
  const std::string Text = sys::Process::GetEnv(Variable).value_or("");
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  return {Words.begin(), Words.end()};
}

Expected<Flags> parseCommand(ArrayRef<std::string> Command, StringRef Directory,
                             FileReader Read) {
  // Launchers come first, with arguments of their own.
  Flags Result;
  const auto *Compiler = find_if(Command, [&](const std::string &Word) {
    // Flags after "--" have an empty first word, and no launcher. So the
    // value of `-ccbin clang++` is not taken for the compiler.
    if (Command.front().empty() && &Word - Command.begin() > 1)
      return false;
    Result.Compiler = Word;
    return !StringRef(Word).starts_with("-") &&
           !StringRef(Word).contains('=') &&
           !sys::path::extension(Word).starts_with(".c") &&
           (Result.isNvcc() || Result.isClang() || Result.isHipcc());
  });
  if (Compiler == Command.end()) {
    Compiler = Command.begin();
    Result.Compiler.clear();
  }
  const ArrayRef<std::string> Own(Compiler + !Command.empty(), Command.end());
  FlagReader Reader(Directory, Read, Result);
  if (Result.isClang()) {
    // Clang takes sqrtf from libdevice, and leaves that approximate.
    Result.ApproximateSqrt = true;
    if (Error E = Reader.readAll(Own, Syntax::Clang))
      return E;
    return Result;
  }
  Result.HostCompiler =
      sys::Process::GetEnv(sys::path::filename(Result.Compiler) ==
                                   "nvcc_wrapper"
                               ? "NVCC_WRAPPER_DEFAULT_COMPILER"
                               : "NVCC_CCBIN")
          .value_or("");
  std::vector<std::string> Words = wordsIn("NVCC_PREPEND_FLAGS");
  append_range(Words, Own);
  append_range(Words, wordsIn("NVCC_APPEND_FLAGS"));
  if (Error E = Reader.readAll(Words, Syntax::Nvcc))
    return E;
  return Result;
}

} // namespace warplint
