"""Changes of shape and order, joins, and taking by index."""

from collections.abc import Sequence

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._core.naming import is_foreign
from tinytensor.array_api._arguments import Axes, Shape, read_array, read_axes, read_axis, sole_axis


def broadcast_arrays(*arrays: Tensor) -> tuple[Tensor, ...]:
    """Views of the tensors, all of one shape.

    >>> xp.broadcast_arrays(xp.asarray(7), xp.arange(2))
    (tensor([7, 7]), tensor([0, 1]))
    """
    return tuple(tt.broadcast_tensors(*arrays))


def broadcast_shapes(*shapes: tuple[int, ...]) -> tuple[int, ...]:
    """The shape that `shapes` broadcast to.

    >>> xp.broadcast_shapes((2, 1), (3,))
    (2, 3)
    """
    try:
        return tuple(tt.broadcast_shapes(*shapes))
    except RuntimeError as error:
        if is_foreign(error):
            raise
        raise ValueError(*error.args) from None


def broadcast_to(x: Tensor, /, shape: tuple[int, ...]) -> Tensor:
    """A view that repeats `x` to fill `shape`.

    >>> xp.broadcast_to(xp.asarray(7), (2,))
    tensor([7, 7])
    """
    return tt.broadcast_to(x, shape)


def concat(arrays: Sequence[Tensor], /, *, axis: int | None = 0) -> Tensor:
    """The tensors joined along an existing axis or, with None, flattened and joined.

    >>> xp.concat([xp.arange(2), xp.arange(1)])
    tensor([0, 1, 0])
    """
    return tt.cat([tt.ravel(x) for x in arrays]) if axis is None else tt.cat(arrays, axis)


def expand_dims(x: Tensor, /, axis: int | tuple[int, ...] = 0) -> Tensor:
    """A view with a new dim of size 1 at each `axis` of the result.

    >>> xp.expand_dims(xp.arange(2), axis=0)
    tensor([[0, 1]])
    """
    rank = read_array(x).ndim + (len(axis) if isinstance(axis, Sequence) else 1)
    if rank > 64:
        raise RuntimeError(f"a tensor has at most 64 dims; got {rank}")
    for dim in sorted(read_axes(axis, rank)):
        x = x.unsqueeze(dim)
    return x


def flip(x: Tensor, /, *, axis: Axes = None) -> Tensor:
    """A copy in reverse order along `axis`, by default along all.

    >>> xp.flip(xp.arange(3))
    tensor([2, 1, 0])
    """
    return tt.flip(x, read_axes(axis, read_array(x).ndim))


def moveaxis(x: Tensor, source: int | tuple[int, ...], destination: int | tuple[int, ...], /) -> Tensor:
    """A view with the axes `source` moved to `destination`.

    >>> xp.moveaxis(xp.ones((2, 1)), 0, 1)
    tensor([[1., 1.]])
    """
    rank = read_array(x).ndim
    return tt.movedim(x, read_axes(source, rank), read_axes(destination, rank))


def permute_dims(x: Tensor, /, axes: tuple[int, ...]) -> Tensor:
    """A view with the axes in the given order.

    >>> xp.permute_dims(xp.ones((2, 1)), (1, 0))
    tensor([[1., 1.]])
    """
    return tt.permute(x, axes)


def repeat(x: Tensor, repeats: int | Tensor, /, *, axis: int | None = None) -> Tensor:
    """Each slice along `axis`, or each element, a number of times or as often as a tensor says.

    >>> xp.repeat(xp.arange(2), 2)
    tensor([0, 0, 1, 1])
    """
    return tt.repeat_interleave(x, _as_int64(repeats) if isinstance(repeats, Tensor) else repeats, axis)


def reshape(x: Tensor, /, shape: Shape, *, copy: bool | None = None) -> Tensor:
    """The elements in another shape: a view if that can be. `copy` demands a copy, or forbids one.

    >>> xp.reshape(xp.arange(2), (1, -1))
    tensor([[0, 1]])
    """
    read_array(x)
    source = x.clone(memory_format=tt.contiguous_format) if copy else x
    result = source.reshape(shape)
    if copy is False and result.data_ptr() != x.data_ptr() and x.numel():
        raise ValueError(f"strides {x.stride()} have no view of shape {shape}, and copy=False forbids a copy")
    return result


def roll(x: Tensor, /, shift: int | tuple[int, ...], *, axis: int | tuple[int, ...] | None = None) -> Tensor:
    """A copy with the slices moved along `axis`, or the flattened elements, and wrapped around.

    >>> xp.roll(xp.arange(3), 1)
    tensor([2, 0, 1])
    """
    if axis is None:
        return tt.roll(x, shift)
    if axis == ():
        return tt.clone(x)
    return tt.roll(x, (shift,) * len(axis) if isinstance(axis, tuple) and isinstance(shift, int) else shift, axis)


def squeeze(x: Tensor, /, axis: int | tuple[int, ...]) -> Tensor:
    """A view without each `axis`, which must have size 1.

    >>> xp.squeeze(xp.ones((1, 2)), 0)
    tensor([1., 1.])
    """
    axes = read_axes(axis, read_array(x).ndim)
    if any(x.size(dim) != 1 for dim in axes):
        raise ValueError(f"axis {axis} of shape {tuple(x.shape)} does not have size 1")
    return x.squeeze(axes)


def stack(arrays: Sequence[Tensor], /, *, axis: int = 0) -> Tensor:
    """The tensors joined along a new axis.

    >>> xp.stack([xp.asarray(1), xp.asarray(2)])
    tensor([1, 2])
    """
    return tt.stack(arrays, axis)


def tile(x: Tensor, repetitions: tuple[int, ...], /) -> Tensor:
    """The whole of `x` repeated along each axis.

    >>> xp.tile(xp.arange(2), (2,))
    tensor([0, 1, 0, 1])
    """
    return tt.tile(x, repetitions)


def unstack(x: Tensor, /, *, axis: int = 0) -> tuple[Tensor, ...]:
    """A view of each slice along `axis`.

    >>> xp.unstack(xp.arange(2))
    (tensor(0), tensor(1))
    """
    return tt.unbind(x, axis)


def _as_int64(integers: Tensor) -> Tensor:
    if read_array(integers).is_floating_point() or integers.is_complex() or integers.dtype is tt.bool:
        raise TypeError(f"expected a tensor of integers, got {integers.dtype}")
    result = integers.long()
    if integers.dtype is tt.uint64 and tt.any(result < 0):
        raise IndexError(f"{int(tt.amax(integers))} is out of range")
    return result


def take(x: Tensor, indices: Tensor, /, *, axis: int | None = None) -> Tensor:
    """A copy of the slices along `axis` that `indices` names.

    >>> xp.take(xp.asarray([5, 6, 7]), xp.asarray([-1, 0]))
    tensor([7, 5])
    """
    return x[(*[slice(None)] * sole_axis(x, axis), _as_int64(indices))]


def take_along_axis(x: Tensor, indices: Tensor, /, *, axis: int = -1) -> Tensor:
    """From each line along `axis`, the elements that the matching line of `indices` names.

    >>> xp.take_along_axis(xp.asarray([[5, 6, 7]]), xp.asarray([[2, 0]]))
    tensor([[7, 5]])
    """
    dim = read_axis(axis, read_array(x).ndim)
    return tt.take_along_dim(x, _as_int64(indices), dim)
