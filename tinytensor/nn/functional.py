"""Stateless functions from `torch.nn.functional`."""

from tinytensor._engine.homes import publish_all as _publish_all
from tinytensor._ops.products import linear
from tinytensor.nn._functional import (
    cosine_similarity, embedding, gelu, layer_norm, log_softmax, normalize, one_hot, relu, silu, softmax,
)
from tinytensor.nn._padding import pad

__all__ = [
    "cosine_similarity", "embedding", "gelu", "layer_norm", "linear", "log_softmax", "normalize", "one_hot", "pad",
    "relu", "silu", "softmax",
]
_publish_all(globals())
