"""Sums and extremes over some dims or all of them."""

from libc.math cimport INFINITY

from tinytensor._core.annotations cimport Any, Axes, DType, Flag, MinAndMax, Operand, Out
from tinytensor._core.dtype cimport dtype_of, read_dtype, type_name
from tinytensor._core.tensor cimport Tensor, is_tensor, shallow_copy
from tinytensor._engine.arguments cimport read_int, read_tensor
from tinytensor._engine.checks cimport refuse_dtype
from tinytensor._engine.copy cimport row_major_as
from tinytensor._engine.elementwise cimport Ufunc, compute
from tinytensor._engine.named_tuples cimport named_pair, named_type
from tinytensor._engine.outputs cimport deliver, deliver_same_dtype, read_out_type
from tinytensor._engine.reduction cimport Request, new_reduced, read_request, reduce_into, reduced, reduced_length
from tinytensor._kernels.elements cimport (
    BOOL, INT64, NO_TYPE, UINT8, UINT64, is_complex_type, is_float_type, is_integral_type, real_type,
)
from tinytensor._kernels.parallel.axis cimport plain_type
from tinytensor._kernels.reduce.loops cimport COUNT, FIND_FALSE, FIND_TRUE, HIGHEST, LOWEST, PRODUCT, SUM
from tinytensor._kernels.reduce.strided cimport AS_IS, DIVIDED, IS_NOT_ZERO, IS_ZERO
from tinytensor._ops.pointwise.functions cimport UFUNCS

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._interop.numpy_functions import call_numpy
from tinytensor._ops.views.reshape import view_as_real

_, _, operation = decorators(shape=shapes.same_sizes())

cdef type Max = named_type("max", ("values", "indices"))
cdef type Min = named_type("min", ("values", "indices"))
cdef type Range = named_type("aminmax", ("min", "max"))
cdef list EXTREME_FORMS = [
    "(input: Tensor, dim: None = None, *, other: Tensor | None = None, out: Out = None, axis: None = None) -> Tensor",
    "(input: Tensor, dim: Tensor, /, *, out: Out = None) -> Tensor",
    "(input: Tensor, dim: int, keepdim: bool = False, *, out: Outs = None, keepdims: Any = None) -> ValuesAndIndices",
    "(input: Tensor, *, axis: int, keepdim: bool = False, out: Outs = None, keepdims: Any = None) -> ValuesAndIndices",
]


cdef inline int asked_type(object dtype, object out) except -2:
    return read_out_type(out, read_dtype(dtype, NO_TYPE))


# Sums

cdef Tensor totalled(Tensor tensor, Request* request, int how, int typenum):
    """The sum or product as `typenum`, to which the elements are cast first."""
    cdef Tensor result
    request.how, request.result_type, request.item_type = how, typenum, plain_type(typenum)
    if is_complex_type(typenum):
        tensor = shallow_copy(tensor) if tensor.typenum == typenum else row_major_as(tensor, typenum)
        if how == PRODUCT:
            return complex_product(tensor, request)
        result = new_reduced(tensor, request, typenum)
        request.item_type = real_type(typenum)
        parts = view_as_real(tensor)  # one more dim, which stays
        request.dims &= (1ULL << tensor.rank) - 1
        reduce_into(parts, request, view_as_real(result), None, None)
        return result
    if typenum == BOOL or (tensor.typenum == BOOL and is_integral_type(typenum)):
        ask_for_truths(request, FIND_FALSE if how == PRODUCT else COUNT)
    elif is_integral_type(typenum) and is_integral_type(tensor.typenum):
        request.item_type = tensor.typenum  # wrapping first or last comes to the same
    elif request.item_type != typenum and tensor.typenum != typenum:
        tensor = row_major_as(tensor, typenum)
    return reduced(tensor, request)


