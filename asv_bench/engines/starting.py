"""Time MiniLM from the start of a process to its first result. `python -m engines` converts it."""

import argparse
import os
import subprocess
import sys
import time

from page import describe_machine, write_block

from engines.measuring import ENVIRONMENT
from engines.tasks import MODELS

ROUNDS = 15
PROGRAM = """
import sys, time, numpy as np
folder, ids = sys.argv[1], np.arange(1000, 1016)[None]
{}
print(time.monotonic(), open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
OURS = "import tinytensor as tt; {}(tt.from_numpy(ids), tt.from_numpy(np.ones_like(ids)))[0].numpy()"
WAYS = {
    "`export.load(path, mmap=True).module()`": OURS.format("tt.export.load(folder + '/32.pt2', mmap=True).module()"),
    "`export.load(path).module()`": OURS.format("tt.export.load(folder + '/32.pt2').module()"),
    "The same, and `freeze`": OURS.format("tt.freeze(tt.export.load(folder + '/32.pt2').module())"),
    "ONNX Runtime": "import onnxruntime; onnxruntime.InferenceSession(folder + '/32.onnx')"
                    ".run(None, {'input0': ids, 'input1': np.ones_like(ids)})",
    "Nothing: only Python and NumPy start": "",
}


def start(code: str) -> tuple[float, float]:
    """Seconds, and the peak of memory in MB."""
    before = time.monotonic()
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM.format(code), MODELS["minilm"].folder],
                                      env=os.environ | ENVIRONMENT)
    after, kibibytes = map(float, printed.split())
    return after - before, kibibytes * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="also rewrite this table in docs/exporting.md")
    options = parser.parse_args()
    rounds = [{way: start(code) for way, code in WAYS.items()} for _ in range(ROUNDS)]
    lines = [describe_machine(), "", "| Loaded by | Seconds | Peak memory |", "| --- | ---: | ---: |"]
    for way in WAYS:
        seconds, peak = min(figures[way] for figures in rounds)
        lines.append(f"| {way} | {seconds:.2f} | {peak:.0f} MB |")
    print(*lines, sep="\n")
    if options.write:
        write_block("starting", "\n".join(lines), "exporting.md")


main()
