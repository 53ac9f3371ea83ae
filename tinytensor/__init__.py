"""PyTorch's tensor core without autograd or a GPU: `import tinytensor as torch`."""

from math import e, inf, nan, pi

try:
    from tinytensor._native import Deferred as _Deferred  # it also installs the importer of the compiled modules
except ModuleNotFoundError as _error:
    if _error.name != "tinytensor._native":
        raise
    raise ImportError(
        f"{__path__[0]} is a source tree that has not been built for this Python. Run `pip install -e .` in "
        "the folder above it; or, if tinytensor is installed already, start Python somewhere else."
    ) from None

from tinytensor._core.allocator import empty_cache, memory_stats, set_cache_limit
from tinytensor._core.device import contiguous_format, device, layout, memory_format, preserve_format, strided
from tinytensor._core.dtype import BY_NAME as _DTYPES
from tinytensor._core.dtype import dtype, get_default_dtype, set_default_dtype
from tinytensor._core.promotion import can_cast, promote_types
from tinytensor._core.shape import Size
from tinytensor._core.storage import UntypedStorage
from tinytensor._engine.homes import publish_all as _publish_all
from tinytensor._engine.selection import IndexRangeError as _IndexRangeError  # noqa: F401 (pickles name it)
from tinytensor._limits import finfo, iinfo
from tinytensor._modes import inference_mode, no_grad
from tinytensor._ops.arrange import (
    diag, diag_embed, flip, fliplr, flipud, hsplit, repeat_interleave, roll, rot90, tile, tril, tril_indices, triu,
    triu_indices, vsplit,
)
from tinytensor._ops.assembling import (
    atleast_1d, atleast_2d, atleast_3d, block_diag, column_stack, dstack, hstack, meshgrid, vstack,
)
from tinytensor._ops.collate import collate, uncollate
from tinytensor._ops.composite import complex, conj, diff, imag, outer, polar, real
from tinytensor._ops.copies import clone
from tinytensor._ops.create import (
    empty, empty_like, empty_strided, eye, full, full_like, ones, ones_like, zeros, zeros_like,
)
from tinytensor._ops.curves import hamming_window, hann_window, logspace
from tinytensor._ops.deque import TensorDeque
from tinytensor._ops.dims import (
    broadcast_shapes, broadcast_tensors, broadcast_to, detach, movedim, permute, squeeze, swapaxes, t,
    transpose, unsqueeze,
)
from tinytensor._ops.exchange import from_dlpack, from_numpy, frombuffer
from tinytensor._ops.facts import (
    get_num_threads, is_complex, is_floating_point, is_tensor, numel, result_type, set_num_threads,
)
from tinytensor._ops.feed import as_tensor, asarray, feed, tensor
from tinytensor._ops.generator import Generator, manual_seed
from tinytensor._ops.join import cat, stack
from tinytensor._ops.legacy import BoolTensor, ByteTensor, DoubleTensor, FloatTensor, IntTensor, LongTensor
from tinytensor._ops.lookup import argwhere, gather, index_select, masked_select, nonzero, take, take_along_dim
from tinytensor._ops.order import argsort, kthvalue, median, quantile, sort, topk
from tinytensor._ops.matrices import cdist, cross, det, einsum, inverse, tensordot, trace
from tinytensor._ops.pickling import _rebuild_tensor as _rebuild_tensor  # every stored pickle names this
from tinytensor._ops.pointwise import (
    abs, acos, acosh, add, addcmul, allclose, angle, asin, asinh, atan, atan2, atanh, bitwise_and,
    bitwise_left_shift, bitwise_not, bitwise_or, bitwise_right_shift, bitwise_xor, ceil, clamp, clamp_max,
    clamp_min, copysign, cos, cosh, div, eq, erf, exp, exp2, expm1, floor, floor_divide, fmod, frac, ge, gt, hypot,
    isclose, isfinite, isinf, isnan, le, lerp, log, log10, log1p, log2, logaddexp, logical_and, logical_not,
    logical_or, logical_xor, lt, masked_fill, maximum, minimum, mul, nan_to_num, ne, neg, pow, reciprocal, relu,
    remainder, round, rsqrt, sigmoid, sign, sin, sinh, sqrt, square, sub, tan, tanh, true_divide, trunc, where,
)
from tinytensor._ops.printing import set_printoptions
from tinytensor._ops.products import addmm, baddbmm, bmm, dot, matmul, mm, mv
from tinytensor._ops.ragged import pack, pad_stack, unpack
from tinytensor._ops.random import (
    bernoulli, multinomial, normal, rand, rand_like, randint, randint_like, randn, randn_like, randperm,
)
from tinytensor._ops.ranges import arange, linspace
from tinytensor._ops.reduce import (
    all, amax, amin, aminmax, any, argmax, argmin, count_nonzero, logsumexp, max, mean, min, nanmean, nansum, norm,
    prod, std, std_mean, sum, var, var_mean,
)
from tinytensor._ops.reshape import flatten, ravel, reshape, unflatten, view_as_complex, view_as_real
from tinytensor._ops.scan import cummax, cummin, cumprod, cumsum
from tinytensor._ops.scatter import (
    index_add, index_copy, index_fill, index_put, index_put_, masked_scatter, scatter, scatter_add, scatter_reduce,
)
from tinytensor._ops.search import bucketize, isin, searchsorted
from tinytensor._ops.softmax import log_softmax, softmax
from tinytensor._ops.tally import bincount, histc, unique, unique_consecutive
from tinytensor._ops.values import equal
from tinytensor._ops.windows import (
    as_strided, chunk, diagonal, narrow, select, split, split_with_sizes, tensor_split, unbind,
)
from tinytensor._serialization import _load_error as _load_error  # pickles name this too
from tinytensor._saving import load, save
from tinytensor._tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor import array_api, cuda, fft, linalg, nn, return_types, testing, utils
else:
    for _name in ("array_api", "cuda", "fft", "linalg", "nn", "return_types", "testing", "utils"):
        globals().setdefault(_name, _Deferred(f"{__name__}.{_name}"))
