from typing import Literal

from tinytensor._tensor import Tensor
from tinytensor._types import ArrayLike, Number

def searchsorted(
    sorted_sequence: Tensor, input: Number | ArrayLike | None = None, *, out_int32: bool = False, right: bool = False,
    side: Literal["left", "right"] | None = None, out: Tensor | None = None, sorter: Tensor | None = None,
    self: Number | None = None,
) -> Tensor: ...
def bucketize(
    input: Number | ArrayLike | None = None, boundaries: Tensor | None = None, *, out_int32: bool = False,
    right: bool = False, out: Tensor | None = None, self: Number | None = None,
) -> Tensor: ...
def isin(
    elements: Number | ArrayLike | None = None, test_elements: Number | ArrayLike | None = None, *,
    assume_unique: bool = False, invert: bool = False, out: Tensor | None = None, element: Number | None = None,
    test_element: Number | None = None,
) -> Tensor: ...
