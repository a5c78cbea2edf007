#!/usr/bin/env python3
"""Compare the findings under random host code with the launches that it makes on the CPU.

usage: hosts.py WARPLINT FOLDER [PROGRAMS [SEED]]

A warning has to hold for some launch, and a bug that some launch has must get a finding. Ranges
cannot follow all arithmetic, such as `a * 3 % 3`, so one program in a hundred may be wrong. Two of
the kernels split their threads by one test: the simulator judges the race, and the abstract
interpreter the barrier, so the two are held to one truth.
"""

import json
import random
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

BLOCK = 128
# The check, the kernel's body over its size `n`, and whether a size shows the fault.
KINDS = {
    "rounds": (
        "warp-divergent-barrier",
        f"__shared__ float s[{BLOCK}]; for (int i = t; i < n; i += {BLOCK}) "
        f"{{ s[t] = v[i]; __syncthreads(); v[i] = s[{BLOCK} - 1 - t]; __syncthreads(); }}",
        lambda n: n > 0 and n % BLOCK,
    ),
    "arm": (
        "warp-divergent-barrier",
        "if (t < n) __syncthreads(); v[t] += v[0];",
        lambda n: 0 < n < BLOCK,
    ),
    "writers": (
        "warp-shared-race",
        "__shared__ float s; if (t < n) s = v[t]; __syncthreads(); v[t] = s;",
        lambda n: n > 1,
    ),
    "mask": (
        "warp-sync-mask",
        "float x = v[t]; if (int(blockIdx.x) * 32 + t % 32 < n) x += __shfl_down_sync(~0u, x, 1); "
        "__syncthreads(); v[t] = x;",
        lambda n: n > 0 and n % 32,
    ),
    "rows": (
        "warp-uncoalesced-access",
        f"for (int c = 0; c < n; ++c) v[(blockIdx.x * {BLOCK} + t) * n + c] = c;",
        lambda n: n >= 8,
    ),
}
PRELUDE = f"""#pragma once
#include <cstdio>
struct Inner {{ int pad, n; }};
struct Plan {{ float *v; Inner in; }};
struct Refused {{}};
#ifdef __CUDACC__
#define LAUNCH(kernel, n, ...) kernel<<<4096, {BLOCK}>>>(__VA_ARGS__)
#else
#define LAUNCH(kernel, n, ...) printf(#kernel " %d\\n", n)
#endif
"""
NUMBERS = [1, 2, 3, 8, 32, 96, 128, 256, 1000]


def size(rng):
    k = rng.choice(NUMBERS)
    forms = [f"a * {k}", f"(a + {k} - 1) / {k} * {k}", f"a % {k}", "a - 1", f"a / {k}"]
    forms += [f"{k}", f"(b ? {k} : {rng.choice(NUMBERS)})", "a * b", "a", "a", "a"]
    return rng.choice(forms)


def guard(rng):
    k, other = rng.choice(NUMBERS), rng.choice(NUMBERS)
    tests = [f"a > {k}", f"a < {k}", f"a != {k}", f"a % {k}", f"a != {k} && a != {other}"]
    tests += [f"a <= 0 || a > {k}", f"!(a >= {k})", f"a & {rng.choice([31, 127])}"]
    return f"if ({rng.choice(tests)}) {rng.choice(['return', 'throw Refused()'])};"


def program(rng, name):
    """The kind, and the texts of the kernel's file and of its caller's."""
    kind = rng.choice(list(KINDS))
    in_struct, elsewhere = rng.random() < 0.4, rng.random() < 0.5
    head = "Plan p) { float *v = p.v; int n = p.in.n;" if in_struct else "float *v, int n) {"
    passed = "Plan{v, {0, n}}" if in_struct else "v, n"
    kernel = (
        f"#ifdef __CUDACC__\n__global__ void {name}({head} int t = threadIdx.x;\n"
        f"{KINDS[kind][1]} }}\n#endif\n"
        f"void run_{name}(float *v, int a, int b) {{ {guard(rng) * (rng.random() < 0.5)}\n"
        f"int n = {size(rng)}; LAUNCH({name}, n, {passed}); }}\n"
    )
    calls = " ".join(
        f"run_{name}(v, {size(rng)}, {rng.choice(['b', '0', '1', '4'])});"
        for _ in range(rng.choice([1, 1, 2, 6]))
    )
    caller = (
        f"void run_{name}(float *v, int a, int b);\n"
        f"void call_{name}(float *v, int a, int b) {{ {guard(rng) * rng.randint(0, 1)} {calls} }}\n"
    )
    return (kind, kernel, caller) if elsewhere else (kind, kernel + caller, "")


def launches_on_cpu(folder, names):
    calls = "".join(f"try {{ call_{name}(0, a, b); }} catch (Refused) {{}}\n" for name in names)
    (folder.parent / "all.cpp").write_text(
        f'#include "{folder}/kernels.cu"\n#include "{folder}/callers.cpp"\n'
        "int main() { for (int b = 0; b < 5; ++b)\n"
        f"for (int a = -2; a < 300000; a += a < 1100 ? 1 : 251) {{ {calls} }} }}\n"
    )
    binary = folder.parent / "all"
    subprocess.run(["clang++", "-w", "-fwrapv", "-o", binary, f"{binary}.cpp"], check=True)
    sizes = defaultdict(set)
    for line in set(subprocess.check_output([binary], text=True).splitlines()):
        name, n = line.split()
        sizes[name].add(int(n))
    return sizes


def main():
    warplint, top = sys.argv[1], Path(sys.argv[2]).resolve()
    count, seed = (int(word) for word in (sys.argv[3:] + ["200", "1"][len(sys.argv[3:]) :]))
    rng, folder = random.Random(seed), top / "project"
    shutil.rmtree(top, ignore_errors=True)
    (folder / ".git").mkdir(parents=True)
    programs = {f"k{index}": program(rng, f"k{index}") for index in range(count)}
    (folder / "plan.h").write_text(PRELUDE)
    for file, part in ("kernels.cu", 1), ("callers.cpp", 2):
        text = "".join(one[part] for one in programs.values())
        (folder / file).write_text('#include "plan.h"\n' + text)
    sizes = launches_on_cpu(folder, programs)
    command = [warplint, "--cuda-path=none", "--format=json", "kernels.cu", "--"]
    run = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False)
    report = json.loads(run.stdout)
    assert report["files"][0]["status"] == "complete", report["files"]

    tally = Counter()
    for name, (kind, kernel, caller) in programs.items():
        check, _, is_faulty = KINDS[kind]
        own = [
            one for one in report["findings"] if (one["function"], one["check"]) == (name, check)
        ]
        level = max((one["level"] for one in own), default="nothing")
        faulty = any(map(is_faulty, sizes[name]))
        if not sizes[name]:
            continue
        wrong = level == ("nothing" if faulty else "warning")
        tally["wrong" if wrong else f"{'faulty' if faulty else 'sound'} {level}"] += 1
        if wrong:
            print(f"{kind}: {level} for sizes {sorted(sizes[name])[:12]}\n{kernel}{caller}")
    print(dict(tally))
    assert tally["faulty warning"] > count / 10 and tally["sound nothing"] > count / 10
    sys.exit(tally["wrong"] > count / 100)


if __name__ == "__main__":
    main()
