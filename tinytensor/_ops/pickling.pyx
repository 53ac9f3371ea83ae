"""Pickling, copying and `sys.getsizeof`.

A pickle calls `tinytensor._rebuild_tensor(data, dtype_name, sizes, strides)`, where `data` is the
little-endian elements without gaps. Stored pickles depend on that name and those arguments for good.
"""

from tinytensor._core.base cimport TensorBase, alias, bytes_needed, twin
from tinytensor._core.dtype cimport code_name, read_dtype
from tinytensor._core.shape cimport Layout, as_tuple, count_elements
from tinytensor._core.storage cimport UntypedStorage, copy_storage
from tinytensor._engine.arguments cimport read_strided_layout
from tinytensor._engine.transfer cimport copy_tensor, is_gapless
from tinytensor._interop.buffer cimport borrow_bytes
from tinytensor._kernels.elements cimport NO_CODE, UINT8, alignment, item_size

from tinytensor._core.dtype import BY_NAME
from tinytensor._core.forks import fork_guard


def _rebuild_tensor(data, dtype_name, sizes, strides, /):
    """A tensor from its pickled parts, on `data` itself unless that is misaligned.

    `bytes` are copied too: data comes so from inside a pickle, and the tensor should be writable.
    """
    cdef Layout layout
    cdef int code = read_dtype(BY_NAME.get(dtype_name), NO_CODE)
    if code == NO_CODE:
        raise ValueError(f"unpickling: unknown dtype {dtype_name!r}")
    read_strided_layout(&layout, sizes, strides, "unpickling")
    layout.offset = 0
    cdef UntypedStorage storage = borrow_bytes(data)
    cdef Py_ssize_t nbytes = count_elements(layout.sizes, layout.rank, item_size(code)) * item_size(code)
    if storage.length != nbytes or bytes_needed(&layout, code, "unpickling") != nbytes:
        raise ValueError(f"unpickling: {storage.length} bytes do not make a {dtype_name} tensor of shape {sizes}")
    if isinstance(data, bytes) or <size_t>storage.bytes % alignment(code):
        storage = copy_storage(storage)
    storage.can_grow = not storage.readonly
    tensor = alias(storage, code, layout.rank, layout.sizes, layout.strides, 0)
    if nbytes and not is_gapless(tensor):
        raise ValueError(f"unpickling: strides {strides} do not lay out shape {sizes} without gaps")
    return tensor


_rebuild_tensor.__module__ = "tinytensor"


def reduce_ex(TensorBase self not None, protocol, /):
    """Pickle the tensor's own elements, keeping its order of strides. Protocol 5 needs no copy."""
    cdef TensorBase dense = twin(self) if is_gapless(self) else copy_tensor(self, self.code, False)
    cdef Py_ssize_t unit = 1, nbytes = dense.count * item_size(dense.code)
    raw = alias(dense.storage, UINT8, 1, &nbytes, &unit, dense.offset * item_size(dense.code) if nbytes else 0)
    if protocol >= 5:
        with fork_guard:
            from pickle import PickleBuffer
        data = PickleBuffer(raw)
    else:
        data = bytes(raw)
    sizes, strides = as_tuple(dense.sizes, dense.rank), as_tuple(dense.strides, dense.rank)
    return _rebuild_tensor, (data, code_name(dense.code), sizes, strides)


def deepcopy(TensorBase self not None, memo, /):
    """Copy the whole storage, once for all the tensors in one `copy.deepcopy`, so that views stay views."""
    with fork_guard:
        from copy import deepcopy as copy_once
    cdef TensorBase tensor = twin(self)
    cdef Py_ssize_t length = tensor.storage.length  # another thread may add to it later
    cdef UntypedStorage storage = copy_once(tensor.storage, memo)
    if storage is None or storage.length < length or <size_t>storage.bytes % alignment(tensor.code):
        raise RuntimeError("deepcopy: the memo holds no copy of this tensor's storage")
    return alias(storage, tensor.code, tensor.rank, tensor.sizes, tensor.strides, tensor.offset)


def size_in_memory(TensorBase self not None):
    """The bytes of the header and of the elements. As in NumPy, memory that is only borrowed does not count."""
    cdef Py_ssize_t header = object.__sizeof__(self)
    if self.storage.owner is not None and not self.storage.can_grow:
        return header
    return header + min(self.count * item_size(self.code), self.storage.length)
