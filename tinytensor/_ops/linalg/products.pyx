"""Matrix products: real ones by our kernel, and complex ones by NumPy."""

from tinytensor._core.annotations cimport Out, Value
from tinytensor._core.dtype cimport dtype_of
from tinytensor._core.naming cimport name_current_error
from tinytensor._core.shape cimport as_tuple, broadcasts_to, same_sizes
from tinytensor._core.tensor cimport (
    Tensor, check_writable, data_of, describe_tensor, is_tensor, new_empty, new_view, shallow_copy, step_of, thawed,
)
from tinytensor._engine.checks cimport check_computable, check_same_dtype
from tinytensor._engine.copy cimport row_major_as
from tinytensor._engine.outputs cimport IN_PLACE, deliver, fit_out
from tinytensor._engine.overlap cimport overlaps, same_elements
from tinytensor._engine.scalars cimport Element, Scalar, load_number, read_scalar, store_scalar
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._interop.arrays cimport as_operand, is_ndarray
from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport BOOL, MAX_DIMS, Array, is_complex_type, is_float_type, working_type
from tinytensor._kernels.gemm.gemm cimport Product, Products, plan_products
from tinytensor._kernels.gemm.microkernels cimport Matrix
from tinytensor._kernels.memoryviews cimport Dims, dims_at
from tinytensor._kernels.parallel.iterator cimport Axis
from tinytensor._kernels.parallel.pool cimport Tasks
from tinytensor._ops.creation.factories cimport new_zeroed
from tinytensor._ops.views.dims cimport with_dims_reversed

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._interop.numpy_functions import call_numpy

function, _, operation = decorators(shape=shapes.same_sizes(), takes_frozen=True)


cdef enum:
    NARROW = 16  # fewer columns leave vectors partly empty
    FEW_OUTPUTS = 128 * 128  # too few to share among threads
    MANY_INPUTS = 1 << 19
    STRIDED_COST = 8  # of a dot, which then cannot use vectors
    FEW_ROWS = 4
    SHORT_ROW = 4096  # of the right side: the CPU would prefetch the other threads' pieces of it too


cdef int refuse_shapes(Tensor left, Tensor right, str problem) except -1:
    left, right = shallow_copy(left), shallow_copy(right)
    raise RuntimeError(f"cannot multiply shapes {as_tuple(left.sizes)} and {as_tuple(right.sizes)}: {problem}")


cdef inline int find_shape(Tensor left, Tensor right, Py_ssize_t* sizes) except -1:
    """Check two factors, and return the rank of their product."""
    cdef int dim, at_left, at_right, rank = max(left.rank, right.rank, 2) - 2
    cdef Py_ssize_t size, other
    if left.rank == 0 or right.rank == 0:
        refuse_shapes(left, right, "each needs at least one dim")
    if left.sizes[left.rank - 1] != right.sizes[max(right.rank - 2, 0)]:
        refuse_shapes(left, right, "the inner sizes differ")
    for dim in range(rank):
        at_left, at_right = left.rank - 2 - rank + dim, right.rank - 2 - rank + dim
        size, other = left.sizes[at_left] if at_left >= 0 else 1, right.sizes[at_right] if at_right >= 0 else 1
        if size != other and size != 1 and other != 1:
            refuse_shapes(left, right, "the batch dims do not broadcast")
        sizes[dim] = other if size == 1 else size
    if left.rank > 1:
        sizes[rank] = left.sizes[left.rank - 2]
        rank += 1
    if right.rank > 1:
        sizes[rank] = right.sizes[right.rank - 1]
        rank += 1
    if right.typenum != left.typenum:
        check_same_dtype(left, right, "the second factor")
    return rank


