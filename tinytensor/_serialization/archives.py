"""Zip archives whose members can be mapped: the container of `.npz` and of PyTorch's format."""

import encodings.cp437  # noqa: F401 (zipfile would import it later, when a fork may come)
import struct
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from typing import IO, Any

from tinytensor._core.forks import fork_guard
from tinytensor._serialization.errors import LoadError
from tinytensor._serialization.reading import Source
from tinytensor._serialization.streams import CHUNK_BYTES, Write

# From "version needed" to the lengths of the name and the extra fields. Both headers of a member have these.
COMMON_FIELDS = struct.Struct("<5H3I2H")
LOCAL_HEADER = struct.Struct("<4s10xI8x2H")  # what is read of it: the signature, the checksum and those two lengths
EXTRA_FIELD = struct.Struct("<2H")  # an id and a length
END_RECORD = struct.Struct("<4s4x2H2I2x")
ZIP64_END_RECORD = struct.Struct("<4sQ2H8x4Q")
ZIP64_LOCATOR = struct.Struct("<4s4xQI")
MEMBER_SIGNATURE, END_SIGNATURE = b"PK\3\4", b"PK\5\6"

ALIGNMENT = 64
ZIP64_ID, PADDING_ID = 1, 0x7474  # readers skip a field that they do not know
IN_ZIP64 = 0xFFFFFFFF  # stands for a number that a zip64 field holds
ZIP64_FROM = 1 << 31  # some readers take the plain fields for signed
LONGEST_NAME = LONGEST_COMMENT = MOST_MEMBERS = 0xFFFF
UTF8_FLAG, EARLIEST_DATE, ON_UNIX, FILE_MODE = 0x800, 0x21, 3 << 8, 0o100644 << 16
PLAUSIBLE_RATIO = 100  # a member that claims to be more times as long as its compressed bytes is measured first
MOST_LZMA_BYTES = 80 << 20  # its strongest preset has a dictionary of 64 MiB


class ZipFile(zipfile.ZipFile):
    """It owns no file. A finalizer in Python would swallow the error of a signal handler that ran within it."""

    __del__: Any = tuple  # does nothing, in C


class Archive:
    """An archive to read, with a directory that fits its file."""

    def __init__(self, source: Source) -> None:
        self.source = source
        try:
            self.zip = ZipFile(source.file)
        except zipfile.BadZipFile as error:
            raise LoadError(f"it is truncated, damaged or no zip archive ({error})") from None
        listed = self.zip.infolist()
        self.members: dict[str, zipfile.ZipInfo] = {}
        for member in listed:
            if "\\" in member.orig_filename:  # on Windows, zipfile has made it a slash
                member.filename = member.orig_filename
            if member.filename.endswith("/") and not member.file_size:  # a folder
                continue
            if self.members.setdefault(member.filename, member).CRC != member.CRC:
                raise LoadError(f"it has two members called {member.filename!r}")
        source.file.seek(source.size - len(self.zip.comment) - END_RECORD.size)
        signature, _, count, _, _ = END_RECORD.unpack(source.file.read(END_RECORD.size))
        # A damaged length in the directory can hide the later members, and zipfile does not notice.
        if signature == END_SIGNATURE and count not in (len(listed) & MOST_MEMBERS, MOST_MEMBERS):
            raise LoadError(f"it is damaged: {len(listed)} of its {count} members can be found")
        if sum(member.compress_size for member in listed) > source.size:
            raise LoadError("it is truncated or damaged: its members claim more bytes than it has")
        source.file.seek(0)
        if source.file.read(4) == MEMBER_SIGNATURE and all(member.header_offset for member in listed):
            raise LoadError("it is damaged, or holds several zip archives in a row, and only the last can be found")

    def folder_of(self, name: str) -> str | None:
        """The first folder at the top that holds a member of this name."""
        return next((path.partition("/")[0] for path in self.members if path.partition("/")[2] == name), None)

    def offset(self, member: zipfile.ZipInfo) -> int | None:
        """Where the member's bytes lie in the file, which is left there. None if they are compressed."""
        if member.compress_type != zipfile.ZIP_STORED or member.flag_bits & 1:  # zipfile refuses encrypted ones
            return None
        if member.file_size != member.compress_size:
            raise LoadError(f"it is damaged: its directory is wrong about {member.filename!r}")
        return self.seek_data(member)

    def seek_data(self, member: zipfile.ZipInfo) -> int:
        file = self.source.file
        file.seek(member.header_offset)
        signature, checksum, name_bytes, extra_bytes = LOCAL_HEADER.unpack(file.read(LOCAL_HEADER.size))
        # Another checksum shows new data under an old directory. A writer that cannot seek leaves this one 0.
        if signature != MEMBER_SIGNATURE or checksum not in (0, member.CRC):
            raise LoadError(f"it is damaged: its directory is wrong about {member.filename!r}")
        return file.seek(member.header_offset + LOCAL_HEADER.size + name_bytes + extra_bytes)

    def open(self, member: zipfile.ZipInfo) -> IO[bytes]:
        """A stream that verifies the checksum. The member's `file_size` is safe to allocate afterwards."""
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            self.check_expansion(member)
        if member.file_size > max(PLAUSIBLE_RATIO * member.compress_size, CHUNK_BYTES):
            with self.zip.open(member) as stream:
                if skip_rest(stream) != member.file_size:
                    raise LoadError(f"it is truncated: {member.filename!r} claims {member.file_size} bytes")
        return self.zip.open(member)

    def check_expansion(self, member: zipfile.ZipInfo) -> None:
        """With any method but deflate, zipfile unpacks all that it has read at once, however much that makes."""
        self.seek_data(member)
        unpacker, packed = unpacker_for(member.compress_type, self.source.file.read(member.compress_size))
        length = len(unpacker.decompress(packed, CHUNK_BYTES))
        while not (unpacker.eof or unpacker.needs_input):
            if length > member.file_size:
                raise LoadError(f"it is damaged: {member.filename!r} is longer than its {member.file_size} bytes")
            length += len(unpacker.decompress(b"", CHUNK_BYTES))


