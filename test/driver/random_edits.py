"""Make seeded edits to sources, headers, flags and options; the cache must never show."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

folder = Path(sys.argv[1])
shutil.rmtree(folder, ignore_errors=True)
for name in ("first", "second"):
    (folder / name).mkdir(parents=True)
os.chdir(folder)
os.environ["WARPLINT_CACHE_DIR"] = str(folder / "cache")
rng = random.Random(1)
BODIES = ["a > b ? a : b", "a < 0 ? -a : a", "a * SCALE + b", "a + b"] * 4 + ["a +"]
flags = []


def write_source(name):
    Path(name).write_text(
        rng.choice(["", "// comment\n", "#define EXTRA\n"])
        + '#include "common.h"\n'
        + f"__device__ real own(real a, real b) {{ return {rng.choice(BODIES)}; }}\n"
        + "__global__ void k(real *v) { v[0] = own(v[threadIdx.x], shared(v[threadIdx.x], 1)); }\n"
    )


def write_header(name):
    Path(name).write_text(
        f"typedef {rng.choice(['float', 'float', 'double'])} real;\n"
        "#ifndef SCALE\n#define SCALE 2\n#endif\n"
        f"__device__ real shared(real a, real b) {{ return {rng.choice(BODIES)}; }}\n"
    )


def toggle_shadow():
    shadow = Path(rng.choice(["common.h", "first/common.h"]))
    if shadow.exists():
        shadow.unlink()
    else:
        write_header(shadow)


def change_flags():
    flags[:] = rng.choice([[], ["-DSCALE=0.3"], ["-DSCALE=0.f"], ["--use_fast_math"]])


def change_options():
    Path(".clang-tidy").write_text(f"Checks: '-{rng.choice(['warp-minmax', 'warp-zero-term'])}'")


def lint(*options):
    command = ["warplint", "--format=json", "--cuda-path=none", *options]
    run = subprocess.run([*command, "--", "-Ifirst", "-Isecond", *flags], capture_output=True)
    return run.returncode, run.stdout


SOURCES = ["a.cu", "b.cu", "c.cu"]
for source in SOURCES:
    write_source(source)
write_header("second/common.h")
EDITS = [toggle_shadow, change_flags, change_options, lambda: write_header("second/common.h")]
EDITS += [lambda: write_source(rng.choice(SOURCES)), lambda: None]
answers = set()
for step, edit in enumerate(rng.sample(EDITS * 3, 3 * len(EDITS))):
    edit()
    files = rng.choice([SOURCES, ["a.cu"], ["a.cu"]])
    answer = lint(*files)
    assert answer == lint("--no-shortcuts", *files), f"step {step}"
    answers.add(answer)
assert len(answers) > 6
