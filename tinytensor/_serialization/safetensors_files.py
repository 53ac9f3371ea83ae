"""`.safetensors`. The library writes and validates the files; it can neither map them nor read bfloat16 for us."""

import json

import numpy as np

from tinytensor._core.dtype import BY_NAME
from tinytensor._serialization.reading import Contents, Source
from tinytensor._tensor import Tensor

METADATA = "__metadata__"
# The metadata of a file that was saved from a tensor, not a dict. Stored files depend on it for good.
LONE_TENSOR = {"tinytensor": "one tensor"}

NUMPY_DTYPES = {
    "BOOL": "?", "U8": "u1", "U16": "<u2", "U32": "<u4", "U64": "<u8", "I8": "i1", "I16": "<i2", "I32": "<i4",
    "I64": "<i8", "F16": "<f2", "BF16": "<i2", "F32": "<f4", "F64": "<f8", "C64": "<c8",
}


def read(source: Source) -> Contents:
    from safetensors import SafetensorError, safe_open

    try:
        safe_open(source.file.name, "numpy")
    except SafetensorError as error:
        raise ValueError(f"it is truncated, damaged or no safetensors file ({error})") from None
    header = json.loads(source.file.read(int.from_bytes(source.file.read(8), "little")))
    data_start = source.file.tell()
    metadata = header.pop(METADATA, None)
    tensors = {}
    for key, entry in header.items():
        if entry["dtype"] not in NUMPY_DTYPES:
            raise ValueError(f"{key!r} is of dtype {entry['dtype']}, which tinytensor lacks")
        begin, end = entry["data_offsets"]
        offset = source.file.seek(data_start + begin)
        dtype = np.dtype(NUMPY_DTYPES[entry["dtype"]])
        tensor = source.tensor(source.file, dtype, tuple(entry["shape"]), end - begin, offset)
        tensors[key] = tensor.view(BY_NAME["bfloat16"]) if entry["dtype"] == "BF16" else tensor
    return tensors["tensor"] if metadata == LONE_TENSOR and list(tensors) == ["tensor"] else tensors


def write(contents: Contents, path: str) -> None:
    from safetensors import SafetensorError, TensorSpec, serialize_file

    tensors, metadata = ({"tensor": contents}, LONE_TENSOR) if isinstance(contents, Tensor) else (contents, None)
    if METADATA in tensors:
        raise ValueError(f"safetensors reserves the key {METADATA!r}; rename it, or use .npz")
    specs, pins = {}, []
    for key, tensor in tensors.items():
        dense = tensor.contiguous()
        pins.append(memoryview(dense.untyped_storage()))  # the library gets a bare address, so the bytes must stay put
        specs[key] = TensorSpec(
            dtype=str(dense.dtype).rpartition(".")[2],
            shape=tuple(dense.shape),
            data_ptr=dense.data_ptr(),
            data_len=dense.nbytes,
        )
    try:
        serialize_file(specs, path, metadata)
    except SafetensorError as error:
        raise OSError(str(error)) from None
