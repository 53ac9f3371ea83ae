
from tinytensor._tensor import Tensor
from tinytensor._types import DType, Int

def softmax(
    input: Tensor, dim: Int | None = None, dtype: DType | None = None, *, out: Tensor | None = None,
    axis: Int | None = None,
) -> Tensor: ...
def log_softmax(
    input: Tensor, dim: Int | None = None, dtype: DType | None = None, *, out: Tensor | None = None,
    axis: Int | None = None,
) -> Tensor: ...
