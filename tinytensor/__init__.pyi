# Written by `python -m tools.describe`.

import builtins
from collections.abc import Callable
from collections.abc import Iterable
from collections.abc import Sequence
from typing import Any
from typing import Literal
from typing import SupportsIndex
from typing import overload
from typing_extensions import Buffer
from typing_extensions import CapsuleType
from typing_extensions import TypeIs
from tinytensor._ops.results import LuUnpack
from tinytensor._ops.results import OldSvd
from tinytensor._ops.results import OldSlogdet
from tinytensor._ops.results import Frexp
from tinytensor._ops.results import Histogram
from tinytensor._ops.results import Histogramdd
from tinytensor._ops.results import Mode
from tinytensor._ops.results import Nanmedian
from tinytensor._types import SupportsDLPack
from tinytensor._types import Int
from tinytensor._types import Ints
from tinytensor._types import Axes
from tinytensor._types import Flag
from tinytensor._types import StrictBool
from tinytensor._types import Truth
from tinytensor._types import Text
from tinytensor._types import Number
from tinytensor._types import Real
from tinytensor._types import Value
from tinytensor._types import NDArray
from tinytensor._types import ArrayLike
from tinytensor._types import Operand
from tinytensor._types import Data
from tinytensor._types import DType
from tinytensor._types import Device
from tinytensor._types import DeviceLayout
from tinytensor._types import MemoryFormat
from tinytensor._types import Rng
from tinytensor._types import Out
from tinytensor._types import Outs
from tinytensor._types import ValuesAndIndices
from tinytensor._types import MinAndMax
from tinytensor._types import PaddedBatch
from tinytensor._types import PackedBatch
from tinytensor._ops.creation.legacy import BFloat16Tensor as BFloat16Tensor
from tinytensor._ops.creation.legacy import BoolTensor as BoolTensor
from tinytensor._ops.creation.legacy import ByteTensor as ByteTensor
from tinytensor._ops.creation.legacy import CharTensor as CharTensor
from tinytensor._ops.creation.legacy import DoubleTensor as DoubleTensor
from tinytensor._ops.creation.legacy import FloatTensor as FloatTensor
from tinytensor._ops.random.generator import Generator as Generator
from tinytensor._ops.creation.legacy import HalfTensor as HalfTensor
from tinytensor._ops.creation.legacy import IntTensor as IntTensor
from tinytensor._ops.creation.legacy import LongTensor as LongTensor
from tinytensor._ops.creation.legacy import ShortTensor as ShortTensor
from tinytensor._core.shape import Size as Size
from tinytensor._tensor import Tensor as Tensor
from tinytensor._batching.deque import TensorDeque as TensorDeque
from tinytensor._ops.views.typed_storage import TypedStorage as TypedStorage
from tinytensor._core.storage import UntypedStorage as UntypedStorage
from tinytensor import array_api as array_api
from tinytensor import cuda as cuda
from tinytensor._core.device import device as device
from tinytensor import distributions as distributions
from tinytensor._core.dtype import dtype as dtype
from tinytensor._core.grad_mode import enable_grad as enable_grad
from tinytensor import export as export
from tinytensor import fft as fft
from tinytensor._core.limits import finfo as finfo
from tinytensor.nn._freezing import freeze as freeze
from tinytensor._core.limits import iinfo as iinfo
from tinytensor._core.grad_mode import inference_mode as inference_mode
from tinytensor import jit as jit
from tinytensor._core.device import layout as layout
from tinytensor import linalg as linalg
from tinytensor._serialization.api import load as load
from tinytensor._core.device import memory_format as memory_format
from tinytensor import nn as nn
from tinytensor._core.grad_mode import no_grad as no_grad
from tinytensor import overrides as overrides
from tinytensor import profiler as profiler
from tinytensor.nn._freezing import quantize as quantize
from tinytensor import return_types as return_types
from tinytensor._serialization.api import save as save
from tinytensor import serialization as serialization
from tinytensor._core.grad_mode import set_grad_enabled as set_grad_enabled
from tinytensor import signal as signal
from tinytensor import special as special
from tinytensor import testing as testing
from tinytensor import utils as utils
from tinytensor._freezing.api import weight_format as weight_format

__all__ = [
    "BFloat16Tensor", "BoolTensor", "ByteTensor", "CharTensor", "DoubleTensor", "FloatTensor", "Generator",
    "HalfTensor", "IntTensor", "LongTensor", "ShortTensor", "Size", "Tensor", "TensorDeque", "TypedStorage",
    "UntypedStorage", "abs", "absolute", "acos", "acosh", "adaptive_avg_pool1d", "add", "addbmm", "addcdiv", "addcmul",
    "addmm", "addmv", "addr", "adjoint", "all", "allclose", "amax", "amin", "aminmax", "angle", "any", "arange",
    "arccos", "arccosh", "arcsin", "arcsinh", "arctan", "arctan2", "arctanh", "are_deterministic_algorithms_enabled",
    "argmax", "argmin", "argsort", "argwhere", "array_api", "as_strided", "as_strided_scatter", "as_tensor", "asarray",
    "asin", "asinh", "atan", "atan2", "atanh", "atleast_1d", "atleast_2d", "atleast_3d", "avg_pool1d", "baddbmm",
    "bartlett_window", "batch_norm", "bernoulli", "bfloat16", "bilinear", "bincount", "bitwise_and",
    "bitwise_left_shift", "bitwise_not", "bitwise_or", "bitwise_right_shift", "bitwise_xor", "blackman_window",
    "block_diag", "bmm", "bool", "broadcast_shapes", "broadcast_tensors", "broadcast_to", "bucketize", "can_cast",
    "cartesian_prod", "cat", "cdist", "cdouble", "ceil", "celu", "celu_", "cfloat", "channel_shuffle", "channels_last",
    "channels_last_3d", "cholesky_inverse", "cholesky_solve", "chunk", "clamp", "clamp_max", "clamp_min", "clip",
    "clone", "collate", "column_stack", "combinations", "complex", "complex128", "complex64", "concat", "concatenate",
    "conj", "conj_physical", "constant_pad_nd", "contiguous_format", "conv1d", "conv2d", "conv3d", "conv_transpose1d",
    "conv_transpose2d", "conv_transpose3d", "copysign", "corrcoef", "cos", "cosh", "cosine_similarity", "count_nonzero",
    "cov", "cross", "cuda", "cummax", "cummin", "cumprod", "cumsum", "cumulative_trapezoid", "default_generator",
    "deg2rad", "det", "detach", "device", "diag", "diag_embed", "diagflat", "diagonal", "diagonal_scatter", "diff",
    "digamma", "dist", "distributions", "div", "divide", "dot", "double", "dropout", "dsplit", "dstack", "dtype", "e",
    "einsum", "empty", "empty_cache", "empty_like", "empty_strided", "enable_grad", "eq", "equal", "erf", "erfc",
    "erfinv", "exp", "exp2", "expm1", "export", "eye", "feed", "fft", "fill", "fill_", "finfo", "fix", "flatten",
    "flip", "fliplr", "flipud", "float", "float16", "float32", "float64", "float8_e4m3fn", "float8_e4m3fnuz",
    "float8_e5m2", "float8_e5m2fnuz", "float8_e8m0fnu", "float_power", "floor", "floor_divide", "fmax", "fmin", "fmod",
    "frac", "freeze", "frexp", "from_dlpack", "from_numpy", "frombuffer", "full", "full_like", "gather", "gcd", "ge",
    "ger", "get_default_device", "get_default_dtype", "get_device", "get_float32_matmul_precision", "get_include",
    "get_num_interop_threads", "get_num_threads", "get_rng_state", "gradient", "greater", "greater_equal", "group_norm",
    "gt", "half", "hamming_window", "hann_window", "hardshrink", "heaviside", "histc", "histogram", "histogramdd",
    "hsplit", "hstack", "hypot", "i0", "igamma", "igammac", "iinfo", "imag", "index_add", "index_copy", "index_fill",
    "index_put", "index_put_", "index_reduce", "index_select", "inf", "inference_mode", "initial_seed", "inner",
    "instance_norm", "int", "int16", "int32", "int64", "int8", "inverse", "is_autocast_enabled", "is_complex",
    "is_conj", "is_deterministic_algorithms_warn_only_enabled", "is_floating_point", "is_grad_enabled", "is_inference",
    "is_inference_mode_enabled", "is_neg", "is_nonzero", "is_same_size", "is_signed", "is_storage", "is_tensor",
    "isclose", "isfinite", "isin", "isinf", "isnan", "isneginf", "isposinf", "isreal", "istft", "jit", "kaiser_window",
    "kron", "kthvalue", "layer_norm", "layout", "lcm", "ldexp", "le", "lerp", "less", "less_equal", "lgamma", "linalg",
    "linspace", "load", "log", "log10", "log1p", "log2", "log_softmax", "logaddexp", "logaddexp2", "logcumsumexp",
    "logdet", "logical_and", "logical_not", "logical_or", "logical_xor", "logit", "logspace", "logsumexp", "long", "lt",
    "lu_unpack", "manual_seed", "masked_fill", "masked_scatter", "masked_select", "matmul", "matrix_exp",
    "matrix_power", "max", "max_pool1d", "max_pool1d_with_indices", "max_pool2d", "max_pool3d", "maximum", "mean",
    "median", "memory_format", "memory_stats", "meshgrid", "min", "minimum", "mm", "mode", "moveaxis", "movedim",
    "msort", "mul", "multinomial", "multiply", "mv", "mvlgamma", "nan", "nan_to_num", "nanmean", "nanmedian",
    "nanquantile", "nansum", "narrow", "narrow_copy", "ne", "neg", "negative", "newaxis", "nextafter", "nn", "no_grad",
    "nonzero", "nonzero_static", "norm", "normal", "not_equal", "numel", "ones", "ones_like", "outer", "overrides",
    "pack", "pad_stack", "pairwise_distance", "pca_lowrank", "pdist", "permute", "pi", "pinverse", "pixel_shuffle",
    "pixel_unshuffle", "poisson", "polar", "polygamma", "positive", "pow", "prelu", "preserve_format", "prod",
    "profiler", "promote_types", "put", "quantile", "quantize", "rad2deg", "rand", "rand_like", "randint",
    "randint_like", "randn", "randn_like", "randperm", "ravel", "real", "reciprocal", "relu", "relu_", "remainder",
    "renorm", "repeat_interleave", "reshape", "resize_as_", "resolve_conj", "resolve_neg", "result_type",
    "return_types", "rms_norm", "roll", "rot90", "round", "row_stack", "rrelu", "rrelu_", "rsqrt", "rsub", "save",
    "scalar_tensor", "scatter", "scatter_add", "scatter_reduce", "searchsorted", "seed", "segment_reduce", "select",
    "select_scatter", "selu", "selu_", "serialization", "set_cache_limit", "set_default_device", "set_default_dtype",
    "set_float32_matmul_precision", "set_flush_denormal", "set_grad_enabled", "set_num_interop_threads",
    "set_num_threads", "set_printoptions", "set_rng_state", "sgn", "short", "sigmoid", "sign", "signal", "signbit",
    "sin", "sinc", "sinh", "slice_scatter", "slogdet", "softmax", "sort", "sparse_bsc", "sparse_bsc_tensor",
    "sparse_bsr", "sparse_bsr_tensor", "sparse_compressed_tensor", "sparse_coo", "sparse_coo_tensor", "sparse_csc",
    "sparse_csc_tensor", "sparse_csr", "sparse_csr_tensor", "special", "split", "split_with_sizes", "sqrt", "square",
    "squeeze", "stack", "std", "std_mean", "stft", "strided", "sub", "subtract", "sum", "svd", "svd_lowrank",
    "swapaxes", "swapdims", "t", "take", "take_along_dim", "tan", "tanh", "tensor", "tensor_split", "tensordot",
    "testing", "threshold", "threshold_", "tile", "topk", "trace", "transpose", "trapezoid", "trapz", "tril",
    "tril_indices", "triu", "triu_indices", "true_divide", "trunc", "uint16", "uint32", "uint64", "uint8", "unbind",
    "uncollate", "unflatten", "unique", "unique_consecutive", "unpack", "unravel_index", "unsqueeze",
    "use_deterministic_algorithms", "utils", "vander", "var", "var_mean", "vdot", "view_as_complex", "view_as_real",
    "vsplit", "vstack", "weight_format", "where", "xlogy", "zero_", "zeros", "zeros_like"
]

bfloat16: dtype
bool: dtype
cdouble: dtype
cfloat: dtype
channels_last: memory_format
channels_last_3d: memory_format
complex128: dtype
complex64: dtype
contiguous_format: memory_format
default_generator: Generator
double: dtype
e: builtins.float
float: dtype
float16: dtype
float32: dtype
float64: dtype
float8_e4m3fn: dtype
float8_e4m3fnuz: dtype
float8_e5m2: dtype
float8_e5m2fnuz: dtype
float8_e8m0fnu: dtype
half: dtype
inf: builtins.float
int: dtype
int16: dtype
int32: dtype
int64: dtype
int8: dtype
long: dtype
nan: builtins.float
newaxis: None
pi: builtins.float
preserve_format: memory_format
short: dtype
sparse_bsc: layout
sparse_bsr: layout
sparse_coo: layout
sparse_csc: layout
sparse_csr: layout
strided: layout
uint16: dtype
uint32: dtype
uint64: dtype
uint8: dtype
__version__: str

