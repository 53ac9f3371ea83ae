"""Layer, RMS and group norm, and the last step of batch norm."""

from libc.float cimport DBL_EPSILON, FLT_EPSILON
from libc.math cimport INFINITY

from tinytensor._core.annotations cimport Int, Ints, Real
from tinytensor._core.dtype cimport dtype_of, type_name
from tinytensor._core.shape cimport as_tuple, same_sizes
from tinytensor._core.tensor cimport Tensor, data_of, data_or_null, new_vector
from tinytensor._engine.arguments cimport read_ints
from tinytensor._engine.checks cimport refuse_dtype
from tinytensor._engine.copy cimport copy_tensor, row_major_as
from tinytensor._engine.formats cimport dense_batch, new_batch, prefers_channels_last
from tinytensor._engine.scalars cimport read_real
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport (
    FLOAT32, FLOAT64, MAX_DIMS, is_complex_type, is_float_type, real_type, working_type,
)
from tinytensor._kernels.memoryviews cimport Dims, dims_at
from tinytensor._kernels.nn.moments cimport Moments, plan_moments, pool_moments
from tinytensor._kernels.nn.norms cimport (
    STANDARD, UNCHANGED, UNIT_MEAN_SQUARE, Norm, fold_floats, fold_statistics, plan_norm,
)
from tinytensor._kernels.parallel.pool cimport Tasks

from tinytensor._core.shape import Size
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.nn import shapes as meta

function, _, _ = decorators(shape=shapes.same_sizes("normalized_shape"))


cdef enum:
    MANY_CHANNELS = 16


cdef Tensor read_parameter(Tensor given, Tensor input, Dims sizes, str name):
    """Dense, and in the working type."""
    if given is None:
        return None
    if given.typenum != input.typenum and given.typenum != working_type(input.typenum):
        raise RuntimeError(f"{name} must be {type_name(input.typenum)}; got {type_name(given.typenum)}")
    if not same_sizes(given.sizes, sizes):
        raise RuntimeError(f"{name} must have shape {as_tuple(sizes)}; got {as_tuple(given.sizes)}")
    return row_major_as(given, working_type(input.typenum))


cdef Tensor normalised(Tensor input, Tensor weight, Tensor bias, Dims parameter_sizes, int kind, double eps,
                       Py_ssize_t length, Py_ssize_t run, Py_ssize_t sets):
    cdef Norm job
    check_float(input)
    weight = read_parameter(weight, input, parameter_sizes, "weight")
    bias = read_parameter(bias, input, parameter_sizes, "bias")
    job.kind, job.eps, job.length, job.run, job.sharing_rows, job.sets = kind, eps, length, run, 1, sets
    return run_norm(&job, input, weight, bias, False)


cdef inline int check_float(Tensor input) except -1:
    return 0 if is_float_type(input.typenum) else refuse_dtype(NotImplementedError, input.typenum)


cdef Tensor run_norm(Norm* job, Tensor input, Tensor weight, Tensor bias, bint channels_last):
    cdef Tasks tasks
    cdef Tensor result = new_batch(input.typenum, input.sizes, channels_last)
    if result.count == 0:
        return result
    input = dense_batch(input, input.typenum, channels_last)
    job.target, job.source = data_of(result), data_of(input)
    job.weights, job.biases = data_or_null(weight), data_or_null(bias)
    job.typenum, job.rows = input.typenum, input.count // job.length
    plan_norm(job, &tasks)
    run_tasks(&tasks, input, weight, bias)
    return result


cdef Py_ssize_t count_from(Tensor input, int first) noexcept:
    cdef Py_ssize_t count = 1
    cdef int dim
    if input.count == 0:
        return 0
    for dim in range(first, input.rank):
        count *= input.sizes[dim]
    return count


cdef int first_normalised_dim(Tensor input, object shape) except -1:
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef int rank = read_ints(shape if isinstance(shape, (tuple, list)) else Size(shape), sizes, "normalized_shape")
    if not 0 < rank <= input.rank or not same_sizes(input.sizes[input.rank - rank :], dims_at(sizes, rank)):
        raise RuntimeError(
            f"the input's shape {as_tuple(input.sizes)} does not end in {as_tuple(dims_at(sizes, rank))}"
        )
    return input.rank - rank


