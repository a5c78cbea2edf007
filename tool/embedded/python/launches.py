"""Writes a launch in Python as the host function that does the same."""

from __future__ import annotations

import re

from text import Text
from values import Unknown, Value, listed

DECLARATIONS = """
struct __warplint_value { template <class T> operator T() const; };
template <class T> T __warplint_any();
"""


class Writer:
    def __init__(self) -> None:
        self.names: dict[Unknown, str] = {}

    def size(self, value: Value) -> str:
        if isinstance(value, int):
            return str(int(value))
        if not isinstance(value, Unknown):
            value = Unknown("size")
        if value.operation:
            op, operands = value.operation
            left, right = map(self.size, operands)
            return f"{op}(int({left}), int({right}))" if op.isalpha() else f"({left} {op} {right})"
        if value not in self.names:
            # It must be neither a keyword nor a name of the source's.
            name = re.sub(r"\W+", "_", value.name, flags=re.A).strip("_0123456789") or "size"
            while (name := name + "_") in self.names.values():
                pass
            self.names[value] = name
        return self.names[value]

    def shape(self, value: Value) -> str:
        sizes = listed(value)[:3] if isinstance(value, (list, int)) else [None] * 3
        return f"dim3({', '.join(map(self.size, sizes))})"

    def argument(self, value: Value) -> str:
        if isinstance(value, int) or (isinstance(value, Unknown) and value.is_integer):
            return self.size(value)
        return "__warplint_value()"


def launcher(
    name: str,
    kernel: str,
    configuration: tuple[Value, Value, Value],
    arguments: Value,
    opts_in: bool,
    place: Text,
) -> Text:
    """`configuration` has the grid, the block and the bytes of shared memory."""
    writer = Writer()
    grid, block, shared = configuration
    sizes = f"<<<{writer.shape(grid)}, {writer.shape(block)}, {writer.size(shared or 0)}>>>"
    passed = ", ".join(map(writer.argument, arguments)) if isinstance(arguments, list) else None
    own = [f"int {one}" for one in writer.names.values()]
    rest = ", ".join(["void (*__k)(P...)", *own])
    # The second overload is for arguments that are not known, or do not suit the kernel.
    lines = [
        f"template <class... P> auto {name}(int, {rest}) -> decltype(__k({passed}))"
        f" {{ __k{sizes}({passed}); }}",
        f"template <class... P> void {name}(long, {rest})"
        f" {{ __k{sizes}(__warplint_any<P>()...); }}",
    ][passed is None :]
    call = f"{name}({', '.join(['0', kernel, *writer.names.values()])});"
    if opts_in:
        attribute = "cudaFuncAttributeMaxDynamicSharedMemorySize"
        call = f"cudaFuncSetAttribute({kernel}, {attribute}, __warplint_any<int>()); {call}"
    lines.append(f"void {name}_from_python({', '.join(own)}) {{ {call} }}\n")
    return Text.made("\n".join(lines), place)
