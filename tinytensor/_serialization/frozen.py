"""What the formats share about frozen weights. docs/files.md describes how they are stored."""

from collections.abc import Iterable
from typing import Any

import tinytensor as tt
from tinytensor._core.storage import UntypedStorage, frozen_values
from tinytensor._freezing.values import FrozenValues, described, from_portable, name_of
from tinytensor._serialization.errors import LoadError
from tinytensor._serialization.reading import Source
from tinytensor._tensor import Tensor

FROZEN = "tinytensor.frozen"  # stored files depend on it for good


def any_quantized(storages: Iterable[UntypedStorage]) -> bool:
    """If so, no other library can use the file. Its exact weights then stay frozen too, to round as they did."""
    return any(values is not None and values.is_quantized for values in map(frozen_values, storages))


class Portable:
    """The portable form of a weight. Its parts are made again when they are written, so only one weight's are held."""

    def __init__(self, values: FrozenValues) -> None:
        self.values = FrozenValues(values.form)  # a product in another thread may give `values` a new one
        self.description, parts = self.values.portable()
        self.outlines = {name: part.to("meta") for name, part in parts.items()}

    def parts(self) -> dict[str, Tensor]:
        return self.values.portable()[1]


def layout_of(tensor: Tensor) -> dict[str, Any]:
    return {"dtype": name_of(tensor.dtype), "shape": list(tensor.shape)}


def frozen_storage(source: Source, description: Any, parts: dict[str, Tensor]) -> UntypedStorage:
    """It takes the parts out of their dict, and gives back their memory."""
    try:
        like = described(description)
        if like.numel() > 8 * sum(part.nbytes for part in parts.values()):
            raise ValueError(f"its parts are too small for the shape {list(like.shape)}")
        if source.goes_to_meta("cpu"):
            return like.untyped_storage()
        storage = from_portable(description, parts).new_storage()
    except (TypeError, ValueError, RuntimeError) as error:  # from a trusted pickle, they would pass for its own code's
        raise LoadError(f"a frozen weight in it cannot be read: {error}") from None
    parts.clear()
    tt.empty_cache()
    return source.relocate(storage, "cpu")
