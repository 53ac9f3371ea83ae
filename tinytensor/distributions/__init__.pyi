# Written by `python -m tools.describe`.

from tinytensor.distributions._transforms import AffineTransform as AffineTransform
from tinytensor.distributions._discrete import Bernoulli as Bernoulli
from tinytensor.distributions._continuous import Beta as Beta
from tinytensor.distributions._discrete import Binomial as Binomial
from tinytensor.distributions._discrete import Categorical as Categorical
from tinytensor.distributions._continuous import Cauchy as Cauchy
from tinytensor.distributions._continuous import Chi2 as Chi2
from tinytensor.distributions._transforms import ComposeTransform as ComposeTransform
from tinytensor.distributions._compound import Dirichlet as Dirichlet
from tinytensor.distributions._base import Distribution as Distribution
from tinytensor.distributions._transforms import ExpTransform as ExpTransform
from tinytensor.distributions._continuous import Exponential as Exponential
from tinytensor.distributions._continuous import Gamma as Gamma
from tinytensor.distributions._discrete import Geometric as Geometric
from tinytensor.distributions._continuous import Gumbel as Gumbel
from tinytensor.distributions._continuous import HalfCauchy as HalfCauchy
from tinytensor.distributions._continuous import HalfNormal as HalfNormal
from tinytensor.distributions._compound import Independent as Independent
from tinytensor.distributions._continuous import Laplace as Laplace
from tinytensor.distributions._continuous import LogNormal as LogNormal
from tinytensor.distributions._compound import MixtureSameFamily as MixtureSameFamily
from tinytensor.distributions._discrete import Multinomial as Multinomial
from tinytensor.distributions._compound import MultivariateNormal as MultivariateNormal
from tinytensor.distributions._discrete import NegativeBinomial as NegativeBinomial
from tinytensor.distributions._continuous import Normal as Normal
from tinytensor.distributions._discrete import OneHotCategorical as OneHotCategorical
from tinytensor.distributions._discrete import Poisson as Poisson
from tinytensor.distributions._transforms import SigmoidTransform as SigmoidTransform
from tinytensor.distributions._continuous import StudentT as StudentT
from tinytensor.distributions._transforms import TanhTransform as TanhTransform
from tinytensor.distributions._transforms import Transform as Transform
from tinytensor.distributions._compound import TransformedDistribution as TransformedDistribution
from tinytensor.distributions._continuous import Uniform as Uniform
from tinytensor.distributions._divergences import kl_divergence as kl_divergence
from tinytensor.distributions._divergences import register_kl as register_kl

__all__ = [
    "AffineTransform", "Bernoulli", "Beta", "Binomial", "Categorical", "Cauchy", "Chi2", "ComposeTransform",
    "Dirichlet", "Distribution", "ExpTransform", "Exponential", "Gamma", "Geometric", "Gumbel", "HalfCauchy",
    "HalfNormal", "Independent", "Laplace", "LogNormal", "MixtureSameFamily", "Multinomial", "MultivariateNormal",
    "NegativeBinomial", "Normal", "OneHotCategorical", "Poisson", "SigmoidTransform", "StudentT", "TanhTransform",
    "Transform", "TransformedDistribution", "Uniform", "kl_divergence", "register_kl"
]
