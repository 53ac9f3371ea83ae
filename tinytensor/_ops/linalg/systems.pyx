"""Inverses, determinants and solutions: of tiny real matrices by our kernel, and of the rest by NumPy."""

from tinytensor._core.tensor cimport Tensor, data_or_null, new_empty
from tinytensor._engine.copy cimport copy_tensor, row_major_as
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport FLOAT32, is_float_type
from tinytensor._kernels.gemm.elimination cimport LARGEST_ORDER, Systems, plan_systems
from tinytensor._kernels.parallel.pool cimport Tasks
from tinytensor._ops.creation.factories cimport new_zeroed

from tinytensor._interop.numpy_functions import LinAlgError, in_numpy


cdef inline bint is_tiny(Tensor matrices) noexcept:
    return is_float_type(matrices.typenum) and matrices.count and matrices.sizes[matrices.rank - 1] <= LARGEST_ORDER


cdef Tensor eliminate(Tensor matrices, Tensor sides, Tensor determinants):
    """It fills one of the last two, which is new and row-major, and returns that."""
    cdef Tasks tasks
    cdef bint singular = False
    cdef Py_ssize_t order = matrices.sizes[matrices.rank - 1]
    matrices = row_major_as(matrices, matrices.typenum)
    cdef Systems job = Systems(
        data_or_null(matrices), data_or_null(sides), data_or_null(determinants), matrices.typenum,
        matrices.count // (order * order), order, 0 if sides is None else sides.sizes[sides.rank - 1], &singular,
    )
    plan_systems(&job, &tasks)
    run_tasks(&tasks, matrices)
    if singular and sides is not None:
        raise LinAlgError("singular matrix")
    return determinants if sides is None else sides


# The matrices are private, square, and of a dtype that LAPACK has.

def determinants(Tensor matrices not None):
    if not is_tiny(matrices):
        return in_numpy(lambda np, a: np.linalg.det(a), matrices, blas_copies=3)
    return eliminate(matrices, None, new_empty(matrices.typenum, matrices.sizes[: matrices.rank - 2]))


def inverses(Tensor matrices not None):
    if not is_tiny(matrices):
        return in_numpy(lambda np, a: np.linalg.inv(a), matrices, blas_copies=5)
    cdef Tensor identities = new_zeroed(matrices.typenum, matrices.sizes)
    identities.diagonal(0, -2, -1).fill_(1)
    return eliminate(matrices, identities, None)


def solutions(Tensor matrices not None, Tensor sides not None, tuple batch):
    """`batch` is the shape that the two broadcast to."""
    order, columns = sides.size(-2), sides.size(-1)
    sides = sides.expand(*batch, order, columns)
    if sides.count and matrices.count == order * order and sides.count > order * columns:  # one factorisation will do
        wide = solutions(matrices.reshape(order, order), sides.movedim(-2, 0).flatten(1), ())
        return wide.view(order, *batch, columns).movedim(0, -2).contiguous()
    if matrices.typenum == FLOAT32 and columns > order > LARGEST_ORDER:  # our product is faster than substitution
        return (in_numpy(lambda np, a: np.linalg.inv(a), matrices.double(), blas_copies=5) @ sides.double()).float()
    if not is_tiny(matrices) or sides.count == 0 or columns > 4 * LARGEST_ORDER:
        return in_numpy(lambda np, a, b: np.linalg.solve(a, b), matrices, sides, blas_copies=4)
    return eliminate(matrices.expand(*batch, order, order), copy_tensor(sides, sides.typenum, True), None)
