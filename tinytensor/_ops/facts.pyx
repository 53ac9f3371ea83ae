"""What a tensor, a pair of operands or the library can say about itself."""

from cpython.number cimport PyIndex_Check
from libc.stdint cimport uintptr_t

from tinytensor._core cimport base
from tinytensor._core.base cimport data_of
from tinytensor._core.dtype cimport dtype_of
from tinytensor._core.shape cimport as_tuple
from tinytensor._engine.arguments cimport read_int, read_wrapped_dim, wants_row_major
from tinytensor._engine.elementwise cimport common_code
from tinytensor._kernels.elements cimport is_complex_code, is_float_code, item_size
from tinytensor._kernels.pool cimport set_thread_count, thread_count


def size(TensorBase self not None, dim=None, *, axis=None):
    """The shape, or the size of one dim.

    >>> x = tt.zeros(2, 3)
    >>> x.size(), x.size(-1)
    (tinytensor.Size([2, 3]), 3)
    """
    if dim is None and axis is None:
        return shape_of(self)
    cdef int at = read_wrapped_dim(self, dim, axis, None, "size")
    return self.sizes[at]


def stride(TensorBase self not None, dim=None, *, axis=None):
    """How many elements apart neighbours lie in the storage: for every dim, or for one.

    >>> x = tt.zeros(2, 3)
    >>> x.stride(), x.T.stride(), x.stride(0)
    ((3, 1), (1, 3), 3)
    """
    if dim is None and axis is None:
        return as_tuple(self.strides, self.rank)
    cdef int at = read_wrapped_dim(self, dim, axis, None, "stride")
    return self.strides[at]


def dim(TensorBase self not None):
    """The number of dims.

    >>> tt.zeros(2, 3).dim(), tt.tensor(5).dim()
    (2, 0)
    """
    return self.rank


def numel(TensorBase input not None):
    """The number of elements.

    >>> tt.numel(tt.zeros(2, 3))
    6
    """
    return input.count


def element_size(TensorBase self not None):
    """The size of one element in bytes.

    >>> tt.zeros(3, dtype=tt.int16).element_size()
    2
    """
    return item_size(self.code)


def storage_offset(TensorBase self not None):
    """Where the first element lies in the storage, counted in elements.

    >>> tt.zeros(2, 3)[1].storage_offset()
    3
    """
    return self.offset


def untyped_storage(TensorBase self not None):
    """The storage, which views share.

    >>> tt.zeros(10, dtype=tt.int16)[:2].untyped_storage().nbytes()
    20
    """
    return self.storage


def data_ptr(TensorBase self not None):
    """The address of the first element; 0 if there is none.

    >>> x = tt.zeros(3, dtype=tt.float32)
    >>> x[1:].data_ptr() - x.data_ptr()
    4
    """
    return <uintptr_t>data_of(self) if self.count else 0


def is_contiguous(TensorBase self not None, *, memory_format=None):
    """Whether the elements lie row-major and without gaps.

    >>> x = tt.zeros(2, 3)
    >>> x.is_contiguous(), x.T.is_contiguous()
    (True, False)
    """
    wants_row_major(memory_format, True)
    return <bint>self.row_major


def is_floating_point(TensorBase input not None):
    """Whether the dtype is a real floating-point one.

    >>> tt.is_floating_point(tt.tensor([1.])), tt.is_floating_point(tt.tensor([1j]))
    (True, False)
    """
    return is_float_code(input.code)


def is_complex(TensorBase input not None):
    """Whether the dtype is a complex one.

    >>> tt.is_complex(tt.tensor([1j])), tt.is_complex(tt.tensor([1.]))
    (True, False)
    """
    return is_complex_code(input.code)


def is_tensor(obj, /):
    """Whether `obj` is a tinytensor Tensor.

    >>> tt.is_tensor(tt.ones(2)), tt.is_tensor(np.ones(2))
    (True, False)
    """
    return base.is_tensor(obj)


def result_type(tensor, other):
    """The dtype of an arithmetic result of two tensors or numbers.

    >>> x = tt.ones(2, dtype=tt.int8)
    >>> tt.result_type(x, 1), tt.result_type(x, 1.5)
    (tinytensor.int8, tinytensor.float32)
    """
    return dtype_of(common_code(tensor, other, "result_type"))


def get_num_threads():
    """How many threads a large operation may use, the calling one included.

    >>> tt.get_num_threads() >= 1
    True
    """
    return thread_count()


def set_num_threads(num, /):
    """Let large operations use up to `num` threads, and 256 at most. Results do not depend on it.

    >>> before = tt.get_num_threads()
    >>> tt.set_num_threads(1); tt.get_num_threads()
    1
    >>> tt.set_num_threads(before)
    """
    cdef Py_ssize_t count = read_int(num, "set_num_threads", "num") if PyIndex_Check(num) else 0
    if count < 1:
        raise RuntimeError(f"set_num_threads: expected a positive int, got {num!r}")
    set_thread_count(count)
