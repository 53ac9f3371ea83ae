"""DLPack, versioned and legacy, in both directions."""

cimport cython
from cpython.object cimport PyObject
from cpython.pycapsule cimport PyCapsule_CheckExact, PyCapsule_SetName
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc

from tinytensor._core.annotations cimport CapsuleType, Ints, Truth
from tinytensor._core.classes cimport class_has
from tinytensor._core.storage cimport first_byte, pin, unpin
from tinytensor._core.tensor cimport Tensor, thawed
from tinytensor._core.tuples cimport read_items
from tinytensor._engine.conjugates cimport is_lazy
from tinytensor._engine.copy cimport copy_tensor
from tinytensor._interop.foreign cimport new_foreign
from tinytensor._kernels.elements cimport DTYPES, TYPE_COUNT, Array, item_size, magnitude


cdef extern from "Python.h":
    bint Py_IsInitialized() nogil
    void PyErr_Fetch(PyObject**, PyObject**, PyObject**)
    void PyErr_Restore(PyObject*, PyObject*, PyObject*)
    # On bare pointers, as a capsule's destructor must not count references to a dying object.
    bint has_name "PyCapsule_IsValid"(PyObject* capsule, const char* name)
    void* pointer_of "PyCapsule_GetPointer"(PyObject* capsule, const char* name)
    object new_capsule "PyCapsule_New"(void* pointer, const char* name, void (*destructor)(PyObject*) noexcept)


cdef enum:
    CPU_DEVICE = 1
    COMPLEX_CODE = 5
    READ_ONLY_FLAG = 1
    COPIED_FLAG = 2

ctypedef void (*Deleter)(void* managed) noexcept nogil

# The three records of the DLPack ABI.
ctypedef struct Description:
    char* data
    int32_t device_type
    int32_t device_id
    int32_t rank
    uint8_t kind
    uint8_t bits
    uint16_t lanes
    Py_ssize_t* sizes
    Py_ssize_t* strides
    uint64_t byte_offset

ctypedef struct Legacy:
    Description description
    void* context
    Deleter deleter

ctypedef struct Versioned:
    uint32_t major
    uint32_t minor
    void* context
    Deleter deleter
    uint64_t flags
    Description description

ctypedef union Managed:
    Legacy legacy
    Versioned versioned

# The start of the table of functions that a producer's class may offer.
ctypedef struct Exchange:
    uint32_t major
    uint32_t minor
    void* older
    void* allocate
    int (*export)(PyObject* tensor, Managed** managed) except -1

# Followed by the sizes and strides, which must outlive any change to the tensor.
ctypedef struct Export:
    Managed managed
    PyObject* storage

cdef const char* LEGACY_NAME = "dltensor"
cdef const char* VERSIONED_NAME = "dltensor_versioned"
cdef const char* EXCHANGE_NAME = "dlpack_exchange_api"


@cython.final
@cython.no_gc
cdef class Lease:
    """A consumed capsule: tells the producer, once, when its memory is no longer needed."""

    cdef void* managed
    cdef Deleter deleter

    def __dealloc__(self):
        if self.deleter != NULL:
            self.deleter(self.managed)


cdef int type_of(const Description* description) except -1:
    cdef int typenum, lanes = description.lanes
    for typenum in range(TYPE_COUNT):
        if 8 * item_size(typenum) == description.bits and DTYPES[typenum].dlpack == description.kind and lanes == 1:
            return typenum
    raise BufferError(
        f"no dtype matches DLPack type code {description.kind} of {description.bits} bits "
        f"and {description.lanes} lanes"
    )


cdef bint is_dlpack_source(object source) except -1:
    return PyCapsule_CheckExact(source) or class_has(source, "__dlpack__")


cdef object request_capsule(object producer, object copy):
    try:
        if copy is False:
            return producer.__dlpack__(max_version=(1, 0), copy=False)
        return producer.__dlpack__(max_version=(1, 0))
    except TypeError as error:
        if type(error) is not TypeError:  # the library's own refusal, not Python's of the keyword
            raise
        return producer.__dlpack__()  # a producer from before the versioned protocol


