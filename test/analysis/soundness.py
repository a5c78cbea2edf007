#!/usr/bin/env python3
"""Check what the analysis says of random kernels against their run on the CPU.

usage: soundness.py WARPLINT FOLDER [KERNELS [SEED]]

No condition that splits a warp may be called uniform. Each store's address, value and
threads must fit an event of the trace. A barrier or a mask gets a warning just if it is wrong.
"""

import json
import os
import random
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from kernels import PRELUDE, Writer
from target import FLAGS, LANES

CPU_ONLY = re.compile(r"«(.*?)»")
WRITE = re.compile(
    r"  line (\d+): write 4 bytes of global 'out' at (.*) \| value (.*?);.*"
    r" \| (some of )?threads (\S*) "
)
TABLE = re.compile(r"\{[-\d ]+\}|\(?(?:(-?\d+)\*)?t([-+]\d+)?\)?(?![\w.])|-?\d+(?![\w.])")


class Form:
    """A lane form of the trace: its table, and the threads that agree on the rest."""

    def __init__(self, text):
        self.table, self.agreeing = (lambda rank: 0), None
        for term in text.split(" + "):
            factor = TABLE.match(term)
            if factor and factor[0] == term:
                self.table = self.read(factor)
            elif "@lane" in term or (factor and re.search("[t{]", factor[0])):
                self.agreeing = 1
            else:
                self.agreeing = min(self.agreeing or 1024, LANES if "@warp" in term else 1024)

    @staticmethod
    def read(factor):
        if "t" in factor[0]:
            return lambda rank: int(factor[1] or 1) * rank + int(factor[2] or 0)
        entries = [int(entry) for entry in factor[0].strip("{}").split()]
        return lambda rank: entries[rank % len(entries)]

    def fits(self, held):
        rests = {rank: (value - self.table(rank)) % 2**32 for rank, value in held.items()}
        if not self.agreeing:
            return not any(rests.values())
        groups = {(rank // self.agreeing, rest) for rank, rest in rests.items()}
        return len(groups) == len({group for group, _ in groups})


class Event:
    def __init__(self, match):
        self.address, self.value, self.exact = Form(match[2]), Form(match[3]), not match[4]
        runs = [run.split("-") for run in match[5].split(",")]
        self.threads = {t for run in runs for t in range(int(run[0]), int(run[-1]) + 1)}

    def fits(self, size, threads):
        warps = {rank // LANES for rank in threads}
        missing = {t for t in self.threads if t < size and t // LANES in warps} - set(threads)
        return (
            set(threads) <= self.threads
            and not (self.exact and missing)
            and self.address.fits({rank: 4 * index for rank, (index, _) in threads.items()})
            and self.value.fits({rank: value for rank, (_, value) in threads.items()})
        )


def check_conditions(rows, classes, complain):
    proved = calm = 0
    for line, in_warp, in_block in rows:
        promise = classes[line]
        calm += not in_warp
        proved += not in_warp and promise.endswith("uniform")
        if (in_warp and promise == "warp-uniform") or (in_block and promise == "uniform"):
            complain(line, f"called {promise}, but it diverged")
    return proved, calm


def executions(rows):
    """Yield the line, the block's size and each thread's two numbers."""
    for line, size, *rest in rows:
        yield line, size, {rank: pair for rank, *pair in zip(rest[::3], rest[1::3], rest[2::3])}


def check_stores(rows, trace, complain):
    events = defaultdict(list)
    for run in re.split(r"^(?=\w)", trace, flags=re.M):
        for match in WRITE.finditer(run) if run.startswith("variance") else ():
            events[int(match[1])].append(Event(match))
    known = 0
    for line, size, threads in executions(rows):
        fitting = [event for event in events[line] if event.fits(size, threads)]
        known += any(event.address.agreeing != 1 for event in fitting)
        if not fitting:
            complain(line, "no event of the trace fits this store")
    return known, len(rows)


def check_collectives(rows, lines, warned, complain):
    faulty = set()
    for line, size, threads in executions(rows):
        for rank, (is_barrier, mask) in threads.items():
            first = rank // LANES * LANES
            named = {first + lane for lane in range(LANES) if mask >> lane & 1}
            needed = set(range(size)) if is_barrier else named & set(range(size))
            if rank not in needed or not needed <= set(threads):
                faulty.add(line)
    for line in (faulty ^ warned) & lines:
        complain(line, "a fault is missed" if line in faulty else "the warning is false")
    return len(faulty), len(lines)


def main():
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    warplint, folder = sys.argv[1], Path(sys.argv[2]).resolve()
    count, seed = (int(word) for word in [*sys.argv[3:], *["60", "1"][len(sys.argv) - 3 :]])
    lines = [PRELUDE]
    for index in range(count):
        lines += Writer(random.Random(f"{seed}-{index}"), f"k{index}").write()
        for name in (f"c{index}", f"d{index}"):
            lines += Writer(random.Random(f"{seed}-{name}"), name).write_collective()
    text = "\n".join(lines) + "\n"
    folder.mkdir(parents=True, exist_ok=True)
    source, trace = folder / "kernels.cu", folder / "trace"
    source.write_text(CPU_ONLY.sub("", text))
    (folder / "kernels.cpp").write_text(CPU_ONLY.sub(r"\1", text))

    build = [os.environ.get("CXX", "c++"), "-std=c++17", "-w", "-fwrapv", f"-DLANES={LANES}"]
    build += [f"-I{Path(__file__).resolve().parent}", "kernels.cpp", "-o", "lanes"]
    subprocess.run(build, cwd=folder, check=True)
    rows = defaultdict(list)
    printed = subprocess.check_output([folder / "lanes"], text=True)
    for kind, *row in map(str.split, printed.splitlines()):
        rows[kind].append([int(word) for word in row])

    def ask(*words, **environment):
        command = [warplint, *words, "--no-cache", "--format=json", source, "--", *FLAGS]
        run = subprocess.run(command, stdout=subprocess.PIPE, env={**os.environ, **environment})
        assert run.returncode < 2
        return json.loads(run.stdout)

    trace.write_text("")
    conditions = ask("variance", WARPLINT_TRACE=str(trace))["conditions"]
    findings = ask("--checks=-*,warp-divergent-barrier,warp-sync-mask,warp-size-assumption")[
        "findings"
    ]
    broken = set()

    def complain(line, what):
        broken.add(f"{source}:{line}: {what}")

    classes = {c["line"]: c["class"] for c in conditions}
    proved, calm = check_conditions(rows["condition"], classes, complain)
    known, stores = check_stores(rows["store"], trace.read_text(), complain)
    calls = {n for n, line in enumerate(text.split("\n"), 1) if re.match("barrier|vote", line)}
    warned = {f["line"] for f in findings if f["level"] == "warning"}
    faulty, collectives = check_collectives(rows["collective"], calls, warned, complain)
    print(*sorted(broken), f"{len(broken)} broken promises", sep="\n")
    print(f"{proved} of {calm} calm conditions proved;", end="")
    print(f" {known} of {stores} addresses known; {faulty} of {collectives} collectives faulty")
    # An analysis that promised nothing would pass the first two tests.
    return int(bool(broken) or 2 * proved < calm or 3 * known < stores)


if __name__ == "__main__":
    sys.exit(main())
