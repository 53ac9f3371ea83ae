"""What a sparse tensor is made of."""

from __future__ import annotations

from typing import TYPE_CHECKING

import tinytensor as tt
from tinytensor._core.device import sparse_coo
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.sparse.header import parts_of
from tinytensor._ops.sparse.parts import BY_COLUMNS, BY_ROWS, COMPRESSED, parts_in

if TYPE_CHECKING:
    from tinytensor._types import Tensor

_, method, _ = decorators(shape=shapes.as_written, any_dtype=True, takes_frozen=True)


def declare_part(name: str, place: int, layouts: tuple[tt.layout, ...], summary: str, example: str) -> None:
    def part(self: Tensor) -> Tensor:
        parts = parts_in(self, *layouts)
        if parts.layout is sparse_coo and not parts.is_coalesced and not name.startswith("_"):
            raise RuntimeError(f"the tensor is not coalesced; call coalesce() first, or _{name}()")
        return (*parts.indices, parts.values)[place].detach()

    call = f"tt.tensor([[0, 7]]).to_sparse(layout=tt.{layouts[0]._name}).{name}().tolist()"
    method(name=name, doc=f"{summary}\n\n>>> {call}\n{example}\n", view="always")(part)


declare_part("indices", 0, (sparse_coo,), "The coordinates of each value of a coalesced tensor.", "[[0], [1]]")
declare_part("_indices", 0, (sparse_coo,), "`indices`, even if the tensor is not coalesced.", "[[0], [1]]")
declare_part("values", -1, (sparse_coo, *COMPRESSED), "The values that a sparse tensor holds.", "[7]")
declare_part("_values", -1, (sparse_coo,), "`values`, even if the tensor is not coalesced.", "[7]")
declare_part("crow_indices", 0, BY_ROWS, "Where each row starts among the values, and where the last ends.", "[0, 1]")
declare_part("col_indices", 1, BY_ROWS, "The column of each value.", "[1]")
declare_part("ccol_indices", 0, BY_COLUMNS, "Where each column starts, and where the last ends.", "[0, 0, 1]")
declare_part("row_indices", 1, BY_COLUMNS, "The row of each value.", "[0]")


@method()
def _nnz(self: Tensor) -> int:
    """The number of values that a sparse tensor holds, in each matrix if it is a batch."""
    return parts_in(self, sparse_coo, *COMPRESSED).indices[-1].shape[-1]


@method()
def is_coalesced(self: Tensor) -> bool:
    """Whether the indices of a `sparse_coo` tensor are known to be distinct and in order.

    >>> tt.eye(2).to_sparse().is_coalesced()
    True
    """
    return parts_in(self, sparse_coo).is_coalesced


@method()
def sparse_dim(input: Tensor) -> int:
    """The number of dims that have indices.

    >>> tt.eye(2).sparse_dim(), tt.eye(2).to_sparse().sparse_dim()
    (0, 2)
    """
    parts = parts_of(input)
    return 0 if parts is None else len(parts.grid) if parts.layout is sparse_coo else 2


@method()
def dense_dim(self: Tensor) -> int:
    """The number of dims after those.

    >>> tt.eye(2).dense_dim(), tt.eye(2).to_sparse(1).dense_dim()
    (2, 1)
    """
    parts = parts_of(self)
    return self.ndim - (len(parts.grid) if parts else 0)
