"""Sums, extremes and statistics over some dims or all of them."""

from libc.math cimport INFINITY, NAN, isfinite

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.base cimport TensorBase, data_of, is_tensor, read_layout, twin, view_with
from tinytensor._core.dtype cimport code_name, dtype_of, read_dtype
from tinytensor._core.promotion cimport kind_of, promote
from tinytensor._core.shape cimport Layout, remove_dim
from tinytensor._engine.arguments cimport dim_or_axis, read_flag, read_int, read_tensor
from tinytensor._engine.checks cimport refuse_dtype
from tinytensor._engine.elementwise cimport PLAIN
from tinytensor._engine.named cimport named_type
from tinytensor._engine.outputs cimport deliver, deliver_pair, deliver_same_dtype, read_out_code
from tinytensor._engine.reduction cimport (
    Request, begin_request, folded_length, new_reduced, read_request, reduce_into, reduced,
)
from tinytensor._engine.transfer cimport assign_tensor, fill_tensor, row_major_as
from tinytensor._kernels.elements cimport (
    BOOL, FLOAT64, INT64, NO_CODE, UINT8, UINT64, is_complex_code, is_float_code, real_code,
)
from tinytensor._kernels.fold cimport COUNT, DEVIATIONS, FIND_FALSE, FIND_TRUE, HIGHEST, LOWEST, PRODUCT, SQUARES, SUM
from tinytensor._kernels.lanes cimport plain_code
from tinytensor._kernels.reduce cimport AS_IS, DIVIDED, IS_NOT_ZERO, IS_ZERO, ROOT_OF_DIVIDED
from tinytensor._ops.pointwise cimport evaluate, rule_named
from tinytensor._ops.windows cimport selected

from tinytensor._ops.bridge import call_numpy, in_numpy
from tinytensor._ops.reshape import view_as_real

cdef type Max = named_type("max", ("values", "indices"))
cdef type Min = named_type("min", ("values", "indices"))
cdef type Range = named_type("aminmax", ("min", "max"))


cdef inline int asked_code(object dtype, object out, str op) except -2:
    return read_out_code(out, read_dtype(dtype, NO_CODE), op)


cdef TensorBase part_of(TensorBase complex, int which):
    cdef TensorBase parts = view_as_real(complex)
    return selected(parts, parts.rank - 1, which)


# Sums

cdef TensorBase totalled(TensorBase tensor, Request* request, int how, int code):
    """The sum or product as `code`, to which the elements are cast first."""
    cdef TensorBase result
    request.how, request.result_code, request.item_code = how, code, plain_code(code)
    if is_complex_code(code):
        tensor = twin(tensor) if tensor.code == code else row_major_as(tensor, code)
        if how == PRODUCT:
            return complex_product(tensor, request)
        result = new_reduced(tensor, request, code)
        request.item_code = real_code(code)
        parts = view_as_real(tensor)  # one more dim, which stays
        request.dims &= (1ULL << tensor.rank) - 1
        reduce_into(parts, request, view_as_real(result), None, None)
        return result
    if code == BOOL or (tensor.code == BOOL and code <= INT64):
        ask_for_truths(request, FIND_FALSE if how == PRODUCT else COUNT)
    elif code <= INT64 and tensor.code <= INT64:
        request.item_code = tensor.code  # wrapping first or last comes to the same
    elif request.item_code != code and tensor.code != code:
        tensor = row_major_as(tensor, code)
    return reduced(tensor, request)


cdef inline void ask_for_truths(Request* request, int how) noexcept:
    request.how, request.item_code = how, UINT8
    request.finish = AS_IS if how == COUNT else IS_ZERO if how == FIND_FALSE else IS_NOT_ZERO


cdef TensorBase complex_product(TensorBase tensor, const Request* request):
    cdef TensorBase result = new_reduced(tensor, request, tensor.code)
    dims = tuple([dim for dim in range(tensor.rank) if request.dims >> dim & 1])
    if tensor.count == 0:
        return result.fill_(1)
    call_numpy("prod", lambda np, *given: np.prod(*given), tensor, dims, None, result, request.keepdim)
    return result


cdef inline int total_code_for(TensorBase tensor, int asked) noexcept:
    if asked != NO_CODE:
        return asked
    return INT64 if tensor.code <= INT64 and tensor.code != UINT64 else tensor.code


