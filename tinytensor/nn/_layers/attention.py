"""Multi-head attention."""

from __future__ import annotations

from typing import Any, TypeAlias

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._ops.nn.multi_head import additive_mask
from tinytensor.nn import _toplevel as toplevel
from tinytensor.nn import functional as F

# Bound here, as in PyTorch: a patch of `nn.init` alone is not seen.
from tinytensor.nn._init import constant_, xavier_normal_, xavier_uniform_
from tinytensor.nn._layers import fastpath
from tinytensor.nn._layers.configured import Device, DType, Layer
from tinytensor.nn._layers.linear import NonDynamicallyQuantizableLinear
from tinytensor.nn._module.module import Module
from tinytensor.nn._module.parameter import Parameter

Mask: TypeAlias = Tensor | None


def _has_fast_path(layer: MultiheadAttention, query: Tensor, key: Tensor, value: Tensor, *masks: Mask) -> bool:
    """Whether PyTorch would take it. Its output is then row-major, and programs `view` that."""
    return (
        query is key is value and query.ndim == 3 and layer.batch_first and not layer.training
        and all(mask is None or mask.dtype is tt.bool for mask in masks)
        and layer.num_heads % 2 == 0 and layer.in_proj_bias is not None and layer.bias_k is None
        and not layer.add_zero_attn and fastpath.is_open_to(layer)
    )


class MultiheadAttention(Layer):
    """`functional.multi_head_attention_forward` as a layer. It returns the output and the weights.

    >>> x = tt.ones(5, 8)
    >>> [part.shape for part in tt.nn.MultiheadAttention(8, 2)(x, x, x)]
    [tinytensor.Size([5, 8]), tinytensor.Size([5, 5])]
    """

    _before_settings_ = {"_qkv_same_embed_dim": True, "batch_first": False}

    def __init__(
        self, embed_dim: int, num_heads: int, dropout: float = 0.0, bias: bool = True, add_bias_kv: bool = False,
        add_zero_attn: bool = False, kdim: int | None = None, vdim: int | None = None, batch_first: bool = False,
        device: Device = None, dtype: DType = None,
    ) -> None:
        self._configure_(locals(), kdim=embed_dim if kdim is None else kdim,
                         vdim=embed_dim if vdim is None else vdim)
        if embed_dim <= 0 or num_heads <= 0:
            raise ValueError(f"embed_dim and num_heads must be positive; got {embed_dim} and {num_heads}")
        if embed_dim % num_heads:
            raise AssertionError(f"{embed_dim} features cannot be shared among {num_heads} heads")
        self.head_dim = embed_dim // num_heads
        self._qkv_same_embed_dim = self.kdim == self.vdim == embed_dim

        def empty(*shape: int) -> Parameter:
            return Parameter(toplevel.empty(shape, device=device, dtype=dtype))

        if self._qkv_same_embed_dim:
            self.in_proj_weight = empty(3 * embed_dim, embed_dim)
            for name in "q_proj_weight", "k_proj_weight", "v_proj_weight":
                self.register_parameter(name, None)
        else:
            self.q_proj_weight = empty(embed_dim, embed_dim)
            self.k_proj_weight = empty(embed_dim, self.kdim)
            self.v_proj_weight = empty(embed_dim, self.vdim)
            self.register_parameter("in_proj_weight", None)
        if bias:
            self.in_proj_bias = empty(3 * embed_dim)
        else:
            self.register_parameter("in_proj_bias", None)
        self.out_proj: Module = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias=bias, device=device,
                                                                dtype=dtype)
        self.bias_k: Any = empty(1, 1, embed_dim) if add_bias_kv else None
        self.bias_v: Any = empty(1, 1, embed_dim) if add_bias_kv else None
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        if self._qkv_same_embed_dim:
            xavier_uniform_(self.in_proj_weight)
        else:
            for weight in self.q_proj_weight, self.k_proj_weight, self.v_proj_weight:
                xavier_uniform_(weight)
        if self.in_proj_bias is not None:
            constant_(self.in_proj_bias, 0.0)
            constant_(self.out_proj.bias, 0.0)
        for bias in self.bias_k, self.bias_v:
            if bias is not None:
                xavier_normal_(bias)

    def forward(
        self, query: Tensor, key: Tensor, value: Tensor, key_padding_mask: Mask = None, need_weights: bool = True,
        attn_mask: Mask = None, average_attn_weights: bool = True, is_causal: bool = False,
    ) -> tuple[Tensor, Tensor | None]:
        row_major = _has_fast_path(self, query, key, value, key_padding_mask, attn_mask)
        key_padding_mask, attn_mask = additive_mask(key_padding_mask, query), additive_mask(attn_mask, query)
        swapped = self.batch_first and query.ndim == 3
        if swapped:
            # Inputs that are one tensor stay so, and are then projected in one product.
            transposed = {id(each): each.transpose(0, 1) for each in (query, key, value)}
            query, key, value = transposed[id(query)], transposed[id(key)], transposed[id(value)]
        separate: dict[str, Any] = {}
        if not self._qkv_same_embed_dim:
            separate = {"use_separate_proj_weight": True, "q_proj_weight": self.q_proj_weight,
                        "k_proj_weight": self.k_proj_weight, "v_proj_weight": self.v_proj_weight}
        output, weights = F.multi_head_attention_forward(
            query, key, value, self.embed_dim, self.num_heads, self.in_proj_weight, self.in_proj_bias, self.bias_k,
            self.bias_v, self.add_zero_attn, self.dropout, self.out_proj.weight, self.out_proj.bias,
            training=self.training, key_padding_mask=key_padding_mask, need_weights=need_weights, attn_mask=attn_mask,
            average_attn_weights=average_attn_weights, is_causal=is_causal, **separate,
        )
        if swapped:
            output = output.transpose(0, 1)
        return output.contiguous() if row_major else output, weights
