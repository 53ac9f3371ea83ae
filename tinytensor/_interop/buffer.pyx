"""The buffer protocol, in both directions."""

from cpython.buffer cimport (
    PyBUF_ANY_CONTIGUOUS, PyBUF_C_CONTIGUOUS, PyBUF_F_CONTIGUOUS, PyBUF_FORMAT, PyBUF_FULL_RO, PyBUF_ND, PyBUF_STRIDES,
    PyBUF_WRITABLE, PyBuffer_IsContiguous,
)
from cpython.exc cimport PyErr_Occurred
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.memoryview cimport PyMemoryView_FromObject, PyMemoryView_GET_BUFFER
from cpython.object cimport PyObject

from tinytensor._core.dtype cimport type_name
from tinytensor._core.storage cimport borrow_storage, pin, unpin
from tinytensor._core.tensor cimport data_of, shallow_copy, thawed
from tinytensor._interop.foreign cimport new_foreign
from tinytensor._kernels.elements cimport (
    DTYPES, INT32, INT64, SWAPPED, TYPE_COUNT, UINT8, UINT32, UINT64, Array, cdouble, is_in_numpy, is_integral_type,
    item_size,
)


cdef extern from "Python.h":
    """
    typedef struct { PyObject *tensor, *code; int instruction; } tt_call_site;
    static __thread tt_call_site tt_refused_index[1];
    """
    ctypedef struct CallSite "tt_call_site":  # its pointers are only compared
        PyObject* tensor
        PyObject* code
        int instruction
    CallSite* refused_index "tt_refused_index"  # who last tried an integer tensor as an index in vain, on this thread
    ctypedef struct PyFrameObject
    PyFrameObject* PyEval_GetFrame()
    void* PyFrame_GetCode(PyFrameObject* frame)
    int PyFrame_GetLasti(PyFrameObject* frame)
    void Py_DECREF(PyObject* instance)

# By letters and item size: a byte-order prefix changes the size that "l" stands for.
cdef dict TYPENUMS = {(DTYPES[typenum].buffer, item_size(typenum)): typenum for typenum in range(TYPE_COUNT)} | {
    (b"c", 1): UINT8, (b"l", 4): INT32, (b"L", 4): UINT32, (b"l", 8): INT64, (b"L", 8): UINT64,
    (b"n", 8): INT64, (b"N", 8): UINT64,
}
cdef cdouble no_data  # consumers take a null pointer for an error

# Followed by the sizes and the byte strides, which must outlive any change to the tensor.
ctypedef struct Export:
    PyObject* storage


cdef Foreign import_buffer(object exporter):
    held = PyMemoryView_FromObject(exporter)
    cdef const Py_buffer* view = PyMemoryView_GET_BUFFER(held)
    cdef bytes format = view.format
    cdef Array array
    typenum = TYPENUMS.get((format.lstrip(b"@=<>!"), view.itemsize))
    if typenum is None or not is_in_numpy(typenum) or view.suboffsets != NULL:
        raise TypeError(f"cannot convert a buffer of format {held.format!r}; expected plain numbers")
    array.data, array.typenum, array.readonly = <char*>view.buf, typenum, view.readonly
    array.rank, array.sizes, array.strides, array.stride_unit = view.ndim, view.shape, view.strides, 1
    array.quirks = SWAPPED if view.itemsize > 1 and format.startswith((b">", b"!")) else 0
    return new_foreign(&array, held)


cdef UntypedStorage borrow_bytes(object exporter):
    """A storage on the bytes of a contiguous buffer of any format. Its owner can neither free nor move them."""
    held = PyMemoryView_FromObject(exporter)
    cdef const Py_buffer* view = PyMemoryView_GET_BUFFER(held)
    if not held.c_contiguous:
        raise ValueError("cannot borrow the bytes of a buffer that is not contiguous; feed() copies it")
    return borrow_storage(<char*>view.buf if view.len else <char*>&no_data, view.len, held, view.readonly)


cdef CallSite current_call_site(Tensor tensor) noexcept:
    cdef PyFrameObject* frame = PyEval_GetFrame()
    if frame == NULL:
        return CallSite(NULL, NULL, 0)
    cdef PyObject* code = <PyObject*>PyFrame_GetCode(frame)
    Py_DECREF(code)  # the frame holds it
    return CallSite(<PyObject*>tensor, code, PyFrame_GetLasti(frame))


cdef void note_refused_index(Tensor tensor) noexcept:
    refused_index[0] = current_call_site(tensor)


