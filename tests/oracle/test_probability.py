"""Each distribution's formulas against PyTorch's, and its samples against its formulas."""

import numpy as np
import pytest
import torch

import tinytensor as tt

DISTRIBUTIONS = """
    Normal(v, p); Laplace(v, p); Cauchy(v, 2.0); Gumbel(v, p); LogNormal(v / 4, p / 4); StudentT(p + 6, v, 2.0)
    Uniform(v, v + p); Exponential(p); Gamma(p, 2.0); Chi2(p); Beta(p, 1.5); Bernoulli(logits=v); Bernoulli(p / 3)
    Geometric(p / 4); Binomial(7, p / 4); NegativeBinomial(p, logits=v / 2); Poisson(p); Categorical(logits=m)
    Categorical(m.abs() * p.gt(1)); OneHotCategorical(m.abs()); Multinomial(5, logits=m); Dirichlet(m.abs() + 0.9)
    MultivariateNormal(m, m.T @ m + p.diag()); MultivariateNormal(v, precision_matrix=m.T @ m + p.diag())
    Independent(Normal(m, p), 1); MixtureSameFamily(Categorical(logits=m), Normal(m, p))
    Normal(v, p).expand((2, 3))
    TransformedDistribution(Normal(v / 4, 0.5), [TanhTransform(), AffineTransform(m, 2.0, 1), ExpTransform()])
    TransformedDistribution(Uniform(v * 0, 1.0), SigmoidTransform().inv)
    TransformedDistribution(Normal(v[0], 1.0), ExpTransform())
""".strip().replace("\n    ", "; ").split("; ")


def build(library, text, shift=0):
    values = {"v": [-1.0, 0.25, 2.0], "p": [0.5, 1.5, 3.0], "m": [[0.5, -1.0, 2.0], [1.5, 0.25, -0.5]]}
    tensors = {name: library.tensor(each).double().roll(shift, -1) for name, each in values.items()}
    return eval(text, {name: getattr(library.distributions, name) for name in tt.distributions.__all__} | tensors)


@pytest.mark.parametrize("text", DISTRIBUTIONS)
def test_formulas(text):
    ours, theirs = build(tt, text), build(torch, text)
    assert (ours.batch_shape, ours.event_shape) == (theirs.batch_shape, theirs.event_shape)
    tt.manual_seed(0)
    drawn, expected = ours.sample((4,)), theirs.sample((4,))
    assert (drawn.shape, drawn.numpy().dtype) == (expected.shape, expected.numpy().dtype)
    calls = ["d.log_prob(x)"]
    if not text.startswith("Transformed"):
        calls += ["d.entropy()"] * ("Multinomial" not in text) + ["d.mode", "d.cdf(x)", "d.icdf(d.cdf(x))"]
        calls += ["d.mean", "d.stddev"] * (not text.startswith("Categorical"))
    for call in calls:
        try:
            expected = eval(call, {"d": theirs, "x": torch.from_dlpack(drawn)})
        except NotImplementedError:
            continue
        if not (text.startswith("Mixture") and "cdf" in call):
            np.testing.assert_allclose(eval(call, {"d": ours, "x": drawn}).numpy(), expected.numpy(), 1e-6, 1e-9)


@pytest.mark.parametrize("text", [text for text in DISTRIBUTIONS if not text.startswith(("Cauchy", "Cat", "Trans"))])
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
])
def test_what_is_out_of_range_is_refused(text):
    for library in tt, torch:
        with pytest.raises(ValueError):
            build(library, text)
