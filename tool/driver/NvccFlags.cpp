// Reads flags by nvcc's table.
#include "driver/FlagReader.h"
#include "support/Errors.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warplint {

namespace {

enum class Effect : uint8_t {
  None,
  /// Its value is flags for a program that does not bear on the source.
  ToolOptions,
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
  FastMath,
  FlushToZero,
  PreciseDivision,
  PreciseSqrt,
  DefaultStream,
  TemplateDepth,
  DeviceDebug,
};

} // namespace

struct FlagReader::NvccOption {
  StringLiteral Long, Short;
  bool TakesValue;
  Effect Does;
};

/// Splits at the commas that are not escaped or between double quotes.
static std::vector<std::string> splitList(StringRef List) {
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

const FlagReader::NvccOption *
FlagReader::lookUp(StringRef Word, std::optional<StringRef> &Value) {
  static constexpr NvccOption Options[] = {
#define NVCC_OPTION(Long, Short, TakesValue, Does)                             \
  {"--" Long, "-" Short, TakesValue, Effect::Does},
#include "driver/NvccOptions.def"
      // nvcc takes these too, but its help leaves them out.
      {"--cudafe-options", "-Xcudafe", true, Effect::ToolOptions},
      {"--fatbin-options", "-Xfatbin", true, Effect::ToolOptions},
      {"--cicc-options", "-Xcicc", true, Effect::ToolOptions}};
  const NvccOption *Joined = nullptr;
  for (const NvccOption &Option : Options)
    for (StringRef Spelling : {Option.Long, Option.Short}) {
      StringRef Rest = Word;
      if (!Rest.consume_front(Spelling))
        continue;
      const bool Exact =
          Rest.empty() || (Option.TakesValue && Rest.consume_front("="));
      if (!Exact && !is_contained({"-I", "-D", "-U"}, Spelling))
        continue;
      Value = Word == Spelling ? std::nullopt : std::optional(Rest);
      if (Exact)
        return &Option;
      Joined = &Option;
    }
  return Joined;
}

Error FlagReader::readNvccOption(Remaining &Words) {
  const StringRef Word = Words.front();
  std::optional<StringRef> Value;
  const NvccOption *Option = lookUp(Word, Value);
  if (!Option)
    return readClangOption(Words, Out.isNvcc());
  Words.consume_front();
  // The value of such an option is no flag, so it can be passed over like a
  // file's name. Other compilers have -Werror and -O without a value.
  if (Option->Does == Effect::None)
    return Error::success();
  if (Option->TakesValue && !Value) {
    if (Words.empty())
      return failure("the compiler flag '" + Word + "' needs a value");
    Value = Words.consume_front();
  }
  const bool Splits = Option->Does <= Effect::LastList && !Out.isClang();
  const StringRef Whole = Value.value_or("");
  for (const std::string &Item :
       Splits ? splitList(Whole) : std::vector{Whole.str()})
    if (Error E = apply(*Option, Item))
      return E;
  return Error::success();
}

Error FlagReader::apply(const NvccOption &Option, StringRef Value) {
  switch (Option.Does) {
  case Effect::None:
  case Effect::ToolOptions:
    break;
  case Effect::PreInclude:
    pass("--include=" + Value);
    break;
  case Effect::Define:
  case Effect::Undefine:
    if (!Value.empty())
      pass((Option.Does == Effect::Define ? "-D" : "-U") + Value);
    break;
  case Effect::Include:
    pass("-I" + path(Value));
    break;
  case Effect::SystemInclude:
    pass("-isystem" + path(Value));
    break;
  case Effect::HostOptions:
    append_range(HostWords, tokenize(Value.trim('"')));
    break;
  case Effect::OptionsFile:
    return readResponseFile(Value, Syntax::Nvcc);
  case Effect::HostCompiler:
    Out.HostCompiler = Value.contains('/') ? path(Value) : Value.str();
    break;
  case Effect::Language:
    Out.Language = Value;
    break;
  case Effect::Standard:
    Out.Standard = Value;
    break;
  case Effect::RelaxedConstexpr:
    pass("-D__CUDACC_RELAXED_CONSTEXPR__");
    break;
  case Effect::ExtendedLambda:
    pass("-D__CUDACC_EXTENDED_LAMBDA__");
    break;
  case Effect::DeviceDebug:
    pass("-D__CUDACC_DEBUG__");
    break;
  case Effect::Architecture:
    Out.FromArch.clear();
    Out.Family = Value == "all"         ? ArchitectureFamily::All
                 : Value == "all-major" ? ArchitectureFamily::AllMajor
                                        : ArchitectureFamily::None;
    if (Out.Family == ArchitectureFamily::None)
      for (StringRef One : split(Value, ','))
        if (Error E = addArchitecture(One, Out.FromArch))
          return E;
    break;
  case Effect::GenerateCode:
    return addArchitecture(
        Value.split("arch=").second.split(',').first.trim("\"'"),
        Out.Architectures);
  case Effect::Relocatable:
    Out.Relocatable = Value != "false";
    break;
  case Effect::FastMath:
    Out.FastMath = true;
    break;
  case Effect::FlushToZero:
    Out.FlushToZero = Value != "false";
    break;
  case Effect::PreciseDivision:
    Out.ApproximateDivision = Value == "false";
    break;
  case Effect::PreciseSqrt:
    Out.ApproximateSqrt = Value == "false";
    break;
  case Effect::DefaultStream:
    if (Value == "per-thread")
      pass("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    break;
  case Effect::TemplateDepth:
    pass("-ftemplate-depth=" + Value);
    break;
  }
  return Error::success();
}

} // namespace warplint
