"""Pickling, copying and `sys.getsizeof`.

A pickle calls `tinytensor._rebuild_tensor(data, dtype_name, sizes, strides)`, where `data` is the
little-endian elements without gaps. That of a meta tensor calls `_rebuild_meta_tensor`. Stored pickles depend on
those names and arguments for good.
"""

from tinytensor._core.annotations cimport Any, Int
from tinytensor._core.dtype cimport read_dtype, type_name
from tinytensor._core.naming cimport named
from tinytensor._core.shape cimport Layout, as_tuple, count_elements, sizes_of, strides_of
from tinytensor._core.sparse cimport is_sparse
from tinytensor._core.storage cimport UntypedStorage, copy_storage
from tinytensor._core.tensor cimport Tensor, bytes_needed, new_view, public_type, shallow_copy
from tinytensor._engine.arguments cimport read_strided_layout
from tinytensor._engine.conjugates cimport is_lazy
from tinytensor._engine.copy cimport copy_tensor, is_gapless
from tinytensor._interop.buffer cimport borrow_bytes
from tinytensor._kernels.elements cimport NO_TYPE, UINT8, alignment, item_size
from tinytensor._kernels.memoryviews cimport dims_at, start_of
from tinytensor._ops.views.conjugates cimport resolved

from tinytensor._core.dtype import BY_NAME
from tinytensor._core.forks import fork_guard
from tinytensor._dispatch import shapes
from tinytensor._dispatch.blanks import view_on
from tinytensor._dispatch.declaring import decorators

_, method, _ = decorators(shape=shapes.as_written, seen_by="none", any_dtype=True, takes_frozen=True)


def _rebuild_tensor(data, dtype_name, sizes, strides, /):
    """A tensor from its pickled parts, on `data` itself unless that is misaligned.

    `bytes` are copied too: data comes so from inside a pickle, and the tensor should be writable.
    """
    try:
        return rebuilt(data, dtype_name, sizes, strides)
    except Exception as error:
        raise named(error, "unpickling")


cdef Tensor rebuilt(object data, object dtype_name, object sizes, object strides):
    cdef Layout layout
    cdef int typenum = read_dtype(BY_NAME.get(dtype_name), NO_TYPE)
    if typenum == NO_TYPE:
        raise ValueError(f"unknown dtype {dtype_name!r}")
    read_strided_layout(&layout, sizes, strides)
    layout.offset = 0
    cdef UntypedStorage storage = borrow_bytes(data)
    cdef Py_ssize_t nbytes = count_elements(sizes_of(&layout), item_size(typenum)) * item_size(typenum)
    if len(storage.bytes) != nbytes or bytes_needed(&layout, typenum) != nbytes:
        raise ValueError(f"{len(storage.bytes)} bytes do not make a {dtype_name} tensor of shape {sizes}")
    if isinstance(data, bytes) or <size_t>start_of(storage.bytes) % alignment(typenum):
        storage = copy_storage(storage)
    storage.can_grow = not storage.readonly
    tensor = new_view(storage, typenum, sizes_of(&layout), strides_of(&layout), 0)
    if nbytes and not is_gapless(tensor):
        raise ValueError(f"strides {strides} do not lay out shape {sizes} without gaps")
    return tensor


def _rebuild_meta_tensor(dtype_name, sizes, strides, offset, nbytes, /):
    """A meta tensor from its pickled parts."""
    try:
        return view_on(UntypedStorage(nbytes, device="meta"), BY_NAME[dtype_name], offset, sizes, strides, True)
    except Exception as error:
        raise named(error, "unpickling")


def _rebuild_view(storage, dtype_name, sizes, strides, offset, /):
    """A frozen tensor, on a storage that the pickle holds once for all its views."""
    try:
        return view_on(storage, BY_NAME[dtype_name], offset, sizes, strides)
    except Exception as error:
        raise named(error, "unpickling")


_rebuild_tensor.__module__ = _rebuild_view.__module__ = _rebuild_meta_tensor.__module__ = "tinytensor"


