"""What `distributions` exports. It loads on first use."""

from tinytensor._distributions import base, compound, continuous, discrete, divergences, transforms

EXPORTS = {
    name: getattr(module, name)
    for module, names in {
        base: "Distribution",
        continuous: "Beta Cauchy Chi2 Exponential Gamma Gumbel Laplace LogNormal Normal StudentT Uniform",
        discrete: "Bernoulli Binomial Categorical Geometric Multinomial NegativeBinomial OneHotCategorical Poisson",
        compound: "Dirichlet Independent MixtureSameFamily MultivariateNormal TransformedDistribution",
        transforms: "AffineTransform ComposeTransform ExpTransform SigmoidTransform TanhTransform Transform",
        divergences: "kl_divergence register_kl",
    }.items()
    for name in names.split()
}
