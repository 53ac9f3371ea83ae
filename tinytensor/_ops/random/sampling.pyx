"""Uniform and normal numbers, integers and permutations."""

from libc.math cimport INFINITY, M_SQRT1_2, fabs, ldexp
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.annotations cimport Axes, DType, Int, Ints, MemoryFormat, Operand, Out, Rng, Value
from tinytensor._core.dtype cimport type_name
from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.shape cimport Layout, broadcast_into, sizes_of
from tinytensor._core.tensor cimport Tensor, data_of, is_tensor
from tinytensor._engine.arguments cimport read_int, read_ints
from tinytensor._engine.copy cimport assign_tensor, copy_tensor
from tinytensor._engine.outputs cimport deliver
from tinytensor._engine.scalars cimport read_real
from tinytensor._kernels.elements cimport (
    BFLOAT16, BOOL, DTYPES, FLOAT16, FLOAT32, FLOAT64, FLOAT_KIND, INT64, MAX_DIMS, UINT64, divide_up, is_complex_type,
    is_float_type, is_integral_type, is_unsigned_type, item_size, largest_finite, working_type,
)
from tinytensor._kernels.generic cimport floating
from tinytensor._kernels.halves cimport narrow_to_bfloat, narrow_to_half, widen_bfloat, widen_half
from tinytensor._kernels.memoryviews cimport dims_at
from tinytensor._ops.random.generator cimport draw_words, fill_floats, is_mersenne, stream_of
from tinytensor._ops.random.targets cimport (
    check_within, fills_by_rows, flat_parts, new_stand_in, new_target, new_target_like, refuse_kind, room_as, settle,
)

from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.random.shapes import drawn

function, method, _ = decorators(shape=drawn)


cdef extern from *:
    """
    #define tt_high_product(a, b) ((uint64_t)((unsigned __int128)(a) * (b) >> 64))
    """
    uint64_t high_product "tt_high_product"(uint64_t a, uint64_t b)

cdef enum:
    BLOCK = 8192  # values whose bits are drawn at a time, so that they stay in the cache


# Floats

cdef inline int digits_of(int typenum) noexcept:
    return DTYPES[typenum if is_float_type(typenum) else FLOAT64].fraction_bits + 1


cdef inline floating rounded(floating value, int typenum) noexcept:
    if typenum == FLOAT16:
        return widen_half(narrow_to_half(<float>value))
    return widen_bfloat(narrow_to_bfloat(<float>value)) if typenum == BFLOAT16 else value


cdef int spread_evenly(floating* values, Py_ssize_t count, double low, double high, int typenum, object bits) except -1:
    """Fill with values in [low, high), which rounding to the dtype must not leave. A word makes two floats."""
    cdef floating value, first = rounded(<floating>low, typenum), last = rounded(<floating>high, typenum)
    cdef double step = ldexp(<double>last - first, -digits_of(typenum))
    cdef int dropped = 8 * sizeof(floating) - digits_of(typenum)
    cdef Py_ssize_t i, part
    cdef const void* raw
    cdef int64_t steps
    while count:
        part = min(count, <Py_ssize_t>BLOCK)
        words = draw_words(bits, divide_up(part * sizeof(floating), 8))
        raw = data_of(words)
        for i in range(part):
            steps = ((<uint32_t*>raw)[i] if floating is float else (<uint64_t*>raw)[i]) >> dropped
            value = rounded(<floating>(first + steps * step), typenum)
            values[i] = value if value < last else first
        values += part
        count -= part
    return 0


cdef Tensor uniform(Tensor fresh, double low, double high, object generator):
    stream = stream_of(generator)
    if is_integral_type(fresh.typenum):
        refuse_kind(fresh.typenum, "a float or complex")
    cdef Tensor parts = flat_parts(fresh)
    if not low <= high:
        raise RuntimeError(f"the range must not be reversed; got {low} to {high}")
    if not max(fabs(low), fabs(high), high - low) <= largest_finite(parts.typenum):
        raise RuntimeError(f"the range from {low} to {high} is too wide for {type_name(fresh.typenum)}")
    if is_mersenne(stream):
        stream.fill_uniform(parts, low, high)
        return fresh
    cdef Tensor values = room_as(parts, working_type(parts.typenum))
    if values.typenum == FLOAT32:
        spread_evenly(<float*>data_of(values), values.count, low, high, parts.typenum, stream.bit_generator)
    else:
        spread_evenly(<double*>data_of(values), values.count, low, high, parts.typenum, stream.bit_generator)
    settle(parts, values)
    return fresh


