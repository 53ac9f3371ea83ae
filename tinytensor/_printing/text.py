"""Tensors as text, laid out as PyTorch does it."""

from __future__ import annotations

import math

import tinytensor as tt
from tinytensor._core.device import sparse_bsr, sparse_coo, sparse_csr, strided
from tinytensor._core.dtype import get_default_dtype
from tinytensor._dispatch.declaring import function

TYPE_CHECKING = False  # importing `typing` would take longer than all the rest of the package
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from tinytensor._tensor import Tensor

# Cutting each dim down to its edges does not help a tensor of very many short dims.
_MOST_SUMMARY_ITEMS = 100_000
_PROFILES = {"default": (4, 1000, 3), "short": (2, 1000, 2), "full": (4, math.inf, 3)}


class _Options:
    precision = 4
    threshold: float = 1000
    edgeitems = 3
    linewidth = 80
    sci_mode: bool | None = None


@function()
def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: int | None = None,
    profile: str | None = None,
    sci_mode: bool | None = None,
) -> None:
    """Choose how tensors print.

    A tensor of more than `threshold` elements shows only `edgeitems` from each end of each dim.
    `profile` is "default", "short" or "full", and the other arguments override it.

    >>> tt.set_printoptions(precision=2)
    >>> tt.tensor([tt.pi])
    tensor([3.14])
    >>> tt.set_printoptions(profile="default")
    """
    if profile is not None and profile not in _PROFILES:
        raise ValueError(f"profile must be one of {list(_PROFILES)}; got {profile!r}")
    counts = {"precision": precision, "edgeitems": edgeitems, "linewidth": linewidth}
    for name, count in counts.items():
        if count is not None and count < 0:
            raise ValueError(f"{name} cannot be negative; got {count}")
    if threshold is not None and math.isnan(threshold):
        raise ValueError("threshold cannot be NaN")
    if profile is not None:
        _Options.precision, _Options.threshold, _Options.edgeitems = _PROFILES[profile]
        _Options.linewidth = 80
    for name, value in (*counts.items(), ("threshold", threshold)):
        if value is not None:
            setattr(_Options, name, value)
    _Options.sci_mode = sci_mode


def _edges(tensor: Tensor) -> Any:
    """The elements of a summary as nested lists, with `...` where some are left out."""
    if tensor.ndim == 0:
        return tensor.item()
    length, edge = len(tensor), _Options.edgeitems
    shown = [*range(edge), None, *range(length - edge, length)] if length > 2 * edge else range(length)
    return [... if i is None else _edges(tensor.select(0, i)) for i in shown]


def _leaves(nested: Any) -> Iterator[Any]:
    if isinstance(nested, list):
        for item in nested:
            yield from _leaves(item)
    elif nested is not ...:
        yield nested


def _float_style(values: list[float]) -> tuple[Callable[[float], str], int]:
    """One notation for all the values, and the width of the column."""
    telling = [value for value in values if value and math.isfinite(value)]
    sizes = [abs(value) for value in telling] or [1.0]
    whole = all(size.is_integer() for size in sizes)
    scientific = _Options.sci_mode
    if scientific is None:
        scientific = max(sizes) / min(sizes) > 1000 or max(sizes) > 1e8 or min(sizes) < 1e-4

    def show(value: float) -> str:
        if scientific:
            return f"{value:.{_Options.precision}e}"
        return f"{value:#.0f}" if whole else f"{value:.{_Options.precision}f}"

    return show, max((len(show(value)) for value in telling), default=1)


def style_of(values: list[Any]) -> tuple[Callable[[Any], str], int]:
    """How to write one element, and the room that it takes in a line."""
    if values and isinstance(values[0], complex):
        real, real_width = _float_style([value.real for value in values])
        imaginary, imaginary_width = _float_style([value.imag for value in values])

        def show_complex(value: complex) -> str:
            part = imaginary(value.imag)
            return f"{real(value.real):>{real_width}}{'' if part.startswith('-') else '+'}{part}j"

        return show_complex, real_width + imaginary_width + 1
    if values and isinstance(values[0], float):
        show, width = _float_style(values)
    else:
        show, width = str, max((len(str(value)) for value in values), default=1)
    return lambda value: show(value).rjust(width), width


