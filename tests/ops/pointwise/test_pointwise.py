"""What PyTorch cannot vouch for: overlap, odd memory, the wide unsigned types, and failures that change nothing."""

import operator
import threading
from collections import UserList, deque, namedtuple
from functools import partial

import numpy as np
import pytest
from support import FREE_THREADED, allocations, assert_same, misaligned, noise

import tinytensor as tt

UNARY = """neg abs sign square reciprocal sqrt rsqrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh
    cosh tanh asinh acosh atanh erf sigmoid relu floor ceil round trunc frac angle isnan isinf isfinite logical_not
    nan_to_num""".split()
COMPARISONS = "eq ne lt le gt ge".split()
DIVISIONS = "floor_divide remainder fmod".split()
BITWISE = "bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift".split()
BINARY = """add sub mul div true_divide pow maximum minimum copysign atan2 hypot logaddexp clamp_min clamp_max
    logical_and logical_or logical_xor""".split() + COMPARISONS + DIVISIONS + BITWISE
ARITY = dict.fromkeys([*UNARY, "bitwise_not"], 1) | dict.fromkeys(BINARY, 2) | {"clamp": 3, "lerp": 3, "addcmul": 3}
WITH_OUT = [name for name in ARITY if name not in ("relu", "isnan", "isinf", "isfinite")]
IN_PLACE = [name for name in ARITY if hasattr(tt.Tensor, f"{name}_")]
INTEGERS = "uint8 uint16 uint32 uint64 int8 int16 int32 int64".split()

# Pairs of views of one square array: a target, and a source that shares its memory.
OVERLAPS = [
    lambda a: (a, a),
    lambda a: (a, a.T),
    lambda a: (a[1:], a[:-1]),
    lambda a: (a[:-1], a[1:]),
    lambda a: (a[:, 1:], a[:, :-1]),
    lambda a: (a, a[::-1, ::-1]),
    lambda a: (a[::-1], a),
    lambda a: (a, np.broadcast_to(a[0], a.shape)),
]


def values_for(name, shape):
    return noise(shape, "int64") % 7 + 1 if name.startswith("bitwise") else (noise(shape) + 1) / 64


@pytest.mark.parametrize("size", [3, 230])
@pytest.mark.parametrize("name", ARITY)
def test_an_operand_that_overlaps_the_target_is_read_first(name, size):
    function, arity = getattr(tt, name), ARITY[name]
    for views in OVERLAPS:
        for form in ["out"] * (name in WITH_OUT) + ["in place"] * (name in IN_PLACE):
            target, source = map(tt.from_numpy, views(values_for(name, (size, size))))  # two storages, one memory
            operands = [source if form == "out" else target, *[source] * (arity - 1)]
            expected = function(*(operand.clone() for operand in operands)).to(target.dtype)
            result = function(*operands, out=target) if form == "out" else getattr(tt.Tensor, f"{name}_")(*operands)
            assert result is target
            assert_same(target, expected.numpy())


def test_an_operand_inside_the_target_may_be_0d_or_of_another_width():
    for count in (5, 100_000):
        x = tt.arange(2.0, count + 2)
        x *= x[0]
        assert_same(x, np.arange(2, count + 2, dtype="float32") * 2)
        expected = x.numpy() > 7
        assert_same(tt.gt(x, 7, out=x.view(tt.bool)[:count]), expected)


@pytest.mark.parametrize("name", ARITY)
def test_expanded_and_read_only_targets_are_refused(name):
    array = values_for(name, (2, 3))
    before, operands = array.copy(), [tt.tensor(array)] * ARITY[name]
    read_only = array.view()
    read_only.flags.writeable = False
    for target in (tt.from_numpy(read_only), tt.from_numpy(array)[0].expand(2, 3)):
        if name in WITH_OUT:
            with pytest.raises(RuntimeError, match="expanded|read-only"):
                getattr(tt, name)(*operands, out=target)
        if name in IN_PLACE:
            with pytest.raises(RuntimeError, match="expanded|read-only"):
                getattr(target, f"{name}_")(*operands[1:])
    assert_same(tt.from_numpy(array), before)


def test_a_mask_may_overlap_its_target():
    mask = tt.tensor([[False, True], [False, False]])
    assert mask.masked_fill_(mask.T, True).tolist() == [[False, True], [True, False]]
    x = tt.arange(4)
    assert tt.where(x > 0, x[::-1], x, out=x).tolist() == [0, 2, 1, 0]


