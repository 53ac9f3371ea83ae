"""Multi-head attention, with its projections."""

from __future__ import annotations

from math import inf

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import function

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinytensor._types import Tensor

F = tt.nn.functional


def _check_shape(tensor: Tensor, name: str, *shapes: tuple[int, ...], error: type[Exception] = AssertionError) -> None:
    if tensor.shape not in shapes:
        raise error(f"expected {name} of shape {' or '.join(map(str, shapes))}; got {tuple(tensor.shape)}")


def additive_mask(mask: Tensor | None, like: Tensor) -> Any:
    if mask is None or mask.is_floating_point():
        return mask
    if mask.dtype is not tt.bool:
        raise AssertionError(f"a mask must be bool or float; got {mask.dtype}")
    return like.new_zeros(mask.shape).masked_fill_(mask, -inf)


def _projected(inputs: list[Tensor], weights: list[Tensor], bias: Tensor | None) -> list[Tensor]:
    """The queries, keys and values, each (batch, length, features). A weight may serve several, one after another."""
    width = inputs[0].size(-1)
    parts: list[Tensor] = []
    sizes = [len(weight) for weight in weights]
    biases: Any = [bias] * len(weights) if bias is None or len(weights) == 1 else bias.split(sizes)
    for each, weight, own_bias in zip(inputs, weights, biases, strict=True):
        rows = each.transpose(0, 1) if each.ndim == 3 else each.unsqueeze(0)
        parts += F.linear(rows, weight, own_bias).split(width, -1)
    return parts


def _merged_masks(attn_mask: Tensor | None, padding: Tensor | None, queries: Tensor, keys: int) -> Tensor | None:
    """What is added to the scores, whose shape is (batch, heads, queries, keys)."""
    batch, heads, length, _ = queries.shape
    mask = None
    if attn_mask is not None:
        _check_shape(attn_mask, "attn_mask", (length, keys), (batch * heads, length, keys), error=RuntimeError)
        mask = additive_mask(attn_mask, queries)
        mask = mask if mask.ndim == 2 else mask.unflatten(0, (batch, heads))
    if padding is not None:
        _check_shape(padding, "key_padding_mask", (batch, keys))
        padding = additive_mask(padding, queries)[:, None, None]
        mask = padding if mask is None else mask + padding
    return mask


@function(namespace="nn.functional", borrows=True, aten=[], takes_frozen=True,
          shape=shapes.as_written)  # it borrows to see which inputs are one tensor
def multi_head_attention_forward(
    query: Tensor, key: Tensor, value: Tensor, embed_dim_to_check: int, num_heads: int, in_proj_weight: Tensor | None,
    in_proj_bias: Tensor | None, bias_k: Tensor | None, bias_v: Tensor | None, add_zero_attn: bool, dropout_p: float,
    out_proj_weight: Tensor, out_proj_bias: Tensor | None, training: bool = True,
    key_padding_mask: Tensor | None = None, need_weights: bool = True, attn_mask: Tensor | None = None,
    use_separate_proj_weight: bool = False, q_proj_weight: Tensor | None = None, k_proj_weight: Tensor | None = None,
    v_proj_weight: Tensor | None = None, static_k: Tensor | None = None, static_v: Tensor | None = None,
    average_attn_weights: bool = True, is_causal: bool = False,
) -> tuple[Tensor, Tensor | None]:
    """The output of an attention layer, and its weights if they are needed. Inputs are (length, [batch,] features).

    A true element of a bool mask is left out; a float mask is added to the scores. `is_causal` says that `attn_mask`
    is the causal one.

    >>> x, w = tt.ones(3, 2), tt.eye(2)
    >>> tt.nn.functional.multi_head_attention_forward(
    ...     x, x, x, 2, 1, w.repeat(3, 1), None, None, None, False, 0.0, w, None)[1][0]
    tensor([0.3333, 0.3333, 0.3333])
    """
    if query.ndim not in (2, 3) or not query.ndim == key.ndim == value.ndim or key.shape[:-1] != value.shape[:-1]:
        raise AssertionError(f"shapes {[tuple(each.shape) for each in (query, key, value)]} do not fit one another")
    width, batched = query.size(-1), query.ndim == 3
    if width != embed_dim_to_check or num_heads < 1 or width % num_heads:
        raise AssertionError(f"expected {embed_dim_to_check} features that {num_heads} heads can share; got {width}")
    if is_causal and attn_mask is None:
        raise RuntimeError("is_causal only describes attn_mask, which must be given too")
    if not batched and key_padding_mask is not None:
        key_padding_mask = key_padding_mask.unsqueeze(0)
    if (bias_k is None) != (bias_v is None) or (bias_k is not None and (static_k is not None or static_v is not None)):
        raise AssertionError("bias_k and bias_v must come together, and without static_k and static_v")

    inputs = [query, key, value]
    matrices: list[Any] = [in_proj_weight]
    if use_separate_proj_weight:
        matrices = [q_proj_weight, k_proj_weight, v_proj_weight]
    if any(matrix is None for matrix in matrices):
        raise AssertionError("a weight for the query, key or value is missing")
    if not use_separate_proj_weight:
        if query is key is value:
            inputs = [query]
        elif key is value:
            inputs, matrices = [query, key], [*matrices[0].split([width, 2 * width])]
        else:
            matrices = [*matrices[0].chunk(3)]
    projected = _projected(inputs, matrices, in_proj_bias)
    q, k, v = (part.unflatten(-1, (num_heads, -1)).transpose(1, 2) for part in projected)
    k = k if static_k is None else static_k.unflatten(0, (-1, num_heads))
    v = v if static_v is None else static_v.unflatten(0, (-1, num_heads))

    mask = _merged_masks(attn_mask, key_padding_mask, q, k.size(2))
    extras: list[Any] = []
    if bias_k is not None:
        extras.append((bias_k, bias_v))
    if add_zero_attn:
        extras.append((k.new_zeros(width), v.new_zeros(width)))
    for pair in extras:
        k, v = (tt.cat([own, tt.reshape(extra, (1, num_heads, 1, -1)).expand(len(own), -1, -1, -1)], 2)
                for own, extra in zip((k, v), pair, strict=True))
        mask = None if mask is None else F.pad(mask, (0, 1))

    weights, dropout_p = None, dropout_p if training else 0.0
    if need_weights:
        scaled, shape = q * q.size(-1) ** -0.5, (*q.shape[:3], k.size(2))
        scores = scaled @ k.mT if mask is None else (
            mask.expand(shape).flatten(0, 1).baddbmm(scaled.flatten(0, 1), k.flatten(0, 1).mT).view(shape))
        weights = F.softmax(scores, dim=-1)
        if dropout_p > 0:
            weights = F.dropout(weights, p=dropout_p)
        mixed = weights @ v
        weights = weights.mean(1) if average_attn_weights else weights
    else:
        causal = is_causal and key_padding_mask is None
        mixed = F.scaled_dot_product_attention(q, k, v, None if causal else mask, dropout_p, causal)
    output = F.linear(mixed.permute(2, 0, 1, 3).flatten(2), out_proj_weight, out_proj_bias)
    return (output, weights) if batched else (output.squeeze(1), None if weights is None else weights.squeeze(0))
