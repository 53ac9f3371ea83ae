"""The bytes behind tensors: our own or borrowed, and pinned while anything else points at them."""

cimport cython
from cpython.buffer cimport PyBuffer_FillInfo
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.number cimport PyNumber_AsSsize_t, PyNumber_Index
from cpython.object cimport PyObject, destructor
from cpython.ref cimport Py_DECREF
from libc.stdint cimport uintptr_t
from libc.string cimport memcpy, memmove, memset

from tinytensor._core cimport allocator
from tinytensor._core.allocator cimport Block, allocate, capacity_for, release
from tinytensor._core.gil cimport Released, release_gil_for, retake_gil
from tinytensor._core.naming cimport publish
from tinytensor._core.spares cimport Spares, begin_reset, keep_or_destroy, keep_spares, take_spare
from tinytensor._core.tuples cimport read_items

from tinytensor._core.device import CPU, check_device


cdef enum:
    DEEPEST_DROP = 32

cdef Spares spares
cdef int owners_being_dropped
cdef list postponed_owners = []


@cython.final
@cython.no_gc
@cython.binding(False)
@cython.embedsignature(True)
@cython.embedsignature.format("clinic")
cdef class UntypedStorage:
    """UntypedStorage(size=0, *, device=None)\n--

    A run of bytes, shared by a tensor and its views. Make one from a size or a sequence of byte values.

    >>> tt.UntypedStorage([1, 2, 3]).tolist()
    [1, 2, 3]
    """

    def __init__(self, size=0, *, device=None):
        cdef bytes values = None
        check_device(device)
        if isinstance(size, bytes):
            values = bytes(size)
        elif hasattr(size, "__len__"):
            values = bytes([PyNumber_Index(value) & 0xFF for value in read_items(size, "UntypedStorage")])
        check_writable(self)
        self.resize_(size if values is None else len(values))
        if values and self.length:  # letting go of borrowed bytes can run code that resizes it again
            memcpy(self.bytes, <const char*>values, min(len(values), self.length))

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.bytes, self.length, self.readonly, flags)
        Py_DECREF(None)  # Cython had put it in `view.obj`, which that call overwrites
        self.pins += 1

    def __releasebuffer__(self, Py_buffer* view):
        self.pins -= 1

    def __len__(self):
        return self.length

    def __getitem__(self, index):
        cdef Py_ssize_t at = position(self, index)
        return <unsigned char>self.bytes[at]

    def __setitem__(self, index, value):
        cdef unsigned char byte = PyNumber_Index(value) & 0xFF
        cdef Py_ssize_t at = position(self, index)
        check_writable(self)
        self.bytes[at] = byte

    def __repr__(self):
        return f"<tinytensor.UntypedStorage of {self.length} bytes>"

    def __reduce__(self):
        return UntypedStorage, (PyBytes_FromStringAndSize(self.bytes, self.length),)

    def __deepcopy__(self, memo):
        return copy_storage(self)

    @property
    def device(self):
        """Always the CPU.

        >>> tt.UntypedStorage(4).device
        device(type='cpu')
        """
        return CPU

    def nbytes(self):
        """The length in bytes.

        >>> tt.zeros(3, dtype=tt.int16).untyped_storage().nbytes()
        6
        """
        return self.length

    def size(self):
        """The length in bytes.

        >>> tt.UntypedStorage(4).size()
        4
        """
        return self.length

    def element_size(self):
        """Always 1.

        >>> tt.zeros(3, dtype=tt.int16).untyped_storage().element_size()
        1
        """
        return 1

    def data_ptr(self):
        """The address of the first byte; 0 if there is none.

        >>> x = tt.zeros(3)
        >>> x[1:].untyped_storage().data_ptr() == x.data_ptr()
        True
        """
        return <uintptr_t>self.bytes if self.length else 0

    def resizable(self):
        """Whether the storage could grow now: it is neither borrowed nor exported.

        >>> tt.UntypedStorage(4).resizable(), tt.from_numpy(np.ones(2)).untyped_storage().resizable()
        (True, False)
        """
        return bool((self.owner is None or self.can_grow) and not self.pins)

    def tolist(self):
        """The bytes as a list of ints.

        >>> tt.tensor([1, -1], dtype=tt.int8).untyped_storage().tolist()
        [1, 255]
        """
        return list(PyBytes_FromStringAndSize(self.bytes, self.length))

    def clone(self):
        """A new storage with the same bytes.

        >>> storage = tt.UntypedStorage([1, 2])
        >>> storage.clone().fill_(0).tolist(), storage.tolist()
        ([0, 0], [1, 2])
        """
        return copy_storage(self)

    def copy_(self, UntypedStorage src not None, non_blocking=False):
        """Overwrite the bytes with those of `src`, which must be as long.

        >>> tt.UntypedStorage(2).copy_(tt.UntypedStorage([7, 8])).tolist()
        [7, 8]
        """
        check_writable(self)
        if src.length != self.length:
            raise RuntimeError(f"copy_: expected a storage of {self.length} bytes, got {src.length}")
        move_bytes(self, src)
        return self

    def fill_(self, value):
        """Set every byte to `value`.

        >>> tt.UntypedStorage(3).fill_(7).tolist()
        [7, 7, 7]
        """
        cdef unsigned char byte = PyNumber_Index(value) & 0xFF
        check_writable(self)
        cdef Released released
        if self.length:
            _held = pin(self)
            released = release_gil_for(self.length)
            memset(self.bytes, byte, self.length)
            retake_gil(released)
        return self

    def resize_(self, size):
        """Change the length, keeping the leading bytes. A storage that tensors use can only grow.

        >>> tt.UntypedStorage([1, 2, 3]).resize_(2).tolist()
        [1, 2]
        """
        cdef Py_ssize_t nbytes = PyNumber_AsSsize_t(size, RuntimeError)
        if nbytes < 0:
            raise RuntimeError(f"resize_: a size cannot be negative; got {nbytes}")
        if nbytes < self.length and self.tensors:
            raise RuntimeError(f"resize_: cannot shrink a storage of {self.length} bytes while tensors use it")
        if nbytes != self.length:
            set_length(self, nbytes, "resize_")
        return self