@pytest.mark.parametrize("name", ARITY)
def test_negative_strides(name):
    x = tt.from_numpy(values_for(name, (5, 70))[::-1, ::-1])
    copy = tt.from_numpy(np.ascontiguousarray(x.numpy()))
    assert_same(getattr(tt, name)(*[x] * ARITY[name]), getattr(tt, name)(*[copy] * ARITY[name]).numpy())


def outcome(function, *operands):
    try:
        return function(*operands).to(tt.float64).nan_to_num(-99).tolist()
    except (RuntimeError, TypeError) as error:
        return str(error)


@pytest.mark.parametrize("name", [*ARITY, "where", "isclose"])
def test_any_bool_byte_but_zero_is_true(name):
    arity = (ARITY | {"where": 3, "isclose": 2})[name]
    raw = np.random.default_rng(0).choice(np.array([0, 0, 1, 2, 128, 255], "uint8"), (arity, 90))
    odd, plain, function = tt.from_numpy(raw.view(bool)), tt.from_numpy(raw != 0), getattr(tt, name)
    assert outcome(function, *odd) == outcome(function, *plain)
    for other in [tt.ones(90, dtype=tt.uint8), tt.ones(90), True] * (arity == 2 and name != "isclose"):
        assert outcome(function, odd[0], other) == outcome(function, plain[0], other)


@pytest.mark.parametrize("dtype", [tt.float16, tt.bfloat16, tt.float32, tt.float64])
@pytest.mark.parametrize("function", [tt.maximum, tt.minimum, tt.clamp_min, tt.clamp_max])
def test_nan_wins_from_either_side(function, dtype):
    for at in (0, 35, 69):
        x, ones = tt.arange(70, dtype=dtype), tt.ones(70, dtype=dtype)
        x[at] = tt.nan
        assert function(x, ones).isnan().nonzero().tolist() == function(ones, x).isnan().nonzero().tolist() == [[at]]


