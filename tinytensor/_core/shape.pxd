from tinytensor._kernels.elements cimport MAX_DIMS
from tinytensor._kernels.memoryviews cimport Dims, pointer_to

# A header under construction. Strides and offset count elements.
ctypedef struct Layout:
    int rank
    Py_ssize_t offset
    Py_ssize_t sizes[MAX_DIMS]
    Py_ssize_t strides[MAX_DIMS]


cdef extern from * nogil:
    Py_ssize_t[::1] sizes_of "tt_sizes"(const Layout* layout) noexcept
    Py_ssize_t[::1] strides_of "tt_strides"(const Layout* layout) noexcept


cdef object make_size(Dims sizes)
cdef tuple tuple_of(const Py_ssize_t* values, Py_ssize_t count)
cdef bint is_size(object value) noexcept
cdef int refuse_dim(Py_ssize_t dim, int rank) except -1
cdef int refuse_rank(Py_ssize_t rank) except -1
cdef Py_ssize_t count_elements(Dims sizes, Py_ssize_t itemsize) except -1
cdef bint find_reach(Dims sizes, Dims strides, Py_ssize_t* lowest, Py_ssize_t* highest) noexcept nogil
cdef void strides_in_order_of(const Py_ssize_t* sizes, int rank, const Py_ssize_t** models, int count,
                              Py_ssize_t* dense) noexcept nogil
cdef int broadcast_into(Layout* shape, Dims sizes) except -1


cdef inline tuple as_tuple(Dims values):
    return tuple_of(pointer_to(values), len(values))


cdef inline int wrap_dim(Py_ssize_t dim, int rank) except -1:
    if not -rank <= dim < rank:
        refuse_dim(dim, rank)
    return <int>(dim + rank if dim < 0 else dim)


cdef inline int wrap_dim_or_scalar(Py_ssize_t dim, int rank) except -1:
    """For the operations that let a 0-d tensor pass as having one dim."""
    return wrap_dim(dim, rank if rank else 1)


cdef inline void row_major_strides(Dims sizes, Py_ssize_t[::1] strides) noexcept nogil:
    cdef Py_ssize_t dim, stride = 1
    for dim in range(len(sizes) - 1, -1, -1):
        strides[dim] = stride
        stride *= sizes[dim] if sizes[dim] else 1


cdef inline void strides_in_same_order(const Py_ssize_t* sizes, const Py_ssize_t* strides, int rank,
                                       Py_ssize_t* dense) noexcept nogil:
    strides_in_order_of(sizes, rank, &strides, 1, dense)


cdef inline bint same_sizes(Dims a, Dims b) noexcept nogil:
    cdef Py_ssize_t dim
    if len(a) != len(b):
        return False
    for dim in range(len(a)):
        if a[dim] != b[dim]:
            return False
    return True


cdef inline bint broadcasts_to(Dims sizes, Dims full) noexcept nogil:
    cdef Py_ssize_t dim, added = len(full) - len(sizes)
    if added < 0:
        return False
    for dim in range(len(sizes)):
        if sizes[dim] != 1 and sizes[dim] != full[added + dim]:
            return False
    return True


cdef inline int append_dim(Layout* layout, Py_ssize_t size, Py_ssize_t stride) except -1:
    if layout.rank == MAX_DIMS:
        refuse_rank(MAX_DIMS + 1)
    layout.sizes[layout.rank], layout.strides[layout.rank] = size, stride
    layout.rank += 1
    return 0


cdef inline int insert_dim(Layout* layout, int at, Py_ssize_t size, Py_ssize_t stride) except -1:
    cdef int dim
    append_dim(layout, size, stride)
    for dim in range(layout.rank - 1, at, -1):
        swap_dims(layout, dim, dim - 1)
    return 0


cdef inline void remove_dim(Layout* layout, int at) noexcept nogil:
    cdef int dim
    layout.rank -= 1
    for dim in range(at, layout.rank):
        swap_dims(layout, dim, dim + 1)


cdef inline void swap_dims(Layout* layout, int a, int b) noexcept nogil:
    layout.sizes[a], layout.sizes[b] = layout.sizes[b], layout.sizes[a]
    layout.strides[a], layout.strides[b] = layout.strides[b], layout.strides[a]
