"""With the mt19937 generator, a draw has PyTorch's numbers and leaves the stream where PyTorch does."""

import warnings

import numpy as np
import pytest
import torch

import tinytensor as tt

HALVES, FLOATS = ["float16", "bfloat16"], ["float32", "float64"]
ANY_FLOAT = """
    w(3, 500).multinomial(1); w(500).multinomial(1, True); w(3, 500).multinomial(40, True); w(40, 3).T.multinomial(1)
    w(50_000).multinomial(300, True); (w(2, 9) * (w(9) > 0.5)).multinomial(50, True); w(2, 6).multinomial(3)
    w(70_000).bernoulli(); w(5, 7).T.bernoulli(); torch.bernoulli(w(5, 7).T, 0.3); e(5, 7).T.bernoulli_(0.3)
    e(5, 14)[:, ::2].T.bernoulli_(w(5)); e(9).long().bernoulli_(w(9)); e(3).bernoulli_(1.0); e(0).bernoulli_()
    e(70_000).exponential_(); e(3, 4, 5).permute(1, 2, 0).exponential_(3); e(()).exponential_(); e(5, 7).T.cauchy_(1, 2)
    e(5, 7).T.geometric_(0.2); e(9).int().geometric_(0.01); e(5, 7).T.log_normal_(0.5, 0.25); e(33).log_normal_()
    e(5, 7).T.random_(50); e(5, 7).T.random_(); e(9).random_(5, None); e(9).long().random_(-2**63, None)
    e(9).int().random_(-5, None); e(9).long().random_(7, None); e(99).random_(-4099, 8191)
    torch.poisson(w(9, 50).T * 30); torch.poisson(w(999) * 3000); torch.poisson(w(9).round())
    torch.normal(w(5, 7).T, 2.0); torch.normal(1.0, w(5, 7).T); torch.normal(w(5, 1), w(7)); torch.normal(w(3))
    F.dropout(w(5, 7), 0.3); F.dropout(w(5, 7).T, 0.3); F.dropout(w(5, 7).T, inplace=True); F.dropout(w(4), 1.0)
    F.dropout(w(7).expand(5, 7)); F.dropout(w(())); torch.dropout(w(5, 7).T, 0.3, True); F.dropout1d(w(5, 7))
    F.dropout1d(w(3, 5, 2).transpose(0, 1)); F.dropout2d(w(3, 5, 2, 2)); F.dropout2d(w(3, 5, 2))
    F.dropout2d(w(3, 5).T); F.dropout3d(w(5, 2, 2, 2)); F.dropout3d(w(3, 5, 1, 2, 2))
    F.alpha_dropout(w(5, 7).T, 0.3, True); F.feature_alpha_dropout(w(3, 5, 2), 0.3, True)
    F.gumbel_softmax(w(5, 7)); torch.bernoulli(w(5, 7), out=e(7, 5).T); torch.normal(w(5, 7), 1.0, out=e(7, 5).T)
    torch.rand(5, 7, out=e(7, 5).T); torch.randn(20, out=e(40)[::2]); torch.randint(9, (5, 7), out=e(7, 5).T)
"""
WIDE_FLOAT = """
    F.rrelu(w(5, 7).T - 0.5, training=True); F.gumbel_softmax(w(5, 7).T)
    F.scaled_dot_product_attention(w(4, 5), w(6, 5), w(6, 5), dropout_p=1.0)
    w(3, 50_000).multinomial(50); torch.randint(2**31, (9,), dtype=d)
    F.scaled_dot_product_attention(w(2, 3, 4, 5), w(2, 3, 6, 5), w(2, 3, 6, 5), dropout_p=0.3)
    F.scaled_dot_product_attention(w(2, 4, 3, 5), w(2, 2, 3, 5), w(2, 2, 3, 5), None, 0.3, True, enable_gqa=True)
    nn.MultiheadAttention(6, 2, 0.3, dtype=d)(*[w(4, 3, 6)] * 3)[0]
    nn.TransformerEncoderLayer(6, 2, 8, 0.3, dtype=d)(w(4, 3, 6))
    nn.TransformerDecoderLayer(6, 2, 8, 0.3, batch_first=True, dtype=d)(w(3, 4, 6), w(3, 5, 6))
    nn.LSTM(2, 3, 3, dropout=0.3, dtype=d)(w(4, 5, 2))[0]
    nn.GRU(2, 3, 2, dropout=0.3, bidirectional=True, batch_first=True, dtype=d)(w(4, 5, 2))[0]
    nn.RNN(2, 3, 2, dropout=0.3, dtype=d)(nn.utils.rnn.pack_sequence([w(4, 2), w(2, 2)]))[0].data
    D.Gamma(w(9) * 3, 2.0).sample((99,)); D.Chi2(w(9) * 3).sample(); D.Beta(w(9) * 3, w(9) + 1).sample((9,))
    D.Dirichlet(w(3, 4) * 3).sample((9,)); D.StudentT(w(9) * 5 + 1, 1.0, 2.0).sample((9,))
    D.Binomial(30, w(99)).sample((9,)); D.Binomial(5000, w(99)).sample((9,))
    D.Binomial(3, w(9).round()).sample(); D.NegativeBinomial(w(9) * 9, w(9) * 0.9).sample((9,))
    D.Poisson(w(9) * 30).sample((9,)); D.Geometric(w(9)).sample((9,)); D.Bernoulli(logits=w(9)).sample((9,))
    D.Normal(w(9), 2.0).sample((9,)); D.Normal(w(3), 2.0).rsample(); D.LogNormal(w(9), 0.5).sample((9,))
    D.Laplace(w(9), 2.0).sample((99,)); D.Cauchy(w(9), 2.0).sample((99,)); D.Gumbel(w(9), 2.0).sample((99,))
    D.Uniform(w(9), 2.0).sample((9,)); D.Exponential(w(9)).sample((9,)); D.Categorical(w(3, 9)).sample()
    D.Categorical(logits=w(3, 9)).sample((5,)); D.OneHotCategorical(w(3, 9)).sample((2,))
    D.Multinomial(20, w(3, 4)).sample((2,)); D.MultivariateNormal(w(2, 3), (w(3) + 1).diag()).sample((9,))
    D.HalfNormal(w(9)).sample((9,)); D.HalfCauchy(w(9)).sample((9,)); torch.pca_lowrank(w(2, 30, 9), 3, niter=0)[1]
    torch.svd_lowrank(w(9, 30), 3, 1, w(30))[1]; torch.pca_lowrank(w(30, 9), center=False)[1]
    D.MixtureSameFamily(D.Categorical(w(2, 3)), D.Normal(w(2, 3), 0.1)).sample((9,))
"""


