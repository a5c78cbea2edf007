"""Time warplint against stock clang-tidy: bench.py WARPLINT [--against WARPLINT] [FOLDER|FILE...]

A FOLDER holds a compile_commands.json, and a FILE has one beside it or above.
With neither, a project and a Thrust file are generated, and the growth of time
and memory with the size of the input is measured too. With --against, two builds
are compared in place of that.
"""

import argparse
import contextlib
import ctypes
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import programs
from client import Client

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("warplint")
parser.add_argument("--against", metavar="WARPLINT")
parser.add_argument("paths", nargs="*", type=Path)
ASKED = parser.parse_intermixed_args()
WARPLINT = ASKED.warplint
CUDA = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve().parent.parent
PEER = ["clang-tidy", "--config={Checks: '-*,misc-unused-alias-decls'}", "--quiet"]
PEER_FLAGS = ["-xcuda", "--cuda-device-only", "--cuda-gpu-arch=sm_90", "-nocudalib", "-w"]
PEER_FLAGS += ["-Xclang", "-target-sdk-version=13.0", f"--cuda-path={CUDA}", "-ferror-limit=0"]
PEER_FLAGS += [f"-isystem{CUDA}/include/cccl"]
PR_SET_CHILD_SUBREAPER = 36
EDIT = "\n__global__ void edited(float *v) {{ v[threadIdx.x] = {}; }}\n"


