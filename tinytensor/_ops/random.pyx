"""Random tensors: PyTorch's distributions.

Every function checks its arguments, fills a private gapless tensor, and only then writes to a user's.
"""

from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, M_SQRT1_2, fabs, ldexp, signbit
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.base cimport TensorBase, alias, data_of, describe_tensor, is_tensor, new_empty, twin
from tinytensor._core.dtype cimport code_name, read_dtype
from tinytensor._core.gil cimport Released, release_gil_for, retake_gil
from tinytensor._core.shape cimport Layout, broadcast_into
from tinytensor._engine.arguments cimport (
    check_placement, read_flag, read_int, read_ints, read_spread_ints, wants_row_major,
)
from tinytensor._engine.outputs cimport deliver, fit_out, read_out_code
from tinytensor._engine.scalars cimport Scalar, largest_finite, read_scalar, store_scalar
from tinytensor._engine.transfer cimport assign_tensor, copy_tensor, new_like
from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.elements cimport (
    BFLOAT16, BOOL, FLOAT16, FLOAT32, FLOAT64, INT64, MAX_DIMS, NO_CODE, UINT64, Array, divide_up, is_complex_code,
    is_float_code, is_unsigned_code, item_size, real_code,
)
from tinytensor._kernels.generic cimport floating
from tinytensor._kernels.halves cimport narrow_to_bfloat, narrow_to_half, widen_bfloat, widen_half
from tinytensor._ops.generator cimport draw_words, fill_floats, stream_of

from tinytensor._engine.variadic import variadic


cdef extern from *:
    """
    #define tt_high_product(a, b) ((uint64_t)((unsigned __int128)(a) * (b) >> 64))
    """
    uint64_t high_product "tt_high_product"(uint64_t a, uint64_t b)

cdef enum:
    BLOCK = 8192  # values whose bits are drawn at a time, so that they stay in the cache


# Where the numbers go

cdef TensorBase new_target(int rank, const Py_ssize_t* sizes, object dtype, int default, object out, str op):
    cdef int code = read_out_code(out, read_dtype(dtype, NO_CODE), op)
    return new_empty(default if code == NO_CODE else code, rank, sizes)


cdef TensorBase new_target_like(TensorBase model, object dtype, object memory_format):
    cdef Array array
    cdef int code = read_dtype(dtype, model.code)
    cdef bint row_major = wants_row_major(memory_format, False)
    describe_tensor(model, &array)
    return new_like(&array, code, row_major)


cdef TensorBase new_stand_in(TensorBase tensor, int lowest_code, str op):
    """Room for what will be written over `tensor`."""
    if tensor.code >= lowest_code:  # otherwise the dtype is the first fault
        fit_out(tensor, tensor.rank, tensor.sizes, op)
    return new_empty(tensor.code, tensor.rank, tensor.sizes)


cdef TensorBase flat_parts(TensorBase fresh):
    """A new tensor's memory as one run, in which a complex number is two real ones."""
    cdef Py_ssize_t count = fresh.count << is_complex_code(fresh.code), stride = 1
    return alias(fresh.storage, real_code(fresh.code), 1, &count, &stride, 0)


cdef TensorBase room_as(TensorBase fresh, int code):
    """Where to compute a new tensor's values in another dtype, before `settle`."""
    return fresh if fresh.code == code else new_empty(code, 1, &fresh.count)


cdef inline void settle(TensorBase fresh, TensorBase values) noexcept:
    if values is fresh:
        return
    cdef char* target = data_of(fresh)
    cdef const char* source = data_of(values)
    cdef Released released = release_gil_for(values.storage.length)
    cast(target, fresh.code, source, values.code, fresh.count)
    retake_gil(released)


cdef double read_real(object given, str op, str name) except? -1:
    cdef Scalar scalar
    cdef double value = 0
    read_scalar(given, &scalar, op, name)
    if is_complex_code(scalar.code):
        raise TypeError(f"{op}: {name} must be a real number, not a complex one")
    store_scalar(&value, FLOAT64, &scalar)
    return value


cdef int refuse_kind(int code, str expected, str op) except -1:
    raise NotImplementedError(f"{op}: expected {expected} dtype, got {code_name(code)}")


