"""`softmax` and `log_softmax`."""

from tinytensor._core.annotations cimport DType, Int
from tinytensor._core.dtype cimport read_dtype
from tinytensor._core.shape cimport wrap_dim_or_scalar
from tinytensor._core.tensor cimport Tensor, data_of, new_empty
from tinytensor._engine.checks cimport refuse_dtype
from tinytensor._engine.copy cimport row_major_as
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport is_float_type
from tinytensor._kernels.nn.softmax cimport Softmax, plan_softmax
from tinytensor._kernels.parallel.pool cimport Tasks
from tinytensor._ops.views.dims cimport transposed

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

_, _, operation = decorators(shape=shapes.same_sizes())


cdef enum:
    NARROW = 8  # fewer columns would leave the vectors mostly empty


cdef Tensor normalised(Tensor tensor, Py_ssize_t dim, object dtype, bint logarithm):
    cdef int i, typenum = read_dtype(dtype, tensor.typenum), at = wrap_dim_or_scalar(dim, tensor.rank)
    cdef Softmax job
    cdef Tasks tasks
    if not is_float_type(typenum):
        refuse_dtype(NotImplementedError, typenum)
    if tensor.count == 0:
        return new_empty(typenum, tensor.sizes)
    job.length, job.inner = tensor.sizes[at] if tensor.rank else 1, 1
    for i in range(at + 1, tensor.rank):
        job.inner *= tensor.sizes[i]
    if 1 < job.inner < NARROW and job.length > 1:
        tensor = normalised(transposed(tensor, at, -1), -1, dtype, logarithm)
        return row_major_as(transposed(tensor, at, -1), typenum)
    tensor = row_major_as(tensor, typenum)
    cdef Tensor result = new_empty(typenum, tensor.sizes)
    job.target, job.source, job.typenum, job.logarithm = data_of(result), data_of(tensor), typenum, logarithm
    job.outer = tensor.count // job.length // job.inner
    plan_softmax(&job, &tasks)
    run_tasks(&tasks, tensor)
    return result


@operation(out="same dtype", aliases=["special.softmax"], aten=["softmax", "_softmax"])
def softmax(input: Tensor, dim: Int, dtype: DType | None = None) -> Tensor:
    """The exponentials of the elements, scaled to add up to 1 along `dim`.

    >>> tt.softmax(tt.tensor([1., 1., -tt.inf]), dim=0)
    tensor([0.5000, 0.5000, 0.0000])
    """
    return normalised(input, dim, dtype, False)


@operation(out="same dtype", aliases=["special.log_softmax"], aten=["log_softmax", "_log_softmax"])
def log_softmax(input: Tensor, dim: Int, dtype: DType | None = None) -> Tensor:
    """The logarithm of `softmax`, computed without its rounding.

    >>> tt.log_softmax(tt.tensor([1000., 1000.]), dim=0)
    tensor([-0.6931, -0.6931])
    """
    return normalised(input, dim, dtype, True)
