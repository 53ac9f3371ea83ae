# Written by `python -m tools.describe`.

import builtins
from tinytensor._core.dtype import dtype
from tinytensor.array_api._inspection import __array_namespace_info__ as __array_namespace_info__
from tinytensor.array_api._elementwise import abs as abs
from tinytensor.array_api._elementwise import acos as acos
from tinytensor.array_api._elementwise import acosh as acosh
from tinytensor.array_api._elementwise import add as add
from tinytensor.array_api._statistics import all as all
from tinytensor.array_api._statistics import any as any
from tinytensor.array_api._creation import arange as arange
from tinytensor.array_api._searching import argmax as argmax
from tinytensor.array_api._searching import argmin as argmin
from tinytensor.array_api._searching import argsort as argsort
from tinytensor.array_api._creation import asarray as asarray
from tinytensor.array_api._elementwise import asin as asin
from tinytensor.array_api._elementwise import asinh as asinh
from tinytensor.array_api._dtypes import astype as astype
from tinytensor.array_api._elementwise import atan as atan
from tinytensor.array_api._elementwise import atan2 as atan2
from tinytensor.array_api._elementwise import atanh as atanh
from tinytensor.array_api._elementwise import bitwise_and as bitwise_and
from tinytensor.array_api._elementwise import bitwise_invert as bitwise_invert
from tinytensor.array_api._elementwise import bitwise_left_shift as bitwise_left_shift
from tinytensor.array_api._elementwise import bitwise_or as bitwise_or
from tinytensor.array_api._elementwise import bitwise_right_shift as bitwise_right_shift
from tinytensor.array_api._elementwise import bitwise_xor as bitwise_xor
from tinytensor.array_api._manipulation import broadcast_arrays as broadcast_arrays
from tinytensor.array_api._manipulation import broadcast_shapes as broadcast_shapes
from tinytensor.array_api._manipulation import broadcast_to as broadcast_to
from tinytensor.array_api._dtypes import can_cast as can_cast
from tinytensor.array_api._elementwise import ceil as ceil
from tinytensor.array_api._elementwise import clip as clip
from tinytensor.array_api._manipulation import concat as concat
from tinytensor.array_api._elementwise import conj as conj
from tinytensor.array_api._elementwise import copysign as copysign
from tinytensor.array_api._elementwise import cos as cos
from tinytensor.array_api._elementwise import cosh as cosh
from tinytensor.array_api._statistics import count_nonzero as count_nonzero
from tinytensor.array_api._statistics import cumulative_prod as cumulative_prod
from tinytensor.array_api._statistics import cumulative_sum as cumulative_sum
from tinytensor.array_api._statistics import diff as diff
from tinytensor.array_api._elementwise import divide as divide
from tinytensor.array_api._creation import empty as empty
from tinytensor.array_api._creation import empty_like as empty_like
from tinytensor.array_api._elementwise import equal as equal
from tinytensor.array_api._elementwise import exp as exp
from tinytensor.array_api._manipulation import expand_dims as expand_dims
from tinytensor.array_api._elementwise import expm1 as expm1
from tinytensor.array_api._creation import eye as eye
from tinytensor.array_api import fft as fft
from tinytensor.array_api._dtypes import finfo as finfo
from tinytensor.array_api._manipulation import flip as flip
from tinytensor.array_api._elementwise import floor as floor
from tinytensor.array_api._elementwise import floor_divide as floor_divide
from tinytensor.array_api._creation import from_dlpack as from_dlpack
from tinytensor.array_api._creation import full as full
from tinytensor.array_api._creation import full_like as full_like
from tinytensor.array_api._elementwise import greater as greater
from tinytensor.array_api._elementwise import greater_equal as greater_equal
from tinytensor.array_api._elementwise import hypot as hypot
from tinytensor.array_api._dtypes import iinfo as iinfo
from tinytensor.array_api._elementwise import imag as imag
from tinytensor.array_api._dtypes import isdtype as isdtype
from tinytensor.array_api._elementwise import isfinite as isfinite
from tinytensor.array_api._searching import isin as isin
from tinytensor.array_api._elementwise import isinf as isinf
from tinytensor.array_api._elementwise import isnan as isnan
from tinytensor.array_api._elementwise import less as less
from tinytensor.array_api._elementwise import less_equal as less_equal
from tinytensor.array_api import linalg as linalg
from tinytensor.array_api._creation import linspace as linspace
from tinytensor.array_api._elementwise import log as log
from tinytensor.array_api._elementwise import log10 as log10
from tinytensor.array_api._elementwise import log1p as log1p
from tinytensor.array_api._elementwise import log2 as log2
from tinytensor.array_api._elementwise import logaddexp as logaddexp
from tinytensor.array_api._elementwise import logical_and as logical_and
from tinytensor.array_api._elementwise import logical_not as logical_not
from tinytensor.array_api._elementwise import logical_or as logical_or
from tinytensor.array_api._elementwise import logical_xor as logical_xor
from tinytensor.array_api._products import matmul as matmul
from tinytensor.array_api._products import matrix_transpose as matrix_transpose
from tinytensor.array_api._statistics import max as max
from tinytensor.array_api._elementwise import maximum as maximum
from tinytensor.array_api._statistics import mean as mean
from tinytensor.array_api._creation import meshgrid as meshgrid
from tinytensor.array_api._statistics import min as min
from tinytensor.array_api._elementwise import minimum as minimum
from tinytensor.array_api._manipulation import moveaxis as moveaxis
from tinytensor.array_api._elementwise import multiply as multiply
from tinytensor.array_api._elementwise import negative as negative
from tinytensor.array_api._elementwise import nextafter as nextafter
from tinytensor.array_api._searching import nonzero as nonzero
from tinytensor.array_api._elementwise import not_equal as not_equal
from tinytensor.array_api._creation import ones as ones
from tinytensor.array_api._creation import ones_like as ones_like
from tinytensor.array_api._manipulation import permute_dims as permute_dims
from tinytensor.array_api._elementwise import positive as positive
from tinytensor.array_api._elementwise import pow as pow
from tinytensor.array_api._statistics import prod as prod
from tinytensor.array_api._elementwise import real as real
from tinytensor.array_api._elementwise import reciprocal as reciprocal
from tinytensor.array_api._elementwise import remainder as remainder
from tinytensor.array_api._manipulation import repeat as repeat
from tinytensor.array_api._manipulation import reshape as reshape
from tinytensor.array_api._dtypes import result_type as result_type
from tinytensor.array_api._manipulation import roll as roll
from tinytensor.array_api._elementwise import round as round
from tinytensor.array_api._searching import searchsorted as searchsorted
from tinytensor.array_api._elementwise import sign as sign
from tinytensor.array_api._elementwise import signbit as signbit
from tinytensor.array_api._elementwise import sin as sin
from tinytensor.array_api._elementwise import sinh as sinh
from tinytensor.array_api._searching import sort as sort
from tinytensor.array_api._elementwise import sqrt as sqrt
from tinytensor.array_api._elementwise import square as square
from tinytensor.array_api._manipulation import squeeze as squeeze
from tinytensor.array_api._manipulation import stack as stack
from tinytensor.array_api._statistics import std as std
from tinytensor.array_api._elementwise import subtract as subtract
from tinytensor.array_api._statistics import sum as sum
from tinytensor.array_api._manipulation import take as take
from tinytensor.array_api._manipulation import take_along_axis as take_along_axis
from tinytensor.array_api._elementwise import tan as tan
from tinytensor.array_api._elementwise import tanh as tanh
from tinytensor.array_api._products import tensordot as tensordot
from tinytensor.array_api._manipulation import tile as tile
from tinytensor.array_api._creation import tril as tril
from tinytensor.array_api._creation import triu as triu
from tinytensor.array_api._elementwise import trunc as trunc
from tinytensor.array_api._searching import unique_all as unique_all
from tinytensor.array_api._searching import unique_counts as unique_counts
from tinytensor.array_api._searching import unique_inverse as unique_inverse
from tinytensor.array_api._searching import unique_values as unique_values
from tinytensor.array_api._manipulation import unstack as unstack
from tinytensor.array_api._statistics import var as var
from tinytensor.array_api._products import vecdot as vecdot
from tinytensor.array_api._searching import where as where
from tinytensor.array_api._creation import zeros as zeros
from tinytensor.array_api._creation import zeros_like as zeros_like

