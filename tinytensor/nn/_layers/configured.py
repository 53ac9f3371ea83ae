"""The base of the layers, whose constructors' arguments become their attributes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, ClassVar, TypeAlias

import tinytensor as tt
from tinytensor.nn import functional as F
from tinytensor.nn._layers.module import Module

Device: TypeAlias = tt.device | str | None
DType: TypeAlias = tt.dtype | None
Sizes: TypeAlias = int | Iterable[int]

_NOT_SETTINGS = "self", "__class__", "device", "dtype", "bias", "_weight", "_freeze"


def _ntuple(count: int, name: str = "") -> Callable[[Any], tuple[Any, ...]]:
    return lambda sizes: tuple(sizes) if isinstance(sizes, Iterable) else (sizes,) * count


def init_names(cls: type) -> list[str]:
    code = vars(cls)["__init__"].__code__
    return [name for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if name not in _NOT_SETTINGS]


class Layer(Module):
    """`_shown` is the format of `extra_repr`, in the layer's attributes."""

    _shown: ClassVar[str] = ""

    def _configure(self, arguments: dict[str, Any], **changes: Any) -> None:
        """A constructor calls this in place of `super().__init__`, with its `locals()`."""
        super().__init__()
        for name, value in (arguments | changes).items():
            if name not in _NOT_SETTINGS:
                setattr(self, name, value)

    def extra_repr(self) -> str:
        values = {name: member is not None for name, member in self._parameters.items()} | vars(self)
        shown = [self._shown.format_map(values), "inplace=True" * bool(values.get("inplace"))]
        return ", ".join(filter(None, shown[: 1 if "inplace" in self._shown else 2]))


class Stateless(Layer):
    """A layer that calls a function of `nn.functional` on its inputs, with its settings as the keywords.

    `class Softmax(Stateless, function="softmax", shown="dim={dim}")`. A family gives the names with `{}` for the rank.
    """

    _function: ClassVar[str] = ""
    _settings: ClassVar[list[str]] = []
    _rank: ClassVar[int] = 0

    def __init_subclass__(cls, function: str = "", shown: str | None = None, rank: int = 0, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if function:
            cls._function, cls._settings = function, init_names(cls) if "__init__" in vars(cls) else cls._settings
        if rank:
            cls._function, cls._rank = cls._function.format(rank), rank
        if shown is not None:
            cls._shown = ", ".join(f"{name}={{{name}}}" for name in cls._settings) if shown == "all" else shown
        if function or rank:
            cls.__doc__ = cls.__doc__ or f"`functional.{cls._function}` as a layer."

    def forward(self, input: Any) -> Any:
        return self._call(input)

    def _call(self, *inputs: Any, **keywords: Any) -> Any:
        for name in self._settings:
            keywords[name] = getattr(self, name)
        return getattr(F, self._function)(*inputs, **keywords)
