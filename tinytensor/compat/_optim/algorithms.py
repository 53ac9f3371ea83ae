"""PyTorch's optimisers. Without a step, they differ only in their settings, so each is a row of a table."""

from __future__ import annotations

from collections.abc import Callable
from inspect import signature
from typing import Any

import tinytensor as tt
from tinytensor.compat._optim.optimizer import Optimizer

_CONSTRUCTORS: dict[str, Callable[..., None]] = {
    "ASGD": lambda self, params, lr=0.01, lambd=1e-4, alpha=0.75, t0=1e6, weight_decay=0, foreach=None, maximize=False,
        differentiable=False, capturable=False: _configure(**locals()),
    "Adadelta": lambda self, params, lr=1.0, rho=0.9, eps=1e-6, weight_decay=0, foreach=None, *, capturable=False,
        maximize=False, differentiable=False: _configure(**locals()),
    "Adafactor": lambda self, params, lr=0.01, beta2_decay=-0.8, eps=(None, 1e-3), d=1.0, weight_decay=0.0, *,
        foreach=None, maximize=False: _configure(**locals()),
    "Adagrad": lambda self, params, lr=0.01, lr_decay=0, weight_decay=0, initial_accumulator_value=0, eps=1e-10,
        foreach=None, *, maximize=False, differentiable=False, fused=None: _configure(**locals()),
    "Adam": lambda self, params, lr=1e-3, betas=(0.9, 0.999), eps=1e-8, weight_decay=0, amsgrad=False, *, foreach=None,
        maximize=False, capturable=False, differentiable=False, fused=None,
        decoupled_weight_decay=False: _configure(**locals()),
    "AdamW": lambda self, params, lr=1e-3, betas=(0.9, 0.999), eps=1e-8, weight_decay=0.01, amsgrad=False, *,
        maximize=False, foreach=None, capturable=False, differentiable=False,
        fused=None: _configure(**locals(), decoupled_weight_decay=True),
    "Adamax": lambda self, params, lr=2e-3, betas=(0.9, 0.999), eps=1e-8, weight_decay=0, foreach=None, *,
        maximize=False, differentiable=False, capturable=False: _configure(**locals()),
    "LBFGS": lambda self, params, lr=1, max_iter=20, max_eval=None, tolerance_grad=1e-7, tolerance_change=1e-9,
        history_size=100, line_search_fn=None: _configure(**locals()),
    "Muon": lambda self, params, lr=1e-3, weight_decay=0.1, momentum=0.95, nesterov=True,
        ns_coefficients=(3.4445, -4.775, 2.0315), eps=1e-7, ns_steps=5, adjust_lr_fn=None: _configure(**locals()),
    "NAdam": lambda self, params, lr=2e-3, betas=(0.9, 0.999), eps=1e-8, weight_decay=0, momentum_decay=4e-3,
        decoupled_weight_decay=False, *, foreach=None, maximize=False, capturable=False,
        differentiable=False: _configure(**locals()),
    "RAdam": lambda self, params, lr=1e-3, betas=(0.9, 0.999), eps=1e-8, weight_decay=0, decoupled_weight_decay=False,
        *, foreach=None, maximize=False, capturable=False, differentiable=False: _configure(**locals()),
    "RMSprop": lambda self, params, lr=0.01, alpha=0.99, eps=1e-8, weight_decay=0, momentum=0, centered=False,
        capturable=False, foreach=None, maximize=False, differentiable=False: _configure(**locals()),
    "Rprop": lambda self, params, lr=0.01, etas=(0.5, 1.2), step_sizes=(1e-6, 50), *, capturable=False, foreach=None,
        maximize=False, differentiable=False: _configure(**locals()),
    "SGD": lambda self, params, lr=1e-3, momentum=0, dampening=0, weight_decay=0, nesterov=False, *, maximize=False,
        foreach=None, differentiable=False, fused=None: _configure(**locals()),
    "SparseAdam": lambda self, params, lr=1e-3, betas=(0.9, 0.999), eps=1e-8, maximize=False: _configure(**locals()),
}
__all__ = list(_CONSTRUCTORS)

