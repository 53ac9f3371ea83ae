"""Matrix products: small and batched ones by our kernel, large and complex ones by NumPy."""

from cpython.object cimport PyObject

from tinytensor._core.base cimport TensorBase, alias, check_writable, data_of, is_tensor, new_empty, twin
from tinytensor._core.shape cimport as_tuple, broadcasts_to, same_sizes
from tinytensor._engine.checks cimport check_same_dtype
from tinytensor._engine.outputs cimport deliver
from tinytensor._engine.scalars cimport Element, Scalar, load_number, read_scalar, store_scalar
from tinytensor._engine.transfer cimport copy_tensor, hold, let_go, row_major_as
from tinytensor._interop.arrays cimport as_operand, is_ndarray
from tinytensor._kernels cimport gemm
from tinytensor._kernels.elements cimport (
    BOOL, FLOAT32, INT32, MAX_DIMS, is_complex_code, is_float_code, item_size,
)
from tinytensor._kernels.gemm cimport Matrix, Product, Products, run_products
from tinytensor._kernels.nest cimport Axis
from tinytensor._ops.create cimport new_zeroed
from tinytensor._ops.dims cimport with_dims_reversed

from tinytensor._ops.bridge import call_numpy

# Work is counted in multiplications.
cdef enum:
    THREADED_WORK = 1 << 19
    WORK_PER_ELEMENT = 16  # what it costs to read or write one
    WORK_PER_MATRIX = 128
    BLAS_DEPTH = 1 << 14  # our threads do not share one sum


cdef inline int working_code(int code) noexcept:
    return code if item_size(code) >= 4 else FLOAT32 if is_float_code(code) else INT32


cdef int refuse_shapes(TensorBase left, TensorBase right, str problem, str op) except -1:
    left, right = twin(left), twin(right)
    raise RuntimeError(
        f"{op}: cannot multiply shapes {as_tuple(left.sizes, left.rank)} and {as_tuple(right.sizes, right.rank)}: "
        f"{problem}"
    )


cdef inline int find_shape(TensorBase left, TensorBase right, Py_ssize_t* sizes, str op) except -1:
    """Check two factors, and return the rank of their product."""
    cdef int dim, at_left, at_right, rank = max(left.rank, right.rank, 2) - 2
    cdef Py_ssize_t size, other
    if left.rank == 0 or right.rank == 0:
        refuse_shapes(left, right, "each needs at least one dim", op)
    if left.sizes[left.rank - 1] != right.sizes[max(right.rank - 2, 0)]:
        refuse_shapes(left, right, "the inner sizes differ", op)
    for dim in range(rank):
        at_left, at_right = left.rank - 2 - rank + dim, right.rank - 2 - rank + dim
        size, other = left.sizes[at_left] if at_left >= 0 else 1, right.sizes[at_right] if at_right >= 0 else 1
        if size != other and size != 1 and other != 1:
            refuse_shapes(left, right, "the batch dims do not broadcast", op)
        sizes[dim] = other if size == 1 else size
    if left.rank > 1:
        sizes[rank] = left.sizes[left.rank - 2]
        rank += 1
    if right.rank > 1:
        sizes[rank] = right.sizes[right.rank - 1]
        rank += 1
    if right.code != left.code:
        check_same_dtype(left, right, op, "the second factor")
    return rank


cdef inline Py_ssize_t step_of(TensorBase tensor, int dim) noexcept:
    """In bytes. A dim that is missing or of size 1 broadcasts."""
    return tensor.strides[dim] * item_size(tensor.code) if dim >= 0 and tensor.sizes[dim] != 1 else 0