cdef Tensor gaussian(Tensor fresh, double mean, double std, object generator, bint row_major=True):
    """`row_major` is false if the tensor that `fresh` stands in for is not."""
    stream = stream_of(generator)
    if not std >= 0:
        raise RuntimeError(f"std cannot be negative; got {std}")
    if fresh.count == 0:
        return fresh
    if is_integral_type(fresh.typenum):
        refuse_kind(fresh.typenum, "a float or complex")
    if is_complex_type(fresh.typenum):
        std *= M_SQRT1_2  # each part has half of the variance
    cdef Tensor parts = flat_parts(fresh)
    if is_mersenne(stream):
        stream.fill_normal(parts, mean, std, row_major and fresh.row_major)
        return fresh
    cdef Tensor values = room_as(parts, working_type(parts.typenum))
    fill_floats(stream.standard_normal, values)
    if std != 1:
        values.mul_(std)
    if mean != 0:
        values.add_(mean)
    settle(parts, values)
    return fresh


@function(factory=True, spread="size")
def rand(size: Ints, *, generator: Rng | None = None, out: Out = None, dtype: DType | None = None) -> Tensor:
    """A tensor of the given shape, uniform from 0 up to, but without, 1.

    >>> x = tt.rand(2, 3)
    >>> x.shape, bool(0 <= x.min() <= x.max() < 1)
    (tinytensor.Size([2, 3]), True)
    """
    cdef Py_ssize_t shape[MAX_DIMS]
    fresh = new_target(dims_at(shape, read_ints(size, shape, "size")), dtype, dtypes.default_float, out, generator)
    return deliver(uniform(fresh, 0, 1, generator), out)


@function(factory=True, spread="size")
def randn(size: Ints, *, generator: Rng | None = None, out: Out = None, dtype: DType | None = None) -> Tensor:
    """A tensor of the given shape, normal with mean 0 and variance 1.

    >>> tt.randn(2, 3).shape
    tinytensor.Size([2, 3])
    """
    cdef Py_ssize_t shape[MAX_DIMS]
    fresh = new_target(dims_at(shape, read_ints(size, shape, "size")), dtype, dtypes.default_float, out, generator)
    return deliver(gaussian(fresh, 0, 1, generator, fills_by_rows(out, fresh)), out)


@function(factory=True)
def rand_like(input: Tensor, *, generator: Rng | None = None, dtype: DType | None = None,
              memory_format: MemoryFormat | None = None) -> Tensor:
    """`rand` with the shape, dtype and stride order of `input`.

    >>> tt.rand_like(tt.zeros(2, 3)).shape
    tinytensor.Size([2, 3])
    """
    return uniform(new_target_like(input, dtype, memory_format), 0, 1, generator)


@function(factory=True)
def randn_like(input: Tensor, *, generator: Rng | None = None, dtype: DType | None = None,
               memory_format: MemoryFormat | None = None) -> Tensor:
    """`randn` with the shape, dtype and stride order of `input`.

    >>> tt.randn_like(tt.zeros(2, dtype=tt.float64)).dtype
    tinytensor.float64
    """
    return gaussian(new_target_like(input, dtype, memory_format), 0, 1, generator)


@method(synonyms={"from": "from_"})
def uniform_(self: Tensor, from_: Value = 0, to: Value = 1, *, generator: Rng | None = None) -> Tensor:
    """Fill with numbers uniform from `from_`, which may be spelled `from`, up to, but without, `to`.

    >>> x = tt.empty(100).uniform_(2, 3)
    >>> bool(2 <= x.min() <= x.max() < 3)
    True
    """
    cdef double low = read_real(from_, "from"), high = read_real(to, "to")
    fresh = new_stand_in(self, FLOAT_KIND, is_mersenne(stream_of(generator)))
    assign_tensor(self, uniform(fresh, low, high, generator))
    return self