def unpacker_for(method: int, packed: bytes) -> tuple[Any, bytes]:
    """A decompressor, and a member's bytes as that takes them. Python may have been built without either."""
    with fork_guard:
        if method == zipfile.ZIP_BZIP2:
            import bz2

            return bz2.BZ2Decompressor(), packed
        if method == zipfile.ZIP_LZMA:
            import lzma

            settings, unknown_length = packed[4:9], b"\xff" * 8
            return lzma.LZMADecompressor(lzma.FORMAT_ALONE, MOST_LZMA_BYTES), settings + unknown_length + packed[9:]
    raise LoadError(f"it is damaged, or compressed by method {method}, which is none of deflate, bzip2 and LZMA")


def skip_rest(stream: IO[bytes]) -> int:
    return sum(map(len, iter(lambda: stream.read(CHUNK_BYTES), b"")))


def write_archive(
    write: Write, members: Iterable[tuple[str, Sequence[bytes | memoryview]]], comment: bytes = b""
) -> None:
    """Store each member's parts, aligned. Unlike zipfile, this never goes back in the file.

    `comment` is spread over the comments of as many members as it takes.
    """
    directory, position = [], 0
    for text, parts in members:
        name, size, checksum = text.encode(), sum(map(len, parts)), 0
        for part in parts:
            checksum = zlib.crc32(part, checksum)
        large = size >= ZIP64_FROM
        extra = zip64_field(size, size) if large else b""
        padding = -(position + LOCAL_HEADER.size + len(name) + len(extra) + EXTRA_FIELD.size) % ALIGNMENT
        extra += EXTRA_FIELD.pack(PADDING_ID, padding) + bytes(padding)
        header = MEMBER_SIGNATURE + common_fields(name, extra, size, checksum, large) + name + extra
        for part in header, *parts:
            write(part)

        large = max(size, position) >= ZIP64_FROM
        extra = zip64_field(size, size, position) if large else b""
        piece, comment = comment[:LONGEST_COMMENT], comment[LONGEST_COMMENT:]
        directory.append(
            struct.pack("<4sH", b"PK\1\2", ON_UNIX | 45)
            + common_fields(name, extra, size, checksum, large)
            + struct.pack("<H4x2I", len(piece), FILE_MODE, IN_ZIP64 if large else position)
            + name + extra + piece
        )
        position += len(header) + size
    write(b"".join(directory) + end_records(len(directory), sum(map(len, directory)), position))


def common_fields(name: bytes, extra: bytes, size: int, checksum: int, large: bool) -> bytes:
    version, size = (45, IN_ZIP64) if large else (20, size)
    return COMMON_FIELDS.pack(
        version, UTF8_FLAG, zipfile.ZIP_STORED, 0, EARLIEST_DATE, checksum, size, size, len(name), len(extra)
    )


def zip64_field(*numbers: int) -> bytes:
    return EXTRA_FIELD.pack(ZIP64_ID, 8 * len(numbers)) + struct.pack(f"<{len(numbers)}Q", *numbers)


def end_records(count: int, length: int, start: int) -> bytes:
    """For a directory of `count` members, which is `length` bytes long and lies at `start`."""
    if count < MOST_MEMBERS and start + length < ZIP64_FROM:
        return END_RECORD.pack(END_SIGNATURE, count, count, length, start)
    return (
        ZIP64_END_RECORD.pack(b"PK\6\6", ZIP64_END_RECORD.size - 12, ON_UNIX | 45, 45, count, count, length, start)
        + ZIP64_LOCATOR.pack(b"PK\6\7", start + length, 1)
        + END_RECORD.pack(END_SIGNATURE, MOST_MEMBERS, MOST_MEMBERS, IN_ZIP64, IN_ZIP64)
    )
