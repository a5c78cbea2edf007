"""The server is quiet on host code, and its suppressions add up."""

from pathlib import Path

from client import Client

client = Client("warplint", "lsp", "--cuda-path=none")

HOST = '#include "absent.h"\n// Not __global__.\nint main() { return run(); }\n'
KERNEL = "__global__ void k() { if (threadIdx.x % 2) __syncthreads(); }\n"
for name in ("host.cpp", "host.h"):
    Path(name).write_text(HOST)
    client.set_text(name, HOST, 1)
    assert client.diagnostics(name, 1) == []
    client.set_text(name, KERNEL, 2)
    assert [d["code"] for d in client.diagnostics(name, 2)] == ["warp-divergent-barrier"]

lines = [
    "__global__ void k(float *v) {",
    "  float x = v[threadIdx.x];",
    "  if (x > 0) __syncthreads(); v[0] = x > 1.5f ? x : 1.5f;",
    "}",
]
Path("a.cu").touch()
document = {"uri": Path("a.cu").resolve().as_uri()}
for version in (1, 2):
    client.set_text("a.cu", "\n".join(lines), version)
    found = client.diagnostics("a.cu", version)
    assert len(found) == 3 - version, found
    actions = client.call("textDocument/codeAction", textDocument=document, range=found[0]["range"])
    action = next(a for a in actions["result"] if a["title"].startswith("Suppress"))
    (edit,) = action["edit"]["changes"][document["uri"]]
    line, column = edit["range"]["start"]["line"], edit["range"]["start"]["character"]
    edited = lines[line][:column] + edit["newText"] + lines[line][column:]
    lines[line : line + 1] = edited.split("\n")
assert lines[2] == "  // NOLINTNEXTLINE(warp-divergent-barrier, warp-minmax)", lines
client.set_text("a.cu", "\n".join(lines), 3)
assert client.diagnostics("a.cu", 3) == []
assert client.close() == 0
