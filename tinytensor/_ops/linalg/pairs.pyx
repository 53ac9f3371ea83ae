"""`pdist`."""

from tinytensor._core.annotations cimport Real
from tinytensor._core.shape cimport as_tuple
from tinytensor._core.tensor cimport Tensor, data_of, new_vector
from tinytensor._engine.checks cimport refuse_dtype
from tinytensor._engine.copy cimport copy_tensor
from tinytensor._engine.scalars cimport read_real
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport FLOAT32, FLOAT64, multiply_overflows
from tinytensor._kernels.parallel.pool cimport Tasks
from tinytensor._kernels.reduce.distances cimport Pairs, pair_tasks

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import function
from tinytensor._ops.exports import operations_of


@function(aliases=["nn.functional.pdist"], aten=["pdist", "_pdist_forward"],
          shape=shapes.same_sizes(shape_of=lambda input, **_: [len(input) * (len(input) - 1) // 2]))
def pdist(input: Tensor, p: Real = 2.0) -> Tensor:
    """The `p`-norm distance between each row and each later one.

    >>> tt.pdist(tt.tensor([[0.], [1.], [3.]]))
    tensor([1., 3., 2.])
    """
    cdef double order = read_real(p, "p")
    if input.rank != 2 or not order >= 0:
        raise RuntimeError(f"expected a matrix and p >= 0; got shape {as_tuple(input.sizes)} and p={order}")
    if input.typenum not in (FLOAT32, FLOAT64):
        refuse_dtype(NotImplementedError, input.typenum)
    cdef Py_ssize_t rows = input.sizes[0], ordered_pairs = 0
    if multiply_overflows(rows, rows - 1, &ordered_pairs):
        raise RuntimeError(f"{rows} rows have too many pairs")
    if order != 1 and order != 2:
        later = input.new_ones(rows, rows, dtype=bool).triu_(1)
        return operations_of("tinytensor")["cdist"](input, input, order)[later]
    cdef Tensor columns = copy_tensor(input.T, input.typenum, True)
    cdef Tensor result = new_vector(input.typenum, ordered_pairs // 2)
    cdef Pairs job = Pairs(data_of(result), data_of(columns), rows, input.sizes[1], order == 2,
                           input.typenum == FLOAT64)
    cdef Tasks tasks = pair_tasks(&job)
    if result.count:
        run_tasks(&tasks, result)
    return result
