"""The Tensor class, as a table of contents: each method is a function of `_ops`, bound in one line."""

cimport cython
from cpython.number cimport PyNumber_Float, PyNumber_Long

from tinytensor._core.base cimport TensorBase, register_tensor_type, take_over, twin
from tinytensor._core.dtype cimport dtype_of
from tinytensor._core.naming cimport publish
from tinytensor._engine.arguments cimport check_placement, read_tensor
from tinytensor._interop.buffer cimport export_buffer, release_buffer
from tinytensor._kernels.elements cimport INT64, item_size
from tinytensor._ops.dims cimport transposed, with_dims_reversed
from tinytensor._ops.facts cimport shape_of
from tinytensor._ops.operators cimport Operators
from tinytensor._ops.subscript cimport get_item, set_item
from tinytensor._ops.values cimport only_number, real_number
from tinytensor._ops.windows cimport iterate

from tinytensor._core.device import CPU, strided
from tinytensor._core.dtype import BY_NAME as DTYPES
from tinytensor._core.forks import fork_guard
from tinytensor._interop import dlpack
from tinytensor._ops import (
    arrange, composite, copies, create, dims, exchange, facts, feed, legacy, lookup, matrices, order, pickling,
    pointwise, printing, products, random, rebind, reduce, reshape as reshaping, scan, scatter as scattering,
    softmax as softmaxes, tally, values, windows,
)

cdef tuple API_VERSIONS = (None, "2021.12", "2022.12", "2023.12", "2024.12", "2025.12")


