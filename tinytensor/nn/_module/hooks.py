"""A module's hooks. They lie in its attributes under PyTorch's names, since libraries read and clear them there."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from itertools import count
from typing import Any, Self, TypeAlias
from weakref import ref

from tinytensor.nn._module import members

Hook: TypeAlias = Callable[..., Any]
TABLES = (
    "_forward_pre_hooks", "_forward_pre_hooks_with_kwargs", "_forward_hooks", "_forward_hooks_with_kwargs",
    "_forward_hooks_always_called", "_backward_pre_hooks", "_backward_hooks", "_state_dict_pre_hooks",
    "_state_dict_hooks", "_load_state_dict_pre_hooks", "_load_state_dict_post_hooks",
)
_ids = count()

# Those of every module
_global_forward_pre_hooks = members.global_forward_pre_hooks
_global_forward_hooks = members.global_forward_hooks
_global_forward_hooks_with_kwargs: dict[int, bool] = OrderedDict()
_global_forward_hooks_always_called: dict[int, bool] = OrderedDict()
_global_parameter_registration_hooks: OrderedDict[int, Hook] = OrderedDict()
_global_buffer_registration_hooks: OrderedDict[int, Hook] = OrderedDict()
_global_module_registration_hooks: OrderedDict[int, Hook] = OrderedDict()


class RemovableHandle:
    """Removes a hook: by `remove`, or at the end of a `with` block."""

    def __init__(self, hooks_dict: dict[int, Any], *, extra_dict: Any = None) -> None:
        extras = extra_dict if isinstance(extra_dict, list) else [extra_dict]
        self._tables = [ref(table) for table in (hooks_dict, *extras) if table is not None]
        self.id = next(each for each in _ids if each not in hooks_dict)  # an unpickled table has ids of its own

    def remove(self) -> None:
        for table in self._live():
            table.pop(self.id, None)

    def _live(self) -> list[dict[int, Any]]:
        return [table for each in self._tables if (table := each()) is not None]

    def __getstate__(self) -> tuple[Any, ...]:
        """As PyTorch's is. Its tables must be there, and able to have weak references."""
        first, *others = self._live() or [OrderedDict()]
        return first, self.id, tuple(others)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if isinstance(state[0], int):  # as stored pickles of ours have it
            self.id, tables = state
        else:
            self.id, tables = state[1], [state[0], *(state[2] or () if len(state) > 2 else ())]
        self._tables = [ref(table) for table in tables if table is not None]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


def add_hook(hooks: Any, hook: Hook, *flags: tuple[dict[int, bool], bool], prepend: bool = False) -> RemovableHandle:
    """Each flag is a further table, and whether the hook's id goes into it."""
    marked = [table for table, wanted in flags if wanted]
    handle = RemovableHandle(hooks, extra_dict=marked)
    for table in marked:  # first, since another thread may call the hook at once
        table[handle.id] = True
    hooks[handle.id] = hook
    hooks.move_to_end(handle.id, last=not prepend)
    return handle


def register_module_forward_pre_hook(hook: Hook) -> RemovableHandle:
    """`Module.register_forward_pre_hook` for every module. It runs before a module's own hooks."""
    return add_hook(_global_forward_pre_hooks, hook)


def register_module_forward_hook(
    hook: Hook, *, with_kwargs: bool = False, always_call: bool = False
) -> RemovableHandle:
    """`Module.register_forward_hook` for every module. It runs before a module's own hooks."""
    return add_hook(_global_forward_hooks, hook, (_global_forward_hooks_with_kwargs, with_kwargs),
                    (_global_forward_hooks_always_called, always_call))


def register_module_parameter_registration_hook(hook: Hook) -> RemovableHandle:
    """Call `hook(module, name, parameter)` when any module gets one. What it returns, unless None, replaces that."""
    return add_hook(_global_parameter_registration_hooks, hook)


def register_module_buffer_registration_hook(hook: Hook) -> RemovableHandle:
    """The same for buffers."""
    return add_hook(_global_buffer_registration_hooks, hook)


def register_module_module_registration_hook(hook: Hook) -> RemovableHandle:
    """The same for children."""
    return add_hook(_global_module_registration_hooks, hook)


def run_registration_hooks(hooks: dict[int, Hook], module: object, name: str, member: Any) -> Any:
    for hook in hooks.values():
        if (replacement := hook(module, name, member)) is not None:
            member = replacement
    return member


def _hooks_after_forward(module: Any) -> list[tuple[Hook, bool, bool]]:
    """Each hook, whether it takes the keywords, and whether it runs after a failure too."""
    tables = [
        (_global_forward_hooks, _global_forward_hooks_with_kwargs, _global_forward_hooks_always_called),
        (module._forward_hooks, module._forward_hooks_with_kwargs, module._forward_hooks_always_called),
    ]
    return [(hook, key in with_kwargs, key in always_called)
            for hooks, with_kwargs, always_called in tables for key, hook in [*hooks.items()]]


def call_with_hooks(module: Any, /, *args: Any, **keywords: Any) -> Any:
    forward, result, waiting = module.forward, None, None

    def run_after(hook: Hook, with_kwargs: bool) -> Any:
        replacement = hook(module, args, keywords, result) if with_kwargs else hook(module, args, result)
        return result if replacement is None else replacement

    try:
        before = [(hook, False) for hook in [*_global_forward_pre_hooks.values()]]
        for key, hook in [*module._forward_pre_hooks.items()]:
            before.append((hook, key in module._forward_pre_hooks_with_kwargs))
        for hook, with_kwargs in before:
            replacement = hook(module, args, keywords) if with_kwargs else hook(module, args)
            if replacement is None:
                continue
            if not with_kwargs:
                args = replacement if isinstance(replacement, tuple) else (replacement,)
            elif isinstance(replacement, tuple) and len(replacement) == 2:
                args, keywords = replacement
            else:
                raise RuntimeError(f"a pre-hook with_kwargs must return None or (args, kwargs); got {replacement!r}")
        result = forward(*args, **keywords)
        waiting = _hooks_after_forward(module)
        while waiting:
            hook, with_kwargs, _ = waiting.pop(0)
            result = run_after(hook, with_kwargs)
        return result
    except Exception as error:
        if waiting is None:
            waiting = _hooks_after_forward(module)
        for hook, with_kwargs, always_called in waiting:
            if always_called:
                try:
                    result = run_after(hook, with_kwargs)
                except Exception as another:
                    error.add_note(f"a hook with always_call=True then raised {another!r}")
        raise
