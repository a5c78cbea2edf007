"""Spells one source in many ways, and checks where findings and fixes come out.

Python itself tells what each program's string is, before and after the fixes.
"""

import json
import random
import re
import subprocess
import sys
from pathlib import Path

SOURCE = """// naïve "quotes", it's 100% \\ $5 {braces}
extern "C" __global__ void k(float *v, const int *pick) {
\t__shared__ float s[256];
  const int t = threadIdx.x, c = pick[t] % 8;
  s[t] = v[t] > 1.5f ? v[t] : 1.5f;
  v[t] = s[255 - t];
  v[t + 256] = c == 0 ? 1.f : c == 1 ? 3.f : c == 2 ? 9.f : c == 3 ? 7.f : c == 4 ? 2.f
             : c == 5 ? 5.f : c == 6 ? 8.f : 4.f;
}
"""
MARK = "\0"


def lint(*arguments):
    command = ["warplint", "--cuda-path=none", "--format=json", "--checks=-warp-global-race"]
    run = subprocess.run([*command, *arguments], capture_output=True, check=False)
    report = json.loads(run.stdout)
    assert all(one["status"] == "complete" for one in report["files"]), report["files"]
    return report["findings"]


def literal(rng, part):
    """An expression whose value is `part`. Its marks stay, in front of their characters."""
    form = rng.choice(["plain", "plain", "f", "%", "format", "Template", "replace"])
    doubled = {"f": "{}", "format": "{}", "%": "%", "Template": "$"}.get(form, "")
    part = "".join(one * (1 + (one in doubled)) for one in part)
    quote = rng.choice(["'", '"', "'''", '"""'])
    can_be_raw = not re.search(r"['\"]|\\$" + ("|\n" if len(quote) == 1 else ""), part)
    is_raw = can_be_raw and rng.random() < 0.5
    body = ""
    for one in part:
        if is_raw or one == MARK:
            body += one
        elif one in "\\'\"" or (one == "\n" and (len(quote) == 1 or rng.random() < 0.3)):
            body += "\\n" if one == "\n" else "\\" + one
        elif one not in doubled + "_global" and rng.random() < 0.05:
            body += rng.choice(["\\x{:02x}", "\\{:03o}", "\\u{:04x}"]).format(ord(one))
        else:
            body += one
        if one == ";" and not is_raw and rng.random() < 0.2:
            body += "\\\n"
    text = "r" * is_raw + "f" * (form == "f") + quote + body + quote
    return {
        "%": "({} % ())",
        "format": "{}.format()",
        "Template": "Template({}).substitute()",
        "replace": "{}.replace('@', '')",
    }.get(form, "{}").format(text)


def program(rng, marked):
    ends = [one.end() for one in re.finditer(r"[;{]\n", marked)]
    cuts = [0, *sorted(rng.sample(ends, rng.randrange(3))), len(marked)]
    parts = [literal(rng, marked[begin:end]) for begin, end in zip(cuts, cuts[1:])]
    lines = ["import cupy  # é", "from string import Template"]
    # The last part may be written first.
    lines += [f"tail = {parts.pop()}", "source = " + " + ".join([*parts, "tail"])]
    return "\n".join([*lines, "cupy.RawKernel(source, 'k')\n"])


def source_of(path):
    code = path.read_bytes()
    if path.suffix == ".ipynb":
        code = "".join(json.loads(code)["cells"][1]["source"])
    names = {}
    exec(code, names)
    return names["source"]


def places_of_marks(code):
    before = code.split(MARK)
    for count in range(1, len(before)):
        lines = "".join(before[:count]).split("\n")
        yield len(lines), len(lines[-1].encode()) + 1


sys.modules["cupy"] = type("cupy", (), {"RawKernel": lambda *_: None})
Path("plain.cu").write_text(SOURCE)
expected = lint("plain.cu", "--", "-ftz=true")
assert len({one["check"] for one in expected if one["fix"]}) == 3, expected
lines = SOURCE.split("\n")
for line, column in sorted({(one["line"], one["column"]) for one in expected}, reverse=True):
    lines[line - 1] = lines[line - 1][: column - 1] + MARK + lines[line - 1][column - 1 :]
lint("plain.cu", "--fix-unsafe", "--", "-ftz=true")
fixed = Path("plain.cu").read_text()

Path("all").mkdir()
wanted = {}
for seed in range(60):
    rng = random.Random(seed)
    code = program(rng, "\n".join(lines))
    path = Path(f"all/{seed}" + (".ipynb" if seed % 3 == 0 else ".py"))
    wanted[path] = sorted(places_of_marks(code))
    code = code.replace(MARK, "")
    if path.suffix == ".ipynb":
        own = code.splitlines(keepends=True) if seed % 2 else code
        cells = [{"cell_type": "markdown", "source": "x"}, {"cell_type": "code", "source": own}]
        code = json.dumps({"cells": cells}, indent=rng.choice([None, 1]), ensure_ascii=seed % 4 > 1)
    path.write_bytes(code.replace("\n", rng.choice(["\n", "\r\n"])).encode())
    assert source_of(path) == SOURCE, path

found = lint("all")
for path, places in wanted.items():
    own = [one for one in found if one["path"] == str(path)]
    assert sorted({(one["line"], one["column"]) for one in own}) == places, (path, own, places)
    assert {one.get("cell") for one in own} == {2 if path.suffix == ".ipynb" else None}, path

# A fix is withheld where the literal cannot hold it, as a new line in a short raw string.
left = {one["path"] for one in lint("all", "--fix-unsafe") if one["level"] == "warning"}
mended = [path for path in wanted if source_of(path) == fixed]
assert len(mended) > 50, len(mended)
assert all(str(path) in left for path in wanted if path not in mended), (left, mended)
