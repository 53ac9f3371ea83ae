"""The tensors and numbers that the tables' variables stand for, the same in both libraries."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch

BOOL = ("bool",)
WIDE_UNSIGNED = ("uint16", "uint32", "uint64")
INTEGERS = ("uint8", *WIDE_UNSIGNED, "int8", "int16", "int32", "int64")
FLOATS = ("float16", "bfloat16", "float32", "float64")
COMPLEX = ("complex64", "complex128")
REAL = BOOL + INTEGERS + FLOATS
ALL = REAL + COMPLEX

LAYOUTS = ("contiguous", "transposed", "stepped", "broadcast", "empty", "0-d", "special")
SHAPE = (3, 4)
SCALARS = (2, 1.5, True, -3, 0, 2 - 1j, math.nan, -math.inf, np.int32(3), np.float32(0.5), np.float64(-2.5))
_SPECIAL_COUNT = 12


def _ordinary_values(dtype, count, variable, positive):
    random = np.random.default_rng(ord(variable[0]))
    pool = [-5, -4, -3, -2, -1, 0 if variable == "x" else 7, 1, 2, 3, 4, 5, 6]
    values = np.concatenate([random.permutation(pool) for _ in range(count // 12 + 1)])[:count]
    if dtype == "bool":
        return values % 2 == 1
    if positive or dtype.startswith("u"):
        values = np.where(values < 0, 7 - values, np.where(positive & (values == 0), 7, values))
    if dtype in COMPLEX:
        return values * 0.625 + 0.25j * np.roll(values, 1)
    return values * 0.625 if dtype in FLOATS else values


def _special_values(dtype):
    if dtype == "bool":
        return np.arange(_SPECIAL_COUNT) % 2 == 1
    if dtype in INTEGERS:
        limits = np.iinfo(dtype)
        lowest = limits.min + 1  # PyTorch dies of dividing the very lowest by -1
        others = [-1, -2, -7] if limits.min else [4, 8, 9]
        return np.array([0, 1, 2, 3, 64, 100, lowest, limits.max, limits.max - 1, *others], dtype)
    limits = torch.finfo(getattr(torch, dtype))
    return np.array([0.0, -0.0, math.nan, math.inf, -math.inf, 1, -1, 0.5, -2.5, limits.max, limits.min, limits.tiny])


@cache
def _plan(dtype, layout, shape, variable, positive):
    """The storage's bytes, and the sizes, strides and offset on it."""
    if layout == "special" and shape == SHAPE:
        shape = (_SPECIAL_COUNT, _SPECIAL_COUNT)
    shape = {"0-d": (), "empty": (0, *shape[1:])}.get(layout, shape)
    count, offset = max(math.prod(shape), 1), 0
    strides = torch.empty(shape).stride()
    if layout == "special":
        values = _special_values(dtype)
        values = np.resize(values if variable == "x" else values.repeat(max(count // _SPECIAL_COUNT, 1)), count)
    else:
        values = _ordinary_values(dtype, count, variable, positive)
    if layout == "transposed":
        strides = torch.empty(shape[::-1]).stride()[::-1]
    elif layout == "stepped":
        values, strides, offset = np.stack([values[::-1], values], 1).ravel(), tuple(2 * s for s in strides), 1
    elif layout == "broadcast":
        strides = (0, *strides[1:])
    return torch.tensor(values).to(getattr(torch, dtype)).view(torch.uint8).numpy(), shape, strides, offset


@dataclass
class Sample:
    dtype: str = "float32"
    layout: str = "contiguous"
    shape: tuple = SHAPE
    positive: bool = False
    other: str | None = None
    other_is_0d: bool = False
    scalar: object = None

    def __str__(self):
        other = f", w {self.other}{' 0-d' * self.other_is_0d}" if self.other else ""
        return f"{self.dtype} {self.layout}{other}" + ("" if self.scalar is None else f", s={self.scalar!r}")

    def constants(self, library):
        modules = {"torch": library, "np": np, "F": library.nn.functional}
        return modules | {"dtype": getattr(library, self.dtype), "s": self.scalar}

    def operands(self, library, names):
        return {name: self._tensor(library, name) for name in ("x", "y", "z", "w", "mask") if name in names}

    def _tensor(self, library, name):
        dtype = {"w": self.other or self.dtype, "mask": "bool"}.get(name, self.dtype)
        layout = "0-d" if name == "w" and self.other_is_0d else self.layout
        raw, sizes, strides, offset = _plan(dtype, layout, self.shape, name, self.positive)
        return library.from_numpy(raw).clone().view(getattr(library, dtype)).as_strided(sizes, strides, offset)
