"""Draws by given probabilities."""

from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, fabs, ldexp, signbit
from libc.stdint cimport int64_t, uint8_t

from tinytensor._core.annotations cimport Flag, Int, Operand, Out, Rng
from tinytensor._core.dtype cimport type_name
from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.tensor cimport Tensor, data_of, is_tensor, new_empty, new_scalar, new_vector
from tinytensor._engine.copy cimport assign_tensor, copy_tensor
from tinytensor._engine.outputs cimport deliver, read_out_type
from tinytensor._engine.scalars cimport read_real
from tinytensor._kernels.elements cimport BOOL, BOOL_KIND, FLOAT64, INT64, is_complex_type, is_float_type
from tinytensor._kernels.memoryviews cimport dims_at
from tinytensor._kernels.parallel.pool cimport interrupted
from tinytensor._ops.random.generator cimport fill_floats, is_mersenne, stream_of
from tinytensor._ops.random.targets cimport check_within, new_stand_in, new_target, refuse_kind, room_as, settle

from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.random.shapes import drawn

_, method, operation = decorators(shape=drawn)


cdef enum:
    DRAWS_PER_CHECK = 4096  # for an interrupt


cdef Tensor coin_flips(Tensor fresh, object p, object generator):
    """`fresh` is filled in the order of its memory."""
    stream = stream_of(generator)
    cdef Tensor chances
    if is_complex_type(fresh.typenum) and fresh.count:
        refuse_kind(fresh.typenum, "a real")
    if is_tensor(p):
        if not is_float_type((<Tensor>p).typenum) and fresh.count:
            refuse_kind((<Tensor>p).typenum, "probabilities of a float")
        chances = new_empty(FLOAT64, fresh.sizes) if fresh.row_major else copy_tensor(fresh, FLOAT64, False)
        assign_tensor(chances, <Tensor>p)
    else:
        chances = new_scalar(FLOAT64)
        (<double*>data_of(chances))[0] = read_real(p, "p")
    check_within(chances, 1, "a probability must be from 0 to 1")
    cdef Tensor draws = new_vector(FLOAT64, fresh.count), values = room_as(fresh, BOOL)
    if is_mersenne(stream):
        stream.fill_shares(draws, 24 if is_tensor(p) and (<Tensor>p).typenum != FLOAT64 else 53)
    else:
        fill_floats(stream.random, draws)
    cdef const double* draw = <double*>data_of(draws)
    cdef const double* chance = <double*>data_of(chances)
    cdef uint8_t* value = <uint8_t*>data_of(values)
    cdef Py_ssize_t i, step = chances.rank > 0
    cdef Section section
    release_gil(&section, len(draws.storage.bytes))
    for i in range(fresh.count):
        value[i] = draw[i] < chance[i * step]
    retake_gil(&section)
    settle(fresh, values)
    return fresh


@operation()
def bernoulli(input: Tensor, p: Operand | None = None, *, generator: Rng | None = None, out: Out = None) -> Tensor:
    """Ones with the probabilities in `input`, or everywhere with the probability `p`, and otherwise zeros.

    >>> tt.bernoulli(tt.tensor([0., 1., 0.]))
    tensor([0., 1., 0.])
    """
    fresh = new_target(input.sizes, None, input.typenum, out, generator)
    return deliver(coin_flips(fresh, input if p is None else p, generator), out)


@method()
def bernoulli_(self: Tensor, p: Operand = 0.5, *, generator: Rng | None = None) -> Tensor:
    """Fill with ones with probability `p`, a number or a tensor, and otherwise with zeros.

    >>> tt.zeros(3).bernoulli_(p=1.0)
    tensor([1., 1., 1.])
    """
    assign_tensor(self, coin_flips(new_stand_in(self, BOOL_KIND, is_mersenne(stream_of(generator))), p, generator))
    return self


