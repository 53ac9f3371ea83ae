"""Running totals and extremes along a dim."""

from tinytensor._core.annotations cimport DType, Int, Out, ValuesAndIndices
from tinytensor._core.dtype cimport read_dtype
from tinytensor._core.shape cimport same_sizes, wrap_dim_or_scalar
from tinytensor._core.tensor cimport Tensor, describe_tensor, new_empty
from tinytensor._engine.axis cimport attach, begin_axis_iter, run_along_axis
from tinytensor._engine.checks cimport refuse_dtype
from tinytensor._engine.copy cimport copy_tensor
from tinytensor._engine.named_tuples cimport named_pair, named_type
from tinytensor._engine.outputs cimport IN_PLACE, deliver_same_dtype, read_out_type, resize_and_fill
from tinytensor._engine.overlap cimport overlaps, same_elements
from tinytensor._kernels.elements cimport BOOL, INT64, NO_TYPE, Array, is_complex_type, is_integral_type, magnitude
from tinytensor._kernels.memoryviews cimport dims_at
from tinytensor._kernels.parallel.axis cimport SOURCE, AxisIter
from tinytensor._kernels.reduce.scan cimport MAXIMUM, MINIMUM, PRODUCT, SCANNED_AT_ONCE, SUM, scan_slices, scan_type
from tinytensor._ops.creation.factories cimport new_zeroed

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

_, _, operation = decorators(shape=shapes.same_sizes())


cdef enum:
    EFFORT = 8  # for one element, as `run_along_axis` counts it

cdef type RUNNING_MAXIMUM = named_type("cummax", ("values", "indices"))
cdef type RUNNING_MINIMUM = named_type("cummin", ("values", "indices"))


cdef inline Tensor as_type(Tensor tensor, int typenum):
    return tensor if tensor.typenum == typenum else copy_tensor(tensor, typenum, True)


cdef int write_scan(Tensor values, Tensor indices, Tensor source, int dim, int scan) except -1:
    cdef AxisIter slices
    if source.count == 0:
        return 0
    begin_axis_iter(&slices, source, dim, &scan)
    attach(&slices, values, dim)
    attach(&slices, indices, dim)
    if magnitude(slices.along[SOURCE]) > 1:
        slices.grain = SCANNED_AT_ONCE
    return run_along_axis(&slices, scan_slices, EFFORT * slices.length)


cdef bint can_scan_into(Tensor out, Tensor source) except -1:
    cdef Array written, read
    if out.typenum != source.typenum or not out.row_major or not same_sizes(out.sizes, source.sizes):
        return False
    describe_tensor(out, &written)
    describe_tensor(source, &read)
    return not written.readonly and (not overlaps(&written, &read) or same_elements(&written, &read))


cdef Tensor accumulated(Tensor input, Py_ssize_t given, object dtype, object out, int scan):
    cdef int typenum = read_dtype(dtype, NO_TYPE), dim = wrap_dim_or_scalar(given, input.rank)
    cdef Tensor result
    out = input if out is IN_PLACE else out
    if out is not None:
        typenum = read_out_type(out, typenum)
    elif typenum == NO_TYPE:
        typenum = INT64 if is_integral_type(input.typenum) else input.typenum
    if input.rank == 0 or input.count == 0:
        return deliver_same_dtype(copy_tensor(input, typenum, True), out)
    if typenum == BOOL:
        refuse_dtype(NotImplementedError, typenum)
    cdef Tensor source = as_type(as_type(input, typenum), scan_type(scan, typenum))
    if out is not None and can_scan_into(<Tensor>out, source):
        write_scan(<Tensor>out, None, source, dim, scan)
        return <Tensor>out
    result = new_empty(source.typenum, source.sizes) if source is input else source
    write_scan(result, None, source, dim, scan)
    return as_type(result, typenum) if out is None else resize_and_fill(out, result)


@operation(inplace="values")
def cumsum(input: Tensor, dim: Int, *, dtype: DType | None = None, out: Out = None) -> Tensor:
    """The running sum along `dim`. Integers give int64 unless `dtype` is given; floats add up in float64.

    >>> tt.cumsum(tt.tensor([1, 2, 3, 4]), 0)
    tensor([ 1,  3,  6, 10])
    """
    return accumulated(input, dim, dtype, out, SUM)


@operation(inplace="values")
def cumprod(input: Tensor, dim: Int, *, dtype: DType | None = None, out: Out = None) -> Tensor:
    """The running product along `dim`. The dtypes are as for `cumsum`.

    >>> tt.cumprod(tt.tensor([1, 2, 3, 4]), 0)
    tensor([ 1,  2,  6, 24])
    """
    return accumulated(input, dim, dtype, out, PRODUCT)


cdef object running_extremes(Tensor input, Py_ssize_t given, int scan):
    cdef int typenum = input.typenum, dim = wrap_dim_or_scalar(given, input.rank) if input.count else 0
    cdef Tensor source, values, indices
    if input.rank == 0:
        values, indices = copy_tensor(input, typenum, True), new_zeroed(INT64, dims_at(NULL, 0))
    elif is_complex_type(typenum) and input.count:
        refuse_dtype(NotImplementedError, typenum)
    else:
        source = as_type(input, scan_type(scan, typenum))
        values, indices = new_empty(source.typenum, source.sizes), new_empty(INT64, source.sizes)
        write_scan(values, indices, source, dim, scan)
        values = as_type(values, typenum)
    return named_pair(RUNNING_MAXIMUM if scan == MAXIMUM else RUNNING_MINIMUM, values, indices)


@operation(out="same dtype")
def cummax(input: Tensor, dim: Int) -> ValuesAndIndices:
    """The `(values, indices)` of the running maximum along `dim`. NaN wins, and so does the latest of equals.

    >>> tuple(tt.cummax(tt.tensor([1, 3, 2, 5]), 0))
    (tensor([1, 3, 3, 5]), tensor([0, 1, 1, 3]))
    """
    return running_extremes(input, dim, MAXIMUM)


@operation(out="same dtype")
def cummin(input: Tensor, dim: Int) -> ValuesAndIndices:
    """The `(values, indices)` of the running minimum along `dim`. NaN wins, and so does the latest of equals.

    >>> tuple(tt.cummin(tt.tensor([4, 2, 3, 1]), 0))
    (tensor([4, 2, 2, 1]), tensor([0, 1, 1, 3]))
    """
    return running_extremes(input, dim, MINIMUM)
