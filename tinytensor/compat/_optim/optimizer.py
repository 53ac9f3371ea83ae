"""The base of every optimiser: its groups of parameters, and their state."""

from __future__ import annotations

import warnings
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any

import tinytensor as tt
from tinytensor.compat._absent import refuse
from tinytensor.nn._module.hooks import Hook, RemovableHandle, add_hook

__all__ = ["Optimizer"]

_HOOKS = [f"_optimizer_{event}_{when}_hooks" for event in ("step", "state_dict", "load_state_dict")
          for when in ("pre", "post")]


class _RequiredParameter:
    """As a default, it makes each group give its own value."""


required = _RequiredParameter()


def _registrar(table: str) -> Callable[..., RemovableHandle]:
    def register(self: Optimizer, hook: Hook, prepend: bool = False) -> RemovableHandle:
        if "_step_" in table:  # a library's own `step` would run without the hook
            vars(self)["step"] = lambda *args, **keywords: refuse("torch.optim.Optimizer.step with hooks")
        return add_hook(getattr(self, table), hook, prepend=prepend)

    return register


def _as_state_of(parameter: tt.Tensor, group: dict[str, Any], value: Any, key: object = None) -> Any:
    """Tensors take the parameter's dtype, but for the count of steps."""
    if isinstance(value, dict):
        return {key: _as_state_of(parameter, group, item, key) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_as_state_of(parameter, group, item) for item in value)
    if not isinstance(value, tt.Tensor):
        return value
    if key == "step":
        return value.to(parameter.device, tt.float32) if group.get("fused") or group.get("capturable") else value
    return value.to(parameter.device, parameter.dtype if parameter.is_floating_point() else value.dtype)


class Optimizer:
    __module__ = "torch.optim.optimizer"

    def __init__(self, params: Iterable[Any], defaults: dict[str, Any]) -> None:
        if isinstance(params, tt.Tensor):
            raise TypeError("params must be an iterable of tensors or of dicts, not one tensor")
        vars(self).update({table: OrderedDict() for table in _HOOKS})
        self.defaults = defaults
        self.state: dict[Any, Any] = defaultdict(dict)
        self.param_groups: list[dict[str, Any]] = []
        if not (given := list(params)):
            raise ValueError("the optimizer got an empty parameter list")
        for group in given if isinstance(given[0], dict) else [{"params": given}]:
            self.add_param_group(group)

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        if not isinstance(param_group, dict) or isinstance(param_group["params"], set):
            raise TypeError("a parameter group must be a dict, whose params are in an order")
        given = [param_group["params"]] if isinstance(param_group["params"], tt.Tensor) else [*param_group["params"]]
        names = [each[0] for each in given if isinstance(each, tuple)]
        tensors = [each[1] if isinstance(each, tuple) else each for each in given]
        is_named = bool(names) or "param_names" in param_group
        if 0 < len(names) < len(given) or any(is_named != ("param_names" in group) for group in self.param_groups):
            raise ValueError("all the parameters must have names, or none")
        if others := [type(each).__name__ for each in tensors if not isinstance(each, tt.Tensor)]:
            raise TypeError(f"a parameter must be a Tensor, not {others[0]}")
        if missing := [name for name, value in (self.defaults | param_group).items() if value is required]:
            raise ValueError(f"the parameter group needs a value for {missing[0]}")
        if any(set(tensors) & set(group["params"]) for group in self.param_groups):
            raise ValueError("some parameters appear in more than one parameter group")
        if len(set(tensors)) < len(tensors):
            warnings.warn("a parameter group has duplicate parameters", stacklevel=3)
        param_group.update(self.defaults | param_group | ({"param_names": names} if names else {}), params=tensors)
        self.param_groups.append(param_group)

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        refuse(f"torch.optim.{type(self).__name__}.step")

    def zero_grad(self, set_to_none: bool = True) -> None:
        """There are no gradients to clear."""

    def state_dict(self) -> dict[str, Any]:
        for hook in vars(self)["_optimizer_state_dict_pre_hooks"].values():
            hook(self)
        numbers: dict[tt.Tensor, int] = {}
        groups: list[dict[str, Any]] = []
        for group in self.param_groups:
            start = sum(len(each["params"]) for each in groups)
            numbers = {parameter: i for i, parameter in enumerate(group["params"], start)} | numbers
            groups.append(group | {"params": [numbers[parameter] for parameter in group["params"]]})
        state = {numbers[key] if isinstance(key, tt.Tensor) else key: value for key, value in self.state.items()}
        return self._after_hooks_("_optimizer_state_dict_post_hooks", {"state": state, "param_groups": groups})

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        state_dict = self._after_hooks_("_optimizer_load_state_dict_pre_hooks", state_dict.copy())
        groups = deepcopy(state_dict["param_groups"])
        given, own = ([len(group["params"]) for group in each] for each in (groups, self.param_groups))
        if given != own:
            raise ValueError(f"the state has parameter groups of sizes {given}, and the optimizer {own}")
        state = defaultdict(dict, state_dict["state"])
        for group, old in zip(groups, self.param_groups, strict=True):
            for number, parameter in zip(group["params"], old["params"], strict=True):
                if number in state:
                    state[parameter] = _as_state_of(parameter, group, state.pop(number))
            group["params"] = old["params"]
            if "param_names" in old:
                group.setdefault("param_names", old["param_names"])
        self.__setstate__({"state": state, "param_groups": groups})
        for hook in vars(self)["_optimizer_load_state_dict_post_hooks"].values():
            hook(self)

    def _after_hooks_(self, table: str, state_dict: dict[str, Any]) -> dict[str, Any]:
        for hook in getattr(self, table).values():
            if (replacement := hook(self, state_dict)) is not None:
                state_dict = replacement
        return state_dict

    def __getstate__(self) -> dict[str, Any]:
        return {"defaults": self.defaults, "state": self.state, "param_groups": self.param_groups}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({table: OrderedDict() for table in _HOOKS} | vars(self) | state)
        self.defaults.setdefault("differentiable", False)

    def __repr__(self) -> str:
        lines = [f"{type(self).__name__} ("]
        for i, group in enumerate(self.param_groups):
            lines.append(f"\nParameter Group {i}\n")
            lines += [f"    {key}: {group[key]}\n" for key in sorted(group) if key != "params"]
        return "".join(lines) + ")"


for _table in _HOOKS:
    setattr(Optimizer, _table.replace("_optimizer", "register").removesuffix("s"), _registrar(_table))
