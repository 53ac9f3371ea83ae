"""The functions of `tinytensor` that a layer calls where PyTorch's calls `torch.empty` or the like.

Under `compat`, a patch of `torch.empty` is put here. In `tinytensor` itself it would also reach our composite
operations, whose counterparts in PyTorch are C++ and see no patches.
"""

from collections.abc import Callable
from typing import Any

import tinytensor as tt


def _looked_up_late(name: str) -> Callable[..., Any]:
    return lambda *args, **keywords: getattr(tt, name)(*args, **keywords)


empty = _looked_up_late("empty")
empty_like = _looked_up_late("empty_like")
full = _looked_up_late("full")
ones = _looked_up_late("ones")
sigmoid = _looked_up_late("sigmoid")
tanh = _looked_up_late("tanh")
tensor = _looked_up_late("tensor")
triu = _looked_up_late("triu")
zeros = _looked_up_late("zeros")