@pytest.mark.parametrize("dtype", INTEGERS[4:])
def test_the_lowest_integer_over_minus_one_wraps(dtype):
    lowest = int(np.iinfo(dtype).min)
    x = tt.tensor([lowest, 9] * 20, dtype=getattr(tt, dtype))
    for divisor in (-1, tt.full_like(x, -1)):
        assert (x // divisor).tolist() == x.div(divisor, rounding_mode="trunc").tolist() == [lowest, -9] * 20
        assert (x % divisor).tolist() == x.fmod(divisor).tolist() == [0] * 40


@pytest.mark.parametrize("count", [3, 200_000])
@pytest.mark.parametrize("dtype", ["uint8", "int32", "uint64"])
@pytest.mark.parametrize("name", [*DIVISIONS, "div"])
def test_division_by_zero_changes_nothing(name, dtype, count, threads):
    keywords = {"rounding_mode": "trunc"} if name == "div" else {}
    x, divisor = tt.full((count,), 7, dtype=getattr(tt, dtype)), tt.full((count,), 2, dtype=getattr(tt, dtype))
    divisor[-1], empty = 0, x.new_empty(0)
    function, in_place = partial(getattr(tt, name), x, **keywords), partial(getattr(x, f"{name}_"), **keywords)
    for call in (function, in_place, partial(function, out=x), partial(function, out=empty)):
        for zero in (divisor, 0):
            with pytest.raises(RuntimeError, match="ZeroDivisionError"):
                call(zero)
    assert_same(x, np.full(count, 7, dtype))
    assert empty.shape == (0,)


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize("name", COMPARISONS)
def test_comparison_with_any_integer_is_exact(name, dtype):
    low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
    values, compare = [low, 0, 44, high], getattr(operator, name)
    x = tt.from_numpy(np.array(values, dtype))
    for number in (max(low - 1, -(2**63)), low, -1, 300, high, min(high + 1, 2**64 - 1), 2**63, 2**64 - 1):
        for given in (number, tt.tensor(number, dtype=tt.int64 if number < 0 else tt.uint64)):
            assert compare(x, given).tolist() == [compare(value, number) for value in values]
            assert compare(given, x).tolist() == [compare(number, value) for value in values]


@pytest.mark.parametrize("dtype", INTEGERS[1:4])
@pytest.mark.parametrize(("name", "ufunc"), [
    ("add", np.add), ("sub", np.subtract), ("mul", np.multiply), ("floor_divide", np.floor_divide), ("fmod", np.fmod),
    ("remainder", np.remainder), ("pow", np.power), ("maximum", np.maximum), ("minimum", np.minimum), ("lt", np.less),
    ("ge", np.greater_equal), ("eq", np.equal), ("bitwise_and", np.bitwise_and), ("bitwise_or", np.bitwise_or),
    ("bitwise_xor", np.bitwise_xor), ("bitwise_left_shift", np.left_shift), ("bitwise_right_shift", np.right_shift),
    ("neg", np.negative), ("abs", np.abs), ("sign", np.sign), ("square", np.square), ("bitwise_not", np.invert),
])
def test_wide_unsigned_types(name, ufunc, dtype):
    high = int(np.iinfo(dtype).max)
    values = np.array([0, 1, 2, 15, 31, 63, 64, 1000, high // 2, high // 2 + 1, high - 1, high], dtype)
    arrays = [values[:, None], values[1:]][: ufunc.nin]
    assert_same(getattr(tt, name)(*map(tt.from_numpy, arrays)), ufunc(*arrays))


@pytest.mark.parametrize("dtype", ["float32", "float64", "int64", "complex128"])
def test_a_misaligned_or_swapped_ndarray_operand(dtype):
    array = noise(70, dtype)
    for awkward in (misaligned(array), array.astype(array.dtype.newbyteorder())):
        assert_same(tt.tensor(array) + awkward, array * 2)
        assert_same(tt.where(tt.tensor(True), awkward, 0), array)


def test_an_empty_out_is_allocated_once():
    x, out = tt.ones(300, 400).T, tt.empty(0)
    before = allocations()
    assert tt.add(x, x, out=out).stride() == x.stride()
    assert allocations() == before + 1 + FREE_THREADED  # there the result is made before `out` is resized


def test_operands_that_another_thread_rebinds():
    """Integers that meet a half type are copied without the GIL, in the middle of the call."""
    x, y, done = tt.ones(200_000, dtype=tt.float16), tt.ones(200_000, dtype=tt.int32), threading.Event()

    def rebind():
        while not done.is_set():
            for tensor in (x, y):
                tensor.set_(tensor.new_ones(1))
                tensor.set_(tensor.new_ones(200_000))

    thread = threading.Thread(target=rebind)
    thread.start()
    try:
        for _ in range(40):
            assert (x + y).eq(2).all()
    finally:
        done.set()
        thread.join()


def test_numpy_functions_give_numpy_results():
    x = tt.arange(3.0)
    assert type(np.sum(x)) is np.float32 and np.sum(x) == 3
    for container in (list, tuple, deque, UserList, lambda items: namedtuple("Pair", "a b")(*items)):
        assert np.concatenate(container([x, x])).tolist() == [0, 1, 2] * 2
        assert np.stack(container([x, x.numpy()]), out=tt.empty(2, 3)).tolist() == [[0, 1, 2]] * 2
    assert np.block([[x], [x]]).shape == (2, 3)
    assert np.ones(2, like=x).tolist() == np.array([1, 1], like=x).tolist() == [1, 1]


def test_ufuncs_give_tensors():
    x, array = tt.arange(3.0), np.ones(3, "float32")
    assert_same(np.add.reduce(x), np.array(3, "float32"))
    assert_same(np.float64(2) * x, np.array([0, 2, 4], "float32"))
    assert [part.tolist() for part in np.divmod(x, 2)] == [[0, 0, 1], [0, 1, 0]]
    same = array
    array += x
    assert array is same and array.tolist() == [1, 2, 3]
    assert np.add(array, 1, out=x, where=x > 0) is x and x.tolist() == [0, 3, 4]
    assert np.add.at(x, [0, 0], 1) is None and x.tolist() == [2, 3, 4]


@pytest.mark.parametrize(("name", "dtype"), [("gcd", "int16"), ("lcm", "int64"), ("fmax", "float32"),
                                             ("fmin", "float64"), ("heaviside", "float32")])
def test_choices_over_several_vectors(name, dtype):
    a, b = np.random.default_rng(0).integers(-20, 20, (2, 333)).astype(dtype)
    assert_same(getattr(tt, name)(tt.from_numpy(a), tt.from_numpy(b)), getattr(np, name)(a, b))