cdef Foreign import_dlpack(object source, object copy, bint may_move):
    """Consume a capsule, or ask a producer for one. With `may_move`, one on another device is asked for a copy."""
    if PyCapsule_CheckExact(source):
        return consume(source)
    if class_has(source, "is_neg") and source.is_neg():  # PyTorch would export the values without their sign
        raise BufferError("the tensor is lazily negated, which DLPack cannot describe; call resolve_neg() first")
    quickly = import_by_table(source)
    if quickly is not None:
        return quickly
    try:
        return consume(request_capsule(source, copy))
    except BufferError:
        if not (may_move and hasattr(source, "__dlpack_device__")) or source.__dlpack_device__()[0] == CPU_DEVICE:
            raise
        try:
            return consume(source.__dlpack__(max_version=(1, 0), dl_device=(CPU_DEVICE, 0), copy=copy))
        except TypeError:  # a producer from before that keyword
            pass
        raise


cdef Foreign import_by_table(object source):
    """By the C exchange API, which skips the producer's checks in Python. None for whatever may need those."""
    table = type(source).__dict__.get("__dlpack_c_exchange_api__")  # a subclass may have its own `__dlpack__`
    if not has_name(<PyObject*>table, EXCHANGE_NAME):
        return None
    cdef const Exchange* exchange = <const Exchange*>pointer_of(<PyObject*>table, EXCHANGE_NAME)
    cdef Lease lease = Lease.__new__(Lease)
    cdef Managed* managed = NULL
    if exchange.major != 1 or getattr(source, "requires_grad", False):
        return None
    try:
        exchange.export(<PyObject*>source, &managed)
    except (BufferError, RuntimeError):
        return None
    lease.managed, lease.deleter = managed, managed.versioned.deleter
    if managed.versioned.description.device_type != CPU_DEVICE or managed.versioned.description.kind == COMPLEX_CODE:
        return None  # PyTorch may hold complex numbers as lazily conjugated
    return read_managed(managed, True, lease)


cdef Foreign consume(object capsule):
    """A capsule that is refused stays unconsumed."""
    cdef Lease lease = Lease.__new__(Lease)
    cdef Managed* managed
    cdef bint versioned
    with cython.critical_section(capsule):
        versioned = has_name(<PyObject*>capsule, VERSIONED_NAME)
        if not versioned and not has_name(<PyObject*>capsule, LEGACY_NAME):
            raise RuntimeError(f"expected a DLPack capsule that has not been consumed, got {capsule!r}")
        managed = <Managed*>pointer_of(<PyObject*>capsule, VERSIONED_NAME if versioned else LEGACY_NAME)
        foreign = read_managed(managed, versioned, lease)
        PyCapsule_SetName(capsule, <char*>"used_dltensor_versioned" if versioned else <char*>"used_dltensor")
    lease.managed, lease.deleter = managed, managed.versioned.deleter if versioned else managed.legacy.deleter
    return foreign


cdef Foreign read_managed(Managed* managed, bint versioned, Lease lease):
    if versioned and managed.versioned.major != 1:
        raise BufferError(f"expected DLPack version 1, got {managed.versioned.major}")
    cdef const Description* given = &managed.versioned.description if versioned else &managed.legacy.description
    if given.device_type != CPU_DEVICE:
        raise BufferError(
            f"the data is on DLPack device type {given.device_type}; move it to the CPU first, or pass device='cpu'"
        )
    if given.rank > 0 and given.sizes == NULL:
        raise BufferError("the DLPack tensor has no shape")

    cdef Array array
    array.typenum, array.quirks, array.data = type_of(given), 0, given.data + given.byte_offset
    array.rank, array.sizes, array.strides = given.rank, given.sizes, given.strides
    array.stride_unit = item_size(array.typenum)
    if versioned:
        array.readonly = managed.versioned.flags & READ_ONLY_FLAG
    else:  # it cannot say whether it may be written; but we export only writable tensors so
        array.readonly = managed.legacy.deleter != delete_export
    cdef Foreign foreign = new_foreign(&array, lease)
    if foreign.array.count and given.data == NULL:
        raise BufferError("the DLPack tensor has elements but no data")
    return foreign


