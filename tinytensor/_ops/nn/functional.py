"""Stateless functions from `torch.nn.functional`."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._core.naming import is_foreign
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._engine.checks import require_same_dtype, widened
from tinytensor._engine.outputs import delivered
from tinytensor._ops.indexing.gather import embedding_rows
from tinytensor._ops.nn import unpatched
from tinytensor._ops.pointwise.functions import apply_ufunc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor._types import Axes, DType, Ints, Out, Tensor, Value

function, _, _ = decorators(shape=shapes.same_sizes())

_MOST_HALFWAY = 1 << 20  # elements of the first products that `bilinear` holds at a time


@function(namespace="nn.functional", shape=shapes.as_written)
def one_hot(input: Tensor, num_classes: int = -1) -> Tensor:
    """A new last dim that is 1 at each int64 class and 0 elsewhere. By default it ends at the largest class.

    >>> tt.nn.functional.one_hot(tt.tensor([2, 0]))
    tensor([[0, 0, 1],
            [1, 0, 0]])
    """
    if input.dtype is not tt.int64:
        raise RuntimeError(f"the classes must be int64; got {input.dtype}")
    if num_classes == -1 and input.numel():
        num_classes = max(int(input.max()), 0) + 1
    if num_classes <= 0:
        raise RuntimeError("num_classes must be positive, and an empty tensor cannot imply it")
    try:
        return input.new_zeros((*input.shape, num_classes)).scatter_(-1, input.unsqueeze(-1), 1)
    except RuntimeError as error:
        if is_foreign(error):
            raise
        raise RuntimeError(f"classes must be from 0 to {num_classes - 1} ({error})") from None


@function(namespace="nn.functional", any_dtype=True, writes={"weight": "max_norm"}, takes_frozen=True,
          shape=shapes.same_sizes("padding_idx"))
def embedding(
    input: Tensor, weight: Tensor, padding_idx: int | None = None, max_norm: float | None = None,
    norm_type: float = 2.0, scale_grad_by_freq: bool = False, sparse: bool = False,
) -> Tensor:
    """The rows of `weight` that `input` names. With `max_norm`, longer ones are first scaled down in place.

    `padding_idx`, `scale_grad_by_freq` and `sparse` concern gradients only.

    >>> tt.nn.functional.embedding(tt.tensor([2, 0]), tt.tensor([[1., 2.], [3., 4.], [5., 6.]]))
    tensor([[5., 6.],
            [1., 2.]])
    """
    if padding_idx is not None and not -len(weight) <= padding_idx < len(weight):
        raise AssertionError(f"padding_idx {padding_idx} is out of range for {len(weight)} rows")
    rows = embedding_rows(input, weight)
    if max_norm is not None:
        lengths = widened(rows).norm(norm_type, -1, keepdim=True)
        rows = (rows * (max_norm / (lengths + 1e-7))).to(rows.dtype).where(lengths > max_norm, rows)
        weight[input] = rows
    return rows


@function(namespace="nn.functional", inplace="flag", borrows=True)
def relu(input: Tensor, inplace: bool = False) -> Tensor:
    """Each element, or 0 if it is negative.

    >>> tt.nn.functional.relu(tt.tensor([-1., 2.]))
    tensor([0., 2.])
    """
    return input.relu_() if inplace else input.relu()


@function(namespace="nn.functional", borrows=True)
def silu(input: Tensor, inplace: bool = False) -> Tensor:
    """Each element times its sigmoid.

    >>> tt.nn.functional.silu(tt.tensor([-1., 0., 1.]))
    tensor([-0.2689,  0.0000,  0.7311])
    """
    return apply_ufunc("silu", input, inplace=inplace)


@function(namespace="nn.functional", borrows=True)
def gelu(input: Tensor, *, approximate: str = "none", out: Out = None) -> Tensor:
    """Each element times the normal distribution function at it, or with "tanh" the usual approximation.

    >>> tt.nn.functional.gelu(tt.tensor([-1., 0., 1.]))
    tensor([-0.1587,  0.0000,  0.8413])
    """
    if approximate not in ("none", "tanh"):
        raise RuntimeError(f"approximate must be 'none' or 'tanh'; got {approximate!r}")
    return apply_ufunc("gelu" if approximate == "none" else "gelu_by_tanh", input, out=out)


def _softmax_dim(input: Tensor, dim: int | None) -> int:
    return int(input.ndim not in (0, 1, 3)) if dim is None else dim  # PyTorch's guess, from before `dim` existed


@function(namespace="nn.functional", borrows=True)
def softmax(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType | None = None) -> Tensor:
    """The exponentials of the elements, scaled to add up to 1 along `dim`.

    >>> tt.nn.functional.softmax(tt.tensor([1., 1., -tt.inf]), dim=0)
    tensor([0.5000, 0.5000, 0.0000])
    """
    return input.softmax(_softmax_dim(input, dim), dtype)


@function(namespace="nn.functional", borrows=True)
def log_softmax(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType | None = None) -> Tensor:
    """The logarithm of `softmax`, computed without its rounding.

    >>> tt.nn.functional.log_softmax(tt.tensor([0., 0.]), dim=0)
    tensor([-0.6931, -0.6931])
    """
    return input.log_softmax(_softmax_dim(input, dim), dtype)


@function(namespace="nn.functional", aten=[])
def normalize(
    input: Tensor, p: float = 2.0, dim: Axes = 1, eps: float = 1e-12, out: Out = None
) -> Tensor:
    """Divide by the p-norm along `dim`, or by `eps` where that is larger.

    >>> tt.nn.functional.normalize(tt.tensor([[3., 4.]]))
    tensor([[0.6000, 0.8000]])
    """
    values = widened(input)
    lengths = values.norm(p, dim, keepdim=True).clamp_min_(eps)
    if values.dtype is input.dtype:
        return tt.div(values, lengths, out=out)
    return delivered(values.div_(lengths).to(input.dtype), out, cast=True)


@function(aliases=["nn.functional.cosine_similarity"])
def cosine_similarity(x1: Tensor, x2: Tensor, dim: Axes = 1, eps: float = 1e-8) -> Tensor:
    """The cosine of the angle between the vectors along `dim`, of two tensors that broadcast.

    >>> tt.nn.functional.cosine_similarity(tt.tensor([[1., 0.]]), tt.tensor([[5., 0.], [0., 5.], [-5., 0.]]))
    tensor([ 1.,  0., -1.])
    """
    dtype = tt.result_type(x1, x2)
    if not dtype.is_floating_point or eps < 0:
        raise RuntimeError(f"expected floats and an eps of at least 0; got {dtype} and {eps}")
    first, second = tt.broadcast_tensors(widened(x1.to(dtype)), widened(x2.to(dtype)))
    return (normalize(first, 2, dim, eps) * normalize(second, 2, dim, eps)).sum(dim).to(dtype)


@function(aliases=["nn.functional.bilinear"])
def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`a @ w @ b + bias` for each pair of vectors along the last dim, and each matrix `w` of `weight`.

    >>> tt.nn.functional.bilinear(tt.tensor([1., 2.]), tt.tensor([3.]), tt.ones(1, 2, 1))
    tensor([9.])
    """
    if input1.shape[:-1] != input2.shape[:-1] or weight.shape[1:] != input1.shape[-1:] + input2.shape[-1:]:
        raise RuntimeError(f"shapes {[tuple(each.shape) for each in (input1, input2, weight)]} do not fit one another")
    require_same_dtype(input1, input2, "input2")
    batch, (outputs, width1, width2) = input1.shape[:-1], weight.shape
    firsts, seconds = input1.reshape(batch.numel(), width1), input2.reshape(batch.numel(), width2)
    result = input1.new_empty(batch.numel(), outputs)
    step = max(_MOST_HALFWAY // max(batch.numel() * width2, 1), 1)
    for matrices, target in zip(weight.split(step), result.split(step, 1), strict=True):
        target.copy_((widened(firsts @ matrices) * seconds).sum(-1).T)
    result = result.view(*batch, outputs)
    return result if bias is None else result + bias


@function(any_dtype=True, shape=shapes.as_written)
def constant_pad_nd(input: Tensor, pad: Ints, value: Value = 0) -> Tensor:
    """`nn.functional.pad` with a constant.

    >>> tt.constant_pad_nd(tt.tensor([1, 2]), (1, 0), 9)
    tensor([9, 1, 2])
    """
    return unpatched.pad(input, pad, "constant", value)
