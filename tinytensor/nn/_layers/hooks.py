"""A module's hooks. They lie in its attributes under PyTorch's names, since libraries read and clear them there."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from itertools import count
from typing import Any, Self, TypeAlias
from weakref import ref

Hook: TypeAlias = Callable[..., Any]
TABLES = (
    "_forward_pre_hooks", "_forward_pre_hooks_with_kwargs", "_forward_hooks", "_forward_hooks_with_kwargs",
    "_forward_hooks_always_called", "_backward_pre_hooks", "_backward_hooks", "_state_dict_pre_hooks",
    "_state_dict_hooks", "_load_state_dict_pre_hooks", "_load_state_dict_post_hooks",
)
_ids = count()


class RemovableHandle:
    """Removes a hook: by `remove`, or at the end of a `with` block."""

    def __init__(self, hooks_dict: dict[int, Any], *, extra_dict: Any = None) -> None:
        extras = extra_dict if isinstance(extra_dict, list) else [] if extra_dict is None else [extra_dict]
        self._tables = [ref(table) for table in (hooks_dict, *extras)]
        self.id = next(each for each in _ids if each not in hooks_dict)  # an unpickled table has ids of its own

    def remove(self) -> None:
        for table in self._live():
            table.pop(self.id, None)

    def _live(self) -> list[dict[int, Any]]:
        return [table for each in self._tables if (table := each()) is not None]

    def __getstate__(self) -> tuple[int, list[dict[int, Any]]]:
        return self.id, self._live()

    def __setstate__(self, state: tuple[int, list[dict[int, Any]]]) -> None:
        self.id, self._tables = state[0], [ref(table) for table in state[1]]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


def add_hook(module: Any, table: str, hook: Hook, prepend: bool = False, **flags: bool) -> RemovableHandle:
    """Each flag that is true puts the hook's id into the table with that suffix."""
    hooks: OrderedDict[int, Hook] = getattr(module, table)
    marked = [getattr(module, f"{table}_{flag}") for flag, wanted in flags.items() if wanted]
    handle = RemovableHandle(hooks, extra_dict=marked)
    for each in marked:  # first, since another thread may call the hook at once
        each[handle.id] = True
    hooks[handle.id] = hook
    hooks.move_to_end(handle.id, last=not prepend)
    return handle


def call_with_hooks(module: Any, /, *args: Any, **keywords: Any) -> Any:
    result, waiting = None, None

    def run_after(key: int, hook: Hook) -> Any:
        inputs = (args, keywords) if key in module._forward_hooks_with_kwargs else (args,)
        replacement = hook(module, *inputs, result)
        return result if replacement is None else replacement

    try:
        for key, hook in [*module._forward_pre_hooks.items()]:
            if key in module._forward_pre_hooks_with_kwargs:
                args, keywords = hook(module, args, keywords) or (args, keywords)
            elif (replacement := hook(module, args)) is not None:
                args = replacement if isinstance(replacement, tuple) else (replacement,)
        result = module.forward(*args, **keywords)
        waiting = [*module._forward_hooks.items()]
        while waiting:
            result = run_after(*waiting.pop(0))
        return result
    except Exception as error:
        for key, hook in [*module._forward_hooks.items()] if waiting is None else waiting:
            if key in module._forward_hooks_always_called:
                try:
                    run_after(key, hook)
                except Exception as another:
                    error.add_note(f"a hook with always_call=True then raised {another!r}")
        raise
