"""The schedulers of the learning rate. Each constructor takes a first step, and that is the only one there is."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from math import cos, floor, inf, pi
from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeAlias

import tinytensor as tt
from tinytensor.compat._absent import refuse
from tinytensor.compat._optim.optimizer import Optimizer

Rates: TypeAlias = float | Sequence[float]
Schedule: TypeAlias = Callable[[Any], float]


def _require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def _copied(value: Any) -> Any:
    return value.clone() if isinstance(value, tt.Tensor) else value


def _function_state(function: Any) -> Any:
    return None if function is None or isinstance(function, FunctionType) else dict(vars(function))


class LRScheduler:
    _is_initial = _get_lr_called_within_step = False
    optimizer: Optimizer
    last_epoch: int

    if TYPE_CHECKING:
        def __getattr__(self, setting: str) -> Any: ...

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        self._keep_({"optimizer": optimizer, "last_epoch": last_epoch})
        for i, group in enumerate(optimizer.param_groups):
            if last_epoch != -1 and "initial_lr" not in group:
                raise KeyError(f"param_groups[{i}] needs an 'initial_lr' to resume from a last_epoch")
            group.setdefault("initial_lr", _copied(group["lr"]))
        self.base_lrs = self._values_("initial_lr")
        self._initial_step()

    def _keep_(self, arguments: dict[str, Any], *omitted: str) -> None:
        """The constructor's `locals()` become attributes."""
        if not isinstance(arguments["optimizer"], Optimizer):
            raise TypeError(f"{type(arguments['optimizer']).__name__} is not an Optimizer")
        vars(self).update({name: arguments[name] for name in arguments if name not in ("self", "__class__", *omitted)})

    def _values_(self, key: str) -> list[Any]:
        return [_copied(group[key]) for group in self.optimizer.param_groups]

    def _for_each_group_(self, name: str, given: Any) -> list[Any]:
        count = len(self.optimizer.param_groups)
        values = given if isinstance(given, (list, tuple)) else [given] * count
        _require(len(values) == count, f"{name} must have a value for each of {count} groups; got {len(values)}")
        return [_copied(value) for value in values]

    def _set_(self, key: str, values: Iterable[Any]) -> None:
        for group, value in zip(self.optimizer.param_groups, values, strict=True):
            if key == "lr" and isinstance(group[key], tt.Tensor):
                group[key].fill_(float(value))
            else:
                group[key] = value

    def _initial_step(self) -> None:
        self._step_count, self._is_initial = 0, True
        try:
            self.step()
        finally:
            self._is_initial = False

    def _require_initial_(self, method: str) -> None:
        if not self._is_initial:
            refuse(f"torch.optim.lr_scheduler.{type(self).__name__}.{method}")

    def step(self, epoch: Any = None) -> None:
        self._require_initial_("step")
        self._step_count += 1
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        self._get_lr_called_within_step = True
        self._set_("lr", self.get_lr())
        self._get_lr_called_within_step, self._last_lr = False, self._values_("lr")

    def get_lr(self) -> list[Any]:
        raise NotImplementedError(f"{type(self).__name__} must define get_lr")

    def get_last_lr(self) -> list[Any]:
        return self._last_lr

    def state_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "optimizer"}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        vars(self).update(state_dict)


class _LRScheduler(LRScheduler): ...


class _Scaling(LRScheduler):
    """Each step multiplies the rates by a factor."""

    def _first_factor_(self) -> float:
        return 1

    def get_lr(self) -> list[Any]:
        self._require_initial_("get_lr")  # later it gives the next step's rates
        return [rate * self._first_factor_() for rate in self._values_("lr")]

    def _start_(self, arguments: dict[str, Any]) -> None:
        self._keep_(arguments)
        super().__init__(self.optimizer, self.last_epoch)


class StepLR(_Scaling):
    def __init__(self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1) -> None:
        self._start_(locals())

    def _first_factor_(self) -> Any:
        return self.gamma if self.last_epoch and self.last_epoch % self.step_size == 0 else 1


class MultiStepLR(_Scaling):
    def __init__(self, optimizer: Optimizer, milestones: Any, gamma: float = 0.1, last_epoch: int = -1) -> None:
        self._start_(locals() | {"milestones": Counter(milestones)})

    def _first_factor_(self) -> Any:
        return self.gamma ** self.milestones[self.last_epoch]


class ConstantLR(_Scaling):
    def __init__(self, optimizer: Optimizer, factor: float = 1 / 3, total_iters: int = 5, last_epoch: int = -1) -> None:
        _require(0 <= factor <= 1, f"factor must be from 0 to 1; got {factor}")
        self._start_(locals())

    def _first_factor_(self) -> Any:
        return self.factor if self.last_epoch == 0 else 1 / self.factor if self.last_epoch == self.total_iters else 1


