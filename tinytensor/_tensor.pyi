"""Mirrors the table of contents in `_tensor.pyx`. A method's signature is in its own module's stub."""

import builtins
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Never, NoReturn, final, type_check_only

from tinytensor._core.base import TensorBase
from tinytensor._core.device import device, layout
from tinytensor._core.dtype import dtype
from tinytensor._core.shape import Size
from tinytensor._interop import dlpack
from tinytensor._ops import (
    arrange,
    copies,
    create,
    dims,
    exchange,
    facts,
    feed,
    legacy,
    lookup,
    pickling,
    rebind,
    values,
    windows,
)
from tinytensor._ops import reshape as reshaping
from tinytensor._ops import scatter as scattering
from tinytensor._types import ArrayLike, Data, Device, Ints, Key, MemoryFormat, Number

@type_check_only
def _cast(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor: ...

@final
class Tensor(TensorBase):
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

    # Exchange

    __array__ = exchange.as_ndarray
    __copy__ = dims.detach
    __deepcopy__ = pickling.deepcopy
    __dlpack__ = dlpack.export_dlpack
    __dlpack_device__ = dlpack.dlpack_device
    __reduce_ex__ = pickling.reduce_ex
    numpy = exchange.numpy

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType: ...
    def to_device(self, device: Device, /, *, stream: None = None) -> Tensor: ...

    if sys.version_info >= (3, 12):
        def __buffer__(self, flags: builtins.int, /) -> memoryview: ...
        def __release_buffer__(self, buffer: memoryview, /) -> None: ...
    else:
        @type_check_only
        def __buffer__(self, flags: builtins.int, /) -> memoryview: ...
