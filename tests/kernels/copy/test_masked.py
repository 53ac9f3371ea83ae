"""Writes that name some elements leave the others unwritten, as another thread may be writing to those."""

import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ONE_OF_EACH_WIDTH, assert_same, ndarrays, noise, output_of, shapes_around, together, with_threads

import tinytensor as tt


@given(st.data(), shapes_around([1, 64, 200, 70_000]), st.sampled_from(ONE_OF_EACH_WIDTH), st.sampled_from([1, 3]))
def test_any_layout_of_target_and_mask(data, shape, dtype, threads):
    array = data.draw(ndarrays(shape, dtype, broadcast=False))
    mask = data.draw(ndarrays(shape[data.draw(st.integers(0, len(shape))) :], "bool"))
    expected = np.where(mask, 200, array)
    with with_threads(threads):
        assert_same(tt.from_numpy(array).masked_fill_(tt.from_numpy(mask), 200), expected)


@pytest.mark.parametrize("dtype", ONE_OF_EACH_WIDTH)
def test_long_runs_and_any_true_byte(dtype):
    array, flags = noise((70, 300), dtype), np.tri(70, 300, 130, np.uint8) * 2
    assert_same(tt.feed(array).masked_fill_(tt.from_numpy(flags).view(tt.bool), 200), np.where(flags, 200, array))


@pytest.mark.parametrize("dtype", ONE_OF_EACH_WIDTH)
@pytest.mark.parametrize("step", [1, 2])
def test_threads_that_fill_neighbours_keep_all_their_writes(dtype, step):
    masks = [tt.arange(1 << 19) % 2 == side for side in (0, 1)]
    with with_threads(1):
        for _ in range(10):
            x = tt.zeros(step << 19, dtype=getattr(tt, dtype))[::step]
            together(lambda side, x=x: x.masked_fill_(masks[side], 1), 2)
            assert x.all()


@pytest.mark.skipif(sys.platform != "linux", reason="protects a page through the C library")
def test_a_row_that_is_not_named_may_be_on_a_page_that_cannot_be_written():
    assert output_of("""
        import ctypes, faulthandler, mmap
        import tinytensor as tt

        faulthandler.enable()
        for dtype in (tt.float16, tt.float32):
            n = mmap.PAGESIZE // dtype.itemsize
            x = tt.frombuffer(mmap.mmap(-1, 4 * mmap.PAGESIZE), dtype=dtype).view(4, n)
            assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(x.data_ptr()), mmap.PAGESIZE, mmap.PROT_READ) == 0
            mask, rows, ones = (tt.arange(4) > 0)[:, None].repeat(1, n), tt.tensor([1, 3]), x.new_ones(2, n)
            places = rows[:, None].expand(2, n)
            x.masked_fill_(mask, 1), x.masked_fill_(mask[:, :1], 1), x.t().masked_fill_(mask.t(), 1)
            x[mask], x[rows] = 2, 3
            x.masked_scatter_(mask, x.clone()), x.index_put_((mask,), ones[0, 0], accumulate=True)
            x.index_fill_(0, rows, 1), x.index_copy_(0, rows, ones), x.index_add_(0, rows, ones)
            x.scatter_(0, places, 1), x.scatter_add_(0, places, ones), x.index_reduce_(0, rows, ones, "amax")
            x.scatter_reduce_(0, places, ones, "prod", include_self=False)
            x.put_(rows * n, ones[:, 0]), x.t().put_(rows, ones[:, 0])
            x.triu_(), x.t().tril_(), x[::-1][:, :3].fill_diagonal_(1)
            print(x[0].any().item(), x[3].any().item())
    """).split() == ["False", "True"] * 2
