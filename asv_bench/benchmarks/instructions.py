"""Instructions for one small call, by callgrind. Times are too noisy to fail a build on, and these are not."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .harness import Row, add_benchmark

INPUTS = "x, y, pair = lib.ones(8, 8), lib.ones(8, 8), [lib.ones(4), lib.ones(4)]; numbers = [0.5, 1.5, 2.5, 3.5]"
CALLS = {
    "view": "x.view(4, 16)", "transpose": "x.transpose(0, 1)", "cat": "lib.cat(pair)", "stack": "lib.stack(pair)",
    "feed": "lib.feed(numbers)", "zeros": "lib.zeros(8, 8)", "index": "x[3]", "slice": "x[:, 2:4]", "add": "x + y",
    "scale": "x * 2.0", "sum": "x.sum(0)", "matmul": "x @ y",
}
TURNS = 2000
# Callgrind starts a new count at each `getppid`. The first loop lets Python specialise its code.
PROGRAM = f"""
import itertools, os, tinytensor as lib
{INPUTS}
for call in {["pass", *CALLS.values()]}:
    exec(f"def loop(turns, lib=lib):\\n for _ in itertools.repeat(None, turns): {{call}}")
    loop(200); os.getppid(); loop({TURNS}); os.getppid()
"""


def count_instructions() -> dict[str, float]:
    """Those of an empty loop are taken off."""
    with TemporaryDirectory() as folder:
        command = ["valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={folder}/counts",
                   "--dump-before=getppid", sys.executable, "-P", "-c", PROGRAM]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "0"}, check=True)
        texts = [Path(folder, f"counts.{2 * loop + 2}").read_text() for loop in range(len(CALLS) + 1)]
    empty, *totals = (int(re.findall(r"^totals: (\d+)", text, re.MULTILINE)[0]) for text in texts)
    return {name: round((total - empty) / TURNS) for name, total in zip(CALLS, totals, strict=True)}


class Instructions:
    unit = "instructions"
    timeout = 600

    def setup_cache(self) -> dict[str, float]:
        return count_instructions() if shutil.which("valgrind") else {}

    def setup(self, counts: dict[str, float]) -> None:
        if not counts:
            raise NotImplementedError("valgrind is not installed")


def tracker(name: str) -> Callable[[Any, dict[str, float]], float]:
    return lambda self, counts: counts[name]


for name, call in CALLS.items():
    add_benchmark(Instructions, "track", Row(name, INPUTS, call), tracker(name))
