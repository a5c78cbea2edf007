"""Score a build on labelled places in public projects, or compare it with another.

labels.tsv has places that warplint has warned of. Each is model-labelled `change` (a maintainer
would change the code), `gains` (its remedy measured 1.2 times or more), `leave` (true, but not
worth it) or `false`. mended.tsv has commits in which a project mended a race, a barrier or a mask.
Rows are only ever added.
"""

import argparse
import csv
import json
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Row = dict[str, str]
Finding = dict[str, Any]

SUFFIXES = [
    ".cu",
    ".cuh",
    ".h",
    ".hh",
    ".hpp",
    ".hxx",
    ".inl",
    ".inc",
    ".ipp",
    ".tcc",
    ".cl",
    ".c",
    ".cc",
    ".cpp",
    ".cxx",
]
LABELS = ("change", "gains", "leave", "false")
# A finding may stand a little off the line that was labelled.
NEAR = 2


@dataclass(frozen=True, order=True)
class Unit:
    """A file to lint, in the folders `only` of one revision."""

    project: str
    revision: str
    only: str
    file: str
    flags: str

    @staticmethod
    def of(row: Row, suffix: str = "") -> "Unit":
        return Unit(row["project"], row["commit"] + suffix, row["only"], row["unit"], row["flags"])


def read_table(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def find_clone(clones: Path, project: str, revision: str) -> Path | None:
    """The git folder that has the revision, in a folder whose name ends in the project's."""
    for folder in filter(Path.is_dir, clones.glob("*" + project.rpartition("/")[2])):
        for git in (folder, *folder.iterdir()):
            asked = ["git", "--git-dir", str(git), "cat-file", "-e", revision + "^{commit}"]
            if subprocess.run(asked, capture_output=True, check=False).returncode == 0:
                return git
    return None


def write_sources(git: Path, unit: Unit, folder: Path) -> None:
    command = ["git", "--git-dir", str(git)]
    listing = subprocess.check_output(
        [*command, "ls-tree", "-rz", unit.revision, *unit.only.split()], text=True
    )
    entries = [entry.split(None, 3) for entry in listing.split("\0") if entry]
    sources = [(blob, path) for _, _, blob, path in entries if Path(path).suffix in SUFFIXES]
    asked = "".join(blob + "\n" for blob, _ in sources).encode()
    contents = subprocess.check_output([*command, "cat-file", "--batch"], input=asked)
    start = 0
    for _, path in sources:
        end = contents.index(b"\n", start)
        header, start = contents[start:end].split(), end + 1
        # A partial clone lacks its largest files.
        if header[-1] != b"missing":
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(contents[start : start + int(header[-1])])
            start += int(header[-1]) + 1
    subprocess.run(["git", "init", "-q", str(folder)], check=True)


def check_out(clones: Path, units: set[Unit], scratch: Path) -> dict[Unit, Path]:
    """The folder of each unit that has a clone."""
    folders: dict[tuple[str, str, str], Path | None] = {}
    for unit in sorted(units):
        key = (unit.project, unit.revision, unit.only)
        if key in folders:
            continue
        git = find_clone(clones, unit.project, unit.revision)
        folders[key] = git and scratch / str(len(folders))
        if git:
            write_sources(git, unit, scratch / str(len(folders) - 1))
        else:
            print(f"skipped: no clone in {clones} has {unit.project} at {unit.revision}")
    found = {unit: folders[unit.project, unit.revision, unit.only] for unit in units}
    return {unit: folder for unit, folder in found.items() if folder}


def lint(warplint: Path, folders: dict[Unit, Path]) -> dict[Unit, list[Finding]]:
    def run(unit: Unit) -> list[Finding]:
        flags = ["--", *shlex.split(unit.flags)] if unit.flags else []
        command = [str(warplint), "--format=json", "--timeout=400", unit.file, *flags]
        done = subprocess.run(
            command, cwd=folders[unit], capture_output=True, text=True, check=False
        )
        report = json.loads(done.stdout or "null")
        if not report or any(file["status"] == "failed" for file in report["files"]):
            sys.exit(f"{warplint} failed on {unit.file} of {unit.project}:\n{done.stderr}")
        return list(report["findings"])

    with ThreadPoolExecutor(2) as pool:
        return dict(zip(folders, pool.map(run, folders), strict=True))


def level_at(findings: list[Finding], row: Row, line: str) -> str:
    """The highest level of the row's check there. A race may name the place in a note."""

    def is_there(place: Finding) -> bool:
        return bool(place["path"] == row["path"] and abs(place["line"] - int(line)) <= NEAR)

    levels = {
        one["level"]
        for one in findings
        if one["check"] == row["check"]
        and any(map(is_there, [one, *([] if "impact" in one else one["notes"])]))
    }
    return "warning" if "warning" in levels else "remark" if levels else "nothing"


def score(found: dict[Unit, list[Finding]], labels: list[Row], mended: list[Row]) -> None:
    total: Counter[str] = Counter()
    warned: Counter[str] = Counter()
    for row in labels:
        if Unit.of(row) not in found:
            continue
        level = level_at(found[Unit.of(row)], row, row["line"])
        total[row["label"]] += 1
        warned[row["label"]] += level == "warning"
        if (level == "warning") != (row["label"] in ("change", "gains")):
            place = f"{row['project']} {row['path']}:{row['line']}"
            print(f"{row['label']}, and gets {level}: {place} {row['check']}")
    print("warnings:", ", ".join(f"{name} {warned[name]} of {total[name]}" for name in LABELS))
    pairs = [
        (
            level_at(found[Unit.of(row, "^")], row, row["before"]),
            level_at(found[Unit.of(row)], row, row["after"]),
        )
        for row in mended
        if Unit.of(row) in found and Unit.of(row, "^") in found
    ]
    before = Counter(level for level, _ in pairs)
    print(
        f"mended bugs: {before['warning']} of {len(pairs)} get a warning,",
        f"{before['remark']} a remark;",
        f"{sum(level == 'warning' for _, level in pairs)} still warn once mended",
    )


def compare(old: dict[Unit, list[Finding]], new: dict[Unit, list[Finding]]) -> None:
    def by_place(found: dict[Unit, list[Finding]]) -> dict[tuple[str, str, int, str], Finding]:
        ranked = [(unit, one) for unit, findings in found.items() for one in findings]
        ranked.sort(key=lambda entry: entry[1]["level"])
        return {
            (f"{unit.project}@{unit.revision}", one["path"], one["line"], one["check"]): one
            for unit, one in ranked
        }

    before, after = by_place(old), by_place(new)
    changes: Counter[str] = Counter()
    for place in sorted(before.keys() | after.keys()):
        levels = [side[place]["level"] if place in side else "nothing" for side in (before, after)]
        if levels[0] != levels[1]:
            change = " -> ".join(levels)
            changes[change] += 1
            message = (after.get(place) or before[place])["message"]
            print(f"{change}: {place[0]} {place[1]}:{place[2]}: {message} [{place[3]}]")
    print("changed:", ", ".join(f"{n} {name}" for name, n in sorted(changes.items())) or "nothing")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev corpus", description=__doc__)
    parser.add_argument("warplint", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("clones", type=Path, help="a folder with a clone of each project")
    parser.add_argument("--against", type=Path, help="another build's warplint, to compare with")
    parser.add_argument("--tables", type=Path, default=Path(__file__).parent)
    given = parser.parse_args()
    labels = read_table(given.tables / "labels.tsv")
    mended = read_table(given.tables / "mended.tsv")
    units = {Unit.of(row) for row in labels + mended} | {Unit.of(row, "^") for row in mended}
    with tempfile.TemporaryDirectory() as scratch:
        folders = check_out(given.clones, units, Path(scratch))
        if not folders:
            sys.exit(f"{given.clones} has none of the projects")
        found = lint(given.warplint.resolve(), folders)
        if given.against:
            compare(lint(given.against.resolve(), folders), found)
        score(found, labels, mended)


if __name__ == "__main__":
    main()
