"""What the formats that hold only a tensor, or a dict of them, need before they write."""

from collections.abc import Mapping

from tinytensor._core.dtype import BY_NAME
from tinytensor._tensor import Tensor

Contents = Tensor | dict[str, Tensor]


def snapshot(obj: object, missing_dtype: str, alternative: str) -> Contents:
    """What to save, checked, and on private headers that no other thread can reshape."""

    def storable(value: object, label: str) -> Tensor:
        if not isinstance(value, Tensor):
            raise TypeError(f"{label} must be a Tensor, not {type(value).__name__}; use .pt for that")
        if value.dtype is BY_NAME[missing_dtype]:
            raise TypeError(f"{label} is {missing_dtype}, which this format cannot hold; use {alternative} or .pt")
        return value.detach()

    if isinstance(obj, Tensor):
        return storable(obj, "the tensor")
    if not isinstance(obj, Mapping):
        raise TypeError(f"expected a tensor or a dict of tensors, not {type(obj).__name__}; use .pt for that")
    for key in obj:
        if not isinstance(key, str):
            raise TypeError(f"the key {key!r} is not a str")
        if any("\ud800" <= character <= "\udfff" for character in key):
            raise ValueError(f"the key {key!r} cannot be written as UTF-8")
    return {key: storable(value, f"the value of {key!r}") for key, value in obj.items()}


def row_major_bytes(tensor: Tensor) -> memoryview:
    dense = tensor.contiguous()
    start = dense.storage_offset() * dense.element_size()
    return memoryview(dense.untyped_storage())[start : start + dense.nbytes]
