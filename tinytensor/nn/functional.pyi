# Written by `python -m tools.describe`.

import builtins
from collections.abc import Sequence
from tinytensor._tensor import Tensor
from tinytensor._types import Ints
from tinytensor._types import Axes
from tinytensor._types import Text
from tinytensor._types import Value
from tinytensor._types import ArrayLike
from tinytensor._types import DType
from tinytensor._types import Out

__all__ = [
    "cosine_similarity", "embedding", "gelu", "layer_norm", "linear", "log_softmax", "normalize", "one_hot", "pad",
    "relu", "silu", "softmax"
]


def cosine_similarity(
    x1: ArrayLike, x2: ArrayLike, dim: Axes = 1, eps: builtins.float = 1e-08, *, axis: Axes = None,
) -> Tensor:
    """The cosine of the angle between the vectors along `dim`, of two tensors that broadcast.

    >>> tt.nn.functional.cosine_similarity(tt.tensor([[1., 0.]]), tt.tensor([[5., 0.], [0., 5.], [-5., 0.]]))
    tensor([ 1.,  0., -1.])
    """

def embedding(
    input: ArrayLike, weight: ArrayLike, padding_idx: builtins.int | None = None,
    max_norm: builtins.float | None = None, norm_type: builtins.float = 2.0, scale_grad_by_freq: builtins.bool = False,
    sparse: builtins.bool = False,
) -> Tensor:
    """The rows of `weight` that `input` names. With `max_norm`, longer ones are first scaled down in place.

    `padding_idx`, `scale_grad_by_freq` and `sparse` concern gradients only.

    >>> tt.nn.functional.embedding(tt.tensor([2, 0]), tt.tensor([[1., 2.], [3., 4.], [5., 6.]]))
    tensor([[5., 6.],
            [1., 2.]])
    """

def gelu(input: ArrayLike, *, approximate: str = "none", out: Out = None) -> Tensor:
    """Each element times the normal distribution function at it, or with "tanh" the usual approximation.

    >>> tt.nn.functional.gelu(tt.tensor([-1., 0., 1.]))
    tensor([-0.1587,  0.0000,  0.8413])
    """

def layer_norm(
    input: ArrayLike, normalized_shape: Sequence[builtins.int], weight: ArrayLike | None = None,
    bias: ArrayLike | None = None, eps: builtins.float = 1e-05,
) -> Tensor:
    """Bring the last dims to mean 0 and variance 1, then scale by `weight` and shift by `bias`.

    >>> tt.nn.functional.layer_norm(tt.tensor([[10., 20., 30.]]), (3,))
    tensor([[-1.2247,  0.0000,  1.2247]])
    """

def linear(input: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None, *, out: Out = None) -> Tensor:
    """`input @ weight.T + bias`, for a `weight` of shape (outputs, inputs) or (inputs,).

    >>> tt.nn.functional.linear(tt.tensor([1., 2.]), tt.tensor([[1., 0.], [1., 1.]]), tt.tensor([10., 20.]))
    tensor([11., 23.])
    """

def log_softmax(
    input: ArrayLike, dim: builtins.int | None = None, _stacklevel: builtins.int = 3, dtype: DType | None = None, *,
    axis: builtins.int | None = None,
) -> Tensor:
    """The logarithm of `softmax`, computed without its rounding.

    >>> tt.nn.functional.log_softmax(tt.tensor([0., 0.]), dim=0)
    tensor([-0.6931, -0.6931])
    """

def normalize(
    input: ArrayLike, p: builtins.float = 2.0, dim: Axes = 1, eps: builtins.float = 1e-12, out: Out = None, *,
    axis: Axes = None,
) -> Tensor:
    """Divide by the p-norm along `dim`, or by `eps` where that is larger.

    >>> tt.nn.functional.normalize(tt.tensor([[3., 4.]]))
    tensor([[0.6000, 0.8000]])
    """

def one_hot(input: ArrayLike, num_classes: builtins.int = -1) -> Tensor:
    """A new last dim that is 1 at each int64 class and 0 elsewhere. By default it ends at the largest class.

    >>> tt.nn.functional.one_hot(tt.tensor([2, 0]))
    tensor([[0, 0, 1],
            [1, 0, 0]])
    """

def pad(input: ArrayLike, pad: Ints, mode: Text = "constant", value: Value | None = None) -> Tensor:
    """A copy with slices added at both ends of the last dims, or removed where a width is negative.

    `pad` is (before, after) for the last dim, then for the one before it, and so on. `mode` is
    "constant", "reflect", "replicate" or "circular".

    >>> tt.nn.functional.pad(tt.tensor([1, 2, 3]), (1, 2))
    tensor([0, 1, 2, 3, 0, 0])
    >>> tt.nn.functional.pad(tt.tensor([[1., 2., 3.]]), (2, 0), mode="reflect")
    tensor([[3., 2., 1., 2., 3.]])
    """

def relu(input: ArrayLike, inplace: builtins.bool = False) -> Tensor:
    """Each element, or 0 if it is negative.

    >>> tt.nn.functional.relu(tt.tensor([-1., 2.]))
    tensor([0., 2.])
    """

def silu(input: ArrayLike, inplace: builtins.bool = False) -> Tensor:
    """Each element times its sigmoid.

    >>> tt.nn.functional.silu(tt.tensor([-1., 0., 1.]))
    tensor([-0.2689,  0.0000,  0.7311])
    """

def softmax(
    input: ArrayLike, dim: builtins.int | None = None, _stacklevel: builtins.int = 3, dtype: DType | None = None, *,
    axis: builtins.int | None = None,
) -> Tensor:
    """The exponentials of the elements, scaled to add up to 1 along `dim`.

    >>> tt.nn.functional.softmax(tt.tensor([1., 1., -tt.inf]), dim=0)
    tensor([0.5000, 0.5000, 0.0000])
    """
