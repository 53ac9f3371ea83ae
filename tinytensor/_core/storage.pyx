"""The bytes behind tensors: our own or borrowed, and pinned while anything else points at them."""

cimport cython
from cpython.buffer cimport PyBuffer_FillInfo
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.number cimport PyNumber_AsSsize_t, PyNumber_Index
from cpython.object cimport PyObject, destructor
from cpython.ref cimport _Py_REFCNT, Py_DECREF
from libc.stdint cimport uintptr_t
from libc.string cimport memcpy, memmove, memset

from tinytensor._core cimport allocator
from tinytensor._core.allocator cimport Block, allocate, capacity_for, release
from tinytensor._core.free_list cimport FreeList, clear_weak_references, keep_or_destroy, pop_free, start_free_list
from tinytensor._core.free_threading cimport FREE_THREADED, add_to, start_the_world, stop_the_world
from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.naming cimport publish
from tinytensor._core.sparse cimport is_sparse
from tinytensor._core.tuples cimport read_items
from tinytensor._kernels.memoryviews cimport bytes_at, move_bytes

from tinytensor._core.device import CPU, META, is_meta_device
from tinytensor._core.forks import fork_guard


cdef extern from *:
    """
    static __thread int tt_owners_being_dropped;
    """
    int owners_being_dropped "tt_owners_being_dropped"


cdef enum:
    DEEPEST_DROP = 32

cdef FreeList free_list, free_pins
cdef unsigned char[::1] NO_BYTES = bytes_at(NULL, 0)  # quicker to copy than a slice that was just made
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

    def __cinit__(self):
        self.bytes = NO_BYTES

    def __init__(self, size=0, *, device=None):
        cdef bytes values = None
        if is_meta_device(device) != self.is_meta:
            if self.is_meta or len(self.bytes) or self.tensors or self.pins or self.owner is not None:
                raise RuntimeError("a storage that is in use cannot move to another device")
            self.is_meta = True
        if isinstance(size, bytes):
            values = bytes(size)
        elif hasattr(size, "__len__"):
            values = bytes([PyNumber_Index(value) % 256 for value in read_items(size)])
        check_writable(self)
        self.resize_(size if values is None else len(values))
        # Letting go of borrowed bytes can run code that resizes it again.
        if values and len(self.bytes) and not self.is_meta:
            memcpy(start_of(self.bytes), <const char*>values, min(len(values), len(self.bytes)))

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, first_byte(self), len(self.bytes), self.readonly != 0, flags)
        Py_DECREF(None)  # Cython had put it in `view.obj`, which that call overwrites
        add_to(&self.pins, 1)

    def __releasebuffer__(self, Py_buffer* view):
        add_to(&self.pins, -1)

    def __len__(self):
        return len(self.bytes)

    def __getitem__(self, index):
        if type(index) is slice:
            return part_of(self, index)
        cdef Py_ssize_t at = position(self, index)
        return <unsigned char>first_byte(self)[at]

    def __setitem__(self, index, value):
        cdef unsigned char byte = PyNumber_Index(value) % 256
        cdef Py_ssize_t at = position(self, index)
        check_writable(self)
        first_byte(self)[at] = <char>byte

    def __repr__(self):
        return f"<tinytensor.UntypedStorage of {len(self.bytes)} bytes>"

    def __reduce__(self):
        if self.is_frozen:
            return self.owner.reduce_storage()
        return UntypedStorage, (PyBytes_FromStringAndSize(first_byte(self), len(self.bytes)),)

    def __deepcopy__(self, memo):
        return self if self.is_frozen else copy_storage(self)

    @staticmethod
    def from_file(filename, shared=False, nbytes=0):
        """A storage on the first `nbytes` of a file's own pages. Writes do not reach the file.

        >>> tt.UntypedStorage.from_file(tt.__file__, nbytes=3).tolist()
        [34, 34, 34]
        """
        if shared:
            raise RuntimeError("from_file: shared=True is not available; use from_numpy on a numpy.memmap")
        with fork_guard:
            from tinytensor._core.mapping import map_start
        return map_start(filename, nbytes)

    @property
    def device(self):
        """The CPU, or "meta" for that of a meta tensor.

        >>> tt.UntypedStorage(4).device
        device(type='cpu')
        """
        return META if self.is_meta else CPU

    def untyped(self):
        """The storage itself.

        >>> tt.UntypedStorage([1]).untyped().tolist()
        [1]
        """
        return self

    def nbytes(self):
        """The length in bytes.

        >>> tt.zeros(3, dtype=tt.int16).untyped_storage().nbytes()
        6
        """
        return len(self.bytes)

    def size(self):
        """The length in bytes.

        >>> tt.UntypedStorage(4).size()
        4
        """
        return len(self.bytes)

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
        if self.is_frozen:
            return self.owner.address()
        return <uintptr_t>start_of(self.bytes) if len(self.bytes) else 0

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
        return list(PyBytes_FromStringAndSize(first_byte(self), len(self.bytes)))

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
        if len(src.bytes) != len(self.bytes):
            raise RuntimeError(f"copy_: expected a storage of {len(self.bytes)} bytes, got {len(src.bytes)}")
        copy_bytes(self, src)
        return self

    def fill_(self, value):
        """Set every byte to `value`.

        >>> tt.UntypedStorage(3).fill_(7).tolist()
        [7, 7, 7]
        """
        cdef unsigned char byte = PyNumber_Index(value) % 256
        check_writable(self)
        cdef Section section
        if len(self.bytes) and not self.is_meta:
            release_gil(&section, len(self.bytes), <PyObject*>self)
            memset(start_of(self.bytes), byte, len(self.bytes))
            retake_gil(&section)
        return self

    def resize_(self, size):
        """Change the length, keeping the leading bytes. A storage that tensors use can only grow.

        >>> tt.UntypedStorage([1, 2, 3]).resize_(2).tolist()
        [1, 2]
        """
        cdef Py_ssize_t nbytes = PyNumber_AsSsize_t(size, RuntimeError)
        if nbytes < 0:
            raise RuntimeError(f"resize_: a size cannot be negative; got {nbytes}")
        while nbytes != len(self.bytes) and not set_length(self, nbytes):
            pass
        return self