cdef inline void ask_for_truths(Request* request, int how) noexcept:
    request.how, request.item_type = how, UINT8
    request.finish = AS_IS if how == COUNT else IS_ZERO if how == FIND_FALSE else IS_NOT_ZERO


cdef Tensor complex_product(Tensor tensor, const Request* request):
    cdef Tensor result = new_reduced(tensor, request, tensor.typenum)
    dims = tuple([dim for dim in range(tensor.rank) if request.dims >> dim & 1])
    if tensor.count == 0:
        return result.fill_(1)
    call_numpy(lambda np, *given: np.prod(*given), tensor, dims, None, result, request.keepdim)
    return result


cdef inline int total_type_for(Tensor tensor, int asked) noexcept:
    if asked != NO_TYPE:
        return asked
    return INT64 if is_integral_type(tensor.typenum) and tensor.typenum != UINT64 else tensor.typenum


@operation(borrows=True)
def sum(input: Tensor, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None,
        out: Out = None) -> Tensor:
    """The sum over `dim`, which may be several dims or, by default, all. Integers and bools add up in int64.

    >>> tt.sum(tt.tensor([[1, 2], [3, 4]]), dim=0)
    tensor([4, 6])
    >>> tt.sum(tt.tensor([True, False, True]))
    tensor(2)
    """
    cdef Request request
    read_request(&request, input, dim, keepdim)
    return deliver(totalled(input, &request, SUM, total_type_for(input, asked_type(dtype, out))), out)


@operation()
def prod(input: Tensor, dim: int | None = None, keepdim: Flag = False, *, dtype: DType | None = None,
         out: Out = None) -> Tensor:
    """The product over `dim`, or over everything.

    >>> tt.prod(tt.tensor([[1, 2], [3, 4]]), dim=1)
    tensor([ 2, 12])
    """
    cdef Request request
    read_request(&request, input, dim, keepdim)
    cdef int typenum = total_type_for(input, asked_type(dtype, out))
    return deliver(totalled(input, &request, PRODUCT, typenum), out)


cdef Tensor averaged(Tensor tensor, Request* request, int typenum):
    request.finish, request.divisor = DIVIDED, reduced_length(tensor, request)
    return totalled(tensor, request, SUM, typenum)


@operation(borrows=True)
def mean(input: Tensor, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None,
         out: Out = None) -> Tensor:
    """The mean over `dim`, which may be several dims or, by default, all.

    >>> tt.mean(tt.tensor([[1., 3.], [5., 9.]]), dim=1)
    tensor([2., 7.])
    """
    cdef Request request
    read_request(&request, input, dim, keepdim)
    cdef int typenum = asked_type(dtype, out)
    if (dtype is None and is_integral_type(input.typenum)) or is_integral_type(typenum):
        raise RuntimeError("expected floats or complex numbers; cast the tensor, or pass such a dtype")
    return deliver(averaged(input, &request, input.typenum if typenum == NO_TYPE else typenum), out)


@operation()
def nansum(input: Tensor, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None,
           out: Out = None) -> Tensor:
    """`sum`, with NaN counted as zero.

    >>> tt.nansum(tt.tensor([1., tt.nan, 3.]))
    tensor(4.)
    """
    if is_complex_type(input.typenum):
        refuse_dtype(RuntimeError, input.typenum)
    cdef Request request
    cdef int typenum = total_type_for(input, asked_type(dtype, out))
    read_request(&request, input, dim, keepdim)
    if is_float_type(input.typenum) and is_float_type(typenum):
        request.prepare = (<Ufunc>UFUNCS["nan_to_zero"]).loops
    elif is_float_type(input.typenum):
        input = input.nan_to_num(0, INFINITY, -INFINITY)
    return deliver(totalled(input, &request, SUM, typenum), out)


