"""What all the notebook displays are made of.

Styles are inline, because notebook viewers strip style sheets. Text keeps the page's colour and shades are
translucent, so one rendering suits light and dark themes.
"""

from __future__ import annotations

from html import escape

BLUE, ORANGE, PURPLE, GREEN, GREY = "56,132,244", "240,120,30", "190,80,220", "30,170,120", "128,128,128"
CELL = "padding:2px 7px;border:0;text-align:right;white-space:nowrap;"
LABEL = "opacity:.65;font-weight:normal;"
FLOW = "display:flex;flex-wrap:wrap;align-items:flex-start;"


def tag(name: str, style: str, content: str = "") -> str:
    return f'<{name} style="{style}">{content}</{name}>'


def note(text: str) -> str:
    return tag("div", f"{LABEL}margin:3px 0", escape(text))


def tint(colour: str, strength: float) -> str:
    """Text of either theme stays readable at strength 1."""
    return f"background:rgba({colour},{0.07 + 0.53 * strength:.2f});"


def in_bytes(count: int) -> str:
    for unit, size in ("TB", 10**12), ("GB", 10**9), ("MB", 10**6), ("kB", 10**3):
        if count >= size:
            return f"{count / size:,.1f} {unit}"
    return f"{count} B"


def folded(heading: str, content: str, is_open: bool = False) -> str:
    summary = tag("summary", "cursor:pointer;display:list-item", heading)
    return f"""<details{' open=""' if is_open else ""}>{summary}{content}</details>"""


def display(content: str) -> str:
    """The classes keep Jupyter from reading a user's dollar signs as formulas."""
    style = "font-family:monospace;font-size:12px;line-height:1.5"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{content}</div>'
