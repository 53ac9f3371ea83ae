"""`PackedMatrix` against NumPy, which here follows the description in `docs/architecture.md`."""

import numpy as np
import pytest

import tinytensor as tt
from tinytensor._engine.packed import PackedMatrix

FLOATS = ("float32", "bfloat16", "float16")
QUANTIZED = ("int8", "int4", "qint8")
# (out, in): around a panel, a tile, a block, a rotation and a section.
SHAPES = [(1, 1), (3, 5), (16, 32), (17, 63), (33, 64), (64, 65), (70, 200), (130, 384), (20, 1025), (67, 4100)]
BITS = np.arange(64)
SIGNS = (-1.0) ** np.bitwise_count(BITS & BITS >> 3)
ROTATION = SIGNS[:, None] * (-1.0) ** np.bitwise_count(BITS[:, None] & BITS) / 8


def normal(*shape, dtype="float32", seed=0):
    return tt.from_numpy(np.random.default_rng([seed, *shape]).standard_normal(shape)).to(getattr(tt, dtype))


def packed(shape, format):
    return PackedMatrix(normal(*shape, dtype=format if format in FLOATS else "float32"), format)


def doubles(tensor):
    return tensor.double().numpy()


def by_additions(blocks):
    """`blocks @ ROTATION`, rounded in float32 as the kernels round it."""
    blocks = blocks * np.float32(SIGNS / 8)
    for distance in 1, 2, 4, 8, 16, 32:
        blocks = blocks[:, BITS ^ distance] + np.where(BITS & distance, -blocks, blocks)
    return blocks


def rotated(rows, rotate=lambda blocks: blocks @ ROTATION):
    depth = rows.shape[1]
    for start in [*range(0, depth - 63, 64), *([depth - 64] if depth > 64 and depth % 64 else [])]:
        rows[:, start : start + 64] = rotate(rows[:, start : start + 64])
    return rows


def codes_of(matrix):
    parts = {name: part.numpy().astype(np.int64) for name, part in matrix.portable().items()}
    if matrix.format != "int4":
        return parts["codes"]
    both = parts["codes"].reshape(*parts["steps"].shape, 16)
    codes = parts["lowest"][..., None] + parts["steps"][..., None] * np.concatenate([both & 15, both >> 4], -1)
    return codes.reshape(len(codes), -1)[:, : matrix.shape[1]]


def relative_error(found, exact):
    return np.linalg.norm(doubles(found) - exact) / np.linalg.norm(exact)


@pytest.mark.parametrize("format", FLOATS)
@pytest.mark.parametrize("shape", SHAPES)
def test_floats_are_kept_and_multiplied_in_full(shape, format):
    weight, bias = normal(*shape, dtype=format), normal(shape[0])
    matrix = PackedMatrix(weight)
    assert (matrix.format, matrix.shape, matrix.dtype) == (format, shape, weight.dtype)
    assert tt.equal(matrix.unpack(), weight)
    for rows in (1, 2, 3, 4, 5, 6, 7, 8, 16, 71):
        x = normal(rows, shape[1], seed=1)
        exact = doubles(x) @ doubles(weight).T + doubles(bias)
        np.testing.assert_allclose(matrix.product(x, bias).numpy(), exact, atol=1e-5 * shape[1] ** 0.5)


@pytest.mark.parametrize("format", QUANTIZED)
@pytest.mark.parametrize("shape", SHAPES)
def test_the_portable_form_describes_the_values(shape, format):
    matrix = packed(shape, format)
    values = doubles(matrix.unpack())
    described = codes_of(matrix) * doubles(matrix.portable()["scales"])[:, None]
    if format != "qint8":
        values = rotated(values / doubles(matrix.portable()["factors"]))
    np.testing.assert_allclose(values, described, atol=2e-6)
    assert relative_error(matrix.unpack(), doubles(normal(*shape))) < (0.09 if format == "int4" else 0.01)


