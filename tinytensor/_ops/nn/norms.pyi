from tinytensor._core.dtype import dtype
from tinytensor._types import Tensor

def checked_working_dtype(input: Tensor, vectors: tuple[Tensor | None, ...]) -> dtype: ...
def standardised(
    input: Tensor, mean: Tensor, variance: Tensor, weight: Tensor | None, bias: Tensor | None, eps: float
) -> Tensor: ...
