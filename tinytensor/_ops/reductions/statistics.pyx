"""Variances, norms and `logsumexp` over some dims or all of them."""

from libc.math cimport INFINITY, NAN, isfinite

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.annotations cimport Axes, DType, Flag, Out, Real
from tinytensor._core.dtype cimport dtype_of, read_dtype, type_name
from tinytensor._core.promotion cimport promote
from tinytensor._core.shape cimport Layout, remove_dim
from tinytensor._core.tensor cimport Tensor, data_of, read_layout, view_with
from tinytensor._engine.arguments cimport read_flag, read_tensor
from tinytensor._engine.checks cimport refuse_dtype
from tinytensor._engine.copy cimport assign_tensor, row_major_as
from tinytensor._engine.elementwise cimport Ufunc
from tinytensor._engine.outputs cimport deliver, deliver_same_dtype
from tinytensor._engine.reduction cimport Request, new_reduced, read_request, reduce_into, reduced, reduced_length
from tinytensor._kernels.elements cimport FLOAT64, INT64, is_complex_type, is_integral_type, kind_of, real_type
from tinytensor._kernels.parallel.axis cimport plain_type
from tinytensor._kernels.reduce.loops cimport DEVIATIONS, HIGHEST, LOWEST, POWER, SQUARES, SUM
from tinytensor._kernels.reduce.strided cimport DIVIDED, ROOT_OF_DIVIDED
from tinytensor._ops.pointwise.functions cimport UFUNCS
from tinytensor._ops.reductions.reductions cimport check_extreme, totalled
from tinytensor._ops.views.slices cimport selected

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._interop.numpy_functions import in_numpy
from tinytensor._ops.views.reshape import view_as_real

function, _, operation = decorators(shape=shapes.same_sizes())


cdef Tensor part_of(Tensor complex, int which):
    cdef Tensor parts = view_as_real(complex)
    return selected(parts, parts.rank - 1, which)


cdef Tensor precise_means(Tensor tensor, Request* request):
    """As float64. They are taken from one of the elements, so the mean of equal values is that very value."""
    cdef Tensor starts = new_reduced(tensor, request, FLOAT64), means = new_reduced(tensor, request, FLOAT64)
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
        assign_tensor(starts, view_with(tensor, &firsts))
    for i in range(count):
        start[i] = start[i] if tensor.count and isfinite(start[i]) else 0
    request.how, request.item_type = DEVIATIONS, plain_type(tensor.typenum)
    request.finish, request.divisor = DIVIDED, reduced_length(tensor, request)
    reduce_into(tensor, request, means, None, starts)
    for i in range(count):
        mean[i] += start[i]
    return means


cdef Tensor squares_about(Tensor tensor, Request* request, bint centred, double divisor, bint root, Tensor means):
    """The sum of the squared distances from the mean, or from zero, divided and perhaps rooted. Two passes.

    `means` is None, or gets the means.
    """
    cdef Tensor centres, result
    if is_complex_type(tensor.typenum):
        real, imaginary = [
            squares_about(part_of(tensor, i), request, centred, divisor, False,
                          None if means is None else part_of(means, i))
            for i in range(2)
        ]
        return real.add_(imaginary).sqrt_() if root else real.add_(imaginary)
    centres = precise_means(tensor, request) if centred else None
    if means is not None:
        assign_tensor(means, centres)
    request.how, request.item_type = SQUARES if centred else POWER, plain_type(tensor.typenum)
    request.finish, request.divisor = ROOT_OF_DIVIDED if root else DIVIDED, divisor
    result = new_reduced(tensor, request, tensor.typenum)
    reduce_into(tensor, request, result, None, centres)
    return result


