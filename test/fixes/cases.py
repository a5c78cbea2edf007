"""Writes a program for each kind of fix, in the wrappings that one build does not show."""

TABLE = ", ".join(f"{i * 7 % 32}" for i in range(31))
ARMS = [3, 1, 4, 15, 9, 2, 6, 5]
CASES = "".join(f"case {i + 1}: return {arm}.1; " for i, arm in enumerate(ARMS))
STEPS = "".join(f"if (r == {i}) c = {i + 1}; " for i in range(9))

# The type of x and y, and the body of f(x, y, i). $T is that type, $C a constant, $S a specifier.
BODIES = {
    "minmax-float": ("float", "return x > y ? x : y;"),
    "minmax-constant": ("float", "return x > $C ? x : $C;"),
    "minmax-half": ("__half", "x = x > y ? x : y; return x;"),
    "minmax-integer": ("int", "return x < y ? x : y;"),
    "minmax-store": ("int", "if (Codes[i & 7] < x) Codes[i & 7] = x; return Codes[i & 7];"),
    "clamp": ("float", "return x < y ? y : x > $C ? $C : x;"),
    "saturate": ("float", "return x < 0.f ? 0.f : x > 1.f ? 1.f : x;"),
    "abs": ("float", "return x < 0 ? -x : x;"),
    "abs-double": ("double", "return x < 0 ? -x : x;"),
    "abs-integer": ("int", "x = x < 0 ? -x : x; return x;"),
    "sign-two-way": ("float", "return x < 0 ? -1.f : 1.f;"),
    "sign-three-way": ("float", "return x > 0 ? 1.f : x < 0 ? -1.f : 0.f;"),
    "sign-transfer": ("float", "return y < 0 ? -fabsf(x) : fabsf(x);"),
    "sign-double": ("double", "return x < 0 ? -1. : 1.;"),
    "sign-bit": ("float", "if (*(unsigned *)&x & 0x80000000u) return 1; return 2;"),
    "merge-calls": ("float", "return x < -1 ? powf(x, y) : x < 1 ? powf(y, y) : powf(x + y, y);"),
    "sign-factor": ("float", "return x < -1 ? expf(y) : x < 1 ? -expf(y) : expf(y);"),
    "float-arithmetic": ("float", "y = x * 0.3 + 1e-3; return y;"),
    "float-comparison": ("float", "if (x > 0.1) return 1; return 2;"),
    "float-exact": ("float", "y = x * 0.5; return y;"),
    "zero-term": ("float", "return x - 0.f * y * y;"),
    "zero-loop": (
        "float",
        "constexpr float w[]{1.f, 0.f, -0.5f, 0.f, 0.f}; float s = 0.f;\n#pragma unroll\n"
        "for (int k = 4; k >= 0; --k) s = s * x + w[k];\nreturn s;",
    ),
    "static-table": ("float", f"$S const $T t[32] = {{{TABLE}, ($T)$C}}; return t[i & 31];"),
}
CHOICES = [
    ("int", "return " + "".join(f"i == {i} ? {arm} : " for i, arm in enumerate(ARMS)) + "$C;"),
    ("float", f"switch (i) {{ {CASES}}} return 0;"),
    ("int", f"int c = i; const int &r = c; {STEPS}return c;"),
]
COLUMNS = ["x", "x", "(x + 1) & 31", "x + n", "x - 1", "Codes[x] & 63"]
KINDS = [*BODIES, "choice-table", "global-table", "pad-rows", "barrier", "guard", "widen"]
# Kernels that are rewritten with their launch, which the CPU does not run.
WHOLE = {
    "swap-axes": "v[(blockIdx.x * 32 + threadIdx.x) * 4096 + blockIdx.y * 8 + threadIdx.y] = 1;",
    "take-turns": "for (int k = 0; k < 32; ++k) v[t * 32 + k] = w[t * 32 + k];",
    "share-rows": "float s = 0;\nfor (int k = 0; k < 4096; ++k) s += w[t * 4096 + k];\nv[t] = s;",
    "warp-sum": "atomicAdd(v, w[t]);",
    "register-sum": "for (int k = 0; k < 4096; ++k) v[t] += w[k * 4096 + t];",
}
KINDS += WHOLE


