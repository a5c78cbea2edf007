"""A small client of the Language Server Protocol, for tests and benchmarks."""

import json
import subprocess
from pathlib import Path


class Client:
    def __init__(self, *command):
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.count = 0
        self.capabilities = self.call("initialize", capabilities={})["result"]["capabilities"]

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def until(self, wanted):
        while True:
            length = int(self.server.stdout.readline().split(b":")[1])
            self.server.stdout.readline()
            message = json.loads(self.server.stdout.read(length))
            if wanted(message):
                return message

    def request(self, method, **params):
        self.count += 1
        self.send(method, params, id=self.count)
        return self.count

    def call(self, method, **params):
        number = self.request(method, **params)
        return self.until(lambda message: message.get("id") == number)

    def set_text(self, path, text, version):
        """Version 1 opens the document."""
        document = {"uri": Path(path).resolve().as_uri(), "version": version}
        if version == 1:
            self.send("textDocument/didOpen", {"textDocument": {**document, "text": text}})
        else:
            change = {"textDocument": document, "contentChanges": [{"text": text}]}
            self.send("textDocument/didChange", change)

    def diagnostics(self, path, version):
        wanted = {"uri": Path(path).resolve().as_uri(), "version": version}
        message = self.until(lambda m: wanted.items() <= m.get("params", {}).items())
        return message["params"]["diagnostics"]

    def close(self):
        self.call("shutdown")
        self.send("exit", None)
        return self.server.wait()
