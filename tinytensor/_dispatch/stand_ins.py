"""Finds what a call with meta tensors gives by running it on small real tensors that stand in for them.

So an operation's own code checks the arguments and picks the dtype and the order of the strides.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import zip_longest
from math import prod
from operator import index
from typing import Any, NamedTuple

from tinytensor._core.device import is_meta_device
from tinytensor._core.storage import refuse_meta
from tinytensor._core.tensor import Tensor
from tinytensor._dispatch.blanks import blank, tensor_if_array
from tinytensor._dispatch.declaring import takes_tensors
from tinytensor._dispatch.overrides import DisableTorchFunction
from tinytensor._dispatch.seam import tensors_written

Shape = Sequence[int]

MOST_ELEMENTS = 1 << 24  # of stand-ins. It takes over 10 dims to get there


class _Parameters(NamedTuple):
    by_position: Sequence[str]
    by_keyword: Mapping[str, str]
    spread: str  # which gets the arguments beyond those positions
    settings: Sequence[str]  # those that take no operand
    arrays: Sequence[str]  # those that take any kind of array


@cache
def _parameters_of(function: Any) -> _Parameters:
    declaration = getattr(function, "_declaration", None)
    if declaration is None:  # an operator
        return _Parameters(["self", "other"], {}, "args", [], [])
    table = declaration.parameters(function._in_place)
    return _Parameters(
        declaration.positional_names, {keyword: name for keyword, name, *_ in table}, declaration.spread or "args",
        [name for _, name, _, annotation, _ in table if not takes_tensors(annotation)],
        [name for _, name, _, annotation, _ in table if "ArrayLike" in annotation],
    )


class Call:
    """A function and its arguments. `given` has those by the names of the parameters."""

    def __init__(self, function: Any, args: Sequence[Any], keywords: Mapping[str, Any]) -> None:
        self.function, self.parameters, self.keywords = function, _parameters_of(function), list(keywords)
        self.names = [*self.parameters.by_position[: len(args)]]
        self.names += [self.parameters.spread] * (len(args) - len(self.names))
        self.names += [self.parameters.by_keyword.get(keyword, keyword) for keyword in keywords]
        self.values = [*args, *keywords.values()]
        settings = self.parameters.settings
        self.values = self.mapped(
            lambda name, value: value if name in settings else tensor_if_array(value, name in self.parameters.arrays)
        )
        self.given: dict[str, Any] = dict(zip(self.names, self.values, strict=True))
        spread = self.parameters.spread
        if spread in self.given and not isinstance(self.given[spread], tuple | list):  # it was written out
            self.given[spread] = [value for name, value in self.leaves() if name == spread]
        self.wants_values = self.given.get("device") is not None and not is_meta_device(self.given["device"])
        self.replace("device", "cpu")
        if any(tensor.is_meta for name, tensor in self.tensors() if name in settings):  # it is a size or a dim
            refuse_meta()
        if not all(tensor.is_meta for tensor in tensors_written(function, tuple(self.values[: len(args)]), self.given)):
            refuse_meta()

    def replace(self, name: str, value: Any) -> None:
        """For the stand-ins' run, if the call has that argument."""
        self.values = [value if each == name else old for each, old in zip(self.names, self.values, strict=True)]

    def add(self, keyword: str, value: Any) -> None:
        self.keywords.append(keyword)
        self.names.append(keyword)
        self.values.append(value)

    def mapped(self, convert: Callable[[str, Any], Any]) -> list[Any]:
        """The arguments, with each one or each item of one converted."""
        return [_mapped(value, convert, name) for name, value in zip(self.names, self.values, strict=True)]

    def leaves(self) -> Iterator[tuple[str, Any]]:
        for name, value in zip(self.names, self.values, strict=True):
            yield from ((name, leaf) for leaf in _leaves(value))

    def tensors(self) -> Iterator[tuple[str, Any]]:
        return ((name, leaf) for name, leaf in self.leaves() if isinstance(leaf, Tensor))

    def run(self, convert: Callable[[str, Any], Any] = lambda name, value: value) -> Any:
        for _, tensor in self.tensors():
            if type(tensor) is not Tensor and _is_wrapper(tensor):
                raise RuntimeError(f"cannot read the values of a {type(tensor).__name__}, which only its handler has")
        values, count = self.mapped(convert), len(self.values) - len(self.keywords)
        return self.function(*values[:count], **dict(zip(self.keywords, values[count:], strict=True)))

    def check_one_device(self) -> None:
        """A 0-d tensor on the CPU may stand for a number."""
        if any(tensor.ndim and not tensor.is_meta for _, tensor in self.tensors()):
            raise RuntimeError("expected all the tensors on one device; got some on cpu and some on meta")

    def with_values(self) -> Any:
        """For a factory that is asked for a real tensor, as in `zeros_like(meta, device="cpu")`."""

        def model(name: str, value: Any) -> Any:
            if not _is_meta(value):
                return value
            if name not in ("self", "input"):
                refuse_meta()
            if name == "self" or value.is_contiguous():  # only the order of the strides counts
                return _expanded(value, value.shape)
            return blank(value.shape, _strides_like(value, value.shape), value.dtype, False)

        return self.run(model)

    def scaled_down(self, sizes: Sequence[str] = (), shape_of: Callable[..., Shape] | None = None, integer: int = 0,
                    identity: bool = False) -> Any:
        """The distinct sizes above 1, those in the parameters `sizes` too, become 2, 3, 4 and so on, in their order.

        Every check that compares sizes then has its real outcome. Integer stand-ins hold `integer`, and the others 1,
        or with `identity` the identity matrix.
        """
        shapes = [tensor.shape for name, tensor in self.tensors() if name not in self.parameters.settings]
        shapes.append([abs(index(leaf)) for name, leaf in self.leaves() if name in sizes and _is_int(leaf)])
        real = sorted({0, 1}.union(*shapes))
        scale = {size: small for small, size in enumerate(real)}
        if prod(scale[max(aligned)] for aligned in zip_longest(*map(reversed, shapes), fillvalue=1)) > MOST_ELEMENTS:
            raise NotImplementedError("too many dims for meta tensors; flatten some")
        originals: dict[int, tuple[Any, Any]] = {}  # by the id of the stand-in, which the pair keeps alive

        def stand_in(name: str, value: Any) -> Any:
            if name in sizes and _is_int(value):
                return scale[index(value)] if index(value) >= 0 else -scale[-index(value)]
            if name in self.parameters.settings or not isinstance(value, Tensor):
                return value
            made = _filled(value, [scale[size] for size in value.shape], integer, identity)  # type: ignore[attr-defined]
            originals[id(made)] = value, made
            return made

        def on_meta(result: Any) -> Any:
            shape = shape_of(**self.given) if shape_of else [real[size] for size in result.shape]
            original, _ = originals.get(id(result), (None, None))
            if not _is_meta(original):
                return blank(shape, _strides_like(result, shape), result.dtype, True)
            return original if original.shape == tuple(shape) else original.resize_(shape)

        try:
            results = self.run(stand_in)
        except (RuntimeError, ValueError, IndexError, AssertionError) as error:
            if renamed := ", ".join(f"{small} for {size}" for size, small in scale.items() if size != small):
                error.args = (f"{error} (meta tensors are checked with small sizes: {renamed})",)
            raise
        return _each_result(results, on_meta)

    def on_empty_batch(self, rank: int, batches: Sequence[str] = ("input",)) -> Any:
        """Run it on no samples, with all the other sizes. The `batches` have `rank` dims, or one less for a sample."""
        input: Any = self.given.get("input")
        out: Any = self.given.get("out")
        self.check_one_device()
        if not _is_meta(input) or not (out is None or _is_meta(out)):
            raise TypeError("input and out must be meta tensors, as another argument is")
        self.replace("out", None)
        samples = () if input.ndim == rank - 1 else input.shape[:1]

        def stand_in(name: str, value: Any) -> Any:
            if not _is_meta(value):
                return value
            if name in batches and value.ndim and value.shape[: len(samples)] == samples:
                return _expanded(value, (0, *value.shape[len(samples) :]))
            return _expanded(value, value.shape)

        def on_meta(result: Any) -> Any:
            shape = (*samples, *result.shape[1:])
            strides = _strides_like(input, shape) if _is_channels_last(input) else None
            made = blank(shape, strides, result.dtype, True)
            return made if out is None else out.resize_(shape).copy_(made)

        return _each_result(self.run(stand_in), on_meta)


