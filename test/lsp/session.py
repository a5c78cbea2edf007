"""One session with the server, through everything that it offers."""

import json
import subprocess
from pathlib import Path

from client import Client

TEXT = """#include "limit.cuh"
__global__ void k(real *v) {
  real x = limit(v[threadIdx.x]);
  /* 😀 */ v[0] = x > 1 ? x : 1;
  if (blockIdx.x) v[1] = x < 0 ? -x : x;
}
"""
HEADER = "typedef REAL real;\n__device__ real limit(real x) { return x < 2 ? x : 2; }\n"


def use_type(name):
    entry = {"directory": str(Path.cwd()), "file": "a.cu", "command": f"nvcc -DREAL={name} a.cu"}
    Path("compile_commands.json").write_text(json.dumps([entry]))


def summary(diagnostics):
    return [(d.get("code"), d["severity"]) for d in diagnostics]


use_type("float")
Path("a.cu").write_text('#include "limit.cuh"\n')
Path("limit.cuh").write_text(HEADER)
client = Client("warplint", "lsp")
document = {"uri": Path("a.cu").resolve().as_uri()}

# Unsaved text, with columns in UTF-16 units.
client.set_text("a.cu", TEXT, 1)
found = client.diagnostics("a.cu", 1)
assert summary(found) == [("warp-minmax", 2), ("warp-sign-idiom", 2)], found
assert found[0]["range"]["start"] == {"line": 3, "character": 18}
assert "threadIdx.x" in found[0]["relatedInformation"][0]["message"]

everything = {"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}}
actions = client.call("textDocument/codeAction", textDocument=document, range=everything)["result"]
assert [a["title"].split(":")[0] for a in actions] == [
    "Fix warp-minmax (safe)",
    "Suppress warp-minmax on this line",
    "Fix warp-sign-idiom (unsafe",
    "Suppress warp-sign-idiom on this line",
    "Apply all of warplint's safe fixes",
]
assert actions[4]["edit"] == actions[0]["edit"]
(suppression,) = actions[1]["edit"]["changes"][document["uri"]]
assert suppression["newText"] == "  // NOLINTNEXTLINE(warp-minmax)\n"

at = {"line": 4, "character": 26}
hover = client.call("textDocument/hover", textDocument=document, position=at)["result"]
assert "per-thread" in hover["contents"]["value"] and "threadIdx.x" in hover["contents"]["value"]
hints = client.call("textDocument/inlayHint", textDocument=document, range=everything)["result"]
labels = [h["label"] for h in hints]
assert labels[:3] == ["per-thread:", "uniform:", "per-thread:"]
assert set(labels[3:]) == {"efficient"}, labels
at = {**hints[3]["position"], "character": hints[3]["position"]["character"] - 1}
hover = client.call("textDocument/hover", textDocument=document, position=at)["result"]
assert "efficient global" in hover["contents"]["value"] and "1 way" in hover["contents"]["value"]

# A header is read through its includer, which sees the header's unsaved text.
client.set_text("limit.cuh", HEADER, 1)
assert summary(client.diagnostics("limit.cuh", 1)) == [("warp-minmax", 2)]
client.set_text("limit.cuh", HEADER.replace("REAL", "int"), 2)
while summary(client.diagnostics("a.cu", 1))[0] != ("warp-minmax", 4):
    pass
client.send(
    "textDocument/didClose", {"textDocument": {"uri": Path("limit.cuh").resolve().as_uri()}}
)

# An edit cancels the run for the older text, and the requests that wait for it.
slow = TEXT + "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(40)) + "#define M0\nM40\n"
client.set_text("a.cu", slow, 2)
number = client.request("textDocument/hover", textDocument=document, position=at)
client.set_text("a.cu", TEXT + "#pragma clang __debug crash\n", 3)
assert client.until(lambda m: m.get("id") == number)["error"]["code"] == -32801

# Neither a crash nor broken code ends the server, or looks like a clean file.
assert "crashed" in client.diagnostics("a.cu", 3)[0]["message"]
client.set_text("a.cu", TEXT.replace("limit(", "typo("), 4)
assert "not analysed in full: k" in client.diagnostics("a.cu", 4)[-1]["message"]
assert client.call("no/such/method")["error"]["code"] == -32601

use_type("double")
client.set_text("a.cu", TEXT, 5)
assert summary(client.diagnostics("a.cu", 5))[0] == ("warp-minmax", 4)
assert client.close() == 0

# A baseline hides what it lists, and no more.
use_type("float")
Path("a.cu").write_text(TEXT)
subprocess.run(["warplint", "--write-baseline=accepted.json"], check=True)
client = Client("warplint", "lsp", "--baseline=accepted.json")
client.set_text("a.cu", TEXT + "__global__ void added(float *v) { v[threadIdx.x] *= 0.1; }\n", 1)
assert summary(client.diagnostics("a.cu", 1)) == [("warp-double-promotion", 2)]
assert client.close() == 0
