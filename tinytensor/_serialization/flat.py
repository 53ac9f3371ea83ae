"""What the formats that hold only a tensor, or a dict of them, share."""

import json
from collections import OrderedDict
from collections.abc import Callable, Container, Mapping
from typing import Any

import tinytensor as tt
from tinytensor._core.dtype import facts_of
from tinytensor._core.storage import frozen_values
from tinytensor._ops.views.conjugates import resolved
from tinytensor._serialization.errors import LoadError
from tinytensor._tensor import Tensor

ROLES = {"requires_grad", "_is_buffer", "persistent"}  # these say only what a parameter or buffer is to its module


def snapshot(obj: object, storable: Callable[[Any, str], Any]) -> Any:
    """What to save: `obj`, or a dict of its values, as `storable` gives them. That takes a label for its errors too."""
    if not isinstance(obj, Mapping):
        return storable(obj, "the object")
    for key in obj:
        if not isinstance(key, str):
            raise TypeError(f"the key {key!r} is not a str")
        if any("\ud800" <= character <= "\udfff" for character in key):
            raise ValueError(f"the key {key!r} cannot be written as UTF-8")
    return {key: storable(value, f"the value of {key!r}") for key, value in obj.items()}


def values_of(value: object, label: str, dtypes: Container[tt.dtype], other_format: str) -> Tensor:
    """A tensor of these dtypes that is nothing but its values, on a private header that no other thread can reshape."""
    if not isinstance(value, Tensor):
        raise TypeError(f"{label} must be a Tensor, not {type(value).__name__}; use .pt for that")
    if value.is_meta:
        raise TypeError(f"{label} is a meta tensor, which has no values")
    if value.layout is not tt.strided:
        raise TypeError(f"{label} is sparse, which this format cannot hold; use .pt, or save its to_dense()")
    remedy = "which this format cannot hold; use .pt, or save its as_subclass(Tensor)"
    if type(value) is not Tensor and type(value) is not tt.nn.Parameter:
        raise TypeError(f"{label} is of the class {type(value).__name__}, {remedy}")
    state: Any = value.__getstate__() or {}
    roles = ROLES if "_is_buffer" in state else {"requires_grad"}
    if names := [name for name in state if name not in roles]:
        raise TypeError(f"{label} has the attribute {names[0]!r}, {remedy}")
    tensor = resolved(value.detach())
    if tensor.dtype not in dtypes:
        name = facts_of(tensor.dtype)["name"]
        raise TypeError(f"{label} is {name}, which this format cannot hold; use {other_format} or .pt")
    return tensor


def row_major_bytes(tensor: Tensor) -> memoryview:
    tensor = resolved(tensor)
    values = frozen_values(tensor.untyped_storage())
    dense = (tensor if values is None else values.values_of(tensor)).contiguous()
    start = dense.storage_offset() * dense.element_size()
    return memoryview(dense.untyped_storage())[start : start + dense.nbytes]


def attributes_of(obj: object) -> dict[str, Any]:
    """Those of a dict, such as a state dict's `_metadata`. Some classes repeat their items there, which is no loss."""
    if not isinstance(obj, dict):
        return {}
    attributes = {
        name: value for name, value in getattr(obj, "__dict__", {}).items() if name not in obj or obj[name] is not value
    }
    for name, value in attributes.items():
        if hasattr(OrderedDict, name) or json.loads(json.dumps(value, skipkeys=True, default=lambda _: None)) != value:
            raise TypeError(f"this format cannot hold the dict's attribute {name!r}; use .pt, or save dict(obj)")
    return attributes


def with_attributes(contents: dict[str, Any], attributes: dict[str, Any]) -> dict[str, Any]:
    """A plain dict cannot have any."""
    if not attributes:
        return contents
    if names := [name for name in attributes if hasattr(OrderedDict, name)]:
        raise LoadError(f"it is damaged: it would replace the dict's {names[0]!r}")
    result = OrderedDict(contents)
    vars(result).update(attributes)
    return result


def parse_json(text: str | bytes) -> Any:
    """Python's parser would keep only the last value of a repeated key."""

    def as_dict(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if found.setdefault(key, value) is not value and found[key] != value:
                raise ValueError(f"the key {key!r} has two values")
        return found

    return json.loads(text, object_pairs_hook=as_dict)
