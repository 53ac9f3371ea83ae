"""Finds what a call with meta tensors gives by running it on real tensors that stand in for them.

So an operation's own code checks the arguments and picks the dtype and the order of the strides.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import index
from typing import Any

from tinytensor._core.device import device
from tinytensor._core.dtype import get_default_dtype
from tinytensor._core.storage import refuse_meta
from tinytensor._core.tensor import Tensor
from tinytensor._dispatch.blanks import blank
from tinytensor._dispatch.declaring import takes_tensors

Shape = Sequence[int]
_IN_PLACE_OPERATORS = [f"__i{name}__" for name in "add sub mul truediv floordiv mod pow and or xor lshift rshift".split()]


class Call:
    """A function and its arguments, with the name of the parameter that each is for."""

    def __init__(self, function: Any, args: Sequence[Any], keywords: Mapping[str, Any]) -> None:
        self.function, self.args, self.keywords = function, args, dict(keywords)
        declaration = getattr(function, "_declaration", None)
        target = None
        if declaration:
            target = declaration.device_among(args, keywords)
            self.args = args[: declaration.device_position]
            self.keywords.pop("device", None)
        self.wants_values = target is not None and device(target).type != "meta"
        if self.wants_values:
            self.keywords["device"] = target
        if declaration is None:  # an operator, or indexing
            writes = function.__name__ in ("__setitem__", *_IN_PLACE_OPERATORS)
            self.spread, self.positions, self.synonyms = None, ["self", "other", "value"], {}
            self.annotations, self.written = {}, ("self",) if writes else ()
            return
        table = declaration.parameters(function._in_place)
        self.spread, self.positions = declaration.spread, declaration.positional_names
        self.synonyms = {keyword: name for keyword, name, *_ in table}
        self.annotations = {name: annotation for _, name, _, annotation, _ in table}
        self.written = declaration.written(function._in_place, dict(self.items()))

    def name_at(self, position: int) -> str:
        return self.positions[min(position, len(self.positions) - 1)] if self.positions else ""

    def items(self) -> Iterator[tuple[str, Any]]:
        for position, value in enumerate(self.args):
            yield self.name_at(position), value
        for keyword, value in self.keywords.items():
            yield self.synonyms.get(keyword, keyword), value

    def arguments(self) -> dict[str, Any]:
        """By the names of the parameters. A sequence that was written out is one again."""
        found = dict(self.items())
        if self.spread in found and not isinstance(found[self.spread], tuple | list):
            found[self.spread] = [value for name, value in self.items() if name == self.spread]
        return found

    def tensors(self) -> Iterator[tuple[str, Any]]:
        for name, value in self.items():
            yield from ((name, leaf) for leaf in _leaves(value) if isinstance(leaf, Tensor))

    def run(self, replace: Callable[[str, Any], Any]) -> Any:
        """With each argument, or each item of one, replaced."""
        args = [_mapped(value, replace, self.name_at(position)) for position, value in enumerate(self.args)]
        keywords = {key: _mapped(value, replace, self.synonyms.get(key, key)) for key, value in self.keywords.items()}
        return self.function(*args, **keywords)

    def check_one_device(self) -> None:
        """A 0-d tensor on the CPU may stand for a number."""
        if any(tensor.ndim and not tensor.is_meta for _, tensor in self.tensors()):
            raise RuntimeError("expected all the tensors on one device; got some on cpu and some on meta")

    def check_operands(self) -> None:
        for name, tensor in self.tensors():
            if tensor.is_meta and not takes_tensors(self.annotations.get(name, "Tensor")):  # it is a size or a dim
                refuse_meta()
            if tensor.is_meta and self.wants_values and name not in ("self", "input"):  # a model gives only its shape
                refuse_meta()
            if name in self.written and not tensor.is_meta:
                refuse_meta()

    def at_full_size(self) -> Any:
        self.check_operands()
        trial = _Trial(self, None, (), 0)
        result = self.run(trial.stand_in)
        return result if self.wants_values else trial.outcome(result, None)

    def with_given_strides(self) -> Any:
        if self.wants_values:
            return self.at_full_size()
        given = self.arguments()
        dtype = given.get("dtype") or (given["self"].dtype if "self" in given else get_default_dtype())
        return blank(given["size"], given["stride"], dtype, True)

    def subscripted(self) -> Any:
        tensor, key, *value = self.args
        parts = key if isinstance(key, tuple) else (key,)
        if all(part is None or part is ... or type(part) in (int, slice) for part in parts):
            if not value:
                return NotImplemented  # it is a view
            if isinstance(value[0], Tensor):
                view = tensor[key]
                view[(None,) * max(value[0].ndim - view.ndim, 0)].copy_(value[0])  # type: ignore[attr-defined]
            return None
        for index_tensor in (leaf for leaf in _leaves(parts) if isinstance(leaf, Tensor) and leaf.is_meta):
            if index_tensor.dtype.itemsize == 1 and not value:  # a mask, whose values decide the shape
                refuse_meta()
        if value:
            return self.check_operands()
        return self.at_full_size()

    def scaled_down(self, sizes: Sequence[str] = (), integer: int = 0,
                    shape_of: Callable[..., Shape] | None = None) -> Any:
        """The distinct sizes above 1, those in the parameters `sizes` too, become 2, 3, 4 and so on, in their order.

        Every check that compares sizes then has its real outcome. Integer stand-ins hold `integer`, and the others 1.
        """
        if self.wants_values:
            return self.at_full_size()
        self.check_operands()
        found = {size for _, tensor in self.tensors() for size in tensor.shape}
        for name, value in self.items():
            if name in sizes:
                found |= {index(leaf) for leaf in _leaves(value) if _is_size(leaf)}
        scale = {size: small for small, size in enumerate(sorted(found | {0, 1}))}
        trial = _Trial(self, scale, sizes, integer)
        try:
            result = self.run(trial.stand_in)
        except (RuntimeError, ValueError, IndexError) as error:
            if renamed := ", ".join(f"{small} for {size}" for size, small in scale.items() if size != small):
                error.args = (f"{error} (meta tensors are checked with small sizes: {renamed})",)
            raise
        return trial.outcome(result, shape_of(**self.arguments()) if shape_of else None)


def _leaves(value: Any, depth: int = 2) -> Iterator[Any]:
    if depth and isinstance(value, tuple | list):
        for item in value:
            yield from _leaves(item, depth - 1)
    else:
        yield value


def _mapped(value: Any, replace: Callable[[str, Any], Any], name: str, depth: int = 2) -> Any:
    if depth and isinstance(value, tuple | list):
        items = [_mapped(item, replace, name, depth - 1) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return replace(name, value)


def _strides_like(model: Any, shape: Shape) -> list[int]:
    """Without gaps, in the model's order of dims, and 0 where the model is expanded."""
    old_shape, old_strides = model.shape, model.stride()
    strides, step = [0] * len(shape), 1
    for dim in sorted(range(len(shape)), key=lambda dim: (abs(old_strides[dim]), old_shape[dim] > 1, -dim)):
        if old_strides[dim] or old_shape[dim] <= 1:
            strides[dim] = step
            step *= max(shape[dim], 1)
    return strides