cdef inline int describe_products(Products* products, Tensor target, Tensor left, Tensor right,
                                  Tensor addend) except -1:
    cdef Product* each = &products.each
    cdef int i, rank = max(left.rank, right.rank, 2) - 2, added = 0
    cdef int row_dim = rank if left.rank > 1 else -1, column_dim = target.rank - 1 if right.rank > 1 else -1
    each.rows = left.sizes[left.rank - 2] if left.rank > 1 else 1
    each.columns = right.sizes[right.rank - 1] if right.rank > 1 else 1
    each.depth = left.sizes[left.rank - 1]
    each.target_type, each.left_type, each.right_type = target.typenum, left.typenum, right.typenum
    each.target = Matrix(data_of(target), step_of(target, row_dim), step_of(target, column_dim))
    each.left = Matrix(data_of(left), step_of(left, left.rank - 2), step_of(left, left.rank - 1))
    each.right = Matrix(data_of(right), step_of(right, max(right.rank - 2, 0)), step_of(right, right.rank - 1))
    each.addend = Matrix(NULL, 0, 0)
    if addend is not None:
        added = target.rank - addend.rank
        each.addend = Matrix(data_of(addend), step_of(addend, row_dim - added), step_of(addend, column_dim - added))
    products.batch.rank, products.batch.operands = rank, 4
    for i in range(rank):
        products.batch.axes[i] = Axis(target.sizes[rank - 1 - i], [
            step_of(target, rank - 1 - i), step_of(left, left.rank - 3 - i), step_of(right, right.rank - 3 - i),
            0 if addend is None else step_of(addend, rank - 1 - i - added),
        ])
    return 0


cdef inline Tensor multiply_into(Tensor target, Tensor left, Tensor right, Tensor addend=None,
                                 const Element* alpha=NULL, const Element* beta=NULL):
    """The target has the factors' real dtype, or their working type."""
    cdef Products products
    cdef Tasks tasks
    describe_products(&products, target, left, right, addend)
    products.each.alpha, products.each.beta = alpha, beta
    plan_products(&products, &tasks)
    run_tasks(&tasks, target, left, right, addend)
    return target


cdef inline bint is_deep(Tensor left, Tensor right) noexcept:
    """Whether threads should share the depth: there are few outputs, or sharing columns would cut rows in pieces."""
    cdef double inputs = <double>left.count + right.count, depth = left.sizes[left.rank - 1]
    if left.rank == right.rank == 1 and not left.strides[0] == right.strides[0] == 1:
        inputs *= STRIDED_COST
    if inputs < MANY_INPUTS or right.rank > 2:
        return False
    cdef double rows = left.count / depth, columns = right.count / depth
    if right.rank == 2 and right.strides[1] == 1 and rows <= FEW_ROWS and columns <= SHORT_ROW:
        return True
    return left.rank <= 2 and depth >= 8192 and rows * columns <= FEW_OUTPUTS


cdef inline bint is_narrow_batch(Tensor left, Tensor right) noexcept:
    return left.rank == 2 and right.rank > 2 and right.sizes[right.rank - 1] < NARROW <= left.sizes[0] // 2


cdef inline bint takes_steps(Tensor left, Tensor right) noexcept:
    """Whether the kernel cannot do it in one call, or not well."""
    return (left.count == 0 or right.count == 0 or left.typenum == BOOL or is_complex_type(left.typenum)
            or left.storage.is_frozen or right.storage.is_frozen or is_deep(left, right)
            or is_narrow_batch(left, right))


cdef object packed_form(Tensor weight, int out_dim):
    """The `PackedMatrix` of a frozen matrix whose outputs run along `out_dim`, or None."""
    if not weight.storage.is_frozen or weight.rank != 2:
        return None
    values = weight.storage.owner
    place = (weight.offset, weight.sizes[out_dim], weight.sizes[1 - out_dim], weight.strides[out_dim],
             weight.strides[1 - out_dim])
    return values.matrices.get(place) or values.new_matrix(place) if values.dtype is dtype_of(weight.typenum) else None


cdef Tensor frozen_product(Tensor left, Tensor right):
    if (packed := packed_form(right, 1)) is not None:
        return packed.product(thawed(left))
    if (packed := packed_form(left, 0)) is not None:
        return packed.product(thawed(right)) if right.rank == 1 else packed.product(thawed(right).mT).mT
    if min(left.rank, right.rank) < 2 or not (is_quantized_stack(left) or is_quantized_stack(right)):
        return product_of(thawed(left), thawed(right), None)
    cdef Py_ssize_t i, count = max(stack_length(left), stack_length(right))
    return tt.stack([product_of(item_of_stack(left, i), item_of_stack(right, i), None) for i in range(count)], -3)


cdef bint is_quantized_stack(Tensor tensor) except -1:
    """Of matrices that fill panels. Multiplying them one at a time is faster than unpacking them all."""
    return (tensor.rank > 2 and tensor.storage.is_frozen and tensor.storage.owner.is_quantized
            and min(tensor.sizes[tensor.rank - 2], tensor.sizes[tensor.rank - 1]) >= NARROW)


