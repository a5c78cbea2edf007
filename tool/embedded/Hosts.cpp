#include "embedded/Hosts.h"
#include "embedded/Holes.h"
#include "embedded/Nvrtc.h"
#include "embedded/Python.h"
#include "support/Files.h"

using namespace llvm;

namespace warplint {

bool hasPythonName(StringRef Path) {
  return Path.ends_with(".py") || Path.ends_with(".ipynb");
}

bool mayHoldSources(StringRef Path, StringRef Text) {
  return Text.contains("__global__") &&
         (hasPythonName(Path) || Text.contains("nvrtc"));
}

std::vector<std::shared_ptr<const HostFile>>
readHosts(ArrayRef<std::string> Paths, const Overlay &Texts,
          const std::string &CacheFolder) {
  std::vector<HostFile> Hosts(Paths.size());
  std::vector<HostFile *> InPython;
  for (auto [Path, Host] : zip(Paths, Hosts)) {
    Host.Path = Path;
    Host.Bytes = currentText(Texts, Path).value_or("");
    if (hasPythonName(Path))
      InPython.push_back(&Host);
    else
      readNvrtcSources(Host);
  }
  readPython(InPython, CacheFolder);
  std::vector<std::shared_ptr<const HostFile>> All;
  for (HostFile &Host : Hosts) {
    for (EmbeddedSource &Source : Host.Sources) {
      if (is_contained({"", "cuda", "cupy", "nvrtc"}, StringRef(Source.Loader)))
        freeHostTypeNames(Source);
      fillHoles(Source);
    }
    All.push_back(std::make_shared<HostFile>(std::move(Host)));
  }
  return All;
}

} // namespace warplint
