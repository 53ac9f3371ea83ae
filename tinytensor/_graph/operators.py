"""The operator table: all that a file can call. A node is fitted to its function once, when it is loaded.

Most of ATen's operators go to the operation that declares them, which takes the same arguments. The tables here and in
`composites.py` have the rest. None depends on the overload, which TorchScript's code does not name.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any, TypeAlias

import tinytensor as tt
from tinytensor._dispatch.call import Operation
from tinytensor._graph.composites import COMPOSITES, HIGHER_ORDER, F
from tinytensor._graph.graph import Graph, Node, values_in
from tinytensor._graph.primitives import same
from tinytensor._ops.aten import operation_for

Call: TypeAlias = tuple[Callable[..., Any], list[Any], dict[str, Any]]

# Arithmetic on sizes and other Python numbers, in the namespace "operator"
ON_NUMBERS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in (
        "add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "neg", "pos", "lshift", "rshift", "and_", "or_",
        "xor", "eq", "ne", "lt", "le", "gt", "ge")},
    "trunc": math.trunc, "floor": math.floor, "ceil": math.ceil, "_sym_sqrt": math.sqrt, "sym_not": operator.not_,
    "sym_int": int, "sym_float": float, "sym_max": max, "sym_min": min, "sym_ite": lambda b, t, f: t if b else f,
}

# Those that do another's work
SYNONYMS = {
    **{f"__{name}__": f"bitwise_{own}" for name, own in {
        "and": "and", "or": "or", "xor": "xor", "lshift": "left_shift", "rshift": "right_shift"}.items()},
    "lift_fresh_copy": "clone", "_conj": "conj", "_conj_physical": "conj_physical", "data": "detach",
    "unsafe_chunk": "chunk", "unsafe_split": "split", "unsafe_split_with_sizes": "split_with_sizes",
    "native_channel_shuffle": "channel_shuffle", "_logcumsumexp": "logcumsumexp", "_linalg_eigvals": "linalg_eigvals",
    "_euclidean_dist": "cdist",
}
SYNONYMS |= {f"__i{name[2:]}": f"{own}_" for name, own in SYNONYMS.items() if name.startswith("__")}
NAMESPACES = "aten", "torchvision", "torchaudio"  # not "image", whose operators read and write files
# Their operations only raise, or give what no other takes.
REFUSED = {"backward", "cuda", "retain_grad", *(f"to_sparse{end}" for end in ("", "_csr", "_csc", "_bsr", "_bsc"))}

# Our names for ATen's positional parameters after the first, where we have them in other places
KEYWORDS = {name: keywords.split() for names, keywords in {
    "add add_ sub sub_ subtract subtract_": "other alpha",
    "is_contiguous sym_is_contiguous": "memory_format",
    "rrelu rrelu_": "lower upper training generator",
    "ctc_loss": "targets input_lengths target_lengths blank reduction zero_infinity",
    "grid_sampler grid_sampler_2d grid_sampler_3d": "grid mode padding_mode align_corners",
    "cdist _cdist_forward": "x2 p compute_mode",
    "binary_cross_entropy": "target weight reduction",
    "binary_cross_entropy_with_logits": "target weight pos_weight reduction",
    "cosine_embedding_loss margin_ranking_loss": "input2 target margin reduction",
    "cross_entropy_loss nll_loss nll_loss2d nll_loss_nd": "target weight reduction ignore_index label_smoothing",
    "hinge_embedding_loss": "target margin reduction",
    "huber_loss": "target reduction delta",
    "kl_div l1_loss mse_loss multilabel_margin_loss smooth_l1_loss soft_margin_loss": "target reduction beta",
    "multi_margin_loss": "target p margin weight reduction",
    "poisson_nll_loss": "target log_input full eps reduction",
    "triplet_margin_loss": "positive negative margin p eps swap reduction",
}.items() for name in names.split()}
# ATen numbers these.
CHOICES = {
    "reduction": ("none", "mean", "sum"), "mode": ("bilinear", "nearest", "bicubic"),
    "padding_mode": ("zeros", "border", "reflection"),
    "compute_mode": ("use_mm_for_euclid_dist_if_necessary", "use_mm_for_euclid_dist", "donot_use_mm_for_euclid_dist"),
}


def call(function: Any, /, *args: Any, **keywords: Any) -> Call:
    return function, [*args], keywords


def cast(self: Any, *args: Any, layout: Any = None, pin_memory: Any = None, **keywords: Any) -> Call:
    """Each overload of `to` may end in a memory format, which is a keyword of ours."""
    if pin_memory:
        raise TypeError("pin_memory needs a GPU")
    if len(args) > 3 and type(args[-1]) is not bool:
        args, keywords["memory_format"] = args[:-1], args[-1]
    return call(tt.Tensor.to, self, *args, **keywords)


def dropout(function: Callable[..., Any], inplace: bool, input: Any, p: Any, train: Any) -> Call:
    return call(same, input) if train is False else call(function, input, p, train, inplace)


def softmax(function: Callable[..., Any], self: Any, dim: Any, half_to_float: Any) -> Call:
    return call(function, self, dim, tt.float32) if half_to_float else call(function, self, dim)


def stft(self: Any, *args: Any, **keywords: Any) -> Call:
    """Only one overload has `center` and `pad_mode`. The other does not pad."""
    if "pad_mode" in keywords or "center" in keywords or any(type(arg) is str for arg in args):
        return call(tt.stft, self, *args, **keywords)
    names = "n_fft", "hop_length", "win_length", "window", "normalized", "onesided", "return_complex", "align_to_window"
    return call(tt.stft, self, center=False, **dict(zip(names[: len(args)], args, strict=True)), **keywords)


# Each takes a node's arguments, which may be values that are not known yet, and gives the call.
ADAPTERS: dict[str, Callable[..., Call]] = {
    "to": cast, "_to_copy": partial(cast, copy=True), "stft": stft,
    "_softmax": partial(softmax, tt.softmax), "_log_softmax": partial(softmax, tt.log_softmax),
    **{name + end: partial(dropout, function, end == "_") for end in ("", "_") for name, function in {
        "dropout": F.dropout, "feature_dropout": F.dropout2d, "alpha_dropout": F.alpha_dropout,
        "feature_alpha_dropout": F.feature_alpha_dropout}.items()},
    "embedding": lambda weight, indices, padding_idx=-1, scale_grad_by_freq=False, sparse=False: call(
        F.embedding, indices, weight),
    **{name: partial(lambda pool, self, output_size: call(pool, self, output_size, True), getattr(F, name))
       for name in ("adaptive_max_pool1d", "adaptive_max_pool2d", "adaptive_max_pool3d")},
    **{name: partial(lambda pool, self, kernel_size, output_size, random_samples: call(
        pool, self, kernel_size, output_size, None, True, random_samples), getattr(F, name))
       for name in ("fractional_max_pool2d", "fractional_max_pool3d")},
    "einsum": lambda equation, tensors, *, path=None: call(tt.einsum, equation, tensors),
}


# All but the first result of these serve the backward pass. If no node reads them, another operator does the work.
FIRST_RESULT: dict[str, Callable[..., tuple[Any, list[Any], dict[str, Any]]]] = {
    **{name: partial(call, own) for name, own in {
        "native_layer_norm": "layer_norm", "max_pool2d_with_indices": "max_pool2d", "embedding_bag": "_bag",
        "max_pool3d_with_indices": "max_pool3d", "log_sigmoid_forward": "log_sigmoid", "nll_loss_forward": "nll_loss",
        "nll_loss2d_forward": "nll_loss", "_weight_norm_interface": "_weight_norm"}.items()},
    "native_group_norm": lambda input, weight, bias, n, c, hw, group, eps: call(
        "group_norm", input, group, weight, bias, eps),
    **dict.fromkeys(["native_batch_norm", "_native_batch_norm_legit"], lambda *args: call(
        "batch_norm", *args[:3], *[None] * (8 - len(args)), *args[3:], False)),  # one overload has no statistics
    "_native_batch_norm_legit_no_training": lambda *args: call("batch_norm", *args[:5], False, *args[5:], False),
    **dict.fromkeys(["_embedding_bag", "_embedding_bag_forward_only"], lambda *args: call(
        "_bag", *args[:8], *(None if index == -1 else index for index in args[8:]))),
    "rrelu_with_noise_functional": lambda self, noise, *args: call("rrelu", self, *args),
    "_scaled_dot_product_flash_attention_for_cpu": lambda query, key, value, *args, attn_mask=None, scale=None: call(
        "scaled_dot_product_attention", query, key, value, attn_mask, *args, scale=scale, enable_gqa=True),
}


def drop_unread_results(graph: Graph) -> None:
    """Rewrite the nodes of FIRST_RESULT."""
    nodes = [node for node in graph.all_nodes() if node.operator.removeprefix("aten::") in FIRST_RESULT]
    read = {*values_in(graph.outputs), *(value for node in graph.nodes for value in node.reads())} if nodes else ()
    for node in nodes:
        if isinstance(node.result, list) and not any(value in read for value in node.result[1:]):
            name, node.args, node.kwargs = FIRST_RESULT[node.operator.removeprefix("aten::")](*node.args, **node.kwargs)
            node.operator, node.overload, node.result = f"aten::{name}", "", node.result[0]


def resolve(node: Node) -> Call:
    """The function that does a node's work, with its arguments and keywords."""
    try:
        function, args, keywords = fit(node.operator, node.args, node.kwargs)
        check_arguments(function, len(args), keywords)
    except (TypeError, ValueError) as error:
        name = f"{node.operator}.{node.overload}".rstrip(".")
        raise NotImplementedError(f"the operator {name} is not supported with these arguments: {error}") from None
    return function, args, keywords