cdef object spread(Tensor input, object dim, object unbiased, object correction, bint keepdim, bint root,
                   bint with_mean, object out):
    cdef Request request
    if type(dim) is bool and unbiased is None:
        dim, unbiased = None, dim
    if unbiased is not None and correction is not None:
        raise TypeError("got both unbiased and correction")
    cdef double lost = 1 if correction is None else <double>correction
    if unbiased is not None:
        lost = read_flag(unbiased, "unbiased")
    read_request(&request, input, dim, keepdim)
    if is_integral_type(input.typenum):
        refuse_dtype(RuntimeError, input.typenum)
    if out is not None and is_integral_type(read_tensor(out, "out").typenum):
        refuse_dtype(RuntimeError, (<Tensor>out).typenum)
    cdef int typenum = input.typenum if out is None else promote(input.typenum, real_type((<Tensor>out).typenum))
    if typenum != input.typenum:  # a wider `out` sets the precision
        input = row_major_as(input, typenum)
    cdef double freedom = reduced_length(input, &request) - lost
    cdef Tensor means = new_reduced(input, &request, input.typenum) if with_mean else None
    result = squares_about(input, &request, True, freedom if freedom > 0 else 0, root, means)
    return (result, means) if with_mean else deliver(result, out)


@operation()
def var(input: Tensor, dim: Axes = None, unbiased: bool | None = None, keepdim: Flag = False, *,
        correction: Real | None = None, out: Out = None) -> Tensor:
    """The variance over `dim`, or of everything, divided by the count less `correction`, which defaults to 1.

    >>> tt.var(tt.tensor([1., 3.])), tt.var(tt.tensor([1., 3.]), correction=0)
    (tensor(2.), tensor(1.))
    """
    return spread(input, dim, unbiased, correction, keepdim, False, False, out)


@operation()
def std(input: Tensor, dim: Axes = None, unbiased: bool | None = None, keepdim: Flag = False, *,
        correction: Real | None = None, out: Out = None) -> Tensor:
    """The square root of `var`.

    >>> tt.std(tt.tensor([1., 3., 5.]))
    tensor(2.)
    """
    return spread(input, dim, unbiased, correction, keepdim, True, False, out)


@function()
def var_mean(input: Tensor, dim: Axes = None, unbiased: bool | None = None, keepdim: Flag = False, *,
             correction: Real | None = None) -> tuple[Tensor, Tensor]:
    """`var` and `mean`, as a pair.

    >>> tt.var_mean(tt.tensor([1., 3., 5.]))
    (tensor(4.), tensor(3.))
    """
    return spread(input, dim, unbiased, correction, keepdim, False, True, None)


@function()
def std_mean(input: Tensor, dim: Axes = None, unbiased: bool | None = None, keepdim: Flag = False, *,
             correction: Real | None = None) -> tuple[Tensor, Tensor]:
    """`std` and `mean`, as a pair.

    >>> tt.std_mean(tt.tensor([1., 3., 5.]))
    (tensor(2.), tensor(3.))
    """
    return spread(input, dim, unbiased, correction, keepdim, True, True, None)


cdef Tensor with_magnitudes(Tensor tensor, Request* request):
    if is_complex_type(tensor.typenum):
        return tensor.abs()
    request.prepare = (<Ufunc>UFUNCS["abs"]).loops
    return tensor


cdef Tensor norm_by_powers(Tensor tensor, Request* request, double order):
    """If a sum of powers has overflowed or underflowed, the magnitudes are first divided by the one that dominates."""
    cdef Tensor powers = tensor.abs().pow_(order)
    cdef Tensor sums = totalled(powers, request, SUM, powers.typenum)
    cdef double least = 1e-290 if powers.typenum == FLOAT64 else 1e-30
    if tensor.count == 0 or not sums.lt(least).logical_or_(sums.isinf()).any():
        return sums.pow_(1 / order)
    powers = tensor.abs()
    dims = [dim for dim in range(tensor.rank) if request.dims >> dim & 1]
    units = powers.amax(dims, True) if order > 0 else powers.amin(dims, True)
    units = units.where(units.isfinite() & units.gt(0), 1)
    sums = totalled(powers.div_(units).pow_(order), request, SUM, powers.typenum)
    return sums.pow_(1 / order).mul_(units.view_as(sums))


cdef Tensor nuclear_norm(Tensor tensor, object dim, bint keepdim):
    if is_integral_type(tensor.typenum) or tensor.typenum != plain_type(tensor.typenum):
        refuse_dtype(RuntimeError, tensor.typenum)
    dims = tuple(range(tensor.rank)) if dim is None else dim
    if not isinstance(dims, (tuple, list)) or len(dims) != 2 or tensor.rank < 2:
        raise RuntimeError(f"the nuclear norm is over two dims; got {dims}")
    cdef Tensor result = tensor.real.sum(dims, keepdim)  # it checks the arguments and has the right shape
    matrices = tensor.movedim(tuple(dims), (-2, -1))
    norms = in_numpy(lambda np, a: np.linalg.norm(a, "nuc", (-2, -1)), matrices, blas_copies=4)
    return result.copy_(norms.reshape(result.shape))


