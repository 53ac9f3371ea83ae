"""What every subclass with a `__torch_function__` takes from PyTorch's private module of this name."""

from tinytensor._dispatch.overrides import DisableTorchFunction, DisableTorchFunctionSubclass
from tinytensor._dispatch.overrides import are_subclasses_enabled as _is_torch_function_enabled
from tinytensor._dispatch.overrides import disabled_handler as _disabled_torch_function_impl

__all__ = [
    "DisableTorchFunction", "DisableTorchFunctionSubclass", "_disabled_torch_function_impl",
    "_is_torch_function_enabled",
]
