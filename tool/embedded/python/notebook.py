"""Finds the code cells of a notebook in its JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from text import Text

STRING = re.compile(r'"(?:[^"\\]+|\\.)*"')
ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
ESCAPES = (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("\t", "\\t"))
# A line that IPython runs, such as `%time f()`, `!ls`, `files = !ls` or `len?`.
MAGIC = re.compile(r"[ \t]*(?:(?:[\w, ]+= *)?[%!?].*|[\w.]+\?\??)")


def code_cells(whole: Text) -> Iterator[tuple[int, Text]]:
    """Each with its number among all cells. Raises ValueError for other JSON."""
    json.loads(whole.string)
    # With each string replaced by its position, the parser tells which of them are code.
    spans: list[tuple[int, int]] = []

    def numbered(match: re.Match[str]) -> str:
        spans.append((match.start() + 1, match.end() - 1))
        return f'"{len(spans) - 1}"'

    def value_of(position: str) -> str:
        return whole.string[slice(*spans[int(position)])]

    def with_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return {value_of(key): value for key, value in pairs}

    tree = json.loads(STRING.sub(numbered, whole.string), object_pairs_hook=with_keys)
    try:
        for number, cell in enumerate(tree["cells"], 1):
            if value_of(cell["cell_type"]) == "code":
                lines = cell["source"] if isinstance(cell["source"], list) else [cell["source"]]
                written = Text.joined(whole[slice(*spans[int(line)])] for line in lines)
                code = written.expanded(ESCAPE, lambda one: json.loads(f'"{one[0]}"'), ESCAPES)
                yield number, code.expanded(re.compile("\r\n?"), lambda _: "\n")
    except (KeyError, TypeError) as error:
        raise ValueError("it has no cells in the form of nbformat 4") from error


def without_magic(code: str, line: int) -> str | None:
    """`code` with that line made harmless, at the same length; None if it is no magic."""
    lines = code.split("\n")
    if not 0 < line <= len(lines) or not MAGIC.fullmatch(old := lines[line - 1]):
        return None
    indent = old[: len(old) - len(old.lstrip())]
    lines[line - 1] = (indent + "0").ljust(len(old))
    return "\n".join(lines)
