"""Check a convolution, choose its kernel, and bring the operands to the forms that it reads.

The choice follows from shapes, strides, dtypes and whether the weight is frozen; never from the number of threads.
"""

from tinytensor._core.dtype cimport dtype_of
from tinytensor._core.shape cimport as_tuple, sizes_of
from tinytensor._core.tensor cimport Tensor, data_of, data_or_null, new_vector, read_layout, thawed, view_with
from tinytensor._engine.arguments cimport read_ints
from tinytensor._engine.checks cimport check_same_dtype
from tinytensor._engine.copy cimport assign_tensor, copy_tensor, row_major_as
from tinytensor._engine.filters cimport PackedFilters
from tinytensor._engine.formats cimport (
    dense_batch, is_channels_last, lay_channels_last, new_batch, prefers_channels_last,
)
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport (
    BOOL, FLOAT32, UINT8, add_overflows, divide_up, is_float_type, item_size, multiply_overflows, working_type,
)
from tinytensor._kernels.nn.convolution cimport Convolution, plan_convolution, plan_finishing
from tinytensor._kernels.nn.depthwise cimport FEW_OUTPUTS, is_small, plan_depthwise_by_pixels, plan_depthwise_by_planes
from tinytensor._kernels.nn.image_codes cimport Coding, Extremes, Grid, choose_grids, plan_coding, plan_measuring
from tinytensor._kernels.nn.patches cimport Patches, is_pointwise, plan_patches
from tinytensor._kernels.nn.windows cimport Slide, count_pixels, volume_inputs, volume_outputs
from tinytensor._kernels.nn.winograd cimport Winograd, count_tiles, plan_winograd
from tinytensor._kernels.packed.layout cimport is_quantized, padded_depth
from tinytensor._kernels.packed.microkernels cimport zero_code
from tinytensor._kernels.packed.product cimport BLOCK_COLUMNS
from tinytensor._kernels.parallel.pool cimport Tasks
from tinytensor._ops.nn.spatial.windows cimport (
    MANY_CHANNELS, readable_by_planes, refuse_window, set_operands, set_slides, writable_by_pixels, writable_by_planes,
)

import tinytensor as tt


cdef enum:
    NARROW_TILE = BLOCK_COLUMNS // 2
    WINOGRAD_INPUTS = 16  # fewer channels, or fewer tiles, do not repay the transforms
    WINOGRAD_TILES = 6
    MANY_PIXELS = 512  # of an image
    FEW_FRAMES = 8
    MANY_WEIGHTS = 4096
    LONG_SUM = 256
    PACKING_PIXELS = 128  # that repay packing the filters for one call


cpdef check_operands(Tensor input, Tensor weight, Tensor bias, int rank, Py_ssize_t groups, bint transposed):
    if problem := problem_with_shapes(input, weight, bias, rank, groups, transposed):
        raise RuntimeError(
            f"for an input of shape {as_tuple(input.sizes)} and a weight of {as_tuple(weight.sizes)}: {problem}"
        )
    check_same_dtype(input, weight, "weight")
    check_same_dtype(input, bias, "bias")
    if input.typenum == BOOL:
        raise NotImplementedError("not defined for bool; cast the tensors first")


cdef str problem_with_shapes(Tensor input, Tensor weight, Tensor bias, int rank, Py_ssize_t groups, bint transposed):
    if input.rank - rank not in (1, 2) or weight.rank != rank + 2:
        return f"expected {rank + 1} or {rank + 2} dims, and {rank + 2}"
    if groups <= 0 or weight.sizes[0] % groups:
        return f"the weight's first dim cannot be divided into {groups} groups"
    first, second = weight.sizes[0], <object>weight.sizes[1] * groups  # as objects, which cannot overflow
    inputs, outputs = (first, second) if transposed else (second, first)
    if input.sizes[input.rank - rank - 1] != inputs:
        return f"expected {inputs} channels"
    if weight.count == 0 and (weight.sizes[0] == 0 or 0 in as_tuple(weight.sizes[2:])):
        return "the weight is empty"
    if input.count == 0 and 0 not in as_tuple(input.sizes[: input.rank - rank]):
        return "only the batch or the channels may be empty"
    if bias is not None and (bias.rank != 1 or bias.sizes[0] != outputs):
        return f"a bias of shape {as_tuple(bias.sizes)} does not have one element for each output channel"
    return None


