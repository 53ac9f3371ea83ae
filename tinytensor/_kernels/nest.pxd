from tinytensor._kernels.elements cimport MAX_DIMS, Array


cdef enum:
    MAX_OPERANDS = 4

ctypedef struct Axis:
    Py_ssize_t size
    Py_ssize_t step[MAX_OPERANDS]  # in bytes, for each operand

# Nested loops over a few arrays of one shape, innermost first. Operand 0 is the one written.
ctypedef struct Nest:
    int rank
    int operands
    char* data[MAX_OPERANDS]
    Axis axes[MAX_DIMS + 2]

# A position in the axes of a nest from `first` outwards.
ctypedef struct Cursor:
    int first
    char* data[MAX_OPERANDS]
    Py_ssize_t index[MAX_DIMS + 2]

cdef void simplify(Nest* nest) noexcept nogil
cdef void merge_axes(Nest* nest) noexcept nogil
cdef bint writes_collide(const Nest* nest, Py_ssize_t width) noexcept nogil


cdef inline void begin_nest(Nest* nest, int rank, const Py_ssize_t* sizes) noexcept nogil:
    cdef int i
    nest.rank, nest.operands = rank, 0
    for i in range(rank):
        nest.axes[i] = Axis(sizes[rank - 1 - i], [0, 0, 0, 0])


cdef inline void add_operand(Nest* nest, const Array* array) noexcept nogil:
    """The array must broadcast to the nest's shape."""
    cdef int i, dim
    nest.data[nest.operands] = array.data
    for i in range(min(array.rank, nest.rank)):
        dim = array.rank - 1 - i
        if array.sizes[dim] != 1:
            nest.axes[i].step[nest.operands] = array.strides[dim] * array.stride_unit
    nest.operands += 1


cdef inline void pad_axes(Nest* nest, int rank) noexcept nogil:
    while nest.rank < rank:
        nest.axes[nest.rank] = Axis(1, [0, 0, 0, 0])
        nest.rank += 1


cdef inline Py_ssize_t positions(const Nest* nest, int first) noexcept nogil:
    cdef Py_ssize_t count = 1
    cdef int i
    for i in range(first, nest.rank):
        count *= nest.axes[i].size
    return count


cdef inline void seek(Cursor* cursor, const Nest* nest, int first, Py_ssize_t position) noexcept nogil:
    cdef int i, operand
    cursor.first = first
    for operand in range(MAX_OPERANDS):
        cursor.data[operand] = nest.data[operand] if operand < nest.operands else NULL
    for i in range(first, nest.rank):
        cursor.index[i] = 0
        if position:
            cursor.index[i] = position % nest.axes[i].size
            position //= nest.axes[i].size
            for operand in range(MAX_OPERANDS):
                cursor.data[operand] += cursor.index[i] * nest.axes[i].step[operand]


cdef inline void advance(Cursor* cursor, const Nest* nest) noexcept nogil:
    cdef const Axis* axis
    cdef int i, operand
    for i in range(cursor.first, nest.rank):
        axis = &nest.axes[i]
        if cursor.index[i] + 1 < axis.size:
            cursor.index[i] += 1
            for operand in range(MAX_OPERANDS):
                cursor.data[operand] += axis.step[operand]
            return
        for operand in range(MAX_OPERANDS):
            cursor.data[operand] -= cursor.index[i] * axis.step[operand]
        cursor.index[i] = 0
