"""`vmap`. The function runs once, on tensors that each stand for one example and hold the values of all.

Elementwise operations, reshaping and indexing take all the examples in one call. Any other is called for each.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import partial, reduce, wraps
from itertools import count, product
from threading import get_ident
from typing import Any

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._dispatch import shapes
from tinytensor._dispatch.seam import tensors_written
from tinytensor._engine.arguments import checked_dim
from tinytensor._ops.random.generator import threads_in_vmap
from tinytensor.compat._absent import refuse
from tinytensor.compat._pytree import tree_flatten, tree_leaves, tree_map, tree_map_only

# A level is one call of a mapped function. An inner one has a higher number.
_numbers = count()
_sizes: dict[int, int] = {}  # of the levels that are running

_ARITHMETIC = "add sub mul truediv floordiv mod pow and or xor lshift rshift".split()
_OPERATORS = {"__eq__", "__invert__", *(f"__{side}{name}__" for name in _ARITHMETIC for side in ("", "r"))}
# These look at only the shape, dtype and device of their first argument
_QUESTIONS = {
    "__len__", "device", "dim", "dtype", "full_like", "is_complex", "is_cpu", "is_cuda", "is_floating_point", "is_meta",
    "layout", "ndim", "new_full", "new_ones", "new_tensor", "new_zeros", "numel", "ones_like", "requires_grad", "shape",
    "size", "zeros_like",
}
_CASTS = {"bfloat16", "bool", "clone", "contiguous", "cpu", "detach", "double", "float", "half", "int", "long", "to"}
_RESHAPES = {"flatten", "reshape", "squeeze", "unsqueeze"}
# An example without dims counts for less in promotion than its batch would, but in PyTorch not for these
_PROMOTED_AS_BATCHES = re.compile(r"_*(eq|ne)_*|[gl][et]|(greater|less|not)(_equal)?|logical_.*|where|clamp|clip|addc.*"
                                  r"|float_power")


class BatchedTensor(Tensor):
    """Its own header is a meta tensor's, so that nothing can read one example's values by mistake."""

    _batch: Tensor  # it has a leading dim for each level
    _levels: list[int]
    # The handler would give the same, more slowly
    shape = property(lambda self: self._batch.shape[len(self._levels) :])
    ndim = property(lambda self: self._batch.ndim - len(self._levels))
    dtype = property(lambda self: self._batch.dtype)

    @classmethod
    def __torch_function__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return _call(func, args, kwargs or {})

    def __repr__(self) -> str:
        return f"BatchedTensor({self._batch!r})"


def is_batched(tensor: Tensor, /) -> bool:
    return isinstance(tensor, BatchedTensor)


def _wrapped(batch: Tensor, levels: list[int]) -> Tensor:
    if not levels:
        return batch
    header = tt.empty(batch.shape[len(levels) :], dtype=batch.dtype, device="meta")
    tensor: Tensor = header.as_subclass(BatchedTensor)
    vars(tensor).update(_batch=batch, _levels=levels)
    return tensor


def _parts(tensor: Tensor) -> tuple[Tensor, list[int]]:
    if not isinstance(tensor, BatchedTensor):
        return tensor, []
    if tensor._levels[-1] not in _sizes:
        raise RuntimeError("vmap: this tensor has outlived the call of the mapped function; return it instead")
    return tensor._batch, tensor._levels


def _aligned(tensor: Tensor, levels: list[int], rank: int) -> Tensor:
    """Its values, with a dim for each of these levels and `rank` more. Those that it lacks have size 1."""
    batch, own = _parts(tensor)
    return batch[(*(slice(None) if level in own else None for level in levels), *[None] * (rank - tensor.ndim), ...)]


def _example(tensor: BatchedTensor) -> Tensor:
    """One without meaningful values."""
    return tensor._batch.new_zeros(()).expand(tensor.shape)


def _call(func: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    name = (tt.overrides.resolve_name(func) or func.__name__).removesuffix(".__get__").rpartition(".")[2]
    declaration = getattr(func, "_declaration", None)
    if name == "__set__" or tensors_written(func, tuple(args), keywords):
        refuse(f"torch.vmap of a function that writes in place ({name})")
    leaves = tree_leaves((args, keywords))
    tensors = [leaf for leaf in leaves if isinstance(leaf, Tensor)]
    batched = [each for each in tensors if isinstance(each, BatchedTensor)]
    levels = sorted({level for each in batched for level in _parts(each)[1]})
    if len(batched) == 1 and args and batched[0] is args[0]:
        batch = batched[0]._batch
        if name in _QUESTIONS:
            return func(_example(batched[0]), *args[1:], **keywords)
        if name in ("is_contiguous", "stride"):  # all examples have one layout
            return func(batch[(0,) * len(levels)], *args[1:], **keywords)
        if name in _CASTS:
            return _wrapped(func(batch, *args[1:], **keywords), levels)
        if name in _RESHAPES:
            shape = func(_example(batched[0]), *args[1:], **keywords).shape
            return _wrapped(batch.reshape(batch.shape[: len(levels)] + shape), levels)
    result = None
    if name in _OPERATORS or name == "where" or (declaration and declaration.shape is shapes.elementwise):
        is_other_form = (name, len(leaves)) == ("where", 1) or (name, len(tensors)) == ("masked_fill", 3)
        if not is_other_form and all(isinstance(leaf, Tensor | int | float | str | None) for leaf in leaves):
            result = _elementwise(name, func, (args, keywords), tensors, levels)
    elif name == "__getitem__":
        result = _subscript(args[0], args[1] if isinstance(args[1], tuple) else (args[1],), levels)
    elif name == "index_select" and len(args) == 3 and args[0].ndim > 0 and args[2].ndim == 1:
        result = _index_select(*args, levels)
    if result is None:
        return _for_each_example(name, func, (args, keywords), levels)
    return tree_map(lambda batch: _wrapped(batch, levels), result)


def _elementwise(name: str, func: Any, arguments: Any, tensors: list[Tensor], levels: list[int]) -> Any:
    rank, numbers = max(each.ndim for each in tensors), [each for each in tensors if each.dtype != tt.bool]
    common = None
    has_scalar_example = any(is_batched(each) and each.ndim == 0 for each in numbers)
    if len({each.dtype for each in numbers}) > 1 and has_scalar_example and not _PROMOTED_AS_BATCHES.fullmatch(name):
        common = reduce(tt.add, [tt.zeros([1] * each.ndim, dtype=each.dtype) for each in numbers]).dtype

    def operand(tensor: Tensor) -> Tensor:
        batch = _aligned(tensor, levels, rank) if is_batched(tensor) else tensor
        return batch if common is None or batch.dtype == tt.bool else batch.to(common)

    args, keywords = tree_map_only(Tensor, operand, arguments)
    return func(*args, **keywords)


def _subscript(source: Tensor, key: tuple[Any, ...], levels: list[int]) -> Tensor | None:
    """None unless the key only makes a view, or has only ints and tensors of indices."""
    batch, own = _parts(source)
    if own == levels and all(part is None or part is ... or type(part) in (int, slice) for part in key):
        return batch[(*[slice(None)] * len(own), *key)]
    indices = [tt.tensor(part) if type(part) is int else part for part in key]
    if not all(isinstance(each, Tensor) and each.dtype in (tt.int32, tt.int64) for each in indices):
        return None
    indices = [*(_wrapped(tt.arange(_sizes[level]), [level]) for level in own), *indices]
    rank = max(each.ndim for each in indices)
    return batch[tuple(_aligned(each, levels, rank) for each in indices)]


def _index_select(source: Tensor, dim: int, index: Tensor, levels: list[int]) -> Tensor:
    dim = len(levels) + checked_dim(dim, source.ndim)
    batch = _aligned(source, levels, source.ndim).movedim(dim, -1)
    outer = *(_sizes[level] for level in levels), *batch.shape[len(levels) : -1]
    return batch.expand(*outer, -1).gather(-1, _aligned(index, levels, source.ndim).expand(*outer, -1)).movedim(-1, dim)


def _for_each_example(name: str, func: Any, arguments: Any, levels: list[int]) -> Any:
    sizes, results = [_sizes[level] for level in levels], []
    source, *others = [_parts(leaf)[0] for leaf in tree_leaves(arguments) if isinstance(leaf, Tensor)]

    def example_at(place: tuple[int, ...], tensor: BatchedTensor) -> Tensor:
        return tensor._batch[tuple(place[levels.index(level)] for level in tensor._levels)]

    for place in product(*map(range, sizes)):
        args, keywords = tree_map_only(BatchedTensor, partial(example_at, place), arguments)
        results.append(func(*args, **keywords))
        if not all(isinstance(leaf, Tensor) for leaf in tree_leaves(results[-1])):
            raise RuntimeError(f"vmap: {name} would give a value of Python's, which cannot differ by example")
    if not results:
        refuse(f"torch.vmap of {name} over an empty batch")

    def stacked(*parts: Tensor) -> Tensor:
        if len({part.shape for part in parts}) > 1:
            raise RuntimeError(f"vmap: the shape that {name} gives differs by example")
        first = parts[0]
        if not others and first.layout is tt.strided and first.untyped_storage() is source.untyped_storage():  # a view
            steps = [step * source.itemsize // first.itemsize for step in source.stride()[: len(levels)]]
            return _wrapped(first.as_strided((*sizes, *first.shape), (*steps, *first.stride())), levels)
        return _wrapped(tt.stack(parts).unflatten(0, sizes), levels)

    return tree_map(stacked, *results)


def _with_dims(name: str, dims: Any, tree: Any) -> tuple[Iterable[tuple[Any, Any]], Any]:
    """Each leaf with its dim, and the tree's structure. One dim may stand for a whole branch."""
    leaves, structure = tree_flatten(tree)
    if isinstance(tree, Tensor) and isinstance(dims, tuple) and len(dims) == 1:
        dims = dims[0]
    if not all(dim is None or type(dim) is int for dim in tree_leaves(dims)):
        raise ValueError(f"vmap: {name} can hold only ints and None; got {dims!r}")
    spread = tree_map(lambda dim, branch: [dim] * len(tree_leaves(branch)), dims, tree)
    return zip(leaves, tree_leaves(spread), strict=True), structure


