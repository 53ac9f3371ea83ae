"""Copies and casts of one tensor, and writes over the whole of one."""

from tinytensor._core.annotations cimport Device, DType, MemoryFormat, Operand, Value
from tinytensor._core.dtype cimport dtype_of, is_dtype, read_dtype
from tinytensor._core.shape cimport Layout, as_tuple
from tinytensor._core.storage cimport refuse_meta
from tinytensor._core.tensor cimport (
    Tensor, check_writable, data_of, describe_tensor, is_tensor, meta_like, shallow_copy, thawed,
)
from tinytensor._engine.arguments cimport channels_last_rank, names_meta, wants_row_major
from tinytensor._engine.checks cimport check_target
from tinytensor._engine.copy cimport assign_tensor, copy_tensor, copy_to_meta, fill_tensor, row_major_as
from tinytensor._engine.formats cimport is_channels_last, lay_channels_last, new_in_format
from tinytensor._engine.scalars cimport Element, Scalar, read_number, read_scalar, store_scalar
from tinytensor._interop.arrays cimport as_operand
from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport (
    BFLOAT16, BOOL, COMPLEX64, COMPLEX128, FLOAT16, FLOAT32, FLOAT64, INT8, INT16, INT32, INT64, UINT8, Array, cdouble,
)
from tinytensor._kernels.memoryviews cimport pointer_to

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.creation.shapes import filled

_, method, operation = decorators(shape=shapes.as_written, any_dtype=True, takes_frozen=True)


cdef Tensor with_channels_last(Tensor tensor, int typenum, bint copy, object memory_format):
    cdef Array array
    cdef Layout layout
    if typenum == tensor.typenum and not copy and is_channels_last(tensor, channels_last_rank(memory_format)):
        return tensor
    tensor = shallow_copy(thawed(tensor))
    if tensor.storage.is_meta:
        lay_channels_last(&layout, pointer_to(tensor.sizes), tensor.rank, channels_last_rank(memory_format))
        return meta_like(tensor, typenum, layout.strides)
    describe_tensor(tensor, &array)
    cdef Tensor result = new_in_format(&array, typenum, memory_format)
    assign_tensor(result, tensor)
    return result


cdef inline Tensor converted(Tensor tensor, int typenum, bint copy, object memory_format):
    if memory_format is not None and channels_last_rank(memory_format):
        return with_channels_last(tensor, typenum, copy, memory_format)
    cdef bint row_major = memory_format is not None and wants_row_major(memory_format, False)
    if typenum == tensor.typenum and not copy and (tensor.row_major or not row_major):
        return tensor
    return copy_tensor(tensor, typenum, row_major)


cdef inline Tensor on_device(Tensor tensor, bint to_meta):
    if tensor.storage.is_meta == to_meta:
        return tensor
    if not to_meta:
        refuse_meta()
    return copy_to_meta(tensor, tensor.typenum, False)