cdef inline Py_ssize_t stack_length(Tensor tensor) noexcept:
    return tensor.sizes[tensor.rank - 3] if tensor.rank > 2 else 1


cdef Tensor item_of_stack(Tensor tensor, Py_ssize_t i):
    """A stack of one matrix broadcasts."""
    return tensor.select(-3, i % stack_length(tensor)) if tensor.rank > 2 else tensor


cdef Tensor product_in_steps(Tensor left, Tensor right, Dims sizes):
    """A new tensor, of the working type unless a factor is frozen."""
    cdef int typenum = working_type(left.typenum)
    if left.count == 0 or right.count == 0:
        return new_zeroed(typenum, sizes)
    if left.typenum == BOOL:
        raise NotImplementedError("cannot multiply bool matrices; cast them first")
    left, right = shallow_copy(left), shallow_copy(right)
    if left.storage.is_frozen or right.storage.is_frozen:
        return frozen_product(left, right)
    if is_complex_type(typenum):
        return multiply_in_numpy(new_empty(typenum, sizes), left, right)
    if is_deep(left, right):
        return sum_of_parts(left.reshape(-1, right.sizes[0]),
                            right.view(-1, 1) if right.rank == 1 else right).view(as_tuple(sizes))
    return row_major_as(working_product(right.mT.contiguous(), left.mT).mT, typenum)  # one tall matrix


cdef Tensor working_product(Tensor left, Tensor right):
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef int rank = find_shape(left, right, sizes)
    return multiply_into(new_empty(working_type(left.typenum), dims_at(sizes, rank)), left, right)


cdef Tensor sum_of_parts(Tensor left, Tensor right):
    """Threads share the depth, in parts that depend on the shape alone."""
    cdef Py_ssize_t depth = left.sizes[1], parts = max(16, min(depth >> 16, 256)), rest = depth % parts
    cdef Tensor partials = working_product(left[:, rest:].unflatten(1, (parts, -1)).transpose(0, 1),
                                           right[rest:].unflatten(0, (parts, -1)))
    cdef Tensor total = partials.sum(0, dtype=partials.dtype)
    return multiply_into(total, left[:, :rest], right[:rest], total) if rest else total