def sum(TensorBase input not None, dim=None, keepdim=False, *, dtype=None, out=None, axis=None, keepdims=None):
    """The sum over `dim`, which may be several dims or, by default, all. Integers and bools add up in int64.

    >>> tt.sum(tt.tensor([[1, 2], [3, 4]]), dim=0)
    tensor([4, 6])
    >>> tt.sum(tt.tensor([True, False, True]))
    tensor(2)
    """
    cdef Request request
    read_request(&request, input, dim, axis, keepdim, keepdims, "sum")
    return deliver(totalled(input, &request, SUM, total_code_for(input, asked_code(dtype, out, "sum"))), out, "sum")


def prod(TensorBase input not None, dim=None, keepdim=False, *, dtype=None, out=None, axis=None, keepdims=None):
    """The product over `dim`, or over everything.

    >>> tt.prod(tt.tensor([[1, 2], [3, 4]]), dim=1)
    tensor([ 2, 12])
    """
    cdef Request request
    cdef TensorBase tensor = begin_request(&request, input, one_dim(dim, axis, "prod"), None, keepdim, keepdims, "prod")
    cdef int code = total_code_for(tensor, asked_code(dtype, out, "prod"))
    return deliver(totalled(tensor, &request, PRODUCT, code), out, "prod")


cdef inline object one_dim(object dim, object axis, str op):
    dim = dim_or_axis(dim, axis, None, op)
    return None if dim is None else <object>read_int(dim, op, "dim")


cdef TensorBase averaged(TensorBase tensor, Request* request, int code):
    request.finish, request.divisor = DIVIDED, folded_length(tensor, request)
    return totalled(tensor, request, SUM, code)


def mean(TensorBase input not None, dim=None, keepdim=False, *, dtype=None, out=None, axis=None, keepdims=None):
    """The mean over `dim`, which may be several dims or, by default, all.

    >>> tt.mean(tt.tensor([[1., 3.], [5., 9.]]), dim=1)
    tensor([2., 7.])
    """
    cdef Request request
    cdef TensorBase tensor = begin_request(&request, input, dim, axis, keepdim, keepdims, "mean")
    cdef int code = asked_code(dtype, out, "mean")
    if (tensor.code if dtype is None else code) <= INT64 or NO_CODE < code <= INT64:
        raise RuntimeError("mean: expected floats or complex numbers; cast the tensor, or pass such a dtype")
    return deliver(averaged(tensor, &request, tensor.code if code == NO_CODE else code), out, "mean")


def nansum(TensorBase input not None, dim=None, keepdim=False, *, dtype=None, out=None, axis=None, keepdims=None):
    """`sum`, with NaN counted as zero.

    >>> tt.nansum(tt.tensor([1., tt.nan, 3.]))
    tensor(4.)
    """
    if is_complex_code(input.code):
        refuse_dtype(RuntimeError, input.code, "nansum")
    numbers = input.nan_to_num(0, INFINITY, -INFINITY) if is_float_code(input.code) else input
    return sum(numbers, dim, keepdim, dtype=dtype, out=out, axis=axis, keepdims=keepdims)


def nanmean(TensorBase input not None, dim=None, keepdim=False, *, dtype=None, out=None, axis=None, keepdims=None):
    """`mean` of the elements that are not NaN.

    >>> tt.nanmean(tt.tensor([1., tt.nan, 3.]))
    tensor(2.)
    """
    if not is_float_code(input.code):
        refuse_dtype(RuntimeError, input.code, "nanmean")
    cdef int code = asked_code(dtype, out, "nanmean")
    code = input.code if code == NO_CODE else code
    if code <= INT64:
        refuse_dtype(RuntimeError, code, "nanmean")
    total = nansum(input, dim, keepdim, dtype=dtype_of(plain_code(code)), axis=axis, keepdims=keepdims)
    count = sum(input.eq(input), dim, keepdim, axis=axis, keepdims=keepdims)
    return deliver(row_major_as(total.div_(count), code), out, "nanmean")


cdef TensorBase counted(TensorBase input, object dim, object axis, object keepdim, object keepdims, int how, str op):
    cdef Request request
    cdef TensorBase tensor = begin_request(&request, input, dim, axis, keepdim, keepdims, op)
    dim = dim if axis is None else axis
    if how != COUNT and isinstance(dim, (tuple, list)) and not dim:
        request.dims = 0  # for any and all alone, no dims means none
    ask_for_truths(&request, how)
    request.result_code = INT64 if how == COUNT else UINT8 if tensor.code == UINT8 else BOOL
    return reduced(tensor, &request)


