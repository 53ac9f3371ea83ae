"""`.safetensors`: the length of a JSON header, that header, and then the tensors' bytes without gaps."""

import json
import math
import re
from typing import Any

from tinytensor._core.dtype import BY_NAME
from tinytensor._serialization.flat import Contents, row_major_bytes, snapshot
from tinytensor._serialization.reading import LoadError, Source
from tinytensor._serialization.streams import Write, Writer
from tinytensor._tensor import Tensor

METADATA = "__metadata__"
# The metadata of a file that was saved from a tensor, not a dict. Stored files depend on it for good.
LONE_TENSOR = {"tinytensor": "one tensor"}
LONGEST_HEADER = 100_000_000  # the format's own limit

DTYPES = {code: BY_NAME[name] for code, name in {
    "BOOL": "bool", "U8": "uint8", "U16": "uint16", "U32": "uint32", "U64": "uint64", "I8": "int8", "I16": "int16",
    "I32": "int32", "I64": "int64", "F16": "float16", "BF16": "bfloat16", "F32": "float32", "F64": "float64",
    "C64": "complex64",
}.items()}
CODES = {dtype: code for code, dtype in DTYPES.items()}
SMALL_FLOAT = r"F([468])(_\w+)?"  # such as F8_E4M3; the digit counts bits


def read(source: Source) -> Contents:
    header = read_header(source)
    data_start = source.file.tell()
    metadata = header.pop(METADATA, None)
    position = 0
    for begin, end, key in sorted((*extent(key, entry), key) for key, entry in header.items()):
        if begin != position:
            raise LoadError(f"it is damaged: the data of {key!r} overlaps another's, or follows a gap")
        position = end
    if position != (available := source.size - data_start):
        raise LoadError(f"it is truncated or damaged: its header claims {position} bytes, and {available} follow")

    tensors = {}
    for key, entry in header.items():
        if entry["dtype"] in DTYPES:
            offset = source.file.seek(data_start + entry["data_offsets"][0])
            tensors[key] = source.tensor(source.file, DTYPES[entry["dtype"]], entry["shape"], offset)
        else:
            source.left_out[repr(key)] = entry["dtype"]
    source.file.seek(source.size)
    return tensors["tensor"] if metadata == LONE_TENSOR and list(tensors) == ["tensor"] else tensors


def read_header(source: Source) -> dict[str, Any]:
    length = int.from_bytes(source.file.read(8), "little")
    problem = "it is truncated, damaged or no safetensors file"
    if length > min(LONGEST_HEADER, source.size - 8):
        raise LoadError(f"{problem} (header too large: it claims {length} bytes)")
    try:
        header = json.loads(source.file.read(length).decode())
    except ValueError as error:
        raise LoadError(f"{problem} (its header is not JSON: {error})") from None
    if not isinstance(header, dict):
        raise LoadError(f"{problem} (its header is not a JSON object)")
    return header


def extent(key: str, entry: object) -> tuple[int, int]:
    """Where a tensor's bytes begin and end, once its entry is known to be consistent."""
    match entry:
        case {"dtype": str(code), "shape": list(shape), "data_offsets": [begin, end]} if all(
            type(number) is int and 0 <= number < 1 << 64 for number in (*shape, begin, end)
        ):
            if code in DTYPES:
                bits = 8 * DTYPES[code].itemsize
            elif small := re.fullmatch(SMALL_FLOAT, code):
                bits = int(small[1])
            else:
                raise LoadError(f"{key!r} is of dtype {code!r}, which the format does not have")
            if len(shape) > 64:  # also, the product of very many sizes takes very long
                raise LoadError(f"{key!r} has {len(shape)} dims, and a tensor at most 64")
            if math.prod(shape) * bits != 8 * (end - begin):
                raise LoadError(f"it is damaged: {end - begin} bytes do not make {key!r}, of {code} and shape {shape}")
            return begin, end
    raise LoadError(f"it is damaged: {key!r} lacks a valid dtype, shape or pair of offsets")


def safetensors_writer(obj: object) -> Writer:
    contents = snapshot(obj, "complex128", ".npz")
    tensors = {"tensor": contents} if isinstance(contents, Tensor) else contents
    if METADATA in tensors:
        raise ValueError(f"safetensors reserves the key {METADATA!r}; rename it, or use .npz")
    header: dict[str, object] = {METADATA: LONE_TENSOR} if isinstance(contents, Tensor) else {}
    header |= dict.fromkeys(tensors)  # the header keeps the dict's order
    widest_first = sorted(tensors.items(), key=lambda item: -item[1].element_size())  # so that all are aligned
    position = 0
    for key, tensor in widest_first:
        offsets = position, (position := position + tensor.nbytes)
        header[key] = {"dtype": CODES[tensor.dtype], "shape": list(tensor.shape), "data_offsets": offsets}
    text = json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    if len(text) > LONGEST_HEADER:
        raise ValueError(f"the keys need a header of {len(text)} bytes, too long for this format; use .pt")

    def writer(write: Write) -> None:
        write(len(text).to_bytes(8, "little") + text)
        for _, tensor in widest_first:
            write(row_major_bytes(tensor))

    return writer
