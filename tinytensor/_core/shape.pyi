from collections.abc import Iterable
from typing import Self, overload

from tinytensor._types import Int

class Size(tuple[int, ...]):
    """A shape: a tuple of ints whose slices and sums are shapes too.

    >>> tt.zeros(2, 3, 4).shape[1:]
    tinytensor.Size([3, 4])
    """
    __slots__ = ()
    def __new__(cls, sizes: Iterable[Int] = (), /) -> Self: ...
    @overload
    def __getitem__(self, key: Int, /) -> int: ...
    @overload
    def __getitem__(self, key: slice, /) -> Size: ...
    def __add__(self, other: tuple[int, ...], /) -> Size: ...  # type: ignore[override]
    def __radd__(self, other: tuple[int, ...], /) -> Size: ...
    def __mul__(self, times: Int, /) -> Size: ...
    def __rmul__(self, times: Int, /) -> Size: ...
    def numel(self) -> int:
        """The number of elements in a tensor of this shape.

        >>> tt.Size([2, 3]).numel()
        6
        """
