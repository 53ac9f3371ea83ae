from typing import TypeAlias

from tinytensor._types import Tensor

_Sizes: TypeAlias = tuple[int, ...]

def check_operands(
    input: Tensor, weight: Tensor, bias: Tensor | None, rank: int, groups: int, transposed: bool
) -> None: ...
def empty_result(input: Tensor, weight: Tensor, sizes: _Sizes) -> Tensor: ...
def convolve(
    input: Tensor, weight: Tensor, bias: Tensor | None, stride: _Sizes, before: _Sizes, after: _Sizes, dilation: _Sizes,
    groups: int,
) -> Tensor: ...
def convolve_into(
    target: Tensor, input: Tensor, weight: Tensor, bias: Tensor | None, stride: _Sizes, before: _Sizes,
    dilation: _Sizes, groups: int,
) -> None: ...
