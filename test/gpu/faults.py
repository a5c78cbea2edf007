#!/usr/bin/env python3
"""Run the planted faults of test/search/faults.py on a GPU, under compute-sanitizer.

usage: faults.py FOLDER [PROGRAMS [SEED]]

No sound program may give an error. Each fault must, if it is of a kind that the sanitizer or the
launch can see: one of global memory, of dynamic shared memory with no size, or of the block.
"""

import random
import runpy
import subprocess
import sys
from pathlib import Path

PLANTER = runpy.run_path(str(Path(__file__).resolve().parent.parent / "search/faults.py"))


def is_visible(check, wrong):
    return (
        check == "warp-misaligned-access"
        or wrong.keys() & {"guard", "threads"}
        or wrong.get("bytes") == 0
    )


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    folder, count, seed = (*sys.argv[1:], *("60", "1")[len(sys.argv) - 2 :])
    rng, folder = random.Random(int(seed)), Path(folder).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    parts = {}
    for n in range(int(count)):
        check, _, sound, wrong = PLANTER["plant"](rng)
        if is_visible(check, wrong):
            parts |= {f"sound{n}": sound, f"wrong{n}": sound | wrong}
    lines = ["#include <cstdlib>", "#include <cstring>", PLANTER["PRELUDE"]]
    lines += [PLANTER["PROGRAM"].format(name=name, **own) for name, own in parts.items()]
    lines += ["int main(int, char **v) {"]
    lines += [f'if (!strcmp(v[1], "{name}")) run_{name}(1001);' for name in parts]
    lines += ["return cudaGetLastError() || cudaDeviceSynchronize(); }", ""]
    (folder / "faults.cu").write_text("\n".join(lines))
    # An optimised build would load only the part of a vector that is used.
    build = ["nvcc", "-w", "-G", "-arch=native", "faults.cu", "-o", "faults"]
    subprocess.run(build, cwd=folder, check=True)

    def fails(name):
        command = ["compute-sanitizer", "--error-exitcode=1", folder / "faults", name]
        return subprocess.run(command, capture_output=True, check=False).returncode != 0

    differing = [name for name in parts if fails(name) != name.startswith("wrong")]
    print(f"{len(parts) - len(differing)} of {len(parts)} programs agree", *differing)
    return int(bool(differing))


if __name__ == "__main__":
    sys.exit(main())
