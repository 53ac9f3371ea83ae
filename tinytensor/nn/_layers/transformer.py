"""The transformer, and its parts."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from functools import cached_property
from typing import Any, ClassVar, TypeAlias

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._ops.nn.multi_head import additive_mask
from tinytensor.nn import _toplevel as toplevel
from tinytensor.nn import functional as F
from tinytensor.nn._init import xavier_uniform_  # bound here, as in PyTorch: a patch of `nn.init` alone is not seen
from tinytensor.nn._layers import fastpath
from tinytensor.nn._layers.activations import GELU, Dropout, ReLU
from tinytensor.nn._layers.attention import Mask, MultiheadAttention
from tinytensor.nn._layers.configured import Device, DType
from tinytensor.nn._layers.linear import Linear
from tinytensor.nn._layers.norms import LayerNorm
from tinytensor.nn._module.containers import ModuleList
from tinytensor.nn._module.module import Module

Activation: TypeAlias = str | Callable[[Tensor], Tensor]


def _get_activation_fn(activation: str) -> Any:
    if activation not in ("relu", "gelu"):
        raise RuntimeError(f"activation must be 'relu', 'gelu' or a function; got {activation!r}")
    return getattr(F, activation)


class _TransformerLayer(Module):
    """Attention blocks and then a feed-forward one, each with a norm and a residual connection."""

    _before_settings_ = {"activation": F.relu, "norm_first": False}
    _attentions_: ClassVar[tuple[str, ...]]

    def __init__(
        self, d_model: int, nhead: int, dim_feedforward: int = 2048, dropout: float = 0.1,
        activation: Activation = F.relu, layer_norm_eps: float = 1e-5, batch_first: bool = False,
        norm_first: bool = False, bias: bool = True, device: Device = None, dtype: DType = None,
    ) -> None:
        super().__init__()
        common: dict[str, Any] = {"bias": bias, "device": device, "dtype": dtype}
        for name in self._attentions_:
            setattr(self, name, MultiheadAttention(d_model, nhead, dropout=dropout, batch_first=batch_first, **common))
        self.linear1 = Linear(d_model, dim_feedforward, **common)
        self.dropout = Dropout(dropout)
        self.linear2 = Linear(dim_feedforward, d_model, **common)
        self.norm_first = norm_first
        blocks = range(1, len(self._attentions_) + 2)
        for i in blocks:
            setattr(self, f"norm{i}", LayerNorm(d_model, eps=layer_norm_eps, **common))
        for i in blocks:
            setattr(self, f"dropout{i}", Dropout(dropout))
        self.activation = _get_activation_fn(activation) if isinstance(activation, str) else activation

    def _residual_(self, x: Tensor, norm: Module, block: Callable[..., Tensor], *args: Any, **keywords: Any) -> Any:
        if self.norm_first:
            return x + block(norm(x), *args, **keywords)
        return norm(x + block(x, *args, **keywords))

    def _sa_block(self, x: Tensor, attn_mask: Mask, key_padding_mask: Mask, is_causal: bool = False) -> Any:
        return self.dropout1(self.self_attn(x, x, x, attn_mask=attn_mask, key_padding_mask=key_padding_mask,
                                            need_weights=False, is_causal=is_causal)[0])

    def _ff_block(self, x: Tensor) -> Any:
        last_dropout = getattr(self, f"dropout{len(self._attentions_) + 1}")
        return last_dropout(self.linear2(self.dropout(self.activation(self.linear1(x)))))


class TransformerEncoderLayer(_TransformerLayer):
    """Self-attention and a feed-forward block. `norm_first` puts each norm before its block, and not after the sum."""

    _attentions_ = ("self_attn",)

    @cached_property
    def activation_relu_or_gelu(self) -> int:
        """1 for relu, 2 for gelu, and 0 for any other activation."""
        if self.activation is F.relu or isinstance(self.activation, ReLU):
            return 1
        return 2 if self.activation is F.gelu or isinstance(self.activation, GELU) else 0

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"activation_relu_or_gelu": self.activation_relu_or_gelu}  # for PyTorch

    def forward(
        self, src: Tensor, src_mask: Mask = None, src_key_padding_mask: Mask = None, is_causal: bool = False
    ) -> Any:
        src_mask, src_key_padding_mask = additive_mask(src_mask, src), additive_mask(src_key_padding_mask, src)
        x = self._residual_(src, self.norm1, self._sa_block, src_mask, src_key_padding_mask, is_causal=is_causal)
        return self._residual_(x, self.norm2, self._ff_block)


class TransformerDecoderLayer(_TransformerLayer):
    """Self-attention, attention to the encoder's `memory`, and a feed-forward block."""

    _attentions_ = "self_attn", "multihead_attn"

    def _mha_block(
        self, x: Tensor, mem: Tensor, attn_mask: Mask, key_padding_mask: Mask, is_causal: bool = False
    ) -> Any:
        return self.dropout2(self.multihead_attn(x, mem, mem, attn_mask=attn_mask, key_padding_mask=key_padding_mask,
                                                 need_weights=False, is_causal=is_causal)[0])

    def forward(
        self, tgt: Tensor, memory: Tensor, tgt_mask: Mask = None, memory_mask: Mask = None,
        tgt_key_padding_mask: Mask = None, memory_key_padding_mask: Mask = None, tgt_is_causal: bool = False,
        memory_is_causal: bool = False,
    ) -> Any:
        x = self._residual_(tgt, self.norm1, self._sa_block, tgt_mask, tgt_key_padding_mask, tgt_is_causal)
        x = self._residual_(x, self.norm2, self._mha_block, memory, memory_mask, memory_key_padding_mask,
                            memory_is_causal)
        return self._residual_(x, self.norm3, self._ff_block)


