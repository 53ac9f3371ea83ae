"""Functions that write or accumulate elements by index or by mask.

Each has an in-place driver. The form that returns a new tensor runs the same driver on a copy.
"""

from libc.math cimport INFINITY

from tinytensor._core.annotations cimport Int, Operand, Out, Text, Value
from tinytensor._core.shape cimport Layout, as_tuple, broadcast_into, same_sizes, sizes_of, wrap_dim_or_scalar
from tinytensor._core.tensor cimport Tensor, data_of, is_tensor, new_scalar, read_layout, view_with
from tinytensor._engine.checks cimport check_index_dtype, check_mask_dtype, check_same_dtype, check_target
from tinytensor._engine.copy cimport copy_tensor
from tinytensor._engine.indexing cimport (
    Selection, apart_from, fill_selection, masked_offsets, quickly_add, read_selection, select_listed, write_selection,
)
from tinytensor._engine.outputs cimport copy_unless_in_place, deliver
from tinytensor._engine.scalars cimport Element, Scalar, read_scalar, store_scalar
from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.copy.gather cimport ADD, MAXIMISE, MINIMISE, MULTIPLY, WRITE
from tinytensor._kernels.elements cimport (
    BOOL, FLOAT64, divide_up, is_complex_type, is_half_type, is_integral_type, item_size,
)
from tinytensor._kernels.memoryviews cimport pointer_to
from tinytensor._ops.indexing.gather cimport select_elements, select_slices
from tinytensor._ops.indexing.subscript cimport put_values
from tinytensor._ops.views.dims cimport expanded
from tinytensor._ops.views.reshape cimport flattened
from tinytensor._ops.views.slices cimport narrowed, selected

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

_, method, operation = decorators(shape=shapes.same_sizes())

cdef dict REDUCTIONS = {
    "sum": ADD, "add": ADD, "mean": ADD, "prod": MULTIPLY, "multiply": MULTIPLY, "amax": MAXIMISE, "max": MAXIMISE,
    "amin": MINIMISE, "min": MINIMISE,
}


cdef Tensor number_tensor(object value, int typenum):
    cdef Tensor tensor = new_scalar(typenum)
    cdef Scalar scalar
    read_scalar(value, &scalar, "value")
    store_scalar(data_of(tensor), typenum, &scalar)
    return tensor


cdef Tensor put_slices(Tensor tensor, Py_ssize_t dim, Tensor positions, Tensor values, int action):
    """`index_copy_` and `index_add_`."""
    check_target(tensor)
    cdef int at = wrap_dim_or_scalar(dim, tensor.rank)
    cdef Selection selection
    if positions.rank > 1:
        raise IndexError(f"the index must have at most one dim; got {positions.rank}")
    check_index_dtype(positions, action == ADD, RuntimeError)
    check_same_dtype(tensor, values, "source")
    if max(values.rank, 1) != max(tensor.rank, 1) or (values.sizes[at] if values.rank else 1) != positions.count:
        raise (IndexError if action == WRITE or values.rank == 0 else RuntimeError)(
            f"expected a source of {tensor.rank} dims with {positions.count} slices along dim {at}; "
            f"got shape {as_tuple(values.sizes)}"
        )
    if action == ADD and quickly_add(tensor, positions, values):
        return tensor
    offsets = select_slices(tensor, at, flattened(positions), &selection, False)
    if values.rank and not same_sizes(values.sizes, sizes_of(&selection.layout)):
        raise RuntimeError(
            f"the source has shape {as_tuple(values.sizes)}; "
            f"expected {as_tuple(sizes_of(&selection.layout))}"
        )
    write_selection(tensor, &selection, offsets, values, action)
    return tensor


