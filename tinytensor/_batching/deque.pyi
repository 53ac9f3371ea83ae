from typing import Self, final

from tinytensor._tensor import Tensor
from tinytensor._types import ArrayLike, Int

@final
class TensorDeque:
    """Slices along `dim`, added at the end in amortised constant time: the cure for `x = cat([x, new])`
    in a loop. With `maxlen`, the oldest slices make room. A view taken earlier keeps its values.

    >>> recent = tt.TensorDeque(maxlen=3)
    >>> recent.extend(tt.arange(5))
    >>> recent.view()
    tensor([2, 3, 4])
    """
    def __new__(cls, dim: Int = 0, maxlen: Int | None = None) -> Self: ...
    def __len__(self) -> int: ...
    @property
    def dim(self) -> int:
        """The dim along which it grows.

        >>> tt.TensorDeque(dim=1).dim
        1
        """
    @property
    def maxlen(self) -> int | None:
        """The most slices that it keeps, or None.

        >>> tt.TensorDeque(maxlen=3).maxlen
        3
        """
    def view(self) -> Tensor:
        """The contents as one writable tensor, without a copy. Before anything is added, its shape is (0,).

        >>> deque = tt.TensorDeque(dim=1)
        >>> deque.extend(tt.ones(2, 3))
        >>> deque.view().shape
        tinytensor.Size([2, 3])
        """
    def append(self, x: ArrayLike) -> None:
        """Add `x` as one slice, as `stack` would.

        >>> deque = tt.TensorDeque()
        >>> deque.append(tt.tensor([1, 2]))
        >>> deque.view()
        tensor([[1, 2]])
        """
    def extend(self, x: ArrayLike) -> None:
        """Add the slices of `x` along `dim`, as `cat` would.

        >>> deque = tt.TensorDeque()
        >>> deque.extend(tt.tensor([1, 2]))
        >>> deque.view()
        tensor([1, 2])
        """
    def popleft(self, n: Int = 1) -> Tensor:
        """Remove the oldest `n` slices, and return them as a view.

        >>> deque = tt.TensorDeque()
        >>> deque.extend(tt.arange(5))
        >>> deque.popleft(2), deque.view()
        (tensor([0, 1]), tensor([2, 3, 4]))
        """
    def clear(self) -> None:
        """Remove everything and free the memory. What is added next may have any shape and dtype.

        >>> deque = tt.TensorDeque()
        >>> deque.extend(tt.arange(5))
        >>> deque.clear(); len(deque)
        0
        """
