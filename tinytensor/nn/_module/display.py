"""A module as HTML: a tree that folds, with shapes, bytes, and what is frozen or quantized."""

from __future__ import annotations

from html import escape
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import tinytensor as tt
from tinytensor._dispatch.overrides import DisableTorchFunction
from tinytensor._freezing.values import name_of, values_behind
from tinytensor._printing.markup import GREEN, LABEL, PURPLE, display, folded, in_bytes, note, tag, tint
from tinytensor.nn._module.parameter import is_lazy

if TYPE_CHECKING:
    from tinytensor import Tensor
    from tinytensor.nn import Module

MOST_LINES = 2000
LONGEST_SETTINGS = 120


class Held(NamedTuple):
    """What is known of a parameter or a buffer. Those with one `place` are tied."""

    place: object
    parameters: int
    nbytes: int
    state: str  # such as "int8" or "frozen"; empty for a plain tensor


class Branch(NamedTuple):
    """Those that are equal look alike."""

    heading: str
    tensors: list[str]
    children: list[tuple[str, Branch]]


def render(module: Module) -> str:
    with DisableTorchFunction():
        root, _ = branch_of(module, set())
    return display(Drawing().draw("", root, True))


def held(tensor: Tensor, is_parameter: bool) -> Held:
    count = tensor.numel() if is_parameter else 0
    if is_lazy(tensor) or tensor.layout is not tt.strided or tensor.is_meta:
        return Held(id(tensor), count, 0, "lazy" if is_lazy(tensor) else "meta" if tensor.is_meta else "sparse")
    if frozen := values_behind(tensor):
        return Held(frozen, count, frozen.nbytes, frozen.format if frozen.is_quantized else "frozen")
    return Held((tensor.data_ptr(), tensor.numel()), count, tensor.nbytes, "")


def branch_of(module: Module, above: set[int]) -> tuple[Branch, dict[object, Held]]:
    """Also all that it holds, by place. `above` keeps a module that holds itself from being shown for ever."""
    holdings: dict[object, Held] = {}
    tensors, children = [], []
    for table in module._parameters, module._buffers:
        for name, tensor in table.items():
            if tensor is not None:
                one = held(tensor, table is module._parameters)
                holdings[one.place] = one
                kind = "" if table is module._parameters else " buffer"
                text = f"{name}: {'(?)' if is_lazy(tensor) else tuple(tensor.shape)} {name_of(tensor.dtype)}{kind}"
                tensors.append(escape(text) + tag("span", LABEL, f" · {in_bytes(one.nbytes)}") + badges([one.state]))
    for name, child in module._modules.items():
        if child is not None and id(child) not in above:
            branch, inner = branch_of(child, above | {id(module)})
            children.append((name, branch))
            holdings |= inner
    settings = " ".join(str(module.extra_repr() or "").split())
    if len(settings) > LONGEST_SETTINGS:
        settings = settings[:LONGEST_SETTINGS] + "…"
    heading = f"<b>{escape(module._get_name())}</b>" + (escape(f"({settings})") if settings else "")
    if holdings:
        count, nbytes = sum(one.parameters for one in holdings.values()), sum(one.nbytes for one in holdings.values())
        heading += tag("span", LABEL, f" · {count:,} parameters · {in_bytes(nbytes)}")
    return Branch(heading + badges([one.state for one in holdings.values()]), tensors, children), holdings


def badges(states: list[str]) -> str:
    style = "border-radius:3px;padding:0 4px;"
    return "".join(" " + tag("span", style + tint(PURPLE if "int" in state else GREEN, 0.4), escape(state))
                   for state in sorted(set(states) - {""}))


class Drawing:
    def __init__(self) -> None:
        self.lines = 0

    def draw(self, label: str, branch: Branch, is_open: bool) -> str:
        """An only child opens with its parent."""
        parts = [tag("div", "padding-left:1.1em", line) for line in branch.tensors[:MOST_LINES]]
        self.lines += 1 + len(parts)
        for child, run in groupby(branch.children, lambda item: item[1]):
            if self.lines >= MOST_LINES:
                parts.append(note("the rest is left out"))
                break
            names = [name for name, _ in run]
            name = ", ".join(names) if len(names) < 4 else f"{names[0]} … {names[-1]}"
            times = f"{len(names)} × " if len(names) > 1 else ""
            parts.append(self.draw(f"{escape(name)}: {times}", child, is_open and len(branch.children) == 1))
        if not parts:
            return tag("div", "padding-left:1.1em", label + branch.heading)
        return folded(label + branch.heading, tag("div", "margin-left:1.1em", "".join(parts)), is_open)
