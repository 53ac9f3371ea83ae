"""`scaled_dot_product_attention`."""

from libc.math cimport INFINITY, sqrt

from tinytensor._core.annotations cimport Real
from tinytensor._core.dtype cimport type_name
from tinytensor._core.shape cimport Layout, append_dim, as_tuple, broadcast_into, broadcasts_to, sizes_of
from tinytensor._core.tensor cimport Tensor, data_of, describe_tensor, new_empty, step_of
from tinytensor._engine.checks cimport check_same_dtype, refuse_dtype
from tinytensor._engine.copy cimport new_like
from tinytensor._engine.scalars cimport read_real
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport BOOL, FLOAT32, NO_TYPE, Array, is_float_type
from tinytensor._kernels.gemm.microkernels cimport Matrix
from tinytensor._kernels.nn.attention cimport Attention, plan_attention
from tinytensor._kernels.parallel.iterator cimport Axis
from tinytensor._kernels.parallel.pool cimport Tasks
from tinytensor._ops.creation.factories cimport new_zeroed

from tinytensor._engine.checks import widened
from tinytensor._dispatch.declaring import function
from tinytensor._ops.nn import shapes as meta
from tinytensor._ops.random.generator import mersenne_of


cdef inline Matrix last_two(Tensor tensor) noexcept:
    return Matrix(NULL, step_of(tensor, tensor.rank - 2), step_of(tensor, tensor.rank - 1))


cdef int check_operands(Tensor query, Tensor key, Tensor value, Tensor mask) except -1:
    check_same_dtype(query, key, "key")
    check_same_dtype(query, value, "value")
    if not is_float_type(query.typenum):
        refuse_dtype(NotImplementedError, query.typenum)
    if mask is not None and mask.typenum not in (BOOL, FLOAT32, query.typenum):
        raise RuntimeError(f"attn_mask must be bool, float32 or like the query; got {type_name(mask.typenum)}")
    if (min(query.rank, key.rank, value.rank) < 2 or query.sizes[query.rank - 1] != key.sizes[key.rank - 1]
            or key.sizes[key.rank - 2] != value.sizes[value.rank - 2]):
        raise RuntimeError(
            "expected shapes (..., queries, depth), (..., keys, depth) and (..., keys, columns); got "
            f"{as_tuple(query.sizes)}, {as_tuple(key.sizes)} and {as_tuple(value.sizes)}"
        )
    return 0


cdef Py_ssize_t group_size(Tensor query, Tensor shared) except -1:
    if min(query.rank, shared.rank) < 3:
        raise IndexError("enable_gqa needs a dim of heads, third from the end")
    cdef Py_ssize_t heads = query.sizes[query.rank - 3], groups = shared.sizes[shared.rank - 3]
    if heads != groups and (groups == 0 or heads % groups):
        raise RuntimeError(f"the {heads} heads of the query cannot be shared among {groups} of the key or value")
    return heads // groups if heads and groups else 1


cdef inline void add_axis(Attention* job, Py_ssize_t size, Py_ssize_t query, Py_ssize_t key, Py_ssize_t value,
                          Py_ssize_t mask, Py_ssize_t target) noexcept:
    job.inputs.axes[job.inputs.rank] = Axis(size, [query, key, value, mask])
    job.outputs.axes[job.outputs.rank] = Axis(size, [target, 0, 0, 0])
    job.inputs.rank += 1
    job.outputs.rank += 1


cdef bint keeps_layout(Tensor query, Tensor key, Tensor value, Tensor mask, Py_ssize_t group) noexcept:
    """Whether PyTorch orders the result's dims as the query's, so that the heads can be merged without a copy."""
    return (query.rank == key.rank == value.rank == 4 and (mask is None or mask.rank in (2, 4))
            and query.sizes[0] == key.sizes[0] == value.sizes[0] and query.sizes[3] == value.sizes[3]
            and query.sizes[1] == group * key.sizes[1] == group * value.sizes[1]
            and query.strides[3] == key.strides[3] == value.strides[3] == 1)


