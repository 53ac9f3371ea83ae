"""Measure the worst error of each real function against a wider type, and print a Markdown table.

    python asv_bench/accuracy.py [--all | --stride N] [--dtype DTYPE] [FUNCTION ...]

Each function gets the neighbours of the places where functions tend to go wrong, and 2**32 / N seeded random inputs.
A float32 function of one operand also gets every Nth bit pattern. `TINYTENSOR_ISA` chooses the instruction set.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tinytensor as tt
from tinytensor._kernels.simd.cpu import instruction_set

Floats = NDArray[np.floating[Any]]
CHUNK = 1 << 15  # the temporaries stay in the cache
WIDER: dict[str, type[np.floating[Any]]] = {"float32": np.float64, "float64": np.longdouble}


def pi_like(x: Floats) -> Any:
    return np.arccos(x.dtype.type(-1))


def erf(x: Floats) -> Floats:
    """NumPy has none. Where it is neither a line nor flat, this sums a series whose terms all have one sign."""
    slope = 2 / np.sqrt(pi_like(x))
    result = np.where(abs(x) < 1, x * slope, np.sign(x))
    for low, high, terms in (1e-10, 1, 24), (1, 6.5, 130):
        curved = (abs(x) >= low) & (abs(x) < high)
        square, series = x[curved] ** 2, np.ones_like(x[curved])
        for n in range(terms, 0, -1):
            series = 1 + series * square / (n + 0.5)
        result[curved] = slope * x[curved] * np.exp(-square) * series
    return result


NAMED_AS_IN_NUMPY = "sqrt reciprocal exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh".split()
INVERSES = "asin acos atan asinh acosh atanh".split()
BINARY = {"pow": np.power, "atan2": np.arctan2, "hypot": np.hypot, "logaddexp": np.logaddexp}
REFERENCES: dict[str, Callable[..., Floats]] = {
    **{name: getattr(np, name) for name in NAMED_AS_IN_NUMPY},
    **{name: getattr(np, "arc" + name[1:]) for name in INVERSES},
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "erf": erf,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "silu": lambda x: x / (1 + np.exp(-x)),
    "gelu": lambda x: x / 2 * (1 + erf(x / np.sqrt(x.dtype.type(2)))),
    "gelu_tanh": lambda x: x / 2 * (1 + np.tanh(np.sqrt(2 / pi_like(x)) * (x + 0.044715 * x * x * x))),
    **BINARY,
}
# These are x times a gate, by PyTorch's formulas. Far below zero the gate has no digits left, so their unit is x's ULP.
GATED: dict[str, Callable[..., tt.Tensor]] = {
    "silu": tt.nn.functional.silu,
    "gelu": tt.nn.functional.gelu,
    "gelu_tanh": partial(tt.nn.functional.gelu, approximate="tanh"),
}
# The same goes for `logaddexp`, which adds to its larger operand and may cancel it.
IN_ULP_OF_INPUT = [*GATED, "logaddexp"]


def with_neighbours(centres: Floats, reach: int) -> Floats:
    bits = centres.view(f"i{centres.itemsize}")
    near = (bits[:, None] + np.arange(-reach, reach + 1, dtype=bits.dtype)).ravel().view(centres.dtype)
    return np.concatenate([near, -near])


def landmarks(dtype: str, arity: int) -> list[Floats]:
    """Zero, infinity, NaN, the ends of exp's range, powers of two and multiples of pi / 2; or pairs of a few."""
    info = np.finfo(dtype)
    ends = np.array([info.max, info.tiny, info.smallest_subnormal], np.longdouble)
    if arity == 2:
        few = with_neighbours(np.array([0, np.inf, 0.5, 1, 2, 3, 10, 700, 2**24, 2**53, *ends, *ends**0.5], dtype), 1)
        return [grid.ravel() for grid in np.meshgrid(few, few)]
    ends = np.array([*ends, ends[0] * 2, ends[2] / 2])
    centres = np.concatenate([
        [0, np.inf, 6, 20, 650, 700, 1e6, 1e8],
        np.log(ends),
        np.log2(ends),
        2.0 ** np.arange(info.minexp - info.nmant, info.maxexp),
        pi_like(ends) / 2 * np.geomspace(1, 1e9, 3000).round(),
    ])
    return [with_neighbours(centres.astype(dtype), 4)]