cdef TensorBase deliver_truth(TensorBase result, object out, str op):
    if out is not None and read_tensor(out, op, "out").code > UINT8:
        raise RuntimeError(f"{op}: out must be bool or uint8; got {code_name((<TensorBase>out).code)}")
    return deliver(result, out, op)


def all(TensorBase input not None, dim=None, keepdim=False, *, out=None, axis=None, keepdims=None):
    """Whether every element over `dim`, or at all, is non-zero.

    >>> tt.all(tt.tensor([[1, 2], [0, 3]]), dim=1)
    tensor([ True, False])
    """
    return deliver_truth(counted(input, dim, axis, keepdim, keepdims, FIND_FALSE, "all"), out, "all")


def any(TensorBase input not None, dim=None, keepdim=False, *, out=None, axis=None, keepdims=None):
    """Whether some element over `dim`, or at all, is non-zero.

    >>> tt.any(tt.tensor([[0, 0], [0, 3]]), dim=1)
    tensor([False,  True])
    """
    return deliver_truth(counted(input, dim, axis, keepdim, keepdims, FIND_TRUE, "any"), out, "any")


def count_nonzero(TensorBase input not None, dim=None, *, axis=None):
    """How many elements over `dim`, or in all, are non-zero.

    >>> tt.count_nonzero(tt.tensor([[0, 5], [2, 3]]), dim=1)
    tensor([1, 2])
    """
    return counted(input, dim, axis, False, None, COUNT, "count_nonzero")


# Extremes

cdef int check_extreme(TensorBase tensor, Request* request, int how, object if_complex, object if_empty,
                       str op) except -1:
    if is_complex_code(tensor.code):
        refuse_dtype(if_complex, tensor.code, op)
    if folded_length(tensor, request) == 0:
        raise (if_empty if ~request.dims == 0 else IndexError)(f"{op}: there are no elements to choose from")
    request.how, request.item_code, request.result_code = how, plain_code(tensor.code), tensor.code
    return 0


cdef TensorBase extreme(TensorBase input, object dim, object axis, object keepdim, object keepdims, int how,
                        object out, str op):
    cdef Request request
    cdef TensorBase tensor = begin_request(&request, input, dim, axis, keepdim, keepdims, op)
    check_extreme(tensor, &request, how, NotImplementedError, RuntimeError, op)
    return deliver_same_dtype(reduced(tensor, &request), out, op)


cdef TensorBase place_of_extreme(TensorBase input, object dim, object keepdim, object keepdims, int how, object out,
                                 str op):
    cdef Request request
    cdef TensorBase tensor = begin_request(&request, input, dim, None, keepdim, keepdims, op)
    if tensor.code == BOOL:
        refuse_dtype(RuntimeError, BOOL, op)
    check_extreme(tensor, &request, how, RuntimeError, IndexError, op)
    cdef TensorBase places = new_reduced(tensor, &request, INT64)
    reduce_into(tensor, &request, None, places, None)
    return deliver_same_dtype(places, out, op)


cdef object max_or_min(TensorBase input, object dim, object keepdim, object keepdims, object other, int how,
                       object out, str op):
    cdef Request request
    if is_tensor(dim) or (dim is None and other is not None):
        return evaluate(rule_named(op + "imum"), input, other if dim is None else dim, None, out, PLAIN, NULL)
    if other is not None or (dim is None and (keepdim is not False or keepdims is not None)):
        raise TypeError(f"{op}: expected nothing more, or a dim and keepdim, or another tensor")
    if dim is None:
        return extreme(input, None, None, False, None, how, out, op)
    cdef TensorBase tensor = begin_request(&request, input, one_dim(dim, None, op), None, keepdim, keepdims, op)
    check_extreme(tensor, &request, how, RuntimeError, IndexError, op)
    cdef TensorBase values = new_reduced(tensor, &request, tensor.code), places = new_reduced(tensor, &request, INT64)
    reduce_into(tensor, &request, values, places, None)
    return deliver_pair(Max if how == HIGHEST else Min, values, places, out, op)


