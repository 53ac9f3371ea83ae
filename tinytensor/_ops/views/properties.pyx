"""What a tensor, a pair of operands or the library can say about itself."""

from cpython.object cimport PyObject, PyObject_IsInstance
from libc.stdint cimport uintptr_t

from tinytensor._core cimport tensor as base
from tinytensor._core.annotations cimport Any, DType, MemoryFormat, Operand
from tinytensor._core.dtype cimport dtype_of
from tinytensor._core.shape cimport as_tuple, wrap_dim
from tinytensor._core.sparse cimport is_sparse
from tinytensor._core.storage cimport UntypedStorage
from tinytensor._core.tensor cimport data_of
from tinytensor._dispatch.call cimport add_short_cut
from tinytensor._engine.arguments cimport channels_last_rank, wants_row_major
from tinytensor._engine.conjugates cimport is_lazy
from tinytensor._engine.elementwise cimport common_type
from tinytensor._engine.formats cimport is_channels_last
from tinytensor._kernels.elements cimport is_complex_type, is_float_type, item_size
from tinytensor._ops.views.conjugates cimport conjugate_view

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import OPERATIONS, decorators

function, method, operation = decorators(shape=shapes.as_written, any_dtype=True, takes_frozen=True)


@method(overloads=["(self: Tensor, dim: None=None, *, axis: None=None) -> Size", "(self: Tensor, dim: Int) -> int",
                   "(self: Tensor, *, axis: Int) -> int"], borrows=True, aten=["size", "sym_size"])
def size(self: Tensor, dim: int | None = None) -> Any:
    """The shape, or the size of one dim.

    >>> x = tt.zeros(2, 3)
    >>> x.size(), x.size(-1)
    (tinytensor.Size([2, 3]), 3)
    """
    if dim is None:
        return shape_of(self)
    return self.sizes[wrap_dim(dim, self.rank)]


@method(overloads=["(self: Tensor, dim: None=None, *, axis: None=None) -> tuple[int, ...]",
                   "(self: Tensor, dim: Int) -> int", "(self: Tensor, *, axis: Int) -> int"], borrows=True,
        aten=["stride", "sym_stride"])
def stride(self: Tensor, dim: int | None = None) -> Any:
    """How many elements apart neighbours lie in the storage: for every dim, or for one.

    >>> x = tt.zeros(2, 3)
    >>> x.stride(), x.T.stride(), x.stride(0)
    ((3, 1), (1, 3), 3)
    """
    if dim is None:
        return as_tuple(self.strides)
    return self.strides[wrap_dim(dim, self.rank)]


cdef object all_strides(PyObject** args, Py_ssize_t count):
    if count != 1 or args[0].ob_type != base.public_type or is_sparse((<Tensor>args[0]).storage):
        return None
    return as_tuple((<Tensor>args[0]).strides)


add_short_cut(OPERATIONS["Tensor"]["stride"], all_strides)


@method(borrows=True)
def dim(self: Tensor) -> int:
    """The number of dims.

    >>> tt.zeros(2, 3).dim(), tt.tensor(5).dim()
    (2, 0)
    """
    return self.rank


@operation(borrows=True, aten=["numel", "sym_numel"])
def numel(input: Tensor) -> int:
    """The number of elements.

    >>> tt.numel(tt.zeros(2, 3))
    6
    """
    return input.count


@method(borrows=True)
def element_size(self: Tensor) -> int:
    """The size of one element in bytes.

    >>> tt.zeros(3, dtype=tt.int16).element_size()
    2
    """
    return item_size(self.typenum)


@method(borrows=True, aten=["storage_offset", "sym_storage_offset"])
def storage_offset(self: Tensor) -> int:
    """Where the first element lies in the storage, counted in elements.

    >>> tt.zeros(2, 3)[1].storage_offset()
    3
    """
    return self.offset


@method(borrows=True, aten=[])
def untyped_storage(self: Tensor) -> UntypedStorage:
    """The storage, which views share.

    >>> tt.zeros(10, dtype=tt.int16)[:2].untyped_storage().nbytes()
    20
    """
    return conjugate_view(self).storage if is_lazy(self) else self.storage


@method(borrows=True, aten=[])
def data_ptr(self: Tensor) -> int:
    """The address of the first element; 0 if there is none.

    >>> x = tt.zeros(3, dtype=tt.float32)
    >>> x[1:].data_ptr() - x.data_ptr()
    4
    """
    if self.count == 0 or self.storage.is_meta:
        return 0
    if self.storage.is_frozen:
        return self.offset * item_size(self.typenum) + untyped_storage(self).data_ptr()
    return <uintptr_t>data_of(self)


@method(borrows=True, aten=["is_contiguous", "sym_is_contiguous"])
def is_contiguous(self: Tensor, *, memory_format: MemoryFormat | None = None) -> bool:
    """Whether the elements lie row-major and without gaps.

    >>> x = tt.zeros(2, 3)
    >>> x.is_contiguous(), x.T.is_contiguous()
    (True, False)
    """
    if memory_format is not None and channels_last_rank(memory_format):
        return is_channels_last(self, channels_last_rank(memory_format))
    wants_row_major(memory_format, True)
    return <bint>self.row_major


@operation(borrows=True)
def is_floating_point(input: Tensor) -> bool:
    """Whether the dtype is a real floating-point one.

    >>> tt.is_floating_point(tt.tensor([1.])), tt.is_floating_point(tt.tensor([1j]))
    (True, False)
    """
    return is_float_type(input.typenum)


@operation(borrows=True)
def is_complex(input: Tensor) -> bool:
    """Whether the dtype is a complex one.

    >>> tt.is_complex(tt.tensor([1j])), tt.is_complex(tt.tensor([1.]))
    (True, False)
    """
    return is_complex_type(input.typenum)


@function(borrows=True, seen_by="none")
def is_tensor(obj: object, /) -> TypeIs[Tensor]:
    """Whether `obj` is a tinytensor Tensor.

    >>> tt.is_tensor(tt.ones(2)), tt.is_tensor(np.ones(2))
    (True, False)
    """
    return PyObject_IsInstance(obj, <object>base.public_type)


@function(borrows=True)
def result_type(tensor: Operand, other: Operand) -> DType:
    """The dtype of an arithmetic result of two tensors or numbers.

    >>> x = tt.ones(2, dtype=tt.int8)
    >>> tt.result_type(x, 1), tt.result_type(x, 1.5)
    (tinytensor.int8, tinytensor.float32)
    """
    return dtype_of(common_type(tensor, other))


method(name="nelement", borrows=True, aten=["numel"])(numel)
method(name="ndimension", borrows=True, aten=["dim"])(dim)