@method(name="__reduce_ex__", borrows=True)
def reduce_ex(self: Tensor, protocol: Int, /) -> tuple[Any, ...]:
    """Pickle the tensor's own elements, keeping its order of strides. Protocol 5 needs no copy."""
    if type(self) is not <object>public_type:
        return (<object>public_type).as_subclass, (shallow_copy(self), type(self)), self.__getstate__()
    state = self.__getstate__()
    if is_sparse(self.storage):
        return *self.storage.owner.reduce(), state
    if self.storage.is_meta:
        header = type_name(self.typenum), as_tuple(self.sizes), as_tuple(self.strides), self.offset
        return _rebuild_meta_tensor, (*header, len(self.storage.bytes)), state
    self = resolved(self)
    if self.storage.is_frozen:
        header = type_name(self.typenum), as_tuple(self.sizes), as_tuple(self.strides), self.offset
        return _rebuild_view, (self.storage, *header), state
    cdef Tensor dense = shallow_copy(self) if is_gapless(self) else copy_tensor(self, self.typenum, False)
    cdef Py_ssize_t unit = 1, nbytes = dense.count * item_size(dense.typenum)
    raw = new_view(dense.storage, UINT8, dims_at(&nbytes, 1), dims_at(&unit, 1), dense.offset * item_size(dense.typenum)
                   if nbytes else 0)
    if protocol >= 5:
        with fork_guard:
            from pickle import PickleBuffer
        data = PickleBuffer(raw)
    else:
        data = bytes(raw)
    sizes, strides = as_tuple(dense.sizes), as_tuple(dense.strides)
    call = _rebuild_tensor, (data, type_name(dense.typenum), sizes, strides)
    return call if state is None else (*call, state)


@method(name="__deepcopy__", borrows=True)
def deepcopy(self: Tensor, memo: dict[int, Any], /) -> Tensor:
    """Copy the whole storage, once for all the tensors in one `copy.deepcopy`, so that views stay views."""
    with fork_guard:
        from copy import deepcopy as copy_once
    if is_sparse(self.storage):
        return with_state_of(self, shallow_copy(self).clone(), memo)
    if is_lazy(self):
        return with_state_of(self, resolved(self), memo)
    cdef Tensor tensor = shallow_copy(self)
    cdef Py_ssize_t length = len(tensor.storage.bytes)  # another thread may add to it later
    cdef UntypedStorage storage = copy_once(tensor.storage, memo)
    if storage is None or len(storage.bytes) < length or <size_t>start_of(storage.bytes) % alignment(tensor.typenum):
        raise RuntimeError("the memo holds no copy of this tensor's storage")
    result = new_view(storage, tensor.typenum, tensor.sizes, tensor.strides, tensor.offset)
    return with_state_of(self, result, memo)


@method(name="__copy__", borrows=True, view="always")
def copy(self: Tensor) -> Tensor:
    """A view of the whole tensor, of the same class and with the same attributes.

    >>> import copy
    >>> x = tt.ones(2)
    >>> copy.copy(x).data_ptr() == x.data_ptr()
    True
    """
    return with_state_of(self, shallow_copy(self), None)


cdef Tensor with_state_of(Tensor original, Tensor plain, object memo):
    """With a memo, the attributes are deep copies."""
    result = plain if type(plain) is type(original) else plain.as_subclass(type(original))
    state = original.__getstate__()
    if state is None:
        return result
    if memo is not None:
        with fork_guard:
            from copy import deepcopy as copy_once
        memo[id(original)] = result  # an attribute may lead back here
        state = copy_once(state, memo)
    set_state(result, state)
    return result


def split_state(state):
    """What goes into an object's `__dict__`, and what into its slots."""
    attributes, slots = state if isinstance(state, tuple) and len(state) == 2 else (state, None)
    return {} if attributes is None else attributes, {} if slots is None else slots


def set_state(target, state):
    """By pickle's rules."""
    if hasattr(target, "__setstate__"):
        target.__setstate__(state)
        return
    attributes, slots = split_state(state)
    if attributes:
        vars(target).update(attributes)
    for name, value in slots.items():
        setattr(target, name, value)


@method(name="__sizeof__", borrows=True)
def size_in_memory(self: Tensor) -> int:
    """The bytes of the header and of the elements. As in NumPy, memory that is only borrowed does not count."""
    cdef Py_ssize_t header = object.__sizeof__(self)
    if is_sparse(self.storage):
        parts = self.storage.owner
        return header + sum([size_in_memory(part) for part in (*parts.indices, parts.values)])
    if self.storage.is_frozen and not is_lazy(self):
        return header + self.storage.owner.nbytes * self.count * item_size(self.typenum) // len(self.storage.bytes)
    if self.storage.is_meta or (self.storage.owner is not None and not self.storage.can_grow):
        return header
    return header + min(self.count * item_size(self.typenum), len(self.storage.bytes))