class LinearLR(_Scaling):
    def __init__(self, optimizer: Optimizer, start_factor: float = 1 / 3, end_factor: float = 1.0, total_iters: int = 5,
                 last_epoch: int = -1) -> None:
        _require(0 < start_factor <= 1 and 0 <= end_factor <= 1, "the factors must be from 0 to 1, and the first not 0")
        self._start_(locals())

    def _first_factor_(self) -> Any:
        return self.start_factor if self.last_epoch == 0 else 1


class ExponentialLR(_Scaling):
    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self._start_(locals())


class PolynomialLR(_Scaling):
    def __init__(self, optimizer: Optimizer, total_iters: int = 5, power: float = 1.0, last_epoch: int = -1) -> None:
        self._start_(locals())


class CosineAnnealingLR(_Scaling):
    def __init__(self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1) -> None:
        self._start_(locals())


class _OfFunctions(_Scaling):
    def __init__(self, optimizer: Optimizer, lr_lambda: Schedule | list[Schedule], last_epoch: int = -1) -> None:
        self._keep_(locals(), "lr_lambda")
        self.lr_lambdas = self._for_each_group_("lr_lambda", lr_lambda)
        if not all(map(callable, self.lr_lambdas)):
            raise TypeError("lr_lambda must be a function, or a list of them")
        super().__init__(optimizer, last_epoch)

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"lr_lambdas": [_function_state(each) for each in self.lr_lambdas]}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        for i, state in enumerate(state_dict["lr_lambdas"]):
            if state is not None:
                vars(self.lr_lambdas[i]).update(state)
        super().load_state_dict(state_dict | {"lr_lambdas": self.lr_lambdas})


class MultiplicativeLR(_OfFunctions): ...


class LambdaLR(_OfFunctions):
    def get_lr(self) -> list[Any]:
        return [rate * factor(self.last_epoch) for rate, factor in zip(self.base_lrs, self.lr_lambdas, strict=True)]


def _cosine(start: Any, end: Any, fraction: float) -> Any:
    return end + (start - end) / 2 * (cos(pi * fraction) + 1)


class CosineAnnealingWarmRestarts(LRScheduler):
    def __init__(self, optimizer: Optimizer, T_0: int, T_mult: int = 1, eta_min: float = 0.0,
                 last_epoch: int = -1) -> None:
        _require(all(isinstance(each, int) and each > 0 for each in (T_0, T_mult)) and isinstance(eta_min, int | float),
                 "T_0 and T_mult must be positive ints, and eta_min a number")
        self._keep_(locals())
        self.T_i, self.T_cur = T_0, last_epoch
        super().__init__(optimizer, last_epoch)

    def step(self, epoch: Any = None) -> None:
        self._require_initial_("step")
        self.T_cur = self.T_cur + 1 if self.last_epoch >= 0 else 0
        if self.T_cur >= self.T_i:
            self.T_cur, self.T_i = self.T_cur % self.T_i, self.T_i * self.T_mult
        super().step(max(self.last_epoch + 1, 0))
        self._step_count = 0  # PyTorch's counts none

    def get_lr(self) -> list[Any]:
        return [_cosine(rate, self.eta_min, self.T_cur / self.T_i) for rate in self.base_lrs]


class _Cyclic(LRScheduler):
    """It can move the momentum too, or the first of the `betas`."""

    def _start_momentum_(self, base_momentum: Rates, max_momentum: Rates) -> tuple[list[Any], list[Any]]:
        _require({"momentum", "betas"} & self.optimizer.defaults.keys(), "cycle_momentum needs a momentum or betas")
        self.use_beta1 = "betas" in self.optimizer.defaults
        lows = self._for_each_group_("base_momentum", base_momentum)
        highs = self._for_each_group_("max_momentum", max_momentum)
        if self.last_epoch == -1:
            self._set_("base_momentum", lows)
            self._set_("max_momentum", highs)
        return lows, highs

    def _set_momentum_(self, values: list[Any]) -> None:
        if self.use_beta1:
            self._set_("betas", [(new, *old[1:]) for new, old in zip(values, self._values_("betas"), strict=True)])
        else:
            self._set_("momentum", values)


