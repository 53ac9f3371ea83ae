"""Reduce nested loops to the fewest and longest that visit the same elements."""

from tinytensor._kernels.elements cimport magnitude


cdef void simplify(Nest* nest) noexcept nogil:
    """Order the axes so that operand 0 is written forwards and in memory order, then merge them."""
    cdef Axis axis
    cdef int i, at, operand
    for i in range(nest.rank):
        axis = nest.axes[i]
        if axis.step[0] < 0:
            for operand in range(nest.operands):
                nest.data[operand] += (axis.size - 1) * axis.step[operand]
                axis.step[operand] = -axis.step[operand]
        at = i
        while at > 0 and nest.axes[at - 1].step[0] > axis.step[0]:
            nest.axes[at] = nest.axes[at - 1]
            at -= 1
        nest.axes[at] = axis
    merge_axes(nest)


cdef void merge_axes(Nest* nest) noexcept nogil:
    """Drop axes of one element and join neighbours that continue each other. The order of visits stays."""
    cdef int i, kept = 0
    for i in range(nest.rank):
        if nest.axes[i].size == 1:
            continue
        if kept and continues(&nest.axes[kept - 1], &nest.axes[i]):
            nest.axes[kept - 1].size *= nest.axes[i].size
        else:
            nest.axes[kept] = nest.axes[i]
            kept += 1
    nest.rank = kept


cdef inline bint continues(const Axis* inner, const Axis* outer) noexcept nogil:
    cdef int operand
    for operand in range(MAX_OPERANDS):
        if outer.step[operand] != inner.step[operand] * inner.size:
            return False
    return True


cdef bint writes_collide(const Nest* nest, Py_ssize_t width) noexcept nogil:
    """Whether a simplified nest might write one address twice, which threads must not race to do."""
    cdef Py_ssize_t reach = width
    cdef int i
    for i in range(nest.rank):
        if nest.axes[i].size > 1 and magnitude(nest.axes[i].step[0]) < reach:
            return True
        reach += (nest.axes[i].size - 1) * magnitude(nest.axes[i].step[0])
    return False