# What a setting must be: for one optimiser, or else for all. None lets any value pass.
_RULES: dict[str, tuple[str, Callable[[Any], Any]] | None] = {
    **dict.fromkeys(["lr", "eps", "weight_decay", "momentum", "lr_decay", "momentum_decay", "RMSprop.alpha",
                     "initial_accumulator_value"], ("at least 0", lambda value: value >= 0)),
    **dict.fromkeys(["SparseAdam.lr", "SparseAdam.eps"], ("positive", lambda value: value > 0)),
    "rho": ("from 0 to 1", lambda rho: 0 <= rho <= 1),
    "betas": ("at least 0 and below 1", lambda betas: 0 <= betas[0] < 1 and 0 <= betas[1] < 1),
    "etas": ("one between 0 and 1, and one above", lambda etas: 0 < etas[0] < 1 < etas[1]),
    "beta2_decay": ("at most 0", lambda decay: decay <= 0),
    "d": ("at least 1", lambda d: d >= 1),
    "adjust_lr_fn": ("'original' or 'match_rms_adamw'", lambda name: name in (None, "original", "match_rms_adamw")),
    "Adafactor.eps": ("at least 0", lambda eps: (eps[0] is None or eps[0] >= 0) and eps[1] >= 0),
    "Muon.eps": None,
}
# Older releases saved groups without these, and counters as Python's numbers.
_LATER_SETTINGS = {"amsgrad", "capturable", "centered", "decoupled_weight_decay", "differentiable", "foreach", "fused",
                   "maximize", "momentum", "nesterov"}
_COUNTERS = {"step", "eta", "mu", "mu_product"}


def _counter(value: float, fused: bool | None) -> tt.Tensor:
    return tt.tensor(value, dtype=tt.float64 if tt.get_default_dtype() == tt.float64 and not fused else tt.float32)


def _check(name: str, settings: dict[str, Any]) -> None:
    if isinstance(settings["lr"], tt.Tensor) and settings["lr"].numel() != 1:
        raise ValueError(f"{name}: a tensor for lr must have one element")
    for key, value in settings.items():
        if (rule := _RULES.get(f"{name}.{key}", _RULES.get(key))) and not rule[1](value):
            raise ValueError(f"{name}: {key} must be {rule[0]}; got {value!r}")
    if name == "SGD" and settings["nesterov"] and (settings["momentum"] <= 0 or settings["dampening"] != 0):
        raise ValueError("SGD: nesterov needs a momentum, and no dampening")
    if name in ("Adam", "AdamW"):
        if not any(all(isinstance(beta, kind) for beta in settings["betas"][:2]) for kind in (float, tt.Tensor)):
            raise ValueError(f"{name}: betas must be two floats or two tensors")
        if settings["foreach"] and not settings["capturable"] and any(
            isinstance(each, tt.Tensor) for each in (settings["lr"], *settings["betas"])
        ):
            raise ValueError(f"{name}: with foreach, a tensor for lr or betas needs capturable")
    if settings.get("fused") and (settings["foreach"] or settings["differentiable"]):
        raise RuntimeError(f"{name}: fused rules out foreach and differentiable")


def _configure(self: _Algorithm, params: Any, **settings: Any) -> None:
    name = self._name_
    _check(name, settings)
    if name in ("Adam", "AdamW"):
        settings["betas"] = tuple(beta.squeeze() if isinstance(beta, tt.Tensor) else beta for beta in settings["betas"])
    if name == "LBFGS" and settings["max_eval"] is None:
        settings["max_eval"] = settings["max_iter"] * 5 // 4
    super(_Algorithm, self).__init__(params, settings)
    if name == "LBFGS" and len(self.param_groups) != 1:
        raise ValueError("LBFGS: takes only one parameter group")
    for group in self.param_groups:
        for parameter in group["params"]:
            if (name == "Muon" and parameter.ndim != 2) or (name == "SparseAdam" and parameter.is_complex()):
                raise ValueError(f"{name}: cannot take a parameter of {parameter.dtype} with {parameter.ndim} dims")
            if name == "Adagrad":
                first = settings["initial_accumulator_value"]
                total = tt.full_like(parameter, complex(first, first) if parameter.is_complex() else first)
                self.state[parameter] = {"step": _counter(0, group["fused"]), "sum": total}


class _Algorithm(Optimizer):
    _name_: str

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        settings = signature(_CONSTRUCTORS[self._name_]).parameters
        for group in self.param_groups:
            for key in _LATER_SETTINGS & settings.keys():
                group.setdefault(key, False if (self._name_, key) == ("SGD", "fused") else settings[key].default)
            if self._name_ == "AdamW":
                group["decoupled_weight_decay"] = True
            for own in (self.state.get(each, {}) for each in group["params"] if self._name_ != "SparseAdam"):
                own.update({key: _counter(own[key], group.get("fused")) for key in _COUNTERS & own.keys()
                            if not isinstance(own[key], tt.Tensor)})


for _name, _constructor in _CONSTRUCTORS.items():
    _constructor.__name__, _constructor.__qualname__ = "__init__", f"{_name}.__init__"
    _file = {"Adafactor": "", "Muon": "", "SparseAdam": ".sparse_adam"}.get(_name, f".{_name.lower()}")
    globals()[_name] = type(_name, (globals()["Adam"] if _name == "AdamW" else _Algorithm,),
                            {"__init__": _constructor, "__module__": f"torch.optim{_file}", "_name_": _name})
