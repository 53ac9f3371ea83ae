cdef object call_with_large_stack(object function)
