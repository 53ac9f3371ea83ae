"""Aliases that the stubs share. There is no such module at run time."""

from collections.abc import Sequence
from types import EllipsisType
from typing import Any, Protocol, SupportsIndex, TypeAlias

import numpy as np
from typing_extensions import Buffer

from tinytensor._core.device import device, layout, memory_format
from tinytensor._core.dtype import dtype
from tinytensor._tensor import Tensor

class SupportsDLPack(Protocol):
    def __dlpack__(self) -> object: ...

Int: TypeAlias = SupportsIndex
Ints: TypeAlias = Sequence[SupportsIndex]
Number: TypeAlias = complex | np.number[Any] | np.bool
Scalar: TypeAlias = Number | Tensor  # a tensor of one element
ArrayLike: TypeAlias = Tensor | np.ndarray[Any, Any] | Buffer | SupportsDLPack
Operand: TypeAlias = Number | Tensor | np.ndarray[Any, Any]
Data: TypeAlias = Number | ArrayLike | Sequence[Data]
Key: TypeAlias = Int | slice | EllipsisType | None | ArrayLike | Sequence[Key]

DType: TypeAlias = dtype | type[bool | int | float | complex]
Device: TypeAlias = device | str
Layout: TypeAlias = layout
MemoryFormat: TypeAlias = memory_format
