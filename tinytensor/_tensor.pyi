"""The properties and protocols of `_tensor.pyx`. The declared methods are in `_methods.pyi`."""

import builtins
import sys
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import Any, Never, NoReturn, Self, type_check_only

import numpy as np

from tinytensor._core.device import device, layout
from tinytensor._core.dtype import dtype
from tinytensor._core.shape import Size
from tinytensor._methods import Methods
from tinytensor._ops.pointwise.operators import Operators
from tinytensor._types import ArrayLike, Data, Device, Ints, Key, Number, Operand

class Tensor(Operators, Methods):
    """A strided view of a storage, with a dtype.

    Make one with `tensor`, `feed`, `from_numpy` or a factory such as `zeros`. As in PyTorch,
    `Tensor(2, 3)` is uninitialised and `Tensor([1, 2])` has the default dtype.

    >>> tt.Tensor([1, 2])
    tensor([1., 2.])
    >>> tt.Tensor(2, 3).shape
    tinytensor.Size([2, 3])
    """
    def __new__(cls, *args: Any, **keywords: Any) -> Self: ...
    def __init__(self, *args: Data, size: Ints | None = None, device: Device | None = None) -> None: ...
    def __setattr__(self, name: str, value: Any, /) -> None: ...
    @staticmethod
    def _make_subclass(cls: builtins.type, data: Tensor, requires_grad: builtins.bool = False) -> Any: ...
    @staticmethod
    def _make_wrapper_subclass(cls: builtins.type, *args: Any, **keywords: Any) -> Any: ...
    @classmethod
    def __torch_function__(
        cls, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any: ...
    @property
    def shape(self) -> Size:
        """The size of each dim.

        >>> tt.zeros(2, 3).shape
        tinytensor.Size([2, 3])
        """
    def sizes(self) -> Size:
        """The size of each dim: the same object as `shape`.

        >>> tt.zeros(2, 3).sizes()
        tinytensor.Size([2, 3])
        """
    @property
    def dtype(self) -> dtype:
        """The type of the elements.

        >>> tt.tensor([1, 2]).dtype
        tinytensor.int64
        """
    @property
    def ndim(self) -> builtins.int:
        """The number of dims.

        >>> tt.zeros(2, 3).ndim
        2
        """
    @property
    def itemsize(self) -> builtins.int:
        """The size of one element in bytes.

        >>> tt.zeros(3, dtype=tt.int16).itemsize
        2
        """
    @property
    def nbytes(self) -> builtins.int:
        """The size of all the elements in bytes.

        >>> tt.zeros(3, dtype=tt.int16).nbytes
        6
        """
    @property
    def device(self) -> device:
        """The CPU, or "meta" for a tensor without values.

        >>> tt.ones(2).device
        device(type='cpu')
        """
    @property
    def layout(self) -> layout:
        """`strided`, unless the tensor is sparse.

        >>> tt.ones(2).layout
        tinytensor.strided
        """
    @property
    def is_cpu(self) -> builtins.bool:
        """True, unless it is a meta tensor.

        >>> tt.ones(2).is_cpu
        True
        """
    @property
    def is_cuda(self) -> builtins.bool:
        """Always False.

        >>> print(tt.ones(2).is_cuda)
        False
        """
    @property
    def is_leaf(self) -> builtins.bool:
        """Always True.

        >>> print(tt.ones(2).is_leaf)
        True
        """
    @property
    def is_mps(self) -> builtins.bool:
        """Always False.

        >>> print(tt.ones(2).is_mps)
        False
        """
    @property
    def is_xpu(self) -> builtins.bool:
        """Always False.

        >>> print(tt.ones(2).is_xpu)
        False
        """
    @property
    def is_meta(self) -> builtins.bool:
        """Whether it is on the meta device, where it has a shape, strides and a dtype, but no values.

        >>> tt.ones(2).is_meta, tt.ones(2, device="meta").is_meta
        (False, True)
        """
    @property
    def is_sparse(self) -> builtins.bool:
        """Whether the layout is `sparse_coo`.

        >>> tt.ones(2).is_sparse, tt.ones(2).to_sparse().is_sparse
        (False, True)
        """
    @property
    def is_sparse_csr(self) -> builtins.bool:
        """Whether the layout is `sparse_csr`.

        >>> tt.eye(2).to_sparse_csr().is_sparse_csr
        True
        """
    @property
    def is_quantized(self) -> builtins.bool:
        """Always False.

        >>> print(tt.ones(2).is_quantized)
        False
        """
    @property
    def is_nested(self) -> builtins.bool:
        """Always False.

        >>> print(tt.ones(2).is_nested)
        False
        """
    @property
    def is_mkldnn(self) -> builtins.bool:
        """Always False.

        >>> print(tt.ones(2).is_mkldnn)
        False
        """
    @property
    def retains_grad(self) -> builtins.bool:
        """Always False.

        >>> print(tt.ones(2).retains_grad)
        False
        """
    @property
    def grad_fn(self) -> None:
        """Always None.

        >>> print(tt.ones(2).grad_fn)
        None
        """
    grad: None
    requires_grad: builtins.bool
    @property
    def T(self) -> Tensor:
        """A view with the dims in reverse order.

        >>> tt.tensor([[1, 2], [3, 4]]).T
        tensor([[1, 3],
                [2, 4]])
        """
    @property
    def mT(self) -> Tensor:
        """A view with the last two dims swapped.

        >>> tt.zeros(5, 2, 3).mT.shape
        tinytensor.Size([5, 3, 2])
        """
    @property
    def H(self) -> Tensor:
        """The conjugate transpose of a matrix.

        >>> tt.tensor([[1j, 2j]]).H.shape
        tinytensor.Size([2, 1])
        """
    @property
    def mH(self) -> Tensor:
        """`mT`, conjugated.

        >>> tt.tensor([[1j]]).mH
        tensor([[0.-1.j]])
        """
    data: Tensor
    def __getitem__(self, key: Key, /) -> Tensor: ...
    def __setitem__(self, key: Key, value: Number | ArrayLike, /) -> None: ...
    def __delitem__(self, key: Never, /) -> NoReturn: ...
    def __reversed__(self) -> Tensor: ...
    @property
    def real(self) -> Tensor:
        """A view of the real parts; a real tensor itself.

        >>> tt.tensor([1 + 2j, 3 + 4j]).real
        tensor([1., 3.])
        """
    @real.setter
    def real(self, value: Operand) -> None: ...
    @property
    def imag(self) -> Tensor:
        """A view of the imaginary parts.

        >>> x = tt.tensor([1 + 2j])
        >>> x.imag = 9
        >>> x
        tensor([1.+9.j])
        """
    @imag.setter
    def imag(self, value: Operand) -> None: ...
    def __len__(self) -> builtins.int: ...
    def __iter__(self) -> Iterator[Tensor]: ...
    def __bool__(self) -> builtins.bool: ...
    def __int__(self) -> builtins.int: ...
    def __float__(self) -> builtins.float: ...
    def __complex__(self) -> complex: ...
    def __index__(self) -> builtins.int: ...
    def __format__(self, spec: str) -> str: ...
    def _repr_html_(self) -> str: ...
    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType: ...
    def to_device(self, device: Device, /, *, stream: None = None) -> Tensor:
        """This tensor, which is on the CPU already. It is the Array API's way to say `to(device)`.

        >>> tt.ones(2).to_device("cpu")
        tensor([1., 1.])
        """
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
