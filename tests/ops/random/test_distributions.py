"""The less used distributions and dropout, against their distribution functions."""


import numpy as np
import pytest
from scipy import stats

import tinytensor as tt
import tinytensor.nn.functional as F

COUNT = 50_000
UNLIKELY = 1e-4


@pytest.fixture(autouse=True)
def seeded():
    tt.manual_seed(0)


@pytest.mark.parametrize("dtype", [tt.float32, tt.float64])
@pytest.mark.parametrize(("draw", "law"), [
    (lambda x: x.exponential_(4), stats.expon(scale=0.25)),
    (lambda x: x.cauchy_(1, 3), stats.cauchy(1, 3)),
    (lambda x: x.log_normal_(0.5, 0.25), stats.lognorm(0.25, scale=np.exp(0.5))),
])
def test_a_continuous_distribution(draw, law, dtype):
    assert stats.kstest(draw(tt.empty(2 * COUNT, dtype=dtype)[::2]).numpy(), law.cdf).pvalue > UNLIKELY


@pytest.mark.parametrize(("draw", "law"), [
    (lambda x: x.geometric_(0.3), stats.geom(0.3)),
    (lambda x: x.random_(2, 9), stats.randint(2, 9)),
    (lambda x: x.random_(5), stats.randint(0, 5)),
    (lambda x: tt.poisson(x.fill_(3.5)), stats.poisson(3.5)),
])
def test_a_discrete_distribution(draw, law):
    shares = draw(tt.empty(COUNT)).long().bincount().numpy() / COUNT
    np.testing.assert_allclose(shares, law.pmf(np.arange(len(shares))), atol=0.01)


@pytest.mark.parametrize(("dtype", "highest"), [(tt.bool, 1), (tt.uint8, 255), (tt.int8, 127), (tt.bfloat16, 256)])
def test_random_without_bounds_covers_what_the_dtype_can_count(dtype, highest):
    assert tt.empty(COUNT, dtype=dtype).random_().long().unique().tolist() == [*range(highest + 1)]


def test_the_default_generator_can_be_asked_saved_and_reseeded():
    state, first = tt.get_rng_state(), tt.rand(3)
    assert (tt.initial_seed(), tt.seed()) == (0, tt.initial_seed())
    assert not tt.rand(3).equal(first)
    tt.set_rng_state(state)
    assert tt.rand(3).equal(first)


def test_dropout_zeroes_its_share_and_keeps_the_mean():
    result = F.dropout(tt.ones(COUNT), 0.25)
    assert result.unique().tolist() == pytest.approx([0, 4 / 3])
    assert result.mean().item() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_dropout_of_channels_takes_them_whole(rank):
    result = getattr(F, f"dropout{rank}d")(tt.ones(50, 40, *[3] * rank)).flatten(2)
    assert result.amin(2).equal(result.amax(2))
    assert result.mean().item() == pytest.approx(1, abs=0.1)
    assert result[0].any() and not result[0].all()


def test_alpha_dropout_keeps_the_mean_and_the_variance():
    variance, mean = tt.var_mean(F.alpha_dropout(tt.randn(COUNT), 0.3, True))
    assert (mean.item(), variance.item()) == pytest.approx((0, 1), abs=0.02)