@operation()
def nanmean(input: Tensor, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None,
            out: Out = None) -> Tensor:
    """`mean` of the elements that are not NaN.

    >>> tt.nanmean(tt.tensor([1., tt.nan, 3.]))
    tensor(2.)
    """
    if not is_float_type(input.typenum):
        refuse_dtype(RuntimeError, input.typenum)
    cdef int typenum = asked_type(dtype, out)
    typenum = input.typenum if typenum == NO_TYPE else typenum
    if is_integral_type(typenum):
        refuse_dtype(RuntimeError, typenum)
    total = nansum(input, dim, keepdim, dtype=dtype_of(plain_type(typenum)))
    count = sum(input.eq(input), dim, keepdim)
    return deliver(row_major_as(total.div_(count), typenum), out)


cdef Tensor counted(Tensor input, object dim, bint keepdim, int how):
    cdef Request request
    read_request(&request, input, dim, keepdim)
    if how != COUNT and isinstance(dim, (tuple, list)) and not dim:
        request.dims = 0  # for any and all alone, no dims means none
    ask_for_truths(&request, how)
    request.result_type = INT64 if how == COUNT else UINT8 if input.typenum == UINT8 else BOOL
    return reduced(input, &request)


cdef Tensor deliver_truth(Tensor result, object out):
    if out is not None and read_tensor(out, "out").typenum not in (BOOL, UINT8):
        raise RuntimeError(f"out must be bool or uint8; got {type_name((<Tensor>out).typenum)}")
    return deliver(result, out)


@operation()
def all(input: Tensor, dim: Axes = None, keepdim: Flag = False, *, out: Out = None) -> Tensor:
    """Whether every element over `dim`, or at all, is non-zero.

    >>> tt.all(tt.tensor([[1, 2], [0, 3]]), dim=1)
    tensor([ True, False])
    """
    return deliver_truth(counted(input, dim, keepdim, FIND_FALSE), out)


@operation()
def any(input: Tensor, dim: Axes = None, keepdim: Flag = False, *, out: Out = None) -> Tensor:
    """Whether some element over `dim`, or at all, is non-zero.

    >>> tt.any(tt.tensor([[0, 0], [0, 3]]), dim=1)
    tensor([False,  True])
    """
    return deliver_truth(counted(input, dim, keepdim, FIND_TRUE), out)


@operation()
def count_nonzero(input: Tensor, dim: Axes = None) -> Tensor:
    """How many elements over `dim`, or in all, are non-zero.

    >>> tt.count_nonzero(tt.tensor([[0, 5], [2, 3]]), dim=1)
    tensor([1, 2])
    """
    return counted(input, dim, False, COUNT)


# Extremes

cdef int check_extreme(Tensor tensor, Request* request, int how, object if_complex, object if_empty) except -1:
    if is_complex_type(tensor.typenum):
        refuse_dtype(if_complex, tensor.typenum)
    if reduced_length(tensor, request) == 0:
        raise (if_empty if ~request.dims == 0 else IndexError)("there are no elements to choose from")
    request.how, request.item_type, request.result_type = how, plain_type(tensor.typenum), tensor.typenum
    return 0


cdef Tensor extreme(Tensor input, object dim, bint keepdim, int how):
    cdef Request request
    read_request(&request, input, dim, keepdim)
    check_extreme(input, &request, how, NotImplementedError, RuntimeError)
    return reduced(input, &request)


cdef Tensor place_of_extreme(Tensor input, object dim, bint keepdim, int how):
    cdef Request request
    read_request(&request, input, dim, keepdim)
    if input.typenum == BOOL:
        refuse_dtype(RuntimeError, BOOL)
    check_extreme(input, &request, how, RuntimeError, IndexError)
    cdef Tensor places = new_reduced(input, &request, INT64)
    reduce_into(input, &request, None, places, None)
    return places


