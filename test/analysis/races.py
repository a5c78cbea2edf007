#!/usr/bin/env python3
"""Compare the races in random kernels with their run on the CPU.

usage: races.py WARPLINT FOLDER [KERNELS [SEED]]

Each witness has to be a conflict of that run. Nearly all kernels with a conflict have to get a
warning, and nearly all that the fixes leave without one have to be free of conflicts.
"""

import json
import os
import random
import re
import subprocess
import sys
from collections import defaultdict, namedtuple
from itertools import combinations
from pathlib import Path

from target import FLAGS, LANES, LOWER_HALF

PRELUDE = """#ifdef __CUDACC__
#define LOAD(T, i) ((T *)s)[i]
#define STORE(T, i) ((T *)s)[i]
#define UPDATE(i) atomicAdd(s + (i), 1.f)
#define LAUNCH(kernel, x, y, n) kernel<<<1, dim3(x, y)>>>(data, n)
#else
#define LAUNCH(kernel, x, y, n) launch(#kernel, kernel, x, y, n)
#endif
float *data;"""
SHAPES = [(32, 1), (64, 1), (96, 1), (48, 1), (16, 4), (32, 2), (8, 8)]
SHAPES += [(128, 1), (192, 1), (64, 2), (16, 12)] * 2 * (LANES == 64)
HALF = LANES // 2
WITNESS = re.compile(
    r"thread (?P<a>\S+) (?P<does>\w+)s s\[(?P<cell>\d+)\] here"
    r" while thread (?P<b>\S+) may still (?P<did>\w+) it on line (?P<line>\d+)"
)
TOGETHER = re.compile(r"thread (?P<a>\S+) and thread (?P<b>\S+) write .* s\[(?P<cell>\d+)\] here")
Access = namedtuple("Access", "verb line rank start size block warp half")


class Writer:
    def __init__(self, rng, name):
        self.rng, self.name, self.lines, self.helpers, self.count = rng, name, [], [], 0
        self.shape = rng.choice(SHAPES)

    def index(self, names):
        pick = self.rng.choice
        k, other = pick([1, 2, 3, 8, 16, 31, 32]), pick([*names, "n"])
        forms = [f"t + {k}", f"t ^ {k}", f"t * 2 + {other}", f"t / {k}", f"t + {other} * 96"]
        forms += [
            f"t % {k}",
            other,
            f"{3 * LANES - 1} - t",
            "threadIdx.x * blockDim.y + threadIdx.y",
        ]
        return f"({pick([*forms, *['t'] * 14])}) % 512"

    def block(self, names, together, depth):
        for _ in range(self.rng.randint(1, 3)):
            self.statement(names, together, depth)

    def statement(self, names, together, depth):
        """`together` is how many threads are sure to be here at once: 1, a warp or all."""
        add, pick, roll = self.lines.append, self.rng.choice, self.rng.random()
        kind = pick(["float"] * 12 + ["double", "short"])
        if roll < 0.25 and together != 1:
            half = f"t % {LANES} < {HALF} ? {LOWER_HALF} : ~{LOWER_HALF}"
            barriers = ["__syncwarp();", f"__syncwarp({half});"]
            add(pick(barriers + ["__syncthreads();"] * 6 * (together == "all")))
        elif roll < 0.65 or not depth:
            read, cell = f"LOAD({kind}, {self.index(names)})", self.index(names)
            write = f"STORE({kind}, {cell}) = v + p[t] * 999 + t;"
            both = f"STORE(float, t) = {read} + p[t];"
            add(pick([f"v += {read};", write] * 4 + [both, f"UPDATE({cell});"]))
        elif roll < 0.8:
            tests = [
                (f"t < {LANES}", LANES),
                (f"t / {LANES} == 1", LANES),
                ("t == 0", 1),
                ("t % 2", 1),
            ]
            test, alike = pick([*tests, ("t < 20", 1), ("n > 1", together)])
            add(f"if ({test}) {{")
            self.block(names, 1 if together == 1 else alike, depth - 1)
            add("} else {")
            self.block(names, 1 if together == 1 else alike, depth - 1)
            add("}")
        elif roll < 0.92 or not self.helpers or together != "all":
            self.count += 1
            i = f"i{self.count}"
            heads = [(f"{i} = 0; {i} < n; ++{i}", together), (f"{i} = 4; {i}; {i} /= 2", together)]
            head, alike = pick([*heads, (f"{i} = t; {i} < 70; {i} += 64", 1)])
            add(f"for (unsigned {head}) {{")
            self.block([*names, i], alike, depth - 1)
            add("}")
        else:
            add(f"v += {pick(self.helpers)}(s, p, t, n, v);")

    def write(self):
        add, helper = self.lines.append, self.name + "_f"
        add(f"__device__ float {helper}(float *s, float *p, unsigned t, int n, float v) {{")
        self.block([], "all", 1)
        add("return v; }")
        self.helpers.append(helper)
        add(f"__global__ void {self.name}(float *p, int n) {{")
        add("__shared__ float s[1024];")
        add("const unsigned t = threadIdx.y * blockDim.x + threadIdx.x; float v = 0;")
        for _ in range(2):
            self.block([], "all", 2)
        add("p[t] = v; }")
        return self.lines


