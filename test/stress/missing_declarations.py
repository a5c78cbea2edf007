#!/usr/bin/env python3
"""Lints the tests' own kernels with some names undeclared, as after a missing header.

usage: missing_declarations.py WARPLINT FOLDER [COPIES [SEED]]

No analysis may crash, and a sound kernel in each file must keep its finding.
"""

import json
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

SOUND = """
__global__ void stillLinted(float *v) {
  if (threadIdx.x % 2) __syncthreads();
  v[threadIdx.x] += v[64];
}
"""
# A name or a number where a value or a type begins.
PLACE = re.compile(r"(?<=[(,=\[?+*] )\w+\b|(?<=[(\[{])\w+\b|(?<=__shared__ )\w+\b")


def damaged(text, rng):
    lines = re.sub(r"//.*", "", text).split("\n")
    for index, line in enumerate(lines):
        places = [] if "#" in line or '"' in line else list(PLACE.finditer(line))
        if places and rng.random() < 0.12:
            place = rng.choice(places)
            is_value = not re.match(r" *[\w*&<:(]", line[place.end() :])
            name = rng.choice(["missing", "missing()"]) if is_value else "Missing"
            lines[index] = line[: place.start()] + name + line[place.end() :]
    return SOUND + "\n".join(lines)


def main():
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    warplint, folder = sys.argv[1], Path(sys.argv[2])
    copies, seed = (int(word) for word in [*sys.argv[3:], *["1", "1"][len(sys.argv) - 3 :]])
    rng = random.Random(seed)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    tests = Path(__file__).resolve().parent.parent
    for source in sorted([*tests.glob("checks/*.cu"), *tests.glob("analysis/*.cu")]):
        for copy in range(copies):
            (folder / f"{source.stem}-{copy}.cu").write_text(damaged(source.read_text(), rng))

    faults = []
    for mode in ([], ["variance"]):
        command = [warplint, *mode, "--format=json", ".", "--", "-arch=sm_90"]
        run = subprocess.run(command, cwd=folder, capture_output=True)
        report = json.loads(run.stdout)
        statuses = {file["path"]: file["status"] for file in report["files"]}
        assert list(statuses.values()).count("incomplete") > len(statuses) / 2
        faults += [f"{path} failed in {mode}" for path in statuses if statuses[path] == "failed"]
        if not mode:
            kept = {f["path"] for f in report["findings"] if f["function"] == "stillLinted"}
            faults += [f"{path} lost its finding" for path in statuses.keys() - kept]
    print(*faults, sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
