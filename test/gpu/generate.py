#!/usr/bin/env python3
"""Write a folder of companion kernels that needs only nvcc: generate.py WARPLINT FOLDER

The "after" of each rewrite is what warplint's own fix makes of the "before".
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
MODES = {"precise": [], "fast": ["--use_fast_math"]}
FIXED = ["rewrites.cuh", "stencil.cuh"]
# Advice without a fix: the kind, and the two functions in advice.cuh.
PAIRS = {
    "signs-as-data": ("targetPerThread", "signsAsData"),
    "target-per-warp": ("targetPerThread", "targetPerWarp"),
    "global-table": ("constantTable", "globalTable"),
    "uniform-branch": ("armPerThread", "armPerWarp"),
    "minmax-double": ("doubleByHand", "doubleByFmax"),
    "clamp-integer": ("byteByChain", "byteByMinMax"),
}
# These have kernels of their own in companions.cu.
WHOLE_KERNELS = {"warp-per-row"}


def lint(warplint: str, options: list[str], flags: list[str]) -> str:
    flags = ["-arch=sm_90", "-include", "cuda_fp16.h", *flags]
    run = subprocess.run([warplint, *options, "--", *flags], capture_output=True, text=True)
    if run.returncode > 1:
        sys.exit(run.stderr)
    return run.stdout


def write_mode(warplint: str, folder: Path, flags: list[str]) -> set[str]:
    """Write the sources for one set of flags, and return the kinds that they cover."""
    for side in ("before", "after"):
        (folder / side).mkdir(parents=True, exist_ok=True)
        for name in FIXED:
            shutil.copy(HERE / name, folder / side)
    source = folder / "before/rewrites.cuh"
    findings = json.loads(lint(warplint, ["--format=json", str(source)], flags))["findings"]
    lint(warplint, ["--fix-unsafe", str(folder / "after")], flags)

    lines, kinds = [], set(PAIRS) | WHOLE_KERNELS
    for name in re.findall(r"^__device__ \w+ (\w+)\(", source.read_text(), re.M):
        fixes = [f["fix"] for f in findings if f["function"] == name and f["fix"]]
        if len(fixes) != 1:
            sys.exit(f"{name} has {len(fixes)} fixes, not one")
        kind, changes = fixes[0]["kind"], " ".join(fixes[0]["changes"])
        kinds.add(kind)
        lines.append(f'REWRITE({name}, "{kind}", "{changes}")')
    lines += [f'ADVICE({new}, "{kind}", {old}, {new})' for kind, (old, new) in PAIRS.items()]
    (folder / "cases.inc").write_text("\n".join(lines) + "\n")
    return kinds


def write_memory(warplint: str, folder: Path) -> set[str]:
    """Write both sides of the kernels for memory, and return the kinds that they cover."""
    driver = (HERE / "memory.cu").read_text()
    for side in ("before", "after"):
        (folder / side).mkdir(parents=True, exist_ok=True)
        shutil.copy(HERE / "memory.cuh", folder / side)
    # Some fixes are only offered in a source that shows all uses and launches.
    source = folder / "after/memory.cu"
    launch = "void go() { dim3 b(32, 8); transposeByTile<<<1, b>>>(0, 0), gram<<<1, b>>>(0, 0); }"
    source.write_text((HERE / "memory.cuh").read_text() + launch)
    lint(warplint, ["--fix", str(source)], [])
    (folder / "after/memory.cuh").write_text(source.read_text().removesuffix(launch))
    source.unlink()
    return set(re.findall(r'"\w+",\s+"([a-z-]+)"', driver))


def write_remedies(warplint: str, folder: Path) -> set[str]:
    """Write what `confirm` makes of the kernels that are rewritten whole, and return the kinds."""
    options = ["--checks=-warp-minmax", str(HERE.parent / "remedies/Inputs/kernels.cu")]
    shutil.rmtree(folder, ignore_errors=True)
    lint(warplint, ["confirm", f"--write={folder}", *options], [])
    findings = json.loads(lint(warplint, ["--format=json", *options], []))["findings"]
    return {finding["fix"]["kind"] for finding in findings if finding["fix"]}


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    warplint, folder = sys.argv[1], Path(sys.argv[2])
    listed = map(str.split, lint(warplint, ["--list-advice"], []).splitlines())
    # The cure for a bug claims no gain. races.test proves the barriers.
    advice = {kind for kind, _, gain in listed if float(gain)}
    advice -= write_memory(warplint, folder / "memory")
    advice -= write_remedies(warplint, folder / "remedies")
    subprocess.run(
        [sys.executable, HERE.parent / "analysis/patterns.py", warplint, folder / "memory"],
        check=True,
    )
    for mode, flags in MODES.items():
        if missing := advice - write_mode(warplint, folder / mode, flags):
            sys.exit(f"no companion for: {', '.join(sorted(missing))}")
    for name in ("companions.cu", "memory.cu", "timing.cuh", "compare.cuh", "advice.cuh", "run.sh"):
        shutil.copy(HERE / name, folder)


if __name__ == "__main__":
    main()