def empty_result(Tensor input not None, Tensor weight not None, tuple sizes):
    cdef Layout shape
    shape.rank = read_ints(sizes, shape.sizes, "size")
    return new_result(input, weight, &shape)


cdef Tensor new_result(Tensor input, Tensor weight, Layout* shape):
    """Either operand can ask for channels-last, but for the input of a 1-D convolution."""
    cdef bint channels_last = prefers_channels_last(weight) or (input.rank > 3 and prefers_channels_last(input))
    return new_batch(input.typenum, sizes_of(shape), channels_last)


def convolve(Tensor input not None, Tensor weight not None, Tensor bias, tuple stride, tuple before, tuple after,
             tuple dilation, Py_ssize_t groups):
    """A real batch, with operands that have been checked."""
    cdef Layout shape
    find_sizes(&shape, input, weight, stride, before, after, dilation)
    cdef Tensor result = new_result(input, weight, &shape)
    convolve_into(result, input, weight, bias, stride, before, dilation, groups)
    return result


cdef int find_sizes(Layout* result, Tensor input, Tensor weight, tuple stride, tuple before, tuple after,
                    tuple dilation) except -1:
    cdef Py_ssize_t i, padded = 0, reach = 0, jump
    result.rank, result.sizes[0], result.sizes[1] = input.rank, input.sizes[0], weight.sizes[0] if input.sizes[1] else 0
    for i in range(input.rank - 2):
        jump = stride[i]
        if (add_overflows(input.sizes[2 + i], before[i] + after[i], &padded)
                or multiply_overflows(dilation[i], weight.sizes[2 + i] - 1, &reach)
                or padded - reach < (1 if input.count else 1 - jump)):
            raise RuntimeError(f"a kernel of size {as_tuple(weight.sizes[2:])}, dilated by {dilation}, does not fit "
                               f"the padded size {as_tuple(input.sizes[2:])}")
        result.sizes[2 + i] = (padded - reach - 1) // jump + 1 if padded > reach else 0
    return 0


cpdef void convolve_into(Tensor target, Tensor input, Tensor weight, Tensor bias, tuple stride, tuple before,
                         tuple dilation, Py_ssize_t groups):
    """Fill a new batch, or a view of one. Any operand may be frozen."""
    if target.count == 0:
        return
    if not (target.row_major or is_channels_last(target, target.rank)):
        result = new_batch(target.typenum, target.sizes, target.strides[1] == 1)
        convolve_into(result, input, weight, bias, stride, before, dilation, groups)
        assign_tensor(target, result)
    else:
        convolve_densely(target, input, weight, bias, stride, before, dilation, groups, NULL)