__all__ = [
    "__array_api_version__", "__array_namespace_info__", "abs", "acos", "acosh", "add", "all", "any", "arange",
    "argmax", "argmin", "argsort", "asarray", "asin", "asinh", "astype", "atan", "atan2", "atanh", "bitwise_and",
    "bitwise_invert", "bitwise_left_shift", "bitwise_or", "bitwise_right_shift", "bitwise_xor", "bool",
    "broadcast_arrays", "broadcast_shapes", "broadcast_to", "can_cast", "ceil", "clip", "complex128", "complex64",
    "concat", "conj", "copysign", "cos", "cosh", "count_nonzero", "cumulative_prod", "cumulative_sum", "diff", "divide",
    "e", "empty", "empty_like", "equal", "exp", "expand_dims", "expm1", "eye", "fft", "finfo", "flip", "float32",
    "float64", "floor", "floor_divide", "from_dlpack", "full", "full_like", "greater", "greater_equal", "hypot",
    "iinfo", "imag", "inf", "int16", "int32", "int64", "int8", "isdtype", "isfinite", "isin", "isinf", "isnan", "less",
    "less_equal", "linalg", "linspace", "log", "log10", "log1p", "log2", "logaddexp", "logical_and", "logical_not",
    "logical_or", "logical_xor", "matmul", "matrix_transpose", "max", "maximum", "mean", "meshgrid", "min", "minimum",
    "moveaxis", "multiply", "nan", "negative", "newaxis", "nextafter", "nonzero", "not_equal", "ones", "ones_like",
    "permute_dims", "pi", "positive", "pow", "prod", "real", "reciprocal", "remainder", "repeat", "reshape",
    "result_type", "roll", "round", "searchsorted", "sign", "signbit", "sin", "sinh", "sort", "sqrt", "square",
    "squeeze", "stack", "std", "subtract", "sum", "take", "take_along_axis", "tan", "tanh", "tensordot", "tile", "tril",
    "triu", "trunc", "uint16", "uint32", "uint64", "uint8", "unique_all", "unique_counts", "unique_inverse",
    "unique_values", "unstack", "var", "vecdot", "where", "zeros", "zeros_like"
]

__array_api_version__: str
bool: dtype
complex128: dtype
complex64: dtype
e: builtins.float
float32: dtype
float64: dtype
inf: builtins.float
int16: dtype
int32: dtype
int64: dtype
int8: dtype
nan: builtins.float
newaxis: None
pi: builtins.float
uint16: dtype
uint32: dtype
uint64: dtype
uint8: dtype
