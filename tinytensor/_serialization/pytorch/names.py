"""What PyTorch's pickles call its classes and dtypes, and the things in them that tinytensor lacks."""

from collections.abc import Iterable
from typing import Any

from tinytensor._core.device import device, sparse_coo, strided
from tinytensor._core.dtype import BY_NAME
from tinytensor._core.shape import Size
from tinytensor._core.storage import UntypedStorage
from tinytensor._ops.sparse.parts import COMPRESSED
from tinytensor._ops.views.typed_storage import STORAGE_CLASSES
from tinytensor._serialization.pytorch.quantized import CONSTANTS
from tinytensor._tensor import Tensor

# A pickle can use one long name, or one long tuple of arguments, again and again for a few bytes each time.
LONGEST_NAME, MOST_ARGUMENTS = 1000, 16

COUNTERPARTS: dict[str, object] = {
    "torch.Tensor": Tensor, "torch.Size": Size, "torch.device": device, **CONSTANTS,
    **{f"torch.{name}": dtype for name, dtype in BY_NAME.items()},
    "torch.storage.UntypedStorage": UntypedStorage,
    **{f"torch.{cls.__name__}": cls for cls in STORAGE_CLASSES.values()},
}
LAYOUTS = {f"torch.{each._name}": each for each in (strided, sparse_coo, *COMPRESSED)}

MISSING_DTYPE = r"torch\.(b?complex32|float[468]_\w{1,20}|bits\d\d?(x\d)?|u?int[1-7]|qu?int\d\d?(x\d)?)"
# Patterns of the names that only these kinds of tensor need, and what to do in PyTorch before saving one.
MISSING_KINDS = {
    r"torch\.(QU?Int\w+Storage|per_\w+)": ("quantized", "convert it with dequantize()"),
    r"torch\._utils\._rebuild_nested_tensor": ("nested", "split it with unbind()"),
    r"torch\._utils\._rebuild_wrapper_subclass": ("wrapped", "convert it to a plain one"),
}
NEVER_SAFE = ("nt", "os", "posix", "sys")  # nothing in these modules can be allowed, as in PyTorch


def safe_names(safe_globals: Iterable[Any]) -> dict[str, Any]:
    """Each object by the name that a pickle gives it. One of ours also stands for PyTorch's of that name."""
    names = {}
    for entry in safe_globals:
        if isinstance(entry, tuple):
            names[entry[1]] = entry[0]
        elif hasattr(entry, "__qualname__"):
            name = f"{entry.__module__}.{entry.__qualname__}"
            names[name] = entry
            if name.startswith("tinytensor."):
                names["torch" + name.removeprefix("tinytensor")] = entry
    return names