def _entered(leaf: Any, dim: int | None, level: int) -> Any:
    if dim is None:
        return leaf
    if not isinstance(leaf, Tensor) or not -leaf.ndim <= dim < leaf.ndim:
        raise ValueError(f"vmap: an argument with an in_dim of {dim} must be a tensor that has that dim")
    if _sizes.setdefault(level, leaf.shape[dim]) != leaf.shape[dim]:
        raise ValueError(f"vmap: the mapped dims must have one size; got {_sizes[level]} and {leaf.shape[dim]}")
    batch, outer = _parts(leaf)
    if batch.is_meta:
        refuse("torch.vmap over a meta tensor")
    return _wrapped(batch.movedim(len(outer) + dim % leaf.ndim, len(outer)), [*outer, level])


def _left(leaf: Any, dim: int | None, level: int) -> Any:
    if dim is None and not (isinstance(leaf, Tensor) and level in _parts(leaf)[1]):
        return leaf
    if dim is None or not isinstance(leaf, Tensor):
        raise ValueError("vmap: a result must be a tensor, or have an out_dim of None and be the same for all examples")
    if not -leaf.ndim - 1 <= dim <= leaf.ndim:
        raise IndexError(f"vmap: an out_dim of {dim} is out of range for a result with {leaf.ndim} dims")
    if leaf.is_meta:
        refuse("torch.vmap of a function that passes an example to a constructor such as torch.tensor")
    outer = [each for each in _parts(leaf)[1] if each != level]
    batch = _aligned(leaf, [*outer, level], leaf.ndim).expand(*(_sizes[each] for each in (*outer, level)), *leaf.shape)
    return _wrapped(batch.movedim(len(outer), len(outer) + dim % (leaf.ndim + 1)), outer)


