"""For the functions that are written in Python: the engine's own checks, and calls of NumPy."""

from libc.limits cimport INT_MAX

from tinytensor._core.allocator cimport drop_cache
from tinytensor._core.base cimport TensorBase, is_tensor
from tinytensor._core.shape cimport wrap_dim
from tinytensor._core.stack cimport call_with_large_stack
from tinytensor._engine cimport arguments, checks
from tinytensor._engine.outputs cimport deliver_same_dtype
from tinytensor._interop.arrays cimport as_operand

from tinytensor._core.forks import fork_guard
from tinytensor._ops.feed import feed


cdef enum:
    LARGE_OPERAND = 4096  # elements; OpenBLAS works on fewer in one thread, with little stack


class LinAlgError(RuntimeError):
    """A matrix is singular or not positive definite, or a method did not converge on it.

    >>> issubclass(tt.linalg.LinAlgError, RuntimeError)
    True
    """

    __module__ = "tinytensor.linalg"


cdef object numpy_view(TensorBase tensor, str op):
    """NumPy walks every row or matrix of an empty array, which takes for ever if its other sizes are vast."""
    cdef double rows = 1
    cdef int dim
    for dim in range(tensor.rank):
        rows *= max(tensor.sizes[dim], 1)
    if tensor.count == 0 and rows > INT_MAX:
        raise RuntimeError(f"{op}: shape {tuple(tensor.shape)} is too large, although it has no elements")
    return tensor.numpy()


def call_numpy(str op, function, *operands):
    """`function(numpy, *operands)` on views of the tensors, without warnings. It must be safe to call twice."""
    views = [numpy_view(item, op) if is_tensor(item) else item for item in operands]
    cdef bint large = any([is_tensor(item) and (<TensorBase>item).count >= LARGE_OPERAND for item in operands])

    def quietly():
        with numpy.errstate(all="ignore"):
            return function(numpy, *views)

    with fork_guard:
        import numpy
        while True:
            try:
                return call_with_large_stack(quietly) if large else quietly()
            except numpy.linalg.LinAlgError as error:
                raise LinAlgError(f"{op}: {str(error).lower()}") from None
            except MemoryError:
                if not drop_cache():
                    raise


def in_numpy(str op, function, *operands):
    """A copy of what `call_numpy` returns. It owns its storage, so it can be resized as any other result can."""
    result = call_numpy(op, function, *operands)
    return tuple(map(feed, result)) if isinstance(result, tuple) else feed(result)


def operand(item, str op):
    """A tensor, or any other array as one."""
    return as_operand(item, op, "each item")


def read_tensor(value, str op, str name):
    return arguments.read_tensor(value, op, name)


def read_int(value, str op, str name):
    return arguments.read_int(value, op, name)


def read_flag(value, str op, str name):
    return arguments.read_flag(value, op, name)


def read_dim(value, int rank, str op):
    return wrap_dim(arguments.read_int(value, op, "dim"), rank, op)


def dim_or_axis(dim, axis, default, str op):
    return arguments.dim_or_axis(dim, axis, default, op)


def check_same_dtype(TensorBase tensor not None, other, str op, str name):
    checks.check_same_dtype(tensor, arguments.read_tensor(other, op, name), op, name)


def deliver(TensorBase result not None, out, str op):
    return deliver_same_dtype(result, out, op)