cdef inline void plan(Products* products, TensorBase target, TensorBase left, TensorBase right) noexcept:
    cdef Product* each = &products.each
    cdef Py_ssize_t width = item_size(target.code)
    cdef int i, rank = max(left.rank, right.rank, 2) - 2
    each.rows = left.sizes[left.rank - 2] if left.rank > 1 else 1
    each.columns = right.sizes[right.rank - 1] if right.rank > 1 else 1
    each.depth = left.sizes[left.rank - 1]
    each.target = Matrix(NULL, each.columns * width, width)
    each.left = Matrix(NULL, step_of(left, left.rank - 2), step_of(left, left.rank - 1))
    each.right = Matrix(NULL, step_of(right, max(right.rank - 2, 0)), step_of(right, right.rank - 1))
    products.code, products.batch.rank, products.batch.operands = target.code, rank, 3
    products.batch.data[0], products.batch.data[1] = data_of(target), data_of(left)
    products.batch.data[2] = data_of(right)
    for i in range(rank):
        products.batch.axes[i] = Axis(target.sizes[rank - 1 - i], [
            step_of(target, rank - 1 - i), step_of(left, left.rank - 3 - i), step_of(right, right.rank - 3 - i), 0,
        ])


cdef inline double work_of(double rows, double columns, double depth) noexcept:
    return rows * columns * depth + WORK_PER_ELEMENT * (rows * depth + columns * (rows + depth)) + WORK_PER_MATRIX


cdef TensorBase working_product(TensorBase left, TensorBase right, int rank, const Py_ssize_t* sizes, str op):
    """The product of checked factors, as a new row-major tensor of the dtype that it is computed in."""
    cdef Products products
    cdef Product* each = &products.each
    cdef int code = working_code(left.code)
    if left.count == 0 or right.count == 0:
        return new_zeroed(code, rank, sizes)
    if left.code == BOOL:
        raise NotImplementedError(f"{op}: cannot multiply bool matrices; cast them first")
    if code != left.code:
        right = twin(right)
        left = copy_tensor(left, code, False)
        right = copy_tensor(right, code, False)
    cdef TensorBase target = new_empty(code, rank, sizes)
    plan(&products, target, left, right)
    cdef double work = work_of(each.rows, each.columns, each.depth)
    if is_complex_code(code):
        return multiply_in_numpy(target, twin(left), twin(right))
    if work * target.count < <double>THREADED_WORK * each.rows * each.columns:
        run_products(&products, False)
        return target
    # With one right side, the whole batch is one tall matrix.
    work = <double>(left.count if right.rank <= 2 else each.rows * each.depth) * each.columns
    if is_float_code(code) and (work >= gemm.blas_work or each.depth >= BLAS_DEPTH):
        return multiply_in_numpy(target, twin(left), twin(right))
    cdef PyObject* left_storage = <PyObject*>left.storage
    cdef PyObject* right_storage = <PyObject*>right.storage
    hold(left_storage)
    hold(right_storage)
    with nogil:
        run_products(&products, True)
    let_go(right_storage)
    let_go(left_storage)
    return target


