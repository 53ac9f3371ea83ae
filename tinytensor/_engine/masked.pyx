"""Drive the fill of a tensor, in place, under a mask that broadcasts to it."""

from cpython.object cimport PyObject

from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.shape cimport as_tuple, broadcasts_to
from tinytensor._core.tensor cimport data_of, describe_tensor, shallow_copy
from tinytensor._engine.checks cimport check_mask_dtype, check_target
from tinytensor._engine.indexing cimport apart_from
from tinytensor._kernels.copy.masked cimport fill_masked
from tinytensor._kernels.elements cimport Array, item_size
from tinytensor._kernels.parallel.iterator cimport StridedIter, add_operand, begin_iter


cdef int fill_under_mask(Tensor tensor, Tensor mask, Tensor element) except -1:
    """`tensor` is private, and `element` is a 0-d tensor of its dtype."""
    cdef Py_ssize_t width = item_size(tensor.typenum)
    cdef Array target, flags
    cdef StridedIter it
    cdef Section section
    mask = shallow_copy(mask)
    check_mask_dtype(mask)
    check_target(tensor)
    if not broadcasts_to(mask.sizes, tensor.sizes):
        raise RuntimeError(f"a mask of shape {as_tuple(mask.sizes)} does not broadcast to {as_tuple(tensor.sizes)}")
    if tensor.count == 0:
        return 0
    mask = apart_from(mask, tensor)
    describe_tensor(tensor, &target)
    describe_tensor(mask, &flags)
    begin_iter(&it, target.rank, target.sizes)
    add_operand(&it, &target)
    add_operand(&it, &flags)
    cdef const char* value = data_of(element)
    cdef bint large = release_gil(&section, target.count * width, <PyObject*>tensor.storage, <PyObject*>mask.storage)
    fill_masked(&it, value, width, large)
    return retake_gil(&section)
