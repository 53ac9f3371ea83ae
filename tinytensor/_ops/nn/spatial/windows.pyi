from tinytensor._types import Tensor

def per_dim(given: object, count: int, name: str, least: int) -> tuple[int, ...]: ...
def slide(
    target: Tensor, input: Tensor, weight: Tensor | None, bias: Tensor | None, kernel: tuple[int, ...],
    stride: tuple[int, ...], before: tuple[int, ...], dilation: tuple[int, ...], groups: int,
) -> None: ...