cdef TensorBase as_one_matrix(TensorBase tensor, Py_ssize_t columns):
    cdef Py_ssize_t[2] sizes = [tensor.count // columns, columns]
    cdef Py_ssize_t[2] strides = [columns, 1]
    tensor = row_major_as(tensor, tensor.code)
    return alias(tensor.storage, tensor.code, 2, sizes, strides, tensor.offset)


cdef TensorBase with_dense_matrices(TensorBase tensor):
    """NumPy gives BLAS only those matrices whose rows or columns are dense and apart, and is slow on others."""
    cdef int last = tensor.rank - 1, before = max(last - 1, 0)
    if tensor.strides[last] == 1 and (before == last or tensor.strides[before] >= tensor.sizes[last]):
        return tensor
    if tensor.strides[before] == 1 and tensor.strides[last] >= tensor.sizes[before]:
        return tensor
    return row_major_as(tensor, tensor.code)


cdef TensorBase multiply_in_numpy(TensorBase target, TensorBase left, TensorBase right):
    cdef TensorBase written = target
    if left.rank > 2 and right.rank == 2:
        left, written = as_one_matrix(left, right.sizes[0]), as_one_matrix(target, right.sizes[1])
    call_numpy("matmul", lambda np, *arrays: np.matmul(*arrays), with_dense_matrices(left), with_dense_matrices(right),
               written)
    return target


cdef inline TensorBase product_of(TensorBase left, TensorBase right, str op):
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef int code = left.code, rank = find_shape(left, right, sizes, op)
    return row_major_as(working_product(left, right, rank, sizes, op), code)


cdef inline int check_ranks(TensorBase left, TensorBase right, int left_rank, int right_rank, str op) except -1:
    if left.rank != left_rank or right.rank != right_rank:
        refuse_shapes(left, right, f"expected {left_rank} and {right_rank} dims; matmul takes others", op)
    if left_rank == 3 and left.sizes[0] != right.sizes[0]:
        refuse_shapes(left, right, "the batch sizes differ; matmul broadcasts", op)
    return 0


cdef inline TensorBase multiply(object input, object other, int left_rank, int right_rank, object out, str op):
    """Ranks of 0 stand for any."""
    cdef TensorBase left = as_operand(input, op, "input"), right = as_operand(other, op, "the second factor")
    if left_rank:
        check_ranks(left, right, left_rank, right_rank, op)
    if out is not None:
        check_same_dtype(left, out, op, "out")
    return deliver(product_of(left, right, op), out, op)


cdef object matmul_operator(object left, object right):
    """`left @ right`. As in PyTorch, `@=` binds the name to a new tensor."""
    if is_tensor(left) and is_tensor(right):
        return product_of(<TensorBase>left, <TensorBase>right, "matmul")
    if (is_tensor(left) or is_ndarray(left)) and (is_tensor(right) or is_ndarray(right)):
        return multiply(left, right, 0, 0, None, "matmul")
    return NotImplemented


cdef object as_weight(const Scalar* scalar, int code):
    cdef Element element
    store_scalar(&element, code, scalar)
    return load_number(&element, code)


cdef TensorBase add_product(object input, object first, object second, object beta, object alpha, int factor_rank,
                            object out, bint in_place, str op):
    """`beta * input + alpha * (first @ second)`. A rank of 0 stands for any, and a weight of 0 hides NaN."""
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef Scalar given_beta, given_alpha
    read_scalar(beta, &given_beta, op, "beta")
    read_scalar(alpha, &given_alpha, op, "alpha")
    cdef TensorBase addend = twin(as_operand(input, op, "input"))
    cdef TensorBase left = twin(as_operand(first, op, "the first factor"))
    cdef TensorBase right = twin(as_operand(second, op, "the second factor"))
    if factor_rank:
        check_ranks(left, right, factor_rank, factor_rank, op)
    cdef int code = left.code, rank = find_shape(left, right, sizes, op)
    check_same_dtype(left, addend, op, "the addend")
    if out is not None:
        check_same_dtype(left, out, op, "out")
        check_writable(<TensorBase>out, op)
    if not (same_sizes if in_place else broadcasts_to)(addend.sizes, addend.rank, sizes, rank):
        raise RuntimeError(
            f"{op}: the product has shape {as_tuple(sizes, rank)}, "
            f"which an addend of shape {as_tuple(addend.sizes, addend.rank)} does not fit"
        )
    # Half types round once, at the end.
    cdef int sum_code = working_code(code) if is_float_code(code) else code
    beta, alpha = as_weight(&given_beta, sum_code), as_weight(&given_alpha, sum_code)
    cdef TensorBase result
    if alpha == 0 and code != BOOL:
        result = new_zeroed(sum_code, rank, sizes)
    else:
        result = row_major_as(working_product(left, right, rank, sizes, op), sum_code)
    if alpha != 1 and alpha != 0:
        result.mul_(alpha)
    if beta == 1:
        result.add_(addend)
    elif beta != 0:
        result.add_(addend, alpha=beta)
    return deliver(row_major_as(result, code), out, op)


def matmul(input, other, *, out=None):
    """The matrix product over the last two dims; the others broadcast.

    A 1-D `input` acts as a row and a 1-D `other` as a column, and that dim is left out of the result.

    >>> tt.matmul(tt.tensor([[1, 2], [3, 4]]), tt.tensor([1, 10]))
    tensor([21, 43])
    >>> tt.matmul(tt.ones(5, 2, 3), tt.ones(3, 4)).shape
    tinytensor.Size([5, 2, 4])
    """
    return multiply(input, other, 0, 0, out, "matmul")


def mm(input, mat2, *, out=None):
    """The product of two matrices.

    >>> tt.mm(tt.tensor([[1, 2]]), tt.tensor([[1, 0], [10, 1]]))
    tensor([[21,  2]])
    """
    return multiply(input, mat2, 2, 2, out, "mm")


def bmm(input, mat2, *, out=None):
    """The products of two equally long batches of matrices.

    >>> tt.bmm(tt.ones(5, 2, 3), tt.ones(5, 3, 4)).shape
    tinytensor.Size([5, 2, 4])
    """
    return multiply(input, mat2, 3, 3, out, "bmm")


def mv(input, vec, *, out=None):
    """The product of a matrix and a vector.

    >>> tt.mv(tt.tensor([[1, 2], [3, 4]]), tt.tensor([1, 10]))
    tensor([21, 43])
    """
    return multiply(input, vec, 2, 1, out, "mv")


def dot(input, tensor, *, out=None):
    """The sum of the products of two vectors' elements. Neither is conjugated.

    >>> tt.dot(tt.tensor([1, 2]), tt.tensor([3, 4]))
    tensor(11)
    """
    return multiply(input, tensor, 1, 1, out, "dot")


def addmm(input, mat1, mat2, *, beta=1, alpha=1, out=None):
    """`beta * input + alpha * mm(mat1, mat2)`. With `beta=0`, NaN in `input` does not spread.

    >>> tt.addmm(tt.tensor([[100]]), tt.tensor([[1, 2]]), tt.tensor([[3], [4]]), alpha=2)
    tensor([[122]])
    """
    return add_product(input, mat1, mat2, beta, alpha, 2, out, False, "addmm")


def addmm_(TensorBase self not None, mat1, mat2, *, beta=1, alpha=1):
    """`addmm`, in place.

    >>> x = tt.tensor([[100]])
    >>> x.addmm_(tt.tensor([[1, 2]]), tt.tensor([[3], [4]]))
    tensor([[111]])
    """
    return add_product(self, mat1, mat2, beta, alpha, 2, self, True, "addmm_")


def baddbmm(input, batch1, batch2, *, beta=1, alpha=1, out=None):
    """`beta * input + alpha * bmm(batch1, batch2)`. With `beta=0`, NaN in `input` does not spread.

    >>> tt.baddbmm(tt.ones(1), tt.ones(2, 1, 3), tt.ones(2, 3, 1), beta=10).flatten()
    tensor([13., 13.])
    """
    return add_product(input, batch1, batch2, beta, alpha, 3, out, False, "baddbmm")


def baddbmm_(TensorBase self not None, batch1, batch2, *, beta=1, alpha=1):
    """`baddbmm`, in place.

    >>> x = tt.ones(1, 1, 2)
    >>> x.baddbmm_(tt.ones(1, 1, 3), tt.ones(1, 3, 2))
    tensor([[[4., 4.]]])
    """
    return add_product(self, batch1, batch2, beta, alpha, 3, self, True, "baddbmm_")


def linear(input, weight, bias=None, *, out=None):
    """`input @ weight.T + bias`, for a `weight` of shape (outputs, inputs) or (inputs,).

    >>> tt.nn.functional.linear(tt.tensor([1., 2.]), tt.tensor([[1., 0.], [1., 1.]]), tt.tensor([10., 20.]))
    tensor([11., 23.])
    """
    cdef TensorBase matrix = with_dims_reversed(as_operand(weight, "linear", "weight"))
    if matrix.rank > 2:
        raise RuntimeError(f"linear: weight must have 1 or 2 dims; got {matrix.rank}")
    if bias is None:
        return multiply(input, matrix, 0, 0, out, "linear")
    return add_product(bias, input, matrix, 1, 1, 0, out, False, "linear")