cdef object max_or_min(Tensor input, object dim, bint keepdim, object other, int how, object out):
    cdef Request request
    if is_tensor(dim) or (dim is None and other is not None):
        return compute(UFUNCS["maximum" if how == HIGHEST else "minimum"], input, other if dim is None else dim, None,
                       out)
    if other is not None or (dim is None and keepdim):
        raise TypeError("expected nothing more, or a dim and keepdim, or another tensor")
    if dim is None:
        return deliver_same_dtype(extreme(input, None, False, how), out)
    read_request(&request, input, read_int(dim, "dim"), keepdim)
    check_extreme(input, &request, how, RuntimeError, IndexError)
    cdef Tensor values = new_reduced(input, &request, input.typenum), places = new_reduced(input, &request, INT64)
    reduce_into(input, &request, values, places, None)
    return deliver_same_dtype(named_pair(Max if how == HIGHEST else Min, values, places), out)


@operation(overloads=EXTREME_FORMS)
def max(input: Tensor, dim: Operand | None = None, keepdim: Flag = False, *, other: Operand | None = None,
        out: Any = None) -> Any:
    """The largest element; with `dim`, the `(values, indices)` along it; with a second tensor, `maximum`.

    >>> x = tt.tensor([[1, 5], [7, 2]])
    >>> tt.max(x)
    tensor(7)
    >>> tuple(tt.max(x, dim=1))
    (tensor([5, 7]), tensor([1, 0]))
    """
    return max_or_min(input, dim, keepdim, other, HIGHEST, out)


@operation(overloads=EXTREME_FORMS)
def min(input: Tensor, dim: Operand | None = None, keepdim: Flag = False, *, other: Operand | None = None,
        out: Any = None) -> Any:
    """The smallest element; with `dim`, the `(values, indices)` along it; with a second tensor, `minimum`.

    >>> x = tt.tensor([[1, 5], [7, 2]])
    >>> tt.min(x)
    tensor(1)
    >>> tuple(tt.min(x, dim=1))
    (tensor([1, 2]), tensor([0, 1]))
    """
    return max_or_min(input, dim, keepdim, other, LOWEST, out)


@operation(out="same dtype")
def amax(input: Tensor, dim: Axes = None, keepdim: Flag = False) -> Tensor:
    """The largest values over `dim`, which may be several dims or, by default, all. NaN wins.

    >>> tt.amax(tt.arange(8).view(2, 2, 2), dim=(1, 2))
    tensor([3, 7])
    """
    return extreme(input, dim, keepdim, HIGHEST)


@operation(out="same dtype")
def amin(input: Tensor, dim: Axes = None, keepdim: Flag = False) -> Tensor:
    """The smallest values over `dim`, which may be several dims or, by default, all. NaN wins.

    >>> tt.amin(tt.arange(8).view(2, 2, 2), dim=(1, 2))
    tensor([0, 4])
    """
    return extreme(input, dim, keepdim, LOWEST)


@operation(out="same dtype")
def aminmax(input: Tensor, *, dim: int | None = None, keepdim: Flag = False) -> MinAndMax:
    """The `(min, max)` along `dim`, or of everything.

    >>> tuple(tt.aminmax(tt.tensor([3, 1, 2])))
    (tensor(1), tensor(3))
    """
    return named_pair(Range, extreme(input, dim, keepdim, LOWEST), extreme(input, dim, keepdim, HIGHEST))


@operation(out="same dtype")
def argmax(input: Tensor, dim: int | None = None, keepdim: Flag = False) -> Tensor:
    """The position of the first largest element along `dim`, or in the flattened tensor.

    >>> tt.argmax(tt.tensor([1, 7, 7]))
    tensor(1)
    """
    return place_of_extreme(input, dim, keepdim, HIGHEST)


@operation(out="same dtype")
def argmin(input: Tensor, dim: int | None = None, keepdim: Flag = False) -> Tensor:
    """The position of the first smallest element along `dim`, or in the flattened tensor.

    >>> tt.argmin(tt.tensor([[4, 3], [1, 1]]))
    tensor(2)
    """
    return place_of_extreme(input, dim, keepdim, LOWEST)
