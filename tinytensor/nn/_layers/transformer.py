"""The transformer, and its parts."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from typing import Any, ClassVar, TypeAlias

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._ops.nn.multi_head import additive_mask
from tinytensor.nn import functional as F
from tinytensor.nn._init import xavier_uniform_  # bound here, as in PyTorch: a patch of `nn.init` alone is not seen
from tinytensor.nn._layers import fastpath
from tinytensor.nn._layers.activations import GELU, Dropout, ReLU
from tinytensor.nn._layers.attention import Mask, MultiheadAttention
from tinytensor.nn._layers.configured import Device, DType
from tinytensor.nn._layers.containers import ModuleList
from tinytensor.nn._layers.linear import Linear
from tinytensor.nn._layers.module import Module
from tinytensor.nn._layers.norms import LayerNorm

Activation: TypeAlias = str | Callable[[Tensor], Tensor]


class _TransformerLayer(Module):
    """Attention blocks and then a feed-forward one, each with a norm and a residual connection."""

    _attentions: ClassVar[tuple[str, ...]]

    def __init__(
        self, d_model: int, nhead: int, dim_feedforward: int = 2048, dropout: float = 0.1,
        activation: Activation = F.relu, layer_norm_eps: float = 1e-5, batch_first: bool = False,
        norm_first: bool = False, bias: bool = True, device: Device = None, dtype: DType = None,
    ) -> None:
        super().__init__()
        if isinstance(activation, str) and activation not in ("relu", "gelu"):
            raise RuntimeError(f"activation must be 'relu', 'gelu' or a function; got {activation!r}")
        for name in self._attentions:
            attention = MultiheadAttention(d_model, nhead, dropout, bias, batch_first=batch_first, device=device,
                                           dtype=dtype)
            self.add_module(name, attention)
        self.linear1, self.dropout = Linear(d_model, dim_feedforward, bias, device, dtype), Dropout(dropout)
        self.linear2, self.norm_first = Linear(dim_feedforward, d_model, bias, device, dtype), norm_first
        blocks = range(1, len(self._attentions) + 2)
        for i in blocks:
            self.add_module(f"norm{i}", LayerNorm(d_model, layer_norm_eps, True, bias, device, dtype))
        for i in blocks:
            self.add_module(f"dropout{i}", Dropout(dropout))
        self.activation = getattr(F, activation) if isinstance(activation, str) else activation

    def _around(self, x: Tensor, norm: Module, block: Callable[..., Tensor], *args: Any) -> Any:
        return x + block(norm(x), *args) if self.norm_first else norm(x + block(x, *args))

    def _sa_block(self, x: Tensor, attn_mask: Mask, key_padding_mask: Mask, is_causal: bool = False) -> Any:
        return self.dropout1(self.self_attn(x, x, x, attn_mask=attn_mask, key_padding_mask=key_padding_mask,
                                            need_weights=False, is_causal=is_causal)[0])

    def _ff_block(self, x: Tensor) -> Any:
        last_dropout = getattr(self, f"dropout{len(self._attentions) + 1}")
        return last_dropout(self.linear2(self.dropout(self.activation(self.linear1(x)))))


class TransformerEncoderLayer(_TransformerLayer):
    """Self-attention and a feed-forward block. `norm_first` puts each norm before its block, and not after the sum."""

    _attentions = ("self_attn",)

    def forward(
        self, src: Tensor, src_mask: Mask = None, src_key_padding_mask: Mask = None, is_causal: bool = False
    ) -> Any:
        x = self._around(src, self.norm1, self._sa_block, src_mask, src_key_padding_mask, is_causal)
        return self._around(x, self.norm2, self._ff_block)


class TransformerDecoderLayer(_TransformerLayer):
    """Self-attention, attention to the encoder's `memory`, and a feed-forward block."""

    _attentions = "self_attn", "multihead_attn"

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
        x = self._around(tgt, self.norm1, self._sa_block, tgt_mask, tgt_key_padding_mask, tgt_is_causal)
        x = self._around(x, self.norm2, self._mha_block, memory, memory_mask, memory_key_padding_mask, memory_is_causal)
        return self._around(x, self.norm3, self._ff_block)


