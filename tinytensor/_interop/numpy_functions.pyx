"""Call NumPy's public functions on zero-copy views."""

from libc.limits cimport INT_MAX

from tinytensor._core.allocator cimport drop_cache
from tinytensor._core.forks cimport allow_forks, count_numpy_calls, delay_forks
from tinytensor._interop.stack cimport call_with_large_stack
from tinytensor._core.tensor cimport Tensor, is_tensor, shallow_copy
from tinytensor._engine.copy cimport copy_of
from tinytensor._interop.arrays cimport as_array, describe
from tinytensor._kernels.elements cimport Array, is_complex_type

from tinytensor._interop.openblas import load_numpy, load_scipy, run_blas


cdef enum:
    LARGE_OPERAND = 4096  # elements; OpenBLAS works on fewer in one thread, with little stack
    THREADED_MATRIX = 1024  # elements; it multiplies no smaller matrices on several threads
    BATCH_COPIES = 6  # of the other matrices of a batch: the widened input and the results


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
    return shallow_copy(tensor).numpy()  # not a subclass's own method


cdef double work_bytes(tuple operands, double copies) except? -1:
    """For `run_blas`. NumPy computes in double precision, one matrix at a time, into whole results."""
    cdef double total = 0, matrix, width
    cdef bint large = False
    cdef Tensor tensor
    for item in operands:
        if is_tensor(item) and (<Tensor>item).rank >= 2:
            tensor = <Tensor>item
            matrix = <double>tensor.sizes[tensor.rank - 2] * tensor.sizes[tensor.rank - 1]
            width = 16 if is_complex_type(tensor.typenum) else 8
            total += width * (copies * matrix + min(copies, BATCH_COPIES) * max(tensor.count - matrix, 0))
            large |= matrix >= THREADED_MATRIX
    return total if large else -1


cdef object on_large_stack(object function):
    return lambda: call_with_large_stack(function)


cdef object run(object function, tuple operands, str blas, double copies):
    numpy = load_numpy()
    views = [numpy_view(item) if is_tensor(item) else item for item in operands]
    cdef bint large = any([is_tensor(item) and (<Tensor>item).count >= LARGE_OPERAND for item in operands])

    def quietly():
        with numpy.errstate(all="ignore"):
            result = function(numpy, *views)
        return result  # from inside, Cython would leak it if Ctrl-C came in `__exit__`

    call = on_large_stack(quietly) if large else quietly
    while True:
        delay_forks()
        count_numpy_calls(1)
        try:
            return call() if blas is None else run_blas(blas, call, work_bytes(operands, copies))
        except numpy.linalg.LinAlgError as error:
            raise LinAlgError(f"{str(error).lower()}") from None
        except MemoryError:
            if not drop_cache():
                raise
        finally:
            count_numpy_calls(-1)
            allow_forks()


def call_numpy(function, *operands, blas_copies=None):
    """`function(numpy, *operands)` on views of the tensors, without warnings. It must be safe to call twice.

    One that uses BLAS or LAPACK says in `blas_copies` how many copies of each matrix it holds at the most.
    """
    return run(function, operands, None if blas_copies is None else "numpy", blas_copies or 0)


def in_numpy(function, *operands, blas_copies=None):
    """A copy of what `call_numpy` returns. It owns its storage, so it can be resized as any other result can."""
    return copies_of(call_numpy(function, *operands, blas_copies=blas_copies))


def in_scipy(str module, function, *operands, blas_copies=None):
    """`in_numpy`, with a module of SciPy in NumPy's place."""
    library = load_scipy(module)
    blas = None if blas_copies is None else "scipy"
    return copies_of(run(lambda _, *views: function(library, *views), operands, blas, blas_copies or 0))


cdef object copies_of(object result):
    return tuple([copied(part) for part in result]) if isinstance(result, tuple) else copied(result)


cdef Tensor copied(object result):
    cdef Array array
    held = as_array(result)
    if describe(held, &array) == NULL:
        raise TypeError(f"NumPy gave a {type(result).__name__}, not an array")
    return copy_of(&array, held, array.typenum, False)
