"""`torch.library` and `torch.ops`. A `custom_op` runs its kernel for the CPU; torchvision and torchaudio get ours."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeAlias, Union, get_args, get_origin

from tinytensor import Tensor, device, dtype
from tinytensor.compat._absent import refuse, stand_in
from tinytensor.compat._compiling import unchanged
from tinytensor.compat._extensions import operators_of

Kernel: TypeAlias = Callable[..., Any]
DeviceTypes: TypeAlias = str | Sequence[str] | None

_PYTORCHS = {"aten", "prim", "prims", "quantized", "_quantized", "quantized_decomposed", "higher_order", "inductor",
             "c10d", "c10d_functional", "_c10d_functional", "mkl", "mkldnn", "onednn", "profiler", "sparse"}
# The dispatch keys that serve a call on the CPU, by priority, and those that would get the call before them.
_CPU_KEYS = ("CPU", "CompositeExplicitAutogradNonFunctional", "CompositeExplicitAutograd", "CompositeImplicitAutograd")
_EARLIER_KEYS = ("Autograd", "AutogradCPU", "ADInplaceOrView", "BackendSelect")
_OPERATORS: dict[str, Any] = {}  # by "namespace::name"
_LOADED: set[str] = set()  # namespaces


class Operator:
    def __init__(self, name: str, function: Kernel) -> None:
        self._qualname, self._function = name, function

    @property
    def default(self) -> Operator:
        """Its one overload."""
        return self

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self._function(*args, **keywords)


class CustomOp(Operator):
    def __init__(self, name: str, function: Kernel) -> None:
        super().__init__(name, function)
        self._signature = inspect.signature(function)
        self._kernels: dict[str, Kernel] = {}  # by dispatch key

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        kernel = next((self._kernels[key] for key in _CPU_KEYS if key in self._kernels), None)
        if kernel is None:
            raise NotImplementedError(f"{self._qualname} has no kernel for the CPU")
        bound = self._signature.bind(*args, **keywords)
        for name, value in bound.arguments.items():
            bound.arguments[name] = _converted(value, self._signature.parameters[name].annotation)
        return kernel(*bound.args, **bound.kwargs)

    def register_kernel(self, device_types: DeviceTypes, fn: Kernel | None = None, /) -> Any:
        return register_kernel(self, device_types, fn)

    def register_fake(self, fn: Kernel, /) -> Kernel:
        return fn

    def register_autograd(self, backward: Kernel, /, *, setup_context: Kernel | None = None) -> None:
        pass

    def register_vmap(self, func: Kernel | None = None) -> Any:
        return register_vmap(self, func)

    def register_autocast(self, device_type: str, cast_inputs: Any) -> None:
        pass


def _converted(value: Any, annotation: Any) -> Any:
    """An argument as the dispatcher hands it to a kernel."""
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, int) and annotation in (float, float | None, "float", "float | None", "Optional[float]"):
        return float(value)
    return value


def _register(op: Any, keys: Sequence[str], kernel: Kernel) -> Kernel:
    name = _name_of(op)
    operator = _OPERATORS.get(name.removesuffix(".default"))
    for key in keys:
        if key not in _CPU_KEYS + _EARLIER_KEYS:
            continue
        is_ours = name.partition("::")[0] in _PYTORCHS or type(operator) is Operator
        if is_ours or (isinstance(operator, CustomOp) and key in _EARLIER_KEYS):
            refuse(f"torch.library's replacement of {name} for {key}")
        if isinstance(operator, CustomOp):
            operator._kernels[key] = kernel
    return kernel


def _name_of(op: object) -> str:
    if isinstance(op, Operator):
        return op._qualname
    if isinstance(op, str):
        return op
    return repr(op).removeprefix("torch.ops.").replace(".", "::", 1)  # a stand-in


def _keys(types: DeviceTypes) -> list[str]:
    """Device types or dispatch keys, as dispatch keys."""
    if types is None:
        return ["CompositeExplicitAutograd"]
    known = {"cpu": "CPU", "default": "CompositeExplicitAutograd"}
    return [known.get(each, each) for each in ([types] if isinstance(types, str) else types)]


def custom_op(
    name: str, fn: Kernel | None = None, /, *, mutates_args: Any, device_types: DeviceTypes = None,
    schema: str | None = None, tags: Any = None,
) -> Any:
    if fn is None:
        return partial(custom_op, name, mutates_args=mutates_args, device_types=device_types)
    operator = _OPERATORS[name] = CustomOp(name, fn)
    register_kernel(operator, device_types, fn)
    return operator


def register_kernel(op: Any, device_types: DeviceTypes, func: Kernel | None = None, /, *, lib: Any = None) -> Any:
    register = partial(_register, op, _keys(device_types))
    return register if func is None else register(func)


def define(qualname: str, schema: str, *, lib: Any = None, tags: Any = ()) -> None:
    name = qualname.partition(".")[0]  # without the overload
    _OPERATORS.setdefault(name, stand_in(f"torch.ops.{name.replace('::', '.')}"))


def impl(qualname: str | Library, types: Any, func: Any = None, *, lib: Any = None) -> Any:
    if isinstance(qualname, Library):  # the older form, `@impl(library, name, key)`
        return partial(_register, qualname._qualified(types), [qualname._key(func)])
    register = partial(_register, qualname, _keys(types))
    if func is None:
        return register
    register(func)
    return None


def register_fake(
    op: Any, func: Kernel | None = None, /, *, lib: Any = None, _stacklevel: int = 1, allow_override: bool = True,
) -> Any:
    return unchanged if func is None else func


def impl_abstract(qualname: str, func: Kernel | None = None, *, lib: Any = None, _stacklevel: int = 1) -> Any:
    return register_fake(qualname, func)


def register_vmap(op: Any, func: Kernel | None = None, /, *, lib: Any = None) -> Any:
    return unchanged if func is None else None


def register_autograd(op: Any, backward: Kernel, /, *, setup_context: Kernel | None = None, lib: Any = None) -> None:
    pass


def register_autocast(op: Any, device_type: str, cast_inputs: Any, /, *, lib: Any = None) -> None:
    pass


class Library:
    def __init__(self, ns: str, kind: str, dispatch_key: str = "") -> None:
        if kind not in ("DEF", "IMPL", "FRAGMENT"):
            raise ValueError(f"Library: kind must be 'DEF', 'IMPL' or 'FRAGMENT', not {kind!r}")
        self.ns, self.kind, self.dispatch_key = ns, kind, dispatch_key

    def _qualified(self, op: Any) -> Any:
        return f"{self.ns}::{op}" if isinstance(op, str) and "::" not in op else op

    def _key(self, given: str | None) -> str:
        return given or self.dispatch_key or "CompositeImplicitAutograd"

    def define(self, schema: str, alias_analysis: str = "", *, tags: Any = ()) -> str:
        name = schema.partition("(")[0].strip()
        define(self._qualified(name), schema)
        return name.rpartition("::")[2]

    def impl(
        self, op_name: Any, fn: Kernel, dispatch_key: str = "", *, with_keyset: bool = False,
        allow_override: bool = True,
    ) -> None:
        _register(self._qualified(op_name), [self._key(dispatch_key)], fn)

    def fallback(self, fn: Kernel, dispatch_key: str = "", *, with_keyset: bool = False) -> None:
        if self._key(dispatch_key) in _CPU_KEYS + _EARLIER_KEYS:
            refuse(f"torch.library's fallback for {self._key(dispatch_key)}")


class Namespace:
    """Any name under `torch.ops` is one. It has the operators that have been defined."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if (qualified := f"{self.name}::{name}") in _OPERATORS:
            return _OPERATORS[qualified]
        if self.name in _PYTORCHS or self.name in _LOADED:
            return stand_in(f"torch.ops.{self.name}.{name}")
        raise AttributeError(f"torch.ops.{self.name}.{name} is not defined; here torch is tinytensor, which loads no "
                             "compiled operators")


