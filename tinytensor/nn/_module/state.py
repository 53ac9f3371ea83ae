"""How a module's tensors go into a state dict, and come back from one."""

from __future__ import annotations

import warnings
from collections import OrderedDict
from collections.abc import Mapping
from typing import Any, NamedTuple
from weakref import ref

from tinytensor import Tensor, weight_format
from tinytensor.nn._module.hooks import Hook, RemovableHandle, add_hook
from tinytensor.nn._module.parameter import Parameter, is_lazy

_EXTRA_STATE_KEY_SUFFIX = "_extra_state"


class _IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not (self.missing_keys or self.unexpected_keys):
            return "<All keys matched successfully>"
        return f"_IncompatibleKeys(missing_keys={self.missing_keys}, unexpected_keys={self.unexpected_keys})"


class _WrappedHook:
    """A hook that may not want the module. It pickles as PyTorch's does, which holds its module."""

    def __init__(self, hook: Hook, module: Stateful | None = None) -> None:
        self.hook, self.module = hook, None if module is None else ref(module)

    def __call__(self, module: object, *args: Any) -> Any:
        return self.hook(*args) if self.module is None else self.hook(module, *args)

    def __getstate__(self) -> dict[str, Any]:
        return {"hook": self.hook, "with_module": self.module is not None, "module": self.module and self.module()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        _WrappedHook.__init__(self, state["hook"], state.get("module"))


def _saved_tensors(module: Stateful) -> dict[str, Tensor]:
    buffers = {name: each for name, each in module._buffers.items() if name not in module._non_persistent_buffers_set}
    return {name: tensor for name, tensor in {**module._parameters, **buffers}.items() if tensor is not None}


def _load_tensor(module: Stateful, name: str, own: Tensor, key: str, given: Any, assign: bool) -> str | None:
    """What was wrong, if anything."""
    if not isinstance(given, Tensor):
        return f"expected a tensor for {key}, got {type(given).__name__}"
    if is_lazy(own) and is_lazy(given):
        return None
    if own.ndim == 0 and given.shape == (1,):  # from before tensors could be 0-d
        given = given[0]
    if given.shape != own.shape:
        return f"size mismatch for {key}: the state has {tuple(given.shape)}, and the model {tuple(own.shape)}"
    try:
        if assign and isinstance(own, Parameter) and isinstance(given, Parameter):
            setattr(module, name, given.requires_grad_(own.requires_grad))
        elif assign:
            setattr(module, name, Parameter(given, own.requires_grad) if isinstance(own, Parameter) else given)
        elif own.is_meta and not given.is_meta:
            warnings.warn(f"{key} is a meta tensor, and keeps no values; pass assign=True", stacklevel=2)
        else:
            own.copy_(given)
    except Exception as error:
        return f"cannot load {key}: {error}"
    return None


def _refuse_frozen(module: Stateful, state: Mapping[str, Any], prefix: str = "") -> None:
    """Before anything is copied, or the model would keep its old weights beside new biases."""
    if vars(module).get("_replaces_frozen"):  # as a layer does after `quantize_dynamic`
        return
    for name, parameter in module._parameters.items():
        if prefix + name in state and parameter is not None and not is_lazy(parameter) and weight_format(parameter):
            raise RuntimeError(
                f"load_state_dict: {prefix}{name} is frozen, and cannot be written. Load before freeze() or "
                "quantize(), or pass assign=True"
            )
    for name, child in module._modules.items():
        if child is not None:
            _refuse_frozen(child, state, f"{prefix}{name}.")


class Stateful:
    """A part of `Module`. Subclasses in other libraries override the private methods too."""

    _version = 1
    _parameters: dict[str, Parameter | None]
    _buffers: dict[str, Tensor | None]
    _modules: dict[str, Any]
    _non_persistent_buffers_set: set[str]
    _state_dict_pre_hooks: dict[int, Hook]
    _state_dict_hooks: dict[int, Hook]
    _load_state_dict_pre_hooks: dict[int, Hook]
    _load_state_dict_post_hooks: dict[int, Hook]

    def get_extra_state(self) -> Any:
        """Override this and `set_extra_state` to put any other object into the state dict."""
        raise RuntimeError(f"{type(self).__name__} has no extra state")

    def set_extra_state(self, state: Any) -> None:
        """Take back what `get_extra_state` gave."""
        raise RuntimeError(f"{type(self).__name__} has no extra state")

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        for name, tensor in _saved_tensors(self).items():
            destination[prefix + name] = tensor if keep_vars or is_lazy(tensor) else tensor.detach()
        if type(self).get_extra_state is not Stateful.get_extra_state:
            destination[prefix + _EXTRA_STATE_KEY_SUFFIX] = self.get_extra_state()

    def state_dict(self, destination: Any = None, prefix: str = "", keep_vars: bool = False) -> dict[str, Any]:
        """Views of the parameters and persistent buffers, its children's included, by their dotted names.

        >>> list(tt.nn.Sequential(tt.nn.Linear(2, 3)).state_dict())
        ['0.weight', '0.bias']
        """
        state: Any = destination
        if state is None:
            state = OrderedDict()
            state._metadata = OrderedDict()
        metadata = {"version": self._version}
        if hasattr(state, "_metadata"):
            state._metadata[prefix[:-1]] = metadata
        for hook in self._state_dict_pre_hooks.values():
            hook(self, prefix, keep_vars)
        self._save_to_state_dict(state, prefix, keep_vars)
        for name, child in self._modules.items():
            if child is not None:
                child.state_dict(destination=state, prefix=f"{prefix}{name}.", keep_vars=keep_vars)
        for hook in self._state_dict_hooks.values():
            replacement = hook(self, state, prefix, metadata)
            state = state if replacement is None else replacement
        return state  # type: ignore[no-any-return]

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, local_metadata: dict[str, Any], strict: bool,
        missing_keys: list[str], unexpected_keys: list[str], error_msgs: list[str],
    ) -> None:
        for hook in self._load_state_dict_pre_hooks.values():
            hook(self, state_dict, prefix, local_metadata, strict, missing_keys, unexpected_keys, error_msgs)
        tensors = _saved_tensors(self)
        names = [*tensors]
        if type(self).set_extra_state is not Stateful.set_extra_state:
            names.append(_EXTRA_STATE_KEY_SUFFIX)
        assign = local_metadata.get("assign_to_params_buffers", False)
        for name in names:
            key = prefix + name
            if key not in state_dict:
                if strict:
                    missing_keys.append(key)
            elif name not in tensors:
                self.set_extra_state(state_dict[key])
            elif fault := _load_tensor(self, name, tensors[name], key, state_dict[key], assign):
                error_msgs.append(fault)
        if strict:
            for key in state_dict:
                name, dot, _ = key.removeprefix(prefix).partition(".")
                if key.startswith(prefix) and name not in (self._modules if dot else names):
                    unexpected_keys.append(key)

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> _IncompatibleKeys:
        """Copy the values in, or with `assign`, take the given tensors themselves.

        A wrong shape raises, and with `strict` so does a missing or an extra key. The rest has been loaded by then.

        >>> tt.nn.Linear(2, 1).load_state_dict({"weight": tt.ones(1, 2)}, strict=False).missing_keys
        ['bias']
        """
        if not isinstance(state_dict, Mapping):
            raise TypeError(f"load_state_dict: expected a mapping, not {type(state_dict).__name__}")
        if not assign:
            _refuse_frozen(self, state_dict)
        keys, metadata = _IncompatibleKeys([], []), getattr(state_dict, "_metadata", None) or {}
        faults: list[str] = []

        def load(module: Stateful, state: dict[str, Any], prefix: str) -> None:
            local = {**metadata.get(prefix[:-1], {}), "assign_to_params_buffers": assign}
            module._load_from_state_dict(state, prefix, local, True, *keys, faults)
            for name, child in module._modules.items():
                if child is not None:
                    start = f"{prefix}{name}."
                    load(child, {key: value for key, value in state.items() if key.startswith(start)}, start)
            for hook in module._load_state_dict_post_hooks.values():
                hook(module, keys)

        copied: Any = OrderedDict(state_dict)
        if metadata:
            copied._metadata = metadata
        load(self, copied, "")
        for kind, names in ("Unexpected", keys.unexpected_keys), ("Missing", keys.missing_keys):
            if strict and names:
                faults.insert(0, f"{kind} key(s) in state_dict: {', '.join(map(repr, names))}")
        if faults:
            raise RuntimeError("\n\t".join([f"the state does not fit this {type(self).__name__}:", *faults]))
        return keys

    def register_state_dict_pre_hook(self, hook: Hook) -> RemovableHandle:
        """Call `hook(module, prefix, keep_vars)` before the module's state is gathered."""
        return add_hook(self._state_dict_pre_hooks, hook)

    def register_state_dict_post_hook(self, hook: Hook) -> RemovableHandle:
        """Call `hook(module, state_dict, prefix, local_metadata)` afterwards. It may edit the dict."""
        return add_hook(self._state_dict_hooks, hook)

    _register_state_dict_hook = register_state_dict_post_hook

    def register_load_state_dict_pre_hook(self, hook: Hook) -> RemovableHandle:
        """Call `hook(module, state_dict, prefix, local_metadata, strict, missing, unexpected, errors)` first."""
        return self._register_load_state_dict_pre_hook(hook, with_module=True)

    def _register_load_state_dict_pre_hook(self, hook: Hook, with_module: bool = False) -> RemovableHandle:
        return add_hook(self._load_state_dict_pre_hooks, _WrappedHook(hook, self if with_module else None))

    def register_load_state_dict_post_hook(self, hook: Hook) -> RemovableHandle:
        """Call `hook(module, incompatible_keys)` once the module and its children are loaded."""
        return add_hook(self._load_state_dict_post_hooks, hook)
