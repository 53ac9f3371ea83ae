"""What the names in annotations take. There is no such module at run time; `_core/annotations.pxd` is Cython's."""

from collections.abc import Sequence
from types import EllipsisType
from typing import Any, NamedTuple, Protocol, SupportsIndex, TypeAlias

import numpy as np
from typing_extensions import Buffer

from tinytensor._core.device import device, layout, memory_format
from tinytensor._core.dtype import dtype
from tinytensor._ops.random.generator import Generator
from tinytensor._tensor import Tensor as Tensor

class SupportsDLPack(Protocol):
    def __dlpack__(self) -> object: ...

Int: TypeAlias = SupportsIndex
Ints: TypeAlias = Sequence[SupportsIndex]
Axes: TypeAlias = Int | Ints | None
Flag: TypeAlias = bool
StrictBool: TypeAlias = bool
Truth: TypeAlias = bool
Text: TypeAlias = str
Number: TypeAlias = complex | np.number[Any] | np.bool
Real: TypeAlias = float | np.floating[Any] | np.integer[Any]
Value: TypeAlias = Number | Tensor  # a tensor of one element
NDArray: TypeAlias = np.ndarray[Any, Any]
ArrayLike: TypeAlias = Tensor | NDArray | Buffer | SupportsDLPack
Operand: TypeAlias = Number | Tensor | NDArray
Data: TypeAlias = Number | ArrayLike | Sequence[Data]
Key: TypeAlias = Int | slice | EllipsisType | None | ArrayLike | Sequence[Key]

DType: TypeAlias = dtype | type[bool | int | float | complex]
Device: TypeAlias = device | str
DeviceLayout: TypeAlias = layout
MemoryFormat: TypeAlias = memory_format
Rng: TypeAlias = Generator
Out: TypeAlias = Tensor | None
Outs: TypeAlias = Sequence[Tensor] | None

class ValuesAndIndices(NamedTuple):
    values: Tensor
    indices: Tensor

class MinAndMax(NamedTuple):
    min: Tensor
    max: Tensor

class PaddedBatch(NamedTuple):
    values: Tensor
    mask: Tensor

class PackedBatch(NamedTuple):
    values: Tensor
    offsets: Tensor
