"""Functions that write or accumulate elements by index or by mask.

Each has an in-place driver. The form that returns a new tensor runs the same driver on a copy.
"""

from libc.math cimport INFINITY

from tinytensor._core.base cimport TensorBase, data_of, is_tensor, new_empty, read_layout, twin, view_with
from tinytensor._core.shape cimport Layout, as_tuple, broadcast_into, same_sizes, wrap_dim_or_scalar
from tinytensor._engine.arguments cimport read_dim, read_tensor
from tinytensor._engine.checks cimport check_index_dtype, check_mask_dtype, check_same_dtype, check_target
from tinytensor._engine.outputs cimport deliver
from tinytensor._engine.scalars cimport Element, Scalar, read_scalar, store_scalar
from tinytensor._engine.selection cimport (
    Selection, apart_from, fill_selection, masked_offsets, read_selection, select_listed, write_selection,
)
from tinytensor._engine.transfer cimport copy_tensor
from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.elements cimport BFLOAT16, BOOL, FLOAT16, FLOAT64, INT64, is_complex_code, item_size
from tinytensor._kernels.gather cimport ADD, MAXIMISE, MINIMISE, MULTIPLY, WRITE
from tinytensor._ops.dims cimport expanded
from tinytensor._ops.lookup cimport select_elements, select_slices
from tinytensor._ops.reshape cimport flattened
from tinytensor._ops.subscript cimport put_values
from tinytensor._ops.windows cimport narrowed, selected

cdef dict REDUCTIONS = {
    "sum": ADD, "add": ADD, "mean": ADD, "prod": MULTIPLY, "multiply": MULTIPLY, "amax": MAXIMISE, "max": MAXIMISE,
    "amin": MINIMISE, "min": MINIMISE,
}


cdef inline TensorBase copy_for(TensorBase input, object out, str op):
    """What the form that is not in place writes to."""
    check_same_dtype(input, out, op, "out")
    return copy_tensor(input, input.code, True)


cdef TensorBase private_target(TensorBase tensor, str op):
    check_target(tensor, op)
    return twin(tensor)


cdef TensorBase number_tensor(object value, int code, str op):
    cdef TensorBase tensor = new_empty(code, 0, NULL)
    cdef Scalar scalar
    read_scalar(value, &scalar, op, "value")
    store_scalar(data_of(tensor), code, &scalar)
    return tensor


cdef TensorBase put_slices(TensorBase self, Py_ssize_t dim, object index, object source, int action, str op):
    """`index_copy_` and `index_add_`."""
    cdef TensorBase tensor = private_target(self, op), values = twin(read_tensor(source, op, "source"))
    cdef TensorBase positions = twin(read_tensor(index, op, "index"))
    cdef int at = wrap_dim_or_scalar(dim, tensor.rank, op)
    cdef Selection selection
    if positions.rank > 1:
        raise IndexError(f"{op}: the index must have at most one dim; got {positions.rank}")
    check_index_dtype(positions, action == ADD, RuntimeError, op)
    check_same_dtype(tensor, values, op, "source")
    if max(values.rank, 1) != max(tensor.rank, 1) or (values.sizes[at] if values.rank else 1) != positions.count:
        raise (IndexError if action == WRITE or values.rank == 0 else RuntimeError)(
            f"{op}: expected a source of {tensor.rank} dims with {positions.count} slices along dim {at}; "
            f"got shape {as_tuple(values.sizes, values.rank)}"
        )
    offsets = select_slices(tensor, at, flattened(positions), &selection, False, op)
    if values.rank and not same_sizes(values.sizes, values.rank, selection.layout.sizes, selection.layout.rank):
        raise RuntimeError(
            f"{op}: the source has shape {as_tuple(values.sizes, values.rank)}; "
            f"expected {as_tuple(selection.layout.sizes, selection.layout.rank)}"
        )
    write_selection(tensor, &selection, offsets, values, action, op)
    return self


def index_copy_(TensorBase self not None, dim=None, index=None, source=None, *, axis=None):
    """Overwrite the slices along `dim` that `index` names with those of `source`.

    >>> x = tt.zeros(3)
    >>> x.index_copy_(0, tt.tensor([2, 0]), tt.tensor([1., 2.]))
    tensor([2., 0., 1.])
    """
    return put_slices(self, read_dim(dim, axis, None, "index_copy_"), index, source, WRITE, "index_copy_")


