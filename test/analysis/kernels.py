"""Write random kernels. What stands in «» is for their run on the CPU (lanes.h) alone."""

import random

from target import LANES, LOWER_HALF, U

SHAPES = [(64, 1, 1), (96, 1, 1), (48, 1, 1), (32, 3, 1), (16, 4, 1), (8, 4, 2), (5, 7, 2)]
SHAPES += [(24, 3, 1), (4, 2, 8), (1, 64, 1), (20, 1, 1)]
SHAPES += [(128, 1, 1), (64, 3, 1), (32, 4, 1)] * (LANES == 64)
CONSTANTS = [0, 1, 2, 3, 4, 5, 7, 8, 15, 16, 24, 31, 32, 33, 48, 63, 64, 96]
UNIFORM = ["n", "(int)blockIdx.x", "(int)blockDim.x", "warpSize", "in[n]"]
PRELUDE = """«#include "lanes.h"»
#include <array>
#include <utility>
«#if 0»
#define store(index, value) out[index] = (value)
#define barrier() __syncthreads()
#define vote(mask) __any_sync(mask, 1)
«#endif»
__device__ int out[1];
struct Pair { int x, y; };
union Word { int i; char bytes[4]; };
struct Counter {
  int n, bits : 3;
  __device__ explicit Counter(int start) : n(start), bits(start) {}
  __device__ Counter(const Counter &other) : n(other.n + 1), bits(other.bits) {}
  __device__ int &value() { return n; }
  __device__ Counter &operator+=(int more) { n += more; return *this; }
};
template <int K> __device__ int shifted(int x) { if constexpr (K < 0) return x + K; else return K; }
"""


