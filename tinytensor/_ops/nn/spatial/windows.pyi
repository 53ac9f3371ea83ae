from tinytensor._types import Tensor

def per_dim(given: object, count: int, name: str, least: int) -> tuple[int, ...]: ...
def fill_with_maxima(
    target: Tensor, input: Tensor, kernel: tuple[int, ...], stride: tuple[int, ...], before: tuple[int, ...],
    dilation: tuple[int, ...],
) -> None: ...
def fill_with_means(
    target: Tensor, input: Tensor, kernel: tuple[int, ...], stride: tuple[int, ...], before: tuple[int, ...],
    count_include_pad: bool, divisor: int | None,
) -> None: ...
