"""The functions of the fused nodes in `images.py`. Each gives None unless its operands are as it assumes."""

from cpython.object cimport PyObject

from tinytensor._core.shape cimport Layout, same_sizes, sizes_of
from tinytensor._core.storage cimport pin, unpin
from tinytensor._core.tensor cimport Tensor, data_of, data_or_null, is_tensor, new_vector, shallow_copy
from tinytensor._engine.elementwise cimport Ufunc
from tinytensor._engine.formats cimport dense_batch, is_channels_last, new_batch, prefers_channels_last
from tinytensor._graph.passes.fused cimport floats, is_vector
from tinytensor._kernels.elements cimport FLOAT32
from tinytensor._kernels.nn.convolution cimport Finish
from tinytensor._kernels.nn.norms cimport fold_floats
from tinytensor._ops.nn.spatial.methods cimport check_operands, convolve_densely, find_sizes, is_quicker_channels_last
from tinytensor._ops.pointwise.functions cimport UFUNCS

from tinytensor._ops.nn.spatial.convolution import named_padding


def convolution(input, weight, other, bias, tuple settings, norm_weight, norm_bias, mean, variance, eps, activation,
                tuple parameters, bint any_format, bint may_overwrite):
    """`activation(batch_norm(convolution(input, weight, bias)) + other)`, if that is channels-last or may be.

    The settings have been checked. Without `eps` there is no batch norm. `activation` names a ufunc. With
    `may_overwrite`, nothing else can reach `other` any more, so the result may take its place in the cache.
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
    before, after = named_padding(before, filters.shape[2:], dilation) if type(before) is str else (before, before)
    cdef Layout shape
    try:
        check_operands(images, filters, biases, len(stride), groups, False)
        find_sizes(&shape, images, filters, stride, before, after, dilation)
    except RuntimeError:  # the plain nodes raise it
        return None
    if addend is not None:
        if not (same_sizes(addend.sizes, sizes_of(&shape)) and (any_format or is_channels_last(addend, addend.rank))):
            return None
        addend = dense_batch(addend, FLOAT32, True)
    # That pays where each result is a short sum.
    cdef bint overwrites = may_overwrite and any_format and filters.count // filters.sizes[0] < filters.sizes[0]
    cdef Tensor result = addend if overwrites else new_batch(FLOAT32, sizes_of(&shape), True)
    if result.row_major and not any_format:  # the plain nodes choose between the two formats' strides
        return None
    cdef float bounds[2]
    bounds[0], bounds[1] = parameters
    cdef Finish finish = Finish(NULL, NULL, NULL, NULL, NULL, bounds[0])
    if activation == "clamp":
        finish.bounds = bounds
    elif activation is not None:
        finish.activation = (<Ufunc>UFUNCS[activation]).loops[FLOAT32]
    if eps is not None:
        folded = factors_and_shifts((variance, mean, norm_weight, norm_bias, biases), eps, result.sizes[1])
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


cdef Tensor factors_and_shifts(tuple vectors, float eps, Py_ssize_t channels):
    """Worked out in each run, as nothing would tell that the statistics had changed."""
    cdef Tensor folded = new_vector(FLOAT32, 2 * channels)
    cdef float* factors = <float*>data_of(folded)
    cdef const float* at[5]
    for i in range(5):
        vector = vectors[i]
        if not (vector is None and i >= 2 or is_tensor(vector) and is_dense_vector(vector, channels)):
            return None
        at[i] = <const float*>data_or_null(vector)
    fold_floats(factors, factors + channels, at[0], at[1], at[2], at[3], at[4], eps, channels)
    return folded


cdef inline bint is_dense_vector(Tensor tensor, Py_ssize_t length) noexcept:
    return is_vector(tensor, length) and tensor.typenum == FLOAT32 and tensor.row_major and not tensor.storage.is_frozen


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