@pytest.mark.parametrize("small_pairs", [False, True])
@pytest.mark.parametrize("format", QUANTIZED)
@pytest.mark.parametrize("shape", SHAPES)
def test_products_use_those_values(shape, format, small_pairs):
    matrix, bias = PackedMatrix(normal(*shape), format, small_pairs), normal(shape[0])
    parts = matrix.portable()
    for rows in (1, 2, 3, 4, 5, 6, 7, 8, 16, 71):
        x = normal(rows, shape[1], seed=1)
        left = x.numpy() if format == "qint8" else rotated(x.numpy() * parts["factors"].numpy(), by_additions)
        peaks = abs(left).max(1, keepdims=True)
        sums = np.rint(left * (127 / peaks)).astype(np.float64) @ codes_of(matrix).T
        exact = sums.astype(np.float32) * parts["scales"].numpy() * (peaks / 127)
        np.testing.assert_allclose(matrix.product(x, bias).numpy(), exact + bias.numpy(), rtol=0,
                                   atol=0 if shape[1] <= 4096 else 1e-4)


@pytest.mark.parametrize("format", ["int8", "qint8"])
@pytest.mark.parametrize("shape", SHAPES)
def test_small_pairs(shape, format):
    matrix = PackedMatrix(normal(*shape), format, small_pairs=True)
    codes = np.pad(codes_of(matrix), [(0, 0), (0, shape[1] % 2)])
    assert abs(codes[:, ::2] + codes[:, 1::2]).max() <= 128
    assert relative_error(matrix.unpack(), doubles(normal(*shape))) < 0.0135


@pytest.mark.parametrize("depth", [64, 4096, 140_000])
@pytest.mark.parametrize("pairs", [[(-128, -128), (127, 127)], [(-128, 0), (127, 1)], [(-64, -64), (127, -128)],
                                   [(-128, -1), (0, 0)], [(0, 0), (65, 64)]])
