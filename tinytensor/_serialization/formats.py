"""Check the arguments of `save` and `load`, and pick the format by the path's suffix."""

import os
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import NamedTuple

from tinytensor._core.device import check_device, device
from tinytensor._core.dtype import BY_NAME
from tinytensor._serialization import numpy_files, safetensors_files
from tinytensor._serialization.reading import Contents, Source
from tinytensor._serialization.replacing import replacing
from tinytensor._tensor import Tensor


class Format(NamedTuple):
    read: Callable[[Source], Contents]
    write: Callable[[Contents, str], None]
    missing_dtype: str
    alternative: str  # a format that has that dtype


FORMATS = {
    ".npy": Format(numpy_files.read_npy, numpy_files.write_npy, "bfloat16", ".safetensors"),
    ".npz": Format(numpy_files.read_npz, numpy_files.write_npz, "bfloat16", ".safetensors"),
    ".safetensors": Format(safetensors_files.read, safetensors_files.write, "complex128", ".npz"),
}


def save(obj: object, path: str | os.PathLike[str]) -> None:
    name, file_format = find_format(path, "save")
    try:
        contents = snapshot(obj, file_format)
        with replacing(name) as temporary:
            file_format.write(contents, temporary)
    except (TypeError, ValueError) as error:
        raise (TypeError if isinstance(error, TypeError) else ValueError)(f"save: {name!r}: {error}") from None


def load(path: str | os.PathLike[str], map_location: str | device | None, mmap: bool) -> Contents:
    name, file_format = find_format(path, "load")
    check_device(map_location)
    with open(name, "rb") as file:
        try:
            return file_format.read(Source(file, bool(mmap)))
        except MemoryError:
            raise
        except Exception as error:  # damage makes zipfile, zlib and NumPy's parser raise a dozen different types
            raise ValueError(f"load: {name!r}: {str(error) or 'the file is truncated'}") from error


def find_format(path: str | os.PathLike[str], op: str) -> tuple[str, Format]:
    if not isinstance(path, str | bytes | os.PathLike):
        raise TypeError(f"{op}: expected a path, whose suffix names the format, not {type(path).__name__}")
    name = os.fsdecode(path)
    suffix = "." + name.rpartition(".")[2].lower() if "." in name else ""
    if suffix in (".pt", ".pth"):
        raise ValueError(
            f"{op}: {name!r}: PyTorch's own files are pickles, which can run code; use .safetensors, "
            "which PyTorch reads and writes with safetensors.torch"
        )
    if suffix not in FORMATS:
        raise ValueError(f"{op}: {name!r}: unknown suffix; expected one of {', '.join(FORMATS)}")
    if suffix == ".safetensors":
        try:
            import_module("safetensors").TensorSpec  # noqa: B018 (older releases lack it)
        except (ImportError, AttributeError) as error:
            raise ImportError(f"{op}: {name!r} needs a library: pip install 'safetensors>=0.8'") from error
    return name, FORMATS[suffix]


def snapshot(obj: object, file_format: Format) -> Contents:
    """What to save, checked, and on private headers that no other thread can reshape."""
    if isinstance(obj, Tensor):
        return storable(obj, "the tensor", file_format)
    if not isinstance(obj, Mapping):
        raise TypeError(f"expected a tensor or a dict of tensors, not {type(obj).__name__}")
    for key in obj:
        if not isinstance(key, str):
            raise TypeError(f"the key {key!r} is not a str")
        if any("\ud800" <= character <= "\udfff" for character in key):
            raise ValueError(f"the key {key!r} cannot be written as UTF-8")
    return {key: storable(value, f"the value of {key!r}", file_format) for key, value in obj.items()}


def storable(value: object, label: str, file_format: Format) -> Tensor:
    if not isinstance(value, Tensor):
        raise TypeError(f"{label} must be a Tensor, not {type(value).__name__}")
    if value.dtype is BY_NAME[file_format.missing_dtype]:
        raise TypeError(
            f"{label} is {file_format.missing_dtype}, which this format cannot hold; use {file_format.alternative}"
        )
    return value.detach()
