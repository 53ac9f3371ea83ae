"""A sparse tensor is a header with strides of 0, on a storage without bytes. So its views and subclasses are sparse."""

from tinytensor._core.dtype cimport read_dtype
from tinytensor._core.shape cimport Layout, sizes_of, strides_of
from tinytensor._core.sparse cimport PARTS_OF_SPARSE, is_sparse
from tinytensor._core.storage cimport UntypedStorage, borrow_storage
from tinytensor._core.tensor cimport Tensor, new_view
from tinytensor._engine.arguments cimport read_strided_layout
from tinytensor._kernels.elements cimport NO_TYPE, item_size


def tensor_of(parts):
    cdef Layout layout
    cdef int typenum = read_dtype(parts.values.dtype, NO_TYPE)
    read_strided_layout(&layout, parts.shape, (0,) * len(parts.shape))
    cdef UntypedStorage storage = borrow_storage(NULL, item_size(typenum), parts, True)
    storage.readonly, storage.is_frozen = PARTS_OF_SPARSE, True
    return new_view(storage, typenum, sizes_of(&layout), strides_of(&layout), 0)


def parts_of(Tensor tensor not None):
    """None for a dense tensor."""
    return tensor.storage.owner if is_sparse(tensor.storage) else None
