"""Works out what expressions are, as far as constants tell. Nothing is run."""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from collections import ChainMap
from dataclasses import dataclass

import formats
import literals
from program import Program
from text import Text
from values import (
    Arguments,
    Record,
    Symbol,
    Unknown,
    Value,
    computed,
    either,
    is_constant,
    plain,
    shown,
)

LONGEST_NAME = 40
LONGEST_LIST = 256
LONGEST_TEXT = 1 << 22


@dataclass
class Scope:
    program: Program
    names: ChainMap[str, Value]
    # The file of the program, and whether it is only imported.
    path: str
    is_imported: bool = False

    def inner(self) -> Scope:
        return Scope(self.program, self.names.new_child(), self.path, self.is_imported)


def name_of(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else ast.unparse(node)[:LONGEST_NAME]


class Expressions(ABC):
    def __init__(self) -> None:
        # What `self.name` has been set to, in any class.
        self.attributes: dict[str, Value] = {}
        # The strings that hold the word `__global__` and are no part of a later one.
        self.strings: dict[int, Text] = {}
        self.steps = 0

    @abstractmethod
    def call(self, node: ast.Call, given: Arguments, scope: Scope) -> Value: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Value, scope: Scope) -> None: ...

    def made(self, result: Value, *parts: Value) -> Value:
        """Notes that `result` is made of `parts`."""
        if isinstance(result, Text) and len(result) > LONGEST_TEXT:
            return Unknown("a very long string")
        if isinstance(result, Text) and "__global__" in result.string:
            for part in parts:
                self.strings.pop(id(part), None)
            self.strings[id(result)] = result
        return result

    def value(self, node: ast.expr, scope: Scope) -> Value:
        self.steps += 1
        handler = getattr(self, "of_" + type(node).__name__, None)
        if handler:
            return handler(node, scope)
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.value(child, scope)
        return Unknown(name_of(node))

    def of_Constant(self, node: ast.Constant, scope: Scope) -> Value:
        if isinstance(node.value, (str, bytes)):
            return self.literal(node, [], scope)
        return node.value if is_constant(node.value) else Unknown(name_of(node))

    def of_JoinedStr(self, node: ast.JoinedStr, scope: Scope) -> Value:
        # Before Python 3.12, the nodes in an f-string have no reliable place.
        inner = Scope(scope.program, scope.names, scope.path, is_imported=True)
        fields = []
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                conversion = chr(part.conversion) if part.conversion > 0 else None
                spec = shown(self.value(part.format_spec, inner)).string if part.format_spec else ""
                fields.append(formats.field(self.value(part.value, inner), conversion, spec))
        return self.literal(node, fields, scope)

    def literal(
        self, node: ast.Constant | ast.JoinedStr, fields: list[Text], scope: Scope
    ) -> Value:
        if not scope.is_imported:
            return self.made(literals.read(scope.program.text_of(node), iter(fields)), *fields)
        rest = iter(fields)
        parts = []
        for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
            if isinstance(part, ast.Constant):
                own = part.value
                parts.append(Text.made(own.decode("latin-1") if type(own) is bytes else str(own)))
            else:
                parts.append(next(rest))
        return self.made(Text.joined(parts), *fields)

    def of_Name(self, node: ast.Name, scope: Scope) -> Value:
        return scope.names.get(node.id, Symbol(node.id))

    def of_NamedExpr(self, node: ast.NamedExpr, scope: Scope) -> Value:
        value = self.value(node.value, scope)
        self.assign(node.target, value, scope)
        return value

    def of_Attribute(self, node: ast.Attribute, scope: Scope) -> Value:
        return self.member(self.value(node.value, scope), node)

    def member(self, owner: Value, node: ast.Attribute) -> Value:
        if isinstance(owner, Symbol):
            return Symbol(f"{owner.name}.{node.attr}")
        if isinstance(owner, Record) and owner.kind == "namespace" and node.attr in owner.fields:
            return owner.fields[node.attr]
        if isinstance(owner, Text) and node.attr == "parent":
            return owner[: max(owner.string.rfind("/"), 0)]
        if name_of(node.value) in ("self", "cls") and node.attr in self.attributes:
            return self.attributes[node.attr]
        return Unknown(name_of(node))

    def of_Subscript(self, node: ast.Subscript, scope: Scope) -> Value:
        owner, key = self.value(node.value, scope), plain(self.value(node.slice, scope))
        if isinstance(owner, list) and isinstance(key, int) and -len(owner) <= key < len(owner):
            return owner[key]
        if isinstance(owner, dict) and is_constant(key) and key in owner:
            return owner[key]
        # Any value of a table will do as an example.
        example = next(iter(owner.values()), None) if isinstance(owner, dict) else None
        return Unknown(name_of(node), example if is_constant(example) else None)

    def items(self, nodes: list[ast.expr], scope: Scope) -> tuple[list[Value], bool]:
        """Their values, and whether those are all."""
        values: list[Value] = []
        complete = True
        for node in nodes:
            value = self.value(node.value if isinstance(node, ast.Starred) else node, scope)
            if not isinstance(node, ast.Starred):
                values.append(value)
            elif isinstance(value, list):
                values += value[:LONGEST_LIST]
            else:
                complete = False
        return values, complete

    def of_List(self, node: ast.List | ast.Tuple, scope: Scope) -> Value:
        values, complete = self.items(node.elts, scope)
        return values if complete else Unknown(name_of(node), values)

    of_Tuple = of_List

    def of_Dict(self, node: ast.Dict, scope: Scope) -> Value:
        entries: dict[Value, Value] = {}
        for key, value in zip(node.keys, [self.value(one, scope) for one in node.values]):
            if key:
                own = plain(self.value(key, scope))
                entries[own if is_constant(own) else name_of(key)] = value
            elif isinstance(value, dict):
                entries.update(value)
        return entries

    def of_ListComp(self, node: ast.ListComp | ast.GeneratorExp, scope: Scope) -> Value:
        scopes, complete = [scope], True
        for loop in node.generators:
            outer, scopes = scopes, []
            for each in outer:
                values = self.value(loop.iter, each)
                complete &= isinstance(values, list) and not loop.ifs
                for value in values if isinstance(values, list) else [Unknown("")]:
                    complete &= len(scopes) < LONGEST_LIST
                    if len(scopes) < LONGEST_LIST:
                        scopes.append(each.inner())
                        self.assign(loop.target, value, scopes[-1])
        values = [self.value(node.elt, each) for each in scopes]
        return values if complete else Unknown(name_of(node))

    of_GeneratorExp = of_ListComp

    def of_IfExp(self, node: ast.IfExp, scope: Scope) -> Value:
        test = self.value(node.test, scope)
        if is_constant(test):
            return self.value(node.body if plain(test) else node.orelse, scope)
        return either(name_of(node), self.value(node.body, scope), self.value(node.orelse, scope))

    def of_UnaryOp(self, node: ast.UnaryOp, scope: Scope) -> Value:
        operand = self.value(node.operand, scope)
        if isinstance(node.op, ast.Not) and is_constant(operand):
            return not plain(operand)
        if isinstance(node.op, ast.USub) and isinstance(operand, (int, float)):
            return -operand
        return Unknown(name_of(node))

    def of_Compare(self, node: ast.Compare, scope: Scope) -> Value:
        left, *rest = [self.value(one, scope) for one in [node.left, *node.comparators]]
        return computed(node.ops[0], left, rest[0], "") if len(rest) == 1 else Unknown("")

    def of_BinOp(self, node: ast.BinOp, scope: Scope) -> Value:
        # A long sum of strings nests to the left.
        chain = [node]
        while isinstance(chain[-1].left, ast.BinOp):
            chain.append(chain[-1].left)
        value = self.value(chain[-1].left, scope)
        for link in reversed(chain):
            value = self.binary(link.op, value, self.value(link.right, scope))
        if isinstance(value, Unknown) and not value.name:
            value.name = name_of(node) if len(chain) < LONGEST_NAME else "a long sum"
        return value

    def binary(self, op: ast.operator, left: Value, right: Value) -> Value:
        if isinstance(left, Text) and isinstance(op, ast.Mod):
            return self.made(formats.percent(left, right), left, right)
        if isinstance(op, (ast.Add, ast.Div)) and Text in (type(left), type(right)):
            slash = Text.made("/" if isinstance(op, ast.Div) else "")
            return self.made(shown(left) + slash + shown(right), left, right)
        if isinstance(op, ast.Add) and list in (type(left), type(right)):
            parts = [one.example if isinstance(one, Unknown) else one for one in (left, right)]
            known = [item for one in parts if isinstance(one, list) for item in one]
            return known[:LONGEST_LIST] if type(left) is type(right) else Unknown("list", known)
        return computed(op, left, right, "")

    def of_Call(self, node: ast.Call, scope: Scope) -> Value:
        positional, complete = self.items(node.args, scope)
        named: dict[str, Value] = {}
        for keyword in node.keywords:
            value = self.value(keyword.value, scope)
            if keyword.arg:
                named[keyword.arg] = value
            elif isinstance(value, dict):
                named.update((str(key), one) for key, one in value.items())
        place = Text() if scope.is_imported else scope.program.text_of(node.func)
        result = self.call(node, Arguments(positional if complete else None, named, place), scope)
        return Unknown(name_of(node)) if result is None else result
