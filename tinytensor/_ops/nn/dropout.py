"""Dropout. Outside training it returns its input."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.random.generator import mersenne_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Tensor

function, _, _ = decorators(shape=shapes.as_written)

_SATURATION = -1.7580993408473766  # of selu
_DOC = "{}\n\n>>> tt.nn.functional.{}(tt.ones({}), 1.0, True).sum()\ntensor(0.)\n"


def _kept(input: Tensor, p: float, shared: int | None) -> Tensor:
    """Ones and zeros, in the input's dtype."""
    shape = input.shape if shared is None else (*input.shape[: input.ndim - shared], *[1] * shared)
    if input.is_meta:
        return input.new_empty(shape)
    if mersenne_of(None) is None:
        return (tt.rand(shape) >= p).to(input.dtype)
    room = tt.empty_like(input) if shared is None else input.new_empty(shape)
    return room.bernoulli_(1 - p)


def _dropped(input: Tensor, p: float, training: bool, inplace: bool, shared: int | None, alpha: bool) -> Tensor:
    """The last `shared` dims are a channel, and are dropped together. With None, each element is on its own."""
    if not 0 <= p <= 1:
        raise ValueError(f"p must be from 0 to 1; got {p}")
    if not training or p == 0 or input.numel() == 0:
        return input
    if p == 1:
        return input.mul_(0) if inplace else input.mul(0)
    if not input.is_floating_point():
        raise RuntimeError(f"expected floats; got {input.dtype}")
    scale = ((_SATURATION**2 * p + 1) * (1 - p)) ** -0.5 if alpha else 1 / (1 - p)
    factors = _kept(input, p, shared).mul_(scale)
    result = input.mul_(factors) if inplace else input.mul(factors)
    return result.add_(factors.sub_(scale * (1 - p)), alpha=-_SATURATION) if alpha else result


def _declare(name: str, rank: int | None, summary: str) -> None:
    """`rank` is that of a channel; None if it is all the dims after the first two."""

    def shared(input: Tensor, training: bool) -> int | None:
        if rank == 0 or not training:
            return None
        least = 1 if rank == 3 else 2
        if input.ndim < least or (rank == 1 and input.ndim > 3):
            raise RuntimeError(f"shape {tuple(input.shape)} is not that of channels, or of a batch of them")
        is_batch = rank in (2, None) or input.ndim == rank + 2
        return input.ndim - 2 if is_batch else input.ndim - 1

    def plain(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
        return _dropped(input, p, training, inplace, shared(input, training), False)

    def alpha(input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False) -> Tensor:
        return _dropped(input, p, training, inplace, shared(input, training), True)

    doc = _DOC.format(summary, name, ", ".join(["2"] * ((rank or 0) + 2)))
    function(namespace="nn.functional", name=name, doc=doc, borrows=True, view="maybe",
             aten={1: [], 2: ["feature_dropout"], 3: []}.get(rank or 0))(alpha if "alpha" in name else plain)


_declare("dropout", 0, "In `training`, zero each element with probability `p`, and scale the rest to keep the mean.")
_declare("dropout1d", 1, "`dropout` of whole channels of sequences.")
_declare("dropout2d", 2, "`dropout` of whole channels of images.")
_declare("dropout3d", 3, "`dropout` of whole channels of volumes.")
_declare("alpha_dropout", 0, "The `dropout` that goes with `selu`: it keeps the mean and the variance.")
_declare("feature_alpha_dropout", None, "`alpha_dropout` of whole channels.")


@function(name="dropout", view="maybe", aten=["dropout", "native_dropout"])
def dropout_at_top(input: Tensor, p: float, train: bool) -> Tensor:
    """`nn.functional.dropout`, with no defaults.

    >>> tt.dropout(tt.ones(2), 0.5, train=False)
    tensor([1., 1.])
    """
    return _dropped(input, p, train, False, None, False)