@cython.final
@cython.no_gc
cdef class Pin:
    """Keeps a storage alive and its bytes in place."""


cdef Pin new_pin(UntypedStorage storage):
    cdef Pin held = <Pin>pop_free(&free_pins) if free_pins.count else Pin.__new__(Pin)
    held.storage = storage
    add_to(&storage.pins, 1)
    return held


cdef void recycle_pin(PyObject* dead) noexcept:
    if (<Pin>dead).storage is not None:
        add_to(&(<Pin>dead).storage.pins, -1)
    (<Pin>dead).storage = None
    keep_or_destroy(&free_pins, dead, True)


cdef void recycle(PyObject* dead) noexcept:
    clear_weak_references(dead)
    if (<UntypedStorage>dead).is_meta:
        (<UntypedStorage>dead).is_meta = False
    elif (<UntypedStorage>dead).owner is None:
        release(start_of((<UntypedStorage>dead).bytes), (<UntypedStorage>dead).shift, len((<UntypedStorage>dead).bytes))
    else:
        (<UntypedStorage>dead).is_frozen = False
        drop_owner(dead)
    keep_or_destroy(&free_list, dead, True)


cdef void drop_owner(PyObject* dead) noexcept:
    """An owner may hold a storage that has an owner, and so on: a long chain must not be freed by recursion."""
    global owners_being_dropped
    if not FREE_THREADED and _Py_REFCNT(<PyObject*>(<UntypedStorage>dead).owner) > 1:  # it lives on
        (<UntypedStorage>dead).owner = None
        return
    if owners_being_dropped >= DEEPEST_DROP:
        postponed_owners.append((<UntypedStorage>dead).owner)
    owners_being_dropped += 1
    (<UntypedStorage>dead).owner = None
    while postponed_owners and owners_being_dropped == 1:
        postponed_owners.clear()
    owners_being_dropped -= 1