@cython.final
@cython.no_gc
@cython.binding(False)
@cython.embedsignature(True)
@cython.embedsignature.format("clinic")
cdef class Tensor(Operators):
    """Tensor(*args, size=None, device=None)\n--

    A strided view of a storage, with a dtype.

    Make one with `tensor`, `feed`, `from_numpy` or a factory such as `zeros`. As in PyTorch,
    `Tensor(2, 3)` is uninitialised and `Tensor([1, 2])` has the default dtype.

    >>> tt.Tensor([1, 2])
    tensor([1., 2.])
    >>> tt.Tensor(2, 3).shape
    tinytensor.Size([2, 3])
    """

    def __init__(self, *args, size=None, device=None):
        legacy.initialise(self, args, size, device)

    # What it is

    @property
    def shape(self):
        """The size of each dim.

        >>> tt.zeros(2, 3).shape
        tinytensor.Size([2, 3])
        """
        return shape_of(self)

    def sizes(self):
        """The size of each dim: the same object as `shape`.

        >>> tt.zeros(2, 3).sizes()
        tinytensor.Size([2, 3])
        """
        return shape_of(self)

    @property
    def dtype(self):
        """The type of the elements.

        >>> tt.tensor([1, 2]).dtype
        tinytensor.int64
        """
        return dtype_of(self.code)

    @property
    def ndim(self):
        """The number of dims.

        >>> tt.zeros(2, 3).ndim
        2
        """
        return self.rank

    @property
    def itemsize(self):
        """The size of one element in bytes.

        >>> tt.zeros(3, dtype=tt.int16).itemsize
        2
        """
        return item_size(self.code)

    @property
    def nbytes(self):
        """The size of all the elements in bytes.

        >>> tt.zeros(3, dtype=tt.int16).nbytes
        6
        """
        return self.count * item_size(self.code)

    @property
    def device(self):
        """Always the CPU.

        >>> tt.ones(2).device
        device(type='cpu')
        """
        return CPU

    @property
    def layout(self):
        """Always `strided`.

        >>> tt.ones(2).layout
        tinytensor.strided
        """
        return strided

    @property
    def is_cpu(self):
        """Always True.

        >>> tt.ones(2).is_cpu
        True
        """
        return True

    @property
    def is_cuda(self):
        """Always False.

        >>> tt.ones(2).is_cuda
        False
        """
        return False

    @property
    def requires_grad(self):
        """Always False: there is no autograd.

        >>> tt.ones(2).requires_grad
        False
        """
        return False

    @requires_grad.setter
    def requires_grad(self, value):
        check_placement(None, None, value)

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
    def T(self):
        """A view with the dims in reverse order.

        >>> tt.tensor([[1, 2], [3, 4]]).T
        tensor([[1, 3],
                [2, 4]])
        """
        return with_dims_reversed(self)

    @property
    def mT(self):
        """A view with the last two dims swapped.

        >>> tt.zeros(5, 2, 3).mT.shape
        tinytensor.Size([5, 3, 2])
        """
        if self.rank == 1:
            raise RuntimeError("mT: expected a matrix or a batch of matrices, got 1 dim")
        return transposed(self, -2 if self.rank else 0, -1, "mT")

    @property
    def data(self):
        """A view of the whole tensor. Assigning a tensor makes this one a view of that.

        >>> x = tt.zeros(2)
        >>> x.data[0] = 9
        >>> x
        tensor([9., 0.])
        """
        return twin(self)

    @data.setter
    def data(self, value):
        take_over(self, read_tensor(value, "data", "the value"))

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

    def __getitem__(self, key):
        return get_item(self, key)

    def __setitem__(self, key, value):
        set_item(self, key, value)

    def __delitem__(self, key):
        raise TypeError("the elements of a tensor cannot be deleted")

    def __reversed__(self):
        return arrange.flip(self, 0)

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

    bfloat16 = copies.cast_method("bfloat16", DTYPES["bfloat16"])
    bool = copies.cast_method("bool", DTYPES["bool"])
    byte = copies.cast_method("byte", DTYPES["uint8"])
    cdouble = copies.cast_method("cdouble", DTYPES["complex128"])
    cfloat = copies.cast_method("cfloat", DTYPES["complex64"])
    char = copies.cast_method("char", DTYPES["int8"])
    double = copies.cast_method("double", DTYPES["float64"])
    float = copies.cast_method("float", DTYPES["float32"])
    half = copies.cast_method("half", DTYPES["float16"])
    int = copies.cast_method("int", DTYPES["int32"])
    long = copies.cast_method("long", DTYPES["int64"])
    short = copies.cast_method("short", DTYPES["int16"])

    # New tensors like it

    new = legacy.new
    new_empty = create.new_empty
    new_full = create.new_full
    new_ones = create.new_ones
    new_tensor = feed.new_tensor
    new_zeros = create.new_zeros

    # Elementwise

    @property
    def real(self):
        """A view of the real parts; a real tensor itself.

        >>> tt.tensor([1 + 2j, 3 + 4j]).real
        tensor([1., 3.])
        """
        return composite.real(self)

    @real.setter
    def real(self, value):
        composite.real(self)[...] = value

    @property
    def imag(self):
        """A view of the imaginary parts.

        >>> x = tt.tensor([1 + 2j])
        >>> x.imag = 9
        >>> x
        tensor([1.+9.j])
        """
        return composite.imag(self)

    @imag.setter
    def imag(self, value):
        composite.imag(self)[...] = value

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

    def __len__(self):
        if self.rank == 0:
            raise TypeError("a 0-d tensor has no len()")
        return (<TensorBase>self).sizes[0]

    def __iter__(self):
        return iterate(self)

    def __bool__(self):
        return only_number(self, RuntimeError) != 0

    def __int__(self):
        return PyNumber_Long(real_number(self))

    def __float__(self):
        return PyNumber_Float(real_number(self))

    def __complex__(self):
        return complex(only_number(self, ValueError))

    def __index__(self):
        if self.code > INT64 or self.count != 1:
            raise TypeError("only an integer tensor of one element can be an index")
        return PyNumber_Long(only_number(self, TypeError))

    def __repr__(self):
        return printing.as_text(self)

    def __format__(self, str spec not None):
        return format(only_number(self, TypeError), spec) if self.rank == 0 else object.__format__(self, spec)

    def _repr_html_(self):
        return printing.as_html(self)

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

    def __array_namespace__(self, /, *, api_version=None):
        """The module `tinytensor.array_api`, which serves each version of the Array API standard up to 2025.12.

        >>> tt.ones(2).__array_namespace__().__name__
        'tinytensor.array_api'
        """
        if api_version not in API_VERSIONS:
            raise ValueError(f"__array_namespace__: api_version must be one of {API_VERSIONS}; got {api_version!r}")
        with fork_guard:
            import tinytensor.array_api
        return tinytensor.array_api

    def to_device(self, device not None, /, *, stream=None):
        """This tensor, which is on the CPU already. It is the Array API's way to say `to(device)`.

        >>> tt.ones(2).to_device("cpu")
        tensor([1., 1.])
        """
        check_placement(None, device, False)
        if stream is not None:
            raise ValueError("to_device: the CPU has no streams, so stream must be None")
        return self

    def __array_function__(self, function, types, args, kwargs):
        with fork_guard:
            from tinytensor._ops.numpy_calls import call_function
        return call_function(function, args, kwargs)

    def __array_ufunc__(self, ufunc, method, *inputs, **kwargs):
        with fork_guard:
            from tinytensor._ops.numpy_calls import call_ufunc
        return call_ufunc(ufunc, method, inputs, kwargs)

    def __getbuffer__(self, Py_buffer* view, int flags):
        export_buffer(self, view, flags)

    def __releasebuffer__(self, Py_buffer* view):
        release_buffer(view)


cdef TensorBase new_tensor():
    return Tensor.__new__(Tensor)


publish(Tensor, "tinytensor.Tensor")
register_tensor_type(Tensor, new_tensor)