def _get_clones(module: Module, N: int) -> ModuleList:
    return ModuleList([deepcopy(module) for _ in range(N)])


def _generate_square_subsequent_mask(sz: int, device: Device = None, dtype: DType = None) -> Any:
    return toplevel.triu(toplevel.full((sz, sz), -tt.inf, dtype=dtype, device=device), diagonal=1)


def _detect_is_causal_mask(mask: Mask, is_causal: bool | None = None, size: int | None = None) -> bool:
    if is_causal is not None or mask is None:
        return is_causal is True
    size = mask.size(-2) if size is None else size
    return mask.shape == (size, size) and mask.equal(_generate_square_subsequent_mask(size, mask.device, mask.dtype))


def _suits_nested_tensors(layer: Module) -> bool:
    if not isinstance(layer, TransformerEncoderLayer) or layer.norm_first:
        return False
    attention = layer.self_attn
    return bool(attention.batch_first and attention._qkv_same_embed_dim and attention.in_proj_bias is not None
                and layer.activation_relu_or_gelu and layer.norm1.eps == layer.norm2.eps
                and attention.num_heads % 2 == 0)


def _skipped_places(encoder: TransformerEncoder, src: Tensor, mask: Mask, padding_mask: Mask) -> Tensor | None:
    """Those that PyTorch's fast path leaves out of its nested tensor, if it would take that path."""
    if padding_mask is None or mask is not None or src.ndim != 3:
        return None
    first = encoder.layers[0]
    if not encoder.use_nested_tensor or first.training or not fastpath.is_open_to(first):
        return None
    padding = padding_mask != 0
    lengths = padding.logical_not().sum(1, keepdim=True)
    skipped = tt.arange(padding.shape[1], device=padding.device) >= lengths
    return None if encoder.mask_check and not skipped.equal(padding) else skipped


class TransformerEncoder(Module):
    """Copies of an encoder layer, and then any `norm`.

    With `enable_nested_tensor`, the last layer's output is zero at the padding wherever PyTorch would skip that:
    in eval mode and without gradients, among other conditions.
    """

    def __init__(
        self, encoder_layer: Module, num_layers: int, norm: Module | None = None, enable_nested_tensor: bool = True,
        mask_check: bool = True,
    ) -> None:
        super().__init__()
        self.layers = _get_clones(encoder_layer, num_layers)
        self.num_layers, self.norm = num_layers, norm
        self.enable_nested_tensor, self.mask_check = enable_nested_tensor, mask_check
        self.use_nested_tensor = enable_nested_tensor and _suits_nested_tensors(encoder_layer)

    def forward(
        self, src: Tensor, mask: Mask = None, src_key_padding_mask: Mask = None, is_causal: bool | None = None
    ) -> Any:
        mask, src_key_padding_mask = additive_mask(mask, src), additive_mask(src_key_padding_mask, src)
        skipped = _skipped_places(self, src, mask, src_key_padding_mask)
        if skipped is not None:
            src = src.masked_fill(skipped.unsqueeze(-1), 0)  # a NaN there would spread
            src_key_padding_mask = additive_mask(skipped, src)
        is_causal = _detect_is_causal_mask(mask, is_causal)
        for layer in self.layers:
            src = layer(src, src_mask=mask, src_key_padding_mask=src_key_padding_mask, is_causal=is_causal)
        if skipped is not None:
            src = src.masked_fill(skipped.unsqueeze(-1), 0)
        return src if self.norm is None else self.norm(src)