del TYPE_CHECKING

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
subtract = sub
multiply = mul
divide = div
clip = clamp

__all__ = [
    "BoolTensor", "ByteTensor", "DoubleTensor", "FloatTensor", "Generator", "IntTensor", "LongTensor", "Size",
    "Tensor", "TensorDeque", "UntypedStorage", "abs", "acos", "acosh", "add", "addcmul", "addmm", "all", "allclose",
    "amax", "amin", "aminmax", "angle", "any", "arange", "argmax", "argmin", "argsort", "argwhere", "array_api",
    "as_strided", "as_tensor", "asarray", "asin", "asinh", "atan", "atan2", "atanh", "atleast_1d", "atleast_2d",
    "atleast_3d", "baddbmm", "bernoulli", "bfloat16", "bincount", "bitwise_and", "bitwise_left_shift",
    "bitwise_not", "bitwise_or", "bitwise_right_shift", "bitwise_xor", "block_diag", "bmm", "bool",
    "broadcast_shapes", "broadcast_tensors", "broadcast_to", "bucketize", "can_cast", "cat", "cdist", "cdouble",
    "ceil", "cfloat", "chunk", "clamp", "clamp_max", "clamp_min", "clip", "clone", "collate", "column_stack",
    "complex", "complex128", "complex64", "concat", "concatenate", "conj", "contiguous_format", "copysign", "cos",
    "cosh", "count_nonzero", "cross", "cuda", "cummax", "cummin", "cumprod", "cumsum", "det", "detach", "device",
    "diag", "diag_embed", "diagonal", "diff", "div", "divide", "dot", "double", "dstack", "dtype", "e", "einsum",
    "empty", "empty_cache", "empty_like", "empty_strided", "eq", "equal", "erf", "exp", "exp2", "expm1", "eye",
    "feed", "fft", "finfo", "flatten", "flip", "fliplr", "flipud", "float", "float16", "float32", "float64",
    "floor", "floor_divide", "fmod", "frac", "from_dlpack", "from_numpy", "frombuffer", "full", "full_like",
    "gather", "ge", "get_default_dtype", "get_num_threads", "gt", "half", "hamming_window", "hann_window", "histc",
    "hsplit", "hstack", "hypot", "iinfo", "imag", "index_add", "index_copy", "index_fill", "index_put",
    "index_put_", "index_select", "inf", "inference_mode", "int", "int16", "int32", "int64", "int8", "inverse",
    "is_complex", "is_floating_point", "is_tensor", "isclose", "isfinite", "isin", "isinf", "isnan", "kthvalue",
    "layout", "le", "lerp", "linalg", "linspace", "load", "log", "log10", "log1p", "log2", "log_softmax",
    "logaddexp", "logical_and", "logical_not", "logical_or", "logical_xor", "logspace", "logsumexp", "long", "lt",
    "manual_seed", "masked_fill", "masked_scatter", "masked_select", "matmul", "max", "maximum", "mean", "median",
    "memory_format", "memory_stats", "meshgrid", "min", "minimum", "mm", "moveaxis", "movedim", "mul",
    "multinomial", "multiply", "mv", "nan", "nan_to_num", "nanmean", "nansum", "narrow", "ne", "neg", "newaxis",
    "nn", "no_grad", "nonzero", "norm", "normal", "numel", "ones", "ones_like", "outer", "pack", "pad_stack",
    "permute", "pi", "polar", "pow", "preserve_format", "prod", "promote_types", "quantile", "rand", "rand_like",
    "randint", "randint_like", "randn", "randn_like", "randperm", "ravel", "real", "reciprocal", "relu",
    "remainder", "repeat_interleave", "reshape", "result_type", "return_types", "roll", "rot90", "round", "rsqrt",
    "save", "scatter", "scatter_add", "scatter_reduce", "searchsorted", "select", "set_cache_limit",
    "set_default_dtype", "set_num_threads", "set_printoptions", "short", "sigmoid", "sign", "sin", "sinh",
    "softmax", "sort", "split", "split_with_sizes", "sqrt", "square", "squeeze", "stack", "std", "std_mean",
    "strided", "sub", "subtract", "sum", "swapaxes", "t", "take", "take_along_dim", "tan", "tanh", "tensor",
    "tensor_split", "tensordot", "testing", "tile", "topk", "trace", "transpose", "tril", "tril_indices", "triu",
    "triu_indices", "true_divide", "trunc", "uint16", "uint32", "uint64", "uint8", "unbind", "uncollate",
    "unflatten", "unique", "unique_consecutive", "unpack", "unsqueeze", "utils", "var", "var_mean",
    "view_as_complex", "view_as_real", "vsplit", "vstack", "where", "zeros", "zeros_like",
]
_publish_all(globals())
