"""A check that these operators share."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._tensor import Tensor


def check_shape(name: str, tensor: Tensor, *sizes: int | str) -> None:
    """A word stands for any size."""
    shape = tensor.shape
    if len(shape) != len(sizes) or any(size != found for size, found in zip(sizes, shape, strict=True)
                                       if not isinstance(size, str)):
        raise RuntimeError(f"{name} must have the shape ({', '.join(map(str, sizes))}); got {tuple(shape)}")
