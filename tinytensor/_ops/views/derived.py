"""Views that are others under a different name or with other defaults."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Int, Tensor

function, _, operation = decorators(shape=shapes.as_written, any_dtype=True)


@operation()
def adjoint(input: Tensor) -> Tensor:
    """The conjugate of each matrix's transpose, as `mH` is.

    >>> tt.adjoint(tt.tensor([[1j, 2]]))
    tensor([[0.-1.j],
            [2.-0.j]])
    """
    return input.mH


@function(namespace="linalg")
def diagonal(A: Tensor, *, offset: Int = 0, dim1: Int = -2, dim2: Int = -1) -> Tensor:
    """A view of the diagonal of each matrix.

    >>> tt.linalg.diagonal(tt.tensor([[[1, 2], [3, 4]]]))
    tensor([[1, 4]])
    """
    return A.diagonal(offset, dim1, dim2)


@operation(out="same dtype")
def narrow_copy(input: Tensor, dim: Int, start: Int, length: Int) -> Tensor:
    """A copy of what `narrow` gives.

    >>> tt.narrow_copy(tt.arange(4), 0, 1, 2)
    tensor([1, 2])
    """
    return input.narrow(dim, start, length).clone(memory_format=tt.contiguous_format)