def abs(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The absolute value of each element.

    >>> tt.abs(tt.tensor([1, -2]))
    tensor([1, 2])
    """

def absolute(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Another name for `abs`.

    The absolute value of each element.

    >>> tt.abs(tt.tensor([1, -2]))
    tensor([1, 2])
    """

def acos(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The inverse cosine of each element.

    >>> tt.acos(tt.tensor([1., -1.]))
    tensor([0.0000, 3.1416])
    """

def acosh(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The inverse hyperbolic cosine of each element.

    >>> tt.acosh(tt.tensor([1., 2.]))
    tensor([0.0000, 1.3170])
    """

def adaptive_avg_pool1d(input: ArrayLike, output_size: Int | Sequence[Int | None]) -> Tensor:
    """The means of as many windows as `output_size` says. A size of None stays.

    The input has shape ([batch,] channels, length).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 4)
    >>> tt.nn.functional.adaptive_avg_pool1d(x, (2,)).flatten()
    tensor([3., 3.])
    """

def add(input: Operand, other: Operand, *, alpha: Value = 1, out: Out = None) -> Tensor:
    """`input + alpha * other`.

    >>> tt.add(tt.tensor([1, 2]), tt.tensor([3, 4]), alpha=10)
    tensor([31, 42])
    """

def addbmm(
    input: ArrayLike, batch1: ArrayLike, batch2: ArrayLike, *, beta: Value = 1, alpha: Value = 1, out: Out = None,
) -> Tensor:
    """`beta * input + alpha * (batch1 @ batch2).sum(0)`.

    >>> tt.addbmm(tt.ones(1, 1), tt.ones(3, 1, 2), tt.ones(3, 2, 1))
    tensor([[7.]])
    """

def addcdiv(input: ArrayLike, tensor1: ArrayLike, tensor2: ArrayLike, *, value: Value = 1, out: Out = None) -> Tensor:
    """`input + value * tensor1 / tensor2`.

    >>> tt.addcdiv(tt.ones(2), tt.tensor([1., 2.]), tt.tensor([2., 8.]), value=10)
    tensor([6.0000, 3.5000])
    """

def addcmul(input: ArrayLike, tensor1: ArrayLike, tensor2: ArrayLike, *, value: Value = 1, out: Out = None) -> Tensor:
    """`input + value * tensor1 * tensor2`.

    >>> tt.addcmul(tt.ones(2), tt.tensor([1., 2.]), tt.tensor([3., 4.]), value=10)
    tensor([31., 81.])
    """

def addmm(
    input: ArrayLike, mat1: ArrayLike, mat2: ArrayLike, *, beta: Value = 1, alpha: Value = 1, out: Out = None,
) -> Tensor:
    """`beta * input + alpha * mm(mat1, mat2)`. With `beta=0`, NaN in `input` does not spread.

    >>> tt.addmm(tt.tensor([[100]]), tt.tensor([[1, 2]]), tt.tensor([[3], [4]]), alpha=2)
    tensor([[122]])
    """

def addmv(
    input: ArrayLike, mat: ArrayLike, vec: ArrayLike, *, beta: Value = 1, alpha: Value = 1, out: Out = None,
) -> Tensor:
    """`beta * input + alpha * mat @ vec`.

    >>> tt.addmv(tt.ones(2), tt.eye(2), tt.tensor([1., 2.]))
    tensor([2., 3.])
    """

def addr(
    input: ArrayLike, vec1: ArrayLike, vec2: ArrayLike, *, beta: Value = 1, alpha: Value = 1, out: Out = None,
) -> Tensor:
    """`beta * input + alpha * outer(vec1, vec2)`. With a `beta` of 0, `input` is not read.

    >>> tt.addr(tt.ones(1, 2), tt.tensor([2.]), tt.tensor([1., 2.]))
    tensor([[3., 5.]])
    """

def adjoint(input: ArrayLike) -> Tensor:
    """The conjugate of each matrix's transpose, as `mH` is.

    >>> tt.adjoint(tt.tensor([[1j, 2]]))
    tensor([[0.-1.j],
            [2.-0.j]])
    """

def all(
    input: ArrayLike, dim: Axes = None, keepdim: Flag = False, *, out: Out = None, axis: Axes = None,
    keepdims: Flag | None = None,
) -> Tensor:
    """Whether every element over `dim`, or at all, is non-zero.

    >>> tt.all(tt.tensor([[1, 2], [0, 3]]), dim=1)
    tensor([ True, False])
    """

def allclose(
    input: ArrayLike, other: ArrayLike, rtol: Real = 1e-05, atol: Real = 1e-08, equal_nan: builtins.bool = False,
) -> builtins.bool:
    """Whether `isclose` holds everywhere.

    >>> tt.allclose(tt.tensor([1., 2.]), tt.tensor([1., 2.001]), atol=0.01)
    True
    """

def amax(
    input: ArrayLike, dim: Axes = None, keepdim: Flag = False, *, axis: Axes = None, keepdims: Flag | None = None,
    out: Out = None,
) -> Tensor:
    """The largest values over `dim`, which may be several dims or, by default, all. NaN wins.

    >>> tt.amax(tt.arange(8).view(2, 2, 2), dim=(1, 2))
    tensor([3, 7])
    """

def amin(
    input: ArrayLike, dim: Axes = None, keepdim: Flag = False, *, axis: Axes = None, keepdims: Flag | None = None,
    out: Out = None,
) -> Tensor:
    """The smallest values over `dim`, which may be several dims or, by default, all. NaN wins.

    >>> tt.amin(tt.arange(8).view(2, 2, 2), dim=(1, 2))
    tensor([0, 4])
    """

def aminmax(
    input: ArrayLike, *, dim: builtins.int | None = None, keepdim: Flag = False, axis: builtins.int | None = None,
    keepdims: Flag | None = None, out: Outs = None,
) -> MinAndMax:
    """The `(min, max)` along `dim`, or of everything.

    >>> tuple(tt.aminmax(tt.tensor([3, 1, 2])))
    (tensor(1), tensor(3))
    """

def angle(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The argument of each element in radians: pi for a negative real one.

    >>> tt.angle(tt.tensor([1j, -1]))
    tensor([1.5708, 3.1416])
    """

def any(
    input: ArrayLike, dim: Axes = None, keepdim: Flag = False, *, out: Out = None, axis: Axes = None,
    keepdims: Flag | None = None,
) -> Tensor:
    """Whether some element over `dim`, or at all, is non-zero.

    >>> tt.any(tt.tensor([[0, 0], [0, 3]]), dim=1)
    tensor([False,  True])
    """

def arange(
    start: Value | None = None, end: Value | None = None, step: Value = 1, *, out: Out = None,
    dtype: DType | None = None, layout: DeviceLayout | None = None, device: Device | None = None,
    requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """The values from `start` up to, but without, `end`, `step` apart. `arange(n)` starts at 0.

    >>> tt.arange(1, 10, 3)
    tensor([1, 4, 7])
    """

def arccos(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Another name for `acos`.

    The inverse cosine of each element.

    >>> tt.acos(tt.tensor([1., -1.]))
    tensor([0.0000, 3.1416])
    """

def arccosh(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Another name for `acosh`.

    The inverse hyperbolic cosine of each element.

    >>> tt.acosh(tt.tensor([1., 2.]))
    tensor([0.0000, 1.3170])
    """

def arcsin(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Another name for `asin`.

    The inverse sine of each element.

    >>> tt.asin(tt.tensor([1., 2.]))
    tensor([1.5708,    nan])
    """

def arcsinh(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Another name for `asinh`.

    The inverse hyperbolic sine of each element.

    >>> tt.asinh(tt.tensor([0., 1.]))
    tensor([0.0000, 0.8814])
    """

def arctan(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Another name for `atan`.

    The inverse tangent of each element.

    >>> tt.atan(tt.tensor([1., tt.inf]))
    tensor([0.7854, 1.5708])
    """

def arctan2(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Another name for `atan2`.

    The angle of the point with x = `other` and y = `input`.

    >>> tt.atan2(tt.tensor([1., -1.]), tt.tensor(-1.))
    tensor([ 2.3562, -2.3562])
    """

def arctanh(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Another name for `atanh`.

    The inverse hyperbolic tangent of each element.

    >>> tt.atanh(tt.tensor([0.5, 1.]))
    tensor([0.5493,    inf])
    """

def are_deterministic_algorithms_enabled() -> builtins.bool:
    """The `mode` that `use_deterministic_algorithms` was last given.

    >>> tt.use_deterministic_algorithms(False)
    >>> tt.are_deterministic_algorithms_enabled()
    False
    """

def argmax(
    input: ArrayLike, dim: builtins.int | None = None, keepdim: Flag = False, *, axis: builtins.int | None = None,
    keepdims: Flag | None = None, out: Out = None,
) -> Tensor:
    """The position of the first largest element along `dim`, or in the flattened tensor.

    >>> tt.argmax(tt.tensor([1, 7, 7]))
    tensor(1)
    """

def argmin(
    input: ArrayLike, dim: builtins.int | None = None, keepdim: Flag = False, *, axis: builtins.int | None = None,
    keepdims: Flag | None = None, out: Out = None,
) -> Tensor:
    """The position of the first smallest element along `dim`, or in the flattened tensor.

    >>> tt.argmin(tt.tensor([[4, 3], [1, 1]]))
    tensor(2)
    """

def argsort(
    input: ArrayLike, dim: Int = -1, descending: Flag = False, *, stable: StrictBool | None = None,
    axis: Int | None = None, out: Out = None,
) -> Tensor:
    """The indices that `sort` gives.

    >>> tt.argsort(tt.tensor([30, 10, 20, 10]), stable=True)
    tensor([1, 3, 2, 0])
    """

def argwhere(input: ArrayLike) -> Tensor:
    """The coordinates of the non-zero elements, a row for each.

    >>> tt.argwhere(tt.tensor([[0, 7], [8, 0]]))
    tensor([[0, 1],
            [1, 0]])
    """

def as_strided(input: ArrayLike, size: Ints, stride: Ints, storage_offset: builtins.int | None = None) -> Tensor:
    """Any view that stays inside the storage. The offset counts from the storage's start.

    >>> tt.as_strided(tt.arange(4), (2, 3), (1, 1))
    tensor([[0, 1, 2],
            [1, 2, 3]])
    """

def as_strided_scatter(
    input: ArrayLike, src: ArrayLike, size: Ints, stride: Ints, storage_offset: builtins.int | None = None,
) -> Tensor:
    """A copy, with its whole storage, that has `src` in the place of an `as_strided` view.

    >>> tt.as_strided_scatter(tt.zeros(4), tt.ones(2), (2,), (3,))
    tensor([1., 0., 0., 1.])
    """

def as_tensor(data: Data, dtype: DType | None = None, device: Device | None = None) -> Tensor:
    """A tensor or ndarray of the right dtype without a copy; anything else as `tensor` copies it.

    >>> array = np.array([1, 2])
    >>> tt.as_tensor(array)[0] = 9
    >>> array
    array([9, 2])
    """

def asarray(
    obj: Data, *, dtype: DType | None = None, device: Device | None = None, copy: Truth | None = None,
    requires_grad: builtins.bool = False,
) -> Tensor:
    """`obj` as a tensor, on the same memory if that can be. `copy` demands a copy, or forbids one.

    As in PyTorch, a buffer of plain bytes is reread as `dtype`, by default the default dtype.

    >>> x = tt.ones(2)
    >>> tt.asarray(x).data_ptr() == x.data_ptr(), tt.asarray(x, copy=True).data_ptr() == x.data_ptr()
    (True, False)
    """

def asin(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The inverse sine of each element.

    >>> tt.asin(tt.tensor([1., 2.]))
    tensor([1.5708,    nan])
    """

def asinh(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The inverse hyperbolic sine of each element.

    >>> tt.asinh(tt.tensor([0., 1.]))
    tensor([0.0000, 0.8814])
    """

def atan(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The inverse tangent of each element.

    >>> tt.atan(tt.tensor([1., tt.inf]))
    tensor([0.7854, 1.5708])
    """

def atan2(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """The angle of the point with x = `other` and y = `input`.

    >>> tt.atan2(tt.tensor([1., -1.]), tt.tensor(-1.))
    tensor([ 2.3562, -2.3562])
    """

def atanh(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The inverse hyperbolic tangent of each element.

    >>> tt.atanh(tt.tensor([0.5, 1.]))
    tensor([0.5493,    inf])
    """

def atleast_1d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """Each tensor with at least one dim: the one result, or a tuple of several.

    >>> tt.atleast_1d(tt.tensor(5))
    tensor([5])
    """

def atleast_2d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """Each tensor with at least two dims; a vector becomes a row.

    >>> tt.atleast_2d(tt.tensor([1, 2]))
    tensor([[1, 2]])
    """

def atleast_3d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """Each tensor with at least three dims; a matrix gains a last one.

    >>> tt.atleast_3d(tt.ones(4)).shape
    tinytensor.Size([1, 4, 1])
    """

def avg_pool1d(
    input: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
    ceil_mode: builtins.bool = False, count_include_pad: builtins.bool = True,
    divisor_override: builtins.int | None = None,
) -> Tensor:
    """The mean of each window. With `count_include_pad`, padding counts as zeros.

    The input has shape ([batch,] channels, length).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 4)
    >>> tt.nn.functional.avg_pool1d(x, (2,)).flatten()
    tensor([3., 3.])
    """

def baddbmm(
    input: ArrayLike, batch1: ArrayLike, batch2: ArrayLike, *, beta: Value = 1, alpha: Value = 1, out: Out = None,
) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2)`. With `beta=0`, NaN in `input` does not spread.

    >>> tt.baddbmm(tt.ones(1), tt.ones(2, 1, 3), tt.ones(2, 3, 1), beta=10).flatten()
    tensor([13., 13.])
    """

def bartlett_window(
    window_length: Int, periodic: Flag = True, *, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """The Bartlett window. A `periodic` one is the symmetric window of one more point, without its last.

    >>> tt.bartlett_window(4)
    tensor([0.0000, 0.5000, 1.0000, 0.5000])
    """

def batch_norm(
    input: ArrayLike, weight: ArrayLike, bias: ArrayLike, running_mean: ArrayLike, running_var: ArrayLike,
    training: builtins.bool, momentum: builtins.float, eps: builtins.float, cudnn_enabled: builtins.bool,
) -> Tensor:
    """`nn.functional.batch_norm`, with the arguments in another order.

    >>> tt.batch_norm(tt.tensor([[1.], [3.]]), None, None, None, None, True, 0.1, 1e-9, False).flatten()
    tensor([-1.,  1.])
    """

def bernoulli(input: ArrayLike, p: Operand | None = None, *, generator: Rng | None = None, out: Out = None) -> Tensor:
    """Ones with the probabilities in `input`, or everywhere with the probability `p`, and otherwise zeros.

    >>> tt.bernoulli(tt.tensor([0., 1., 0.]))
    tensor([0., 1., 0.])
    """

def bilinear(input1: ArrayLike, input2: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None) -> Tensor:
    """`a @ w @ b + bias` for each pair of vectors along the last dim, and each matrix `w` of `weight`.

    >>> tt.nn.functional.bilinear(tt.tensor([1., 2.]), tt.tensor([3.]), tt.ones(1, 2, 1))
    tensor([9.])
    """

def bincount(input: ArrayLike, weights: ArrayLike | None = None, minlength: Int = 0) -> Tensor:
    """How often each of 0, 1, 2 and so on occurs in a 1-D integer tensor, or the sum of its `weights`.

    >>> tt.bincount(tt.tensor([0, 3, 3, 1]))
    tensor([1, 1, 0, 2])
    """

def bitwise_and(
    input: Operand | None = None, other: Operand | None = None, *, out: Out = None, self: Operand | None = None,
) -> Tensor:
    """The bits that both elements have.

    >>> tt.bitwise_and(tt.tensor([0b110, 0b101]), 0b011)
    tensor([2, 1])
    """

def bitwise_left_shift(
    input: Operand | None = None, other: Operand | None = None, *, out: Out = None, self: Operand | None = None,
) -> Tensor:
    """Each element shifted left by `other` bits.

    >>> tt.bitwise_left_shift(tt.tensor([1, 3]), 2)
    tensor([ 4, 12])
    """

def bitwise_not(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Each element with its bits inverted.

    >>> tt.bitwise_not(tt.tensor([0, 5]))
    tensor([-1, -6])
    """

def bitwise_or(
    input: Operand | None = None, other: Operand | None = None, *, out: Out = None, self: Operand | None = None,
) -> Tensor:
    """The bits that either element has.

    >>> tt.bitwise_or(tt.tensor([0b100, 0b001]), 0b011)
    tensor([7, 3])
    """

def bitwise_right_shift(
    input: Operand | None = None, other: Operand | None = None, *, out: Out = None, self: Operand | None = None,
) -> Tensor:
    """Each element shifted right by `other` bits, keeping its sign.

    >>> tt.bitwise_right_shift(tt.tensor([8, -8]), 2)
    tensor([ 2, -2])
    """

def bitwise_xor(
    input: Operand | None = None, other: Operand | None = None, *, out: Out = None, self: Operand | None = None,
) -> Tensor:
    """The bits that exactly one of the two elements has.

    >>> tt.bitwise_xor(tt.tensor([0b110, 0b011]), 0b011)
    tensor([5, 0])
    """

def blackman_window(
    window_length: Int, periodic: Flag = True, *, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """The Blackman window. A `periodic` one is the symmetric window of one more point, without its last.

    >>> tt.blackman_window(4)
    tensor([0.0000, 0.3400, 1.0000, 0.3400])
    """

def block_diag(*tensors: ArrayLike) -> Tensor:
    """A matrix with the given ones along its diagonal and zeros elsewhere. A vector counts as one row.

    >>> tt.block_diag(tt.tensor([[1, 2]]), tt.tensor([[3]]))
    tensor([[1, 2, 0],
            [0, 0, 3]])
    """

def bmm(input: ArrayLike, mat2: ArrayLike, *, out: Out = None) -> Tensor:
    """The products of two equally long batches of matrices.

    >>> tt.bmm(tt.ones(5, 2, 3), tt.ones(5, 3, 4)).shape
    tinytensor.Size([5, 2, 4])
    """

def broadcast_shapes(*shapes: Int | Ints) -> Size:
    """The shape to which all of the given ones broadcast.

    >>> tt.broadcast_shapes((2, 1), (3,))
    tinytensor.Size([2, 3])
    """

def broadcast_tensors(*tensors: ArrayLike) -> tuple[Tensor, ...]:
    """The tensors in their common shape: expanded views, or themselves where they have it already.

    >>> [x.shape for x in tt.broadcast_tensors(tt.ones(2, 1), tt.ones(3))]
    [tinytensor.Size([2, 3]), tinytensor.Size([2, 3])]
    """

def broadcast_to(input: ArrayLike, size: Ints) -> Tensor:
    """`expand` by its NumPy name.

    >>> tt.broadcast_to(tt.tensor([1, 2]), (2, 2))
    tensor([[1, 2],
            [1, 2]])
    """

def bucketize(
    input: Number | Tensor | None = None, boundaries: ArrayLike | None = None, *, out_int32: Flag = False,
    right: Flag = False, self: Number | Tensor | None = None, out: Out = None,
) -> Tensor:
    """The bucket of each of `input` among the sorted, 1-D `boundaries`: `searchsorted(boundaries, input)`.

    >>> tt.bucketize(tt.tensor([5, 10, 25]), tt.tensor([10, 20]))
    tensor([0, 0, 2])
    """

def can_cast(from_: DType, to: DType) -> builtins.bool:
    """Whether a result of dtype `from_` may be written to an `out=` of dtype `to`.

    >>> tt.can_cast(tt.float64, tt.float16), tt.can_cast(tt.float16, tt.int64)
    (True, False)
    """

def cartesian_prod(*tensors: ArrayLike) -> Tensor:
    """A row for each way to take one element of each vector. One vector is returned as it is.

    >>> tt.cartesian_prod(tt.tensor([1, 2]), tt.tensor([7]))
    tensor([[1, 7],
            [2, 7]])
    """

def cat(
    tensors: Sequence[ArrayLike], dim: Int = 0, *, out: Out = None, dtype: DType | None = None, axis: Int | None = None,
) -> Tensor:
    """Join tensors along an existing dim, into `out` or a new tensor: row-major, or channels-last if all items are.

    An item may also be an ndarray, or anything with a buffer or DLPack. The dtypes promote, unless
    `dtype` is given: then each item is cast to it during the one copy.

    >>> tt.cat([tt.tensor([1, 2]), tt.tensor([3.5])])
    tensor([1.0000, 2.0000, 3.5000])
    """

def cdist(
    x1: ArrayLike, x2: ArrayLike, p: builtins.float = 2.0, compute_mode: str = "use_mm_for_euclid_dist_if_necessary",
) -> Tensor:
    """The `p`-norm distance between each row of `x1` and each row of `x2`. Batch dims broadcast.

    For `p=2` and more than 25 rows it uses a matrix product, as `compute_mode` allows. That is faster, and keeps
    about four digits in float32.

    >>> tt.cdist(tt.tensor([[0., 0.]]), tt.tensor([[3., 4.], [0., 1.]]))
    tensor([[5., 1.]])
    """

def ceil(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Each element rounded up.

    >>> tt.ceil(tt.tensor([1.5, -1.5]))
    tensor([ 2., -1.])
    """

def celu(input: ArrayLike, alpha: builtins.float = 1.0, inplace: builtins.bool = False) -> Tensor:
    """x above zero, and `alpha * expm1(x / alpha)` below.

    >>> tt.nn.functional.celu(tt.tensor([-1., 2.]), 2)
    tensor([-0.7869,  2.0000])
    """

def celu_(input: ArrayLike, alpha: builtins.float = 1.0) -> Tensor:
    """`celu`, in place.

    x above zero, and `alpha * expm1(x / alpha)` below.

    >>> tt.nn.functional.celu(tt.tensor([-1., 2.]), 2)
    tensor([-0.7869,  2.0000])
    """

def channel_shuffle(input: ArrayLike, groups: builtins.int) -> Tensor:
    """Cut the channels along dim 1 into `groups`, and interleave those.

    >>> tt.nn.functional.channel_shuffle(tt.arange(4).view(1, 4, 1), 2).flatten()
    tensor([0, 2, 1, 3])
    """

def cholesky_inverse(input: ArrayLike, upper: Flag = False, *, out: Out = None) -> Tensor:
    """The inverse of a matrix, given its `linalg.cholesky` factor.

    >>> tt.cholesky_inverse(tt.tensor([[2.]]))
    tensor([[0.2500]])
    """

def cholesky_solve(input: ArrayLike, input2: ArrayLike, upper: Flag = False, *, out: Out = None) -> Tensor:
    """Solve for the right sides in `input`, given the `linalg.cholesky` factor of the matrix.

    >>> tt.cholesky_solve(tt.tensor([[8.]]), tt.tensor([[2.]]))
    tensor([[2.]])
    """

def chunk(input: ArrayLike, chunks: Int, dim: Int = 0, *, axis: Int | None = None) -> tuple[Tensor, ...]:
    """At most `chunks` views along `dim`, of one size but for the last.

    >>> tt.chunk(tt.arange(5), 2)
    (tensor([0, 1, 2]), tensor([3, 4]))
    """

def clamp(input: ArrayLike, min: Operand | None = None, max: Operand | None = None, *, out: Out = None) -> Tensor:
    """Each element brought into the range from `min` to `max`, which are numbers or tensors.

    >>> tt.clamp(tt.tensor([-5, 1, 9]), 0, 3)
    tensor([0, 1, 3])
    """

def clamp_max(input: ArrayLike, max: Operand, *, out: Out = None) -> Tensor:
    """Each element, or `max` if that is smaller.

    >>> tt.clamp_max(tt.tensor([-5, 1, 9]), 3)
    tensor([-5,  1,  3])
    """

def clamp_min(input: ArrayLike, min: Operand, *, out: Out = None) -> Tensor:
    """Each element, or `min` if that is larger.

    >>> tt.clamp_min(tt.tensor([-5, 1, 9]), 0)
    tensor([0, 1, 9])
    """

def clip(input: ArrayLike, min: Operand | None = None, max: Operand | None = None, *, out: Out = None) -> Tensor:
    """Another name for `clamp`.

    Each element brought into the range from `min` to `max`, which are numbers or tensors.

    >>> tt.clamp(tt.tensor([-5, 1, 9]), 0, 3)
    tensor([0, 1, 3])
    """

def clone(input: ArrayLike, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """A copy, by default with the same order of strides.

    >>> x = tt.zeros(2)
    >>> tt.clone(x)[0] = 9
    >>> x
    tensor([0., 0.])
    """

def collate(samples: Iterable[object], *, out: Any = None, convert: Callable[[Tensor], object] | None = None) -> Any:
    """Turn a sequence of samples into one batch of the same structure, with a tensor for each array or number.

    A sample is any nesting of dicts, tuples, named tuples, dataclasses and lists around tensors, arrays,
    numbers and strings. `out` is an earlier batch to overwrite, and `convert` is applied to each tensor.

    >>> tt.collate([{"x": np.array([1, 2]), "name": "a"}, {"x": np.array([3, 4]), "name": "b"}])
    {'x': tensor([[1, 2],
            [3, 4]]), 'name': ['a', 'b']}
    """

def column_stack(tensors: Sequence[object], *, out: Out = None) -> Tensor:
    """Join along dim 1, with vectors as columns.

    >>> tt.column_stack([tt.tensor([1, 2]), tt.tensor([3, 4])])
    tensor([[1, 3],
            [2, 4]])
    """

def combinations(input: ArrayLike, r: builtins.int = 2, with_replacement: Flag = False) -> Tensor:
    """A row for each way to take `r` elements of a vector, in their order.

    >>> tt.combinations(tt.tensor([1, 2, 3]))
    tensor([[1, 2],
            [1, 3],
            [2, 3]])
    """

def complex(real: ArrayLike, imag: ArrayLike, *, out: Out = None) -> Tensor:
    """Complex numbers from their real and imaginary parts.

    >>> tt.complex(tt.tensor([1., 2.]), tt.tensor([3., 4.]))
    tensor([1.+3.j, 2.+4.j])
    """

def concat(
    tensors: Sequence[ArrayLike], dim: Int = 0, *, out: Out = None, dtype: DType | None = None, axis: Int | None = None,
) -> Tensor:
    """Another name for `cat`.

    Join tensors along an existing dim, into `out` or a new tensor: row-major, or channels-last if all items are.

    An item may also be an ndarray, or anything with a buffer or DLPack. The dtypes promote, unless
    `dtype` is given: then each item is cast to it during the one copy.

    >>> tt.cat([tt.tensor([1, 2]), tt.tensor([3.5])])
    tensor([1.0000, 2.0000, 3.5000])
    """

def concatenate(
    tensors: Sequence[ArrayLike], dim: Int = 0, *, out: Out = None, dtype: DType | None = None, axis: Int | None = None,
) -> Tensor:
    """Another name for `cat`.

    Join tensors along an existing dim, into `out` or a new tensor: row-major, or channels-last if all items are.

    An item may also be an ndarray, or anything with a buffer or DLPack. The dtypes promote, unless
    `dtype` is given: then each item is cast to it during the one copy.

    >>> tt.cat([tt.tensor([1, 2]), tt.tensor([3.5])])
    tensor([1.0000, 2.0000, 3.5000])
    """

def conj(input: ArrayLike) -> Tensor:
    """A view of the complex conjugates; a real tensor itself. `conj_physical` gives a copy.

    >>> x = tt.tensor([1 + 2j])
    >>> x.conj().add_(5j), x
    (tensor([1.+3.j]), tensor([1.-3.j]))
    """

def conj_physical(input: ArrayLike, *, out: Out = None) -> Tensor:
    """`conj`, as a tensor of its own.

    >>> tt.conj_physical(tt.tensor([1 + 2j]))
    tensor([1.-2.j])
    """

def constant_pad_nd(input: ArrayLike, pad: Ints, value: Value = 0) -> Tensor:
    """`nn.functional.pad` with a constant.

    >>> tt.constant_pad_nd(tt.tensor([1, 2]), (1, 0), 9)
    tensor([9, 1, 2])
    """

def conv1d(
    input: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None, stride: Int | Ints = 1,
    padding: Int | Ints | str = 0, dilation: Int | Ints = 1, groups: builtins.int = 1,
) -> Tensor:
    """Slide each filter over an input of shape ([batch,] channels, length), and add up the products.

    `weight` has shape (outputs, channels / groups, length). `padding` may also be "valid", or with a stride of 1,
    "same".

    >>> x, weight = tt.tensor([1., 2., 4.]).view(1, 3), tt.tensor([-1., 1.]).view(1, 1, 2)
    >>> tt.conv1d(x, weight).flatten()
    tensor([1., 2.])
    """

def conv2d(
    input: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None, stride: Int | Ints = 1,
    padding: Int | Ints | str = 0, dilation: Int | Ints = 1, groups: builtins.int = 1,
) -> Tensor:
    """Slide each filter over an input of shape ([batch,] channels, height, width), and add up the products.

    `weight` has shape (outputs, channels / groups, height, width). `padding` may also be "valid", or with a
    stride of 1, "same".

    >>> x, weight = tt.tensor([1., 2., 4.]).view(1, 1, 3), tt.tensor([-1., 1.]).view(1, 1, 1, 2)
    >>> tt.conv2d(x, weight).flatten()
    tensor([1., 2.])
    """

def conv3d(
    input: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None, stride: Int | Ints = 1,
    padding: Int | Ints | str = 0, dilation: Int | Ints = 1, groups: builtins.int = 1,
) -> Tensor:
    """Slide each filter over an input of shape ([batch,] channels, depth, height, width), and add up the products.

    `weight` has shape (outputs, channels / groups, depth, height, width). `padding` may also be "valid", or with
    a stride of 1, "same".

    >>> x, weight = tt.tensor([1., 2., 4.]).view(1, 1, 1, 3), tt.tensor([-1., 1.]).view(1, 1, 1, 1, 2)
    >>> tt.conv3d(x, weight).flatten()
    tensor([1., 2.])
    """

def conv_transpose1d(
    input: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None, stride: Int | Ints = 1, padding: Int | Ints = 0,
    output_padding: Int | Ints = 0, groups: builtins.int = 1, dilation: Int | Ints = 1,
) -> Tensor:
    """Add a copy of the filters for each element of an input of shape ([batch,] channels, length).

    `weight` has shape (channels, outputs / groups, length). The copies are `stride` apart. `padding` is cut off
    both ends of the result, and `output_padding` put back at the far end.

    >>> x, weight = tt.tensor([1., 10.]).view(1, 2), tt.tensor([1., 2.]).view(1, 1, 2)
    >>> tt.conv_transpose1d(x, weight, stride=2).flatten()
    tensor([ 1.,  2., 10., 20.])
    """

def conv_transpose2d(
    input: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None, stride: Int | Ints = 1, padding: Int | Ints = 0,
    output_padding: Int | Ints = 0, groups: builtins.int = 1, dilation: Int | Ints = 1,
) -> Tensor:
    """Add a copy of the filters for each element of an input of shape ([batch,] channels, height, width).

    `weight` has shape (channels, outputs / groups, height, width). The copies are `stride` apart. `padding` is
    cut off both ends of the result, and `output_padding` put back at the far end.

    >>> x, weight = tt.tensor([1., 10.]).view(1, 1, 2), tt.tensor([1., 2.]).view(1, 1, 1, 2)
    >>> tt.conv_transpose2d(x, weight, stride=2).flatten()
    tensor([ 1.,  2., 10., 20.])
    """

def conv_transpose3d(
    input: ArrayLike, weight: ArrayLike, bias: ArrayLike | None = None, stride: Int | Ints = 1, padding: Int | Ints = 0,
    output_padding: Int | Ints = 0, groups: builtins.int = 1, dilation: Int | Ints = 1,
) -> Tensor:
    """Add a copy of the filters for each element of an input of shape ([batch,] channels, depth, height, width).

    `weight` has shape (channels, outputs / groups, depth, height, width). The copies are `stride` apart.
    `padding` is cut off both ends of the result, and `output_padding` put back at the far end.

    >>> x, weight = tt.tensor([1., 10.]).view(1, 1, 1, 2), tt.tensor([1., 2.]).view(1, 1, 1, 1, 2)
    >>> tt.conv_transpose3d(x, weight, stride=2).flatten()
    tensor([ 1.,  2., 10., 20.])
    """

def copysign(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """The magnitude of `input` with the sign of `other`.

    >>> tt.copysign(tt.tensor([1., -2.]), -0.0)
    tensor([-1., -2.])
    """

def corrcoef(input: ArrayLike) -> Tensor:
    """Pearson's correlation of each pair of rows.

    >>> tt.corrcoef(tt.tensor([[0., 2.], [4., 0.]]))
    tensor([[ 1., -1.],
            [-1.,  1.]])
    """

def cos(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The cosine of each element.

    >>> tt.cos(tt.tensor([0., tt.pi / 3]))
    tensor([1.0000, 0.5000])
    """

def cosh(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The hyperbolic cosine of each element.

    >>> tt.cosh(tt.tensor([0., 1.]))
    tensor([1.0000, 1.5431])
    """

def cosine_similarity(
    x1: ArrayLike, x2: ArrayLike, dim: Axes = 1, eps: builtins.float = 1e-08, *, axis: Axes = None,
) -> Tensor:
    """The cosine of the angle between the vectors along `dim`, of two tensors that broadcast.

    >>> tt.nn.functional.cosine_similarity(tt.tensor([[1., 0.]]), tt.tensor([[5., 0.], [0., 5.], [-5., 0.]]))
    tensor([ 1.,  0., -1.])
    """

def count_nonzero(input: ArrayLike, dim: Axes = None, *, axis: Axes = None) -> Tensor:
    """How many elements over `dim`, or in all, are non-zero.

    >>> tt.count_nonzero(tt.tensor([[0, 5], [2, 3]]), dim=1)
    tensor([1, 2])
    """

def cov(
    input: ArrayLike, *, correction: builtins.int = 1, fweights: ArrayLike | None = None,
    aweights: ArrayLike | None = None,
) -> Tensor:
    """The covariance of each pair of rows. A column has been seen `fweights` times, and matters by `aweights`.

    >>> tt.cov(tt.tensor([[0., 2.], [4., 0.]]))
    tensor([[ 2., -4.],
            [-4.,  8.]])
    """

def cross(
    input: ArrayLike, other: ArrayLike, dim: builtins.int | None = None, *, axis: builtins.int | None = None,
    out: Out = None,
) -> Tensor:
    """The cross product of the vectors along `dim`, by default the first dim of size 3. The others broadcast.

    >>> tt.cross(tt.tensor([1, 0, 0]), tt.tensor([0, 1, 0]), dim=0)
    tensor([0, 0, 1])
    """

def cummax(input: ArrayLike, dim: Int | None = None, *, axis: Int | None = None, out: Outs = None) -> ValuesAndIndices:
    """The `(values, indices)` of the running maximum along `dim`. NaN wins, and so does the latest of equals.

    >>> tuple(tt.cummax(tt.tensor([1, 3, 2, 5]), 0))
    (tensor([1, 3, 3, 5]), tensor([0, 1, 1, 3]))
    """

def cummin(input: ArrayLike, dim: Int | None = None, *, axis: Int | None = None, out: Outs = None) -> ValuesAndIndices:
    """The `(values, indices)` of the running minimum along `dim`. NaN wins, and so does the latest of equals.

    >>> tuple(tt.cummin(tt.tensor([4, 2, 3, 1]), 0))
    (tensor([4, 2, 2, 1]), tensor([0, 1, 1, 3]))
    """

def cumprod(
    input: ArrayLike, dim: Int | None = None, *, dtype: DType | None = None, out: Out = None, axis: Int | None = None,
) -> Tensor:
    """The running product along `dim`. The dtypes are as for `cumsum`.

    >>> tt.cumprod(tt.tensor([1, 2, 3, 4]), 0)
    tensor([ 1,  2,  6, 24])
    """

def cumsum(
    input: ArrayLike, dim: Int | None = None, *, dtype: DType | None = None, out: Out = None, axis: Int | None = None,
) -> Tensor:
    """The running sum along `dim`. Integers give int64 unless `dtype` is given; floats add up in float64.

    >>> tt.cumsum(tt.tensor([1, 2, 3, 4]), 0)
    tensor([ 1,  3,  6, 10])
    """

def cumulative_trapezoid(
    y: ArrayLike, x: ArrayLike | None = None, *, dx: Value | None = None, dim: Int = -1, axis: Int | None = None,
) -> Tensor:
    """`trapezoid` up to each sample after the first.

    >>> tt.cumulative_trapezoid(tt.tensor([0., 2., 2.]))
    tensor([1., 3.])
    """

def deg2rad(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Each angle in degrees, as radians.

    >>> tt.deg2rad(tt.tensor([90, 180]))
    tensor([1.5708, 3.1416])
    """

def det(input: ArrayLike) -> Tensor:
    """The determinant of each square matrix.

    >>> tt.det(tt.tensor([[2., 1.], [0., 3.]]))
    tensor(6.)
    """

def detach(input: ArrayLike) -> Tensor:
    """A view of the whole tensor. There is no autograd graph to leave.

    >>> x = tt.zeros(2)
    >>> tt.detach(x)[0] = 9
    >>> x
    tensor([9., 0.])
    """

def diag(input: ArrayLike, diagonal: Int = 0, *, out: Out = None) -> Tensor:
    """A matrix with a vector on a diagonal, or a copy of a matrix's diagonal.

    >>> tt.diag(tt.tensor([1, 2]))
    tensor([[1, 0],
            [0, 2]])
    >>> tt.diag(tt.tensor([[1, 2], [3, 4]]))
    tensor([1, 4])
    """

def diag_embed(input: ArrayLike, offset: Int = 0, dim1: Int = -2, dim2: Int = -1) -> Tensor:
    """Zeros with the last dim of `input` on a diagonal of two new dims.

    >>> tt.diag_embed(tt.ones(5, 3)).shape
    tinytensor.Size([5, 3, 3])
    """

def diagflat(input: ArrayLike, offset: Int = 0) -> Tensor:
    """A matrix with all the elements on one diagonal.

    >>> tt.diagflat(tt.tensor([[1], [2]]))
    tensor([[1, 0],
            [0, 2]])
    """

def diagonal(input: ArrayLike, offset: Int = 0, dim1: Int = 0, dim2: Int = 1) -> Tensor:
    """A view of the diagonal of `dim1` and `dim2`, as a last dim. A positive `offset` lies above the main one.

    >>> x = tt.arange(9).view(3, 3)
    >>> tt.diagonal(x), tt.diagonal(x, offset=1)
    (tensor([0, 4, 8]), tensor([1, 5]))
    """

def diagonal_scatter(input: ArrayLike, src: ArrayLike, offset: Int = 0, dim1: Int = 0, dim2: Int = 1) -> Tensor:
    """A copy with `src` in the place of a `diagonal`.

    >>> tt.diagonal_scatter(tt.zeros(2, 2), tt.tensor([1., 2.]))
    tensor([[1., 0.],
            [0., 2.]])
    """

def diff(
    input: ArrayLike, n: builtins.int = 1, dim: builtins.int = -1, prepend: ArrayLike | None = None,
    append: ArrayLike | None = None, *, out: Out = None, axis: builtins.int | None = None,
) -> Tensor:
    """The differences between neighbours along `dim`, taken `n` times, after joining on `prepend` and `append`.

    >>> tt.diff(tt.tensor([1, 4, 9, 16]))
    tensor([3, 5, 7])
    """

def digamma(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The derivative of `lgamma`.

    >>> tt.digamma(tt.tensor([1., 2.]))
    tensor([-0.5772,  0.4228])
    """

def dist(input: ArrayLike, other: ArrayLike, p: builtins.float = 2) -> Tensor:
    """The `p`-norm of all the differences.

    >>> tt.dist(tt.zeros(2), tt.tensor([3., 4.]))
    tensor(5.)
    """

def div(
    input: Operand, other: Operand, *, rounding_mode: Literal["trunc", "floor"] | None = None, out: Out = None,
) -> Tensor:
    """The quotient of each pair of elements: as a float, or rounded by "trunc" or "floor".

    >>> tt.div(tt.tensor([7, -7]), 2)
    tensor([ 3.5000, -3.5000])
    >>> tt.div(tt.tensor([7, -7]), 2, rounding_mode="trunc")
    tensor([ 3, -3])
    """

def divide(
    input: Operand, other: Operand, *, rounding_mode: Literal["trunc", "floor"] | None = None, out: Out = None,
) -> Tensor:
    """Another name for `div`.

    The quotient of each pair of elements: as a float, or rounded by "trunc" or "floor".

    >>> tt.div(tt.tensor([7, -7]), 2)
    tensor([ 3.5000, -3.5000])
    >>> tt.div(tt.tensor([7, -7]), 2, rounding_mode="trunc")
    tensor([ 3, -3])
    """

def dot(input: ArrayLike, tensor: ArrayLike, *, out: Out = None) -> Tensor:
    """The sum of the products of two vectors' elements. Neither is conjugated.

    >>> tt.dot(tt.tensor([1, 2]), tt.tensor([3, 4]))
    tensor(11)
    """

def dropout(input: ArrayLike, p: builtins.float, train: builtins.bool) -> Tensor:
    """`nn.functional.dropout`, with no defaults.

    >>> tt.dropout(tt.ones(2), 0.5, train=False)
    tensor([1., 1.])
    """

def dsplit(
    input: ArrayLike, indices_or_sections: Int | Ints | None = None, *, sections: Int | Ints | None = None,
    indices: Int | Ints | None = None,
) -> tuple[Tensor, ...]:
    """`tensor_split` along dim 2. A number of sections must divide the size.

    >>> tt.dsplit(tt.tensor([[[1, 2]]]), 2)
    (tensor([[[1]]]), tensor([[[2]]]))
    """

def dstack(tensors: Sequence[object], *, out: Out = None) -> Tensor:
    """Join along dim 2, with matrices as planes.

    >>> tt.dstack([tt.ones(4, 5), tt.ones(4, 5)]).shape
    tinytensor.Size([4, 5, 2])
    """

def einsum(*args: Any) -> Tensor:
    """Sum products of elements as an equation such as "bij,bjk->bik" says. One that only moves dims gives a view.

    The operands follow the equation, or come in one list. They may also alternate with lists of int subscripts.

    >>> tt.einsum("ij,j->i", tt.tensor([[1, 2], [3, 4]]), tt.tensor([1, 10]))
    tensor([21, 43])
    """

def empty(
    *sizes: Int | Ints, out: Out = None, dtype: DType | None = None, memory_format: MemoryFormat | None = None,
    size: Ints | None = None, layout: DeviceLayout | None = None, device: Device | None = None,
    requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """An uninitialised tensor of the given shape.

    >>> tt.empty(2, 3).shape
    tinytensor.Size([2, 3])
    """

def empty_cache() -> None:
    """Give every cached block back to the system.

    >>> tt.empty_cache()
    >>> tt.memory_stats()["cached_bytes"]
    0
    """

def empty_like(
    input: ArrayLike, *, dtype: DType | None = None, memory_format: MemoryFormat | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """An uninitialised tensor with the shape, dtype and stride order of `input`.

    >>> tt.empty_like(tt.zeros(2, 3).T).stride()
    (1, 3)
    """

def empty_strided(
    size: Ints, stride: Ints, *, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """An uninitialised tensor with exactly these sizes and strides.

    >>> tt.empty_strided((2, 3), (1, 2)).stride()
    (1, 2)
    """

def eq(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Whether each pair of elements is equal.

    >>> tt.eq(tt.tensor([1, 2, 3]), 2)
    tensor([False,  True, False])
    """

def equal(input: ArrayLike, other: ArrayLike) -> builtins.bool:
    """Whether two tensors have the same shape and the same values, in whatever dtypes.

    >>> tt.equal(tt.ones(2), tt.ones(2)), tt.equal(tt.ones(2), tt.ones(1, 2))
    (True, False)
    """

def erf(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The error function of each element.

    >>> tt.erf(tt.tensor([0., 1.]))
    tensor([0.0000, 0.8427])
    """

def erfc(input: ArrayLike, *, out: Out = None) -> Tensor:
    """1 - erf(x), accurate for large x.

    >>> tt.erfc(tt.tensor([0., 5.]))
    tensor([1.0000e+00, 1.5375e-12])
    """

def erfinv(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The inverse of `erf`.

    >>> tt.erfinv(tt.tensor([0.5, 1.]))
    tensor([0.4769,    inf])
    """

def exp(input: ArrayLike, *, out: Out = None) -> Tensor:
    """e to the power of each element.

    >>> tt.exp(tt.tensor([0., 1.]))
    tensor([1.0000, 2.7183])
    """

def exp2(input: ArrayLike, *, out: Out = None) -> Tensor:
    """2 to the power of each element.

    >>> tt.exp2(tt.tensor([3., -1.]))
    tensor([8.0000, 0.5000])
    """

def expm1(input: ArrayLike, *, out: Out = None) -> Tensor:
    """exp(x) - 1, accurate for small x.

    >>> tt.expm1(tt.tensor([1e-10]))
    tensor([1.0000e-10])
    """

def eye(
    n: Int, m: builtins.int | None = None, *, out: Out = None, dtype: DType | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """An `n` by `m` matrix with ones on its diagonal and zeros elsewhere. It is square without `m`.

    >>> tt.eye(2, 3)
    tensor([[1., 0., 0.],
            [0., 1., 0.]])
    """

def feed(data: Data, dtype: DType | None = None, *, out: Out = None) -> Tensor:
    """Copy `data` into a new tensor, or into `out`, and return that tensor.

    `data` is an ndarray of any layout, byte order or alignment, a tensor, a buffer, a DLPack producer, a
    number, nested sequences, or a list of arrays. The dtype is inferred as `tensor` infers it, and `out`
    is resized and cast to as it is by `cat`.

    >>> tt.feed(np.arange(3)[::-1], tt.float32)
    tensor([2., 1., 0.])
    """

def fill(input: ArrayLike, value: Value) -> Tensor:
    """A tensor like `input` that holds `value` throughout.

    >>> tt.fill(tt.zeros(2), 3)
    tensor([3., 3.])
    """

def fill_(self: Tensor, value: Value) -> Tensor:
    """Set every element to `value`, a number or a 0-d tensor.

    >>> x = tt.zeros(3)
    >>> _ = x[1:].fill_(7)
    >>> x
    tensor([0., 7., 7.])
    """

def fix(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Another name for `trunc`.

    Each element rounded towards zero.

    >>> tt.trunc(tt.tensor([1.5, -1.5]))
    tensor([ 1., -1.])
    """

def flatten(input: ArrayLike, start_dim: Int = 0, end_dim: Int = -1) -> Tensor:
    """Merge the dims from `start_dim` to `end_dim` into one, as `reshape` would.

    >>> tt.flatten(tt.zeros(2, 3, 4), start_dim=1).shape
    tinytensor.Size([2, 12])
    """

def flip(input: ArrayLike, *args: Int | Ints, dims: Ints | None = None) -> Tensor:
    """A copy with the given dims reversed. For a view, slice with a step of -1.

    >>> tt.flip(tt.tensor([[1, 2], [3, 4]]), (0, 1))
    tensor([[4, 3],
            [2, 1]])
    """

def fliplr(input: ArrayLike) -> Tensor:
    """A copy with dim 1 reversed.

    >>> tt.fliplr(tt.tensor([[1, 2], [3, 4]]))
    tensor([[2, 1],
            [4, 3]])
    """

def flipud(input: ArrayLike) -> Tensor:
    """A copy with dim 0 reversed.

    >>> tt.flipud(tt.tensor([[1, 2], [3, 4]]))
    tensor([[3, 4],
            [1, 2]])
    """

def float_power(
    input: Operand | None = None, exponent: Operand | None = None, *, out: Out = None, self: Operand | None = None,
) -> Tensor:
    """`pow` in float64, or in complex128.

    >>> tt.float_power(tt.tensor([2, 4]), -1)
    tensor([0.5000, 0.2500], dtype=tinytensor.float64)
    """

def floor(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Each element rounded down.

    >>> tt.floor(tt.tensor([1.5, -1.5]))
    tensor([ 1., -2.])
    """

def floor_divide(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """The quotient of each pair of elements, rounded down.

    >>> tt.floor_divide(tt.tensor([7, -7]), 2)
    tensor([ 3, -4])
    """

def fmax(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """The larger of each pair of elements; NaN only if both are.

    >>> tt.fmax(tt.tensor([1., tt.nan]), tt.tensor(0.))
    tensor([1., 0.])
    """

def fmin(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """The smaller of each pair of elements; NaN only if both are.

    >>> tt.fmin(tt.tensor([-1., tt.nan]), tt.tensor(0.))
    tensor([-1.,  0.])
    """

def fmod(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """The remainder with the sign of `input`, as C's fmod gives.

    >>> tt.fmod(tt.tensor([7, -7]), 3)
    tensor([ 1, -1])
    """

def frac(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The fractional part of each element, with its sign.

    >>> tt.frac(tt.tensor([1.25, -1.25]))
    tensor([ 0.2500, -0.2500])
    """

def frexp(input: ArrayLike, *, out: Outs = None) -> Frexp:
    """`(mantissa, exponent)` with `mantissa * 2**exponent == input`. A mantissa's magnitude is from 0.5 to 1.

    >>> tt.frexp(tt.tensor([3., 8.])).exponent
    tensor([2, 4], dtype=tinytensor.int32)
    """

def from_dlpack(
    ext_tensor: SupportsDLPack | CapsuleType, *, device: Device | None = None, copy: Truth | None = None,
) -> Tensor:
    """A tensor on the memory of a DLPack producer or capsule. `copy` demands a copy, or forbids one.

    With `device="cpu"` or `copy=True`, a producer on another device is asked for a copy on the CPU.
    As in NumPy, data from before DLPack 1.0 is read-only, since it cannot say whether it may be written.

    >>> array = np.array([1, 2])
    >>> tt.from_dlpack(array)[0] = 9
    >>> array
    array([9, 2])
    """

def from_numpy(ndarray: NDArray, /) -> Tensor:
    """A tensor on the memory of an ndarray. It is read-only if the array is.

    >>> array = np.array([1, 2])
    >>> tt.from_numpy(array)[0] = 9
    >>> array
    array([9, 2])
    """

def frombuffer(
    buffer: Buffer, *, dtype: DType, count: Int = -1, offset: Int = 0, requires_grad: builtins.bool = False,
) -> Tensor:
    """A 1-D tensor on the bytes of a buffer: `count` elements, from byte `offset` on.

    >>> tt.frombuffer(bytearray(b"abc"), dtype=tt.uint8, offset=1)
    tensor([98, 99], dtype=tinytensor.uint8)
    """

def full(
    size: Ints, fill_value: Value, *, out: Out = None, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """A tensor of shape `size`, full of `fill_value`, whose kind picks the dtype.

    >>> tt.full((2,), 7), tt.full((2,), 7.0)
    (tensor([7, 7]), tensor([7., 7.]))
    """

def full_like(
    input: ArrayLike, fill_value: Value, *, dtype: DType | None = None, memory_format: MemoryFormat | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """A tensor full of `fill_value`, with the shape, dtype and stride order of `input`.

    >>> tt.full_like(tt.zeros(2), 7)
    tensor([7., 7.])
    """

def gather(
    input: ArrayLike, dim: Int | None = None, index: ArrayLike | None = None, *, sparse_grad: builtins.bool = False,
    out: Out = None, axis: Int | None = None,
) -> Tensor:
    """For each element of `index`, the element of `input` at the same position but for `dim`, where it says.

    >>> tt.gather(tt.tensor([[1, 2, 3], [4, 5, 6]]), 1, tt.tensor([[2, 0], [1, 1]]))
    tensor([[3, 1],
            [5, 5]])
    """

def gcd(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """The greatest common divisor of each pair of integers.

    >>> tt.gcd(tt.tensor([12, 9]), tt.tensor(8))
    tensor([4, 1])
    """

def ge(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Whether each element is at least `other`.

    >>> tt.ge(tt.tensor([1, 2, 3]), 2)
    tensor([False,  True,  True])
    """

def ger(input: ArrayLike, vec2: ArrayLike, *, out: Out = None) -> Tensor:
    """Another name for `outer`.

    The matrix of the products of each element of one vector with each of another.

    >>> tt.outer(tt.tensor([1, 2]), tt.tensor([1, 2, 3]))
    tensor([[1, 2, 3],
            [2, 4, 6]])
    """

def get_default_device() -> Any:
    """The CPU, unless `with device("meta")` or `set_default_device` says otherwise on this thread.

    >>> tt.get_default_device()
    device(type='cpu')
    """

def get_default_dtype() -> dtype:
    """The dtype that Python floats and the factory functions get unless told otherwise.

    >>> tt.get_default_dtype()
    tinytensor.float32
    """

def get_device(input: ArrayLike) -> Any:
    """Always -1: the CPU has no index.

    >>> tt.ones(1).get_device()
    -1
    """

def get_float32_matmul_precision() -> str:
    """What `set_float32_matmul_precision` was last given.

    >>> tt.set_float32_matmul_precision("highest")
    >>> tt.get_float32_matmul_precision()
    'highest'
    """

def get_include() -> str:
    """The folder with `tinytensor_api.pxd`, for the `include_path` of your own Cython.

    >>> import os
    >>> os.listdir(tt.get_include())
    ['tinytensor_api.pxd']
    """

def get_num_interop_threads() -> builtins.int:
    """What `set_num_interop_threads` was last given.

    >>> tt.set_num_interop_threads(1)
    >>> tt.get_num_interop_threads()
    1
    """

def get_num_threads() -> builtins.int:
    """How many threads a large operation may use, the calling one included.

    >>> tt.get_num_threads() >= 1
    True
    """

def get_rng_state() -> Tensor:
    """The state of the default generator.

    >>> tt.get_rng_state().dtype
    tinytensor.uint8
    """

def gradient(
    input: ArrayLike, *, spacing: Value | Sequence[Value] | None = None, dim: Axes = None, edge_order: builtins.int = 1,
    axis: Axes = None,
) -> tuple[Tensor, ...]:
    """An estimate of the derivative along each dim, from central differences. At the ends its order is `edge_order`.

    `spacing` is the distance between samples, or for each dim that or the samples' coordinates.

    >>> tt.gradient(tt.tensor([0., 1., 4.]), edge_order=2)
    (tensor([0., 2., 4.]),)
    """

def greater(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Another name for `gt`.

    Whether each element is greater than `other`.

    >>> tt.gt(tt.tensor([1, 2, 3]), 2)
    tensor([False, False,  True])
    """

def greater_equal(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Another name for `ge`.

    Whether each element is at least `other`.

    >>> tt.ge(tt.tensor([1, 2, 3]), 2)
    tensor([False,  True,  True])
    """

def group_norm(
    input: ArrayLike, num_groups: Int, weight: ArrayLike | None = None, bias: ArrayLike | None = None,
    eps: Real = 1e-05, cudnn_enabled: builtins.bool = True,
) -> Tensor:
    """Bring each group of channels of each sample to mean 0 and variance 1, then scale and shift each channel.

    >>> tt.group_norm(tt.tensor([[1., 3., 10., 50.]]), 2)
    tensor([[-1.0000,  1.0000, -1.0000,  1.0000]])
    """

def gt(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Whether each element is greater than `other`.

    >>> tt.gt(tt.tensor([1, 2, 3]), 2)
    tensor([False, False,  True])
    """

def hamming_window(
    window_length: Int, periodic: Flag = True, alpha: builtins.float = 0.54, beta: builtins.float = 0.46, *,
    dtype: DType | None = None, layout: DeviceLayout | None = None, device: Device | None = None,
    requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """The Hamming window, `alpha - beta * cos(angle)`. `periodic` is as for `hann_window`.

    >>> tt.hamming_window(3, periodic=False)
    tensor([0.0800, 1.0000, 0.0800])
    """

def hann_window(
    window_length: Int, periodic: Flag = True, *, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """The Hann window. A `periodic` one is the symmetric window of one more point, without its last.

    >>> tt.hann_window(4)
    tensor([0.0000, 0.5000, 1.0000, 0.5000])
    """

def hardshrink(input: ArrayLike, lambd: builtins.float = 0.5, *, out: Out = None) -> Tensor:
    """0 in place of each element whose magnitude is at most `lambd`.

    >>> tt.nn.functional.hardshrink(tt.tensor([0.25, 2.]))
    tensor([0., 2.])
    """

def heaviside(
    input: Operand, other: Operand | None = None, *, out: Out = None, values: Operand | None = None,
) -> Tensor:
    """0 below zero, 1 above, and `other` at zero.

    >>> tt.heaviside(tt.tensor([-2., 0., 2.]), tt.tensor(0.5))
    tensor([0.0000, 0.5000, 1.0000])
    """

def histc(input: ArrayLike, bins: Int = 100, min: Value = 0, max: Value = 0, *, out: Out = None) -> Tensor:
    """Counts in `bins` equal bins from `min` to `max`, or over the range of the data if those are equal.

    >>> tt.histc(tt.tensor([0., 1., 2., 4., 9.]), bins=2, min=0, max=4)
    tensor([2., 2.])
    """

def histogram(
    input: ArrayLike, bins: builtins.int | Tensor = 100, *, range: Sequence[builtins.float] | None = None,
    weight: ArrayLike | None = None, density: Flag = False, out: Outs = None,
) -> Histogram:
    """`(hist, bin_edges)` for a number of equal bins, or for given edges. The last bin includes its right edge.

    >>> tt.histogram(tt.tensor([0., 1., 4.]), 2).hist
    tensor([2., 1.])
    """

def histogramdd(
    input: ArrayLike, bins: builtins.int | Sequence[builtins.int] | Sequence[Tensor],
    range: Sequence[builtins.float] | None = None, weight: ArrayLike | None = None, density: Flag = False,
) -> Histogramdd:
    """`histogram` of the points along the last dim. `range` has two numbers for each of their coordinates.

    >>> tt.histogramdd(tt.tensor([[0., 0.], [1., 1.]]), 2).hist
    tensor([[1., 0.],
            [0., 1.]])
    """

def hsplit(
    input: ArrayLike, indices_or_sections: Int | Ints | None = None, *, sections: Int | Ints | None = None,
    indices: Int | Ints | None = None,
) -> tuple[Tensor, ...]:
    """`tensor_split` along dim 1, or a vector's only dim. A number of sections must divide the size.

    >>> tt.hsplit(tt.tensor([[1, 2, 3, 4]]), 2)
    (tensor([[1, 2]]), tensor([[3, 4]]))
    """

def hstack(tensors: Sequence[object], *, out: Out = None) -> Tensor:
    """Join along dim 1, or vectors along their only dim.

    >>> tt.hstack([tt.tensor([1, 2]), tt.tensor([3])])
    tensor([1, 2, 3])
    """

def hypot(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """The square root of the sum of both squares.

    >>> tt.hypot(tt.tensor([3., 0.]), tt.tensor(4.))
    tensor([5., 4.])
    """

def i0(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The modified Bessel function of the first kind and order 0.

    >>> tt.i0(tt.tensor([0., 1.]))
    tensor([1.0000, 1.2661])
    """

def igamma(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """The regularised lower incomplete gamma function. It needs SciPy.

    >>> tt.special.gammainc(tt.tensor(2.), tt.tensor(1.))
    tensor(0.2642)
    """

def igammac(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """1 - igamma(input, other). It needs SciPy.

    >>> tt.special.gammaincc(tt.tensor(2.), tt.tensor(1.))
    tensor(0.7358)
    """

def imag(input: ArrayLike) -> Tensor:
    """A view of the imaginary parts.

    >>> tt.imag(tt.tensor([1 + 2j, 3 + 4j]))
    tensor([2., 4.])
    """

def index_add(
    input: ArrayLike, dim: Int | None = None, index: ArrayLike | None = None, source: ArrayLike | None = None, *,
    alpha: Value = 1, out: Out = None, axis: Int | None = None,
) -> Tensor:
    """Add `alpha` times the slices of `source` to the slices along `dim` that `index` names.

    >>> tt.index_add(tt.zeros(3), 0, tt.tensor([2, 0, 2]), tt.tensor([1., 2., 3.]))
    tensor([2., 0., 4.])
    """

def index_copy(
    input: ArrayLike, dim: Int | None = None, index: ArrayLike | None = None, source: ArrayLike | None = None, *,
    out: Out = None, axis: Int | None = None,
) -> Tensor:
    """Overwrite the slices along `dim` that `index` names with those of `source`.

    >>> tt.index_copy(tt.zeros(3), 0, tt.tensor([2, 0]), tt.tensor([1., 2.]))
    tensor([2., 0., 1.])
    """

def index_fill(
    input: ArrayLike, dim: Int | None = None, index: ArrayLike | None = None, value: Value | None = None, *,
    axis: Int | None = None,
) -> Tensor:
    """`index_fill_` on a copy.

    >>> tt.index_fill(tt.zeros(2, 3), 1, tt.tensor([0, 2]), 7)
    tensor([[7., 0., 7.],
            [7., 0., 7.]])
    """

def index_put(
    input: ArrayLike, indices: Sequence[Tensor], values: ArrayLike, accumulate: builtins.bool = False,
) -> Tensor:
    """`index_put_` on a copy.

    >>> tt.index_put(tt.zeros(2, 2), (tt.tensor([0, 1]), tt.tensor([1, 0])), tt.tensor([7., 8.]))
    tensor([[0., 7.],
            [8., 0.]])
    """

def index_put_(
    input: ArrayLike, indices: Sequence[Tensor], values: ArrayLike, accumulate: builtins.bool = False,
) -> Tensor:
    """`input[indices] = values` for a tuple of index tensors; or, with `accumulate`, add at every occurrence.

    >>> x = tt.zeros(3)
    >>> x.index_put_((tt.tensor([2, 2]),), tt.tensor([1., 2.]), accumulate=True)
    tensor([0., 0., 3.])
    """

def index_reduce(
    input: ArrayLike, dim: Int | None = None, index: ArrayLike | None = None, source: ArrayLike | None = None,
    reduce: str | None = None, *, include_self: builtins.bool = True, axis: Int | None = None, out: Out = None,
) -> Tensor:
    """`index_add`, but by "prod", "mean", "amax" or "amin". Without `include_self`, the old value does not count.

    >>> tt.index_reduce(tt.ones(2), 0, tt.tensor([0, 0]), tt.tensor([3., 4.]), "prod")
    tensor([12.,  1.])
    """

def index_select(
    input: ArrayLike, dim: Int | None = None, index: ArrayLike | None = None, *, out: Out = None,
    axis: Int | None = None,
) -> Tensor:
    """A copy of the slices along `dim` that a 1-D `index` names.

    >>> tt.index_select(tt.tensor([10, 20, 30]), 0, tt.tensor([2, 0, 2]))
    tensor([30, 10, 30])
    """

def initial_seed() -> builtins.int:
    """The seed that the default generator began with.

    >>> _ = tt.manual_seed(7)
    >>> tt.initial_seed()
    7
    """

def inner(input: ArrayLike, other: ArrayLike, *, out: Out = None) -> Tensor:
    """The dot product of each vector along the last dim of one tensor with each of the other.

    >>> tt.inner(tt.tensor([[1, 2], [3, 4]]), tt.tensor([1, 10]))
    tensor([21, 43])
    """

def instance_norm(
    input: ArrayLike, weight: ArrayLike, bias: ArrayLike, running_mean: ArrayLike, running_var: ArrayLike,
    use_input_stats: builtins.bool, momentum: builtins.float, eps: builtins.float, cudnn_enabled: builtins.bool,
) -> Tensor:
    """`nn.functional.instance_norm`, with the arguments in another order.

    >>> tt.instance_norm(tt.tensor([[[1., 3.]]]), None, None, None, None, True, 0.1, 1e-9, False)
    tensor([[[-1.,  1.]]])
    """

def inverse(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The inverse of each square matrix. A singular one raises `linalg.LinAlgError`.

    >>> tt.inverse(tt.tensor([[1., 2.], [0., 1.]]))
    tensor([[ 1., -2.],
            [ 0.,  1.]])
    """

def is_autocast_enabled(device_type: str = "cpu") -> builtins.bool:
    """Always False: operations keep their operands' precision.

    >>> tt.is_autocast_enabled()
    False
    """

def is_complex(input: ArrayLike) -> builtins.bool:
    """Whether the dtype is a complex one.

    >>> tt.is_complex(tt.tensor([1j])), tt.is_complex(tt.tensor([1.]))
    (True, False)
    """

def is_conj(input: ArrayLike) -> builtins.bool:
    """Whether it is a view that conjugates its source.

    >>> tt.tensor([1j]).conj().is_conj()
    True
    """

def is_deterministic_algorithms_warn_only_enabled() -> builtins.bool:
    """The `warn_only` that `use_deterministic_algorithms` was last given.

    >>> tt.use_deterministic_algorithms(False, warn_only=False)
    >>> tt.is_deterministic_algorithms_warn_only_enabled()
    False
    """

def is_floating_point(input: ArrayLike) -> builtins.bool:
    """Whether the dtype is a real floating-point one.

    >>> tt.is_floating_point(tt.tensor([1.])), tt.is_floating_point(tt.tensor([1j]))
    (True, False)
    """

def is_grad_enabled() -> builtins.bool:
    """True, unless `no_grad` or its like says otherwise on this thread. No tensor tracks gradients either way.

    >>> tt.is_grad_enabled()
    True
    """

def is_inference(input: ArrayLike) -> Any:
    """Always True: no tensor tracks gradients.

    >>> tt.ones(1).is_inference()
    True
    """

def is_inference_mode_enabled() -> builtins.bool:
    """Whether this thread is inside `inference_mode`.

    >>> tt.is_inference_mode_enabled()
    False
    """

def is_neg(input: ArrayLike) -> builtins.bool:
    """Whether it is a view that negates its source, as the imaginary parts of a conjugate do.

    >>> tt.tensor([1j]).conj().imag.is_neg()
    True
    """

def is_nonzero(input: ArrayLike) -> builtins.bool:
    """`bool` of a tensor of one element.

    >>> tt.is_nonzero(tt.tensor([0.5]))
    True
    """

def is_same_size(input: ArrayLike, other: ArrayLike) -> builtins.bool:
    """Whether the shapes are equal.

    >>> tt.ones(2).is_same_size(tt.ones(1, 2))
    False
    """

def is_signed(input: ArrayLike) -> builtins.bool:
    """Whether the dtype has negative numbers.

    >>> tt.ones(1).is_signed(), tt.ones(1).byte().is_signed()
    (True, False)
    """

def is_storage(obj: object, /) -> builtins.bool:
    """Whether `obj` is a storage.

    >>> tt.is_storage(tt.ones(1).untyped_storage())
    True
    """

def is_tensor(obj: object, /) -> TypeIs[Tensor]:
    """Whether `obj` is a tinytensor Tensor.

    >>> tt.is_tensor(tt.ones(2)), tt.is_tensor(np.ones(2))
    (True, False)
    """

def isclose(
    input: ArrayLike, other: ArrayLike, rtol: builtins.float = 1e-05, atol: builtins.float = 1e-08,
    equal_nan: builtins.bool = False,
) -> Tensor:
    """Whether `abs(input - other) <= atol + rtol * abs(other)`, for each pair of elements.

    >>> tt.isclose(tt.tensor([1., 1., tt.nan]), tt.tensor([1.000001, 1.1, tt.nan]))
    tensor([ True, False, False])
    """

def isfinite(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Whether each element is neither infinite nor NaN.

    >>> tt.isfinite(tt.tensor([1., tt.nan, tt.inf]))
    tensor([ True, False, False])
    """

def isin(
    elements: Number | Tensor | None = None, test_elements: Number | Tensor | None = None, *,
    assume_unique: Flag = False, invert: Flag = False, element: Number | Tensor | None = None,
    test_element: Number | Tensor | None = None, out: Out = None,
) -> Tensor:
    """Whether each of `elements` is among `test_elements`. One of the two may be a number. NaN equals nothing.

    >>> tt.isin(tt.tensor([1, 2, 3]), tt.tensor([3, 1]))
    tensor([ True, False,  True])
    """

def isinf(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Whether each element is infinite.

    >>> tt.isinf(tt.tensor([tt.nan, -tt.inf]))
    tensor([False,  True])
    """

def isnan(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Whether each element is NaN.

    >>> tt.isnan(tt.tensor([tt.nan, tt.inf]))
    tensor([ True, False])
    """

def isneginf(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Whether each element is negative infinity.

    >>> tt.isneginf(tt.tensor([tt.inf, -tt.inf]))
    tensor([False,  True])
    """

def isposinf(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Whether each element is positive infinity.

    >>> tt.isposinf(tt.tensor([tt.inf, -tt.inf]))
    tensor([ True, False])
    """

def isreal(input: ArrayLike) -> Tensor:
    """Whether each element's imaginary part is 0.

    >>> tt.isreal(tt.tensor([1, 1j]))
    tensor([ True, False])
    """

def istft(
    input: ArrayLike, n_fft: builtins.int, hop_length: builtins.int | None = None,
    win_length: builtins.int | None = None, window: ArrayLike | None = None, center: builtins.bool = True,
    normalized: builtins.bool = False, onesided: builtins.bool | None = None, length: builtins.int | None = None,
    return_complex: builtins.bool = False,
) -> Tensor:
    """The signal whose `stft`, with the same arguments, is nearest to the input. It is cut or padded to `length`.

    >>> tt.istft(tt.tensor([[2, 0j], [0, 2]]), 2, 2, window=tt.ones(2), center=False, onesided=True)
    tensor([ 1.,  1.,  1., -1.])
    """

def kaiser_window(
    window_length: Int, periodic: Flag = True, beta: builtins.float = 12.0, *, dtype: DType | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """The Kaiser window, which a larger `beta` narrows. `periodic` is as for `hann_window`.

    >>> tt.kaiser_window(3, False, 2)
    tensor([0.4387, 1.0000, 0.4387])
    """

def kron(input: ArrayLike, other: ArrayLike, *, out: Out = None) -> Tensor:
    """The Kronecker product: a copy of `other` for each element of `input`, and scaled by that.

    >>> tt.kron(tt.tensor([1, 10]), tt.tensor([1, 2]))
    tensor([ 1,  2, 10, 20])
    """

def kthvalue(
    input: ArrayLike, k: Int, dim: Int = -1, keepdim: Flag = False, *, axis: Int | None = None,
    keepdims: Flag | None = None, out: Outs = None,
) -> ValuesAndIndices:
    """The `(values, indices)` of the `k`-th smallest element along `dim`, counting from 1.

    >>> tuple(tt.kthvalue(tt.tensor([30, 10, 20]), 2))
    (tensor(20), tensor(2))
    """

def layer_norm(
    input: ArrayLike, normalized_shape: Ints, weight: ArrayLike | None = None, bias: ArrayLike | None = None,
    eps: Real = 1e-05, cudnn_enable: builtins.bool = True,
) -> Tensor:
    """Bring the last dims to mean 0 and variance 1, then scale by `weight` and shift by `bias`.

    >>> tt.layer_norm(tt.tensor([[10., 20., 30.]]), (3,))
    tensor([[-1.2247,  0.0000,  1.2247]])
    """

def lcm(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """The least common multiple of each pair of integers.

    >>> tt.lcm(tt.tensor([12, 9]), tt.tensor(8))
    tensor([24, 72])
    """

def ldexp(input: ArrayLike, other: ArrayLike, *, out: Out = None) -> Tensor:
    """`input * 2**other`.

    >>> tt.ldexp(tt.tensor([1., 3.]), tt.tensor([4, -1]))
    tensor([16.0000,  1.5000])
    """

def le(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Whether each element is at most `other`.

    >>> tt.le(tt.tensor([1, 2, 3]), 2)
    tensor([ True,  True, False])
    """

def lerp(input: ArrayLike, end: ArrayLike, weight: Operand, *, out: Out = None) -> Tensor:
    """`input + weight * (end - input)`.

    >>> tt.lerp(tt.tensor([0., 10.]), tt.tensor([4., 30.]), 0.25)
    tensor([ 1., 15.])
    """

def less(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Another name for `lt`.

    Whether each element is less than `other`.

    >>> tt.lt(tt.tensor([1, 2, 3]), 2)
    tensor([ True, False, False])
    """

def less_equal(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Another name for `le`.

    Whether each element is at most `other`.

    >>> tt.le(tt.tensor([1, 2, 3]), 2)
    tensor([ True,  True, False])
    """

def lgamma(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The logarithm of the magnitude of the gamma function.

    >>> tt.lgamma(tt.tensor([1., 4.]))
    tensor([0.0000, 1.7918])
    """

def linspace(
    start: Value, end: Value, steps: Int, *, out: Out = None, dtype: DType | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """`steps` evenly spaced values from `start` to `end`, both included.

    >>> tt.linspace(0, 1, 3)
    tensor([0.0000, 0.5000, 1.0000])
    """

def log(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The natural logarithm of each element.

    >>> tt.log(tt.tensor([1., 0.]))
    tensor([0., -inf])
    """

def log10(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The logarithm to base 10 of each element.

    >>> tt.log10(tt.tensor([1., 100.]))
    tensor([0., 2.])
    """

def log1p(input: ArrayLike, *, out: Out = None) -> Tensor:
    """log(1 + x), accurate for small x.

    >>> tt.log1p(tt.tensor([1e-10]))
    tensor([1.0000e-10])
    """

def log2(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The logarithm to base 2 of each element.

    >>> tt.log2(tt.tensor([8., 0.5]))
    tensor([ 3., -1.])
    """

def log_softmax(
    input: ArrayLike, dim: Int | None = None, dtype: DType | None = None, *, axis: Int | None = None, out: Out = None,
) -> Tensor:
    """The logarithm of `softmax`, computed without its rounding.

    >>> tt.log_softmax(tt.tensor([1000., 1000.]), dim=0)
    tensor([-0.6931, -0.6931])
    """

def logaddexp(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """log(exp(input) + exp(other)), without overflow.

    >>> tt.logaddexp(tt.tensor([1000.]), tt.tensor(1000.))
    tensor([1000.6932])
    """

def logaddexp2(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """log2(2**input + 2**other), without overflow.

    >>> tt.logaddexp2(tt.tensor([1000.]), tt.tensor(1000.))
    tensor([1001.])
    """

def logcumsumexp(input: ArrayLike, dim: Int | None = None, *, axis: Int | None = None, out: Out = None) -> Tensor:
    """`input.exp().cumsum(dim).log()`, without overflow.

    >>> tt.logcumsumexp(tt.tensor([1000., 1000.]), 0)
    tensor([1000.0000, 1000.6932])
    """

def logdet(input: ArrayLike) -> Tensor:
    """The logarithm of each determinant, without overflow.

    >>> tt.logdet(tt.eye(200) * 10)
    tensor(460.5170)
    """

def logical_and(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Whether both elements are non-zero.

    >>> tt.logical_and(tt.tensor([0, 2, 2]), tt.tensor([1, 1, 0]))
    tensor([False,  True, False])
    """

def logical_not(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Whether each element is zero.

    >>> tt.logical_not(tt.tensor([0, 5]))
    tensor([ True, False])
    """

def logical_or(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Whether either element is non-zero.

    >>> tt.logical_or(tt.tensor([0, 0, 2]), tt.tensor([0, 1, 0]))
    tensor([False,  True,  True])
    """

def logical_xor(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Whether exactly one of the two elements is non-zero.

    >>> tt.logical_xor(tt.tensor([0, 2, 2]), tt.tensor([1, 1, 0]))
    tensor([ True, False,  True])
    """

def logit(input: ArrayLike, eps: builtins.float | None = None, *, out: Out = None) -> Tensor:
    """The inverse of `sigmoid`. With `eps`, each element is first kept that far from 0 and 1.

    >>> tt.logit(tt.tensor([0.5, 0.75]))
    tensor([0.0000, 1.0986])
    """

def logspace(
    start: Value, end: Value, steps: Int, base: builtins.float = 10.0, *, out: Out = None, dtype: DType | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """`base` to the power of `steps` evenly spaced values from `start` to `end`, both included.

    >>> tt.logspace(0, 3, 4, base=2)
    tensor([1., 2., 4., 8.])
    """

def logsumexp(
    input: ArrayLike, dim: Axes = None, keepdim: Flag = False, *, out: Out = None, axis: Axes = None,
    keepdims: Flag | None = None,
) -> Tensor:
    """`log(sum(exp(input)))` over `dim`, without overflow.

    >>> tt.logsumexp(tt.tensor([1000., 1000.]), dim=0)
    tensor(1000.6932)
    """

def lt(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Whether each element is less than `other`.

    >>> tt.lt(tt.tensor([1, 2, 3]), 2)
    tensor([ True, False, False])
    """

def lu_unpack(
    LU_data: ArrayLike, LU_pivots: ArrayLike, unpack_data: Flag = True, unpack_pivots: Flag = True, *, out: Outs = None,
) -> LuUnpack:
    """`(P, L, U)` from the results of `linalg.lu_factor`. What is not unpacked is empty.

    >>> tt.lu_unpack(tt.tensor([[2., 4.], [0.5, -1.]]), tt.tensor([2, 2], dtype=tt.int32)).L
    tensor([[1.0000, 0.0000],
            [0.5000, 1.0000]])
    """

def manual_seed(seed: SupportsIndex) -> Rng:
    """Seed the generator that is used without `generator=`, and return it.

    >>> first = tt.rand(3, generator=tt.manual_seed(7))
    >>> _ = tt.manual_seed(7)
    >>> tt.rand(3).equal(first)
    True
    """

def masked_fill(input: ArrayLike, mask: ArrayLike, value: Value) -> Tensor:
    """A copy with `value` wherever `mask` holds. The two broadcast.

    >>> tt.masked_fill(tt.tensor([1, 2, 3]), tt.tensor([True, False, True]), 0)
    tensor([0, 2, 0])
    """

def masked_scatter(input: ArrayLike, mask: ArrayLike, source: ArrayLike) -> Tensor:
    """`masked_scatter_` on a copy, which is broadcast against the mask.

    >>> tt.masked_scatter(tt.zeros(3), tt.tensor([True, False, True]), tt.tensor([7., 8., 9.]))
    tensor([7., 0., 8.])
    """

def masked_select(input: ArrayLike, mask: ArrayLike, *, out: Out = None) -> Tensor:
    """The elements under a mask, in one dim. The two broadcast.

    >>> x = tt.tensor([[1, -2], [-3, 4]])
    >>> tt.masked_select(x, x > 0)
    tensor([1, 4])
    """

def matmul(input: ArrayLike, other: ArrayLike, *, out: Out = None) -> Tensor:
    """The matrix product over the last two dims; the others broadcast.

    A 1-D `input` acts as a row and a 1-D `other` as a column, and that dim is left out of the result.

    >>> tt.matmul(tt.tensor([[1, 2], [3, 4]]), tt.tensor([1, 10]))
    tensor([21, 43])
    >>> tt.matmul(tt.ones(5, 2, 3), tt.ones(3, 4)).shape
    tinytensor.Size([5, 2, 4])
    """

def matrix_exp(input: ArrayLike) -> Tensor:
    """The exponential of each square matrix. It needs SciPy.

    >>> tt.linalg.matrix_exp(tt.tensor([[0., 2.], [0., 0.]]))
    tensor([[1., 2.],
            [0., 1.]])
    """

def matrix_power(input: ArrayLike, n: builtins.int, *, out: Out = None) -> Tensor:
    """Each square matrix multiplied by itself `n` times, or its inverse for a negative `n`.

    >>> tt.linalg.matrix_power(tt.tensor([[2.]]), 3)
    tensor([[8.]])
    """

@overload
def max(input: Tensor, dim: None = None, *, other: Tensor | None = None, out: Out = None, axis: None = None) -> Tensor:
    """The largest element; with `dim`, the `(values, indices)` along it; with a second tensor, `maximum`.

    >>> x = tt.tensor([[1, 5], [7, 2]])
    >>> tt.max(x)
    tensor(7)
    >>> tuple(tt.max(x, dim=1))
    (tensor([5, 7]), tensor([1, 0]))
    """

@overload
def max(input: Tensor, dim: Tensor, /, *, out: Out = None) -> Tensor:
    """The largest element; with `dim`, the `(values, indices)` along it; with a second tensor, `maximum`.

    >>> x = tt.tensor([[1, 5], [7, 2]])
    >>> tt.max(x)
    tensor(7)
    >>> tuple(tt.max(x, dim=1))
    (tensor([5, 7]), tensor([1, 0]))
    """

@overload
def max(
    input: Tensor, dim: builtins.int, keepdim: builtins.bool = False, *, out: Outs = None, keepdims: Any = None,
) -> ValuesAndIndices:
    """The largest element; with `dim`, the `(values, indices)` along it; with a second tensor, `maximum`.

    >>> x = tt.tensor([[1, 5], [7, 2]])
    >>> tt.max(x)
    tensor(7)
    >>> tuple(tt.max(x, dim=1))
    (tensor([5, 7]), tensor([1, 0]))
    """

@overload
def max(
    input: Tensor, *, axis: builtins.int, keepdim: builtins.bool = False, out: Outs = None, keepdims: Any = None,
) -> ValuesAndIndices:
    """The largest element; with `dim`, the `(values, indices)` along it; with a second tensor, `maximum`.

    >>> x = tt.tensor([[1, 5], [7, 2]])
    >>> tt.max(x)
    tensor(7)
    >>> tuple(tt.max(x, dim=1))
    (tensor([5, 7]), tensor([1, 0]))
    """

def max_pool1d(
    input: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
    dilation: Int | Ints = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False,
) -> Any:
    """The largest element of each window; with `return_indices`, also its position.

    The input has shape ([batch,] channels, length).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 4)
    >>> tt.nn.functional.max_pool1d(x, (2,)).flatten()
    tensor([5., 4.])
    """

def max_pool1d_with_indices(
    input: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
    dilation: Int | Ints = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False,
) -> Any:
    """The largest element of each window, and its position in the channel.

    The input has shape ([batch,] channels, length).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 4)
    >>> tt.nn.functional.max_pool1d_with_indices(x, (2,))[1].flatten()
    tensor([1, 3])
    """

def max_pool2d(
    input: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
    dilation: Int | Ints = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False,
) -> Any:
    """The largest element of each window; with `return_indices`, also its position.

    The input has shape ([batch,] channels, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 4)
    >>> tt.nn.functional.max_pool2d(x, (1, 2,)).flatten()
    tensor([5., 4.])
    """

def max_pool3d(
    input: ArrayLike, kernel_size: Int | Ints, stride: Int | Ints | None = None, padding: Int | Ints = 0,
    dilation: Int | Ints = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False,
) -> Any:
    """The largest element of each window; with `return_indices`, also its position.

    The input has shape ([batch,] channels, depth, height, width).

    >>> x = tt.tensor([1., 5., 2., 4.]).view(1, 1, 1, 4)
    >>> tt.nn.functional.max_pool3d(x, (1, 1, 2,)).flatten()
    tensor([5., 4.])
    """

def maximum(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """The larger of each pair of elements. NaN wins.

    >>> tt.maximum(tt.tensor([1., 5., tt.nan]), tt.tensor(3.))
    tensor([3., 5., nan])
    """

def mean(
    input: ArrayLike, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None, out: Out = None,
    axis: Axes = None, keepdims: Flag | None = None,
) -> Tensor:
    """The mean over `dim`, which may be several dims or, by default, all.

    >>> tt.mean(tt.tensor([[1., 3.], [5., 9.]]), dim=1)
    tensor([2., 7.])
    """

@overload
def median(input: Tensor, *, axis: None = None) -> Tensor:
    """The middle element, or with `dim` the `(values, indices)` of each. Of two it is the lower; any NaN wins.

    >>> tt.median(tt.tensor([4, 1, 3, 2]))
    tensor(2)
    """

@overload
def median(
    input: Tensor, dim: builtins.int, keepdim: builtins.bool = False, *, out: Outs = None, keepdims: Any = None,
) -> ValuesAndIndices:
    """The middle element, or with `dim` the `(values, indices)` of each. Of two it is the lower; any NaN wins.

    >>> tt.median(tt.tensor([4, 1, 3, 2]))
    tensor(2)
    """

@overload
def median(
    input: Tensor, *, axis: builtins.int, keepdim: builtins.bool = False, out: Outs = None, keepdims: Any = None,
) -> ValuesAndIndices:
    """The middle element, or with `dim` the `(values, indices)` of each. Of two it is the lower; any NaN wins.

    >>> tt.median(tt.tensor([4, 1, 3, 2]))
    tensor(2)
    """

def memory_stats() -> dict[str, builtins.int]:
    """The allocator's counters, as a dict.

    `allocations` counts the data blocks handed out so far. `active_bytes` are held by live storages,
    and `cached_bytes` wait for reuse, up to `cache_limit`. Bytes count whole blocks, rounding included.

    >>> before = tt.memory_stats()["allocations"]
    >>> x = tt.zeros(1000).view(10, 100)
    >>> tt.memory_stats()["allocations"] - before
    1
    """

def meshgrid(*tensors: Tensor | Sequence[Tensor], indexing: str | None = None) -> tuple[Tensor, ...]:
    """For vectors of coordinates, a view of each over the whole grid. With "xy", the first two dims swap.

    >>> rows, columns = tt.meshgrid(tt.tensor([1, 2]), tt.tensor([7, 8, 9]), indexing="ij")
    >>> rows.tolist(), columns.tolist()
    ([[1, 1, 1], [2, 2, 2]], [[7, 8, 9], [7, 8, 9]])
    """

@overload
def min(input: Tensor, dim: None = None, *, other: Tensor | None = None, out: Out = None, axis: None = None) -> Tensor:
    """The smallest element; with `dim`, the `(values, indices)` along it; with a second tensor, `minimum`.

    >>> x = tt.tensor([[1, 5], [7, 2]])
    >>> tt.min(x)
    tensor(1)
    >>> tuple(tt.min(x, dim=1))
    (tensor([1, 2]), tensor([0, 1]))
    """

@overload
def min(input: Tensor, dim: Tensor, /, *, out: Out = None) -> Tensor:
    """The smallest element; with `dim`, the `(values, indices)` along it; with a second tensor, `minimum`.

    >>> x = tt.tensor([[1, 5], [7, 2]])
    >>> tt.min(x)
    tensor(1)
    >>> tuple(tt.min(x, dim=1))
    (tensor([1, 2]), tensor([0, 1]))
    """

@overload
def min(
    input: Tensor, dim: builtins.int, keepdim: builtins.bool = False, *, out: Outs = None, keepdims: Any = None,
) -> ValuesAndIndices:
    """The smallest element; with `dim`, the `(values, indices)` along it; with a second tensor, `minimum`.

    >>> x = tt.tensor([[1, 5], [7, 2]])
    >>> tt.min(x)
    tensor(1)
    >>> tuple(tt.min(x, dim=1))
    (tensor([1, 2]), tensor([0, 1]))
    """

@overload
def min(
    input: Tensor, *, axis: builtins.int, keepdim: builtins.bool = False, out: Outs = None, keepdims: Any = None,
) -> ValuesAndIndices:
    """The smallest element; with `dim`, the `(values, indices)` along it; with a second tensor, `minimum`.

    >>> x = tt.tensor([[1, 5], [7, 2]])
    >>> tt.min(x)
    tensor(1)
    >>> tuple(tt.min(x, dim=1))
    (tensor([1, 2]), tensor([0, 1]))
    """

def minimum(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """The smaller of each pair of elements. NaN wins.

    >>> tt.minimum(tt.tensor([1., 5., tt.nan]), tt.tensor(3.))
    tensor([1., 3., nan])
    """

def mm(input: ArrayLike, mat2: ArrayLike, *, out: Out = None) -> Tensor:
    """The product of two matrices.

    >>> tt.mm(tt.tensor([[1, 2]]), tt.tensor([[1, 0], [10, 1]]))
    tensor([[21,  2]])
    """

def mode(
    input: ArrayLike, dim: Int = -1, keepdim: Flag = False, *, axis: Int | None = None, keepdims: Flag | None = None,
    out: Outs = None,
) -> Mode:
    """`(values, indices)`: the smallest of the most frequent values along `dim`, and where it comes last.

    >>> tt.mode(tt.tensor([7, 2, 7, 1])).indices
    tensor(2)
    """

def moveaxis(input: ArrayLike, source: Int | Ints, destination: Int | Ints) -> Tensor:
    """Another name for `movedim`.

    A view with the dims `source` moved to `destination`, and the others in their old order.

    >>> tt.movedim(tt.zeros(2, 3, 4), 0, -1).shape
    tinytensor.Size([3, 4, 2])
    """

def movedim(input: ArrayLike, source: Int | Ints, destination: Int | Ints) -> Tensor:
    """A view with the dims `source` moved to `destination`, and the others in their old order.

    >>> tt.movedim(tt.zeros(2, 3, 4), 0, -1).shape
    tinytensor.Size([3, 4, 2])
    """

def msort(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The values of `sort` along dim 0.

    >>> tt.msort(tt.tensor([[3, 1], [2, 4]]))
    tensor([[2, 1],
            [3, 4]])
    """

def mul(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """The product of each pair of elements.

    >>> tt.mul(tt.tensor([1, 2]), 3)
    tensor([3, 6])
    """

def multinomial(
    input: ArrayLike, num_samples: Int, replacement: Flag = False, *, generator: Rng | None = None, out: Out = None,
) -> Tensor:
    """Indices drawn in proportion to the weights in a vector, or in each row of a matrix.

    >>> tt.multinomial(tt.tensor([0., 5., 0.]), 3, replacement=True)
    tensor([1, 1, 1])
    """

def multiply(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Another name for `mul`.

    The product of each pair of elements.

    >>> tt.mul(tt.tensor([1, 2]), 3)
    tensor([3, 6])
    """

def mv(input: ArrayLike, vec: ArrayLike, *, out: Out = None) -> Tensor:
    """The product of a matrix and a vector.

    >>> tt.mv(tt.tensor([[1, 2], [3, 4]]), tt.tensor([1, 10]))
    tensor([21, 43])
    """

def mvlgamma(input: ArrayLike, p: Int, *, out: Out = None) -> Tensor:
    """The logarithm of the multivariate gamma function of dimension `p`.

    >>> tt.mvlgamma(tt.tensor([2., 3.]), 2)
    tensor([0.4516, 1.5502])
    """

def nan_to_num(
    input: ArrayLike, nan: Real | None = 0.0, posinf: Real | None = None, neginf: Real | None = None, *,
    out: Out = None,
) -> Tensor:
    """A copy with NaN and the infinities replaced: by default with 0 and the dtype's largest values.

    >>> tt.nan_to_num(tt.tensor([tt.nan, tt.inf, 1.]), posinf=9)
    tensor([0., 9., 1.])
    """

def nanmean(
    input: ArrayLike, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None, out: Out = None,
    axis: Axes = None, keepdims: Flag | None = None,
) -> Tensor:
    """`mean` of the elements that are not NaN.

    >>> tt.nanmean(tt.tensor([1., tt.nan, 3.]))
    tensor(2.)
    """

@overload
def nanmedian(input: Tensor, dim: None = None, *, axis: None = None) -> Tensor:
    """`median` of the elements that are not NaN.

    >>> tt.nanmedian(tt.tensor([3., tt.nan, 1., 2.]))
    tensor(2.)
    """

@overload
def nanmedian(input: Tensor, dim: builtins.int, keepdim: builtins.bool = False, *, out: Outs = None) -> Nanmedian:
    """`median` of the elements that are not NaN.

    >>> tt.nanmedian(tt.tensor([3., tt.nan, 1., 2.]))
    tensor(2.)
    """

@overload
def nanmedian(
    input: Tensor, *, axis: builtins.int, keepdim: builtins.bool = False, out: Outs = None, keepdims: Any = None,
) -> Nanmedian:
    """`median` of the elements that are not NaN.

    >>> tt.nanmedian(tt.tensor([3., tt.nan, 1., 2.]))
    tensor(2.)
    """

def nanquantile(
    input: ArrayLike, q: builtins.float | Tensor, dim: builtins.int | None = None, keepdim: Flag = False, *,
    interpolation: Any = "linear", axis: builtins.int | None = None, keepdims: Flag | None = None, out: Out = None,
) -> Tensor:
    """`quantile` of the elements that are not NaN.

    >>> tt.nanquantile(tt.tensor([3., tt.nan, 1., 2.]), 0.75)
    tensor(2.5000)
    """

def nansum(
    input: ArrayLike, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None, out: Out = None,
    axis: Axes = None, keepdims: Flag | None = None,
) -> Tensor:
    """`sum`, with NaN counted as zero.

    >>> tt.nansum(tt.tensor([1., tt.nan, 3.]))
    tensor(4.)
    """

def narrow(
    input: ArrayLike, dim: Int | None = None, start: SupportsIndex | None = None, length: Int | None = None, *,
    axis: Int | None = None,
) -> Tensor:
    """A view of `length` slices along `dim`, from `start` on.

    >>> tt.narrow(tt.arange(6), 0, start=2, length=3)
    tensor([2, 3, 4])
    """

def narrow_copy(
    input: ArrayLike, dim: Int | None = None, start: Int | None = None, length: Int | None = None, *,
    axis: Int | None = None, out: Out = None,
) -> Tensor:
    """A copy of what `narrow` gives.

    >>> tt.narrow_copy(tt.arange(4), 0, 1, 2)
    tensor([1, 2])
    """

def ne(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Whether each pair of elements differs.

    >>> tt.ne(tt.tensor([1, 2, 3]), 2)
    tensor([ True, False,  True])
    """

def neg(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The negative of each element.

    >>> tt.neg(tt.tensor([1, -2]))
    tensor([-1,  2])
    """

def negative(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Another name for `neg`.

    The negative of each element.

    >>> tt.neg(tt.tensor([1, -2]))
    tensor([-1,  2])
    """

def nextafter(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """The nearest value to each element in the direction of `other`.

    >>> tt.nextafter(tt.tensor([0.]), tt.tensor(1.))
    tensor([1.4013e-45])
    """

@overload
def nonzero(input: Tensor, *, out: Tensor | None=None, as_tuple: Literal[False]=False) -> Tensor:
    """The coordinates of the non-zero elements: a row for each, or with `as_tuple` a tensor for each dim.

    >>> tt.nonzero(tt.tensor([0, 7, 8]))
    tensor([[1],
            [2]])
    >>> tt.nonzero(tt.tensor([0, 7, 8]), as_tuple=True)
    (tensor([1, 2]),)
    """

@overload
def nonzero(input: Tensor, *, as_tuple: Literal[True]) -> tuple[Tensor, ...]:
    """The coordinates of the non-zero elements: a row for each, or with `as_tuple` a tensor for each dim.

    >>> tt.nonzero(tt.tensor([0, 7, 8]))
    tensor([[1],
            [2]])
    >>> tt.nonzero(tt.tensor([0, 7, 8]), as_tuple=True)
    (tensor([1, 2]),)
    """

def nonzero_static(input: ArrayLike, *, size: builtins.int, fill_value: builtins.int = -1, out: Out = None) -> Tensor:
    """`nonzero`, cut or padded to `size` rows.

    >>> tt.nonzero_static(tt.tensor([0, 7]), size=2)
    tensor([[ 1],
            [-1]])
    """

def norm(
    input: ArrayLike, p: Real | str | None = "fro", dim: Axes = None, keepdim: Flag = False, out: Out = None,
    dtype: DType | None = None, *, axis: Axes = None, keepdims: Flag | None = None,
) -> Tensor:
    """The p-norm over `dim`, or of everything. "fro" is 2, and "nuc" is a matrix's nuclear norm.

    >>> tt.norm(tt.tensor([3., -4.])), tt.norm(tt.tensor([3., -4.]), p=1)
    (tensor(5.), tensor(7.))
    """

def normal(
    mean: Operand, std: Operand = 1, size: Ints | None = None, *, generator: Rng | None = None, out: Out = None,
    dtype: DType | None = None, layout: DeviceLayout | None = None, device: Device | None = None,
    requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """Numbers from normal distributions.

    Either `mean` and `std` are numbers and `size` is the shape, or one or both are tensors, which broadcast.

    >>> tt.normal(mean=10, std=2, size=(2, 3)).shape
    tinytensor.Size([2, 3])
    """

def not_equal(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """Another name for `ne`.

    Whether each pair of elements differs.

    >>> tt.ne(tt.tensor([1, 2, 3]), 2)
    tensor([ True, False,  True])
    """

def numel(input: ArrayLike) -> builtins.int:
    """The number of elements.

    >>> tt.numel(tt.zeros(2, 3))
    6
    """

def ones(
    *sizes: Int | Ints, out: Out = None, dtype: DType | None = None, size: Ints | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """A tensor of the given shape, full of ones.

    >>> tt.ones(1, 3)
    tensor([[1., 1., 1.]])
    """

def ones_like(
    input: ArrayLike, *, dtype: DType | None = None, memory_format: MemoryFormat | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """Ones with the shape, dtype and stride order of `input`.

    >>> tt.ones_like(tt.tensor([4, 5]))
    tensor([1, 1])
    """

def outer(input: ArrayLike, vec2: ArrayLike, *, out: Out = None) -> Tensor:
    """The matrix of the products of each element of one vector with each of another.

    >>> tt.outer(tt.tensor([1, 2]), tt.tensor([1, 2, 3]))
    tensor([[1, 2, 3],
            [2, 4, 6]])
    """

def pack(tensors: Sequence[ArrayLike], dim: Int = 0, *, axis: Int | None = None) -> PackedBatch:
    """Join tensors along `dim` as `cat` does, and return `(values, offsets)`.

    Tensor i lies from `offsets[i]` to `offsets[i + 1]`.

    >>> tt.pack([tt.tensor([7, 8]), tt.tensor([9])])
    tinytensor.return_types.pack(values=tensor([7, 8, 9]), offsets=tensor([0, 2, 3]))
    """

def pad_stack(
    tensors: Sequence[ArrayLike], *, value: Value = 0, side: Literal["left", "right"] = "right",
    multiple_of: Int | Ints = 1,
) -> PaddedBatch:
    """Stack tensors that differ in size, in any of their dims, padded with `value` on one `side`.

    Returns `(values, mask)`, where the mask is True on real data. An int `multiple_of` rounds up the
    dims in which the sizes differ, or the first dim if there is none; a tuple gives one for each dim.

    >>> values, mask = tt.pad_stack([tt.tensor([7, 8]), tt.tensor([9])])
    >>> values.tolist(), mask.tolist()
    ([[7, 8], [9, 0]], [[True, True], [True, False]])
    """

def pairwise_distance(
    x1: ArrayLike, x2: ArrayLike, p: builtins.float = 2.0, eps: builtins.float = 1e-06, keepdim: builtins.bool = False,
    *, keepdims: builtins.bool | None = None,
) -> Tensor:
    """The `p`-norm of `x1 - x2 + eps` along the last dim.

    >>> tt.nn.functional.pairwise_distance(tt.zeros(1, 2), tt.tensor([[3., 4.]]))
    tensor([5.0000])
    """

def pca_lowrank(
    A: ArrayLike, q: builtins.int | None = None, center: builtins.bool = True, niter: builtins.int = 2,
) -> tuple[Tensor, Tensor, Tensor]:
    """`svd_lowrank` of the rows less their mean. The columns of `V` are the principal directions.

    >>> tt.pca_lowrank(tt.tensor([[1., 5.], [3., 5.], [5., 5.]]), 1)[2].abs().round().T
    tensor([[1., 0.]])
    """

def pdist(input: ArrayLike, p: Real = 2.0) -> Tensor:
    """The `p`-norm distance between each row and each later one.

    >>> tt.pdist(tt.tensor([[0.], [1.], [3.]]))
    tensor([1., 3., 2.])
    """

def permute(input: ArrayLike, dims: Ints) -> Tensor:
    """A view with the dims in the given order.

    >>> tt.permute(tt.zeros(2, 3, 4), (2, 0, 1)).shape
    tinytensor.Size([4, 2, 3])
    """

def pinverse(input: ArrayLike, rcond: builtins.float = 1e-15) -> Tensor:
    """The older form of `linalg.pinv`.

    >>> tt.pinverse(tt.tensor([[1.], [2.]]))
    tensor([[0.2000, 0.4000]])
    """

def pixel_shuffle(input: ArrayLike, upscale_factor: builtins.int) -> Tensor:
    """Spread each `upscale_factor ** 2` channels of a pixel over a square of pixels.

    >>> tt.nn.functional.pixel_shuffle(tt.arange(4).view(4, 1, 1), 2)
    tensor([[[0, 1],
             [2, 3]]])
    """

def pixel_unshuffle(input: ArrayLike, downscale_factor: builtins.int) -> Tensor:
    """The inverse of `pixel_shuffle`.

    >>> tt.nn.functional.pixel_unshuffle(tt.ones(1, 4, 6), 2).shape
    tinytensor.Size([4, 2, 3])
    """

def poisson(input: ArrayLike, generator: Rng | None = None) -> Tensor:
    """A count from the Poisson distribution for each rate.

    >>> tt.poisson(tt.zeros(2))
    tensor([0., 0.])
    """

def polar(abs: ArrayLike, angle: ArrayLike, *, out: Out = None) -> Tensor:
    """Complex numbers from their magnitudes and angles.

    >>> tt.polar(tt.tensor([2.]), tt.tensor([tt.pi / 4]))
    tensor([1.4142+1.4142j])
    """

def polygamma(n: builtins.int, input: ArrayLike, *, out: Out = None) -> Tensor:
    """The `n`th derivative of `digamma`. It needs SciPy, unless `n` is 0.

    >>> tt.polygamma(0, tt.tensor([1., 2.]))
    tensor([-0.5772,  0.4228])
    """

def positive(input: ArrayLike) -> Tensor:
    """`+input`, which is the tensor itself.

    >>> tt.positive(tt.tensor([-1, 2]))
    tensor([-1,  2])
    """

def pow(
    input: Operand | None = None, exponent: Operand | None = None, *, out: Out = None, self: Operand | None = None,
) -> Tensor:
    """Each element to a power. Either operand may be a number.

    >>> tt.pow(tt.tensor([1, 2, 3]), 2)
    tensor([1, 4, 9])
    >>> tt.pow(2, tt.tensor([1, 2, 3]))
    tensor([2, 4, 8])
    """

def prelu(input: ArrayLike, weight: ArrayLike) -> Tensor:
    """`leaky_relu` with one slope, or with one for each channel along dim 1.

    >>> tt.nn.functional.prelu(tt.tensor([[-1., -1.]]), tt.tensor([0.5, 0.25]))
    tensor([[-0.5000, -0.2500]])
    """

def prod(
    input: ArrayLike, dim: builtins.int | None = None, keepdim: Flag = False, *, dtype: DType | None = None,
    out: Out = None, axis: builtins.int | None = None, keepdims: Flag | None = None,
) -> Tensor:
    """The product over `dim`, or over everything.

    >>> tt.prod(tt.tensor([[1, 2], [3, 4]]), dim=1)
    tensor([ 2, 12])
    """

def promote_types(type1: DType, type2: DType) -> dtype:
    """The smallest dtype that both `type1` and `type2` promote to.

    >>> tt.promote_types(tt.uint8, tt.int8)
    tinytensor.int16
    """

def put(input: ArrayLike, index: ArrayLike, source: ArrayLike, accumulate: Flag = False) -> Tensor:
    """`put_` on a copy.

    >>> tt.put(tt.zeros(3), tt.tensor([1, 1]), tt.ones(2), accumulate=True)
    tensor([0., 2., 0.])
    """

def quantile(
    input: ArrayLike, q: Number | Tensor, dim: builtins.int | None = None, keepdim: Flag = False, *,
    interpolation: Literal["linear", "lower", "higher", "midpoint", "nearest"] = "linear",
    axis: builtins.int | None = None, keepdims: Flag | None = None, out: Out = None,
) -> Tensor:
    """The `q`-th quantiles along `dim`, or of all elements. A 1-D `q` gives the result a new first dim.

    Between two elements, `interpolation` is "linear", "lower", "higher", "midpoint" or "nearest". Any NaN wins.

    >>> tt.quantile(tt.tensor([4., 1., 3., 2.]), 0.5)
    tensor(2.5000)
    """

def rad2deg(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Each angle in radians, as degrees.

    >>> tt.rad2deg(tt.tensor([tt.pi]))
    tensor([180.])
    """

def rand(
    *sizes: Int | Ints, generator: Rng | None = None, out: Out = None, dtype: DType | None = None,
    size: Ints | None = None, layout: DeviceLayout | None = None, device: Device | None = None,
    requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """A tensor of the given shape, uniform from 0 up to, but without, 1.

    >>> x = tt.rand(2, 3)
    >>> x.shape, bool(0 <= x.min() <= x.max() < 1)
    (tinytensor.Size([2, 3]), True)
    """

def rand_like(
    input: ArrayLike, *, generator: Rng | None = None, dtype: DType | None = None,
    memory_format: MemoryFormat | None = None, layout: DeviceLayout | None = None, device: Device | None = None,
    requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """`rand` with the shape, dtype and stride order of `input`.

    >>> tt.rand_like(tt.zeros(2, 3)).shape
    tinytensor.Size([2, 3])
    """

def randint(
    low: builtins.int | None = None, high: Axes = None, size: Ints | None = None, *, generator: Rng | None = None,
    out: Out = None, dtype: DType | None = None, layout: DeviceLayout | None = None, device: Device | None = None,
    requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """Integers uniform from `low` up to, but without, `high`: `randint(high, size)` or `randint(low, high, size)`.

    >>> set(tt.randint(3, 5, (100,)).tolist()) <= {3, 4}
    True
    """

def randint_like(
    input: ArrayLike, low: builtins.int | None = None, high: builtins.int | None = None, *,
    generator: Rng | None = None, dtype: DType | None = None, memory_format: MemoryFormat | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """`randint` with the shape, dtype and stride order of `input`. A single bound is `high`.

    >>> tt.randint_like(tt.zeros(3), 4, 5)
    tensor([4., 4., 4.])
    """

def randn(
    *sizes: Int | Ints, generator: Rng | None = None, out: Out = None, dtype: DType | None = None,
    size: Ints | None = None, layout: DeviceLayout | None = None, device: Device | None = None,
    requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """A tensor of the given shape, normal with mean 0 and variance 1.

    >>> tt.randn(2, 3).shape
    tinytensor.Size([2, 3])
    """

def randn_like(
    input: ArrayLike, *, generator: Rng | None = None, dtype: DType | None = None,
    memory_format: MemoryFormat | None = None, layout: DeviceLayout | None = None, device: Device | None = None,
    requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """`randn` with the shape, dtype and stride order of `input`.

    >>> tt.randn_like(tt.zeros(2, dtype=tt.float64)).dtype
    tinytensor.float64
    """

def randperm(
    n: Int, *, generator: Rng | None = None, out: Out = None, dtype: DType | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """The integers from 0 up to, but without, `n`, in random order.

    >>> sorted(tt.randperm(4).tolist())
    [0, 1, 2, 3]
    """

def ravel(input: ArrayLike) -> Tensor:
    """The elements in one contiguous dim: a view of a contiguous tensor, a copy of any other.

    >>> tt.ravel(tt.tensor([[1, 2], [3, 4]]).T)
    tensor([1, 3, 2, 4])
    """

def real(input: ArrayLike) -> Tensor:
    """A view of the real parts; a real tensor itself.

    >>> tt.real(tt.tensor([1 + 2j, 3 + 4j]))
    tensor([1., 3.])
    """

def reciprocal(input: ArrayLike, *, out: Out = None) -> Tensor:
    """One over each element.

    >>> tt.reciprocal(tt.tensor([2., 0.]))
    tensor([0.5000,    inf])
    """

def relu(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Each element, or 0 if it is negative.

    >>> tt.relu(tt.tensor([-1, 2]))
    tensor([0, 2])
    """

def relu_(input: ArrayLike) -> Tensor:
    """`relu`, in place.

    Each element, or 0 if it is negative.

    >>> tt.nn.functional.relu(tt.tensor([-1., 2.]))
    tensor([0., 2.])
    """

def remainder(
    input: Operand | None = None, other: Operand | None = None, *, out: Out = None, self: Operand | None = None,
) -> Tensor:
    """The remainder with the sign of `other`, as Python's % gives.

    >>> tt.remainder(tt.tensor([7, -7]), 3)
    tensor([1, 2])
    """

def renorm(
    input: ArrayLike, p: builtins.float, dim: Int | None = None, maxnorm: builtins.float | None = None, *,
    axis: Int | None = None, out: Out = None,
) -> Tensor:
    """Scale down each slice along `dim` whose `p`-norm is above `maxnorm`, to that norm.

    >>> tt.renorm(tt.tensor([[3., 4.], [0., 0.5]]), 2, 0, 1)
    tensor([[0.6000, 0.8000],
            [0.0000, 0.5000]])
    """

def repeat_interleave(
    input: ArrayLike | None = None, repeats: Operand | None = None, dim: builtins.int | None = None, *,
    output_size: builtins.int | None = None, axis: builtins.int | None = None,
) -> Tensor:
    """Repeat each slice along `dim`, or each element: a number of times, or as often as a tensor says for each.

    Given only the counts, it repeats 0, 1, 2 and so on.

    >>> tt.repeat_interleave(tt.tensor([7, 8, 9]), tt.tensor([2, 0, 1]))
    tensor([7, 7, 9])
    """

def reshape(input: ArrayLike, shape: Ints) -> Tensor:
    """The same elements in another shape: a view where the strides allow it, or else a copy.

    >>> tt.reshape(tt.arange(6), (2, -1))
    tensor([[0, 1, 2],
            [3, 4, 5]])
    """

def resize_as_(self: Tensor, the_template: ArrayLike, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """`resize_` to the shape of another tensor.

    >>> x = tt.arange(6)
    >>> x.resize_as_(tt.zeros(1, 3, dtype=tt.int64))
    tensor([[0, 1, 2]])
    """

def resolve_conj(input: ArrayLike) -> Tensor:
    """A copy if `is_conj`, or else the tensor itself.

    >>> tt.resolve_conj(tt.tensor([1 + 2j]).conj()).is_conj()
    False
    """

def resolve_neg(input: ArrayLike) -> Tensor:
    """A copy if `is_neg`, or else the tensor itself.

    >>> tt.resolve_neg(tt.tensor([1 + 2j]).conj().imag).is_neg()
    False
    """

def result_type(tensor: Operand, other: Operand) -> dtype:
    """The dtype of an arithmetic result of two tensors or numbers.

    >>> x = tt.ones(2, dtype=tt.int8)
    >>> tt.result_type(x, 1), tt.result_type(x, 1.5)
    (tinytensor.int8, tinytensor.float32)
    """

def rms_norm(
    input: ArrayLike, normalized_shape: Ints, weight: ArrayLike | None = None, eps: Real | None = None,
) -> Tensor:
    """Divide by the root mean square over the last dims, then scale by `weight`.

    `eps` is added under the root. By default it is the spacing of floats at 1: of float32, for a half type.

    >>> tt.rms_norm(tt.tensor([[1., -7.]]), (2,))
    tensor([[ 0.2000, -1.4000]])
    """

def roll(input: ArrayLike, shifts: Int | Ints, dims: Axes | None = ()) -> Tensor:
    """A copy with the slices moved along `dims`, those that fall off one end entering at the other.

    Without `dims`, the flattened elements move.

    >>> tt.roll(tt.arange(4), 1)
    tensor([3, 0, 1, 2])
    """

def rot90(input: ArrayLike, k: Int = 1, dims: Ints = (0, 1)) -> Tensor:
    """A copy turned by `k` quarter turns, from the first of `dims` towards the second.

    >>> tt.rot90(tt.tensor([[1, 2], [3, 4]]))
    tensor([[2, 4],
            [1, 3]])
    """

def round(input: ArrayLike, *, decimals: builtins.int | None = 0, out: Out = None) -> Tensor:
    """Each element rounded to the nearest integer, or to `decimals` places. Halves go to the even one.

    >>> tt.round(tt.tensor([0.5, 1.5, 2.5]))
    tensor([0., 2., 2.])
    """

def row_stack(tensors: Sequence[object], *, out: Out = None) -> Tensor:
    """Another name for `vstack`.

    Join along dim 0, with vectors as rows.

    >>> tt.vstack([tt.tensor([1, 2]), tt.tensor([3, 4])])
    tensor([[1, 2],
            [3, 4]])
    """

def rrelu(
    input: ArrayLike, lower: builtins.float = 0.125, upper: builtins.float = 0.3333333333333333,
    training: builtins.bool = False, inplace: builtins.bool = False, *, generator: Rng | None = None,
) -> Tensor:
    """`leaky_relu` with the slope midway between two bounds, or in `training` with random slopes between them.

    >>> tt.nn.functional.rrelu(tt.tensor([-1., 2.]), 0.25, 0.75)
    tensor([-0.5000,  2.0000])
    """

def rrelu_(
    input: ArrayLike, lower: builtins.float = 0.125, upper: builtins.float = 0.3333333333333333,
    training: builtins.bool = False, *, generator: Rng | None = None,
) -> Tensor:
    """`rrelu`, in place.

    `leaky_relu` with the slope midway between two bounds, or in `training` with random slopes between them.

    >>> tt.nn.functional.rrelu(tt.tensor([-1., 2.]), 0.25, 0.75)
    tensor([-0.5000,  2.0000])
    """

def rsqrt(input: ArrayLike, *, out: Out = None) -> Tensor:
    """One over the square root of each element.

    >>> tt.rsqrt(tt.tensor([4., 0.]))
    tensor([0.5000,    inf])
    """

def rsub(input: ArrayLike, other: Operand, alpha: Value = 1) -> Tensor:
    """`other - alpha * input`.

    >>> tt.rsub(tt.tensor([1, 2]), 10)
    tensor([9, 8])
    """

def scalar_tensor(
    s: Value, *, dtype: DType | None = None, layout: DeviceLayout | None = None, device: Device | None = None,
    requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """A 0-d tensor, of the default dtype whatever the number is.

    >>> tt.scalar_tensor(2)
    tensor(2.)
    """

def scatter(
    input: ArrayLike, dim: Int | None = None, index: ArrayLike | None = None, src: Operand | None = None, *,
    value: Value | None = None, reduce: Text | None = None, out: Out = None, axis: Int | None = None,
) -> Tensor:
    """The reverse of `gather`: write each element of `src`, or a number, where `index` says along `dim`.

    With `reduce`, "add" or "multiply", combine it with what is there.

    >>> tt.scatter(tt.zeros(2, 3), 1, tt.tensor([[2], [0]]), tt.tensor([[7.], [8.]]))
    tensor([[0., 0., 7.],
            [8., 0., 0.]])
    """

def scatter_add(
    input: ArrayLike, dim: Int | None = None, index: ArrayLike | None = None, src: ArrayLike | None = None, *,
    out: Out = None, axis: Int | None = None,
) -> Tensor:
    """Add each element of `src` where `index` says along `dim`.

    >>> tt.scatter_add(tt.zeros(3), 0, tt.tensor([2, 0, 2]), tt.tensor([1., 2., 3.]))
    tensor([2., 0., 4.])
    """

def scatter_reduce(
    input: ArrayLike, dim: Int | None = None, index: ArrayLike | None = None, src: ArrayLike | None = None,
    reduce: Text | None = None, *, include_self: builtins.bool = True, out: Out = None, axis: Int | None = None,
) -> Tensor:
    """Reduce the elements of `src` where `index` says along `dim`, by "sum", "prod", "mean", "amax" or "amin".

    Without `include_self`, the old value of a place that the index names takes no part.

    >>> index, src = tt.tensor([0, 0, 1]), tt.tensor([1., 3., 5.])
    >>> tt.scatter_reduce(tt.zeros(2), 0, index, src, "mean", include_self=False)
    tensor([2., 5.])
    """

def searchsorted(
    sorted_sequence: ArrayLike, input: Number | Tensor | None = None, *, out_int32: Flag = False, right: Flag = False,
    side: Literal["left", "right"] | None = None, sorter: ArrayLike | None = None, self: Number | Tensor | None = None,
    out: Out = None,
) -> Tensor:
    """Where each of `input` would go into the last dim of `sorted_sequence`: before its equals, or to their `right`.

    `sorter` holds the indices that sort the sequence, if it is not sorted. `self` is PyTorch's name for a number.

    >>> x = tt.tensor([1, 3, 3, 5])
    >>> tt.searchsorted(x, 3), tt.searchsorted(x, 3, right=True)
    (tensor(1), tensor(3))
    """

def seed() -> builtins.int:
    """Seed the default generator unpredictably, and return the seed.

    >>> tt.seed() == tt.initial_seed()
    True
    """

def segment_reduce(
    data: ArrayLike, reduce: str, *, lengths: ArrayLike | None = None, indices: ArrayLike | None = None,
    offsets: ArrayLike | None = None, axis: Int = 0, unsafe: builtins.bool = False,
    initial: builtins.float | None = None,
) -> Tensor:
    """The "sum", "mean", "prod", "max" or "min" of each run along `axis`, given their `lengths` or their `offsets`.

    Those have the sizes of `data` before `axis`, and one more dim. Each result starts from `initial`.

    >>> tt.segment_reduce(tt.tensor([1., 2., 5.]), "mean", lengths=tt.tensor([2, 1]))
    tensor([1.5000, 5.0000])
    """

def select(input: ArrayLike, dim: Int | None = None, index: Int | None = None, *, axis: Int | None = None) -> Tensor:
    """The slice at `index` along `dim`, as a view without that dim.

    >>> tt.select(tt.tensor([[1, 2], [3, 4]]), dim=1, index=0)
    tensor([1, 3])
    """

def select_scatter(
    input: ArrayLike, src: ArrayLike, dim: Int | None = None, index: Int | None = None, *, axis: Int | None = None,
) -> Tensor:
    """A copy with `src` in the place of `select(dim, index)`.

    >>> tt.select_scatter(tt.zeros(2, 2), tt.ones(2), 1, 0)
    tensor([[1., 0.],
            [1., 0.]])
    """

def selu(input: ArrayLike, inplace: builtins.bool = False) -> Tensor:
    """`elu`, scaled so that it keeps a mean of 0 and a variance of 1.

    >>> tt.nn.functional.selu(tt.tensor([-1., 2.]))
    tensor([-1.1113,  2.1014])
    """

def selu_(input: ArrayLike) -> Tensor:
    """`selu`, in place.

    `elu`, scaled so that it keeps a mean of 0 and a variance of 1.

    >>> tt.nn.functional.selu(tt.tensor([-1., 2.]))
    tensor([-1.1113,  2.1014])
    """

def set_cache_limit(nbytes: SupportsIndex) -> None:
    """Keep at most `nbytes` of freed blocks for reuse. The limit starts at 256 MiB.

    A process whose memory is capped, by `ulimit` or by its container, keeps no more than a sixteenth of the cap.

    >>> before = tt.memory_stats()["cache_limit"]
    >>> tt.set_cache_limit(2**20); tt.memory_stats()["cache_limit"]
    1048576
    >>> tt.set_cache_limit(before)
    """

def set_default_device(device: Device) -> None:
    """Have this thread's factories make tensors on the CPU or on "meta". None undoes it.

    >>> tt.set_default_device("cpu")
    """

def set_default_dtype(d: DType, /) -> None:
    """Make the floating-point dtype `d` the default.

    >>> tt.set_default_dtype(tt.float64)
    >>> tt.tensor(1.5).dtype
    tinytensor.float64
    >>> tt.set_default_dtype(tt.float32)
    """

def set_float32_matmul_precision(precision: str) -> None:
    """Only remembered: products never use less than the dtype's precision.

    >>> tt.set_float32_matmul_precision("highest")
    """

def set_flush_denormal(mode: builtins.bool, /) -> builtins.bool:
    """Have this thread, and those that help it, take subnormal numbers for zeros. Returns True: the mode can be set.

    Subnormal weights can slow a CPU down many times. As in PyTorch, Python's own floats are flushed too.

    >>> tt.set_flush_denormal(True), tt.tensor(1e-38) / 64, tt.set_flush_denormal(False)
    (True, tensor(0.), True)
    """

def set_num_interop_threads(num: builtins.int, /) -> None:
    """Only remembered: operations never run in the background.

    >>> tt.set_num_interop_threads(1)
    """

def set_num_threads(num: SupportsIndex, /) -> None:
    """Let large operations use up to `num` threads, and 256 at most. Results do not depend on it.

    >>> before = tt.get_num_threads()
    >>> tt.set_num_threads(1); tt.get_num_threads()
    1
    >>> tt.set_num_threads(before)
    """

def set_printoptions(
    precision: builtins.int | None = None, threshold: builtins.float | None = None,
    edgeitems: builtins.int | None = None, linewidth: builtins.int | None = None, profile: str | None = None,
    sci_mode: builtins.bool | None = None,
) -> None:
    """Choose how tensors print.

    A tensor of more than `threshold` elements shows only `edgeitems` from each end of each dim.
    `profile` is "default", "short" or "full", and the other arguments override it.

    >>> tt.set_printoptions(precision=2)
    >>> tt.tensor([tt.pi])
    tensor([3.14])
    >>> tt.set_printoptions(profile="default")
    """

def set_rng_state(new_state: ArrayLike) -> None:
    """Put the default generator back into a state that it had.

    >>> state, first = tt.get_rng_state(), tt.rand(3)
    >>> tt.set_rng_state(state)
    >>> tt.equal(tt.rand(3), first)
    True
    """

def sgn(input: ArrayLike, *, out: Out = None) -> Tensor:
    """`sign`, or for a complex element the number of magnitude 1 in its direction.

    >>> tt.sgn(tt.tensor([3 + 4j, 0]))
    tensor([0.6000+0.8000j, 0.0000+0.0000j])
    """

def sigmoid(input: ArrayLike, *, out: Out = None) -> Tensor:
    """1 / (1 + exp(-x)) for each element.

    >>> tt.sigmoid(tt.tensor([0., tt.inf]))
    tensor([0.5000, 1.0000])
    """

def sign(input: ArrayLike, *, out: Out = None) -> Tensor:
    """-1, 0 or 1 for each element, and 0 for NaN.

    >>> tt.sign(tt.tensor([-3., 0., tt.nan]))
    tensor([-1.,  0.,  0.])
    """

def signbit(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Whether each element is negative, or a negative zero.

    >>> tt.signbit(tt.tensor([-0., 0.]))
    tensor([ True, False])
    """

def sin(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The sine of each element.

    >>> tt.sin(tt.tensor([0., tt.pi / 6]))
    tensor([0.0000, 0.5000])
    """

def sinc(input: ArrayLike, *, out: Out = None) -> Tensor:
    """sin(pi * x) / (pi * x) for each element, and 1 for 0.

    >>> tt.sinc(tt.tensor([0., 0.5]))
    tensor([1.0000, 0.6366])
    """

def sinh(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The hyperbolic sine of each element.

    >>> tt.sinh(tt.tensor([0., 1.]))
    tensor([0.0000, 1.1752])
    """

def slice_scatter(
    input: ArrayLike, src: ArrayLike, dim: Int = 0, start: builtins.int | None = None, end: builtins.int | None = None,
    step: Int = 1, *, axis: Int | None = None, out: Out = None,
) -> Tensor:
    """A copy with `src` in the place of a slice along `dim`.

    >>> tt.slice_scatter(tt.zeros(4), tt.ones(2), step=2)
    tensor([1., 0., 1., 0.])
    """

def slogdet(input: ArrayLike, *, out: Outs = None) -> OldSlogdet:
    """The same as `linalg.slogdet`.

    >>> tt.slogdet(-tt.eye(3)).sign
    tensor(-1.)
    """

def softmax(
    input: ArrayLike, dim: Int | None = None, dtype: DType | None = None, *, axis: Int | None = None, out: Out = None,
) -> Tensor:
    """The exponentials of the elements, scaled to add up to 1 along `dim`.

    >>> tt.softmax(tt.tensor([1., 1., -tt.inf]), dim=0)
    tensor([0.5000, 0.5000, 0.0000])
    """

def sort(
    input: ArrayLike, dim: Int = -1, descending: Flag = False, *, stable: StrictBool | None = None,
    axis: Int | None = None, out: Outs = None,
) -> ValuesAndIndices:
    """The `(values, indices)` in order along `dim`. NaN is the greatest value, and the sort is always stable.

    >>> values, indices = tt.sort(tt.tensor([30, 10, 20]))
    >>> values, indices
    (tensor([10, 20, 30]), tensor([1, 2, 0]))
    """

def sparse_bsc_tensor(
    compressed_indices: Data | None = None, plain_indices: Data | None = None, values: Data | None = None,
    size: Ints | None = None, *, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, pin_memory: builtins.bool = False, requires_grad: builtins.bool = False,
    check_invariants: builtins.bool | None = None, ccol_indices: Data | None = None, row_indices: Data | None = None,
) -> Tensor:
    """`sparse_compressed_tensor` with that layout.

    >>> tt.sparse_bsc_tensor([0, 1], [0], [[[7]]]).to_dense()
    tensor([[7]])
    """

def sparse_bsr_tensor(
    compressed_indices: Data | None = None, plain_indices: Data | None = None, values: Data | None = None,
    size: Ints | None = None, *, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, pin_memory: builtins.bool = False, requires_grad: builtins.bool = False,
    check_invariants: builtins.bool | None = None, crow_indices: Data | None = None, col_indices: Data | None = None,
) -> Tensor:
    """`sparse_compressed_tensor` with that layout.

    >>> tt.sparse_bsr_tensor([0, 1], [0], [[[7]]]).to_dense()
    tensor([[7]])
    """

def sparse_compressed_tensor(
    compressed_indices: Data, plain_indices: Data, values: Data, size: Ints | None = None, *,
    dtype: DType | None = None, layout: DeviceLayout | None = None, device: Device | None = None,
    pin_memory: builtins.bool = False, requires_grad: builtins.bool = False,
    check_invariants: builtins.bool | None = None,
) -> Tensor:
    """A sparse matrix, or a batch of them, from where each row starts and the column of each value.

    `sparse_csc` and `sparse_bsc` swap rows and columns. In `sparse_bsr` and `sparse_bsc`, each value is a block.

    >>> tt.sparse_compressed_tensor([0, 1, 2], [2, 0], [7, 8], layout=tt.sparse_csr).to_dense()
    tensor([[0, 0, 7],
            [8, 0, 0]])
    """

def sparse_coo_tensor(
    indices: Data | None = None, values: Data | None = None, size: Ints | None = None, *, dtype: DType | None = None,
    device: Device | None = None, pin_memory: builtins.bool = False, requires_grad: builtins.bool = False,
    check_invariants: builtins.bool | None = None, is_coalesced: builtins.bool | None = None,
) -> Tensor:
    """A sparse tensor with a value at each column of `indices`. With only a size, it has none.

    >>> tt.sparse_coo_tensor([[0, 1], [2, 0]], [7, 8], (2, 3)).to_dense()
    tensor([[0, 0, 7],
            [8, 0, 0]])
    """

def sparse_csc_tensor(
    compressed_indices: Data | None = None, plain_indices: Data | None = None, values: Data | None = None,
    size: Ints | None = None, *, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, pin_memory: builtins.bool = False, requires_grad: builtins.bool = False,
    check_invariants: builtins.bool | None = None, ccol_indices: Data | None = None, row_indices: Data | None = None,
) -> Tensor:
    """`sparse_compressed_tensor` with that layout.

    >>> tt.sparse_csc_tensor([0, 1], [0], [7]).to_dense()
    tensor([[7]])
    """

def sparse_csr_tensor(
    compressed_indices: Data | None = None, plain_indices: Data | None = None, values: Data | None = None,
    size: Ints | None = None, *, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, pin_memory: builtins.bool = False, requires_grad: builtins.bool = False,
    check_invariants: builtins.bool | None = None, crow_indices: Data | None = None, col_indices: Data | None = None,
) -> Tensor:
    """`sparse_compressed_tensor` with that layout.

    >>> tt.sparse_csr_tensor([0, 1], [0], [7]).to_dense()
    tensor([[7]])
    """

def split(
    tensor: ArrayLike, split_size_or_sections: Int | Ints, dim: Int = 0, *, axis: Int | None = None,
) -> tuple[Tensor, ...]:
    """Views along `dim`, all of one size (the last may be shorter) or of the sizes in a list.

    >>> tt.split(tt.arange(5), 2)
    (tensor([0, 1]), tensor([2, 3]), tensor([4]))
    """

def split_with_sizes(
    input: ArrayLike, split_sizes: Ints, dim: Int = 0, *, axis: Int | None = None,
) -> tuple[Tensor, ...]:
    """Views along `dim` of the given sizes.

    >>> tt.split_with_sizes(tt.arange(4), [1, 3])
    (tensor([0]), tensor([1, 2, 3]))
    """

def sqrt(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The square root of each element.

    >>> tt.sqrt(tt.tensor([4., -1.]))
    tensor([2., nan])
    """

def square(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The square of each element.

    >>> tt.square(tt.tensor([2, -3]))
    tensor([4, 9])
    """

def squeeze(input: ArrayLike, *dims: Int | Axes, dim: Axes = None, axis: Axes = None) -> Tensor:
    """A view without the dims of size 1: all of them, or those among `dim`.

    >>> x = tt.zeros(1, 3, 1)
    >>> tt.squeeze(x).shape, tt.squeeze(x, 0).shape
    (tinytensor.Size([3]), tinytensor.Size([3, 1]))
    """

def stack(
    tensors: Sequence[ArrayLike], dim: Int = 0, *, out: Out = None, dtype: DType | None = None, axis: Int | None = None,
) -> Tensor:
    """Join tensors of one shape along a new dim. Items, `out` and `dtype` are as for `cat`.

    >>> tt.stack([tt.tensor([1, 2]), tt.tensor([3, 4])], dim=1)
    tensor([[1, 3],
            [2, 4]])
    """

def std(
    input: ArrayLike, dim: Axes = None, unbiased: builtins.bool | None = None, keepdim: Flag = False, *,
    correction: Real | None = None, out: Out = None, axis: Axes = None, keepdims: Flag | None = None,
) -> Tensor:
    """The square root of `var`.

    >>> tt.std(tt.tensor([1., 3., 5.]))
    tensor(2.)
    """

def std_mean(
    input: ArrayLike, dim: Axes = None, unbiased: builtins.bool | None = None, keepdim: Flag = False, *,
    correction: Real | None = None, axis: Axes = None, keepdims: Flag | None = None,
) -> tuple[Tensor, Tensor]:
    """`std` and `mean`, as a pair.

    >>> tt.std_mean(tt.tensor([1., 3., 5.]))
    (tensor(2.), tensor(3.))
    """

def stft(
    input: ArrayLike, n_fft: builtins.int, hop_length: builtins.int | None = None,
    win_length: builtins.int | None = None, window: ArrayLike | None = None, center: builtins.bool = True,
    pad_mode: str = "reflect", normalized: builtins.bool = False, onesided: builtins.bool | None = None,
    return_complex: builtins.bool | None = None, align_to_window: builtins.bool | None = None,
) -> Tensor:
    """The spectra of windowed frames of a signal, or of a batch of signals, with shape ([batch,] frequencies,
    frames).

    Frames have `n_fft` samples and are `hop_length` apart, by default a quarter of that. With `center` the signal
    is padded, so that the first frame is centred on its start. A real signal needs `return_complex`.

    >>> tt.stft(tt.tensor([1., 1., 1., -1.]), 2, 2, window=tt.ones(2), center=False, return_complex=True).real
    tensor([[2., 0.],
            [0., 2.]])
    """

def sub(input: Operand, other: Operand, *, alpha: Value = 1, out: Out = None) -> Tensor:
    """`input - alpha * other`.

    >>> tt.sub(tt.tensor([10, 20]), tt.tensor([1, 2]), alpha=2)
    tensor([ 8, 16])
    """

def subtract(input: Operand, other: Operand, *, alpha: Value = 1, out: Out = None) -> Tensor:
    """Another name for `sub`.

    `input - alpha * other`.

    >>> tt.sub(tt.tensor([10, 20]), tt.tensor([1, 2]), alpha=2)
    tensor([ 8, 16])
    """

def sum(
    input: ArrayLike, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None, out: Out = None,
    axis: Axes = None, keepdims: Flag | None = None,
) -> Tensor:
    """The sum over `dim`, which may be several dims or, by default, all. Integers and bools add up in int64.

    >>> tt.sum(tt.tensor([[1, 2], [3, 4]]), dim=0)
    tensor([4, 6])
    >>> tt.sum(tt.tensor([True, False, True]))
    tensor(2)
    """

def svd(input: ArrayLike, some: Flag = True, compute_uv: Flag = True, *, out: Outs = None) -> OldSvd:
    """`(U, S, V)`: the older form of `linalg.svd`, whose `V` is not transposed. Without `compute_uv` they are zeros.

    >>> tt.svd(tt.tensor([[3., 4.]])).S
    tensor([5.])
    """

def svd_lowrank(
    A: ArrayLike, q: builtins.int | None = 6, niter: builtins.int | None = 2, M: ArrayLike | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """`(U, S, V)` for about the `q` largest singular values of `A - M`. It draws random numbers.

    `niter` is at most 10,000.

    >>> tt.svd_lowrank(tt.ones(3, 3), 1)[1].round()
    tensor([3.])
    """

def swapaxes(input: ArrayLike, axis0: Int, axis1: Int) -> Tensor:
    """`transpose` by its NumPy name.

    >>> tt.swapaxes(tt.zeros(2, 3, 4), 0, 2).shape
    tinytensor.Size([4, 3, 2])
    """

def swapdims(input: ArrayLike, dim0: Int, dim1: Int) -> Tensor:
    """Another name for `transpose`.

    A view with two dims swapped.

    >>> x = tt.transpose(tt.zeros(2, 3), 0, 1)
    >>> x.shape, x.stride()
    (tinytensor.Size([3, 2]), (1, 3))
    """

def t(input: ArrayLike) -> Tensor:
    """The transpose of a tensor of at most two dims, as a view.

    >>> tt.t(tt.tensor([[1, 2], [3, 4]]))
    tensor([[1, 3],
            [2, 4]])
    """

def take(input: ArrayLike, index: ArrayLike, *, out: Out = None) -> Tensor:
    """The elements at row-major positions, in the shape of `index`.

    >>> tt.take(tt.tensor([[10, 20], [30, 40]]), tt.tensor([3, 0]))
    tensor([40, 10])
    """

def take_along_dim(
    input: ArrayLike, indices: ArrayLike, dim: builtins.int | None = None, *, out: Out = None,
    axis: builtins.int | None = None,
) -> Tensor:
    """`gather`, with the other dims broadcast and negative indices allowed. Without `dim`, both are flattened.

    >>> x = tt.tensor([[30, 10, 20]])
    >>> tt.take_along_dim(x, x.argsort(), dim=1)
    tensor([[10, 20, 30]])
    """

def tan(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The tangent of each element.

    >>> tt.tan(tt.tensor([0., 1.]))
    tensor([0.0000, 1.5574])
    """

def tanh(input: ArrayLike, *, out: Out = None) -> Tensor:
    """The hyperbolic tangent of each element.

    >>> tt.tanh(tt.tensor([0., 1., tt.inf]))
    tensor([0.0000, 0.7616, 1.0000])
    """

def tensor(
    data: Data, *, dtype: DType | None = None, layout: DeviceLayout | None = None, device: Device | None = None,
    requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """Copy `data` into a new tensor. Arrays keep their dtype, and Python floats get the default one.

    >>> tt.tensor([[1, 2], [3, 4.5]])
    tensor([[1.0000, 2.0000],
            [3.0000, 4.5000]])
    """

def tensor_split(
    input: ArrayLike, indices_or_sections: Int | Ints | Tensor | None = None, dim: Int = 0, *, axis: Int | None = None,
    sections: Int | Ints | Tensor | None = None, indices: Int | Ints | Tensor | None = None,
    tensor_indices_or_sections: Int | Ints | Tensor | None = None,
) -> tuple[Tensor, ...]:
    """Views along `dim`: a number of nearly equal ones, or those between the given indices.

    >>> tt.tensor_split(tt.arange(4), 3)
    (tensor([0, 1]), tensor([2]), tensor([3]))
    >>> tt.tensor_split(tt.arange(4), [1])
    (tensor([0]), tensor([1, 2, 3]))
    """

def tensordot(
    a: ArrayLike, b: ArrayLike, dims: builtins.int | Sequence[Sequence[builtins.int]] | Tensor = 2, out: Out = None,
) -> Tensor:
    """Sum products over the last `dims` dims of `a` and the first of `b`, or over two lists of dims.

    >>> tt.tensordot(tt.ones(2, 3, 4), tt.ones(3, 4, 5), dims=2).shape
    tinytensor.Size([2, 5])
    """

def threshold(
    input: ArrayLike, threshold: builtins.float, value: builtins.float, inplace: builtins.bool = False,
) -> Tensor:
    """`value` in place of each element that is at most `threshold`.

    >>> tt.nn.functional.threshold(tt.tensor([1., 2.]), 1.5, -9)
    tensor([-9.,  2.])
    """

def threshold_(input: ArrayLike, threshold: builtins.float, value: builtins.float) -> Tensor:
    """`threshold`, in place.

    `value` in place of each element that is at most `threshold`.

    >>> tt.nn.functional.threshold(tt.tensor([1., 2.]), 1.5, -9)
    tensor([-9.,  2.])
    """

def tile(input: ArrayLike, *args: Int | Ints, dims: Ints | None = None) -> Tensor:
    """`repeat`, with the counts that are left out for leading dims taken as 1.

    >>> tt.tile(tt.tensor([[1, 2]]), (2,))
    tensor([[1, 2, 1, 2]])
    """

def topk(
    input: ArrayLike, k: Int, dim: Int = -1, largest: Flag = True, sorted: Flag = True, *, axis: Int | None = None,
    out: Outs = None,
) -> ValuesAndIndices:
    """The `(values, indices)` of the `k` largest, or smallest, elements along `dim`: the start of their `sort`.

    >>> values, indices = tt.topk(tt.tensor([30, 10, 40, 20]), 2)
    >>> values, indices
    (tensor([40, 30]), tensor([2, 0]))
    """

def trace(input: ArrayLike) -> Tensor:
    """The sum of a matrix's diagonal.

    >>> tt.trace(tt.tensor([[1, 2], [3, 4]]))
    tensor(5)
    """

def transpose(input: ArrayLike, dim0: Int, dim1: Int) -> Tensor:
    """A view with two dims swapped.

    >>> x = tt.transpose(tt.zeros(2, 3), 0, 1)
    >>> x.shape, x.stride()
    (tinytensor.Size([3, 2]), (1, 3))
    """

def trapezoid(
    y: ArrayLike, x: ArrayLike | None = None, *, dx: Value | None = None, dim: Int = -1, axis: Int | None = None,
) -> Tensor:
    """The area under straight lines between the samples along `dim`. They are at the points `x`, or `dx` apart.

    >>> tt.trapezoid(tt.tensor([0., 2., 2.]))
    tensor(3.)
    """

def trapz(
    y: ArrayLike, x: ArrayLike | None = None, *, dx: Value | None = None, dim: Int = -1, axis: Int | None = None,
) -> Tensor:
    """Another name for `trapezoid`.

    The area under straight lines between the samples along `dim`. They are at the points `x`, or `dx` apart.

    >>> tt.trapezoid(tt.tensor([0., 2., 2.]))
    tensor(3.)
    """

def tril(input: ArrayLike, diagonal: Int = 0, *, out: Out = None) -> Tensor:
    """A copy with zeros above a diagonal of the last two dims.

    >>> tt.tril(tt.tensor([[1, 2], [3, 4]]))
    tensor([[1, 0],
            [3, 4]])
    """

def tril_indices(
    row: Int, col: Int, offset: Int = 0, *, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """The rows and the columns of the elements that `tril` keeps, as a tensor of two rows.

    >>> tt.tril_indices(2, 2)
    tensor([[0, 1, 1],
            [0, 0, 1]])
    """

def triu(input: ArrayLike, diagonal: Int = 0, *, out: Out = None) -> Tensor:
    """A copy with zeros below a diagonal of the last two dims.

    >>> tt.triu(tt.tensor([[1, 2], [3, 4]]))
    tensor([[1, 2],
            [0, 4]])
    """

def triu_indices(
    row: Int, col: Int, offset: Int = 0, *, dtype: DType | None = None, layout: DeviceLayout | None = None,
    device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
) -> Tensor:
    """The rows and the columns of the elements that `triu` keeps, as a tensor of two rows.

    >>> tt.triu_indices(2, 2)
    tensor([[0, 0, 1],
            [0, 1, 1]])
    """

def true_divide(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    """The quotient of each pair of elements, as a float.

    >>> tt.true_divide(tt.tensor([1., 3.]), 2)
    tensor([0.5000, 1.5000])
    """

def trunc(input: ArrayLike, *, out: Out = None) -> Tensor:
    """Each element rounded towards zero.

    >>> tt.trunc(tt.tensor([1.5, -1.5]))
    tensor([ 1., -1.])
    """

def unbind(input: ArrayLike, dim: Int = 0, *, axis: Int | None = None) -> tuple[Tensor, ...]:
    """Every slice along `dim`, as views without that dim.

    >>> tt.unbind(tt.tensor([[1, 2], [3, 4]]), dim=1)
    (tensor([1, 3]), tensor([2, 4]))
    """

def uncollate(batch: object) -> list[Any]:
    """The reverse of `collate`: a list of the samples, whose tensors are views of the batch's.

    >>> tt.uncollate({"x": tt.tensor([1, 2]), "name": ["a", "b"]})
    [{'x': tensor(1), 'name': 'a'}, {'x': tensor(2), 'name': 'b'}]
    """

def unflatten(
    input: ArrayLike, dim: Int | None = None, sizes: Ints | None = None, *, axis: Int | None = None,
) -> Tensor:
    """A view with `dim` split into several of the given sizes, one of which may be -1.

    >>> tt.unflatten(tt.zeros(2, 12), 1, (3, -1)).shape
    tinytensor.Size([2, 3, 4])
    """

@overload
def unique(
    input: Tensor, sorted: builtins.bool = True, return_inverse: Literal[False] = False,
    return_counts: Literal[False] = False, dim: builtins.int | None = None, *, axis: builtins.int | None = None,
) -> Tensor:
    """The distinct elements, or slices along `dim`, always in order. Each NaN counts as distinct.

    `return_inverse` adds where each of the input is in the result, and `return_counts` how often each occurs.

    >>> tt.unique(tt.tensor([3, 1, 3, 3]), return_counts=True)
    (tensor([1, 3]), tensor([1, 3]))
    """

@overload
def unique(
    input: Tensor, sorted: builtins.bool = True, *, return_inverse: Literal[True],
    return_counts: Literal[False] = False, dim: builtins.int | None = None, axis: builtins.int | None = None,
) -> tuple[Tensor, Tensor]:
    """The distinct elements, or slices along `dim`, always in order. Each NaN counts as distinct.

    `return_inverse` adds where each of the input is in the result, and `return_counts` how often each occurs.

    >>> tt.unique(tt.tensor([3, 1, 3, 3]), return_counts=True)
    (tensor([1, 3]), tensor([1, 3]))
    """

@overload
def unique(
    input: Tensor, sorted: builtins.bool = True, *, return_inverse: Literal[False] = False,
    return_counts: Literal[True], dim: builtins.int | None = None, axis: builtins.int | None = None,
) -> tuple[Tensor, Tensor]:
    """The distinct elements, or slices along `dim`, always in order. Each NaN counts as distinct.

    `return_inverse` adds where each of the input is in the result, and `return_counts` how often each occurs.

    >>> tt.unique(tt.tensor([3, 1, 3, 3]), return_counts=True)
    (tensor([1, 3]), tensor([1, 3]))
    """

@overload
def unique(
    input: Tensor, sorted: builtins.bool = True, *, return_inverse: Literal[True], return_counts: Literal[True],
    dim: builtins.int | None = None, axis: builtins.int | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """The distinct elements, or slices along `dim`, always in order. Each NaN counts as distinct.

    `return_inverse` adds where each of the input is in the result, and `return_counts` how often each occurs.

    >>> tt.unique(tt.tensor([3, 1, 3, 3]), return_counts=True)
    (tensor([1, 3]), tensor([1, 3]))
    """

@overload
def unique(
    input: Tensor, sorted: builtins.bool = True, return_inverse: builtins.bool = False,
    return_counts: builtins.bool = False, dim: builtins.int | None = None, *, axis: builtins.int | None = None,
) -> Any:
    """The distinct elements, or slices along `dim`, always in order. Each NaN counts as distinct.

    `return_inverse` adds where each of the input is in the result, and `return_counts` how often each occurs.

    >>> tt.unique(tt.tensor([3, 1, 3, 3]), return_counts=True)
    (tensor([1, 3]), tensor([1, 3]))
    """

@overload
def unique_consecutive(
    input: Tensor, return_inverse: Literal[False] = False, return_counts: Literal[False] = False,
    dim: builtins.int | None = None, *, axis: builtins.int | None = None,
) -> Tensor:
    """The first of each run of equal elements, or slices along `dim`. The options are as for `unique`.

    >>> tt.unique_consecutive(tt.tensor([3, 3, 1, 3]))
    tensor([3, 1, 3])
    """

@overload
def unique_consecutive(
    input: Tensor, *, return_inverse: Literal[True], return_counts: Literal[False] = False,
    dim: builtins.int | None = None, axis: builtins.int | None = None,
) -> tuple[Tensor, Tensor]:
    """The first of each run of equal elements, or slices along `dim`. The options are as for `unique`.

    >>> tt.unique_consecutive(tt.tensor([3, 3, 1, 3]))
    tensor([3, 1, 3])
    """

@overload
def unique_consecutive(
    input: Tensor, *, return_inverse: Literal[False] = False, return_counts: Literal[True],
    dim: builtins.int | None = None, axis: builtins.int | None = None,
) -> tuple[Tensor, Tensor]:
    """The first of each run of equal elements, or slices along `dim`. The options are as for `unique`.

    >>> tt.unique_consecutive(tt.tensor([3, 3, 1, 3]))
    tensor([3, 1, 3])
    """

@overload
def unique_consecutive(
    input: Tensor, *, return_inverse: Literal[True], return_counts: Literal[True], dim: builtins.int | None = None,
    axis: builtins.int | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """The first of each run of equal elements, or slices along `dim`. The options are as for `unique`.

    >>> tt.unique_consecutive(tt.tensor([3, 3, 1, 3]))
    tensor([3, 1, 3])
    """

@overload
def unique_consecutive(
    input: Tensor, return_inverse: builtins.bool = False, return_counts: builtins.bool = False,
    dim: builtins.int | None = None, *, axis: builtins.int | None = None,
) -> Any:
    """The first of each run of equal elements, or slices along `dim`. The options are as for `unique`.

    >>> tt.unique_consecutive(tt.tensor([3, 3, 1, 3]))
    tensor([3, 1, 3])
    """

def unpack(values: ArrayLike, offsets: Tensor | Ints, dim: Int = 0, *, axis: Int | None = None) -> tuple[Tensor, ...]:
    """The reverse of `pack`: a tuple of views of `values`, between each offset and the next.

    >>> tt.unpack(tt.tensor([7, 8, 9]), [0, 2, 3])
    (tensor([7, 8]), tensor([9]))
    """

def unravel_index(indices: ArrayLike, shape: Int | Ints) -> tuple[Tensor, ...]:
    """For row-major indices into all the elements of a shape, the index along each dim.

    >>> tt.unravel_index(tt.tensor([1, 5]), (2, 3))
    (tensor([0, 1]), tensor([1, 2]))
    """

def unsqueeze(input: ArrayLike, dim: Int | None = None, *, axis: Int | None = None) -> Tensor:
    """A view with a new dim of size 1 at `dim`.

    >>> tt.unsqueeze(tt.zeros(2, 3), -1).shape
    tinytensor.Size([2, 3, 1])
    """

def use_deterministic_algorithms(mode: builtins.bool, *, warn_only: builtins.bool = False) -> None:
    """Only remembered: every algorithm is deterministic.

    >>> tt.use_deterministic_algorithms(False)
    >>> tt.are_deterministic_algorithms_enabled()
    False
    """

def vander(x: ArrayLike, N: builtins.int | None = None, increasing: Flag = False) -> Tensor:
    """`linalg.vander` of a vector, by default from the highest power down.

    >>> tt.vander(tt.tensor([2, 3]), 3)
    tensor([[4, 2, 1],
            [9, 3, 1]])
    """

def var(
    input: ArrayLike, dim: Axes = None, unbiased: builtins.bool | None = None, keepdim: Flag = False, *,
    correction: Real | None = None, out: Out = None, axis: Axes = None, keepdims: Flag | None = None,
) -> Tensor:
    """The variance over `dim`, or of everything, divided by the count less `correction`, which defaults to 1.

    >>> tt.var(tt.tensor([1., 3.])), tt.var(tt.tensor([1., 3.]), correction=0)
    (tensor(2.), tensor(1.))
    """

def var_mean(
    input: ArrayLike, dim: Axes = None, unbiased: builtins.bool | None = None, keepdim: Flag = False, *,
    correction: Real | None = None, axis: Axes = None, keepdims: Flag | None = None,
) -> tuple[Tensor, Tensor]:
    """`var` and `mean`, as a pair.

    >>> tt.var_mean(tt.tensor([1., 3., 5.]))
    (tensor(4.), tensor(3.))
    """

def vdot(input: ArrayLike, other: ArrayLike, *, out: Out = None) -> Tensor:
    """`dot`, with the first vector conjugated.

    >>> tt.vdot(tt.tensor([1j]), tt.tensor([1j]))
    tensor(1.+0.j)
    """

def view_as_complex(input: ArrayLike) -> Tensor:
    """A real tensor whose last dim is the real and imaginary parts, as a complex one.

    >>> tt.view_as_complex(tt.tensor([[1., 2.], [3., 4.]]))
    tensor([1.+2.j, 3.+4.j])
    """

def view_as_real(input: ArrayLike) -> Tensor:
    """A complex tensor as a real one, with a last dim of the real and imaginary parts.

    >>> tt.view_as_real(tt.tensor([1 + 2j]))
    tensor([[1., 2.]])
    """

def vsplit(
    input: ArrayLike, indices_or_sections: Int | Ints | None = None, *, sections: Int | Ints | None = None,
    indices: Int | Ints | None = None,
) -> tuple[Tensor, ...]:
    """`tensor_split` along dim 0 of a matrix or more. A number of sections must divide the size.

    >>> tt.vsplit(tt.tensor([[1, 2], [3, 4]]), 2)
    (tensor([[1, 2]]), tensor([[3, 4]]))
    """

def vstack(tensors: Sequence[object], *, out: Out = None) -> Tensor:
    """Join along dim 0, with vectors as rows.

    >>> tt.vstack([tt.tensor([1, 2]), tt.tensor([3, 4])])
    tensor([[1, 2],
            [3, 4]])
    """

@overload
def where(condition: Tensor, input: None=None, other: None=None) -> tuple[Tensor, ...]:
    """`input` where `condition` holds and `other` elsewhere. Given only a condition, `nonzero` as a tuple.

    >>> x = tt.tensor([3, -1, 2])
    >>> tt.where(x > 0, x, 0)
    tensor([3, 0, 2])
    >>> tt.where(x > 0)
    (tensor([0, 2]),)
    """

@overload
def where(condition: Tensor, input: Operand, other: Operand, *, out: Tensor | None=None) -> Tensor:
    """`input` where `condition` holds and `other` elsewhere. Given only a condition, `nonzero` as a tuple.

    >>> x = tt.tensor([3, -1, 2])
    >>> tt.where(x > 0, x, 0)
    tensor([3, 0, 2])
    >>> tt.where(x > 0)
    (tensor([0, 2]),)
    """

@overload
def where(condition: Tensor, *, self: Number | None, other: Operand, out: Tensor | None=None) -> Tensor:
    """`input` where `condition` holds and `other` elsewhere. Given only a condition, `nonzero` as a tuple.

    >>> x = tt.tensor([3, -1, 2])
    >>> tt.where(x > 0, x, 0)
    tensor([3, 0, 2])
    >>> tt.where(x > 0)
    (tensor([0, 2]),)
    """

def xlogy(
    input: Operand | None = None, other: Operand | None = None, *, out: Out = None, self: Operand | None = None,
) -> Tensor:
    """input * log(other), and 0 where `input` is 0.

    >>> tt.xlogy(tt.tensor([0., 2.]), 0)
    tensor([0., -inf])
    """

def zero_(self: Tensor) -> Tensor:
    """Set every element to zero.

    >>> x = tt.ones(3)
    >>> _ = x[1:].zero_()
    >>> x
    tensor([1., 0., 0.])
    """

def zeros(
    *sizes: Int | Ints, out: Out = None, dtype: DType | None = None, size: Ints | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """A tensor of the given shape, full of zeros.

    >>> tt.zeros(3, dtype=tt.int8)
    tensor([0, 0, 0], dtype=tinytensor.int8)
    """

def zeros_like(
    input: ArrayLike, *, dtype: DType | None = None, memory_format: MemoryFormat | None = None,
    layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """Zeros with the shape, dtype and stride order of `input`.

    >>> tt.zeros_like(tt.tensor([4, 5]))
    tensor([0, 0])
    """
