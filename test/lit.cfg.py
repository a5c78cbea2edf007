"""Configures lit. Run it as `lit test --param build=build`, or through ./dev test."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

config, lit_config = globals()["config"], globals()["lit_config"]
here = Path(__file__).resolve().parent
build = Path(lit_config.params["build"]).resolve()
llvm = Path((build / "llvm-tools").read_text())

config.name = "warplint"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs", "companions.cu", "memory.cu"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "test")

# The tests' folders must not inherit the project's own configuration. Their kernels store
# where they like.
(build / "test").mkdir(exist_ok=True)
(build / "test/.clang-tidy").write_text("Checks: '-*,-warp-global-race'\n")
# Where any warning with a safe fix will do, the tests take a maximum with a constant.
for folder in ("driver", "integrations", "lsp"):
    (build / "test" / folder).mkdir(exist_ok=True)
    shutil.copy(here / "driver/Inputs/.clang-tidy", build / "test" / folder)

folders = [build / "bin", llvm, llvm.parent / "libexec/llvm", here / "support", os.environ["PATH"]]
path = os.pathsep.join(map(str, folders))
config.environment = {
    **os.environ,
    "PATH": path,
    "PLUGIN": str(build / "lib/libwarplint.so"),
    "PYTHONPATH": str(here / "support"),
    "WARPLINT_CACHE_DIR": str(build / "test/cache"),
}
config.substitutions += [
    ("%enter", "rm -rf %t && mkdir -p %t && cd %t"),
    ("%unpack", "rm -rf %t && split-file %s %t && cd %t"),
    ("%python", sys.executable),
    ("%root", str(here.parent)),
    ("%build", str(build)),
]

for tool in (
    "nvcc",
    "bear",
    "git",
    "nvim",
    "pre-commit",
    "chromium",
    "jsonschema",
    "dpkg-deb",
    "fish",
    "zsh",
):
    if shutil.which(tool, path=path):
        config.available_features.add(tool)
if shutil.which("nvidia-smi") and not subprocess.call(["nvidia-smi", "-L"]):
    config.available_features.add("gpu")
places = {"SARIF_SCHEMA": "sarif-schema", "CUDA12_PATH": "cuda12", "AMREX_PATH": "amrex"}
places["ROCM_ROOT"] = "rocm"
for variable, feature in places.items():
    if variable in os.environ:
        config.available_features.add(feature)
if (build / "bin/fuzz-flags").exists():
    config.available_features.add("sanitized")
    # clang-tidy cannot load a sanitized plugin. Clang's archives do not annotate
    # their allocators, the worker leaves its memory to the system, and LLVM sets
    # a signal stack of its own.
    config.environment["PLUGIN"] = ""
    config.environment["ASAN_OPTIONS"] = (
        "allow_user_poisoning=0:detect_leaks=0:handle_sigill=0:use_sigaltstack=0"
    )