def fit(target: str, args: list[Any], keywords: dict[str, Any]) -> Call:
    namespace, _, name = target.partition("::")
    name = SYNONYMS.get(name, name)
    if namespace == "aten" and name in ADAPTERS:
        return ADAPTERS[name](*args, **keywords)
    if name in (table := {"aten": COMPOSITES, "operator": ON_NUMBERS, "higher_order": HIGHER_ORDER}.get(namespace, {})):
        return table[name], args, keywords
    if target == "prim::unpack":
        return same, args, keywords
    if name in FIRST_RESULT and not name.endswith("with_indices"):
        raise NotImplementedError(f"only the first result of the operator {target} is supported")
    if (found := declared(f"{namespace}::{name}")) is None or name in REFUSED:
        return derived(target, args, keywords)
    operation, keywords = found[0], keywords | found[1]
    if name not in KEYWORDS or (name.startswith(("add", "sub")) and len(args) < 3):
        return operation, args, keywords
    keywords |= zip(KEYWORDS[name][: len(args) - 1], args[1:], strict=True)
    if CHOICES.keys().isdisjoint(keywords):
        return operation, args[:1], keywords
    check_arguments(operation, 1, keywords)
    return partial(with_choices, operation), args[:1], keywords


def declared(target: str) -> tuple[Operation, dict[str, bool]] | None:
    return operation_for(target) if target.partition("::")[0] in NAMESPACES else None


