"""The functions of the fused nodes in `transformers.py`. Each gives None unless its operands are as it assumes."""

from tinytensor._core.shape cimport as_tuple, broadcasts_to, same_sizes
from tinytensor._core.tensor cimport Tensor, describe_tensor, is_tensor, shallow_copy
from tinytensor._engine.copy cimport new_like, row_major_as
from tinytensor._engine.elementwise cimport Ufunc
from tinytensor._engine.packed cimport PackedMatrix
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport FLOAT32, Array
from tinytensor._kernels.elementwise.loop cimport Loop
from tinytensor._kernels.nn.rotary cimport Rotary, rotary_tasks
from tinytensor._kernels.parallel.iterator cimport add_operand, begin_iter, simplify
from tinytensor._kernels.parallel.pool cimport Tasks
from tinytensor._ops.linalg.products cimport packed_form
from tinytensor._ops.pointwise.functions cimport UFUNCS

import tinytensor as tt
from tinytensor._ops.exports import operations_of

cdef object attention = operations_of("tinytensor.nn.functional")["scaled_dot_product_attention"]


cdef Tensor floats(object operand):
    """A private header, if it is a float32 tensor with dims, elements and bytes."""
    if not is_tensor(operand):
        return None
    cdef Tensor tensor = shallow_copy(operand)
    if tensor.typenum != FLOAT32 or tensor.rank == 0 or tensor.count == 0 or tensor.storage.is_frozen:
        return None
    return tensor


cdef inline Py_ssize_t width_of(Tensor tensor) noexcept:
    return tensor.sizes[tensor.rank - 1]


cdef bint is_vector(Tensor tensor, Py_ssize_t length) noexcept:
    return tensor is not None and tensor.rank == 1 and tensor.count == length


def linear(input, weight, bias, activation, other, bint adds, bint keeps_strides):
    """`activation(linear(input, weight, bias))`, plus `other` or else times it. `activation` names a ufunc."""
    cdef Tensor rows = floats(input), biases = floats(bias), operand = floats(other)
    cdef Loop loop = NULL
    if rows is None or not is_tensor(weight) or (<Tensor>weight).typenum != FLOAT32:
        return None
    cdef PackedMatrix matrix = packed_form(shallow_copy(weight), 0)
    if matrix is None or width_of(rows) != matrix.packed.depth:
        return None
    if bias is not None and not is_vector(biases, matrix.packed.columns):
        return None
    if other is not None:
        if operand is None or width_of(operand) != matrix.packed.columns or (keeps_strides and not operand.row_major):
            return None
        if not same_sizes(operand.sizes[: operand.rank - 1], rows.sizes[: rows.rank - 1]):
            return None
        operand = row_major_as(operand, FLOAT32)
    if activation is not None:
        loop = (<Ufunc>UFUNCS[activation]).loops[FLOAT32]
    return matrix.fused_product(rows, biases, operand if adds else None, loop, None if adds else operand)


def rms_norm(input, weight, eps):
    cdef Tensor rows = floats(input), weights = floats(weight)
    if rows is None or not rows.row_major or (weight is not None and not is_vector(weights, width_of(rows))):
        return None
    return tt.rms_norm(rows, (width_of(rows),), weights, eps)


def rotary_embedding(input, cos, sin, dim, half):
    """`input * cos + cat([-input[..., half:], input[..., :half]], -1) * sin`, if `dim` is the last."""
    cdef Tensor operand, rows = floats(input), cosines = floats(cos), sines = floats(sin)
    cdef Rotary job
    cdef Array array
    if rows is None or type(half) is not int or width_of(rows) != 2 * half or dim not in (-1, rows.rank - 1):
        return None
    for operand in (rows, cosines, sines):
        if operand is None or width_of(operand) != width_of(rows) or operand.strides[operand.rank - 1] != 1:
            return None
        if not broadcasts_to(operand.sizes, rows.sizes):
            return None
    for i in range(rows.rank):
        if rows.strides[i] <= 0:  # then the cosines would have a say in the result's strides
            return None
    describe_tensor(rows, &array)
    cdef Tensor result = new_like(&array, FLOAT32, False)
    begin_iter(&job.rows, rows.rank, array.sizes)
    for operand in (result, rows, cosines, sines):
        describe_tensor(operand, &array)
        add_operand(&job.rows, &array)
    job.half, job.rows.axes[0].size = width_of(rows) // 2, 1
    simplify(&job.rows)
    cdef Tasks tasks = rotary_tasks(&job)
    run_tasks(&tasks, rows, cosines, sines)
    return result


def grouped_attention(query, mask, is_causal, scale, key, key_expanded, key_merged, value, value_expanded,
                      value_merged):
    """Attention to `key.unsqueeze(2).expand(key_expanded).reshape(key_merged)`, and likewise to the value."""
    if not (is_tensor(query) and (<Tensor>query).rank == 4):
        return None
    cdef Py_ssize_t heads = (<Tensor>query).sizes[1]
    if not (repeats(key, heads, key_expanded, key_merged) and repeats(value, heads, value_expanded, value_merged)):
        return None
    return attention(query, key, value, mask, 0.0, is_causal, scale=scale, enable_gqa=True)


cdef bint repeats(object shared, Py_ssize_t heads, object expanded, object merged) except -1:
    if not (is_tensor(shared) and (<Tensor>shared).rank == 4 and (<Tensor>shared).strides[3] == 1):
        return False
    batch, groups, length, width = as_tuple((<Tensor>shared).sizes)
    return (groups > 0 and heads % groups == 0 and list(expanded) == [batch, groups, heads // groups, length, width]
            and list(merged) == [batch, heads, length, width])
