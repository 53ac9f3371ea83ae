"""The operators of `torch.ops.torchvision`."""

from libc.stdint cimport int32_t, int64_t

from tinytensor._core.annotations cimport Int
from tinytensor._core.tensor cimport Tensor, data_of, data_or_null, new_vector
from tinytensor._engine.checks cimport check_same_dtype, refuse_dtype
from tinytensor._engine.copy cimport row_major_as
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport FLOAT64, INT64, is_float_type, working_type
from tinytensor._kernels.libraries.boxes cimport Overlaps, Suppression, plan_overlaps, plan_suppression
from tinytensor._kernels.libraries.regions cimport (
    PS_ROI_ALIGN, PS_ROI_POOL, ROI_ALIGN, ROI_POOL, Points, Regions, plan_points, plan_regions,
)
from tinytensor._kernels.parallel.pool cimport Tasks

import tinytensor as tt
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.libraries.checks import check_shape

function = decorators(namespace="ops.torchvision", aten=[])[0]

cdef enum:
    MOST_SAMPLES = 1 << 12
    BLOCK = 1 << 20  # elements of a deformable convolution's patches that are made at a time


cdef int working_type_of(Tensor first, Tensor second, str name) except -1:
    check_same_dtype(first, second, name)
    if not is_float_type(first.typenum):
        refuse_dtype(NotImplementedError, first.typenum)
    return working_type(first.typenum)


@function()
def nms(dets: Tensor, scores: Tensor, iou_threshold: float) -> Tensor:
    """The indices of the boxes that no better one that is kept overlaps by more than the threshold, the best first."""
    cdef Tasks tasks
    check_shape("dets", dets, "boxes", 4)
    check_shape("scores", scores, dets.sizes[0])
    cdef Tensor kept = new_vector(INT64, scores.count)
    if not scores.count:
        return kept
    cdef int typenum = working_type_of(dets, scores, "scores")
    order = scores.argsort(descending=True, stable=True)
    dets = row_major_as(dets.index_select(0, order), typenum)
    cdef Suppression job = Suppression(data_of(dets), <int64_t*>data_of(kept), typenum, iou_threshold, kept.count, 0)
    plan_suppression(&job, &tasks)
    run_tasks(&tasks, dets)
    return order.index_select(0, kept[:job.kept_count])


cdef Tensor with_directions(Tensor boxes):
    angles = row_major_as(boxes[:, 4:], FLOAT64).deg2rad()
    return row_major_as(tt.cat([boxes[:, :4], angles.cos(), angles.sin()], 1), FLOAT64)


@function()
def box_iou_rotated(boxes1: Tensor, boxes2: Tensor) -> Tensor:
    """The intersection over the union of each pair. A box is its centre, width, height and angle in degrees."""
    cdef Tasks tasks
    check_shape("boxes1", boxes1, "boxes", 5)
    check_shape("boxes2", boxes2, "boxes", 5)
    working_type_of(boxes1, boxes2, "boxes2")
    cdef Tensor result = boxes1.new_empty(boxes1.sizes[0], boxes2.sizes[0], dtype=tt.float32)
    boxes1, boxes2 = with_directions(boxes1), with_directions(boxes2)
    cdef Overlaps job = Overlaps(<float*>data_of(result), <double*>data_of(boxes1), <double*>data_of(boxes2),
                                 boxes1.sizes[0], boxes2.sizes[0])
    plan_overlaps(&job, &tasks)
    run_tasks(&tasks, boxes1, boxes2)
    return result