def max(TensorBase input not None, dim=None, keepdim=False, *, other=None, out=None, axis=None, keepdims=None):
    """The largest element; with `dim`, the `(values, indices)` along it; with a second tensor, `maximum`.

    >>> x = tt.tensor([[1, 5], [7, 2]])
    >>> tt.max(x)
    tensor(7)
    >>> tuple(tt.max(x, dim=1))
    (tensor([5, 7]), tensor([1, 0]))
    """
    return max_or_min(input, dim_or_axis(dim, axis, None, "max"), keepdim, keepdims, other, HIGHEST, out, "max")


def min(TensorBase input not None, dim=None, keepdim=False, *, other=None, out=None, axis=None, keepdims=None):
    """The smallest element; with `dim`, the `(values, indices)` along it; with a second tensor, `minimum`.

    >>> x = tt.tensor([[1, 5], [7, 2]])
    >>> tt.min(x)
    tensor(1)
    >>> tuple(tt.min(x, dim=1))
    (tensor([1, 2]), tensor([0, 1]))
    """
    return max_or_min(input, dim_or_axis(dim, axis, None, "min"), keepdim, keepdims, other, LOWEST, out, "min")


def amax(TensorBase input not None, dim=None, keepdim=False, *, out=None, axis=None, keepdims=None):
    """The largest values over `dim`, which may be several dims or, by default, all. NaN wins.

    >>> tt.amax(tt.arange(8).view(2, 2, 2), dim=(1, 2))
    tensor([3, 7])
    """
    return extreme(input, dim, axis, keepdim, keepdims, HIGHEST, out, "amax")


def amin(TensorBase input not None, dim=None, keepdim=False, *, out=None, axis=None, keepdims=None):
    """The smallest values over `dim`, which may be several dims or, by default, all. NaN wins.

    >>> tt.amin(tt.arange(8).view(2, 2, 2), dim=(1, 2))
    tensor([0, 4])
    """
    return extreme(input, dim, axis, keepdim, keepdims, LOWEST, out, "amin")


def aminmax(TensorBase input not None, *, dim=None, keepdim=False, out=None, axis=None, keepdims=None):
    """The `(min, max)` along `dim`, or of everything.

    >>> tuple(tt.aminmax(tt.tensor([3, 1, 2])))
    (tensor(1), tensor(3))
    """
    dim = one_dim(dim, axis, "aminmax")
    return deliver_pair(Range, extreme(input, dim, None, keepdim, keepdims, LOWEST, None, "aminmax"),
                        extreme(input, dim, None, keepdim, keepdims, HIGHEST, None, "aminmax"), out, "aminmax")


def argmax(TensorBase input not None, dim=None, keepdim=False, *, out=None, axis=None, keepdims=None):
    """The position of the first largest element along `dim`, or in the flattened tensor.

    >>> tt.argmax(tt.tensor([1, 7, 7]))
    tensor(1)
    """
    return place_of_extreme(input, one_dim(dim, axis, "argmax"), keepdim, keepdims, HIGHEST, out, "argmax")


def argmin(TensorBase input not None, dim=None, keepdim=False, *, out=None, axis=None, keepdims=None):
    """The position of the first smallest element along `dim`, or in the flattened tensor.

    >>> tt.argmin(tt.tensor([[4, 3], [1, 1]]))
    tensor(2)
    """
    return place_of_extreme(input, one_dim(dim, axis, "argmin"), keepdim, keepdims, LOWEST, out, "argmin")


# Spread

cdef TensorBase precise_means(TensorBase tensor, Request* request):
    """As float64. They are taken from one of the elements, so the mean of equal values is that very value."""
    cdef TensorBase starts = new_reduced(tensor, request, FLOAT64), means = new_reduced(tensor, request, FLOAT64)
    cdef double* start = <double*>data_of(starts)
    cdef double* mean = <double*>data_of(means)
    cdef Py_ssize_t i, count = means.count
    cdef Layout firsts
    read_layout(tensor, &firsts)
    for i in range(tensor.rank - 1, -1, -1):
        if request.dims >> i & 1:
            firsts.sizes[i] = 1
            if not request.keepdim:
                remove_dim(&firsts, i)
    if tensor.count:
        assign_tensor(starts, view_with(tensor, &firsts), "var")
    for i in range(count):
        start[i] = start[i] if tensor.count and isfinite(start[i]) else 0
    request.how, request.item_code = DEVIATIONS, plain_code(tensor.code)
    request.finish, request.divisor = DIVIDED, folded_length(tensor, request)
    reduce_into(tensor, request, means, None, starts)
    for i in range(count):
        mean[i] += start[i]
    return means


