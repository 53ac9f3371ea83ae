"""A tensor as HTML: its properties, its values as a picture or a heat map, and its place in the storage."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Iterable
from html import escape
from typing import TYPE_CHECKING, Any

from tinytensor._printing import footprint
from tinytensor._printing.markup import (
    BLUE,
    CELL,
    FLOW,
    GREEN,
    GREY,
    LABEL,
    ORANGE,
    PURPLE,
    display,
    folded,
    in_bytes,
    note,
    tag,
    tint,
)
from tinytensor._printing.pictures import pictures
from tinytensor._printing.statistics import statistics
from tinytensor._printing.text import style_of

if TYPE_CHECKING:
    from tinytensor._tensor import Tensor

MOST_ROWS, MOST_COLUMNS, MOST_PLANES = 12, 10, 4
NUMBERED_PLACES = 96
BAR_SEGMENTS = 100

Shown = list[int | None]  # indices, with None where some are left out


def render(tensor: Tensor) -> str:
    tensor = tensor.detach()  # a header that no other thread can change
    properties = [f"shape {tuple(tensor.shape)}", str(tensor.dtype), f"strides {tensor.stride()}",
                  in_bytes(tensor.nbytes)]
    heading = tag("div", "", f"<b>Tensor</b> {escape(' · '.join(properties))}")
    if not tensor.numel():
        return display(heading + note("no elements"))
    images, values = pictures(tensor), _heat_map(tensor)
    body = images + folded("Values", values) if images else values
    return display(heading + note(statistics(tensor)) + body + tag("div", "max-width:760px", _storage(tensor)))


# The values


def _ends(length: int, most: int) -> Shown:
    return [*range(length)] if length <= most else [*range(most // 2), None, *range(length - most // 2, length)]


def _unravel(position: int, sizes: Iterable[int]) -> tuple[int, ...]:
    index: list[int] = []
    for size in reversed(list(sizes)):
        position, at = divmod(position, size)
        index.insert(0, at)
    return tuple(index)


def _shader(values: list[Any]) -> Callable[[Any], str]:
    """Blue above zero and orange below. Complex numbers go by magnitude, and what is not finite is purple."""

    def level(value: Any) -> float:
        return math.hypot(value.real / 2, value.imag / 2) if isinstance(value, complex) else float(value)

    levels = [level(value) for value in values if cmath.isfinite(value)] or [0.0]
    largest = max(map(abs, levels))
    least = 0 if min(levels) < 0 < max(levels) or min(levels) == max(levels) else min(map(abs, levels))

    def shade(value: Any) -> str:
        if not cmath.isfinite(value):
            return tint(PURPLE, 0.8)
        return tint(ORANGE if level(value) < 0 else BLUE, (abs(level(value)) - least) / (largest - least or 1))

    return shade


def _heat_map(tensor: Tensor) -> str:
    stack = tensor if tensor.ndim > 1 else tensor.reshape(1, -1)
    *batch, height, width = stack.shape
    planes = [None if at is None else _unravel(at, batch) for at in _ends(math.prod(batch), MOST_PLANES)]
    rows, columns = _ends(height, MOST_ROWS // 2 if batch else MOST_ROWS), _ends(width, MOST_COLUMNS)
    values = {
        (plane, row, column): stack[(*plane, row, column)].item()
        for plane in planes if plane is not None
        for row in rows if row is not None
        for column in columns if column is not None
    }
    show, shade = style_of([*values.values()])[0], _shader([*values.values()])

    def label(index: int | None) -> str:
        return tag("th", CELL + LABEL, "" if index is None else str(index))

    def cell(plane: tuple[int, ...], row: int | None, column: int | None) -> str:
        if row is None or column is None:
            return tag("td", f"{CELL}{LABEL}text-align:center", "⋯" if row is not None else "⋮")
        value = values[plane, row, column]
        return tag("td", CELL + shade(value), escape(show(value).strip()))

    def table(plane: tuple[int, ...]) -> str:
        lines = [[label(row), *(cell(plane, row, column) for column in columns)] for row in rows]
        if tensor.ndim:
            lines.insert(0, [label(None), *map(label, columns)])
        body = "".join(tag("tr", "background:none", "".join(line[tensor.ndim < 2 :])) for line in lines)
        title = note(f"[{', '.join(map(str, plane))}, :, :]") if plane else ""
        grid = tag("table", "border-collapse:collapse;border:0;margin:0;width:auto;font:inherit;color:inherit", body)
        return tag("div", "max-width:100%;overflow-x:auto", title + grid)

    gap = note(f"⋯ {math.prod(batch) - MOST_PLANES:,} more ⋯")
    return tag("div", f"{FLOW}gap:4px 16px;margin:4px 0", "".join(gap if at is None else table(at) for at in planes))


# The storage


def _storage(tensor: Tensor) -> str:
    capacity, extent = tensor.untyped_storage().nbytes() // tensor.itemsize, footprint.extent(tensor)
    runs = footprint.nested_runs(tensor)
    if runs is None:
        summary = f"Storage: lies within {len(extent):,} of {capacity:,} elements"
    else:
        summary = f"Storage: covers {footprint.count_below(runs, capacity):,} of {capacity:,} elements"
    if capacity <= NUMBERED_PLACES:
        picture = _numbered(tensor, range(capacity))
    else:
        picture = _bar(runs, extent, capacity) + _numbered(tensor, range(extent.start, capacity)[:NUMBERED_PLACES])
    if pairs := footprint.unmergeable_dims(tensor):
        listed = ", or ".join(f"{outer} and {inner}" for outer, inner in pairs)
        picture += note(f"No single stride steps through dims {listed}, so view cannot merge them; reshape copies.")
    return folded(f"{summary}, offset {tensor.storage_offset():,}", picture)


def _bar(runs: list[footprint.Run] | None, extent: range, capacity: int) -> str:
    pieces, segments = min(BAR_SEGMENTS, capacity), []
    counted = [(1, len(extent))] if runs is None else runs
    for piece in range(pieces):
        start, stop = (capacity * edge // pieces - extent.start for edge in (piece, piece + 1))
        share = (footprint.count_below(counted, stop) - footprint.count_below(counted, start)) / (stop - start)
        segments.append(tag("div", "flex:1;" + (tint(GREEN, 0.5 + share) if share else tint(GREY, 0.1))))
    meaning = "from the tensor's lowest element to its highest" if runs is None else "by how much of it is covered"
    return note(f"The whole storage, shaded {meaning}:") + tag("div", "display:flex;height:14px", "".join(segments))


def _numbered(tensor: Tensor, places: range) -> str:
    positions = footprint.first_positions(tensor, len(places))
    last = max(positions.values())
    box = f"width:{max(2, len(str(last))) + 1}ch;text-align:center;"
    cells = [
        tag("div", box + tint(GREEN, 0.2 + 0.8 * positions[place] / (last or 1)), str(positions[place]))
        if place in positions else tag("div", box + tint(GREY, 0.1), "·")
        for place in places
    ]
    caption = f"Storage elements {places[0]:,} to {places[-1]:,}, numbered in the order that the tensor reads them:"
    return note(caption) + tag("div", f"{FLOW}gap:2px", "".join(cells))