@method()
def normal_(self: Tensor, mean: Value = 0, std: Value = 1, *, generator: Rng | None = None) -> Tensor:
    """Fill with numbers from a normal distribution.

    >>> tt.empty(3).normal_(mean=5, std=0)
    tensor([5., 5., 5.])
    """
    cdef double centre = read_real(mean, "mean"), spread = read_real(std, "std")
    fresh = new_stand_in(self, FLOAT_KIND, is_mersenne(stream_of(generator)))
    assign_tensor(self, gaussian(fresh, centre, spread, generator, self.row_major))
    return self


@function(factory=True, default_device=False)
def normal(mean: Operand, std: Operand = 1, size: Ints | None = None, *, generator: Rng | None = None, out: Out = None,
           dtype: DType | None = None) -> Tensor:
    """Numbers from normal distributions.

    Either `mean` and `std` are numbers and `size` is the shape, or one or both are tensors, which broadcast.

    >>> tt.normal(mean=10, std=2, size=(2, 3)).shape
    tinytensor.Size([2, 3])
    """
    cdef Layout shape
    cdef double spread = 1
    if size is not None:
        shape.rank = read_ints(size, shape.sizes, "size")
        fresh = new_target(sizes_of(&shape), dtype, dtypes.default_float, out, generator)
        gaussian(fresh, read_real(mean, "mean"), read_real(std, "std"), generator, fills_by_rows(out, fresh))
        return deliver(fresh, out)
    if dtype is not None or not (is_tensor(mean) or is_tensor(std)):
        raise TypeError("expected a tensor for mean or std, or else a size; only a size goes with dtype")
    mean = mean if is_tensor(mean) else read_real(mean, "mean")
    shape.rank = 0
    if is_tensor(mean):
        broadcast_into(&shape, (<Tensor>mean).sizes)
    if is_tensor(std):
        broadcast_into(&shape, (<Tensor>std).sizes)
        if is_complex_type((<Tensor>std).typenum):
            raise RuntimeError("std cannot be complex")
        check_within(copy_tensor(<Tensor>std, FLOAT64, True), INFINITY, "std cannot be negative")
    else:
        spread = read_real(std, "std")
    cdef int typenum = (<Tensor>(mean if is_tensor(mean) else std)).typenum
    fresh = new_target(sizes_of(&shape), None, typenum, out, generator)
    gaussian(fresh, 0, spread, generator, fills_by_rows(out, fresh))
    if fresh.count:
        (fresh.mul_(std) if is_tensor(std) else fresh).add_(mean)
    return deliver(fresh, out)


# Integers

cdef inline uint64_t below(uint64_t span, uint64_t word, object bits) except? 0xFFFFFFFFFFFFFFFF:
    """Uniform from 0 up to `span`. The few words that would favour some results are drawn again."""
    while word * span < span and word * span < -span % span:
        words = draw_words(bits, 1)
        word = (<uint64_t*>data_of(words))[0]
    return high_product(word, span)


cdef bint holds_integer(int typenum, int64_t value) noexcept:
    cdef int digits = 1 if typenum == BOOL else 8 * item_size(typenum) - (0 if is_unsigned_type(typenum) else 1)
    if is_float_type(typenum):
        return fabs(<double>value) <= largest_finite(typenum)
    if value < 0:
        return DTYPES[typenum].is_signed and value >> digits == -1
    return typenum == UINT64 or value >> digits == 0


cdef Tensor integers(Tensor fresh, object given_low, object given_high, object generator):
    cdef int64_t low = read_int(given_low, "low"), high = read_int(given_high, "high")
    stream = stream_of(generator)
    if low >= high:
        raise RuntimeError(f"low must be less than high; got {low} and {high}")
    if is_complex_type(fresh.typenum) or not (holds_integer(fresh.typenum, low)
                                              and holds_integer(fresh.typenum, high - 1)):
        raise RuntimeError(f"cannot draw integers from {low} to {high - 1} as {type_name(fresh.typenum)}")
    cdef Tensor values = room_as(fresh, INT64)
    cdef int64_t* value = <int64_t*>data_of(values)
    if is_mersenne(stream):
        stream.fill_integers(flat_parts(values), low, high, fresh.dtype)
    else:
        fill_between(value, fresh.count, low, high, stream.bit_generator)
    if is_float_type(fresh.typenum):
        round_inwards(value, fresh.count, low, high, digits_of(fresh.typenum))
    settle(fresh, values)
    return fresh


