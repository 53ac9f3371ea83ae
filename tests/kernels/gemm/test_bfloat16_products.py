"""Products of bfloat16, at every edge of the tiles of AMX and AVX-512 BF16. `test_cpu.py` runs them on those."""

from itertools import product

import numpy as np
import pytest
from support import with_threads

import tinytensor as tt
from tinytensor._engine.packed import PackedMatrix
from tinytensor._kernels.simd import cpu

LAYOUTS = {
    "dense": lambda x: x,
    "transposed": lambda x: x.mT.contiguous().mT,
    "reversed": lambda x: x.flip(-2)[..., ::-1, :],
    "among NaN": lambda x: tt.nn.functional.pad(x, (1, 2, 1, 2), value=tt.nan)[..., 1:-2, 1:-2],
    "stepped": lambda x: x.repeat_interleave(2, -1)[..., ::2],
}
random = np.random.default_rng(0)


def small_integers(*shape):
    return tt.from_numpy(random.integers(-3, 4, shape)).bfloat16()


def exact_product(left, right, addend=0):
    return (tt.from_numpy(left.double().numpy() @ right.double().numpy()) + addend).bfloat16()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_edge_of_a_tile(layout):
    for rows, depth, columns in product([9, 16, 17, 37], [16, 33, 64], [9, 16, 21, 33, 64]):
        left, right = LAYOUTS[layout](small_integers(rows, depth)), LAYOUTS[layout](small_integers(depth, columns))
        assert tt.equal(left @ right, exact_product(left, right)), (rows, depth, columns)


@pytest.mark.parametrize("layout", ["dense", "transposed"])
@pytest.mark.parametrize("shape", [(70, 801, 40), (12, 160, 90), (9, 767, 350), (9, 17, 2100), (12, 30_001, 12)])
def test_blocks_and_addends(layout, shape):
    rows, depth, columns = shape
    left, right = small_integers(rows, depth), LAYOUTS[layout](small_integers(depth, columns))
    addend = small_integers(columns)
    assert tt.equal(tt.addmm(addend, left, right), exact_product(left, right, addend))


@pytest.mark.parametrize("shape", [(5, 17, 9), (40, 64, 70), (9, 1101, 40), (300, 33, 130)])
def test_packed_weights(shape):
    rows, depth, columns = shape
    left, weight, bias = small_integers(rows, depth), small_integers(columns, depth), small_integers(columns)
    packed = PackedMatrix(weight)
    assert tt.equal(packed.product(left), exact_product(left, weight.T))
    assert tt.equal(packed.product(LAYOUTS["transposed"](left), bias), exact_product(left, weight.T, bias))


def test_rounding_does_not_depend_on_the_thread_count():
    left, right = tt.randn(100, 200).bfloat16(), tt.randn(200, 150).bfloat16()
    packed = PackedMatrix(right.T)
    with with_threads(1):
        alone = tt.stack([left @ right, packed.product(left)])
    with with_threads(3):
        assert tt.equal(alone, tt.stack([left @ right, packed.product(left)]))


def test_an_infinity_reaches_only_its_own_row_and_column():
    left, right = tt.ones(20, 33).bfloat16(), tt.ones(33, 20).bfloat16()
    left[19, 32] = right[32, 19] = tt.inf
    for found in left @ right, PackedMatrix(right.T).product(left):
        assert (found[:19, :19] == 33).all() and found[19].isposinf().all() and found[:, 19].isposinf().all()


def test_only_the_instructions_for_bfloat16_flush_subnormals():
    left, right = tt.full((32, 32), 2.0**-130).bfloat16(), tt.full((32, 32), 2.0**125).bfloat16()
    expected = 0 if cpu.instruction_set in ("avx512bf16", "amx") else 1
    assert (left @ right == expected).all() and (PackedMatrix(right).product(left) == expected).all()