cdef TensorBase squares_about(TensorBase tensor, Request* request, bint centred, double divisor, bint root,
                              TensorBase means):
    """The sum of the squared distances from the mean, or from zero, divided and perhaps rooted. Two passes.

    `means` is None, or gets the means.
    """
    cdef TensorBase centres, result
    cdef double zero = 0
    if is_complex_code(tensor.code):
        real, imaginary = [
            squares_about(part_of(tensor, i), request, centred, divisor, False,
                          None if means is None else part_of(means, i))
            for i in range(2)
        ]
        return real.add_(imaginary).sqrt_() if root else real.add_(imaginary)
    if centred:
        centres = precise_means(tensor, request)
    else:
        centres = new_reduced(tensor, request, FLOAT64)
        fill_tensor(centres, &zero)
    if means is not None:
        assign_tensor(means, centres, "var")
    request.how, request.item_code = SQUARES, plain_code(tensor.code)
    request.finish, request.divisor = ROOT_OF_DIVIDED if root else DIVIDED, divisor
    result = new_reduced(tensor, request, tensor.code)
    reduce_into(tensor, request, result, None, centres)
    return result


cdef object spread(TensorBase input, object dim, object axis, object unbiased, object correction, object keepdim,
                   object keepdims, bint root, bint with_mean, object out, str op):
    cdef Request request
    if type(dim) is bool and unbiased is None:
        dim, unbiased = None, dim
    if unbiased is not None and correction is not None:
        raise TypeError(f"{op}: got both unbiased and correction")
    cdef double lost = 1 if correction is None else <double>correction
    if unbiased is not None:
        lost = read_flag(unbiased, op, "unbiased")
    cdef TensorBase tensor = begin_request(&request, input, dim, axis, keepdim, keepdims, op)
    if tensor.code <= INT64:
        refuse_dtype(RuntimeError, tensor.code, op)
    if out is not None and read_tensor(out, op, "out").code <= INT64:
        refuse_dtype(RuntimeError, (<TensorBase>out).code, op)
    cdef int code = tensor.code if out is None else promote(tensor.code, real_code((<TensorBase>out).code))
    if code != tensor.code:  # a wider `out` sets the precision
        tensor = row_major_as(tensor, code)
    cdef double freedom = folded_length(tensor, &request) - lost
    cdef TensorBase means = new_reduced(tensor, &request, tensor.code) if with_mean else None
    result = squares_about(tensor, &request, True, freedom if freedom > 0 else 0, root, means)
    return (result, means) if with_mean else deliver(result, out, op)


def var(TensorBase input not None, dim=None, unbiased=None, keepdim=False, *, correction=None, out=None, axis=None,
        keepdims=None):
    """The variance over `dim`, or of everything, divided by the count less `correction`, which defaults to 1.

    >>> tt.var(tt.tensor([1., 3.])), tt.var(tt.tensor([1., 3.]), correction=0)
    (tensor(2.), tensor(1.))
    """
    return spread(input, dim, axis, unbiased, correction, keepdim, keepdims, False, False, out, "var")


def std(TensorBase input not None, dim=None, unbiased=None, keepdim=False, *, correction=None, out=None, axis=None,
        keepdims=None):
    """The square root of `var`.

    >>> tt.std(tt.tensor([1., 3., 5.]))
    tensor(2.)
    """
    return spread(input, dim, axis, unbiased, correction, keepdim, keepdims, True, False, out, "std")


def var_mean(TensorBase input not None, dim=None, unbiased=None, keepdim=False, *, correction=None, axis=None,
             keepdims=None):
    """`var` and `mean`, as a pair.

    >>> tt.var_mean(tt.tensor([1., 3., 5.]))
    (tensor(4.), tensor(3.))
    """
    return spread(input, dim, axis, unbiased, correction, keepdim, keepdims, False, True, None, "var_mean")


def std_mean(TensorBase input not None, dim=None, unbiased=None, keepdim=False, *, correction=None, axis=None,
             keepdims=None):
    """`std` and `mean`, as a pair.

    >>> tt.std_mean(tt.tensor([1., 3., 5.]))
    (tensor(2.), tensor(3.))
    """
    return spread(input, dim, axis, unbiased, correction, keepdim, keepdims, True, True, None, "std_mean")