cdef void convolve_densely(Tensor target, Tensor input, Tensor weight, Tensor bias, tuple stride, tuple before,
                           tuple dilation, Py_ssize_t groups, Finish* finish):
    cdef Convolution job
    cdef Tasks tasks
    job.finish = finish
    input, bias = thawed(input), thawed(bias)
    if bias is not None:
        bias = row_major_as(bias, working_type(target.typenum))
    job.groups, job.inputs, job.outputs = groups, input.sizes[1] // groups, target.sizes[1] // groups
    set_slides(&job.windows, as_tuple(weight.sizes[2:]), stride, before, dilation)
    if job.windows.taps == 1:
        input = pixels_read(&job, input)
    set_operands(&job.windows, target, input)
    cdef PackedFilters filters = packed_form(&job, target, weight)
    if filters is not None and is_quantized(filters.matrix.packed.typenum):
        if by_codes(&job, target, input, filters, bias):
            return
        filters = None
    if filters is None:
        weight = thawed(weight)
    if overwrites_addend(&job) and (filters is None or suits_winograd(&job)):
        addend = copy_tensor(target, FLOAT32, False)
        finish.addend = data_of(addend)
    if suits_winograd(&job) and by_winograd(&job, target, input, weight, filters, bias):
        return
    if filters is None and suits_packing(&job, target, weight):
        filters = PackedFilters(weight)
    if filters is not None:
        by_patches(&job, target, input, filters, bias)
    elif suits_depthwise_by_pixels(&job, target):
        depthwise_by_pixels(&job, target, input, weight, bias)
    else:
        if groups == 1 and is_pointwise(&job.windows):
            as_product(target, input, weight, bias)
        elif groups == 1 and is_short_signal(&job, target):
            by_frames(&job.windows.dims[2], target, input, weight, bias)
        else:
            by_planes(&job, target, input, weight, bias)
        if finish:
            set_operands(&job.windows, target, input)
            plan_finishing(&job, &tasks)
            run_tasks(&tasks, None)


cdef inline bint overwrites_addend(const Convolution* job) noexcept:
    """Then each result must be written once, and at the end."""
    return job.finish and job.finish.addend == job.windows.target.data


cdef bint is_quicker_channels_last(Tensor weight, Py_ssize_t groups) except -1:
    """Whether a method with vectors along the channels will take it."""
    if groups > 1:
        return weight.sizes[0] == groups >= MANY_CHANNELS and weight.sizes[1] == 1
    return 2 * weight.sizes[0] >= NARROW_TILE or weight.count == weight.sizes[0] * weight.sizes[1]


cdef Tensor pixels_read(Convolution* job, Tensor input):
    """A single tap with a stride is one without, on a view of the input."""
    cdef Layout layout
    cdef Slide* slide
    cdef int dim
    read_layout(input, &layout)
    for dim in range(2, input.rank):
        slide = &job.windows.dims[dim + 3 - input.rank]
        if slide.padding == 0:
            layout.sizes[dim] = divide_up(input.sizes[dim], slide.stride)
            layout.strides[dim] *= slide.stride if layout.sizes[dim] > 1 else 1
            slide.stride = 1
    return view_with(input, &layout)


cdef int set_tensors(Convolution* job, Tensor target, Tensor input, Tensor weight, Tensor bias) except -1:
    """The last step before running: the pointers hold only until the GIL is released."""
    job.weights, job.biases = data_or_null(weight), data_or_null(bias)
    return set_operands(&job.windows, target, input)


# With vectors along the output channels

cdef bint fills_vectors(const Convolution* job) noexcept:
    """Whether the microkernels for packed weights can run it, and would not be a third idle.

    Half idle is still quicker than transposing a channels-last batch there and back.
    """
    if job.groups > 1 or job.windows.working_type != FLOAT32:
        return False
    if job.windows.target.column_step == item_size(job.windows.typenum):
        return 2 * job.outputs >= NARROW_TILE
    return 3 * job.outputs > 2 * divide_up(job.outputs, NARROW_TILE) * NARROW_TILE


cdef bint suits_winograd(const Convolution* job) noexcept:
    cdef int i
    for i in range(1, 3):
        if job.windows.dims[i].kernel != 3 or job.windows.dims[i].stride > 1 or job.windows.dims[i].dilation > 1:
            return False
    cdef const Slide* deep = &job.windows.dims[0]
    return (deep.kernel == deep.size == deep.outputs == 1 and deep.padding == 0 and fills_vectors(job)
            and job.inputs >= WINOGRAD_INPUTS and count_tiles(job) >= WINOGRAD_TILES)


cdef bint suits_packing(const Convolution* job, Tensor target, Tensor weight) noexcept:
    """For this call alone. Channels-last filters would have to be rearranged anyway."""
    if not fills_vectors(job) or target.strides[1] != 1 or is_pointwise(&job.windows):
        return False
    return weight.strides[1] == 1 or count_pixels(&job.windows) >= PACKING_PIXELS


