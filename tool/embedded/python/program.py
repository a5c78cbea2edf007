"""Parsed Python, with the text of each node."""

from __future__ import annotations

import ast
import io
import tokenize
import warnings
from itertools import accumulate

import notebook
from text import Text


class Program:
    """A module or a cell. Raises SyntaxError."""

    def __init__(self, text: Text, has_magics: bool = False) -> None:
        self.text = text
        self.lines = text.string.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        code = text.string
        while True:
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    self.tree = ast.parse(code)
                return
            except SyntaxError as error:
                plain = notebook.without_magic(code, error.lineno or 0) if has_magics else None
                if plain is None:
                    raise
                code = plain

    def offset(self, line: int, column: int) -> int:
        """`column` counts the bytes of UTF-8."""
        written = self.lines[line - 1]
        if not written.isascii():
            column = len(written.encode()[:column].decode(errors="ignore"))
        return self.starts[line - 1] + column

    def span(self, node: ast.expr) -> slice:
        end = self.offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return slice(self.offset(node.lineno, node.col_offset), end)

    def text_of(self, node: ast.expr) -> Text:
        return self.text[self.span(node)]


def decoded(data: bytes) -> Text:
    """The text of a file as Python reads it. Raises SyntaxError or UnicodeError."""
    encoding = tokenize.detect_encoding(io.BytesIO(data).readline)[0]
    if encoding == "utf-8-sig":
        return Text.decoded(data, "utf-8", offset=3)
    return Text.decoded(data, encoding)