cdef TensorBase nuclear_norm(TensorBase tensor, object dim, object keepdim):
    if tensor.code <= INT64 or tensor.code != plain_code(tensor.code):
        refuse_dtype(RuntimeError, tensor.code, "norm")
    dims = tuple(range(tensor.rank)) if dim is None else dim
    if not isinstance(dims, (tuple, list)) or len(dims) != 2 or tensor.rank < 2:
        raise RuntimeError(f"norm: the nuclear norm is over two dims; got {dims}")
    cdef TensorBase result = sum(tensor.real, dims, keepdim)  # it checks the arguments and has the right shape
    return result.copy_(in_numpy("norm", lambda np, a: np.linalg.norm(a, "nuc", tuple(dims), keepdim), tensor))


def norm(TensorBase input not None, p="fro", dim=None, keepdim=False, out=None, dtype=None):
    """The p-norm over `dim`, or of everything. "fro" is 2, and "nuc" is a matrix's nuclear norm.

    >>> tt.norm(tt.tensor([3., -4.])), tt.norm(tt.tensor([3., -4.]), p=1)
    (tensor(5.), tensor(7.))
    """
    cdef Request request
    if isinstance(p, str) and (p != "fro" or (isinstance(dim, (tuple, list)) and len(dim) > 2)):
        if p != "nuc":
            raise RuntimeError(f"norm: expected a number, 'fro' over at most 2 dims, or 'nuc'; got {p!r}")
        return deliver_same_dtype(nuclear_norm(input.to(dtype), dim, keepdim), out, "norm")
    cdef double order = 2 if p is None or isinstance(p, str) else <double>p
    cdef TensorBase result, tensor = begin_request(&request, input, dim, None, keepdim, None, "norm")
    cdef int code = read_dtype(dtype, tensor.code)
    if tensor.code <= INT64:
        refuse_dtype(RuntimeError, tensor.code, "norm")
    if kind_of(code) != kind_of(tensor.code) or promote(code, tensor.code) != code:
        raise RuntimeError(f"norm: {code_name(tensor.code)} cannot be widened to the dtype {code_name(code)}")
    if folded_length(tensor, &request) == 0 and (order < 0 or order == INFINITY):
        raise RuntimeError(f"norm: there is no {p}-norm of no elements")
    tensor = tensor if code == tensor.code else row_major_as(tensor, code)
    if order == 2:
        result = squares_about(tensor, &request, False, 1, True, None)
    elif order == 0:
        result = totalled(tensor.ne(0), &request, SUM, INT64)
    elif order == INFINITY or order == -INFINITY:
        tensor = tensor.abs()
        check_extreme(tensor, &request, HIGHEST if order > 0 else LOWEST, None, RuntimeError, "norm")
        result = reduced(tensor, &request)
    else:
        tensor = tensor.to(dtype_of(plain_code(code))).abs().pow_(order)
        result = totalled(tensor, &request, SUM, tensor.code).pow_(1 / order)
    return deliver_same_dtype(row_major_as(result, real_code(code)), out, "norm")


def logsumexp(TensorBase input not None, dim=None, keepdim=False, *, out=None, axis=None, keepdims=None):
    """`log(sum(exp(input)))` over `dim`, without overflow.

    >>> tt.logsumexp(tt.tensor([1000., 1000.]), dim=0)
    tensor(1000.6932)
    """
    cdef Request request
    if dim is None and axis is None:
        raise TypeError("logsumexp: missing the argument dim")
    cdef TensorBase peaks, tensor = begin_request(&request, input, dim, axis, keepdim, keepdims, "logsumexp")
    cdef int code = dtypes.default_float if tensor.code <= INT64 else tensor.code
    cdef bint keeps = request.keepdim
    if out is not None and kind_of(read_tensor(out, "logsumexp", "out").code) < kind_of(code):
        refuse_dtype(RuntimeError, (<TensorBase>out).code, "logsumexp")
    tensor = tensor if tensor.code == plain_code(code) else row_major_as(tensor, plain_code(code))
    request.keepdim, request.how = True, HIGHEST
    request.item_code = request.result_code = real_code(tensor.code)
    peaks = reduced(part_of(tensor, 0) if is_complex_code(code) else tensor, &request).nan_to_num_(NAN, 0, 0)
    request.keepdim = keeps
    cdef TensorBase result = totalled(tensor.sub(peaks).exp_(), &request, SUM, tensor.code).log_()
    return deliver(row_major_as(result.add_(peaks.view_as(result)), code), out, "logsumexp")
