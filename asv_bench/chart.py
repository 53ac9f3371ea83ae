"""Draw docs/speed.svg from the tables in docs/performance.md: a line for each table, a dot for each workload."""

import math
import re
from html import escape
from pathlib import Path
from statistics import median

DOCS = Path(__file__).resolve().parent.parent / "docs"
WIDTH, LEFT, RIGHT, TOP, LINE = 760, 235, 685, 58, 30
TICKS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50)
# Mid tones on no background: an image cannot know the theme of the page that shows it.
INK, FASTER, SLOWER = "#777f8a", "#3884f4", "#e8751a"


def read_speed_ups(page: str) -> dict[str, list[float]]:
    """The last column of each table that ends in a speed-up, by the heading above it."""
    sections = re.findall(r"^### (.*)\n\n\|.* Speed-up \|\n((?:\|.*\n)+)", page, re.MULTILINE)
    return {
        title: [float(ratio) for ratio in re.findall(r"([\d.e+-]+)×[^|]*\|$", table, re.MULTILINE)]
        for title, table in sections
    }


def place(ratio: float) -> float:
    share = math.log(ratio / TICKS[0], TICKS[-1] / TICKS[0])
    return round(LEFT + (RIGHT - LEFT) * min(max(share, 0), 1), 1)


def text(x: float, y: float, content: str, anchor: str, weight: str = "normal") -> str:
    style = "" if weight == "normal" else f' font-weight="{weight}"'
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}"{style}>{escape(content)}</text>'


def draw(speed_ups: dict[str, list[float]]) -> str:
    bottom = TOP + LINE * len(speed_ups)
    parts = [
        text(WIDTH / 2, 22, "Speed-up over the faster of NumPy and PyTorch", "middle", "bold"),
        text(WIDTH - 8, TOP - 10, "median", "end"),
        text(WIDTH / 2, bottom + 24, "Each dot is a workload. Those beyond the scale lie at its ends.", "middle"),
    ]
    for tick in TICKS:
        parts.append(text(place(tick), TOP - 10, f"{tick}×", "middle"))
        parts.append(f'<path d="M{place(tick)} {TOP}V{bottom}" stroke="{INK}" opacity="{1 if tick == 1 else 0.25}"/>')
    for line, (title, ratios) in enumerate(sorted(speed_ups.items(), key=lambda item: -median(item[1]))):
        y = TOP + LINE * (line + 0.5)
        parts.append(text(LEFT - 14, y + 5, title, "end"))
        parts.append(text(WIDTH - 8, y + 5, f"{median(ratios):.1f}×", "end", "bold"))
        for rank, ratio in enumerate(sorted(ratios)):
            colour, lift = FASTER if ratio >= 1 else SLOWER, (0, -5, 5)[rank % 3]  # so that close dots stay apart
            parts.append(f'<circle cx="{place(ratio)}" cy="{y + lift}" r="4" fill="{colour}" opacity="0.8"/>')
    size = f'width="{WIDTH}" height="{bottom + 36}" viewBox="0 0 {WIDTH} {bottom + 36}"'
    font = f'font-family="Helvetica, Arial, sans-serif" font-size="14" fill="{INK}"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>', *parts, "</svg>\n"])


if __name__ == "__main__":
    chart = draw(read_speed_ups((DOCS / "performance.md").read_text(encoding="utf-8")))
    (DOCS / "speed.svg").write_text(chart, encoding="utf-8")
