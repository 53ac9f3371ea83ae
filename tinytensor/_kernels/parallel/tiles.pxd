from tinytensor._kernels.parallel.iterator cimport Axis, StridedIter

# Does the work on one rectangle of an iterator's two innermost axes. `data` has a pointer for each operand.
ctypedef void (*TileWork)(void* context, char** data, const Axis* across, const Axis* down) noexcept nogil

cdef void walk_tiles(StridedIter* it, Py_ssize_t most_items, bint squarish, bint threaded, TileWork work,
                     void* context) noexcept nogil
cdef bint lift_densest(StridedIter* it, int operand) noexcept nogil