@operation(inplace="values", any_dtype=True)
def index_copy(input: Tensor, dim: Int, index: Tensor, source: Tensor, *, out: Out = None) -> Tensor:
    """Overwrite the slices along `dim` that `index` names with those of `source`.

    >>> tt.index_copy(tt.zeros(3), 0, tt.tensor([2, 0]), tt.tensor([1., 2.]))
    tensor([2., 0., 1.])
    """
    return deliver(put_slices(copy_unless_in_place(input, out, True), dim, index, source, WRITE), out)


@operation(inplace="values")
def index_add(input: Tensor, dim: Int, index: Tensor, source: Tensor, *, alpha: Value = 1, out: Out = None) -> Tensor:
    """Add `alpha` times the slices of `source` to the slices along `dim` that `index` names.

    >>> tt.index_add(tt.zeros(3), 0, tt.tensor([2, 0, 2]), tt.tensor([1., 2., 3.]))
    tensor([2., 0., 4.])
    """
    if not (type(alpha) is int and alpha == 1):
        check_same_dtype(input, source, "source")
        source = source.mul(number_tensor(alpha, input.typenum))
    return deliver(put_slices(copy_unless_in_place(input, out, True), dim, index, source, ADD), out)


@method()
def index_fill_(self: Tensor, dim: Int, index: Tensor, value: Value) -> Tensor:
    """Set the slices along `dim` that `index` names to `value`.

    >>> x = tt.zeros(3)
    >>> x.index_fill_(0, tt.tensor([0, 2]), 7)
    tensor([7., 0., 7.])
    """
    cdef Selection selection
    cdef Scalar scalar
    cdef Element element
    if is_tensor(value) and (<Tensor>value).rank:
        raise RuntimeError("the value must be a number or a 0-d tensor")
    read_scalar(value, &scalar, "value")
    cdef Tensor tensor = self
    store_scalar(&element, tensor.typenum, &scalar)
    check_index_dtype(index, False, IndexError)
    if index.rank > 1:
        raise RuntimeError(f"the index must have at most one dim; got {index.rank}")
    cdef int at = wrap_dim_or_scalar(dim, tensor.rank)
    offsets = select_slices(tensor, at, index, &selection, True)
    fill_selection(tensor, &selection, offsets, &element)
    return self


@operation()
def index_fill(input: Tensor, dim: Int, index: Tensor, value: Value) -> Tensor:
    """`index_fill_` on a copy.

    >>> tt.index_fill(tt.zeros(2, 3), 1, tt.tensor([0, 2]), 7)
    tensor([[7., 0., 7.],
            [7., 0., 7.]])
    """
    return index_fill_(copy_tensor(input, input.typenum, False), dim, index, value)


@operation(shape=shapes.as_written)
def index_put_(input: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: bool = False) -> Tensor:
    """`input[indices] = values` for a tuple of index tensors; or, with `accumulate`, add at every occurrence.

    >>> x = tt.zeros(3)
    >>> x.index_put_((tt.tensor([2, 2]),), tt.tensor([1., 2.]), accumulate=True)
    tensor([0., 0., 3.])
    """
    if not isinstance(indices, (tuple, list)):
        raise TypeError(f"indices must be a tuple of tensors, not {type(indices).__name__}")
    put_values(input, tuple(indices), values, ADD if accumulate else WRITE)
    return input


@operation(shape=shapes.as_written)
def index_put(input: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: bool = False) -> Tensor:
    """`index_put_` on a copy.

    >>> tt.index_put(tt.zeros(2, 2), (tt.tensor([0, 1]), tt.tensor([1, 0])), tt.tensor([7., 8.]))
    tensor([[0., 7.],
            [8., 0.]])
    """
    return index_put_(copy_tensor(input, input.typenum, False), indices, values, accumulate)


