"""`.safetensors`: the length of a JSON header, that header, and then the tensors' bytes without gaps."""

import json
import math
from collections.abc import Callable
from typing import Any

import tinytensor as tt
from tinytensor._core.dtype import BY_NAME, facts_of
from tinytensor._core.storage import frozen_values
from tinytensor._freezing.values import FrozenValues
from tinytensor._serialization.errors import LoadError
from tinytensor._serialization.flat import (
    attributes_of,
    parse_json,
    row_major_bytes,
    snapshot,
    values_of,
    with_attributes,
)
from tinytensor._serialization.frozen import FROZEN, Portable, any_quantized, frozen_storage, layout_of
from tinytensor._serialization.reading import Source, elements
from tinytensor._serialization.streams import Write, Writer
from tinytensor._tensor import Tensor

METADATA = "__metadata__"
# Stored files depend on these two for good.
LONE_TENSOR = {"tinytensor": "one tensor"}  # the metadata of a file that was saved from a tensor, not a dict
ATTRIBUTES = "tinytensor.attributes"  # the key in the metadata of a dict's other attributes, in JSON
RESERVED = {ATTRIBUTES, FROZEN}
LONGEST_HEADER = 100_000_000  # the format's own limit

CODES = {dtype: code for dtype in BY_NAME.values() if (code := facts_of(dtype)["safetensors"])}
DTYPES = {code: dtype for dtype, code in CODES.items()}


def read(source: Source) -> Tensor | dict[str, Tensor]:
    header = read_header(source)
    data_start = source.file.tell()
    metadata = header.pop(METADATA, None) or {}
    if not isinstance(metadata, dict):
        raise LoadError(f"it is damaged: its {METADATA} is not a JSON object")
    position = 0
    for begin, end, key in sorted((*extent(key, entry), key) for key, entry in header.items()):
        if begin != position:
            raise LoadError(f"it is damaged: the data of {key!r} overlaps another's, or follows a gap")
        position = end
    if position != (available := source.size - data_start):
        raise LoadError(f"it is truncated or damaged: its header claims {position} bytes, and {available} follow")

    def take_part(key: str) -> Tensor:
        if (entry := header.pop(key, None)) is None:
            raise LoadError(f"it is damaged: {key!r}, a part of a frozen weight, is missing or used twice")
        source.file.seek(data_start + entry["data_offsets"][0])
        return source.part(source.file, DTYPES[entry["dtype"]], entry["shape"])

    frozen: dict[str, Tensor] = {}
    for description in parse_json(metadata.pop(FROZEN, "[]")):
        frozen |= read_frozen(source, description, take_part)
    tensors = {}
    for key, entry in header.items():
        offset = source.file.seek(data_start + entry["data_offsets"][0])
        if key in frozen and entry["shape"] == [0]:
            tensors[key] = frozen.pop(key)
        else:
            tensors[key] = source.tensor(source.file, DTYPES[entry["dtype"]], entry["shape"], offset)
    if frozen:
        raise LoadError(f"it is damaged: the frozen weight {next(iter(frozen))!r} lacks its empty tensor")
    source.file.seek(source.size)
    if metadata == LONE_TENSOR and list(tensors) == ["tensor"]:
        return tensors["tensor"]
    attributes = json.loads(metadata.pop(ATTRIBUTES, "{}"))
    if metadata:
        attributes.setdefault("metadata", metadata)
    return with_attributes(tensors, attributes)


def read_frozen(source: Source, description: object, take_part: Callable[[str], Tensor]) -> dict[str, Tensor]:
    """The tensors that lie on one frozen weight."""
    match description:
        case {"parts": dict(parts), "tensors": dict(views)} if views:
            storage = frozen_storage(source, description, {name: take_part(key) for name, key in parts.items()})
        case _:
            raise LoadError("the description of a frozen weight is damaged, or from a newer release")
    tensors = {}
    for key, view in views.items():
        match view:
            case {"dtype": str(name), "shape": list(shape), "strides": list(strides), "offset": int(offset)} if (
                name in BY_NAME
            ):
                tensors[key] = elements(storage, BY_NAME[name]).as_strided(shape, strides, offset)
            case _:
                raise LoadError(f"it is damaged: {key!r} lacks a valid dtype, shape, strides or offset")
    return tensors


def read_header(source: Source) -> dict[str, Any]:
    length = int.from_bytes(source.file.read(8), "little")
    problem = "it is truncated, damaged or no safetensors file"
    if length > min(LONGEST_HEADER, source.size - 8):
        raise LoadError(f"{problem} (header too large: it claims {length} bytes)")
    try:
        header = parse_json(source.file.read(length).decode())
    except ValueError as error:
        raise LoadError(f"{problem} (its header is not valid JSON: {error})") from None
    if not isinstance(header, dict):
        raise LoadError(f"{problem} (its header is not a JSON object)")
    return header