class CyclicLR(_Cyclic):
    def __init__(
        self, optimizer: Optimizer, base_lr: Rates, max_lr: Rates, step_size_up: int = 2000,
        step_size_down: int | None = None, mode: str = "triangular", gamma: float = 1.0,
        scale_fn: Schedule | None = None, scale_mode: str = "cycle", cycle_momentum: bool = True,
        base_momentum: Rates = 0.8, max_momentum: Rates = 0.9, last_epoch: int = -1,
    ) -> None:
        self._keep_(locals(), "base_lr", "max_lr", "step_size_up", "step_size_down", "scale_fn", "base_momentum",
                    "max_momentum")
        _require(scale_fn or mode in ("triangular", "triangular2", "exp_range"), f"mode {mode!r} needs a scale_fn")
        base_lrs, self.max_lrs = self._for_each_group_("base_lr", base_lr), self._for_each_group_("max_lr", max_lr)
        self.total_size = float(step_size_up + (step_size_up if step_size_down is None else step_size_down))
        self.step_ratio, self._scale_fn_custom = step_size_up / self.total_size, scale_fn
        if scale_fn is None:
            self.scale_mode = "iterations" if mode == "exp_range" else "cycle"
        if cycle_momentum:
            self.base_momentums, self.max_momentums = self._start_momentum_(base_momentum, max_momentum)
        if last_epoch == -1:
            self._set_("lr", base_lrs)
        super().__init__(optimizer, last_epoch)
        self.base_lrs = base_lrs

    def scale_fn(self, x: float) -> Any:
        if self._scale_fn_custom is not None:
            return self._scale_fn_custom(x)
        return self.gamma**x if self.mode == "exp_range" else 0.5 ** (x - 1) if self.mode == "triangular2" else 1.0

    def get_lr(self) -> list[Any]:
        cycle = floor(1 + self.last_epoch / self.total_size)
        place = 1 + self.last_epoch / self.total_size - cycle
        height = place / self.step_ratio if place <= self.step_ratio else (place - 1) / (self.step_ratio - 1)
        height *= self.scale_fn(cycle if self.scale_mode == "cycle" else self.last_epoch)
        if self.cycle_momentum:
            ends = zip(self.base_momentums, self.max_momentums, strict=True)
            self._set_momentum_([high - (high - low) * height for low, high in ends])
        return [low + (high - low) * height for low, high in zip(self.base_lrs, self.max_lrs, strict=True)]

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"_scale_fn_custom": _function_state(self._scale_fn_custom)}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if state_dict["_scale_fn_custom"] is not None:
            vars(self._scale_fn_custom).update(state_dict["_scale_fn_custom"])
        super().load_state_dict(state_dict | {"_scale_fn_custom": self._scale_fn_custom})


class OneCycleLR(_Cyclic):
    def __init__(
        self, optimizer: Optimizer, max_lr: Rates, total_steps: int | None = None, epochs: int | None = None,
        steps_per_epoch: int | None = None, pct_start: float = 0.3, anneal_strategy: str = "cos",
        cycle_momentum: bool = True, base_momentum: Rates = 0.85, max_momentum: Rates = 0.95, div_factor: float = 25.0,
        final_div_factor: float = 1e4, three_phase: bool = False, last_epoch: int = -1,
    ) -> None:
        self._keep_({"optimizer": optimizer, "cycle_momentum": cycle_momentum, "last_epoch": last_epoch})
        counts: Any = (epochs, steps_per_epoch) if total_steps is None else (total_steps, 1)
        _require(all(isinstance(count, int) and count > 0 for count in counts),
                 "total_steps, or else epochs and steps_per_epoch, must be positive ints")
        _require(isinstance(pct_start, float) and 0 <= pct_start <= 1, "pct_start must be a float from 0 to 1")
        _require(anneal_strategy in ("cos", "linear"), "anneal_strategy must be 'cos' or 'linear'")
        self.total_steps, self._anneal_func_type = counts[0] * counts[1], anneal_strategy
        rise = pct_start * self.total_steps
        turns = [(0, "initial_lr", "max_momentum"), (rise - 1, "max_lr", "base_momentum"),
                 (2 * rise - 2, "initial_lr", "max_momentum"), (self.total_steps - 1, "min_lr", "max_momentum")]
        if not three_phase:
            del turns[2]
        self._schedule_phases: list[dict[str, Any]] = [
            {"end_step": end[0], "start_lr": start[1], "end_lr": end[1], "start_momentum": start[2],
             "end_momentum": end[2]} for start, end in pairwise(turns)
        ]
        max_lrs = self._for_each_group_("max_lr", max_lr)
        if cycle_momentum:
            self._start_momentum_(base_momentum, max_momentum)
        if last_epoch == -1:
            for group, rate in zip(optimizer.param_groups, max_lrs, strict=True):
                group.update(initial_lr=rate / div_factor, max_lr=rate, min_lr=rate / div_factor / final_div_factor)
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        _require(self.last_epoch <= self.total_steps, f"step {self.last_epoch} is beyond {self.total_steps}")
        start, (phase, *later) = 0.0, self._schedule_phases
        while later and self.last_epoch > phase["end_step"]:
            start, phase = phase["end_step"], later.pop(0)
        fraction = (self.last_epoch - start) / (phase["end_step"] - start)

        def annealed(what: str) -> list[Any]:
            ends = zip(self._values_(phase[f"start_{what}"]), self._values_(phase[f"end_{what}"]), strict=True)
            return [_cosine(a, b, fraction) if self._anneal_func_type == "cos" else a + (b - a) * fraction
                    for a, b in ends]

        if self.cycle_momentum:
            self._set_momentum_(annealed("momentum"))
        return annealed("lr")


