"""Tensors of different sizes as one batch: padded, or packed end to end."""

from libc.stdint cimport int64_t

from tinytensor._core.annotations cimport Int, Ints, PackedBatch, PaddedBatch, Text, Value
from tinytensor._core.dtype cimport type_name
from tinytensor._core.promotion cimport promote
from tinytensor._core.shape cimport Layout, as_tuple, broadcasts_to, insert_dim, refuse_rank, sizes_of, wrap_dim
from tinytensor._core.tensor cimport Tensor, data_of, describe_tensor, is_tensor, new_empty, read_layout, shallow_copy
from tinytensor._core.tuples cimport read_items
from tinytensor._engine.arguments cimport read_int_or_ints
from tinytensor._engine.copy cimport copy_tensor, fill, fill_tensor, row_major_as, transfer
from tinytensor._engine.named_tuples cimport named_pair, named_type
from tinytensor._engine.scalars cimport Element, Scalar, read_scalar, store_scalar
from tinytensor._interop.arrays cimport as_array, as_operand
from tinytensor._kernels.elements cimport (
    BOOL, INT64, MAX_DIMS, NO_TYPE, Array, divide_up, is_integer_type, item_size, multiply_overflows,
)
from tinytensor._kernels.memoryviews cimport dims_at, pointer_to
from tinytensor._ops.creation.factories cimport new_zeroed
from tinytensor._ops.creation.feed cimport shared_or_fed
from tinytensor._ops.joining.cat cimport join
from tinytensor._ops.views.slices cimport narrowed

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.joining.shapes import padded_sequences

function, _, _ = decorators(shape=shapes.as_written, any_dtype=True)

cdef type Padded = named_type("pad_stack", ("values", "mask"))
cdef type Packed = named_type("pack", ("values", "offsets"))


cdef list private_items(object tensors, object error=RuntimeError):
    if not isinstance(tensors, (list, tuple)):
        raise TypeError(f"expected a list or tuple of tensors, not {type(tensors).__name__}")
    cdef list items = [shallow_copy(read_item(item, i)) for i, item in enumerate(tensors)]
    if not items:
        raise error("expected at least one tensor, got none")
    return items


cdef inline Tensor read_item(object item, object position):
    if is_tensor(item):
        return <Tensor>item
    array = as_array(item)
    if array is None:
        raise TypeError(f"item {position} must be a Tensor or an array, not {type(item).__name__}")
    return as_operand(array, "each item")


cdef bint read_side(object side, object error) except -1:
    """Whether the padding goes first."""
    if side not in ("left", "right"):
        raise error(f"side must be 'left' or 'right'; got {side!r}")
    return side == "left"


cdef int describe_slot(Tensor batch, int batch_dim, Py_ssize_t index, const Py_ssize_t* sizes, bint pads_first,
                       Py_ssize_t* strides, Array* slot) except -1:
    """The corner of one slice of a batch that an item of these sizes fills."""
    cdef Py_ssize_t offset = index * batch.strides[batch_dim]
    cdef int dim, at
    describe_tensor(batch, slot)
    slot.rank, slot.sizes, slot.strides, slot.count = batch.rank - 1, sizes, strides, 1
    for dim in range(slot.rank - 1, -1, -1):
        at = dim if dim < batch_dim else dim + 1
        strides[dim] = batch.strides[at]
        if pads_first:
            offset += (batch.sizes[at] - sizes[dim]) * strides[dim]
        slot.row_major &= sizes[dim] == 1 or strides[dim] == slot.count
        slot.count *= sizes[dim]
    slot.data += offset * item_size(batch.typenum)
    return 0


cdef Tensor new_padding(int typenum, const Layout* shape, const Scalar* value):
    cdef Element element
    element.pair.real = element.pair.imag = 0
    store_scalar(&element, typenum, value)
    if element.integer == 0 and item_size(typenum) <= 8:
        return new_zeroed(typenum, sizes_of(shape))
    batch = new_empty(typenum, sizes_of(shape))
    fill_tensor(batch, &element)
    return batch


