"""Finds the CUDA sources in Python files and notebooks. tool/embedded/Python.cpp runs it.

Reads a JSON list of [path, content], both in hex, and writes a line of JSON for each.
"""

from __future__ import annotations

import json
import os
import re
import sys
from typing import Any

import formats
import notebook
from loaders import TORCH_HEADERS, Options, Source, defines_kernel
from program import Program, decoded
from statements import Interpreter
from text import GAP, NOWHERE, Run, Text

Json = dict[str, Any]
CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)\n?")
CUDA_MAGICS = ("cuda", "cu", "cuda_group_save")
PYTHON_MAGICS = ("time", "timeit", "capture", "prun")
OPEN_KERNEL = re.compile(r"__global__\s+void\b[^;]*(\{|$)")
HEADER = re.compile(r"\.(cuh|h|hpp)$")


def valid(string: str) -> str:
    return string.encode(errors="replace").decode()


def text_json(text: Text) -> Json:
    runs: dict[Run, int] = {}
    pieces = [
        {
            "text": "" if one.hole and one.text == GAP else valid(one.text),
            "begin": one.begin,
            "end": one.end,
            "run": runs.setdefault(one.run, len(runs)) if one.run else NOWHERE,
            "hole": valid(one.hole),
        }
        for one in text.pieces
    ]
    rules = [{"escapes": run.escapes, "forbidden": [*map(valid, run.forbidden)]} for run in runs]
    return {"pieces": pieces, "runs": rules}


def options_json(options: Options) -> Json:
    guesses = {valid(name): valid(value) for name, value in options.guesses}
    return {"flags": [*map(valid, options.flags)], "guesses": guesses}


def kernels_in(text: Text) -> set[int]:
    """Where in the file its kernels are written."""
    words = (text[word.start() : word.end()] for word in re.finditer("__global__", text.string))
    return {word.pieces[0].begin for word in words if word.pieces[0].run}


class Reader:
    def __init__(self, path: str) -> None:
        self.interpreter = Interpreter(path)
        self.sources: list[Source] = []
        self.problems: list[Json] = []
        self.fragments: list[Json] = []
        self.cells: list[Json] = []

    def complain(self, message: str, at: int = NOWHERE) -> None:
        self.problems.append({"message": valid(message), "at": at})

    def read_python(self, text: Text, is_cell: bool = False) -> None:
        try:
            program = Program(text, has_magics=is_cell)
        except SyntaxError as error:
            if not is_cell or "__global__" in text.string:
                before = text.string.split("\n")[: max((error.lineno or 1) - 1, 0)]
                at = sum(len(line) + 1 for line in before) + max((error.offset or 1) - 1, 0)
                version = "{}.{}".format(*sys.version_info)
                where = text[min(at, len(text) - 1) :].extent()[0]
                self.complain(f"Python {version} finds a syntax error: {error.msg}", where)
            return
        self.interpreter.run(program)

    def read_notebook(self, whole: Text) -> None:
        headers: dict[str, Text] = {}
        for number, code in notebook.code_cells(whole):
            self.cells.append({"number": number, **text_json(code)})
            magic = CELL_MAGIC.match(code.string)
            if not magic:
                self.read_python(code, is_cell=True)
                continue
            body = code[magic.end() :]
            name = os.path.basename((magic[2].split() or [""])[-1].strip("'\""))
            if magic[1] in PYTHON_MAGICS or name.endswith(".py"):
                self.read_python(body, is_cell=True)
                continue
            if magic[1] in (*CUDA_MAGICS, "writefile", "file"):
                if HEADER.search(name):
                    headers[name] = body
                elif defines_kernel(body := with_headers(body, headers)):
                    self.sources.append(Source(body, code, "nvcc"))
            elif defines_kernel(body):
                self.complain(f"a cell of %%{magic[1]} is not read", code.extent()[0])
        for header in headers.values():
            self.interpreter.made(header)

    def all_sources(self) -> list[Source]:
        self.interpreter.finish()
        sources = [
            one
            for one in self.sources + self.interpreter.loaders.sources
            if kernels_in(one.text) and defines_kernel(one.text)
        ]
        loaded = {at for one in sources for at in kernels_in(one.text)}
        seen = set()
        for text in self.interpreter.strings.values():
            if kernels_in(text) - loaded and defines_kernel(text) and text.string not in seen:
                seen.add(text.string)
                start = TORCH_HEADERS if re.search(r"\b(torch|at)::", text.string) else ""
                sources.append(Source(Text.made(start) + formats.unformatted(text), text))
        loaded = {at for one in sources for at in kernels_in(one.text)}
        for text in self.interpreter.strings.values():
            if (rest := kernels_in(text) - loaded) and OPEN_KERNEL.search(text.string):
                message = "this string holds a part of a kernel, and the rest was not found"
                self.fragments.append({"message": message, "at": min(rest)})
        return sorted(sources, key=lambda one: min(kernels_in(one.text), default=0))


def with_headers(code: Text, headers: dict[str, Text]) -> Text:
    """`code` with the headers that earlier cells have written in place of their #include."""
    if not headers:
        return code
    names = "|".join(map(re.escape, headers))
    include = re.compile(rf'^[ \t]*#[ \t]*include[ \t]*"(?:[^"\n]*/)?({names})"', re.M)
    return code.expanded(include, lambda match: headers[match[1]])


def read(path: str, data: bytes) -> Json:
    reader = Reader(path)
    sources = []
    try:
        if path.endswith(".ipynb"):
            reader.read_notebook(Text.decoded(data, "utf-8", 3 * data.startswith(b"\xef\xbb\xbf")))
        else:
            reader.read_python(decoded(data))
        sources = reader.all_sources()
    except (SyntaxError, ValueError) as error:
        kind = "a notebook" if path.endswith(".ipynb") else "Python"
        reader.complain(f"it cannot be read as {kind}: {error}")
    except (RecursionError, MemoryError):
        reader.complain("its Python is nested too deeply")
    return {
        "sources": [
            {
                **text_json(one.whole()),
                **options_json(one.options),
                "loader": one.loader,
                "at": one.place.extent()[0],
            }
            for one in sources
        ],
        "extensions": [
            {"patterns": [*map(valid, one.patterns)], **options_json(one.options)}
            for one in reader.interpreter.loaders.extensions
        ],
        "problems": reader.problems,
        "fragments": reader.fragments,
        "cells": reader.cells,
        "imports": [os.fsencode(one).hex() for one in reader.interpreter.modules],
    }


def main() -> None:
    for path, content in json.load(sys.stdin):
        answer = read(os.fsdecode(bytes.fromhex(path)), bytes.fromhex(content))
        print(json.dumps(answer), flush=True)


main()
