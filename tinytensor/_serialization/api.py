"""`save`, `load` and the safe globals. The formats are slow to import, and so wait for their first use."""

from __future__ import annotations

import os

from tinytensor._core.device import CPU
from tinytensor._core.forks import fork_guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any, TypeAlias

    from _typeshed import SupportsRead, SupportsWrite

    from tinytensor._core.storage import UntypedStorage
    from tinytensor._types import Device

    _Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
    _MapLocation: TypeAlias = Device | Mapping[str, Device] | Callable[[UntypedStorage, str], UntypedStorage | None]
    _SafeGlobal: TypeAlias = Callable[..., Any] | tuple[Callable[..., Any], str]

FORCE_ON, FORCE_OFF = "TORCH_FORCE_WEIGHTS_ONLY_LOAD", "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"

marked_safe: set[_SafeGlobal] = set()


def save(
    obj: object,
    f: _Path | SupportsWrite[bytes],
    pickle_module: Any = None,
    pickle_protocol: int | None = 2,
    _use_new_zipfile_serialization: bool = True,
) -> None:
    """Write `obj` to a path or a binary file object.

    A name that ends in `.npy` holds one tensor, and `.npz` or `.safetensors` a tensor or a dict of them. Any other
    gets PyTorch's zip format, which holds whatever can be pickled, or its legacy one with
    `_use_new_zipfile_serialization=False`. What the format cannot hold is refused. A save that fails raises, and leaves
    the old file, or one that `load` refuses.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     tt.save({"epoch": 3, "ids": tt.arange(3)}, f"{folder}/batch.pt")
    ...     tt.load(f"{folder}/batch.pt")
    {'epoch': 3, 'ids': tensor([0, 1, 2])}
    """
    with fork_guard:
        from tinytensor._serialization import formats

    formats.save(obj, f, pickle_module, pickle_protocol, _use_new_zipfile_serialization)


def load(
    f: _Path | SupportsRead[bytes],
    map_location: _MapLocation | None = None,
    pickle_module: Any = None,
    *,
    mmap: bool | None = False,
    weights_only: bool | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    fix_imports: bool = True,
) -> Any:
    """The contents of a path or a binary file object. What cannot be kept is refused, never left out.

    It may be one of PyTorch's files, `.npy`, `.npz`, `.safetensors`, or the `.index.json` of a sharded checkpoint.
    Tensors come to the CPU, wherever they were saved from; `map_location="meta"` gives their shapes without reading
    their data. Text, dates and records come as NumPy's arrays. `mmap=True` leaves the data on the file's own pages:
    copy-on-write for PyTorch's files, and read-only for the others.

    A file may hold only tensors, plain containers and what `serialization.add_safe_globals` allows.
    `weights_only=False`, or a `pickle_module`, lets it run any code, so pass those only for a file that you trust.
    `encoding`, `errors` and `fix_imports` are pickle's, for files from Python 2.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     tt.save(tt.eye(2), f"{folder}/eye.npy")
    ...     print(tt.load(f"{folder}/eye.npy", mmap=True)[1])
    tensor([0., 1.])
    """
    with fork_guard:
        from tinytensor._serialization import formats, reading

    restricted = is_restricted(weights_only, pickle_module)
    options = reading.Options(
        get_safe_globals(), map_location, bool(mmap), restricted, pickle_module, encoding, errors, bool(fix_imports)
    )
    with CPU:
        return formats.load(f, options)


def is_restricted(weights_only: bool | None, pickle_module: Any) -> bool:
    """One variable overrides the caller's `weights_only`; the other changes only its default."""
    on, off = (os.environ.get(name, "").lower() in ("1", "y", "yes", "true") for name in (FORCE_ON, FORCE_OFF))
    if on and off:
        raise RuntimeError(f"load: {FORCE_ON} and {FORCE_OFF} contradict each other; unset one")
    if on or weights_only:
        if pickle_module is not None:
            raise RuntimeError(f"load: a pickle_module can run any code, which {FORCE_ON if on else 'weights_only'} "
                               "forbids")
        return True
    if off and weights_only is None:
        with fork_guard:
            import warnings

        warnings.warn(f"load: {FORCE_OFF} is set, so the file may run any code", stacklevel=3)
        return False
    return weights_only is None and pickle_module is None


def add_safe_globals(safe_globals: Iterable[_SafeGlobal]) -> None:
    """Let any file build these classes and call these functions, with arguments of its own choice.

    A file knows each by its module and qualified name. To give another name, pass a pair of the object and that name.

    >>> from fractions import Fraction
    >>> tt.serialization.add_safe_globals([(Fraction, "old_package.Fraction")])
    >>> tt.serialization.get_safe_globals()
    [(<class 'fractions.Fraction'>, 'old_package.Fraction')]
    >>> tt.serialization.clear_safe_globals()
    """
    entries = list(safe_globals)
    for entry in entries:
        if isinstance(entry, tuple) and len(entry) != 2:
            raise ValueError(f"add_safe_globals: expected a pair of an object and its name, not {len(entry)} items")
        if isinstance(entry, tuple) and not isinstance(entry[1], str):
            raise TypeError(f"add_safe_globals: a name must be a str, not {type(entry[1]).__name__}")
    marked_safe.update(set(entries))


def get_safe_globals() -> list[_SafeGlobal]:
    """What has been added to the safe globals, in no order.

    >>> tt.serialization.get_safe_globals()
    []
    """
    return list(marked_safe.copy())


def clear_safe_globals() -> None:
    """Forget all that has been added to the safe globals.

    >>> tt.serialization.add_safe_globals([range])
    >>> tt.serialization.clear_safe_globals()
    >>> tt.serialization.get_safe_globals()
    []
    """
    marked_safe.clear()


class safe_globals:
    """Adds safe globals, for all threads, and removes them at the end of the block, even those that were there before.

    >>> import io
    >>> tt.save(range(3), file := io.BytesIO())
    >>> with tt.serialization.safe_globals([range]):
    ...     tt.load(io.BytesIO(file.getvalue()))
    range(0, 3)
    """

    def __init__(self, safe_globals: Iterable[_SafeGlobal]) -> None:
        self.safe_globals = list(safe_globals)

    def __enter__(self) -> None:
        add_safe_globals(self.safe_globals)

    def __exit__(self, *exception: object) -> None:
        marked_safe.difference_update(self.safe_globals)


def get_unsafe_globals_in_checkpoint(f: _Path | SupportsRead[bytes]) -> list[str]:
    """The names in a file of PyTorch's zip format that `load` would refuse. Nothing in the file is imported or run.

    >>> import io
    >>> tt.save([range(3), tt.ones(1)], file := io.BytesIO())
    >>> tt.serialization.get_unsafe_globals_in_checkpoint(io.BytesIO(file.getvalue()))
    ['builtins.range']
    """
    with fork_guard:
        from tinytensor._serialization import formats, reading

    return formats.unsafe_globals(f, reading.Options(get_safe_globals()))
