"""`.npy` and `.npz`. NumPy writes the arrays and parses their headers."""

import io
import struct
import zipfile
from typing import IO, Any

from numpy.lib import format as npy

from tinytensor._serialization.reading import CHUNK_BYTES, Contents, Source
from tinytensor._tensor import Tensor

# The comment of the member that was saved from a tensor, not a dict. Stored files depend on it for good.
LONE_TENSOR = b"tinytensor: one tensor"

# Version 3 differs from 2 only in the encoding of records' field names, and records are refused anyway.
HEADER_READERS = {
    (1, 0): npy.read_array_header_1_0, (2, 0): npy.read_array_header_2_0, (3, 0): npy.read_array_header_2_0,
}

LOCAL_HEADER = struct.Struct("<26xHH")  # a zip member's; it ends with the lengths of the name and the extra fields
EXTRA_FIELD = struct.Struct("<HH")  # an id and a length
ZIP64_FIELD_BYTES = 20
PADDING_ID = 0x7474  # readers skip a field that they do not know
LONGEST_NAME = 0xFFFF
END_RECORD = struct.Struct("<4s6xH10x")  # an archive's: a signature, and how many members there are
LONGEST_HEADER = 10_000  # NumPy's own limit, which it applies only after reading
PLAUSIBLE_RATIO = 100  # a member that claims to be more times as long as its whole archive is measured first


def read_header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, Any]:
    version = npy.read_magic(stream)
    if version not in HEADER_READERS:
        raise ValueError(f"its .npy version, {version}, is unknown")
    prefix = stream.read(2 if version == (1, 0) else 4)
    length = int.from_bytes(prefix, "little")
    if length > LONGEST_HEADER:
        raise ValueError(f"its header claims to be {length} bytes long")
    return HEADER_READERS[version](io.BytesIO(prefix + stream.read(length)))


def read_array(source: Source, stream: IO[bytes], length: int, start: int | None) -> Tensor:
    """The `.npy` data in a stream of `length` bytes, which lies at `start` in the file unless it is compressed."""
    shape, fortran_order, dtype = read_header(stream)
    header_bytes = stream.tell()
    offset = None if start is None else start + header_bytes
    tensor = source.tensor(stream, dtype, shape[::-1] if fortran_order else shape, length - header_bytes, offset)
    if surplus := length - header_bytes - tensor.nbytes:
        if stream is source.file:  # `numpy.save` may have put further arrays in one open file
            stream.seek(header_bytes + tensor.nbytes)
        if stream is not source.file or stream.read(len(npy.MAGIC_PREFIX)) != npy.MAGIC_PREFIX:
            raise ValueError(f"it is truncated or damaged: its header does not account for its last {surplus} bytes")
    return tensor.permute(tuple(reversed(range(len(shape))))) if fortran_order else tensor


def read_npy(source: Source) -> Tensor:
    return read_array(source, source.file, source.size, 0)


def read_npz(source: Source) -> Contents:
    try:
        archive = zipfile.ZipFile(source.file)
    except zipfile.BadZipFile as error:
        raise ValueError(f"it is truncated, damaged or no zip archive ({error})") from None
    with archive:
        check_member_count(source, archive)
        members = [member for member in archive.infolist() if not member.is_dir()]
        tensors = {member.filename.removesuffix(".npy"): read_member(source, archive, member) for member in members}
    return tensors.popitem()[1] if [member.comment for member in members] == [LONE_TENSOR] else tensors


def check_member_count(source: Source, archive: zipfile.ZipFile) -> None:
    """A damaged length in the directory can hide the later members, and zipfile does not notice."""
    source.file.seek(source.size - len(archive.comment) - END_RECORD.size)
    signature, count = END_RECORD.unpack(source.file.read(END_RECORD.size))
    if signature == b"PK\5\6" and count not in (len(archive.infolist()) & 0xFFFF, 0xFFFF):
        raise ValueError(f"it is damaged: {len(archive.infolist())} of its {count} members can be found")


def credible_length(source: Source, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> int:
    """A length that is safe to allocate."""
    if member.file_size <= PLAUSIBLE_RATIO * source.size:
        return member.file_size
    with archive.open(member) as stream:
        return sum(map(len, iter(lambda: stream.read(CHUNK_BYTES), b"")))


def read_member(source: Source, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Tensor:
    length = credible_length(source, archive, member)
    with archive.open(member) as stream:
        start = None
        if member.compress_type == zipfile.ZIP_STORED:
            source.file.seek(member.header_offset)
            name_and_extra_bytes = sum(LOCAL_HEADER.unpack(source.file.read(LOCAL_HEADER.size)))
            start = source.file.tell() + name_and_extra_bytes
        try:
            return read_array(source, stream, length, start)
        except ValueError as error:
            raise ValueError(f"member {member.filename!r}: {error}") from None


def write_array(stream: IO[bytes], tensor: Tensor) -> None:
    npy.write_array(stream, tensor.contiguous().numpy(), allow_pickle=False)


def write_npy(contents: Contents, path: str) -> None:
    if isinstance(contents, dict):
        raise TypeError("a .npy file holds one tensor; use .npz or .safetensors for a dict")
    with open(path, "wb") as file:
        write_array(file, contents)


def write_npz(contents: Contents, path: str) -> None:
    """Unlike `numpy.savez`, this takes any key, and aligns the data so that it can be mapped."""
    tensors, comment = ({"arr_0": contents}, LONE_TENSOR) if isinstance(contents, Tensor) else (contents, b"")
    with open(path, "wb") as file, zipfile.ZipFile(file, "w") as archive:
        for key, tensor in tensors.items():
            member = aligned_member(key, file.tell())
            member.comment = comment
            with archive.open(member, "w", force_zip64=True) as stream:
                write_array(stream, tensor)


def aligned_member(key: str, position: int) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(key + ".npy")
    name_bytes = len(member.filename.encode())
    if member.filename != key + ".npy" or name_bytes > LONGEST_NAME:
        raise ValueError(f"the key {key[:80]!r} is too long for a zip archive, or holds a NUL; use .safetensors")
    padding = -(position + LOCAL_HEADER.size + name_bytes + EXTRA_FIELD.size + ZIP64_FIELD_BYTES) % npy.ARRAY_ALIGN
    member.extra = EXTRA_FIELD.pack(PADDING_ID, padding) + bytes(padding)
    return member
