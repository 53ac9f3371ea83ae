"""`softmax` and `log_softmax`."""

from cpython.object cimport PyObject

from tinytensor._core.base cimport TensorBase, data_of, new_empty, twin
from tinytensor._core.dtype cimport read_dtype
from tinytensor._core.shape cimport wrap_dim_or_scalar
from tinytensor._engine.arguments cimport read_dim
from tinytensor._engine.checks cimport refuse_dtype
from tinytensor._engine.outputs cimport deliver_same_dtype
from tinytensor._engine.transfer cimport hold, let_go, row_major_as
from tinytensor._kernels.elements cimport is_float_code, item_size
from tinytensor._kernels.lanes cimport plain_code
from tinytensor._kernels.pool cimport LARGE_BYTES
from tinytensor._kernels.softmax cimport Softmax, run_softmax
from tinytensor._ops.dims cimport transposed


cdef TensorBase normalised(TensorBase input, Py_ssize_t dim, object dtype, bint logarithm, object out, str op):
    cdef TensorBase tensor = twin(input)
    cdef int code = read_dtype(dtype, tensor.code), at = wrap_dim_or_scalar(dim, tensor.rank, op)
    cdef int last = tensor.rank - 1 if tensor.rank else 0
    cdef Softmax job
    if not is_float_code(code):
        refuse_dtype(NotImplementedError, code, op)
    if code != tensor.code and code != plain_code(code):
        tensor = row_major_as(tensor, code)
    tensor = row_major_as(tensor if at == last else transposed(tensor, at, last, op), plain_code(code))
    cdef TensorBase result = new_empty(tensor.code, tensor.rank, tensor.sizes)
    if tensor.count:
        job.target, job.source, job.code, job.logarithm = data_of(result), data_of(tensor), tensor.code, logarithm
        job.length = tensor.sizes[last] if tensor.rank else 1
        job.rows = tensor.count // job.length
        if tensor.count * item_size(tensor.code) < LARGE_BYTES // 4:
            run_softmax(&job, False)
        else:
            hold(<PyObject*>tensor.storage)
            with nogil:
                run_softmax(&job, True)
            let_go(<PyObject*>tensor.storage)
    return deliver_same_dtype(row_major_as(result if at == last else transposed(result, at, last, op), code), out, op)


def softmax(TensorBase input not None, dim=None, dtype=None, *, out=None, axis=None):
    """The exponentials of the elements, scaled to add up to 1 along `dim`.

    >>> tt.softmax(tt.tensor([1., 1., -tt.inf]), dim=0)
    tensor([0.5000, 0.5000, 0.0000])
    """
    return normalised(input, read_dim(dim, axis, None, "softmax"), dtype, False, out, "softmax")


def log_softmax(TensorBase input not None, dim=None, dtype=None, *, out=None, axis=None):
    """The logarithm of `softmax`, computed without its rounding.

    >>> tt.log_softmax(tt.tensor([1000., 1000.]), dim=0)
    tensor([-0.6931, -0.6931])
    """
    return normalised(input, read_dim(dim, axis, None, "log_softmax"), dtype, True, out, "log_softmax")
