"""Draw the sweep: a line for each case, a column for each size, and the speed-up in each cell."""

import math

from chart import FASTER, SLOWER, room_for, svg, text

PANELS, CELL, LINE, TOP, FONT = 2, 33, 13, 34, 10


def cell(x: int, y: int, ratio: float) -> str:
    colour, depth = (FASTER, math.log(max(ratio, 1), 20)) if ratio >= 0.9 else (SLOWER, 0.3 - math.log(ratio, 2))
    box = f'<path d="M{x} {y}h{CELL - 1}v{LINE - 1}H{x}z" fill="{colour}" opacity="{0.06 + 0.44 * min(depth, 1):.2f}"/>'
    return box + text(x + CELL // 2, y + LINE - 3, f"{ratio:.{2 if ratio < 1 else 1 if ratio < 10 else 0}f}", "middle")


def draw(families: dict[str, dict[str, dict[str, float]]], sizes: list[str]) -> str:
    """`families` holds the speed-ups by family, case and size."""
    label = room_for((name for family, cases in families.items() for name in (family, *cases)), FONT)
    panel_width = label + CELL * len(sizes)
    per_panel = sum(len(cases) + 2 for cases in families.values()) / PANELS
    title = "Speed-up over the faster of NumPy and PyTorch, by the bytes of the largest tensor. Orange is under 0.9."
    parts = [text(PANELS * panel_width / 2, 16, title, "middle", "bold")]
    panel = line = longest = 0
    for family, cases in families.items():
        if line + len(cases) / 2 > per_panel and panel < PANELS - 1:
            panel, line = panel + 1, 0
        left, y = panel * panel_width + label, TOP + line * LINE
        parts.append(text(left - 6, y + LINE - 3, family, "end", "bold"))
        parts += [text(left + CELL * i + CELL // 2, y + LINE - 3, size, "middle") for i, size in enumerate(sizes)]
        for name, ratios in cases.items():
            y += LINE
            parts.append(text(left - 6, y + LINE - 3, name, "end"))
            parts += [cell(left + CELL * sizes.index(size), y, ratio) for size, ratio in ratios.items()]
        line += len(cases) + 2
        longest = max(longest, line)
    return svg(PANELS * panel_width + 4, TOP + longest * LINE, FONT, parts)
