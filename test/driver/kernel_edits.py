"""Make seeded edits that let a kernel race or not; what the cache keeps of it must never show.

usage: kernel_edits.py FOLDER SEED
"""

import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

folder = Path(sys.argv[1])
shutil.rmtree(folder, ignore_errors=True)
folder.mkdir(parents=True)
os.chdir(folder)
os.environ["WARPLINT_CACHE_DIR"] = str(folder / "cache")
rng = random.Random(int(sys.argv[2]))

SOURCE = """#include "step.h"
#define REACH {macro}
constexpr int offset() {{ return {function}; }}
struct Sizes {{ static const int Shift = {member}; }};
__device__ int partner(int t) {{ return t + {helper}; }}
__device__ int hidden() {{ return {hidden}; }}
struct Guard {{ int *to; __device__ ~Guard() {{ *to += {destructor} + hidden(); }} }};
__global__ void before() {{ {lines} }}
struct Padded {{ char bytes[__LINE__]; }};
constexpr int Moved = sizeof(Padded) - 9;
__global__ void mirror(float *v, int gap) {{
  {{ Guard guard{{&gap}}; }}
  __shared__ float s[512];
  s[threadIdx.x] = v[threadIdx.x];
  const int shift = REACH + STEP + FLAG + offset() + Sizes::Shift + gap + Moved + {own};
  v[threadIdx.x] = s[partner(threadIdx.x) + shift];
}}
__global__ void other(float *v) {{ v[threadIdx.x] = {other}; }}
struct Base {{ int step; __device__ Base(int) {{ step = {inherited}; }} }};
struct Heir : Base {{ using Base::Base; }};
__global__ void inherits(float *v) {{
  __shared__ float s[512];
  s[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = s[threadIdx.x + Heir(0).step];
}}
__device__ int entry() {{ return {table}; }}
constexpr int (*Table[])() = {{entry}};
struct Picked {{ int step = Table[0](); }};
__global__ void picks(float *v) {{
  __shared__ float s[512];
  Picked own;
  s[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = s[threadIdx.x + own.step];
}}
void run(float *v) {{
  mirror<<<1, 128>>>(v, {launch});
  inherits<<<1, 128>>>(v);
  picks<<<1, 128>>>(v);
}}
"""
# With any one of these at 1, a thread reads its neighbour's cell.
PLACES = ["macro", "function", "member", "helper", "own", "launch", "header", "flag"]
PLACES += ["destructor", "hidden", "lines", "inherited", "table"]


def lint(flag, *options):
    command = ["warplint", "--format=json", "--cuda-path=none", "a.cu", *options]
    return subprocess.run([*command, "--", f"-DFLAG={flag}"], capture_output=True).stdout


def races(place):
    numbers = {name: int(name == place) for name in PLACES}
    numbers["lines"] *= "\n"
    Path("step.h").write_text(f"#define STEP {numbers['header']}\n")
    Path("a.cu").write_text(SOURCE.format(**numbers, other=rng.randrange(10**6)))
    answer = lint(numbers["flag"])
    assert answer == lint(numbers["flag"], "--no-cache"), place
    return any(one["check"] == "warp-shared-race" for one in json.loads(answer)["findings"])


assert not races(None)
for place in rng.sample(PLACES, len(PLACES)):
    assert not races(None)
    assert races(place), place
