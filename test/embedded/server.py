"""The server lints a Python buffer that is not saved, and its actions suit the string."""

from pathlib import Path

from client import Client

TEXT = '''import cupy
a = """__global__ void a() {
  if (threadIdx.x % 2) __syncthreads();
}"""
b = "/* 😀 */ __global__ void b() { if (threadIdx.x % 2) __syncthreads(); }"
'''
Path("k.py").write_text("")
client = Client("warplint", "lsp", "--cuda-path=none")
client.set_text("k.py", TEXT, 1)
found = client.diagnostics("k.py", 1)
lines = TEXT.split("\n")
assert [one["range"]["start"] for one in found] == [
    {"line": 2, "character": lines[2].index("__sync")},
    {"line": 4, "character": lines[4].index("__sync") + 1},
], found
uri = Path("k.py").resolve().as_uri()
for one, start in zip(found, ("  // NOLINTNEXTLINE(", "# NOLINTNEXTLINE(")):
    document = {"textDocument": {"uri": uri}, "range": one["range"], "context": {}}
    (action,) = client.call("textDocument/codeAction", **document)["result"]
    assert action["edit"]["changes"][uri][0]["newText"].startswith(start), action
client.set_text("k.py", "print(1)\n", 2)
assert client.diagnostics("k.py", 2) == []
assert client.close() == 0
