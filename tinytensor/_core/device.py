"""Where and how data is kept. There is one place, the CPU, and one layout to compute in, strided."""

from __future__ import annotations

from tinytensor._core.forks import fork_guard
from tinytensor._core.modes import open_modes, push_mode, remove_mode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

# A program may name any of these. Putting data there is what gets refused.
_DEVICE_TYPES = ("cpu", "cuda", "hip", "hpu", "meta", "mps", "mtia", "xla", "xpu")

package = "tinytensor"  # what the reprs of constants begin with


class device:
    """A device such as `device("cpu")`. A tensor is on the CPU, or on "meta", where it has no values.

    In a `with` block, it is this thread's default for new tensors.

    >>> tt.device("cuda:1")
    device(type='cuda', index=1)
    """

    __module__ = "tinytensor"
    __slots__ = ("_index", "_type")
    _index: int | None
    _type: str

    def __new__(cls, type: str | device, index: int | None = None) -> device:  # `__init__` could be called again
        if not isinstance(type, str | device):
            error = RuntimeError if isinstance(type, int) else TypeError
            raise error(f"expected a device such as 'cpu', got {type!r}; tinytensor runs on the CPU only")
        name, colon, number = str(type).partition(":")
        if name not in _DEVICE_TYPES or (colon and (index is not None or not number.isdecimal())):
            raise RuntimeError(f"expected a device such as 'cpu', got {type!r}")
        if index is not None:
            with fork_guard:
                import operator
            if (index := operator.index(index)) < 0:
                raise RuntimeError(f"a device index cannot be negative; got {index}")
        self = super().__new__(cls)
        self._type = name
        self._index = int(number) if colon else index
        return self

    @property
    def type(self) -> str:
        """The kind of device, such as "cpu".

        >>> tt.device("cuda:1").type
        'cuda'
        """
        return self._type

    @property
    def index(self) -> int | None:
        """Which device of its kind, if one was named.

        >>> tt.device("cuda:1").index, tt.device("cpu").index
        (1, None)
        """
        return self._index

    def __str__(self) -> str:
        return self._type if self._index is None else f"{self._type}:{self._index}"

    def __repr__(self) -> str:
        index = "" if self._index is None else f", index={self._index}"
        return f"device(type={self._type!r}{index})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, device) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return device, (str(self),)

    def __enter__(self) -> Self:
        push_mode(_DefaultDevice(self, is_lasting=False))
        return self

    def __exit__(self, *exception: object) -> None:
        for mode in reversed(_device_modes()):
            if not mode.is_lasting:
                return remove_mode(mode)


class _DefaultDevice:
    """The mode that gives a device to the factories that are called without one."""

    def __init__(self, given: device, is_lasting: bool) -> None:
        self.device, self.is_lasting = given, is_lasting
        self._is_passive = not is_meta_device(given)

    def __torch_function__(self, func: Any, types: object, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        declaration = getattr(func, "_declaration", None)
        if declaration and declaration.default_device and declaration.device_among(args, kwargs) is None:
            args, kwargs = args[: declaration.device_position], kwargs | {"device": self.device}
        return func(*args, **kwargs)


class _Constant:
    """A value that is known by its name in the package."""

    __slots__ = ("_name",)

    _name: str

    def __new__(cls, *args: object, **keywords: object) -> Self:
        raise TypeError(f"a {cls.__name__} cannot be created; use one of the package's")

    @classmethod
    def _create(cls, name: str) -> Self:
        constant = object.__new__(cls)
        constant._name = name
        return constant

    def __repr__(self) -> str:
        return f"{package}.{self._name}"

    def __reduce__(self) -> str:
        return self._name


class layout(_Constant):
    """How elements are addressed. Arithmetic needs `strided`. The sparse layouts only hold values.

    >>> isinstance(tt.strided, tt.layout)
    True
    """

    __module__ = "tinytensor"
    __slots__ = ()


class memory_format(_Constant):
    """The stride order of a copy: `contiguous_format` for row-major, `preserve_format` for the source's.

    `channels_last` and `channels_last_3d` put dim 1 of a batch of images or volumes innermost.

    >>> x = tt.zeros(2, 3).T
    >>> x.clone(memory_format=tt.contiguous_format).stride(), x.clone().stride()
    ((2, 1), (1, 3))
    """

    __module__ = "tinytensor"
    __slots__ = ()


CPU = device("cpu")
META = device("meta")
strided = layout._create("strided")
sparse_coo, sparse_csr, sparse_csc, sparse_bsr, sparse_bsc = (
    layout._create(f"sparse_{kind}") for kind in ("coo", "csr", "csc", "bsr", "bsc")
)
contiguous_format = memory_format._create("contiguous_format")
preserve_format = memory_format._create("preserve_format")
channels_last = memory_format._create("channels_last")
channels_last_3d = memory_format._create("channels_last_3d")


def _device_modes() -> list[_DefaultDevice]:
    return [mode for mode in open_modes() if isinstance(mode, _DefaultDevice)]


def default_device() -> device:
    return modes[-1].device if (modes := _device_modes()) else CPU


def set_lasting_default(given: str | device | None) -> None:
    """For this thread, beneath any `with` block."""
    fresh = None if given is None else _DefaultDevice(device(given), is_lasting=True)
    for mode in _device_modes():
        if mode.is_lasting:
            remove_mode(mode)
    if fresh:
        push_mode(fresh, outermost=True)


def is_meta_device(given: Any) -> bool:
    """It refuses any device but that and the CPU."""
    kind = "cpu" if given is None else device(given).type
    if kind not in ("cpu", "meta"):
        raise RuntimeError(f"device '{given}' is not available: tinytensor runs on the CPU only")
    return kind == "meta"


def check_device(given: object) -> None:
    if is_meta_device(given):
        raise RuntimeError("this cannot be on the meta device; make it on the CPU")
