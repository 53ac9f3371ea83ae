"""Each distribution's formulas against PyTorch's, and its samples against its formulas."""

import math
import pickle

import numpy as np
import pytest
import torch
from scipy import stats

import tinytensor as tt

DISTRIBUTIONS = """
    Normal(v, p); Laplace(v, p); Cauchy(v, 2.0); Gumbel(v, p); LogNormal(v / 4, p / 4); StudentT(p + 6, v, 2.0)
    Uniform(v, v + p); Exponential(p); Gamma(p, 2.0); Chi2(p); Beta(p, 1.5); Bernoulli(logits=v); Bernoulli(p / 3)
    Geometric(p / 4); Binomial(7, p / 4); NegativeBinomial(p, logits=v / 2); Poisson(p); Categorical(logits=m)
    Categorical(m.abs() * p.gt(1)); OneHotCategorical(m.abs()); Multinomial(5, logits=m); Dirichlet(m.abs() + 0.9)
    MultivariateNormal(m, m.T @ m + p.diag()); MultivariateNormal(v, precision_matrix=m.T @ m + p.diag())
    Independent(Normal(m, p), 1); MixtureSameFamily(Categorical(logits=m), Normal(m, p))
    Normal(v, p).expand((2, 3)); HalfNormal(p); HalfNormal(p).expand((2, 3)); HalfCauchy(p)
    TransformedDistribution(Normal(v / 4, 0.5), [TanhTransform(), AffineTransform(m, 2.0, 1), ExpTransform()])
    TransformedDistribution(Uniform(v * 0, 1.0), SigmoidTransform().inv)
    TransformedDistribution(Normal(v[0], 1.0), ExpTransform())
    TransformedDistribution(Gumbel(v, p), ComposeTransform([AffineTransform(1.0, v), SigmoidTransform()], 1))
    TransformedDistribution(Dirichlet(p), AffineTransform(m, p)).expand((4, 2))
    MultivariateNormal(v, scale_tril=(m.T @ m).tril()).expand((2,)); Binomial(7, logits=m).expand((4, 2, 3))
    MixtureSameFamily(Categorical(p[:2]), Independent(Normal(m, p), 1)).expand((4,))
""".strip().replace("\n    ", "; ").split("; ")


@pytest.fixture(autouse=True)
def validating():
    """Tracing with PyTorch, as other tests do, turns this off for the whole process."""
    torch.distributions.Distribution.set_default_validate_args(True)


def build(library, text, shift=0, dtype="float64"):
    values = {"v": [-1.0, 0.25, 2.0], "p": [0.5, 1.5, 3.0], "m": [[0.5, -1.0, 2.0], [1.5, 0.25, -0.5]]}
    tensors = {name: library.tensor(each, dtype=getattr(library, dtype)).roll(shift, -1)
               for name, each in values.items()}
    return eval(text, {name: getattr(library.distributions, name) for name in tt.distributions.__all__} | tensors)


@pytest.mark.parametrize("text", DISTRIBUTIONS)
def test_formulas(text):
    ours, theirs = build(tt, text), build(torch, text)
    assert (ours.batch_shape, ours.event_shape) == (theirs.batch_shape, theirs.event_shape)
    tt.manual_seed(0)
    drawn, expected = ours.sample((4,)), theirs.sample((4,))
    assert (drawn.shape, drawn.numpy().dtype) == (expected.shape, expected.numpy().dtype)
    calls = "d.log_prob(x) d.entropy() d.mode d.mean d.variance d.stddev d.support.check(x)".split()
    if not ours.event_shape:
        calls += ["d.cdf(x)", "d.icdf(d.cdf(x))"]
    for call in calls:
        try:
            expected = eval(call, {"d": theirs, "x": torch.from_dlpack(drawn)})
        except NotImplementedError:
            continue
        np.testing.assert_allclose(eval(call, {"d": ours, "x": drawn}).numpy(), expected.numpy(), 1e-6, 1e-9)


@pytest.mark.parametrize("text", [text for text in DISTRIBUTIONS if not text.startswith(
    ("Cauchy", "HalfCauchy", "Cat", "Trans"))])
def test_samples_have_the_mean_and_the_spread(text):
    tt.manual_seed(0)
    distribution = build(tt, text)
    spread, mean = tt.std_mean(distribution.sample((40_000,)), 0)
    assert ((mean - distribution.mean).abs() <= 0.025 * distribution.stddev + 1e-9).all()
    tt.testing.assert_close(spread, distribution.stddev, rtol=0.06, atol=1e-6)


@pytest.mark.parametrize("text", [text for text in DISTRIBUTIONS if text.startswith(
    ("Normal", "LogNormal", "Exponential", "Bernoulli", "Categorical", "OneHot", "Multivariate", "Independent"))])
