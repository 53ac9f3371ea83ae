"""Check the arguments of `save` and `load`, and pick the format: by the name to save, and by the content to load.

A format's module is imported when it is first needed, so only NumPy's formats import NumPy.
"""

import errno
import io
import os
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from typing import Any

from tinytensor._core.device import is_meta_device
from tinytensor._core.forks import fork_guard
from tinytensor._interop.openblas import load_numpy
from tinytensor._serialization.errors import CallerError, LoadError, callers_error, is_callers
from tinytensor._serialization.pytorch import LEGACY_MAGIC
from tinytensor._serialization.reading import Options, Source
from tinytensor._serialization.replacing import UNFINISHED, write_file, write_file_object
from tinytensor._serialization.streams import Writer, can_seek, seekable

HEAD_BYTES = 512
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
    UNFINISHED: "a save to it is under way, or was interrupted",
    rb"version https://git-lfs": "it is a Git LFS pointer, not the data; fetch that with `git lfs pull`",
    rb"(?i)[\xef\xbb\xbf\s]*<(!doctype|html|head|body|\?xml)": "it is an HTML or XML page, likely of a failed download",
    rb"\x1f\x8b\x08": "it is compressed with gzip; pass gzip.open(path)",
    rb".{257}ustar": "it is a tar archive; unpack it or, if PyTorch 0.1 wrote it, have PyTorch save it anew",
    rb"\x80[\x02-\x05](?!\x8a|\x95.{8}\x8a)": "it is a plain pickle, without the magic number that torch.save writes",
}
SUFFIXES = {".npy": "npy", ".npz": "zip", ".safetensors": "safetensors"}


def save(obj: object, f: Any, pickle_module: Any, protocol: int | None, zipped: bool) -> None:
    name = name_of(f, "save", "write")
    try:
        writer = writer_for(obj, suffix_of(name), pickle_module, protocol, zipped)
    except (TypeError, ValueError) as error:
        if type(error) not in (TypeError, ValueError) or is_callers(error):
            raise
        raise type(error)(f"save: {label(f, name)}: {error}").with_traceback(error.__traceback__) from None
    if is_path(f):
        write_file(os.fsdecode(f), writer)
    else:
        write_file_object(f, writer)


def writer_for(obj: object, suffix: str, pickle_module: Any, protocol: int | None, zipped: bool) -> Writer:
    """Whatever can be wrong with `obj` is found now, before any file is touched."""
    if pickle_module is not None and not hasattr(pickle_module, "Pickler"):
        raise TypeError(f"pickle_module must be a module like pickle, not {type(pickle_module).__name__}")
    if suffix in (".npy", ".npz"):
        load_numpy()
        with fork_guard:
            from tinytensor._serialization.numpy_files import Encoder, npy_writer, npz_writer

        encoder = Encoder(pickle_module, protocol)
        return npy_writer(obj, encoder) if suffix == ".npy" else npz_writer(obj, encoder)
    if suffix == ".safetensors":
        with fork_guard:
            from tinytensor._serialization.safetensors_files import safetensors_writer

        return safetensors_writer(obj)
    with fork_guard:
        from tinytensor._serialization.pytorch.saving import legacy_writer, zip_writer

    return zip_writer(obj, pickle_module, protocol) if zipped else legacy_writer(obj, pickle_module, protocol)


def check_location(map_location: Any) -> None:
    if not isinstance(map_location, Mapping) and not callable(map_location):
        is_meta_device(map_location)  # it refuses any device that is not available


def load(f: Any, options: Options) -> Any:
    check_location(options.map_location)
    return read_file("load", f, options, read_whole if is_path(f) else read_source)


def unsafe_globals(f: Any, options: Options) -> list[str]:
    with fork_guard:
        from tinytensor._serialization.archives import Archive
        from tinytensor._serialization.pytorch.loading import ZipReader

    def survey(source: Source) -> list[str]:
        archive = Archive(source)
        if (folder := archive.folder_of("data.pkl")) is None:
            raise LoadError("it is not in PyTorch's zip format")
        return ZipReader(archive, folder).unsafe_globals()

    names: list[str] = read_file("get_unsafe_globals_in_checkpoint", f, options, survey)
    return names


def read_file(op: str, f: Any, options: Options, read: Callable[[Source], Any]) -> Any:
    """What `read` makes of the file. Any error is taken for damage, unless it is the system's or the caller's own."""
    name, handled = name_of(f, op, "read"), sys.exception()
    with ExitStack() as stack:
        file = stack.enter_context(open(f, "rb")) if is_path(f) else f
        on_disk: tuple[int, int] | None
        if is_path(f) and can_seek(file):
            on_disk = file.fileno(), 0
        else:
            file, on_disk = stack.enter_context(seekable(file))
        try:
            with closing(Source(file, name, options, on_disk)) as source:
                return read(source)
        except Exception as error:  # damage makes zipfile, zlib and NumPy's parser raise a dozen different types
            if (original := callers_error(error, handled)) is None:
                if isinstance(error, MemoryError) or is_from_the_system(error):
                    raise
                raise LoadError(f"{op}: {label(f, name)}: {str(error) or 'the file is truncated'}") from error
    raise original


def is_from_the_system(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno not in (None, errno.EINVAL)  # that one is from a bad seek


def read_whole(source: Source, is_shard: bool = False) -> Any:
    """Given a path, the caller could not come back for further saves in the file."""
    contents = read_source(source, is_shard)
    rest = source.file.read(HEAD_BYTES)
    if re.match(SIGNATURES["npy"] + b"|" + SIGNATURES["legacy"], rest, re.DOTALL):
        raise LoadError("it holds several saves in a row; open it, and call load on the file object once for each")
    return contents


def read_shard(path: str, options: Options) -> Any:
    try:
        return read_file("load", path, options, lambda source: read_whole(source, is_shard=True))
    except Exception as error:  # it names the shard, and is not the fault of the index
        raise CallerError(error) from None


def read_source(source: Source, is_shard: bool = False) -> Any:
    match identify(source):
        case "npy":
            load_numpy()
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

            return read_index(source, lambda path: read_shard(path, source.options))
    raise LoadError("it is truncated, damaged, or none of PyTorch's, NumPy's and safetensors' formats")


def read_archive(source: Source) -> Any:
    with fork_guard:
        from tinytensor._serialization.archives import Archive

    archive = Archive(source)
    if not source.options.weights_only and archive.folder_of("constants.pkl") is not None:
        with fork_guard:
            from tinytensor._graph.script.api import read

        contents: Any = read(archive)
    elif (folder := archive.folder_of("data.pkl")) is not None:
        with fork_guard:
            from tinytensor._serialization.pytorch.loading import ZipReader

        with closing(ZipReader(archive, folder)) as reader:
            contents = reader.read()
    else:
        load_numpy()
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
