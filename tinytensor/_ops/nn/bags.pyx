"""Sums, means and maxima of rows of an embedding."""

from libc.stdint cimport int64_t

from tinytensor._core.annotations cimport Real, Text, Truth
from tinytensor._core.dtype cimport dtype_of
from tinytensor._core.tensor cimport Tensor, data_of, data_or_null
from tinytensor._engine.checks cimport check_index_dtype
from tinytensor._engine.copy cimport copy_tensor
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport INT64, item_size, working_type
from tinytensor._kernels.nn.bags cimport Bags, bag_tasks
from tinytensor._kernels.parallel.pool cimport Tasks

from tinytensor._engine.checks import require_floats, require_same_dtype
from tinytensor._dispatch.declaring import function
from tinytensor._ops.nn import shapes as meta
from tinytensor._ops.exports import operations_of
from tinytensor._engine.indexing import IndexRangeError

cdef dict FUNCTIONS = operations_of("tinytensor")


cdef Tensor bag_bounds(Tensor input, Tensor offsets, bint include_last_offset):
    """Where each bag starts, and where the last one ends. Nothing else can reach them."""
    if not (input.rank == 2 if offsets is None else input.rank == offsets.rank == 1):
        raise ValueError("expected a matrix of indices, or a vector of them with a vector of offsets")
    if offsets is None:
        return FUNCTIONS["arange"](len(input) + 1).mul_(input.sizes[1])
    check_index_dtype(offsets, True, RuntimeError)
    ends = [] if include_last_offset else [offsets.new_full((1,), input.count, dtype=int)]
    bounds = FUNCTIONS["cat"]([offsets, *ends], dtype=int)
    if not len(bounds) or len(bounds) > 1 and (bounds[0] != 0 or bounds.max() > input.count or bounds.diff().min() < 0):
        raise RuntimeError(f"the offsets must start at 0 and rise to at most {input.count}")
    return bounds if len(bounds) > 1 else bounds.zero_()


cdef Tensor combined(Tensor table, Tensor indices, Tensor bounds, Tensor scales, bint maximum):
    cdef int typenum = working_type(table.typenum)
    scales = None if scales is None else copy_tensor(scales, typenum, True)
    cdef Tensor result = table.new_full((bounds.count - 1, table.sizes[1]), float("-inf") if maximum else 0,
                                        dtype=dtype_of(typenum))
    cdef Py_ssize_t item = item_size(table.typenum)
    cdef Bags job = Bags(data_of(result), data_of(table), table.typenum, table.strides[0] * item,
                         table.strides[1] * item, table.sizes[1], <int64_t*>data_of(indices),
                         <int64_t*>data_of(bounds), data_or_null(scales), maximum, typenum)
    cdef Tasks tasks = bag_tasks(&job, result.sizes[0])
    if result.count:
        run_tasks(&tasks, table)
    return result


@function(namespace="nn.functional", aten=["embedding_bag", "_embedding_bag"], writes={"weight": "max_norm"},
          shape=meta.bagged)
def embedding_bag(
    input: Tensor, weight: Tensor, offsets: Tensor | None = None, max_norm: Real | None = None, norm_type: Real = 2,
    scale_grad_by_freq: Truth = False, mode: Text = "mean", sparse: Truth = False,
    per_sample_weights: Tensor | None = None, include_last_offset: Truth = False, padding_idx: int | None = None,
) -> Tensor:
    """The "sum", "mean" or "max" of the rows of `weight` in each bag. An empty bag gives zeros.

    A bag is a row of `input`, or the run of a vector from one of the `offsets` on. `padding_idx` is left out.

    >>> tt.nn.functional.embedding_bag(tt.tensor([0, 1, 1]), tt.tensor([[2.], [4.]]), tt.tensor([0, 2]))
    tensor([[3.],
            [4.]])
    """
    if mode not in ("sum", "mean", "max") or weight.ndim != 2:
        raise ValueError(f"expected a matrix and 'sum', 'mean' or 'max'; got {weight.ndim} dims and {mode!r}")
    if per_sample_weights is not None and per_sample_weights.shape != input.shape:
        raise ValueError(f"per_sample_weights must have the shape of the indices, {tuple(input.shape)}")
    if per_sample_weights is not None and mode != "sum":
        raise NotImplementedError("per_sample_weights goes only with mode='sum'")
    if padding_idx is not None and not -len(weight) <= padding_idx < len(weight):
        raise RuntimeError(f"padding_idx {padding_idx} is out of range for {len(weight)} rows")
    require_same_dtype(require_floats(weight), per_sample_weights, "per_sample_weights")
    check_index_dtype(input, True, RuntimeError)
    bounds, scales = bag_bounds(input, offsets, include_last_offset), per_sample_weights
    indices = copy_tensor(input, INT64, True).view(-1)
    if len(indices) and not 0 <= indices.min() <= indices.max() < len(weight):
        raise IndexRangeError(f"the indices must be from 0 to {len(weight) - 1}")
    if padding_idx is not None:
        kept = indices != padding_idx % len(weight)
        bounds = FUNCTIONS["cat"]([bounds[:1], kept.cumsum(0)])[bounds]
        indices, scales = indices[kept], None if scales is None else scales.flatten()[kept]
    if max_norm is not None:
        operations_of("tinytensor.nn.functional")["embedding"](input.unique(), weight, None, max_norm, norm_type)
    result = combined(weight, indices, bounds, scales, mode == "max")
    if mode != "sum":
        sizes = bounds.diff().unsqueeze(1)
        result = result.div_(sizes.clamp_min(1)) if mode == "mean" else result.masked_fill_(sizes == 0, 0)
    return result.to(weight.dtype)
