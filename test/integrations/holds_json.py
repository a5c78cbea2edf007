"""holds_json.py NEW OLD: fails unless NEW has all that OLD has. Objects may have gained fields."""

import json
import sys
from pathlib import Path


def check(new, old, place):
    if isinstance(old, dict):
        for key, value in old.items():
            check(new[key], value, f"{place}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), place
        for index, value in enumerate(old):
            check(new[index], value, f"{place}[{index}]")
    else:
        assert new == old, f"{place}: {new!r} is not {old!r}"


check(*(json.loads(Path(name).read_text()) for name in sys.argv[1:]), "")