# Floats

cdef inline int digits_of(int code) noexcept:
    return 11 if code == FLOAT16 else 8 if code == BFLOAT16 else 24 if code == FLOAT32 else 53


cdef inline floating rounded(floating value, int code) noexcept:
    if code == FLOAT16:
        return widen_half(narrow_to_half(<float>value))
    return widen_bfloat(narrow_to_bfloat(<float>value)) if code == BFLOAT16 else value


cdef int spread_evenly(floating* values, Py_ssize_t count, double low, double high, int code, object bits) except -1:
    """Fill with values in [low, high), which rounding to the dtype must not leave. A word makes two floats."""
    cdef floating value, first = rounded(<floating>low, code), last = rounded(<floating>high, code)
    cdef double step = ldexp(<double>last - first, -digits_of(code))
    cdef int dropped = 8 * sizeof(floating) - digits_of(code)
    cdef Py_ssize_t i, part
    cdef const void* drawn
    cdef int64_t steps
    while count:
        part = min(count, <Py_ssize_t>BLOCK)
        words = draw_words(bits, divide_up(part * sizeof(floating), 8))
        drawn = data_of(words)
        for i in range(part):
            steps = ((<uint32_t*>drawn)[i] if floating is float else (<uint64_t*>drawn)[i]) >> dropped
            value = rounded(<floating>(first + steps * step), code)
            values[i] = value if value < last else first
        values += part
        count -= part
    return 0


cdef TensorBase uniform(TensorBase fresh, double low, double high, object generator, str op):
    stream = stream_of(generator, op)
    if fresh.code < FLOAT16:
        refuse_kind(fresh.code, "a float or complex", op)
    cdef TensorBase parts = flat_parts(fresh)
    if not low <= high:
        raise RuntimeError(f"{op}: the range must not be reversed; got {low} to {high}")
    if not max(fabs(low), fabs(high), high - low) <= largest_finite(parts.code):
        raise RuntimeError(f"{op}: the range from {low} to {high} is too wide for {code_name(fresh.code)}")
    cdef TensorBase values = room_as(parts, max(parts.code, FLOAT32))
    if values.code == FLOAT32:
        spread_evenly(<float*>data_of(values), values.count, low, high, parts.code, stream.bit_generator)
    else:
        spread_evenly(<double*>data_of(values), values.count, low, high, parts.code, stream.bit_generator)
    settle(parts, values)
    return fresh


cdef TensorBase gaussian(TensorBase fresh, double mean, double std, object generator, str op):
    stream = stream_of(generator, op)
    if not std >= 0:
        raise RuntimeError(f"{op}: std cannot be negative; got {std}")
    if fresh.count == 0:
        return fresh
    if fresh.code < FLOAT16:
        refuse_kind(fresh.code, "a float or complex", op)
    if is_complex_code(fresh.code):
        std *= M_SQRT1_2  # each part has half of the variance
    cdef TensorBase parts = flat_parts(fresh), values = room_as(parts, max(parts.code, FLOAT32))
    fill_floats(stream.standard_normal, values)
    if std != 1:
        values.mul_(std)
    if mean != 0:
        values.add_(mean)
    settle(parts, values)
    return fresh


cdef int check_within(TensorBase doubles, double highest, str rule, str op) except -1:
    cdef const double* values = <double*>data_of(doubles)
    cdef Py_ssize_t i
    for i in range(doubles.count):
        if not 0 <= values[i] <= highest:
            raise RuntimeError(f"{op}: {rule}; got {values[i]}")
    return 0


@variadic
def rand(tuple sizes not None, *, size=None, generator=None, out=None, dtype=None, layout=None, device=None,
         requires_grad=False, pin_memory=False):
    """A tensor of the given shape, uniform from 0 up to, but without, 1.

    >>> x = tt.rand(2, 3)
    >>> x.shape, bool(0 <= x.min() <= x.max() < 1)
    (tinytensor.Size([2, 3]), True)
    """
    cdef Py_ssize_t shape[MAX_DIMS]
    check_placement(layout, device, requires_grad)
    fresh = new_target(read_spread_ints(sizes, size, shape, "rand", "size"), shape, dtype, dtypes.default_float, out,
                       "rand")
    return deliver(uniform(fresh, 0, 1, generator, "rand"), out, "rand")


