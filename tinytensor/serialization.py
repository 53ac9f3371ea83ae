"""Let `load` build classes, and call functions, that you trust."""

from tinytensor._ops.exports import claim as _claim
from tinytensor._serialization.api import (
    add_safe_globals,
    clear_safe_globals,
    get_safe_globals,
    get_unsafe_globals_in_checkpoint,
    safe_globals,
)

__all__ = [
    "add_safe_globals", "clear_safe_globals", "get_safe_globals", "get_unsafe_globals_in_checkpoint", "safe_globals",
]

_claim(globals())
