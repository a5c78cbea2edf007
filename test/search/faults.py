#!/usr/bin/env python3
"""Plant faults of bounds, alignment, launches and overflow, and run each witness on the CPU.

usage: faults.py WARPLINT FOLDER [PROGRAMS [SEED]]

Each program is written with its fault and without. The first must get a warning of its kind,
whose witness makes AddressSanitizer or UndefinedBehaviorSanitizer stop, or the launch fail. The
second must get no warning, and run to its end.
"""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

PRELUDE = """#ifdef __CUDACC__
#include <cstdint>
#define SHARED(name, count) __shared__ float name[count]
#define DYNAMIC(name) extern __shared__ float name[]
#define LAUNCH(kernel, blocks, threads, bytes, ...) kernel<<<blocks, threads, bytes>>>(__VA_ARGS__)
#endif
__constant__ float Taps[8] = {1, 1, 1, 1, 1, 1, 1, 1};"""
PROGRAM = """__global__ void {name}(const float *in, float *out, int n) {{
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  float v = 1;
  {before}
  __syncthreads();
  {after}
  if ({guard}) out[i] = v;
}}
void run_{name}(int given) {{
  const int n = {n};
  float *in, *out;
  cudaMalloc(&in, 8192 * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  LAUNCH({name}, {blocks}, {threads}, {bytes}, in, out, n);
}}"""
ASAN = "AddressSanitizer"


def plant(rng):
    """The check, what the run then prints, the sound parts, and those that the fault changes."""
    b, k = rng.choice([64, 128, 256]), rng.randint(1, 4)
    sound = {"before": "", "after": "", "guard": "i < n", "threads": b, "bytes": 0}
    sound |= {"n": rng.choice(["given", 4 * b + k]), "blocks": f"(n + {b - 1}) / {b}"}
    fill = f"SHARED(s, {b}); s[t] = 1;"
    rows = f"float own[{4 * k}] = {{}}; for (int j = 0; j %s {4 * k}; ++j) v += own[j];"
    taps = "for (int j = 0; j < %d; ++j) v += Taps[j];"
    vector = "const float4 q = *(const float4 *)(in + 4 * t + %d); v += q.x;"
    product = "const int64_t row = %s * n; v += in[row & 63];"
    warps = "SHARED(s, 32); if (t % 32 == 0) s[t / 32] = 1;"
    dynamic = {"before": "DYNAMIC(s);", "after": "s[t] = v;", "bytes": 4 * b}
    bounds, launch = "out-of-bounds", "launch-config"
    check, shows, own, wrong = rng.choice(
        [
            (bounds, ASAN, {}, {"guard": rng.choice(["true", "i <= n"])}),
            (bounds, ASAN, {"before": fill, "after": "v += s[t];"}, {"after": f"v += s[t + {k}];"}),
            (bounds, ASAN, {"before": fill, "after": "v += s[t];"}, {"after": f"v += s[t - {k}];"}),
            (bounds, ASAN, {"after": rows % "<"}, {"after": rows % "<="}),
            (bounds, ASAN, {"after": taps % 8}, {"after": taps % (8 + k)}),
            (
                "misaligned-access",
                "misaligned",
                {"after": vector % 4},
                {"after": vector % (k % 3 + 1)},
            ),
            (
                "uninitialized-shared",
                "unwritten",
                {"before": warps, "after": f"v += t < {b // 32} ? s[t % 32] : 0;", "n": 4 * b},
                {"after": f"v += t < {b // 32 + k} ? s[t % 32] : 0;"},
            ),
            (launch, ASAN, dynamic, {"bytes": rng.choice([0, b])}),
            (launch, "left out", {}, {"blocks": f"n / {b}"}),
            (launch, "invalid configuration", {}, {"threads": 1024 + b}),
            (
                "index-overflow",
                "signed integer overflow",
                {"after": product % "(int64_t)i", "n": "given"},
                {"after": product % "i"},
            ),
        ]
    )
    return "warp-" + check, shows, sound | own, wrong


def arguments(finding):
    """The size, the block and the thread of a witness."""
    text = finding["message"]
    size = re.search(r"'n' is (\d+)", text)
    thread = re.match(r"thread (\d+)(?: of block (\d+))?", text)
    given = size[1] if size else 70001 if finding["check"].endswith("overflow") else 1001
    return [given, *((thread[2] or 0, thread[1]) if thread else (-1, -1))]


def main():
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    warplint, folder, count, seed = (*sys.argv[1:], *("60", "1")[len(sys.argv) - 3 :])
    rng, folder = random.Random(int(seed)), Path(folder).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    planted, parts = {}, {}
    for n in range(int(count)):
        check, shows, sound, wrong = plant(rng)
        planted[f"wrong{n}"] = check, shows
        parts |= {f"sound{n}": sound, f"wrong{n}": sound | wrong}
    source = folder / "faults.cu"
    lines = [PRELUDE, *(PROGRAM.format(name=name, **own) for name, own in parts.items())]
    lines += ["#ifndef __CUDACC__", "int main(int, char **v) {"]
    lines += ["OnlyBlock = atoi(v[3]), OnlyThread = atoi(v[4]);"]
    lines += [f'if (!strcmp(v[1], "{name}")) run_{name}(atoi(v[2]));' for name in parts]
    source.write_text("\n".join([*lines, "}", "#endif", ""]))
    build = [os.environ.get("CXX", "c++"), "-std=c++17", "-w", "-xc++", source, "-o", "faults"]
    build += ["-fsanitize=address,alignment,signed-integer-overflow", "-fno-sanitize-recover=all"]
    subprocess.run(
        [*build, "-include", Path(__file__).resolve().parent / "cpu.h"], cwd=folder, check=True
    )

    def run(name, *numbers):
        options = {"ASAN_OPTIONS": "detect_leaks=0:symbolize=0"}
        command = [folder / "faults", name, *map(str, numbers)]
        return subprocess.run(command, env=options, capture_output=True, text=True, check=False)

    checks = ",".join({check for check, _ in planted.values()})
    command = [warplint, f"--checks=-*,{checks}", "--format=json", source, "--"]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    problems, missed = [], set(planted)
    for one in report["findings"]:
        check, shows = planted.get(one["function"], (None, "no fault"))
        if one["level"] != "warning":
            continue
        if one["check"] == check:
            missed.discard(one["function"])
        if shows not in run(one["function"], *arguments(one)).stderr:
            problems.append(f"{source}:{one['line']}: not so: {one['message']}")
    problems += [f"{name} gets no {planted[name][0]}" for name in sorted(missed)]
    problems += [
        f"{name} fails" for name in parts.keys() - planted if run(name, 1001, -1, -1).returncode
    ]
    print(*problems, f"{len(planted) - len(missed)} of {count} faults get a warning", sep="\n")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
