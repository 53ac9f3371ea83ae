"""The switch of `torch.backends.mha`.

We have no separate fast path, but show what PyTorch's does: `TransformerEncoder` gives zeros at padded places, and
`MultiheadAttention` a row-major output.
"""

import tinytensor as tt
from tinytensor.nn._module.module import Module

_enabled = True


def get_fastpath_enabled() -> bool:
    """Whether it is on, as it is at first."""
    return _enabled


def set_fastpath_enabled(value: bool) -> None:
    """Turn it on or off, for every thread."""
    global _enabled
    _enabled = value


def is_open_to(layer: Module) -> bool:
    """Whether it is on, and PyTorch would track no gradient of the layer's."""
    return _enabled and not (tt.is_grad_enabled() and any(each.requires_grad for each in layer.parameters()))
