"""The names that only PyTorch's plain pickles reach, as `pickle`, joblib and cloudpickle write them."""

import io
from functools import cache
from typing import Any

import tinytensor as tt
from tinytensor._core.forks import fork_guard
from tinytensor._serialization.pytorch.counterparts import OTHERS, counterpart, public_name


def _load_from_bytes(data: bytes) -> Any:
    """Such a pickle holds each storage as a file of its own."""
    return tt.load(io.BytesIO(data), weights_only=True)


@cache
def _functions() -> dict[str, Any]:
    with fork_guard:
        from tinytensor._serialization.pytorch.rebuilding import Rebuilder

    rebuilder = Rebuilder(lambda action: action(), is_trusted=True)
    return {**rebuilder.functions, "torch.storage._load_from_bytes": _load_from_bytes}


def find(module: str, name: str) -> Any:
    """None for any other name."""
    full_name = f"{module}.{name}"
    if full_name in OTHERS or public_name(full_name) != full_name:
        if (found := counterpart(module, name)) is not None:
            return found
    return _functions().get(full_name) if name.startswith(("_rebuild", "_get_layout", "_load_from")) else None