def random_floats(rng: np.random.Generator, dtype: str, count: int) -> Floats:
    """A mixture of any bit patterns, everyday numbers, a wider range, numbers near one, and integers."""
    normal = rng.normal(size=count)
    kinds = [
        np.frombuffer(rng.bytes(8 * count), dtype, count),
        normal,
        normal * 2.0 ** rng.integers(-3, 10, count),
        normal * 2.0 ** rng.integers(-60, 60, count),
        1 + normal * 2.0 ** rng.integers(-np.finfo(dtype).nmant, 0, count),
        (normal * 30).round(),
    ]
    return np.asarray(rng.choice(len(kinds), count, p=[0.15, 0.3, 0.25, 0.15, 0.1, 0.05]).choose(kinds), dtype)


def inputs(dtype: str, arity: int, stride: int) -> Iterator[list[Floats]]:
    yield landmarks(dtype, arity)
    rng = np.random.default_rng(0)
    for start in range(0, 1 << 32, CHUNK * stride):
        patterns = np.arange(start, min(start + CHUNK * stride, 1 << 32), stride).astype(np.uint32)
        yield [random_floats(rng, dtype, len(patterns)) for _ in range(arity)]
        if dtype == "float32" and arity == 1:
            yield [patterns.view(np.float32)]


def ulp_errors(got: Floats, exact: Floats, scale: Floats) -> Floats:
    """In units of the spacing of `got`'s type at `scale`. A lone NaN or a wrongly signed zero is infinitely wrong."""
    info, two = np.finfo(got.dtype), exact.dtype.type(2)
    too_large = two**info.maxexp  # where the type would go on, were it not for infinity
    unit = np.ldexp(two, np.frexp(abs(scale).clip(info.tiny, info.max))[1] - info.nmant - 2)
    errors = abs(got.astype(exact.dtype).clip(-too_large, too_large) - exact.clip(-too_large, too_large)) / unit
    errors[(got == 0) & (exact == 0) & (np.signbit(got) != np.signbit(exact))] = np.inf
    return np.where(np.isnan(errors), np.where(np.isnan(got) & np.isnan(exact), 0, np.inf), errors)


def worst_error(name: str, dtype: str, stride: int) -> tuple[float, str]:
    """The largest error in ULP, and operands that have it."""
    function = GATED.get(name) or getattr(tt, name)
    worst = (0.0, "")
    with np.errstate(all="ignore"):
        for raw in inputs(dtype, 2 if name in BINARY else 1, stride):
            operands = [x + -0.0 for x in raw]  # quiets a signalling NaN, as widening it does
            wide = [x.astype(WIDER[dtype]) for x in operands]
            got, exact = function(*map(tt.from_numpy, operands)).numpy(), REFERENCES[name](*wide)
            scale = np.maximum(abs(exact), abs(np.max(wide, axis=0))) if name in IN_ULP_OF_INPUT else exact
            errors = ulp_errors(got, exact, scale)
            at = errors.argmax()
            worst = max(worst, (float(errors[at]), ", ".join(str(x[at]) for x in operands)))
    return worst


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("functions", nargs="*", default=list(REFERENCES), metavar="FUNCTION")
    parser.add_argument("--dtype", choices=list(WIDER), help="only this one")
    parser.add_argument("--stride", type=int, default=1009, help="the step between bit patterns (default: 1009)")
    parser.add_argument("--all", dest="stride", action="store_const", const=1, help="try all 2**32 bit patterns")
    parser.add_argument("--write", action="store_true", help="also rewrite the table in docs/accuracy.md")
    options = parser.parse_args()
    if options.stride < 1 or not set(options.functions) <= set(REFERENCES):
        parser.error(f"expected a positive stride, and functions from: {' '.join(REFERENCES)}")
    dtypes = [options.dtype] if options.dtype else list(WIDER)
    if "float64" in dtypes and np.finfo(np.longdouble).nmant < 63:
        parser.error("long double is too narrow here to judge float64; pass --dtype float32")
    lines = [
        f"| Function ({instruction_set}, stride {options.stride}) |" + "".join(f" {dtype} | At |" for dtype in dtypes),
        "| --- |" + " ---: | ---: |" * len(dtypes),
    ]
    print(*lines, sep="\n")
    for name in options.functions:
        cells = "".join(" {:.2f} | {} |".format(*worst_error(name, dtype, options.stride)) for dtype in dtypes)
        unit = " (ULP of the input)" if name in IN_ULP_OF_INPUT else ""
        lines.append(f"| `{name}`{unit} |{cells}")
        print(lines[-1], flush=True)
    if options.write:
        from page import write_block  # the tests run this file by itself

        write_block("accuracy", "\n".join(lines), "accuracy.md")


if __name__ == "__main__":
    main()