@cython.final
@cython.no_gc
@cython.freelist(16)
cdef class Pin:
    """Keeps a storage alive and its bytes in place."""

    def __dealloc__(self):
        if self.storage is not None:
            self.storage.pins -= 1


cdef Pin pin(UntypedStorage storage):
    cdef Pin held = Pin.__new__(Pin)
    held.storage = storage
    storage.pins += 1
    return held


cdef void recycle(PyObject* dead) noexcept:
    begin_reset(dead)
    if (<UntypedStorage>dead).owner is None:
        release((<UntypedStorage>dead).bytes, (<UntypedStorage>dead).shift, (<UntypedStorage>dead).length)
    else:
        drop_owner(<UntypedStorage>dead)
    keep_or_destroy(&spares, dead)


cdef void drop_owner(UntypedStorage storage) noexcept:
    """An owner may hold a storage that has an owner, and so on: a long chain must not be freed by recursion."""
    global owners_being_dropped
    if owners_being_dropped >= DEEPEST_DROP:
        postponed_owners.append(storage.owner)
    owners_being_dropped += 1
    storage.owner = None
    while postponed_owners and owners_being_dropped == 1:
        postponed_owners.pop()
    owners_being_dropped -= 1


cdef inline UntypedStorage blank_storage():
    if spares.count == 0:
        return UntypedStorage.__new__(UntypedStorage)
    cdef UntypedStorage storage = <UntypedStorage>take_spare(&spares)
    storage.length = storage.readonly = storage.can_grow = storage.born_zeroed = 0
    return storage


cdef UntypedStorage new_storage(Py_ssize_t nbytes):
    cdef UntypedStorage storage = blank_storage()
    cdef Block block
    allocate(&block, nbytes)
    storage.bytes, storage.length = block.data, nbytes
    storage.shift, storage.born_zeroed = block.shift, block.zeroed
    return storage


cdef UntypedStorage borrow_storage(char* data, Py_ssize_t nbytes, object owner, bint readonly):
    cdef UntypedStorage storage = blank_storage()
    storage.owner = owner
    storage.bytes, storage.length, storage.readonly = data, nbytes, readonly
    return storage


cdef UntypedStorage copy_storage(UntypedStorage source):
    cdef UntypedStorage storage = new_storage(source.length)
    move_bytes(storage, source)
    return storage


cdef int move_bytes(UntypedStorage target, UntypedStorage source) except -1:
    """The two are equally long."""
    if source.length == 0:
        return 0
    _held_target, _held_source = pin(target), pin(source)
    cdef Released released = release_gil_for(source.length)
    memmove(target.bytes, source.bytes, source.length)
    retake_gil(released)
    return 0


cdef int grow_storage(UntypedStorage storage, Py_ssize_t nbytes, str op) except -1:
    return set_length(storage, nbytes, op) if nbytes > storage.length else 0


cdef int set_length(UntypedStorage storage, Py_ssize_t nbytes, str op) except -1:
    cdef Block block
    if storage.owner is not None and not storage.can_grow:
        raise RuntimeError(
            f"{op}: the storage is {storage.length} borrowed bytes and cannot become {nbytes}; clone() it first"
        )
    if storage.pins:
        raise RuntimeError(
            f"{op}: the storage cannot be resized while it is exported (to NumPy, a memoryview or DLPack) "
            "or in use by another thread"
        )
    if storage.owner is None and storage.length <= nbytes <= capacity_for(storage.length):
        storage.length = nbytes
        return 0
    allocate(&block, nbytes)
    if nbytes and storage.length:
        memcpy(block.data, storage.bytes, min(nbytes, storage.length))
    if storage.owner is None:
        release(storage.bytes, storage.shift, storage.length)
    storage.bytes, storage.length, storage.shift = block.data, nbytes, block.shift
    storage.owner = None
    return 0


cdef Py_ssize_t position(UntypedStorage storage, object index) except -1:
    cdef Py_ssize_t at = PyNumber_AsSsize_t(index, IndexError)
    if not -storage.length <= at < storage.length:
        raise IndexError(f"index {at} is out of range for a storage of {storage.length} bytes")
    return at + storage.length if at < 0 else at


cdef int check_writable(UntypedStorage storage) except -1:
    if storage.readonly:
        raise RuntimeError("the storage is read-only")
    return 0


publish(UntypedStorage, "tinytensor.UntypedStorage")
keep_spares(&spares, UntypedStorage, <destructor>recycle, allocator.reuse)
