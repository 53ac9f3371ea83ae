from collections.abc import Sequence

from tinytensor._tensor import Tensor
from tinytensor._types import ArrayLike, DType, Int

def cat(
    tensors: Sequence[ArrayLike], dim: Int = 0, *, out: Tensor | None = None, dtype: DType | None = None,
    axis: Int | None = None,
) -> Tensor: ...
def stack(
    tensors: Sequence[ArrayLike], dim: Int = 0, *, out: Tensor | None = None, dtype: DType | None = None,
    axis: Int | None = None,
) -> Tensor: ...
