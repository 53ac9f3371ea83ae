"""PyTorch's tensor core without autograd or a GPU: `import tinytensor as torch`."""

from math import e, inf, nan, pi

try:
    from tinytensor._tensor import Tensor
except ModuleNotFoundError as _error:
    if _error.name != "tinytensor._tensor":
        raise
    raise ImportError(
        f"{__path__[0]} is a source tree that has not been built for this Python. Run `pip install -e .` in "
        "the folder above it; or, if tinytensor is installed already, start Python somewhere else."
    ) from None

from tinytensor import cuda
from tinytensor._core.allocator import empty_cache, memory_stats, set_cache_limit
from tinytensor._core.device import contiguous_format, device, layout, memory_format, preserve_format, strided
from tinytensor._core.dtype import BY_NAME as _DTYPES
from tinytensor._core.dtype import dtype, get_default_dtype, set_default_dtype
from tinytensor._core.promotion import can_cast, promote_types
from tinytensor._core.shape import Size
from tinytensor._core.storage import UntypedStorage
from tinytensor._limits import finfo, iinfo
from tinytensor._modes import inference_mode, no_grad
from tinytensor._ops.copies import clone
from tinytensor._ops.create import (
    empty, empty_like, empty_strided, eye, full, full_like, ones, ones_like, zeros, zeros_like,
)
from tinytensor._ops.dims import (
    broadcast_shapes, broadcast_tensors, broadcast_to, detach, movedim, permute, squeeze, swapaxes, t,
    transpose, unsqueeze,
)
from tinytensor._ops.exchange import from_dlpack, from_numpy, frombuffer
from tinytensor._ops.facts import (
    get_num_threads, is_complex, is_floating_point, is_tensor, numel, result_type, set_num_threads,
)
from tinytensor._ops.feed import as_tensor, asarray, feed, tensor
from tinytensor._ops.join import cat, stack
from tinytensor._ops.legacy import BoolTensor, ByteTensor, DoubleTensor, FloatTensor, IntTensor, LongTensor
from tinytensor._ops.pickling import _rebuild_tensor as _rebuild_tensor  # every stored pickle names this
from tinytensor._ops.printing import set_printoptions
from tinytensor._ops.ranges import arange, linspace
from tinytensor._ops.reshape import flatten, ravel, reshape, unflatten, view_as_complex, view_as_real
from tinytensor._ops.values import equal
from tinytensor._ops.windows import (
    as_strided, chunk, diagonal, narrow, select, split, split_with_sizes, tensor_split, unbind,
)
from tinytensor._stacking import atleast_1d, atleast_2d, atleast_3d, column_stack, dstack, hstack, vstack

__version__ = "0.1.0"

bool = _DTYPES["bool"]
uint8 = _DTYPES["uint8"]
uint16 = _DTYPES["uint16"]
uint32 = _DTYPES["uint32"]
uint64 = _DTYPES["uint64"]
int8 = _DTYPES["int8"]
int16 = short = _DTYPES["int16"]
int32 = int = _DTYPES["int32"]
int64 = long = _DTYPES["int64"]
float16 = half = _DTYPES["float16"]
bfloat16 = _DTYPES["bfloat16"]
float32 = float = _DTYPES["float32"]
float64 = double = _DTYPES["float64"]
complex64 = cfloat = _DTYPES["complex64"]
complex128 = cdouble = _DTYPES["complex128"]

newaxis = None
concat = concatenate = cat
moveaxis = movedim

__all__ = [
    "BoolTensor", "ByteTensor", "DoubleTensor", "FloatTensor", "IntTensor", "LongTensor", "Size", "Tensor",
    "UntypedStorage", "arange", "as_strided", "as_tensor", "asarray", "atleast_1d", "atleast_2d", "atleast_3d",
    "bfloat16", "bool", "broadcast_shapes", "broadcast_tensors", "broadcast_to", "can_cast", "cat", "cdouble",
    "cfloat", "chunk", "clone", "column_stack", "complex128", "complex64", "concat", "concatenate",
    "contiguous_format", "cuda", "detach", "device", "diagonal", "double", "dstack", "dtype", "e", "empty",
    "empty_cache", "empty_like", "empty_strided", "equal", "eye", "feed", "finfo", "flatten", "float", "float16",
    "float32", "float64", "from_dlpack", "from_numpy", "frombuffer", "full", "full_like", "get_default_dtype",
    "get_num_threads", "half", "hstack", "iinfo", "inf", "inference_mode", "int", "int16", "int32", "int64", "int8",
    "is_complex", "is_floating_point", "is_tensor", "layout", "linspace", "long", "memory_format", "memory_stats",
    "moveaxis", "movedim", "nan", "narrow", "newaxis", "no_grad", "numel", "ones", "ones_like", "permute", "pi",
    "preserve_format", "promote_types", "ravel", "reshape", "result_type", "select", "set_cache_limit",
    "set_default_dtype", "set_num_threads", "set_printoptions", "short", "split", "split_with_sizes", "squeeze",
    "stack", "strided", "swapaxes", "t", "tensor", "tensor_split", "transpose", "uint16", "uint32", "uint64",
    "uint8", "unbind", "unflatten", "unsqueeze", "view_as_complex", "view_as_real", "vstack", "zeros", "zeros_like",
]
