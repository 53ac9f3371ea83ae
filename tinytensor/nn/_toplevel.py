"""`tinytensor`'s functions, for a layer to call where PyTorch's calls `torch.empty` or the like.

Under `compat`, a patch of `torch.empty` is put here. In `tinytensor` itself it would also reach our composite
operations, whose counterparts in PyTorch are C++ and see no patches.
"""

from typing import Any

import tinytensor as tt


def __getattr__(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(tt, name)
