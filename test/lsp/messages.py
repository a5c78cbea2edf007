"""The server answers broken messages with errors, and obeys a cancellation."""

import json
from pathlib import Path

from client import Client

client = Client("warplint", "lsp", "--cuda-path=none")


def write(data):
    client.server.stdin.write(data)
    client.server.stdin.flush()


def answer_to(body):
    write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    message = client.until(lambda m: "id" in m)
    return message["id"], message.get("error", {}).get("code")


assert answer_to(b"[1, 2]") == (None, -32600)
assert answer_to(b'{"jsonrpc": ') == (None, -32700)
assert answer_to(b"\xff\xfe") == (None, -32700)
assert answer_to(b'{"id": "a", "method": "shutdown"}') == ("a", -32600)
assert answer_to(b'{"jsonrpc": "2.0", "id": "b", "method": 7}') == ("b", -32600)
assert answer_to(b"[" * 1000000) == (None, -32700)
deep = b"[" * 1000000 + b'"]"' + b"]" * 1000000
hover = b'{"jsonrpc": "2.0", "params": %s, "method": "textDocument/hover", "id": "c"}'
assert answer_to(hover % deep) == ("c", None)
write(b'Content-Length: many\r\n\r\n{"lost": true}')
assert answer_to(hover % json.dumps({"textDocument": 3}).encode()) == ("c", None)

# This text takes hours to preprocess, so only the cancellation can answer.
Path("a.cu").touch()
slow = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(40)) + "#define M0\nM40\n"
client.set_text("a.cu", slow, 1)
document = {"uri": Path("a.cu").resolve().as_uri()}
at = {"line": 0, "character": 0}
kept, dropped = (
    client.request("textDocument/hover", textDocument=document, position=at) for _ in range(2)
)
client.send("$/cancelRequest", {"id": dropped})
client.send("$/cancelRequest", {"id": "unknown"})
reply = client.until(lambda m: "id" in m)
assert (reply["id"], reply["error"]["code"]) == (dropped, -32800), reply
client.set_text("a.cu", "", 2)
assert client.until(lambda m: "id" in m)["id"] == kept
assert client.close() == 0
