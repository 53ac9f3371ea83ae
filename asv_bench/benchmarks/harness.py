"""A workload is written once, as a `Row` of a `Family`. Both asv and `compare.py` run it.

A row's code is text, so that a call of 60 ns is timed without a function around it. It can use:

    lib                        the library under test: tinytensor, numpy or torch
    np                         NumPy
    rand(*shape, dtype, high)  a seeded array of `lib`: floats in [0, 1), or integers in [0, high)
    ndarray(...)               the same as an ndarray, whatever the library
"""

import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from importlib import import_module
from inspect import getsource, isfunction
from math import ceil
from time import get_clock_info, perf_counter
from timeit import Timer
from types import ModuleType
from typing import Any

import numpy as np

NO_NUMPY = "raise NotImplementedError"  # as a row's `numpy`: it has no such call, and sits out
SAMPLE_SECONDS = 0.01
MOST_DRAWN = 1_000_003  # longer arrays repeat these values, which is quicker than drawing more


def random_array(
    lib: ModuleType, rng: np.random.Generator, *shape: int, dtype: str = "float32", high: int = 100
) -> Any:
    if dtype == "bfloat16":
        return random_array(lib, rng, *shape).to(lib.bfloat16)
    # The library's own allocation, filled in place, so that no temporary hides the call's peak memory.
    result = lib.empty(shape, dtype=getattr(lib, dtype))
    values = np.asarray(result).reshape(-1)
    values = values.view(values.real.dtype)
    drawn = values[:MOST_DRAWN]
    if values.dtype.kind == "f":
        drawn[...] = rng.random(drawn.size, np.float64 if values.itemsize == 8 else np.float32)
    else:
        drawn[...] = rng.integers(2 if dtype == "bool" else high, size=drawn.size, dtype=values.dtype)
    for start in range(MOST_DRAWN, values.size, MOST_DRAWN):
        values[start : start + MOST_DRAWN] = drawn[: values.size - start]
    return result


@dataclass(frozen=True)
class Row:
    name: str
    setup: str
    call: str  # what is timed
    numpy: str | None = None  # NumPy's spelling, where it differs
    torch: str | None = None  # PyTorch's
    result: str | None = None  # what to check, when the call is a statement
    check_values: bool = True  # False for random or uninitialised results: only shapes and dtypes must agree
    memory: bool = False  # whether asv also records the peak memory

    def prepare(self, library: str) -> "Prepared":
        lib, rng = import_module(library), np.random.default_rng(0)
        names: dict[str, Any] = {"lib": lib, "np": np}
        names |= {"rand": partial(random_array, lib, rng), "ndarray": partial(random_array, np, rng)}
        exec(self.setup, names)
        return Prepared({"numpy": self.numpy, "torch": self.torch}.get(library) or self.call, self.result, names)


@dataclass(frozen=True)
class Prepared:
    """A row with its inputs made, for one library."""

    call: str
    result: str | None
    names: dict[str, Any]

    def outcome(self) -> Any:
        if self.result is not None:
            exec(self.call, self.names)
        return eval(self.result or self.call, self.names)

    def timer(self) -> Timer:
        return Timer(self.call, globals=self.names)


class Family(ABC):
    """A subclass with `rows` is an asv suite and a table of the comparison, titled by its docstring."""

    tolerance = 0.0  # how far the libraries' floats may differ, relative to the largest of them

    @property
    @abstractmethod
    def rows(self) -> list[Row]: ...

    def __init_subclass__(cls) -> None:
        for row in vars(cls)["rows"]:
            for kind in ("time", "peakmem") if row.memory else ("time",):
                add_benchmark(cls, kind, row, benchmark_of(row))


def benchmark_of(row: Row) -> Callable[[Any], None]:
    """asv times a benchmark that has a setup one call at a time, and reading the clock takes longer than a view.

    So the benchmark repeats the row's call itself, and gives asv a clock that is slower by as many times.
    """
    loop: Timer
    calls = 1

    def setup() -> None:
        nonlocal loop, calls
        try:
            loop = row.prepare("tinytensor").timer()
        except AttributeError as error:
            if isinstance(error.obj, ModuleType):  # a commit from before that name; asv then skips the row
                raise NotImplementedError from error
            raise
        calls = ceil(SAMPLE_SECONDS / max(min(loop.repeat(3, 1)), get_clock_info("perf_counter").resolution))

    def benchmark(self: Any) -> None:
        loop.timeit(calls)

    vars(benchmark).update(setup=setup, timer=lambda: perf_counter() / calls)
    return benchmark


def add_benchmark(suite: type, kind: str, row: Row, benchmark: Callable[..., Any]) -> None:
    """Each row is a benchmark with a version of its own, so that an edit ends the history of that row alone."""
    code = [row.setup, row.call, getsource(random_array)]
    if suite.__module__ in row.setup:  # it imports from the suite's file
        members = vars(sys.modules[suite.__module__]).values()
        code += [getsource(each) for each in members if isfunction(each) and each.__module__ == suite.__module__]
    name = "_".join([kind, *re.findall(r"[a-z0-9]+", row.name.lower())])
    while hasattr(suite, name):  # `x + y` and `x * y` differ in no letter
        name += "_"
    title = row.name + (", peak memory" if kind == "peakmem" else "")
    vars(benchmark).update(version=sha256(repr(code).encode()).hexdigest(), pretty_name=title, pretty_source=row.call)
    setattr(suite, name, benchmark)