def index_copy(TensorBase input not None, dim=None, index=None, source=None, *, out=None, axis=None):
    """`index_copy_` on a copy.

    >>> tt.index_copy(tt.zeros(3), 0, tt.tensor([2, 0]), tt.tensor([1., 2.]))
    tensor([2., 0., 1.])
    """
    return deliver(index_copy_(copy_for(input, out, "index_copy"), dim, index, source, axis=axis), out, "index_copy")


def index_add_(TensorBase self not None, dim=None, index=None, source=None, *, alpha=1, axis=None):
    """Add `alpha` times the slices of `source` to the slices along `dim` that `index` names.

    >>> x = tt.zeros(3)
    >>> x.index_add_(0, tt.tensor([2, 0, 2]), tt.tensor([1., 2., 3.]))
    tensor([2., 0., 4.])
    """
    if not (type(alpha) is int and alpha == 1):
        check_same_dtype(self, read_tensor(source, "index_add_", "source"), "index_add_", "source")
        source = source.mul(number_tensor(alpha, self.code, "index_add_"))
    return put_slices(self, read_dim(dim, axis, None, "index_add_"), index, source, ADD, "index_add_")


def index_add(TensorBase input not None, dim=None, index=None, source=None, *, alpha=1, out=None, axis=None):
    """`index_add_` on a copy.

    >>> tt.index_add(tt.zeros(3), 0, tt.tensor([2, 0, 2]), tt.tensor([1., 2., 3.]))
    tensor([2., 0., 4.])
    """
    result = index_add_(copy_for(input, out, "index_add"), dim, index, source, alpha=alpha, axis=axis)
    return deliver(result, out, "index_add")


def index_fill_(TensorBase self not None, dim=None, index=None, value=None, *, axis=None):
    """Set the slices along `dim` that `index` names to `value`.

    >>> x = tt.zeros(3)
    >>> x.index_fill_(0, tt.tensor([0, 2]), 7)
    tensor([7., 0., 7.])
    """
    cdef Py_ssize_t given = read_dim(dim, axis, None, "index_fill_")
    cdef Selection selection
    cdef Scalar scalar
    cdef Element element
    if is_tensor(value) and (<TensorBase>value).rank:
        raise RuntimeError("index_fill_: the value must be a number or a 0-d tensor")
    read_scalar(value, &scalar, "index_fill_", "value")
    cdef TensorBase tensor = twin(self), positions = twin(read_tensor(index, "index_fill_", "index"))
    store_scalar(&element, tensor.code, &scalar)
    check_index_dtype(positions, False, IndexError, "index_fill_")
    if positions.rank > 1:
        raise RuntimeError(f"index_fill_: the index must have at most one dim; got {positions.rank}")
    cdef int at = wrap_dim_or_scalar(given, tensor.rank, "index_fill_")
    offsets = select_slices(tensor, at, positions, &selection, True, "index_fill_")
    fill_selection(tensor, &selection, offsets, &element, "index_fill_")
    return self


def index_fill(TensorBase input not None, dim=None, index=None, value=None, *, axis=None):
    """`index_fill_` on a copy.

    >>> tt.index_fill(tt.zeros(2, 3), 1, tt.tensor([0, 2]), 7)
    tensor([[7., 0., 7.],
            [7., 0., 7.]])
    """
    return index_fill_(copy_tensor(input, input.code, False), dim, index, value, axis=axis)


def index_put_(TensorBase input not None, indices, TensorBase values not None, accumulate=False):
    """`input[indices] = values` for a tuple of index tensors; or, with `accumulate`, add at every occurrence.

    >>> x = tt.zeros(3)
    >>> x.index_put_((tt.tensor([2, 2]),), tt.tensor([1., 2.]), accumulate=True)
    tensor([0., 0., 3.])
    """
    if not isinstance(indices, (tuple, list)):
        raise TypeError(f"index_put_: indices must be a tuple of tensors, not {type(indices).__name__}")
    put_values(input, tuple(indices), values, ADD if accumulate else WRITE, "index_put_")
    return input


def index_put(TensorBase input not None, indices, TensorBase values not None, accumulate=False):
    """`index_put_` on a copy.

    >>> tt.index_put(tt.zeros(2, 2), (tt.tensor([0, 1]), tt.tensor([1, 0])), tt.tensor([7., 8.]))
    tensor([[0., 7.],
            [8., 0.]])
    """
    return index_put_(copy_tensor(input, input.code, False), indices, values, accumulate)