@function(aliases=["nn.functional.layer_norm"], aten=["layer_norm", "native_layer_norm"])
def layer_norm(input: Tensor, normalized_shape: Ints, weight: Tensor | None = None, bias: Tensor | None = None,
               eps: Real = 1e-5, cudnn_enable: bool = True) -> Tensor:
    """Bring the last dims to mean 0 and variance 1, then scale by `weight` and shift by `bias`.

    >>> tt.layer_norm(tt.tensor([[10., 20., 30.]]), (3,))
    tensor([[-1.2247,  0.0000,  1.2247]])
    """
    cdef int first = first_normalised_dim(input, normalized_shape)
    return normalised(input, weight, bias, input.sizes[first:], STANDARD, read_real(eps, "eps"),
                      count_from(input, first), 1, 1)


@function(aliases=["nn.functional.rms_norm"])
def rms_norm(input: Tensor, normalized_shape: Ints, weight: Tensor | None = None, eps: Real | None = None) -> Tensor:
    """Divide by the root mean square over the last dims, then scale by `weight`.

    `eps` is added under the root. By default it is the spacing of floats at 1: of float32, for a half type.

    >>> tt.rms_norm(tt.tensor([[1., -7.]]), (2,))
    tensor([[ 0.2000, -1.4000]])
    """
    cdef int first = first_normalised_dim(input, normalized_shape)
    cdef double added = DBL_EPSILON if real_type(input.typenum) == FLOAT64 else FLT_EPSILON
    if eps is not None:
        added = read_real(eps, "eps")
    if is_complex_type(input.typenum):
        result = input * (input.square().mean(tuple(range(first, input.rank)), keepdim=True) + added).rsqrt()
        return result if weight is None else result * weight
    if weight is not None and is_float_type(weight.typenum) and is_float_type(input.typenum):
        weight = row_major_as(weight, working_type(input.typenum))
    return normalised(input, weight, None, input.sizes[first:], UNIT_MEAN_SQUARE, added, count_from(input, first), 1, 1)


