"""Choose the kernel for a convolution, and bring the operands to the forms that it reads.

The choice follows from shapes, strides and dtypes, and never from the number of threads.
"""

from tinytensor._core.shape cimport as_tuple
from tinytensor._core.tensor cimport Tensor, data_or_null
from tinytensor._engine.copy cimport assign_tensor, row_major_as
from tinytensor._engine.formats cimport dense_batch, is_channels_last
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport is_float_type, working_type
from tinytensor._kernels.nn.convolution cimport Convolution, plan_convolution
from tinytensor._kernels.nn.depthwise cimport FEW_OUTPUTS, is_small, plan_depthwise_by_pixels, plan_depthwise_by_planes
from tinytensor._kernels.parallel.pool cimport Tasks
from tinytensor._ops.nn.spatial.windows cimport (
    MANY_CHANNELS, readable_by_planes, refuse_window, set_operands, set_slides, writable_by_pixels, writable_by_planes,
)


def convolve_into(Tensor target not None, Tensor input not None, Tensor weight not None, Tensor bias, tuple stride,
                  tuple before, tuple dilation, Py_ssize_t groups):
    """Fill a new batch, or a view of one. The caller has checked the shapes and dtypes."""
    cdef Convolution job
    cdef Tensor result
    if target.count == 0:
        return
    if bias is not None:
        bias = row_major_as(bias, working_type(target.typenum))
    job.groups, job.inputs, job.outputs = groups, input.sizes[1] // groups, target.sizes[1] // groups
    set_slides(&job.windows, as_tuple(weight.sizes[2:]), stride, before, dilation)
    set_operands(&job.windows, target, input)
    if suits_depthwise_by_pixels(&job, target, input):
        result = depthwise_by_pixels(&job, target, input, weight, bias)
    else:
        result = by_planes(&job, target, input, weight, bias)
    if result is not target:
        assign_tensor(target, result)


cdef bint suits_depthwise_by_pixels(const Convolution* job, Tensor target, Tensor input) except -1:
    if not (job.inputs == job.outputs == 1 and job.groups >= MANY_CHANNELS and is_float_type(target.typenum)):
        return False
    return is_channels_last(target, target.rank) or (is_small(&job.windows) and target.row_major)


cdef Tensor depthwise_by_pixels(Convolution* job, Tensor target, Tensor input, Tensor weight, Tensor bias):
    cdef Tasks tasks
    if is_small(&job.windows):
        input = dense_batch(input, input.typenum, input.strides[1] == 1)
    else:
        target = writable_by_pixels(target)
        input = dense_batch(input, target.typenum, True)
    weight = row_major_as(weight, target.typenum)
    set_tensors(job, target, input, weight, bias)
    plan_depthwise_by_pixels(job, &tasks)
    run_tasks(&tasks, input, weight, bias)
    return target


cdef Tensor by_planes(Convolution* job, Tensor target, Tensor input, Tensor weight, Tensor bias):
    cdef Tasks tasks
    target, input, weight = writable_by_planes(target), readable_by_planes(input), row_major_as(weight, weight.typenum)
    set_tensors(job, target, input, weight, bias)
    if not (plan_depthwise_by_planes(job, &tasks) if job.outputs <= FEW_OUTPUTS else plan_convolution(job, &tasks)):
        refuse_window(&job.windows)
    run_tasks(&tasks, input, weight, bias)
    return target


cdef int set_tensors(Convolution* job, Tensor target, Tensor input, Tensor weight, Tensor bias) except -1:
    """The last step before running: the pointers hold only until the GIL is released."""
    job.weights, job.biases = data_or_null(weight), data_or_null(bias)
    return set_operands(&job.windows, target, input)