cdef Tensor scattered(Tensor tensor, Py_ssize_t dim, Tensor positions, object source, int action, bint include_self):
    """`source` is a tensor at least as large as the index, or a number."""
    cdef Tensor values = source if is_tensor(source) else number_tensor(source, tensor.typenum)
    check_target(tensor)
    cdef int i, at = wrap_dim_or_scalar(dim, tensor.rank)
    cdef Selection selection
    cdef Layout used
    check_same_dtype(tensor, values, "src")
    if action >= MAXIMISE and is_complex_type(tensor.typenum):
        raise NotImplementedError("complex numbers have no order")
    if is_tensor(source) and positions.count:
        read_layout(values, &used)
        for i in range(min(used.rank, positions.rank)):
            used.sizes[i] = min(used.sizes[i], positions.sizes[i])
        values = view_with(values, &used)
        if positions.rank == 0 and used.rank == 1 and values.count:
            values = selected(values, 0, 0)
        if values.count != positions.count or max(values.rank, 1) != max(positions.rank, 1):
            raise RuntimeError(
                f"src, of shape {tuple(source.shape)}, must have the dims of the index, of shape "
                f"{as_tuple(positions.sizes)}, and be no smaller in any"
            )
    if action == ADD and include_self and quickly_add(tensor, positions, values):
        return tensor
    offsets = select_elements(tensor, at, positions, &selection)
    if positions.count == 0:
        return tensor
    if not include_self:
        values = apart_from(values, tensor)
        write_selection(tensor, &selection, offsets, identity_of(action, tensor.typenum), WRITE)
    write_selection(tensor, &selection, offsets, values, action)
    return tensor


cdef Tensor identity_of(int action, int typenum):
    cdef Tensor tensor = new_scalar(typenum)
    cdef double[4] identities = [0, 1, 0 if typenum == BOOL else -INFINITY, INFINITY]  # casts saturate
    cast(data_of(tensor), typenum, &identities[action - ADD], FLOAT64, 1)
    return tensor


@operation(inplace="values")
def scatter(input: Tensor, dim: Int, index: Tensor, src: Operand | None = None, *, value: Value | None = None,
            reduce: Text | None = None, out: Out = None) -> Tensor:
    """The reverse of `gather`: write each element of `src`, or a number, where `index` says along `dim`.

    With `reduce`, "add" or "multiply", combine it with what is there.

    >>> tt.scatter(tt.zeros(2, 3), 1, tt.tensor([[2], [0]]), tt.tensor([[7.], [8.]]))
    tensor([[0., 0., 7.],
            [8., 0., 0.]])
    """
    if (src is None) == (value is None):
        raise TypeError("expected either src or value")
    if reduce is not None and reduce not in ("add", "multiply"):
        raise RuntimeError(f"reduce must be 'add' or 'multiply'; got {reduce!r}")
    cdef int action = WRITE if reduce is None else REDUCTIONS[reduce]
    return deliver(scattered(copy_unless_in_place(input, out, True), dim, index, value if src is None else src, action,
                             True), out)


@operation(inplace="values")
def scatter_add(input: Tensor, dim: Int, index: Tensor, src: Tensor, *, out: Out = None) -> Tensor:
    """Add each element of `src` where `index` says along `dim`.

    >>> tt.scatter_add(tt.zeros(3), 0, tt.tensor([2, 0, 2]), tt.tensor([1., 2., 3.]))
    tensor([2., 0., 4.])
    """
    return deliver(scattered(copy_unless_in_place(input, out, True), dim, index, src, ADD, True), out)


cdef Tensor counts_of(Tensor tensor, Py_ssize_t dim, Tensor index, bint include_self):
    """How many values meet at each place. Along a dim where the index is expanded, they broadcast."""
    cdef int i, at = wrap_dim_or_scalar(dim, tensor.rank)
    shape = list(tensor.shape)
    if index.rank == tensor.rank and index.count:
        for i in range(tensor.rank):
            if i != at and index.strides[i] == 0 and index.sizes[i] == tensor.sizes[i]:
                index, shape[i] = narrowed(index, i, 0, 1), 1
    return scattered(tensor.new_ones(shape, dtype=int), dim, index, 1, ADD, include_self)