def measure(command, folder=None):
    """Return the seconds until it exits, and the peak megabytes of the largest process.

    What it leaves running is then waited for, so that this slows no later command.
    """
    start = time.perf_counter()
    child = subprocess.Popen(
        command,
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    peak = os.wait4(child.pid, 0)[2].ru_maxrss
    seconds = time.perf_counter() - start
    with contextlib.suppress(ChildProcessError):
        while True:
            peak = max(peak, os.wait4(-child.pid, 0)[2].ru_maxrss)
    return seconds, peak / 1024


def instructions(program, copy, text):
    """Return the millions that an edit takes, in all processes; NaN with no valgrind."""
    if not shutil.which("valgrind"):
        return float("nan")
    with tempfile.TemporaryDirectory() as name:
        # valgrind 3.19 cannot read Clang's DWARF 5.
        stripped = Path(name, "bin/warplint")
        stripped.parent.mkdir()
        subprocess.run(["llvm-strip", "--strip-debug", "-o", stripped, program], check=True)
        Path(name, "share").symlink_to(Path(program).resolve().parent.parent / "share")
        command = [stripped, "-p", copy.parent, copy]
        counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes"]
        for index, start in enumerate(([], [], [*counter, f"--cachegrind-out-file={name}/%p.out"])):
            edit_kernel(copy, text, index)
            measure([*start, *command])
        # A forked process starts with its parent's count, so each command counts once.
        texts = [one.read_text() for one in Path(name).glob("*.out")]
    runs = sorted((int(text.split()[-1]), re.search("cmd: .*", text)[0]) for text in texts)
    counts = {line: count for count, line in runs}.values()
    if not counts:
        sys.exit(f"bench: valgrind cannot run {program}")
    return sum(counts) / 1e6


def words(entry):
    return entry.get("arguments") or shlex.split(entry["command"])


def peer(entry):
    own = [word for word in words(entry) if word.startswith(("-I", "-isystem", "-D", "-std="))]
    return measure([*PEER, entry["file"], "--", *PEER_FLAGS, *own], entry["directory"])


def clear():
    subprocess.run([WARPLINT, "--clear-cache"], check=True)


def median(run, count=5):
    return statistics.median(run(index) for index in range(count))


def editable(entry, scratch):
    """Return the entry, the path and the text of a copy of one file."""
    source = Path(entry["directory"], entry["file"])
    copy, text = scratch / source.name, source.read_text(errors="replace")
    copy.write_text(text)
    entry = {**entry, "file": str(copy), "arguments": [*words(entry), f"-I{source.parent}"]}
    (scratch / "compile_commands.json").write_text(json.dumps([entry]))
    return entry, copy, text


def entry_of(source):
    for folder in source.parents:
        if (database := folder / "compile_commands.json").exists():
            for entry in json.loads(database.read_text()):
                if Path(entry["directory"], entry["file"]).resolve() == source:
                    return entry
    sys.exit(f"bench: no compile_commands.json above {source} lists it")


def sources_of(folder):
    entries = json.loads((folder / "compile_commands.json").read_text())
    return [entry for entry in entries if entry["file"].endswith(".cu")]


def quartiles(entries):
    """Return the entries at the quartiles of size, which are the same in each run."""
    ranked = sorted(
        entries, key=lambda e: (Path(e["directory"], e["file"]).stat().st_size, e["file"])
    )
    return [ranked[len(ranked) * quarter // 4] for quarter in (1, 2, 3)]


def edit_kernel(copy, text, index):
    """Write the text with a change to its first kernel or device lambda."""
    found = re.search(r"(__global__|__device__|_LAMBDA)[^;{]*?(\{\}[^;{]*?)*\{(?!\})", text)
    if found:
        copy.write_text(f"{text[: found.end()]} int edited = {index}; {text[found.end() :]}")
    else:
        copy.write_text(text + EDIT.format(index))


def kernel_edits(source, scratch):
    """Time a first run, and then edits."""
    entry, copy, text = editable(entry_of(source), scratch)
    command = [WARPLINT, "-p", scratch, copy]

    def cold():
        clear()
        return measure(command)

    def edited(index):
        edit_kernel(copy, text, index)
        return measure(command)

    # In turns, so that a slow spell of the machine hits both.
    peers, colds = zip(*((peer(entry), cold()) for _ in range(3)))
    edits = [edited(index) for index in range(5)]
    base, first, later = (statistics.median(s for s, _ in runs) for runs in (peers, colds, edits))
    ours, theirs = (max(size for _, size in runs) for runs in ([*colds, *edits], peers))
    print(f"| {source.name} | {base:.1f} s | {base / first:.1f} |", end=" ")
    print(f"{base / edits[0][0]:.1f} | {base / later:.1f} |", end=" ")
    print(f"{instructions(WARPLINT, copy, text):,.0f} | {ours:.0f} / {theirs:.0f} MB |", flush=True)


def compare(entry, scratch):
    """Print what the other build and this one take for one file."""
    _, copy, text = editable(entry, scratch)
    builds = [
        ["env", f"WARPLINT_CACHE_DIR={scratch}/cache{index}", program, "-p", scratch, copy]
        for index, program in enumerate((ASKED.against, WARPLINT))
    ]

    def cold(command):
        measure([*command[:3], "--clear-cache"])
        return measure(command)[0]

    def edited(index):
        edit_kernel(copy, text, index)
        return [measure(command)[0] for command in builds]

    colds = [[cold(command) for command in builds] for _ in range(3)]
    edits = [edited(index) for index in range(5)]
    print(f"| {copy.name} |", end=" ")
    for runs in (colds, edits):
        print("{:.3f} / {:.3f} s |".format(*map(statistics.median, zip(*runs))), end=" ")
    counts = (instructions(program, copy, text) for program in (ASKED.against, WARPLINT))
    print("{:,.0f} / {:,.0f} |".format(*counts), flush=True)


def one_file(entry, scratch):
    """Return the four ratios for one file."""
    entry, copy, text = editable(entry, scratch)
    command = [WARPLINT, "-p", scratch, copy]

    def cold(_):
        clear()
        return measure(command)[0]

    def edited(index):
        copy.write_text(text + EDIT.format(index))
        return measure(command)[0]

    def typed(index):
        start = time.perf_counter()
        client.set_text(copy, text + EDIT.format(index + 100), index + 2)
        client.diagnostics(copy, index + 2)
        return time.perf_counter() - start

    base = median(lambda _: peer(entry)[0], 3)
    times = [median(cold, 3), median(edited)]
    client = Client(WARPLINT, "lsp")
    client.set_text(copy, text, 1)
    client.diagnostics(copy, 1)
    times += [median(typed), median(lambda _: measure(command)[0])]
    client.close()
    return [base / seconds for seconds in times]


def project(folder, scratch):
    entries = sources_of(folder)
    start = time.perf_counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        peers = list(pool.map(peer, entries))
    base = time.perf_counter() - start
    clear()
    log = scratch / "times"
    log.write_text("")
    cold, memory = measure(["env", f"WARPLINT_TIMES={log}", WARPLINT, "-p", folder])
    analysis = sum(float(line.split()[1]) for line in log.read_text().splitlines())
    warm = median(lambda _: measure([WARPLINT, "-p", folder])[0])
    report = subprocess.run([WARPLINT, "-p", folder, "--format=json"], capture_output=True).stdout
    failed = [file["path"] for file in json.loads(report)["files"] if file["status"] == "failed"]
    if failed:
        sys.exit(f"bench: no fair time, since warplint failed on {', '.join(failed)}")
    single = [
        statistics.median(r) for r in zip(*(one_file(e, scratch) for e in quartiles(entries)))
    ]
    ratios = [single[0], base / cold, single[1], single[2], single[3], base / warm]
    print(
        f"| {folder.name} | {len(entries)} | {base:.0f} s |",
        *(f"{r:.1f} |" for r in ratios),
        end=" ",
    )
    print(f"{memory:.0f} / {max(size for _, size in peers):.0f} MB |", end=" ")
    print(f"{analysis / sum(seconds for seconds, _ in peers):.1%} |", flush=True)


def generate(folder, count):
    folder.mkdir()
    (folder / "common.cuh").write_text("#include <cooperative_groups.h>\n#include <cuda_fp16.h>\n")
    for index in range(count):
        (folder / f"{index}.cu").write_text(
            '#include "common.cuh"\n' + programs.branches(50 + index % 9)
        )
    commands = [
        {"directory": str(folder), "file": f"{i}.cu", "command": f"nvcc -arch=sm_90 -c {i}.cu"}
        for i in range(count)
    ]
    (folder / "compile_commands.json").write_text(json.dumps(commands))
    return folder


def generate_thrust(folder):
    folder.mkdir()
    source = Path(shutil.copy(Path(__file__).parent.parent / "libraries/thrust.cu", folder))
    command = f"nvcc -arch=sm_90 --extended-lambda -c {source.name}"
    entry = {"directory": str(folder), "file": source.name, "command": command}
    (folder / "compile_commands.json").write_text(json.dumps([entry]))
    return source


def growth(scratch):
    print("\n| input | seconds | at ten times the size | time | memory |\n|---|---|---|---|---|")

    def row(name, small, large):
        print(f"| {name} | {small[0]:.2f} | {large[0]:.2f} |", end=" ")
        print(f"{large[0] / small[0]:.1f}x | {large[1] / small[1]:.1f}x |", flush=True)

    def lint(text):
        (scratch / "sized.cu").write_text(text)
        return measure([WARPLINT, scratch / "sized.cu", "--"])

    lint("")  # The toolkit's headers are precompiled from here on.
    shapes = {"branches": 1000, "calls": 100, "lines": 10000, "ternaries": 500}
    for shape, size in {**shapes, "accesses": 1000, "races": 200}.items():
        make = getattr(programs, shape)
        row(f"{size} {shape}", lint(make(size)), lint(make(10 * size)))
    sizes = []
    for count in (20, 200):
        clear()
        sizes.append(measure([WARPLINT, "-p", generate(scratch / f"files{count}", count)]))
    row("20 files", *sizes)


def server_memory(folder):
    def resident():
        return int(Path(f"/proc/{client.server.pid}/statm").read_text().split()[1]) / 256

    client = Client(WARPLINT, "lsp")
    files = sorted(folder.glob("*.cu"))
    for path in files:
        client.set_text(path, path.read_text(), 1)
        client.diagnostics(path, 1)
    sizes = []
    for version in range(2, 1102):
        client.set_text(files[0], files[0].read_text() + EDIT.format(version), version)
        client.diagnostics(files[0], version)
        sizes.append(resident())
    client.close()
    print(f"\nThe server with {len(files)} files open: {sizes[99]:.0f} MB;", end=" ")
    print(f"1,000 edits later: {sizes[-1]:.0f} MB.")


def main():
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["WARPLINT_CACHE_DIR"] = str(scratch / "cache")
        given = [path.resolve() for path in ASKED.paths]
        folders = [p for p in given if p.is_dir()]
        files = [p for p in given if not p.is_dir()]
        if not given:
            folders = [generate(scratch / "generated", 20)]
            files = [generate_thrust(scratch / "thrust")]
        if ASKED.against:
            print("Each cell has the other build, and then this one.\n")
            print("| file | empty cache | after an edit | its instructions, millions |")
            print("|---" * 4 + "|")
            chosen = [entry for folder in folders for entry in quartiles(sources_of(folder))]
            for entry in [*chosen, *map(entry_of, files)]:
                compare(entry, scratch)
            return
        if folders:
            print("| project | files | clang-tidy | one file, empty cache |", end=" ")
            print("project, empty cache | after an edit | server | one file, unchanged |", end=" ")
            print("project, unchanged | memory | analysis |\n" + "|---" * 11 + "|")
        for folder in folders:
            project(folder, scratch)
        if files:
            print("\n| file | clang-tidy | empty cache | first edit | later edits |", end=" ")
            print("an edit's instructions, millions | memory |\n" + "|---" * 7 + "|")
        for source in files:
            kernel_edits(source, scratch)
        if not given:
            growth(scratch)
            server_memory(folders[0])


if __name__ == "__main__":
    main()
