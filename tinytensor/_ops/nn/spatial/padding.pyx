"""`nn.functional.pad`."""

from tinytensor._core.annotations cimport Ints, Text, Value
from tinytensor._core.shape cimport Layout, as_tuple, sizes_of
from tinytensor._core.tensor cimport Tensor, describe_tensor, read_layout, view_with
from tinytensor._engine.arguments cimport read_ints
from tinytensor._engine.copy cimport copy_tensor, fill_tensor, transfer
from tinytensor._engine.formats cimport dense_batch, new_batch, prefers_channels_last
from tinytensor._engine.scalars cimport Element, Scalar, read_scalar, store_scalar
from tinytensor._kernels.elements cimport MAX_DIMS, Array, add_overflows

from tinytensor._dispatch.declaring import function
from tinytensor._ops.nn import shapes as meta


cdef enum:
    CONSTANT
    REFLECT
    REPLICATE
    CIRCULAR

cdef dict MODES = {"constant": CONSTANT, "reflect": REFLECT, "replicate": REPLICATE, "circular": CIRCULAR}

# (before, after) for the last dim, then for the one before it.
ctypedef struct Widths:
    int pairs
    Py_ssize_t values[MAX_DIMS]


cdef Tensor cropped(Tensor tensor, const Widths* widths):
    """A view without the slices that the negative widths remove."""
    cdef Layout layout
    cdef Py_ssize_t before, after
    cdef int pair, dim
    read_layout(tensor, &layout)
    for pair in range(widths.pairs):
        dim = tensor.rank - 1 - pair
        before, after = min(widths.values[2 * pair], 0), min(widths.values[2 * pair + 1], 0)
        if layout.sizes[dim] + before < 0 or layout.sizes[dim] + before + after < 0:
            raise RuntimeError(f"cannot remove more than the {layout.sizes[dim]} slices of dim {dim}")
        layout.sizes[dim] += before + after
        layout.offset -= before * layout.strides[dim]
    return view_with(tensor, &layout)


cdef Tensor enlarged(Tensor tensor, const Widths* widths, const Element* element, bint channels_last):
    """A copy inside the margins that the positive widths add. Without an element, those are left unset."""
    cdef Layout layout
    cdef int i, dim
    read_layout(tensor, &layout)
    for i in range(2 * widths.pairs):
        dim = tensor.rank - 1 - i // 2
        if add_overflows(layout.sizes[dim], max(widths.values[i], 0), &layout.sizes[dim]):
            raise RuntimeError("the padded size overflows")
    cdef Tensor result = new_batch(tensor.typenum, sizes_of(&layout), channels_last)
    if element != NULL:
        fill_tensor(result, element)
    read_layout(result, &layout)
    for i in range(widths.pairs):
        dim = tensor.rank - 1 - i
        layout.sizes[dim] = tensor.sizes[dim]
        layout.offset += max(widths.values[2 * i], 0) * layout.strides[dim]
    copy_apart(view_with(result, &layout), tensor)
    return result


cdef int copy_apart(Tensor target, Tensor source) except -1:
    cdef Array to, origin
    describe_tensor(target, &to)
    describe_tensor(source, &origin)
    return transfer(&to, None, &origin, source.storage)


cdef int fill_margin(Tensor result, int dim, Py_ssize_t start, Py_ssize_t length, Py_ssize_t first,
                     Py_ssize_t step) except -1:
    """Set some slices along `dim` to those from `first` on, `step` apart."""
    cdef Layout layout
    read_layout(result, &layout)
    layout.sizes[dim], layout.offset = length, start * result.strides[dim]
    margin = view_with(result, &layout)
    layout.strides[dim], layout.offset = step * result.strides[dim], first * result.strides[dim]
    return copy_apart(margin, view_with(result, &layout))


cdef Tensor with_edges(Tensor tensor, const Widths* widths, int mode, object name):
    cdef Py_ssize_t size, before, after, end, step = -1 if mode == REFLECT else mode == CIRCULAR
    cdef int pair, dim
    if not 1 <= widths.pairs <= 3 or not 1 <= tensor.rank - widths.pairs <= 2:
        raise NotImplementedError(f"{name} padding is for 1 to 3 dims that follow 1 or 2 others")
    if mode == CIRCULAR:  # it wraps around what is left, while the other modes look at the whole
        tensor = cropped(tensor, widths)
    elif tensor.sizes[tensor.rank - 1 - widths.pairs] == 0:
        raise RuntimeError(f"{name} padding needs a channel; got shape {as_tuple(tensor.sizes)}")
    for pair in range(widths.pairs):
        dim, before, after = tensor.rank - 1 - pair, widths.values[2 * pair], widths.values[2 * pair + 1]
        size = tensor.sizes[dim]
        if size == 0 or (mode != REPLICATE and max(before, after) > (size - 1 if mode == REFLECT else size)):
            raise RuntimeError(f"dim {dim} of size {size} is too short for {name} padding of {(before, after)}")
    cdef bint channels_last = mode != CIRCULAR and tensor.rank - 2 == widths.pairs > 1 and prefers_channels_last(tensor)
    cdef Tensor result = enlarged(tensor, widths, NULL, channels_last)
    for pair in range(widths.pairs):
        dim = tensor.rank - 1 - pair
        before, after = max(widths.values[2 * pair], 0), max(widths.values[2 * pair + 1], 0)
        end = before + tensor.sizes[dim]
        fill_margin(result, dim, 0, before, end - before if mode == CIRCULAR else before - step * before, step)
        fill_margin(result, dim, end, after, before if mode == CIRCULAR else end - 1 + step, step)
    return result if mode == CIRCULAR else dense_batch(cropped(result, widths), result.typenum, channels_last)


@function(namespace="nn.functional", any_dtype=True,
          aten=["pad", *[f"{mode}_pad{rank}d" for mode in ("reflection", "replication") for rank in (1, 2, 3)]],
          shape=meta.padded)
def pad(input: Tensor, pad: Ints, mode: Text = "constant", value: Value | None = None) -> Tensor:
    """A copy with slices added at both ends of the last dims, or removed where a width is negative.

    `pad` is (before, after) for the last dim, then for the one before it, and so on. `mode` is
    "constant", "reflect", "replicate" or "circular".

    >>> tt.nn.functional.pad(tt.tensor([1, 2, 3]), (1, 2))
    tensor([0, 1, 2, 3, 0, 0])
    >>> tt.nn.functional.pad(tt.tensor([[1., 2., 3.]]), (2, 0), mode="reflect")
    tensor([[3., 2., 1., 2., 3.]])
    """
    cdef Widths widths
    cdef Scalar scalar
    cdef Element element
    cdef int i, count = read_ints(pad, widths.values, "pad")
    read_scalar(0 if value is None else value, &scalar, "value")
    if count % 2 or count > 2 * input.rank:
        raise RuntimeError(f"expected two widths for each of at most {input.rank} dims; got {count}")
    widths.pairs = count // 2
    if mode not in MODES:
        raise NotImplementedError(f"mode must be constant, reflect, replicate or circular; got {mode!r}")
    if MODES[mode] != CONSTANT:
        if value:
            raise RuntimeError(f"{mode} padding takes no value")
        return with_edges(input, &widths, MODES[mode], mode)
    cdef bint channels_last = input.rank > 3 and prefers_channels_last(input)
    input = cropped(input, &widths)
    for i in range(count):
        if widths.values[i] > 0:
            store_scalar(&element, input.typenum, &scalar)
            return enlarged(input, &widths, &element, channels_last)
    return copy_tensor(input, input.typenum, False)
