"""`.npy` and `.npz`. NumPy writes the headers, and reads the dtypes in them."""

import ast
import io
import json
import math
import pickle
import re
from collections.abc import Sequence
from typing import IO, Any
from zipfile import ZipInfo

import numpy as np
from numpy.lib import format as npy

from tinytensor._core.dtype import BY_NAME, facts_of
from tinytensor._serialization.archives import LONGEST_COMMENT, LONGEST_NAME, Archive, write_archive
from tinytensor._serialization.errors import LoadError
from tinytensor._serialization.flat import attributes_of, row_major_bytes, snapshot, values_of, with_attributes
from tinytensor._serialization.reading import Source
from tinytensor._serialization.streams import Write, Writer
from tinytensor._tensor import Tensor

# What the members' comments say, when joined. Stored files depend on these for good.
LONE_TENSOR = b"tinytensor: one tensor"  # it was saved from that, not from a dict
ATTRIBUTES = b"tinytensor: attributes "  # those of the dict follow, in JSON

ENCODINGS = {(1, 0): "latin1", (2, 0): "latin1", (3, 0): "utf-8"}  # of the header, by version
LONGEST_HEADER = 10_000  # NumPy's own limit, which it applies only after reading
DIVIDED_UNIT = r"(?:[Mm]8|64)\[[^]]*/"  # as in "M8[s/0]", which makes NumPy divide by zero; it writes no such unit
DESCRIPTIONS = {dtype: np.dtype(name).str for name, dtype in BY_NAME.items() if facts_of(dtype)["in_numpy"]}
DTYPES = {description[1:]: dtype for dtype, description in DESCRIPTIONS.items()}  # without the byte order


class Header:
    """Reads the header at the start of a stream that is `length` bytes long."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]

    def __init__(self, stream: IO[bytes], length: int) -> None:
        version = npy.read_magic(stream)
        if version not in ENCODINGS:
            raise LoadError(f"its .npy version, {version}, is unknown")
        text_bytes = int.from_bytes(stream.read(2 if version == (1, 0) else 4), "little")
        if text_bytes > LONGEST_HEADER:
            raise LoadError(f"its header claims to be {text_bytes} bytes long")
        if len(text := stream.read(text_bytes)) < text_bytes:
            raise LoadError("it is truncated: its header ends early")
        self.shape, self.fortran_order, self.dtype = parse_header(text.decode(ENCODINGS[version]))
        if min(self.shape, default=0) < 0:
            raise LoadError("its header has a negative size")
        self.data_start = stream.tell()
        available = length - self.data_start
        # Objects are stored as a pickle, of any length.
        nbytes = available if self.dtype.hasobject else math.prod(self.shape) * self.dtype.itemsize
        if nbytes > available:
            raise LoadError(f"it is truncated: its header claims {nbytes} bytes of data, and {available} follow")
        self.data_end = self.data_start + nbytes

    def contents(self, source: Source, stream: IO[bytes], start: int | None) -> Any:
        """The data that comes next in the stream, which lies at `start` in the file unless it is compressed."""
        offset = None if start is None else start + self.data_start
        if self.dtype.str[1:] in DTYPES:
            return self.tensor(source, stream, offset)
        if not self.dtype.hasobject:
            return self.array(source, stream, offset)
        if source.options.weights_only:
            raise LoadError(
                "it is an object array, which is stored as a pickle. If you trust the file to run any code, pass "
                "weights_only=False"
            )
        return source.unpickle_trusted(stream)

    def array(self, source: Source, stream: IO[bytes], offset: int | None) -> np.ndarray[Any, Any]:
        data = memoryview(source.storage(stream, self.data_end - self.data_start, self.dtype.alignment, offset))
        array = np.ndarray(self.shape, self.dtype, data, order="F" if self.fortran_order else "C")
        if source.options.mmap:
            array.flags.writeable = False
        return array

    def tensor(self, source: Source, stream: IO[bytes], offset: int | None) -> Tensor:
        shape = self.shape[::-1] if self.fortran_order else self.shape
        tensor = source.tensor(stream, DTYPES[self.dtype.str[1:]], shape, offset, not self.dtype.isnative)
        return tensor.permute(tuple(reversed(range(len(shape))))) if self.fortran_order else tensor


def parse_header(text: str) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    try:
        fields = ast.literal_eval(re.sub(r"(?<=\d)L(?=[,)])", "", text))  # Python 2 wrote sizes such as 3L
    except (SyntaxError, ValueError, MemoryError):  # the last is how Python's parser says "nested too deeply"
        raise LoadError("it is truncated or damaged: its header cannot be parsed") from None
    match fields:
        case {"shape": tuple(shape), "fortran_order": bool(fortran_order), "descr": description, **others} if (
            not others and all(type(size) is int for size in shape) and not re.search(DIVIDED_UNIT, repr(description))
        ):
            dtype = npy.descr_to_dtype(description)
            if not dtype.shape:  # an array's dtype never has one
                return shape, fortran_order, dtype
    raise LoadError("it is damaged: its header lacks a valid shape, order or dtype")


def read_npy(source: Source) -> Any:
    """The file is left at the end of the data. Padding may follow, or further arrays."""
    header = Header(source.file, source.size)
    contents = header.contents(source, source.file, 0)
    if not header.dtype.hasobject:
        source.file.seek(header.data_end)
    return contents


def read_npz(archive: Archive) -> Any:
    contents = {}
    for name, member in archive.members.items():
        key = name.removesuffix(".npy")
        if key in contents:
            raise LoadError(f"it has two members for the key {key!r}")
        try:
            contents[key] = read_member(archive, member)
        except ValueError as error:
            raise LoadError(f"member {name!r}: {error}") from None
    if lacks_arrays(contents):
        raise LoadError("it is a zip archive that holds neither PyTorch's data.pkl nor any of NumPy's arrays")
    comment = b"".join(member.comment for member in archive.members.values())
    if comment == LONE_TENSOR and len(contents) == 1:
        return contents.popitem()[1]
    if comment.startswith(ATTRIBUTES):
        return with_attributes(contents, json.loads(comment.removeprefix(ATTRIBUTES)))
    return contents


def lacks_arrays(contents: dict[str, Any]) -> bool:
    return set(map(type, contents.values())) == {bytes}


def read_member(archive: Archive, member: ZipInfo) -> Any:
    """As in NumPy, one that is no array comes as its bytes."""
    start = archive.offset(member)
    with archive.open(member) as stream:
        if not member.filename.endswith(".npy"):
            if (magic := stream.read(len(npy.MAGIC_PREFIX))) != npy.MAGIC_PREFIX:
                return magic + stream.read()
            stream.seek(0)
        header = Header(stream, member.file_size)
        if surplus := member.file_size - header.data_end:
            raise LoadError(f"it is truncated or damaged: its header does not account for its last {surplus} bytes")
        return header.contents(archive.source, stream, start)


class Encoder:
    """Checks what is to be saved. A tensor is laid out only when it is written, and an ndarray at once."""

    def __init__(self, pickle_module: Any, protocol: int | None) -> None:
        self.pickle_module, self.protocol = pickle_module or pickle, protocol

    def storable(self, value: Any, label: str) -> Tensor | memoryview:
        if isinstance(value, np.ndarray):
            return self.encode(value, label)
        return values_of(value, label, DESCRIPTIONS, ".safetensors")

    def encode(self, array: np.ndarray[Any, Any], label: str) -> memoryview:
        if type(array) not in (np.ndarray, np.memmap):
            raise TypeError(f"{label} is of the class {type(array).__name__}, which this format cannot hold; use .pt")
        file = io.BytesIO()
        if array.dtype.hasobject:
            npy.write_array_header_1_0(file, {"descr": "|O", "fortran_order": False, "shape": array.shape})
            self.pickle_module.dump(array, file, protocol=self.protocol)
            return file.getbuffer()
        if not array.dtype.metadata:
            npy.write_array(file, array, allow_pickle=False)
            length = file.tell()
            file.seek(0)
            if length - array.nbytes <= LONGEST_HEADER and Header(file, length).dtype == array.dtype:
                return file.getbuffer()
        raise TypeError(f"{label} has the dtype {array.dtype!s:.200}, which this format cannot hold whole; use .pt")


def parts_of(value: Tensor | memoryview | bytes) -> Sequence[bytes | memoryview]:
    """NumPy's `write_array` would copy a tensor, or go through `tofile`, which drops the error of its last write."""
    if not isinstance(value, Tensor):
        return [value]
    header = io.BytesIO()
    fields = {"descr": DESCRIPTIONS[value.dtype], "fortran_order": False, "shape": tuple(value.shape)}
    npy.write_array_header_1_0(header, fields)
    return header.getvalue(), row_major_bytes(value)


