"""Decides what becomes of each weight of a model, and replaces them one at a time."""

from __future__ import annotations

import sys
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

import tinytensor as tt
from tinytensor import Tensor, nn
from tinytensor._core.mapping import release_file_pages
from tinytensor._core.storage import has_only_users
from tinytensor._dispatch.blanks import view_on
from tinytensor._dispatch.overrides import DisableTorchFunction, disabled_handler
from tinytensor._engine.filters import PackedFilters
from tinytensor._engine.packed import PackedMatrix
from tinytensor._freezing.values import PACKED_DTYPES, Form, FrozenValues, strides_without_gaps, values_behind
from tinytensor.nn._module.module import Module

SHORTEST_SIDE = 32  # of a matrix that is quantized. A smaller one, such as a router's, gains nothing
LARGEST_SHARE = 1 / 8  # of a model that one exact copy may add to the peak of memory
SMALL_BYTES = 32 << 20  # a copy of which is no matter
SMALL_TABLE_BYTES = 4 << 20
LEAST_PEAK, GREATEST_PEAK = 1e-30, 1e30  # of a weight whose scales and rotated rows fit float32
QUIET_SECONDS = 2  # before any progress is shown


@dataclass
class Weight:
    """One matrix or filter, with all the parameters that are tied to it."""

    parameters: list[Tensor] = field(default_factory=list)
    roles: set[str] = field(default_factory=set)  # of `role_of`
    is_excluded: bool = False
    is_last: bool = False  # the model's last matrix, which gives its answer
    is_small: bool = False  # beside the others, so that 4 bits would cost accuracy and save little
    is_minor: bool = False  # so that 8 bits would too
    picks_tokens: bool = False  # its model does, and each small error may change a choice


def prepare(model: Any, bits: int | None, exclude: Any, progress: bool | None) -> None:
    """Freeze, and with `bits` quantize. All that can be wrong is found before anything changes."""
    if not isinstance(model, Module):
        raise TypeError(f"expected a Module, got {type(model).__name__}")
    with DisableTorchFunction():
        weights = find_weights(model, excluded_modules(model, exclude))
        total = sum(weight.parameters[0].nbytes for weight in weights)
        mark_small(weights, total)
        report = Progress(total, progress)
        # The others make room for the largest.
        for weight in sorted(weights, key=lambda weight: weight.parameters[0].nbytes > LARGEST_SHARE * total):
            nbytes = weight.parameters[0].nbytes
            replace(weight, format_for(weight, bits), nbytes <= max(SMALL_BYTES, LARGEST_SHARE * total))
            tt.empty_cache()  # or the old weights would wait there
            report.advance(nbytes)


def excluded_modules(model: Module, exclude: Any) -> set[int]:
    """Their ids, and those of their descendants."""
    is_one = isinstance(exclude, str | type | Module) or not isinstance(exclude, Iterable)
    found: set[int] = set()
    for wanted in [exclude] if is_one else exclude:
        if not isinstance(wanted, str | type | Module):
            raise TypeError(f"exclude takes modules, their names or their classes; got {type(wanted).__name__}")
        chosen = [module for name, module in model.named_modules(remove_duplicate=False) if fits(name, module, wanted)]
        if not chosen and not isinstance(wanted, type):
            shown = repr(wanted) if isinstance(wanted, str) else f"a {type(wanted).__name__}"
            raise ValueError(f"exclude has {shown}, which is none of model.named_modules()")
        found.update(id(inner) for module in chosen for inner in module.modules())
    return found


def fits(name: str, module: Module, wanted: Any) -> bool:
    if isinstance(wanted, str):
        return name == wanted or fnmatchcase(name, wanted)
    return isinstance(module, wanted) if isinstance(wanted, type) else module is wanted


