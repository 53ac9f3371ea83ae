"""PyTorch's undocumented names for things that tinytensor has."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

import tinytensor as tt


def _assert(condition: Any, message: str) -> None:
    if not condition:
        raise AssertionError(message)


def _assert_async(input: tt.Tensor, assert_msg: str = "_assert_async: the tensor is zero") -> None:
    if not input:
        raise RuntimeError(assert_msg)


def _sample_dirichlet(input: tt.Tensor) -> tt.Tensor:
    return tt.distributions.Dirichlet(input, validate_args=False).sample()


def _check_with(error_type: type[Exception], cond: bool, message: Callable[[], str] | None) -> None:
    if not isinstance(cond, bool):
        raise TypeError(f"_check: cond must be a bool, not {type(cond).__name__}")
    if not cond:
        raise error_type("a check has failed" if message is None else str(message()))


def _check(cond: bool, message: Callable[[], str] | None = None) -> None:
    _check_with(RuntimeError, cond, message)


def _check_tensor_all_with(
    error_type: type[Exception], cond: tt.Tensor, message: Callable[[], str] | None = None,
) -> None:
    if not isinstance(cond, tt.Tensor) or cond.dtype != tt.bool:
        raise TypeError("_check_tensor_all: cond must be a tensor of bools")
    _check_with(error_type, bool(cond.all()), message)


def _check_tensor_all(cond: tt.Tensor, message: Callable[[], str] | None = None) -> None:
    _check_tensor_all_with(RuntimeError, cond, message)


def _shape_as_tensor(input: tt.Tensor) -> tt.Tensor:
    return tt.tensor(input.shape, dtype=tt.int64)


def sym_int(a: Any) -> int:
    return int(a)


def sym_float(a: Any) -> float:
    return float(a)


def sym_max(a: float, b: float) -> float:
    return max(a, b) if isinstance(a, Integral) and isinstance(b, Integral) else float(max(a, b))


def sym_min(a: float, b: float) -> float:
    return min(a, b) if isinstance(a, Integral) and isinstance(b, Integral) else float(min(a, b))


def sym_not(a: Any) -> bool:
    return not a


def sym_ite(b: bool, t: Any, f: Any) -> Any:
    return t if b else f


def _element_size(dtype: tt.dtype) -> int:
    return dtype.itemsize


def _standard_normal(shape: Sequence[int], dtype: tt.dtype | None, device: Any) -> tt.Tensor:
    return tt.randn(shape, dtype=dtype, device=device)


def _parse_to(*args: Any, memory_format: Any = None, **keywords: Any) -> tuple[Any, Any, bool, Any]:
    """The device, dtype, `non_blocking` and memory format that these arguments of `to` ask for."""
    first: Any = args[0] if args else keywords.get("tensor")
    names = ["tensor"] if isinstance(first, tt.Tensor) else ["dtype"] if isinstance(first, tt.dtype | type) else []
    names = [*(names or ["device", "dtype"]), "non_blocking"]
    if "copy" in keywords or len(args) > len(names):
        raise RuntimeError("to: takes no argument copy here")
    given = dict(**dict(zip(names, args, strict=False)), **keywords)
    if unknown := given.keys() - {*names, "dtype"}:
        raise TypeError(f"to: got the unexpected arguments {sorted(unknown)}")
    device, dtype = (first.device, first.dtype) if "tensor" in given else (given.get("device"), given.get("dtype"))
    return (None if device is None else tt.device(device), None if dtype is None else tt.empty(0, dtype=dtype).dtype,
            given.get("non_blocking", False), memory_format)


def foreach(name: str) -> Callable[..., Any]:
    """The method of each tensor in a list. Any further list has an argument for each of them."""
    def apply(tensors: Sequence[tt.Tensor], /, *args: Any, **keywords: Any) -> Any:
        columns = [each if isinstance(each, list | tuple) else [each] * len(tensors) for each in args]
        if not tensors or any(len(column) != len(tensors) for column in columns):
            raise RuntimeError(f"_foreach_{name}: the lists must have one length, of at least 1")
        results = tuple(getattr(tensor, name)(*row, **keywords) for tensor, *row in zip(tensors, *columns, strict=True))
        return tensors if name.endswith("_") else results

    return apply


def _convert_indices_from_coo_to_csr(input: tt.Tensor, size: int, *, out_int32: bool = False) -> tt.Tensor:
    """Where each row starts, among row numbers that are sorted."""
    return tt.searchsorted(input.contiguous(), tt.arange(size + 1), out_int32=out_int32)


def _none_or_dtype(input: tt.Tensor | None) -> tt.dtype | None:
    return None if input is None else input.dtype


def _canonical_mask(
    mask: tt.Tensor | None, mask_name: str, other_type: Any, other_name: str, target_type: tt.dtype,
    check_other: bool = True,
) -> tt.Tensor | None:
    """A mask of bools as one to add to the scores."""
    if mask is None or mask.is_floating_point():
        return mask
    if mask.dtype != tt.bool:
        raise AssertionError(f"{mask_name} must hold bools or floats; got {mask.dtype}")
    return tt.zeros_like(mask, dtype=target_type).masked_fill_(mask, -tt.inf)


def embedding(
    weight: tt.Tensor, indices: tt.Tensor, padding_idx: int = -1, scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> tt.Tensor:
    """The last three concern only gradients."""
    return tt.nn.functional.embedding(indices, weight)


def typename(obj: Any, /) -> str:
    if isinstance(obj, tt.Tensor):
        return obj.type()
    named = obj if hasattr(obj, "__name__") else type(obj)
    module, name = getattr(named, "__module__", None), getattr(named, "__qualname__", named.__name__)
    if module in (None, "builtins"):
        return name
    return f"torch.{name}" if module == "tinytensor" else f"{module}.{name}"


def to_dlpack(data: tt.Tensor) -> Any:
    return data.__dlpack__()


def consume_prefix_in_state_dict_if_present(state_dict: dict[str, Any], prefix: str) -> None:
    for key in list(state_dict):
        if key.startswith(prefix):
            state_dict[key.removeprefix(prefix)] = state_dict.pop(key)
    metadata = getattr(state_dict, "_metadata", {})  # by the path of each module, with no dot at the end
    for key in list(metadata):
        if key and (key.startswith(prefix) or key == prefix.replace(".", "")):
            metadata[key[len(prefix):]] = metadata.pop(key)


def _reverse_repeat_tuple(t: tuple[int, ...], n: int) -> tuple[int, ...]:
    return tuple(item for item in reversed(t) for _ in range(n))