cdef int copy_named_places(Tensor target, Tensor source, Py_ssize_t dim, Tensor index) except -1:
    """The other places are left alone, as another thread may be writing to them."""
    cdef Selection selection
    offsets = select_elements(source, wrap_dim_or_scalar(dim, source.rank), index, &selection)
    scattered(target, dim, index, read_selection(source, &selection, offsets, True, None), WRITE, True)
    return 0


@operation(inplace="values")
def scatter_reduce(input: Tensor, dim: Int, index: Tensor, src: Tensor, reduce: Text, *, include_self: bool = True,
                   out: Out = None) -> Tensor:
    """Reduce the elements of `src` where `index` says along `dim`, by "sum", "prod", "mean", "amax" or "amin".

    Without `include_self`, the old value of a place that the index names takes no part.

    >>> index, src = tt.tensor([0, 0, 1]), tt.tensor([1., 3., 5.])
    >>> tt.scatter_reduce(tt.zeros(2), 0, index, src, "mean", include_self=False)
    tensor([2., 5.])
    """
    cdef Tensor counts
    if not isinstance(reduce, str) or reduce not in REDUCTIONS:
        error = RuntimeError if isinstance(reduce, str) else TypeError
        raise error(f"reduce must be 'sum', 'prod', 'mean', 'amax' or 'amin'; got {reduce!r}")
    cdef Tensor target = copy_unless_in_place(input, out, True), tensor = target
    if reduce == "mean" and input.typenum == BOOL:
        raise NotImplementedError("there is no mean of bool")
    if (reduce == "mean" and is_integral_type(input.typenum)) or (
        (reduce == "mean" or not include_self) and is_half_type(input.typenum)
    ):
        # These need memory after their first write, so they work on a copy.
        check_target(target)
        tensor = copy_tensor(target, input.typenum, False)
    if reduce == "mean":
        counts = counts_of(tensor, dim, index, include_self)
    scattered(tensor, dim, index, src, REDUCTIONS[reduce], include_self)
    if reduce == "mean":
        tensor.div_(counts, rounding_mode="floor" if is_integral_type(tensor.typenum) else None)
    if tensor is not target:
        copy_named_places(target, tensor, dim, index)
    return deliver(target, out)


@method()
def masked_scatter_(self: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """Write the elements of `source`, in row-major order, to the places under a mask.

    >>> x = tt.tensor([1, -1, -1])
    >>> x.masked_scatter_(x < 0, tt.tensor([7, 8, 9]))
    tensor([1, 7, 8])
    """
    cdef Tensor tensor = self
    check_target(tensor)
    cdef Selection selection
    check_mask_dtype(mask)
    check_same_dtype(tensor, source, "source")
    cdef Tensor offsets = masked_offsets(expanded(mask, tensor.sizes), pointer_to(tensor.strides),
                                         item_size(tensor.typenum))
    if source.count < offsets.count:
        raise RuntimeError(f"the mask has {offsets.count} places, but source only {source.count}")
    if source.rank and offsets.count:  # flattening may copy, so the slices that are not needed go first
        source = narrowed(source, 0, 0, divide_up(offsets.count, source.count // source.sizes[0]))
    select_listed(tensor, offsets, &selection)
    write_selection(tensor, &selection, offsets, narrowed(flattened(source), 0, 0, offsets.count), WRITE)
    return self


@operation()
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """`masked_scatter_` on a copy, which is broadcast against the mask.

    >>> tt.masked_scatter(tt.zeros(3), tt.tensor([True, False, True]), tt.tensor([7., 8., 9.]))
    tensor([7., 0., 8.])
    """
    cdef Layout shape
    read_layout(input, &shape)
    broadcast_into(&shape, mask.sizes)
    result = copy_tensor(expanded(input, sizes_of(&shape)), input.typenum, True)
    return masked_scatter_(result, mask, source)