cdef void pick(int64_t* picks, const double* draws, Py_ssize_t count, const double* weights, double* tree,
               Py_ssize_t choices, bint replacement) noexcept nogil:
    """Node i of the tree is the sum of nodes 2i and 2i + 1, and the weights are its leaves. A spent one is -0."""
    cdef Py_ssize_t i, node, unspent = choices
    cdef double rest, scale = 1
    cdef bint right
    while scale == 1 or tree[1] == INFINITY:
        for i in range(choices):
            tree[choices + i] = fabs(weights[i]) * scale
        for node in range(choices - 1, 0, -1):
            tree[node] = tree[2 * node] + tree[2 * node + 1]
        scale *= ldexp(1, -64)
    for i in range(count):
        if i % DRAWS_PER_CHECK == DRAWS_PER_CHECK - 1 and interrupted():
            return
        node, rest = 1, draws[i] * tree[1]
        if tree[1] == 0:  # as in PyTorch, choices of no weight come once the others are spent
            while signbit(tree[unspent]):
                unspent += 1
            node = unspent
        while node < choices:
            right = (rest >= tree[2 * node]) & (tree[2 * node + 1] > 0)
            rest -= right * tree[2 * node]  # not an `if`: the branch would be mispredicted half the time
            node = 2 * node + right
        picks[i] = node - choices
        if not replacement:
            tree[node] = -0.0
            while node > 1:
                node >>= 1
                tree[node] = tree[2 * node] + tree[2 * node + 1]


cdef bint any_positive(const double* values, Py_ssize_t count) noexcept:
    cdef Py_ssize_t i
    for i in range(count):
        if values[i] > 0:
            return True
    return False


@operation()
def multinomial(input: Tensor, num_samples: Int, replacement: Flag = False, *, generator: Rng | None = None,
                out: Out = None) -> Tensor:
    """Indices drawn in proportion to the weights in a vector, or in each row of a matrix.

    >>> tt.multinomial(tt.tensor([0., 5., 0.]), 3, replacement=True)
    tensor([1, 1, 1])
    """
    cdef Py_ssize_t row
    stream = stream_of(generator)
    read_out_type(out, INT64)
    if not 1 <= input.rank <= 2 or not is_float_type(input.typenum):
        raise RuntimeError(f"expected floats in 1 or 2 dims, got {type_name(input.typenum)} in {input.rank}")
    cdef Tensor weights = copy_tensor(input, FLOAT64, True)
    cdef Py_ssize_t choices = weights.sizes[weights.rank - 1], nodes = 2 * choices
    cdef Py_ssize_t[2] sizes = [weights.sizes[0] if weights.rank == 2 else 1, num_samples]
    if num_samples <= 0 or choices == 0 or (num_samples > choices and not replacement):
        raise RuntimeError(f"cannot draw {num_samples} samples from {choices} with replacement={replacement}")
    check_within(weights, DBL_MAX, "a weight must be finite and not negative")
    for row in range(sizes[0]):
        if not any_positive(<double*>data_of(weights) + row * choices, choices):
            raise RuntimeError(f"every weight in row {row} is zero")
    if is_mersenne(stream):
        return deliver(stream.choose(input, num_samples, replacement), out)
    cdef Tensor result = new_empty(INT64, dims_at(&sizes[2 - weights.rank], weights.rank))
    cdef Tensor tree = new_vector(FLOAT64, nodes), draws = new_vector(FLOAT64, result.count)
    fill_floats(stream.random, draws)
    cdef int64_t* picks = <int64_t*>data_of(result)
    cdef const double* draw = <double*>data_of(draws)
    cdef const double* weight = <double*>data_of(weights)
    cdef double* sums = <double*>data_of(tree)
    cdef Section section
    release_gil(&section, len(weights.storage.bytes) + len(draws.storage.bytes))
    for row in range(sizes[0]):
        pick(picks + row * num_samples, draw + row * num_samples, num_samples, weight + row * choices, sums, choices,
             replacement)
        if interrupted():
            break
    retake_gil(&section)
    return deliver(result, out)
