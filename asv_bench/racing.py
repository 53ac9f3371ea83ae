"""Check that the libraries agree on a row, and time them against each other."""

import sys
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from statistics import median
from timeit import Timer
from typing import Any

import numpy as np
from benchmarks.harness import NO_NUMPY, Row

import tinytensor

TITLES = {"tinytensor": "tinytensor", "numpy": "NumPy", "torch": "PyTorch"}
LIBRARIES = [library for library in TITLES if library != "torch" or find_spec(library)]
THREADS = tinytensor.get_num_threads()
FAR_BEHIND = 2.5  # times the best peer

Entrant = tuple[str, int]  # a library and its threads
Sampler = Callable[[], float]  # gives the seconds of one call


def as_ndarray(result: Any) -> Any:
    return np.asarray(result.float() if "bfloat16" in str(getattr(result, "dtype", "")) else result)


def check_agreement(ours: Any, theirs: Any, row: Row, tolerance: float) -> None:
    if isinstance(ours, tuple):
        for pair in zip(ours, theirs, strict=True):
            check_agreement(pair[0], pair[1], row, tolerance)
        return
    ours, theirs = as_ndarray(ours), as_ndarray(theirs)
    if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype):
        raise ValueError(f"{ours.dtype} {ours.shape} against {theirs.dtype} {theirs.shape}")
    if not row.check_values or np.array_equal(ours, theirs):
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
        time.sleep(0.005)  # longer than a tick of the scheduler, which is when their time is counted
        if time.process_time() - before < 0.001:
            return


def use_threads(entrant: Entrant) -> None:
    if entrant[0] == "torch":
        import_module("torch").set_num_threads(entrant[1])


def sampler_of(timer: Timer, entrant: Entrant, length: float) -> Sampler:
    calls, is_long = 1, False

    def sample() -> float:
        nonlocal calls, is_long
        use_threads(entrant)
        wait_for_idle_threads()
        if not is_long:
            timer.timeit(calls)  # warm the caches and wake the library's own threads
        while (seconds := timer.timeit(calls)) < length / 2:
            calls = int(calls * min(100, length / seconds)) + 1
        is_long = seconds / calls > 0.02
        return seconds / calls

    return sample


def samplers_of(row: Row, tolerance: float, length: float) -> dict[Entrant, Sampler]:
    """Each sample takes about `length` seconds. Exits if the libraries' results differ."""
    has_numpy = row.numpy != NO_NUMPY and "bfloat16" not in row.setup + row.call
    libraries = [library for library in LIBRARIES if library != "numpy" or has_numpy]
    prepared = {library: row.prepare(library) for library in libraries}
    ours = prepared["tinytensor"].outcome()
    for library in libraries[1:]:
        try:
            check_agreement(ours, prepared[library].outcome(), row, tolerance)
        except ValueError as error:
            sys.exit(f"{row.name}: tinytensor and {library} disagree: {error}")
    return {
        (library, threads): sampler_of(prepared[library].timer(), (library, threads), length)
        for library in libraries
        for threads in (sorted({1, THREADS}) if library == "torch" else [THREADS])
    }


def race(samplers: dict[Entrant, Sampler], rounds: int, drop_stragglers: bool = False) -> dict[str, float]:
    """Each library's best median. They take turns, so that a noisy moment falls on all of them."""
    samples = {entrant: [sample()] for entrant, sample in samplers.items()}
    pace = min((first for (library, _), (first,) in samples.items() if library != "tinytensor"), default=0)
    for _ in range(rounds - 1):
        for entrant, sample in samplers.items():
            if entrant[0] == "tinytensor" or not drop_stragglers or samples[entrant][0] < FAR_BEHIND * pace:
                samples[entrant].append(sample())
    best: dict[str, float] = {}
    for (library, _), column in samples.items():
        best[library] = min(median(column), best.get(library, np.inf))
    return best
