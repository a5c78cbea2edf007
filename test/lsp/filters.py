"""The server chooses findings as the command does."""

import json
import subprocess
from pathlib import Path

from client import Client

text = Path("a.cu").read_text()
for options, lines in (
    (["--report-unused-nolint"], [1, 2, 3]),
    (["--changed-since=HEAD"], [3]),
):
    options.append("--cuda-path=none")
    command = ["warplint", "a.cu", "--format=json", *options, "--"]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    assert [f["line"] for f in report["findings"]] == lines, report
    client = Client("warplint", "lsp", *options)
    client.set_text("a.cu", text, 1)
    assert [d["range"]["start"]["line"] + 1 for d in client.diagnostics("a.cu", 1)] == lines
    assert client.close() == 0
