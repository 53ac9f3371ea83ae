"""Running totals and extremes along a dim."""

from tinytensor._core.base cimport TensorBase, describe_tensor, new_empty
from tinytensor._core.dtype cimport read_dtype
from tinytensor._core.shape cimport same_sizes, wrap_dim_or_scalar
from tinytensor._engine.arguments cimport read_dim
from tinytensor._engine.checks cimport refuse_dtype
from tinytensor._engine.lanes cimport attach, begin_lanes, run_lanes
from tinytensor._engine.named cimport named_type
from tinytensor._engine.outputs cimport deliver_pair, deliver_same_dtype, read_out_code, resize_and_fill
from tinytensor._engine.overlap cimport overlaps, same_elements
from tinytensor._engine.transfer cimport copy_tensor
from tinytensor._kernels.elements cimport BOOL, INT64, NO_CODE, Array, is_complex_code, magnitude
from tinytensor._kernels.lanes cimport SOURCE, Lanes
from tinytensor._kernels.scan cimport MAXIMUM, MINIMUM, PRODUCT, SCANNED_AT_ONCE, SUM, scan_code, scan_lanes
from tinytensor._ops.create cimport new_zeroed


cdef enum:
    EFFORT = 8  # for one element, as `run_lanes` counts it

cdef type RUNNING_MAXIMUM = named_type("cummax", ("values", "indices"))
cdef type RUNNING_MINIMUM = named_type("cummin", ("values", "indices"))


cdef inline TensorBase as_code(TensorBase tensor, int code):
    return tensor if tensor.code == code else copy_tensor(tensor, code, True)


cdef int write_scan(TensorBase values, TensorBase indices, TensorBase source, int dim, int scan) except -1:
    cdef Lanes lanes
    if source.count == 0:
        return 0
    begin_lanes(&lanes, source, dim, &scan)
    attach(&lanes, values, dim)
    attach(&lanes, indices, dim)
    if magnitude(lanes.along[SOURCE]) > 1:
        lanes.grain = SCANNED_AT_ONCE
    return run_lanes(&lanes, scan_lanes, EFFORT * lanes.length)


cdef bint can_scan_into(TensorBase out, TensorBase source) noexcept:
    cdef Array written, read
    if out.code != source.code or not out.row_major or not same_sizes(out.sizes, out.rank, source.sizes, source.rank):
        return False
    describe_tensor(out, &written)
    describe_tensor(source, &read)
    return not written.readonly and (not overlaps(&written, &read) or same_elements(&written, &read))


cdef TensorBase accumulated(TensorBase input, Py_ssize_t given, object dtype, object out, int scan, str op):
    cdef int code = read_dtype(dtype, NO_CODE), dim = wrap_dim_or_scalar(given, input.rank, op)
    cdef TensorBase result
    if out is not None:
        code = read_out_code(out, code, op)
    elif code == NO_CODE:
        code = max(<int>input.code, <int>INT64)
    if input.rank == 0 or input.count == 0:
        return deliver_same_dtype(copy_tensor(input, code, True), out, op)
    if code == BOOL:
        refuse_dtype(NotImplementedError, code, op)
    cdef TensorBase source = as_code(as_code(input, code), scan_code(scan, code))
    if out is not None and can_scan_into(<TensorBase>out, source):
        write_scan(<TensorBase>out, None, source, dim, scan)
        return <TensorBase>out
    result = new_empty(source.code, source.rank, source.sizes) if source is input else source
    write_scan(result, None, source, dim, scan)
    return as_code(result, code) if out is None else resize_and_fill(out, result, op)


def cumsum(TensorBase input not None, dim=None, *, dtype=None, out=None, axis=None):
    """The running sum along `dim`. Integers give int64 unless `dtype` is given; floats add up in float64.

    >>> tt.cumsum(tt.tensor([1, 2, 3, 4]), 0)
    tensor([ 1,  3,  6, 10])
    """
    return accumulated(input, read_dim(dim, axis, None, "cumsum"), dtype, out, SUM, "cumsum")


def cumprod(TensorBase input not None, dim=None, *, dtype=None, out=None, axis=None):
    """The running product along `dim`. The dtypes are as for `cumsum`.

    >>> tt.cumprod(tt.tensor([1, 2, 3, 4]), 0)
    tensor([ 1,  2,  6, 24])
    """
    return accumulated(input, read_dim(dim, axis, None, "cumprod"), dtype, out, PRODUCT, "cumprod")


def cumsum_(TensorBase self not None, dim=None, *, dtype=None, axis=None):
    """`cumsum` in place, in the tensor's own dtype.

    >>> x = tt.tensor([1, 2, 3, 4])
    >>> x.cumsum_(0)
    tensor([ 1,  3,  6, 10])
    """
    return accumulated(self, read_dim(dim, axis, None, "cumsum_"), dtype, self, SUM, "cumsum_")


def cumprod_(TensorBase self not None, dim=None, *, dtype=None, axis=None):
    """`cumprod` in place, in the tensor's own dtype.

    >>> x = tt.tensor([1, 2, 3, 4])
    >>> x.cumprod_(0)
    tensor([ 1,  2,  6, 24])
    """
    return accumulated(self, read_dim(dim, axis, None, "cumprod_"), dtype, self, PRODUCT, "cumprod_")


cdef object running_extremes(TensorBase input, Py_ssize_t given, object out, int scan, str op):
    cdef int code = input.code, dim = wrap_dim_or_scalar(given, input.rank, op) if input.count else 0
    cdef TensorBase source, values, indices
    if input.rank == 0:
        values, indices = copy_tensor(input, code, True), new_zeroed(INT64, 0, NULL)
    elif is_complex_code(code) and input.count:
        refuse_dtype(NotImplementedError, code, op)
    else:
        source = as_code(input, scan_code(scan, code))
        values, indices = new_empty(source.code, source.rank, source.sizes), new_empty(INT64, source.rank, source.sizes)
        write_scan(values, indices, source, dim, scan)
        values = as_code(values, code)
    return deliver_pair(RUNNING_MAXIMUM if scan == MAXIMUM else RUNNING_MINIMUM, values, indices, out, op)


def cummax(TensorBase input not None, dim=None, *, out=None, axis=None):
    """The `(values, indices)` of the running maximum along `dim`. NaN wins, and so does the latest of equals.

    >>> tuple(tt.cummax(tt.tensor([1, 3, 2, 5]), 0))
    (tensor([1, 3, 3, 5]), tensor([0, 1, 1, 3]))
    """
    return running_extremes(input, read_dim(dim, axis, None, "cummax"), out, MAXIMUM, "cummax")


def cummin(TensorBase input not None, dim=None, *, out=None, axis=None):
    """The `(values, indices)` of the running minimum along `dim`. NaN wins, and so does the latest of equals.

    >>> tuple(tt.cummin(tt.tensor([4, 2, 3, 1]), 0))
    (tensor([4, 2, 2, 1]), tensor([0, 1, 1, 3]))
    """
    return running_extremes(input, read_dim(dim, axis, None, "cummin"), out, MINIMUM, "cummin")