@operation(borrows=True)
def clone(input: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """A copy, by default with the same order of strides.

    >>> x = tt.zeros(2)
    >>> tt.clone(x)[0] = 9
    >>> x
    tensor([0., 0.])
    """
    return converted(input, input.typenum, True, memory_format)


@method(borrows=True, view="maybe")
def contiguous(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """This tensor if it is row-major, or else a row-major copy.

    >>> x = tt.zeros(2, 3)
    >>> x.contiguous() is x
    True
    >>> x.T.stride(), x.T.contiguous().stride()
    ((1, 3), (2, 1))
    """
    if memory_format is not None and channels_last_rank(memory_format):
        return with_channels_last(self, self.typenum, False, memory_format)
    if memory_format is not None and not wants_row_major(memory_format, True) and not self.row_major:
        raise RuntimeError("preserve_format cannot make a tensor contiguous")
    return row_major_as(self, self.typenum)


@method(spread="args", borrows=True, view="maybe", aten=["to", "_to_copy"])
def to(self: Tensor, args: tuple, *, device: Device | None = None, dtype: DType | None = None,
       tensor: Tensor | None = None, non_blocking: bool = False, copy: bool = False,
       memory_format: MemoryFormat | None = None) -> Tensor:
    """This tensor if it already is as asked, or else a copy that keeps the order of strides.

    Takes `to(dtype)`, `to(device, dtype)` or `to(other)`, each followed by `non_blocking` and `copy`.

    >>> x = tt.tensor([1.9, -1.9])
    >>> x.to(tt.int64)
    tensor([ 1, -1])
    >>> x.to("cpu", tt.float32) is x
    True
    """
    cdef Py_ssize_t used = 1
    if args and is_dtype(args[0]) and dtype is None:
        dtype = args[0]
    elif args and is_tensor(args[0]) and tensor is None:
        tensor = args[0]
    elif args and isinstance(args[0], (int, float, complex)) and type(args[0]) is not int and dtype is None:
        dtype = type(args[0])  # a number stands for its type, but an int would name a GPU
    elif args and device is None:
        device = args[0]
        if len(args) > 1 and dtype is None:
            dtype, used = args[1], 2
    elif args:
        raise TypeError("got an argument both by position and by keyword")
    if len(args) > used + 2 or (len(args) > used and type(args[used]) is not bool):
        raise TypeError("expected a dtype, a device and a dtype, or a tensor, and then non_blocking and copy")
    if len(args) == used + 2:
        copy = args[used + 1]
    if tensor is not None and dtype is not None:
        raise TypeError("expected either a dtype or a tensor whose dtype to take")
    cdef Tensor model = self if tensor is None else tensor
    cdef bint to_meta = model.storage.is_meta if device is None else names_meta(device)
    cdef int typenum = read_dtype(dtype, model.typenum)
    return converted(on_device(self, to_meta), typenum, copy, memory_format)


@method(borrows=True, view="maybe")
def type_as(self: Tensor, other: Tensor) -> Tensor:
    """This tensor in the dtype of `other`.

    >>> tt.tensor([1, 2]).type_as(tt.zeros(1))
    tensor([1., 2.])
    """
    return converted(on_device(self, other.storage.is_meta), other.typenum, False, None)


cdef void declare_cast(str name, int typenum):
    def cast_method(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
        return converted(self, typenum, False, memory_format)

    target = dtype_of(typenum)
    summary = f"This tensor as `{target}`: itself if it has that dtype, or else a copy."
    doc = f"{summary}\n\n>>> tt.ones(2).{name}().dtype\n{target}\n"
    method(name=name, doc=doc, borrows=True, view="maybe", aten=["to"])(cast_method)


for _name, _typenum in {
    "bool": BOOL, "byte": UINT8, "char": INT8, "short": INT16, "int": INT32, "long": INT64, "half": FLOAT16,
    "bfloat16": BFLOAT16, "float": FLOAT32, "double": FLOAT64, "cfloat": COMPLEX64, "cdouble": COMPLEX128,
}.items():
    declare_cast(_name, _typenum)


@method(borrows=True, view="maybe")
def cpu(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """This tensor, which is on the CPU already.

    >>> x = tt.ones(2)
    >>> x.cpu() is x
    True
    """
    return converted(on_device(self, False), self.typenum, False, memory_format)


@method(borrows=True, view="maybe")
def pin_memory(self: Tensor) -> Tensor:
    """A copy. Without a GPU, no memory is page-locked.

    >>> x = tt.ones(2)
    >>> x.pin_memory().data_ptr() == x.data_ptr()
    False
    """
    return converted(self, self.typenum, True, None)


@method(synonyms={"src": "other"}, borrows=True, shape=shapes.same_sizes(), takes_frozen=False)
def copy_(self: Tensor, other: Operand, non_blocking: bool = False) -> Tensor:
    """Overwrite this tensor with `other`, which is broadcast and cast, and read first if the two overlap.

    >>> tt.zeros(2, 2).copy_(tt.tensor([1, 2]))
    tensor([[1., 2.],
            [1., 2.]])
    """
    cdef Scalar scalar
    cdef Element element
    if not is_tensor(other) and read_number(other, &scalar):
        check_target(self)
        cast(&element, self.typenum, &scalar.value, INT64 if scalar.typenum == BOOL else scalar.typenum, 1)
        fill_tensor(self, &element)
    else:
        assign_tensor(self, as_operand(other, "the source"))
    return self


@operation(borrows=True, shape=filled, takes_frozen=False)
def fill_(self: Tensor, value: Value) -> Tensor:
    """Set every element to `value`, a number or a 0-d tensor.

    >>> x = tt.zeros(3)
    >>> _ = x[1:].fill_(7)
    >>> x
    tensor([0., 7., 7.])
    """
    cdef Scalar scalar
    cdef Element element
    cdef Tensor given
    if is_tensor(value):
        given = <Tensor>value
        if given.rank:
            raise RuntimeError(f"expected a 0-d tensor, got shape {as_tuple(given.sizes)}")
        check_target(self)
        cast(&element, self.typenum, data_of(given), given.typenum, 1)
    else:
        read_scalar(value, &scalar, "value")
        store_scalar(&element, self.typenum, &scalar)
    check_writable(self)
    fill_tensor(self, &element)
    return self


@operation(borrows=True, shape=filled, takes_frozen=False)
def zero_(self: Tensor) -> Tensor:
    """Set every element to zero.

    >>> x = tt.ones(3)
    >>> _ = x[1:].zero_()
    >>> x
    tensor([1., 0., 0.])
    """
    cdef cdouble zero = cdouble(0, 0)
    check_writable(self)
    fill_tensor(self, &zero)
    return self