cdef TensorBase scattered(TensorBase self, Py_ssize_t dim, object index, object source, int action, bint include_self,
                          str op):
    """`source` is a tensor at least as large as the index, or a number."""
    cdef TensorBase values = twin(<TensorBase>source) if is_tensor(source) else number_tensor(source, self.code, op)
    cdef TensorBase tensor = private_target(self, op), positions = twin(read_tensor(index, op, "index"))
    cdef int i, at = wrap_dim_or_scalar(dim, tensor.rank, op)
    cdef Selection selection
    cdef Layout used
    check_same_dtype(tensor, values, op, "src")
    if action >= MAXIMISE and is_complex_code(tensor.code):
        raise NotImplementedError(f"{op}: complex numbers have no order")
    if is_tensor(source) and positions.count:
        read_layout(values, &used)
        for i in range(min(used.rank, positions.rank)):
            used.sizes[i] = min(used.sizes[i], positions.sizes[i])
        values = view_with(values, &used)
        if positions.rank == 0 and used.rank == 1 and values.count:
            values = selected(values, 0, 0)
        if values.count != positions.count or max(values.rank, 1) != max(positions.rank, 1):
            raise RuntimeError(
                f"{op}: src, of shape {tuple(source.shape)}, must have the dims of the index, of shape "
                f"{as_tuple(positions.sizes, positions.rank)}, and be no smaller in any"
            )
    offsets = select_elements(tensor, at, positions, &selection, op)
    if positions.count == 0:
        return self
    if not include_self:
        values = apart_from(values, tensor)
        write_selection(tensor, &selection, offsets, identity_of(action, tensor.code), WRITE, op)
    write_selection(tensor, &selection, offsets, values, action, op)
    return self


cdef TensorBase identity_of(int action, int code):
    cdef TensorBase tensor = new_empty(code, 0, NULL)
    cdef double[4] identities = [0, 1, 0 if code == BOOL else -INFINITY, INFINITY]  # casts saturate
    cast(data_of(tensor), code, &identities[action - ADD], FLOAT64, 1)
    return tensor


def scatter_(TensorBase self not None, dim=None, index=None, src=None, *, value=None, reduce=None, axis=None):
    """The reverse of `gather`: write each element of `src`, or a number, where `index` says along `dim`.

    With `reduce`, "add" or "multiply", combine it with what is there.

    >>> x = tt.zeros(2, 3)
    >>> x.scatter_(1, tt.tensor([[2], [0]]), 1)
    tensor([[0., 0., 1.],
            [1., 0., 0.]])
    """
    if (src is None) == (value is None):
        raise TypeError("scatter_: expected either src or value")
    if reduce is not None and reduce not in ("add", "multiply"):
        raise RuntimeError(f"scatter_: reduce must be 'add' or 'multiply'; got {reduce!r}")
    return scattered(self, read_dim(dim, axis, None, "scatter_"), index, value if src is None else src,
                     WRITE if reduce is None else REDUCTIONS[reduce], True, "scatter_")


def scatter(TensorBase input not None, dim=None, index=None, src=None, *, value=None, reduce=None, out=None,
            axis=None):
    """`scatter_` on a copy.

    >>> tt.scatter(tt.zeros(2, 3), 1, tt.tensor([[2], [0]]), tt.tensor([[7.], [8.]]))
    tensor([[0., 0., 7.],
            [8., 0., 0.]])
    """
    result = scatter_(copy_for(input, out, "scatter"), dim, index, src, value=value, reduce=reduce, axis=axis)
    return deliver(result, out, "scatter")


def scatter_add_(TensorBase self not None, dim=None, index=None, src=None, *, axis=None):
    """Add each element of `src` where `index` says along `dim`.

    >>> x = tt.zeros(3)
    >>> x.scatter_add_(0, tt.tensor([2, 0, 2]), tt.tensor([1., 2., 3.]))
    tensor([2., 0., 4.])
    """
    return scattered(self, read_dim(dim, axis, None, "scatter_add_"), index, read_tensor(src, "scatter_add_", "src"),
                     ADD, True, "scatter_add_")


def scatter_add(TensorBase input not None, dim=None, index=None, src=None, *, out=None, axis=None):
    """`scatter_add_` on a copy.

    >>> tt.scatter_add(tt.zeros(3), 0, tt.tensor([2, 0, 2]), tt.tensor([1., 2., 3.]))
    tensor([2., 0., 4.])
    """
    return deliver(scatter_add_(copy_for(input, out, "scatter_add"), dim, index, src, axis=axis), out, "scatter_add")