def _get_clones(module: Module, count: int) -> ModuleList:
    return ModuleList(deepcopy(module) for _ in range(count))


def _is_causal(mask: Mask, declared: bool | None) -> bool:
    if declared is not None or mask is None or mask.ndim != 2 or not mask.is_floating_point():
        return bool(declared)
    return mask.shape[0] == mask.shape[1] and mask.equal(tt.full_like(mask, -tt.inf).triu_(1))


class TransformerEncoder(Module):
    """Copies of an encoder layer, and then any `norm`.

    With `enable_nested_tensor`, the last layer's output is zero at the padding wherever PyTorch would skip that.
    """

    def __init__(
        self, encoder_layer: Module, num_layers: int, norm: Module | None = None, enable_nested_tensor: bool = True,
        mask_check: bool = True,
    ) -> None:
        super().__init__()
        self.layers, self.num_layers, self.norm = _get_clones(encoder_layer, num_layers), num_layers, norm
        self.enable_nested_tensor, self.mask_check, layer = enable_nested_tensor, mask_check, encoder_layer
        self.use_nested_tensor = (
            enable_nested_tensor and isinstance(layer, TransformerEncoderLayer) and not layer.norm_first
            and layer.self_attn.batch_first and layer.self_attn.in_proj_bias is not None
            and layer.self_attn.num_heads % 2 == 0
            and (layer.activation in (F.relu, F.gelu) or isinstance(layer.activation, ReLU | GELU))
        )

    def forward(
        self, src: Tensor, mask: Mask = None, src_key_padding_mask: Mask = None, is_causal: bool | None = None
    ) -> Any:
        # A subclass of the layer expects masks to add.
        mask, src_key_padding_mask = (
            None if each is None else additive_mask(each, src) for each in (mask, src_key_padding_mask)
        )
        is_causal = _is_causal(mask, is_causal)
        for layer in self.layers:
            src = layer(src, src_mask=mask, src_key_padding_mask=src_key_padding_mask, is_causal=is_causal)
        if self.use_nested_tensor and not self.training and src.ndim == 3 and mask is None and (
            src_key_padding_mask is not None and fastpath.get_fastpath_enabled()
        ):
            padding = src_key_padding_mask != 0
            if (padding[:, 1:] >= padding[:, :-1]).all():  # it comes last in each row
                src = src.masked_fill(padding.unsqueeze(-1), 0)
        return src if self.norm is None else self.norm(src)


class TransformerDecoder(Module):
    """Copies of a decoder layer, and then any `norm`."""

    def __init__(self, decoder_layer: Module, num_layers: int, norm: Module | None = None) -> None:
        super().__init__()
        self.layers, self.num_layers, self.norm = _get_clones(decoder_layer, num_layers), num_layers, norm

    def forward(
        self, tgt: Tensor, memory: Tensor, tgt_mask: Mask = None, memory_mask: Mask = None,
        tgt_key_padding_mask: Mask = None, memory_key_padding_mask: Mask = None, tgt_is_causal: bool | None = None,
        memory_is_causal: bool = False,
    ) -> Any:
        tgt_is_causal = _is_causal(tgt_mask, tgt_is_causal)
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
                               norm_first, bias, device, dtype)
            return kind(layer, count, LayerNorm(d_model, layer_norm_eps, True, bias, device, dtype))

        self.encoder = custom_encoder or stack(TransformerEncoder, TransformerEncoderLayer, num_encoder_layers)
        self.decoder = custom_decoder or stack(TransformerDecoder, TransformerDecoderLayer, num_decoder_layers)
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
        return tt.full((sz, sz), -tt.inf, device=device, dtype=dtype).triu_(1)