def _leaves(value: Any, depth: int = 2) -> Iterator[Any]:
    if depth and isinstance(value, tuple | list):
        for item in value:
            yield from _leaves(item, depth - 1)
    else:
        yield value


def _mapped(value: Any, convert: Callable[[str, Any], Any], name: str, depth: int = 2) -> Any:
    if depth and isinstance(value, tuple | list):
        items = [_mapped(item, convert, name, depth - 1) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return convert(name, value)


def _each_result(results: Any, convert: Callable[[Any], Any]) -> Any:
    if results is None or results is NotImplemented:
        return results
    if isinstance(results, tuple | list):
        return type(results)([_each_result(item, convert) for item in results])
    return convert(results) if isinstance(results, Tensor) else refuse_meta()


def _is_meta(value: Any) -> bool:
    return isinstance(value, Tensor) and value.is_meta  # type: ignore[attr-defined]


def _is_wrapper(tensor: Any) -> bool:
    """Whether it has a meta tensor's header, but its `__torch_function__` says otherwise, as inside `vmap`."""
    claims_values = not tensor.is_meta
    with DisableTorchFunction():
        return claims_values and bool(tensor.is_meta)


def _is_channels_last(tensor: Any) -> bool:
    return tensor.ndim in (4, 5) and not tensor.is_contiguous() and tensor.movedim(1, -1).is_contiguous()


def _is_int(value: Any) -> bool:
    return hasattr(type(value), "__index__") and type(value) is not bool


def _expanded(model: Any, shape: Shape) -> Any:
    return blank((), (), model.dtype, False).fill_(1).expand(shape)


def _filled(model: Any, shape: Shape, integer: int, identity: bool) -> Any:
    if not model.is_meta and model.ndim == 0:  # it may stand for a number
        return model.clone()
    made = blank(shape, _strides_like(model, shape, keeps_expansion=not identity), model.dtype, False)
    if not (model.is_floating_point() or model.is_complex()):
        return made.fill_(integer)
    if identity and made.ndim >= 2:
        made.zero_().diagonal(0, -2, -1).fill_(1)
        return made
    return made.fill_(1)


def _strides_like(model: Any, shape: Shape, keeps_expansion: bool = True) -> list[int]:
    """Without gaps, in the model's order of dims, and 0 where the model is expanded."""
    old_shape, old_strides = model.shape, model.stride()
    strides, step = [0] * len(shape), 1
    for dim in sorted(range(len(shape)), key=lambda dim: (abs(old_strides[dim]), old_shape[dim] > 1, -dim)):
        if old_strides[dim] or old_shape[dim] <= 1 or not keeps_expansion:
            strides[dim] = step
            step *= max(shape[dim], 1)
    return strides