cdef int refuse_misreaders(Tensor tensor, int flags) except -1:
    """PyTorch's tensors have no buffer, so two callers that are right on those would misread ours without a word.

    `torch.asarray` rereads any buffer as float32. It asks for just writable bytes, and then again with the error set.
    `bytearray` gives a byte for each of PyTorch's integers. It asks for an index first, in the same instruction.
    """
    if PyErr_Occurred():
        return -1
    if flags == PyBUF_WRITABLE:
        raise BufferError("a tensor is not lent as plain writable bytes; use from_dlpack(), or pass memoryview(tensor)")
    if flags != PyBUF_FULL_RO or refused_index.tensor != <PyObject*>tensor:
        return 0
    cdef CallSite before = refused_index[0], now = current_call_site(tensor)
    refused_index.tensor = NULL
    if now.code == before.code and now.instruction == before.instruction:
        check_unambiguous_bytes(tensor)
    return 0


cdef int check_unambiguous_bytes(Tensor tensor) except -1:
    """Refuse where PyTorch's `bytes(tensor)` works, and is not the raw elements."""
    if not is_integral_type(tensor.typenum) or tensor.count == 0:
        return 0
    if tensor.rank == 0 or (tensor.count == tensor.sizes[0] and item_size(tensor.typenum) > 1):
        raise TypeError(
            f"the bytes of {type_name(tensor.typenum)} values are ambiguous; use bytes(t.tolist()) for one byte each, "
            f"or bytes(memoryview(t)) for the raw elements"
        )
    return 0


cdef int export_buffer(Tensor tensor, Py_buffer* view, int flags) except -1:
    cdef Py_ssize_t width = item_size(tensor.typenum)
    cdef int dim
    refuse_misreaders(tensor, flags)
    if flags & PyBUF_FORMAT and not is_in_numpy(tensor.typenum):
        raise BufferError(f"the buffer protocol has no {type_name(tensor.typenum)}; use float(), or view(uint8)")
    if flags & PyBUF_WRITABLE and tensor.storage.readonly:
        raise BufferError("the tensor is read-only")
    tensor = thawed(tensor)
    cdef char* data = data_of(tensor)
    holder = shallow_copy(tensor)  # an ndarray among the tensor's own attributes would otherwise keep it for ever
    cdef Export* export = <Export*>PyMem_Malloc(sizeof(Export) + 2 * tensor.rank * sizeof(Py_ssize_t))
    if export == NULL:
        raise MemoryError()
    view.buf = <void*>data if tensor.count else <void*>&no_data
    view.len, view.itemsize, view.readonly = tensor.count * width, width, tensor.storage.readonly != 0
    view.format = NULL
    if flags & PyBUF_FORMAT:
        view.format = <char*>format_of(tensor.typenum)
    view.ndim, view.suboffsets, view.internal = tensor.rank, NULL, export
    view.shape = <Py_ssize_t*>(export + 1)
    view.strides = view.shape + tensor.rank
    for dim in range(tensor.rank):
        view.shape[dim], view.strides[dim] = tensor.sizes[dim], tensor.strides[dim] * width
    if not is_as_contiguous_as_asked(view, flags):
        PyMem_Free(export)
        raise BufferError("the tensor is not contiguous in the order asked for; call contiguous() first")
    if not asks(flags, PyBUF_STRIDES) or tensor.rank == 0:
        view.strides = NULL
    if tensor.rank == 0:
        view.shape = NULL
    if not asks(flags, PyBUF_ND):
        view.shape, view.ndim = NULL, 1
    export.storage = <PyObject*>tensor.storage
    pin(export.storage)
    view.obj = holder
    return 0


cdef inline const char* format_of(int typenum) noexcept:
    if sizeof(long) == 8 and (typenum == INT64 or typenum == UINT64):  # as NumPy spells them
        return b"l" if typenum == INT64 else b"L"
    return DTYPES[typenum].buffer


cdef void release_buffer(Py_buffer* view) noexcept:
    unpin((<Export*>view.internal).storage)
    PyMem_Free(view.internal)


cdef inline bint asks(int flags, int request) noexcept:
    return flags & request == request


cdef bint is_as_contiguous_as_asked(Py_buffer* view, int flags) noexcept:
    if asks(flags, PyBUF_C_CONTIGUOUS) or not asks(flags, PyBUF_STRIDES):
        return PyBuffer_IsContiguous(view, b"C")
    if asks(flags, PyBUF_F_CONTIGUOUS):
        return PyBuffer_IsContiguous(view, b"F")
    return not asks(flags, PyBUF_ANY_CONTIGUOUS) or PyBuffer_IsContiguous(view, b"A")