cdef inline UntypedStorage blank_storage():
    if free_list.count == 0:
        return UntypedStorage.__new__(UntypedStorage)
    cdef UntypedStorage storage = <UntypedStorage>pop_free(&free_list)
    move_bytes(storage.bytes, NULL, 0)
    storage.readonly = storage.can_grow = storage.born_zeroed = 0
    return storage


cdef UntypedStorage new_storage(Py_ssize_t nbytes):
    cdef UntypedStorage storage = blank_storage()
    cdef Block block
    allocate(&block, nbytes)
    move_bytes(storage.bytes, block.data, nbytes)
    storage.shift, storage.born_zeroed = block.shift, block.zeroed
    return storage


cdef UntypedStorage new_meta_storage(Py_ssize_t nbytes):
    cdef UntypedStorage storage = blank_storage()
    move_bytes(storage.bytes, NULL, nbytes)
    storage.is_meta = True
    return storage


cpdef int refuse_meta() except -1:
    raise NotImplementedError("a meta tensor has no values; use to_empty(), or load_state_dict(..., assign=True)")


def new_frozen_storage(values not None, Py_ssize_t nbytes):
    cdef UntypedStorage storage = borrow_storage(NULL, nbytes, values, True)
    storage.readonly, storage.is_frozen = VALUES_OF_FROZEN, True
    return storage


def frozen_values(UntypedStorage storage not None):
    """None unless the storage is frozen."""
    return storage.owner if storage.is_frozen else None


def has_only_users(UntypedStorage storage not None, Py_ssize_t tensors):
    """Whether its bytes are its own, and nothing but so many tensors can reach them."""
    return storage.owner is None and storage.tensors == tensors and storage.pins == 0


def seal(UntypedStorage values not None):
    """Make read-only a storage that stands for a frozen one."""
    values.readonly = VALUES_OF_FROZEN


cdef int refuse_to_read(UntypedStorage storage) except -1:
    if storage.is_meta:
        refuse_meta()
    if is_sparse(storage):
        storage.owner.refuse()
    raise RuntimeError("a frozen weight or a conjugate has no plain bytes for this to read; clone() it first")


cdef int refuse_read_only(UntypedStorage storage) except -1:
    if is_sparse(storage):
        storage.owner.refuse()
    if storage.readonly == VALUES_OF_FROZEN:
        raise RuntimeError(
            "a frozen weight cannot be written. Write before freeze() or quantize(), exclude its module from them, "
            "or make it an ordinary one again with `weight.data = weight.clone()`"
        )
    raise RuntimeError(
        "the tensor is read-only: the memory that it borrows is, or it has the values of a conjugate, whose source "
        "this write would not reach; clone() it to write"
    )


cdef UntypedStorage borrow_storage(char* data, Py_ssize_t nbytes, object owner, bint readonly):
    cdef UntypedStorage storage = blank_storage()
    storage.owner = owner
    move_bytes(storage.bytes, data, nbytes)
    storage.readonly = BORROWED_READ_ONLY if readonly else 0
    return storage


cdef UntypedStorage copy_storage(UntypedStorage source):
    if source.is_meta:
        return new_meta_storage(len(source.bytes))
    if source.is_frozen:
        source = source.owner.whole().untyped_storage()
    cdef UntypedStorage storage = new_storage(len(source.bytes))
    copy_bytes(storage, source)
    return storage


