#include "driver/Flags.h"
#include "Support.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace warplint {
namespace {

enum class Effect : uint8_t {
  None,
  // These take a list, separated by commas.
  PreInclude,
  Define,
  Undefine,
  Include,
  SystemInclude,
  HostOptions,
  OptionsFile,
  LastList = OptionsFile,
  HostCompiler,
  Language,
  Standard,
  RelaxedConstexpr,
  ExtendedLambda,
  Architecture,
  GenerateCode,
  Relocatable,
  DeviceC,
  FastMath,
  FlushToZero,
  FlushAlways,
  DefaultStream,
  TemplateDepth,
  DeviceDebug,
  CudaPath,
  /// Given to the parser as it is, with a path if it takes a value.
  Keep,
};

struct Option {
  StringLiteral Long, Short;
  bool TakesValue;
  Effect Does;
};

constexpr Option Options[] = {
#define NVCC_OPTION(Long, Short, TakesValue, Does)                             \
  {"--" Long, "-" Short, TakesValue, Effect::Does},
#include "driver/NvccOptions.def"
    // Those of Clang and of the host compiler.
    {"--cuda-gpu-arch", "--offload-arch", true, Effect::Architecture},
    {"--cuda-path", "", true, Effect::CudaPath},
    {"-fgpu-rdc", "-fcuda-rdc", false, Effect::DeviceC},
    {"-ffast-math", "-Ofast", false, Effect::FastMath},
    {"-fgpu-flush-denormals-to-zero", "-fcuda-flush-denormals-to-zero", false,
     Effect::FlushAlways},
    {"-iquote", "-idirafter", true, Effect::Keep},
    {"--sysroot", "--gcc-toolchain", true, Effect::Keep},
    {"--gcc-install-dir", "-imacros", true, Effect::Keep},
    {"-fsigned-char", "-funsigned-char", false, Effect::Keep},
    {"-fms-extensions", "-fdeclspec", false, Effect::Keep},
    {"-fchar8_t", "-fno-char8_t", false, Effect::Keep},
    {"-stdlib=libc++", "-stdlib=libstdc++", false, Effect::Keep},
    {"-pthread", "-nostdinc++", false, Effect::Keep},
    {"-Xclang", "-mllvm", true, Effect::None},
    {"-Xcudafe", "-Xfatbin", true, Effect::None},
    {"-Xcicc", "-Xcuda-ptxas", true, Effect::None},
    {"-include-pch", "-target", true, Effect::None},
};

/// Response files may name others, but not without end.
constexpr unsigned MaxExpansions = 256;
/// Stands for -arch=native, all and all-major.
constexpr Architecture Typical{90, 0};

std::vector<std::string> tokenize(StringRef Text) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  Text.consume_front(ByteOrderMark);
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

/// Splits at the commas that are not escaped or between double quotes.
std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Items(1);
  bool Quoted = false;
  while (!List.empty()) {
    Quoted ^= List.front() == '"';
    if (List.starts_with("\\,"))
      List = List.drop_front();
    else if (!Quoted && List.consume_front(",")) {
      Items.emplace_back();
      continue;
    }
    Items.back() += List.front();
    List = List.drop_front();
  }
  erase(Items, "");
  return Items;
}

class Reader {
public:
  Reader(StringRef Directory, FileReader Read, Flags &Out)
      : Directory(Directory), Read(Read), Out(Out) {}

  /// \p ForHost marks what nvcc hands to the host compiler.
  Error read(ArrayRef<std::string> Arguments, bool ForHost) {
    while (!Arguments.empty()) {
      const StringRef Argument = Arguments.consume_front();
      if (Argument.starts_with("@")) {
        if (Error E = expand(Argument.drop_front(), ForHost))
          return E;
        continue;
      }
      StringRef Name;
      std::optional<StringRef> Value;
      const Option *Found = lookUp(Argument, Name, Value);
      if (!Found) {
        readUnlisted(Argument);
        continue;
      }
      // -O stands alone for the host compiler, and takes a level for nvcc.
      if (Found->TakesValue && !Value && Name != "-O") {
        if (Arguments.empty())
          return failure("the compiler flag '" + Argument + "' needs a value");
        Value = Arguments.consume_front();
      }
      const bool Splits = Found->Does <= Effect::LastList && !ForHost &&
                          !Out.isClang() && Value;
      for (const std::string &Item :
           Splits ? splitList(*Value) : std::vector{Value.value_or("").str()})
        if (Error E = apply(*Found, Name, Item, ForHost))
          return E;
    }
    return Error::success();
  }

private:
  static const Option *lookUp(StringRef Argument, StringRef &Name,
                              std::optional<StringRef> &Value) {
    const Option *Joined = nullptr;
    for (const Option &O : Options)
      for (StringRef Spelling : {O.Long, O.Short}) {
        StringRef Rest = Argument;
        if (Spelling.empty() || !Rest.consume_front(Spelling))
          continue;
        const bool Exact =
            Rest.empty() || (O.TakesValue && Rest.consume_front("="));
        if (!Exact &&
            !(O.TakesValue && is_contained({"-I", "-D", "-U", "-isystem",
                                            "-iquote", "-idirafter", "-x"},
                                           Spelling)))
          continue;
        Name = Spelling;
        Value = Argument == Spelling ? std::nullopt : std::optional(Rest);
        if (Exact)
          return &O;
        Joined = &O;
      }
    return Joined;
  }

