"""What prepares code for a compiler, a tracer or an exporter. There is none, so the code runs as written."""

from __future__ import annotations

import os
from collections.abc import Callable
from copy import copy, deepcopy
from functools import partial
from types import UnionType
from typing import Any, NamedTuple, NoReturn, Self, Union, get_args, get_origin

from tinytensor import Tensor
from tinytensor.compat._absent import refuse
from tinytensor.nn import Module


def unchanged(fn: Any) -> Any:
    return fn


# torch.compile


class OptimizedModule(Module):
    """It holds the module as `_orig_mod`, with which its keys start, and passes on every other attribute."""

    __module__ = "tinytensor.compat"
    __qualname__ = "_OptimizedModule"  # the name in pickles

    def __init__(self, mod: Module, dynamo_ctx: object) -> None:
        super().__init__()
        self._modules["_orig_mod"] = mod

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self._orig_mod(*args, **kwargs)

    @property
    def training(self) -> bool:
        return bool(self._orig_mod.training)

    @training.setter
    def training(self, mode: bool) -> None:
        self._orig_mod.training = mode

    def _is_own(self, name: str) -> bool:
        return name == "_orig_mod" or hasattr(type(self), name)

    def __getattr__(self, name: str) -> Any:
        original = vars(self)["_modules"]["_orig_mod"]
        return original if name == "_orig_mod" else getattr(original, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if self._is_own(name):
            super().__setattr__(name, value)
        else:
            setattr(self._orig_mod, name, value)

    def __delattr__(self, name: str) -> None:
        if self._is_own(name):
            super().__delattr__(name)
        else:
            delattr(self._orig_mod, name)

    def __len__(self) -> int:
        return len(self._orig_mod)

    def __dir__(self) -> list[str]:
        return list({*dir(self._orig_mod), *super().__dir__()})

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._orig_mod, None)


def _wrapped(model: Any) -> Any:
    if not callable(model):
        raise RuntimeError(f"expected a function or a module, got {type(model).__name__}")
    return OptimizedModule(model, None) if isinstance(model, Module) else model


def compile(
    model: Any = None, *, fullgraph: bool = False, dynamic: bool | None = None, backend: Any = None,
    mode: str | None = None, options: Any = None, name: str | None = None, disable: bool = False,
    recompile_limit: int | None = None, isolate_recompiles: bool = False, shapes_spec: Any = None,
) -> Any:
    if mode is not None and options is not None:
        raise RuntimeError("compile: takes mode or options, but not both")
    if disable or os.environ.get("TORCHDYNAMO_DISABLE") == "1":
        return unchanged if model is None else model
    if callable(backend):  # it would be given a graph, and could compute anything
        refuse("torch.compile with a function as its backend")
    return _wrapped if model is None else _wrapped(model)


def disable(fn: Any = None, recursive: bool = True, *, reason: str | None = None) -> Any:
    decorator = _wrapped if recursive else unchanged
    return decorator if fn is None else decorator(fn)


def dynamo_disable(fn: Any = None, recursive: bool = True, *, reason: str | None = None, wrapping: bool = True) -> Any:
    return disable(fn, recursive)


def disable_dynamo(fn: Any = None, recursive: bool = True) -> Any:
    return unchanged if fn is None else fn


def graph_break(msg: str = "") -> None:
    pass


def mark_dynamic(
    t: Any, index: Any, *, hint_override: Any = None, min: Any = None, max: Any = None, specialize_on: Any = None,
) -> None:
    pass


def maybe_mark_dynamic(t: Any, index: Any) -> None:
    pass


def mark_static(t: Any, index: Any = None) -> Any:
    """It also decorates a class of modules."""
    return t if isinstance(t, type) else None


def mark_static_address(t: Any, guard: bool = False) -> None:
    pass


def register_decomposition(
    aten_op: Any, registry: Any = None, *, type: str = "post_autograd", unsafe: bool = False,
) -> Callable[[Any], Any]:
    if registry is not None:  # the caller's own, which it would find empty
        refuse("torch._decomp.register_decomposition with a registry")
    return unchanged


def register_inductor_decomposition(ops: Any) -> Callable[[Any], Any]:
    return unchanged


# TorchScript


class Attribute(NamedTuple):
    value: Any
    type: Any


def script(obj: Any, optimize: Any = None, _frames_up: int = 0, _rcb: Any = None, example_inputs: Any = None) -> Any:
    """In a scripted module, an `Attribute` stands for its value."""
    if isinstance(obj, Module):
        for module in obj.modules():
            for name, member in list(vars(module).items()):
                if isinstance(member, Attribute):
                    setattr(module, name, member.value)
    return obj


def _snapshot(module: Module) -> Module:
    """A tree of modules with the same tensors, whose modes and members no longer follow the original's."""
    twin = object.__new__(type(module))
    vars(twin).update({name: copy(value) if name.startswith("_") and isinstance(value, dict | set) else value
                       for name, value in vars(module).items()})
    twin._modules = {name: None if child is None else _snapshot(child) for name, child in module._modules.items()}
    return twin


def _refuse_saving(*args: Any, **keywords: Any) -> NoReturn:
    refuse("torch.jit.save")


class TracedModule(Module):
    """As a trace does, it keeps the mode that the module had. A frozen one lists no tensors or children."""

    save = save_to_buffer = _save_for_lite_interpreter = __reduce_ex__ = _refuse_saving

    def __init__(self, module: Module, frozen: bool = False) -> None:
        super().__init__()
        twin = _snapshot(module)
        vars(self).update(_twin_=twin, training=twin.training, original_name=type(module).__name__)
        if not frozen:
            vars(self).update({table: vars(twin)[table] for table in
                               ("_parameters", "_buffers", "_modules", "_non_persistent_buffers_set")})

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self._twin_(*args, **kwargs)

    def train(self, mode: bool = True) -> Self:
        self.training = mode
        return self

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_twin_"), name)

    def __deepcopy__(self, memo: dict[int, Any]) -> TracedModule:
        copied = memo[id(self)] = object.__new__(TracedModule)
        vars(copied).update(deepcopy(vars(self), memo))
        return copied


