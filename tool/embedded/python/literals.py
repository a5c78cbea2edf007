"""Reads string literals from the text that spells them."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator

from text import Pairs, Text

OPENING = re.compile(r"""(?:\s|\\\n|\#.*)*([a-zA-Z]{0,2})('''|\"\"\"|'|")""")
ESCAPE = re.compile(
    r"\\(?:\n|[\\'\"abfnrtv]|[0-7]{1,3}|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|N\{.*?\})"
)
IN_FIELD = re.compile(r"""'''.*?'''|\"\"\".*?\"\"\"|'[^'\n]*'|"[^"\n]*"|[{}]""", re.S)


def escapes_for(prefix: str, quote: str) -> tuple[Pairs, tuple[str, ...]]:
    """How new text is written in such a literal, and what cannot be."""
    braces: Pairs = (("{", "{{"), ("}", "}}")) if "f" in prefix else ()
    if "r" in prefix:
        return braces, (quote[0], "\n") if len(quote) == 1 else (quote[0],)
    breaks: Pairs = (("\n", "\\n"),) if len(quote) == 1 else ()
    return (*braces, ("\\", "\\\\"), (quote[0], "\\" + quote[0]), *breaks), ()


def end_of_field(string: str, start: int) -> int:
    depth = 0
    for token in IN_FIELD.finditer(string, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            return token.end()
    return len(string)


def read(written: Text, fields: Iterator[Text]) -> Text:
    """The value of adjacent literals. `fields` are the values in an f-string's braces."""
    string, at = written.string, 0
    parts: list[Text] = []
    while opening := OPENING.match(string, at):
        prefix, quote = opening[1].lower(), opening[2]
        rules = escapes_for(prefix, quote)
        special = re.compile(r"\\|" + quote + (r"|\{\{?|\}\}" if "f" in prefix else ""))
        stretch: list[Text] = []
        at = done = opening.end()
        while (found := special.search(string, at)) and found[0] != quote:
            start, at = found.span()
            if found[0] == "\\":
                escape = None if "r" in prefix else ESCAPE.match(string, start)
                if not escape or ("b" in prefix and escape[0][1] in "uUN"):
                    at += string[at] in "\\'\""
                    continue
                at = escape.end()
                value = codecs.decode(escape[0], "unicode_escape")
            else:
                value = found[0][0]
            stretch.append(written[done:start])
            if found[0] == "{":
                at = end_of_field(string, start)
                field = next(fields).placed(written[start:at])
                parts += [Text.joined(stretch).escaped(*rules), field]
                stretch = []
            else:
                stretch.append(written[start:at].meaning(value))
            done = at
        end = found.start() if found else len(string)
        parts.append(Text.joined([*stretch, written[done:end]]).escaped(*rules))
        at = end + len(quote)
    return Text.joined(parts)
