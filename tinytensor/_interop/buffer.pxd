from tinytensor._core.storage cimport UntypedStorage
from tinytensor._core.tensor cimport Tensor
from tinytensor._interop.foreign cimport Foreign

cdef Foreign import_buffer(object exporter)
cdef UntypedStorage borrow_bytes(object exporter)
cdef int export_buffer(Tensor tensor, Py_buffer* view, int flags) except -1
cdef void release_buffer(Py_buffer* view) noexcept
cdef void note_refused_index(Tensor tensor) noexcept
cdef int check_unambiguous_bytes(Tensor tensor) except -1