def npy_writer(obj: object, encoder: Encoder) -> Writer:
    value = snapshot(obj, encoder.storable)
    if isinstance(value, dict):
        raise TypeError("a .npy file holds one tensor; use .npz or .safetensors for a dict")

    def writer(write: Write) -> None:
        for part in parts_of(value):
            write(part)

    return writer


def npz_writer(obj: object, encoder: Encoder) -> Writer:
    """Unlike `numpy.savez`, this takes any key, and aligns the data so that it can be mapped."""
    contents = snapshot(obj, lambda value, label: value if type(value) is bytes else encoder.storable(value, label))
    comment = b""
    if not isinstance(contents, dict):
        contents, comment = {"arr_0": contents}, LONE_TENSOR
    elif attributes := attributes_of(obj):
        comment = ATTRIBUTES + json.dumps(attributes).encode()
        if len(comment) > LONGEST_COMMENT * len(contents):
            raise ValueError(f"this format has no room for the dict's {', '.join(attributes)}; use .safetensors")
    if lacks_arrays(contents):
        raise TypeError("this format holds bytes only beside an array; use .pt")
    members = {member_name(key, value): value for key, value in contents.items()}
    return lambda write: write_archive(write, ((name, parts_of(value)) for name, value in members.items()), comment)


def member_name(key: str, value: object) -> str:
    if "\0" in key or len(f"{key}.npy".encode()) > LONGEST_NAME:
        raise ValueError(f"the key {key[:80]!r} is too long for a zip archive, or holds a NUL; use .safetensors")
    if type(value) is not bytes:
        return f"{key}.npy"
    if key.endswith((".npy", "/", "/data.pkl")) or value.startswith(npy.MAGIC_PREFIX):
        raise ValueError(f"the bytes of {key!r} would load as something else, by that name or by their start; use .pt")
    return key
