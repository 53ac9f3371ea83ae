from cpython.object cimport PyObject

cdef enum:
    OTHER
    ARRAY
    NUMBER
    TEXT
    MAPPING
    RECORD  # a dataclass
    SEQUENCE

# Where in a sample the walk is. It is put into words only for an error.
ctypedef struct Path:
    const Path* parent
    PyObject* key
    int kind  # of the container
    int depth

cdef int node_kind(object value) except -1
cdef str kind_name(int kind)
cdef str spelled(const Path* path)
cdef str place(object whose, const Path* path)
cdef int descend(Path* child, const Path* parent, int kind, object key) except -1
cdef list keys_of(object container, int kind)
cdef list children_of(object container, int kind, list keys, bint lenient, object whose, const Path* path)
cdef object rebuilt(object model, int kind, list keys, list children)
cdef object with_children(object container, int kind, list keys, list children)
