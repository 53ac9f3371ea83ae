"""A profile as a table, in text with PyTorch's columns, or in HTML with bars.

As in `_printing/markup.py`, styles are inline and shades are translucent, so one rendering suits light and dark themes.
"""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import Any

from tinytensor._printing.markup import BLUE, CELL, GREY, LABEL

_MICROSECONDS = {"s": 1e6, "ms": 1e3, "us": 1}
_BYTES = {"GB": 1 << 30, "MB": 1 << 20, "KB": 1 << 10}
_NUMBER = f"{CELL}font-variant-numeric:tabular-nums;"
_WORDS = f"{CELL}text-align:left;white-space:normal;overflow-wrap:break-word;max-width:26em;"


def time_text(microseconds: float, unit: str | None = None) -> str:
    unit = unit or next((name for name, size in _MICROSECONDS.items() if microseconds >= size), "us")
    return f"{microseconds / _MICROSECONDS[unit]:.3f}{unit}"


def _bytes_text(count: int) -> str:
    return next((f"{count / size:.2f} {name}" for name, size in _BYTES.items() if count >= size), f"{count} B")


def _clipped(text: str, width: int | None) -> str:
    return text if width is None or len(text) <= width else f"{text[: max(width - 3, 0)]}..."


class Text(str):
    """A table's text, which a notebook shows as HTML."""

    table: Table

    def _repr_html_(self) -> str:
        return self.table.as_html()

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)


class Table:
    """`total` is the time that shares are of. A `limit` that is not positive leaves out no row."""

    def __init__(self, rows: Sequence[Any], limit: int, total: float, header: str | None = None,
                 unit: str | None = None) -> None:
        if unit is not None and unit not in _MICROSECONDS:
            raise ValueError(f"time_unit must be 's', 'ms' or 'us'; got {unit!r}")
        self.rows = rows[:limit] if limit > 0 else rows
        self.left_out, self.total, self.header, self.unit = len(rows) - len(self.rows), total, header, unit
        self.has_shapes = any(row.input_shapes for row in rows)

    def share(self, time: float) -> str:
        return f"{100 * time / self.total if self.total else 0:.2f}%"

    def cells(self, row: Any) -> dict[str, str]:
        cells = {
            "Name": row.key,
            "Self CPU %": self.share(row.self_cpu_time_total),
            "Self CPU": time_text(row.self_cpu_time_total, self.unit),
            "CPU total %": self.share(row.cpu_time_total), "CPU total": time_text(row.cpu_time_total, self.unit),
            "CPU time avg": time_text(row.cpu_time, self.unit),
            "CPU Mem": _bytes_text(row.cpu_memory_usage), "Self CPU Mem": _bytes_text(row.self_cpu_memory_usage),
            "# of Calls": str(row.count),
        }
        return cells | {"Input Shapes": str(row.input_shapes)} if self.has_shapes else cells

    def footer(self) -> str:
        return f"Self CPU time total: {time_text(self.total, self.unit)}"

    def as_text(self, with_memory: bool, name_width: int | None, shapes_width: int | None) -> str:
        if not self.rows:
            return ""
        rows, limits = [self.cells(row) for row in self.rows], {"Name": name_width, "Input Shapes": shapes_width}
        titles = [title for title in rows[0] if with_memory or not title.endswith("Mem")]
        body = [[_clipped(row[title], limits.get(title)) for title in titles] for row in rows]
        widths = [max(map(len, column)) for column in zip(titles, *body, strict=True)]
        rule = ["-" * width for width in widths]
        lines = ["  ".join(map(str.rjust, line, widths)) for line in (rule, titles, rule, *body, rule)]
        if self.header is not None:
            lines[:0] = ["=" * len(lines[0]), self.header]
        text = Text("\n".join([*lines, self.footer(), ""]))
        text.table = self
        return text

    def as_html(self) -> str:
        titles = ["Name", "Self and total time", "Self CPU %", "Self CPU", "CPU total", "# of Calls", "CPU time avg",
                  "CPU Mem"]
        if self.has_shapes:
            titles.append("Input Shapes")
        styles = dict.fromkeys(titles, _NUMBER) | dict.fromkeys(["Name", "Self and total time", "Input Shapes"], _WORDS)
        lines = ["".join(f'<th scope="col" style="{styles[title]}{LABEL}">{title}</th>' for title in titles)]
        longest = max((row.cpu_time_total for row in self.rows), default=0)
        for row in self.rows:
            cells = {title: escape(text) for title, text in self.cells(row).items()}
            cells["Self and total time"] = _bar(row, longest or 1)
            lines.append("".join(f'<td style="{styles[title]}">{cells[title]}</td>' for title in titles))
        head, *body = [f'<tr style="background:none">{line}</tr>' for line in lines]
        header = "" if self.header is None else f"<div><b>{escape(self.header)}</b></div>"
        more = f"; {self.left_out} more not shown" if self.left_out else ""
        return (f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">{header}'
                f'<table style="border-collapse:collapse;border:0;color:inherit;table-layout:auto;margin:0">'
                f'<thead>{head}</thead><tbody>{"".join(body)}</tbody></table>'
                f'<div style="{LABEL}padding:2px 7px">{self.footer()}{more}</div></div>')


def _bar(row: Any, longest: float) -> str:
    """Blue for its own time, and grey for that of the events inside."""
    parts = (row.self_cpu_time_total, f"{BLUE},.85"), (row.cpu_time_total - row.self_cpu_time_total, f"{GREY},.35")
    spans = [f'<span style="float:left;height:.9em;width:{max(99.9 * time / longest, 0):.2f}%;'
             f'background:rgba({shade})"></span>' for time, shade in parts]
    return f'<div style="width:12em;height:.9em">{"".join(spans)}</div>'
