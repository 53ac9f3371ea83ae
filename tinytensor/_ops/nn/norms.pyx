"""Layer, RMS and group norm, and the last step of batch norm."""

from libc.float cimport DBL_EPSILON, FLT_EPSILON

from tinytensor._core.annotations cimport Int, Ints, Real
from tinytensor._core.dtype cimport type_name
from tinytensor._core.shape cimport as_tuple, same_sizes
from tinytensor._core.tensor cimport Tensor, data_of, data_or_null, new_empty
from tinytensor._engine.arguments cimport read_ints
from tinytensor._engine.checks cimport refuse_dtype
from tinytensor._engine.copy cimport row_major_as
from tinytensor._engine.scalars cimport read_real
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport FLOAT64, MAX_DIMS, is_complex_type, is_float_type, real_type, working_type
from tinytensor._kernels.memoryviews cimport Dims, dims_at
from tinytensor._kernels.nn.norms cimport STANDARD, UNCHANGED, UNIT_MEAN_SQUARE, Norm, plan_norm
from tinytensor._kernels.parallel.pool cimport Tasks

from tinytensor._core.shape import Size
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.nn import shapes as meta

function, _, _ = decorators(shape=shapes.same_sizes("normalized_shape"))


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
                       Py_ssize_t length, Py_ssize_t run, Py_ssize_t period):
    cdef Tasks tasks
    if not is_float_type(input.typenum):
        refuse_dtype(NotImplementedError, input.typenum)
    weight = read_parameter(weight, input, parameter_sizes, "weight")
    bias = read_parameter(bias, input, parameter_sizes, "bias")
    cdef Tensor result = new_empty(input.typenum, input.sizes)
    if result.count == 0:
        return result
    input = row_major_as(input, input.typenum)
    cdef Norm job = Norm(data_of(result), data_of(input), data_or_null(weight), data_or_null(bias), input.typenum, kind,
                         eps, input.count // length, length, run, period)
    plan_norm(&job, &tasks)
    run_tasks(&tasks, input, weight, bias)
    return result


cdef Py_ssize_t count_from(Tensor input, int first) noexcept:
    cdef Py_ssize_t count = input.count > 0
    cdef int dim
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
    return normalised(input, weight, bias, input.sizes[1:2], STANDARD, read_real(eps, "eps"),
                      count_from(input, 1) // num_groups, count_from(input, 2), num_groups)


def scale_channels(Tensor input not None, Tensor scale not None, Tensor shift not None):
    """`input * scale + shift`, where those run along dim 1."""
    if input.rank < 2:
        raise RuntimeError(f"expected a batch with channels, got shape {as_tuple(input.sizes)}")
    cdef Py_ssize_t run = count_from(input, 2), channels = input.sizes[1]
    return normalised(input, scale, shift, input.sizes[1:2], UNCHANGED, 0, run if run > 1 else channels, run,
                      channels if run > 1 else 1)
