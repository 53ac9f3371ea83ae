from tinytensor._core.storage cimport UntypedStorage


cdef enum:
    PARTS_OF_SPARSE = 3  # a further reason for a storage to be read-only


cdef inline bint is_sparse(UntypedStorage storage) noexcept:
    """Whether its owner has the indices and values of a sparse tensor: see `_ops/sparse/parts.py`."""
    return storage.readonly == PARTS_OF_SPARSE
