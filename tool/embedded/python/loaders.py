"""What the libraries that compile CUDA do with a string, and how they launch its kernels."""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass, field

import launches
from text import GAP, Text
from values import Arguments, Record, Value, is_constant, likely, listed, plain, shown

COMMENT_OR_STRING = re.compile(r'//.*|/\*[\s\S]*?\*/|"(?:[^"\\\n]|\\.)*"')
KERNEL = re.compile(r"\b__global__\s(?:\{\w*\}|[^;{])*\([^;]*?\)\s*\{")
TORCH_HEADERS = "#include <torch/types.h>\n#include <cuda.h>\n#include <cuda_runtime.h>\n"
# A macro with an unknown value is most often a size.
USUAL_SIZE = "32"
MOST_LAUNCHES = 32


def defines_kernel(text: Text) -> bool:
    return "__global__" in text.string and bool(
        KERNEL.search(COMMENT_OR_STRING.sub(" ", text.string))
    )


@dataclass
class Options:
    flags: list[str] = field(default_factory=list)
    # The macros whose values are guessed: each name, and what it assumes.
    guesses: list[tuple[str, str]] = field(default_factory=list)

    def add(self, values: Value, prefix: str = "", splits: bool = False) -> Options:
        for value in map(likely, listed(likely(values))):
            if not isinstance(value, Text):
                continue
            flag = prefix + value.string
            macro = re.fullmatch(r"(?:-D ?|--define-macro[= ])(\w+)=(.*)", flag)
            if value.has_holes() and macro:
                flag = flag.replace(GAP, USUAL_SIZE)
                self.guesses.append((macro[1], macro[2].replace(GAP, USUAL_SIZE)))
            if GAP not in flag:
                self.flags += words_of(flag) if splits else [flag]
        return self


