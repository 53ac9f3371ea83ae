"""Tensors with a shape and a dtype but no values, for building a model before its weights are loaded.

A `MetaTensor` is no subclass of `Tensor`, and only passes for one in `isinstance`. So every operation refuses it, and
nothing can read values from it. The call context then comes here, to run the call on stand-ins for its shapes.
"""

from __future__ import annotations

import operator
import sys

from tinytensor._core.device import CPU, default_device, device
from tinytensor._engine.call import Operation
from tinytensor._engine.declaring import operations_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

META = device("meta")
FUNCTIONS = operations_of("tinytensor")
Tensor: Any = sys.modules["tinytensor"].Tensor

# The result's shape depends on the values, or it leads to them.
READING = {
    "allclose", "argwhere", "bincount", "equal", "is_nonzero", "item", "masked_select", "nonzero", "numpy", "set_",
    "tolist", "unique", "unique_consecutive", "untyped_storage", "assert_close", "apply_", "map_", "pack", "unpack",
}
# These need not be run at full size: the result has the first tensor's shape, or the one that is spelled out.
KEEPING_SHAPE = {
    "bfloat16", "clone", "contiguous", "double", "float", "half", "to", "type", "type_as",
    *(f"{kind}_like" for kind in ("empty", "zeros", "ones", "full", "rand", "randn")),
}
DIVIDING = {"div", "floor_divide", "fmod", "remainder", "__floordiv__", "__rfloordiv__", "__mod__", "__rmod__"}
TAKING_SHAPE = {"empty", "zeros", "ones", "rand", "randn", "new_empty", "new_zeros", "new_ones"}


def refuse(*_: object, **__: object) -> NoReturn:
    raise NotImplementedError("a meta tensor has no values; use to_empty(), or load_state_dict(..., assign=True)")


class MetaTensor:
    __slots__ = ("__dict__", "__weakref__", "_passes_for", "dtype", "shape")
    shape: Any
    dtype: Any
    _passes_for: type
    device, is_meta, is_cpu, requires_grad, grad = META, True, False, False, None

    def __new__(cls, shape: Any, dtype: Any = None, passes_for: type = Tensor, **settings: Any) -> Any:
        if isinstance(shape, Tensor):  # a loader replaces a parameter by `type(old)(values, requires_grad=...)`
            return sys.modules["tinytensor"].nn.Parameter(shape, **settings)
        self = super().__new__(cls)
        self.shape, self.dtype, self._passes_for = shape, dtype, passes_for
        return self

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self._passes_for

    @property
    def data(self) -> Any:
        return MetaTensor(self.shape, self.dtype)

    @data.setter
    def data(self, value: Any) -> None:
        if type(value) is not MetaTensor:
            raise RuntimeError("a meta tensor cannot take another's values; replace it instead")
        self.shape, self.dtype = value.shape, value.dtype

    def as_subclass(self, cls: type) -> Any:
        return MetaTensor(self.shape, self.dtype, cls)

    def data_ptr(self) -> int:
        return 0

    def is_contiguous(self, **_: object) -> bool:
        return True

    def stride(self, dim: int | None = None) -> Any:
        strides = tuple(self.shape[i + 1 :].numel() for i in range(len(self.shape)))
        return strides if dim is None else strides[dim]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self._passes_for, name):
            raise AttributeError(f"{self._passes_for.__name__!r} object has no attribute {name!r}")
        member = getattr(self._passes_for, name)
        if type(member) is Operation and member.__name__ != "requires_grad_":
            return lambda *args, **keywords: on_stand_ins(member, [self, *args], keywords)
        return member.__get__(self) if callable(member) else on_stand_ins(operator.attrgetter(name), [self], {})

    def requires_grad_(self, requires_grad: bool = True) -> MetaTensor:
        self.requires_grad = requires_grad
        return self

    def __len__(self) -> int:
        return len(stand_in(self))

    def __iter__(self) -> Any:
        return iter(self.unbind())

    def __getitem__(self, key: Any) -> Any:
        if any(each.dtype.itemsize == 1 for each in metas_in([key])):  # a mask
            refuse()
        return on_stand_ins(operator.getitem, [self, key], {})

    def __setitem__(self, key: Any, value: Any) -> None:
        pass

    def __hash__(self) -> int:
        return id(self)

    def __repr__(self) -> str:
        dtype = "" if self.dtype is FUNCTIONS["get_default_dtype"]() else f", dtype={self.dtype}"
        return f"tensor(..., device='meta', size={tuple(self.shape)}{dtype})"

    def __copy__(self, memo: object = None) -> Any:
        copy = MetaTensor(self.shape, self.dtype, self._passes_for)
        vars(copy).update(vars(self))
        return copy

    __deepcopy__ = __copy__
    __bool__ = __int__ = __float__ = __complex__ = __index__ = __array__ = __dlpack__ = __reduce_ex__ = refuse


def _add_operator(name: str) -> None:
    def method(*args: Any) -> Any:
        return on_stand_ins(getattr(Tensor, f"__{name}__"), [*args], {})

    setattr(MetaTensor, f"__{name}__", method)


