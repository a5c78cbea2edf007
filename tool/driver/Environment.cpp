#include "driver/Environment.h"
#include "support/Files.h"
#include "support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warplint {

using sys::path::filename;
using sys::path::parent_path;

static std::string variable(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

/// The value of \p Key in the pyvenv.cfg of \p Prefix; none if it has none.
static std::optional<std::string> venvSetting(const std::string &Prefix,
                                              StringRef Key) {
  const std::string Text = readSource(Prefix + "/pyvenv.cfg").value_or("");
  for (const StringRef Line : split(Text, '\n'))
    if (const auto [Name, Value] = Line.split('='); Name.trim() == Key)
      return Value.trim().str();
  return std::nullopt;
}

/// The interpreter that a virtual environment was made from has Python.h.
static std::string basePrefix(const std::string &Prefix) {
  const auto Home = venvSetting(Prefix, "home");
  return Home ? parent_path(*Home).str() : Prefix;
}

/// The installation that a shim of the pyenv at \p Root would run.
static std::string pyenvPrefix(StringRef Root) {
  std::string Chosen = variable("PYENV_VERSION");
  const std::string Here = canonicalPath(".");
  for (StringRef At = Here; Chosen.empty() && !At.empty(); At = parent_path(At))
    Chosen = readSource(joinPath(At, ".python-version")).value_or("");
  if (Chosen.empty())
    Chosen = readSource(joinPath(Root, "version")).value_or("");
  const StringRef Version = getToken(Chosen, ": \t\r\n").first;
  // "3.12" stands for the newest 3.12.x.
  std::string Best;
  for (const std::string &Folder : entriesOf(Root + "/versions")) {
    if (filename(Folder) == Version)
      return Folder;
    if (filename(Folder).starts_with((Version + ".").str()) &&
        StringRef(Folder).compare_numeric(Best) > 0)
      Best = Folder;
  }
  return Best.empty() ? "/usr" : Best;
}

/// Adds the folders of packages below \p Prefix. Debian's have another name.
static void addPackages(const std::string &Prefix, StringRef Version,
                        std::vector<std::string> &Into) {
  for (const StringRef Libraries : {"/local/lib", "/lib", "/lib64"})
    for (const std::string &Folder : entriesOf(Prefix + Libraries))
      for (const StringRef Name : {"/site-packages", "/dist-packages"})
        if ((filename(Folder) == "python3" ||
             filename(Folder).starts_with(Version)) &&
            sys::fs::exists(Folder + Name) &&
            !is_contained(Into, canonicalPath(Folder + Name.str())))
          Into.push_back(canonicalPath(Folder + Name.str()));
}

/// As in "python3.12".
static std::string versionAt(const std::string &Prefix) {
  if (const std::string Real = canonicalPath(Prefix + "/bin/python3");
      filename(Real).starts_with("python3."))
    return filename(Real).str();
  for (const std::string &Folder : entriesOf(Prefix + "/lib"))
    if (filename(Folder).starts_with("python3."))
      return filename(Folder).str();
  return "python3";
}

Environment Environment::active() {
  std::string Prefix = variable("VIRTUAL_ENV");
  if (Prefix.empty())
    Prefix = variable("CONDA_PREFIX");
  // In a virtual environment python3 is a link, which must not be followed.
  if (const auto Python = sys::findProgramByName("python3");
      Python && Prefix.empty())
    Prefix =
        filename(parent_path(*Python)) == "shims"
            ? pyenvPrefix(installPrefix(*Python))
            : installPrefix(canonicalPath(parent_path(*Python)) + "/python3")
                  .str();
  if (Prefix.empty())
    return {};
  Environment Found{canonicalPath(Prefix)};
  const std::string Version = versionAt(Prefix);
  const auto Shares = venvSetting(Prefix, "include-system-site-packages");
  if (sys::fs::exists(Prefix + "/pyvenv.cfg")) {
    addPackages(Prefix, "python3", Found.Packages);
    if (Shares != "true")
      return Found;
  }
  const std::string User = variable("PYTHONUSERBASE");
  if (variable("PYTHONNOUSERSITE").empty())
    addPackages(User.empty() ? variable("HOME") + "/.local" : User, Version,
                Found.Packages);
  addPackages(basePrefix(Prefix), Version, Found.Packages);
  return Found;
}

TorchFlags TorchFlags::builtIn() {
  return {
      {resourcePath("torch"), resourcePath("compat/torch")},
      {"-DTORCH_API_INCLUDE_EXTENSION_H", "-DTORCH_EXTENSION_NAME=extension",
       "-D__CUDA_NO_HALF_OPERATORS__", "-D__CUDA_NO_HALF_CONVERSIONS__",
       "-D__CUDA_NO_BFLOAT16_CONVERSIONS__", "-D__CUDA_NO_HALF2_OPERATORS__"},
      "",
      /*IsBuiltIn=*/true};
}

std::optional<TorchFlags> Environment::torch() const {
  std::optional<std::string> Builder;
  const auto Site = find_if(Packages, [&](const std::string &Folder) {
    return (Builder = readSource(Folder + "/torch/utils/cpp_extension.py"))
        .has_value();
  });
  if (!Builder)
    return std::nullopt;
  TorchFlags Found;
  // conda-forge moves the headers out of the package.
  const std::string Wheel = *Site + "/torch/include";
  const std::string Home =
      sys::fs::exists(Wheel + "/ATen") ? Wheel : Prefix + "/include";
  Found.Folders = {
      Home, Home + "/torch/csrc/api/include",
      joinPath(basePrefix(Prefix),
               "include/" + (filename(parent_path(*Site)) == "python3"
                                 ? versionAt(Prefix)
                                 : filename(parent_path(*Site)).str()))};
  Found.Macros = {"-DTORCH_API_INCLUDE_EXTENSION_H",
                  "-DTORCH_EXTENSION_NAME=extension"};
  // A build for the CPU has the headers for CUDA, but for a generated one.
  if (!sys::fs::exists(Home + "/c10/cuda/impl/cuda_cmake_macros.h"))
    Found.Macros.emplace_back("-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE");
  const StringRef Listed = StringRef(*Builder)
                               .split("\nCOMMON_NVCC_FLAGS = [")
                               .second.split(']')
                               .first;
  for (const StringRef Item : split(Listed, ','))
    if (const StringRef Flag = Item.trim(" \n'\""); Flag.starts_with("-D"))
      Found.Macros.push_back(Flag.str());
  const StringRef Year =
      StringRef(*Builder).split("'-std=c++").second.take_while(isDigit);
  Found.Standard = Year.empty() ? "" : ("c++" + Year).str();
  return Found;
}

std::vector<std::string> Environment::nvidiaWheels() const {
  std::vector<std::string> Folders;
  for (const std::string &Site : Packages)
    append_range(Folders, entriesOf(Site + "/nvidia"));
  erase_if(Folders, [](const std::string &Folder) {
    return !sys::fs::exists(Folder + "/include");
  });
  return Folders;
}

} // namespace warplint
