"""Time `load` beside `torch.load` on files that PyTorch wrote, and measure how far each raises the peak memory.

Each load runs in a new process, with the file in the page cache. It needs Linux, and 1 GB of room for temporary files.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import torch
from compare import as_duration, as_speed_up
from page import describe_machine, write_block

# A tiny file goes first, because the first call of either library imports more of it.
CHILD = """
import re, sys, time, {library} as library
def kilobytes(field):
    return int(re.search(field + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
library.load(sys.argv[2])
before, start = kilobytes("VmRSS"), time.perf_counter()
loaded = library.load(sys.argv[1], mmap={mmap})
print(time.perf_counter() - start, (kilobytes("VmHWM") - before) * 1024)
"""


def gpt2() -> dict[str, Any]:
    """The shapes of GPT-2's 124 million weights."""
    layer = [(768, 2304), (2304,), (768, 768), (768, 3072), (3072,), (3072, 768)] + [(768,)] * 6
    shapes = [(50257, 768), (1024, 768), (768,), (768,)] + layer * 12
    return {f"weight{number}": torch.rand(shape) for number, shape in enumerate(shapes)}


def small_tensors() -> dict[str, Any]:
    return {f"weight{number}": torch.rand(16, 16) for number in range(10_000)}


def measure(path: Path, tiny: Path, mmap: bool, rounds: int) -> list[tuple[float, float]]:
    """The median seconds and bytes of each library. They take turns."""
    programs = [CHILD.format(library=library, mmap=mmap) for library in ("torch", "tinytensor")]
    turns = [
        [subprocess.check_output([sys.executable, "-c", program, path, tiny]).split() for program in programs]
        for _ in range(rounds)
    ]
    return [
        (median(float(run[0]) for run in runs), median(float(run[1]) for run in runs))
        for runs in zip(*turns, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="loads by each library (default: %(default)s)")
    parser.add_argument("--write", action="store_true", help="also rewrite this table in docs/performance.md")
    options = parser.parse_args()
    lines = [
        f"{describe_machine()}\n",
        "| Checkpoint | Format | `torch.load` | `load` | Speed-up | Peak of `torch.load` | Peak of `load` |",
        "| --- | --- | ---: | ---: | ---: | ---: | ---: |",
    ]
    with tempfile.TemporaryDirectory() as folder:
        path, tiny = Path(folder, "checkpoint.pt"), Path(folder, "tiny.pt")
        torch.save(torch.ones(1), tiny)
        for make in gpt2, small_tensors:
            weights = make()
            title = f"{len(weights):,} tensors, {sum(tensor.nbytes for tensor in weights.values()) / 1e6:.0f} MB"
            for name, zipped, mmap in ("zip", True, False), ("zip, mapped", True, True), ("legacy", False, False):
                torch.save(weights, path, _use_new_zipfile_serialization=zipped)
                (theirs, their_peak), (ours, our_peak) = measure(path, tiny, mmap, options.rounds)
                times = f"{as_duration(theirs)} | {as_duration(ours)} | {as_speed_up(theirs / ours)}"
                lines.append(f"| {title} | {name} | {times} | {their_peak / 1e6:.0f} MB | {our_peak / 1e6:.0f} MB |")
    print(*lines, sep="\n")
    if options.write:
        write_block("loading", "\n".join(lines))


if __name__ == "__main__":
    main()
