"""The inspection API."""

import tinytensor as tt
from tinytensor._core.device import CPU
from tinytensor._core.dtype import BY_NAME
from tinytensor.array_api._arguments import Device, DType, check_device, picklable
from tinytensor.array_api._dtypes import isdtype

_STANDARD_DTYPES = {name: dtype for name, dtype in BY_NAME.items() if not dtype.is_floating_point or dtype.itemsize > 2}


@picklable
class Info:
    """What this namespace supports."""

    def capabilities(self) -> dict[str, bool | int]:
        """The optional behaviours, and the most dims that a tensor can have.

        >>> xp.__array_namespace_info__().capabilities()["max dimensions"]
        64
        """
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 64}

    def default_device(self) -> tt.device:
        """The CPU.

        >>> xp.__array_namespace_info__().default_device()
        device(type='cpu')
        """
        return CPU

    def default_dtypes(self, *, device: Device = None) -> dict[str, DType]:
        """The dtype that each kind of number gets. The floating ones follow `tinytensor.set_default_dtype`.

        >>> xp.__array_namespace_info__().default_dtypes()["real floating"]
        tinytensor.float32
        """
        check_device(device)
        real = tt.get_default_dtype()
        pair = tt.promote_types(real, tt.complex64)
        return {"real floating": real, "complex floating": pair, "integral": tt.int64, "indexing": tt.int64}

    def devices(self) -> tuple[tt.device, ...]:
        """The CPU alone.

        >>> xp.__array_namespace_info__().devices()
        (device(type='cpu'),)
        """
        return (CPU,)

    def dtypes(self, *, device: Device = None, kind: str | tuple[str, ...] | None = None) -> dict[str, DType]:
        """The standard's dtypes by name: all of them, or those of a `kind`.

        >>> list(xp.__array_namespace_info__().dtypes(kind="real floating"))
        ['float32', 'float64']
        """
        check_device(device)
        return {name: dtype for name, dtype in _STANDARD_DTYPES.items() if kind is None or isdtype(dtype, kind)}


def __array_namespace_info__() -> Info:
    """An object that tells the capabilities, devices and dtypes.

    >>> xp.__array_namespace_info__().capabilities()["boolean indexing"]
    True
    """
    return Info()