@variadic
def randn(tuple sizes not None, *, size=None, generator=None, out=None, dtype=None, layout=None, device=None,
          requires_grad=False, pin_memory=False):
    """A tensor of the given shape, normal with mean 0 and variance 1.

    >>> tt.randn(2, 3).shape
    tinytensor.Size([2, 3])
    """
    cdef Py_ssize_t shape[MAX_DIMS]
    check_placement(layout, device, requires_grad)
    fresh = new_target(read_spread_ints(sizes, size, shape, "randn", "size"), shape, dtype, dtypes.default_float, out,
                       "randn")
    return deliver(gaussian(fresh, 0, 1, generator, "randn"), out, "randn")


def rand_like(TensorBase input not None, *, generator=None, dtype=None, layout=None, device=None,
              requires_grad=False, pin_memory=False, memory_format=None):
    """`rand` with the shape, dtype and stride order of `input`.

    >>> tt.rand_like(tt.zeros(2, 3)).shape
    tinytensor.Size([2, 3])
    """
    check_placement(layout, device, requires_grad)
    return uniform(new_target_like(input, dtype, memory_format), 0, 1, generator, "rand_like")


def randn_like(TensorBase input not None, *, generator=None, dtype=None, layout=None, device=None,
               requires_grad=False, pin_memory=False, memory_format=None):
    """`randn` with the shape, dtype and stride order of `input`.

    >>> tt.randn_like(tt.zeros(2, dtype=tt.float64)).dtype
    tinytensor.float64
    """
    check_placement(layout, device, requires_grad)
    return gaussian(new_target_like(input, dtype, memory_format), 0, 1, generator, "randn_like")


def uniform_(TensorBase self not None, from_=0, to=1, *, generator=None, **named):
    """Fill with numbers uniform from `from_`, which may be spelled `from`, up to, but without, `to`.

    >>> x = tt.empty(100).uniform_(2, 3)
    >>> bool(2 <= x.min() <= x.max() < 3)
    True
    """
    if named:
        from_ = named.pop("from", from_)
    cdef double low = read_real(from_, "uniform_", "from"), high = read_real(to, "uniform_", "to")
    if named:
        raise TypeError(f"uniform_() got an unexpected keyword argument {next(iter(named))!r}")
    fresh = new_stand_in(self, FLOAT16, "uniform_")
    assign_tensor(self, uniform(fresh, low, high, generator, "uniform_"), "uniform_")
    return self


def normal_(TensorBase self not None, mean=0, std=1, *, generator=None):
    """Fill with numbers from a normal distribution.

    >>> tt.empty(3).normal_(mean=5, std=0)
    tensor([5., 5., 5.])
    """
    cdef double centre = read_real(mean, "normal_", "mean"), spread = read_real(std, "normal_", "std")
    fresh = new_stand_in(self, FLOAT16, "normal_")
    assign_tensor(self, gaussian(fresh, centre, spread, generator, "normal_"), "normal_")
    return self


