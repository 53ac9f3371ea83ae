# Written by `python -m tools.describe`.

from tinytensor._distributions.transforms import AffineTransform as AffineTransform
from tinytensor._distributions.discrete import Bernoulli as Bernoulli
from tinytensor._distributions.continuous import Beta as Beta
from tinytensor._distributions.discrete import Binomial as Binomial
from tinytensor._distributions.discrete import Categorical as Categorical
from tinytensor._distributions.continuous import Cauchy as Cauchy
from tinytensor._distributions.continuous import Chi2 as Chi2
from tinytensor._distributions.transforms import ComposeTransform as ComposeTransform
from tinytensor._distributions.compound import Dirichlet as Dirichlet
from tinytensor._distributions.base import Distribution as Distribution
from tinytensor._distributions.transforms import ExpTransform as ExpTransform
from tinytensor._distributions.continuous import Exponential as Exponential
from tinytensor._distributions.continuous import Gamma as Gamma
from tinytensor._distributions.discrete import Geometric as Geometric
from tinytensor._distributions.continuous import Gumbel as Gumbel
from tinytensor._distributions.compound import Independent as Independent
from tinytensor._distributions.continuous import Laplace as Laplace
from tinytensor._distributions.continuous import LogNormal as LogNormal
from tinytensor._distributions.compound import MixtureSameFamily as MixtureSameFamily
from tinytensor._distributions.discrete import Multinomial as Multinomial
from tinytensor._distributions.compound import MultivariateNormal as MultivariateNormal
from tinytensor._distributions.discrete import NegativeBinomial as NegativeBinomial
from tinytensor._distributions.continuous import Normal as Normal
from tinytensor._distributions.discrete import OneHotCategorical as OneHotCategorical
from tinytensor._distributions.discrete import Poisson as Poisson
from tinytensor._distributions.transforms import SigmoidTransform as SigmoidTransform
from tinytensor._distributions.continuous import StudentT as StudentT
from tinytensor._distributions.transforms import TanhTransform as TanhTransform
from tinytensor._distributions.transforms import Transform as Transform
from tinytensor._distributions.compound import TransformedDistribution as TransformedDistribution
from tinytensor._distributions.continuous import Uniform as Uniform
from tinytensor._distributions.divergences import kl_divergence as kl_divergence
from tinytensor._distributions.divergences import register_kl as register_kl

__all__ = [
    "AffineTransform", "Bernoulli", "Beta", "Binomial", "Categorical", "Cauchy", "Chi2", "ComposeTransform",
    "Dirichlet", "Distribution", "ExpTransform", "Exponential", "Gamma", "Geometric", "Gumbel", "Independent",
    "Laplace", "LogNormal", "MixtureSameFamily", "Multinomial", "MultivariateNormal", "NegativeBinomial", "Normal",
    "OneHotCategorical", "Poisson", "SigmoidTransform", "StudentT", "TanhTransform", "Transform",
    "TransformedDistribution", "Uniform", "kl_divergence", "register_kl"
]
