"""The plainest ways to make a tensor, for the code that lies beneath the factories, such as shape rules."""

from tinytensor._core.dtype cimport dtype
from tinytensor._core.shape cimport count_elements, row_major_strides, sizes_of, strides_of
from tinytensor._core.storage cimport new_meta_storage, new_storage
from tinytensor._core.tensor cimport bytes_needed, is_tensor, new_view
from tinytensor._engine.arguments cimport read_ints, read_strided_layout
from tinytensor._interop.arrays cimport as_tensor_if_array
from tinytensor._kernels.elements cimport item_size


cdef Tensor new_strided(Layout* layout, int typenum, bint is_meta):
    """On the least storage that holds these sizes and strides. It works out the offset."""
    cdef int dim
    layout.offset = 0
    for dim in range(layout.rank):
        if layout.strides[dim] < 0 < layout.sizes[dim]:
            layout.offset -= (layout.sizes[dim] - 1) * layout.strides[dim]
    cdef Py_ssize_t nbytes = bytes_needed(layout, typenum)
    storage = new_meta_storage(nbytes) if is_meta else new_storage(nbytes)
    return new_view(storage, typenum, sizes_of(layout), strides_of(layout), layout.offset)


def blank(sizes, strides, dtype element not None, bint is_meta):
    """An uninitialised tensor, or a meta one. Without strides it is row-major."""
    cdef Layout layout
    if strides is None:
        layout.rank = read_ints(sizes, layout.sizes, "size")
        count_elements(sizes_of(&layout), item_size(element.typenum))
        row_major_strides(sizes_of(&layout), strides_of(&layout))
    else:
        read_strided_layout(&layout, sizes, strides)
    return new_strided(&layout, element.typenum, is_meta)


def view_on(storage, element, offset, sizes, strides, bint is_meta=False):
    """`set_` checks the arguments, which may come from a file."""
    return blank((0,), (1,), element, is_meta).set_(storage, offset, sizes, strides)


def tensor_if_array(value, bint any_kind=False):
    """An ndarray, or with `any_kind` any array, becomes a tensor, as it would in the call context."""
    tensor = None if is_tensor(value) else as_tensor_if_array(value, any_kind)
    return value if tensor is None else tensor