cdef tuple pool(int kind, Tensor input, Tensor rois, double scale, height, width, Py_ssize_t samples, bint aligned):
    """The bins, and where each was read from."""
    cdef Regions job
    cdef Tasks tasks
    cdef int i, typenum = input.typenum
    cdef bint by_position = kind == PS_ROI_ALIGN or kind == PS_ROI_POOL
    check_shape("input", input, "batch", "channels", "height", "width")
    check_shape("rois", rois, "boxes", 5)
    job.typenum, job.count, job.channels = working_type_of(input, rois, "rois"), rois.sizes[0], input.sizes[1]
    if by_position:
        if height <= 0 or width <= 0 or job.channels % (height * width):
            raise RuntimeError(f"the channels must be a multiple of the {height} x {width} bins; got {job.channels}")
        job.channels //= height * width
    if samples > MOST_SAMPLES:
        raise RuntimeError(f"sampling_ratio must be at most {MOST_SAMPLES}; got {samples}")
    rois = row_major_as(rois, job.typenum)
    cdef Tensor result = rois.new_empty(job.count, job.channels, height, width)
    cdef Tensor places = None if kind == ROI_ALIGN else tt.empty_like(result, dtype=tt.int32)
    if result.count:
        if not by_position and job.channels >= 32 and result.count * 4 > input.count:  # enough to pay for a copy
            input = input.contiguous(memory_format=tt.channels_last)
        input = input.to(rois.dtype)
        job.kind, job.scale, job.samples, job.aligned, job.bad_index = kind, scale, samples, aligned, False
        job.bins[0], job.bins[1] = height, width
        for i in range(4):
            job.sizes[i], job.strides[i] = input.sizes[i], input.strides[i]
        job.target, job.places = data_of(result), <int32_t*>data_or_null(places)
        job.source, job.boxes = data_of(input), data_of(rois)
        plan_regions(&job, &tasks)
        run_tasks(&tasks, input, rois)
        if job.bad_index:
            raise RuntimeError(f"the first column of rois must be the index of one of the {job.sizes[0]} images")
        if by_position:
            places.copy_(tt.arange(job.sizes[1], device="cpu").view(-1, height, width))
    return row_major_as(result, typenum), places


@function()
def roi_align(input: Tensor, rois: Tensor, spatial_scale: float, pooled_height: Int, pooled_width: Int,
              sampling_ratio: Int, aligned: bool) -> Tensor:
    """The mean of bilinear samples in each bin of each box. A box is the index of its image, x1, y1, x2 and y2."""
    return pool(ROI_ALIGN, input, rois, spatial_scale, pooled_height, pooled_width, sampling_ratio, aligned)[0]


@function()
def roi_pool(input: Tensor, rois: Tensor, spatial_scale: float, pooled_height: Int,
             pooled_width: Int) -> tuple[Tensor, Tensor]:
    """The maximum of each bin, and its place in the image."""
    return pool(ROI_POOL, input, rois, spatial_scale, pooled_height, pooled_width, 0, False)


@function()
def ps_roi_align(input: Tensor, rois: Tensor, spatial_scale: float, pooled_height: Int, pooled_width: Int,
                 sampling_ratio: Int) -> tuple[Tensor, Tensor]:
    """`roi_align` with other channels for each bin, and which those are."""
    return pool(PS_ROI_ALIGN, input, rois, spatial_scale, pooled_height, pooled_width, sampling_ratio, True)


@function()
def ps_roi_pool(input: Tensor, rois: Tensor, spatial_scale: float, pooled_height: Int,
                pooled_width: Int) -> tuple[Tensor, Tensor]:
    """The mean of each bin, which has channels of its own, and which those are."""
    return pool(PS_ROI_POOL, input, rois, spatial_scale, pooled_height, pooled_width, 0, False)


