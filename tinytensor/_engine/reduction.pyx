"""The one driver of reductions: which dims go, the result's shape, and the kernel's call."""

from cpython.object cimport PyObject

from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.tensor cimport data_of, new_empty, new_vector
from tinytensor._engine.arguments cimport read_int_or_ints, wrap_distinct_dims
from tinytensor._kernels.elements cimport MAX_DIMS, UINT8, item_size
from tinytensor._kernels.memoryviews cimport dims_at
from tinytensor._kernels.parallel.iterator cimport Axis
from tinytensor._kernels.reduce.strided cimport (
    AS_IS, CENTRES, PLACES, RESULT, SOURCE, TASK_ITEMS, Reduce, plan_reduce, reduce_run, run_reduce,
)


cdef int read_request(Request* request, Tensor input, object dim, bint keepdim) except -1:
    """Read the dims, of which None and () mean all."""
    cdef Py_ssize_t dims[MAX_DIMS]
    cdef int i, count = 0
    if dim is not None:
        count = read_int_or_ints(dim, dims, "dim")
    request.keepdim, request.finish, request.prepare = keepdim, AS_IS, NULL
    request.dims = 0 if count else ~<uint64_t>0
    if count:
        wrap_distinct_dims(dims, count, input.rank)
    for i in range(count):
        request.dims |= <uint64_t>1 << dims[i]
    return 0


cdef Py_ssize_t reduced_length(Tensor tensor, const Request* request) noexcept:
    cdef Py_ssize_t length = 1
    cdef int dim
    for dim in range(tensor.rank):
        if request.dims >> dim & 1:
            length *= tensor.sizes[dim]
    return length


cdef Tensor new_reduced(Tensor tensor, const Request* request, int typenum):
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef int dim, rank = 0
    for dim in range(tensor.rank):
        if request.keepdim or not request.dims >> dim & 1:
            sizes[rank] = 1 if request.dims >> dim & 1 else tensor.sizes[dim]
            rank += 1
    return new_empty(typenum, dims_at(sizes, rank))


cdef int reduce_into(Tensor tensor, const Request* request, Tensor result, Tensor places, Tensor centres) except -1:
    """The last three are private and from `new_reduced` on the tensor as it is now, or None."""
    cdef Py_ssize_t nbytes, width = item_size(tensor.typenum), outputs = 1
    cdef Py_ssize_t result_width = 0 if result is None else item_size(result.typenum)
    cdef Axis* axis
    cdef Reduce job
    cdef int dim
    job.kept.rank, job.kept.operands, job.reduced_axes.rank, job.reduced_axes.operands = 0, 4, 0, 1
    for dim in range(tensor.rank - 1, -1, -1):
        if request.dims >> dim & 1:
            axis = &job.reduced_axes.axes[job.reduced_axes.rank]
            job.reduced_axes.rank += 1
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
        job.kept.data[RESULT], job.result_type = data_of(result), result.typenum
    if job.has_places:
        job.kept.data[PLACES] = data_of(places)
    if job.has_centres:
        job.kept.data[CENTRES] = data_of(centres)
    job.how, job.finish, job.divisor = request.how, request.finish, request.divisor
    job.source_type, job.item_type = tensor.typenum, request.item_type
    job.prepare = NULL
    if request.prepare != NULL:
        job.prepare = request.prepare[job.item_type]
    elif outputs == 1 and tensor.row_major and tensor.typenum == job.item_type and 0 < tensor.count <= TASK_ITEMS:
        reduce_run(&job, tensor.count)
        return 0
    nbytes = plan_reduce(&job)
    if nbytes:
        partials = new_vector(UINT8, nbytes)
        job.partials = data_of(partials)
    cdef Section section
    run_reduce(&job, release_gil(&section, max(tensor.count, outputs) * width, <PyObject*>tensor.storage))
    retake_gil(&section)
    return 0
