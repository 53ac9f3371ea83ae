from tinytensor._tensor import Tensor
from tinytensor._types import ArrayLike, Ints, Scalar

def pad(input: ArrayLike, pad: Ints, mode: str = "constant", value: Scalar | None = None) -> Tensor: ...
