"""The one way in which shape rules make tensors, as they lie beneath the factories."""

from tinytensor._core.dtype cimport dtype
from tinytensor._core.shape cimport Layout, sizes_of, strides_of
from tinytensor._core.storage cimport new_meta_storage, new_storage
from tinytensor._core.tensor cimport bytes_needed, new_view
from tinytensor._engine.arguments cimport read_strided_layout


def blank(sizes, strides, dtype element not None, bint is_meta):
    """An uninitialised tensor, or a meta one."""
    cdef Layout layout
    read_strided_layout(&layout, sizes, strides)
    layout.offset = 0
    cdef Py_ssize_t nbytes = bytes_needed(&layout, element.typenum)
    storage = new_meta_storage(nbytes) if is_meta else new_storage(nbytes)
    return new_view(storage, element.typenum, sizes_of(&layout), strides_of(&layout), 0)