def normal(mean, std=1, size=None, *, generator=None, out=None, dtype=None, layout=None, device=None,
           requires_grad=False, pin_memory=False):
    """Numbers from normal distributions.

    Either `mean` and `std` are numbers and `size` is the shape, or one or both are tensors, which broadcast.

    >>> tt.normal(mean=10, std=2, size=(2, 3)).shape
    tinytensor.Size([2, 3])
    """
    cdef Layout shape
    cdef double spread = 1
    check_placement(layout, device, requires_grad)
    if size is not None:
        shape.rank = read_ints(size, shape.sizes, "normal", "size")
        fresh = new_target(shape.rank, shape.sizes, dtype, dtypes.default_float, out, "normal")
        gaussian(fresh, read_real(mean, "normal", "mean"), read_real(std, "normal", "std"), generator, "normal")
        return deliver(fresh, out, "normal")
    if dtype is not None or not (is_tensor(mean) or is_tensor(std)):
        raise TypeError("normal: expected a tensor for mean or std, or else a size; only a size goes with dtype")
    mean = twin(<TensorBase>mean) if is_tensor(mean) else read_real(mean, "normal", "mean")
    shape.rank = 0
    if is_tensor(mean):
        broadcast_into(&shape, (<TensorBase>mean).sizes, (<TensorBase>mean).rank, "normal")
    if is_tensor(std):
        std = twin(<TensorBase>std)
        broadcast_into(&shape, (<TensorBase>std).sizes, (<TensorBase>std).rank, "normal")
        if is_complex_code((<TensorBase>std).code):
            raise RuntimeError("normal: std cannot be complex")
        check_within(copy_tensor(<TensorBase>std, FLOAT64, True), INFINITY, "std cannot be negative", "normal")
    else:
        spread = read_real(std, "normal", "std")
    cdef int code = (<TensorBase>(mean if is_tensor(mean) else std)).code
    fresh = gaussian(new_target(shape.rank, shape.sizes, None, code, out, "normal"), 0, spread, generator, "normal")
    if fresh.count:
        (fresh.mul_(std) if is_tensor(std) else fresh).add_(mean)
    return deliver(fresh, out, "normal")


# Integers

cdef inline uint64_t below(uint64_t span, uint64_t word, object bits) except? 0xFFFFFFFFFFFFFFFF:
    """Uniform from 0 up to `span`. The few words that would favour some results are drawn again."""
    while word * span < span and word * span < -span % span:
        words = draw_words(bits, 1)
        word = (<uint64_t*>data_of(words))[0]
    return high_product(word, span)


cdef bint holds_integer(int code, int64_t value) noexcept:
    cdef int digits = 1 if code == BOOL else 8 * item_size(code) - (not is_unsigned_code(code))
    if is_float_code(code):
        return fabs(<double>value) <= largest_finite(code)
    if value < 0:
        return code > UINT64 and value >> digits == -1
    return code == UINT64 or value >> digits == 0


cdef TensorBase integers(TensorBase fresh, object given_low, object given_high, object generator, str op):
    cdef int64_t low = read_int(given_low, op, "low"), high = read_int(given_high, op, "high")
    bits = stream_of(generator, op).bit_generator
    if low >= high:
        raise RuntimeError(f"{op}: low must be less than high; got {low} and {high}")
    if is_complex_code(fresh.code) or not holds_integer(fresh.code, low) or not holds_integer(fresh.code, high - 1):
        raise RuntimeError(f"{op}: cannot draw integers from {low} to {high - 1} as {code_name(fresh.code)}")
    cdef TensorBase words, values = room_as(fresh, INT64)
    cdef const uint64_t* word
    cdef int64_t* value = <int64_t*>data_of(values)
    cdef Py_ssize_t i, block
    for block in range(divide_up(fresh.count, BLOCK)):
        words = draw_words(bits, min(fresh.count - block * BLOCK, <Py_ssize_t>BLOCK))
        word = <uint64_t*>data_of(words)
        for i in range(words.count):
            value[block * BLOCK + i] = low + <int64_t>below(<uint64_t>high - <uint64_t>low, word[i], bits)
    if is_float_code(fresh.code):
        round_inwards(value, fresh.count, low, high, digits_of(fresh.code))
    if fresh.code == BFLOAT16:  # a seed's numbers depend on rounding by way of float32
        values = copy_tensor(values, FLOAT32, True)
    settle(fresh, values)
    return fresh


cdef void round_inwards(int64_t* values, Py_ssize_t count, int64_t low, int64_t high, int digits) noexcept:
    """Keep the values that a float type would round to beyond the range inside it."""
    cdef int64_t last = floor_to_digits(high - 1, digits), first = -floor_to_digits(-low, digits)
    cdef Py_ssize_t i
    for i in range(count):
        values[i] = min(max(values[i], first), last)


cdef inline int64_t floor_to_digits(int64_t value, int digits) noexcept:
    cdef int dropped = 0
    while (~value if value < 0 else value) >> dropped >> digits:
        dropped += 1
    return value >> dropped << dropped


