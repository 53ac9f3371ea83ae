"""Drive the copy engine: the checks before it, and the GIL around it."""

from cpython.object cimport PyObject

from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.shape cimport as_tuple, broadcasts_to, row_major_strides, strides_in_same_order
from tinytensor._core.storage cimport pin, refuse_read_only, unpin
from tinytensor._core.tensor cimport describe_header, describe_tensor, meta_like, new_dense, new_empty, thawed
from tinytensor._engine.overlap cimport check_distinct_elements, overlaps, same_elements
from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.copy.rows cimport copy_rows
from tinytensor._kernels.copy.strided cimport Copy, run_copy
from tinytensor._kernels.elements cimport MAX_DIMS, item_size
from tinytensor._kernels.memoryviews cimport array_sizes, dims_at
from tinytensor._kernels.parallel.iterator cimport add_operand, begin_iter
from tinytensor._kernels.parallel.pool cimport LARGE_BYTES, watch_for
from tinytensor._kernels.simd cimport cpu


cdef int transfer(const Array* target, object target_owner, const Array* source, object source_owner) except -1:
    """Copy and cast. The source must broadcast to the target, and share no memory with it."""
    return run_transfer(target, target_owner, source, source_owner, True)


cdef inline int run_transfer(const Array* target, object target_owner, const Array* source, object source_owner,
                             bint interruptible) except -1:
    cdef Py_ssize_t nbytes = target.count * item_size(target.typenum)
    cdef Section section
    cdef Copy copy
    if nbytes == 0:
        return 0
    if (nbytes < LARGE_BYTES and target.row_major and source.row_major and source.count == target.count
            and not source.quirks):
        cast(target.data, target.typenum, source.data, source.typenum, target.count)
        return 0
    copy.target_type, copy.source_type, copy.quirks = target.typenum, source.typenum, source.quirks
    copy.streaming = nbytes >= cpu.streaming_bytes - distinct_bytes(source)
    begin_iter(&copy.it, target.rank, target.sizes)
    add_operand(&copy.it, target)
    add_operand(&copy.it, source)
    if release_gil(&section, nbytes, <PyObject*>target_owner, <PyObject*>source_owner) and not interruptible:
        watch_for(NULL)
    run_copy(&copy)
    retake_gil(&section)
    return 0


cdef inline Py_ssize_t distinct_bytes(const Array* array) noexcept:
    cdef Py_ssize_t nbytes = item_size(array.typenum)
    cdef int dim
    for dim in range(array.rank):
        nbytes *= array.sizes[dim] if array.strides[dim] else 1
    return nbytes


cdef int assign(const Array* target, UntypedStorage storage, const Array* source, object source_owner) except -1:
    """A checked `transfer` into a tensor's elements. An overlapping source is read whole first.

    A signal waits for its end, so that the target is never a mixture of old and new values.
    """
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef Py_ssize_t strides[MAX_DIMS]
    cdef Array kept, staged
    if target.readonly:
        refuse_read_only(storage)
    if not broadcasts_to(array_sizes(source), array_sizes(target)):
        keep(&kept, target, sizes, strides)
        given = as_tuple(array_sizes(source))
        raise RuntimeError(f"shape {given} does not broadcast to {as_tuple(dims_at(sizes, kept.rank))}")
    check_distinct_elements(target)
    if not overlaps(target, source):
        return run_transfer(target, storage, source, source_owner, False)
    if same_elements(target, source):
        return 0
    keep(&kept, target, sizes, strides)
    pin(<PyObject*>storage)
    try:
        stage = copy_of(source, source_owner, target.typenum, False)
        describe_tensor(stage, &staged)
        return run_transfer(&kept, storage, &staged, None, False)
    finally:
        unpin(<PyObject*>storage)


cdef void keep(Array* kept, const Array* array, Py_ssize_t* sizes, Py_ssize_t* strides) noexcept:
    """Copy a record with its dims, which another thread may change once the GIL is released."""
    cdef int dim
    for dim in range(array.rank):
        sizes[dim], strides[dim] = array.sizes[dim], array.strides[dim]
    kept[0] = array[0]
    kept.sizes, kept.strides = sizes, strides


cdef int assign_tensor(Tensor target, Tensor source) except -1:
    cdef Array to, origin
    describe_tensor(target, &to)
    describe_tensor(source, &origin)
    return assign(&to, target.storage, &origin, source.storage)


cdef int fill(const Array* target, object owner, const void* element) except -1:
    """Set every element to one of the target's own dtype, held in the caller's memory."""
    cdef Py_ssize_t width = item_size(target.typenum)
    cdef Array source = Array(<char*>element, NULL, NULL, width, 1, 0, target.typenum, 0, True, True)
    if target.row_major and target.count * width < LARGE_BYTES:
        copy_rows(target.data, width, source.data, 0, width, target.count)
        return 0
    return transfer(target, owner, &source, None)


cdef int fill_tensor(Tensor target, const void* element) except -1:
    cdef Array array
    describe_tensor(target, &array)
    return fill(&array, target.storage, element)


cdef Tensor new_like(const Array* model, int typenum, bint row_major):
    """An uninitialised tensor of the model's shape, row-major or with the model's order of strides."""
    cdef Py_ssize_t strides[MAX_DIMS]
    if row_major or model.rank == 0:
        return new_empty(typenum, array_sizes(model))
    if not keep_strides(model, strides):
        strides_in_same_order(model.sizes, model.strides, model.rank, strides)
    return new_dense(typenum, array_sizes(model), dims_at(strides, model.rank))


cdef bint keep_strides(const Array* model, Py_ssize_t* strides) noexcept:
    """As in PyTorch, a gapless layout keeps its very strides, those of its size-1 dims included."""
    cdef Py_ssize_t width = item_size(model.typenum), reach = 1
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


cdef Tensor copy_of(const Array* source, object owner, int typenum, bint row_major):
    cdef Tensor result = new_like(source, typenum, row_major)
    cdef Array target
    describe_tensor(result, &target)
    transfer(&target, None, source, owner)
    return result


cdef Tensor copy_tensor(Tensor source, int typenum, bint row_major):
    """That of a meta tensor is one too."""
    cdef Array array
    if source.storage.is_meta:
        return copy_to_meta(source, typenum, row_major)
    if source.storage.is_frozen:
        source = thawed(source)
    describe_tensor(source, &array)
    return copy_of(&array, source.storage, typenum, row_major)


cdef Tensor copy_to_meta(Tensor source, int typenum, bint row_major):
    cdef Py_ssize_t strides[MAX_DIMS]
    cdef Array array
    describe_header(source, &array)
    if row_major:
        row_major_strides(source.sizes, dims_at(strides, source.rank))
    elif not keep_strides(&array, strides):
        strides_in_same_order(array.sizes, array.strides, array.rank, strides)
    return meta_like(source, typenum, strides)


cdef bint is_gapless(Tensor tensor) noexcept:
    """Whether the elements fill one run of the storage, forwards, in some order of the dims."""
    cdef Py_ssize_t strides[MAX_DIMS]
    cdef Array array
    describe_header(tensor, &array)
    return keep_strides(&array, strides)
