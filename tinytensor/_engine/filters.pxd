cimport cython

from tinytensor._engine.packed cimport PackedMatrix


@cython.final
cdef class PackedFilters:
    cdef PackedMatrix matrix  # a row for each filter, which runs over the taps, and within each over the channels
    cdef readonly tuple shape