@function(aliases=["nn.functional.group_norm"], aten=["group_norm", "native_group_norm"], shape=meta.always_batched)
def group_norm(input: Tensor, num_groups: Int, weight: Tensor | None = None, bias: Tensor | None = None,
               eps: Real = 1e-5, cudnn_enabled: bool = True) -> Tensor:
    """Bring each group of channels of each sample to mean 0 and variance 1, then scale and shift each channel.

    >>> tt.group_norm(tt.tensor([[1., 3., 10., 50.]]), 2)
    tensor([[-1.0000,  1.0000, -1.0000,  1.0000]])
    """
    if input.rank < 2 or num_groups <= 0 or input.sizes[1] % num_groups:
        raise RuntimeError(f"cannot divide dim 1 of shape {as_tuple(input.sizes)} into {num_groups} groups")
    cdef bint channels_last = keeps_channels_last(input)
    if channels_last and input.sizes[1] >= MANY_CHANNELS and not input.row_major:
        return group_norm_by_pixels(input, num_groups, weight, bias, read_real(eps, "eps"))
    result = normalised(input, weight, bias, input.sizes[1:2], STANDARD, read_real(eps, "eps"),
                        count_from(input, 1) // num_groups, count_from(input, 2), num_groups)
    return dense_batch(result, input.typenum, channels_last)


cdef inline bint keeps_channels_last(Tensor input) except -1:
    return input.rank > 3 and prefers_channels_last(input)


cdef Tensor group_norm_by_pixels(Tensor input, Py_ssize_t groups, Tensor weight, Tensor bias, double eps):
    cdef Tasks tasks
    cdef Py_ssize_t i
    check_float(input)
    weight = read_parameter(weight, input, input.sizes[1:2], "weight")
    bias = read_parameter(bias, input, input.sizes[1:2], "bias")
    cdef Tensor dense = dense_batch(input, working_type(input.typenum), True)
    cdef Moments job = Moments(NULL, dense.typenum, input.sizes[0], count_from(input, 2), input.sizes[1], groups, NULL)
    plan_moments(&job, &tasks)
    cdef Tensor partial = new_vector(job.typenum, 2 * job.channels * tasks.count)
    cdef Tensor mean = new_vector(FLOAT64, job.samples * job.channels), variance = new_vector(FLOAT64, mean.count)
    cdef double* variances = <double*>data_of(variance)
    job.source, job.partial = data_of(dense), data_of(partial)
    run_tasks(&tasks, dense)
    pool_moments(&job, <double*>data_of(mean), variances)
    for i in range(variance.count):
        if not 1e-30 < variances[i] + eps < INFINITY:  # squares may be out of range, and the kernel for rows rescales
            result = group_norm(copy_tensor(input, input.typenum, True), groups, weight, bias, eps)
            return dense_batch(result, input.typenum, True)
    return standardised(input, mean, variance, weight, bias, eps)


def checked_working_dtype(Tensor input not None, tuple vectors):
    """Each vector is None, or has an element for each channel."""
    cdef Tensor given
    if input.rank < 2:
        raise RuntimeError(f"expected a batch with channels, got shape {as_tuple(input.sizes)}")
    if not is_float_type(input.typenum):
        raise NotImplementedError(f"not defined for {dtype_of(input.typenum)}; cast the tensor first")
    for given in vectors:
        if given is not None and not (same_sizes(given.sizes, input.sizes[1:2])
                                      and given.typenum in (input.typenum, working_type(input.typenum))):
            raise RuntimeError(f"weight, bias and the running statistics must be {dtype_of(input.typenum)} of shape "
                               f"{as_tuple(input.sizes[1:2])}")
    return dtype_of(working_type(input.typenum))


cdef double* as_doubles(double* room, Tensor given) except? NULL:
    if given is None:
        return NULL
    given = row_major_as(given, given.typenum)
    cast(room, FLOAT64, data_of(given), given.typenum, given.count)
    return room


cdef inline bint are_floats(Tensor given) noexcept:
    return given is None or (given.typenum == FLOAT32 and given.row_major)


cdef int fold_in_doubles(Tensor scale, Tensor shift, Tensor variance, Tensor mean, Tensor weight, Tensor bias,
                         double eps, Py_ssize_t channels) except -1:
    cdef Tensor room = new_vector(FLOAT64, 4 * mean.count)
    cdef double* variances = as_doubles(<double*>data_of(room), variance)
    cdef double* means = as_doubles(variances + mean.count, mean)
    cdef const double* weights = as_doubles(variances + 2 * mean.count, weight)
    cdef const double* biases = as_doubles(variances + 3 * mean.count, bias)
    cdef Py_ssize_t i
    for i in range(mean.count // channels):
        fold_statistics(variances + i * channels, means + i * channels, weights, biases, eps, channels)
    cast(data_of(scale), scale.typenum, variances, FLOAT64, mean.count)
    cast(data_of(shift), shift.typenum, means, FLOAT64, mean.count)
    return 0


cpdef Tensor standardised(Tensor input, Tensor mean, Tensor variance, Tensor weight, Tensor bias, double eps):
    """The last step of batch norm, whose arguments have been checked. The input is not empty.

    The statistics have an element for each channel; or if the input is channels-last, maybe for each of each sample.
    """
    cdef Norm job
    cdef Py_ssize_t pixels = count_from(input, 2), channels = input.sizes[1], sets = mean.count // channels
    cdef bint channels_last = keeps_channels_last(input)
    cdef int typenum = working_type(input.typenum)
    cdef Tensor scale = new_vector(typenum, mean.count), shift = new_vector(typenum, mean.count)
    if are_floats(variance) and are_floats(mean) and are_floats(weight) and are_floats(bias):
        fold_floats(<float*>data_of(scale), <float*>data_of(shift), <float*>data_of(variance), <float*>data_of(mean),
                    <float*>data_or_null(weight), <float*>data_or_null(bias), NULL, eps, channels)
    else:
        fold_in_doubles(scale, shift, variance, mean, weight, bias, eps, channels)
    job.kind = UNCHANGED
    if channels_last or pixels == 1:  # a row is a pixel
        job.length, job.run, job.sharing_rows, job.sets = channels, 1, pixels, sets
    else:  # a row is a channel
        job.length, job.run, job.sharing_rows, job.sets = pixels, pixels, 1, channels
    return run_norm(&job, input, scale, shift, channels_last)