def randint(low=None, high=None, size=None, *, generator=None, out=None, dtype=None, layout=None, device=None,
            requires_grad=False, pin_memory=False):
    """Integers uniform from `low` up to, but without, `high`: `randint(high, size)` or `randint(low, high, size)`.

    >>> set(tt.randint(3, 5, (100,)).tolist()) <= {3, 4}
    True
    """
    cdef Py_ssize_t shape[MAX_DIMS]
    check_placement(layout, device, requires_grad)
    if size is None:
        low, high, size = None, low, high
    elif high is None:
        low, high = None, low
    fresh = new_target(read_ints(size, shape, "randint", "size"), shape, dtype, INT64, out, "randint")
    return deliver(integers(fresh, 0 if low is None else low, high, generator, "randint"), out, "randint")


def randint_like(TensorBase input not None, low=None, high=None, *, generator=None, dtype=None, layout=None,
                 device=None, requires_grad=False, pin_memory=False, memory_format=None):
    """`randint` with the shape, dtype and stride order of `input`. A single bound is `high`.

    >>> tt.randint_like(tt.zeros(3), 4, 5)
    tensor([4., 4., 4.])
    """
    check_placement(layout, device, requires_grad)
    if high is None:
        low, high = None, low
    return integers(new_target_like(input, dtype, memory_format), 0 if low is None else low, high, generator,
                    "randint_like")


def randperm(n, *, generator=None, out=None, dtype=None, layout=None, device=None, requires_grad=False,
             pin_memory=False):
    """The integers from 0 up to, but without, `n`, in random order.

    >>> sorted(tt.randperm(4).tolist())
    [0, 1, 2, 3]
    """
    cdef Py_ssize_t i, other, count = read_int(n, "randperm", "n")
    check_placement(layout, device, requires_grad)
    bits = stream_of(generator, "randperm").bit_generator
    cdef TensorBase fresh = new_target(1, &count, dtype, INT64, out, "randperm")
    if fresh.code == BOOL or is_complex_code(fresh.code):
        refuse_kind(fresh.code, "an integer or float", "randperm")
    if count and not (count - 1 <= ldexp(1, digits_of(fresh.code)) and holds_integer(fresh.code, count - 1)):
        raise RuntimeError(f"randperm: {code_name(fresh.code)} does not hold every integer up to {count - 1}")
    cdef TensorBase words, values = room_as(fresh, INT64)
    cdef int64_t* value = <int64_t*>data_of(values)
    for i in range(divide_up(count, BLOCK)):
        words = draw_words(bits, min(count - i * BLOCK, <Py_ssize_t>BLOCK))
        memcpy(value + i * BLOCK, data_of(words), 8 * words.count)
    for i in range(count):
        value[i] = below(i + 1, value[i], bits)
    cdef Released released = release_gil_for(values.storage.length)
    for i in range(count):  # each number in turn takes the place that was drawn for it
        other = value[i]
        value[i] = value[other]
        value[other] = i
    retake_gil(released)
    settle(fresh, values)
    return deliver(fresh, out, "randperm")


# Draws by given probabilities

cdef TensorBase draw_doubles(object stream, Py_ssize_t count):
    cdef TensorBase draws = new_empty(FLOAT64, 1, &count)
    fill_floats(stream.random, draws)
    return draws


cdef TensorBase coin_flips(TensorBase fresh, object p, object generator, str op):
    """`fresh` must be row-major."""
    stream = stream_of(generator, op)
    cdef TensorBase chances
    if is_complex_code(fresh.code) and fresh.count:
        refuse_kind(fresh.code, "a real", op)
    if is_tensor(p):
        if not is_float_code((<TensorBase>p).code) and fresh.count:
            refuse_kind((<TensorBase>p).code, "probabilities of a float", op)
        chances = new_empty(FLOAT64, fresh.rank, fresh.sizes)
        assign_tensor(chances, <TensorBase>p, op)
    else:
        chances = new_empty(FLOAT64, 0, NULL)
        (<double*>data_of(chances))[0] = read_real(p, op, "p")
    check_within(chances, 1, "a probability must be from 0 to 1", op)
    cdef TensorBase draws = draw_doubles(stream, fresh.count), values = room_as(fresh, BOOL)
    cdef const double* draw = <double*>data_of(draws)
    cdef const double* chance = <double*>data_of(chances)
    cdef uint8_t* value = <uint8_t*>data_of(values)
    cdef Py_ssize_t i, step = chances.rank > 0
    cdef Released released = release_gil_for(draws.storage.length)
    for i in range(fresh.count):
        value[i] = draw[i] < chance[i * step]
    retake_gil(released)
    settle(fresh, values)
    return fresh


