"""Strings that know where each of their characters is written."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple

Pairs = tuple[tuple[str, str], ...]
NOWHERE = -1


class Run:
    """A stretch of one literal with no hole in it, and how new text is written there."""

    def __init__(self, escapes: Pairs = (), forbidden: tuple[str, ...] = ()) -> None:
        self.escapes = escapes
        self.forbidden = forbidden


class Piece(NamedTuple):
    """Characters, and the bytes of the file that they come from."""

    text: str
    begin: int = NOWHERE
    end: int = NOWHERE
    # None if the characters cannot be edited.
    run: Run | None = None
    # The name of an unknown value. The text is then a likely value, or empty.
    hole: str = ""

    def part(self, start: int, stop: int) -> Piece:
        if len(self.text) != self.end - self.begin:
            return self._replace(text=self.text[start:stop])
        stop = min(stop, len(self.text))
        return self._replace(
            text=self.text[start:stop], begin=self.begin + start, end=self.begin + stop
        )


# Stands for a hole with no likely value, so that it has a position.
GAP = "\ufffc"


class Text:
    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        self.pieces = [piece for piece in pieces if piece.text]
        self.string = "".join(piece.text for piece in self.pieces)
        self.starts = [0, *accumulate(len(piece.text) for piece in self.pieces)]

    @staticmethod
    def made(string: str, place: Text | None = None, hole: str = "") -> Text:
        """Text that is not in the file, and stands for the text at `place`."""
        begin, end = place.extent() if place else (NOWHERE, NOWHERE)
        return Text([Piece(string, begin, end, None, hole)])

    @staticmethod
    def joined(parts: Iterable[Text]) -> Text:
        return Text(piece for part in parts for piece in part.pieces)

    @staticmethod
    def decoded(data: bytes, encoding: str, offset: int = 0) -> Text:
        """The text of a file from `offset` on, with each line ending in a line feed."""
        run = Run((("\n", "\r\n"),) if b"\r\n" in data else ())
        pieces = []
        for part in re.findall(r"[\0-\x0c\x0e-\x7f]+|\r\n|.", data[offset:].decode(encoding)):
            size = len(part.encode(encoding))
            pieces.append(Piece("\n" if part[0] == "\r" else part, offset, offset + size, run))
            offset += size
        return Text(pieces)

    def __len__(self) -> int:
        return len(self.string)

    def __add__(self, other: Text) -> Text:
        return Text(self.pieces + other.pieces)

    def __getitem__(self, span: slice) -> Text:
        start, stop, _ = span.indices(len(self))
        pieces = []
        index = bisect_right(self.starts, start) - 1
        while index < len(self.pieces) and self.starts[index] < stop:
            first = self.starts[index]
            pieces.append(self.pieces[index].part(max(start - first, 0), stop - first))
            index += 1
        return Text(pieces)

    def extent(self) -> tuple[int, int]:
        placed = [piece for piece in self.pieces if piece.begin != NOWHERE]
        return (placed[0].begin, placed[-1].end) if placed else (NOWHERE, NOWHERE)

    def has_holes(self) -> bool:
        return any(piece.hole for piece in self.pieces)

    def meaning(self, string: str) -> Text:
        """What an escape sequence with this text stands for."""
        return Text([Piece(string, *self.extent(), self.pieces[0].run)])

    def escaped(self, escapes: Pairs = (), forbidden: tuple[str, ...] = ()) -> Text:
        """The same text in runs of its own, in which new text needs these escapes first."""
        runs: dict[Run | None, Run | None] = {None: None}
        for old in (piece.run for piece in self.pieces):
            if old and old not in runs:
                runs[old] = Run(escapes + old.escapes, forbidden + old.forbidden)
        return Text(piece._replace(run=runs[piece.run]) for piece in self.pieces)

    def placed(self, place: Text) -> Text:
        """The same text, with what is not in the file standing at `place`."""
        begin, end = place.extent()
        return Text(
            piece._replace(begin=begin, end=end) if piece.begin == NOWHERE else piece
            for piece in self.pieces
        )

    def expanded(
        self,
        pattern: re.Pattern[str],
        expand: Callable[[re.Match[str]], str | Text],
        escapes: Pairs = (),
        forbidden: tuple[str, ...] = (),
    ) -> Text:
        """Replaces each match: by a string if it is an escape, and by a Text if it is a hole."""
        parts: list[Text] = []
        stretch: list[Text] = []
        done = 0
        for match in pattern.finditer(self.string):
            stretch.append(self[done : match.start()])
            written, value = self[match.start() : match.end()], expand(match)
            if isinstance(value, str):
                stretch.append(written.meaning(value))
            else:
                parts += [Text.joined(stretch).escaped(escapes, forbidden), value.placed(written)]
                stretch = []
            done = match.end()
        stretch.append(self[done:])
        return Text.joined([*parts, Text.joined(stretch).escaped(escapes, forbidden)])
