"""What `distributions` exports. It loads on first use."""

import tinytensor.distributions._base as base
import tinytensor.distributions._compound as compound
import tinytensor.distributions._continuous as continuous
import tinytensor.distributions._discrete as discrete
import tinytensor.distributions._divergences as divergences
import tinytensor.distributions._transforms as transforms
from tinytensor import distributions

EXPORTS = {
    name: getattr(module, name)
    for module, names in {
        base: "Distribution",
        continuous: "Beta Cauchy Chi2 Exponential Gamma Gumbel HalfCauchy HalfNormal Laplace LogNormal Normal "
                    "StudentT Uniform",
        discrete: "Bernoulli Binomial Categorical Geometric Multinomial NegativeBinomial OneHotCategorical Poisson",
        compound: "Dirichlet Independent MixtureSameFamily MultivariateNormal TransformedDistribution",
        transforms: "AffineTransform ComposeTransform ExpTransform SigmoidTransform TanhTransform Transform",
        divergences: "kl_divergence register_kl",
    }.items()
    for name in names.split()
}

# Pickles need this class, but users do not.
transforms._Inverse.__module__ = distributions.__name__
vars(distributions)["_Inverse"] = transforms._Inverse
