"""The dtypes, an object for each row of `_kernels/dtypes.h`, and which of them is the default."""

cimport cython

from tinytensor._core.annotations cimport DType
from tinytensor._core.free_threading cimport make_immortal
from tinytensor._core.naming cimport publish
from tinytensor._kernels.elements cimport (
    BOOL, COMPLEX64, COMPLEX128, DTYPES, FLOAT16, FLOAT32, FLOAT64, INT64, TypeFacts, is_complex_type, is_float_type,
    is_integral_type, is_storage_only, item_size, real_type,
)

from tinytensor._core import device
from tinytensor._core.forks import fork_guard

cdef dict PYTHON_TYPES = {bool: BOOL, int: INT64, float: FLOAT64, complex: COMPLEX128}


@cython.final
@cython.binding(False)
@cython.embedsignature(True)
@cython.embedsignature.format("clinic")
cdef class dtype:
    """The type of a tensor's elements, such as `tinytensor.float32`.

    >>> tt.tensor([1, 2]).dtype, tt.tensor([1.0, 2]).dtype
    (tinytensor.int64, tinytensor.float32)
    """

    def __cinit__(self):
        if by_typenum[TYPE_COUNT - 1] != NULL:
            raise TypeError("dtypes cannot be created; use one such as tinytensor.float32")

    def __repr__(self):
        return f"{device.package}.{self.name}"

    def __reduce__(self):
        return self.name

    @property
    def __module__(self):
        return "tinytensor"  # where pickle looks the name up

    @property
    def __numpy_dtype__(self):
        """pandas computes `series + tensor` on its ndarray, gets a tensor, and passes that one's dtype to NumPy."""
        with fork_guard:
            import numpy
        return numpy.dtype(self.name)

    @property
    def itemsize(self):
        """The size of one element in bytes.

        >>> tt.bfloat16.itemsize
        2
        """
        return item_size(self.typenum)

    @property
    def is_floating_point(self):
        """Whether this is a real floating-point type.

        >>> tt.float16.is_floating_point, tt.complex64.is_floating_point
        (True, False)
        """
        return is_float_type(self.typenum)

    @property
    def is_complex(self):
        """Whether this is a complex type.

        >>> tt.complex64.is_complex, tt.float32.is_complex
        (True, False)
        """
        return is_complex_type(self.typenum)

    @property
    def is_signed(self):
        """Whether the type holds negative values.

        >>> tt.int8.is_signed, tt.uint8.is_signed
        (True, False)
        """
        return DTYPES[self.typenum].is_signed != 0

    def to_real(self):
        """The type of a complex type's parts; any other type itself.

        >>> tt.complex64.to_real()
        tinytensor.float32
        """
        return dtype_of(real_type(self.typenum))

    def to_complex(self):
        """The narrowest complex type that holds this floating-point or complex type.

        >>> tt.float64.to_complex()
        tinytensor.complex128
        """
        if is_integral_type(self.typenum) or is_storage_only(self.typenum):
            raise RuntimeError(f"{self.name} has no complex counterpart")
        if self.typenum == FLOAT16:
            raise NotImplementedError("the complex counterpart of float16 is complex32, which is absent")
        return dtype_of(COMPLEX128 if real_type(self.typenum) == FLOAT64 else COMPLEX64)


cdef dict create_all():
    cdef dict created = {}
    cdef dtype one
    cdef int typenum
    for typenum in range(TYPE_COUNT):
        one = dtype()
        one.typenum, one.name = typenum, DTYPES[typenum].name.decode()
        created[one.name] = one
        by_typenum[one.typenum] = <PyObject*>one
        make_immortal(one)
    return created


cdef int default_complex() noexcept:
    return COMPLEX128 if default_float == FLOAT64 else COMPLEX64


cdef int type_for_python_type(object cls) except -2:
    if type(cls) is type and cls in PYTHON_TYPES:
        return PYTHON_TYPES[cls]
    raise TypeError(f"expected a dtype such as tinytensor.float32, got {cls!r}")


cdef str type_name(int typenum):
    return (<dtype>by_typenum[typenum]).name


def facts_of(dtype given not None) -> dict:
    """Its row of the table, for code in Python."""
    cdef const TypeFacts* row = &DTYPES[given.typenum]
    return {
        "name": given.name, "legacy": row.legacy.decode(), "safetensors": row.safetensors.decode(),
        "in_numpy": row.buffer[0] != 0, "storage_only": is_storage_only(given.typenum),
        "fraction_bits": row.fraction_bits, "bias": row.bias, "largest": row.largest,
    }


def get_default_dtype() -> dtype:
    """The dtype that Python floats and the factory functions get unless told otherwise.

    >>> tt.get_default_dtype()
    tinytensor.float32
    """
    return dtype_of(default_float)


def set_default_dtype(d: DType, /) -> None:
    """Make the floating-point dtype `d` the default.

    >>> tt.set_default_dtype(tt.float64)
    >>> tt.tensor(1.5).dtype
    tinytensor.float64
    >>> tt.set_default_dtype(tt.float32)
    """
    global default_float
    if type(d) is not dtype or not is_float_type((<dtype>d).typenum) or is_storage_only((<dtype>d).typenum):
        raise TypeError(f"set_default_dtype: expected a floating-point dtype of 16 bits or more, got {d!r}")
    default_float = (<dtype>d).typenum


publish(dtype, "tinytensor.dtype")
cdef dict owned = create_all()  # `by_typenum` borrows from this
BY_NAME = dict(owned)
default_float = FLOAT32
