"""What a loader does with its samples by default, and PyTorch's ways to change that."""

from __future__ import annotations

import re
from collections.abc import Mapping, MutableMapping, MutableSequence, Sequence
from copy import copy
from typing import Any

import tinytensor as tt
from tinytensor._batching.collate import collate_by_type, default_collate_fn_map, usual_collate_fn_map
from tinytensor._interop.openblas import load_numpy
from tinytensor._ops.exports import operations_of

np = load_numpy()

default_collate = operations_of("tinytensor.utils.data")["default_collate"]
np_str_obj_array_pattern = re.compile("[SaUO]")  # libraries look for it in a `dtype.str`, as PyTorch does


def collate(batch: Sequence[Any], *, collate_fn_map: Mapping[Any, Any] | None = None) -> Any:
    """`default_collate`, with a function of one's own for each type, or tuple of types, in the map."""
    return collate_by_type(batch, collate_fn_map)


def collate_tensor_fn(batch: Sequence[Any], *, collate_fn_map: Any = None) -> Any:
    return tt.stack(batch)


def collate_numpy_array_fn(batch: Sequence[Any], *, collate_fn_map: Any = None) -> Any:
    return collate([tt.as_tensor(array) for array in batch], collate_fn_map=collate_fn_map)


def collate_numpy_scalar_fn(batch: Sequence[Any], *, collate_fn_map: Any = None) -> Any:
    return tt.as_tensor(batch)


def collate_float_fn(batch: Sequence[Any], *, collate_fn_map: Any = None) -> Any:
    return tt.tensor(batch, dtype=tt.float64)


def collate_int_fn(batch: Sequence[Any], *, collate_fn_map: Any = None) -> Any:
    return tt.tensor(batch)


def collate_str_fn(batch: Sequence[Any], *, collate_fn_map: Any = None) -> Any:
    return batch


usual_collate_fn_map.update({
    tt.Tensor: collate_tensor_fn, np.ndarray: collate_numpy_array_fn,
    (np.bool_, np.number, np.object_): collate_numpy_scalar_fn, float: collate_float_fn, int: collate_int_fn,
    str: collate_str_fn, bytes: collate_str_fn,
})
default_collate_fn_map.update(usual_collate_fn_map)


def _like(model: Any, converted: Any) -> Any:
    """A container of the model's type, if that can be made, with the contents of a dict or list."""
    try:
        if not isinstance(model, MutableMapping | MutableSequence):
            return type(model)(converted)
        container: Any = copy(model)  # it keeps its attributes
        if isinstance(model, Mapping):
            container.update(converted)
        else:
            for i, item in enumerate(converted):
                container[i] = item
        return container
    except TypeError:
        return converted


def default_convert(data: Any) -> Any:
    """One sample, with its numeric arrays as tensors. A loader without batches uses this.

    >>> tt.utils.data.default_convert({"x": np.ones(1, np.float32), "n": 3})
    {'x': tensor([1.]), 'n': 3}
    """
    if isinstance(data, np.ndarray | np.generic):
        is_plain = type(data).__module__ == "numpy"  # a masked array is not
        return tt.as_tensor(np.asarray(data)) if is_plain and data.dtype.kind in "biufc" else data
    if isinstance(data, Mapping):
        return _like(data, {key: default_convert(data[key]) for key in data})
    if not isinstance(data, Sequence) or isinstance(data, str | bytes):
        return data
    items = [default_convert(item) for item in data]
    if isinstance(data, tuple):
        return type(data)(*items) if hasattr(data, "_fields") else items
    return _like(data, items)