class Case:
    """`files` are its texts by their endings. The second build defines ALT, and `flags`."""

    def __init__(self, rng, number, kind, is_plain):
        self.rng, self.number, self.is_plain = rng, number, is_plain
        self.flags, self.top, self.second = [], [], ""
        self.files = {}
        writers = {"global-table": self.table, "pad-rows": self.tile, "barrier": self.race}
        writers |= {"guard": self.overrun, "widen": self.overflow}
        writers |= dict.fromkeys(WHOLE, lambda: self.whole(kind))
        main = writers.get(kind, lambda: self.function(kind))()
        self.files[".cu"] = "".join(line + "\n" for line in self.top) + main
        self.files["_second.cu"] = self.second or "void second@() {}\n"
        self.files = {end: text.replace("@", str(number)) for end, text in self.files.items()}
        self.flags = [flag.replace("@", str(number)) for flag in self.flags]

    def pick(self, *ways):
        return ways[0] if self.is_plain else self.rng.choice([ways[0], *ways])

    def arms(self, usual, other):
        self.top.append(f"#ifdef ALT\n{other}\n#else\n{usual}\n#endif")

    def default(self, name, usual, other):
        self.top.append(f"#ifndef {name}\n#define {name} {usual}\n#endif")
        self.flags.append(f"-D{name}={other}")

    def type(self, usual, other):
        way = self.pick("plain", "macro", "typedef", "arms", "default", "conditional")
        if way == "plain":
            return usual
        if way == "macro":
            self.top.append(f"#define Real@ {usual}")
        elif way == "typedef":
            self.top.append(f"typedef {usual} Inner@; using Real@ = Inner@;")
        elif way == "arms":
            self.arms(f"typedef {usual} Inner@;", f"typedef {other} Inner@;")
            self.top.append("typedef Inner@ Real@;")
        elif way == "default":
            self.default("Real@", usual, other)
        else:
            self.default("WIDE@", 0, 1)
            self.top.append(f"using Real@ = std::conditional_t<WIDE@, {other}, {usual}>;")
        return "Real@"

    def constant(self, name, usual, other):
        way = self.pick("plain", "macro", "arms", "default", "named")
        if way == "plain":
            return str(usual)
        if way == "macro":
            self.top.append(f"#define {name} {usual}")
        elif way == "arms":
            self.arms(f"constexpr auto {name} = {usual};", f"constexpr auto {name} = {other};")
        elif way == "default":
            self.default(name, usual, other)
        else:
            self.default(f"RAW{name}", usual, other)
            self.top.append(f"constexpr auto {name} = RAW{name};")
        return name

    def optional(self, name, word):
        """A macro that is empty in the first build, or nothing."""
        if self.pick(False, False, True):
            self.arms(f"#define {name}", f"#define {name} {word}")
            return name
        return ""

    def launcher(self, name, kernel, block="64"):
        return f"void {name}() {{ {kernel}<<<1, {block}>>>(Out, In, Codes, 5); }}\n"

    def kernel(self, name, value, head=""):
        return (
            f"{head}__global__ void {name}(double *o, const float *in, const int *c, int n) {{\n"
            f"  int t = threadIdx.x;\n  o[t] = {value};\n}}\n"
        )

    def function(self, kind):
        usual, body = BODIES.get(kind) or self.pick(*CHOICES)
        is_integer = usual == "int"
        other = self.rng.choice(["long long", "float"] if is_integer else ["double", "int"])
        if kind == "sign-bit" or "switch" in body:
            other = "double"
        form = self.pick("function", "template", "header", "header template", "includer")
        real = "T" if "template" in form else "Own@" if form == "includer" else None
        real = real or self.type(usual, other)
        if "$C" in body:
            body = body.replace("$C", self.constant("C@", 7 if is_integer else "1.5f", "2.5"))
        head = ""
        if "$S" in body:
            head = self.optional("CONSTEXPR@", "constexpr")
            body = body.replace("$S", "" if head else self.optional("STATIC@", "static"))
        if "\n" not in body and "{" not in body and self.pick(False, False, True):
            self.top.append("#define BODY@(...) __VA_ARGS__")
            body = f"BODY@({body})"
        result = real if "switch" in body else "double"
        text = "template <class T> " * ("template" in form) + (
            f"static inline {head} __device__ {result} f@({real} x, {real} y, int i) {{\n"
            f"{body.replace('$T', real)}\n}}\n"
        )

        def call(real):
            source = "c" if is_integer else "in"
            arguments = f"({real}){source}[t], ({real}){source}[t + 64], c[t]"
            return f"f@<{real}>({arguments})" if "template" in form else f"f@({arguments})"

        def user(name, launcher, real):
            return self.kernel(name, call(real)) + self.launcher(launcher, name)

        first = user("k@", "first@", self.type(usual, other) if real == "T" else real)
        if form == "template":
            return (
                f"{text}{first}#ifdef ALT\n{user('j@', 'extra@', other)}#endif\n"
                if (self.pick(False, True))
                else text + first
            )
        if form == "function":
            return text + first
        self.files[".cuh"] = "".join(line + "\n" for line in self.top) + text
        self.top.clear()
        include = '#include "case@.cuh"\n'
        own = "typedef {} Own@;\n" if form == "includer" else ""
        self.second = own.format(other) + include
        self.second += user("j@", "second@", other if real == "T" else real)
        return own.format(usual) + include + first

    def table(self):
        real = self.type("float", "double")
        if self.pick(False, True):
            marker = self.rng.choice(["extern __constant__", "IMPORT@"])
            self.second = (
                f"#define IMPORT@ extern __constant__\n{''.join(t + chr(10) for t in self.top)}"
                f"{marker} {real} table@[256];\n"
                + self.kernel("j@", "table@[3]")
                + self.launcher("second@", "j@")
            )
        return (
            f"__constant__ {real} table@[256] = {{{TABLE}}};\n"
            + self.kernel("k@", "table@[c[t] & 255]")
            + self.launcher("first@", "k@")
        )

    def tile(self):
        # In the second build, the tile can fill all of the 48 KiB.
        if self.pick(True, False):
            real, rows = "float", self.constant("ROWS@", 32, 384)
        else:
            real, rows = self.type("float", "double"), "192"
            if self.pick(False, True):
                self.top.append(
                    f"struct Cell@ {{ {real} v; __device__ operator float() {{ return v; }} }};"
                )
                real = "Cell@"
        head, name = "", "k@"
        if self.pick(False, True):
            head, name, rows = "template <int Rows> ", f"k@<{rows}>", "Rows"
        column = self.pick(*COLUMNS).replace("Codes", "c")
        if column == "x" and self.pick(False, True):
            column = f"x + {self.constant('SHIFT@', 0, 4)}"
        return f"""{head}__global__ void k@(double *o, const float *in, const int *c, int n) {{
  __shared__ {real} tile[{rows}][32];
  int x = threadIdx.x, y = threadIdx.y, i = y * 32 + x;
  tile[y][x] = {{(float)i}};
  __syncthreads();
  float v = tile[x][y];
  if (y > 0 && y < 30) v += tile[y][{column}];
  o[i] = v;
}}
""" + self.launcher("first@", name, "dim3(32, 32)")

    def race(self):
        return """__global__ void k@(double *o, const float *in, const int *c, int n) {
  __shared__ float s[64];
  s[threadIdx.x] = in[threadIdx.x];
  o[threadIdx.x] = s[63 - threadIdx.x];
}
""" + self.launcher("first@", "k@")

    # These two have their fault in a launch that the CPU does not run.
    def overrun(self):
        return """#ifdef __CUDACC__
__global__ void k@(float *v, int n) {
  const int i = threadIdx.x;
  v[i] = 1;
}
void other@(float *v) { cudaMalloc(&v, 40); k@<<<2 - 1, 64>>>(v, 10); }
#endif
void first@() {}
"""

    def overflow(self):
        return """#ifdef __CUDACC__
__global__ void k@(float *v, int n) {
  const long row = blockIdx.x * n;
  v[row + threadIdx.x] = 1;
}
#endif
void first@() {}
"""

    def whole(self, kind):
        sizes = "dim3(128, 512), dim3(32, 8)" if kind == "swap-axes" else "16, 256"
        return f"""#ifdef __CUDACC__
__global__ void k@(float *v, const float *w) {{
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  {WHOLE[kind]}
}}
void other@(float *v, float *w) {{ k@<<<{sizes}>>>(v, w); }}
#endif
void first@() {{}}
"""
