"""PyTorch's older ways to make and name tensors: `Tensor(...)`, `new`, `type` and `FloatTensor`."""

from cpython.number cimport PyIndex_Check

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.annotations cimport Any, Data, Device, Ints, MemoryFormat
from tinytensor._core.dtype cimport dtype_of, read_dtype, type_name
from tinytensor._core.naming cimport named
from tinytensor._core.shape cimport is_size
from tinytensor._core.storage cimport UntypedStorage
from tinytensor._core.tensor cimport Tensor, is_tensor, new_empty, set_header, shallow_copy
from tinytensor._engine.arguments cimport check_placement, read_ints
from tinytensor._interop.arrays cimport is_ndarray
from tinytensor._kernels.elements cimport DTYPES, MAX_DIMS, TYPE_COUNT
from tinytensor._kernels.memoryviews cimport dims_at
from tinytensor._ops.creation.feed cimport shared_or_fed

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.creation.shapes import constructed
from tinytensor._ops.views.typed_storage import TypedStorage

_, method, _ = decorators(any_dtype=True)

cdef list KINDS = [DTYPES[typenum].legacy.decode() for typenum in range(TYPE_COUNT)]


cdef Tensor construct(tuple args, object size, object device, int typenum):
    """Sizes give an uninitialised tensor, and anything else is data."""
    cdef Py_ssize_t sizes[MAX_DIMS]
    check_placement("device", device)
    if not args and size is None:
        args = (0,)
    first = args[0] if len(args) == 1 and size is None else None
    if is_tensor(first):
        if (<Tensor>first).typenum != typenum:
            raise TypeError(f"expected a {type_name(typenum)} tensor, got {type_name((<Tensor>first).typenum)}")
        return shallow_copy(<Tensor>first)
    if type(first) is UntypedStorage or type(first) is TypedStorage:
        sizes[0] = 0
        return new_empty(typenum, dims_at(sizes, 1)).set_(first)
    if is_ndarray(first) or not (first is None or is_size(first) or PyIndex_Check(first)):
        if isinstance(first, (float, complex)):
            raise TypeError(f"expected sizes or a sequence, got {first!r}; use tensor() for one number")
        return shared_or_fed(first, typenum)
    if args and size is not None:
        raise TypeError("got size both by position and by keyword")
    return new_empty(typenum, dims_at(sizes, read_ints(first if is_size(first) else args or size, sizes, "size")))


def initialise(Tensor tensor not None, bint is_new, tuple args not None, /, size=None, device=None):
    cdef int typenum = (<Tensor>args[0]).typenum if len(args) == 1 and is_tensor(args[0]) else dtypes.default_float
    try:
        set_header(tensor, construct(args, size, device, typenum), is_new)
    except Exception as error:
        raise named(error, "Tensor")


@method(borrows=True, view="maybe", aten=[], shape=constructed, takes_frozen=True)
def new(self: Tensor, *args: Data, size: Ints | None = None, device: Device | None = None) -> Tensor:
    """A tensor of this tensor's dtype: uninitialised from sizes, or else from data.

    >>> tt.tensor([1.5]).new([1, 2])
    tensor([1., 2.])
    """
    return construct(args, size, device, self.typenum)


class TypedTensor(type):
    """The class of `FloatTensor` and its like, which make and recognise tensors of one dtype."""

    def __call__(cls, *args, size=None, device=None):
        try:
            return construct(args, size, device, read_dtype(cls.dtype, dtypes.default_float))
        except Exception as error:
            raise named(error, cls.__name__)

    def __instancecheck__(cls, instance):
        return is_tensor(instance) and dtype_of((<Tensor>instance).typenum) is cls.dtype


cdef object typed_tensor(str kind):
    cdef int typenum = KINDS.index(kind)
    doc = f"""Makes tensors of dtype {type_name(typenum)}, and recognises them in `isinstance`.

    >>> x = tt.{kind}Tensor([1, 0])
    >>> x.dtype, isinstance(x, tt.{kind}Tensor)
    ({dtype_of(typenum)}, True)
    """
    return TypedTensor(f"{kind}Tensor", (), {"dtype": dtype_of(typenum), "__module__": "tinytensor", "__doc__": doc})


@method(name="type", borrows=True, overloads=[
    "(self: Tensor, dtype: None = None, non_blocking: bool = False) -> str",
    "(self: Tensor, dtype: DType | type | str, non_blocking: bool = False, *, memory_format: Any = None) -> Tensor",
], shape=shapes.as_written, aten=["to"], view="maybe")
def type_method(self: Tensor, dtype: Any = None, non_blocking: bool = False, *,
                memory_format: MemoryFormat | None = None) -> Any:
    """This tensor in a dtype, which may be given as `FloatTensor` or "torch.FloatTensor". Without one, that name.

    >>> tt.tensor([1, 2]).type()
    'torch.LongTensor'
    >>> tt.tensor([1, 2]).type(tt.FloatTensor)
    tensor([1., 2.])
    """
    if dtype is None:
        return f"torch.{KINDS[self.typenum]}Tensor"
    if isinstance(dtype, TypedTensor):
        dtype = dtype.dtype
    elif isinstance(dtype, str):
        package, _, name = dtype.partition(".")
        kind = name.removesuffix("Tensor")
        if package not in ("torch", "tinytensor") or kind == name or kind not in KINDS:
            raise ValueError(f"expected a name such as 'torch.FloatTensor', got {dtype!r}")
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
CharTensor = typed_tensor("Char")
ShortTensor = typed_tensor("Short")
HalfTensor = typed_tensor("Half")
BFloat16Tensor = typed_tensor("BFloat16")
