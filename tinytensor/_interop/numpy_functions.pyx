"""Call NumPy's public functions on zero-copy views."""

from libc.limits cimport INT_MAX

from tinytensor._core.allocator cimport drop_cache
from tinytensor._core.stack cimport call_with_large_stack
from tinytensor._core.tensor cimport Tensor, is_tensor
from tinytensor._engine.copy cimport copy_of
from tinytensor._interop.arrays cimport as_array, describe
from tinytensor._kernels.elements cimport Array

from tinytensor._core.forks import fork_guard


cdef enum:
    LARGE_OPERAND = 4096  # elements; OpenBLAS works on fewer in one thread, with little stack


class LinAlgError(RuntimeError):
    """A matrix is singular or not positive definite, or a method did not converge on it.

    >>> issubclass(tt.linalg.LinAlgError, RuntimeError)
    True
    """

    __module__ = "tinytensor.linalg"


cdef object numpy_view(Tensor tensor):
    """NumPy walks every row or matrix of an empty array, which takes for ever if its other sizes are vast."""
    cdef double rows = 1
    cdef int dim
    for dim in range(tensor.rank):
        rows *= max(tensor.sizes[dim], 1)
    if tensor.count == 0 and rows > INT_MAX:
        raise RuntimeError(f"shape {tuple(tensor.shape)} is too large, although it has no elements")
    return tensor.numpy()


def call_numpy(function, *operands):
    """`function(numpy, *operands)` on views of the tensors, without warnings. It must be safe to call twice."""
    views = [numpy_view(item) if is_tensor(item) else item for item in operands]
    cdef bint large = any([is_tensor(item) and (<Tensor>item).count >= LARGE_OPERAND for item in operands])

    def quietly():
        with numpy.errstate(all="ignore"):
            result = function(numpy, *views)
        return result  # from inside, Cython would leak it if Ctrl-C came in `__exit__`

    with fork_guard:
        import numpy
        while True:
            try:
                return call_with_large_stack(quietly) if large else quietly()
            except numpy.linalg.LinAlgError as error:
                raise LinAlgError(f"{str(error).lower()}") from None
            except MemoryError:
                if not drop_cache():
                    raise


def in_numpy(function, *operands):
    """A copy of what `call_numpy` returns. It owns its storage, so it can be resized as any other result can."""
    result = call_numpy(function, *operands)
    return tuple([copied(part) for part in result]) if isinstance(result, tuple) else copied(result)


def in_scipy(str module, function, *operands):
    """`in_numpy`, with a module of SciPy in NumPy's place."""
    with fork_guard:
        try:
            library = __import__(f"scipy.{module}", fromlist=["_"])
        except ModuleNotFoundError as error:
            raise ImportError("this operation needs SciPy; run `pip install scipy`") from error
    return in_numpy(lambda _, *views: function(library, *views), *operands)


cdef Tensor copied(object result):
    cdef Array array
    held = as_array(result)
    if describe(held, &array) == NULL:
        raise TypeError(f"NumPy gave a {type(result).__name__}, not an array")
    return copy_of(&array, held, array.typenum, False)
