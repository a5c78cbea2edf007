"""The functions of Python and its library that help to make a source or a size."""

from __future__ import annotations

import math
import re

import formats
from text import Text
from values import (
    Arguments,
    Record,
    Unknown,
    Value,
    is_number,
    is_size,
    likely,
    number,
    shown,
)

LONGEST_RANGE = 64
TEMPLATES = ("string.Template", "jinja2.Template", "mako.template.Template")
INTEGER_TYPE = re.compile(r"(?:numpy|cupy)\.u?int(?:8|16|32|64|c)?|int")


def integer(value: Value) -> Value:
    if is_number(value):
        return int(number(value)) if math.isfinite(number(value)) else None
    if isinstance(value, Text) and value.string.isdecimal() and len(value) < 20:
        return int(value.string)
    if isinstance(value, Unknown):
        value.is_integer = True
        return value
    return None


def call(name: str, given: Arguments, spelled: str) -> Value:
    """The result of the function with the full `name`; None if it is not known."""
    every = given.positional or []
    first = given.get(0, "")
    if INTEGER_TYPE.fullmatch(name):
        return integer(first)
    if name in ("str", "str.encode", "bytes", "pathlib.Path") and every:
        return shown(first)
    if name in ("textwrap.dedent", "inspect.cleandoc") and isinstance(first, Text):
        return formats.dedented(first)
    if name in TEMPLATES and isinstance(first, Text):
        return Record("template", {"text": first})
    if name == "dict":
        return {**(first if isinstance(first, dict) else {}), **given.named}
    if name in ("list", "tuple", "sorted") and isinstance(first, list):
        return list(first)
    if name == "len" and isinstance(first, (list, dict)):
        return len(first)
    if name == "range" and 0 < len(every) < 4 and all(type(one) is int for one in every):
        bounds = [int(number(one)) for one in every]
        numbers = range(*bounds)[: LONGEST_RANGE + 1] if bounds[2:] != [0] else range(0)
        return list(numbers) if len(numbers) <= LONGEST_RANGE else None
    if name in ("min", "max") and len(every) > 1:
        if all(map(is_number, every)):
            return (min if name == "min" else max)(map(number, every))
        if len(every) == 2 and all(map(is_size, every)):
            return Unknown(spelled, operation=(name, every))
    if name in ("math.ceil", "math.floor") and is_number(first) and math.isfinite(number(first)):
        return (math.ceil if name == "math.ceil" else math.floor)(number(first))
    if name in ("os.environ.get", "os.getenv"):
        return Unknown(shown(first).string, likely(given.get(1, "default")))
    if name == "os.path.join":
        return formats.method(Text.made("/"), "join", Arguments([every], {}, given.place))
    if name in ("os.path.abspath", "os.path.realpath") and isinstance(first, Text):
        return first
    if name == "os.path.dirname" and isinstance(first, Text):
        return first[: max(first.string.rfind("/"), 0)]
    # A pattern stands for the files that it matches.
    return [first] if name == "glob.glob" else None


def method(owner: Value, name: str, given: Arguments) -> Value:
    """The result of a method of a string, a template, a list or a dict; else None."""
    first = given.get(0, "")
    if isinstance(owner, Text):
        return formats.method(owner, name, given)
    if isinstance(owner, Record) and isinstance(text := owner.fields.get("text"), Text):
        named = {**(first if isinstance(first, dict) else {}), **given.named}
        if name == "render":
            return (formats.dollars if "${" in text.string else formats.jinja)(text, named)
        if name.endswith("substitute"):
            return formats.dollars(text, named, name != "substitute" and not every_key(first))
    if isinstance(owner, list) and name in ("append", "extend"):
        owner.extend(first if name == "extend" and isinstance(first, list) else [first])
    if isinstance(owner, dict):
        if name == "update":
            owner.update({**(first if isinstance(first, dict) else {}), **given.named})
        if name == "items":
            return [[Text.made(str(key)), value] for key, value in owner.items()]
        if name == "values":
            return list(owner.values())
    return None


def every_key(mapping: Value) -> bool:
    """Whether `mapping` is not known, and so may have any key."""
    return mapping is not None and not isinstance(mapping, dict)
