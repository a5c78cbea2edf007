#!/usr/bin/env python3
"""Check that kernels get the same findings however they are spelled.

usage: respelling.py WARPLINT FOLDER [KERNELS [SEED]]

One generator decides what each kernel computes, and another how that is written: flipped and
negated comparisons, temporaries, `a = a op b`, for and while, and helpers.
"""

import json
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

SPELLINGS = 6
PRELUDE = """template <class T> __device__ bool below(T a, T b) { return a < b; }
template <class T> __device__ T same(T a) { return a; }
__device__ void advance(int &i, int step) { i += step; }
"""
WORK = "x = expf(x) + sinf(v[{}]);"


class Kernel:
    def __init__(self, meaning, spelling):
        self.what, self.how = meaning.choice, spelling.choice
        self.temporaries = 0

    def less(self, a, b):
        forms = [f"{a} < {b}", f"{b} > {a}", f"!({a} >= {b})", f"!({b} <= {a})"]
        return self.how([*forms, f"below<int>({a}, {b})", f"same({a}) < {b}"])

    def through_variable(self, kind, text):
        """Return the statements to put first, and what stands for the text."""
        self.temporaries += 1
        name = f"kept{self.temporaries}"
        return self.how([("", text), (f"{kind} {name} = {text}; ", name)])

    def update(self, operator, by):
        forms = [f"i {operator}= {by}", f"i = i {operator} {by}", f"i = same(i {operator} {by})"]
        if operator == "+":
            forms += [f"i = {by} + i", f"advance(i, {by})", *(["++i", "i++"] * (by == "1"))]
        return self.how(forms)

    def loop(self, start, bound, operator, by, body):
        first, bound = self.through_variable("int", bound)
        second, by = self.through_variable("int", by)
        test = self.less("i", bound) if operator == "+" else self.less(bound, "i")
        step = self.update(operator, by)
        forms = [
            f"for (int i = {start}; {test}; {step}) {{ {body} }}",
            f"int i = {start}; while ({test}) {{ {body} {step}; }}",
            f"int i = {start}; while (true) {{ if (!({test})) break; {body} {step}; }}",
        ]
        return f"{{ {first}{second}{self.how(forms)} }}"

    def branch(self, a, b, then, otherwise=None):
        first, test = self.through_variable("bool", self.less(a, b))
        if otherwise is None:
            return f"{first}if ({test}) {{ {then} }}"
        forms = [(test, then, otherwise), (f"!({test})", otherwise, then)]
        return first + "if ({}) {{ {} }} else {{ {} }}".format(*self.how(forms))

    def uneven_loop(self):
        start, bound, operator, by = self.what(
            [
                ("s[t]", "s[t + 1]", "+", self.what(["1", "2", "32", "n"])),
                ("0", self.what(["s[t]", "(s[t] & 7)", "n"]), "+", "1"),
                ("own", "(own + n)", "+", "1"),
                ("s[t]", "0", *self.what([(">>", "1"), ("/", "2"), ("-", "1")])),
            ]
        )
        index = self.what(["i", "t * 8 + i", "t * 64 + i", "i * n + t"])
        return self.loop(start, bound, operator, by, WORK.format(index))

    def barrier_loop(self):
        bound = self.what(["n", "((n + w - 1) / w * w)", "(n - n % w)", "(n * w - 5)", "s[t]"])
        body = self.what(["tile[me] = x; __syncthreads(); x = tile[me ^ 1];", "__syncthreads();"])
        return self.loop(self.what(["me", "0"]), bound, "+", "w", body)

    def guarded_collective(self):
        sides = [("me", "16"), ("me", "64"), ("t", "n"), ("0", "own"), ("n", "5"), ("0", "me")]
        ballot, guard = self.what(sides), self.what(sides)
        call = self.what(["__syncthreads();", "x = __shfl_xor_sync(mask, x, 1);"])
        mask = self.what(["~0u", "0xffff", f"__ballot_sync(~0u, {self.less(*ballot)})"])
        return f"unsigned mask = {mask}; " + self.branch(*self.what([ballot, guard]), call)

    def costly_branch(self):
        arms = [WORK.format("t"), "x = logf(x) * cosf(x);"]
        a, b, more = self.what(
            [
                ("own", "n", ""),
                ("own", "0", "x += v[own];"),
                ("best", "own", "best = own;"),
                ("me % 32", "1", ""),
                ("me % 4", "2", ""),
                ("t", "n", ""),
            ]
        )
        return "int best = s[t + n]; " + self.branch(a, b, arms[0] + more, arms[1])

    def write(self, name):
        kinds = [self.uneven_loop, self.barrier_loop, self.guarded_collective, self.costly_branch]
        return f"""__global__ void {name}(float *v, const int *s, int n) {{
  __shared__ float tile[1024];
  int me = threadIdx.x, w = blockDim.x, t = blockIdx.x * w + me, own = s[t];
  float x = v[t];
  {self.what(kinds)()}
  {self.what(["v[t] = x;", "v[t] = x;", ""])}
}}
"""


def main():
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    warplint, folder = sys.argv[1], Path(sys.argv[2])
    count, seed = (int(word) for word in [*sys.argv[3:], *["150", "1"][len(sys.argv) - 3 :]])
    texts = {
        (index, way): Kernel(
            random.Random(f"{seed}-{index}"), random.Random(f"{seed}-{index}-{way}")
        ).write(f"k{index}_{way}")
        for index in range(count)
        for way in range(SPELLINGS)
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "kernels.cu").write_text(PRELUDE + "".join(texts.values()))
    command = [warplint, "--format=json", folder / "kernels.cu", "--"]
    run = subprocess.run(command, stdout=subprocess.PIPE)
    assert run.returncode == 1
    found = defaultdict(Counter)
    for finding in json.loads(run.stdout)["findings"]:
        advice = [note["message"] for note in finding["notes"] if "counts are" in note["message"]]
        key = (
            finding["check"],
            finding["level"],
            # A detour in the spelling counts as an instruction or two.
            re.sub(r"line \d+| \(estimated .*", "", finding["message"]),
            *advice,
        )
        found[finding["function"]][key] += 1

    differing = 0
    for (index, way), text in texts.items():
        if found[f"k{index}_{way}"] != found[f"k{index}_0"]:
            differing += 1
            print(texts[index, 0], found[f"k{index}_0"], text, found[f"k{index}_{way}"], sep="\n")
    speaking = sum(bool(found[f"k{index}_0"]) for index in range(count))
    print(f"{differing} spellings differ; {speaking} of {count} kernels have findings")
    # Both verdicts must be common, or the comparison shows little.
    return int(differing > 0 or not count / 5 < speaking < 4 * count / 5)


if __name__ == "__main__":
    sys.exit(main())