cdef int round_up(Layout* shape, const bint* ragged, const Py_ssize_t* multiples, int given, bint per_dim) except -1:
    cdef Py_ssize_t multiple
    cdef int dim, rank = shape.rank - 1
    cdef bint any_ragged = False
    for dim in range(rank):
        any_ragged |= ragged[dim]
    if per_dim and given != rank:
        raise ValueError(f"multiple_of has {given} values for tensors of {rank} dims")
    for dim in range(given):
        if multiples[dim] < 1:
            raise ValueError(f"multiple_of must be positive; got {multiples[dim]}")
    for dim in range(rank):
        multiple = multiples[dim] if per_dim else multiples[0] if ragged[dim] or not (dim or any_ragged) else 1
        if multiply_overflows(divide_up(shape.sizes[dim + 1], multiple), multiple, &shape.sizes[dim + 1]):
            raise RuntimeError("the padded size overflows")
    return 0


@function(aten=[], shape=shapes.needs_values)
def pad_stack(tensors: Sequence[ArrayLike], *, value: Value = 0, side: Literal['left', 'right'] = "right",
              multiple_of: Int | Ints = 1) -> PaddedBatch:
    """Stack tensors that differ in size, in any of their dims, padded with `value` on one `side`.

    Returns `(values, mask)`, where the mask is True on real data. An int `multiple_of` rounds up the
    dims in which the sizes differ, or the first dim if there is none; a tuple gives one for each dim.

    >>> values, mask = tt.pad_stack([tt.tensor([7, 8]), tt.tensor([9])])
    >>> values.tolist(), mask.tolist()
    ([[7, 8], [9, 0]], [[True, True], [True, False]])
    """
    cdef Py_ssize_t multiples[MAX_DIMS]
    cdef Py_ssize_t strides[MAX_DIMS]
    cdef bint ragged[MAX_DIMS]
    cdef bint pads_first = read_side(side, ValueError)
    cdef int dim, given = read_int_or_ints(multiple_of, multiples, "multiple_of")
    cdef Scalar padding
    cdef Layout shape
    cdef Array slot, array
    cdef Py_ssize_t i
    cdef char true = 1
    read_scalar(value, &padding, "value")
    cdef list items = private_items(tensors)
    cdef Tensor item, first = items[0]
    cdef int typenum = first.typenum
    if first.rank == MAX_DIMS:
        refuse_rank(MAX_DIMS + 1)
    shape.rank, shape.sizes[0] = first.rank + 1, len(items)
    for dim in range(first.rank):
        shape.sizes[dim + 1], ragged[dim] = 0, False
    for i, item in enumerate(items):
        if item.rank != first.rank:
            raise RuntimeError(f"tensor {i} has {item.rank} dims; expected {first.rank}, like tensor 0")
        typenum = promote(typenum, item.typenum)
        for dim in range(first.rank):
            shape.sizes[dim + 1] = max(shape.sizes[dim + 1], item.sizes[dim])
            ragged[dim] |= item.sizes[dim] != first.sizes[dim]
    round_up(&shape, ragged, multiples, given, isinstance(multiple_of, (tuple, list)))

    cdef Tensor values = new_padding(typenum, &shape, &padding), mask = new_zeroed(BOOL, sizes_of(&shape))
    for i, item in enumerate(items):
        describe_slot(values, 0, i, pointer_to(item.sizes), pads_first, strides, &slot)
        describe_tensor(item, &array)
        transfer(&slot, None, &array, item.storage)
        describe_slot(mask, 0, i, pointer_to(item.sizes), pads_first, strides, &slot)
        fill(&slot, None, &true)
    return named_pair(Padded, values, mask)