def _run_example(function: Callable[..., Any], inputs: Any, by_keyword: bool) -> None:
    """So that a fault shows where it does in PyTorch, and a lazy layer gets its sizes."""
    if inputs is None:
        raise RuntimeError("jit.trace: expected example_inputs or example_kwarg_inputs")
    if by_keyword:
        function(**inputs)
    else:
        function(*((inputs,) if isinstance(inputs, Tensor | dict) else inputs))


def trace(
    func: Any, example_inputs: Any = None, optimize: Any = None, check_trace: bool = True, check_inputs: Any = None,
    check_tolerance: float = 1e-5, strict: bool = True, _force_outplace: bool = False, _module_class: Any = None,
    _compilation_unit: Any = None, example_kwarg_inputs: Any = None, _store_inputs: bool = True,
) -> Any:
    if isinstance(getattr(func, "__self__", None), Module):
        if func.__name__ != "forward":
            raise AttributeError("jit.trace: takes no method of a module but forward; use trace_module")
        func = func.__self__
    by_keyword = example_inputs is None
    _run_example(func, example_kwarg_inputs if by_keyword else example_inputs, by_keyword)
    if isinstance(func, Module):
        return TracedModule(func)
    traced = partial(func)
    vars(traced).update(save=_refuse_saving, save_to_buffer=_refuse_saving)
    return traced


def trace_module(
    mod: Module, inputs: dict[str, Any], optimize: Any = None, check_trace: bool = True, check_inputs: Any = None,
    check_tolerance: float = 1e-5, strict: bool = True, _force_outplace: bool = False, _module_class: Any = None,
    _compilation_unit: Any = None, example_inputs_is_kwarg: bool = False, _store_inputs: bool = True,
) -> Module:
    if not isinstance(mod, Module) or not isinstance(inputs, dict):
        raise AttributeError("jit.trace_module: expected a module, and a dict of its methods' names and their inputs")
    for name, example in inputs.items():
        _run_example(mod if name == "forward" else getattr(mod, name), example, example_inputs_is_kwarg)
    return TracedModule(mod)


def freeze(mod: Module, preserved_attrs: list[str] | None = None, optimize_numerics: bool = True) -> Module:
    if not isinstance(mod, Module) or mod.training:
        raise RuntimeError("jit.freeze: expected a scripted or traced module in eval mode")
    return TracedModule(mod, frozen=True)


def optimize_for_inference(mod: Module, other_methods: list[str] | None = None) -> Module:
    return freeze(mod.eval() if isinstance(mod, Module) else mod, other_methods)


def interface(obj: Any) -> Any:
    return obj


def overload(func: Any) -> Any:
    return func


def ignore(drop: Any = False, **kwargs: Any) -> Any:
    if callable(drop):
        return drop
    if not isinstance(drop, bool):
        raise RuntimeError(f"jit.ignore: expected a function or a bool, got {type(drop).__name__}")
    return unchanged


def annotate(the_type: Any, the_value: Any) -> Any:
    return the_value


def has_type(obj: Any, target_type: Any) -> bool:
    """`jit.isinstance`, which looks at the items of a container too."""
    if isinstance(target_type, tuple):
        return any(has_type(obj, each) for each in target_type)
    origin, parts = get_origin(target_type) or target_type, get_args(target_type)
    if origin in (Union, UnionType):
        return has_type(obj, parts)
    if origin not in (list, tuple, dict):
        return isinstance(obj, target_type)
    if not parts:
        raise RuntimeError(f"jit.isinstance: {origin.__name__} needs the type of its items")
    if not isinstance(obj, origin):
        return False
    if origin is list:
        return all(has_type(item, parts[0]) for item in obj)
    if origin is dict:
        return all(has_type(key, parts[0]) and has_type(value, parts[1]) for key, value in obj.items())
    return len(obj) == len(parts) and all(map(has_type, obj, parts))


# fx and ONNX


def wrap(fn_or_name: Any) -> Any:
    return fn_or_name


def parse_args(*arg_descriptors: str) -> Callable[[Any], Any]:
    return unchanged


def register_custom_op_symbolic(symbolic_name: str, symbolic_fn: Any, opset_version: int) -> None:
    pass


# Remote calls and data pipes


def require_rpc(func: Any) -> Any:
    """The function could run only once RPC had started."""
    return lambda *args, **kwargs: refuse("torch.distributed.rpc")


class functional_datapipe:
    """It would make the class a method of `IterDataPipe`, of which there is no instance."""

    def __init__(self, name: str, enable_df_api_tracing: bool = False) -> None:
        self.name = name

    def __call__(self, cls: type) -> type:
        return cls


# Autocast, which never casts a tensor on the CPU


def custom_fwd(fwd: Any = None, *, device_type: str, cast_inputs: Any = None) -> Any:
    return unchanged if fwd is None else fwd


def custom_bwd(bwd: Any = None, *, device_type: str) -> Any:
    return unchanged if bwd is None else bwd


def cuda_custom_fwd(fwd: Any = None, *, cast_inputs: Any = None) -> Any:
    return custom_fwd(fwd, device_type="cuda")


def cuda_custom_bwd(bwd: Any) -> Any:
    return bwd
