"""Time every case at every size beside the faster of NumPy and PyTorch. The whole sweep fails if it finds a cliff."""

import argparse
import ctypes
import multiprocessing
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from multiprocessing.connection import Connection
from statistics import geometric_mean, median
from threading import Thread
from timeit import repeat

import numpy as np
from benchmarks.harness import Row
from heat_map import draw
from page import DOCS, describe_machine, write_block
from racing import THREADS, Entrant, Sampler, race, samplers_of, use_threads, wait_for_idle_threads
from sweep_cases import CONTENDED, FAMILIES

import tinytensor as tt

SIZES = {"least": 0, "1k": 1 << 10, "32k": 32 << 10, "256k": 256 << 10, "2M": 2 << 20, "16M": 16 << 20,
         "256M": 256 << 20}
SHARED_CORES, SHARED_SIZES = "Two processes", ("256k", "2M", "16M")
TOLERANCE = 0.02  # of the results; half types round coarsely
LARGEST_COMPARED = 2 << 20  # beyond this the peers' float32 sums drift, and only shapes and dtypes must agree
EVEN, CLIFF, SHARE_EVEN, JOIN_MEAN = 0.9, 0.7, 0.95, 3
IN_PYTHON, CLIFF_IN_PYTHON = "The long tail", 0.5


@dataclass
class Point:
    family: str
    size: str
    row: Row
    first: float = 0  # the speed-up
    rerun: float | None = None  # of those that were slower at first

    @property
    def last(self) -> float:
        return self.first if self.rerun is None else self.rerun


def run_rival(orders: Connection) -> None:
    """Make the calls that the main process is timing, until it says to stop."""
    prepare = cache(Row.prepare)
    while True:
        row, entrant = orders.recv()
        timer = prepare(row, entrant[0]).timer()
        use_threads(entrant)
        orders.send("running")
        while not orders.poll():
            timer.timeit(20)
        orders.recv()
        wait_for_idle_threads()
        orders.send("stopped")


@cache
def rival() -> Connection:
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=run_rival, args=[theirs], daemon=True).start()
    return ours


@contextmanager
def rival_running(row: Row, entrant: Entrant) -> Iterator[None]:
    rival().send((row, entrant))
    rival().recv()
    yield
    rival().send("stop")
    rival().recv()


def beside_rival(row: Row, entrant: Entrant, sample: Sampler) -> float:
    with rival_running(row, entrant):
        return sample()


def speed_up(point: Point, rounds: int) -> float:
    nbytes, shared = SIZES[point.size], point.family == SHARED_CORES
    length = 0.05 if shared else 0.001 if nbytes <= 32 << 10 else 0.005 if nbytes <= 2 << 20 else 0.015
    samplers = samplers_of(point.row, TOLERANCE, length)
    if shared:
        samplers = {entrant: partial(beside_rival, point.row, entrant, sample) for entrant, sample in samplers.items()}
    seconds = race(samplers, rounds, drop_stragglers=True)
    ours = seconds.pop("tinytensor")
    return min(seconds.values()) / ours


def list_points(word: str, sizes: list[str]) -> list[list[Point]]:
    """A list for each case."""
    lines = [
        [
            Point(family, size, row)
            for size in sizes
            if (family != SHARED_CORES or size in SHARED_SIZES)
            and (row := case.at(SIZES[size], check_values=SIZES[size] <= LARGEST_COMPARED))
        ]
        for family, cases in (FAMILIES | {SHARED_CORES: CONTENDED}).items()
        for case in cases
        if word in f"{family} {case.row.name}".lower()
    ]
    return [line for line in lines if line]


def summary(points: list[Point]) -> str:
    groups = {point.family: [other for other in points if other.family == point.family] for point in points}
    lines = [f"| Family | Points | Geometric mean | At {EVEN}× or more | Lowest after the rerun |",
             "| --- | ---: | ---: | ---: | --- |"]
    for family, group in (groups | {"All": points}).items():
        lowest = min(group, key=lambda point: point.last)
        lines.append(f"| {family} | {len(group)} | {geometric_mean(point.first for point in group):.1f}× "
                     f"| {share_even(group):.1%} | {lowest.last:.2f}×: {lowest.row.name}, at {lowest.size} |")
    return "\n".join(lines)


