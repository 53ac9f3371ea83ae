"""The functions of the fused nodes in `images.py`. Each gives None unless its operands are as it assumes."""

from cpython.object cimport PyObject
from libc.math cimport sqrtf

from tinytensor._core.shape cimport as_tuple
from tinytensor._core.storage cimport pin, unpin
from tinytensor._core.tensor cimport Tensor, data_of, data_or_null, is_tensor, new_vector, shallow_copy
from tinytensor._engine.elementwise cimport Ufunc
from tinytensor._engine.formats cimport dense_batch, is_channels_last, prefers_channels_last
from tinytensor._graph.passes.fused cimport floats, is_vector
from tinytensor._kernels.elements cimport FLOAT32
from tinytensor._kernels.nn.convolution cimport Finish
from tinytensor._ops.nn.spatial.methods cimport convolve_densely, is_quicker_channels_last, result_sizes
from tinytensor._ops.pointwise.functions cimport UFUNCS

from tinytensor._engine.formats import empty_batch
from tinytensor._ops.nn.spatial.convolution import named_padding
from tinytensor._ops.nn.spatial.methods import check_operands


def convolution(input, weight, other, bias, tuple settings, norm_weight, norm_bias, mean, variance, eps, activation,
                tuple parameters, bint any_format):
    """`activation(batch_norm(convolution(input, weight, bias)) + other)`, if that is channels-last or may be.

    The settings have been checked. Without `eps` there is no batch norm. `activation` names a ufunc.
    """
    stride, before, dilation, groups = settings
    cdef Tensor images = floats(input), biases = floats(bias), addend = floats(other), folded
    if images is None or images.rank != 2 + len(stride) or not is_tensor(weight):
        return None
    cdef Tensor filters = shallow_copy(weight)
    if filters.rank != images.rank or (biases is None) != (bias is None) or (addend is None) != (other is None):
        return None
    if not (prefers_channels_last(images) or prefers_channels_last(filters)
            or (any_format and is_quicker_channels_last(filters, groups))):
        return None
    before, after = named_padding(before, filters.shape[2:], dilation) if before == "same" else (before, before)
    try:
        check_operands(images, filters, biases, len(stride), groups, False)
        sizes = result_sizes(images, filters, stride, before, after, dilation)
    except RuntimeError:  # the plain nodes raise it
        return None
    cdef Tensor result = empty_batch(images, sizes, True)
    if result.row_major and not any_format:  # the plain nodes choose between the two formats' strides
        return None
    if addend is not None:
        if as_tuple(addend.sizes) != sizes or not (any_format or is_channels_last(addend, addend.rank)):
            return None
        addend = dense_batch(addend, FLOAT32, True)
    cdef Finish finish
    finish.factors, finish.rectifies, finish.activation = NULL, activation == "relu", NULL
    finish.parameters[0], finish.parameters[1] = parameters
    if activation is not None and not finish.rectifies:
        finish.activation = (<Ufunc>UFUNCS[activation]).loops[FLOAT32]
    if eps is not None:
        folded = factors_and_shifts([norm_weight, norm_bias, mean, variance, bias], eps, result.sizes[1])
        if folded is None:
            return None
        finish.factors, biases = <const float*>data_of(folded), None
        finish.shifts = finish.factors + result.sizes[1]
    finish.addend, owner = data_or_null(addend), None if addend is None else addend.storage
    pin(<PyObject*>owner)
    try:
        convolve_densely(result, images, filters, biases, stride, before, dilation, groups, &finish)
    finally:
        unpin(<PyObject*>owner)
    return result


cdef Tensor factors_and_shifts(list given, float eps, Py_ssize_t channels):
    """Worked out in each run, as nothing would tell that the statistics had changed."""
    cdef Tensor vector, folded = new_vector(FLOAT32, 2 * channels)
    cdef const float* at[5]
    cdef list vectors = [floats(each) for each in given]
    for i in range(5):
        vector = vectors[i]
        if given[i] is not None and not (is_vector(vector, channels) and vector.row_major):
            return None
        at[i] = <const float*>data_or_null(vector)
    if at[2] == NULL or at[3] == NULL:
        return None
    fold(<float*>data_of(folded), at[0], at[1], at[2], at[3], at[4], eps, channels)
    return folded


cdef void fold(float* target, const float* weights, const float* shifts, const float* means, const float* variances,
               const float* biases, float eps, Py_ssize_t count) noexcept:
    cdef Py_ssize_t i
    for i in range(count):
        target[i] = (weights[i] if weights else 1) / sqrtf(variances[i] + eps)
    for i in range(count):
        target[count + i] = ((biases[i] if biases else 0) - means[i]) * target[i] + (shifts[i] if shifts else 0)


def are_row_major(*operands):
    """Whether the plain nodes would make row-major images of these, which hold float32."""
    cdef Tensor tensor
    for operand in operands:
        if not is_tensor(operand):
            if isinstance(operand, (int, float)):
                continue
            return False
        tensor = shallow_copy(operand)
        if tensor.typenum != FLOAT32 or not tensor.count or not tensor.row_major or prefers_channels_last(tensor):
            return False
    return True