def test_divergences(text):
    ours, theirs = (each.distributions.kl_divergence(build(each, text), build(each, text, 1)) for each in (tt, torch))
    np.testing.assert_allclose(ours.numpy(), theirs.numpy(), 1e-6, 1e-9)


@pytest.mark.parametrize("text", [
    "Normal(v, v)", "Categorical(v)", "Bernoulli()", "Uniform(p, v)", "Poisson(p).log_prob(p)",
    "Beta(p, p).log_prob(v)", "Normal(v, p).log_prob(m.T)", "MultivariateNormal(v, v.diag())",
    "MultivariateNormal(v, (m.T @ m).tril())", "MultivariateNormal(v, precision_matrix=(m.T @ m).tril())",
    "MultivariateNormal(v, scale_tril=m.T @ m)", "MultivariateNormal(v, scale_tril=v.diag())", "Geometric(p * 0)",
    "Binomial(p, 0.5)", "NegativeBinomial(p, 1.0)", "Multinomial(4, p).log_prob(p * 2)", "Multinomial(-1, p)",
    "Exponential(p).cdf(v)", "Uniform(0.0, 1.0).cdf(v)", "Gamma(p, p).cdf(v)", "LogNormal(v, p).cdf(v)",
    "Normal(v, p).cdf(v / 0 * 0)", "Poisson(p).log_prob(p / 0)", "Uniform(p, p)", "TanhTransform(2)",
    "TransformedDistribution(Normal(v, p), TanhTransform()).log_prob(v)", "TransformedDistribution(Normal(v, p), abs)",
    "TransformedDistribution(Normal(v, p), ExpTransform()).log_prob(p * 0)",
    "MixtureSameFamily(Poisson(p), Poisson(p))",
    "TransformedDistribution(Normal(v, p), AffineTransform(0.0, 1.0, 2))", "Distribution.set_default_validate_args(2)",
    "MixtureSameFamily(Categorical(m.abs()), Poisson(p.expand(3, 3)))",
    "kl_divergence(MultivariateNormal(v, p.diag()), MultivariateNormal(v[:1], p[:1].diag()))",
])
def test_what_is_out_of_range_is_refused(text):
    for library in tt, torch:
        with pytest.raises(ValueError):
            build(library, text)


EXTREMES = """
    Uniform(p + 100, 104.0); Uniform(p * -2e4, 6e4); Beta(p / 1000, 0.001); Beta(p * 1e4, 0.01); Gamma(p / 1000, 1.0)
    Dirichlet(p.repeat(300) / 1000); Categorical(p.repeat(300) * 2e4); Categorical(p.repeat(3001)); Poisson(p * 1e4)
    Multinomial(5003, p); Binomial(1000, logits=v * 20); OneHotCategorical(logits=v * 1e4); Bernoulli(logits=v / 0)
    Cauchy(v, p / 1000); StudentT(p + 1); Gumbel(v, p / 1000); Laplace(v * 100, p); Geometric(p / 3)
    NegativeBinomial(p * 100, 0.9); Exponential(p * 1000)
    TransformedDistribution(Normal(v * 20, 1.0), TanhTransform(cache_size=1))
    TransformedDistribution(Normal(v * 20, 1.0), ComposeTransform([TanhTransform(), AffineTransform(1, 2)], 1))
    TransformedDistribution(Normal(v * 20, 1.0), TanhTransform().inv.with_cache().inv)
""".strip().replace("\n    ", "; ").split("; ")


@pytest.mark.parametrize("algorithm", ["sfc64", "mt19937"])
@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32"])
@pytest.mark.parametrize("text", EXTREMES + [each for each in DISTRIBUTIONS if each[:6] not in ("Multiv", "Transf")])
def test_it_scores_its_own_samples(text, dtype, algorithm):
    state = tt.get_rng_state()
    tt.set_rng_state(tt.Generator(algorithm=algorithm).get_state())
    try:
        distribution = build(tt, text, dtype=dtype)
        scores = distribution.log_prob(distribution.sample((200,)))
    finally:
        tt.set_rng_state(state)
    assert scores.dtype is getattr(tt, dtype) and scores.isfinite().all()


def test_tiny_concentrations_put_each_sample_in_a_corner_as_often_as_they_should():
    tt.manual_seed(0)
    largest, corner = tt.distributions.Dirichlet(tt.tensor([1e-5, 3e-5, 6e-5])).sample((10_000,)).max(-1)
    assert (largest > 0.99).float().mean() > 0.99
    np.testing.assert_allclose(corner.bincount().numpy() / 10_000, [0.1, 0.3, 0.6], atol=0.02)


