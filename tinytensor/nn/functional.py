"""Stateless functions from `torch.nn.functional`."""

from __future__ import annotations

from tinytensor import int64
from tinytensor._ops.lookup import embedding_rows
from tinytensor._tensor import Tensor
from tinytensor.nn._padding import pad

__all__ = ["embedding", "one_hot", "pad"]


def one_hot(input: Tensor, num_classes: int = -1) -> Tensor:
    """A new last dim that is 1 at each int64 class and 0 elsewhere. By default it ends at the largest class."""
    if input.dtype is not int64:
        raise RuntimeError(f"one_hot: the classes must be int64; got {input.dtype}")
    if num_classes == -1 and input.numel():
        num_classes = max(int(input.max()), 0) + 1
    if num_classes <= 0:
        raise RuntimeError("one_hot: num_classes must be positive, and an empty tensor cannot imply it")
    try:
        return input.new_zeros((*input.shape, num_classes)).scatter_(-1, input.unsqueeze(-1), 1)
    except RuntimeError as error:
        raise RuntimeError(f"one_hot: classes must be from 0 to {num_classes - 1} ({error})") from None


def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """The rows of `weight` that `input` names. With `max_norm`, longer ones are first scaled down in place.

    `padding_idx`, `scale_grad_by_freq` and `sparse` concern gradients only.
    """
    if padding_idx is not None and not -len(weight) <= padding_idx < len(weight):
        raise AssertionError(f"embedding: padding_idx {padding_idx} is out of range for {len(weight)} rows")
    rows = embedding_rows(input, weight)
    if max_norm is not None:
        lengths = rows.norm(norm_type, -1, keepdim=True)
        rows = (rows * (max_norm / (lengths + 1e-7))).where(lengths > max_norm, rows)
        weight[input] = rows
    return rows