def scatter_reduce_(TensorBase self not None, dim=None, index=None, src=None, reduce=None, *, include_self=True,
                    axis=None):
    """Reduce the elements of `src` where `index` says along `dim`, by "sum", "prod", "mean", "amax" or "amin".

    Without `include_self`, the old value of a place that the index names takes no part.

    >>> x = tt.tensor([2, 9])
    >>> x.scatter_reduce_(0, tt.tensor([0, 0, 1]), tt.tensor([1, 3, 5]), "amax")
    tensor([3, 9])
    """
    cdef Py_ssize_t at = read_dim(dim, axis, None, "scatter_reduce_")
    cdef bint with_self = include_self
    cdef TensorBase counts
    if not isinstance(reduce, str) or reduce not in REDUCTIONS:
        error = RuntimeError if isinstance(reduce, str) else TypeError
        raise error(f"scatter_reduce_: reduce must be 'sum', 'prod', 'mean', 'amax' or 'amin'; got {reduce!r}")
    cdef TensorBase tensor = self
    if reduce == "mean" and self.code == BOOL:
        raise NotImplementedError("scatter_reduce_: there is no mean of bool")
    if reduce == "mean" or (not with_self and self.code in (FLOAT16, BFLOAT16)):
        # These need memory after their first write, so they work on a copy.
        tensor = copy_tensor(private_target(self, "scatter_reduce_"), self.code, False)
    if reduce == "mean":
        counts = scattered(tensor.new_ones(tensor.shape, dtype=int), at, index, 1, ADD, with_self, "scatter_reduce_")
    scattered(tensor, at, index, read_tensor(src, "scatter_reduce_", "src"), REDUCTIONS[reduce], with_self,
              "scatter_reduce_")
    if reduce == "mean":
        tensor.div_(counts, rounding_mode="floor" if tensor.code <= INT64 else None)
    if tensor is not self:
        copy_named_places(self, tensor, at, <TensorBase>index, "scatter_reduce_")
    return self


cdef int copy_named_places(TensorBase target, TensorBase source, Py_ssize_t dim, TensorBase index, str op) except -1:
    """The other places are left alone, as another thread may be writing to them."""
    cdef Selection selection
    offsets = select_elements(source, wrap_dim_or_scalar(dim, source.rank, op), twin(index), &selection, op)
    scattered(target, dim, index, read_selection(source, &selection, offsets, True, None, op), WRITE, True, op)
    return 0


def scatter_reduce(TensorBase input not None, dim=None, index=None, src=None, reduce=None, *, include_self=True,
                   out=None, axis=None):
    """`scatter_reduce_` on a copy.

    >>> index, src = tt.tensor([0, 0, 1]), tt.tensor([1., 3., 5.])
    >>> tt.scatter_reduce(tt.zeros(2), 0, index, src, "mean", include_self=False)
    tensor([2., 5.])
    """
    result = copy_for(input, out, "scatter_reduce")
    scatter_reduce_(result, dim, index, src, reduce, include_self=include_self, axis=axis)
    return deliver(result, out, "scatter_reduce")


def masked_scatter_(TensorBase self not None, TensorBase mask not None, TensorBase source not None):
    """Write the elements of `source`, in row-major order, to the places under a mask.

    >>> x = tt.tensor([1, -1, -1])
    >>> x.masked_scatter_(x < 0, tt.tensor([7, 8, 9]))
    tensor([1, 7, 8])
    """
    cdef TensorBase tensor = private_target(self, "masked_scatter_"), values = twin(source)
    cdef Selection selection
    check_mask_dtype(mask, "masked_scatter_")
    check_same_dtype(tensor, values, "masked_scatter_", "source")
    cdef TensorBase offsets = masked_offsets(expanded(mask, tensor.sizes, tensor.rank, "masked_scatter_"),
                                             tensor.strides, item_size(tensor.code))
    if values.count < offsets.count:
        raise RuntimeError(f"masked_scatter_: the mask has {offsets.count} places, but source only {values.count}")
    select_listed(tensor, offsets, &selection)
    write_selection(tensor, &selection, offsets, narrowed(flattened(values), 0, 0, offsets.count), WRITE,
                    "masked_scatter_")
    return self


def masked_scatter(TensorBase input not None, TensorBase mask not None, TensorBase source not None):
    """`masked_scatter_` on a copy, which is broadcast against the mask.

    >>> tt.masked_scatter(tt.zeros(3), tt.tensor([True, False, True]), tt.tensor([7., 8., 9.]))
    tensor([7., 0., 8.])
    """
    cdef Layout shape
    read_layout(input, &shape)
    broadcast_into(&shape, mask.sizes, mask.rank, "masked_scatter")
    result = copy_tensor(expanded(input, shape.sizes, shape.rank, "masked_scatter"), input.code, True)
    return masked_scatter_(result, mask, source)
