"""Make seeded edits to sources, headers, flags and options; the cache must never show.

usage: random_edits.py FOLDER SEED
"""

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
rng = random.Random(int(sys.argv[2]))
BODIES = ["a > b ? a : b", "a < 0 ? -a : a", "a * SCALE + b", "a > SCALE ? a : SCALE"] * 4 + ["a +"]
flags = []


def write_source(name):
    Path(name).write_text(
        rng.choice(["", "", "// comment\n", "#define EXTRA\n"])
        + "".join(f"#include <{h}>\n" for h in rng.sample(["cfloat", "climits"], rng.randrange(3)))
        + rng.choice(['#include "common.h"\n', '#include "outer.h"\n'])
        + f"__device__ real own(real a, real b) {{ return {rng.choice(BODIES)}; }}\n"
        + "__global__ void k(real *v) { v[0] = own(v[threadIdx.x], shared(v[threadIdx.x], 1)); }\n"
    )


def write_outer():
    guard = rng.choice(["OUTER_H", "EXTRA"])
    Path("outer.h").write_text(f'#ifndef {guard}\n#define {guard}\n#include "common.h"\n#endif\n')


def write_header(name):
    Path(name).write_text(
        rng.choice(["", "#pragma once\n"])
        + f"typedef {rng.choice(['float', 'float', 'double'])} real;\n"
        "#ifndef SCALE\n#ifdef EXTRA\n#define SCALE 0.1\n#else\n#define SCALE 2\n#endif\n#endif\n"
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
write_outer()
EDITS = [toggle_shadow, change_flags, change_options, lambda: write_header("second/common.h")]
EDITS += [lambda: write_source(rng.choice(SOURCES)), write_outer, lambda: None]
answers = set()
for step, edit in enumerate(rng.sample(EDITS * 4, 4 * len(EDITS))):
    edit()
    files = rng.choice([SOURCES, ["a.cu"], ["a.cu"]])
    answer = lint(*files)
    assert answer == lint("--no-shortcuts", *files), f"step {step}"
    answers.add(answer)
assert len(answers) > 8