def test_the_largest_codes_neither_saturate_nor_overflow(depth, pairs):
    codes = tt.tensor(pairs, dtype=tt.int8).repeat(1, depth // 2)
    matrix = PackedMatrix.from_portable({"codes": codes, "scales": tt.ones(2)}, "qint8", (2, depth))
    x = tt.tensor([[127.0], [-127.0]]).expand(2, depth)
    np.testing.assert_allclose(matrix.product(x).numpy(), doubles(x) @ doubles(codes).T, rtol=1e-6)


@pytest.mark.parametrize("rows", [1, 8])
def test_the_largest_nibbles_do_not_either(rows):
    parts = {"codes": tt.tensor([[0], [255]], dtype=tt.uint8).expand(2, 64), "scales": tt.ones(2),
             "factors": tt.ones(128),
             "steps": tt.full((2, 4), 17, dtype=tt.uint8), "lowest": tt.full((2, 4), -128, dtype=tt.int8)}
    x = tt.from_numpy(np.tile(ROTATION.sum(1) * 127, (rows, 2))).float()  # whose codes are all 127
    product = PackedMatrix.from_portable(parts, "int4", (2, 128)).product(x)
    assert product.tolist() == [[-128 * 127 * 128, 127 * 127 * 128]] * rows


def test_an_outlier_in_the_input_costs_little():
    weight, x = normal(64, 576), normal(8, 576, seed=1)
    weight[:, 7], x[:, 7] = normal(64) / 4, 100
    exact = doubles(x) @ doubles(weight).T
    assert relative_error(PackedMatrix(weight, "int8").product(x), exact) < 0.025
    assert relative_error(PackedMatrix(weight, "qint8").product(x), exact) > 0.1


@pytest.mark.parametrize(("format", "bound"), [("int8", 0.02), ("int4", 0.12)])
def test_inputs_that_are_large_where_the_weights_are_small(format, bound):
    sizes = tt.logspace(-0.5, 0.5, 576)
    weight, x = normal(300, 576) * sizes**2, normal(8, 576, seed=1) / sizes
    matrix = PackedMatrix(weight, format)
    squares = doubles(weight) ** 2
    np.testing.assert_allclose(matrix.portable()["factors"], (squares.mean(0) / squares.mean()) ** 0.25, rtol=1e-6)
    assert relative_error(matrix.product(x), doubles(x) @ doubles(weight).T) < bound


@pytest.mark.parametrize("format", FLOATS + QUANTIZED)
class TestEveryFormat:
    @pytest.mark.parametrize("dtype", FLOATS)
    def test_any_layout_and_dtype_of_input(self, format, dtype):
        matrix, bias = packed((70, 1100), format), normal(140, dtype=dtype)[::2]
        wide = normal(2, 5, 2200, dtype=dtype)
        for x in wide[..., ::2], wide[..., :1100].transpose(0, 1), wide[0, 0, :1100], wide[:, :, :1].expand(2, 5, 1100):
            dense = matrix.product(x.float().reshape(-1, 1100).contiguous(), bias.float())
            found = matrix.product(x, bias)
            assert found.dtype == x.dtype
            assert tt.equal(found, dense.view(*x.shape[:-1], 70).to(x.dtype))

    def test_any_layout_of_weight(self, format):
        whole = normal(140, 300, dtype=format if format in FLOATS else "bfloat16")
        for weight in whole.T, whole[::2, ::3], whole[:1].expand(20, 300), whole[:, :1].expand(140, 70):
            assert tt.equal(PackedMatrix(weight, format).unpack(), PackedMatrix(weight.contiguous(), format).unpack())

    def test_neither_threads_nor_other_rows_change_a_result(self, format):
        matrix, x, threads = packed((600, 1100), format), normal(300, 1100), tt.get_num_threads()
        expected = matrix.product(x)
        try:
            for count in 1, 3:
                tt.set_num_threads(count)
                assert tt.equal(packed((600, 1100), format).product(x), expected)
        finally:
            tt.set_num_threads(threads)
        for rows in 1, 2, 4, 9, 16, 32:
            assert tt.equal(matrix.product(x[-rows:]), expected[-rows:])

    def test_empty_shapes(self, format):
        assert packed((0, 5), format).product(tt.ones(3, 5)).shape == (3, 0)
        assert packed((4, 5), format).product(tt.ones(2, 0, 5)).shape == (2, 0, 4)
        assert packed((2, 0), format).product(tt.ones(9, 0), tt.tensor([1.0, 2.0])).tolist() == [[1, 2]] * 9
        assert packed((2, 0), format).product(tt.ones(0)).tolist() == [0, 0]
        for shape in (0, 0), (0, 5), (5, 0):
            assert PackedMatrix.from_portable(packed(shape, format).portable(), format, shape).unpack().shape == shape

    @pytest.mark.parametrize("bad", [float("nan"), float("inf"), -float("inf")])
    def test_what_is_not_finite_spoils_its_row_and_no_other(self, format, bad):
        matrix = packed((20, 150), format)
        for place in 0, 70, 149:
            x = normal(3, 150)
            expected = matrix.product(x)
            x[1, place] = bad
            assert not matrix.product(x)[1].isfinite().any()
            assert tt.equal(matrix.product(x)[::2], expected[::2])

    @pytest.mark.parametrize("size", [0, 1e-30, 1e30])
    def test_inputs_of_any_size(self, format, size):
        matrix, x = packed((20, 150), format), normal(3, 150)
        np.testing.assert_allclose(doubles(matrix.product(x * size)), doubles(matrix.product(x)) * size, atol=size / 5)

    def test_a_part(self, format):
        matrix, x = packed((100, 1100), format), normal(25, 1100)
        for first, count in (0, 7), (16, 84), (48, 33), (96, 4), (32, 0):
            for some in x, x[:1]:
                assert tt.equal(matrix.part(first, count).product(some), matrix.product(some)[:, first : first + count])
        assert matrix.part(8, 16) is matrix.part(96, 5) is matrix.part(-16, 16) is None

    def test_rows(self, format):
        matrix, indices = packed((70, 1100), format), tt.tensor([[69, 0, 17], [17, 3, 64]])
        for some in indices, indices.T.int(), indices[0, 0], indices[:0], indices[:1].expand(4, 3):
            assert tt.equal(matrix.rows(some), matrix.unpack()[some.long()])
        for index in -1, 70:
            with pytest.raises(IndexError):
                matrix.rows(tt.tensor([0, index]))

    @pytest.mark.parametrize("shape", [(3, 5), (70, 200), (17, 4100)])
    def test_the_portable_form_round_trips(self, format, shape):
        matrix, x = packed(shape, format), normal(7, shape[1])
        again = PackedMatrix.from_portable(matrix.portable(), format, shape)
        assert (again.format, again.dtype, again.nbytes) == (format, matrix.dtype, matrix.nbytes)
        assert all(tt.equal(part, again.portable()[name]) for name, part in matrix.portable().items())
        assert tt.equal(again.product(x), matrix.product(x))


def test_sizes():
    """With so few outputs, the factors take half a bit."""
    bits = {format: packed((64, 1024), format).nbytes * 8 / (64 * 1024) for format in FLOATS + QUANTIZED}
    assert bits == {"float32": 32, "bfloat16": 16, "float16": 16, "int8": 8.5625, "qint8": 8.0625, "int4": 5.0625}


@pytest.mark.parametrize("format", QUANTIZED)
def test_a_row_of_zeros_stays_so(format):
    weight = normal(3, 100)
    weight[1] = 0
    weight[:, 5] = 0
    assert not PackedMatrix(weight, format).unpack()[1].any()
    assert not PackedMatrix(weight * 0, format).product(weight).any()


def test_pytorchs_quantized_weights_are_held_exactly():
    codes, scales = tt.arange(-128, 128).to(tt.int8).view(2, 128), tt.tensor([0.1, 0.03])
    matrix = PackedMatrix.from_portable({"codes": codes, "scales": scales}, "qint8", (2, 128))
    assert tt.equal(matrix.unpack(), codes * scales[:, None])


@pytest.mark.parametrize("format", QUANTIZED)
@pytest.mark.parametrize("bad", [float("nan"), -float("inf")])
def test_a_weight_that_is_not_finite_is_not_quantized(format, bad):
    weight = normal(40, 100)
    weight[33, 99] = bad
    with pytest.raises(ValueError, match="NaN"):
        PackedMatrix(weight, format)


@pytest.mark.parametrize(("call", "error", "message"), [
    (lambda m: PackedMatrix([[1.0]]), TypeError, "must be a tensor"),
    (lambda m: PackedMatrix(tt.ones(3)), RuntimeError, "2 dims"),
    (lambda m: PackedMatrix(tt.ones(3, 3).double()), RuntimeError, "got float64"),
    (lambda m: PackedMatrix(tt.ones(3, 3), "float16"), ValueError, "format"),
    (lambda m: PackedMatrix(tt.ones(3, 3), "int3"), ValueError, "format"),
    (lambda m: PackedMatrix(tt.ones(1, 1).expand(2**30, 2**30)), MemoryError, "cannot"),
    (lambda m: m.product(None), TypeError, "must be a tensor"),
    (lambda m: m.product(tt.ones(2, 6)), RuntimeError, "inner sizes"),
    (lambda m: m.product(tt.ones(())), RuntimeError, "inner sizes"),
    (lambda m: m.product(tt.ones(5).long()), RuntimeError, "got int64"),
    (lambda m: m.product(tt.ones(5), tt.ones(4)), RuntimeError, "bias"),
    (lambda m: m.rows(tt.ones(1)), RuntimeError, "index"),
])
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call(packed((3, 5), "int8"))


@pytest.mark.parametrize(("change", "message"), [
    ({"extra": tt.ones(1)}, "has the parts"),
    ({"codes": tt.zeros(3, 16, dtype=tt.uint8)}, "codes must be uint8 of shape"),
    ({"scales": tt.ones(3).double()}, "scales must be float32"),
    ({"scales": tt.tensor([1, float("nan"), 1])}, "finite"),
    ({"factors": tt.full((50,), float("inf"))}, "factors must be finite"),
    ({"steps": tt.full((3, 2), 18, dtype=tt.uint8), "lowest": tt.full((3, 2), -128, dtype=tt.int8)}, "at most 127"),
    ({"lowest": tt.full((3, 2), 127, dtype=tt.int8)}, "at most 127"),
])
def test_a_damaged_portable_form_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        PackedMatrix.from_portable(packed((3, 50), "int4").portable() | change, "int4", (3, 50))