  /// Flags of the host compiler that define macros.
  void readUnlisted(StringRef Argument) {
    if (Argument == "-fopenmp")
      Out.Parser.emplace_back("-D_OPENMP=201511");
  }

  Error expand(StringRef File, bool ForHost) {
    if (++Expansions > MaxExpansions)
      return failure("the response file '" + File + "' includes itself");
    Expected<std::string> Text = Read(path(File));
    return Text ? read(tokenize(*Text), ForHost) : Text.takeError();
  }

  std::string path(StringRef Text) const {
    return absolutePath(Text.trim('"'), Directory);
  }

  Error addArchitecture(StringRef Text) {
    if (is_contained({"native", "all", "all-major"}, Text)) {
      Out.Architectures.push_back(Typical);
      return Error::success();
    }
    StringRef Rest = Text;
    unsigned Number = 0;
    if (!(Rest.consume_front("sm_") || Rest.consume_front("compute_") ||
          Rest.consume_front("lto_")) ||
        Rest.consumeInteger(10, Number) || Number > 9999 ||
        !is_contained({"", "a", "f"}, Rest))
      return failure("'" + Text + "' is not a CUDA architecture");
    Out.Architectures.push_back({Number, Rest.empty() ? '\0' : Rest.front()});
    return Error::success();
  }

  Error apply(const Option &O, StringRef Name, StringRef Value, bool ForHost) {
    auto Pass = [&](const Twine &Flag) { Out.Parser.push_back(Flag.str()); };
    switch (O.Does) {
    case Effect::None:
      break;
    case Effect::PreInclude:
      Pass("--include=" + Value);
      break;
    case Effect::Define:
    case Effect::Undefine:
      if (!Value.empty())
        Pass((O.Does == Effect::Define ? "-D" : "-U") + Value);
      break;
    case Effect::Include:
      Pass("-I" + path(Value));
      break;
    case Effect::SystemInclude:
      Pass("-isystem" + path(Value));
      break;
    case Effect::HostOptions:
      if (++Expansions > MaxExpansions)
        return failure("too many nested compiler options");
      return read(tokenize(Value.trim('"')), true);
    case Effect::OptionsFile:
      return expand(Value, ForHost);
    case Effect::HostCompiler:
      Out.HostCompiler = Value.contains('/') ? path(Value) : Value.str();
      break;
    case Effect::Language:
      Out.Language = Value;
      break;
    case Effect::Standard:
      if (!ForHost || Out.Standard.empty())
        Out.Standard = Value;
      break;
    case Effect::RelaxedConstexpr:
      Pass("-D__CUDACC_RELAXED_CONSTEXPR__");
      break;
    case Effect::ExtendedLambda:
      Pass("-D__CUDACC_EXTENDED_LAMBDA__");
      break;
    case Effect::DeviceDebug:
      Pass("-D__CUDACC_DEBUG__");
      break;
    case Effect::Architecture:
      for (StringRef One : split(Value, ','))
        if (Error E = addArchitecture(One))
          return E;
      break;
    case Effect::GenerateCode:
      return addArchitecture(
          Value.split("arch=").second.split(',').first.trim("\"'"));
    case Effect::Relocatable:
    case Effect::DeviceC:
      Out.Relocatable = Value != "false";
      break;
    case Effect::FastMath:
      // nvcc gives its own -ffast-math to the host compiler alone.
      Out.FastMath |= !ForHost && (Name.contains('_') || !Out.isNvcc());
      break;
    case Effect::FlushToZero:
    case Effect::FlushAlways:
      Out.FlushToZero = Value != "false";
      break;
    case Effect::DefaultStream:
      if (Value == "per-thread")
        Pass("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
      break;
    case Effect::TemplateDepth:
      Pass("-ftemplate-depth=" + Value);
      break;
    case Effect::CudaPath:
      Out.CudaPath = path(Value);
      break;
    case Effect::Keep:
      Pass(Name + (Name.starts_with("--") ? "=" : "") +
           (O.TakesValue ? path(Value) : ""));
      break;
    }
    return Error::success();
  }

  StringRef Directory;
  FileReader Read;
  Flags &Out;
  unsigned Expansions = 0;
};

} // namespace

bool Flags::isClang() const {
  return sys::path::filename(Compiler).contains("clang");
}

bool Flags::isNvcc() const {
  return sys::path::filename(Compiler).contains("nvcc");
}

Error parseFlags(ArrayRef<std::string> Arguments, StringRef Directory,
                 FileReader Read, Flags &Into) {
  return Reader(Directory, Read, Into).read(Arguments, false);
}

Expected<Flags> parseCommand(ArrayRef<std::string> Command, StringRef Directory,
                             FileReader Read) {
  // Launchers come first, with arguments of their own.
  Flags Result;
  const auto *Compiler = find_if(Command, [&](const std::string &Word) {
    Result.Compiler = Word;
    return !StringRef(Word).starts_with("-") &&
           !StringRef(Word).contains('=') &&
           !sys::path::extension(Word).starts_with(".c") &&
           (Result.isNvcc() || Result.isClang());
  });
  if (Compiler == Command.end()) {
    Compiler = Command.begin();
    Result.Compiler.clear();
  }
  if (Compiler != Command.end())
    if (Error E =
            parseFlags({Compiler + 1, Command.end()}, Directory, Read, Result))
      return E;
  return Result;
}

} // namespace warplint
