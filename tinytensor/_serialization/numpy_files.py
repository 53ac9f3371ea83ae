"""`.npy` and `.npz`. NumPy writes the headers, and reads the dtypes in them."""

import ast
import io
import math
import re
from typing import IO, Any
from zipfile import ZipInfo

import numpy as np
from numpy.lib import format as npy

from tinytensor._core.dtype import BY_NAME, facts_of
from tinytensor._serialization.archives import LONGEST_NAME, Archive, skip_rest, write_archive
from tinytensor._serialization.flat import Contents, row_major_bytes, snapshot
from tinytensor._serialization.reading import LoadError, Source
from tinytensor._serialization.streams import Write, Writer
from tinytensor._tensor import Tensor

# The comment of the member that was saved from a tensor, not a dict. Stored files depend on it for good.
LONE_TENSOR = b"tinytensor: one tensor"

ENCODINGS = {(1, 0): "latin1", (2, 0): "latin1", (3, 0): "utf-8"}  # of the header, by version
LONGEST_HEADER = 10_000  # NumPy's own limit, which it applies only after reading
DIVIDED_UNIT = r"(?:[Mm]8|64)\[[^]]*/"  # as in "M8[s/0]", which makes NumPy divide by zero; it writes no such unit
DESCRIPTIONS = {dtype: np.dtype(name).str for name, dtype in BY_NAME.items() if facts_of(dtype)["in_numpy"]}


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

    def tensor(self, source: Source, stream: IO[bytes], start: int | None) -> Tensor:
        """The data that comes next in the stream, which lies at `start` in the file unless it is compressed."""
        offset = None if start is None else start + self.data_start
        shape = self.shape[::-1] if self.fortran_order else self.shape
        tensor = source.tensor(stream, BY_NAME[self.dtype.name], shape, offset, not self.dtype.isnative)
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
            return shape, fortran_order, npy.descr_to_dtype(description)
    raise LoadError("it is damaged: its header lacks a valid shape, order or dtype")


def read_npy(source: Source) -> Tensor:
    """Whatever follows the data is ignored: padding, or further arrays that were saved to one open file."""
    header = Header(source.file, source.size)
    if header.dtype.name not in BY_NAME:
        kind = "an object array" if header.dtype.hasobject else f"an array of {header.dtype}"
        raise LoadError(f"it holds only {kind}; expected bool or numbers of a dtype that tensors have")
    tensor = header.tensor(source, source.file, 0)
    source.file.seek(header.data_end)
    return tensor


def read_npz(archive: Archive) -> Contents:
    tensors = {}
    for name, member in archive.members.items():
        try:
            tensor = read_member(archive, member)
        except ValueError as error:
            raise LoadError(f"member {name!r}: {error}") from None
        if tensor is not None:
            tensors[name.removesuffix(".npy")] = tensor
    is_lone = [member.comment for member in archive.members.values()] == [LONE_TENSOR]
    return tensors.popitem()[1] if is_lone and tensors else tensors


def read_member(archive: Archive, member: ZipInfo) -> Tensor | None:
    start = archive.offset(member)
    with archive.open(member) as stream:
        header = Header(stream, member.file_size)
        if surplus := member.file_size - header.data_end:
            raise LoadError(f"it is truncated or damaged: its header does not account for its last {surplus} bytes")
        if header.dtype.name in BY_NAME:
            return header.tensor(archive.source, stream, start)
        skip_rest(stream)  # the checksum tells a dtype that we lack from a damaged one
    archive.source.left_out[repr(member.filename.removesuffix(".npy"))] = str(header.dtype)
    return None


def npy_parts(tensor: Tensor) -> tuple[bytes, memoryview]:
    """NumPy's own `write_array` goes through `tofile`, which drops the error of its last write."""
    header = io.BytesIO()
    fields = {"descr": DESCRIPTIONS[tensor.dtype], "fortran_order": False, "shape": tuple(tensor.shape)}
    npy.write_array_header_1_0(header, fields)
    return header.getvalue(), row_major_bytes(tensor)


def npy_writer(obj: object) -> Writer:
    tensor = snapshot(obj, "bfloat16", ".safetensors")
    if isinstance(tensor, dict):
        raise TypeError("a .npy file holds one tensor; use .npz or .safetensors for a dict")

    def writer(write: Write) -> None:
        for part in npy_parts(tensor):
            write(part)

    return writer


def npz_writer(obj: object) -> Writer:
    """Unlike `numpy.savez`, this takes any key, and aligns the data so that it can be mapped."""
    contents = snapshot(obj, "bfloat16", ".safetensors")
    tensors, comment = ({"arr_0": contents}, LONE_TENSOR) if isinstance(contents, Tensor) else (contents, b"")
    for key in tensors:
        if "\0" in key or len(f"{key}.npy".encode()) > LONGEST_NAME:
            raise ValueError(f"the key {key[:80]!r} is too long for a zip archive, or holds a NUL; use .safetensors")
    return lambda write: write_archive(
        write, ((f"{key}.npy", npy_parts(tensor)) for key, tensor in tensors.items()), comment
    )
