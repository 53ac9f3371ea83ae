"""The one driver of reductions: which dims go, the result's shape, and the kernel's call."""

from cpython.object cimport PyObject

from tinytensor._core.base cimport data_of, new_empty
from tinytensor._engine.arguments cimport dim_or_axis, read_int_or_ints, read_keepdim, wrap_distinct_dims
from tinytensor._engine.transfer cimport hold, let_go
from tinytensor._kernels.elements cimport MAX_DIMS, UINT8, item_size
from tinytensor._kernels.nest cimport Axis
from tinytensor._kernels.pool cimport LARGE_BYTES
from tinytensor._kernels.reduce cimport (
    AS_IS, CENTRES, PLACES, RESULT, SOURCE, TASK_ITEMS, Reduce, plan_reduce, reduce_run, run_reduce,
)


cdef int read_request(Request* request, TensorBase input, object dim, object axis, object keepdim, object keepdims,
                      str op) except -1:
    """Read the dims, of which None and () mean all."""
    cdef Py_ssize_t dims[MAX_DIMS]
    cdef int i, count = 0
    dim = dim_or_axis(dim, axis, None, op)
    if dim is not None:
        count = read_int_or_ints(dim, dims, op, "dim")
    request.keepdim, request.finish = read_keepdim(keepdim, keepdims, op), AS_IS
    request.dims = 0 if count else ~<uint64_t>0
    if count:
        wrap_distinct_dims(dims, count, input.rank, op)
    for i in range(count):
        request.dims |= <uint64_t>1 << dims[i]
    return 0


cdef Py_ssize_t folded_length(TensorBase tensor, const Request* request) noexcept:
    cdef Py_ssize_t length = 1
    cdef int dim
    for dim in range(tensor.rank):
        if request.dims >> dim & 1:
            length *= tensor.sizes[dim]
    return length


cdef TensorBase new_reduced(TensorBase tensor, const Request* request, int code):
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef int dim, rank = 0
    for dim in range(tensor.rank):
        if request.keepdim or not request.dims >> dim & 1:
            sizes[rank] = 1 if request.dims >> dim & 1 else tensor.sizes[dim]
            rank += 1
    return new_empty(code, rank, sizes)


cdef int reduce_into(TensorBase tensor, const Request* request, TensorBase result, TensorBase places,
                     TensorBase centres) except -1:
    """The last three are private and from `new_reduced` on the tensor as it is now, or None."""
    cdef Py_ssize_t nbytes, width = item_size(tensor.code), outputs = 1
    cdef Py_ssize_t result_width = 0 if result is None else item_size(result.code)
    cdef Axis* axis
    cdef Reduce job
    cdef int dim
    job.kept.rank, job.kept.operands, job.folded.rank, job.folded.operands = 0, 4, 0, 1
    for dim in range(tensor.rank - 1, -1, -1):
        if request.dims >> dim & 1:
            axis = &job.folded.axes[job.folded.rank]
            job.folded.rank += 1
            axis.step[RESULT] = axis.step[PLACES] = axis.step[CENTRES] = 0
        else:
            axis = &job.kept.axes[job.kept.rank]
            job.kept.rank += 1
            axis.step[RESULT], axis.step[PLACES], axis.step[CENTRES] = outputs * result_width, outputs * 8, outputs * 8
            outputs *= tensor.sizes[dim]
        axis.size, axis.step[SOURCE] = tensor.sizes[dim], tensor.strides[dim] * width
    if outputs == 0:
        return 0
    job.has_result, job.has_places, job.has_centres = result is not None, places is not None, centres is not None
    job.kept.data[SOURCE] = data_of(tensor)
    job.kept.data[RESULT] = job.kept.data[PLACES] = job.kept.data[CENTRES] = NULL
    if job.has_result:
        job.kept.data[RESULT], job.result_code = data_of(result), result.code
    if job.has_places:
        job.kept.data[PLACES] = data_of(places)
    if job.has_centres:
        job.kept.data[CENTRES] = data_of(centres)
    job.how, job.finish, job.divisor = request.how, request.finish, request.divisor
    job.source_code, job.item_code = tensor.code, request.item_code
    if outputs == 1 and tensor.row_major and tensor.code == job.item_code and 0 < tensor.count <= TASK_ITEMS:
        reduce_run(&job, tensor.count)
        return 0
    nbytes = plan_reduce(&job)
    if nbytes:
        partials = new_empty(UINT8, 1, &nbytes)
        job.partials = data_of(partials)
    if max(tensor.count, outputs) * width < LARGE_BYTES:
        run_reduce(&job, False)
        return 0
    cdef PyObject* storage = <PyObject*>tensor.storage  # meanwhile, another thread may give the tensor another
    hold(storage)
    with nogil:
        run_reduce(&job, True)
    let_go(storage)
    return 0