cdef Tensor attend(Tensor query, Tensor key, Tensor value, Tensor mask, bint causal, double scale, Py_ssize_t group):
    """`group` neighbouring heads of the query share one of the key and of the value."""
    cdef Attention job
    cdef Tasks tasks
    cdef Layout shape
    cdef int i, last
    cdef Py_ssize_t of_query, of_mask, of_target
    cdef Array model
    cdef Tensor result
    shape.rank = 0
    broadcast_into(&shape, query.sizes[: query.rank - 2])
    if group > 1:
        shape.sizes[shape.rank - 1] //= group
    broadcast_into(&shape, key.sizes[: key.rank - 2])
    broadcast_into(&shape, value.sizes[: value.rank - 2])
    if group > 1:
        shape.sizes[shape.rank - 1] *= group
    job.queries, job.keys = query.sizes[query.rank - 2], key.sizes[key.rank - 2]
    job.depth, job.columns = query.sizes[query.rank - 1], value.sizes[value.rank - 1]
    append_dim(&shape, job.queries, 0)
    append_dim(&shape, job.keys, 0)
    if mask is not None and not broadcasts_to(mask.sizes, sizes_of(&shape)):
        raise RuntimeError(
            f"attn_mask of shape {as_tuple(mask.sizes)} does not fit scores of {as_tuple(sizes_of(&shape))}"
        )
    last = shape.rank - 1
    shape.sizes[last] = job.columns
    if job.keys == 0:
        return new_zeroed(query.typenum, sizes_of(&shape))
    if keeps_layout(query, key, value, mask, group):
        describe_tensor(query, &model)
        result = new_like(&model, query.typenum, False)
    else:
        result = new_empty(query.typenum, sizes_of(&shape))
    if result.count == 0:
        return result
    if job.depth == 0:  # every score is 0
        query, key = query.sum(-1, keepdim=True), key.sum(-1, keepdim=True)
        job.depth, scale = 1, 1
    job.typenum, job.mask_type, job.causal, job.scale = query.typenum, NO_TYPE, causal, scale
    job.steps.query, job.steps.key, job.steps.value = last_two(query), last_two(key), last_two(value)
    job.steps.mask, job.steps.target = Matrix(NULL, 0, 0), last_two(result)
    job.inputs.data[0], job.inputs.data[1], job.inputs.data[2] = data_of(query), data_of(key), data_of(value)
    job.inputs.rank, job.inputs.operands = 0, 3
    job.outputs.rank, job.outputs.operands, job.outputs.data[0] = 0, 1, data_of(result)
    if mask is not None:
        job.inputs.operands, job.inputs.data[3] = 4, data_of(mask)
        job.steps.mask, job.mask_type = last_two(mask), mask.typenum
    for i in range(2, shape.rank):
        of_query, of_mask = step_of(query, query.rank - 1 - i), 0 if mask is None else step_of(mask, mask.rank - 1 - i)
        of_target = step_of(result, last - i)
        if group > 1 and job.queries == 1 and not causal:  # a group's queries read their keys together
            job.queries, job.steps.query.row_step = group, of_query
            job.steps.mask.row_step, job.steps.target.row_step = of_mask, of_target
        elif group > 1:
            add_axis(&job, group, of_query, 0, 0, of_mask, of_target)
        add_axis(&job, shape.sizes[last - i] // group, of_query * group, step_of(key, key.rank - 1 - i),
                 step_of(value, value.rank - 1 - i), of_mask * group, of_target * group)
        group = 1
    plan_attention(&job, &tasks)
    run_tasks(&tasks, query, key, value, mask)
    return result


cdef Tensor with_dropout(Tensor query, Tensor key, Tensor value, Tensor mask, bint causal, double scale,
                         Py_ssize_t group, double chance):
    """This holds all the weights."""
    if group > 1:
        key, value = key.repeat_interleave(group, -3), value.repeat_interleave(group, -3)
    scores = widened(query) @ widened(key).mT
    if query.sizes[query.rank - 1]:  # or else the default scale is infinite
        scores *= scale
    if mask is not None and mask.typenum == BOOL:
        scores += scores.new_zeros(mask.shape).masked_fill_(~mask, -INFINITY)
    elif mask is not None:
        scores += mask
    if causal:
        scores.masked_fill_(scores.new_ones(scores.size(-2), scores.size(-1), dtype=bool).triu_(1), -INFINITY)
    weights = scores.softmax(-1).masked_fill_(scores.isneginf().all(-1, True), 0)
    if chance < 1 or mersenne_of(None) is None:  # PyTorch's stream draws nothing to drop everything
        weights *= weights.new_empty(weights.shape).bernoulli_(1 - chance)
    weights *= 1 / (1 - chance) if chance < 1 else 0
    return (weights @ widened(value)).to(query.dtype)


@function(namespace="nn.functional", shape=meta.attended)
def scaled_dot_product_attention(
    query: Tensor, key: Tensor, value: Tensor, attn_mask: Tensor | None = None, dropout_p: Real = 0.0,
    is_causal: bool = False, *, scale: Real | None = None, enable_gqa: bool = False,
) -> Tensor:
    """`softmax(query @ key.mT * scale + attn_mask) @ value`, without ever holding all the scores.

    A bool mask hides the keys where it is false, and `is_causal` those after a query's own position. A query that sees
    no key gives zeros. `scale` defaults to one over the root of the last size. With `enable_gqa`, neighbouring heads of
    the query share a head of the key and value.

    >>> keys, values = tt.ones(3, 4), tt.tensor([[1.], [3.], [8.]])
    >>> tt.nn.functional.scaled_dot_product_attention(keys, keys, values, is_causal=True).flatten()
    tensor([1., 2., 4.])
    """
    check_operands(query, key, value, attn_mask)
    cdef double chance = read_real(dropout_p, "dropout_p")
    cdef double factor = 1 / sqrt(query.sizes[query.rank - 1]) if scale is None else read_real(scale, "scale")
    cdef Py_ssize_t group = group_size(query, key) if enable_gqa else 1
    if not 0 <= chance <= 1:
        raise RuntimeError(f"dropout_p must be from 0 to 1; got {chance}")
    if enable_gqa and group_size(query, value) != group:
        key, value, group = key.repeat_interleave(group, -3), value.repeat_interleave(group_size(query, value), -3), 1
    if chance:
        return with_dropout(query, key, value, attn_mask, is_causal, factor, group, chance)
    return attend(query, key, value, attn_mask, is_causal, factor, group)
