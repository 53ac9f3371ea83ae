"""Casts, and questions about dtypes."""

from dataclasses import dataclass

import tinytensor as tt
from tinytensor import Tensor
from tinytensor.array_api._arguments import Device, DType, Operand, check_device, common_dtype, picklable, read_array

_SIGNED = (tt.int8, tt.int16, tt.int32, tt.int64)
_UNSIGNED = (tt.uint8, tt.uint16, tt.uint32, tt.uint64)
_REAL = (tt.float16, tt.bfloat16, tt.float32, tt.float64)
_COMPLEX = (tt.complex64, tt.complex128)
_KINDS = {
    "bool": (tt.bool,),
    "signed integer": _SIGNED,
    "unsigned integer": _UNSIGNED,
    "integral": _SIGNED + _UNSIGNED,
    "real floating": _REAL,
    "complex floating": _COMPLEX,
    "numeric": _SIGNED + _UNSIGNED + _REAL + _COMPLEX,
}
_FAMILIES = (_KINDS["bool"], _KINDS["integral"], _REAL + _COMPLEX)  # the standard promotes only within each


@picklable
@dataclass(frozen=True)
class FloatLimits:
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


@picklable
@dataclass(frozen=True)
class IntegerLimits:
    bits: int
    max: int
    min: int
    dtype: DType


def _dtype_of(given: DType | Tensor) -> DType:
    if not isinstance(given, Tensor | DType):
        raise TypeError(f"expected a dtype or a Tensor, not {type(given).__name__}")
    return given.dtype if isinstance(given, Tensor) else given


def astype(x: Tensor, dtype: DType, /, *, copy: bool = True, device: Device = None) -> Tensor:
    """A copy cast to `dtype`. With `copy=False`, `x` itself if it has that dtype.

    >>> xp.astype(xp.asarray([1.5, 2.5]), xp.int64)
    tensor([1, 2])
    """
    check_device(device)
    return read_array(x).to(dtype=dtype, copy=copy)


def can_cast(from_: DType | Tensor, to: DType, /) -> bool:
    """Whether the standard's promotion leads from one dtype to the other.

    >>> xp.can_cast(xp.uint8, xp.int16), xp.can_cast(xp.int16, xp.uint8)
    (True, False)
    """
    source, target = _dtype_of(from_), _dtype_of(to)
    if tt.uint64 in (source, target) and (source in _SIGNED or target in _SIGNED):
        return False
    related = any(source in family and target in family for family in _FAMILIES)
    return related and tt.promote_types(source, target) is target


def finfo(type: DType | Tensor, /) -> FloatLimits:
    """The limits of a floating-point dtype, or of a complex one's parts.

    >>> xp.finfo(xp.complex64).bits
    32
    """
    dtype = _dtype_of(type)
    limits = tt.finfo(dtype)
    return FloatLimits(limits.bits, limits.eps, limits.max, limits.min, limits.smallest_normal, dtype.to_real())


def iinfo(type: DType | Tensor, /) -> IntegerLimits:
    """The limits of an integer dtype.

    >>> xp.iinfo(xp.int8).max
    127
    """
    dtype = _dtype_of(type)
    limits = tt.iinfo(dtype)
    return IntegerLimits(limits.bits, limits.max, limits.min, dtype)


def isdtype(dtype: DType, kind: DType | str | tuple[DType | str, ...]) -> bool:
    """Whether `dtype` is `kind` or is of it. A tuple asks about any of several.

    >>> xp.isdtype(xp.uint8, ("bool", "integral"))
    True
    """
    if not isinstance(dtype, DType):
        raise TypeError(f"expected a dtype, not {type(dtype).__name__}")
    kinds = kind if isinstance(kind, tuple) else (kind,)
    for each in kinds:
        if not isinstance(each, DType) and each not in _KINDS:
            raise ValueError(f"a kind is a dtype or one of {tuple(_KINDS)}; got {each!r}")
    return any(dtype in _KINDS[each] if isinstance(each, str) else dtype is each for each in kinds)


def result_type(*arrays_and_dtypes: Operand | DType) -> DType:
    """The dtype that tensors, dtypes and numbers promote to.

    >>> xp.result_type(xp.int8, xp.uint8, 1)
    tinytensor.int16
    """
    return common_dtype(arrays_and_dtypes)
