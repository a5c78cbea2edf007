"""What the expressions of a Python program are taken to be."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from text import GAP, Text

# A Text, a number, a list, a dict, None, or one of the classes below.
Value = object


@dataclass(eq=False)
class Unknown:
    name: str
    # A value that it can have, such as a default.
    example: Value = None
    is_integer: bool = False
    # For arithmetic on integers: C's operator or function, and its operands.
    operation: tuple[str, list[Value]] | None = None


@dataclass
class Symbol:
    """Something that is imported, such as `cupy.RawKernel`."""

    name: str


@dataclass(eq=False)
class Record:
    """An object of a known class."""

    kind: str
    fields: dict[str, Value] = field(default_factory=dict)


@dataclass
class Arguments:
    # None for those that are not known one by one, as in `f(*rest)`.
    positional: list[Value] | None
    named: dict[str, Value]
    # The text of the callee.
    place: Text

    def get(self, position: int | None, name: str, default: Value = None) -> Value:
        if position is not None and self.positional and position < len(self.positional):
            return self.positional[position]
        return self.named.get(name, default)


def listed(value: Value) -> list[Value]:
    """The items of a list, or else the value alone."""
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def plain(value: Value) -> Value:
    """A Text with no holes as a str; any other value as it is."""
    return value.string if isinstance(value, Text) and not value.has_holes() else value


def is_constant(value: Value) -> bool:
    return value is None or isinstance(plain(value), (int, float, str))


def likely(value: Value) -> Value:
    return value.example if isinstance(value, Unknown) and value.example is not None else value


def shown(value: Value, spell: Callable[[Any], str] = str) -> Text:
    """The text that stands for `value` in a string. `spell` formats a constant."""
    if isinstance(value, Text) and (value.has_holes() or spell(value.string) == value.string):
        return value
    if is_constant(value):
        return Text.made(spell(plain(value)))
    if isinstance(value, Unknown):
        if value.example is None:
            return Text.made(GAP, hole=value.name or "value")
        return Text.made(shown(value.example, spell).string or " ", hole=value.name or "value")
    return Text.made(GAP, hole=value.name if isinstance(value, Symbol) else "value")


def either(name: str, first: Value, second: Value) -> Value:
    """The value of something that is `first` or `second`."""
    if first is second or (is_constant(first) and plain(first) == plain(second)):
        return first
    if first is None or second is None:
        return second if first is None else first
    if is_constant(first) or isinstance(first, (Text, Unknown)):
        example = likely(first) if is_constant(likely(first)) else likely(second)
        return Unknown(name, example if is_constant(example) else None)
    return first if isinstance(first, Record) else Unknown(name, first)


# With C's operator, where there is one for sizes.
OPERATORS: dict[type[ast.AST], tuple[Callable[[Any, Any], Value], str]] = {
    ast.Add: (operator.add, "+"),
    ast.Sub: (operator.sub, "-"),
    ast.Mult: (operator.mul, "*"),
    ast.FloorDiv: (operator.floordiv, "/"),
    ast.Mod: (operator.mod, "%"),
    ast.LShift: (operator.lshift, "<<"),
    ast.RShift: (operator.rshift, ">>"),
    ast.Div: (operator.truediv, ""),
    ast.Pow: (operator.pow, ""),
    ast.BitOr: (operator.or_, ""),
    ast.BitAnd: (operator.and_, ""),
    ast.Eq: (operator.eq, ""),
    ast.NotEq: (operator.ne, ""),
    ast.Lt: (operator.lt, ""),
    ast.LtE: (operator.le, ""),
    ast.Gt: (operator.gt, ""),
    ast.GtE: (operator.ge, ""),
    ast.Is: (operator.eq, ""),
    ast.IsNot: (operator.ne, ""),
}
LARGEST = 1 << 64


def computed(op: ast.AST, left: Value, right: Value, name: str) -> Value:
    """The result of arithmetic or a comparison."""
    function, spelling = OPERATORS.get(type(op), (None, ""))
    if function and is_constant(left) and is_constant(right):
        grows = isinstance(op, (ast.Pow, ast.LShift, ast.Mult))
        most = LARGEST if isinstance(op, ast.Mult) else 64
        if not grows or (is_number(left) and is_number(right) and abs(number(right)) <= most):
            try:
                result = function(plain(left), plain(right))
                if is_number(result) and abs(number(result)) <= LARGEST:
                    return result
            except (ArithmeticError, TypeError, ValueError):
                pass
        return Unknown(name)
    result = Unknown(name)
    if likely(left) is not left or likely(right) is not right:
        example = computed(op, likely(left), likely(right), name)
        result.example = example if is_constant(example) else None
    # Python rounds a negative quotient down, and C towards zero.
    if spelling and all(is_size(one) for one in (left, right)):
        result.operation = (spelling, [left, right])
    return result


def is_number(value: Value) -> bool:
    return isinstance(value, (int, float))


def number(value: Value) -> float:
    assert isinstance(value, (int, float))
    return value


def is_size(value: Value) -> bool:
    return isinstance(value, Unknown) or (isinstance(value, int) and value >= 0)