class Writer:
    """Writes one kernel and its helpers, with at most one condition in a line."""

    def __init__(self, rng: random.Random, name: str) -> None:
        self.rng, self.name = rng, name
        self.shape = rng.choice(SHAPES)
        self.indices = ["(int)threadIdx.x", "(int)(blockIdx.x * blockDim.x + threadIdx.x)"]
        self.lines: list[str] = []
        self.helpers: list[str] = []
        self.count = 0
        self.returns = ""
        if self.shape[1:] != (1, 1):
            self.indices += ["(int)threadIdx.y", "(int)threadIdx.z"]
            self.indices += ["(int)(threadIdx.y * blockDim.x + threadIdx.x)"]

    def fresh(self, prefix: str) -> str:
        self.count += 1
        return f"{prefix}{self.count}"

    def place(self, names: list[str]) -> str:
        pick = self.rng.choice
        if self.rng.random() < 0.7:
            return pick("abc")
        index = pick(["0", "1", f"{self.value(names, 0)} & 3"])
        extra = ["m.value()", f"list[{index}]", "two.first"]
        return pick(["s.x", "s.y", "t.x", "(*p)", f"v[{index}]", "u.i", "q->y", *extra])

    def value(self, names: list[str], depth: int = 2) -> str:
        pick, roll = self.rng.choice, self.rng.random()
        if depth == 0 or roll < 0.25:
            kinds = [[str(pick(CONSTANTS))], UNIFORM, self.indices, list("abc"), names or ["a"]]
            return pick(pick(kinds))
        if roll < 0.45:
            return self.place(names)
        x, y, k = self.value(names, depth - 1), self.value(names, depth - 1), pick(CONSTANTS[1:])
        forms = [f"{x} + {y}", f"{x} - {y}", f"{x} & {y}", f"{x} | {k}", f"{x} ^ {y}"]
        forms += [f"{x} - (int)(threadIdx.x & {pick([7, 15, 31])})", f"{x} - {x} / 32 * 32"]
        forms += [f"{x} / {k}", f"{x} % {k}", f"{x} * {k % 9}", f"{x} >> {k % 7}", f"{x} & ~{k}"]
        forms += [f"{x} / 32", f"{x} >> 5", f"{x} - {x} % 32", f"{x} + {k}", f"{x} - {k}"]
        forms += [f"min({x}, {y})", f"max({x}, {k})", f"in[{x} & 63]", f"(int)(signed char){x}"]
        forms += [f"(int)((unsigned){x} / {k})", f"(int)((long){x} * {k})", f"(int)({x} < {y})"]
        forms += [f"shifted<{pick([-1, -32, 7])}>({x})", f"{x} * (int)blockDim.x", "(int)m.bits"]
        forms += [f"{x} / (n + 1)", f"{x} % (n + 1)", f"{x} ^ {k}", f"(int)((unsigned){x} % {k})"]
        return f"({pick(forms)})"

    def condition(self, names: list[str]) -> str:
        def comparison() -> str:
            operator = self.rng.choice(["<", "<", "<=", ">", ">=", "==", "==", "!="])
            cast = self.rng.choice(["", "", "", "(unsigned)"])
            bound = self.rng.choice([self.value(names, 1), self.value(names, 0), "0", "-1", "-32"])
            sides = [cast + self.value(names, 2), bound]
            self.rng.shuffle(sides)
            return f" {operator} ".join(sides)

        text = comparison()
        if self.rng.random() < 0.2:
            text += self.rng.choice([" && ", " || "]) + comparison()
        return f"«seen(__LINE__, »{text}«)»"

    def probe(self, names: list[str]) -> str:
        """A store whose address, value and threads are compared with the trace."""
        return f"store({self.value(names)}, {self.value(names)});"

    def block(self, names: list[str], jumps: list[str], depth: int, end: str = "}") -> None:
        for _ in range(self.rng.randint(1, 3)):
            self.statement(names, jumps, depth)
        self.lines.append(end)

    def loop(self, names: list[str], jumps: list[str], depth: int) -> None:
        i, add, roll = self.fresh("i"), self.lines.append, self.rng.random()
        inner, start = [*names, i], f"{self.value(names, 1)} & 3"
        add(f"{{ «Scope in_{i}(__LINE__);» int {i} = {start};")
        if roll < 0.5:
            bound = f"({self.value(names)} & 7)"
            add(f"for (; «in_{i}.next(), seen(__LINE__, »{i} < {bound}«)»; ++{i}) {{")
            self.block(inner, [*jumps, "break", "continue"], depth, "}}")
        elif roll < 0.7:
            add(f"do {{ «in_{i}.next();»")
            self.block(inner, [*jumps, "break", "continue"], depth, "")
            add(f"}} while («seen(__LINE__, »++{i} < ({self.value(names)} & 7)«)»); }}")
        elif roll < 0.9:
            add(f"while (true) {{ «in_{i}.next();»")
            add(f"if («seen(__LINE__, »++{i} > ({self.value(names)} & 7)«)») break;")
            self.block(inner, [*jumps, "break", "continue"], depth, "}}")
        else:
            add(f"again_{i}: «in_{i}.next();» {{")
            self.block(inner, jumps, depth)
            add(f"if («seen(__LINE__, »++{i} < ({self.value(names)} & 7)«)») goto again_{i}; }}")

    def call(self, names: list[str], depth: int) -> None:
        add, scope = self.lines.append, f"«Scope {self.fresh('call')}(__LINE__);»"
        if self.helpers and self.rng.random() < 0.7:
            arguments = f"{self.value(names)}, {self.rng.choice('abc')}, in, n, 2"
            add(f"{{ {scope} int r = {self.rng.choice(self.helpers)}({arguments});")
        else:
            outer, self.returns = self.returns, "value"
            add(f"{{ {scope} int r = [&](int w) {{")
            self.block([*names, "w"], [], depth, f"return a + w; }}({self.value(names)});")
            self.returns = outer
        add(f"{self.place(names)} = r; }}")

    def statement(self, names: list[str], jumps: list[str], depth: int) -> None:
        add, pick, roll = self.lines.append, self.rng.choice, self.rng.random()
        if depth == 0 or roll < 0.3:
            others = ["p = &a;", "p = &b;", "p = &v[1];", "t = s;", "q = &t;", "u.bytes[1] = c;"]
            others += [f"m += {self.value(names, 1)};", "c = Counter(m).value();", "other = list;"]
            others += ["std::swap(a, two.first);", f"list.fill({self.value(names, 0)});"]
            others += [f"b = other[{self.value(names, 0)} & 3] - other[1];"]
            others += [self.probe(names)] * 10
            others += [
                f"{self.place(names)} {pick(['+=', '-=', '^='])} {self.value(names, 1)};"
            ] * 4
            others += [f"{self.place(names)} = {self.value(names)};"] * 14
            others += [f"a = ({self.condition(names)}) ? b : {self.value(names, 1)};"] * 2
            add(pick(others))
        elif roll < 0.45:
            add(f"if ({self.condition(names)}) {{}}")
        elif roll < 0.62:
            add(f"if ({self.condition(names)}) {{")
            self.block(names, jumps, depth - 1, "} else {")
            self.block(names, jumps, depth - 1)
        elif roll < 0.72:
            leave = f"return {self.value(names, 1)}" if self.returns else "return"
            add(f"if ({self.condition(names)}) {pick([*jumps, *jumps, leave])};")
        elif roll < 0.85:
            self.loop(names, jumps, depth - 1)
        elif roll < 0.9:
            add(f"switch («seen(__LINE__, »{self.value(names)} & 3«)») {{")
            for label in ("case 0", "case 2", "default"):
                add(f"{label}: {{")
                self.block(names, [*jumps, "break"], depth - 1, pick(["}", "} break;"]))
            add("}")
        elif roll < 0.94:
            label = self.fresh("skip")
            add("{{")
            self.block(names, [*jumps, f"goto {label}"], depth - 1, f"}} {label}:; }}")
        else:
            self.call(names, depth - 1)

    def locals(self, a: str, b: str) -> None:
        self.lines.append(f"{a}; {b}; int c = 2, v[4] = {{1, 2}}, *p = &c;")
        self.lines.append("Pair s{0, n}, t{3, 4}, *q = &s; Word u{0};")
        self.lines.append("Counter m(a); std::pair<int, int> two(n, 1);")
        self.lines.append("std::array<int, 4> list{}, other{};")

    def write(self) -> list[str]:
        add, pick = self.lines.append, self.rng.choice
        for _ in range(self.rng.randint(0, 2)):
            name, self.returns = self.fresh(self.name + "_f"), "value"
            add(f"__device__ int {name}(int x, int &y, const int *in, int n, int more) {{")
            self.locals("int a = x", "int &b = y")
            self.block([], [], 2, "")
            if self.rng.random() < 0.3:
                add("if («seen(__LINE__, »more > 0«)») { «Scope deeper(__LINE__);»")
                add(f"c = {name}({self.value([])}, {pick('abc')}, in, n, more - 1); }}")
            add(f"return {self.value([])}; }}")
            self.helpers.append(name)
        add(f"__global__ void {self.name}(const int *in, int n) {{")
        self.returns = ""
        self.locals(f"int a = {pick(self.indices)} / {pick([1, 32, 64])}", "int b = n")
        if len(self.indices) > 2:
            add("c += 0 * (int)threadIdx.y;")
        if self.shape[0] * self.shape[1] * self.shape[2] % LANES == 0:
            x, lane = self.value([]), pick(["0", "n & 31", "(int)threadIdx.x & 7"])
            forms = [f"__shfl_sync(~0{U}, {x}, {lane})", f"__any_sync(~0{U}, {x})"]
            add(f"b = {pick([*forms, f'__shfl_xor_sync(~0{U}, {x}, 1)', 'b'])};")
        for _ in range(5):
            self.statement([], [], 3)
        for name in ("a", "b", "c", "s.x", "t.x", "v[1]"):
            add(f"if («seen(__LINE__, »{name} {pick(['& 1', '< 3', '> n'])}«)») {{}}")
        add(self.probe([]) + " }")
        # A hidden width tests what the analysis assumes of launches it cannot read.
        return self.launch(pick([self.shape[0], self.shape[0], "width"]))

    def index_value(self, depth: int = 2) -> str:
        pick = self.rng.choice
        if depth == 0:
            return pick([index for index in self.indices if "blockIdx" not in index])
        x, y, k = self.index_value(depth - 1), self.index_value(0), pick(CONSTANTS[1:])
        return f"({x} {pick([f'/ {k}', f'% {k}', f'& {k}', f'+ {y}', f'^ {y}', '>> 5', '+ 0'])})"

    def write_collective(self) -> list[str]:
        """One barrier or vote, under conditions on threadIdx alone: its verdict is certain."""
        add, pick = self.lines.append, self.rng.choice

        def test() -> str:
            index = self.index_value(pick([0, 1, 2]))
            return f"{index} {pick(['<', '>=', '!='])} {pick(CONSTANTS)}"

        add(f"__global__ void {self.name}(const int *in, int n) {{")
        rank = "threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)"
        add(f"int lane = ({rank}) % {LANES};")
        depth = self.rng.randint(0, 2)
        for _ in range(depth):
            condition = pick([test(), f"{test()} && {test()}", f"{test()} || {test()}"])
            add(f"if ({condition}) {pick(['{', '{} else {'])}")
        masks = [f"~0{U}", LOWER_HALF, f"lane < {LANES // 2} ? {LOWER_HALF} : ~{LOWER_HALF}"]
        masks += [f"0xff{U} << (lane & {LANES - 8})", f"1{U} << lane"]
        masks += [f"(1{U} << lane) - 1", f"(2{U} << lane) - 1"]
        add(pick(["barrier();", f"vote({pick(masks)});", f"vote({pick(masks)});"]))
        add("}" * depth)
        add("out[0] = 0; }")
        return self.launch(self.shape[0])

    def launch(self, width: int | str) -> list[str]:
        add, (x, y, z) = self.lines.append, self.shape
        block = f"dim3({width}, {y}, {z})"
        add(f"«#if 0»\nvoid launch_{self.name}(int *in, int n, int width) {{")
        add(f"{self.name}<<<3, {block}>>>(in, n); }}\n«#endif»")
        add(f"«Launch launch_{self.name}({self.name}, {x}, {y}, {z});»")
        return self.lines
