"""The ATen operators that no operation of ours does, or not with such arguments. Each has the signature of ATen."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._graph.primitives import check, check_metadata, indexed, key_of, same, sliced
from tinytensor._ops.exports import operations_of
from tinytensor._ops.nn.recurrent import run_layers, step
from tinytensor._ops.nn.spatial.unpooling import unpooled

F: Any = SimpleNamespace(**operations_of("tinytensor.nn.functional"))  # no patch of that module reaches these


def put_at(self: Tensor, indices: Sequence[Any], values: Tensor, accumulate: bool = False, unsafe: bool = False) -> Any:
    if all(index is not None for index in indices):
        return self.index_put_(indices, values, accumulate)
    if accumulate:
        places = tt.arange(self.numel()).view(self.shape)[key_of(indices)]
        return self.put_(places, values.expand_as(places), True)
    self[key_of(indices)] = values
    return self


def convolution(input: Tensor, weight: Tensor, bias: Tensor | None, stride: Any, padding: Any, dilation: Any,
                transposed: bool, output_padding: Any, groups: int, *hints: bool) -> Any:
    if weight.ndim not in (3, 4, 5):
        raise RuntimeError(f"convolution: expected a weight of 3 to 5 dims, got {weight.ndim}")
    if transposed:
        convolve = (F.conv_transpose1d, F.conv_transpose2d, F.conv_transpose3d)[weight.ndim - 3]
        return convolve(input, weight, bias, stride, padding, output_padding, groups, dilation)
    return (F.conv1d, F.conv2d, F.conv3d)[weight.ndim - 3](input, weight, bias, stride, padding, dilation, groups)


def resize(mode: str, antialias: bool, input: Tensor, output_size: Any, *rest: Any) -> Any:
    """After any `align_corners`, one overload has a list of factors, and the other has one beside each size."""
    align_corners, *scales = (None, *rest) if mode.startswith("nearest") else rest
    if output_size is None:
        return F.interpolate(input, None, scales[0], mode, align_corners, None, antialias)
    if not any(scales):
        return F.interpolate(input, output_size, None, mode, align_corners, None, antialias)
    result = F.interpolate(input, None, scales, mode, align_corners, None, antialias)
    if [*result.shape[2:]] != [*output_size]:
        raise NotImplementedError(f"upsample: the size {output_size} does not follow from the factors {scales}")
    return result


def recur(mode: str, input: Tensor, *args: Any) -> tuple[Tensor, ...]:
    """One overload takes a batch, and ends in `batch_first`. The other takes packed rows and their `batch_sizes`."""
    packed = isinstance(args[2], list | tuple)
    hx, params, has_biases, num_layers, dropout, train, bidirectional = args[1:] if packed else args[:-1]
    steps = input.transpose(0, 1) if not packed and args[-1] else input
    rows, sizes = (input, args[0].tolist()) if packed else (steps.flatten(0, 1), [steps.shape[1]] * len(steps))
    count = len(params) // (num_layers * (2 if bidirectional else 1))
    layer: Any = SimpleNamespace(mode=mode, bias=has_biases, proj_size=count % 2, num_layers=num_layers,
                                 dropout=dropout, training=train, bidirectional=bidirectional)
    weights = [params[i : i + count] for i in range(0, len(params), count)]
    rows, state = run_layers(layer, weights, rows, sizes, [*hx] if mode == "LSTM" else [hx])
    if not packed:
        rows = rows.unflatten(0, steps.shape[:2]).transpose(0, 1 if args[-1] else 0)
    return rows, *state


def recur_once(mode: str, input: Tensor, hx: Any, w_ih: Tensor, w_hh: Tensor, b_ih: Any = None,
               b_hh: Any = None) -> Any:
    state = step(mode, F.linear(input, w_ih, b_ih), hx if mode == "LSTM" else [hx], w_hh, b_hh)
    return tuple(state) if mode == "LSTM" else state[0]


def unique(self: Tensor, dim: int | None, consecutive: bool, return_inverse: bool, return_counts: bool) -> Any:
    values, inverse, counts = (tt.unique_consecutive if consecutive else tt.unique)(
        self, return_inverse=True, return_counts=True, dim=dim)
    always = dim is not None  # then ATen gives them unasked
    return (values, inverse if return_inverse or always else inverse.new_empty(0),
            counts if return_counts or always else counts.new_empty(0))


def check_range(size: int, *, min: int | None = None, max: int | None = None) -> None:
    check((min is None or size >= min) and (max is None or size <= max), f"{size} is not from {min} to {max}")


def check_info(info: Tensor, api_name: str, *, is_matrix: bool) -> None:
    if info.any():
        raise tt.linalg.LinAlgError(f"{api_name}: a matrix is singular, or not positive definite")


def norm_except_dim(v: Tensor, pow: int = 2, dim: int = 0) -> Tensor:
    if dim == -1:
        return v.norm(pow)
    return v.unsqueeze(0).norm(pow, [0, *(i + 1 for i in range(v.ndim) if i != dim % v.ndim)], True)[0]


def elu(inplace: bool, self: Tensor, alpha: float = 1, scale: float = 1, input_scale: float = 1) -> Any:
    if scale == input_scale == 1:
        return F.elu(self, alpha, inplace)
    result = tt.where(self > 0, self * scale, (self * input_scale).expm1() * (alpha * scale))
    return self.copy_(result) if inplace else result


def fourier(transform: Callable[..., Tensor], backward: bool, self: Tensor, dim: Any, normalization: int,
            last_size: int | None = None) -> Tensor:
    """The result is divided by 1, by the root of the length, or by the length."""
    norm = ("forward", "ortho", "backward")[normalization if backward else 2 - normalization]
    return transform(self, None if last_size is None else [*(self.size(i) for i in dim[:-1]), last_size], dim, norm)


def batch_norm_functional(input: Tensor, weight: Any, bias: Any, running_mean: Tensor, running_var: Tensor,
                          training: bool, momentum: float, eps: float) -> tuple[Tensor, ...]:
    mean, variance, dims = running_mean.clone(), running_var.clone(), [0, *range(2, input.ndim)]
    result = F.batch_norm(input, mean, variance, weight, bias, training, momentum, eps)
    return result, input.mean(dims), (input.var(dims, correction=0) + eps).rsqrt(), mean, variance


def bag(weight: Tensor, indices: Tensor, offsets: Tensor, scale_grad_by_freq: bool = False, mode: int = 0,
        sparse: bool = False, per_sample_weights: Any = None, include_last_offset: bool = False,
        padding_idx: int | None = None) -> Any:
    return F.embedding_bag(indices, weight, offsets, None, 2, False, ("sum", "mean", "max")[mode], False,
                           per_sample_weights, include_last_offset, padding_idx)


def renorm_rows(self: Tensor, indices: Tensor, max_norm: float, norm_type: float) -> Tensor:
    F.embedding(indices, self, None, max_norm, norm_type)
    return self


def trilinear(i1: Tensor, i2: Tensor, i3: Tensor, expand1: Any, expand2: Any, expand3: Any, sumdim: Any,
              unroll_dim: int = 1) -> Tensor:
    rank = i1.ndim + len(expand1)
    a, b, c, left = ([dim for dim in range(rank) if dim not in absent and dim - rank not in absent]
                     for absent in (expand1, expand2, expand3, sumdim))
    return tt.einsum(i1, a, i2, b, i3, c, left)


def solve(A: Tensor, B: Tensor, *, left: bool = True, check_errors: bool = False) -> tuple[Tensor, ...]:
    result, info = tt.linalg.solve_ex(A, B, left=left, check_errors=check_errors)
    return result, *tt.linalg.lu_factor_ex(A)[:2], info


def drop(input: Tensor, p: float, train: bool | None) -> tuple[Tensor, Tensor]:
    factors = F.dropout(tt.ones_like(input), p, train is not False)
    return input * factors, factors != 0


def attend(query: Tensor, key: Tensor, value: Tensor, embed_dim: int, num_head: int, qkv_weight: Tensor,
           qkv_bias: Tensor, proj_weight: Tensor, proj_bias: Tensor, mask: Tensor | None = None,
           need_weights: bool = True, average_attn_weights: bool = True, mask_type: int | None = None) -> Any:
    """The fast path of `MultiheadAttention`, where a mask hides whatever it is not 0 at. Type 1 is one of keys."""
    if query is key is value:
        parts = F.linear(query, qkv_weight, qkv_bias).chunk(3, -1)
    else:
        parts = map(F.linear, (query, key, value), qkv_weight.chunk(3), qkv_bias.chunk(3))
    q, k, v = (part.unflatten(-1, (num_head, -1)).transpose(1, 2) for part in parts)
    shown = None if mask is None else (mask[:, None, None] if mask_type == 1 and mask.ndim == 2 else mask) == 0
    if need_weights:
        scores = q @ k.mT * q.shape[-1] ** -0.5
        weights = (scores if shown is None else scores.where(shown, -tt.inf)).softmax(-1)
        mixed, weights = weights @ v, weights.mean(1) if average_attn_weights else weights
    else:
        mixed, weights = F.scaled_dot_product_attention(q, k, v, shown), None
    return F.linear(mixed.transpose(1, 2).flatten(2), proj_weight, proj_bias), weights


def encode(src: Tensor, embed_dim: int, num_heads: int, qkv_weight: Tensor, qkv_bias: Tensor, proj_weight: Tensor,
           proj_bias: Tensor, use_gelu: bool, norm_first: bool, eps: float, norm_weight_1: Tensor, norm_bias_1: Tensor,
           norm_weight_2: Tensor, norm_bias_2: Tensor, ffn_weight_1: Tensor, ffn_bias_1: Tensor, ffn_weight_2: Tensor,
           ffn_bias_2: Tensor, mask: Tensor | None = None, mask_type: int | None = None) -> Any:
    """The fast path of `TransformerEncoderLayer`."""
    if (padding := getattr(src, "_padding_", None)) is not None:
        mask, mask_type = padding, 1

    def attention(x: Tensor) -> Any:
        return attend(x, x, x, embed_dim, num_heads, qkv_weight, qkv_bias, proj_weight, proj_bias, mask, False, False,
                      mask_type)[0]

    def feed_forward(x: Tensor) -> Any:
        hidden = F.linear(x, ffn_weight_1, ffn_bias_1)
        return F.linear(F.gelu(hidden) if use_gelu else hidden.relu_(), ffn_weight_2, ffn_bias_2)

    for block, *affine in (attention, norm_weight_1, norm_bias_1), (feed_forward, norm_weight_2, norm_bias_2):
        norm = [embed_dim], *affine, eps
        src = src + block(F.layer_norm(src, *norm)) if norm_first else F.layer_norm(src + block(src), *norm)
    return src if padding is None else nested(src, ~padding)


def nested(t: Tensor, mask: Tensor, mask_check: bool = True) -> Any:
    """`TransformerEncoder` leaves out the padding. Here its tensor keeps that, and an attribute tells where it is."""
    padding = tt.arange(mask.shape[1]) >= mask.cumprod(1).sum(1, True)
    padded = t.masked_fill(padding[..., None], 0)
    vars(padded)["_padding_"] = padding
    return padded


def repeat_while(cond_fn: Any, body_fn: Any, carried: Sequence[Any], additional: Sequence[Any]) -> Any:
    carried = [each.clone() if isinstance(each, Tensor) else each for each in carried]  # there may be no turn
    while cond_fn(*carried, *additional)[0]:
        carried = body_fn(*carried, *additional)
    return carried


def scan(combine_fn: Any, init: Sequence[Any], xs: Sequence[Tensor], additional: Sequence[Any]) -> list[Any]:
    carried, rows = init, []
    for items in zip(*xs, strict=True):
        results = combine_fn(*carried, *items, *additional)
        carried = results[: len(init)]
        rows.append(results[len(init) :])
    check(rows, "map and scan need at least one row")
    return [*carried, *(None if column[0] is None else tt.stack(column) for column in zip(*rows, strict=True))]


# The first arguments of these are programs.
HIGHER_ORDER: dict[str, Callable[..., Any]] = {
    "while_loop": repeat_while, "scan": scan, "map_impl": lambda f, xs, additional: scan(f, [], xs, additional),
}

_MODES = {"lstm": "LSTM", "gru": "GRU", "rnn_tanh": "RNN_TANH", "rnn_relu": "RNN_RELU"}
_RANKS = 1, 2, 3
COMPOSITES: dict[str, Callable[..., Any]] = {
    "slice": sliced, "index": indexed, "_unsafe_index": indexed, "lift_fresh": same, "lift": same,
    "_assert_tensor_metadata": check_metadata, "_assert_scalar": check, "_assert_async": check,
    "sym_constrain_range": check_range,
    "sym_constrain_range_for_size": lambda size, *, min=None, max=None: check_range(size, min=min or 0, max=max),
    **dict.fromkeys(["max_unpool2d", "max_unpool3d"], lambda self, indices, output_size, stride=(), padding=(): (
        unpooled(self, indices, output_size))),
    "_linalg_check_errors": check_info,
    "index_put_": put_at, "_index_put_impl_": put_at,
    **dict.fromkeys(["index_put", "_unsafe_index_put"], lambda self, indices, values, accumulate=False: put_at(
        self.clone(), indices, values, accumulate)),
    "copy": lambda self, src, non_blocking=False: tt.empty_like(self).copy_(src),
    **{name: attrgetter(own) for name, own in {"numpy_T": "T", "mT": "mT", "matrix_H": "H", "mH": "mH"}.items()},
    **{name: partial(lambda function, tensors: function(*tensors), getattr(tt, name))
       for name in ("block_diag", "broadcast_tensors", "cartesian_prod")},
    "nonzero_numpy": lambda self: self.nonzero(as_tuple=True),
    "_shape_as_tensor": lambda self: tt.tensor(self.shape, dtype=tt.int64),
    "_is_all_true": lambda self: self.all(), "_is_any_true": lambda self: self.any(),
    "tensordot": lambda self, other, dims_self, dims_other, *, out=None: tt.tensordot(
        self, other, (dims_self, dims_other), out=out),
    "empty_permuted": lambda size, physical_layout, *, dtype=None, layout=None, device=None, pin_memory=None: tt.empty(
        [size[dim] for dim in physical_layout], dtype=dtype).movedim([*range(len(size))], physical_layout),
    "_linalg_det": lambda A: (tt.linalg.det(A), *tt.linalg.lu_factor_ex(A)[:2]),
    "_linalg_slogdet": lambda A: (*tt.linalg.slogdet(A), *tt.linalg.lu_factor_ex(A)[:2]),
    "_linalg_svd": lambda A, full_matrices=False, compute_uv=True, *, driver=None: (
        tt.linalg.svd(A, full_matrices) if compute_uv else (A.new_empty(0), tt.linalg.svdvals(A), A.new_empty(0))),
    "_linalg_eigh": lambda A, UPLO="L", compute_v=True: (
        tt.linalg.eigh(A, UPLO) if compute_v else (tt.linalg.eigvalsh(A, UPLO), A.new_empty(0))),
    "_linalg_solve_ex": solve, "_trilinear": trilinear, "_bag": bag, "embedding_renorm_": renorm_rows,
    "pad_sequence": operations_of("tinytensor.nn.utils.rnn")["pad_sequence"],
    "_unique2": lambda self, sorted=True, return_inverse=False, return_counts=False: unique(
        self, None, False, return_inverse, return_counts),
    "unique_dim": lambda self, dim, sorted=True, return_inverse=False, return_counts=False: unique(
        self, dim, False, return_inverse, return_counts),
    "unique_consecutive": lambda self, return_inverse=False, return_counts=False, dim=None: unique(
        self, dim, True, return_inverse, return_counts),
    "_fft_c2c": lambda self, dim, normalization, forward: fourier(
        tt.fft.fftn if forward else tt.fft.ifftn, not forward, self, dim, normalization),
    "_fft_r2c": lambda self, dim, normalization, onesided: fourier(
        tt.fft.rfftn if onesided else tt.fft.fftn, False, self, dim, normalization),
    "_fft_c2r": lambda self, dim, normalization, last_dim_size: fourier(
        tt.fft.irfftn, True, self, dim, normalization, last_dim_size),
    "convolution": convolution, "_convolution": convolution,
    "_convolution_mode": lambda input, weight, bias, stride, padding, dilation, groups: convolution(
        input, weight, bias, stride, padding, dilation, False, 0, groups),
    **{f"{mode}_pad{rank}d": partial(lambda mode, self, padding: F.pad(self, padding, mode), own)
       for mode, own in {"reflection": "reflect", "replication": "replicate"}.items() for rank in _RANKS},
    **{f"upsample_nearest{rank}d": partial(resize, "nearest", False) for rank in _RANKS},
    **{f"_upsample_nearest_exact{rank}d": partial(resize, "nearest-exact", False) for rank in _RANKS},
    **{f"upsample_{name}": partial(resize, name[:-2], False)
       for name in ("linear1d", "bilinear2d", "trilinear3d", "bicubic2d")},
    **{f"_upsample_{mode}2d_aa": partial(resize, mode, True) for mode in ("bilinear", "bicubic", "lanczos")},
    **{name: partial(recur, mode) for name, mode in _MODES.items()},
    **{f"{name}_cell": partial(recur_once, mode) for name, mode in _MODES.items()},
    "elu": partial(elu, False), "elu_": partial(elu, True),
    "frobenius_norm": lambda self, dim=(), keepdim=False, *, out=None: tt.linalg.vector_norm(
        self, 2, dim or None, keepdim, out=out),
    "nuclear_norm": lambda self, dim=False, keepdim=False, *, out=None: tt.linalg.norm(  # one overload has no dim
        self, "nuc", *((None, dim) if type(dim) is bool else (dim, keepdim)), out=out),
    "gelu_": lambda self, *, approximate="none": self.copy_(F.gelu(self, approximate=approximate)),
    "_safe_softmax": lambda self, dim, dtype=None: self.softmax(dim, dtype).masked_fill(
        self.isneginf().all(dim, True), 0),
    "_weight_norm": lambda v, g, dim=0: v * (g / norm_except_dim(v, 2, dim)), "norm_except_dim": norm_except_dim,
    "_native_batch_norm_legit_functional": batch_norm_functional, "native_dropout": drop,
    "_native_multi_head_attention": attend, "_transformer_encoder_layer_fwd": encode,
    "_pack_padded_sequence": lambda input, lengths, batch_first: tt.nn.utils.rnn.pack_padded_sequence(
        input, lengths, batch_first)[:2],
    "_pad_packed_sequence": lambda data, batch_sizes, batch_first, padding_value, total_length: (
        tt.nn.utils.rnn.pad_packed_sequence(tt.nn.utils.rnn.PackedSequence(data, batch_sizes), batch_first,
                                            padding_value, total_length if total_length > 0 else None)),
    "_nested_tensor_from_mask": nested,
    "_nested_tensor_from_mask_left_aligned": lambda t, mask: nested(t, mask)._padding_.equal(~mask),
    "to_padded_tensor": lambda self, padding, output_size: self.masked_fill(self._padding_[..., None], padding).view(
        output_size),
}
