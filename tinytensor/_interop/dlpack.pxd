from tinytensor._interop.foreign cimport Foreign

cdef bint is_dlpack_source(object source) except -1
cdef Foreign import_dlpack(object source, object copy, bint may_move)
