"""The table behind `public/tinytensor_api.pxd`. Users' compiled modules import it by this module's name."""

from cpython.object cimport PyObject
from cpython.pycapsule cimport PyCapsule_New

from tinytensor._core.dtype cimport by_typenum, default_float, read_dtype, type_name
from tinytensor._core.shape cimport Layout, append_dim, refuse_rank
from tinytensor._core.storage cimport new_pin
from tinytensor._core.tensor cimport (
    Tensor, bytes_needed, check_writable, data_of, is_tensor, new_empty, shallow_copy, thawed, view_with,
)
from tinytensor._engine.copy cimport copy_tensor
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._interop.public.tinytensor_api cimport CONTIGUOUS, MOST_DIMS, VERSION, WRITABLE, Array, Table, Task
from tinytensor._kernels.elements cimport NO_TYPE, add_overflows
from tinytensor._kernels.memoryviews cimport dims_at
from tinytensor._kernels.parallel.pool cimport Tasks

ctypedef struct Job:
    Task task
    void* context


cdef inline Tensor as_tensor(object given):
    if not is_tensor(given):
        raise TypeError(f"expected a Tensor, not {type(given).__name__}")
    return <Tensor>given


cdef inline int check_rank(int rank) except -1:
    if rank < 0:
        raise ValueError(f"a tensor cannot have {rank} dims")
    return refuse_rank(rank) if rank > MOST_DIMS else 0


cdef inline int describe(Tensor tensor, Array* array) except -1:
    cdef int dim
    array.data, array.dtype, array.count = data_of(tensor), <PyObject*>by_typenum[tensor.typenum], tensor.count
    array.rank, array.is_contiguous = tensor.rank, tensor.row_major
    for dim in range(tensor.rank):
        array.sizes[dim], array.strides[dim] = tensor.sizes[dim], tensor.strides[dim]
    return 0


cdef object pin(object given, object dtype, int flags, Array* array):
    cdef int typenum = read_dtype(dtype, NO_TYPE)
    cdef Tensor tensor = as_tensor(given)
    if tensor.storage.is_frozen:
        tensor = thawed(tensor)
    if typenum != NO_TYPE and tensor.typenum != typenum:
        raise TypeError(f"expected a tensor of dtype {type_name(typenum)}, not {type_name(tensor.typenum)}")
    if flags & WRITABLE:
        check_writable(tensor)
    if flags & CONTIGUOUS and not tensor.row_major:
        if flags & WRITABLE:
            raise ValueError("expected a contiguous tensor to write to")
        tensor = copy_tensor(shallow_copy(tensor), tensor.typenum, True)
    describe(tensor, array)
    return new_pin(tensor.storage)


cdef object empty(object dtype, int rank, const Py_ssize_t* sizes, Array* array):
    check_rank(rank)
    tensor = new_empty(read_dtype(dtype, default_float), dims_at(sizes, rank))
    describe(tensor, array)
    return tensor


cdef object view(object given, int rank, const Py_ssize_t* sizes, const Py_ssize_t* strides, Py_ssize_t offset):
    cdef Tensor tensor = as_tensor(given)
    cdef Layout layout
    cdef int dim
    check_rank(rank)
    layout.rank = 0
    for dim in range(rank):
        append_dim(&layout, sizes[dim], strides[dim])
    if (add_overflows(tensor.offset, offset, &layout.offset)
            or bytes_needed(&layout, tensor.typenum) > len(tensor.storage.bytes)):
        raise RuntimeError(f"the view reaches beyond the {len(tensor.storage.bytes)} bytes of the storage")
    return view_with(tensor, &layout)


cdef void run_range(const void* job, Py_ssize_t begin, Py_ssize_t end, char* _scratch) noexcept nogil:
    (<const Job*>job).task((<const Job*>job).context, begin, end)


cdef int run(Task task, void* context, Py_ssize_t count, double cost) except -1:
    cdef Job job = Job(task, context)
    cdef Tasks tasks = Tasks(run_range, &job, count, 0, cost)
    return run_tasks(&tasks, None) if count > 0 else 0


cdef Table table = Table(VERSION, pin, empty, view, run)
TABLE = PyCapsule_New(&table, "tinytensor.cython_api", NULL)