def load_library(path: str | Path) -> None:
    """No file is opened. One of torchvision's or torchaudio's defines our operators in place of its own."""
    for namespace, functions in operators_of(Path(path)).items():
        for name, function in functions.items():
            _OPERATORS.setdefault(f"{namespace}::{name}", Operator(f"{namespace}::{name}", function))
        _LOADED.add(namespace)


class DispatchKeySet:
    """torchvision makes one as it is imported, for a guard that is absent."""

    def __init__(self, key: object, /) -> None:
        self._keys = {key}

    def __or__(self, other: DispatchKeySet) -> DispatchKeySet:
        union = DispatchKeySet(None)
        union._keys = self._keys | other._keys
        return union

    def has(self, key: object, /) -> bool:
        return key in self._keys


# The schema of an operator, from the annotations of a function

_SCHEMA_TYPES = {
    Tensor: "Tensor", int: "SymInt", float: "float", bool: "bool", str: "str", dtype: "ScalarType", device: "Device",
}


def _schema_type(annotation: Any) -> str:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin in (list, Sequence):
        return f"{_schema_type(parts[0])}[]"
    if origin in (Union, UnionType):
        kinds = set(parts) - {NoneType}
        mark = "?" if NoneType in parts else ""
        if kinds == {int, float, bool}:
            return f"Scalar{mark}"
        if len(kinds) == 1:
            return _schema_type(kinds.pop()) + mark
    if annotation not in _SCHEMA_TYPES:
        raise ValueError(f"infer_schema: a schema has no type for {annotation}")
    return _SCHEMA_TYPES[annotation]


def infer_schema(prototype_function: Any, /, *, mutates_args: Any, op_name: str | None = None, tags: Any = ()) -> str:
    signature, arguments = inspect.signature(prototype_function, eval_str=True), []
    for index, (name, parameter) in enumerate(signature.parameters.items()):
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in arguments:
            arguments.append("*")
        kind, default = _schema_type(parameter.annotation), parameter.default
        if mutates_args == "unknown" or name in mutates_args:
            kind = kind.replace("Tensor", f"Tensor(a{index}!)")
        shown = f'"{default}"' if isinstance(default, str | device) else str(default).removeprefix("torch.")
        arguments.append(f"{kind} {name}" if default is parameter.empty else f"{kind} {name}={shown}")
    returned = signature.return_annotation
    if returned is None or get_origin(returned) is tuple:
        results = f"({', '.join(map(_schema_type, get_args(returned)))})"
    else:
        results = _schema_type(returned)
    return f"{op_name or ''}({', '.join(arguments)}) -> {results}"
