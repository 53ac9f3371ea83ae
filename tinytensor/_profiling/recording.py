"""The mode that times each call."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from functools import cache
from time import perf_counter_ns as clock
from typing import Any

from tinytensor._core.modes import push_mode, remove_mode
from tinytensor._core.tensor import Tensor
from tinytensor._dispatch.call import Operation
from tinytensor._dispatch.overrides import DisableTorchFunction
from tinytensor._ops.sparse.header import parts_of
from tinytensor._profiling.naming import name_of


class Span:
    """A call or a label. Its times are in nanoseconds, on its recorder's clock."""

    __slots__ = "allocated", "end", "is_label", "name", "shapes", "start"

    def __init__(self, name: str, start: int, is_label: bool = False) -> None:
        self.name, self.start, self.is_label = name, start, is_label
        self.end: int | None = None
        self.shapes: list[Any] = []
        self.allocated = 0


class _ThisThread(threading.local):
    recorder: Recorder | None = None


this_thread = _ThisThread()


class Recorder:
    """Its clock stands still while it does its own work, so that this is charged to no operation or label."""

    _takes_fused_nodes = True

    def __init__(self, record_shapes: bool, start_us: float) -> None:
        self.record_shapes = record_shapes
        self.spans: list[Span] = []  # in the order of their starts
        self.left_out = clock() - round(1000 * start_us)

    def start(self) -> None:
        if this_thread.recorder is not None:
            raise RuntimeError("a profiler is recording on this thread already")
        push_mode(self, outermost=True)  # it gets a call last, and so does not time the other modes as part of it
        this_thread.recorder = self

    def stop(self) -> None:
        if this_thread.recorder is not self:
            raise RuntimeError("a profiler must be stopped or stepped by the thread that started it")
        now = clock() - self.left_out
        remove_mode(self)
        this_thread.recorder = None
        for span in self.spans:
            if span.end is None:
                span.end = now

    def open_label(self, name: str) -> Span:
        entered = clock()
        span = Span(name, entered - self.left_out, is_label=True)
        self.spans.append(span)
        self.left_out += clock() - entered
        return span

    def close_label(self, span: Span) -> None:
        if span.end is None:  # or it has outlasted the recording
            span.end = clock() - self.left_out

    def __torch_function__(self, func: Any, types: object, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        now = clock() - self.left_out
        with DisableTorchFunction():
            name = name_of(func, args, kwargs)
        if name is None:
            self.left_out = clock() - now
            return func(*args, **kwargs)
        span, result = Span(name, now), None
        self.spans.append(span)
        operands = (*args, *kwargs.values())
        with DisableTorchFunction():
            if self.record_shapes:
                span.shapes = [_shape_of(operand) for operand in operands]
            known = {} if isinstance(func, Operation) and _only_makes_new(func) else _blocks_of(operands)
        self.left_out = before = clock() - now
        started = clock()
        try:
            result = func(*args, **kwargs)
        finally:
            ended = clock()
            span.end = now + ended - started - (self.left_out - before)  # a subclass's handler may open labels
            with DisableTorchFunction():
                blocks = _blocks_of([result])
            span.allocated = sum([size for address, size in blocks.items() if address not in known])
            self.left_out = clock() - span.end
        return result


@cache
def _only_makes_new(operation: Operation) -> bool:
    return not operation._declaration.view and not operation._declaration.written(operation._in_place)


def _shape_of(operand: Any) -> list[Any]:
    if isinstance(operand, tuple | list) and operand and isinstance(operand[0], Tensor):
        return [list(getattr(item, "shape", ())) for item in operand]
    return list(operand.shape) if isinstance(operand, Tensor) else []  # type: ignore[attr-defined]


def _blocks_of(values: Iterable[Any]) -> dict[int, int]:
    """The size of each tensor's storage by its address, unless it is meta or borrowed."""
    blocks: dict[int, int] = {}
    for value in values:
        is_list = isinstance(value, (tuple, list)) and value and not isinstance(value[0], (int, float))
        for item in value if is_list else [value]:
            tensor: Any = item
            if isinstance(item, Tensor) and (parts := parts_of(tensor)):
                blocks |= _blocks_of([*parts.indices, parts.values])
            elif isinstance(item, Tensor) and not tensor.is_meta and (storage := tensor.untyped_storage()).resizable():
                blocks[storage.data_ptr()] = storage.nbytes()
    return blocks
