"""What `tinytensor.profiler` offers: `profile`, its schedule, and labels."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable
from contextlib import ContextDecorator
from enum import Enum
from typing import Any, Self

from tinytensor._profiling.events import EventList, FunctionEvent, FunctionEventAvg, Interval, events_of
from tinytensor._profiling.recording import Recorder, Span, this_thread


class ProfilerActivity(Enum):
    """What to record. Only `CPU` has any events."""

    CPU = 0
    XPU = 1
    CUDA = 2
    HPU = 3
    MTIA = 4
    PrivateUse1 = 5


class ProfilerAction(Enum):
    """What a schedule says of a step: `NONE`, `WARMUP`, `RECORD`, or `RECORD_AND_SAVE` for the last of a cycle."""

    NONE = 0
    WARMUP = 1
    RECORD = 2
    RECORD_AND_SAVE = 3


_RECORDING = ProfilerAction.RECORD, ProfilerAction.RECORD_AND_SAVE


def supported_activities() -> set[ProfilerActivity]:
    """The CPU alone.

    >>> tt.profiler.supported_activities() == {tt.profiler.ProfilerActivity.CPU}
    True
    """
    return {ProfilerActivity.CPU}


def schedule(
    *, wait: int, warmup: int, active: int, repeat: int = 0, skip_first: int = 0, skip_first_wait: int = 0
) -> Callable[[int], ProfilerAction]:
    """A schedule for `profile`: after `skip_first` steps, cycles of `wait`, `warmup` and `active` steps.

    There are `repeat` cycles, or with 0 no end of them. With `skip_first_wait`, the first does not wait.

    >>> plan = tt.profiler.schedule(wait=1, warmup=1, active=2)
    >>> [plan(step).name for step in range(5)]
    ['NONE', 'WARMUP', 'RECORD', 'RECORD_AND_SAVE', 'NONE']
    """
    if min(wait, warmup, active - 1, repeat, skip_first) < 0:
        raise AssertionError(f"schedule: active must be positive and no count negative; got {wait=}, {warmup=}, "
                             f"{active=}, {repeat=}, {skip_first=}")
    length, first = wait + warmup + active, skip_first - wait if skip_first_wait else skip_first

    def action_at(step: int) -> ProfilerAction:
        if step < 0:
            raise AssertionError(f"a step cannot be negative; got {step}")
        cycle, place = divmod(step - first, length)
        if step < skip_first or 0 < repeat <= cycle or place < wait:
            return ProfilerAction.NONE
        if place < wait + warmup:
            return ProfilerAction.WARMUP
        return ProfilerAction.RECORD_AND_SAVE if place == length - 1 else ProfilerAction.RECORD

    return action_at


class record_function(ContextDecorator):
    """Label a block, or as a decorator each call of a function. It does nothing unless this thread is being profiled.

    >>> with tt.profiler.profile() as run, tt.profiler.record_function("setup"):
    ...     x = tt.ones(2)
    >>> [event.name for event in run.events()[0].cpu_children]
    ['aten::ones']
    """

    def __init__(self, name: str, args: str | None = None) -> None:
        if not isinstance(name, str):
            raise TypeError(f"record_function: name must be a str, not {type(name).__name__}")
        self.name, self.args = name, args
        self._open: list[tuple[Recorder, Span] | None] = []

    def _recreate_cm(self) -> Self:  # so that threads can share a decorated function
        return type(self)(self.name, self.args)

    def __enter__(self) -> Self:
        recorder = this_thread.recorder
        self._open.append((recorder, recorder.open_label(self.name)) if recorder else None)
        return self

    def __exit__(self, exc_type: object, exc_value: object, traceback: object) -> None:
        if opened := self._open.pop():
            opened[0].close_label(opened[1])


class profile:
    """Record each operation that this thread calls in the `with` block, or between `start` and `stop`.

    `record_shapes` keeps the shapes of the arguments, and `profile_memory` adds the bytes to the text of a table.
    With a `schedule`, call `step` after each step: `on_trace_ready` gets the profiler at the end of each cycle, and
    only the last cycle's events are kept, unless `acc_events`. The options for stacks, FLOPs, modules and Kineto are
    refused.

    >>> x = tt.ones(4, 4)
    >>> with tt.profiler.profile() as run:
    ...     y = (x @ x + x @ x).relu()
    >>> [(row.key, row.count, row.cpu_memory_usage) for row in run.key_averages()]
    [('aten::matmul', 2, 128), ('aten::add', 1, 64), ('aten::relu', 1, 64)]
    """

    def __init__(
        self, *, activities: Iterable[ProfilerActivity] | None = None,
        schedule: Callable[[int], ProfilerAction] | None = None, on_trace_ready: Callable[..., Any] | None = None,
        record_shapes: bool = False, profile_memory: bool = False, with_stack: bool = False, with_flops: bool = False,
        with_modules: bool = False, experimental_config: Any = None, execution_trace_observer: Any = None,
        acc_events: bool = False, use_cuda: bool | None = None, custom_trace_id_callback: Any = None,
        post_processing_timeout_s: float | None = None,
    ) -> None:
        refused = {
            "with_stack": with_stack, "with_flops": with_flops, "with_modules": with_modules,
            "experimental_config": experimental_config, "execution_trace_observer": execution_trace_observer,
            "custom_trace_id_callback": custom_trace_id_callback,
            "post_processing_timeout_s": post_processing_timeout_s,
        }
        if names := [name for name, value in refused.items() if value]:
            raise NotImplementedError(f"profile: tinytensor does not support {', '.join(names)}")
        listed = list(supported_activities() if activities is None else activities)
        if not all(isinstance(activity, ProfilerActivity) for activity in listed):
            raise TypeError(f"profile: activities must be members of ProfilerActivity, with no filters; got {listed}")
        if ProfilerActivity.CPU not in listed:
            raise AssertionError("profile: activities must include ProfilerActivity.CPU, as there is no other device")
        self.activities, self.schedule, self.on_trace_ready = set(listed), schedule, on_trace_ready
        self.record_shapes, self.profile_memory, self.acc_events = record_shapes, profile_memory, acc_events
        self.step_num = 0
        self.current_action = self._action_at(0)
        self._is_running = False
        self._recorder: Recorder | None = None  # while a cycle is being recorded
        self._step_label: Span | None = None
        self._thread = 0
        self._events: EventList | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, exc_type: object, exc_val: object, exc_tb: object) -> None:
        self.stop()

    def start(self) -> None:
        """Begin, as the `with` block does."""
        if self._is_running:
            raise RuntimeError("this profiler has been started already")
        self._begin_step()
        self._is_running = True

    def stop(self) -> None:
        """End the recording, and call `on_trace_ready` if a cycle was under way."""
        if self._is_running and self._recorder:
            self._end_cycle(then_running=False)
        self._is_running = False

    def step(self) -> None:
        """Go on to the next step of the schedule."""
        action = self._action_at(self.step_num + 1)
        if self._recorder and self._step_label:
            self._recorder.close_label(self._step_label)
        is_last = self.current_action is ProfilerAction.RECORD_AND_SAVE or action not in _RECORDING
        self.step_num, self.current_action = self.step_num + 1, action
        if self._recorder and is_last:
            self._end_cycle(then_running=True)
        if self._is_running:
            self._begin_step()

    def _action_at(self, step: int) -> ProfilerAction:
        action = self.schedule(step) if self.schedule else ProfilerAction.RECORD
        if not isinstance(action, ProfilerAction):
            raise TypeError(f"a schedule must return a ProfilerAction; got {action!r}")
        return action

    def _begin_step(self) -> None:
        if self.current_action not in _RECORDING:
            return
        if self._recorder is None:
            kept = self._events if self.acc_events and self._events else []
            recorder = Recorder(self.record_shapes, max((event.time_range.end for event in kept), default=0))
            recorder.start()
            self._recorder, self._thread = recorder, threading.get_native_id()
        if self.schedule:
            self._step_label = self._recorder.open_label(f"ProfilerStep#{self.step_num}")

    def _end_cycle(self, then_running: bool) -> None:
        assert self._recorder
        self._recorder.stop()
        spans, self._recorder, self._is_running = self._recorder.spans, None, then_running
        kept = self._events if self.acc_events and self._events else []
        self._events = EventList([*kept, *events_of(spans, self._thread)], profile_memory=self.profile_memory)
        if self.on_trace_ready:
            self.on_trace_ready(self)

    def events(self) -> EventList:
        """A `FunctionEvent` for each call and label, in the order of their starts."""
        if self._events is None:
            raise AssertionError("there are no events until the profiler has recorded and stopped, or ended a cycle")
        return self._events

    def key_averages(
        self, group_by_input_shape: bool = False, group_by_stack_n: int = 0, group_by_overload_name: bool = False
    ) -> EventList:
        """A `FunctionEventAvg` for each name, or with `group_by_input_shape` for each name and list of shapes."""
        return self.events().key_averages(group_by_input_shape, group_by_stack_n, group_by_overload_name)

    def export_chrome_trace(self, path: str | os.PathLike[str], use_python_export: bool = False) -> None:
        """Write the events as JSON, for Perfetto or `chrome://tracing`. A name that ends in `.gz` is compressed."""
        self.events().export_chrome_trace(path)

    def _repr_html_(self) -> str | None:
        return None if self._events is None else self.key_averages()._repr_html_()


def is_recording() -> bool:
    return this_thread.recorder is not None


EXPORTS = {member.__name__: member for member in (
    EventList, FunctionEvent, FunctionEventAvg, Interval, ProfilerAction, ProfilerActivity, profile, record_function,
    schedule, supported_activities,
)}
