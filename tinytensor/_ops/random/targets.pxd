"""Where random numbers go: every function checks its arguments, fills a private tensor, and then writes a user's."""

from tinytensor._core.dtype cimport read_dtype, type_name
from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.shape cimport same_sizes
from tinytensor._core.tensor cimport Tensor, data_of, describe_tensor, new_empty, new_vector, new_view
from tinytensor._engine.formats cimport new_in_format
from tinytensor._engine.outputs cimport fit_out, read_out_type
from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport NO_TYPE, Array, is_complex_type, kind_of, real_type
from tinytensor._kernels.memoryviews cimport Dims, dims_at
from tinytensor._ops.random.generator cimport is_mersenne, stream_of


cdef inline Tensor new_target(Dims sizes, object dtype, int default, object out, object generator):
    cdef int typenum = read_out_type(out, NO_TYPE if dtype is None else read_dtype(dtype, NO_TYPE))
    if out is not None and is_mersenne(stream_of(generator)) and same_sizes((<Tensor>out).sizes, sizes):
        return new_target_like(<Tensor>out, None, None)  # PyTorch fills `out` in the order of its memory
    return new_empty(default if typenum == NO_TYPE else typenum, sizes)


cdef inline bint fills_by_rows(object out, Tensor fresh) except -1:
    """Whether the result will be row-major. An `out` of another shape is resized, and then is."""
    return out is None or (<Tensor>out).row_major or not same_sizes((<Tensor>out).sizes, fresh.sizes)


cdef inline Tensor new_target_like(Tensor model, object dtype, object memory_format):
    cdef Array array
    cdef int typenum = model.typenum if dtype is None else read_dtype(dtype, NO_TYPE)
    describe_tensor(model, &array)
    return new_in_format(&array, typenum, memory_format)


cdef inline Tensor new_stand_in(Tensor tensor, int lowest_kind, bint in_its_order):
    """Room for what will be written over `tensor`."""
    if kind_of(tensor.typenum) >= lowest_kind:  # otherwise the dtype is the first fault
        fit_out(tensor, tensor.sizes)
    return new_target_like(tensor, None, None) if in_its_order else new_empty(tensor.typenum, tensor.sizes)


cdef inline Tensor flat_parts(Tensor fresh):
    """A new tensor's memory as one run, in which a complex number is two real ones."""
    cdef Py_ssize_t count = fresh.count << is_complex_type(fresh.typenum), stride = 1
    return new_view(fresh.storage, real_type(fresh.typenum), dims_at(&count, 1), dims_at(&stride, 1), 0)


cdef inline Tensor room_as(Tensor fresh, int typenum):
    """Where to compute a new tensor's values in another dtype, before `settle`."""
    return fresh if fresh.typenum == typenum else new_vector(typenum, fresh.count)


cdef inline int settle(Tensor fresh, Tensor values) except -1:
    if values is fresh:
        return 0
    cdef char* target = data_of(fresh)
    cdef const char* source = data_of(values)
    cdef Section section
    release_gil(&section, len(values.storage.bytes))
    cast(target, fresh.typenum, source, values.typenum, fresh.count)
    return retake_gil(&section)


cdef inline int refuse_kind(int typenum, str expected) except -1:
    raise NotImplementedError(f"expected {expected} dtype, got {type_name(typenum)}")


cdef inline int check_within(Tensor doubles, double highest, str rule) except -1:
    cdef const double* values = <double*>data_of(doubles)
    cdef Py_ssize_t i
    for i in range(doubles.count):
        if not 0 <= values[i] <= highest:
            raise RuntimeError(f"{rule}; got {values[i]}")
    return 0
