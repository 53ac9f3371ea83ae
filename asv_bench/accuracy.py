"""Measure the worst error of each float32 function against float64, and print a Markdown table.

    python asv_bench/accuracy.py [--all | --stride N] [FUNCTION ...]

The inputs are every Nth float32 bit pattern, and the neighbours of the places where functions tend to go wrong.
`TINYTENSOR_ISA` chooses the instruction set.
"""

from __future__ import annotations

import argparse
import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

import tinytensor as tt
from tinytensor._kernels.cpu import instruction_set

Singles = NDArray[np.float32]
Doubles = NDArray[np.float64]
CHUNK = 1 << 15  # the temporaries stay in the cache
TOO_LARGE = 2.0**128  # where float32 would go on, were it not for infinity


def erf(x: Doubles) -> Doubles:
    """NumPy has none, and Python's is slow: so it is asked only where erf is neither a line nor flat in float64."""
    result = np.where(abs(x) < 1, x * (2 / math.sqrt(math.pi)), np.sign(x))
    curved = (abs(x) > 1e-9) & (abs(x) < 6)
    result[curved] = list(map(math.erf, x[curved].tolist()))
    return result


NAMED_AS_IN_NUMPY = "sqrt reciprocal exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh".split()
INVERSES = "asin acos atan asinh acosh atanh".split()
REFERENCES: dict[str, Callable[[Doubles], Doubles]] = {
    **{name: getattr(np, name) for name in NAMED_AS_IN_NUMPY},
    **{name: getattr(np, "arc" + name[1:]) for name in INVERSES},
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "erf": erf,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "silu": lambda x: x / (1 + np.exp(-x)),
    "gelu": lambda x: x / 2 * (1 + erf(x / math.sqrt(2))),
    "gelu_tanh": lambda x: x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x))),
}
# These are x times a gate, by PyTorch's formulas. Far below zero the gate has no digits left, so their unit is x's ULP.
GATED: dict[str, Callable[[tt.Tensor], tt.Tensor]] = {
    "silu": tt.nn.functional.silu,
    "gelu": tt.nn.functional.gelu,
    "gelu_tanh": partial(tt.nn.functional.gelu, approximate="tanh"),
}


def landmarks() -> Singles:
    """Zero, infinity, NaN, the powers of two, multiples of pi / 2 and the ends of exp's range, with neighbours."""
    centres = np.concatenate([
        [0, np.inf, 88.72284, 87.33655, 103.97208, 149, 150, 1e6],
        2.0 ** np.arange(-149, 128),
        np.pi / 2 * np.geomspace(1, 1e7, 2000).round(),
    ])
    bits = centres.astype(np.float32).view(np.uint32)[:, None] + np.arange(-4, 5).astype(np.uint32)
    return np.concatenate([bits, bits ^ np.uint32(1 << 31)]).ravel().view(np.float32)


def inputs(stride: int) -> Iterator[Singles]:
    yield landmarks()
    for start in range(0, 1 << 32, CHUNK * stride):
        yield np.arange(start, min(start + CHUNK * stride, 1 << 32), stride).astype(np.uint32).view(np.float32)


def ulp_errors(got: Doubles, exact: Doubles, scale: Doubles) -> Doubles:
    """In units of float32's spacing at `scale`. A NaN on one side only is infinitely wrong."""
    power_of_two = (scale.view(np.uint64) & np.uint64(0x7FF << 52)).view(np.float64)
    unit = power_of_two.clip(2.0**-126, 2.0**127) * 2.0**-23
    errors = abs(got.clip(-TOO_LARGE, TOO_LARGE) - exact.clip(-TOO_LARGE, TOO_LARGE)) / unit
    return np.where(np.isnan(errors), np.where(np.isnan(got) & np.isnan(exact), 0, np.inf), errors)


def worst_error(name: str, stride: int) -> tuple[float, float]:
    """The largest error in ULP, and an input that has it."""
    function = GATED.get(name) or getattr(tt, name)
    worst = (0.0, 0.0)
    with np.errstate(all="ignore"):
        for singles in inputs(stride):
            x = singles.astype(np.float64)
            got, exact = function(tt.from_numpy(singles)).numpy().astype(np.float64), REFERENCES[name](x)
            errors = ulp_errors(got, exact, x if name in GATED else exact)
            at = errors.argmax()
            worst = max(worst, (float(errors[at]), float(x[at])))
    return worst


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("functions", nargs="*", default=list(REFERENCES), metavar="FUNCTION")
    parser.add_argument("--stride", type=int, default=101, help="the step between bit patterns (default: 101)")
    parser.add_argument("--all", dest="stride", action="store_const", const=1, help="try all 2**32 inputs")
    options = parser.parse_args()
    if options.stride < 1 or not set(options.functions) <= set(REFERENCES):
        parser.error(f"expected a positive stride, and functions from: {' '.join(REFERENCES)}")
    print(f"| Function | Worst error in ULP ({instruction_set}, stride {options.stride}) | At |\n| --- | ---: | ---: |")
    for name in options.functions:
        error, at = worst_error(name, options.stride)
        print(f"| `{name}`{' (ULP of the input)' * (name in GATED)} | {error:.2f} | {at:.9g} |", flush=True)


if __name__ == "__main__":
    main()