def find_weights(model: Module, excluded: set[int]) -> list[Weight]:
    transposing = transposing_classes(model)
    known = roles_in_programs(model, excluded)
    found: dict[object, Weight] = {}
    last = None
    for path, module in model.named_modules():
        constants = module._constants_(known) if hasattr(type(module), "_constants_") else []
        for name, parameter in [*module.named_parameters(recurse=False, remove_duplicate=False), *constants]:
            if parameter.ndim < 2 or not parameter.is_floating_point() or parameter.numel() == 0:
                continue
            if parameter.layout is not tt.strided:
                continue
            if parameter.is_meta and id(module) not in excluded:
                raise RuntimeError(f"{f'{path}.{name}'.lstrip('.')} is a meta tensor, and has no values; call "
                                   "load_state_dict(..., assign=True) first, which keeps a quantized state quantized")
            dims = tuple(sorted(zip(parameter.stride(), parameter.shape, strict=True)))  # a transpose is tied too
            place = id(parameter.untyped_storage()), parameter.storage_offset(), dims
            weight = found.setdefault((*place, parameter.dtype, parameter.is_neg()), Weight())
            if all(each is not parameter for each in weight.parameters):
                weight.parameters.append(parameter)
            roles = known.get(id(parameter)) or {role_of(module, name, parameter, transposing)}
            weight.roles |= roles
            weight.is_excluded |= id(module) in excluded or must_stay(module, parameter) or "written" in roles
            if roles & {"matrix", "transposed"}:
                last = weight
    if last:
        last.is_last = True
        tables = [sorted(weight.parameters[0].shape) for weight in found.values() if "table" in weight.roles]
        if sorted(last.parameters[0].shape) in tables:
            for weight in found.values():
                weight.picks_tokens = True
    return [weight for weight in found.values() if not weight.is_excluded]


def roles_in_programs(model: Module, excluded: set[int]) -> dict[int, set[str]]:
    """By the weight's id. A loaded program has no layers to tell them, but its graph does. It runs its passes too."""
    found: dict[int, set[str]] = {}
    done = set(excluded)
    for module in model.modules():
        if hasattr(type(module), "_optimize_") and id(module) not in done:
            done.update(map(id, module.modules()))  # its graph takes in theirs
            for weight, role in module._optimize_():
                found.setdefault(id(weight), set()).add(role)
    return found


def mark_small(weights: list[Weight], total: int) -> None:
    matrices = [weight.parameters[0].nbytes for weight in weights if "table" not in weight.roles] or [0]
    bytes_in_role: Counter[str] = Counter()
    for weight in weights:
        bytes_in_role.update(dict.fromkeys(weight.roles, weight.parameters[0].nbytes))
    # A few filters are a front end, whose errors pass through all the rest. A few unknown matrices are positions,
    # biases or masks, which no product reads.
    minor_roles = {role for role in ("filters", "unknown", "stack") if bytes_in_role[role] < sum(matrices) / 8}
    limit = sum(matrices) / len(matrices) / 3
    for weight in weights:
        nbytes = weight.parameters[0].nbytes
        is_small_table = weight.roles == {"table"} and nbytes < min(SMALL_TABLE_BYTES, total / 8)
        weight.is_small, weight.is_minor = nbytes < limit, is_small_table or weight.roles <= minor_roles


def must_stay(module: Module, parameter: Tensor) -> bool:
    """A subclass with a handler may keep its values elsewhere, and `max_norm` rewrites rows as they are read."""
    return (type(parameter) is not Tensor and type(parameter).__torch_function__ is not disabled_handler) or (
        is_layer(module) and isinstance(module, nn.Embedding | nn.EmbeddingBag) and module.max_norm is not None
    )


def is_layer(module: Module) -> bool:
    """Not the modules of a loaded program, whose first result should not wait for `nn` to load its layers."""
    return type(module) is not Module and not hasattr(type(module), "_optimize_")


def transposing_classes(model: Module) -> set[type]:
    """Those whose `weight` is (in, out), as the length of the `bias` of some instance shows."""
    found = set()
    for module in model.modules():
        weight, bias = module._parameters.get("weight"), module._parameters.get("bias")
        if weight is not None and bias is not None and weight.ndim == 2:
            if bias.shape == weight.shape[1:] != weight.shape[:1]:
                found.add(type(module))
    return found


def role_of(module: Module, name: str, parameter: Tensor, transposing: set[type]) -> str:
    """How the weight will probably be read. If that is wrong, it costs only time.

    "matrix" is (out, in) for products, and "transposed" (in, out). "table" has rows that are looked up. "filters" are
    those of a convolution with one group. "unknown" is any other matrix, "stack" several, and "other" all else.
    """
    if not is_layer(module):
        return role_by_shape(module, parameter)
    if name == "weight" and isinstance(module, nn.Embedding):
        return "table"
    if name == "weight" and isinstance(module, nn.Conv1d | nn.Conv2d | nn.Conv3d) and 3 <= parameter.ndim <= 5:
        return "filters" if module.groups == 1 else "other"
    if parameter.ndim == 2 and isinstance(module, nn.Linear | nn.RNNBase | nn.RNNCellBase | nn.MultiheadAttention):
        return "other" if name in ("weight_g", "weight_v", "weight_orig") else "matrix"  # those only make the weight
    if parameter.ndim == 2 and name == "weight" and type(module) in transposing:
        return "transposed"
    if isinstance(module, nn.EmbeddingBag | nn.Bilinear | nn.LayerNorm | nn.utils.parametrize.ParametrizationList):
        return "other"
    return role_by_shape(module, parameter)


