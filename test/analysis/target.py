"""The GPU that generated kernels are for. WARPLINT_TEST_LANES=64 picks one of AMD's."""

import os

LANES = int(os.environ.get("WARPLINT_TEST_LANES", "32"))
FLAGS = ["--offload-arch=gfx942"] if LANES == 64 else []
# A mask's literals end in this.
U = "ull" if LANES == 64 else "u"
LOWER_HALF = f"{(1 << LANES // 2) - 1:#x}{U}"
