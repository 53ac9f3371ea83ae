cdef dict UFUNCS  # by name
