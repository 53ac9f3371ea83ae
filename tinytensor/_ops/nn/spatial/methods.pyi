from tinytensor._types import Tensor

def convolve_into(
    target: Tensor, input: Tensor, weight: Tensor, bias: Tensor | None, stride: tuple[int, ...],
    before: tuple[int, ...], dilation: tuple[int, ...], groups: int,
) -> None: ...