def _is_size(value: object) -> bool:
    return hasattr(type(value), "__index__") and type(value) is not bool and index(value) > 1  # type: ignore[arg-type]


class _Trial:
    """One run on stand-ins. `scale` maps each real size to the stand-ins'; without it they have the real sizes."""

    def __init__(self, call: Call, scale: Mapping[int, int] | None, sizes: Sequence[str], integer: int) -> None:
        self.call, self.scale, self.sizes, self.integer = call, scale, sizes, integer
        self.originals: dict[int, tuple[Any, Any]] = {}  # by the id of the stand-in, which the pair keeps alive

    def stand_in(self, name: str, value: Any) -> Any:
        if self.scale is not None and name in self.sizes:
            return self.scale[index(value)] if _is_size(value) else value
        tensor: Any = value
        if not isinstance(value, Tensor) or not (tensor.is_meta or (self.scale and tensor.ndim)):
            return value
        shape = tensor.shape if self.scale is None else [self.scale[size] for size in tensor.shape]
        fill = 1 if tensor.is_floating_point() or tensor.is_complex() else self.integer
        if self.scale is None and name not in self.call.written and tensor.is_contiguous():
            made = blank((), (), tensor.dtype, False).fill_(fill).expand(shape)
        else:
            made = blank(shape, _strides_like(tensor, shape), tensor.dtype, False).fill_(fill)
        self.originals[id(made)] = tensor, made
        return made

    def outcome(self, result: Any, shape: Shape | None) -> Any:
        """What the real call gives, where the stand-ins gave `result`."""
        if result is None or result is NotImplemented:
            return result
        if isinstance(result, tuple | list):
            return type(result)([self.outcome(item, shape) for item in result])
        tensor: Any = result
        if not isinstance(result, Tensor):
            refuse_meta()
        if shape is None:
            real = {small: size for size, small in (self.scale or {}).items()}
            shape = tensor.shape if self.scale is None else [real[size] for size in tensor.shape]
        original = self.originals.get(id(tensor), (None,))[0]
        if original is None or not original.is_meta:
            return blank(shape, _strides_like(tensor, shape), tensor.dtype, True)
        return original if tuple(original.shape) == tuple(shape) else original.resize_(shape)
