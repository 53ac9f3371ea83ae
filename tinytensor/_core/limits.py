"""The numeric limits of each dtype."""

from __future__ import annotations

import math

from tinytensor._core.dtype import BY_NAME, facts_of, get_default_dtype
from tinytensor._core.dtype import dtype as DType
from tinytensor._core.promotion import promote_types


class _Limits:
    _shown: tuple[str, ...]
    dtype: str

    def __repr__(self) -> str:
        facts = "".join(f"{name}={getattr(self, name):g}, " for name in self._shown)
        return f"{type(self).__name__}({facts}dtype={self.dtype})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Limits) and other.dtype == self.dtype

    def __hash__(self) -> int:
        return hash(self.dtype)

    def __reduce__(self) -> tuple[object, tuple[DType]]:
        return type(self), (BY_NAME[self.dtype],)


class finfo(_Limits):
    """The limits of a floating-point dtype, or of a complex one's parts. Without one, the default dtype's.

    >>> tt.finfo(tt.float16).max
    65504.0
    """

    __module__ = "tinytensor"
    _shown = ("resolution", "min", "max", "eps", "smallest_normal", "tiny")

    def __init__(self, type: DType | type | None = None) -> None:
        real = (get_default_dtype() if type is None else promote_types(type, type)).to_real()
        if not real.is_floating_point:
            raise TypeError(f"finfo: expected a floating-point dtype, got {real}; use iinfo for integers")
        facts = facts_of(real)
        self.dtype, fraction_bits = facts["name"], facts["fraction_bits"]
        self.bits = 8 * real.itemsize
        self.eps = math.ldexp(1, -fraction_bits)
        self.max = facts["largest"]
        self.smallest_normal = self.tiny = math.ldexp(1, 1 - facts["bias"])
        self.min = -self.max if real.is_signed else self.tiny
        self.resolution = math.pow(10, -int(fraction_bits * math.log10(2)))


class iinfo(_Limits):
    """The limits of an integer dtype.

    >>> tt.iinfo(tt.int8).min, tt.iinfo(tt.int8).max
    (-128, 127)
    """

    __module__ = "tinytensor"
    _shown = ("min", "max")

    def __init__(self, type: DType | type) -> None:
        given = promote_types(type, type)
        self.dtype = facts_of(given)["name"]
        if "int" not in self.dtype:
            raise TypeError(f"iinfo: expected an integer dtype, got {given}; use finfo for floats")
        self.bits = 8 * given.itemsize
        self.min = -(1 << (self.bits - 1)) if given.is_signed else 0
        self.max = self.min + (1 << self.bits) - 1
