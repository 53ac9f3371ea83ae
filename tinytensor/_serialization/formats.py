"""Check the arguments of `save` and `load`, and pick the format: by the name to save, and by the content to load.

A format's module is imported when it is first needed, so only NumPy's formats import NumPy.
"""

import errno
import io
import os
import re
import warnings
from collections.abc import Mapping
from contextlib import ExitStack, closing
from typing import Any

from tinytensor._core.device import check_device
from tinytensor._core.forks import fork_guard
from tinytensor._serialization.reading import CallerError, LoadError, Options, Source
from tinytensor._serialization.replacing import write_file
from tinytensor._serialization.streams import Writer, can_seek, seekable, write_to

HEAD_BYTES = 512
LEGACY_MAGIC = 0x1950A86A20F9469CFC6C
# Patterns for the first bytes. The length of a safetensors header can look like any signature, so that comes first.
SIGNATURES = {
    "safetensors": rb".{4}\0{4}\s*\{",
    "npy": rb"\x93NUMPY",
    "zip": rb"PK(\x03\x04|\x05\x06)",
    "legacy": rb"\x80.(\x95.{8})?\x8a\n%b|L%dL" % (re.escape(LEGACY_MAGIC.to_bytes(10, "little")), LEGACY_MAGIC),
    "index": rb"[\xef\xbb\xbf\xfe\xff\0\s]*\{[\0\s]*[\"}]",
}
# What turns up in place of a checkpoint.
MISTAKES = {
    rb"\Z": "it is empty, so it was truncated or never written",
    rb"version https://git-lfs": "it is a Git LFS pointer, not the data; fetch that with `git lfs pull`",
    rb"(?i)[\xef\xbb\xbf\s]*<(!doctype|html|head|body|\?xml)": "it is an HTML or XML page, likely of a failed download",
    rb"\x1f\x8b\x08": "it is compressed with gzip; pass gzip.open(path)",
    rb".{257}ustar": "it is a tar archive; unpack it or, if PyTorch 0.1 wrote it, have PyTorch save it anew",
    rb"\x80[\x02-\x05](?!\x8a|\x95.{8}\x8a)": "it is a plain pickle, without the magic number that torch.save writes",
}
SUFFIXES = {".npy": "npy", ".npz": "zip", ".safetensors": "safetensors"}


def save(obj: object, f: Any, pickle_module: Any, protocol: int | None) -> None:
    name = name_of(f, "save", "write")
    try:
        writer = writer_for(obj, suffix_of(name), pickle_module, protocol)
    except (TypeError, ValueError) as error:
        if type(error) not in (TypeError, ValueError):  # from an object's own code
            raise
        raise type(error)(f"save: {label(f, name)}: {error}").with_traceback(error.__traceback__) from None
    if is_path(f):
        write_file(os.fsdecode(f), writer)
    else:
        write_to(f, writer)


def writer_for(obj: object, suffix: str, pickle_module: Any, protocol: int | None) -> Writer:
    """Whatever can be wrong with `obj` is found now, before any file is touched."""
    if suffix in (".npy", ".npz"):
        with fork_guard:
            from tinytensor._serialization.numpy_files import npy_writer, npz_writer

        return npy_writer(obj) if suffix == ".npy" else npz_writer(obj)
    if suffix == ".safetensors":
        with fork_guard:
            from tinytensor._serialization.safetensors_files import safetensors_writer

        return safetensors_writer(obj)
    with fork_guard:
        from tinytensor._serialization.pytorch.saving import pytorch_writer

    return pytorch_writer(obj, pickle_module, protocol)


def load(f: Any, options: Options) -> Any:
    name = name_of(f, "load", "read")
    if not isinstance(options.map_location, Mapping) and not callable(options.map_location):
        check_device(options.map_location)
    try:
        contents, left_out = read_file(f, name, options)
    except CallerError as carrier:
        error = carrier.args[0]
    else:
        if left_out:
            listed = ", ".join(f"{key} ({dtype})" for key, dtype in left_out.items())
            warnings.warn(f"load: {label(f, name)}: left out for a dtype that tinytensor lacks: {listed}", stacklevel=3)
        return contents
    raise error