@pytest.mark.parametrize(("text", "value", "expected"), [
    ("Poisson(2.0**23)", 2.0**23, stats.poisson.logpmf(2**23, 2**23)),
    ("Binomial(2**23, 0.5)", 2.0**22, stats.binom.logpmf(2**22, 2**23, 0.5)),
    ("Gamma(2.0**23, 1.0)", 2.0**23, stats.gamma.logpdf(2**23, 2**23)),
    ("Beta(2.0**23, 2.0**23)", 0.5, stats.beta.logpdf(0.5, 2**23, 2**23)),
    ("StudentT(1e8)", 1.0, stats.norm.logpdf(1)), ("Cauchy(0.0, 1.0)", 1e30, stats.cauchy.logpdf(1e30)),
    ("Binomial(p.long()[2], 0.5)", 1.0, math.log(3 / 8)), ("Bernoulli(logits=1e999)", 0.0, -math.inf),
    ("OneHotCategorical(logits=p.floor().log())", [1.0, 0.0, 0.0], -math.inf),
])
def test_a_score_whose_terms_cancel_or_overflow(text, value, expected):
    assert build(tt, text, dtype="float32").log_prob(tt.tensor(value)).item() == pytest.approx(expected, 1e-5)


def own_classes(library):
    D = library.distributions

    class Pairs(D.Transform):
        """It changes the shape and the rank of an event."""

        domain, codomain = D.Normal.support, D.MultivariateNormal.support

        def _call(self, x):
            return library.stack([x, 2 * x], -1)

        def _inverse(self, y):
            return y[..., 0]

        def log_abs_det_jacobian(self, x, y):
            return x * 0 + 0.5

        def forward_shape(self, shape):
            return (*shape, 2)

        def inverse_shape(self, shape):
            return shape[:-1]

    class Tabled(D.Normal):
        def __init__(self, loc):
            self.table = library.arange(5)
            super().__init__(loc, 1.0)

    class Expanding(Tabled):
        def expand(self, batch_shape, _instance=None):
            new = self._get_checked_instance(Expanding, _instance)
            new.table = self.table
            return super().expand(batch_shape, new)

    return Pairs, Tabled, Expanding


def test_subclasses():
    results = []
    for library in tt, torch:
        Pairs, Tabled, Expanding = own_classes(library)
        D, loc = library.distributions, library.tensor([0.0, 1.0, 2.0])
        paired = D.TransformedDistribution(Tabled(loc), [Pairs(), D.ExpTransform()])
        expanded = Expanding(loc).expand((4, 3))
        results.append([*paired.batch_shape, -1, *paired.event_shape, *paired.log_prob(library.ones(3, 2)).tolist(),
                        *expanded.sample().shape, *expanded.table.shape])
        with pytest.raises(NotImplementedError):
            Tabled(loc).expand((4, 3))
    assert results[0] == pytest.approx(results[1])


def test_a_transform_of_vectors_may_give_only_its_event_dim():
    class Flip(tt.distributions.Transform):
        event_dim = 1

        def _inverse(self, y):
            return y.flip(-1)

        def log_abs_det_jacobian(self, x, y):
            return x.sum(-1) * 0

    base, value = build(tt, "Normal(m, p)"), build(tt, "m")
    flipped = tt.distributions.TransformedDistribution(base, Flip())
    tt.testing.assert_close(flipped.log_prob(value), base.log_prob(value.flip(-1)).sum(-1))


@pytest.mark.parametrize("text", [
    "ExpTransform() == ExpTransform(1)", "ExpTransform() == TanhTransform()", "(t := ExpTransform()).inv.inv is t",
    "AffineTransform(v, 2.0).inv == AffineTransform(v + 0, 2.0).inv", "AffineTransform(v, 2) == AffineTransform(p, 2)",
    "ComposeTransform([AffineTransform(0, -2), ExpTransform().inv]).sign", "Transform().bijective",
    "ComposeTransform([ExpTransform(), AffineTransform(0, 2, 1)]).inv.event_dim", "repr(Binomial(2, logits=0.0))[:24]",
])
def test_what_transforms_say_of_themselves(text):
    assert build(tt, text) == build(torch, text)


@pytest.mark.parametrize("text", DISTRIBUTIONS)
def test_a_pickle_names_no_private_file(text):
    distribution = build(tt, text)
    drawn = distribution.sample()
    stored = pickle.dumps((distribution, drawn), 2)
    assert b"distributions._" not in stored and b"._distributions" not in stored
    again, drawn_again = pickle.loads(stored)
    assert again.log_prob(drawn_again).equal(distribution.log_prob(drawn))
