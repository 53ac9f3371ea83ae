from typing import Any, TypedDict, final, type_check_only

import numpy as np

@final
class dtype:
    """The type of a tensor's elements, such as `tinytensor.float32`.

    >>> tt.tensor([1, 2]).dtype, tt.tensor([1.0, 2]).dtype
    (tinytensor.int64, tinytensor.float32)
    """
    @property
    def __numpy_dtype__(self) -> np.dtype[Any]: ...
    @property
    def itemsize(self) -> int:
        """The size of one element in bytes.

        >>> tt.bfloat16.itemsize
        2
        """
    @property
    def is_floating_point(self) -> bool:
        """Whether this is a real floating-point type.

        >>> tt.float16.is_floating_point, tt.complex64.is_floating_point
        (True, False)
        """
    @property
    def is_complex(self) -> bool:
        """Whether this is a complex type.

        >>> tt.complex64.is_complex, tt.float32.is_complex
        (True, False)
        """
    @property
    def is_signed(self) -> bool:
        """Whether the type holds negative values.

        >>> tt.int8.is_signed, tt.uint8.is_signed
        (True, False)
        """
    def to_real(self) -> dtype:
        """The type of a complex type's parts; any other type itself.

        >>> tt.complex64.to_real()
        tinytensor.float32
        """
    def to_complex(self) -> dtype:
        """The narrowest complex type that holds this floating-point or complex type.

        >>> tt.float64.to_complex()
        tinytensor.complex128
        """

BY_NAME: dict[str, dtype]

def get_default_dtype() -> dtype: ...
def set_default_dtype(d: dtype, /) -> None: ...

@type_check_only
class Facts(TypedDict):
    name: str
    legacy: str
    safetensors: str
    in_numpy: bool
    storage_only: bool
    fraction_bits: int
    bias: int
    largest: float

def facts_of(given: dtype) -> Facts: ...