def read_file(f: Any, name: str | None, options: Options, is_shard: bool = False) -> tuple[Any, dict[str, str]]:
    """The contents, and what was left out of them."""
    with ExitStack() as stack:
        file = stack.enter_context(open(f, "rb")) if is_path(f) else f
        on_disk: tuple[int, int] | None
        if is_path(f) and can_seek(file):
            on_disk = file.fileno(), 0
        else:
            file, on_disk = stack.enter_context(seekable(file))
        try:
            with closing(Source(file, name, options, on_disk)) as source:
                return read_source(source, is_shard), source.left_out
        except (MemoryError, CallerError):
            raise
        except Exception as error:  # damage makes zipfile, zlib and NumPy's parser raise a dozen different types
            if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):  # that one is from a bad seek
                raise
            if isinstance(error, LoadError) and str(error).startswith("load: "):  # a shard's, which names that
                raise
            raise LoadError(f"load: {label(f, name)}: {str(error) or 'the file is truncated'}") from error


def read_source(source: Source, is_shard: bool) -> Any:
    match identify(source):
        case "npy":
            with fork_guard:
                from tinytensor._serialization.numpy_files import read_npy

            return read_npy(source)
        case "safetensors":
            with fork_guard:
                from tinytensor._serialization.safetensors_files import read

            return read(source)
        case "zip":
            return read_archive(source)
        case "legacy":
            with fork_guard:
                from tinytensor._serialization.pytorch.loading import LegacyReader

            with closing(LegacyReader(source)) as reader:
                return reader.read()
        case "index" if not is_shard:
            with fork_guard:
                from tinytensor._serialization.shards import read_index

            return read_index(source, lambda path: read_file(path, path, source.options, True))
    raise LoadError("it is truncated, damaged, or none of PyTorch's, NumPy's and safetensors' formats")


def read_archive(source: Source) -> Any:
    with fork_guard:
        from tinytensor._serialization.archives import Archive

    archive = Archive(source)
    folders = [name.partition("/")[0] for name in archive.members if name.partition("/")[2] == "data.pkl"]
    if folders:
        with fork_guard:
            from tinytensor._serialization.pytorch.loading import ZipReader

        with closing(ZipReader(archive, folders[0])) as reader:
            contents = reader.read()
    else:
        with fork_guard:
            from tinytensor._serialization.numpy_files import read_npz

        contents = read_npz(archive)
    source.file.seek(source.size)
    return contents


def identify(source: Source) -> str | None:
    head = source.file.read(HEAD_BYTES)
    source.file.seek(0)
    for name, pattern in SIGNATURES.items():
        if re.match(pattern, head, re.DOTALL):
            return name
    for pattern, problem in MISTAKES.items():
        if re.match(pattern, head, re.DOTALL):
            raise LoadError(problem)
    return SUFFIXES.get(suffix_of(source.name))  # its reader can say best what is wrong


def is_path(f: object) -> bool:
    return isinstance(f, str | bytes | os.PathLike)


def name_of(f: Any, op: str, method: str) -> str | None:
    """The path, also of a file object that has one."""
    if is_path(f):
        return os.fsdecode(f)
    if isinstance(f, io.TextIOBase):
        raise TypeError(f"{op}: the file must be open in binary mode")
    if not callable(getattr(f, method, None)):
        raise TypeError(f"{op}: expected a path or a file object with {method}(), not {type(f).__name__}")
    name: Any = getattr(f, "name", None)
    return os.fsdecode(name) if is_path(name) else None


def suffix_of(name: str | None) -> str:
    return "." + name.rpartition(".")[2].lower() if name and "." in name else ""


def label(f: object, name: str | None) -> str:
    return repr(name) if name else f"a {type(f).__name__}"