cdef Tensor as_one_matrix(Tensor tensor, Py_ssize_t columns):
    cdef Py_ssize_t[2] sizes = [tensor.count // columns, columns]
    cdef Py_ssize_t[2] strides = [columns, 1]
    tensor = row_major_as(tensor, tensor.typenum)
    return new_view(tensor.storage, tensor.typenum, dims_at(sizes, 2), dims_at(strides, 2), tensor.offset)


cdef Tensor with_dense_matrices(Tensor tensor):
    """NumPy gives BLAS only those matrices whose rows or columns are dense and apart, and is slow on others."""
    cdef int last = tensor.rank - 1, before = max(last - 1, 0)
    if tensor.strides[last] == 1 and (before == last or tensor.strides[before] >= tensor.sizes[last]):
        return tensor
    if tensor.strides[before] == 1 and tensor.strides[last] >= tensor.sizes[before]:
        return tensor
    return row_major_as(tensor, tensor.typenum)


cdef Tensor multiply_in_numpy(Tensor target, Tensor left, Tensor right):
    cdef Tensor written = target
    if left.rank > 2 and right.rank == 2:
        left, written = as_one_matrix(left, right.sizes[0]), as_one_matrix(target, right.sizes[1])
    call_numpy(lambda np, *arrays: np.matmul(*arrays), with_dense_matrices(left), with_dense_matrices(right), written,
               blas_copies=0)
    return target


cdef inline bint shares_memory(Tensor out, Tensor other, bint may_be_same) except -1:
    cdef Array a, b
    describe_tensor(out, &a)
    describe_tensor(other, &b)
    return overlaps(&a, &b) and not (may_be_same and same_elements(&a, &b))


cdef inline Tensor choose_target(object out, Dims sizes, Tensor left, Tensor right, Tensor addend):
    if out is None or not fit_out(<Tensor>out, sizes) or shares_memory(out, left, False) or shares_memory(
        out, right, False
    ) or (addend is not None and shares_memory(out, addend, True)):
        return new_empty(left.typenum, sizes)
    return <Tensor>out


cdef inline Tensor product_of(Tensor left, Tensor right, object out):
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef int typenum = left.typenum, rank = find_shape(left, right, sizes)
    if takes_steps(left, right):
        return deliver(row_major_as(product_in_steps(left, right, dims_at(sizes, rank)), typenum), out)
    return deliver(multiply_into(choose_target(out, dims_at(sizes, rank), left, right, None), left, right), out)


cdef inline int check_ranks(Tensor left, Tensor right, int left_rank, int right_rank) except -1:
    if left.rank != left_rank or right.rank != right_rank:
        refuse_shapes(left, right, f"expected {left_rank} and {right_rank} dims; matmul takes others")
    if left_rank == 3 and left.sizes[0] != right.sizes[0]:
        refuse_shapes(left, right, "the batch sizes differ; matmul broadcasts")
    return 0


cdef inline Tensor multiply(Tensor left, Tensor right, int left_rank, int right_rank, object out):
    """Ranks of 0 stand for any."""
    if left_rank:
        check_ranks(left, right, left_rank, right_rank)
    if out is not None:
        check_same_dtype(left, out, "out")
    return product_of(left, right, out)


cdef object matmul_operator(object left, object right):
    """`left @ right`. As in PyTorch, `@=` binds the name to a new tensor."""
    if not ((is_tensor(left) or is_ndarray(left)) and (is_tensor(right) or is_ndarray(right))):
        return NotImplemented
    result = None
    try:
        a, b = as_operand(left, "a factor"), as_operand(right, "a factor")
        check_computable((<Tensor>a).typenum)
        result = product_of(a, b, None)
    finally:
        if result is None:
            name_current_error("matmul")
    return result


cdef object read_coefficient(object given, str name, int typenum, Element* working):
    """It must fit the dtype, or float32 for a half type. `working` gets it in the working type."""
    cdef Scalar scalar
    cdef Element element
    cdef int held = working_type(typenum) if is_float_type(typenum) else typenum
    read_scalar(given, &scalar, name)
    store_scalar(&element, held, &scalar)
    cast(<char*>working, working_type(typenum), &element, held, 1)
    return load_number(&element, held)


cdef Tensor add_product(Tensor addend, Tensor left, Tensor right, object beta, object alpha, int factor_rank,
                        object out):
    """`beta * addend + alpha * (left @ right)`. A rank of 0 stands for any, and a coefficient of 0 hides NaN."""
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef Element working_alpha, working_beta
    if addend.storage.is_frozen and out is not IN_PLACE:
        left, right = shallow_copy(left), shallow_copy(right)
        addend = thawed(addend)
    cdef int typenum = left.typenum
    if not (type(alpha) is type(beta) is int and alpha == beta == 1):
        alpha = read_coefficient(alpha, "alpha", typenum, &working_alpha)
        beta = read_coefficient(beta, "beta", typenum, &working_beta)
    cdef bint in_place = out is IN_PLACE
    out = addend if in_place else out
    if factor_rank:
        check_ranks(left, right, factor_rank, factor_rank)
    cdef int rank = find_shape(left, right, sizes)
    cdef Dims shape = dims_at(sizes, rank)
    check_same_dtype(left, addend, "the addend")
    if out is not None:
        check_same_dtype(left, out, "out")
        check_writable(<Tensor>out)
    if not (same_sizes if in_place else broadcasts_to)(addend.sizes, shape):
        raise RuntimeError(
            f"the product has shape {as_tuple(shape)}, which an addend of shape {as_tuple(addend.sizes)} does not fit"
        )
    cdef Tensor result
    if alpha != 0 and not takes_steps(left, right):
        addend = None if beta == 0 else addend
        result = choose_target(out, shape, left, right, addend)
        if alpha == beta == 1:
            return deliver(multiply_into(result, left, right, addend), out)
        return deliver(multiply_into(result, left, right, addend, &working_alpha, &working_beta), out)
    addend = shallow_copy(addend)
    if right.storage.is_frozen and alpha == beta == 1 and addend.rank == 1 and addend.count == sizes[rank - 1]:
        left, right = shallow_copy(left), shallow_copy(right)
        if (packed := packed_form(right, 1)) is not None:
            return deliver(packed.product(thawed(left), addend), out)
    if alpha == 0 and typenum != BOOL:
        result = new_zeroed(working_type(typenum), shape)
    else:
        result = product_in_steps(left, right, shape)
    result = result if is_float_type(typenum) else row_major_as(result, typenum)  # half types round once, at the end
    if alpha != 1 and alpha != 0:
        result.mul_(alpha)
    if beta != 0:
        result.add_(addend, alpha=beta)
    return deliver(row_major_as(result, typenum), out)


@operation(aliases=["linalg.matmul"], borrows=True)
def matmul(input: Tensor, other: Tensor, *, out: Out = None) -> Tensor:
    """The matrix product over the last two dims; the others broadcast.

    A 1-D `input` acts as a row and a 1-D `other` as a column, and that dim is left out of the result.

    >>> tt.matmul(tt.tensor([[1, 2], [3, 4]]), tt.tensor([1, 10]))
    tensor([21, 43])
    >>> tt.matmul(tt.ones(5, 2, 3), tt.ones(3, 4)).shape
    tinytensor.Size([5, 2, 4])
    """
    return multiply(input, other, 0, 0, out)


@operation(borrows=True)
def mm(input: Tensor, mat2: Tensor, *, out: Out = None) -> Tensor:
    """The product of two matrices.

    >>> tt.mm(tt.tensor([[1, 2]]), tt.tensor([[1, 0], [10, 1]]))
    tensor([[21,  2]])
    """
    return multiply(input, mat2, 2, 2, out)


@operation(borrows=True)
def bmm(input: Tensor, mat2: Tensor, *, out: Out = None) -> Tensor:
    """The products of two equally long batches of matrices.

    >>> tt.bmm(tt.ones(5, 2, 3), tt.ones(5, 3, 4)).shape
    tinytensor.Size([5, 2, 4])
    """
    return multiply(input, mat2, 3, 3, out)


@operation(borrows=True)
def mv(input: Tensor, vec: Tensor, *, out: Out = None) -> Tensor:
    """The product of a matrix and a vector.

    >>> tt.mv(tt.tensor([[1, 2], [3, 4]]), tt.tensor([1, 10]))
    tensor([21, 43])
    """
    return multiply(input, vec, 2, 1, out)


@operation(borrows=True)
def dot(input: Tensor, tensor: Tensor, *, out: Out = None) -> Tensor:
    """The sum of the products of two vectors' elements. Neither is conjugated.

    >>> tt.dot(tt.tensor([1, 2]), tt.tensor([3, 4]))
    tensor(11)
    """
    return multiply(input, tensor, 1, 1, out)


@operation(inplace="values")
def addmm(input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Value = 1, alpha: Value = 1, out: Out = None) -> Tensor:
    """`beta * input + alpha * mm(mat1, mat2)`. With `beta=0`, NaN in `input` does not spread.

    >>> tt.addmm(tt.tensor([[100]]), tt.tensor([[1, 2]]), tt.tensor([[3], [4]]), alpha=2)
    tensor([[122]])
    """
    return add_product(input, mat1, mat2, beta, alpha, 2, out)


@operation(inplace="values")
def baddbmm(input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Value = 1, alpha: Value = 1,
            out: Out = None) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2)`. With `beta=0`, NaN in `input` does not spread.

    >>> tt.baddbmm(tt.ones(1), tt.ones(2, 1, 3), tt.ones(2, 3, 1), beta=10).flatten()
    tensor([13., 13.])
    """
    return add_product(input, batch1, batch2, beta, alpha, 3, out)


@function(namespace="nn.functional", borrows=True)
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None, *, out: Out = None) -> Tensor:
    """`input @ weight.T + bias`, for a `weight` of shape (outputs, inputs) or (inputs,).

    >>> tt.nn.functional.linear(tt.tensor([1., 2.]), tt.tensor([[1., 0.], [1., 1.]]), tt.tensor([10., 20.]))
    tensor([11., 23.])
    """
    cdef Tensor matrix = with_dims_reversed(weight)
    if matrix.rank > 2:
        raise RuntimeError(f"weight must have 1 or 2 dims; got {matrix.rank}")
    if bias is None:
        return multiply(input, matrix, 0, 0, out)
    return add_product(bias, input, matrix, 1, 1, 0, out)
