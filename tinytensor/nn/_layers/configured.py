"""The base of the layers, whose constructors' arguments become their attributes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, ClassVar, TypeAlias

import tinytensor as tt
from tinytensor.nn import functional as F
from tinytensor.nn._module.module import Module

Device: TypeAlias = tt.device | str | None
DType: TypeAlias = tt.dtype | None
Sizes: TypeAlias = int | Iterable[int]

_NOT_SETTINGS = "self", "__class__", "device", "dtype", "bias", "add_bias_kv", "_weight", "_freeze"


def _ntuple(n: int, name: str = "parse") -> Callable[[Any], tuple[Any, ...]]:
    def parse(x: Any) -> tuple[Any, ...]:
        return tuple(x) if isinstance(x, Iterable) else (x,) * n

    parse.__name__ = name
    return parse


def init_names(cls: type) -> list[str]:
    code = vars(cls)["__init__"].__code__
    return [name for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if name not in _NOT_SETTINGS]


class _Settings:
    """A layer's attributes, for `str.format_map`. "bias" says whether it has one."""

    def __init__(self, layer: Module) -> None:
        self.layer = layer

    def __getitem__(self, name: str) -> Any:
        value = getattr(self.layer, name)
        if name == "bias" and not isinstance(value, bool):
            return value is not None
        return value


def changed_settings(layer: Module, **defaults: object) -> list[str]:
    """For `extra_repr`: those that differ from these."""
    settings = _Settings(layer)
    return [f"{name}={settings[name]}" for name, default in defaults.items() if settings[name] != default]


class Layer(Module):
    """`_shown_` is the format of `extra_repr`, in the layer's attributes."""

    _shown_: ClassVar[str] = ""

    def _configure_(self, arguments: dict[str, Any], **changes: Any) -> None:
        """A constructor calls this in place of `super().__init__`, with its `locals()`."""
        super().__init__()
        for name, value in (arguments | changes).items():
            if name not in _NOT_SETTINGS:
                setattr(self, name, value)

    def extra_repr(self) -> str:
        shown = self._shown_.format_map(_Settings(self))
        if vars(self).get("inplace") and "inplace" not in self._shown_:
            return f"{shown}, inplace=True" if shown else "inplace=True"
        return shown


class Stateless(Layer):
    """A layer that calls a function of `nn.functional` on its input and then its settings, in their order.

    `class GLU(Stateless, function="glu", shown="dim={dim}")`. A family gives the names with `{}` for the rank.
    Where PyTorch's layer passes its settings otherwise, ours has its own `forward`, so that a patched function fits.
    """

    _function_: ClassVar[str] = ""
    _settings_: ClassVar[list[str]] = []
    _rank_: ClassVar[int] = 0

    def __init_subclass__(cls, function: str = "", shown: str | None = None, rank: int = 0, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if function:
            cls._function_ = function
            if "__init__" in vars(cls):
                cls._settings_ = init_names(cls)
        if rank:
            cls._function_, cls._rank_ = cls._function_.format(rank), rank
        if shown is not None:
            cls._shown_ = ", ".join(f"{name}={{{name}}}" for name in cls._settings_) if shown == "all" else shown
        if function or rank:
            cls.__doc__ = cls.__doc__ or f"`functional.{cls._function_}` as a layer."

    def forward(self, input: Any) -> Any:
        arguments = [input]
        for name in self._settings_:
            arguments.append(getattr(self, name))
        return getattr(F, self._function_)(*arguments)
