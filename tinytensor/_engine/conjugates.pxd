from tinytensor._core.storage cimport BORROWED_READ_ONLY
from tinytensor._core.tensor cimport Tensor


cdef inline bint is_lazy(Tensor tensor) noexcept:
    """Whether it is conjugated or negated as it is read: see `_ops/views/conjugates.pyx`."""
    return tensor.storage.is_frozen and tensor.storage.readonly == BORROWED_READ_ONLY
