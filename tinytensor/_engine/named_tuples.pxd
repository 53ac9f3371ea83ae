cdef type named_type(str name, tuple fields)
cdef object named_pair(type cls, object first, object second)