def extent(key: str, entry: object) -> tuple[int, int]:
    """Where a tensor's bytes begin and end, once its entry is known to be consistent."""
    match entry:
        case {"dtype": str(code), "shape": list(shape), "data_offsets": [begin, end]} if all(
            type(number) is int and 0 <= number < 1 << 64 for number in (*shape, begin, end)
        ):
            if code not in DTYPES:
                raise LoadError(f"{key!r} is of dtype {code!r}, which tinytensor lacks")
            if len(shape) > 64:  # also, the product of very many sizes takes very long
                raise LoadError(f"{key!r} has {len(shape)} dims, and a tensor at most 64")
            if math.prod(shape) * DTYPES[code].itemsize != end - begin:
                raise LoadError(f"it is damaged: {end - begin} bytes do not make {key!r}, of {code} and shape {shape}")
            return begin, end
    raise LoadError(f"it is damaged: {key!r} lacks a valid dtype, shape or pair of offsets")


def metadata_of(obj: object) -> dict[str, str]:
    """The format's own metadata maps text to text. A dict's `metadata` becomes that, and its other attributes go in."""
    if isinstance(obj, Tensor):
        return LONE_TENSOR
    attributes, metadata = attributes_of(obj), {}
    match attributes.get("metadata"):
        case dict(own) if set(map(type, own.values())) == {str} and RESERVED.isdisjoint(own) and own != LONE_TENSOR:
            metadata = attributes.pop("metadata")
    if not attributes:
        return metadata
    # Some loaders refuse metadata that does not name the framework.
    return {**(metadata or {"format": "pt"}), ATTRIBUTES: json.dumps(attributes)}


def describe_frozen(tensors: dict[str, Tensor]) -> tuple[list[Any], dict[str, tuple[Portable, str]]]:
    """The descriptions, and for the key of each part its weight and name. `tensors` gets meta tensors for the parts.

    An empty tensor keeps a weight's key, so that another library meets a wrong shape, and does not draw a new weight.
    """
    descriptions: dict[FrozenValues, Any] = {}
    origins = {}
    for key, tensor in list(tensors.items()):
        if (values := frozen_values(tensor.untyped_storage())) is None:
            continue
        if values not in descriptions:
            portable = Portable(values)
            keys = {name: f"{key}:{name}" for name in portable.outlines}
            descriptions[values] = portable.description | {"parts": keys, "tensors": {}}
            for name, part in portable.outlines.items():
                if keys[name] in tensors:
                    raise ValueError(f"the key {keys[name]!r} is needed for a part of {key!r}; rename it, or use .pt")
                tensors[keys[name]], origins[keys[name]] = part, (portable, name)
        place = {"strides": tensor.stride(), "offset": tensor.storage_offset()}
        descriptions[values]["tensors"][key] = layout_of(tensor) | place
        tensors[key] = tt.empty(0, dtype=tt.uint8, device="cpu")
    return list(descriptions.values()), origins


def safetensors_writer(obj: object) -> Writer:
    contents = snapshot(obj, lambda value, label: values_of(value, label, CODES, ".npz"))
    tensors = {"tensor": contents} if isinstance(contents, Tensor) else contents
    if METADATA in tensors:
        raise ValueError(f"safetensors reserves the key {METADATA!r}; rename it, or use .npz")
    metadata = metadata_of(obj)
    origins: dict[str, tuple[Portable, str]] = {}
    if any_quantized(tensor.untyped_storage() for tensor in tensors.values()):
        descriptions, origins = describe_frozen(tensors)
        metadata = {**(metadata or {"format": "pt"}), FROZEN: json.dumps(descriptions, separators=(",", ":"))}
    header: dict[str, object] = {METADATA: metadata} if metadata else {}
    header |= dict.fromkeys(tensors)  # the header keeps the dict's order
    widest_first = sorted(tensors.items(), key=lambda item: -item[1].element_size())  # so that all are aligned
    position = 0
    for key, tensor in widest_first:
        offsets = [position, position + tensor.nbytes]
        position += tensor.nbytes
        header[key] = {"dtype": CODES[tensor.dtype], "shape": list(tensor.shape), "data_offsets": offsets}
    text = json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    if len(text) > LONGEST_HEADER:
        raise ValueError(f"the keys need a header of {len(text)} bytes, too long for this format; use .pt")

    def writer(write: Write) -> None:
        write(len(text).to_bytes(8, "little") + text)
        for key, tensor in widest_first:
            if key in origins:
                portable, name = origins[key]
                tensor = portable.parts()[name]
            write(row_major_bytes(tensor))

    return writer
