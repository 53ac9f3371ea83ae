"""Copies and casts of one tensor, and writes over the whole of one."""

from tinytensor._core.base cimport TensorBase, check_writable, data_of, is_tensor
from tinytensor._core.dtype cimport dtype as dtype_class, read_dtype
from tinytensor._core.shape cimport as_tuple
from tinytensor._engine.arguments cimport check_placement, wants_row_major
from tinytensor._engine.checks cimport check_target
from tinytensor._engine.scalars cimport Element, Scalar, read_number, read_scalar, store_scalar
from tinytensor._engine.transfer cimport assign_tensor, copy_tensor, fill_tensor, row_major_as
from tinytensor._interop.arrays cimport as_operand
from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.elements cimport BOOL, INT64, NO_CODE, cdouble

from tinytensor._engine.variadic import variadic


cdef inline TensorBase converted(TensorBase tensor, int code, bint copy, object memory_format):
    cdef bint row_major = memory_format is not None and wants_row_major(memory_format, False)
    if code == tensor.code and not copy and (tensor.row_major or not row_major):
        return tensor
    return copy_tensor(tensor, code, row_major)


def clone(TensorBase input not None, *, memory_format=None):
    """A copy, by default with the same order of strides.

    >>> x = tt.zeros(2)
    >>> tt.clone(x)[0] = 9
    >>> x
    tensor([0., 0.])
    """
    return converted(input, input.code, True, memory_format)


def contiguous(TensorBase self not None, *, memory_format=None):
    """This tensor if it is row-major, or else a row-major copy.

    >>> x = tt.zeros(2, 3)
    >>> x.contiguous() is x
    True
    >>> x.T.stride(), x.T.contiguous().stride()
    ((1, 3), (2, 1))
    """
    if memory_format is not None and not wants_row_major(memory_format, True) and not self.row_major:
        raise RuntimeError("contiguous: preserve_format cannot make a tensor contiguous")
    return row_major_as(self, self.code)


@variadic
def to(TensorBase self not None, tuple args not None, *, device=None, dtype=None, tensor=None, non_blocking=False,
       copy=False, memory_format=None):
    """This tensor if it already is as asked, or else a copy that keeps the order of strides.

    Takes `to(dtype)`, `to(device, dtype)` or `to(other)`, each followed by `non_blocking` and `copy`.

    >>> x = tt.tensor([1.9, -1.9])
    >>> x.to(tt.int64)
    tensor([ 1, -1])
    >>> x.to("cpu", tt.float32) is x
    True
    """
    cdef Py_ssize_t used = 1
    if args and (type(args[0]) is dtype_class or type(args[0]) is type) and dtype is None:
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
        raise TypeError("to: got an argument both by position and by keyword")
    if len(args) > used + 2 or (len(args) > used and type(args[used]) is not bool):
        raise TypeError("to: expected a dtype, a device and a dtype, or a tensor, and then non_blocking and copy")
    if len(args) == used + 2:
        copy = args[used + 1]
    if tensor is not None and (dtype is not None or not is_tensor(tensor)):
        raise TypeError("to: expected either a dtype or a tensor whose dtype to take")
    check_placement(None, device, False)
    return converted(self, read_dtype(dtype, self.code if tensor is None else (<TensorBase>tensor).code), copy,
                     memory_format)


def type_as(TensorBase self not None, TensorBase other not None):
    """This tensor in the dtype of `other`.

    >>> tt.tensor([1, 2]).type_as(tt.zeros(1))
    tensor([1., 2.])
    """
    return converted(self, other.code, False, None)


def cast_method(str name, target):
    """Make a method such as `Tensor.float`."""
    cdef int code = read_dtype(target, NO_CODE)

    def method(TensorBase self not None, *, memory_format=None):
        return converted(self, code, False, memory_format)

    method.__name__, method.__qualname__ = name, f"Tensor.{name}"
    method.__doc__ = f"""This tensor as `{target}`: itself if it has that dtype, or else a copy.

    >>> tt.ones(2).{name}().dtype
    {target}
    """
    return method


def cpu(TensorBase self not None, *, memory_format=None):
    """This tensor, which is on the CPU already.

    >>> x = tt.ones(2)
    >>> x.cpu() is x
    True
    """
    return converted(self, self.code, False, memory_format)


def pin_memory(TensorBase self not None):
    """A copy. Without a GPU, no memory is page-locked.

    >>> x = tt.ones(2)
    >>> x.pin_memory().data_ptr() == x.data_ptr()
    False
    """
    return converted(self, self.code, True, None)


def copy_(TensorBase self not None, other=None, non_blocking=False, *, src=None):
    """Overwrite this tensor with `other`, which is broadcast and cast, and read first if the two overlap.

    >>> tt.zeros(2, 2).copy_(tt.tensor([1, 2]))
    tensor([[1., 2.],
            [1., 2.]])
    """
    cdef Scalar scalar
    cdef Element element
    if src is not None and other is not None:
        raise TypeError("copy_: got both other and src, which are the same argument")
    source = other if src is None else src
    if not is_tensor(source) and read_number(source, &scalar):
        check_target(self, "copy_")
        cast(&element, self.code, &scalar.value, INT64 if scalar.code == BOOL else scalar.code, 1)
        fill_tensor(self, &element)
    else:
        assign_tensor(self, as_operand(source, "copy_", "the source"), "copy_")
    return self


def fill_(TensorBase self not None, value):
    """Set every element to `value`, a number or a 0-d tensor.

    >>> x = tt.zeros(3)
    >>> _ = x[1:].fill_(7)
    >>> x
    tensor([0., 7., 7.])
    """
    cdef Scalar scalar
    cdef Element element
    cdef TensorBase given
    if is_tensor(value):
        given = <TensorBase>value
        if given.rank:
            raise RuntimeError(f"fill_: expected a 0-d tensor, got shape {as_tuple(given.sizes, given.rank)}")
        check_target(self, "fill_")
        cast(&element, self.code, data_of(given), given.code, 1)
    else:
        read_scalar(value, &scalar, "fill_", "value")
        store_scalar(&element, self.code, &scalar)
    check_writable(self, "fill_")
    fill_tensor(self, &element)
    return self


def zero_(TensorBase self not None):
    """Set every element to zero.

    >>> x = tt.ones(3)
    >>> _ = x[1:].zero_()
    >>> x
    tensor([1., 0., 0.])
    """
    cdef cdouble zero = cdouble(0, 0)
    check_writable(self, "zero_")
    fill_tensor(self, &zero)
    return self
