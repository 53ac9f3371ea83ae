"""Turn an einsum equation into steps. They depend only on the operands' ranks and dims of size 1."""

from __future__ import annotations

from functools import lru_cache
from math import prod
from string import ascii_letters
from typing import NamedTuple

Dims = tuple[int, ...]
Labels = list[str]  # a dim under the ellipsis is labelled by its place from the right, as in ".1"


class Preparation(NamedTuple):
    """What is done to a factor, in this order."""

    squeezed: Dims
    diagonals: tuple[tuple[int, int], ...]
    summed: Dims
    order: Dims | None
    new_dims: Dims


class Step(NamedTuple):
    """The product of the result so far and the next operand."""

    left: Preparation
    right: Preparation
    swapped: bool
    groups: tuple[int, int, int] | None  # how many batch, row and inner dims; None for an elementwise product


Plan = tuple[tuple[Step, ...], Preparation]


def from_sublists(arguments: tuple[object, ...]) -> tuple[str, tuple[object, ...]]:
    """The equation and operands of `einsum(a, [0, 1], b, [1, 2], [0, 2])`."""

    def spell(label: object) -> str:
        if label is Ellipsis:
            return "..."
        if not isinstance(label, int) or not 0 <= label < 52:
            raise ValueError(f"a subscript must be an int from 0 to 51, or ...; got {label!r}")
        return sorted(ascii_letters)[label]

    def term(sublist: object) -> str:
        if not isinstance(sublist, (list, tuple)):
            raise TypeError(f"expected a list of subscripts, not {type(sublist).__name__}")
        return "".join(map(spell, sublist))

    inputs = ",".join(map(term, arguments[1::2]))
    if len(arguments) % 2:
        return f"{inputs}->{term(arguments[-1])}", arguments[:-1:2]
    return inputs, arguments[::2]


def _split(term: str) -> tuple[Labels, bool, Labels]:
    before, ellipsis, after = (part.replace(" ", "") for part in term.partition("..."))
    for letter in before + after:
        if letter not in ascii_letters:
            raise RuntimeError(f"subscripts are letters and at most one '...'; got {letter!r} in {term!r}")
    return list(before), bool(ellipsis), list(after)


def _ellipsis(count: int) -> Labels:
    return [f".{place}" for place in range(count, 0, -1)]


def _parse(equation: str, ranks: Dims) -> tuple[list[Labels], Labels]:
    given, arrow, wanted = equation.partition("->")
    terms = given.split(",")
    if len(terms) != len(ranks):
        raise RuntimeError(f"{equation!r} names {len(terms)} operands; got {len(ranks)}")
    inputs, widest = [], 0
    for i, (term, rank) in enumerate(zip(terms, ranks, strict=True)):
        before, has_ellipsis, after = _split(term)
        unnamed = rank - len(before) - len(after)
        if unnamed < 0 or (unnamed and not has_ellipsis):
            raise RuntimeError(f"{term!r} does not fit operand {i}, which has {rank} dims")
        inputs.append(before + _ellipsis(unnamed) + after)
        widest = max(widest, unnamed)
    if not arrow:
        return inputs, _ellipsis(widest) + [letter for letter in sorted(ascii_letters) if given.count(letter) == 1]
    before, has_ellipsis, after = _split(wanted)
    for letter in before + after:
        if letter not in given or wanted.count(letter) > 1:
            raise RuntimeError(f"output subscript {letter!r} must come once, and belong to some operand")
    return inputs, before + _ellipsis(widest if has_ellipsis else 0) + after


