from tinytensor._core.base cimport TensorBase
from tinytensor._core.shape cimport Layout

# Some elements of a tensor: a layout on its storage with stride 0 in each indexed dim, plus a private
# int64 tensor of byte offsets, which broadcasts against the layout but for its `trailing` dims.
ctypedef struct Selection:
    Layout layout
    int trailing

cdef TensorBase offsets_along(TensorBase tensor, int dim, TensorBase index, bint wraps, str op)
cdef int add_offsets(TensorBase offsets, bint adds, TensorBase index, Py_ssize_t size, Py_ssize_t step, bint wraps,
                     int dim, str op) except -1
cdef TensorBase true_positions(TensorBase mask, Py_ssize_t step)
cdef TensorBase masked_offsets(TensorBase mask, const Py_ssize_t* strides, Py_ssize_t width)
cdef TensorBase read_selection(TensorBase tensor, const Selection* selection, TensorBase offsets, bint row_major,
                               object out, str op)
cdef int write_selection(TensorBase tensor, const Selection* selection, TensorBase offsets, TensorBase values,
                         int action, str op) except -1
cdef TensorBase quickly_read_rows(TensorBase tensor, TensorBase index, bint wraps)
cdef TensorBase quickly_read_masked(TensorBase tensor, TensorBase mask)
cdef bint quickly_fill_masked(TensorBase tensor, TensorBase mask, const void* element) noexcept
cdef TensorBase apart_from(TensorBase values, TensorBase target)
cdef int fill_selection(TensorBase tensor, const Selection* selection, TensorBase offsets, const void* element,
                        str op) except -1


cdef inline void select_listed(TensorBase tensor, TensorBase offsets, Selection* selection) noexcept:
    """Select single elements, by 1-D offsets from the tensor's first."""
    selection.layout.rank, selection.layout.offset, selection.trailing = 1, tensor.offset, 0
    selection.layout.sizes[0], selection.layout.strides[0] = offsets.count, 0
