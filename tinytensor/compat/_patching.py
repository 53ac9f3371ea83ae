"""Carries a patch of a module under `torch` to the module of ours in which the layers look that name up."""

from __future__ import annotations

from importlib import import_module
from types import ModuleType
from typing import Any

import tinytensor as tt
from tinytensor.compat._names import NAMES

# Under `tinytensor.nn`
_TARGETS = {
    "torch": ["_toplevel"],
    "torch.nn.functional": ["functional"],
    "torch.nn.init": ["init"],
    "torch.nn.modules.activation": ["_layers.activations", "_layers.attention"],
    "torch.nn.modules.batchnorm": ["_layers.norms"],
    "torch.nn.modules.conv": ["_layers.convolution"],
    "torch.nn.modules.instancenorm": ["_layers.norms"],
    "torch.nn.modules.linear": ["_layers.linear"],
    "torch.nn.modules.loss": ["_layers.losses"],
    "torch.nn.modules.module": ["_module.module", "_module.hooks"],
    "torch.nn.modules.normalization": ["_layers.norms"],
    "torch.nn.modules.rnn": ["_layers.recurrent"],
    "torch.nn.modules.sparse": ["_layers.embedding"],
    "torch.nn.modules.transformer": ["_layers.transformer"],
}

# Our files divide the layers otherwise than PyTorch's, so replacing one of these in a file would reach the wrong ones.
_SHARED = {"F": "torch.nn.functional", "init": "torch.nn.init", "torch": "torch", "Parameter": "torch.nn.Parameter"}

# PyTorch's `nn.functional` hands its work to these functions of `torch`. Ours does the work itself, and sees no patch.
_BEHIND_FUNCTIONAL = {
    "batch_norm", "celu", "celu_", "embedding", "group_norm", "instance_norm", "layer_norm", "max_pool1d",
    "max_pool1d_with_indices", "max_pool2d", "max_pool3d", "relu", "relu_", "rms_norm", "rrelu", "rrelu_", "selu",
    "selu_",
}

_originals: dict[tuple[ModuleType, str], Any] = {}


def import_patchable() -> None:
    """Libraries patch those that they find in `sys.modules`, where `import torch` puts all of them."""
    for module in _TARGETS:
        import_module(module)


def holders(module: str, name: str) -> list[ModuleType]:
    """Our modules that have this name of that module under `torch`."""
    if name.startswith("__"):  # the import system's
        return []
    targets = [import_module(f"tinytensor.nn.{target}") for target in _TARGETS.get(module, [])]
    return [target for target in targets if hasattr(target, name)]


def patch(module: str, name: str, value: Any) -> None:
    if module == "torch" and name in _BEHIND_FUNCTIONAL:
        original, remedy = NAMES.get(f"torch.{name}") or getattr(tt, name), f"torch.nn.functional.{name.rstrip('_')}"
        if value is not original:
            raise NotImplementedError(f"a patch of torch.{name} would not reach tinytensor's layers; patch {remedy}")
    if module.startswith("torch.nn.modules.") and name in _SHARED:
        if any(getattr(holder, name) is value for holder in holders(module, name)):
            return
        raise NotImplementedError(f"{module}.{name} cannot be replaced in tinytensor; patch members of {_SHARED[name]}")
    for holder in holders(module, name):
        _originals.setdefault((holder, name), getattr(holder, name))
        setattr(holder, name, value)


def unpatch(module: str, name: str) -> None:
    """`mock.patch` ends by deleting a name that was not in the module's dict when it began."""
    for holder in holders(module, name):
        if (holder, name) in _originals:
            setattr(holder, name, _originals.pop((holder, name)))