@lru_cache(maxsize=512)
def cheapest_order(equation: str, shapes: tuple[Dims, ...]) -> tuple[str, Dims]:
    """The equation and the order of operands that need the fewest multiplications, as far as a greedy search finds."""
    inputs, output = _parse(equation, tuple(map(len, shapes)))
    terms = [{label for label, size in zip(*pair, strict=True) if size != 1}
             for pair in zip(inputs, shapes, strict=True)]
    sizes = {label: size for pair in zip(inputs, shapes, strict=True) for label, size in zip(*pair, strict=True)
             if size != 1}

    def volume(labels: set[str]) -> int:
        return prod(sizes[label] for label in labels)

    def chain(first: int, greedy: bool) -> tuple[int, Dims]:
        cost, order, held, rest = 0, [first], terms[first], [i for i in range(len(terms)) if i != first]
        while rest:
            order.append(min((volume(held | terms[i]), i) for i in rest)[1] if greedy else rest[0])
            rest.remove(order[-1])
            cost += volume(held | terms[order[-1]])
            held = (held | terms[order[-1]]) & set(output).union(*(terms[i] for i in rest))
        return cost, tuple(order)

    given, (cost, order) = chain(0, False), min(chain(first, True) for first in range(len(terms)))
    if 2 * cost > given[0]:
        return equation, given[1]
    written, arrow, wanted = equation.partition("->")
    return ",".join(written.split(",")[i] for i in order) + arrow + wanted, order


def _without_units(labels: Labels, units: tuple[bool, ...]) -> Labels:
    """A dim of size 1 broadcasts, so it is as good as absent. It is labelled "", unless a diagonal needs it."""
    long = {label for label, unit in zip(labels, units, strict=True) if not unit}
    return [label if label in long else "" for label in labels]


def _prepare(labels: Labels, wanted: Labels) -> Preparation:
    """How a tensor with `labels` comes to have the dims `wanted`; one that it lacks gets size 1."""
    squeezed = tuple(dim for dim, label in enumerate(labels) if not label)
    labels, diagonals = list(filter(None, labels)), []
    for label in dict.fromkeys(labels):
        while labels.count(label) > 1:
            first = labels.index(label)
            second = labels.index(label, first + 1)
            diagonals.append((first, second))
            del labels[second], labels[first]
            labels.append(label)
    summed = tuple(dim for dim, label in enumerate(labels) if label not in wanted)
    kept = [label for label in labels if label in wanted]
    order = tuple(kept.index(label) for label in wanted if label in kept)
    new_dims = tuple(dim for dim, label in enumerate(wanted) if label not in kept)
    return Preparation(squeezed, tuple(diagonals), summed, None if list(order) == sorted(order) else order, new_dims)


def make_plan(equation: str, outlines: tuple[int | tuple[bool, ...], ...]) -> Plan:
    """Operands are multiplied from left to right, and a dim is summed as soon as nothing later needs it.

    An outline says which dims of an operand have size 1; if none has, it is just the rank.
    """
    units = [(False,) * outline if isinstance(outline, int) else outline for outline in outlines]
    inputs, output = _parse(equation, tuple(map(len, units)))
    every = list(dict.fromkeys(output + sorted(label for labels in inputs for label in labels)))
    if len(inputs) > 1:
        inputs = list(map(_without_units, inputs, units))
    steps, left = [], inputs[0]
    for i, right in enumerate(inputs[1:], 1):
        needed = set(output).union(*inputs[i + 1 :])
        kept = [label for label in every if label in needed and (label in left or label in right)]
        inner = [label for label in every if label not in needed and label in left and label in right]
        if not inner:
            steps.append(Step(_prepare(left, kept), _prepare(right, kept), False, None))
            left = kept
            continue
        batch = [label for label in kept if label in left and label in right]
        rows = [label for label in kept if label not in right]
        columns = [label for label in kept if label not in left]
        # Swapping the factors can lay the result out in the order that is asked for. PyTorch does so in these cases.
        others = [place for place, label in enumerate(every) if label in columns or label not in left + right]
        swapped = bool(rows and others) and others[-1] < every.index(rows[0])
        if swapped:
            rows, columns = columns, rows
        first, second = batch + rows + inner, batch + inner + columns
        groups = (len(batch), len(rows), len(inner))
        steps.append(
            Step(_prepare(left, second if swapped else first), _prepare(right, first if swapped else second), swapped,
                 groups)
        )
        left = batch + rows + columns
    return tuple(steps), _prepare(left, output)
