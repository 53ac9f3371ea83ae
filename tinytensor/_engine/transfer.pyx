"""Drive the copy engine: the checks before it, and the GIL around it."""

from tinytensor._core.base cimport describe_tensor, new_dense, new_empty, refuse_read_only
from tinytensor._core.shape cimport as_tuple, broadcasts_to, strides_in_same_order
from tinytensor._engine.overlap cimport check_distinct_elements, overlaps, same_elements
from tinytensor._kernels cimport cpu
from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.copy cimport Copy, run_copy
from tinytensor._kernels.elements cimport MAX_DIMS, item_size
from tinytensor._kernels.nest cimport add_operand, begin_nest
from tinytensor._kernels.pool cimport LARGE_BYTES
from tinytensor._kernels.rows cimport copy_rows


cdef int transfer(const Array* target, object target_owner, const Array* source, object source_owner) except -1:
    """Copy and cast. The source must broadcast to the target, and share no memory with it."""
    cdef Py_ssize_t nbytes = target.count * item_size(target.code)
    cdef bint small = nbytes < LARGE_BYTES
    cdef Copy copy
    if nbytes == 0:
        return 0
    if small and target.row_major and source.row_major and source.count == target.count and not source.quirks:
        cast(target.data, target.code, source.data, source.code, target.count)
        return 0
    copy.target_code, copy.source_code, copy.quirks = target.code, source.code, source.quirks
    copy.streaming = nbytes >= cpu.streaming_bytes - distinct_bytes(source)
    begin_nest(&copy.nest, target.rank, target.sizes)
    add_operand(&copy.nest, target)
    add_operand(&copy.nest, source)
    if small:
        run_copy(&copy)
        return 0
    hold(<PyObject*>target_owner)
    hold(<PyObject*>source_owner)
    with nogil:
        run_copy(&copy)
    let_go(<PyObject*>source_owner)
    let_go(<PyObject*>target_owner)
    return 0


cdef inline Py_ssize_t distinct_bytes(const Array* array) noexcept:
    cdef Py_ssize_t nbytes = item_size(array.code)
    cdef int dim
    for dim in range(array.rank):
        nbytes *= array.sizes[dim] if array.strides[dim] else 1
    return nbytes


cdef int assign(const Array* target, UntypedStorage storage, const Array* source, object source_owner,
                str op) except -1:
    """A checked `transfer` into a tensor's elements. An overlapping source is read whole first."""
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef Py_ssize_t strides[MAX_DIMS]
    cdef Array kept, staged
    if target.readonly:
        refuse_read_only(op)
    if not broadcasts_to(source.sizes, source.rank, target.sizes, target.rank):
        keep(&kept, target, sizes, strides)
        given = as_tuple(source.sizes, source.rank)
        raise RuntimeError(f"{op}: shape {given} does not broadcast to {as_tuple(sizes, kept.rank)}")
    check_distinct_elements(target, op)
    if not overlaps(target, source):
        return transfer(target, storage, source, source_owner)
    if same_elements(target, source):
        return 0
    keep(&kept, target, sizes, strides)
    hold(<PyObject*>storage)
    try:
        stage = copy_of(source, source_owner, target.code, False)
        describe_tensor(stage, &staged)
        return transfer(&kept, storage, &staged, None)
    finally:
        let_go(<PyObject*>storage)


cdef void keep(Array* kept, const Array* array, Py_ssize_t* sizes, Py_ssize_t* strides) noexcept:
    """Copy a record with its dims, which another thread may change once the GIL is released."""
    cdef int dim
    for dim in range(array.rank):
        sizes[dim], strides[dim] = array.sizes[dim], array.strides[dim]
    kept[0] = array[0]
    kept.sizes, kept.strides = sizes, strides


cdef int assign_tensor(TensorBase target, TensorBase source, str op) except -1:
    cdef Array to, origin
    describe_tensor(target, &to)
    describe_tensor(source, &origin)
    return assign(&to, target.storage, &origin, source.storage, op)


cdef int fill(const Array* target, object owner, const void* element) except -1:
    """Set every element to one of the target's own dtype, held in the caller's memory."""
    cdef Py_ssize_t width = item_size(target.code)
    cdef Array source = Array(<char*>element, NULL, NULL, width, 1, 0, target.code, 0, True, True)
    if target.row_major and target.count * width < LARGE_BYTES:
        copy_rows(target.data, width, source.data, 0, width, target.count)
        return 0
    return transfer(target, owner, &source, None)


cdef int fill_tensor(TensorBase target, const void* element) except -1:
    cdef Array array
    describe_tensor(target, &array)
    return fill(&array, target.storage, element)


cdef TensorBase new_like(const Array* model, int code, bint row_major):
    """An uninitialised tensor of the model's shape, row-major or with the model's order of strides."""
    cdef Py_ssize_t strides[MAX_DIMS]
    if row_major or model.rank == 0:
        return new_empty(code, model.rank, model.sizes)
    if not keep_strides(model, strides):
        strides_in_same_order(model.sizes, model.strides, model.rank, strides)
    return new_dense(code, model.rank, model.sizes, strides)


cdef bint keep_strides(const Array* model, Py_ssize_t* strides) noexcept:
    """As in PyTorch, a gapless layout keeps its very strides, those of its size-1 dims included."""
    cdef Py_ssize_t width = item_size(model.code), reach = 1
    cdef int dim, found = 0
    for dim in range(model.rank):
        strides[dim] = model.strides[dim] if model.stride_unit == width else model.strides[dim] // width
        if strides[dim] < 0 or (model.stride_unit != width and model.strides[dim] % width):
            return False
    while not model.row_major and reach < model.count and found >= 0:
        found = -1
        for dim in range(model.rank):
            if strides[dim] == reach and model.sizes[dim] > 1:
                found = dim
        if found >= 0:
            reach *= model.sizes[found]
    return found >= 0


cdef TensorBase copy_of(const Array* source, object owner, int code, bint row_major):
    cdef TensorBase result = new_like(source, code, row_major)
    cdef Array target
    describe_tensor(result, &target)
    transfer(&target, None, source, owner)
    return result


cdef TensorBase copy_tensor(TensorBase source, int code, bint row_major):
    cdef Array array
    describe_tensor(source, &array)
    return copy_of(&array, source.storage, code, row_major)


cdef bint is_gapless(TensorBase tensor) noexcept:
    """Whether the elements fill one run of the storage, forwards, in some order of the dims."""
    cdef Py_ssize_t strides[MAX_DIMS]
    cdef Array array
    describe_tensor(tensor, &array)
    return keep_strides(&array, strides)
