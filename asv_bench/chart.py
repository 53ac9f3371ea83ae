"""Draw docs/speed.svg from the tables in docs/performance.md: a line for each table, a dot for each workload."""

import math
import re
from collections.abc import Iterable
from html import escape
from pathlib import Path
from statistics import median

DOCS = Path(__file__).resolve().parent.parent / "docs"
PLOT, MEDIANS, TOP, LINE, FONT = 450, 90, 58, 28, 14
TICKS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50)
# Mid tones on no background: an image cannot know the theme of the page that shows it.
INK, FASTER, SLOWER = "#777f8a", "#3884f4", "#e8751a"
# The columns that hold speed-ups, and what each adds to its line's label.
COLUMNS = {"Speed-up": "", "Geometric mean": ", each family's mean"}


def read_speed_ups(page: str) -> dict[str, list[float]]:
    """Of each table that has any, by the heading above it. One that cannot be drawn is an error."""
    speed_ups: dict[str, list[float]] = {}
    title = ""
    for heading, table in re.findall(r"^#{2,} (.*)|((?:^\|.*\n)+)", page, re.MULTILINE):
        title = heading or title
        if "×" not in table:
            continue
        names, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        column = next((name for name in names if name in COLUMNS), None)
        if column is None or title + COLUMNS[column] in speed_ups:
            raise ValueError(f"a table under {title!r} needs a heading of its own, and a column of {list(COLUMNS)}")
        cells = [row[names.index(column)] for row in rows if row[0] != "All"]
        speed_ups[title + COLUMNS[column]] = [ratio_in(cell) for cell in cells if cell]
    return speed_ups


def ratio_in(cell: str) -> float:
    """A loss stays under 1, even where the table has rounded it up to that."""
    ratio = float(cell.strip("*").partition("×")[0])
    return min(ratio, 0.999) if "slower" in cell else ratio


def room_for(labels: Iterable[str], font_size: int) -> int:
    """The viewer chooses the font, so this allows for one as wide as DejaVu Sans."""
    return math.ceil(max(map(len, labels)) * font_size * 0.58) + font_size


def text(x: float, y: float, content: str, anchor: str, weight: str = "normal") -> str:
    style = "" if weight == "normal" else f' font-weight="{weight}"'
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}"{style}>{escape(content)}</text>'


def svg(width: int, height: int, font_size: int, parts: list[str]) -> str:
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    font = f'font-family="Helvetica, Arial, sans-serif" font-size="{font_size}" fill="{INK}"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>', *parts, "</svg>\n"])


def draw(speed_ups: dict[str, list[float]]) -> str:
    left, bottom = room_for(speed_ups, FONT), TOP + LINE * len(speed_ups)
    width = left + PLOT + MEDIANS

    def place(ratio: float) -> float:
        share = math.log(ratio / TICKS[0], TICKS[-1] / TICKS[0])
        return round(left + PLOT * min(max(share, 0), 1), 1)

    parts = [
        text(width / 2, 22, "Speed-up over the faster of NumPy and PyTorch", "middle", "bold"),
        text(width - 8, TOP - 10, "median", "end"),
        text(width / 2, bottom + 24, "Each dot is a row of a table. Those beyond the scale lie at its ends.", "middle"),
    ]
    for tick in TICKS:
        parts.append(text(place(tick), TOP - 10, f"{tick}×", "middle"))
        parts.append(f'<path d="M{place(tick)} {TOP}V{bottom}" stroke="{INK}" opacity="{1 if tick == 1 else 0.25}"/>')
    for line, (title, ratios) in enumerate(sorted(speed_ups.items(), key=lambda item: -median(item[1]))):
        y, middle = TOP + LINE * (line + 0.5), median(ratios)
        parts.append(text(left - 14, y + 5, title, "end"))
        parts.append(text(width - 8, y + 5, f"{middle:.{2 if middle < 1 else 1}f}×", "end", "bold"))
        for rank, ratio in enumerate(sorted(ratios)):
            colour, lift = FASTER if ratio >= 1 else SLOWER, (0, -5, 5)[rank % 3]  # so that close dots stay apart
            parts.append(f'<circle cx="{place(ratio)}" cy="{y + lift}" r="4" fill="{colour}" opacity="0.8"/>')
    return svg(width, bottom + 36, FONT, parts)


if __name__ == "__main__":
    chart = draw(read_speed_ups((DOCS / "performance.md").read_text(encoding="utf-8")))
    (DOCS / "speed.svg").write_text(chart, encoding="utf-8")