def share_even(points: list[Point]) -> float:
    return sum(point.first >= EVEN for point in points) / len(points)


def missed_targets(points: list[Point]) -> list[str]:
    missed = [f"{point.row.name} at {point.size} is at {point.last:.2f}×" for point in points
              if point.last < (CLIFF_IN_PYTHON if point.family == IN_PYTHON else CLIFF)]
    points = [point for point in points if point.family != IN_PYTHON]
    joins = [point.first for point in points if point.family == "cat and stack"]
    if share_even(points) < SHARE_EVEN:
        missed.append(f"fewer than {SHARE_EVEN:.0%} of the points are at {EVEN}× or more")
    if joins and geometric_mean(joins) < JOIN_MEAN:
        missed.append(f"the geometric mean of cat and stack is under {JOIN_MEAN}×")
    return missed


def cat_against_bandwidth() -> str:
    nbytes = SIZES["256M"]
    source, target = np.ones(nbytes, np.uint8), np.ones(nbytes, np.uint8)
    parts = tt.from_numpy(source).chunk(8)

    def copy_share(threads: int, share: int) -> None:
        start = nbytes // threads * share
        if sys.platform == "linux":  # new threads may otherwise start on one core
            cpus = sorted(os.sched_getaffinity(0))
            os.sched_setaffinity(0, [cpus[share % len(cpus)]])
        ctypes.memmove(target.ctypes.data + start, source.ctypes.data + start, nbytes // threads)

    def copy(threads: int) -> None:
        copiers = [Thread(target=copy_share, args=[threads, share]) for share in range(threads)]
        for copier in copiers:
            copier.start()
        for copier in copiers:
            copier.join()

    calls: list[Callable[[], object]] = [partial(copy, 1), partial(copy, THREADS), partial(tt.cat, parts)]
    rounds = [[min(repeat(call, number=1, repeat=2)) for call in calls] for _ in range(9)]
    serial, threaded, cat = (nbytes / median(column) / 1e9 for column in zip(*rounds, strict=True))
    return (f"`cat` of 8 pieces into 256 MiB moves {cat:.1f} GB/s. The C library's `memmove` between two such buffers\n"
            f"moves {serial:.1f} GB/s on one thread and {threaded:.1f} GB/s on {THREADS}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-k", default="", metavar="WORD", help="only the cases with this in their family or name")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES), help="by default all")
    parser.add_argument("--write", action="store_true", help="also rewrite the sweep in docs/performance.md")
    options = parser.parse_args()
    if options.write and (options.k or options.sizes != list(SIZES)):
        parser.error("--write needs the whole sweep")
    if not (lines := list_points(options.k.lower(), options.sizes)):
        parser.error(f"no case has {options.k!r} in its name at these sizes")
    warnings.simplefilter("ignore", RuntimeWarning)  # NumPy's, about log(0)

    print(describe_machine())
    for line in lines:
        for point in line:
            point.first = speed_up(point, 3)
        print(f"{line[0].row.name:48}", *(f"{point.size}: {point.first:<6.2f}" for point in line), flush=True)
    points = [point for line in lines for point in line]
    for point in points:
        if point.first < EVEN:
            point.rerun = speed_up(point, 9)
            print(f"rerun of {point.row.name} at {point.size}: {point.first:.2f}, then {point.rerun:.2f}", flush=True)
    report = f"{summary(points)}\n\n{cat_against_bandwidth()}" if "256M" in options.sizes else summary(points)
    print(f"\n{report}")
    if options.write:
        write_block("sweep", f"{describe_machine()}\n\n{report}")
        table: dict[str, dict[str, dict[str, float]]] = {}
        for point in points:
            table.setdefault(point.family, {}).setdefault(point.row.name, {})[point.size] = point.first
        (DOCS / "sweep.svg").write_text(draw(table, list(SIZES)), encoding="utf-8")
    if not options.k and options.sizes == list(SIZES) and (missed := missed_targets(points)):
        sys.exit("\n".join(missed))


if __name__ == "__main__":
    main()
