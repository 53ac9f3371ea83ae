from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, type_check_only

from tinytensor._tensor import Tensor
from tinytensor._types import ArrayLike, Int, Ints, Scalar

@type_check_only
class Padded(NamedTuple):
    values: Tensor
    mask: Tensor

@type_check_only
class Packed(NamedTuple):
    values: Tensor
    offsets: Tensor

def pad_stack(
    tensors: Sequence[ArrayLike], *, value: Scalar = 0, side: Literal["left", "right"] = "right",
    multiple_of: Int | Ints = 1,
) -> Padded: ...
def pad_sequence(
    sequences: Iterable[ArrayLike], batch_first: bool = False, padding_value: Scalar = 0.0, padding_side: str = "right",
) -> Tensor: ...
def pack(tensors: Sequence[ArrayLike], dim: Int = 0) -> Packed: ...
def unpack(values: ArrayLike, offsets: ArrayLike | Ints, dim: Int = 0) -> tuple[Tensor, ...]: ...
