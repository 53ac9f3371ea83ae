"""`grid_sample`."""

import warnings

from tinytensor._core.annotations cimport Text, Truth
from tinytensor._core.shape cimport Layout, as_tuple, sizes_of
from tinytensor._core.tensor cimport Tensor, data_of, new_empty
from tinytensor._engine.checks cimport check_same_dtype, refuse_dtype
from tinytensor._engine.copy cimport row_major_as
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport is_float_type, working_type
from tinytensor._kernels.nn.sampling cimport (
    BORDER, CUBIC, LINEAR, NEAREST, REFLECTION, ZEROS, GridSample, plan_grid_sample,
)
from tinytensor._kernels.parallel.pool cimport Tasks

from tinytensor._dispatch.declaring import function
from tinytensor._ops.nn import shapes as meta

cdef dict MODES = {"bilinear": LINEAR, "nearest": NEAREST, "bicubic": CUBIC}
cdef dict OUTSIDES = {"zeros": ZEROS, "border": BORDER, "reflection": REFLECTION}


@function(namespace="nn.functional", aten=["grid_sampler", "grid_sampler_2d", "grid_sampler_3d"],
          shape=meta.always_batched)
def grid_sample(input: Tensor, grid: Tensor, mode: Text = "bilinear", padding_mode: Text = "zeros",
                align_corners: Truth | None = None) -> Tensor:
    """Read a batch of images or volumes at the points of `grid`, whose last dim is (x, y) or (x, y, z) from -1 to 1.

    `mode` is "bilinear", "nearest" or, for images, "bicubic". Outside there are "zeros", the "border" or a
    "reflection". With `align_corners`, -1 and 1 are the centres of the outermost pixels, and not their edges.

    >>> image, points = tt.tensor([[[[10., 20.]]]]), tt.tensor([[[[-1., 0.], [0.5, 0.]]]])
    >>> tt.nn.functional.grid_sample(image, points, align_corners=True)
    tensor([[[[10.0000, 17.5000]]]])
    """
    cdef GridSample job
    cdef Tasks tasks
    cdef Layout shape
    cdef int i, typenum = input.typenum
    if mode not in MODES or padding_mode not in OUTSIDES:
        raise ValueError(
            f"mode must be in {list(MODES)}, padding_mode in {list(OUTSIDES)}; got {mode!r}, {padding_mode!r}"
        )
    if align_corners is None:
        warnings.warn("align_corners is False by default; pass it to avoid this warning", stacklevel=1)
    job.mode, job.outside, job.align_corners = MODES[mode], OUTSIDES[padding_mode], bool(align_corners)
    job.rank, job.typenum = input.rank - 2, working_type(typenum)
    if (job.rank not in (2, 3) or grid.rank != input.rank or grid.sizes[0] != input.sizes[0]
            or grid.sizes[grid.rank - 1] != job.rank or 0 in as_tuple(input.sizes[2:])):
        raise RuntimeError("expected shapes (batch, channels, *sizes) and (batch, *points, 2 or 3), and no size of 0; "
                           f"got {as_tuple(input.sizes)} and {as_tuple(grid.sizes)}")
    if job.mode == CUBIC and job.rank == 3:
        raise RuntimeError("the mode 'bicubic' is only for images")
    check_same_dtype(input, grid, "grid")
    if not is_float_type(typenum):
        refuse_dtype(NotImplementedError, typenum)
    shape.rank, shape.sizes[0], shape.sizes[1] = input.rank, input.sizes[0], input.sizes[1]
    for i in range(job.rank):
        shape.sizes[2 + i], job.sizes[i] = grid.sizes[1 + i], input.sizes[input.rank - 1 - i]
    cdef Tensor result = new_empty(job.typenum, sizes_of(&shape))
    if result.count:
        job.batch, job.channels, job.shared = input.sizes[0], input.sizes[1], input.strides[0] == 0
        if job.shared:
            input = input.narrow(0, 0, 1)
        input, grid = row_major_as(input, job.typenum), row_major_as(grid, job.typenum)
        job.target, job.source, job.grid = data_of(result), data_of(input), data_of(grid)
        job.points = result.count // job.batch // job.channels
        plan_grid_sample(&job, &tasks)
        run_tasks(&tasks, input, grid)
    return row_major_as(result, typenum)
