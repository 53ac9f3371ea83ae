"""What a tensor, a pair of operands or the library can say about itself."""

from cpython.number cimport PyIndex_Check
from libc.stdint cimport uintptr_t

from tinytensor._core cimport base
from tinytensor._core.base cimport data_of
from tinytensor._core.dtype cimport dtype_of
from tinytensor._core.promotion cimport PYTHON_NUMBER, WITH_DIMS, ZERO_DIM, number_code, promote, promote_ranked
from tinytensor._core.shape cimport as_tuple
from tinytensor._engine.arguments cimport read_int, read_wrapped_dim, wants_row_major
from tinytensor._engine.scalars cimport Scalar, read_scalar
from tinytensor._kernels.elements cimport NO_CODE, is_complex_code, is_float_code, item_size
from tinytensor._kernels.pool cimport set_thread_count, thread_count


def size(TensorBase self not None, dim=None, *, axis=None):
    """The shape, or the size of one dim."""
    if dim is None and axis is None:
        return shape_of(self)
    cdef int at = read_wrapped_dim(self, dim, axis, None, "size")
    return self.sizes[at]


def stride(TensorBase self not None, dim=None, *, axis=None):
    """How many elements apart neighbours lie in the storage: for every dim, or for one."""
    if dim is None and axis is None:
        return as_tuple(self.strides, self.rank)
    cdef int at = read_wrapped_dim(self, dim, axis, None, "stride")
    return self.strides[at]


def dim(TensorBase self not None):
    """The number of dims."""
    return self.rank


def numel(TensorBase input not None):
    """The number of elements."""
    return input.count


def element_size(TensorBase self not None):
    """The size of one element in bytes."""
    return item_size(self.code)


def storage_offset(TensorBase self not None):
    """Where the first element lies in the storage, counted in elements."""
    return self.offset


def untyped_storage(TensorBase self not None):
    """The storage, which views share."""
    return self.storage


def data_ptr(TensorBase self not None):
    """The address of the first element; 0 if there is none."""
    return <uintptr_t>data_of(self) if self.count else 0


def is_contiguous(TensorBase self not None, *, memory_format=None):
    """Whether the elements lie row-major and without gaps."""
    wants_row_major(memory_format, True)
    return <bint>self.row_major


def is_floating_point(TensorBase input not None):
    """Whether the dtype is a real floating-point one."""
    return is_float_code(input.code)


def is_complex(TensorBase input not None):
    """Whether the dtype is a complex one."""
    return is_complex_code(input.code)


def is_tensor(obj, /):
    """Whether `obj` is a tinytensor Tensor."""
    return base.is_tensor(obj)


def result_type(tensor, other):
    """The dtype of an arithmetic result of two tensors or numbers."""
    cdef int[3] by_rank = [NO_CODE, NO_CODE, NO_CODE]
    cdef int rank, code
    cdef Scalar scalar
    for operand in (tensor, other):
        if base.is_tensor(operand):
            rank, code = WITH_DIMS if (<TensorBase>operand).rank else ZERO_DIM, (<TensorBase>operand).code
        else:
            read_scalar(operand, &scalar, "result_type", "an operand that is no Tensor")
            rank, code = PYTHON_NUMBER, number_code(scalar.code)
        by_rank[rank] = code if by_rank[rank] == NO_CODE else promote(by_rank[rank], code)
    if by_rank[ZERO_DIM] == by_rank[PYTHON_NUMBER] == NO_CODE:
        return dtype_of(by_rank[WITH_DIMS])
    return dtype_of(promote_ranked(by_rank[WITH_DIMS], promote_ranked(by_rank[ZERO_DIM], by_rank[PYTHON_NUMBER])))


def get_num_threads():
    """How many threads a large operation may use, the calling one included."""
    return thread_count()


def set_num_threads(num, /):
    """Let large operations use up to `num` threads, and 256 at most. Results do not depend on it."""
    cdef Py_ssize_t count = read_int(num, "set_num_threads", "num") if PyIndex_Check(num) else 0
    if count < 1:
        raise RuntimeError(f"set_num_threads: expected a positive int, got {num!r}")
    set_thread_count(count)