def words_of(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError:
        return line.split()


@dataclass(eq=False)
class Source:
    text: Text
    place: Text
    # The package that compiles it; empty if that is not seen.
    loader: str = ""
    options: Options = field(default_factory=Options)
    # Kernels by name: those that are asked for, and those that may have more shared memory.
    instances: list[str] = field(default_factory=list)
    opted_in: set[str] = field(default_factory=set)
    launches: list[tuple[str, tuple[Value, Value, Value], Value, Text]] = field(
        default_factory=list
    )

    def declares(self, kernel: str) -> bool:
        name = re.fullmatch(r"(?:\w+::)*(\w+)(?:<[\w\s:,<>*-]*>)?", kernel, re.A)
        code = COMMENT_OR_STRING.sub(" ", self.text.string)
        head = name and re.search(rf"(?:^|[;{{}}])[^;{{}}]*\b{name[1]}\s*\([^;{{]*\{{", code)
        return bool(head and "__global__" in head[0] and ("template" in head[0]) == ("<" in kernel))

    def whole(self) -> Text:
        """With host code that does what Python does with its kernels."""
        parts = [
            launches.launcher(
                f"__warplint_launch_{index}", kernel, sizes, passed, kernel in self.opted_in, place
            )
            for index, (kernel, sizes, passed, place) in enumerate(self.launches[:MOST_LAUNCHES])
            if self.declares(kernel)
        ]
        launched = {launch[0] for launch in self.launches}
        parts += [
            Text.made(f"auto *__warplint_instance_{index} = &{kernel};\n", self.place)
            for index, kernel in enumerate(dict.fromkeys(self.instances))
            if kernel not in launched and "<" in kernel and self.declares(kernel)
        ]
        return Text.joined([self.text, *[Text.made(launches.DECLARATIONS)][: len(parts)], *parts])


@dataclass
class Extension:
    """Files that PyTorch compiles."""

    # Glob patterns, relative to an unknown working directory.
    patterns: list[str]
    options: Options


class Loaders:
    def __init__(self) -> None:
        self.sources: list[Source] = []
        self.extensions: list[Extension] = []

    def module(self, code: Value, given: Arguments, loader: str, options: Options) -> Record:
        source = Source(shown(code), given.place, loader, options)
        for known in self.sources:
            if (known.text.string, known.text.extent(), known.options) == (
                source.text.string,
                source.text.extent(),
                options,
            ):
                return Record("module", {"source": known})
        self.sources.append(source)
        return Record("module", {"source": source})

    def call(self, name: str, given: Arguments) -> Value:
        """The result of calling what is imported as `name`; None if that is no loader."""
        package, last = name.split(".")[0], name.rsplit(".")[-1]
        if last == "load_inline":
            return self.load_inline(given)
        if last == "CUDAExtension" or name.endswith("cpp_extension.load"):
            return self.extension(given, last == "load")
        if last in ("RawKernel", "RawModule"):
            options = Options().add(given.get(2, "options")).add(Text.made("-ftz=true"))
            module = self.module(given.get(0, "code"), given, "cupy", options)
            self.method(module, "compile", given)
            return kernel_of(module, given.get(1, "name")) if last == "RawKernel" else module
        if last in ("SourceModule", "DynamicSourceModule"):
            code = shown(given.get(0, "source"))
            if not likely(given.get(4, "no_extern_c")):
                code = Text.made('extern "C" {\n') + code + Text.made("\n}\n")
            options = Options().add(given.get(2, "options")).add(given.get(8, "include_dirs"), "-I")
            options.flags += ["-rdc=true"] * (last == "DynamicSourceModule")
            return self.module(code, given, "pycuda", options.add(given.get(5, "arch"), "-arch="))
        if package != "cuda":
            return None
        if last in ("ProgramOptions", "LaunchConfig"):
            return Record(last, given.named)
        if last == "Program" and plain(given.get(1, "code_type")) != "ptx":
            options = program_options(given.get(2, "options"))
            return self.module(given.get(0, "code"), given, "cuda", options)
        if last == "launch" and isinstance(config := given.get(1, "config"), Record):
            sizes = [config.fields.get(key) for key in ("grid", "block", "shmem_size")]
            passed = given.positional and given.positional[3:]
            add_launch(given.get(2, "kernel"), sizes, passed, given)
        return None

    def load_inline(self, given: Arguments) -> Value:
        parts = [shown(part) for part in listed(given.get(2, "cuda_sources"))]
        if given.named.get("no_implicit_headers") is not True:
            parts.insert(0, Text.made(TORCH_HEADERS))
        code = Text.joined(part + Text.made("\n") for part in parts)
        options = Options().add(given.named.get("extra_cuda_cflags"), splits=True)
        options.add(given.named.get("extra_include_paths"), "-I")
        return self.module(code, given, "torch", options)

    def extension(self, given: Arguments, is_loaded: bool) -> Value:
        flags = likely(given.named.get("extra_cuda_cflags" if is_loaded else "extra_compile_args"))
        options = Options().add(flags.get("nvcc") if isinstance(flags, dict) else flags, "", True)
        options.add(given.named.get("extra_include_paths" if is_loaded else "include_dirs"), "-I")
        options.add([definition(one) for one in listed(given.named.get("define_macros"))], "-D")
        paths = [shown(likely(path)) for path in listed(likely(given.get(1, "sources")))]
        self.extensions.append(Extension([one.string.replace(GAP, "*") for one in paths], options))
        return Record("extension")

    def method(self, owner: Record, name: str, given: Arguments) -> Value:
        """The result of a method of a module or a kernel; `name` is empty for a call of it."""
        source = owner.fields.get("source")
        if not isinstance(source, Source):
            return None
        if name == "compile":
            for one in listed(likely(given.named.get("name_expressions"))):
                source.instances.append(shown(one).string)
            return owner
        if name in ("get_function", "get_kernel"):
            kernel = kernel_of(owner, given.get(0, "name"))
            source.instances.append(str(kernel.fields["name"]))
            return kernel
        if name in ("set_attribute", "max_dynamic_shared_size_bytes"):
            source.opted_in.add(str(owner.fields.get("name")))
        elif name == "prepare":
            return owner
        elif name in ("prepared_call", "prepared_timed_call"):
            sizes = [given.get(0, "grid"), given.get(1, "block"), given.named.get("shared_size")]
            add_launch(owner, sizes, given.positional and given.positional[2:], given)
        elif not name and source.loader == "pycuda":
            named = given.named
            sizes = [named.get("grid", 1), named.get("block"), named.get("shared")]
            add_launch(owner, sizes, given.positional, given)
        elif not name:
            sizes = [given.get(0, "grid"), given.get(1, "block"), given.named.get("shared_mem")]
            add_launch(owner, sizes, given.get(2, "args"), given)
        return None


def kernel_of(module: Record, name: Value) -> Record:
    return Record("kernel", {**module.fields, "name": plain(name) if is_constant(name) else ""})


def add_launch(kernel: Value, sizes: list[Value], passed: Value, given: Arguments) -> None:
    if isinstance(kernel, Record) and kernel.kind == "kernel":
        source = kernel.fields["source"]
        assert isinstance(source, Source)
        grid, block, shared = sizes
        name = str(kernel.fields["name"])
        source.launches.append((name, (grid, block, shared), passed, given.place))


def definition(macro: Value) -> Text:
    """`NAME=value` for a pair of those, or for that text."""
    name, value, *_ = [*listed(macro), None, None]
    return shown(name) if value is None else shown(name) + Text.made("=") + shown(value)


def program_options(given: Value) -> Options:
    named = given.fields if isinstance(given, Record) else given if isinstance(given, dict) else {}
    options = Options().add(named.get("std"), "-std=").add(named.get("arch"), "-arch=")
    macros = listed(named.get("define_macro"))
    # A tuple of two strings is one macro with its value.
    if len(macros) == 2 and all("=" not in shown(one).string for one in macros):
        macros = macros if any(isinstance(one, list) for one in macros) else [macros]
    options.add([definition(one) for one in macros], "-D").add(named.get("include_path"), "-I")
    if named.get("use_fast_math") is True:
        options.flags.append("--use_fast_math")
    return options
