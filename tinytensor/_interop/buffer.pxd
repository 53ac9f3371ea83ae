from tinytensor._core.base cimport TensorBase
from tinytensor._core.storage cimport UntypedStorage
from tinytensor._interop.foreign cimport Foreign


cdef Foreign import_buffer(object exporter)
cdef object typed_views()
cdef UntypedStorage borrow_bytes(object exporter)
cdef int export_buffer(TensorBase tensor, Py_buffer* view, int flags) except -1
cdef void release_buffer(Py_buffer* view) noexcept
