from tinytensor._kernels.elements cimport MAX_DIMS, Array


cdef enum:
    MAX_OPERANDS = 4

ctypedef struct Axis:
    Py_ssize_t size
    Py_ssize_t step[MAX_OPERANDS]  # in bytes, for each operand

# Nested loops over a few arrays of one shape, innermost first. Operand 0 is the one written.
ctypedef struct StridedIter:
    int rank
    int operands
    char* data[MAX_OPERANDS]
    Axis axes[MAX_DIMS + 2]

# A position in the axes of an iterator from `first` outwards.
ctypedef struct Cursor:
    int first
    char* data[MAX_OPERANDS]
    Py_ssize_t index[MAX_DIMS + 2]

cdef void simplify(StridedIter* it) noexcept nogil
cdef void merge_axes(StridedIter* it) noexcept nogil
cdef bint writes_collide(const StridedIter* it, Py_ssize_t width) noexcept nogil


cdef inline void begin_iter(StridedIter* it, int rank, const Py_ssize_t* sizes) noexcept nogil:
    cdef int i
    it.rank, it.operands = rank, 0
    for i in range(rank):
        it.axes[i] = Axis(sizes[rank - 1 - i], [0, 0, 0, 0])


cdef inline void add_operand(StridedIter* it, const Array* array) noexcept nogil:
    """The array must broadcast to the iterator's shape."""
    cdef int i, dim
    it.data[it.operands] = array.data
    for i in range(min(array.rank, it.rank)):
        dim = array.rank - 1 - i
        if array.sizes[dim] != 1:
            it.axes[i].step[it.operands] = array.strides[dim] * array.stride_unit
    it.operands += 1


cdef inline void pad_axes(StridedIter* it, int rank) noexcept nogil:
    while it.rank < rank:
        it.axes[it.rank] = Axis(1, [0, 0, 0, 0])
        it.rank += 1


cdef inline Py_ssize_t positions(const StridedIter* it, int first) noexcept nogil:
    cdef Py_ssize_t count = 1
    cdef int i
    for i in range(first, it.rank):
        count *= it.axes[i].size
    return count


cdef inline void seek(Cursor* cursor, const StridedIter* it, int first, Py_ssize_t position) noexcept nogil:
    cdef int i, operand
    cursor.first = first
    for operand in range(MAX_OPERANDS):
        cursor.data[operand] = it.data[operand] if operand < it.operands else NULL
    for i in range(first, it.rank):
        cursor.index[i] = 0
        if position:
            cursor.index[i] = position % it.axes[i].size
            position //= it.axes[i].size
            for operand in range(MAX_OPERANDS):
                cursor.data[operand] += cursor.index[i] * it.axes[i].step[operand]


cdef inline void advance(Cursor* cursor, const StridedIter* it) noexcept nogil:
    cdef const Axis* axis
    cdef int i, operand
    for i in range(cursor.first, it.rank):
        axis = &it.axes[i]
        if cursor.index[i] + 1 < axis.size:
            cursor.index[i] += 1
            for operand in range(MAX_OPERANDS):
                cursor.data[operand] += axis.step[operand]
            return
        for operand in range(MAX_OPERANDS):
            cursor.data[operand] -= cursor.index[i] * axis.step[operand]
        cursor.index[i] = 0
