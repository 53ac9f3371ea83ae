from tinytensor._kernels.nest cimport Axis, Nest

# Does the work on one rectangle of a nest's two innermost axes. `data` has a pointer for each operand.
ctypedef void (*TileWork)(void* context, char** data, const Axis* across, const Axis* down) noexcept nogil

cdef void walk_tiles(Nest* nest, Py_ssize_t most_items, bint squarish, bint threaded, TileWork work,
                     void* context) noexcept nogil
cdef bint lift_densest(Nest* nest, int operand) noexcept nogil