def _lay_out(nested: Any, rank: int, indent: int, show: Callable[[Any], str], width: int) -> str:
    if rank == 0:
        return show(nested)
    margin = " " * (indent + 1)
    if rank > 1:
        blocks = ["..." if item is ... else _lay_out(item, rank - 1, indent + 1, show, width) for item in nested]
        return "[" + ("," + "\n" * (rank - 1) + margin).join(blocks) + "]"
    cells = [" ..." if item is ... else show(item) for item in nested]
    per_line = max(1, (_Options.linewidth - indent) // (width + 2))
    lines = [", ".join(cells[start : start + per_line]) for start in range(0, len(cells), per_line)]
    return "[" + (",\n" + margin).join(lines) + "]"


def _implies_its_dtype(tensor: Tensor) -> bool:
    default = get_default_dtype()
    if tensor.is_meta or (tensor.numel() == 0 and tensor.layout is strided):
        return tensor.dtype is default
    if tensor.layout is not strided:
        return _implies_its_dtype(tt.empty(1, dtype=tensor.dtype, device="cpu"))
    default_complex = "torch.ComplexDoubleTensor" if default.itemsize == 8 else "torch.ComplexFloatTensor"
    return tensor.dtype is default or tensor.type() in (default_complex, "torch.LongTensor", "torch.BoolTensor")


def _body(tensor: Tensor, indent: int) -> tuple[str, list[str]]:
    """The elements, and a note of the size if they do not show it."""
    shape = tuple(tensor.shape)
    summarise = tensor.ndim > 0 and tensor.numel() > _Options.threshold
    if tensor.is_meta:
        body = "..."
    elif tensor.numel() == 0:
        body = "[]"
    elif summarise and math.prod(min(size, 2 * _Options.edgeitems) for size in shape) > max(
        _MOST_SUMMARY_ITEMS, _Options.threshold
    ):
        body = "..."
    elif summarise and _Options.edgeitems == 0:
        body = "[...]"
    else:
        nested = _edges(tensor) if summarise else tensor.tolist()
        body = _lay_out(nested, tensor.ndim, indent, *style_of(list(_leaves(nested))))
    hides_size = body == "..." or (tensor.ndim != 1 if body == "[]" else _Options.edgeitems == 0)
    return body, [f"size={shape}"] if hides_size else []


def _sparse_body(tensor: Tensor, indent: int) -> tuple[str, list[str]]:
    if tensor.layout is sparse_coo:
        parts = {"indices": tensor._indices(), "values": tensor._values()}
    else:
        names = ("crow", "col") if tensor.layout in (sparse_csr, sparse_bsr) else ("ccol", "row")
        parts = {name: getattr(tensor, name)() for name in (*(f"{each}_indices" for each in names), "values")}
    lines = []
    for name, part in parts.items():
        body, _ = _body(part, indent + len(f"{name}=tensor("))
        lines.append(f"{name}=tensor({body}{f', size={tuple(part.shape)}' if body in ('[]', '...') else ''})")
    return (",\n" + " " * indent).join(lines), [f"size={tuple(tensor.shape)}", f"nnz={tensor._nnz()}"]


def as_text(tensor: Tensor) -> str:
    prefix = "tensor(" if type(tensor).__module__ == "tinytensor" else f"{type(tensor).__name__}("
    body, notes = (_body if tensor.layout is strided else _sparse_body)(tensor, len(prefix))
    if tensor.is_meta:
        notes.insert(0, "device='meta'")
    if not _implies_its_dtype(tensor):
        notes.append(f"dtype={tensor.dtype}")
    if tensor.layout is not strided:
        notes.append(f"layout={tensor.layout}")
    if tensor.requires_grad:
        notes.append("requires_grad=True")

    text = prefix + body
    for place, note in enumerate(notes):
        fits = len(text.rpartition("\n")[2]) + len(note) + 4 <= _Options.linewidth
        text += (", " if fits and (place or not tensor.is_sparse) else ",\n" + " " * len(prefix)) + note
    return text + ")"
