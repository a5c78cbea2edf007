#!/usr/bin/env python3
"""Compare predicted ways with a count lane by lane: patterns.py WARPLINT FOLDER [KERNELS [SEED]]

FOLDER also gets patterns.cu and patterns.txt, the sectors or wavefronts of each kernel's load,
which test/gpu/run.sh compares with the counters of Nsight Compute.
"""

import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

TYPES = {"char": 1, "short": 2, "float": 4, "double": 8, "float4": 16}
ELEMENTS = 2048


def index(rng, depth):
    """An expression that means the same in C and, with // for /, in Python."""
    if not depth:
        return rng.choice(["x", "x", "t", "t", "y"])
    inner = index(rng, depth - 1)
    number = rng.choice([2, 3, 4, 5, 8, 16, 17, 24, 32, 33])
    return rng.choice(
        [
            f"({inner} * {number})",
            f"({inner} * {number} + {index(rng, depth - 1)})",
            f"({inner} / {number})",
            f"({inner} % {number})",
            f"({inner} ^ {index(rng, depth - 1)})",
            f"({inner} / n + {inner} % n * {number})",
        ]
    )


def sectors(addresses, size):
    needed = len({a // 32 for a in addresses.values()})
    return needed, min(needed, -(-len(addresses) * size // 32))


def wavefronts(addresses, size):
    together = 32 * 4 // max(size, 4)
    if size > 4 and any(
        all(addresses.get(lane ^ bit, a) == a for lane, a in addresses.items()) for bit in (1, 2)
    ):
        together *= 2
    needed = fewest = 0
    for first in range(0, 32, together):
        group = [a for lane, a in addresses.items() if first <= lane < first + together]
        words = {(a + byte) // 4 for a in group for byte in range(size)}
        needed += max(Counter(word % 32 for word in words).values(), default=0)
        fewest += bool(words)
    return needed, fewest


def kernel(rng, name):
    """Return a kernel, its launch, its space, and what it needs at least and in fact."""
    space, element = rng.choice(["global", "shared"]), rng.choice(list(TYPES))
    # A warp in global memory starts at a sector, as the prediction sets misalignment aside.
    shapes = [(32, 1), (16, 2), (8, 4), (24, 1)]
    width, height = rng.choice(shapes + [(32, 4), (16, 8), (80, 1), (12, 6)] * (space == "shared"))
    at = f"{index(rng, rng.randint(1, 3))} % {ELEMENTS}"
    guard, n = rng.choice(["1", "1", "t % 32 < 20", "t % 3 != 0", "t % 4 < 2"]), rng.randint(2, 9)
    picked = {}
    for t in range(width * height):
        names = {"t": t, "x": t % width, "y": t // width, "n": n}
        if eval(guard, names):
            picked[t] = eval(at.replace("/", "//"), names)
    start = min(picked.values()) if space == "global" else 0
    needed = fewest = 0
    for warp in {t // 32 for t in picked}:
        own = {t % 32: (i - start) * TYPES[element] for t, i in picked.items() if t // 32 == warp}
        counts = (sectors if space == "global" else wavefronts)(own, TYPES[element])
        needed, fewest = needed + counts[0], fewest + counts[1]

    fill = f"for (int i = t; i < {ELEMENTS}; i += {width * height}) s[i] = in[i]; __syncthreads();"
    text = (
        f'extern "C" __global__ void {name}(const {element} *in, {element} *out, int n) {{ '
        f"int x = threadIdx.x, y = threadIdx.y, t = y * {width} + x; "
        + (f"__shared__ {element} s[{ELEMENTS}]; {fill}" if space == "shared" else "auto s = in;")
        + f"\n  if ({guard}) out[t] = s[{at} - {start}]; }}"
    )
    launch = f"{name}<<<1, dim3({width}, {height})>>>(({element} *)in, ({element} *)out, {n});"
    return text, launch, space, fewest, needed


def main():
    warplint, folder = sys.argv[1], Path(sys.argv[2])
    count, seed = (int(a) for a in [*sys.argv[3:], *["300", "1"][len(sys.argv) - 3 :]])
    rng = random.Random(seed)
    texts, launches, spaces, fewest, needed = zip(*(kernel(rng, f"k{i}") for i in range(count)))
    folder.mkdir(parents=True, exist_ok=True)
    source = folder / "patterns.cu"
    host = [
        "int main() { void *in, *out; cudaMalloc(&in, 1 << 20); cudaMalloc(&out, 1 << 20);",
        *launches,
        "return cudaDeviceSynchronize(); }\n",
    ]
    source.write_text("\n".join([*texts, *host]))
    (folder / "patterns.txt").write_text(
        "".join(f"k{i} {spaces[i]} {needed[i]}\n" for i in range(count))
    )
    report = subprocess.check_output([warplint, "variance", "--format=json", str(source), "--"])
    reads = {a["line"]: a for a in json.loads(report)["accesses"] if a["kind"] == "read"}

    wrong = 0
    for i, text in enumerate(texts):
        found, ways = reads[2 * i + 2], needed[i] / fewest[i]
        expected = (spaces[i], "wasteful" if ways >= 2 else "efficient", int(ways * 8 + 1e-6) / 8)
        if (found["space"], found["class"], found.get("ways")) != expected:
            wrong += 1
            print(f"{text}\n  {launches[i]}\n  counted {expected}, predicted {found}")
    wasteful = sum(n >= 2 * f for n, f in zip(needed, fewest))
    print(f"{wrong} of {count} wrong; {wasteful} are wasteful")
    sys.exit(bool(wrong) or not count / 5 < wasteful < count * 4 / 5)


if __name__ == "__main__":
    main()
