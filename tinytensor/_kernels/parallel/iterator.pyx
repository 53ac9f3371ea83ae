"""Reduce nested loops to the fewest and longest that visit the same elements."""

from tinytensor._kernels.elements cimport magnitude


cdef void simplify(StridedIter* it) noexcept nogil:
    """Order the axes so that operand 0 is written forwards and in memory order, then merge them."""
    cdef Axis axis
    cdef int i, at, operand
    for i in range(it.rank):
        axis = it.axes[i]
        if axis.step[0] < 0:
            for operand in range(it.operands):
                it.data[operand] += (axis.size - 1) * axis.step[operand]
                axis.step[operand] = -axis.step[operand]
        at = i
        while at > 0 and it.axes[at - 1].step[0] > axis.step[0]:
            it.axes[at] = it.axes[at - 1]
            at -= 1
        it.axes[at] = axis
    merge_axes(it)


cdef void merge_axes(StridedIter* it) noexcept nogil:
    """Drop axes of one element and join neighbours that continue each other. The order of visits stays."""
    cdef int i, kept = 0
    for i in range(it.rank):
        if it.axes[i].size == 1:
            continue
        if kept and continues(&it.axes[kept - 1], &it.axes[i]):
            it.axes[kept - 1].size *= it.axes[i].size
        else:
            it.axes[kept] = it.axes[i]
            kept += 1
    it.rank = kept


cdef inline bint continues(const Axis* inner, const Axis* outer) noexcept nogil:
    cdef int operand
    for operand in range(MAX_OPERANDS):
        if outer.step[operand] != inner.step[operand] * inner.size:
            return False
    return True


cdef bint writes_collide(const StridedIter* it, Py_ssize_t width) noexcept nogil:
    """Whether a simplified iterator might write one address twice, which threads must not race to do."""
    cdef Py_ssize_t reach = width
    cdef int i
    for i in range(it.rank):
        if it.axes[i].size > 1 and magnitude(it.axes[i].step[0]) < reach:
            return True
        reach += (it.axes[i].size - 1) * magnitude(it.axes[i].step[0])
    return False
