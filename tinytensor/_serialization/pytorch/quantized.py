"""PyTorch's quantized tensors and packed weights, as far as its files need them. Nothing computes with them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn, Self

import tinytensor as tt
from tinytensor._dispatch.blanks import view_on
from tinytensor._freezing.values import VERSION, from_portable
from tinytensor._serialization.errors import LoadError
from tinytensor._tensor import Tensor


class QuantizedConstant:
    """A quantized dtype or a scheme."""

    __module__ = "torch"  # where `compat` has each, and so where a pickle finds it

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"torch.{self.name}"

    def __reduce__(self) -> str:
        return self.name


QINT8, QUINT8, QINT32 = map(QuantizedConstant, ("qint8", "quint8", "qint32"))
PER_TENSOR, PER_CHANNEL, PER_CHANNEL_FLOATS = map(
    QuantizedConstant, ("per_tensor_affine", "per_channel_affine", "per_channel_affine_float_qparams")
)
CONSTANTS = {repr(each): each for each in (QINT8, QUINT8, QINT32, PER_TENSOR, PER_CHANNEL, PER_CHANNEL_FLOATS)}
DTYPES = {tt.int8: QINT8, tt.uint8: QUINT8, tt.int32: QINT32}  # by that of the codes
STORAGES = {"torch.QInt8Storage": tt.int8, "torch.QUInt8Storage": tt.uint8, "torch.QInt32Storage": tt.int32}
LINEAR, CELL = "__torch__.torch.classes.quantized.LinearPackedParamsBase", "__torch__.torch.classes.rnn.CellParamsBase"
# What a quantized tensor answers as its codes do.
AS_CODES = {
    "__len__", "device", "dim", "element_size", "is_complex", "is_contiguous", "is_cpu", "is_cuda", "is_floating_point",
    "is_meta", "is_sparse", "layout", "nbytes", "ndim", "nelement", "numel", "requires_grad", "shape", "size", "stride",
}


class QuantizedTensor(Tensor):
    """Its values are `(codes - zero_point) * scale`. It lies on a meta tensor, so nothing takes its codes for them."""

    _codes: Tensor
    _scale: Any  # these two are numbers, or with an axis, vectors
    _zero_point: Any
    _axis: int | None
    is_quantized = True

    @classmethod
    def __torch_function__(cls, func: Callable[..., Any], types: object, args: Any = (), kwargs: Any = None) -> Any:
        name = getattr(func, "__self__", func).__name__ if func.__name__ == "__get__" else func.__name__
        if name in AS_CODES and args and isinstance(args[0], cls):
            return func(args[0]._codes, *args[1:], **(kwargs or {}))
        raise NotImplementedError(f"{name}: tinytensor only reads PyTorch's quantized tensors; dequantize() it")

    @property
    def dtype(self) -> Any:
        return DTYPES[self._codes.dtype]

    def qscheme(self) -> QuantizedConstant:
        if self._axis is None:
            return PER_TENSOR
        return PER_CHANNEL_FLOATS if self._zero_point.is_floating_point() else PER_CHANNEL

    def int_repr(self) -> Tensor:
        return self._codes.clone()

    def dequantize(self) -> Tensor:
        scale, zero_point = self._scale, self._zero_point
        if self._axis is None:
            return self._codes.float().sub_(zero_point).mul_(scale)
        along = [-1 if dim == self._axis else 1 for dim in range(self._codes.ndim)]
        return self._codes.float().sub_(zero_point.float().reshape(along)).mul_(scale.reshape(along))

    def _of_scheme(self, value: Any, per_channel: bool) -> Any:
        if per_channel == (self._axis is None):
            raise RuntimeError(f"the tensor is quantized by {self.qscheme()}, which has no such parameter")
        return value

    def q_scale(self) -> Any:
        return self._of_scheme(self._scale, False)

    def q_zero_point(self) -> Any:
        return self._of_scheme(self._zero_point, False)

    def q_per_channel_scales(self) -> Any:
        return self._of_scheme(self._scale, True)

    def q_per_channel_zero_points(self) -> Any:
        return self._of_scheme(self._zero_point, True)

    def q_per_channel_axis(self) -> Any:
        return self._of_scheme(self._axis, True)

    def __repr__(self) -> str:
        return f"tensor(..., size={tuple(self._codes.shape)}, dtype={self.dtype}, quantization_scheme={self.qscheme()})"

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError("tinytensor only reads PyTorch's quantized tensors; dequantize() it")


def quantized_tensor(codes: Tensor, parameters: object) -> QuantizedTensor:
    """It reads no element, as a file in the legacy format has yet to give them."""
    match parameters:
        case (scheme, float(scale), int(zero_point)) if scheme is PER_TENSOR and abs(zero_point) <= 1 << 31:
            found: tuple[Any, Any, int | None] = scale, zero_point, None
        case (QuantizedConstant() as scheme, Tensor() as scales, Tensor() as zero_points, int(axis)) if (
            scheme in (PER_CHANNEL, PER_CHANNEL_FLOATS) and type(scales) is type(zero_points) is Tensor
            and 0 <= axis < codes.ndim and scales.shape == zero_points.shape == (codes.shape[axis],)
            and scales.is_floating_point() and not zero_points.is_complex()
        ):
            found = scales, zero_points, axis
        case _:
            raise LoadError("it is damaged, or very old: a quantized tensor lacks valid scales and zero points")
    if codes.dtype not in DTYPES:
        raise LoadError(f"it is damaged: a quantized tensor has codes of {codes.dtype}")
    tensor: QuantizedTensor = codes.to("meta").as_subclass(QuantizedTensor)
    tensor._codes, tensor._scale, tensor._zero_point, tensor._axis = codes, *found
    return tensor


def weight_of(weight: QuantizedTensor) -> Tensor:
    """Exactly its values: a frozen matrix of its own codes, if it suits that format."""
    if (weight.dtype is not QINT8 or weight.ndim != 2 or not weight.numel() or weight._axis not in (None, 0)
            or tt.as_tensor(weight._zero_point).any()):
        return weight.dequantize()
    shape, strides = list(weight.shape), [weight.shape[1], 1]
    description = {"version": VERSION, "kind": "matrix", "format": "qint8", "dtype": "float32", "shape": shape,
                   "strides": strides}
    scales = tt.as_tensor(weight._scale, dtype=tt.float32).expand(shape[0])
    storage = from_portable(description, {"codes": weight._codes, "scales": scales}).new_storage()
    return view_on(storage, tt.float32, 0, shape, strides)


class PackedWeights:
    """A `torch.ScriptObject` that holds the weights of a quantized linear or recurrent layer. It runs no code."""

    state: Any = None

    def __setstate__(self, stored: object) -> None:
        match stored:
            case (state, str(name)) if name in (LINEAR, CELL):
                self.state = state
            case (_, str(name)):
                raise LoadError(f"it holds an object of {name[:200]}, which tinytensor lacks")
            case _:
                raise LoadError("it is damaged: a ScriptObject lacks its class")

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError("tinytensor only reads PyTorch's packed weights; load them into a model, and save its state")
