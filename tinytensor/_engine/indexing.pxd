from tinytensor._core.shape cimport Layout
from tinytensor._core.tensor cimport Tensor

# Some elements of a tensor: a layout on its storage with stride 0 in each indexed dim, plus a private
# int64 tensor of byte offsets, which broadcasts against the layout but for its `trailing` dims.
ctypedef struct Selection:
    Layout layout
    int trailing

cdef Tensor offsets_along(Tensor tensor, int dim, Tensor index, bint wraps)
cdef int add_offsets(Tensor offsets, bint adds, Tensor index, Py_ssize_t size, Py_ssize_t step, bint wraps,
                     int dim) except -1
cdef Tensor offsets_of_positions(Tensor tensor, Tensor positions, bint wraps)
cdef Tensor true_positions(Tensor mask, Py_ssize_t step)
cdef Tensor masked_offsets(Tensor mask, const Py_ssize_t* strides, Py_ssize_t width)
cdef Tensor read_selection(Tensor tensor, const Selection* selection, Tensor offsets, bint row_major, object out)
cdef int write_selection(Tensor tensor, const Selection* selection, Tensor offsets, Tensor values, int action) except -1
cdef Tensor quickly_read_rows(Tensor tensor, Tensor index, bint wraps)
cdef bint quickly_add(Tensor tensor, Tensor index, Tensor values) except -1
cdef Tensor quickly_read_masked(Tensor tensor, Tensor mask)
cdef bint quickly_fill_masked(Tensor tensor, Tensor mask, const void* element) except -1
cdef Tensor apart_from(Tensor values, Tensor target)
cdef int fill_selection(Tensor tensor, const Selection* selection, Tensor offsets, const void* element) except -1


cdef inline void select_listed(Tensor tensor, Tensor offsets, Selection* selection) noexcept:
    """Select single elements, by 1-D offsets from the tensor's first."""
    selection.layout.rank, selection.layout.offset, selection.trailing = 1, tensor.offset, 0
    selection.layout.sizes[0], selection.layout.strides[0] = offsets.count, 0