@operation()
def norm(input: Tensor, p: Real | str | None = "fro", dim: Axes = None, keepdim: Flag = False, out: Out = None,
         dtype: DType | None = None) -> Tensor:
    """The p-norm over `dim`, or of everything. "fro" is 2, and "nuc" is a matrix's nuclear norm.

    >>> tt.norm(tt.tensor([3., -4.])), tt.norm(tt.tensor([3., -4.]), p=1)
    (tensor(5.), tensor(7.))
    """
    cdef Request request
    if isinstance(p, str) and (p != "fro" or (isinstance(dim, (tuple, list)) and len(dim) > 2)):
        if p != "nuc":
            raise RuntimeError(f"expected a number, 'fro' over at most 2 dims, or 'nuc'; got {p!r}")
        return deliver_same_dtype(nuclear_norm(input.to(dtype), dim, keepdim), out)
    cdef double order = 2 if p is None or isinstance(p, str) else <double>p
    cdef Tensor result, tensor = input
    read_request(&request, input, dim, keepdim)
    cdef int typenum = read_dtype(dtype, tensor.typenum)
    if is_integral_type(tensor.typenum):
        refuse_dtype(RuntimeError, tensor.typenum)
    if kind_of(typenum) != kind_of(tensor.typenum) or promote(typenum, tensor.typenum) != typenum:
        raise RuntimeError(f"{type_name(tensor.typenum)} cannot be widened to the dtype {type_name(typenum)}")
    if reduced_length(tensor, &request) == 0 and (order < 0 or order == INFINITY):
        raise RuntimeError(f"there is no {p}-norm of no elements")
    tensor = tensor if typenum == tensor.typenum else row_major_as(tensor, typenum)
    if order == 2:
        result = squares_about(tensor, &request, False, 1, True, None)
    elif order == 0:
        result = totalled(tensor.ne(0), &request, SUM, INT64)
    elif order == INFINITY or order == -INFINITY:
        tensor = with_magnitudes(tensor, &request)
        check_extreme(tensor, &request, HIGHEST if order > 0 else LOWEST, None, RuntimeError)
        result = reduced(tensor, &request)
    elif order == 1:
        result = totalled(with_magnitudes(tensor, &request), &request, SUM, real_type(typenum))
    else:
        result = norm_by_powers(tensor.to(dtype_of(plain_type(typenum))), &request, order)
    return deliver_same_dtype(row_major_as(result, real_type(typenum)), out)


@operation(aliases=["special.logsumexp"])
def logsumexp(input: Tensor, dim: Axes = None, keepdim: Flag = False, *, out: Out = None) -> Tensor:
    """`log(sum(exp(input)))` over `dim`, without overflow.

    >>> tt.logsumexp(tt.tensor([1000., 1000.]), dim=0)
    tensor(1000.6932)
    """
    cdef Request request
    if dim is None:
        raise TypeError("missing the argument dim")
    cdef Tensor peaks, tensor = input
    read_request(&request, input, dim, keepdim)
    cdef int typenum = dtypes.default_float if is_integral_type(tensor.typenum) else tensor.typenum
    cdef bint keeps = request.keepdim
    if out is not None and kind_of(read_tensor(out, "out").typenum) < kind_of(typenum):
        refuse_dtype(RuntimeError, (<Tensor>out).typenum)
    tensor = tensor if tensor.typenum == plain_type(typenum) else row_major_as(tensor, plain_type(typenum))
    request.keepdim, request.how = True, HIGHEST
    request.item_type = request.result_type = real_type(tensor.typenum)
    peaks = reduced(part_of(tensor, 0) if is_complex_type(typenum) else tensor, &request).nan_to_num_(NAN, 0, 0)
    request.keepdim = keeps
    tensor = tensor.sub(peaks) if tensor is input else tensor.sub_(peaks)
    cdef Tensor result = totalled(tensor.exp_(), &request, SUM, tensor.typenum).log_()
    return deliver(row_major_as(result.add_(peaks.view_as(result)), typenum), out)
