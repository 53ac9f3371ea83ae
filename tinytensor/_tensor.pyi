"""Mirrors the table of contents in `_tensor.pyx`. A method's signature is in its own module's stub."""

import builtins
import sys
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import Any, Never, NoReturn, final, type_check_only

import numpy as np

from tinytensor._core.device import device, layout
from tinytensor._core.dtype import dtype
from tinytensor._core.shape import Size
from tinytensor._interop import dlpack
from tinytensor._ops import (
    arrange,
    composite,
    copies,
    create,
    dims,
    exchange,
    facts,
    feed,
    legacy,
    lookup,
    matrices,
    order,
    pickling,
    pointwise,
    products,
    random,
    rebind,
    reduce,
    scan,
    tally,
    values,
    windows,
)
from tinytensor._ops import reshape as reshaping
from tinytensor._ops import scatter as scattering
from tinytensor._ops import softmax as softmaxes
from tinytensor._ops.operators import Operators
from tinytensor._types import ArrayLike, Data, Device, Ints, Key, MemoryFormat, Number, Operand

@type_check_only
def _cast(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor: ...

@final
class Tensor(Operators):
    def __init__(self, *args: Data, size: Ints | None = None, device: Device | None = None) -> None: ...

    # What it is

    @property
    def shape(self) -> Size: ...
    def sizes(self) -> Size: ...
    @property
    def dtype(self) -> dtype: ...
    @property
    def ndim(self) -> builtins.int: ...
    @property
    def itemsize(self) -> builtins.int: ...
    @property
    def nbytes(self) -> builtins.int: ...
    @property
    def device(self) -> device: ...
    @property
    def layout(self) -> layout: ...
    @property
    def is_cpu(self) -> builtins.bool: ...
    @property
    def is_cuda(self) -> builtins.bool: ...
    requires_grad: builtins.bool

    data_ptr = facts.data_ptr
    dim = facts.dim
    element_size = facts.element_size
    is_complex = facts.is_complex
    is_contiguous = facts.is_contiguous
    is_floating_point = facts.is_floating_point
    nelement = facts.numel
    numel = facts.numel
    size = facts.size
    storage_offset = facts.storage_offset
    stride = facts.stride
    untyped_storage = facts.untyped_storage

    # Views

    @property
    def T(self) -> Tensor: ...
    @property
    def mT(self) -> Tensor: ...
    data: Tensor

    as_strided = windows.as_strided
    broadcast_to = dims.broadcast_to_method
    chunk = windows.chunk
    detach = dims.detach
    diagonal = windows.diagonal
    expand = dims.expand
    expand_as = dims.expand_as
    flatten = reshaping.flatten
    moveaxis = dims.movedim
    movedim = dims.movedim
    narrow = windows.narrow
    permute = dims.permute_method
    ravel = reshaping.ravel
    reshape = reshaping.reshape_method
    reshape_as = reshaping.reshape_as
    select = windows.select
    split = windows.split_method
    split_with_sizes = windows.split_with_sizes
    squeeze = dims.squeeze
    swapaxes = dims.swapaxes
    t = dims.t
    tensor_split = windows.tensor_split
    transpose = dims.transpose
    unbind = windows.unbind
    unflatten = reshaping.unflatten
    unfold = windows.unfold
    unsqueeze = dims.unsqueeze
    view = reshaping.view
    view_as = reshaping.view_as

    # Indexing

    def __getitem__(self, key: Key, /) -> Tensor: ...
    def __setitem__(self, key: Key, value: Number | ArrayLike, /) -> None: ...
    def __delitem__(self, key: Never, /) -> NoReturn: ...
    def __reversed__(self) -> Tensor: ...

    argwhere = lookup.argwhere
    gather = lookup.gather
    index_add = scattering.index_add
    index_add_ = scattering.index_add_
    index_copy = scattering.index_copy
    index_copy_ = scattering.index_copy_
    index_fill = scattering.index_fill
    index_fill_ = scattering.index_fill_
    index_put = scattering.index_put
    index_put_ = scattering.index_put_
    index_select = lookup.index_select
    masked_scatter = scattering.masked_scatter
    masked_scatter_ = scattering.masked_scatter_
    masked_select = lookup.masked_select
    nonzero = lookup.nonzero
    scatter = scattering.scatter
    scatter_ = scattering.scatter_
    scatter_add = scattering.scatter_add
    scatter_add_ = scattering.scatter_add_
    scatter_reduce = scattering.scatter_reduce
    scatter_reduce_ = scattering.scatter_reduce_
    take = lookup.take
    take_along_dim = lookup.take_along_dim

    # Rearranged copies

    diag = arrange.diag
    diag_embed = arrange.diag_embed
    flip = arrange.flip
    fliplr = arrange.fliplr
    flipud = arrange.flipud
    hsplit = arrange.hsplit
    repeat = arrange.repeat
    repeat_interleave = arrange.repeat_interleave
    roll = arrange.roll
    rot90 = arrange.rot90
    tile = arrange.tile
    tril = arrange.tril
    tril_ = arrange.tril_
    triu = arrange.triu
    triu_ = arrange.triu_
    vsplit = arrange.vsplit

    # Changes to the header

    resize_ = rebind.resize_
    resize_as_ = rebind.resize_as_
    set_ = rebind.set_
    squeeze_ = dims.squeeze_
    t_ = dims.t_
    transpose_ = dims.transpose_
    unsqueeze_ = dims.unsqueeze_

    # Copies, casts and writes

    clone = copies.clone
    contiguous = copies.contiguous
    copy_ = copies.copy_
    cpu = copies.cpu
    fill_ = copies.fill_
    pin_memory = copies.pin_memory
    to = copies.to
    type = legacy.type_method
    type_as = copies.type_as
    zero_ = copies.zero_

    bfloat16 = _cast
    bool = _cast
    byte = _cast
    cdouble = _cast
    cfloat = _cast
    char = _cast
    double = _cast
    float = _cast
    half = _cast
    int = _cast
    long = _cast
    short = _cast

    # New tensors like it

    new = legacy.new
    new_empty = create.new_empty
    new_full = create.new_full
    new_ones = create.new_ones
    new_tensor = feed.new_tensor
    new_zeros = create.new_zeros

    # Elementwise

    @property
    def real(self) -> Tensor: ...
    @real.setter
    def real(self, value: Operand) -> None: ...
    @property
    def imag(self) -> Tensor: ...
    @imag.setter
    def imag(self, value: Operand) -> None: ...

    abs, abs_ = pointwise.abs, pointwise.abs_
    acos, acos_ = pointwise.acos, pointwise.acos_
    acosh, acosh_ = pointwise.acosh, pointwise.acosh_
    add, add_ = pointwise.add, pointwise.add_
    addcmul, addcmul_ = pointwise.addcmul, pointwise.addcmul_
    allclose = pointwise.allclose
    angle = pointwise.angle
    asin, asin_ = pointwise.asin, pointwise.asin_
    asinh, asinh_ = pointwise.asinh, pointwise.asinh_
    atan, atan_ = pointwise.atan, pointwise.atan_
    atan2, atan2_ = pointwise.atan2, pointwise.atan2_
    atanh, atanh_ = pointwise.atanh, pointwise.atanh_
    bitwise_and, bitwise_and_ = pointwise.bitwise_and, pointwise.bitwise_and_
    bitwise_left_shift, bitwise_left_shift_ = pointwise.bitwise_left_shift, pointwise.bitwise_left_shift_
    bitwise_not, bitwise_not_ = pointwise.bitwise_not, pointwise.bitwise_not_
    bitwise_or, bitwise_or_ = pointwise.bitwise_or, pointwise.bitwise_or_
    bitwise_right_shift, bitwise_right_shift_ = pointwise.bitwise_right_shift, pointwise.bitwise_right_shift_
    bitwise_xor, bitwise_xor_ = pointwise.bitwise_xor, pointwise.bitwise_xor_
    ceil, ceil_ = pointwise.ceil, pointwise.ceil_
    clamp, clamp_ = pointwise.clamp, pointwise.clamp_
    clamp_max, clamp_max_ = pointwise.clamp_max, pointwise.clamp_max_
    clamp_min, clamp_min_ = pointwise.clamp_min, pointwise.clamp_min_
    clip, clip_ = pointwise.clamp, pointwise.clamp_
    conj = composite.conj
    copysign, copysign_ = pointwise.copysign, pointwise.copysign_
    cos, cos_ = pointwise.cos, pointwise.cos_
    cosh, cosh_ = pointwise.cosh, pointwise.cosh_
    diff = composite.diff
    div, div_ = pointwise.div, pointwise.div_
    divide, divide_ = pointwise.div, pointwise.div_
    eq, eq_ = pointwise.eq, pointwise.eq_
    erf, erf_ = pointwise.erf, pointwise.erf_
    exp, exp_ = pointwise.exp, pointwise.exp_
    exp2, exp2_ = pointwise.exp2, pointwise.exp2_
    expm1, expm1_ = pointwise.expm1, pointwise.expm1_
    floor, floor_ = pointwise.floor, pointwise.floor_
    floor_divide, floor_divide_ = pointwise.floor_divide, pointwise.floor_divide_
    fmod, fmod_ = pointwise.fmod, pointwise.fmod_
    frac, frac_ = pointwise.frac, pointwise.frac_
    ge, ge_ = pointwise.ge, pointwise.ge_
    gt, gt_ = pointwise.gt, pointwise.gt_
    hypot, hypot_ = pointwise.hypot, pointwise.hypot_
    isclose = pointwise.isclose
    isfinite = pointwise.isfinite
    isinf = pointwise.isinf
    isnan = pointwise.isnan
    le, le_ = pointwise.le, pointwise.le_
    lerp, lerp_ = pointwise.lerp, pointwise.lerp_
    log, log_ = pointwise.log, pointwise.log_
    log10, log10_ = pointwise.log10, pointwise.log10_
    log1p, log1p_ = pointwise.log1p, pointwise.log1p_
    log2, log2_ = pointwise.log2, pointwise.log2_
    logaddexp = pointwise.logaddexp
    logical_and, logical_and_ = pointwise.logical_and, pointwise.logical_and_
    logical_not, logical_not_ = pointwise.logical_not, pointwise.logical_not_
    logical_or, logical_or_ = pointwise.logical_or, pointwise.logical_or_
    logical_xor, logical_xor_ = pointwise.logical_xor, pointwise.logical_xor_
    lt, lt_ = pointwise.lt, pointwise.lt_
    masked_fill, masked_fill_ = pointwise.masked_fill, pointwise.masked_fill_
    maximum = pointwise.maximum
    minimum = pointwise.minimum
    mul, mul_ = pointwise.mul, pointwise.mul_
    multiply, multiply_ = pointwise.mul, pointwise.mul_
    nan_to_num, nan_to_num_ = pointwise.nan_to_num, pointwise.nan_to_num_
    ne, ne_ = pointwise.ne, pointwise.ne_
    neg, neg_ = pointwise.neg, pointwise.neg_
    outer = composite.outer
    pow, pow_ = pointwise.pow, pointwise.pow_
    reciprocal, reciprocal_ = pointwise.reciprocal, pointwise.reciprocal_
    relu, relu_ = pointwise.relu, pointwise.relu_
    remainder, remainder_ = pointwise.remainder, pointwise.remainder_
    round, round_ = pointwise.round, pointwise.round_
    rsqrt, rsqrt_ = pointwise.rsqrt, pointwise.rsqrt_
    sigmoid, sigmoid_ = pointwise.sigmoid, pointwise.sigmoid_
    sign, sign_ = pointwise.sign, pointwise.sign_
    sin, sin_ = pointwise.sin, pointwise.sin_
    sinh, sinh_ = pointwise.sinh, pointwise.sinh_
    sqrt, sqrt_ = pointwise.sqrt, pointwise.sqrt_
    square, square_ = pointwise.square, pointwise.square_
    sub, sub_ = pointwise.sub, pointwise.sub_
    subtract, subtract_ = pointwise.sub, pointwise.sub_
    tan, tan_ = pointwise.tan, pointwise.tan_
    tanh, tanh_ = pointwise.tanh, pointwise.tanh_
    true_divide, true_divide_ = pointwise.true_divide, pointwise.true_divide_
    trunc, trunc_ = pointwise.trunc, pointwise.trunc_
    where = pointwise.where_method

    # Reductions

    all = reduce.all
    amax = reduce.amax
    amin = reduce.amin
    aminmax = reduce.aminmax
    any = reduce.any
    argmax = reduce.argmax
    argmin = reduce.argmin
    count_nonzero = reduce.count_nonzero
    log_softmax = softmaxes.log_softmax
    logsumexp = reduce.logsumexp
    max = reduce.max
    mean = reduce.mean
    min = reduce.min
    nanmean = reduce.nanmean
    nansum = reduce.nansum
    norm = reduce.norm
    prod = reduce.prod
    softmax = softmaxes.softmax
    std = reduce.std
    sum = reduce.sum
    var = reduce.var

    # Products and random numbers

    addmm = products.addmm
    addmm_ = products.addmm_
    baddbmm = products.baddbmm
    baddbmm_ = products.baddbmm_
    bernoulli = random.bernoulli
    bernoulli_ = random.bernoulli_
    bmm = products.bmm
    cross = matrices.cross
    det = matrices.det
    dot = products.dot
    inverse = matrices.inverse
    matmul = products.matmul
    mm = products.mm
    multinomial = random.multinomial
    mv = products.mv
    normal_ = random.normal_
    trace = matrices.trace
    uniform_ = random.uniform_

    # As Python values

    __bytes__ = values.to_bytes
    equal = values.equal
    item = values.item
    tolist = values.tolist

    def __len__(self) -> builtins.int: ...
    def __iter__(self) -> Iterator[Tensor]: ...
    def __bool__(self) -> builtins.bool: ...
    def __int__(self) -> builtins.int: ...
    def __float__(self) -> builtins.float: ...
    def __complex__(self) -> complex: ...
    def __index__(self) -> builtins.int: ...
    def __format__(self, spec: str) -> str: ...
    def _repr_html_(self) -> str: ...

    # Order, scans and counts

    argsort = order.argsort
    bincount = tally.bincount
    cummax = scan.cummax
    cummin = scan.cummin
    cumprod = scan.cumprod
    cumprod_ = scan.cumprod_
    cumsum = scan.cumsum
    cumsum_ = scan.cumsum_
    histc = tally.histc
    kthvalue = order.kthvalue
    median = order.median
    quantile = order.quantile
    sort = order.sort
    topk = order.topk
    unique = tally.unique
    unique_consecutive = tally.unique_consecutive

    # Exchange

    __array__ = exchange.as_ndarray
    __copy__ = dims.detach
    __deepcopy__ = pickling.deepcopy
    __dlpack__ = dlpack.export_dlpack
    __dlpack_device__ = dlpack.dlpack_device
    __reduce_ex__ = pickling.reduce_ex
    __sizeof__ = pickling.size_in_memory
    numpy = exchange.numpy

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType: ...
    def to_device(self, device: Device, /, *, stream: None = None) -> Tensor: ...
    def __array_function__(
        self, function: Callable[..., Any], types: Iterable[builtins.type], args: tuple[Any, ...],
        kwargs: dict[str, Any],
    ) -> Any: ...
    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any: ...

    if sys.version_info >= (3, 12):
        def __buffer__(self, flags: builtins.int, /) -> memoryview: ...
        def __release_buffer__(self, buffer: memoryview, /) -> None: ...
    else:
        @type_check_only
        def __buffer__(self, flags: builtins.int, /) -> memoryview: ...