def vmap(
    func: Callable[..., Any], in_dims: Any = 0, out_dims: Any = 0, randomness: str = "error", *,
    chunk_size: int | None = None,
) -> Callable[..., Any]:
    if randomness in ("different", "same"):
        refuse(f"torch.vmap with randomness={randomness!r}")
    if randomness != "error":
        raise RuntimeError(f"vmap: randomness must be 'error', 'different' or 'same'; got {randomness!r}")
    if chunk_size is not None and chunk_size <= 0:
        raise ValueError(f"vmap: chunk_size must be None or positive; got {chunk_size}")

    @wraps(func, updated=())
    def mapped(*args: Any, **keywords: Any) -> Any:
        level = next(_numbers)
        threads_in_vmap.append(get_ident())
        try:
            pairs, structure = _with_dims("in_dims", in_dims, args)
            args = structure.unflatten([_entered(leaf, dim, level) for leaf, dim in pairs])
            if level not in _sizes:
                raise ValueError("vmap: at least one argument must be a tensor with an in_dim")
            pairs, structure = _with_dims("out_dims", out_dims, func(*args, **keywords))
            return structure.unflatten([_left(leaf, dim, level) for leaf, dim in pairs])
        finally:
            _sizes.pop(level, None)
            threads_in_vmap.remove(get_ident())

    return mapped


class TransformGetItemToIndex(nullcontext[None]):
    """In PyTorch it lets a mapped function index with an example that has no dims. Here that always works."""

    def __init__(self) -> None:
        super().__init__()
