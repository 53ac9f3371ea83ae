"""`x[key]` and `x[key] = value`, where they fail the test of the seam."""

from cpython.object cimport PyObject

from tinytensor._core.tensor cimport is_tensor, public_type, shallow_copy
from tinytensor._dispatch.overrides cimport has_handler
from tinytensor._dispatch.seam cimport AS_USUAL, CONJUGATE, FROZEN, divert, is_plain, traits_of
from tinytensor._engine.conjugates cimport is_lazy
from tinytensor._engine.scalars cimport numpy_scalar_type
from tinytensor._kernels.elements cimport INT32, INT64, UINT8, is_integer_type
from tinytensor._ops.indexing.subscript cimport get_item, set_item

from operator import methodcaller

from tinytensor._dispatch import shapes


cdef object get_unusual_item(Tensor tensor, object key):
    result = divert_subscript("__getitem__", (tensor, key))
    if result is not AS_USUAL:
        return result
    if tensor.storage.is_frozen and names_slices(key):
        return tensor.storage.owner.slices_of(shallow_copy(tensor), methodcaller("__getitem__", key))
    return get_item(tensor, key)


cdef int set_unusual_item(Tensor tensor, object key, object value) except -1:
    if is_lazy(tensor) and makes_view(key) and not has_handler(tensor):  # so that only that part is written back
        tensor, key = get_item(tensor, key), ...
    if divert_subscript("__setitem__", (tensor, key, value)) is AS_USUAL:
        set_item(tensor, key, value)
    return 0


cdef object divert_subscript(str name, tuple operands):
    cdef int traits = traits_of(<PyObject*>operands, 3)
    if name == "__getitem__" and makes_view(operands[1]):
        traits &= ~(FROZEN | CONJUGATE)
    elif name == "__getitem__" and names_slices(operands[1]):
        traits &= ~FROZEN
    return divert(getattr(<object>public_type, name), True, traits, shapes.subscript, operands, {})


cdef bint names_slices(object key) noexcept:
    """Whether it is one tensor of indices along the first dim."""
    return is_plain(key) and (<Tensor>key).rank != 0 and (<Tensor>key).typenum in (INT32, INT64)


cdef bint makes_view(object key) except -1:
    for part in key if type(key) is tuple else (key,):
        if not (part is None or part is Ellipsis or type(part) is slice or is_position(part)):
            return False
    return True


cdef bint is_position(object part) except -1:
    if is_tensor(part):
        return (<Tensor>part).rank == 0 and is_integer_type((<Tensor>part).typenum) and (<Tensor>part).typenum != UINT8
    return (isinstance(part, int) and type(part) is not bool) or is_integer_type(numpy_scalar_type(part))
