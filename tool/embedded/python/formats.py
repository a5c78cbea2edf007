"""The operations that put strings together."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import count
from typing import Any

from text import Text
from values import Arguments, Unknown, Value, likely, listed, plain, shown

PERCENT = re.compile(
    r"%(?:%|(?:\((\w+)\))?([-#0 +]*\d{0,3}(?:\.\d{1,3})?[hlL]?[diouxXeEfFgGcrsa]))"
)
BRACES = re.compile(r"\{\{|\}\}|\{([\w.\[\]]*)(?:!([rsa]))?(?::([^{}]*))?\}")
JINJA = re.compile(r"\{\{ *([_a-zA-Z][\w.]*) *\}\}")
DOLLAR = re.compile(r"\$(?:\$|([_a-zA-Z]\w*)|\{([_a-zA-Z]\w*)\})")


def tolerant(spell: Callable[[Any], str]) -> Callable[[Any], str]:
    """Like `spell`, but a value that does not suit the format is written as it is."""

    def attempt(value: Any) -> str:
        try:
            return spell(value)
        except (TypeError, ValueError, OverflowError):
            return str(value)

    return attempt


def field(value: Value, conversion: str | None, spec: str) -> Text:
    """What `{value!conversion:spec}` gives."""
    if re.search(r"\d{4}|[{}]", spec):
        return shown(Unknown("value"))
    return shown(value, tolerant(f"{{0{'!' + conversion if conversion else ''}:{spec}}}".format))


def item(items: Value, key: str) -> Value:
    return items.get(key, Unknown(key)) if isinstance(items, dict) else Unknown(key)


def percent(template: Text, values: Value) -> Text:
    rest = iter(listed(values))

    def expand(match: re.Match[str]) -> str | Text:
        if match[0] == "%%":
            return "%"
        value = item(values, match[1]) if match[1] else next(rest, Unknown(match[0]))
        return shown(value, tolerant(lambda one: ("%" + match[2]) % (one,)))

    return template.expanded(PERCENT, expand, (("%", "%%"),))


def braces(template: Text, positional: list[Value], named: Value) -> Text:
    positions = count()

    def expand(match: re.Match[str]) -> str | Text:
        if match[0] in ("{{", "}}"):
            return match[0][0]
        key = match[1] or str(next(positions))
        by_position = key.isdigit() and int(key) < len(positional)
        value = positional[int(key)] if by_position else item(named, key)
        return field(value, match[2], match[3] or "")

    return template.expanded(BRACES, expand, (("{", "{{"), ("}", "}}")))


def dollars(template: Text, named: Value, keeps_unknown: bool = False) -> Text:
    def expand(match: re.Match[str]) -> str | Text:
        if match[0] == "$$":
            return "$"
        key = match[1] or match[2]
        if keeps_unknown and isinstance(named, dict) and key not in named:
            return match[0]
        return shown(item(named, key))

    return template.expanded(DOLLAR, expand, (("$", "$$"),))


def jinja(template: Text, named: Value) -> Text:
    return template.expanded(JINJA, lambda one: shown(item(named, one[1])), forbidden=("{{", "{%"))


def replaced(text: Text, old: str, new: Value, most: int) -> Text:
    seen = count()

    def expand(match: re.Match[str]) -> str | Text:
        return shown(new) if most < 0 or next(seen) < most else old

    return text.expanded(re.compile(re.escape(old)), expand, forbidden=(old,))


def dedented(text: Text) -> Text:
    margins = re.findall(r"^[ \t]*(?=\S)", text.string, re.M)
    margin = min(margins, key=len, default="")
    if not margin or not all(one.startswith(margin) for one in margins):
        return text
    return text.expanded(re.compile("^" + margin, re.M), lambda _: "")


def method(text: Text, name: str, given: Arguments) -> Value:
    """The result of a method of str; None if it is not understood."""
    first, second, third = (given.get(position, "") for position in range(3))
    if name == "format":
        return braces(text, given.positional or [], given.named)
    if name == "format_map":
        return braces(text, [], first)
    if name == "replace" and isinstance(old := plain(first), str) and old:
        return replaced(text, old, second, third if isinstance(third, int) else -1)
    if name == "join" and isinstance(items := likely(first), list):
        return Text.joined([part for one in items for part in (text, shown(one))][1:])
    if name in ("strip", "lstrip", "rstrip") and first is None:
        start = 0 if name == "rstrip" else len(text) - len(text.string.lstrip())
        return text[start : len(text if name == "lstrip" else text.string.rstrip())]
    if name == "split" and first is None:
        return [text[word.start() : word.end()] for word in re.finditer(r"\S+", text.string)]
    return text if name in ("encode", "decode") else None


def unformatted(text: Text) -> Text:
    """A template that is filled in out of sight, with its fields as holes."""
    if re.search(r"%\(\w+\)[sd]", text.string):
        return percent(text, {})
    return dollars(text, {}) if re.search(r"\$\{\w+\}", text.string) else text