class TransformerDecoder(Module):
    """Copies of a decoder layer, and then any `norm`."""

    def __init__(self, decoder_layer: Module, num_layers: int, norm: Module | None = None) -> None:
        super().__init__()
        self.layers = _get_clones(decoder_layer, num_layers)
        self.num_layers, self.norm = num_layers, norm

    def forward(
        self, tgt: Tensor, memory: Tensor, tgt_mask: Mask = None, memory_mask: Mask = None,
        tgt_key_padding_mask: Mask = None, memory_key_padding_mask: Mask = None, tgt_is_causal: bool | None = None,
        memory_is_causal: bool = False,
    ) -> Any:
        tgt_is_causal = _detect_is_causal_mask(tgt_mask, tgt_is_causal)
        for layer in self.layers:
            tgt = layer(
                tgt, memory, tgt_mask=tgt_mask, memory_mask=memory_mask, tgt_key_padding_mask=tgt_key_padding_mask,
                memory_key_padding_mask=memory_key_padding_mask, tgt_is_causal=tgt_is_causal,
                memory_is_causal=memory_is_causal,
            )
        return tgt if self.norm is None else self.norm(tgt)


class Transformer(Module):
    """An encoder of the source, and a decoder of the target that attends to it."""

    def __init__(
        self, d_model: int = 512, nhead: int = 8, num_encoder_layers: int = 6, num_decoder_layers: int = 6,
        dim_feedforward: int = 2048, dropout: float = 0.1, activation: Activation = F.relu,
        custom_encoder: Module | None = None, custom_decoder: Module | None = None, layer_norm_eps: float = 1e-5,
        batch_first: bool = False, norm_first: bool = False, bias: bool = True, device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()

        def stack(kind: Callable[..., Module], layer_kind: type[_TransformerLayer], count: int) -> Module:
            layer = layer_kind(d_model, nhead, dim_feedforward, dropout, activation, layer_norm_eps, batch_first,
                               norm_first, bias, device=device, dtype=dtype)
            return kind(layer, count, LayerNorm(d_model, eps=layer_norm_eps, bias=bias, device=device, dtype=dtype))

        if custom_encoder is None:
            custom_encoder = stack(TransformerEncoder, TransformerEncoderLayer, num_encoder_layers)
        if custom_decoder is None:
            custom_decoder = stack(TransformerDecoder, TransformerDecoderLayer, num_decoder_layers)
        self.encoder, self.decoder = custom_encoder, custom_decoder
        self.d_model, self.nhead, self.batch_first = d_model, nhead, batch_first
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        for parameter in self.parameters():
            if parameter.ndim > 1:
                xavier_uniform_(parameter)

    def forward(
        self, src: Tensor, tgt: Tensor, src_mask: Mask = None, tgt_mask: Mask = None, memory_mask: Mask = None,
        src_key_padding_mask: Mask = None, tgt_key_padding_mask: Mask = None, memory_key_padding_mask: Mask = None,
        src_is_causal: bool | None = None, tgt_is_causal: bool | None = None, memory_is_causal: bool = False,
    ) -> Any:
        batch = 0 if self.batch_first else 1
        if not src.shape[-1] == tgt.shape[-1] == self.d_model or src.ndim == 3 and src.shape[batch] != tgt.shape[batch]:
            raise RuntimeError(f"expected equal batches of {self.d_model} features; got {src.shape} and {tgt.shape}")
        memory = self.encoder(src, mask=src_mask, src_key_padding_mask=src_key_padding_mask, is_causal=src_is_causal)
        return self.decoder(
            tgt, memory, tgt_mask=tgt_mask, memory_mask=memory_mask, tgt_key_padding_mask=tgt_key_padding_mask,
            memory_key_padding_mask=memory_key_padding_mask, tgt_is_causal=tgt_is_causal,
            memory_is_causal=memory_is_causal,
        )

    @staticmethod
    def generate_square_subsequent_mask(sz: int, device: Device = None, dtype: DType = None) -> Tensor:
        """The causal mask to add to the scores: -inf above the diagonal."""
        mask: Tensor = _generate_square_subsequent_mask(sz, device, dtype)
        return mask