for _name in "add sub mul truediv floordiv mod pow matmul and or xor lshift rshift".split():
    _add_operator(_name)
    _add_operator(f"r{_name}")
    if _name != "matmul":
        setattr(MetaTensor, f"__i{_name}__", lambda self, other: self)
for _name in "neg pos abs invert eq ne lt le gt ge".split():
    _add_operator(_name)


def metas_in(values: Any) -> list[MetaTensor]:
    """Among the arguments, and in those that are sequences."""
    items = [item for value in values for item in (value if type(value) in (tuple, list) else [value])]
    return [item for item in items if type(item) is MetaTensor]


def names_device(value: object, kind: str) -> bool:
    return type(value) in (str, device) and str(value).partition(":")[0] == kind


def stand_in(value: Any) -> Any:
    if type(value) is MetaTensor:
        return FUNCTIONS["zeros"]((), dtype=value.dtype, device=CPU).expand(value.shape)
    if type(value) in (tuple, list):
        return type(value)(stand_in(item) if type(item) is MetaTensor else item for item in value)
    return CPU if names_device(value, "meta") else value


def without_values(result: Any) -> Any:
    if isinstance(result, Tensor):
        return MetaTensor(result.shape, result.dtype)
    is_tensors = isinstance(result, tuple | list) and any(isinstance(item, Tensor) for item in result)
    return type(result)([*map(without_values, result)]) if is_tensors else result


def size_arguments(name: str, args: list[Any], keywords: dict[str, Any]) -> list[Any]:
    """Those whose values would decide the result's shape."""
    if name in ("repeat_interleave", "tensor_split"):
        return args[1:] or args
    if name == "one_hot":
        return args if [*args[1:], keywords.get("num_classes", -1)][0] == -1 else []
    if name == "where":
        return args if len(args) + len(keywords) == 1 else []
    if name in TAKING_SHAPE or name == "arange":
        return args[1:] if name.startswith("new_") else args
    return []


def on_stand_ins(function: Callable[..., Any], args: list[Any], keywords: dict[str, Any]) -> Any:
    called = getattr(function, "__name__", "")
    first, in_place = args[0] if args else None, called.endswith("_") and not called.endswith("__")
    name = function._declaration.name if type(function) is Operation else called  # the same for all its aliases
    if name in READING or metas_in(size_arguments(name, args, keywords)) or keywords.get("out") is not None:
        refuse()
    if in_place and type(first) is not MetaTensor:
        refuse()
    if in_place and name != "resize_" and function._declaration.inplace != "header":  # type: ignore[attr-defined]
        return first
    given = [*args, *keywords.values()]
    args, keywords = [*map(stand_in, args)], {key: stand_in(each) for key, each in keywords.items()}
    if name in DIVIDING:  # not by the stand-ins' zeros
        args = [each + 1 if type(old) is MetaTensor else each for old, each in zip(given, args, strict=False)]
    to_cpu = name == "cpu" or any(names_device(each, "cpu") for each in given) or (
        name in ("to", "type_as") and type(given[-1]) is Tensor and len(given) > 1)
    with CPU:
        if to_cpu and not (name.endswith("_like") or name.startswith("new_")):
            refuse()
        if to_cpu:
            return function(*args, **keywords)
        if name in KEEPING_SHAPE and args and isinstance(args[0], Tensor):
            keywords.pop("memory_format", None)
            result = function(args[0].new_empty(()), *args[1:], **keywords)
            result = result.expand(args[0].shape) if isinstance(result, Tensor) else result
        elif name in TAKING_SHAPE and "size" not in keywords:
            own = int(name.startswith("new_"))
            result = function(*args[:own], 0, **keywords).new_empty(()).expand(*args[own:])
        else:
            result = function(*args, **keywords)
    if in_place:
        first.shape = result.shape  # type: ignore[union-attr]
    unchanged = name == "to" and type(first) is MetaTensor and result.dtype is first.dtype
    return first if in_place or unchanged else without_values(result)


def after_refusal(function: Operation, args: list[Any], keywords: dict[str, Any]) -> Any:
    """NotImplemented if the call has nothing to do with meta tensors."""
    given = [*args, *keywords.values()]
    takes_device = function._declaration.factory or function.__name__ in ("to", "as_tensor", "asarray")
    if metas_in(given) or (takes_device and any(names_device(each, "meta") for each in given)):
        return on_stand_ins(function, args, keywords)
    return NotImplemented


def in_context(function: Operation, args: list[Any], keywords: dict[str, Any]) -> Any:
    """NotImplemented if this thread's default is the CPU. What an operation makes on the way stays there."""
    if default_device().type == "cpu" or function.__name__ == "get_default_device":
        return NotImplemented
    declaration = function._declaration
    is_factory = declaration.factory or function.__name__ in ("as_tensor", "asarray")
    if is_factory and keywords.get("device") is None and not (args and isinstance(args[0], Tensor)):
        keywords["device"] = META
    with CPU:
        return function(*args, **keywords)
