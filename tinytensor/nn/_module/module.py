"""`Module`: a tree of layers, with their parameters and buffers.

Programs override and patch its methods, private ones too, so each calls the same others as PyTorch's does. A name that
PyTorch's classes lack is written `_like_this_`, here and in every layer, so that a subclass does not use it by chance.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._core.forks import fork_guard
from tinytensor.nn import _toplevel as toplevel
from tinytensor.nn._module import hooks, members
from tinytensor.nn._module.hooks import Hook, RemovableHandle, add_hook, run_registration_hooks
from tinytensor.nn._module.parameter import Buffer, Parameter
from tinytensor.nn._module.state import Stateful

_TABLES = "_parameters", "_buffers", "_modules"


def _new_attributes() -> dict[str, Any]:
    return {"training": True, "_parameters": {}, "_buffers": {}, "_non_persistent_buffers_set": set(), "_modules": {},
            **{table: OrderedDict() for table in hooks.TABLES}}


def check_member(module: Module, table: str, name: object, value: object) -> None:
    kind = {"_parameters": Parameter, "_buffers": Tensor, "_modules": Module}[table]
    if table not in vars(module):
        raise AttributeError(f"cannot assign {name!r} before Module.__init__ has been called")
    if not isinstance(name, str):
        raise TypeError(f"a name must be a str, not {type(name).__name__}")
    if value is not None and not isinstance(value, kind):
        raise TypeError(f"{name!r} must be a {kind.__name__} or None, not {type(value).__name__}")


def _check_registration(module: Module, table: str, name: str, value: object) -> None:
    check_member(module, table, name, value)
    if not name or "." in name:
        raise KeyError(f"a name cannot be empty or hold a dot; got {name!r}")
    if name not in vars(module)[table] and hasattr(module, name):
        raise KeyError(f"there is an attribute {name!r} already")


class Module(Stateful):
    """The base of every layer and model. Assigning a `Parameter`, a `Buffer` or a module to it registers that.

    >>> class Shift(tt.nn.Module):
    ...     def __init__(self):
    ...         super().__init__()
    ...         self.by = tt.nn.Parameter(tt.ones(2))
    ...     def forward(self, x):
    ...         return x + self.by
    >>> Shift()(tt.zeros(2))
    tensor([1., 1.])
    """

    training: bool
    _forward_pre_hooks: dict[int, Hook]
    _forward_pre_hooks_with_kwargs: dict[int, bool]
    _forward_hooks: dict[int, Hook]
    _forward_hooks_with_kwargs: dict[int, bool]
    _forward_hooks_always_called: dict[int, bool]
    _before_settings_: ClassVar[dict[str, Any]] = {}  # how a layer behaved, if it was pickled before it had these
    call_super_init = False
    forward: Callable[..., Any]
    __call__: Callable[..., Any] = members.call
    _wrapped_call_impl = members.call
    _compiled_call_impl: Callable[..., Any] | None = None
    _call_impl = members.call_impl
    _call_with_hooks_ = hooks.call_with_hooks

    if TYPE_CHECKING:
        def __getattr__(self, name: str, /) -> Any: ...
    else:
        __getattr__ = members.get_member
        __getattribute__ = members.get_attribute

        def __init_subclass__(cls, **keywords):
            super().__init_subclass__(**keywords)
            # Ours only saves time, and must not hide that of a base which comes after Module.
            following = super().__getattribute__
            if cls.__getattribute__ is members.get_attribute and following is not object.__getattribute__:
                cls.__getattribute__ = following

        def forward(self, *args, **keywords):
            """What a call computes. Every subclass defines it."""
            raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def __init__(self, *args: Any, **keywords: Any) -> None:
        if (args or keywords) and not self.call_super_init:
            raise TypeError(f"{type(self).__name__}() takes no arguments")
        vars(self).update(_new_attributes())
        if self.call_super_init:
            super().__init__(*args, **keywords)

    def __getstate__(self) -> dict[str, Any]:
        """A copy, which an override may edit."""
        return {name: value for name, value in vars(self).items() if name != "_compiled_call_impl"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(_new_attributes() | vars(self) | state)
        for name, value in self._before_settings_.items():
            if name not in vars(self) and name not in self._modules:
                vars(self)[name] = value

    # Members

    def __setattr__(self, name: str, value: Any) -> None:
        own = vars(self)
        held = next((table for table in _TABLES if name in own.get(table, ())), None)
        if isinstance(value, Parameter) or held == "_parameters":
            table = "_parameters"
        elif isinstance(value, Module) or held == "_modules":
            table = "_modules"
        elif isinstance(value, Buffer) or held == "_buffers":
            table = "_buffers"
        else:
            return super().__setattr__(name, value)
        check_member(self, table, name, value)
        persistent = value.persistent if isinstance(value, Buffer) else name not in self._non_persistent_buffers_set
        own.pop(name, None)  # it would hide the member
        if table != held:
            for other in _TABLES:
                own[other].pop(name, None)
            self._non_persistent_buffers_set.discard(name)
        if table == "_parameters":
            self.register_parameter(name, value)
        elif table == "_buffers":
            self.register_buffer(name, value, persistent)
        else:
            self._modules[name] = run_registration_hooks(hooks._global_module_registration_hooks, self, name, value)

    def __delattr__(self, name: str) -> None:
        for table in _TABLES:
            if name in vars(self).get(table, ()):
                del vars(self)[table][name]
                return self._non_persistent_buffers_set.discard(name)
        super().__delattr__(name)

    def __dir__(self) -> list[str]:
        return [name for name in (*super().__dir__(), *self._parameters, *self._buffers, *self._modules)
                if not name[0].isdigit()]

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        """Add a parameter. None keeps its place."""
        _check_registration(self, "_parameters", name, param)
        if param is not None:
            param = run_registration_hooks(hooks._global_parameter_registration_hooks, self, name, param)
        self._parameters[name] = param

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Add a tensor that is not a parameter. Only a `persistent` one is in the state dict."""
        _check_registration(self, "_buffers", name, tensor)
        self._buffers[name] = run_registration_hooks(hooks._global_buffer_registration_hooks, self, name, tensor)
        if persistent:
            self._non_persistent_buffers_set.discard(name)
        else:
            self._non_persistent_buffers_set.add(name)

    def add_module(self, name: str, module: Module | None) -> None:
        """Add a child."""
        _check_registration(self, "_modules", name, module)
        self._modules[name] = run_registration_hooks(hooks._global_module_registration_hooks, self, name, module)

    def register_module(self, name: str, module: Module | None) -> None:
        """Another name for `add_module`."""
        self.add_module(name, module)

    def get_submodule(self, target: str) -> Any:
        """The module with this dotted name."""
        if not target:
            return self
        module = self
        for name in target.split("."):
            module = getattr(module, name)
            if not isinstance(module, Module):
                raise AttributeError(f"{name!r} in {target!r} is not a Module")
        return module

    def set_submodule(self, target: str, module: Module, strict: bool = False) -> None:
        """Put a module under a dotted name. With `strict` it must replace another."""
        if not target or not isinstance(module, Module):
            raise ValueError(f"expected a name and a module; got {target!r} and {type(module).__name__}")
        path, _, name = target.rpartition(".")
        parent = self.get_submodule(path) if path else self
        if (strict or hasattr(parent, name)) and not isinstance(getattr(parent, name), Module):
            raise AttributeError(f"{target!r} is not a Module")
        setattr(parent, name, module)

    def get_parameter(self, target: str) -> Any:
        """The parameter with this dotted name."""
        path, _, name = target.rpartition(".")
        parameter = getattr(self.get_submodule(path), name)
        if not isinstance(parameter, Parameter):
            raise AttributeError(f"{target!r} is not a Parameter")
        return parameter

    def get_buffer(self, target: str) -> Any:
        """The buffer with this dotted name."""
        path, _, name = target.rpartition(".")
        module = self.get_submodule(path)
        if name not in module._buffers:
            raise AttributeError(f"{target!r} is not a buffer")
        return getattr(module, name)

    # Walking the tree

    def named_modules(
        self, memo: set[Module] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Any]]:
        """This module and all below it, each before its children, with their dotted names."""
        memo = set() if memo is None else memo
        if self not in memo:
            if remove_duplicate:
                memo.add(self)
            yield prefix, self
            for name, child in self._modules.items():
                if child is not None:
                    yield from child.named_modules(memo, f"{prefix}.{name}" if prefix else name, remove_duplicate)

    def _named_members(
        self, get_members_fn: Callable[[Any], Any], prefix: str = "", recurse: bool = True,
        remove_duplicate: bool = True,
    ) -> Iterator[tuple[str, Any]]:
        seen = {}  # it keeps them alive, so that no id comes twice
        modules = self.named_modules(prefix=prefix, remove_duplicate=remove_duplicate) if recurse else [(prefix, self)]
        for path, module in modules:
            for name, member in get_members_fn(module):
                if member is not None and not (remove_duplicate and id(member) in seen):
                    seen[id(member)] = member
                    yield f"{path}.{name}" if path else name, member

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        """The parameters, with their dotted names. A tied one comes once."""
        return self._named_members(lambda module: module._parameters.items(), prefix=prefix, recurse=recurse,
                                   remove_duplicate=remove_duplicate)

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        """The buffers, with their dotted names."""
        return self._named_members(lambda module: module._buffers.items(), prefix=prefix, recurse=recurse,
                                   remove_duplicate=remove_duplicate)

    def named_children(self) -> Iterator[tuple[str, Any]]:
        """The modules directly below this one, with their names."""
        seen = set()
        for name, child in self._modules.items():
            if child is not None and child not in seen:
                seen.add(child)
                yield name, child

    def modules(self, remove_duplicate: bool = True) -> Iterator[Any]:
        """`named_modules` without the names."""
        return (module for _, module in self.named_modules(remove_duplicate=remove_duplicate))

    def parameters(self, recurse: bool = True) -> Iterator[Parameter]:
        """`named_parameters` without the names."""
        return (parameter for _, parameter in self.named_parameters(recurse=recurse))

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        """`named_buffers` without the names."""
        return (buffer for _, buffer in self.named_buffers(recurse=recurse))

    def children(self) -> Iterator[Any]:
        """`named_children` without the names."""
        return (child for _, child in self.named_children())

    def apply(self, fn: Callable[[Any], object]) -> Self:
        """Call `fn` on each module of the tree, children first."""
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    # Modes

    def train(self, mode: bool = True) -> Self:
        """Set `training` throughout the tree. Dropout and batch norm heed it, and it starts as true."""
        if not isinstance(mode, bool):
            raise ValueError(f"train: mode must be a bool, not {type(mode).__name__}")
        self.training = mode
        for child in self.children():
            child.train(mode)
        return self

    def eval(self) -> Self:
        """`train(False)`."""
        return self.train(False)

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        """Set that flag of each parameter."""
        for parameter in self.parameters():
            parameter.requires_grad_(requires_grad)
        return self

    def zero_grad(self, set_to_none: bool = True) -> None:
        """There are no gradients to clear."""

    def compile(self, *args: Any, **keywords: Any) -> None:
        """The module goes on running as written."""

    # Conversion

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        if recurse:
            for child in self.children():
                child._apply(fn)
        for name, parameter in self._parameters.items():
            if parameter is not None and (converted := fn(parameter)) is not parameter:
                if converted.is_meta == parameter.is_meta:
                    parameter.data = converted  # so that it stays tied
                else:
                    self._parameters[name] = Parameter(converted, parameter.requires_grad)
        for name, buffer in self._buffers.items():
            if buffer is not None:
                self._buffers[name] = fn(buffer)
        return self

    def to(self, *args: Any, **keywords: Any) -> Self:
        """Convert the tensors in place, by the arguments of `Tensor.to`. Only floats and complexes change dtype.

        >>> tt.nn.Linear(2, 3).to(tt.bfloat16).weight.dtype
        tinytensor.bfloat16
        """
        memory_format = keywords.pop("memory_format", None)
        given = [*args, *keywords.values()]
        sample = tt.empty(0, device="cpu").to(*args, **keywords)
        device = sample.device if any(isinstance(each, str | tt.device | Tensor) for each in given) else None
        dtype = sample.dtype if any(isinstance(each, tt.dtype | type | Tensor) for each in given) else None
        if dtype is not None and not (dtype.is_floating_point or dtype.is_complex):
            raise TypeError(f"to: a module takes only a float or complex dtype; got {dtype}")

        def convert(tensor: Tensor) -> Tensor:
            new_dtype = dtype if tensor.is_floating_point() or tensor.is_complex() else None
            new_format = memory_format if tensor.ndim in (4, 5) else None
            return tensor.to(device=device, dtype=new_dtype, memory_format=new_format)

        return self._apply(convert)

    def to_empty(self, *, device: tt.device | str | None, recurse: bool = True) -> Self:
        """Give every tensor new, uninitialised memory on `device`."""
        return self._apply(lambda tensor: toplevel.empty_like(tensor, device=device), recurse=recurse)

    def type(self, dst_type: Any) -> Self:
        """Cast every tensor, integers too."""
        return self._apply(lambda tensor: tensor.type(dst_type))

    def float(self) -> Self:
        """Cast the floats to float32."""
        return self._apply(lambda tensor: tensor.float() if tensor.is_floating_point() else tensor)

    def double(self) -> Self:
        """Cast the floats to float64."""
        return self._apply(lambda tensor: tensor.double() if tensor.is_floating_point() else tensor)

    def half(self) -> Self:
        """Cast the floats to float16."""
        return self._apply(lambda tensor: tensor.half() if tensor.is_floating_point() else tensor)

    def bfloat16(self) -> Self:
        """Cast the floats to bfloat16."""
        return self._apply(lambda tensor: tensor.bfloat16() if tensor.is_floating_point() else tensor)

    def cpu(self) -> Self:
        """`to("cpu")`."""
        return self._apply(lambda tensor: tensor.cpu())

    def cuda(self, device: object = None) -> Self:
        """Raises, if there is any tensor to move."""
        return self._apply(lambda tensor: tensor.cuda())

    def share_memory(self) -> Self:
        """Raises, if there is any tensor to share."""
        return self._apply(lambda tensor: tensor.share_memory_())

    # Hooks

    def register_forward_pre_hook(
        self, hook: Hook, *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle:
        """Call `hook(module, args[, kwargs])` before `forward`. What it returns, unless None, replaces those."""
        return add_hook(self._forward_pre_hooks, hook, (self._forward_pre_hooks_with_kwargs, with_kwargs),
                        prepend=prepend)

    def register_forward_hook(
        self, hook: Hook, *, prepend: bool = False, with_kwargs: bool = False, always_call: bool = False
    ) -> RemovableHandle:
        """Call `hook(module, args[, kwargs], output)` afterwards. What it returns, unless None, replaces the output.

        >>> layer = tt.nn.ReLU()
        >>> with layer.register_forward_hook(lambda module, args, output: output + 1):
        ...     layer(tt.tensor([-5.]))
        tensor([1.])
        """
        return add_hook(self._forward_hooks, hook, (self._forward_hooks_with_kwargs, with_kwargs),
                        (self._forward_hooks_always_called, always_call), prepend=prepend)

    def register_full_backward_hook(self, hook: Hook, prepend: bool = False) -> NoReturn:
        """Raises: there is no autograd."""
        raise RuntimeError("tinytensor has no autograd, so a backward hook would never run")

    register_backward_hook = register_full_backward_pre_hook = register_full_backward_hook

    # Text

    def _get_name(self) -> str:
        return type(self).__name__

    def extra_repr(self) -> str:
        """What the repr shows of the module's own settings."""
        return ""

    def _child_lines_(self) -> list[str]:
        return [f"({name}): {child!r}" for name, child in self._modules.items()]

    def __repr__(self) -> str:
        own, children = self.extra_repr() or "", self._child_lines_()
        if not children and "\n" not in own:
            return f"{self._get_name()}({own})"
        lines = [own, *children] if own else children
        body = "\n".join(lines).replace("\n", "\n  ")
        return f"{self._get_name()}(\n  {body}\n)"

    def _repr_html_(self) -> str:
        with fork_guard:
            from tinytensor.nn._module.display import render
        return render(self)
