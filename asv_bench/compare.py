"""Print Markdown tables of tinytensor beside NumPy and, if it is installed, PyTorch."""

import argparse
import os
import platform
import re
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules
from statistics import median
from timeit import Timer
from typing import Any

import benchmarks
import numpy as np
from benchmarks.harness import Family, Row
from benchmarks.startup import import_seconds

import tinytensor
from tinytensor._kernels.cpu import instruction_set

PAGE = Path(__file__).resolve().parent.parent / "docs" / "performance.md"
TITLES = {"tinytensor": "tinytensor", "numpy": "NumPy", "torch": "PyTorch"}
LIBRARIES = [library for library in TITLES if library != "torch" or find_spec(library)]
THREADS = tinytensor.get_num_threads()
SAMPLE_SECONDS = 0.01

Sampler = Callable[[], float]
Result = tuple[str, dict[str, float]]  # a workload's name, and each library's seconds


def find_families() -> dict[str, Family]:
    for module in iter_modules(benchmarks.__path__):
        import_module(f"benchmarks.{module.name}")
    return {cls.__name__.lower(): cls() for cls in Family.__subclasses__()}


def check_agreement(ours: Any, theirs: Any, row: Row, tolerance: float) -> None:
    if isinstance(ours, tuple):
        for pair in zip(ours, theirs, strict=True):
            check_agreement(pair[0], pair[1], row, tolerance)
        return
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype):
        raise ValueError(f"{ours.dtype} {ours.shape} against {theirs.dtype} {theirs.shape}")
    if not row.check_values or np.array_equal(ours, theirs, equal_nan=True):
        return
    if ours.dtype.kind not in "fc":
        raise ValueError("the values differ")
    largest = np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
    if not np.allclose(ours, theirs, rtol=0, atol=tolerance * largest, equal_nan=True):
        raise ValueError(f"the values differ by up to {np.abs(ours - theirs).max()}")


def wait_for_idle_threads() -> None:
    """A pool's workers spin for a while after a job, and would take a core from the next library."""
    for _ in range(100):
        before = time.process_time()
        time.sleep(0.005)
        if time.process_time() - before < 0.001:
            return


def sampler_of(timer: Timer, torch_threads: int | None) -> Sampler:
    calls = 1

    def sample() -> float:
        nonlocal calls
        if torch_threads is not None:
            import_module("torch").set_num_threads(torch_threads)
        wait_for_idle_threads()
        timer.timeit(max(1, calls // 4))  # warm the caches and wake the library's own threads
        while (seconds := timer.timeit(calls)) < SAMPLE_SECONDS / 2:
            calls = int(calls * min(100, SAMPLE_SECONDS / seconds)) + 1
        return seconds / calls

    return sample


def race(samplers: list[tuple[str, Sampler]], rounds: int) -> dict[str, float]:
    """Each library's best median. They take turns, so that a noisy moment falls on all of them."""
    samples = [[sample() for _, sample in samplers] for _ in range(rounds)]
    best: dict[str, float] = {}
    for (library, _), column in zip(samplers, zip(*samples, strict=True), strict=True):
        best[library] = min(median(column), best.get(library, np.inf))
    return best


def measure(row: Row, tolerance: float, rounds: int) -> dict[str, float]:
    prepared = {library: row.prepare(library) for library in LIBRARIES}
    ours = prepared["tinytensor"].outcome()
    for library in LIBRARIES[1:]:
        try:
            check_agreement(ours, prepared[library].outcome(), row, tolerance)
        except ValueError as error:
            sys.exit(f"{row.name}: tinytensor and {library} disagree: {error}")
    del ours
    samplers = [
        (library, sampler_of(prepared[library].timer(), threads))
        for library in LIBRARIES
        for threads in (sorted({1, THREADS}) if library == "torch" else [None])
    ]
    return race(samplers, rounds)


def results_of(family: Family | None, word: str, rounds: int) -> Iterator[Result]:
    if family is not None:
        for row in family.rows:
            if word in row.name.lower():
                yield row.name, measure(row, family.tolerance, rounds)
    elif word in "import":
        yield "import", race([(library, partial(import_seconds, library)) for library in LIBRARIES], rounds)


def as_duration(seconds: float) -> str:
    for unit, size in ("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3):
        if seconds / size < 999.5:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s"


def as_table(results: list[Result]) -> str:
    lines = [["Workload", *map(TITLES.__getitem__, LIBRARIES), "Speed-up"], ["---"] + ["---:"] * (len(LIBRARIES) + 1)]
    for name, seconds in results:
        ratio = min(seconds[library] for library in LIBRARIES[1:]) / seconds["tinytensor"]
        verdict = f"{ratio:.1f}×" if ratio >= 1 else f"**{ratio:.2g}× (slower)**"
        lines.append([name, *(as_duration(seconds[library]) for library in LIBRARIES), verdict])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    versions = ", ".join(f"{TITLES[library]} {version(library)}" for library in LIBRARIES[1:])
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} CPUs, {platform.system()}. "
        f"Python {platform.python_version()}, {versions}, "
        f"tinytensor {tinytensor.__version__} with {instruction_set} kernels and {THREADS} threads."
    )


def write_block(name: str, text: str) -> None:
    """Replace what lies between a pair of markers in the page, or add the pair at its end."""
    page, opening, closing = PAGE.read_text(encoding="utf-8"), f"<!-- {name} -->", f"<!-- /{name} -->"
    if opening not in page:
        page += f"\n{opening}{closing}\n"
    before, after = page[: page.index(opening)], page[page.index(closing) :]
    PAGE.write_text(f"{before}{opening}\n{text}\n\n{after}", encoding="utf-8")


def main() -> None:
    families: dict[str, Family | None] = {**find_families(), "import": None}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", nargs="*", help=f"any of {', '.join(families)}; by default all")
    parser.add_argument("--rounds", type=int, default=7, help="samples of each library (default: %(default)s)")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("-k", default="", metavar="WORD", help="only the workloads with this in their name")
    choice.add_argument("--write", action="store_true", help="also rewrite these tables in docs/performance.md")
    options = parser.parse_args()
    if unknown := [name for name in options.family if name not in families]:
        parser.error(f"no family is called {unknown[0]!r}; there are {', '.join(families)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    machine, found = describe_machine(), False
    print(machine)
    for name in options.family or families:
        family = families[name]
        if results := list(results_of(family, options.k.lower(), options.rounds)):
            found = True
            section = f"### {'Import' if family is None else family.__doc__}\n\n{as_table(results)}"
            print(f"\n{section}", flush=True)
            if options.write:
                write_block("machine", machine)
                write_block(name, section)
    if not found:
        parser.error(f"no workload has {options.k!r} in its name")


if __name__ == "__main__":
    main()