def bernoulli(TensorBase input not None, p=None, *, generator=None, out=None):
    """Ones with the probabilities in `input`, or everywhere with the probability `p`, and otherwise zeros.

    >>> tt.bernoulli(tt.tensor([0., 1., 0.]))
    tensor([0., 1., 0.])
    """
    input = twin(input)
    fresh = new_target(input.rank, input.sizes, None, input.code, out, "bernoulli")
    return deliver(coin_flips(fresh, input if p is None else p, generator, "bernoulli"), out, "bernoulli")


def bernoulli_(TensorBase self not None, p=0.5, *, generator=None):
    """Fill with ones with probability `p`, a number or a tensor, and otherwise with zeros.

    >>> tt.zeros(3).bernoulli_(p=1.0)
    tensor([1., 1., 1.])
    """
    assign_tensor(self, coin_flips(new_stand_in(self, BOOL, "bernoulli_"), p, generator, "bernoulli_"), "bernoulli_")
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
        node, rest = 1, draws[i] * tree[1]
        if tree[1] == 0:  # as in PyTorch, choices of no weight come once the others are spent
            while signbit(tree[unspent]):
                unspent += 1
            node = unspent
        while node < choices:
            right = (rest >= tree[2 * node]) & (tree[2 * node + 1] > 0)
            rest -= right * tree[2 * node]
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


def multinomial(TensorBase input not None, num_samples, replacement=False, *, generator=None, out=None):
    """Indices drawn in proportion to the weights in a vector, or in each row of a matrix.

    >>> tt.multinomial(tt.tensor([0., 5., 0.]), 3, replacement=True)
    tensor([1, 1, 1])
    """
    cdef Py_ssize_t row, count = read_int(num_samples, "multinomial", "num_samples")
    cdef bint replaces = read_flag(replacement, "multinomial", "replacement")
    stream = stream_of(generator, "multinomial")
    read_out_code(out, INT64, "multinomial")
    if not 1 <= input.rank <= 2 or not is_float_code(input.code):
        raise RuntimeError(f"multinomial: expected floats in 1 or 2 dims, got {code_name(input.code)} in {input.rank}")
    cdef TensorBase weights = copy_tensor(input, FLOAT64, True)
    cdef Py_ssize_t choices = weights.sizes[weights.rank - 1], nodes = 2 * choices
    cdef Py_ssize_t[2] sizes = [weights.sizes[0] if weights.rank == 2 else 1, count]
    if count <= 0 or choices == 0 or (count > choices and not replaces):
        raise RuntimeError(f"multinomial: cannot draw {count} samples from {choices} with replacement={replacement}")
    check_within(weights, DBL_MAX, "a weight must be finite and not negative", "multinomial")
    for row in range(sizes[0]):
        if not any_positive(<double*>data_of(weights) + row * choices, choices):
            raise RuntimeError(f"multinomial: every weight in row {row} is zero")
    cdef TensorBase result = new_empty(INT64, weights.rank, &sizes[2 - weights.rank])
    cdef TensorBase tree = new_empty(FLOAT64, 1, &nodes), draws = draw_doubles(stream, result.count)
    cdef int64_t* picks = <int64_t*>data_of(result)
    cdef const double* draw = <double*>data_of(draws)
    cdef const double* weight = <double*>data_of(weights)
    cdef double* sums = <double*>data_of(tree)
    cdef Released released = release_gil_for(weights.storage.length + draws.storage.length)
    for row in range(sizes[0]):
        pick(picks + row * count, draw + row * count, count, weight + row * choices, sums, choices, replaces)
    retake_gil(released)
    return deliver(result, out, "multinomial")
