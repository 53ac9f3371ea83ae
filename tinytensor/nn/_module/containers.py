"""Modules that hold others, or parameters, as a list or a dict does."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from itertools import groupby
from operator import index as as_index
from typing import Any, Self

from tinytensor import Tensor
from tinytensor.nn._module.module import Module, check_member
from tinytensor.nn._module.parameter import Parameter


def _position(index: Any, length: int) -> int:
    if not -length <= (at := as_index(index)) < length:
        raise IndexError(f"index {at} is out of range for {length} items")
    return at % length


class _Listed(Module):
    __getitem__: Callable[..., Any]

    def __len__(self) -> int:
        return len(self._modules)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._modules.values())

    def __delitem__(self, index: int | slice) -> None:
        names = [*self._modules]
        deleted = names[index] if isinstance(index, slice) else [names[_position(index, len(names))]]
        for name in deleted:
            delattr(self, name)
        self._renumber_([*self._modules.values()])

    def _renumber_(self, modules: list[Module]) -> None:
        self._modules = OrderedDict((str(i), module) for i, module in enumerate(modules))

    def _add_each_(self, modules: Iterable[Module]) -> Self:
        for i, module in enumerate([*modules], len(self)):
            self.add_module(str(i), module)
        return self

    def append(self, module: Module) -> Self:
        """Add a module at the end."""
        return self._add_each_([module])

    def insert(self, index: int, module: Module) -> Self:
        """Add a module before `index`. Unless that is the end, number them all anew."""
        check_member(self, "_modules", "module", module)
        modules = [*self._modules.values()]
        if index >= len(modules):
            self._modules[str(len(modules))] = module
        else:
            modules.insert(index, module)
            self._renumber_(modules)
        return self

    def pop(self, key: int | slice) -> Any:
        """Remove and return an item."""
        item = self[key]
        del self[key]
        return item


class Sequential(_Listed):
    """Calls its modules in turn, each on the output of the last. An `OrderedDict` gives them names.

    >>> tt.nn.Sequential(tt.nn.Flatten(0), tt.nn.ReLU())(tt.tensor([[-1.], [2.]]))
    tensor([0., 2.])
    """

    def __init__(self, *args: Any) -> None:
        super().__init__()
        named = args[0].items() if len(args) == 1 and isinstance(args[0], OrderedDict) else enumerate(args)
        for name, module in named:
            self.add_module(str(name), module)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return type(self)(OrderedDict([*self._modules.items()][index]))
        return [*self._modules.values()][_position(index, len(self))]

    def __setitem__(self, index: int, module: Module) -> None:
        setattr(self, [*self._modules][_position(index, len(self))], module)

    def extend(self, modules: Iterable[Module]) -> Self:
        """Add each of these at the end."""
        for module in [*modules]:
            self.append(module)
        return self

    def __iadd__(self, other: Iterable[Module]) -> Self:
        return self._add_each_(other)

    def __add__(self, other: Iterable[Module]) -> Sequential:
        if not isinstance(other, Sequential):
            raise ValueError(f"only a Sequential can be added to one, not {type(other).__name__}")
        return Sequential(*self, *other)

    def __mul__(self, times: int) -> Sequential:
        if as_index(times) <= 0:
            raise ValueError(f"expected a positive number of repeats; got {times}")
        return Sequential(*[*self] * times)

    __rmul__ = __mul__

    def __imul__(self, times: int) -> Self:
        return self._add_each_([*self * times][len(self) :])

    def forward(self, input: Any) -> Any:
        for module in self:
            input = module(input)
        return input


class ModuleList(_Listed):
    """A list whose modules are children.

    >>> tt.nn.ModuleList(tt.nn.ReLU() for _ in range(3))
    ModuleList(
      (0-2): 3 x ReLU()
    )
    """

    def __init__(self, modules: Iterable[Module] | None = None) -> None:
        super().__init__()
        if modules is not None:
            self += modules

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return type(self)([*self._modules.values()][index])
        return self._modules[self._get_abs_string_index(index)]

    def __setitem__(self, index: int, module: Module) -> None:
        setattr(self, self._get_abs_string_index(index), module)

    def _get_abs_string_index(self, idx: int) -> str:
        return str(_position(idx, len(self)))

    def extend(self, modules: Iterable[Module]) -> Self:
        """Add each of these at the end."""
        return self._add_each_(modules)

    def __iadd__(self, other: Iterable[Module]) -> Self:
        return self.extend(other)

    def __add__(self, other: Iterable[Module]) -> ModuleList:
        return ModuleList([*self, *other])

    def _child_lines_(self) -> list[str]:
        lines = []
        for text, run in groupby(enumerate(map(repr, self)), lambda item: item[1]):
            first, *others = (i for i, _ in run)
            lines.append(f"({first}-{others[-1]}): {len(others) + 1} x {text}" if others else f"({first}): {text}")
        return lines


class _Keyed(Module):
    __getitem__: Callable[..., Any]
    __delitem__: Callable[..., None]

    def _keyed_(self) -> dict[str, Any]:
        """A dict with its keys."""
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self._keyed_())

    def __iter__(self) -> Iterator[str]:
        return iter(self._keyed_())

    def __contains__(self, key: object) -> bool:
        return key in self._keyed_()

    def keys(self) -> KeysView[str]:
        """As for a dict."""
        return self._keyed_().keys()

    def pop(self, key: str) -> Any:
        """Remove and return an item."""
        item = self[key]
        del self[key]
        return item


class ModuleDict(_Keyed):
    """A dict whose modules are children.

    >>> list(tt.nn.ModuleDict({"head": tt.nn.Linear(2, 3, bias=False)}).state_dict())
    ['head.weight']
    """

    def __init__(self, modules: Mapping[str, Module] | Iterable[tuple[str, Module]] | None = None) -> None:
        super().__init__()
        if modules is not None:
            self.update(modules)

    def _keyed_(self) -> dict[str, Any]:
        return self._modules

    def __getitem__(self, key: str) -> Any:
        return self._modules[key]

    def __setitem__(self, key: str, module: Module) -> None:
        self.add_module(key, module)

    def __delitem__(self, key: str) -> None:
        del self._modules[key]

    def values(self) -> ValuesView[Any]:
        """As for a dict."""
        return self._modules.values()

    def items(self) -> ItemsView[str, Any]:
        """As for a dict."""
        return self._modules.items()

    def clear(self) -> None:
        """Remove every item."""
        self._modules.clear()

    def update(self, items: Mapping[str, Module] | Iterable[tuple[str, Module]]) -> None:
        """Add the items of a mapping, or pairs."""
        for key, module in dict(items).items():
            self[key] = module


def _as_parameter(value: Any) -> Any:
    return Parameter(value) if isinstance(value, Tensor) and not isinstance(value, Parameter) else value


def _summary(items: Iterable[tuple[object, Any]], kind: Callable[[Tensor], str]) -> str:
    return "\n".join(
        f"  ({key}): Parameter containing: [{kind(value)} of size {'x'.join(map(str, value.shape))}]"
        if isinstance(value, Tensor) else f"  ({key}): Object of type: {type(value).__name__}"
        for key, value in items
    )


class ParameterList(Module):
    """A list whose tensors are parameters.

    >>> list(tt.nn.ParameterList([tt.ones(2), tt.ones(3)]).state_dict())
    ['0', '1']
    """

    def __init__(self, values: Iterable[Any] | None = None) -> None:
        super().__init__()
        self._size = 0
        if values is not None:
            self += values

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        return (self[i] for i in range(len(self)))

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return type(self)([*self][index])
        return getattr(self, str(_position(index, len(self))))

    def __setitem__(self, index: int, value: Any) -> None:
        setattr(self, str(_position(index, len(self))), _as_parameter(value))

    def append(self, value: Any) -> Self:
        """Add an item at the end."""
        value = _as_parameter(value)  # first, since it may raise
        self._size += 1
        self[self._size - 1] = value
        return self

    def extend(self, values: Iterable[Any]) -> Self:
        """Add each of these at the end."""
        if isinstance(values, Tensor):
            raise TypeError("expected an iterable of tensors, not one tensor")
        for value in [*values]:
            self.append(value)
        return self

    def __iadd__(self, values: Iterable[Any]) -> Self:
        return self.extend(values)

    def extra_repr(self) -> str:
        return _summary(enumerate(self), lambda tensor: str(tensor.dtype))


class ParameterDict(_Keyed):
    """A dict whose tensors are parameters. Those of a plain dict come in the order of their keys.

    >>> list(tt.nn.ParameterDict({"b": tt.ones(2), "a": tt.ones(3)}))
    ['a', 'b']
    """

    def __init__(self, parameters: Any = None) -> None:
        super().__init__()
        self._keys: dict[str, None] = {}
        if parameters is not None:
            self.update(parameters)

    def _keyed_(self) -> dict[str, Any]:
        return self._keys

    def __getitem__(self, key: str) -> Any:
        return getattr(self, key)

    def __setitem__(self, key: str, value: Any) -> None:
        setattr(self, key, _as_parameter(value))
        self._keys[key] = None

    def __delitem__(self, key: str) -> None:
        del self._keys[key]
        delattr(self, key)

    def __reversed__(self) -> Iterator[str]:
        return reversed(self._keys)

    def __or__(self, other: Any) -> ParameterDict:
        merged = self.copy()
        merged.update(other)
        return merged

    def __ror__(self, other: Any) -> ParameterDict:
        return ParameterDict([*other.items(), *self.items()])

    def __ior__(self, other: Any) -> Self:
        self.update(other)
        return self

    def values(self) -> ValuesView[Any]:
        """As for a dict."""
        return {key: self[key] for key in self._keys}.values()

    def items(self) -> ItemsView[str, Any]:
        """As for a dict."""
        return {key: self[key] for key in self._keys}.items()

    def clear(self) -> None:
        """Remove every item."""
        for key in [*self._keys]:
            del self[key]

    def popitem(self) -> tuple[str, Any]:
        """Remove and return the last key and its value."""
        if not self._keys:
            raise KeyError("popitem: the ParameterDict is empty")
        key = next(reversed(self))
        return key, self.pop(key)

    def fromkeys(self, keys: Iterable[str], default: Any = None) -> ParameterDict:
        """Another, with `default` under each of these keys."""
        return ParameterDict([(key, default) for key in keys])

    def get(self, key: str, default: Any = None) -> Any:
        """As for a dict."""
        return self[key] if key in self._keys else default

    def setdefault(self, key: str, default: Any = None) -> Any:
        """As for a dict."""
        if key not in self:
            self[key] = default
        return self[key]

    def copy(self) -> ParameterDict:
        """Another with the same parameters."""
        return ParameterDict([*self.items()])

    def update(self, items: Any) -> None:
        """Add the items of a mapping, or pairs."""
        given = dict(items)
        is_unordered = isinstance(items, Mapping) and not isinstance(items, OrderedDict)
        for key in sorted(given) if is_unordered else given:
            self[key] = given[key]

    def extra_repr(self) -> str:
        return _summary(self.items(), Tensor.type)
