"""`save` and `load`. Their work is in `_serialization`, which is slow to import, and so waits for its first use."""

from __future__ import annotations

from tinytensor._core.device import CPU
from tinytensor._core.forks import fork_guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from os import PathLike
    from typing import Any, TypeAlias

    from _typeshed import SupportsRead, SupportsWrite

    from tinytensor._core.storage import UntypedStorage
    from tinytensor._types import Device

    _Path: TypeAlias = str | bytes | PathLike[str] | PathLike[bytes]
    _MapLocation: TypeAlias = Device | Mapping[str, Device] | Callable[[UntypedStorage, str], UntypedStorage | None]


def save(
    obj: object,
    f: _Path | SupportsWrite[bytes] | None = None,
    pickle_module: Any = None,
    pickle_protocol: int | None = 2,
    _use_new_zipfile_serialization: bool = True,
    *,
    path: _Path | SupportsWrite[bytes] | None = None,
) -> None:
    """Write `obj` to a path or a binary file object, which is given as `f` or as `path`.

    A name that ends in `.npy` holds one tensor, and `.npz` or `.safetensors` a tensor or a dict of them. Any other
    gets PyTorch's zip format, which holds whatever can be pickled. A save that fails raises, and leaves an old file
    whole wherever that can be replaced by a rename. `_use_new_zipfile_serialization` changes nothing.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     tt.save({"epoch": 3, "ids": tt.arange(3)}, f"{folder}/batch.pt")
    ...     tt.load(f"{folder}/batch.pt")
    {'epoch': 3, 'ids': tensor([0, 1, 2])}
    """
    with fork_guard:
        from tinytensor._serialization import formats

    formats.save(obj, the_file("save", f, path), pickle_module, pickle_protocol)


def load(
    f: _Path | SupportsRead[bytes] | None = None,
    map_location: _MapLocation | None = None,
    pickle_module: Any = None,
    *,
    mmap: bool | None = False,
    weights_only: bool | None = True,
    encoding: str = "utf-8",
    errors: str = "strict",
    fix_imports: bool = True,
    path: _Path | SupportsRead[bytes] | None = None,
) -> Any:
    """The contents of a path or a binary file object, which is given as `f` or as `path`.

    It may be one of PyTorch's files, `.npy`, `.npz`, `.safetensors`, or the `.index.json` of a sharded checkpoint.
    Tensors come to the CPU, wherever they were saved from. One of a dtype that tinytensor lacks is left out, with a
    warning. `mmap=True` leaves the data on the file's own pages: copy-on-write for PyTorch's files, and read-only for
    the others.

    A PyTorch file may hold only tensors and plain containers. `weights_only=False` lets it run any code, through
    `pickle_module` if that is given, so pass it only for a file that you trust. `encoding`, `errors` and `fix_imports`
    are pickle's, for files from Python 2.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     tt.save(tt.eye(2), f"{folder}/eye.npy")
    ...     print(tt.load(f"{folder}/eye.npy", mmap=True)[1])
    tensor([0., 1.])
    """
    with fork_guard:
        from tinytensor._serialization import formats, reading

    restricted = weights_only is None or bool(weights_only)
    pickle_arguments = {"encoding": encoding, "errors": errors, "fix_imports": fix_imports}
    options = reading.Options(map_location, bool(mmap), restricted, pickle_module, pickle_arguments)
    with CPU:
        return formats.load(the_file("load", f, path), options)


def the_file(op: str, f: object, path: object) -> object:
    if (f is None) == (path is None):
        raise TypeError(f"{op}: expected a path or a file object, as either `f` or `path`")
    return path if f is None else f
