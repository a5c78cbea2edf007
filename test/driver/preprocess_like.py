"""preprocess_like.py DATABASE FOLDER HEADER: includes HEADER as a source in FOLDER would."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

database, folder, header = sys.argv[1:]
# The fuzzer compiles some of these sources too, outside their library.
entries = [e for e in json.loads(Path(database).read_text()) if " -o tool/" in e["command"]]
entry = next(e for e in entries if f"/warplint-{Path(folder).name}.dir/" in e["command"])
compiler, *words = shlex.split(entry["command"])
flags = [word for word in words if word.startswith("-I")]
# Only the way to the header matters, so those that it includes may be missing.
command = [compiler, *flags, "-xc++", "-std=c++17", "-M", "-MG", "-w", "-"]
result = subprocess.run(
    command, input=f'#include "{header}"\n', text=True, stdout=subprocess.DEVNULL, check=False
)
sys.exit(result.returncode)
