#!/usr/bin/env python3
"""Runs --fix on generated programs, and compares two builds of them on the CPU, before and after.

usage: wrapped.py WARPLINT FOLDER [CASES_FOR_EACH_KIND [SEED]]
"""

import json
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

from cases import KINDS, Case

SHARED_LIMIT = 48 * 1024
# Only these can ever be safe. One that is not, in any case, has stopped being tested.
SAFE_KINDS = {
    *("minmax-constant", "minmax-integer", "abs-integer", "sign-bit", "merge-calls"),
    *("sign-factor", "float-exact", "static-table", "choice-table", "global-table", "pad-rows"),
}
PRELUDE = """#pragma once
#ifdef __CUDACC__
#include <cuda_fp16.h>
#include <type_traits>
extern __device__ float In[];
extern __device__ int Codes[];
extern __device__ double Out[];
#endif
"""


def output(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, **options).stdout


def results(project, cases, flags):
    """What each launch computes, and the kernels that declare too much shared memory."""
    folder = project.with_name("cpu")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for source in project.glob("[a-z]*"):
        text = re.sub(
            r"(\S+)<<<1, (.*)>>>(\(.*\));",
            r'launch("\1", \2, [] { \1\3; });',
            source.read_text(),
        )
        (folder / source.name).write_text(text)
    calls = ""
    for ending, entry in ((".cu", "first"), ("_second.cu", "second")):
        text = "".join(f'#include "case{case.number}{ending}"\n' for case in cases)
        (folder / f"{entry}.cpp").write_text(text)
        calls += "".join(f"void {entry}{c.number}(); {entry}{c.number}();\n" for c in cases)
    for case in cases:
        if "extra" in case.files[".cu"] and "-DALT" in flags:
            calls += f"void extra{case.number}(); extra{case.number}();\n"
    (folder / "main.cpp").write_text(f"int main() {{\n{calls}}}\n")
    shim = Path(__file__).resolve().parent / "Inputs/cpu.h"
    build = ["g++", "-std=c++17", "-w", "-include", shim, *flags]
    subprocess.run([*build, "first.cpp", "second.cpp", "main.cpp"], cwd=folder, check=True)
    symbols = output("nm", "-SC", "a.out", cwd=folder)
    sizes = re.findall(r"^\w+ (\w+) \w (.*)::tile$", symbols, re.MULTILINE)
    assert sizes
    too_large = [f"{name} is too large" for size, name in sizes if int(size, 16) > SHARED_LIMIT]
    return output(folder / "a.out", check=True).splitlines() + too_large


def main():
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    warplint, project = sys.argv[1], Path(sys.argv[2]).resolve() / "project"
    count, seed = (int(word) for word in [*sys.argv[3:], *["12", "1"][len(sys.argv) - 3 :]])
    rows = [line.split() for line in output(warplint, "--list-advice").splitlines()]
    missing = {name for name, has, _ in rows if has == "fix"} - set(KINDS)
    assert not missing, f"the generator lacks these kinds of fix: {missing}"

    rng = random.Random(seed)
    kinds = [(kind, n == 0) for kind in KINDS for n in range(count if kind in SAFE_KINDS else 2)]
    cases = [Case(rng, number, *kind) for number, kind in enumerate(kinds)]
    shutil.rmtree(project, ignore_errors=True)
    (project / ".git").mkdir(parents=True)
    (project / "prelude.h").write_text(PRELUDE)
    for case in cases:
        for ending, text in case.files.items():
            (project / f"case{case.number}{ending}").write_text('#include "prelude.h"\n' + text)
    builds = [[], ["-DALT", *(flag for case in cases for flag in case.flags)]]
    before = [results(project, cases, flags) for flags in builds]

    # The second files are not linted, as when a hook names only what has changed.
    lint = [warplint, "--cuda-path=none", *(f"case{case.number}.cu" for case in cases)]
    report = json.loads(output(*lint, "--format=json", "--", "-arch=sm_90", cwd=project))
    assert all(file["status"] == "complete" for file in report["files"]), report["files"]
    fixes = [finding["fix"] for finding in report["findings"] if finding["fix"]]
    safe = Counter(fix["kind"] for fix in fixes if fix["safety"] == "safe")
    assert {fix["kind"] for fix in fixes} == set(KINDS), set(KINDS) - {f["kind"] for f in fixes}
    assert set(safe) == SAFE_KINDS, set(safe) ^ SAFE_KINDS
    fixing = subprocess.run([*lint, "--fix", "--statistics", "--", "-arch=sm_90"], cwd=project)
    assert fixing.returncode < 2

    changed = [
        line
        for flags, old in zip(builds, before)
        for line in set(results(project, cases, flags)) - set(old)
    ]
    print(*changed, f"{safe.total()} of {len(fixes)} fixes were safe", sep="\n")
    return int(bool(changed))


if __name__ == "__main__":
    sys.exit(main())