def role_by_shape(module: Module, parameter: Tensor) -> str:
    if parameter.ndim == 3 and len(parameter) > 1 and parameter.is_contiguous() and not hasattr(module, "kernel_size"):
        return "stack"
    return "unknown" if parameter.ndim == 2 else "other"


def format_for(weight: Weight, bits: int | None) -> str | None:
    """None stands for exact values. What a model is most sensitive to stays wider."""
    tensor = weight.parameters[0]
    if bits is None or "other" in weight.roles or tensor.dtype not in PACKED_DTYPES:
        return None
    sides = tensor.shape[:2] if "filters" in weight.roles else tensor.shape[-2:]  # so an image's own colours stay exact
    if min(sides) < SHORTEST_SIDE or weight.is_minor or not is_in_range(tensor):
        return None
    is_sensitive = weight.is_last or weight.is_small or weight.roles & {"table", "filters"}
    return "int8" if bits == 8 or is_sensitive else "int4"


def is_in_range(tensor: Tensor) -> bool:
    """Whether it can be quantized with no overflow or underflow. Rounding may push a value beyond the peak."""
    peak = float(tt.stack(tensor.aminmax()).abs().max())
    return peak == 0 or LEAST_PEAK < peak < min(GREATEST_PEAK, tt.finfo(tensor.dtype).max / 16)


def replace(weight: Weight, format: str | None, may_copy: bool) -> None:
    first = weight.parameters[0]
    old = values_behind(first)
    if old and (format is None or old.format in (format, "int4") or (old.format, format) == ("qint8", "int8")):
        return
    strides = strides_without_gaps(first)
    values = FrozenValues(new_form(weight, format, may_copy, strides), packs_on_use=may_copy)
    frozen = view_on(values.new_storage(), first.dtype, 0, first.shape, strides)
    if first.stride() == strides:  # other weights may keep a mapped checkpoint open
        release_file_pages(first.untyped_storage(), first.storage_offset() * first.itemsize, first.nbytes)
    order = order_in_memory(first)
    for parameter in weight.parameters:
        parameter.data = frozen.movedim(order, order_in_memory(parameter))


def order_in_memory(tensor: Tensor) -> list[int]:
    return sorted(range(tensor.ndim), key=lambda dim: (tensor.stride(dim), tensor.size(dim)))


def new_form(weight: Weight, format: str | None, may_copy: bool, strides: tuple[int, ...]) -> Form:
    first = weight.parameters[0]
    is_multiplied = bool(weight.roles & {"matrix", "transposed"}) and first.dtype in PACKED_DTYPES
    if format is None and not (is_multiplied and may_copy):
        fills_storage = first.stride() == strides and first.nbytes == first.untyped_storage().nbytes()
        can_move = fills_storage and has_only_users(first.untyped_storage(), len(weight.parameters))
        return Form(first.detach().resolve_neg() if can_move else first.detach().clone(), tuple(first.shape), strides)
    values = first.resolve_neg() if values_behind(first) is None else first.clone()
    if "filters" in weight.roles:
        return Form(PackedFilters(values, format), tuple(first.shape), strides)
    matrix, small_pairs = values.flatten(0, -2), not (weight.picks_tokens or "table" in weight.roles)
    if "transposed" in weight.roles:
        return Form(PackedMatrix(matrix.T, format, small_pairs), tuple(matrix.T.shape), strides[::-1])
    return Form(PackedMatrix(matrix, format, small_pairs), tuple(matrix.shape), strides[-2:])


class Progress:
    """A line on stderr. Unless `wanted` says otherwise, it appears once the work has taken some seconds."""

    def __init__(self, total: int, wanted: bool | None) -> None:
        self.total, self.done, self.shown = total, 0, -1
        self.start = time.monotonic() + {None: QUIET_SECONDS, True: 0, False: float("inf")}[wanted]

    def advance(self, nbytes: int) -> None:
        self.done += nbytes
        percent = 100 * self.done // self.total
        if time.monotonic() >= self.start and percent != self.shown:
            self.shown = percent
            end = "\n" if self.done == self.total else ""
            print(f"\rpacking {self.total / 1e6:,.0f} MB of weights: {percent}%", end=end, file=sys.stderr, flush=True)