cdef Tensor read_points(Tensor image, Tensor points):
    """From (height, width, channels) and (pixels, taps, groups, 3), both row-major, to (pixels, taps, channels)."""
    cdef Tasks tasks
    cdef Tensor result = image.new_empty(points.sizes[0], points.sizes[1], image.sizes[2])
    cdef Points job = Points(data_of(result), data_of(image), data_of(points), image.typenum, points.count // 3,
                             image.sizes[0], image.sizes[1], points.sizes[2], image.sizes[2] // points.sizes[2])
    plan_points(&job, &tasks)
    run_tasks(&tasks, image)
    return result


cdef Tensor tap_places(outputs, taps, stride, padding, dilation):
    return tt.arange(outputs, device="cpu")[:, None] * stride - padding + tt.arange(taps, device="cpu") * dilation


@function()
def deform_conv2d(input: Tensor, weight: Tensor, offset: Tensor, mask: Tensor, bias: Tensor, stride_h: int,
                  stride_w: int, pad_h: int, pad_w: int, dilation_h: int, dilation_w: int, groups: int,
                  offset_groups: int, use_mask: bool) -> Tensor:
    """A convolution in which each tap of each output pixel is moved by its `offset`, and multiplied by its `mask`."""
    cdef Tensor points
    check_shape("input", input, "batch", "channels", "height", "width")
    check_shape("weight", weight, "outputs", "channels of a group", "height", "width")
    (batch, channels, height, width), (outputs, depth, tall, wide) = input.shape, weight.shape
    if min(stride_h, stride_w, dilation_h, dilation_w, groups, offset_groups, tall, wide) < 1 or min(pad_h, pad_w) < 0:
        raise RuntimeError("strides, dilations, groups and filter sizes must be positive, and no padding negative")
    if depth * groups != channels or outputs % groups or channels % offset_groups:
        raise RuntimeError(f"a weight of shape {tuple(weight.shape)}, {groups} groups and {offset_groups} groups of "
                           f"offsets do not suit an input of {channels} channels")
    rows = (height + 2 * pad_h - dilation_h * (tall - 1) - 1) // stride_h + 1
    columns = (width + 2 * pad_w - dilation_w * (wide - 1) - 1) // stride_w + 1
    if min(rows, columns) < 1:
        raise RuntimeError(f"the output would have the size {rows} x {columns}")
    check_shape("offset", offset, batch, offset_groups * tall * wide * 2, rows, columns)
    check_shape("bias", bias, outputs)
    if use_mask:
        check_shape("mask", mask, batch, offset_groups * tall * wide, rows, columns)
        check_same_dtype(input, mask, "mask")
    check_same_dtype(input, offset, "offset")
    cdef int typenum = working_type_of(input, weight, "weight")
    weight = row_major_as(weight.permute(0, 2, 3, 1), typenum).view(groups, outputs // groups, tall * wide * depth)
    result = weight.new_empty(batch, groups, outputs // groups, rows * columns)
    if result.numel():
        points = weight.new_ones(rows, columns, tall, wide, offset_groups, 3)
        by_group, by_pixel = points.permute(4, 2, 3, 5, 0, 1), points.flatten(2, 3).flatten(0, 1)
        ys = row_major_as(tap_places(rows, tall, stride_h, pad_h, dilation_h), typenum).T[:, None, :, None]
        xs = row_major_as(tap_places(columns, wide, stride_w, pad_w, dilation_w), typenum).T[:, None]
        step = max(BLOCK // max(channels * tall * wide, 1), 256)
        for i in range(batch):
            image = row_major_as(input[i].permute(1, 2, 0), typenum)
            shifts = offset[i].unflatten(0, (offset_groups, tall, wide, 2))
            by_group[:, :, :, 0], by_group[:, :, :, 1] = ys + shifts[:, :, :, 0], xs + shifts[:, :, :, 1]
            if use_mask:
                by_group[:, :, :, 2] = mask[i].unflatten(0, (offset_groups, tall, wide))
            for first in range(0, rows * columns, step):
                patches = read_points(image, by_pixel[first:first + step]).unflatten(2, (groups, depth))
                result[i, :, :, first:first + step] = weight @ patches.permute(2, 0, 1, 3).flatten(2).mT
    return row_major_as(result.view(batch, outputs, rows, columns).add_(bias[:, None, None]), input.typenum)
