"""Where and how data is kept. There is one place, the CPU, and one layout, strided."""

from __future__ import annotations

from _thread import get_ident

from tinytensor._core.forks import fork_guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

# A program may name any of these. Putting data there is what gets refused.
_DEVICE_TYPES = ("cpu", "cuda", "hip", "hpu", "meta", "mps", "mtia", "xla", "xpu")

# The thread, depth and device of each open `with device(...)`. While there is one, the call context diverts all calls.
CONTEXTS: list[tuple[int, int, device]] = []
package = "tinytensor"  # what the reprs of constants begin with


class MetaRequest(RuntimeError):
    """The call context catches this, and makes a meta tensor if the call is one that can."""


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
        if self._type != "meta":
            check_device(self)
        if self._type == "meta" or _own_contexts():
            CONTEXTS.append((get_ident(), len(_own_contexts()), self))
        return self

    def __exit__(self, *exception: object) -> None:
        for context in _own_contexts()[-1:]:
            CONTEXTS.remove(context)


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
    """How elements are addressed. The only layout is `tinytensor.strided`.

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
strided = layout._create("strided")
contiguous_format = memory_format._create("contiguous_format")
preserve_format = memory_format._create("preserve_format")
channels_last = memory_format._create("channels_last")
channels_last_3d = memory_format._create("channels_last_3d")


def _own_contexts() -> list[tuple[int, int, device]]:
    return [context for context in CONTEXTS.copy() if context[0] == get_ident()]


def default_device() -> device:
    return own[-1][2] if (own := _own_contexts()) else CPU


def check_device(given: object) -> None:
    kind = "cpu" if given is None else device(given).type  # type: ignore[arg-type]  # device() checks the type
    if kind == "meta":
        raise MetaRequest("device 'meta' is only for tensors, and for modules of them")
    if kind != "cpu":
        raise RuntimeError(f"device '{given}' is not available: tinytensor runs on the CPU only")
