"""What a profile holds: events, their totals by name, and lists of either. Times are in microseconds."""

from __future__ import annotations

import gzip
import json
import os
import re
from collections.abc import Iterable
from typing import Any

from tinytensor._profiling import tables
from tinytensor._profiling.recording import Span


class Interval:
    """When an event began and ended, in microseconds since the recording began."""

    def __init__(self, start: float, end: float) -> None:
        self.start, self.end = start, end

    def elapsed_us(self) -> float:
        return self.end - self.start


class _Figures:
    """A total includes the events inside, and a `self_` figure does not."""

    device_time = device_time_total = self_device_time_total = device_memory_usage = self_device_memory_usage = 0

    def __init__(self, key: str, input_shapes: Any, is_user_annotation: bool) -> None:
        self.key, self.input_shapes, self.is_user_annotation = key, input_shapes, is_user_annotation
        self.count = self.cpu_memory_usage = self.self_cpu_memory_usage = 0
        self.cpu_time_total = self.self_cpu_time_total = 0.0
        self.cpu_parent: FunctionEvent | None = None

    @property
    def cpu_time(self) -> float:
        """The mean of one call, in microseconds."""
        return self.cpu_time_total / self.count if self.count else 0.0

    def __repr__(self) -> str:
        own, mean = tables.time_text(self.self_cpu_time_total), tables.time_text(self.cpu_time)
        return f"<{type(self).__name__} key={self.key} count={self.count} self_cpu_time={own} cpu_time={mean}>"


class FunctionEvent(_Figures):
    """One call, or one `record_function` block.

    It has the attributes of a `FunctionEventAvg`, and `name`, `time_range`, `thread`, `cpu_parent` and `cpu_children`.
    """

    def __init__(self, span: Span, thread: int) -> None:
        assert span.end is not None
        self.trace_name, self.name = span.name, re.sub(r"^ProfilerStep#\d+$", "ProfilerStep*", span.name)
        super().__init__(self.name, span.shapes, span.is_label)
        self.count, self.thread, self.time_range = 1, thread, Interval(span.start / 1000, span.end / 1000)
        self.cpu_time_total = self.self_cpu_time_total = (span.end - span.start) / 1000
        self.cpu_memory_usage = self.self_cpu_memory_usage = span.allocated
        self.cpu_children: list[FunctionEvent] = []

    def _holds(self, later: FunctionEvent) -> bool:
        return later.time_range.start < self.time_range.end and later.time_range.end <= self.time_range.end


class FunctionEventAvg(_Figures):
    """The sums over the events of one `key`.

    These are `count`, `cpu_time_total` and `self_cpu_time_total` in microseconds, and `cpu_memory_usage` and
    `self_cpu_memory_usage` in bytes of new results. A `self_` figure leaves out the events inside.
    """

    def _add(self, event: _Figures) -> None:
        for name in ("count", "cpu_time_total", "self_cpu_time_total", "cpu_memory_usage", "self_cpu_memory_usage"):
            setattr(self, name, getattr(self, name) + getattr(event, name))


def events_of(spans: Iterable[Span], thread: int) -> list[FunctionEvent]:
    """They nest by their times, as the labels of coroutines need not close in order."""
    events = [FunctionEvent(span, thread) for span in spans]
    around: list[FunctionEvent] = []
    for event in events:
        while around and not around[-1]._holds(event):
            around.pop()
        if around:
            event.cpu_parent = parent = around[-1]
            parent.cpu_children.append(event)
            parent.self_cpu_time_total = max(parent.self_cpu_time_total - event.cpu_time_total, 0.0)
        for outer in around:
            outer.cpu_memory_usage += event.self_cpu_memory_usage
        around.append(event)
    return events


class EventList(list[Any]):
    """A list of events, or of their sums. A notebook shows it as a table with bars."""

    def __init__(self, events: Iterable[Any] = (), *, profile_memory: bool = False) -> None:
        super().__init__(events)
        self._profile_memory = profile_memory

    @property
    def self_cpu_time_total(self) -> float:
        """The time of all the events, in microseconds."""
        return float(sum(event.self_cpu_time_total for event in self))

    def key_averages(
        self, group_by_input_shapes: bool = False, group_by_stack_n: int = 0, group_by_overload_name: bool = False
    ) -> EventList:
        """A `FunctionEventAvg` for each name, or for each name and list of shapes. No stack or overload is recorded."""
        groups: dict[tuple[str, str, bool], FunctionEventAvg] = {}
        for event in self:
            shapes = event.input_shapes if group_by_input_shapes else ""
            key = event.key, str(shapes), event.is_user_annotation
            if key not in groups:
                groups[key] = FunctionEventAvg(event.key, shapes, event.is_user_annotation)
                groups[key].cpu_parent = event.cpu_parent
            groups[key]._add(event)
        return EventList(groups.values(), profile_memory=self._profile_memory)

    def total_average(self) -> FunctionEventAvg:
        """The sums over all the events."""
        total = FunctionEventAvg("Total", "", False)
        for event in self:
            total._add(event)
        return total

    def table(
        self, sort_by: str | None = None, row_limit: int = 100, max_src_column_width: int = 75,
        max_name_column_width: int | None = 55, max_shapes_column_width: int | None = 80, header: str | None = None,
        top_level_events_only: bool = False, time_unit: str | None = None,
    ) -> str:
        """As text, which a notebook shows with bars.

        `sort_by` names an attribute, such as "self_cpu_time_total" or "count", whose largest values come first. A
        `row_limit` of -1 shows every row. `time_unit` is "s", "ms" or "us".
        """
        rows = [event for event in self if event.cpu_parent is None or not top_level_events_only]
        if sort_by is not None:
            attribute = sort_by.replace("cuda", "device").replace("xpu", "device")
            if not hasattr(self.total_average(), attribute) and not all(hasattr(row, attribute) for row in rows):
                raise AttributeError(f"cannot sort by {sort_by!r}; try 'self_cpu_time_total', 'cpu_time_total', "
                                     "'self_cpu_memory_usage' or 'count'")
            rows.sort(key=lambda row: getattr(row, attribute), reverse=True)
        table = tables.Table(rows, row_limit, self.self_cpu_time_total, header, time_unit)
        return table.as_text(self._profile_memory, max_name_column_width, max_shapes_column_width)

    def export_chrome_trace(self, path: str | os.PathLike[str]) -> None:
        """Write the events as JSON, for Perfetto or `chrome://tracing`. A name that ends in `.gz` is compressed."""
        trace = [{
            "ph": "X", "cat": "user_annotation" if event.is_user_annotation else "cpu_op", "name": event.trace_name,
            "pid": os.getpid(), "tid": event.thread, "ts": event.time_range.start, "dur": event.cpu_time_total,
            "args": {"Bytes": event.cpu_memory_usage, "Input Dims": event.input_shapes},
        } for event in self]
        text = json.dumps({"displayTimeUnit": "ms", "traceEvents": trace}).encode()
        with open(os.fspath(path), "wb") as file:
            file.write(gzip.compress(text) if os.fsdecode(path).endswith(".gz") else text)

    def __str__(self) -> str:
        return self.table()

    def _repr_html_(self) -> str:
        rows = sorted(self, key=lambda row: row.self_cpu_time_total, reverse=True)
        return tables.Table(rows, 20, self.self_cpu_time_total).as_html()