class ReduceLROnPlateau(LRScheduler):
    def __init__(
        self, optimizer: Optimizer, mode: str = "min", factor: float = 0.1, patience: int = 10, threshold: float = 1e-4,
        threshold_mode: str = "rel", cooldown: int = 0, min_lr: Rates = 0, eps: float = 1e-8,
    ) -> None:
        self._keep_(locals(), "min_lr")
        _require(factor < 1, f"factor must be below 1; got {factor}")
        _require(mode in ("min", "max") and threshold_mode in ("rel", "abs"),
                 "mode must be 'min' or 'max', and threshold_mode 'rel' or 'abs'")
        self.min_lrs, self._last_lr = self._for_each_group_("min_lr", min_lr), self._values_("lr")
        self.default_min_lr = None if isinstance(min_lr, (list, tuple)) else min_lr
        self.best = self.mode_worse = inf if mode == "min" else -inf
        self.last_epoch = self.cooldown_counter = self.num_bad_epochs = 0

    def step(self, metrics: Any, epoch: Any = None) -> None:  # type: ignore[override]
        self._require_initial_("step")


class _Composed(LRScheduler):
    def _compose_(self, schedulers: Sequence[Any], optimizer: Optimizer | None) -> None:
        _require(schedulers, "at least one scheduler is needed")
        if not all(hasattr(each, "optimizer") for each in schedulers):
            raise TypeError("each scheduler must have an optimizer")
        self.optimizer, self._schedulers = optimizer or schedulers[0].optimizer, schedulers
        for each in schedulers:
            _require(each.optimizer is self.optimizer, "the schedulers must have the same optimizer")
            _require(not isinstance(each, ReduceLROnPlateau), "a ReduceLROnPlateau cannot be combined with others")
        self._last_lr = self._values_("lr")

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"_schedulers": [each.state_dict() for each in self._schedulers]}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        for i, state in enumerate(state_dict["_schedulers"]):
            self._schedulers[i].load_state_dict(state)
        super().load_state_dict(state_dict | {"_schedulers": self._schedulers})


class ChainedScheduler(_Composed):
    def __init__(self, schedulers: Sequence[LRScheduler], optimizer: Optimizer | None = None) -> None:
        self._compose_(schedulers, optimizer)


class SequentialLR(_Composed):
    def __init__(self, optimizer: Optimizer, schedulers: list[LRScheduler], milestones: list[int],
                 last_epoch: int = -1) -> None:
        """Each scheduler has taken its first step. Those are undone, and the one that is due takes its own again."""
        self._compose_(schedulers, optimizer)
        _require(len(milestones) == len(schedulers) - 1, "there must be a milestone between each two schedulers")
        self._milestones, self.last_epoch = milestones, last_epoch + 1
        self._set_("lr", self._values_("initial_lr"))
        self.recursive_undo()
        due = schedulers[bisect_right(milestones, 0)]
        if isinstance(due, _Composed):  # for those, PyTorch takes a further step
            refuse(f"torch.optim.lr_scheduler.SequentialLR that starts with a {type(due).__name__}")
        due._initial_step()
        self._last_lr = due.get_last_lr()

    def recursive_undo(self, sched: Any = None) -> None:
        for each in (sched or self)._schedulers:
            if hasattr(each, "_schedulers"):
                self.recursive_undo(each)
            else:
                each.last_epoch -= 1


__all__ = [name for name, cls in globals().items() if isinstance(cls, type) and issubclass(cls, LRScheduler)
           and not name.startswith("_")]
for _name in [*__all__, "_LRScheduler"]:
    globals()[_name].__module__ = "torch.optim.lr_scheduler"
