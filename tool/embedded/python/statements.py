"""Follows a program's statements, through both arms of a test that it cannot decide."""

from __future__ import annotations

import ast
import os
from collections import ChainMap
from dataclasses import dataclass

import library
from expressions import Expressions, Scope, name_of
from loaders import Loaders
from program import Program, decoded
from text import Text
from values import Arguments, Record, Symbol, Unknown, Value, either, is_constant, plain

DEEPEST_CALL = 5
DEEPEST_IMPORT = 2
MOST_ROUNDS = 8
# After so many expressions, calls are no longer followed and loops run once.
MOST_STEPS = 200_000


@dataclass(eq=False)
class Function:
    node: ast.FunctionDef | ast.AsyncFunctionDef
    scope: Scope


@dataclass
class Import:
    """A name in another module, which is read only if the name is used."""

    module: str
    name: str
    level: int


class Interpreter(Expressions):
    def __init__(self, path: str) -> None:
        super().__init__()
        self.path = path
        self.loaders = Loaders()
        self.globals: ChainMap[str, Value] = ChainMap({"__file__": Text.made(path)})
        self.uncalled: dict[ast.AST, Function] = {}
        self.called: set[ast.AST] = set()
        self.running: list[ast.AST] = []
        self.results: list[Value] = []
        # The files of imports that were looked for, each with its names if it was read.
        self.modules: dict[str, Record | None] = {}
        self.import_depth = 0

    def run(self, program: Program) -> None:
        self.block(program.tree.body, Scope(program, self.globals, self.path))

    def finish(self) -> None:
        """Follows the functions that nothing has called, callers first."""
        while self.uncalled:
            nodes = self.uncalled
            used = {
                name_of(one).rsplit(".")[-1]
                for node in nodes
                for one in (call.func for call in ast.walk(node) if isinstance(call, ast.Call))
                if isinstance(one, (ast.Name, ast.Attribute))
            }
            for function in sorted(nodes.values(), key=lambda one: one.node.name in used):
                if function.node in self.uncalled:
                    self.enter(function, None)

    def block(self, statements: list[ast.stmt], scope: Scope) -> bool:
        """Whether its end is reached."""
        return all(self.statement(one, scope) for one in statements)

    def statement(self, node: ast.stmt, scope: Scope) -> bool:
        if isinstance(node, ast.Expr):
            # A string that stands alone is a docstring or a comment.
            if not isinstance(node.value, (ast.Constant, ast.JoinedStr)):
                self.value(node.value, scope)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            value = self.value(node.value, scope)
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                self.assign(target, value, scope)
        elif isinstance(node, ast.AugAssign):
            left, right = self.value(node.target, scope), self.value(node.value, scope)
            self.assign(node.target, self.binary(node.op, left, right), scope)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            self.bind_imports(node, scope)
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            scope.names[node.name] = function = Function(node, scope)
            if not scope.is_imported and node not in self.called:
                self.uncalled[node] = function
        elif isinstance(node, ast.ClassDef):
            self.block(node.body, inner := scope.inner())
            self.attributes.update(inner.names.maps[0])
            scope.names[node.name] = Record("namespace", dict(inner.names.maps[0]))
        elif isinstance(node, ast.If):
            return self.branch(node, scope)
        elif isinstance(node, (ast.For, ast.AsyncFor, ast.While)):
            self.loop(node, scope)
        elif isinstance(node, (ast.Return, ast.Raise)):
            if isinstance(node, ast.Return) and node.value:
                self.results.append(self.value(node.value, scope))
            return False
        else:
            self.compound(node, scope)
        return True

    def compound(self, node: ast.AST, scope: Scope) -> None:
        """Runs the parts of `with`, `try`, `match` and the like."""
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.stmt):
                self.statement(child, scope)
            elif isinstance(child, ast.withitem):
                self.value(child.context_expr, scope)
                if child.optional_vars:
                    self.assign(child.optional_vars, Unknown(""), scope)
            elif isinstance(child, ast.expr):
                self.value(child, scope)
            elif isinstance(body := getattr(child, "body", None), list):
                self.arms([[], body], scope)

    def branch(self, node: ast.If, scope: Scope) -> bool:
        test = self.value(node.test, scope)
        if is_constant(test) and self.running:
            return self.block(node.body if plain(test) else node.orelse, scope)
        if is_constant(test):
            # A switch at the top of a file is there to be changed.
            self.arms([node.orelse if plain(test) else node.body], scope, merges=False)
            return self.block(node.body if plain(test) else node.orelse, scope)
        return self.arms([node.body, node.orelse], scope)

    def arms(self, arms: list[list[ast.stmt]], scope: Scope, merges: bool = True) -> bool:
        names = scope.names.maps[0]
        before, ends = dict(names), []
        for arm in arms:
            if self.block(arm, scope) and merges:
                ends.append(dict(names))
            names.clear()
            names.update(before)
        for index, end in enumerate(ends):
            for name, value in end.items():
                names[name] = either(name, names[name], value) if index and name in names else value
        return bool(ends)

    def loop(self, node: ast.For | ast.AsyncFor | ast.While, scope: Scope) -> None:
        values = self.value(node.test if isinstance(node, ast.While) else node.iter, scope)
        is_short = isinstance(values, list) and len(values) <= MOST_ROUNDS
        if not isinstance(node, ast.While) and isinstance(values, list) and is_short:
            for value in values[: MOST_ROUNDS if self.steps < MOST_STEPS else 1]:
                self.assign(node.target, value, scope)
                self.block(node.body, scope)
            return
        for name in ast.walk(node):
            if not isinstance(name, ast.Name) or not isinstance(name.ctx, ast.Store):
                continue
            if not isinstance(old := scope.names.get(name.id), (Text, Record)):
                scope.names[name.id] = Unknown(name.id, old if is_constant(old) else None)
        if not isinstance(node, ast.While):
            first = values[0] if isinstance(values, list) and values else None
            self.assign(node.target, Unknown("", first if is_constant(first) else None), scope)
        self.arms([node.body, []], scope)

    def assign(self, target: ast.expr, value: Value, scope: Scope) -> None:
        if isinstance(target, ast.Name):
            if isinstance(value, Unknown) and not value.name.isidentifier():
                value.name = target.id
            scope.names[target.id] = value
        elif isinstance(target, (ast.Tuple, ast.List)):
            fits = isinstance(value, list) and len(value) == len(target.elts)
            for index, part in enumerate(target.elts):
                own = value[index] if isinstance(value, list) and fits else Unknown("")
                self.assign(part, own, scope)
        elif isinstance(target, ast.Attribute):
            owner = self.value(target.value, scope)
            if isinstance(owner, Record):
                self.loaders.method(owner, target.attr, Arguments([], {}, Text()))
            if name_of(target.value) in ("self", "cls"):
                old = self.attributes.get(target.attr, value)
                self.attributes[target.attr] = either(target.attr, value, old)
        elif isinstance(target, ast.Subscript):
            owner, key = self.value(target.value, scope), plain(self.value(target.slice, scope))
            if isinstance(owner, dict):
                owner[key if is_constant(key) else name_of(target)] = value

    def bind_imports(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                top = alias.name.split(".")[0]
                scope.names[alias.asname or top] = Symbol(alias.name if alias.asname else top)
            elif alias.name != "*":
                own = Import(node.module or "", alias.name, node.level)
                scope.names[alias.asname or alias.name] = own
            elif module := self.module(Import(node.module or "", "", node.level), scope):
                scope.names.update({**module.fields, "__file__": scope.names.get("__file__")})

    def of_Name(self, node: ast.Name, scope: Scope) -> Value:
        value = super().of_Name(node, scope)
        if not isinstance(value, Import):
            return value
        module = self.module(value, scope)
        found = module.fields.get(value.name) if module else None
        if isinstance(found, Import):
            value, found = found, None
        return Symbol(f"{value.module}.{value.name}") if found is None else found

    def module(self, wanted: Import, scope: Scope) -> Record | None:
        """The names in a module near the importing file."""
        folder = os.path.dirname(scope.path)
        for _ in range(wanted.level - 1):
            folder = os.path.dirname(folder)
        parts = wanted.module.split(".")
        if not wanted.level and f"/{parts[0]}/" in folder + "/":
            folder = (folder + "/").rsplit(f"/{parts[0]}/", 1)[0]
        # Notebooks often add the folder above to the path.
        for home in [folder] if wanted.level else [folder, os.path.dirname(folder)]:
            path = os.path.join(home, *parts) + ".py"
            if path not in self.modules and self.import_depth < DEEPEST_IMPORT:
                self.modules[path] = None
                self.modules[path] = self.read_module(path)
            if module := self.modules.get(path):
                return module
        return None

    def read_module(self, path: str) -> Record | None:
        if not os.path.isfile(path):
            return None
        try:
            with open(path, "rb") as file:
                program = Program(decoded(file.read()))
        except (OSError, SyntaxError, ValueError):
            return None
        names: dict[str, Value] = {"__file__": Text.made(path)}
        self.import_depth += 1
        self.block(program.tree.body, Scope(program, ChainMap(names), path, is_imported=True))
        self.import_depth -= 1
        return Record("namespace", names)

    def call(self, node: ast.Call, given: Arguments, scope: Scope) -> Value:
        parts = [*(given.positional or []), *given.named.values()]
        parts += [item for part in parts if isinstance(part, list) for item in part]
        if isinstance(node.func, ast.Attribute):
            owner, name = self.value(node.func.value, scope), node.func.attr
            if isinstance(owner, Record) and "source" in owner.fields:
                return self.loaders.method(owner, name, given)
            if isinstance(owner, Record):
                parts.append(owner.fields.get("text"))
            if (result := library.method(owner, name, given)) is not None:
                return self.made(result, owner, *parts)
            callee = self.member(owner, node.func)
            if isinstance(callee, Function) and name_of(node.func.value) in ("self", "cls"):
                given.positional = [owner, *(given.positional or [])]
        else:
            callee = self.value(node.func, scope)
        if isinstance(callee, Record):
            return self.loaders.method(callee, "", given)
        if isinstance(callee, Function):
            follows = len(self.running) < DEEPEST_CALL and self.steps < MOST_STEPS
            return self.enter(callee, given) if follows else None
        if not isinstance(callee, Symbol):
            return None
        if callee.name in ("locals", "vars", "globals"):
            return dict(scope.names)
        result = self.loaders.call(callee.name, given)
        return result or self.made(library.call(callee.name, given, name_of(node)), *parts)

    def enter(self, function: Function, given: Arguments | None) -> Value:
        """Its result. With no arguments, its defaults serve as examples."""
        node, scope = function.node, function.scope.inner()
        if node in self.running:
            return None
        self.uncalled.pop(node, None)
        self.called.add(node)
        ordered = [*node.args.posonlyargs, *node.args.args]
        defaults = dict(zip(reversed(ordered), reversed(node.args.defaults)))
        defaults.update((k, v) for k, v in zip(node.args.kwonlyargs, node.args.kw_defaults) if v)
        for index, parameter in enumerate([*ordered, *node.args.kwonlyargs]):
            name = parameter.arg
            value: Value = Unknown(name)
            if parameter in defaults:
                value = self.value(defaults[parameter], function.scope)
                if not given or given.positional is None:
                    value = Unknown(name, value)
            position = index if index < len(ordered) else None
            scope.names[name] = given.get(position, name, value) if given else value
        for rest in filter(None, (node.args.vararg, node.args.kwarg)):
            scope.names[rest.arg] = Unknown(rest.arg)
        outer, self.results = self.results, []
        self.running.append(node)
        self.block(node.body, scope)
        self.running.pop()
        results, self.results = self.results, outer
        result = results[0] if results else None
        for other in results[1:]:
            result = either(node.name + "()", result, other)
        return result
