"""`cdist`."""

from __future__ import annotations

from math import prod

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import require_same_dtype

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Tensor

function, _, _ = decorators(shape=shapes.same_sizes())

_MOST_DIFFERENCES = 1 << 18  # that `cdist` holds at a time
_MOST_PRODUCTS, _FEWEST_PRODUCT_ROWS = 1 << 20, 64  # likewise; with fewer rows a product is slow
# Below these a squared distance from a product is not trusted: too many of its digits have cancelled, or underflowed.
_LEAST_SQUARE_SHARE, _LEAST_SQUARE = 2.0**-9, 1e-30
# From how many rows on `cdist` uses a product.
_PRODUCT_ROWS = {
    "use_mm_for_euclid_dist_if_necessary": 26, "use_mm_for_euclid_dist": 0, "donot_use_mm_for_euclid_dist": None,
}


def _distances_by_product(left: Tensor, right: Tensor, shape: tuple[int, ...]) -> Tensor:
    centre = right.mean(-2, keepdim=True).nan_to_num_(0, 0, 0)
    b = right.sub(centre)
    b_squares = b.mul(b).sum(-1).unsqueeze(-2)
    rows = max(_MOST_PRODUCTS // (prod(shape) // shape[-2]), _FEWEST_PRODUCT_ROWS)
    if rows >= shape[-2]:
        return _block_by_product(left, right, centre, b, b_squares)
    result = left.new_empty(shape)
    for part, target in zip(left.split(rows, -2), result.split(rows, -2), strict=True):
        target.copy_(_block_by_product(part, right, centre, b, b_squares))
    return result


def _block_by_product(left: Tensor, right: Tensor, centre: Tensor, b: Tensor, b_squares: Tensor) -> Tensor:
    """|a|² - 2ab + |b|², about the points' centre. Where those terms cancel or overflow, the difference itself."""
    a = left.sub(centre)
    lengths = a.mul(a).sum(-1, keepdim=True).add(b_squares)
    squares = tt.matmul(a.mul_(-2), b.mT).add_(lengths)
    doubtful = squares.gt(lengths.mul_(_LEAST_SQUARE_SHARE).add_(_LEAST_SQUARE)).logical_not_().nonzero()
    distances = squares.sqrt_()
    left, right = (side.expand(*distances.shape[:-2], -1, -1) for side in (left, right))
    for pairs in doubtful.split(max(_MOST_DIFFERENCES // left.size(-1), 1)):
        *batch, rows, columns = pairs.unbind(1)
        distances[*batch, rows, columns] = left[*batch, rows].sub_(right[*batch, columns]).norm(2, -1)
    return distances


def _distances_by_difference(left: Tensor, right: Tensor, shape: tuple[int, ...], p: float) -> Tensor:
    pairs = max(_MOST_DIFFERENCES // (prod(shape[:-2]) * left.size(-1)), 1)
    rows, columns, result = max(pairs // shape[-1], 1), min(pairs, shape[-1]), left.new_empty(shape)
    for some, strip in zip(left.split(rows, -2), result.split(rows, -2), strict=True):
        for others, target in zip(right.split(columns, -2), strip.split(columns, -1), strict=True):
            gaps = some.unsqueeze(-2) - others.unsqueeze(-3)
            target.copy_(gaps.norm(p, -1) if p else gaps.abs_().ceil_().clamp_max_(1).sum(-1))  # which keeps a NaN
    return result


@function(aten=["cdist", "_cdist_forward"])
def cdist(x1: Tensor, x2: Tensor, p: float = 2.0, compute_mode: str = "use_mm_for_euclid_dist_if_necessary") -> Tensor:
    """The `p`-norm distance between each row of `x1` and each row of `x2`. Batch dims broadcast.

    For `p=2` and more than 25 rows it uses a matrix product, as `compute_mode` allows. That is faster, and keeps
    about four digits in float32.

    >>> tt.cdist(tt.tensor([[0., 0.]]), tt.tensor([[3., 4.], [0., 1.]]))
    tensor([[5., 1.]])
    """
    if compute_mode not in _PRODUCT_ROWS:
        raise ValueError(f"compute_mode must be one of {list(_PRODUCT_ROWS)}; got {compute_mode!r}")
    left, right = x1, x2
    if min(left.ndim, right.ndim) < 2 or left.size(-1) != right.size(-1):
        shapes = f"{tuple(left.shape)} and {tuple(right.shape)}"
        raise RuntimeError(f"expected matrices with equally long rows, got shapes {shapes}")
    if not (left.is_floating_point() and right.is_floating_point() and p >= 0):
        raise RuntimeError(f"expected floats and p >= 0; got {left.dtype}, {right.dtype} and p={p}")
    shape = (*tt.broadcast_shapes(left.shape[:-2], right.shape[:-2]), left.size(-2), right.size(-2))
    if not (left.numel() and right.numel()):
        return left.new_zeros(shape)
    require_same_dtype(left, right, "the second operand")
    product_rows = _PRODUCT_ROWS[compute_mode]
    if p == 2 and product_rows is not None and max(shape[-2:]) >= product_rows:
        wide = tt.float32 if left.itemsize == 2 else left.dtype
        return _distances_by_product(left.to(wide), right.to(wide), shape).to(left.dtype)
    if left.itemsize == 2:
        raise NotImplementedError(f"expected float32 or float64, got {left.dtype}")
    return _distances_by_difference(left, right, shape, p)