cdef inline bint is_better_by_planes(const Convolution* job) noexcept:
    """Transposing a large result costs too much, if each element is a short sum or the input needs no patches."""
    return (volume_outputs(&job.windows) >= MANY_PIXELS
            and (job.windows.taps == 1 or job.inputs * job.windows.taps < LONG_SUM))


cdef PackedFilters packed_form(const Convolution* job, Tensor target, Tensor weight):
    """None unless the weight is frozen, and is quantized or better packed."""
    if not weight.storage.is_frozen or job.groups > 1:
        return None
    cdef bint wanted
    if suits_winograd(job):
        wanted = weight.typenum == FLOAT32
    else:
        wanted = fills_vectors(job) and not (target.row_major and is_better_by_planes(job))
    return weight.storage.owner.filters_at(dtype_of(weight.typenum), weight.offset, as_tuple(weight.sizes),
                                           as_tuple(weight.strides), wanted)


cdef bint by_winograd(const Convolution* convolution, Tensor target, Tensor input, Tensor weight, PackedFilters filters,
                      Tensor bias) except -1:
    """False if some result is not finite. The transforms can turn an infinity into a NaN, so it must be redone."""
    cdef Winograd job
    cdef Tasks tasks
    job.convolution, job.packed = convolution[0], NULL
    if filters is not None:
        job.packed, weight = &filters.matrix.packed, None
    else:
        job.weights_channels_last = weight.strides[1] == 1
        weight = dense_batch(weight, weight.typenum, job.weights_channels_last)
    input = dense_batch(input, FLOAT32, True)
    set_tensors(&job.convolution, target, input, weight, bias)
    plan_winograd(&job, &tasks)
    run_tasks(&tasks, input, weight, bias)
    return not job.overflowed


cdef bint by_patches(const Convolution* convolution, Tensor target, Tensor input, PackedFilters filters,
                     Tensor bias) except -1:
    input = dense_batch(input, FLOAT32, input.strides[1] == 1 or not is_pointwise(&convolution.windows))
    return run_patches(convolution, target, input, filters, NULL, bias)


cdef bint run_patches(const Convolution* convolution, Tensor target, Tensor input, PackedFilters filters,
                      const Grid* grids, Tensor bias) except -1:
    cdef Patches job
    cdef Tasks tasks
    job.convolution, job.filters, job.grids = convolution[0], &filters.matrix.packed, grids
    job.codes_blocks, job.has_no_codes = is_quantized(job.filters.typenum) and grids == NULL, False
    set_tensors(&job.convolution, target, input, None, bias)
    plan_patches(&job, &tasks)
    run_tasks(&tasks, input, bias)
    return not job.has_no_codes


cdef bint by_codes(const Convolution* convolution, Tensor target, Tensor input, PackedFilters filters,
                   Tensor bias) except -1:
    """False if the input has no codes, as when it holds a NaN or an infinity."""
    cdef Coding job
    cdef Tasks tasks
    cdef Layout layout
    job.batch, job.channels, job.pixels = input.sizes[0], input.sizes[1], volume_inputs(&convolution.windows)
    if (is_pointwise(&convolution.windows) and input.strides[1] == 1 and job.pixels >= MANY_PIXELS
            and not overwrites_addend(convolution)):
        return by_patches(convolution, target, input, filters, bias)  # which reads a large image only once
    job.channels_last = input.strides[1] == 1 or job.channels % 4
    job.zero_code = zero_code(&filters.matrix.packed)
    input = dense_batch(input, FLOAT32, job.channels_last)
    plan_measuring(&job, &tasks)
    cdef Tensor extremes = new_vector(UINT8, tasks.count * sizeof(Extremes))
    cdef Tensor grids = new_vector(UINT8, job.batch * sizeof(Grid))
    cdef Tensor codes = new_vector(UINT8, input.count + padded_depth(&filters.matrix.packed))
    job.extremes, job.grids, job.target = <Extremes*>data_of(extremes), <Grid*>data_of(grids), data_of(codes)
    job.source = <const float*>data_of(input)
    run_tasks(&tasks, input)
    if not choose_grids(&job):
        return False
    job.source = <const float*>data_of(input)
    plan_coding(&job, &tasks)
    run_tasks(&tasks, input)
    lay_channels_last(&layout, &input.sizes[0], input.rank, input.rank)
    return run_patches(convolution, target, view_with(codes, &layout), filters, job.grids, bias)


