from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    NUMPY_DTYPES,
    ONE_OF_EACH_WIDTH,
    STREAMED_BYTES,
    THREADED_BYTES,
    assert_same,
    converted,
    misaligned,
    ndarrays,
    noise,
    raw_bytes,
    shapes,
)

import tinytensor as tt


def check_copy(source, dtype=None):
    """Copy into the middle of a longer array, so that a write past either end shows."""
    expected = converted(source, dtype or source.dtype.name)
    whole = np.full(source.size + 66, 77, expected.dtype)
    target = tt.from_numpy(whole[33:-33].reshape(source.shape))
    assert_same(target.copy_(source), expected)
    assert (whole[:33] == 77).all() and (whole[-33:] == 77).all()


@given(st.data(), shapes(max_dims=5), st.sampled_from(NUMPY_DTYPES), st.sampled_from([None, *NUMPY_DTYPES]))
def test_any_layout_to_any_other(data, shape, source_dtype, target_dtype):
    source = data.draw(ndarrays(shape, source_dtype, awkward=True))
    target = data.draw(ndarrays(shape, target_dtype or source_dtype, broadcast=False))
    assert_same(tt.from_numpy(target).copy_(source), converted(source, target.dtype))


@pytest.mark.parametrize("dtype", ONE_OF_EACH_WIDTH)
def test_transposes_around_the_vector_and_tile_sizes(dtype):
    for shape in product([1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 32, 33, 63, 64, 65, 130], repeat=2):
        check_copy(noise(shape, dtype).T)


@pytest.mark.parametrize("dtype", ONE_OF_EACH_WIDTH)
def test_few_channels_first_and_last(dtype, threads):
    for channels, pixels in product(range(2, 10), [(1, 5), (4, 8), (7, 19), (255, 257)]):
        check_copy(noise((*pixels, channels), dtype).transpose(2, 0, 1))
        check_copy(noise((channels, *pixels), dtype).transpose(1, 2, 0))
        check_copy(noise((*pixels, channels), dtype)[..., ::-1].transpose(2, 0, 1), "float32")
        check_copy(noise((*pixels, channels + 1), dtype)[..., 1:].transpose(2, 0, 1))


def test_runs_of_every_width():
    for width in (*range(1, 70), 127, 128, 129, 255, 256, 257, 1000):
        check_copy(noise((9, width + 3), "uint8")[:, :width])
        check_copy(noise((5, 19, width), "uint8").transpose(1, 0, 2))


@pytest.mark.parametrize(("source", "target"), [
    *((name, name) for name in ONE_OF_EACH_WIDTH), ("uint8", "float64"), ("complex128", "int8"), ("int16", "float16"),
])
def test_large_permutations(source, target, threads):
    array = noise((3, 67, 9, 131), source)
    for order in permutations(range(4)):
        check_copy(array.transpose(order), target)


@pytest.mark.parametrize("nbytes", [32 * 1024, THREADED_BYTES, STREAMED_BYTES])
@pytest.mark.parametrize("extra_rows", [-1, 0, 1])
def test_each_side_of_a_size_threshold(nbytes, extra_rows, threads):
    array = noise((nbytes // 1024 + extra_rows, 259))
    check_copy(array[:, 2:258])
    check_copy(array[::-1, 1:257].T)
    check_copy(array.ravel()[: array.shape[0] * 256])
    check_copy(array[:, :256], "int32")
    check_copy(np.broadcast_to(array[0, :256], (array.shape[0], 256)))
    assert_same(tt.full((array.shape[0], 256), 1.5), np.full((array.shape[0], 256), 1.5, "f4"))


@pytest.mark.parametrize("dtype", ["int16", "float32", "int64", "complex64", "complex128"])
def test_large_swapped_and_misaligned_sources(dtype, threads):
    array = noise((301, 333), dtype)
    for source in (misaligned(array), array.astype(array.dtype.newbyteorder())):
        check_copy(source)
        check_copy(source.T, "float64")


def test_a_target_that_overlaps_itself_does_not_depend_on_threads(threads):
    source, results = tt.feed(noise((600, 600))), []
    for count in (threads, 1):
        tt.set_num_threads(count)
        whole = tt.zeros(1199)
        whole.as_strided((600, 600), (1, 1)).copy_(source)
        results.append(raw_bytes(whole))
    assert results[0] == results[1]


def test_sixty_four_dims():
    array = noise((2,) * 12 + (1,) * 52).transpose(np.random.default_rng(0).permutation(64))
    assert raw_bytes(tt.from_numpy(array).contiguous()) == array.squeeze().tobytes()


@pytest.mark.parametrize("dtype", ONE_OF_EACH_WIDTH)
def test_every_small_number_of_channels(dtype):
    for channels in range(2, 36):
        for count in 31, 32, 33, 35, 64, 101:
            planes = noise((channels, count), dtype)
            pixels = tt.from_numpy(planes).T.contiguous()
            assert_same(pixels, planes.T)
            assert_same(pixels.T.contiguous(), planes)
            assert_same(tt.stack(tt.from_numpy(planes).unbind(), 1), planes.T)


@pytest.mark.parametrize("dtype", ONE_OF_EACH_WIDTH)
def test_fills_stay_within_their_rows(dtype):
    column = noise((3, 1), dtype)
    for start in range(5):
        for length in range(1, 72):
            array = noise((3, 80), dtype, 1)
            x = tt.tensor(array)
            x[:, start:start + length], array[:, start:start + length] = tt.from_numpy(column), column
            assert_same(x, array)


@pytest.mark.parametrize("width", [3, 100, 5001])
def test_a_streamed_copy_of_a_strided_source(width):
    source = noise((STREAMED_BYTES // 2 // width + 1, width))
    target = tt.zeros(len(source), width + 2 * (width > 1000))
    for view in source[:, ::-1], source[:, :1], source[0], source[:1, :1]:
        target[:, :width] = tt.from_numpy(view)
        assert_same(target[:, :width], np.broadcast_to(view, source.shape))
        assert not target[:, width:].any()
