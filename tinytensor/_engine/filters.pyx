"""The filters of a convolution, packed once."""

cimport cython

from tinytensor._core.tensor cimport Tensor, is_tensor, shallow_copy
from tinytensor._engine.arguments cimport read_int

from math import prod


@cython.final
@cython.binding(False)
cdef class PackedFilters:
    """PackedFilters(weight, format=None)

    An immutable copy of a weight of shape (out, in / groups, *kernel), in float32, bfloat16 or float16. The format is:

    - the name of the weight's dtype, or None: lossless.
    - "int8": a scale for each filter. They are not rotated, as windows that overlap share the codes of their pixels.
    """

    def __cinit__(self, weight, format=None):
        cdef Tensor values
        if type(weight) is PackedMatrix:  # from `from_portable`, which gives the shape for the format
            self.matrix, self.shape = weight, checked_shape(format)
            if weight.shape != (self.shape[0], prod(self.shape[1:])) or self.matrix.packed.factors != NULL:
                raise ValueError(f"{weight} does not hold filters of shape {self.shape}")
            return
        if not is_tensor(weight):
            raise TypeError(f"the weight must be a tensor; got {type(weight).__name__}")
        values = shallow_copy(weight)
        self.shape = checked_shape(values.shape)
        self.matrix = PackedMatrix(values.movedim(1, -1).flatten(1), matrix_format(format), small_pairs=True)

    @property
    def format(self):
        return "int8" if self.matrix.format == "qint8" else self.matrix.format

    @property
    def dtype(self):
        """Of the values that `unpack` gives."""
        return self.matrix.dtype

    @property
    def nbytes(self):
        return self.matrix.nbytes

    def __repr__(self):
        return f"PackedFilters(shape={self.shape}, format={self.format!r}, dtype={self.dtype})"

    def unpack(self):
        """The values that convolutions use, as a new channels-last tensor."""
        outputs, inputs, *kernel = self.shape
        return self.matrix.unpack().view(outputs, *kernel, inputs).movedim(-1, 1)

    def portable(self):
        """A dict of new tensors that hold it exactly, alike on every CPU. `docs/architecture.md` has their layout."""
        return self.matrix.portable()

    @staticmethod
    def from_portable(parts, format, shape, dtype=None):
        """The filters of this format and shape whose `portable()` is `parts`. The dtype is float32 unless given."""
        shape = checked_shape(shape)
        matrix = PackedMatrix.from_portable(parts, matrix_format(format), (shape[0], prod(shape[1:])), dtype)
        return PackedFilters(matrix, shape)


cdef tuple checked_shape(object given):
    cdef tuple shape = tuple([read_int(size, "a size") for size in given])
    if not 3 <= len(shape) <= 5 or min(shape) < 1:
        raise ValueError(f"filters must have 3 to 5 dims, and not be empty; got shape {shape}")
    return shape


cdef object matrix_format(object format):
    if format is not None and format not in ("float32", "bfloat16", "float16", "int8"):
        raise ValueError(f"the format must be the name of the weight's dtype, or 'int8'; got {format!r}")
    return "qint8" if format == "int8" else format