def race(a, b):
    if a.rank == b.rank or a.block != b.block or (a.verb == b.verb and a.verb != "write"):
        return False
    if a.rank // LANES != b.rank // LANES:
        return True
    return a.half == b.half if a.rank // HALF == b.rank // HALF else a.warp == b.warp


def run_on_cpu(source):
    """For each kernel and each pair of bytes, the accesses to it."""
    build = [os.environ.get("CXX", "c++"), "-std=c++17", "-w", "-xc++", source, "-o", "accesses"]
    build += ["-include", Path(__file__).resolve().parent / "accesses.h"]
    subprocess.run(build, cwd=source.parent, check=True)
    cells, ends = defaultdict(lambda: defaultdict(set)), defaultdict(set)
    printed = subprocess.check_output([source.parent / "accesses"], text=True)
    for kernel, verb, *numbers in map(str.split, printed.splitlines()):
        one = Access(verb, *map(int, numbers))
        if verb == "end":
            ends[kernel].add(one.block)
            ends[kernel, one.rank // LANES].add(one.warp)
        for byte in range(one.start, one.start + one.size, 2):
            cells[kernel][byte].add(one)
    assert all(len(counts) == 1 for counts in ends.values()), "some threads miss a barrier"
    return cells


def has_race(cells):
    return any(race(a, b) for cell in cells.values() for a, b in combinations(cell, 2))


def holds(finding, cells, width):
    said = (WITNESS.search(finding["message"]) or TOGETHER.search(finding["message"])).groupdict()

    def matching(byte, thread, verb, line):
        x, y, *_ = *map(int, re.findall(r"\d+", thread)), 0
        return [one for one in cells[byte] if one[:3] == (verb, int(line), x + y * width)]

    return any(
        race(a, b)
        for byte in (4 * int(said["cell"]), 4 * int(said["cell"]) + 2)
        for a in matching(byte, said["a"], said.get("does", "write"), finding["line"])
        for b in matching(
            byte, said["b"], said.get("did", "write"), said.get("line", finding["line"])
        )
    )


def main():
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    warplint, folder, count, seed = (*sys.argv[1:], *("100", "1")[len(sys.argv) - 3 :])
    rng = random.Random(int(seed))
    writers = {f"k{n}": Writer(rng, f"k{n}") for n in range(int(count))}
    lines = [PRELUDE, *(line for one in writers.values() for line in one.write()), "int main() {"]
    lines += [f"LAUNCH({k}, {w.shape[0]}, {w.shape[1]}, 2);" for k, w in writers.items()]
    source = Path(folder).resolve() / "kernels.cu"
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text("\n".join(lines) + "\n}\n")

    def lint(*options):
        command = [warplint, "--checks=-*,warp-shared-race", "--format=json", *options, source]
        run = subprocess.run([*command, "--", *FLAGS], stdout=subprocess.PIPE)
        assert run.returncode < 2
        return [(f["function"].removesuffix("_f"), f) for f in json.loads(run.stdout)["findings"]]

    cells, findings = run_on_cpu(source), lint()
    false = [f for k, f in findings if not holds(f, cells[k], writers[k].shape[0])]
    for finding in false:
        print(f"{source}:{finding['line']}: not so: {finding['message']}")
    racing = {k for k in writers if has_race(cells[k])}
    warned = {k for k, _ in findings}
    print(f"{len(findings) - len(false)} of {len(findings)} witnesses hold")
    print(f"{len(racing & warned)} of {len(racing)} racing kernels warn, among {count}")

    fixed = source.with_name("fixed.cu")
    fixed.write_text(source.read_text())
    source = fixed
    lint("--fix-unsafe")
    cells, quiet = run_on_cpu(source), warned - {k for k, _ in lint()}
    mended = {k for k in quiet if not has_race(cells[k])}
    print(f"{len(mended)} of {len(quiet)} that the fixes make quiet are free of races")
    print("missed:", *sorted(racing - warned | quiet - mended))
    enough = len(warned) >= 0.95 * len(racing) and len(mended) >= 0.9 * len(quiet) > 0
    return int(bool(false) or not enough)


if __name__ == "__main__":
    sys.exit(main())
