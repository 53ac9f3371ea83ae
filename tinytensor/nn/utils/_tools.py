"""Small tools for whole modules."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import tinytensor as tt
from tinytensor import Tensor
from tinytensor.nn._layers import Module

Built = TypeVar("Built", bound=Module)


def skip_init(module_cls: Callable[..., Built], *args: Any, **kwargs: Any) -> Built:
    """A module with uninitialised tensors. Its class must take `device=`.

    >>> tt.nn.utils.skip_init(tt.nn.Linear, 2, 3).weight.shape
    tinytensor.Size([3, 2])
    """
    device = kwargs.pop("device", "cpu")
    return module_cls(*args, **kwargs, device="meta").to_empty(device=device)


def parameters_to_vector(parameters: Iterable[Tensor]) -> Tensor:
    """All their elements in one new vector.

    >>> tt.nn.utils.parameters_to_vector(tt.nn.LayerNorm(2).parameters())
    tensor([1., 1., 0., 0.])
    """
    return tt.cat([parameter.flatten() for parameter in parameters])


def vector_to_parameters(vec: Tensor, parameters: Iterable[Tensor]) -> None:
    """Make each parameter a view of its part of the vector.

    >>> layer = tt.nn.Linear(1, 1)
    >>> tt.nn.utils.vector_to_parameters(tt.tensor([2., 3.]), layer.parameters())
    >>> layer(tt.ones(1))
    tensor([5.])
    """
    targets = [*parameters]
    sizes = [target.numel() for target in targets]
    for target, part in zip(targets, vec[: sum(sizes)].split(sizes), strict=True):
        target.data = part.view(target.shape)
