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

Environment Environment::active() {
  // In a virtual environment python3 is a link, which must not be followed.
  const auto Python = sys::findProgramByName("python3");
  for (const std::string &Prefix :
       {sys::Process::GetEnv("VIRTUAL_ENV").value_or(""),
        sys::Process::GetEnv("CONDA_PREFIX").value_or(""),
        Python ? installPrefix(*Python).str() : ""}) {
    if (Prefix.empty())
      continue;
    for (const std::string &Folder : entriesOf(Prefix + "/lib"))
      if (filename(Folder).starts_with("python3") &&
          sys::fs::exists(Folder + "/site-packages"))
        return {canonicalPath(Prefix),
                canonicalPath(Folder + "/site-packages")};
    return {canonicalPath(Prefix)};
  }
  return {};
}

/// The interpreter that a virtual environment was made from has Python.h.
static std::string basePrefix(const std::string &Prefix) {
  const std::string Text = readSource(Prefix + "/pyvenv.cfg").value_or("");
  for (const StringRef Line : split(Text, '\n'))
    if (const auto [Key, Value] = Line.split('='); Key.trim() == "home")
      return parent_path(Value.trim()).str();
  return Prefix;
}

std::optional<TorchFlags> Environment::torch() const {
  const std::optional<std::string> Builder =
      Packages.empty() ? std::nullopt
                       : readSource(Packages + "/torch/utils/cpp_extension.py");
  if (!Builder)
    return std::nullopt;
  TorchFlags Found;
  // conda-forge moves the headers out of the package.
  const std::string Wheel = Packages + "/torch/include";
  const std::string Home =
      sys::fs::exists(Wheel + "/ATen") ? Wheel : Prefix + "/include";
  Found.Folders = {Home, Home + "/torch/csrc/api/include",
                   joinPath(basePrefix(Prefix),
                            "include/" + filename(parent_path(Packages)))};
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
  if (Packages.empty())
    return {};
  std::vector<std::string> Folders = entriesOf(Packages + "/nvidia");
  erase_if(Folders, [](const std::string &Folder) {
    return !sys::fs::exists(Folder + "/include");
  });
  return Folders;
}

} // namespace warplint