cdef int fill_between(int64_t* values, Py_ssize_t count, int64_t low, int64_t high, object bits) except -1:
    cdef Tensor words
    cdef const uint64_t* word
    cdef Py_ssize_t i, block
    for block in range(divide_up(count, BLOCK)):
        words = draw_words(bits, min(count - block * BLOCK, <Py_ssize_t>BLOCK))
        word = <uint64_t*>data_of(words)
        for i in range(words.count):
            values[block * BLOCK + i] = low + <int64_t>below(<uint64_t>high - <uint64_t>low, word[i], bits)
    return 0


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


@function(factory=True)
def randint(low: int | None = None, high: Axes = None, size: Ints | None = None, *, generator: Rng | None = None,
            out: Out = None, dtype: DType | None = None) -> Tensor:
    """Integers uniform from `low` up to, but without, `high`: `randint(high, size)` or `randint(low, high, size)`.

    >>> set(tt.randint(3, 5, (100,)).tolist()) <= {3, 4}
    True
    """
    cdef Py_ssize_t shape[MAX_DIMS]
    if size is None:
        low, high, size = None, low, high
    elif high is None:
        low, high = None, low
    fresh = new_target(dims_at(shape, read_ints(size, shape, "size")), dtype, INT64, out, generator)
    return deliver(integers(fresh, 0 if low is None else low, high, generator), out)


@function(factory=True)
def randint_like(input: Tensor, low: int | None = None, high: int | None = None, *, generator: Rng | None = None,
                 dtype: DType | None = None, memory_format: MemoryFormat | None = None) -> Tensor:
    """`randint` with the shape, dtype and stride order of `input`. A single bound is `high`.

    >>> tt.randint_like(tt.zeros(3), 4, 5)
    tensor([4., 4., 4.])
    """
    if high is None:
        low, high = None, low
    return integers(new_target_like(input, dtype, memory_format), 0 if low is None else low, high, generator)


cdef int permute(Tensor values, object bits) except -1:
    cdef Tensor words
    cdef Py_ssize_t i, other, n = values.count
    cdef int64_t* value = <int64_t*>data_of(values)
    for i in range(divide_up(n, BLOCK)):
        words = draw_words(bits, min(n - i * BLOCK, <Py_ssize_t>BLOCK))
        memcpy(value + i * BLOCK, data_of(words), 8 * words.count)
    for i in range(n):
        value[i] = below(i + 1, value[i], bits)
    cdef Section section
    release_gil(&section, len(values.storage.bytes))
    for i in range(n):  # each number in turn takes the place that was drawn for it
        other = value[i]
        value[i] = value[other]
        value[other] = i
    return retake_gil(&section)


cdef int permute_as_pytorch(Tensor values, Tensor swaps) except -1:
    """Each place in turn swaps with a later one. `swaps` are private int64s that say how much later."""
    cdef int64_t* value = <int64_t*>data_of(values)
    cdef const int64_t* later = <int64_t*>data_of(swaps)
    cdef Py_ssize_t i
    for i in range(values.count):
        value[i] = i
    for i in range(values.count - 1):
        value[i], value[i + later[i]] = value[i + later[i]], value[i]
    return 0


@function(factory=True)
def randperm(n: Int, *, generator: Rng | None = None, out: Out = None, dtype: DType | None = None) -> Tensor:
    """The integers from 0 up to, but without, `n`, in random order.

    >>> sorted(tt.randperm(4).tolist())
    [0, 1, 2, 3]
    """
    stream = stream_of(generator)
    cdef Tensor fresh = new_target(dims_at(&n, 1), dtype, INT64, out, generator)
    if fresh.typenum == BOOL or is_complex_type(fresh.typenum):
        refuse_kind(fresh.typenum, "an integer or float")
    if n and not (n - 1 <= ldexp(1, digits_of(fresh.typenum)) and holds_integer(fresh.typenum, n - 1)):
        raise RuntimeError(f"{type_name(fresh.typenum)} does not hold every integer up to {n - 1}")
    cdef Tensor values = room_as(fresh, INT64)
    if is_mersenne(stream):
        permute_as_pytorch(values, stream.swaps(n))
    else:
        permute(values, stream.bit_generator)
    settle(fresh, values)
    return deliver(fresh, out)
