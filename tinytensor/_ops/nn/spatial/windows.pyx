"""Call the kernel of convolution and max pooling. The callers have checked the shapes and dtypes."""

from tinytensor._core.tensor cimport Tensor, data_of, data_or_null, step_of
from tinytensor._engine.arguments cimport read_int_or_ints
from tinytensor._engine.copy cimport row_major_as
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport MAX_DIMS, working_type
from tinytensor._kernels.gemm.microkernels cimport Matrix
from tinytensor._kernels.nn.convolution cimport Convolution, plan_convolution
from tinytensor._kernels.nn.windows cimport Slide
from tinytensor._kernels.parallel.pool cimport Tasks


cdef enum:
    LARGEST_SETTING = 0x7FFFFFFF
    MANY_CHANNELS = 8


def per_dim(given, int count, str name, Py_ssize_t least):
    """A setting for each of `count` dims, from an int or from a sequence of one or of `count`."""
    cdef Py_ssize_t values[MAX_DIMS]
    cdef int i, found = read_int_or_ints(given, values, name)
    if found != count and found != 1:
        raise RuntimeError(f"{name} must be one int or {count}; got {found}")
    for i in range(found):
        if not least <= values[i] <= LARGEST_SETTING:
            raise RuntimeError(f"{name} must be from {least} to 2**31 - 1; got {values[i]}")
    return tuple([values[i] for i in range(found)]) * (count if found == 1 else 1)


def slide(Tensor target not None, Tensor input not None, Tensor weight, Tensor bias, tuple kernel, tuple stride,
          tuple before, tuple dilation, Py_ssize_t groups):
    """Fill a new target, or a view of one, with convolutions; or without a weight, with maxima. Both have a batch dim.
    """
    cdef Convolution job
    cdef Tasks tasks
    cdef int i, dim, typenum = input.typenum
    if target.count == 0:
        return
    if input.sizes[1] >= MANY_CHANNELS and input.strides[1] == 1:  # each channel by itself would touch every line
        input = row_major_as(input, typenum)
    if weight is not None:
        weight = row_major_as(weight, typenum)
    if bias is not None:
        bias = row_major_as(bias, working_type(typenum))
    for i in range(3):
        dim = input.rank - 3 + i
        job.windows.dims[i] = Slide(1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0) if dim < 2 else Slide(
            input.sizes[dim], target.sizes[dim], kernel[dim - 2], stride[dim - 2], dilation[dim - 2], before[dim - 2],
            step_of(input, dim), step_of(target, dim), 0, 0, 0, 0,
        )
    job.windows.source = Matrix(data_of(input), step_of(input, 0), step_of(input, 1))
    job.windows.target = Matrix(data_of(target), step_of(target, 0), step_of(target, 1))
    job.windows.batch, job.windows.typenum = input.sizes[0], typenum
    job.weights, job.biases = data_or_null(weight), data_or_null(bias)
    job.groups, job.inputs, job.outputs = groups, input.sizes[1] // groups, target.sizes[1] // groups
    if not plan_convolution(&job, &tasks):
        raise MemoryError(f"cannot allocate room to work with a kernel of size {kernel}")
    run_tasks(&tasks, input, weight, bias)
