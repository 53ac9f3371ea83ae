"""PyTorch's older ways to make and name tensors: `Tensor(...)`, `new`, `type` and `FloatTensor`."""

from cpython.number cimport PyIndex_Check

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.base cimport TensorBase, is_tensor, new_empty, take_over, twin
from tinytensor._core.dtype cimport code_name, dtype_of, read_dtype
from tinytensor._core.shape cimport is_size
from tinytensor._core.storage cimport UntypedStorage
from tinytensor._engine.arguments cimport check_placement, read_spread_ints
from tinytensor._interop.arrays cimport is_ndarray
from tinytensor._kernels.elements cimport MAX_DIMS
from tinytensor._ops.feed cimport shared_or_fed

cdef tuple KINDS = (  # in the order of the dtype codes
    "Bool", "Byte", "UInt16", "UInt32", "UInt64", "Char", "Short", "Int", "Long",
    "Half", "BFloat16", "Float", "Double", "ComplexFloat", "ComplexDouble",
)


cdef TensorBase construct(tuple args, object size, object device, int code, str op):
    """Sizes give an uninitialised tensor, and anything else is data."""
    cdef Py_ssize_t sizes[MAX_DIMS]
    check_placement(None, device, False)
    if not args and size is None:
        args = (0,)
    first = args[0] if len(args) == 1 and size is None else None
    if is_tensor(first):
        if (<TensorBase>first).code != code:
            raise TypeError(f"{op}: expected a {code_name(code)} tensor, got {code_name((<TensorBase>first).code)}")
        return twin(<TensorBase>first)
    if type(first) is UntypedStorage:
        sizes[0] = 0
        return new_empty(code, 1, sizes).set_(first)
    if is_ndarray(first) or not (first is None or is_size(first) or PyIndex_Check(first)):
        if isinstance(first, (float, complex)):
            raise TypeError(f"{op}: expected sizes or a sequence, got {first!r}; use tensor() for one number")
        return shared_or_fed(first, code, op)
    return new_empty(code, read_spread_ints(args, size, sizes, op, "size"), sizes)


def initialise(TensorBase tensor not None, tuple args not None, size, device):
    cdef int code = (<TensorBase>args[0]).code if len(args) == 1 and is_tensor(args[0]) else dtypes.default_float
    take_over(tensor, construct(args, size, device, code, "Tensor"))


def new(TensorBase self not None, *args, size=None, device=None):
    """A tensor of this tensor's dtype: uninitialised from sizes, or else from data.

    >>> tt.tensor([1.5]).new([1, 2])
    tensor([1., 2.])
    """
    return construct(args, size, device, self.code, "new")


class TypedTensor(type):
    """The class of `FloatTensor` and its like, which make and recognise tensors of one dtype."""

    def __call__(cls, *args, size=None, device=None):
        return construct(args, size, device, read_dtype(cls.dtype, dtypes.default_float), cls.__name__)

    def __instancecheck__(cls, instance):
        return is_tensor(instance) and dtype_of((<TensorBase>instance).code) is cls.dtype


cdef object typed_tensor(str kind):
    cdef int code = KINDS.index(kind)
    doc = f"""Makes tensors of dtype {code_name(code)}, and recognises them in `isinstance`.

    >>> x = tt.{kind}Tensor([1, 0])
    >>> x.dtype, isinstance(x, tt.{kind}Tensor)
    ({dtype_of(code)}, True)
    """
    return TypedTensor(f"{kind}Tensor", (), {"dtype": dtype_of(code), "__module__": "tinytensor", "__doc__": doc})


def type_method(TensorBase self not None, dtype=None, non_blocking=False, *, memory_format=None):
    """This tensor in a dtype, which may be given as `FloatTensor` or "torch.FloatTensor". Without one, that name.

    >>> tt.tensor([1, 2]).type()
    'torch.LongTensor'
    >>> tt.tensor([1, 2]).type(tt.FloatTensor)
    tensor([1., 2.])
    """
    if dtype is None:
        return f"torch.{KINDS[self.code]}Tensor"
    if isinstance(dtype, TypedTensor):
        dtype = dtype.dtype
    elif isinstance(dtype, str):
        package, _, name = dtype.partition(".")
        kind = name.removesuffix("Tensor")
        if package not in ("torch", "tinytensor") or kind == name or kind not in KINDS:
            raise ValueError(f"type: expected a name such as 'torch.FloatTensor', got {dtype!r}")
        dtype = dtype_of(KINDS.index(kind))
    elif dtype is type(self):
        dtype = dtype_of(dtypes.default_float)
    return self.to(dtype=dtype, memory_format=memory_format)


BoolTensor = typed_tensor("Bool")
ByteTensor = typed_tensor("Byte")
IntTensor = typed_tensor("Int")
LongTensor = typed_tensor("Long")
FloatTensor = typed_tensor("Float")
DoubleTensor = typed_tensor("Double")