def cases(text, dtypes):
    return [(draw.strip(), dtype) for draw in text.strip().replace("\n", ";").split(";") for dtype in dtypes]


@pytest.fixture(autouse=True)
def pytorchs_numbers():
    state = tt.get_rng_state()
    tt.set_rng_state(tt.Generator(algorithm="mt19937").get_state())
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        yield
    tt.set_rng_state(state)


def drawn(library, text, dtype):
    d = getattr(library, dtype)
    library.manual_seed(0)
    result = eval(text, {
        "torch": library, "nn": library.nn, "F": library.nn.functional, "D": library.distributions, "d": d,
        "w": lambda *size: library.rand(*size, dtype=d), "e": lambda *size: library.empty(*size, dtype=d),
    })
    return result, library.randn(3, dtype=library.float64).tolist()


@pytest.mark.parametrize(("text", "dtype"), cases(ANY_FLOAT, HALVES + FLOATS) + cases(WIDE_FLOAT, FLOATS))
def test_a_draw(text, dtype):
    (ours, our_next), (theirs, their_next) = drawn(tt, text, dtype), drawn(torch, text, dtype)
    assert our_next == pytest.approx(their_next, 1e-12)
    error = 0
    if theirs.is_floating_point() and not theirs.equal(theirs.round()):
        error = torch.finfo(theirs.dtype).eps * (4 if dtype in HALVES else 200)
    torch.testing.assert_close(torch.from_dlpack(ours), theirs, rtol=error, atol=error)


@pytest.mark.parametrize("dtype", [tt.float16, tt.float32, tt.float64])
@pytest.mark.parametrize("count", [1, 2])
def test_huge_weights_are_not_favoured_by_their_place(dtype, count):
    chosen = tt.full((4000, 4), tt.finfo(dtype).max, dtype=dtype).multinomial(count, True)
    np.testing.assert_allclose(chosen.flatten().bincount().numpy() / chosen.numel(), 0.25, atol=0.03)


def test_a_worker_that_is_spawned_has_the_callers_algorithm():
    tt.manual_seed(0)
    torch.manual_seed(0)
    (ours,), (theirs,) = (
        each.utils.data.DataLoader([3], None, num_workers=1, collate_fn=each.rand, multiprocessing_context="spawn")
        for each in (tt, torch)
    )
    assert ours.tolist() == theirs.tolist()