def derived(target: str, args: list[Any], keywords: dict[str, Any]) -> Call:
    """A functional program copies a view, or the target of an operator that exists only in place."""
    name = target.removeprefix("aten::")
    if name.endswith("_copy") and (declared(target[:-5]) or name == "slice_copy"):
        function, args, keywords = fit(target[:-5], args, keywords)
        check_arguments(function, len(args), keywords)
        return partial(copy_of_view, function), args, keywords
    in_place = target.removesuffix("_functional") + "_"
    if not name.endswith("_") and (declared(in_place) or in_place.removeprefix("aten::") in COMPOSITES):
        function, args, keywords = fit(in_place, args, keywords)
        check_arguments(function, len(args), keywords)
        return partial(on_a_copy, function), args, keywords
    remedy = "; in PyTorch, run_decompositions() may replace it" if target.startswith(("aten::", "python::")) else ""
    raise NotImplementedError(f"the operator {target} is not supported{remedy}")


def copy_of_view(function: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
    result, copy = function(*args, **keywords), partial(tt.clone, memory_format=tt.contiguous_format)
    return [*map(copy, result)] if isinstance(result, tuple) else copy(result)


def on_a_copy(function: Callable[..., Any], self: Any, *args: Any, **keywords: Any) -> Any:
    return function(self.clone(), *args, **keywords)


def with_choices(operation: Operation, input: Any, **keywords: Any) -> Any:
    chosen = {name: CHOICES[name][keywords[name] or 0] for name in CHOICES if name in keywords}
    return operation(input, **keywords | chosen)


def signature(function: Any) -> tuple[int, float, Any] | None:
    """The fewest arguments, the most by position, and the keywords. None for a function that does not tell."""
    if isinstance(function, Operation):
        return declared_signature(function)
    if (code := getattr(function, "__code__", None)) is None:
        return None
    most = math.inf if code.co_flags & 4 else code.co_argcount  # that flag is for *args
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return code.co_argcount - len(function.__defaults__ or ()), most, names


@cache
def declared_signature(operation: Operation) -> tuple[int, float, Any]:
    declaration = operation._declaration
    least, most, _ = (not declaration.spread and signature(declaration.function)) or (0, math.inf, ())
    return least, most, {row[0] for row in declaration.parameters(operation._in_place)}


def check_arguments(function: Any, count: int, keywords: Mapping[str, Any]) -> None:
    if isinstance(function, partial) and function.func not in (copy_of_view, on_a_copy, with_choices):
        function, count = function.func, count + len(function.args)
    least, most, names = signature(function) or (0, math.inf, keywords)
    if unknown := [name for name in keywords if name not in names]:
        raise TypeError(f"it has no parameter {unknown[0]!r} here")
    if count > most or count + len(keywords) < least:
        raise TypeError(f"{count} by position are too {'many' if count > most else 'few'}")