@function(namespace="nn.utils.rnn", shape=padded_sequences)
def pad_sequence(sequences: Iterable[ArrayLike], batch_first: bool = False, padding_value: Value = 0.0,
                 padding_side: Text = "right") -> Tensor:
    """Stack tensors that differ in their first size, padded, along dim 1 or with `batch_first` dim 0.

    The result has the first tensor's dtype and other sizes.

    >>> tt.nn.utils.rnn.pad_sequence([tt.tensor([1, 2, 3]), tt.tensor([4])], batch_first=True)
    tensor([[1, 2, 3],
            [4, 0, 0]])
    """
    cdef Py_ssize_t strides[MAX_DIMS]
    cdef bint pads_first = read_side(padding_side, RuntimeError)
    cdef int batch_dim = 0 if batch_first else 1
    cdef Layout shape, corner
    cdef Scalar padding
    cdef Array slot, array
    cdef Py_ssize_t i
    read_scalar(padding_value, &padding, "padding_value")
    cdef list items = private_items(read_items(sequences))
    cdef Tensor item, first = items[0]
    read_layout(first, &shape)
    read_layout(first, &corner)
    for i, item in enumerate(items):
        if item.rank == 0 or first.rank == 0:
            raise RuntimeError(f"tensor {i} is 0-d and has no length")
        corner.sizes[0] = item.sizes[0]
        if not broadcasts_to(item.sizes, sizes_of(&corner)):
            raise RuntimeError(
                f"tensor {i} has shape {as_tuple(item.sizes)}; "
                f"expected {as_tuple(sizes_of(&corner))}, like tensor 0 but for its length"
            )
        shape.sizes[0] = max(shape.sizes[0], item.sizes[0])
    insert_dim(&shape, batch_dim, len(items), 0)
    cdef Tensor batch = new_padding(first.typenum, &shape, &padding)
    for i, item in enumerate(items):
        corner.sizes[0] = item.sizes[0]
        describe_slot(batch, batch_dim, i, corner.sizes, pads_first, strides, &slot)
        describe_tensor(item, &array)
        transfer(&slot, None, &array, item.storage)
    return batch


@function(aten=[])
def pack(tensors: Sequence[ArrayLike], dim: Int = 0) -> PackedBatch:
    """Join tensors along `dim` as `cat` does, and return `(values, offsets)`.

    Tensor i lies from `offsets[i]` to `offsets[i + 1]`.

    >>> tt.pack([tt.tensor([7, 8]), tt.tensor([9])])
    tinytensor.return_types.pack(values=tensor([7, 8, 9]), offsets=tensor([0, 2, 3]))
    """
    cdef Py_ssize_t i, at = dim
    cdef list items = private_items(tensors, ValueError)
    cdef Py_ssize_t count = len(items) + 1
    cdef Tensor item, values = join(items, at, NO_TYPE, None, 0), offsets = new_zeroed(INT64, dims_at(&count, 1))
    cdef int64_t* ends = <int64_t*>data_of(offsets)
    at = wrap_dim(at, values.rank)
    for i, item in enumerate(items):
        ends[i + 1] = ends[i] + (item.sizes[at] if item.rank == values.rank else 0)
    return named_pair(Packed, row_major_as(values, values.typenum), offsets)


@function(view="always", aten=[])
def unpack(values: Tensor, offsets: Tensor | Ints, dim: Int = 0) -> tuple[Tensor, ...]:
    """The reverse of `pack`: a tuple of views of `values`, between each offset and the next.

    >>> tt.unpack(tt.tensor([7, 8, 9]), [0, 2, 3])
    (tensor([7, 8]), tensor([9]))
    """
    cdef Py_ssize_t i, given = dim
    cdef Tensor tensor = shallow_copy(values)
    cdef Tensor cuts = shared_or_fed(offsets, NO_TYPE)
    if not is_integer_type(cuts.typenum) or cuts.rank != 1:
        raise TypeError(f"offsets must be integers in 1 dim; got {type_name(cuts.typenum)} in {cuts.rank}")
    cuts = copy_tensor(cuts, INT64, True)
    cdef int at = wrap_dim(given, tensor.rank)
    cdef const int64_t* ends = <const int64_t*>data_of(cuts)
    if cuts.count == 0 or ends[0] != 0 or ends[cuts.count - 1] != tensor.sizes[at]:
        raise ValueError(f"offsets must run from 0 to {tensor.sizes[at]}, the size of dim {at}")
    for i in range(1, cuts.count):
        if ends[i] < ends[i - 1]:
            raise ValueError(f"offsets cannot fall, but offset {i} is {ends[i]} after {ends[i - 1]}")
    return tuple([narrowed(tensor, at, ends[i], ends[i + 1] - ends[i]) for i in range(cuts.count - 1)])