cdef void delete_export(void* export) noexcept nogil:
    """A consumer may call this on any thread, with an exception pending, or after Python has shut down."""
    cdef PyObject* kind
    cdef PyObject* value
    cdef PyObject* traceback
    if Py_IsInitialized():
        with gil:
            PyErr_Fetch(&kind, &value, &traceback)
            unpin((<Export*>export).storage)
            PyErr_Restore(kind, value, traceback)
    free(export)


cdef void delete_unconsumed(PyObject* capsule) noexcept:
    if has_name(capsule, VERSIONED_NAME):
        delete_export(pointer_of(capsule, VERSIONED_NAME))
    elif has_name(capsule, LEGACY_NAME):
        delete_export(pointer_of(capsule, LEGACY_NAME))


cdef bint runs_backwards(Tensor tensor) noexcept:
    cdef int dim
    for dim in range(tensor.rank):
        if tensor.strides[dim] < 0 and tensor.sizes[dim] > 1 and tensor.count:
            return True
    return False


def export_dlpack(self: Tensor, *, stream: int | None = None, max_version: Ints | None = None,
                  dl_device: Ints | None = None, copy: Truth | None = None) -> CapsuleType:
    """Export the tensor as a DLPack capsule. One with a negative stride is exported as a copy."""
    major, _minor = (0, 0) if max_version is None else max_version
    cdef bint versioned = major >= 1
    cdef bint copies = copy is not None and copy, may_copy = copy is None
    cdef int dim
    if stream is not None and stream != -1:
        raise BufferError(f"a CPU tensor has no streams; got stream={stream!r}")
    if dl_device is not None and read_items(dl_device) != (CPU_DEVICE, 0):
        raise BufferError(f"tinytensor runs on the CPU only; got dl_device={dl_device!r}")
    if not copies and runs_backwards(self):  # legal in DLPack, but PyTorch aborts on it
        if not may_copy:
            raise BufferError("a tensor with a negative stride is exported as a copy, and copy=False forbids one")
        copies = True
    if is_lazy(self) and not copies and not may_copy:
        raise BufferError("a conjugate is exported as a read-only copy, and copy=False forbids one")
    cdef Tensor tensor = copy_tensor(self, self.typenum, True) if copies else thawed(self)
    if tensor.storage.readonly and not versioned:
        raise BufferError("legacy DLPack cannot mark data read-only; pass max_version=(1, 0), or clone() first")

    cdef char* data = first_byte(tensor.storage)
    cdef Export* export = <Export*>malloc(sizeof(Export) + 2 * tensor.rank * sizeof(Py_ssize_t))
    if export == NULL:
        raise MemoryError()
    cdef Py_ssize_t* sizes = <Py_ssize_t*>(export + 1)
    cdef Py_ssize_t* strides = sizes + tensor.rank
    for dim in range(tensor.rank):
        sizes[dim], strides[dim] = tensor.sizes[dim], magnitude(tensor.strides[dim])
    data = data + tensor.offset * item_size(tensor.typenum) if tensor.count else NULL
    cdef Description description = Description(
        data, CPU_DEVICE, 0, tensor.rank, DTYPES[tensor.typenum].dlpack,
        8 * item_size(tensor.typenum), 1, sizes, strides, 0,
    )
    cdef uint64_t flags = (READ_ONLY_FLAG if tensor.storage.readonly else 0) | (COPIED_FLAG if copies else 0)
    if versioned:
        export.managed.versioned = Versioned(1, 0, NULL, delete_export, flags, description)
    else:
        export.managed.legacy = Legacy(description, NULL, delete_export)
    export.storage = <PyObject*>tensor.storage
    pin(export.storage)
    try:
        return new_capsule(export, VERSIONED_NAME if versioned else LEGACY_NAME, delete_unconsumed)
    except MemoryError:
        delete_export(export)
        raise


def dlpack_device(self: Tensor) -> tuple[int, int]:
    """The DLPack device type and number of the CPU."""
    return CPU_DEVICE, 0
