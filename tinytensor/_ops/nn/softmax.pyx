"""`softmax` and `log_softmax`."""

from cpython.object cimport PyObject

from tinytensor._core.annotations cimport DType, Int
from tinytensor._core.dtype cimport read_dtype
from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.shape cimport wrap_dim_or_scalar
from tinytensor._core.tensor cimport Tensor, data_of, new_empty
from tinytensor._engine.checks cimport refuse_dtype
from tinytensor._engine.copy cimport row_major_as
from tinytensor._engine.elementwise cimport Ufunc
from tinytensor._kernels.elements cimport is_float_type, item_size
from tinytensor._kernels.nn.softmax cimport Softmax, run_softmax
from tinytensor._kernels.parallel.axis cimport plain_type
from tinytensor._ops.pointwise.functions cimport UFUNCS
from tinytensor._ops.views.dims cimport transposed

from tinytensor._engine.declaring import operation


cdef enum:
    EXP_COST = 4  # how many times longer than a copy it takes, at the least


cdef Tensor normalised(Tensor tensor, Py_ssize_t dim, object dtype, bint logarithm):
    cdef int typenum = read_dtype(dtype, tensor.typenum), at = wrap_dim_or_scalar(dim, tensor.rank)
    cdef int last = tensor.rank - 1 if tensor.rank else 0
    cdef Softmax job
    cdef Section section
    if not is_float_type(typenum):
        refuse_dtype(NotImplementedError, typenum)
    if typenum != tensor.typenum and typenum != plain_type(typenum):
        tensor = row_major_as(tensor, typenum)
    tensor = row_major_as(tensor if at == last else transposed(tensor, at, last), plain_type(typenum))
    cdef Tensor result = new_empty(tensor.typenum, tensor.sizes)
    if tensor.count:
        job.target, job.source, job.typenum, job.logarithm = data_of(result), data_of(tensor), tensor.typenum, logarithm
        job.length = tensor.sizes[last] if tensor.rank else 1
        job.exp = (<Ufunc>UFUNCS["exp"]).loops[tensor.typenum]
        job.rows = tensor.count // job.length
        run_softmax(&job, release_gil(&section, EXP_COST * tensor.count * item_size(tensor.typenum),
                                      <PyObject*>tensor.storage))
        retake_gil(&section)
    return row_major_as(result if at == last else transposed(result, at, last), typenum)


@operation(out="same dtype")
def softmax(input: Tensor, dim: Int, dtype: DType | None = None) -> Tensor:
    """The exponentials of the elements, scaled to add up to 1 along `dim`.

    >>> tt.softmax(tt.tensor([1., 1., -tt.inf]), dim=0)
    tensor([0.5000, 0.5000, 0.0000])
    """
    return normalised(input, dim, dtype, False)


@operation(out="same dtype")
def log_softmax(input: Tensor, dim: Int, dtype: DType | None = None) -> Tensor:
    """The logarithm of `softmax`, computed without its rounding.

    >>> tt.log_softmax(tt.tensor([1000., 1000.]), dim=0)
    tensor([-0.6931, -0.6931])
    """
    return normalised(input, dim, dtype, True)
