"""Describe sliding windows to the kernels, and run pooling. The callers have checked the shapes and dtypes."""

from tinytensor._core.tensor cimport data_of, new_empty, step_of
from tinytensor._engine.arguments cimport read_int_or_ints
from tinytensor._engine.copy cimport assign_tensor, row_major_as
from tinytensor._engine.formats cimport dense_batch, is_channels_last, new_batch
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport MAX_DIMS, multiply_overflows, working_type
from tinytensor._kernels.gemm.microkernels cimport Matrix
from tinytensor._kernels.nn.pooling cimport (
    MAXIMUM, MEAN_BY_DIVISOR, MEAN_OF_INPUTS, MEAN_WITH_PADDING, Pool, plan_pooling_by_pixels, plan_pooling_by_planes,
)
from tinytensor._kernels.nn.windows cimport Slide
from tinytensor._kernels.parallel.pool cimport Tasks


cdef enum:
    LARGEST_SETTING = 0x7FFFFFFF


def per_dim(given, int count, str name, Py_ssize_t least):
    """A setting for each of `count` dims, from an int or from a sequence of one or of `count`."""
    cdef Py_ssize_t values[MAX_DIMS]
    cdef int i, found = read_int_or_ints(given, values, name)
    if found != count and found != 1:
        raise RuntimeError(f"{name} must be one int or {count}; got {found}")
    for i in range(found):
        if not least <= values[i] <= LARGEST_SETTING:
            raise RuntimeError(f"{name} must be from {least} to 2**31 - 1; got {values[i]}")
    return tuple([values[i if found > 1 else 0] for i in range(count)])


cdef int set_slides(Windows* windows, object kernel, tuple stride, tuple before, tuple dilation) except -1:
    cdef Slide* dim
    cdef int i, missing = 3 - len(stride)
    windows.taps = 1
    for i in range(3):
        dim = &windows.dims[i]
        dim.kernel, dim.stride, dim.dilation, dim.padding = 1, 1, 1, 0
        if i >= missing:
            dim.kernel, dim.stride = kernel[i - missing], stride[i - missing]
            dim.dilation, dim.padding = dilation[i - missing], before[i - missing]
        if multiply_overflows(windows.taps, dim.kernel, &windows.taps):
            raise MemoryError(f"cannot work with a kernel of size {tuple(kernel)}")
    return 0


cdef int set_operands(Windows* windows, Tensor target, Tensor input) except -1:
    """Both have a batch dim."""
    cdef Slide* dim
    cdef int i, at
    for i in range(3):
        dim, at = &windows.dims[i], input.rank - 3 + i
        dim.size, dim.outputs, dim.source_step, dim.target_step = 1, 1, 0, 0
        if at >= 2:
            dim.size, dim.source_step = input.sizes[at], step_of(input, at)
            dim.outputs, dim.target_step = target.sizes[at], step_of(target, at)
    windows.source = Matrix(data_of(input), step_of(input, 0), step_of(input, 1))
    windows.target = Matrix(data_of(target), step_of(target, 0), step_of(target, 1))
    windows.batch, windows.typenum, windows.working_type = input.sizes[0], target.typenum, working_type(target.typenum)
    return 0


cdef inline bint has_many_dense_channels(Tensor tensor) noexcept:
    return tensor.sizes[1] >= MANY_CHANNELS and tensor.strides[1] == 1


cdef Tensor readable_by_planes(Tensor input):
    return row_major_as(input, input.typenum) if has_many_dense_channels(input) else input


cdef Tensor writable_by_planes(Tensor target):
    """The target, or a tensor to fill first and then assign to it."""
    if has_many_dense_channels(target) and not target.row_major:
        return new_empty(target.typenum, target.sizes)
    return target


cdef Tensor writable_by_pixels(Tensor target):
    """The same, channels-last and in the working type."""
    cdef int typenum = working_type(target.typenum)
    if target.typenum == typenum and is_channels_last(target, target.rank):
        return target
    return new_batch(typenum, target.sizes, True)


cdef int refuse_window(const Windows* windows) except -1:
    raise MemoryError(f"cannot allocate room to work with a kernel of {windows.taps} elements")


def fill_with_maxima(Tensor target not None, Tensor input not None, tuple kernel, tuple stride, tuple before,
                     tuple dilation):
    """The target is a new batch of a float type, in either format, and is not empty."""
    cdef Pool job
    cdef Tasks tasks
    job.channels, job.kind = target.sizes[1], MAXIMUM
    set_slides(&job.windows, kernel, stride, before, dilation)
    if has_many_dense_channels(target):
        pool_by_pixels(&job, target, input)
        return
    input = readable_by_planes(input)
    set_operands(&job.windows, target, input)
    if not plan_pooling_by_planes(&job, &tasks):
        refuse_window(&job.windows)
    run_tasks(&tasks, input)


def fill_with_means(Tensor target not None, Tensor input not None, tuple kernel, tuple stride, tuple before,
                    bint count_include_pad, divisor):
    """The same, but only channels-last."""
    cdef Pool job
    job.channels, job.kind = target.sizes[1], MEAN_WITH_PADDING if count_include_pad else MEAN_OF_INPUTS
    if divisor is not None:
        job.kind, job.divisor = MEAN_BY_DIVISOR, divisor
    set_slides(&job.windows, kernel, stride, before, (1,) * len(kernel))
    pool_by_pixels(&job, target, input)


cdef int pool_by_pixels(Pool* job, Tensor target, Tensor input) except -1:
    cdef Tasks tasks
    cdef Tensor result = writable_by_pixels(target)
    input = dense_batch(input, result.typenum, True)
    set_operands(&job.windows, result, input)
    plan_pooling_by_pixels(job, &tasks)
    run_tasks(&tasks, input)
    return 0 if result is target else assign_tensor(target, result)
