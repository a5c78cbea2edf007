#!/usr/bin/env python3
"""Plant a race at a random place in kernels whose arguments are not known.

usage: planted.py WARPLINT FOLDER [KERNELS [SEED]]

Each kernel is written twice, with and without one barrier. The first must get no warning. Of the
second, 95% must get a finding at that place, and each of the rest must be listed as unchecked.
"""

import json
import random
import subprocess
import sys
from pathlib import Path

PRELUDE = """__device__ unsigned mix(unsigned h) {
  for (int i = 0; i < 24; ++i) h = (h << 5 | h >> 27) * 2654435761u + i;
  return h;
}"""
PARTNERS = ["127 - t", "t ^ 32", "(t + 1) % 128", "(t + n) % 128", "(int)roundf(t * 0.5f)", "0"]
MISSING = "// missing"


class Writer:
    def __init__(self, rng):
        self.rng, self.names, self.lines = rng, 0, []

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def condition(self):
        """Each has an argument of its own, so that no two contradict each other."""
        name, k = self.fresh("a"), self.rng.choice([3, 7, 100, 5000, 70000])
        forms = [name, f"!{name}", f"{name} > {k}", f"{name} < {k}", f"{name} == {k}"]
        forms += [f"{name} % 4 == 3", f"{name} / m > 2", f"{name} * 2 > m + {k}"]
        forms += [f"{name} < 0", f"tags[{self.names}] < 0", f"tags[{self.names}] == 0"]
        return self.rng.choice([*forms, f"blockIdx.x > {name}"])

    def exchange(self, is_planted):
        add = self.lines.append
        add("s[t] = v + t;")
        add(MISSING if is_planted == "first" else "__syncthreads();")
        add(f"v += s[{self.rng.choice(PARTNERS)}];")
        add(MISSING if is_planted == "last" else "__syncthreads();")

    def block(self, depth, plants):
        place = self.rng.randrange(count := self.rng.randint(1, 2))
        for position in range(count):
            self.statement(depth, plants and position == place)

    def statement(self, depth, plants):
        add, roll = self.lines.append, self.rng.random()
        if self.rng.random() < 0.2:
            add("v += mix(mix(mix(t + (unsigned)v)));")
        if not depth or roll < 0.15:
            if plants and roll < 0.5:
                i = self.fresh("i")
                add(f"for (int {i} = 0; {i} < {self.fresh('a')}; ++{i}) {{")
                self.exchange("last")
                add("} __syncthreads();")
            else:
                self.exchange(plants and "first")
        elif roll < 0.65:
            arm = self.rng.randrange(2)
            add(f"if ({self.condition()}) {{")
            self.block(depth - 1, plants and arm == 0)
            add("} else {")
            self.block(depth - 1, plants and arm == 1)
            add("}")
        elif roll < 0.8:
            arm = self.rng.randrange(3)
            add(f"switch ({self.fresh('a')}) {{")
            for position, label in enumerate(["case 2", "case 9", "default"]):
                add(label + ": {")
                self.block(0, plants and position == arm)
                add("break; }")
            add("}")
        else:
            i = self.fresh("i")
            add(f"for (int {i} = 0; {i} < {self.fresh('a')} / 64; ++{i}) {{")
            self.block(depth - 1, plants)
            add("}")

    def write(self, name):
        self.block(3, True)
        own = "".join(f", int a{n + 1}" for n in range(self.names))
        head = f"__global__ void __launch_bounds__(128) {name}"
        return [
            f"{head}(float *p, const int *tags, int n, int m{own}) {{",
            "__shared__ float s[128]; const int t = threadIdx.x; float v = p[t];",
            *self.lines,
            "p[blockIdx.x * 128 + t] = v; }",
        ]


def lint(warplint, path, lines):
    path.write_text("\n".join(lines) + "\n")
    command = [warplint, "--checks=-*,warp-shared-race", "--format=json", path, "--"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)


def main():
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    warplint, folder, count, seed = (*sys.argv[1:], *("100", "1")[len(sys.argv) - 3 :])
    rng, folder = random.Random(int(seed)), Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    names = {f"k{n}" for n in range(int(count))}
    lines = [PRELUDE, *(line for name in sorted(names) for line in Writer(rng).write(name))]
    whole = [line.replace(MISSING, "__syncthreads();") for line in lines]
    false = lint(warplint, folder / "whole.cu", whole)["findings"]
    report = lint(warplint, folder / "planted.cu", lines)
    found = {one["function"] for one in report["findings"]}
    listed = {one["function"] for one in report["files"][0]["unchecked"]}
    print(f"{len(found)} of {count} get a finding; {len(false)} findings with all barriers")
    print("missed, and listed:", *sorted(listed - found))
    print("missed in silence:", *sorted(names - found - listed))
    return int(bool(false or names - found - listed) or len(found) < 0.95 * len(names))


if __name__ == "__main__":
    sys.exit(main())