cdef int copy_bytes(UntypedStorage target, UntypedStorage source) except -1:
    """The two are equally long."""
    if len(source.bytes) == 0 or target.is_meta:
        return 0
    cdef const char* start = first_byte(source)
    cdef Section section
    release_gil(&section, len(source.bytes), <PyObject*>target, <PyObject*>source)
    memmove(start_of(target.bytes), start, len(source.bytes))
    retake_gil(&section)
    return 0


cdef int grow_storage(UntypedStorage storage, Py_ssize_t nbytes) except -1:
    """Any tensor may change meanwhile."""
    while nbytes > len(storage.bytes):
        set_length(storage, nbytes)
    return 0


cdef bint set_length(UntypedStorage storage, Py_ssize_t nbytes) except -1:
    """False if another thread has changed the storage since it was checked."""
    cdef Py_ssize_t old_length = len(storage.bytes)
    cdef Block block, old
    owner = storage.owner  # it goes last, as freeing it can run any code
    if nbytes < old_length and storage.tensors:
        raise RuntimeError(f"resize_: cannot shrink a storage of {old_length} bytes while tensors use it")
    if owner is not None and not storage.can_grow:
        raise RuntimeError(f"the storage is {old_length} borrowed bytes and cannot become {nbytes}; clone() it first")
    if storage.pins:
        raise RuntimeError(
            "the storage cannot be resized while it is exported (to NumPy, a memoryview or DLPack) "
            "or in use by another thread"
        )
    cdef bint has_room = storage.is_meta or (owner is None and old_length <= nbytes <= capacity_for(old_length))
    cdef bint moves = not has_room
    allocate(&block, nbytes if moves else 0)
    stop_the_world()
    cdef bint as_checked = (len(storage.bytes) == old_length and storage.owner is owner and not storage.pins
                            and not (nbytes < old_length and storage.tensors))
    old = Block(start_of(storage.bytes), storage.shift, False)
    if as_checked and moves:
        if nbytes and old_length:
            memcpy(block.data, old.data, min(nbytes, old_length))
        storage.shift, storage.owner = block.shift, None
    if as_checked:
        move_bytes(storage.bytes, block.data if moves else old.data, nbytes)
    start_the_world()
    if moves and not as_checked:
        release(block.data, block.shift, nbytes)
    elif moves and owner is None:
        release(old.data, old.shift, old_length)
    return as_checked


cdef UntypedStorage part_of(UntypedStorage whole, slice index):
    """It shares the bytes. A misaligned part of a file's private pages is copied, so that any dtype can view it."""
    owner = new_pin(whole)
    cdef Py_ssize_t start, stop
    start, stop, step = index.indices(len(whole.bytes))
    if step != 1:
        raise RuntimeError(f"a slice of a storage must have a step of 1; got {step}")
    if stop <= start:
        return new_storage(0)
    part = borrow_storage(first_byte(whole) + start, stop - start, owner, whole.readonly)
    cdef Py_ssize_t widest = min((stop - start) & (start - stop), 8)  # of the dtypes that divide its length
    return copy_storage(part) if start % widest and type(whole.owner).__name__ == "Pages" else part


cdef Py_ssize_t position(UntypedStorage storage, object index) except -1:
    cdef Py_ssize_t at = PyNumber_AsSsize_t(index, IndexError)
    if not -len(storage.bytes) <= at < len(storage.bytes):
        raise IndexError(f"index {at} is out of range for a storage of {len(storage.bytes)} bytes")
    return at + len(storage.bytes) if at < 0 else at


cdef int check_writable(UntypedStorage storage) except -1:
    if storage.readonly == VALUES_OF_FROZEN:
        refuse_read_only(storage)
    if storage.readonly:
        raise RuntimeError("the storage is read-only")
    return 0


publish(UntypedStorage, "tinytensor.UntypedStorage")
start_free_list(&free_list, UntypedStorage, <destructor>recycle, allocator.reuse)
start_free_list(&free_pins, Pin, <destructor>recycle_pin, allocator.reuse)
