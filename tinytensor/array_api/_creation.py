"""New tensors."""

import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, Protocol

import tinytensor as tt
from tinytensor import Tensor
from tinytensor._engine.arguments import checked_int
from tinytensor._interop.openblas import load_numpy
from tinytensor.array_api._arguments import Device, DType, Shape, check_device, described, read_array


class _Factory(Protocol):
    def __call__(self, shape: Shape, *, dtype: DType | None = None, device: Device = None) -> Tensor: ...


class _FactoryLike(Protocol):
    def __call__(self, x: Tensor, /, *, dtype: DType | None = None, device: Device = None) -> Tensor: ...


def _factories(make: Callable[..., Tensor], content: str, result: str) -> tuple[_Factory, _FactoryLike]:
    name = make.__name__

    def of_shape(shape: Shape, *, dtype: DType | None = None, device: Device = None) -> Tensor:
        return make(shape, dtype=dtype, device=device)

    def like(x: Tensor, /, *, dtype: DType | None = None, device: Device = None) -> Tensor:
        return make(read_array(x).shape, dtype=x.dtype if dtype is None else dtype, device=device)

    size = str(result.count("."))
    return (
        described(of_shape, name, f"A tensor of {content}.", size, result),
        described(like, f"{name}_like", f"A tensor of {content}, shaped like `x`.", f"xp.ones({size})", result),
    )


empty, empty_like = _factories(tt.empty, "uninitialised elements", "tensor([])")
ones, ones_like = _factories(tt.ones, "ones", "tensor([1., 1.])")
zeros, zeros_like = _factories(tt.zeros, "zeros", "tensor([0., 0.])")


def full(shape: Shape, fill_value: complex, *, dtype: DType | None = None, device: Device = None) -> Tensor:
    """A tensor full of `fill_value`, whose kind picks the default dtype.

    >>> xp.full(2, 7)
    tensor([7, 7])
    """
    value = tt.tensor(fill_value, dtype=dtype)
    return tt.empty(shape, dtype=value.dtype, device=device).fill_(value)


def full_like(x: Tensor, /, fill_value: complex, *, dtype: DType | None = None, device: Device = None) -> Tensor:
    """A tensor full of `fill_value`, shaped like `x`.

    >>> xp.full_like(xp.ones(2), 7)
    tensor([7., 7.])
    """
    return full(read_array(x).shape, fill_value, dtype=x.dtype if dtype is None else dtype, device=device)


def asarray(obj: Any, /, *, dtype: DType | None = None, device: Device = None, copy: bool | None = None) -> Tensor:
    """`obj` as a tensor, on the same memory if that can be. `copy` demands a copy, or forbids one.

    >>> xp.asarray([1, 2], dtype=xp.float32)
    tensor([1., 2.])
    """
    if isinstance(obj, list | tuple) and copy is not False:
        check_device(device)
        return tt.feed(obj, dtype)
    np = load_numpy()
    if not isinstance(obj, Tensor | np.ndarray | np.generic | int | float | complex):
        with suppress(TypeError):
            obj = np.asarray(memoryview(obj))  # PyTorch would reread plain bytes as `dtype`
    return tt.asarray(obj, dtype=dtype, device=device, copy=copy)


def from_dlpack(x: Any, /, *, device: Device = None, copy: bool | None = None) -> Tensor:
    """A tensor on the memory of a DLPack producer. `copy` demands a copy, or forbids one.

    >>> xp.from_dlpack(xp.arange(2).numpy())
    tensor([0, 1])
    """
    return tt.from_dlpack(x, device=device, copy=copy)


def arange(
    start: float, /, stop: float | None = None, step: float = 1, *, dtype: DType | None = None, device: Device = None
) -> Tensor:
    """The values from `start` up to, but without, `stop`, `step` apart. `arange(n)` starts at 0.

    >>> xp.arange(1, 7, 2)
    tensor([1, 3, 5])
    """
    if stop is None:
        start, stop = 0, start
    if isinstance(start, int) and isinstance(stop, int) and isinstance(step, int):
        if max(abs(start), abs(stop), abs(step)) >= 2**63:  # PyTorch counts in int64
            return tt.tensor(list(range(start, stop, step)), dtype=dtype or tt.int64, device=device)
    if (stop < start and step > 0) or (stop > start and step < 0):  # an error in PyTorch, and empty here
        return tt.arange(stop, stop, step, dtype=dtype or tt.result_type(start, stop + step), device=device)
    return tt.arange(start, stop, step, dtype=dtype, device=device)


def linspace(
    start: complex, stop: complex, /, num: int, *, dtype: DType | None = None, device: Device = None,
    endpoint: bool = True,
) -> Tensor:
    """`num` evenly spaced values from `start` to `stop`, or to one step short of it without `endpoint`.

    >>> xp.linspace(0, 8, 4, endpoint=False)
    tensor([0., 2., 4., 6.])
    """
    if checked_int(num, "num") < 0:
        raise ValueError(f"num cannot be negative; got {num}")
    return tt.linspace(start, stop, num if endpoint else num + 1, dtype=dtype, device=device).narrow(0, 0, num)


def eye(
    n_rows: int, n_cols: int | None = None, /, *, k: int = 0, dtype: DType | None = None, device: Device = None
) -> Tensor:
    """A matrix of zeros, with ones on the diagonal `k` places above the main one.

    >>> xp.eye(1, 3, k=1)
    tensor([[0., 1., 0.]])
    """
    result = tt.zeros(n_rows, n_rows if n_cols is None else n_cols, dtype=dtype, device=device)
    if -result.size(0) < operator.index(k) < result.size(1):
        result.diagonal(k).fill_(1)
    return result


def meshgrid(*arrays: Tensor, indexing: Literal["xy", "ij"] = "xy") -> tuple[Tensor, ...]:
    """For vectors of coordinates, a view of each over the whole grid. With "xy", the first two dims swap.

    >>> xp.meshgrid(xp.arange(2), xp.arange(1))
    (tensor([[0, 1]]), tensor([[0, 0]]))
    """
    return tt.meshgrid(*arrays, indexing=indexing) if arrays else ()


def tril(x: Tensor, /, *, k: int = 0) -> Tensor:
    """A copy with zeros above the diagonal `k` of each matrix.

    >>> xp.tril(xp.ones((1, 3)), k=1)
    tensor([[1., 1., 0.]])
    """
    return tt.tril(x, k)


def triu(x: Tensor, /, *, k: int = 0) -> Tensor:
    """A copy with zeros below the diagonal `k` of each matrix.

    >>> xp.triu(xp.ones((1, 3)), k=1)
    tensor([[0., 1., 1.]])
    """
    return tt.triu(x, k)