# With the weights as they are

cdef int as_product(Tensor target, Tensor input, Tensor weight, Tensor bias) except -1:
    """A pointwise convolution."""
    if bias is not None:
        bias = row_major_as(bias, target.typenum)
    if is_channels_last(target, target.rank):
        pixels, sums = input.movedim(1, -1).flatten(0, -2), target.movedim(1, -1).flatten(0, -2)
        tt.nn.functional.linear(pixels, weight.flatten(1), bias, out=sums)
        return 0
    matrix, columns = weight.flatten(1).expand(input.sizes[0], -1, -1), input.flatten(2)
    if bias is None:
        tt.bmm(matrix, columns, out=target.flatten(2))
    else:
        tt.baddbmm(bias.unsqueeze(1), matrix, columns, out=target.flatten(2))
    return 0


cdef bint is_short_signal(const Convolution* job, Tensor target) noexcept:
    """Its few outputs would leave most lanes of a vector along it idle, as those of a streaming model do."""
    cdef const Slide* slide = &job.windows.dims[2]
    return (target.rank == 3 and target.typenum == FLOAT32 and slide.outputs <= FEW_FRAMES and slide.dilation == 1
            and 0 <= slide.padding < slide.kernel and job.outputs * job.inputs * slide.kernel >= MANY_WEIGHTS)


cdef int by_frames(const Slide* slide, Tensor target, Tensor input, Tensor weight, Tensor bias) except -1:
    """A row for each output, times the filters."""
    after = (slide.outputs - 1) * slide.stride + slide.kernel - slide.padding - slide.size
    if slide.padding or after:
        input = tt.constant_pad_nd(input, (slide.padding, after))
    frames = input.unfold(2, slide.kernel, slide.stride).transpose(1, 2).flatten(2)
    return assign_tensor(target, tt.nn.functional.linear(frames, weight.flatten(1), bias).mT)


cdef bint suits_depthwise_by_pixels(const Convolution* job, Tensor target) except -1:
    if not (job.inputs == job.outputs == 1 and job.groups >= MANY_CHANNELS and is_float_type(target.typenum)):
        return False
    return is_channels_last(target, target.rank) or (is_small(&job.windows) and target.row_major)


cdef int depthwise_by_pixels(Convolution* job, Tensor target, Tensor input, Tensor weight, Tensor bias) except -1:
    cdef Tasks tasks
    cdef Tensor result = target
    if is_small(&job.windows):
        input = dense_batch(input, input.typenum, input.strides[1] == 1)
    else:
        result = writable_by_pixels(target)
        input = dense_batch(input, result.typenum, True)
    weight = row_major_as(weight, result.typenum)
    set_tensors(job, result, input, weight, bias)
    plan_depthwise_by_pixels(job, &tasks)
    run_tasks(&tasks, input, weight, bias)
    return 0 if result is target else assign_tensor(target, result)


cdef int by_planes(Convolution* job, Tensor target, Tensor input, Tensor weight, Tensor bias) except -1:
    cdef Tasks tasks
    cdef Tensor result = writable_by_planes(target)
    input, weight = readable_by_planes(input), row_major_as(weight, weight.typenum)
    set_tensors(job, result, input, weight, bias)
    if not (plan_depthwise_by_planes(job, &tasks) if job.outputs <= FEW_OUTPUTS else plan_convolution(job, &tasks)):
        refuse_window(&job.windows)
    run_tasks(&tasks, input, weight, bias)
    return 0 if result is target else assign_tensor(target, result)
