# Written by `python -m tools.describe`.

import builtins
from collections.abc import Callable
from collections.abc import Sequence
from typing import Any
from typing import Literal
from typing import SupportsIndex
from typing import overload
from typing import type_check_only
from typing_extensions import CapsuleType
from numpy.typing import DTypeLike
from tinytensor._core.shape import Size
from tinytensor._core.storage import UntypedStorage
from tinytensor._ops.results import OldSvd
from tinytensor._ops.results import OldSlogdet
from tinytensor._ops.results import Frexp
from tinytensor._ops.results import Histogram
from tinytensor._ops.results import Mode
from tinytensor._ops.results import Nanmedian
from tinytensor._ops.views.typed_storage import TypedStorage
from tinytensor._tensor import Tensor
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

@type_check_only
class Methods:
    def __array__(self, dtype: DTypeLike | None = None, copy: Truth | None = None) -> NDArray:
        """The tensor as an ndarray, for `numpy.asarray`."""

    def __bytes__(self) -> bytes:
        """The raw elements, row-major. It refuses the integers that PyTorch would read as one byte each, or as a
        length.
        """

    def __copy__(self) -> Tensor:
        """A view of the whole tensor, of the same class and with the same attributes.

        >>> import copy
        >>> x = tt.ones(2)
        >>> copy.copy(x).data_ptr() == x.data_ptr()
        True
        """

    def __deepcopy__(self, memo: dict[builtins.int, Any], /) -> Tensor:
        """Copy the whole storage, once for all the tensors in one `copy.deepcopy`, so that views stay views."""

    def __dlpack__(
        self, *, stream: builtins.int | None = None, max_version: Ints | None = None, dl_device: Ints | None = None,
        copy: Truth | None = None,
    ) -> CapsuleType:
        """Export the tensor as a DLPack capsule. One with a negative stride is exported as a copy."""

    def __dlpack_device__(self) -> tuple[builtins.int, builtins.int]:
        """The DLPack device type and number of the CPU."""

    def __reduce_ex__(self, protocol: Int, /) -> tuple[Any, ...]:
        """Pickle the tensor's own elements, keeping its order of strides. Protocol 5 needs no copy."""

    def __sizeof__(self) -> builtins.int:
        """The bytes of the header and of the elements. As in NumPy, memory that is only borrowed does not count."""

    def _indices(self) -> Tensor:
        """`indices`, even if the tensor is not coalesced.

        >>> tt.tensor([[0, 7]]).to_sparse(layout=tt.sparse_coo)._indices().tolist()
        [[0], [1]]
        """

    def _nnz(self) -> builtins.int:
        """The number of values that a sparse tensor holds, in each matrix if it is a batch."""

    def _typed_storage(self) -> TypedStorage:
        """`untyped_storage`, read as elements of this tensor's dtype.

        >>> tt.arange(4)[2:].storage().tolist()
        [0, 1, 2, 3]
        """

    def _values(self) -> Tensor:
        """`values`, even if the tensor is not coalesced.

        >>> tt.tensor([[0, 7]]).to_sparse(layout=tt.sparse_coo)._values().tolist()
        [7]
        """

    def abs(input, *, out: Out = None) -> Tensor:
        """The absolute value of each element.

        >>> tt.abs(tt.tensor([1, -2]))
        tensor([1, 2])
        """

    def abs_(self) -> Tensor:
        """`abs`, in place.

        The absolute value of each element.

        >>> tt.abs(tt.tensor([1, -2]))
        tensor([1, 2])
        """

    def absolute(input, *, out: Out = None) -> Tensor:
        """Another name for `abs`.

        The absolute value of each element.

        >>> tt.abs(tt.tensor([1, -2]))
        tensor([1, 2])
        """

    def absolute_(self) -> Tensor:
        """`abs`, in place.

        The absolute value of each element.

        >>> tt.abs(tt.tensor([1, -2]))
        tensor([1, 2])
        """

    def acos(input, *, out: Out = None) -> Tensor:
        """The inverse cosine of each element.

        >>> tt.acos(tt.tensor([1., -1.]))
        tensor([0.0000, 3.1416])
        """

    def acos_(self) -> Tensor:
        """`acos`, in place.

        The inverse cosine of each element.

        >>> tt.acos(tt.tensor([1., -1.]))
        tensor([0.0000, 3.1416])
        """

    def acosh(input, *, out: Out = None) -> Tensor:
        """The inverse hyperbolic cosine of each element.

        >>> tt.acosh(tt.tensor([1., 2.]))
        tensor([0.0000, 1.3170])
        """

    def acosh_(self) -> Tensor:
        """`acosh`, in place.

        The inverse hyperbolic cosine of each element.

        >>> tt.acosh(tt.tensor([1., 2.]))
        tensor([0.0000, 1.3170])
        """

    def add(input, other: Operand, *, alpha: Value = 1, out: Out = None) -> Tensor:
        """`input + alpha * other`.

        >>> tt.add(tt.tensor([1, 2]), tt.tensor([3, 4]), alpha=10)
        tensor([31, 42])
        """

    def add_(self, other: Operand, *, alpha: Value = 1) -> Tensor:
        """`add`, in place.

        `input + alpha * other`.

        >>> tt.add(tt.tensor([1, 2]), tt.tensor([3, 4]), alpha=10)
        tensor([31, 42])
        """

    def addbmm(
        input, batch1: ArrayLike, batch2: ArrayLike, *, beta: Value = 1, alpha: Value = 1, out: Out = None,
    ) -> Tensor:
        """`beta * input + alpha * (batch1 @ batch2).sum(0)`.

        >>> tt.addbmm(tt.ones(1, 1), tt.ones(3, 1, 2), tt.ones(3, 2, 1))
        tensor([[7.]])
        """

    def addbmm_(self, batch1: ArrayLike, batch2: ArrayLike, *, beta: Value = 1, alpha: Value = 1) -> Tensor:
        """`addbmm`, in place. A tensor that had to be broadcast grows to the result's shape.

        >>> tt.ones(1).addbmm_(tt.ones(3, 1, 2), tt.ones(3, 2, 1))
        tensor([[7.]])
        """

    def addcdiv(input, tensor1: ArrayLike, tensor2: ArrayLike, *, value: Value = 1, out: Out = None) -> Tensor:
        """`input + value * tensor1 / tensor2`.

        >>> tt.addcdiv(tt.ones(2), tt.tensor([1., 2.]), tt.tensor([2., 8.]), value=10)
        tensor([6.0000, 3.5000])
        """

    def addcdiv_(self, tensor1: ArrayLike, tensor2: ArrayLike, *, value: Value = 1) -> Tensor:
        """`addcdiv`, in place.

        `input + value * tensor1 / tensor2`.

        >>> tt.addcdiv(tt.ones(2), tt.tensor([1., 2.]), tt.tensor([2., 8.]), value=10)
        tensor([6.0000, 3.5000])
        """

    def addcmul(input, tensor1: ArrayLike, tensor2: ArrayLike, *, value: Value = 1, out: Out = None) -> Tensor:
        """`input + value * tensor1 * tensor2`.

        >>> tt.addcmul(tt.ones(2), tt.tensor([1., 2.]), tt.tensor([3., 4.]), value=10)
        tensor([31., 81.])
        """

    def addcmul_(self, tensor1: ArrayLike, tensor2: ArrayLike, *, value: Value = 1) -> Tensor:
        """`addcmul`, in place.

        `input + value * tensor1 * tensor2`.

        >>> tt.addcmul(tt.ones(2), tt.tensor([1., 2.]), tt.tensor([3., 4.]), value=10)
        tensor([31., 81.])
        """

    def addmm(input, mat1: ArrayLike, mat2: ArrayLike, *, beta: Value = 1, alpha: Value = 1, out: Out = None) -> Tensor:
        """`beta * input + alpha * mm(mat1, mat2)`. With `beta=0`, NaN in `input` does not spread.

        >>> tt.addmm(tt.tensor([[100]]), tt.tensor([[1, 2]]), tt.tensor([[3], [4]]), alpha=2)
        tensor([[122]])
        """

    def addmm_(self, mat1: ArrayLike, mat2: ArrayLike, *, beta: Value = 1, alpha: Value = 1) -> Tensor:
        """`addmm`, in place.

        `beta * input + alpha * mm(mat1, mat2)`. With `beta=0`, NaN in `input` does not spread.

        >>> tt.addmm(tt.tensor([[100]]), tt.tensor([[1, 2]]), tt.tensor([[3], [4]]), alpha=2)
        tensor([[122]])
        """

    def addmv(input, mat: ArrayLike, vec: ArrayLike, *, beta: Value = 1, alpha: Value = 1, out: Out = None) -> Tensor:
        """`beta * input + alpha * mat @ vec`.

        >>> tt.addmv(tt.ones(2), tt.eye(2), tt.tensor([1., 2.]))
        tensor([2., 3.])
        """

    def addmv_(self, mat: ArrayLike, vec: ArrayLike, *, beta: Value = 1, alpha: Value = 1) -> Tensor:
        """`addmv`, in place.

        `beta * input + alpha * mat @ vec`.

        >>> tt.addmv(tt.ones(2), tt.eye(2), tt.tensor([1., 2.]))
        tensor([2., 3.])
        """

    def addr(input, vec1: ArrayLike, vec2: ArrayLike, *, beta: Value = 1, alpha: Value = 1, out: Out = None) -> Tensor:
        """`beta * input + alpha * outer(vec1, vec2)`. With a `beta` of 0, `input` is not read.

        >>> tt.addr(tt.ones(1, 2), tt.tensor([2.]), tt.tensor([1., 2.]))
        tensor([[3., 5.]])
        """

    def addr_(self, vec1: ArrayLike, vec2: ArrayLike, *, beta: Value = 1, alpha: Value = 1) -> Tensor:
        """`addr`, in place.

        `beta * input + alpha * outer(vec1, vec2)`. With a `beta` of 0, `input` is not read.

        >>> tt.addr(tt.ones(1, 2), tt.tensor([2.]), tt.tensor([1., 2.]))
        tensor([[3., 5.]])
        """

    def adjoint(input) -> Tensor:
        """The conjugate of each matrix's transpose, as `mH` is.

        >>> tt.adjoint(tt.tensor([[1j, 2]]))
        tensor([[0.-1.j],
                [2.-0.j]])
        """

    def all(
        input, dim: Axes = None, keepdim: Flag = False, *, out: Out = None, axis: Axes = None,
        keepdims: Flag | None = None,
    ) -> Tensor:
        """Whether every element over `dim`, or at all, is non-zero.

        >>> tt.all(tt.tensor([[1, 2], [0, 3]]), dim=1)
        tensor([ True, False])
        """

    def allclose(
        input, other: ArrayLike, rtol: Real = 1e-05, atol: Real = 1e-08, equal_nan: builtins.bool = False,
    ) -> builtins.bool:
        """Whether `isclose` holds everywhere.

        >>> tt.allclose(tt.tensor([1., 2.]), tt.tensor([1., 2.001]), atol=0.01)
        True
        """

    def amax(
        input, dim: Axes = None, keepdim: Flag = False, *, axis: Axes = None, keepdims: Flag | None = None,
        out: Out = None,
    ) -> Tensor:
        """The largest values over `dim`, which may be several dims or, by default, all. NaN wins.

        >>> tt.amax(tt.arange(8).view(2, 2, 2), dim=(1, 2))
        tensor([3, 7])
        """

    def amin(
        input, dim: Axes = None, keepdim: Flag = False, *, axis: Axes = None, keepdims: Flag | None = None,
        out: Out = None,
    ) -> Tensor:
        """The smallest values over `dim`, which may be several dims or, by default, all. NaN wins.

        >>> tt.amin(tt.arange(8).view(2, 2, 2), dim=(1, 2))
        tensor([0, 4])
        """

    def aminmax(
        input, *, dim: builtins.int | None = None, keepdim: Flag = False, axis: builtins.int | None = None,
        keepdims: Flag | None = None, out: Outs = None,
    ) -> MinAndMax:
        """The `(min, max)` along `dim`, or of everything.

        >>> tuple(tt.aminmax(tt.tensor([3, 1, 2])))
        (tensor(1), tensor(3))
        """

    def angle(input, *, out: Out = None) -> Tensor:
        """The argument of each element in radians: pi for a negative real one.

        >>> tt.angle(tt.tensor([1j, -1]))
        tensor([1.5708, 3.1416])
        """

    def any(
        input, dim: Axes = None, keepdim: Flag = False, *, out: Out = None, axis: Axes = None,
        keepdims: Flag | None = None,
    ) -> Tensor:
        """Whether some element over `dim`, or at all, is non-zero.

        >>> tt.any(tt.tensor([[0, 0], [0, 3]]), dim=1)
        tensor([False,  True])
        """

    def apply_(self, callable: Callable[[Any], Any]) -> Tensor:
        """Replace each element with what a Python function makes of it.

        >>> tt.tensor([1, 2]).apply_(lambda number: number * 10)
        tensor([10, 20])
        """

    def arccos(input, *, out: Out = None) -> Tensor:
        """Another name for `acos`.

        The inverse cosine of each element.

        >>> tt.acos(tt.tensor([1., -1.]))
        tensor([0.0000, 3.1416])
        """

    def arccos_(self) -> Tensor:
        """`acos`, in place.

        The inverse cosine of each element.

        >>> tt.acos(tt.tensor([1., -1.]))
        tensor([0.0000, 3.1416])
        """

    def arccosh(input, *, out: Out = None) -> Tensor:
        """Another name for `acosh`.

        The inverse hyperbolic cosine of each element.

        >>> tt.acosh(tt.tensor([1., 2.]))
        tensor([0.0000, 1.3170])
        """

    def arccosh_(self) -> Tensor:
        """`acosh`, in place.

        The inverse hyperbolic cosine of each element.

        >>> tt.acosh(tt.tensor([1., 2.]))
        tensor([0.0000, 1.3170])
        """

    def arcsin(input, *, out: Out = None) -> Tensor:
        """Another name for `asin`.

        The inverse sine of each element.

        >>> tt.asin(tt.tensor([1., 2.]))
        tensor([1.5708,    nan])
        """

    def arcsin_(self) -> Tensor:
        """`asin`, in place.

        The inverse sine of each element.

        >>> tt.asin(tt.tensor([1., 2.]))
        tensor([1.5708,    nan])
        """

    def arcsinh(input, *, out: Out = None) -> Tensor:
        """Another name for `asinh`.

        The inverse hyperbolic sine of each element.

        >>> tt.asinh(tt.tensor([0., 1.]))
        tensor([0.0000, 0.8814])
        """

    def arcsinh_(self) -> Tensor:
        """`asinh`, in place.

        The inverse hyperbolic sine of each element.

        >>> tt.asinh(tt.tensor([0., 1.]))
        tensor([0.0000, 0.8814])
        """

    def arctan(input, *, out: Out = None) -> Tensor:
        """Another name for `atan`.

        The inverse tangent of each element.

        >>> tt.atan(tt.tensor([1., tt.inf]))
        tensor([0.7854, 1.5708])
        """

    def arctan2(input, other: Operand, *, out: Out = None) -> Tensor:
        """Another name for `atan2`.

        The angle of the point with x = `other` and y = `input`.

        >>> tt.atan2(tt.tensor([1., -1.]), tt.tensor(-1.))
        tensor([ 2.3562, -2.3562])
        """

    def arctan2_(self, other: Operand) -> Tensor:
        """`atan2`, in place.

        The angle of the point with x = `other` and y = `input`.

        >>> tt.atan2(tt.tensor([1., -1.]), tt.tensor(-1.))
        tensor([ 2.3562, -2.3562])
        """

    def arctan_(self) -> Tensor:
        """`atan`, in place.

        The inverse tangent of each element.

        >>> tt.atan(tt.tensor([1., tt.inf]))
        tensor([0.7854, 1.5708])
        """

    def arctanh(input, *, out: Out = None) -> Tensor:
        """Another name for `atanh`.

        The inverse hyperbolic tangent of each element.

        >>> tt.atanh(tt.tensor([0.5, 1.]))
        tensor([0.5493,    inf])
        """

    def arctanh_(self) -> Tensor:
        """`atanh`, in place.

        The inverse hyperbolic tangent of each element.

        >>> tt.atanh(tt.tensor([0.5, 1.]))
        tensor([0.5493,    inf])
        """

    def argmax(
        input, dim: builtins.int | None = None, keepdim: Flag = False, *, axis: builtins.int | None = None,
        keepdims: Flag | None = None, out: Out = None,
    ) -> Tensor:
        """The position of the first largest element along `dim`, or in the flattened tensor.

        >>> tt.argmax(tt.tensor([1, 7, 7]))
        tensor(1)
        """

    def argmin(
        input, dim: builtins.int | None = None, keepdim: Flag = False, *, axis: builtins.int | None = None,
        keepdims: Flag | None = None, out: Out = None,
    ) -> Tensor:
        """The position of the first smallest element along `dim`, or in the flattened tensor.

        >>> tt.argmin(tt.tensor([[4, 3], [1, 1]]))
        tensor(2)
        """

    def argsort(
        input, dim: Int = -1, descending: Flag = False, *, stable: StrictBool | None = None, axis: Int | None = None,
        out: Out = None,
    ) -> Tensor:
        """The indices that `sort` gives.

        >>> tt.argsort(tt.tensor([30, 10, 20, 10]), stable=True)
        tensor([1, 3, 2, 0])
        """

    def argwhere(input) -> Tensor:
        """The coordinates of the non-zero elements, a row for each.

        >>> tt.argwhere(tt.tensor([[0, 7], [8, 0]]))
        tensor([[0, 1],
                [1, 0]])
        """

    def as_strided(input, size: Ints, stride: Ints, storage_offset: builtins.int | None = None) -> Tensor:
        """Any view that stays inside the storage. The offset counts from the storage's start.

        >>> tt.as_strided(tt.arange(4), (2, 3), (1, 1))
        tensor([[0, 1, 2],
                [1, 2, 3]])
        """

    def as_strided_(self, size: Ints, stride: Ints, storage_offset: builtins.int | None = None) -> Tensor:
        """`as_strided`, in place.

        Any view that stays inside the storage. The offset counts from the storage's start.

        >>> tt.as_strided(tt.arange(4), (2, 3), (1, 1))
        tensor([[0, 1, 2],
                [1, 2, 3]])
        """

    def as_strided_scatter(
        input, src: ArrayLike, size: Ints, stride: Ints, storage_offset: builtins.int | None = None,
    ) -> Tensor:
        """A copy, with its whole storage, that has `src` in the place of an `as_strided` view.

        >>> tt.as_strided_scatter(tt.zeros(4), tt.ones(2), (2,), (3,))
        tensor([1., 0., 0., 1.])
        """

    def as_subclass(self, cls: Any) -> Any:
        """A view of the whole tensor that is an instance of `cls`, whose `__new__` and `__init__` are not called.

        >>> class Weight(tt.Tensor): ...
        >>> type(tt.ones(2).as_subclass(Weight)).__name__
        'Weight'
        """

    def asin(input, *, out: Out = None) -> Tensor:
        """The inverse sine of each element.

        >>> tt.asin(tt.tensor([1., 2.]))
        tensor([1.5708,    nan])
        """

    def asin_(self) -> Tensor:
        """`asin`, in place.

        The inverse sine of each element.

        >>> tt.asin(tt.tensor([1., 2.]))
        tensor([1.5708,    nan])
        """

    def asinh(input, *, out: Out = None) -> Tensor:
        """The inverse hyperbolic sine of each element.

        >>> tt.asinh(tt.tensor([0., 1.]))
        tensor([0.0000, 0.8814])
        """

    def asinh_(self) -> Tensor:
        """`asinh`, in place.

        The inverse hyperbolic sine of each element.

        >>> tt.asinh(tt.tensor([0., 1.]))
        tensor([0.0000, 0.8814])
        """

    def atan(input, *, out: Out = None) -> Tensor:
        """The inverse tangent of each element.

        >>> tt.atan(tt.tensor([1., tt.inf]))
        tensor([0.7854, 1.5708])
        """

    def atan2(input, other: Operand, *, out: Out = None) -> Tensor:
        """The angle of the point with x = `other` and y = `input`.

        >>> tt.atan2(tt.tensor([1., -1.]), tt.tensor(-1.))
        tensor([ 2.3562, -2.3562])
        """

    def atan2_(self, other: Operand) -> Tensor:
        """`atan2`, in place.

        The angle of the point with x = `other` and y = `input`.

        >>> tt.atan2(tt.tensor([1., -1.]), tt.tensor(-1.))
        tensor([ 2.3562, -2.3562])
        """

    def atan_(self) -> Tensor:
        """`atan`, in place.

        The inverse tangent of each element.

        >>> tt.atan(tt.tensor([1., tt.inf]))
        tensor([0.7854, 1.5708])
        """

    def atanh(input, *, out: Out = None) -> Tensor:
        """The inverse hyperbolic tangent of each element.

        >>> tt.atanh(tt.tensor([0.5, 1.]))
        tensor([0.5493,    inf])
        """

    def atanh_(self) -> Tensor:
        """`atanh`, in place.

        The inverse hyperbolic tangent of each element.

        >>> tt.atanh(tt.tensor([0.5, 1.]))
        tensor([0.5493,    inf])
        """

    def backward(
        self, gradient: Any = None, retain_graph: Any = None, create_graph: Any = False, inputs: Any = None,
    ) -> Any:
        """Raises: there is no autograd.

        >>> tt.ones(1).backward()
        Traceback (most recent call last):
        RuntimeError: backward: tinytensor has no autograd
        """

    def baddbmm(
        input, batch1: ArrayLike, batch2: ArrayLike, *, beta: Value = 1, alpha: Value = 1, out: Out = None,
    ) -> Tensor:
        """`beta * input + alpha * bmm(batch1, batch2)`. With `beta=0`, NaN in `input` does not spread.

        >>> tt.baddbmm(tt.ones(1), tt.ones(2, 1, 3), tt.ones(2, 3, 1), beta=10).flatten()
        tensor([13., 13.])
        """

    def baddbmm_(self, batch1: ArrayLike, batch2: ArrayLike, *, beta: Value = 1, alpha: Value = 1) -> Tensor:
        """`baddbmm`, in place.

        `beta * input + alpha * bmm(batch1, batch2)`. With `beta=0`, NaN in `input` does not spread.

        >>> tt.baddbmm(tt.ones(1), tt.ones(2, 1, 3), tt.ones(2, 3, 1), beta=10).flatten()
        tensor([13., 13.])
        """

    def bernoulli(input, p: Operand | None = None, *, generator: Rng | None = None, out: Out = None) -> Tensor:
        """Ones with the probabilities in `input`, or everywhere with the probability `p`, and otherwise zeros.

        >>> tt.bernoulli(tt.tensor([0., 1., 0.]))
        tensor([0., 1., 0.])
        """

    def bernoulli_(self, p: Operand = 0.5, *, generator: Rng | None = None) -> Tensor:
        """Fill with ones with probability `p`, a number or a tensor, and otherwise with zeros.

        >>> tt.zeros(3).bernoulli_(p=1.0)
        tensor([1., 1., 1.])
        """

    def bfloat16(self, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """This tensor as `tinytensor.bfloat16`: itself if it has that dtype, or else a copy.

        >>> tt.ones(2).bfloat16().dtype
        tinytensor.bfloat16
        """

    def bincount(input, weights: ArrayLike | None = None, minlength: Int = 0) -> Tensor:
        """How often each of 0, 1, 2 and so on occurs in a 1-D integer tensor, or the sum of its `weights`.

        >>> tt.bincount(tt.tensor([0, 3, 3, 1]))
        tensor([1, 1, 0, 2])
        """

    def bitwise_and(input, other: Operand | None = None, *, out: Out = None, self: Operand | None = None) -> Tensor:
        """The bits that both elements have.

        >>> tt.bitwise_and(tt.tensor([0b110, 0b101]), 0b011)
        tensor([2, 1])
        """

    def bitwise_and_(self, other: Operand) -> Tensor:
        """`bitwise_and`, in place.

        The bits that both elements have.

        >>> tt.bitwise_and(tt.tensor([0b110, 0b101]), 0b011)
        tensor([2, 1])
        """

    def bitwise_left_shift(
        input, other: Operand | None = None, *, out: Out = None, self: Operand | None = None,
    ) -> Tensor:
        """Each element shifted left by `other` bits.

        >>> tt.bitwise_left_shift(tt.tensor([1, 3]), 2)
        tensor([ 4, 12])
        """

    def bitwise_left_shift_(self, other: Operand) -> Tensor:
        """`bitwise_left_shift`, in place.

        Each element shifted left by `other` bits.

        >>> tt.bitwise_left_shift(tt.tensor([1, 3]), 2)
        tensor([ 4, 12])
        """

    def bitwise_not(input, *, out: Out = None) -> Tensor:
        """Each element with its bits inverted.

        >>> tt.bitwise_not(tt.tensor([0, 5]))
        tensor([-1, -6])
        """

    def bitwise_not_(self) -> Tensor:
        """`bitwise_not`, in place.

        Each element with its bits inverted.

        >>> tt.bitwise_not(tt.tensor([0, 5]))
        tensor([-1, -6])
        """

    def bitwise_or(input, other: Operand | None = None, *, out: Out = None, self: Operand | None = None) -> Tensor:
        """The bits that either element has.

        >>> tt.bitwise_or(tt.tensor([0b100, 0b001]), 0b011)
        tensor([7, 3])
        """

    def bitwise_or_(self, other: Operand) -> Tensor:
        """`bitwise_or`, in place.

        The bits that either element has.

        >>> tt.bitwise_or(tt.tensor([0b100, 0b001]), 0b011)
        tensor([7, 3])
        """

    def bitwise_right_shift(
        input, other: Operand | None = None, *, out: Out = None, self: Operand | None = None,
    ) -> Tensor:
        """Each element shifted right by `other` bits, keeping its sign.

        >>> tt.bitwise_right_shift(tt.tensor([8, -8]), 2)
        tensor([ 2, -2])
        """

    def bitwise_right_shift_(self, other: Operand) -> Tensor:
        """`bitwise_right_shift`, in place.

        Each element shifted right by `other` bits, keeping its sign.

        >>> tt.bitwise_right_shift(tt.tensor([8, -8]), 2)
        tensor([ 2, -2])
        """

    def bitwise_xor(input, other: Operand | None = None, *, out: Out = None, self: Operand | None = None) -> Tensor:
        """The bits that exactly one of the two elements has.

        >>> tt.bitwise_xor(tt.tensor([0b110, 0b011]), 0b011)
        tensor([5, 0])
        """

    def bitwise_xor_(self, other: Operand) -> Tensor:
        """`bitwise_xor`, in place.

        The bits that exactly one of the two elements has.

        >>> tt.bitwise_xor(tt.tensor([0b110, 0b011]), 0b011)
        tensor([5, 0])
        """

    def bmm(input, mat2: ArrayLike, *, out: Out = None) -> Tensor:
        """The products of two equally long batches of matrices.

        >>> tt.bmm(tt.ones(5, 2, 3), tt.ones(5, 3, 4)).shape
        tinytensor.Size([5, 2, 4])
        """

    def bool(self, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """This tensor as `tinytensor.bool`: itself if it has that dtype, or else a copy.

        >>> tt.ones(2).bool().dtype
        tinytensor.bool
        """

    def broadcast_to(self, *sizes: Int | Ints, size: Ints | None = None) -> Tensor:
        """`expand` by its NumPy name.

        >>> tt.tensor([1, 2]).broadcast_to(2, 2)
        tensor([[1, 2],
                [1, 2]])
        """

    def byte(self, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """This tensor as `tinytensor.uint8`: itself if it has that dtype, or else a copy.

        >>> tt.ones(2).byte().dtype
        tinytensor.uint8
        """

    def cauchy_(
        self, median: builtins.float = 0.0, sigma: builtins.float = 1.0, *, generator: Rng | None = None,
    ) -> Tensor:
        """Fill with draws from the Cauchy distribution, half of which lie within `sigma` of the median.

        >>> tt.empty(2, 3).cauchy_().shape
        tinytensor.Size([2, 3])
        """

    def ccol_indices(self) -> Tensor:
        """Where each column starts, and where the last ends.

        >>> tt.tensor([[0, 7]]).to_sparse(layout=tt.sparse_csc).ccol_indices().tolist()
        [0, 0, 1]
        """

    def cdouble(self, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """This tensor as `tinytensor.complex128`: itself if it has that dtype, or else a copy.

        >>> tt.ones(2).cdouble().dtype
        tinytensor.complex128
        """

    def ceil(input, *, out: Out = None) -> Tensor:
        """Each element rounded up.

        >>> tt.ceil(tt.tensor([1.5, -1.5]))
        tensor([ 2., -1.])
        """

    def ceil_(self) -> Tensor:
        """`ceil`, in place.

        Each element rounded up.

        >>> tt.ceil(tt.tensor([1.5, -1.5]))
        tensor([ 2., -1.])
        """

    def cfloat(self, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """This tensor as `tinytensor.complex64`: itself if it has that dtype, or else a copy.

        >>> tt.ones(2).cfloat().dtype
        tinytensor.complex64
        """

    def char(self, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """This tensor as `tinytensor.int8`: itself if it has that dtype, or else a copy.

        >>> tt.ones(2).char().dtype
        tinytensor.int8
        """

    def cholesky_inverse(input, upper: Flag = False, *, out: Out = None) -> Tensor:
        """The inverse of a matrix, given its `linalg.cholesky` factor.

        >>> tt.cholesky_inverse(tt.tensor([[2.]]))
        tensor([[0.2500]])
        """

    def cholesky_solve(input, input2: ArrayLike, upper: Flag = False, *, out: Out = None) -> Tensor:
        """Solve for the right sides in `input`, given the `linalg.cholesky` factor of the matrix.

        >>> tt.cholesky_solve(tt.tensor([[8.]]), tt.tensor([[2.]]))
        tensor([[2.]])
        """

    def chunk(input, chunks: Int, dim: Int = 0, *, axis: Int | None = None) -> tuple[Tensor, ...]:
        """At most `chunks` views along `dim`, of one size but for the last.

        >>> tt.chunk(tt.arange(5), 2)
        (tensor([0, 1, 2]), tensor([3, 4]))
        """

    def clamp(input, min: Operand | None = None, max: Operand | None = None, *, out: Out = None) -> Tensor:
        """Each element brought into the range from `min` to `max`, which are numbers or tensors.

        >>> tt.clamp(tt.tensor([-5, 1, 9]), 0, 3)
        tensor([0, 1, 3])
        """

    def clamp_(self, min: Operand | None = None, max: Operand | None = None) -> Tensor:
        """`clamp`, in place.

        Each element brought into the range from `min` to `max`, which are numbers or tensors.

        >>> tt.clamp(tt.tensor([-5, 1, 9]), 0, 3)
        tensor([0, 1, 3])
        """

    def clamp_max(input, max: Operand, *, out: Out = None) -> Tensor:
        """Each element, or `max` if that is smaller.

        >>> tt.clamp_max(tt.tensor([-5, 1, 9]), 3)
        tensor([-5,  1,  3])
        """

    def clamp_max_(self, max: Operand) -> Tensor:
        """`clamp_max`, in place.

        Each element, or `max` if that is smaller.

        >>> tt.clamp_max(tt.tensor([-5, 1, 9]), 3)
        tensor([-5,  1,  3])
        """

    def clamp_min(input, min: Operand, *, out: Out = None) -> Tensor:
        """Each element, or `min` if that is larger.

        >>> tt.clamp_min(tt.tensor([-5, 1, 9]), 0)
        tensor([0, 1, 9])
        """

    def clamp_min_(self, min: Operand) -> Tensor:
        """`clamp_min`, in place.

        Each element, or `min` if that is larger.

        >>> tt.clamp_min(tt.tensor([-5, 1, 9]), 0)
        tensor([0, 1, 9])
        """

    def clip(input, min: Operand | None = None, max: Operand | None = None, *, out: Out = None) -> Tensor:
        """Another name for `clamp`.

        Each element brought into the range from `min` to `max`, which are numbers or tensors.

        >>> tt.clamp(tt.tensor([-5, 1, 9]), 0, 3)
        tensor([0, 1, 3])
        """

    def clip_(self, min: Operand | None = None, max: Operand | None = None) -> Tensor:
        """`clamp`, in place.

        Each element brought into the range from `min` to `max`, which are numbers or tensors.

        >>> tt.clamp(tt.tensor([-5, 1, 9]), 0, 3)
        tensor([0, 1, 3])
        """

    def clone(input, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """A copy, by default with the same order of strides.

        >>> x = tt.zeros(2)
        >>> tt.clone(x)[0] = 9
        >>> x
        tensor([0., 0.])
        """

    def coalesce(self) -> Tensor:
        """This `sparse_coo` tensor with its indices in order, and with the sum where one repeats.

        >>> tt.sparse_coo_tensor([[2, 0, 2]], [3, 1, 4]).coalesce().values()
        tensor([1, 7])
        """

    def col_indices(self) -> Tensor:
        """The column of each value.

        >>> tt.tensor([[0, 7]]).to_sparse(layout=tt.sparse_csr).col_indices().tolist()
        [1]
        """

    def conj(input) -> Tensor:
        """A view of the complex conjugates; a real tensor itself. `conj_physical` gives a copy.

        >>> x = tt.tensor([1 + 2j])
        >>> x.conj().add_(5j), x
        (tensor([1.+3.j]), tensor([1.-3.j]))
        """

    def conj_physical(input, *, out: Out = None) -> Tensor:
        """`conj`, as a tensor of its own.

        >>> tt.conj_physical(tt.tensor([1 + 2j]))
        tensor([1.-2.j])
        """

    def conj_physical_(self) -> Tensor:
        """`conj_physical`, in place.

        `conj`, as a tensor of its own.

        >>> tt.conj_physical(tt.tensor([1 + 2j]))
        tensor([1.-2.j])
        """

    def contiguous(self, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """This tensor if it is row-major, or else a row-major copy.

        >>> x = tt.zeros(2, 3)
        >>> x.contiguous() is x
        True
        >>> x.T.stride(), x.T.contiguous().stride()
        ((1, 3), (2, 1))
        """

    def copy_(
        self, other: Operand | None = None, non_blocking: builtins.bool = False, *, src: Operand | None = None,
    ) -> Tensor:
        """Overwrite this tensor with `other`, which is broadcast and cast, and read first if the two overlap.

        >>> tt.zeros(2, 2).copy_(tt.tensor([1, 2]))
        tensor([[1., 2.],
                [1., 2.]])
        """

    def copysign(input, other: Operand, *, out: Out = None) -> Tensor:
        """The magnitude of `input` with the sign of `other`.

        >>> tt.copysign(tt.tensor([1., -2.]), -0.0)
        tensor([-1., -2.])
        """

    def copysign_(self, other: Operand) -> Tensor:
        """`copysign`, in place.

        The magnitude of `input` with the sign of `other`.

        >>> tt.copysign(tt.tensor([1., -2.]), -0.0)
        tensor([-1., -2.])
        """

    def corrcoef(input) -> Tensor:
        """Pearson's correlation of each pair of rows.

        >>> tt.corrcoef(tt.tensor([[0., 2.], [4., 0.]]))
        tensor([[ 1., -1.],
                [-1.,  1.]])
        """

    def cos(input, *, out: Out = None) -> Tensor:
        """The cosine of each element.

        >>> tt.cos(tt.tensor([0., tt.pi / 3]))
        tensor([1.0000, 0.5000])
        """

    def cos_(self) -> Tensor:
        """`cos`, in place.

        The cosine of each element.

        >>> tt.cos(tt.tensor([0., tt.pi / 3]))
        tensor([1.0000, 0.5000])
        """

    def cosh(input, *, out: Out = None) -> Tensor:
        """The hyperbolic cosine of each element.

        >>> tt.cosh(tt.tensor([0., 1.]))
        tensor([1.0000, 1.5431])
        """

    def cosh_(self) -> Tensor:
        """`cosh`, in place.

        The hyperbolic cosine of each element.

        >>> tt.cosh(tt.tensor([0., 1.]))
        tensor([1.0000, 1.5431])
        """

    def count_nonzero(input, dim: Axes = None, *, axis: Axes = None) -> Tensor:
        """How many elements over `dim`, or in all, are non-zero.

        >>> tt.count_nonzero(tt.tensor([[0, 5], [2, 3]]), dim=1)
        tensor([1, 2])
        """

    def cov(
        input, *, correction: builtins.int = 1, fweights: ArrayLike | None = None, aweights: ArrayLike | None = None,
    ) -> Tensor:
        """The covariance of each pair of rows. A column has been seen `fweights` times, and matters by `aweights`.

        >>> tt.cov(tt.tensor([[0., 2.], [4., 0.]]))
        tensor([[ 2., -4.],
                [-4.,  8.]])
        """

    def cpu(self, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """This tensor, which is on the CPU already.

        >>> x = tt.ones(2)
        >>> x.cpu() is x
        True
        """

    def cross(
        input, other: ArrayLike, dim: builtins.int | None = None, *, axis: builtins.int | None = None, out: Out = None,
    ) -> Tensor:
        """The cross product of the vectors along `dim`, by default the first dim of size 3. The others broadcast.

        >>> tt.cross(tt.tensor([1, 0, 0]), tt.tensor([0, 1, 0]), dim=0)
        tensor([0, 0, 1])
        """

    def crow_indices(self) -> Tensor:
        """Where each row starts among the values, and where the last ends.

        >>> tt.tensor([[0, 7]]).to_sparse(layout=tt.sparse_csr).crow_indices().tolist()
        [0, 1]
        """

    def cuda(self, device: Any = None, non_blocking: Any = False, memory_format: Any = None) -> Any:
        """Raises: there is no GPU support.

        >>> tt.ones(1).cuda()
        Traceback (most recent call last):
        RuntimeError: cuda: tinytensor has no GPU support
        """

    def cummax(input, dim: Int | None = None, *, axis: Int | None = None, out: Outs = None) -> ValuesAndIndices:
        """The `(values, indices)` of the running maximum along `dim`. NaN wins, and so does the latest of equals.

        >>> tuple(tt.cummax(tt.tensor([1, 3, 2, 5]), 0))
        (tensor([1, 3, 3, 5]), tensor([0, 1, 1, 3]))
        """

    def cummin(input, dim: Int | None = None, *, axis: Int | None = None, out: Outs = None) -> ValuesAndIndices:
        """The `(values, indices)` of the running minimum along `dim`. NaN wins, and so does the latest of equals.

        >>> tuple(tt.cummin(tt.tensor([4, 2, 3, 1]), 0))
        (tensor([4, 2, 2, 1]), tensor([0, 1, 1, 3]))
        """

    def cumprod(
        input, dim: Int | None = None, *, dtype: DType | None = None, out: Out = None, axis: Int | None = None,
    ) -> Tensor:
        """The running product along `dim`. The dtypes are as for `cumsum`.

        >>> tt.cumprod(tt.tensor([1, 2, 3, 4]), 0)
        tensor([ 1,  2,  6, 24])
        """

    def cumprod_(self, dim: Int | None = None, *, dtype: DType | None = None, axis: Int | None = None) -> Tensor:
        """`cumprod`, in place.

        The running product along `dim`. The dtypes are as for `cumsum`.

        >>> tt.cumprod(tt.tensor([1, 2, 3, 4]), 0)
        tensor([ 1,  2,  6, 24])
        """

    def cumsum(
        input, dim: Int | None = None, *, dtype: DType | None = None, out: Out = None, axis: Int | None = None,
    ) -> Tensor:
        """The running sum along `dim`. Integers give int64 unless `dtype` is given; floats add up in float64.

        >>> tt.cumsum(tt.tensor([1, 2, 3, 4]), 0)
        tensor([ 1,  3,  6, 10])
        """

    def cumsum_(self, dim: Int | None = None, *, dtype: DType | None = None, axis: Int | None = None) -> Tensor:
        """`cumsum`, in place.

        The running sum along `dim`. Integers give int64 unless `dtype` is given; floats add up in float64.

        >>> tt.cumsum(tt.tensor([1, 2, 3, 4]), 0)
        tensor([ 1,  3,  6, 10])
        """

    def data_ptr(self) -> builtins.int:
        """The address of the first element; 0 if there is none.

        >>> x = tt.zeros(3, dtype=tt.float32)
        >>> x[1:].data_ptr() - x.data_ptr()
        4
        """

    def deg2rad(input, *, out: Out = None) -> Tensor:
        """Each angle in degrees, as radians.

        >>> tt.deg2rad(tt.tensor([90, 180]))
        tensor([1.5708, 3.1416])
        """

    def deg2rad_(self) -> Tensor:
        """`deg2rad`, in place.

        Each angle in degrees, as radians.

        >>> tt.deg2rad(tt.tensor([90, 180]))
        tensor([1.5708, 3.1416])
        """

    def dense_dim(self) -> builtins.int:
        """The number of dims after those.

        >>> tt.eye(2).dense_dim(), tt.eye(2).to_sparse(1).dense_dim()
        (2, 1)
        """

    def det(input) -> Tensor:
        """The determinant of each square matrix.

        >>> tt.det(tt.tensor([[2., 1.], [0., 3.]]))
        tensor(6.)
        """

    def detach(input) -> Tensor:
        """A view of the whole tensor. There is no autograd graph to leave.

        >>> x = tt.zeros(2)
        >>> tt.detach(x)[0] = 9
        >>> x
        tensor([9., 0.])
        """

    def detach_(self) -> Tensor:
        """Clear `requires_grad`.

        >>> tt.ones(1, requires_grad=True).detach_()
        tensor([1.])
        """

    def diag(input, diagonal: Int = 0, *, out: Out = None) -> Tensor:
        """A matrix with a vector on a diagonal, or a copy of a matrix's diagonal.

        >>> tt.diag(tt.tensor([1, 2]))
        tensor([[1, 0],
                [0, 2]])
        >>> tt.diag(tt.tensor([[1, 2], [3, 4]]))
        tensor([1, 4])
        """

    def diag_embed(input, offset: Int = 0, dim1: Int = -2, dim2: Int = -1) -> Tensor:
        """Zeros with the last dim of `input` on a diagonal of two new dims.

        >>> tt.diag_embed(tt.ones(5, 3)).shape
        tinytensor.Size([5, 3, 3])
        """

    def diagflat(input, offset: Int = 0) -> Tensor:
        """A matrix with all the elements on one diagonal.

        >>> tt.diagflat(tt.tensor([[1], [2]]))
        tensor([[1, 0],
                [0, 2]])
        """

    def diagonal(input, offset: Int = 0, dim1: Int = 0, dim2: Int = 1) -> Tensor:
        """A view of the diagonal of `dim1` and `dim2`, as a last dim. A positive `offset` lies above the main one.

        >>> x = tt.arange(9).view(3, 3)
        >>> tt.diagonal(x), tt.diagonal(x, offset=1)
        (tensor([0, 4, 8]), tensor([1, 5]))
        """

    def diagonal_scatter(input, src: ArrayLike, offset: Int = 0, dim1: Int = 0, dim2: Int = 1) -> Tensor:
        """A copy with `src` in the place of a `diagonal`.

        >>> tt.diagonal_scatter(tt.zeros(2, 2), tt.tensor([1., 2.]))
        tensor([[1., 0.],
                [0., 2.]])
        """

    def diff(
        input, n: builtins.int = 1, dim: builtins.int = -1, prepend: ArrayLike | None = None,
        append: ArrayLike | None = None, *, out: Out = None, axis: builtins.int | None = None,
    ) -> Tensor:
        """The differences between neighbours along `dim`, taken `n` times, after joining on `prepend` and `append`.

        >>> tt.diff(tt.tensor([1, 4, 9, 16]))
        tensor([3, 5, 7])
        """

    def digamma(input, *, out: Out = None) -> Tensor:
        """The derivative of `lgamma`.

        >>> tt.digamma(tt.tensor([1., 2.]))
        tensor([-0.5772,  0.4228])
        """

    def digamma_(self) -> Tensor:
        """`digamma`, in place.

        The derivative of `lgamma`.

        >>> tt.digamma(tt.tensor([1., 2.]))
        tensor([-0.5772,  0.4228])
        """

    def dim(self) -> builtins.int:
        """The number of dims.

        >>> tt.zeros(2, 3).dim(), tt.tensor(5).dim()
        (2, 0)
        """

    def dim_order(self) -> tuple[builtins.int, ...]:
        """The dims from the outermost in memory to the innermost.

        >>> tt.empty(2, 3, 4, 5, memory_format=tt.channels_last).dim_order()
        (0, 2, 3, 1)
        """

    def dist(input, other: ArrayLike, p: builtins.float = 2) -> Tensor:
        """The `p`-norm of all the differences.

        >>> tt.dist(tt.zeros(2), tt.tensor([3., 4.]))
        tensor(5.)
        """

    def div(
        input, other: Operand, *, rounding_mode: Literal["trunc", "floor"] | None = None, out: Out = None,
    ) -> Tensor:
        """The quotient of each pair of elements: as a float, or rounded by "trunc" or "floor".

        >>> tt.div(tt.tensor([7, -7]), 2)
        tensor([ 3.5000, -3.5000])
        >>> tt.div(tt.tensor([7, -7]), 2, rounding_mode="trunc")
        tensor([ 3, -3])
        """

    def div_(self, other: Operand, *, rounding_mode: Literal["trunc", "floor"] | None = None) -> Tensor:
        """`div`, in place.

        The quotient of each pair of elements: as a float, or rounded by "trunc" or "floor".

        >>> tt.div(tt.tensor([7, -7]), 2)
        tensor([ 3.5000, -3.5000])
        >>> tt.div(tt.tensor([7, -7]), 2, rounding_mode="trunc")
        tensor([ 3, -3])
        """

    def divide(
        input, other: Operand, *, rounding_mode: Literal["trunc", "floor"] | None = None, out: Out = None,
    ) -> Tensor:
        """Another name for `div`.

        The quotient of each pair of elements: as a float, or rounded by "trunc" or "floor".

        >>> tt.div(tt.tensor([7, -7]), 2)
        tensor([ 3.5000, -3.5000])
        >>> tt.div(tt.tensor([7, -7]), 2, rounding_mode="trunc")
        tensor([ 3, -3])
        """

    def divide_(self, other: Operand, *, rounding_mode: Literal["trunc", "floor"] | None = None) -> Tensor:
        """`div`, in place.

        The quotient of each pair of elements: as a float, or rounded by "trunc" or "floor".

        >>> tt.div(tt.tensor([7, -7]), 2)
        tensor([ 3.5000, -3.5000])
        >>> tt.div(tt.tensor([7, -7]), 2, rounding_mode="trunc")
        tensor([ 3, -3])
        """

    def dot(input, tensor: ArrayLike, *, out: Out = None) -> Tensor:
        """The sum of the products of two vectors' elements. Neither is conjugated.

        >>> tt.dot(tt.tensor([1, 2]), tt.tensor([3, 4]))
        tensor(11)
        """

    def double(self, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """This tensor as `tinytensor.float64`: itself if it has that dtype, or else a copy.

        >>> tt.ones(2).double().dtype
        tinytensor.float64
        """

    def dsplit(
        input, indices_or_sections: Int | Ints | None = None, *, sections: Int | Ints | None = None,
        indices: Int | Ints | None = None,
    ) -> tuple[Tensor, ...]:
        """`tensor_split` along dim 2. A number of sections must divide the size.

        >>> tt.dsplit(tt.tensor([[[1, 2]]]), 2)
        (tensor([[[1]]]), tensor([[[2]]]))
        """

    def element_size(self) -> builtins.int:
        """The size of one element in bytes.

        >>> tt.zeros(3, dtype=tt.int16).element_size()
        2
        """

    def eq(input, other: Operand, *, out: Out = None) -> Tensor:
        """Whether each pair of elements is equal.

        >>> tt.eq(tt.tensor([1, 2, 3]), 2)
        tensor([False,  True, False])
        """

    def eq_(self, other: Operand) -> Tensor:
        """`eq`, in place.

        Whether each pair of elements is equal.

        >>> tt.eq(tt.tensor([1, 2, 3]), 2)
        tensor([False,  True, False])
        """

    def equal(input, other: ArrayLike) -> builtins.bool:
        """Whether two tensors have the same shape and the same values, in whatever dtypes.

        >>> tt.equal(tt.ones(2), tt.ones(2)), tt.equal(tt.ones(2), tt.ones(1, 2))
        (True, False)
        """

    def erf(input, *, out: Out = None) -> Tensor:
        """The error function of each element.

        >>> tt.erf(tt.tensor([0., 1.]))
        tensor([0.0000, 0.8427])
        """

    def erf_(self) -> Tensor:
        """`erf`, in place.

        The error function of each element.

        >>> tt.erf(tt.tensor([0., 1.]))
        tensor([0.0000, 0.8427])
        """

    def erfc(input, *, out: Out = None) -> Tensor:
        """1 - erf(x), accurate for large x.

        >>> tt.erfc(tt.tensor([0., 5.]))
        tensor([1.0000e+00, 1.5375e-12])
        """

    def erfc_(self) -> Tensor:
        """`erfc`, in place.

        1 - erf(x), accurate for large x.

        >>> tt.erfc(tt.tensor([0., 5.]))
        tensor([1.0000e+00, 1.5375e-12])
        """

    def erfinv(input, *, out: Out = None) -> Tensor:
        """The inverse of `erf`.

        >>> tt.erfinv(tt.tensor([0.5, 1.]))
        tensor([0.4769,    inf])
        """

    def erfinv_(self) -> Tensor:
        """`erfinv`, in place.

        The inverse of `erf`.

        >>> tt.erfinv(tt.tensor([0.5, 1.]))
        tensor([0.4769,    inf])
        """

    def exp(input, *, out: Out = None) -> Tensor:
        """e to the power of each element.

        >>> tt.exp(tt.tensor([0., 1.]))
        tensor([1.0000, 2.7183])
        """

    def exp2(input, *, out: Out = None) -> Tensor:
        """2 to the power of each element.

        >>> tt.exp2(tt.tensor([3., -1.]))
        tensor([8.0000, 0.5000])
        """

    def exp2_(self) -> Tensor:
        """`exp2`, in place.

        2 to the power of each element.

        >>> tt.exp2(tt.tensor([3., -1.]))
        tensor([8.0000, 0.5000])
        """

    def exp_(self) -> Tensor:
        """`exp`, in place.

        e to the power of each element.

        >>> tt.exp(tt.tensor([0., 1.]))
        tensor([1.0000, 2.7183])
        """

    def expand(self, *sizes: Int | Ints, implicit: builtins.bool = False, size: Ints | None = None) -> Tensor:
        """A view with dims of size 1 stretched, and new leading dims. -1 keeps a size.

        >>> x = tt.zeros(3, 1).expand(-1, 4)
        >>> x.shape, x.stride()
        (tinytensor.Size([3, 4]), (1, 0))
        """

    def expand_as(self, other: ArrayLike) -> Tensor:
        """`expand` to the shape of `other`.

        >>> tt.tensor([7]).expand_as(tt.zeros(3))
        tensor([7, 7, 7])
        """

    def expm1(input, *, out: Out = None) -> Tensor:
        """exp(x) - 1, accurate for small x.

        >>> tt.expm1(tt.tensor([1e-10]))
        tensor([1.0000e-10])
        """

    def expm1_(self) -> Tensor:
        """`expm1`, in place.

        exp(x) - 1, accurate for small x.

        >>> tt.expm1(tt.tensor([1e-10]))
        tensor([1.0000e-10])
        """

    def exponential_(self, lambd: builtins.float = 1.0, *, generator: Rng | None = None) -> Tensor:
        """Fill with draws from the exponential distribution whose mean is `1 / lambd`.

        >>> bool(tt.empty(9).exponential_().min() >= 0)
        True
        """

    def fill_(self, value: Value) -> Tensor:
        """Set every element to `value`, a number or a 0-d tensor.

        >>> x = tt.zeros(3)
        >>> _ = x[1:].fill_(7)
        >>> x
        tensor([0., 7., 7.])
        """

    def fill_diagonal_(self, fill_value: Value, wrap: Flag = False) -> Tensor:
        """Set each element whose indices are all equal. With `wrap`, a tall matrix's diagonal starts again, a row
        on.

        >>> tt.zeros(2, 3).fill_diagonal_(1)
        tensor([[1., 0., 0.],
                [0., 1., 0.]])
        """

    def fix(input, *, out: Out = None) -> Tensor:
        """Another name for `trunc`.

        Each element rounded towards zero.

        >>> tt.trunc(tt.tensor([1.5, -1.5]))
        tensor([ 1., -1.])
        """

    def fix_(self) -> Tensor:
        """`trunc`, in place.

        Each element rounded towards zero.

        >>> tt.trunc(tt.tensor([1.5, -1.5]))
        tensor([ 1., -1.])
        """

    def flatten(input, start_dim: Int = 0, end_dim: Int = -1) -> Tensor:
        """Merge the dims from `start_dim` to `end_dim` into one, as `reshape` would.

        >>> tt.flatten(tt.zeros(2, 3, 4), start_dim=1).shape
        tinytensor.Size([2, 12])
        """

    def flip(input, *args: Int | Ints, dims: Ints | None = None) -> Tensor:
        """A copy with the given dims reversed. For a view, slice with a step of -1.

        >>> tt.flip(tt.tensor([[1, 2], [3, 4]]), (0, 1))
        tensor([[4, 3],
                [2, 1]])
        """

    def fliplr(input) -> Tensor:
        """A copy with dim 1 reversed.

        >>> tt.fliplr(tt.tensor([[1, 2], [3, 4]]))
        tensor([[2, 1],
                [4, 3]])
        """

    def flipud(input) -> Tensor:
        """A copy with dim 0 reversed.

        >>> tt.flipud(tt.tensor([[1, 2], [3, 4]]))
        tensor([[3, 4],
                [1, 2]])
        """

    def float(self, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """This tensor as `tinytensor.float32`: itself if it has that dtype, or else a copy.

        >>> tt.ones(2).float().dtype
        tinytensor.float32
        """

    def float_power(input, exponent: Operand | None = None, *, out: Out = None, self: Operand | None = None) -> Tensor:
        """`pow` in float64, or in complex128.

        >>> tt.float_power(tt.tensor([2, 4]), -1)
        tensor([0.5000, 0.2500], dtype=tinytensor.float64)
        """

    def float_power_(self, exponent: Operand) -> Tensor:
        """`float_power` in place, for a tensor that has the result's dtype.

        >>> tt.tensor([2.], dtype=tt.float64).float_power_(3)
        tensor([8.], dtype=tinytensor.float64)
        """

    def floor(input, *, out: Out = None) -> Tensor:
        """Each element rounded down.

        >>> tt.floor(tt.tensor([1.5, -1.5]))
        tensor([ 1., -2.])
        """

    def floor_(self) -> Tensor:
        """`floor`, in place.

        Each element rounded down.

        >>> tt.floor(tt.tensor([1.5, -1.5]))
        tensor([ 1., -2.])
        """

    def floor_divide(input, other: Operand, *, out: Out = None) -> Tensor:
        """The quotient of each pair of elements, rounded down.

        >>> tt.floor_divide(tt.tensor([7, -7]), 2)
        tensor([ 3, -4])
        """

    def floor_divide_(self, other: Operand) -> Tensor:
        """`floor_divide`, in place.

        The quotient of each pair of elements, rounded down.

        >>> tt.floor_divide(tt.tensor([7, -7]), 2)
        tensor([ 3, -4])
        """

    def fmax(input, other: Operand, *, out: Out = None) -> Tensor:
        """The larger of each pair of elements; NaN only if both are.

        >>> tt.fmax(tt.tensor([1., tt.nan]), tt.tensor(0.))
        tensor([1., 0.])
        """

    def fmin(input, other: Operand, *, out: Out = None) -> Tensor:
        """The smaller of each pair of elements; NaN only if both are.

        >>> tt.fmin(tt.tensor([-1., tt.nan]), tt.tensor(0.))
        tensor([-1.,  0.])
        """

    def fmod(input, other: Operand, *, out: Out = None) -> Tensor:
        """The remainder with the sign of `input`, as C's fmod gives.

        >>> tt.fmod(tt.tensor([7, -7]), 3)
        tensor([ 1, -1])
        """

    def fmod_(self, other: Operand) -> Tensor:
        """`fmod`, in place.

        The remainder with the sign of `input`, as C's fmod gives.

        >>> tt.fmod(tt.tensor([7, -7]), 3)
        tensor([ 1, -1])
        """

    def frac(input, *, out: Out = None) -> Tensor:
        """The fractional part of each element, with its sign.

        >>> tt.frac(tt.tensor([1.25, -1.25]))
        tensor([ 0.2500, -0.2500])
        """

    def frac_(self) -> Tensor:
        """`frac`, in place.

        The fractional part of each element, with its sign.

        >>> tt.frac(tt.tensor([1.25, -1.25]))
        tensor([ 0.2500, -0.2500])
        """

    def frexp(input, *, out: Outs = None) -> Frexp:
        """`(mantissa, exponent)` with `mantissa * 2**exponent == input`. A mantissa's magnitude is from 0.5 to 1.

        >>> tt.frexp(tt.tensor([3., 8.])).exponent
        tensor([2, 4], dtype=tinytensor.int32)
        """

    def gather(
        input, dim: Int | None = None, index: ArrayLike | None = None, *, sparse_grad: builtins.bool = False,
        out: Out = None, axis: Int | None = None,
    ) -> Tensor:
        """For each element of `index`, the element of `input` at the same position but for `dim`, where it says.

        >>> tt.gather(tt.tensor([[1, 2, 3], [4, 5, 6]]), 1, tt.tensor([[2, 0], [1, 1]]))
        tensor([[3, 1],
                [5, 5]])
        """

    def gcd(input, other: Operand, *, out: Out = None) -> Tensor:
        """The greatest common divisor of each pair of integers.

        >>> tt.gcd(tt.tensor([12, 9]), tt.tensor(8))
        tensor([4, 1])
        """

    def gcd_(self, other: Operand) -> Tensor:
        """`gcd`, in place.

        The greatest common divisor of each pair of integers.

        >>> tt.gcd(tt.tensor([12, 9]), tt.tensor(8))
        tensor([4, 1])
        """

    def ge(input, other: Operand, *, out: Out = None) -> Tensor:
        """Whether each element is at least `other`.

        >>> tt.ge(tt.tensor([1, 2, 3]), 2)
        tensor([False,  True,  True])
        """

    def ge_(self, other: Operand) -> Tensor:
        """`ge`, in place.

        Whether each element is at least `other`.

        >>> tt.ge(tt.tensor([1, 2, 3]), 2)
        tensor([False,  True,  True])
        """

    def geometric_(self, p: builtins.float, *, generator: Rng | None = None) -> Tensor:
        """Fill with the numbers of trials up to a first success, whose probability is `p`.

        >>> bool(tt.empty(9).geometric_(0.5).min() >= 1)
        True
        """

    def ger(input, vec2: ArrayLike, *, out: Out = None) -> Tensor:
        """Another name for `outer`.

        The matrix of the products of each element of one vector with each of another.

        >>> tt.outer(tt.tensor([1, 2]), tt.tensor([1, 2, 3]))
        tensor([[1, 2, 3],
                [2, 4, 6]])
        """

    def get_device(input) -> Any:
        """Always -1: the CPU has no index.

        >>> tt.ones(1).get_device()
        -1
        """

    def greater(input, other: Operand, *, out: Out = None) -> Tensor:
        """Another name for `gt`.

        Whether each element is greater than `other`.

        >>> tt.gt(tt.tensor([1, 2, 3]), 2)
        tensor([False, False,  True])
        """

    def greater_(self, other: Operand) -> Tensor:
        """`gt`, in place.

        Whether each element is greater than `other`.

        >>> tt.gt(tt.tensor([1, 2, 3]), 2)
        tensor([False, False,  True])
        """

    def greater_equal(input, other: Operand, *, out: Out = None) -> Tensor:
        """Another name for `ge`.

        Whether each element is at least `other`.

        >>> tt.ge(tt.tensor([1, 2, 3]), 2)
        tensor([False,  True,  True])
        """

    def greater_equal_(self, other: Operand) -> Tensor:
        """`ge`, in place.

        Whether each element is at least `other`.

        >>> tt.ge(tt.tensor([1, 2, 3]), 2)
        tensor([False,  True,  True])
        """

    def gt(input, other: Operand, *, out: Out = None) -> Tensor:
        """Whether each element is greater than `other`.

        >>> tt.gt(tt.tensor([1, 2, 3]), 2)
        tensor([False, False,  True])
        """

    def gt_(self, other: Operand) -> Tensor:
        """`gt`, in place.

        Whether each element is greater than `other`.

        >>> tt.gt(tt.tensor([1, 2, 3]), 2)
        tensor([False, False,  True])
        """

    def half(self, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """This tensor as `tinytensor.float16`: itself if it has that dtype, or else a copy.

        >>> tt.ones(2).half().dtype
        tinytensor.float16
        """

    def hardshrink(input, lambd: builtins.float = 0.5, *, out: Out = None) -> Tensor:
        """0 in place of each element whose magnitude is at most `lambd`.

        >>> tt.nn.functional.hardshrink(tt.tensor([0.25, 2.]))
        tensor([0., 2.])
        """

    def heaviside(input, other: Operand | None = None, *, out: Out = None, values: Operand | None = None) -> Tensor:
        """0 below zero, 1 above, and `other` at zero.

        >>> tt.heaviside(tt.tensor([-2., 0., 2.]), tt.tensor(0.5))
        tensor([0.0000, 0.5000, 1.0000])
        """

    def heaviside_(self, other: Operand | None = None, *, values: Operand | None = None) -> Tensor:
        """`heaviside`, in place.

        0 below zero, 1 above, and `other` at zero.

        >>> tt.heaviside(tt.tensor([-2., 0., 2.]), tt.tensor(0.5))
        tensor([0.0000, 0.5000, 1.0000])
        """

    def histc(input, bins: Int = 100, min: Value = 0, max: Value = 0, *, out: Out = None) -> Tensor:
        """Counts in `bins` equal bins from `min` to `max`, or over the range of the data if those are equal.

        >>> tt.histc(tt.tensor([0., 1., 2., 4., 9.]), bins=2, min=0, max=4)
        tensor([2., 2.])
        """

    def histogram(
        input, bins: builtins.int | Tensor = 100, *, range: Sequence[builtins.float] | None = None,
        weight: ArrayLike | None = None, density: Flag = False, out: Outs = None,
    ) -> Histogram:
        """`(hist, bin_edges)` for a number of equal bins, or for given edges. The last bin includes its right edge.

        >>> tt.histogram(tt.tensor([0., 1., 4.]), 2).hist
        tensor([2., 1.])
        """

    def hsplit(
        input, indices_or_sections: Int | Ints | None = None, *, sections: Int | Ints | None = None,
        indices: Int | Ints | None = None,
    ) -> tuple[Tensor, ...]:
        """`tensor_split` along dim 1, or a vector's only dim. A number of sections must divide the size.

        >>> tt.hsplit(tt.tensor([[1, 2, 3, 4]]), 2)
        (tensor([[1, 2]]), tensor([[3, 4]]))
        """

    def hypot(input, other: Operand, *, out: Out = None) -> Tensor:
        """The square root of the sum of both squares.

        >>> tt.hypot(tt.tensor([3., 0.]), tt.tensor(4.))
        tensor([5., 4.])
        """

    def hypot_(self, other: Operand) -> Tensor:
        """`hypot`, in place.

        The square root of the sum of both squares.

        >>> tt.hypot(tt.tensor([3., 0.]), tt.tensor(4.))
        tensor([5., 4.])
        """

    def i0(input, *, out: Out = None) -> Tensor:
        """The modified Bessel function of the first kind and order 0.

        >>> tt.i0(tt.tensor([0., 1.]))
        tensor([1.0000, 1.2661])
        """

    def i0_(self) -> Tensor:
        """`i0`, in place.

        The modified Bessel function of the first kind and order 0.

        >>> tt.i0(tt.tensor([0., 1.]))
        tensor([1.0000, 1.2661])
        """

    def igamma(input, other: Operand, *, out: Out = None) -> Tensor:
        """The regularised lower incomplete gamma function. It needs SciPy.

        >>> tt.special.gammainc(tt.tensor(2.), tt.tensor(1.))
        tensor(0.2642)
        """

    def igamma_(self, other: Operand) -> Tensor:
        """`igamma`, in place.

        The regularised lower incomplete gamma function. It needs SciPy.

        >>> tt.special.gammainc(tt.tensor(2.), tt.tensor(1.))
        tensor(0.2642)
        """

    def igammac(input, other: Operand, *, out: Out = None) -> Tensor:
        """1 - igamma(input, other). It needs SciPy.

        >>> tt.special.gammaincc(tt.tensor(2.), tt.tensor(1.))
        tensor(0.7358)
        """

    def igammac_(self, other: Operand) -> Tensor:
        """`igammac`, in place.

        1 - igamma(input, other). It needs SciPy.

        >>> tt.special.gammaincc(tt.tensor(2.), tt.tensor(1.))
        tensor(0.7358)
        """

    def index_add(
        input, dim: Int | None = None, index: ArrayLike | None = None, source: ArrayLike | None = None, *,
        alpha: Value = 1, out: Out = None, axis: Int | None = None,
    ) -> Tensor:
        """Add `alpha` times the slices of `source` to the slices along `dim` that `index` names.

        >>> tt.index_add(tt.zeros(3), 0, tt.tensor([2, 0, 2]), tt.tensor([1., 2., 3.]))
        tensor([2., 0., 4.])
        """

    def index_add_(
        self, dim: Int | None = None, index: ArrayLike | None = None, source: ArrayLike | None = None, *,
        alpha: Value = 1, axis: Int | None = None,
    ) -> Tensor:
        """`index_add`, in place.

        Add `alpha` times the slices of `source` to the slices along `dim` that `index` names.

        >>> tt.index_add(tt.zeros(3), 0, tt.tensor([2, 0, 2]), tt.tensor([1., 2., 3.]))
        tensor([2., 0., 4.])
        """

    def index_copy(
        input, dim: Int | None = None, index: ArrayLike | None = None, source: ArrayLike | None = None, *,
        out: Out = None, axis: Int | None = None,
    ) -> Tensor:
        """Overwrite the slices along `dim` that `index` names with those of `source`.

        >>> tt.index_copy(tt.zeros(3), 0, tt.tensor([2, 0]), tt.tensor([1., 2.]))
        tensor([2., 0., 1.])
        """

    def index_copy_(
        self, dim: Int | None = None, index: ArrayLike | None = None, source: ArrayLike | None = None, *,
        axis: Int | None = None,
    ) -> Tensor:
        """`index_copy`, in place.

        Overwrite the slices along `dim` that `index` names with those of `source`.

        >>> tt.index_copy(tt.zeros(3), 0, tt.tensor([2, 0]), tt.tensor([1., 2.]))
        tensor([2., 0., 1.])
        """

    def index_fill(
        input, dim: Int | None = None, index: ArrayLike | None = None, value: Value | None = None, *,
        axis: Int | None = None,
    ) -> Tensor:
        """`index_fill_` on a copy.

        >>> tt.index_fill(tt.zeros(2, 3), 1, tt.tensor([0, 2]), 7)
        tensor([[7., 0., 7.],
                [7., 0., 7.]])
        """

    def index_fill_(
        self, dim: Int | None = None, index: ArrayLike | None = None, value: Value | None = None, *,
        axis: Int | None = None,
    ) -> Tensor:
        """Set the slices along `dim` that `index` names to `value`.

        >>> x = tt.zeros(3)
        >>> x.index_fill_(0, tt.tensor([0, 2]), 7)
        tensor([7., 0., 7.])
        """

    def index_put(input, indices: Sequence[Tensor], values: ArrayLike, accumulate: builtins.bool = False) -> Tensor:
        """`index_put_` on a copy.

        >>> tt.index_put(tt.zeros(2, 2), (tt.tensor([0, 1]), tt.tensor([1, 0])), tt.tensor([7., 8.]))
        tensor([[0., 7.],
                [8., 0.]])
        """

    def index_put_(input, indices: Sequence[Tensor], values: ArrayLike, accumulate: builtins.bool = False) -> Tensor:
        """`input[indices] = values` for a tuple of index tensors; or, with `accumulate`, add at every occurrence.

        >>> x = tt.zeros(3)
        >>> x.index_put_((tt.tensor([2, 2]),), tt.tensor([1., 2.]), accumulate=True)
        tensor([0., 0., 3.])
        """

    def index_reduce(
        input, dim: Int | None = None, index: ArrayLike | None = None, source: ArrayLike | None = None,
        reduce: str | None = None, *, include_self: builtins.bool = True, axis: Int | None = None, out: Out = None,
    ) -> Tensor:
        """`index_add`, but by "prod", "mean", "amax" or "amin". Without `include_self`, the old value does not
        count.

        >>> tt.index_reduce(tt.ones(2), 0, tt.tensor([0, 0]), tt.tensor([3., 4.]), "prod")
        tensor([12.,  1.])
        """

    def index_reduce_(
        self, dim: Int | None = None, index: ArrayLike | None = None, source: ArrayLike | None = None,
        reduce: str | None = None, *, include_self: builtins.bool = True, axis: Int | None = None,
    ) -> Tensor:
        """`index_reduce`, in place.

        >>> tt.ones(2).index_reduce_(0, tt.tensor([0, 0]), tt.tensor([3., 4.]), "amax")
        tensor([4., 1.])
        """

    def index_select(
        input, dim: Int | None = None, index: ArrayLike | None = None, *, out: Out = None, axis: Int | None = None,
    ) -> Tensor:
        """A copy of the slices along `dim` that a 1-D `index` names.

        >>> tt.index_select(tt.tensor([10, 20, 30]), 0, tt.tensor([2, 0, 2]))
        tensor([30, 10, 30])
        """

    def indices(self) -> Tensor:
        """The coordinates of each value of a coalesced tensor.

        >>> tt.tensor([[0, 7]]).to_sparse(layout=tt.sparse_coo).indices().tolist()
        [[0], [1]]
        """

    def inner(input, other: ArrayLike, *, out: Out = None) -> Tensor:
        """The dot product of each vector along the last dim of one tensor with each of the other.

        >>> tt.inner(tt.tensor([[1, 2], [3, 4]]), tt.tensor([1, 10]))
        tensor([21, 43])
        """

    def int(self, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """This tensor as `tinytensor.int32`: itself if it has that dtype, or else a copy.

        >>> tt.ones(2).int().dtype
        tinytensor.int32
        """

    def inverse(input, *, out: Out = None) -> Tensor:
        """The inverse of each square matrix. A singular one raises `linalg.LinAlgError`.

        >>> tt.inverse(tt.tensor([[1., 2.], [0., 1.]]))
        tensor([[ 1., -2.],
                [ 0.,  1.]])
        """

    def is_coalesced(self) -> builtins.bool:
        """Whether the indices of a `sparse_coo` tensor are known to be distinct and in order.

        >>> tt.eye(2).to_sparse().is_coalesced()
        True
        """

    def is_complex(input) -> builtins.bool:
        """Whether the dtype is a complex one.

        >>> tt.is_complex(tt.tensor([1j])), tt.is_complex(tt.tensor([1.]))
        (True, False)
        """

    def is_conj(input) -> builtins.bool:
        """Whether it is a view that conjugates its source.

        >>> tt.tensor([1j]).conj().is_conj()
        True
        """

    def is_contiguous(self, *, memory_format: MemoryFormat | None = None) -> builtins.bool:
        """Whether the elements lie row-major and without gaps.

        >>> x = tt.zeros(2, 3)
        >>> x.is_contiguous(), x.T.is_contiguous()
        (True, False)
        """

    def is_floating_point(input) -> builtins.bool:
        """Whether the dtype is a real floating-point one.

        >>> tt.is_floating_point(tt.tensor([1.])), tt.is_floating_point(tt.tensor([1j]))
        (True, False)
        """

    def is_inference(input) -> Any:
        """Always True: no tensor tracks gradients.

        >>> tt.ones(1).is_inference()
        True
        """

    def is_neg(input) -> builtins.bool:
        """Whether it is a view that negates its source, as the imaginary parts of a conjugate do.

        >>> tt.tensor([1j]).conj().imag.is_neg()
        True
        """

    def is_nonzero(input) -> builtins.bool:
        """`bool` of a tensor of one element.

        >>> tt.is_nonzero(tt.tensor([0.5]))
        True
        """

    def is_pinned(input) -> Any:
        """Always False: there is no GPU to pin memory for.

        >>> tt.ones(1).is_pinned()
        False
        """

    def is_same_size(input, other: ArrayLike) -> builtins.bool:
        """Whether the shapes are equal.

        >>> tt.ones(2).is_same_size(tt.ones(1, 2))
        False
        """

    def is_set_to(self, tensor: ArrayLike) -> builtins.bool:
        """Whether both are the same view of the same storage.

        >>> x = tt.ones(2)
        >>> x.is_set_to(x[:]), x.is_set_to(x[1:])
        (True, False)
        """

    def is_shared(input) -> Any:
        """Always False: tensors go to other processes as copies.

        >>> tt.ones(1).is_shared()
        False
        """

    def is_signed(input) -> builtins.bool:
        """Whether the dtype has negative numbers.

        >>> tt.ones(1).is_signed(), tt.ones(1).byte().is_signed()
        (True, False)
        """

    def isclose(
        input, other: ArrayLike, rtol: builtins.float = 1e-05, atol: builtins.float = 1e-08,
        equal_nan: builtins.bool = False,
    ) -> Tensor:
        """Whether `abs(input - other) <= atol + rtol * abs(other)`, for each pair of elements.

        >>> tt.isclose(tt.tensor([1., 1., tt.nan]), tt.tensor([1.000001, 1.1, tt.nan]))
        tensor([ True, False, False])
        """

    def isfinite(input, *, out: Out = None) -> Tensor:
        """Whether each element is neither infinite nor NaN.

        >>> tt.isfinite(tt.tensor([1., tt.nan, tt.inf]))
        tensor([ True, False, False])
        """

    def isinf(input, *, out: Out = None) -> Tensor:
        """Whether each element is infinite.

        >>> tt.isinf(tt.tensor([tt.nan, -tt.inf]))
        tensor([False,  True])
        """

    def isnan(input, *, out: Out = None) -> Tensor:
        """Whether each element is NaN.

        >>> tt.isnan(tt.tensor([tt.nan, tt.inf]))
        tensor([ True, False])
        """

    def isneginf(input, *, out: Out = None) -> Tensor:
        """Whether each element is negative infinity.

        >>> tt.isneginf(tt.tensor([tt.inf, -tt.inf]))
        tensor([False,  True])
        """

    def isposinf(input, *, out: Out = None) -> Tensor:
        """Whether each element is positive infinity.

        >>> tt.isposinf(tt.tensor([tt.inf, -tt.inf]))
        tensor([ True, False])
        """

    def isreal(input) -> Tensor:
        """Whether each element's imaginary part is 0.

        >>> tt.isreal(tt.tensor([1, 1j]))
        tensor([ True, False])
        """

    def istft(
        input, n_fft: builtins.int, hop_length: builtins.int | None = None, win_length: builtins.int | None = None,
        window: ArrayLike | None = None, center: builtins.bool = True, normalized: builtins.bool = False,
        onesided: builtins.bool | None = None, length: builtins.int | None = None,
        return_complex: builtins.bool = False,
    ) -> Tensor:
        """The signal whose `stft`, with the same arguments, is nearest to the input. It is cut or padded to
        `length`.

        >>> tt.istft(tt.tensor([[2, 0j], [0, 2]]), 2, 2, window=tt.ones(2), center=False, onesided=True)
        tensor([ 1.,  1.,  1., -1.])
        """

    def item(self) -> Any:
        """The one element of this tensor, as a Python number.

        >>> tt.tensor([[2.5]]).item()
        2.5
        """

    def kron(input, other: ArrayLike, *, out: Out = None) -> Tensor:
        """The Kronecker product: a copy of `other` for each element of `input`, and scaled by that.

        >>> tt.kron(tt.tensor([1, 10]), tt.tensor([1, 2]))
        tensor([ 1,  2, 10, 20])
        """

    def kthvalue(
        input, k: Int, dim: Int = -1, keepdim: Flag = False, *, axis: Int | None = None, keepdims: Flag | None = None,
        out: Outs = None,
    ) -> ValuesAndIndices:
        """The `(values, indices)` of the `k`-th smallest element along `dim`, counting from 1.

        >>> tuple(tt.kthvalue(tt.tensor([30, 10, 20]), 2))
        (tensor(20), tensor(2))
        """

    def lcm(input, other: Operand, *, out: Out = None) -> Tensor:
        """The least common multiple of each pair of integers.

        >>> tt.lcm(tt.tensor([12, 9]), tt.tensor(8))
        tensor([24, 72])
        """

    def lcm_(self, other: Operand) -> Tensor:
        """`lcm`, in place.

        The least common multiple of each pair of integers.

        >>> tt.lcm(tt.tensor([12, 9]), tt.tensor(8))
        tensor([24, 72])
        """

    def ldexp(input, other: ArrayLike, *, out: Out = None) -> Tensor:
        """`input * 2**other`.

        >>> tt.ldexp(tt.tensor([1., 3.]), tt.tensor([4, -1]))
        tensor([16.0000,  1.5000])
        """

    def ldexp_(self, other: ArrayLike) -> Tensor:
        """`ldexp`, in place.

        `input * 2**other`.

        >>> tt.ldexp(tt.tensor([1., 3.]), tt.tensor([4, -1]))
        tensor([16.0000,  1.5000])
        """

    def le(input, other: Operand, *, out: Out = None) -> Tensor:
        """Whether each element is at most `other`.

        >>> tt.le(tt.tensor([1, 2, 3]), 2)
        tensor([ True,  True, False])
        """

    def le_(self, other: Operand) -> Tensor:
        """`le`, in place.

        Whether each element is at most `other`.

        >>> tt.le(tt.tensor([1, 2, 3]), 2)
        tensor([ True,  True, False])
        """

    def lerp(input, end: ArrayLike, weight: Operand, *, out: Out = None) -> Tensor:
        """`input + weight * (end - input)`.

        >>> tt.lerp(tt.tensor([0., 10.]), tt.tensor([4., 30.]), 0.25)
        tensor([ 1., 15.])
        """

    def lerp_(self, end: ArrayLike, weight: Operand) -> Tensor:
        """`lerp`, in place.

        `input + weight * (end - input)`.

        >>> tt.lerp(tt.tensor([0., 10.]), tt.tensor([4., 30.]), 0.25)
        tensor([ 1., 15.])
        """

    def less(input, other: Operand, *, out: Out = None) -> Tensor:
        """Another name for `lt`.

        Whether each element is less than `other`.

        >>> tt.lt(tt.tensor([1, 2, 3]), 2)
        tensor([ True, False, False])
        """

    def less_(self, other: Operand) -> Tensor:
        """`lt`, in place.

        Whether each element is less than `other`.

        >>> tt.lt(tt.tensor([1, 2, 3]), 2)
        tensor([ True, False, False])
        """

    def less_equal(input, other: Operand, *, out: Out = None) -> Tensor:
        """Another name for `le`.

        Whether each element is at most `other`.

        >>> tt.le(tt.tensor([1, 2, 3]), 2)
        tensor([ True,  True, False])
        """

    def less_equal_(self, other: Operand) -> Tensor:
        """`le`, in place.

        Whether each element is at most `other`.

        >>> tt.le(tt.tensor([1, 2, 3]), 2)
        tensor([ True,  True, False])
        """

    def lgamma(input, *, out: Out = None) -> Tensor:
        """The logarithm of the magnitude of the gamma function.

        >>> tt.lgamma(tt.tensor([1., 4.]))
        tensor([0.0000, 1.7918])
        """

    def lgamma_(self) -> Tensor:
        """`lgamma`, in place.

        The logarithm of the magnitude of the gamma function.

        >>> tt.lgamma(tt.tensor([1., 4.]))
        tensor([0.0000, 1.7918])
        """

    def log(input, *, out: Out = None) -> Tensor:
        """The natural logarithm of each element.

        >>> tt.log(tt.tensor([1., 0.]))
        tensor([0., -inf])
        """

    def log10(input, *, out: Out = None) -> Tensor:
        """The logarithm to base 10 of each element.

        >>> tt.log10(tt.tensor([1., 100.]))
        tensor([0., 2.])
        """

    def log10_(self) -> Tensor:
        """`log10`, in place.

        The logarithm to base 10 of each element.

        >>> tt.log10(tt.tensor([1., 100.]))
        tensor([0., 2.])
        """

    def log1p(input, *, out: Out = None) -> Tensor:
        """log(1 + x), accurate for small x.

        >>> tt.log1p(tt.tensor([1e-10]))
        tensor([1.0000e-10])
        """

    def log1p_(self) -> Tensor:
        """`log1p`, in place.

        log(1 + x), accurate for small x.

        >>> tt.log1p(tt.tensor([1e-10]))
        tensor([1.0000e-10])
        """

    def log2(input, *, out: Out = None) -> Tensor:
        """The logarithm to base 2 of each element.

        >>> tt.log2(tt.tensor([8., 0.5]))
        tensor([ 3., -1.])
        """

    def log2_(self) -> Tensor:
        """`log2`, in place.

        The logarithm to base 2 of each element.

        >>> tt.log2(tt.tensor([8., 0.5]))
        tensor([ 3., -1.])
        """

    def log_(self) -> Tensor:
        """`log`, in place.

        The natural logarithm of each element.

        >>> tt.log(tt.tensor([1., 0.]))
        tensor([0., -inf])
        """

    def log_normal_(
        self, mean: builtins.float = 1.0, std: builtins.float = 2.0, *, generator: Rng | None = None,
    ) -> Tensor:
        """Fill with the exponentials of normal draws.

        >>> bool(tt.empty(9).log_normal_().min() > 0)
        True
        """

    def log_softmax(
        input, dim: Int | None = None, dtype: DType | None = None, *, axis: Int | None = None, out: Out = None,
    ) -> Tensor:
        """The logarithm of `softmax`, computed without its rounding.

        >>> tt.log_softmax(tt.tensor([1000., 1000.]), dim=0)
        tensor([-0.6931, -0.6931])
        """

    def logaddexp(input, other: Operand, *, out: Out = None) -> Tensor:
        """log(exp(input) + exp(other)), without overflow.

        >>> tt.logaddexp(tt.tensor([1000.]), tt.tensor(1000.))
        tensor([1000.6932])
        """

    def logaddexp2(input, other: Operand, *, out: Out = None) -> Tensor:
        """log2(2**input + 2**other), without overflow.

        >>> tt.logaddexp2(tt.tensor([1000.]), tt.tensor(1000.))
        tensor([1001.])
        """

    def logcumsumexp(input, dim: Int | None = None, *, axis: Int | None = None, out: Out = None) -> Tensor:
        """`input.exp().cumsum(dim).log()`, without overflow.

        >>> tt.logcumsumexp(tt.tensor([1000., 1000.]), 0)
        tensor([1000.0000, 1000.6932])
        """

    def logdet(input) -> Tensor:
        """The logarithm of each determinant, without overflow.

        >>> tt.logdet(tt.eye(200) * 10)
        tensor(460.5170)
        """

    def logical_and(input, other: Operand, *, out: Out = None) -> Tensor:
        """Whether both elements are non-zero.

        >>> tt.logical_and(tt.tensor([0, 2, 2]), tt.tensor([1, 1, 0]))
        tensor([False,  True, False])
        """

    def logical_and_(self, other: Operand) -> Tensor:
        """`logical_and`, in place.

        Whether both elements are non-zero.

        >>> tt.logical_and(tt.tensor([0, 2, 2]), tt.tensor([1, 1, 0]))
        tensor([False,  True, False])
        """

    def logical_not(input, *, out: Out = None) -> Tensor:
        """Whether each element is zero.

        >>> tt.logical_not(tt.tensor([0, 5]))
        tensor([ True, False])
        """

    def logical_not_(self) -> Tensor:
        """`logical_not`, in place.

        Whether each element is zero.

        >>> tt.logical_not(tt.tensor([0, 5]))
        tensor([ True, False])
        """

    def logical_or(input, other: Operand, *, out: Out = None) -> Tensor:
        """Whether either element is non-zero.

        >>> tt.logical_or(tt.tensor([0, 0, 2]), tt.tensor([0, 1, 0]))
        tensor([False,  True,  True])
        """

    def logical_or_(self, other: Operand) -> Tensor:
        """`logical_or`, in place.

        Whether either element is non-zero.

        >>> tt.logical_or(tt.tensor([0, 0, 2]), tt.tensor([0, 1, 0]))
        tensor([False,  True,  True])
        """

    def logical_xor(input, other: Operand, *, out: Out = None) -> Tensor:
        """Whether exactly one of the two elements is non-zero.

        >>> tt.logical_xor(tt.tensor([0, 2, 2]), tt.tensor([1, 1, 0]))
        tensor([ True, False,  True])
        """

    def logical_xor_(self, other: Operand) -> Tensor:
        """`logical_xor`, in place.

        Whether exactly one of the two elements is non-zero.

        >>> tt.logical_xor(tt.tensor([0, 2, 2]), tt.tensor([1, 1, 0]))
        tensor([ True, False,  True])
        """

    def logit(input, eps: builtins.float | None = None, *, out: Out = None) -> Tensor:
        """The inverse of `sigmoid`. With `eps`, each element is first kept that far from 0 and 1.

        >>> tt.logit(tt.tensor([0.5, 0.75]))
        tensor([0.0000, 1.0986])
        """

    def logit_(self, eps: builtins.float | None = None) -> Tensor:
        """`logit`, in place.

        The inverse of `sigmoid`. With `eps`, each element is first kept that far from 0 and 1.

        >>> tt.logit(tt.tensor([0.5, 0.75]))
        tensor([0.0000, 1.0986])
        """

    def logsumexp(
        input, dim: Axes = None, keepdim: Flag = False, *, out: Out = None, axis: Axes = None,
        keepdims: Flag | None = None,
    ) -> Tensor:
        """`log(sum(exp(input)))` over `dim`, without overflow.

        >>> tt.logsumexp(tt.tensor([1000., 1000.]), dim=0)
        tensor(1000.6932)
        """

    def long(self, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """This tensor as `tinytensor.int64`: itself if it has that dtype, or else a copy.

        >>> tt.ones(2).long().dtype
        tinytensor.int64
        """

    def lt(input, other: Operand, *, out: Out = None) -> Tensor:
        """Whether each element is less than `other`.

        >>> tt.lt(tt.tensor([1, 2, 3]), 2)
        tensor([ True, False, False])
        """

    def lt_(self, other: Operand) -> Tensor:
        """`lt`, in place.

        Whether each element is less than `other`.

        >>> tt.lt(tt.tensor([1, 2, 3]), 2)
        tensor([ True, False, False])
        """

    def map_(self, tensor: ArrayLike, callable: Callable[[Any, Any], Any]) -> Tensor:
        """`apply_`, with the matching element of another tensor as a second argument.

        >>> tt.tensor([1, 5]).map_(tt.tensor([3]), max)
        tensor([3, 5])
        """

    def masked_fill(input, mask: ArrayLike, value: Value) -> Tensor:
        """A copy with `value` wherever `mask` holds. The two broadcast.

        >>> tt.masked_fill(tt.tensor([1, 2, 3]), tt.tensor([True, False, True]), 0)
        tensor([0, 2, 0])
        """

    def masked_fill_(self, mask: ArrayLike, value: Value) -> Tensor:
        """Set the elements to `value` wherever `mask` holds.

        >>> x = tt.tensor([3, -1, 2])
        >>> x.masked_fill_(x < 0, 0)
        tensor([3, 0, 2])
        """

    def masked_scatter(input, mask: ArrayLike, source: ArrayLike) -> Tensor:
        """`masked_scatter_` on a copy, which is broadcast against the mask.

        >>> tt.masked_scatter(tt.zeros(3), tt.tensor([True, False, True]), tt.tensor([7., 8., 9.]))
        tensor([7., 0., 8.])
        """

    def masked_scatter_(self, mask: ArrayLike, source: ArrayLike) -> Tensor:
        """Write the elements of `source`, in row-major order, to the places under a mask.

        >>> x = tt.tensor([1, -1, -1])
        >>> x.masked_scatter_(x < 0, tt.tensor([7, 8, 9]))
        tensor([1, 7, 8])
        """

    def masked_select(input, mask: ArrayLike, *, out: Out = None) -> Tensor:
        """The elements under a mask, in one dim. The two broadcast.

        >>> x = tt.tensor([[1, -2], [-3, 4]])
        >>> tt.masked_select(x, x > 0)
        tensor([1, 4])
        """

    def matmul(input, other: ArrayLike, *, out: Out = None) -> Tensor:
        """The matrix product over the last two dims; the others broadcast.

        A 1-D `input` acts as a row and a 1-D `other` as a column, and that dim is left out of the result.

        >>> tt.matmul(tt.tensor([[1, 2], [3, 4]]), tt.tensor([1, 10]))
        tensor([21, 43])
        >>> tt.matmul(tt.ones(5, 2, 3), tt.ones(3, 4)).shape
        tinytensor.Size([5, 2, 4])
        """

    def matrix_exp(input) -> Tensor:
        """The exponential of each square matrix. It needs SciPy.

        >>> tt.linalg.matrix_exp(tt.tensor([[0., 2.], [0., 0.]]))
        tensor([[1., 2.],
                [0., 1.]])
        """

    def matrix_power(input, n: builtins.int, *, out: Out = None) -> Tensor:
        """Each square matrix multiplied by itself `n` times, or its inverse for a negative `n`.

        >>> tt.linalg.matrix_power(tt.tensor([[2.]]), 3)
        tensor([[8.]])
        """

    @overload
    def max(input, dim: None = None, *, other: Tensor | None = None, out: Out = None, axis: None = None) -> Tensor:
        """The largest element; with `dim`, the `(values, indices)` along it; with a second tensor, `maximum`.

        >>> x = tt.tensor([[1, 5], [7, 2]])
        >>> tt.max(x)
        tensor(7)
        >>> tuple(tt.max(x, dim=1))
        (tensor([5, 7]), tensor([1, 0]))
        """

    @overload
    def max(input, dim: Tensor, /, *, out: Out = None) -> Tensor:
        """The largest element; with `dim`, the `(values, indices)` along it; with a second tensor, `maximum`.

        >>> x = tt.tensor([[1, 5], [7, 2]])
        >>> tt.max(x)
        tensor(7)
        >>> tuple(tt.max(x, dim=1))
        (tensor([5, 7]), tensor([1, 0]))
        """

    @overload
    def max(
        input, dim: builtins.int, keepdim: builtins.bool = False, *, out: Outs = None, keepdims: Any = None,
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
        input, *, axis: builtins.int, keepdim: builtins.bool = False, out: Outs = None, keepdims: Any = None,
    ) -> ValuesAndIndices:
        """The largest element; with `dim`, the `(values, indices)` along it; with a second tensor, `maximum`.

        >>> x = tt.tensor([[1, 5], [7, 2]])
        >>> tt.max(x)
        tensor(7)
        >>> tuple(tt.max(x, dim=1))
        (tensor([5, 7]), tensor([1, 0]))
        """

    def maximum(input, other: Operand, *, out: Out = None) -> Tensor:
        """The larger of each pair of elements. NaN wins.

        >>> tt.maximum(tt.tensor([1., 5., tt.nan]), tt.tensor(3.))
        tensor([3., 5., nan])
        """

    def mean(
        input, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None, out: Out = None,
        axis: Axes = None, keepdims: Flag | None = None,
    ) -> Tensor:
        """The mean over `dim`, which may be several dims or, by default, all.

        >>> tt.mean(tt.tensor([[1., 3.], [5., 9.]]), dim=1)
        tensor([2., 7.])
        """

    @overload
    def median(input, *, axis: None = None) -> Tensor:
        """The middle element, or with `dim` the `(values, indices)` of each. Of two it is the lower; any NaN wins.

        >>> tt.median(tt.tensor([4, 1, 3, 2]))
        tensor(2)
        """

    @overload
    def median(
        input, dim: builtins.int, keepdim: builtins.bool = False, *, out: Outs = None, keepdims: Any = None,
    ) -> ValuesAndIndices:
        """The middle element, or with `dim` the `(values, indices)` of each. Of two it is the lower; any NaN wins.

        >>> tt.median(tt.tensor([4, 1, 3, 2]))
        tensor(2)
        """

    @overload
    def median(
        input, *, axis: builtins.int, keepdim: builtins.bool = False, out: Outs = None, keepdims: Any = None,
    ) -> ValuesAndIndices:
        """The middle element, or with `dim` the `(values, indices)` of each. Of two it is the lower; any NaN wins.

        >>> tt.median(tt.tensor([4, 1, 3, 2]))
        tensor(2)
        """

    @overload
    def min(input, dim: None = None, *, other: Tensor | None = None, out: Out = None, axis: None = None) -> Tensor:
        """The smallest element; with `dim`, the `(values, indices)` along it; with a second tensor, `minimum`.

        >>> x = tt.tensor([[1, 5], [7, 2]])
        >>> tt.min(x)
        tensor(1)
        >>> tuple(tt.min(x, dim=1))
        (tensor([1, 2]), tensor([0, 1]))
        """

    @overload
    def min(input, dim: Tensor, /, *, out: Out = None) -> Tensor:
        """The smallest element; with `dim`, the `(values, indices)` along it; with a second tensor, `minimum`.

        >>> x = tt.tensor([[1, 5], [7, 2]])
        >>> tt.min(x)
        tensor(1)
        >>> tuple(tt.min(x, dim=1))
        (tensor([1, 2]), tensor([0, 1]))
        """

    @overload
    def min(
        input, dim: builtins.int, keepdim: builtins.bool = False, *, out: Outs = None, keepdims: Any = None,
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
        input, *, axis: builtins.int, keepdim: builtins.bool = False, out: Outs = None, keepdims: Any = None,
    ) -> ValuesAndIndices:
        """The smallest element; with `dim`, the `(values, indices)` along it; with a second tensor, `minimum`.

        >>> x = tt.tensor([[1, 5], [7, 2]])
        >>> tt.min(x)
        tensor(1)
        >>> tuple(tt.min(x, dim=1))
        (tensor([1, 2]), tensor([0, 1]))
        """

    def minimum(input, other: Operand, *, out: Out = None) -> Tensor:
        """The smaller of each pair of elements. NaN wins.

        >>> tt.minimum(tt.tensor([1., 5., tt.nan]), tt.tensor(3.))
        tensor([1., 3., nan])
        """

    def mm(input, mat2: ArrayLike, *, out: Out = None) -> Tensor:
        """The product of two matrices.

        >>> tt.mm(tt.tensor([[1, 2]]), tt.tensor([[1, 0], [10, 1]]))
        tensor([[21,  2]])
        """

    def mode(
        input, dim: Int = -1, keepdim: Flag = False, *, axis: Int | None = None, keepdims: Flag | None = None,
        out: Outs = None,
    ) -> Mode:
        """`(values, indices)`: the smallest of the most frequent values along `dim`, and where it comes last.

        >>> tt.mode(tt.tensor([7, 2, 7, 1])).indices
        tensor(2)
        """

    def moveaxis(input, source: Int | Ints, destination: Int | Ints) -> Tensor:
        """Another name for `movedim`.

        A view with the dims `source` moved to `destination`, and the others in their old order.

        >>> tt.movedim(tt.zeros(2, 3, 4), 0, -1).shape
        tinytensor.Size([3, 4, 2])
        """

    def movedim(input, source: Int | Ints, destination: Int | Ints) -> Tensor:
        """A view with the dims `source` moved to `destination`, and the others in their old order.

        >>> tt.movedim(tt.zeros(2, 3, 4), 0, -1).shape
        tinytensor.Size([3, 4, 2])
        """

    def msort(input, *, out: Out = None) -> Tensor:
        """The values of `sort` along dim 0.

        >>> tt.msort(tt.tensor([[3, 1], [2, 4]]))
        tensor([[2, 1],
                [3, 4]])
        """

    def mul(input, other: Operand, *, out: Out = None) -> Tensor:
        """The product of each pair of elements.

        >>> tt.mul(tt.tensor([1, 2]), 3)
        tensor([3, 6])
        """

    def mul_(self, other: Operand) -> Tensor:
        """`mul`, in place.

        The product of each pair of elements.

        >>> tt.mul(tt.tensor([1, 2]), 3)
        tensor([3, 6])
        """

    def multinomial(
        input, num_samples: Int, replacement: Flag = False, *, generator: Rng | None = None, out: Out = None,
    ) -> Tensor:
        """Indices drawn in proportion to the weights in a vector, or in each row of a matrix.

        >>> tt.multinomial(tt.tensor([0., 5., 0.]), 3, replacement=True)
        tensor([1, 1, 1])
        """

    def multiply(input, other: Operand, *, out: Out = None) -> Tensor:
        """Another name for `mul`.

        The product of each pair of elements.

        >>> tt.mul(tt.tensor([1, 2]), 3)
        tensor([3, 6])
        """

    def multiply_(self, other: Operand) -> Tensor:
        """`mul`, in place.

        The product of each pair of elements.

        >>> tt.mul(tt.tensor([1, 2]), 3)
        tensor([3, 6])
        """

    def mv(input, vec: ArrayLike, *, out: Out = None) -> Tensor:
        """The product of a matrix and a vector.

        >>> tt.mv(tt.tensor([[1, 2], [3, 4]]), tt.tensor([1, 10]))
        tensor([21, 43])
        """

    def mvlgamma(input, p: Int, *, out: Out = None) -> Tensor:
        """The logarithm of the multivariate gamma function of dimension `p`.

        >>> tt.mvlgamma(tt.tensor([2., 3.]), 2)
        tensor([0.4516, 1.5502])
        """

    def mvlgamma_(self, p: Int) -> Tensor:
        """`mvlgamma`, in place.

        The logarithm of the multivariate gamma function of dimension `p`.

        >>> tt.mvlgamma(tt.tensor([2., 3.]), 2)
        tensor([0.4516, 1.5502])
        """

    def nan_to_num(
        input, nan: Real | None = 0.0, posinf: Real | None = None, neginf: Real | None = None, *, out: Out = None,
    ) -> Tensor:
        """A copy with NaN and the infinities replaced: by default with 0 and the dtype's largest values.

        >>> tt.nan_to_num(tt.tensor([tt.nan, tt.inf, 1.]), posinf=9)
        tensor([0., 9., 1.])
        """

    def nan_to_num_(self, nan: Real | None = 0.0, posinf: Real | None = None, neginf: Real | None = None) -> Tensor:
        """`nan_to_num`, in place.

        A copy with NaN and the infinities replaced: by default with 0 and the dtype's largest values.

        >>> tt.nan_to_num(tt.tensor([tt.nan, tt.inf, 1.]), posinf=9)
        tensor([0., 9., 1.])
        """

    def nanmean(
        input, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None, out: Out = None,
        axis: Axes = None, keepdims: Flag | None = None,
    ) -> Tensor:
        """`mean` of the elements that are not NaN.

        >>> tt.nanmean(tt.tensor([1., tt.nan, 3.]))
        tensor(2.)
        """

    @overload
    def nanmedian(input, dim: None = None, *, axis: None = None) -> Tensor:
        """`median` of the elements that are not NaN.

        >>> tt.nanmedian(tt.tensor([3., tt.nan, 1., 2.]))
        tensor(2.)
        """

    @overload
    def nanmedian(input, dim: builtins.int, keepdim: builtins.bool = False, *, out: Outs = None) -> Nanmedian:
        """`median` of the elements that are not NaN.

        >>> tt.nanmedian(tt.tensor([3., tt.nan, 1., 2.]))
        tensor(2.)
        """

    @overload
    def nanmedian(
        input, *, axis: builtins.int, keepdim: builtins.bool = False, out: Outs = None, keepdims: Any = None,
    ) -> Nanmedian:
        """`median` of the elements that are not NaN.

        >>> tt.nanmedian(tt.tensor([3., tt.nan, 1., 2.]))
        tensor(2.)
        """

    def nanquantile(
        input, q: builtins.float | Tensor, dim: builtins.int | None = None, keepdim: Flag = False, *,
        interpolation: Any = "linear", axis: builtins.int | None = None, keepdims: Flag | None = None, out: Out = None,
    ) -> Tensor:
        """`quantile` of the elements that are not NaN.

        >>> tt.nanquantile(tt.tensor([3., tt.nan, 1., 2.]), 0.75)
        tensor(2.5000)
        """

    def nansum(
        input, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None, out: Out = None,
        axis: Axes = None, keepdims: Flag | None = None,
    ) -> Tensor:
        """`sum`, with NaN counted as zero.

        >>> tt.nansum(tt.tensor([1., tt.nan, 3.]))
        tensor(4.)
        """

    def narrow(
        input, dim: Int | None = None, start: SupportsIndex | None = None, length: Int | None = None, *,
        axis: Int | None = None,
    ) -> Tensor:
        """A view of `length` slices along `dim`, from `start` on.

        >>> tt.narrow(tt.arange(6), 0, start=2, length=3)
        tensor([2, 3, 4])
        """

    def narrow_copy(
        input, dim: Int | None = None, start: Int | None = None, length: Int | None = None, *, axis: Int | None = None,
        out: Out = None,
    ) -> Tensor:
        """A copy of what `narrow` gives.

        >>> tt.narrow_copy(tt.arange(4), 0, 1, 2)
        tensor([1, 2])
        """

    def ndimension(self) -> builtins.int:
        """The number of dims.

        >>> tt.zeros(2, 3).dim(), tt.tensor(5).dim()
        (2, 0)
        """

    def ne(input, other: Operand, *, out: Out = None) -> Tensor:
        """Whether each pair of elements differs.

        >>> tt.ne(tt.tensor([1, 2, 3]), 2)
        tensor([ True, False,  True])
        """

    def ne_(self, other: Operand) -> Tensor:
        """`ne`, in place.

        Whether each pair of elements differs.

        >>> tt.ne(tt.tensor([1, 2, 3]), 2)
        tensor([ True, False,  True])
        """

    def neg(input, *, out: Out = None) -> Tensor:
        """The negative of each element.

        >>> tt.neg(tt.tensor([1, -2]))
        tensor([-1,  2])
        """

    def neg_(self) -> Tensor:
        """`neg`, in place.

        The negative of each element.

        >>> tt.neg(tt.tensor([1, -2]))
        tensor([-1,  2])
        """

    def negative(input, *, out: Out = None) -> Tensor:
        """Another name for `neg`.

        The negative of each element.

        >>> tt.neg(tt.tensor([1, -2]))
        tensor([-1,  2])
        """

    def negative_(self) -> Tensor:
        """`neg`, in place.

        The negative of each element.

        >>> tt.neg(tt.tensor([1, -2]))
        tensor([-1,  2])
        """

    def nelement(input) -> builtins.int:
        """The number of elements.

        >>> tt.numel(tt.zeros(2, 3))
        6
        """

    def new(self, *args: Data, size: Ints | None = None, device: Device | None = None) -> Tensor:
        """A tensor of this tensor's dtype: uninitialised from sizes, or else from data.

        >>> tt.tensor([1.5]).new([1, 2])
        tensor([1., 2.])
        """

    def new_empty(
        self, *sizes: Int | Ints, dtype: DType | None = None, size: Ints | None = None,
        layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
        pin_memory: builtins.bool = False,
    ) -> Tensor:
        """An uninitialised tensor of the given shape, by default of this tensor's dtype.

        >>> x = tt.tensor([1]).new_empty(2, 3)
        >>> x.shape, x.dtype
        (tinytensor.Size([2, 3]), tinytensor.int64)
        """

    def new_empty_strided(
        self, size: Ints, stride: Ints, *, dtype: DType | None = None, layout: DeviceLayout | None = None,
        device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
    ) -> Tensor:
        """`empty_strided`, by default of this tensor's dtype.

        >>> tt.ones(1).new_empty_strided((2, 3), (1, 2)).stride()
        (1, 2)
        """

    def new_full(
        self, size: Ints, fill_value: Value, *, dtype: DType | None = None, layout: DeviceLayout | None = None,
        device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
    ) -> Tensor:
        """A tensor of shape `size`, full of `fill_value`, by default of this tensor's dtype.

        >>> tt.tensor([1.5]).new_full((3,), 7)
        tensor([7., 7., 7.])
        """

    def new_ones(
        self, *sizes: Int | Ints, dtype: DType | None = None, size: Ints | None = None,
        layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
        pin_memory: builtins.bool = False,
    ) -> Tensor:
        """Ones of the given shape, by default of this tensor's dtype.

        >>> tt.tensor([False]).new_ones(2)
        tensor([True, True])
        """

    def new_tensor(
        self, data: Data, *, dtype: DType | None = None, layout: DeviceLayout | None = None,
        device: Device | None = None, requires_grad: builtins.bool = False, pin_memory: builtins.bool = False,
    ) -> Tensor:
        """Copy `data` into a new tensor, by default of this tensor's dtype.

        >>> tt.ones(1, dtype=tt.int8).new_tensor([1, 2])
        tensor([1, 2], dtype=tinytensor.int8)
        """

    def new_zeros(
        self, *sizes: Int | Ints, dtype: DType | None = None, size: Ints | None = None,
        layout: DeviceLayout | None = None, device: Device | None = None, requires_grad: builtins.bool = False,
        pin_memory: builtins.bool = False,
    ) -> Tensor:
        """Zeros of the given shape, by default of this tensor's dtype.

        >>> tt.tensor([7]).new_zeros(3)
        tensor([0, 0, 0])
        """

    def nextafter(input, other: Operand, *, out: Out = None) -> Tensor:
        """The nearest value to each element in the direction of `other`.

        >>> tt.nextafter(tt.tensor([0.]), tt.tensor(1.))
        tensor([1.4013e-45])
        """

    def nextafter_(self, other: Operand) -> Tensor:
        """`nextafter`, in place.

        The nearest value to each element in the direction of `other`.

        >>> tt.nextafter(tt.tensor([0.]), tt.tensor(1.))
        tensor([1.4013e-45])
        """

    @overload
    def nonzero(input, *, out: Tensor | None=None, as_tuple: Literal[False]=False) -> Tensor:
        """The coordinates of the non-zero elements: a row for each, or with `as_tuple` a tensor for each dim.

        >>> tt.nonzero(tt.tensor([0, 7, 8]))
        tensor([[1],
                [2]])
        >>> tt.nonzero(tt.tensor([0, 7, 8]), as_tuple=True)
        (tensor([1, 2]),)
        """

    @overload
    def nonzero(input, *, as_tuple: Literal[True]) -> tuple[Tensor, ...]:
        """The coordinates of the non-zero elements: a row for each, or with `as_tuple` a tensor for each dim.

        >>> tt.nonzero(tt.tensor([0, 7, 8]))
        tensor([[1],
                [2]])
        >>> tt.nonzero(tt.tensor([0, 7, 8]), as_tuple=True)
        (tensor([1, 2]),)
        """

    def nonzero_static(input, *, size: builtins.int, fill_value: builtins.int = -1, out: Out = None) -> Tensor:
        """`nonzero`, cut or padded to `size` rows.

        >>> tt.nonzero_static(tt.tensor([0, 7]), size=2)
        tensor([[ 1],
                [-1]])
        """

    def norm(
        input, p: Real | str | None = "fro", dim: Axes = None, keepdim: Flag = False, out: Out = None,
        dtype: DType | None = None, *, axis: Axes = None, keepdims: Flag | None = None,
    ) -> Tensor:
        """The p-norm over `dim`, or of everything. "fro" is 2, and "nuc" is a matrix's nuclear norm.

        >>> tt.norm(tt.tensor([3., -4.])), tt.norm(tt.tensor([3., -4.]), p=1)
        (tensor(5.), tensor(7.))
        """

    def normal_(self, mean: Value = 0, std: Value = 1, *, generator: Rng | None = None) -> Tensor:
        """Fill with numbers from a normal distribution.

        >>> tt.empty(3).normal_(mean=5, std=0)
        tensor([5., 5., 5.])
        """

    def not_equal(input, other: Operand, *, out: Out = None) -> Tensor:
        """Another name for `ne`.

        Whether each pair of elements differs.

        >>> tt.ne(tt.tensor([1, 2, 3]), 2)
        tensor([ True, False,  True])
        """

    def not_equal_(self, other: Operand) -> Tensor:
        """`ne`, in place.

        Whether each pair of elements differs.

        >>> tt.ne(tt.tensor([1, 2, 3]), 2)
        tensor([ True, False,  True])
        """

    def numel(input) -> builtins.int:
        """The number of elements.

        >>> tt.numel(tt.zeros(2, 3))
        6
        """

    def numpy(self, *, force: builtins.bool = False) -> NDArray:
        """An ndarray on this tensor's memory. While it lives, the storage cannot grow.

        A conjugate gives a copy, which is read-only unless `force` is set.

        >>> x = tt.zeros(2)
        >>> x.numpy()[0] = 9
        >>> x
        tensor([9., 0.])
        """

    def outer(input, vec2: ArrayLike, *, out: Out = None) -> Tensor:
        """The matrix of the products of each element of one vector with each of another.

        >>> tt.outer(tt.tensor([1, 2]), tt.tensor([1, 2, 3]))
        tensor([[1, 2, 3],
                [2, 4, 6]])
        """

    def permute(self, *args: Int | Ints, dims: Ints | None = None) -> Tensor:
        """A view with the dims in the given order.

        >>> tt.zeros(2, 3, 4).permute(2, 0, 1).shape
        tinytensor.Size([4, 2, 3])
        """

    def pin_memory(self) -> Tensor:
        """A copy. Without a GPU, no memory is page-locked.

        >>> x = tt.ones(2)
        >>> x.pin_memory().data_ptr() == x.data_ptr()
        False
        """

    def pinverse(input, rcond: builtins.float = 1e-15) -> Tensor:
        """The older form of `linalg.pinv`.

        >>> tt.pinverse(tt.tensor([[1.], [2.]]))
        tensor([[0.2000, 0.4000]])
        """

    def polygamma(self, n: builtins.int) -> Tensor:
        """`polygamma(n, self)`.

        >>> tt.tensor([1., 2.]).polygamma(0)
        tensor([-0.5772,  0.4228])
        """

    def polygamma_(self, n: builtins.int) -> Tensor:
        """`polygamma`, in place.

        `polygamma(n, self)`.

        >>> tt.tensor([1., 2.]).polygamma(0)
        tensor([-0.5772,  0.4228])
        """

    def positive(input) -> Tensor:
        """`+input`, which is the tensor itself.

        >>> tt.positive(tt.tensor([-1, 2]))
        tensor([-1,  2])
        """

    def pow(input, exponent: Operand | None = None, *, out: Out = None, self: Operand | None = None) -> Tensor:
        """Each element to a power. Either operand may be a number.

        >>> tt.pow(tt.tensor([1, 2, 3]), 2)
        tensor([1, 4, 9])
        >>> tt.pow(2, tt.tensor([1, 2, 3]))
        tensor([2, 4, 8])
        """

    def pow_(self, exponent: Operand) -> Tensor:
        """`pow`, in place.

        Each element to a power. Either operand may be a number.

        >>> tt.pow(tt.tensor([1, 2, 3]), 2)
        tensor([1, 4, 9])
        >>> tt.pow(2, tt.tensor([1, 2, 3]))
        tensor([2, 4, 8])
        """

    def prelu(input, weight: ArrayLike) -> Tensor:
        """`leaky_relu` with one slope, or with one for each channel along dim 1.

        >>> tt.nn.functional.prelu(tt.tensor([[-1., -1.]]), tt.tensor([0.5, 0.25]))
        tensor([[-0.5000, -0.2500]])
        """

    def prod(
        input, dim: builtins.int | None = None, keepdim: Flag = False, *, dtype: DType | None = None, out: Out = None,
        axis: builtins.int | None = None, keepdims: Flag | None = None,
    ) -> Tensor:
        """The product over `dim`, or over everything.

        >>> tt.prod(tt.tensor([[1, 2], [3, 4]]), dim=1)
        tensor([ 2, 12])
        """

    def put(input, index: ArrayLike, source: ArrayLike, accumulate: Flag = False) -> Tensor:
        """`put_` on a copy.

        >>> tt.put(tt.zeros(3), tt.tensor([1, 1]), tt.ones(2), accumulate=True)
        tensor([0., 2., 0.])
        """

    def put_(self, index: ArrayLike, source: ArrayLike, accumulate: Flag = False) -> Tensor:
        """Write, or add, each element of `source` at an index into all the elements. The inverse of `take`.

        >>> tt.zeros(2, 2).put_(tt.tensor([1, -1]), tt.tensor([5., 6.]))
        tensor([[0., 5.],
                [0., 6.]])
        """

    def quantile(
        input, q: Number | Tensor, dim: builtins.int | None = None, keepdim: Flag = False, *,
        interpolation: Literal["linear", "lower", "higher", "midpoint", "nearest"] = "linear",
        axis: builtins.int | None = None, keepdims: Flag | None = None, out: Out = None,
    ) -> Tensor:
        """The `q`-th quantiles along `dim`, or of all elements. A 1-D `q` gives the result a new first dim.

        Between two elements, `interpolation` is "linear", "lower", "higher", "midpoint" or "nearest". Any NaN
        wins.

        >>> tt.quantile(tt.tensor([4., 1., 3., 2.]), 0.5)
        tensor(2.5000)
        """

    def rad2deg(input, *, out: Out = None) -> Tensor:
        """Each angle in radians, as degrees.

        >>> tt.rad2deg(tt.tensor([tt.pi]))
        tensor([180.])
        """

    def rad2deg_(self) -> Tensor:
        """`rad2deg`, in place.

        Each angle in radians, as degrees.

        >>> tt.rad2deg(tt.tensor([tt.pi]))
        tensor([180.])
        """

    def random_(
        self, low: builtins.int | None = None, to: builtins.int | None = ..., *, generator: Rng | None = None,
    ) -> Tensor:
        """Fill with whole numbers: below one bound, between two, or from 0 up to the largest that the dtype can
        count to.

        A second bound of None stands for that largest number.

        >>> tt.empty(3).random_(4, 5)
        tensor([4., 4., 4.])
        """

    def ravel(input) -> Tensor:
        """The elements in one contiguous dim: a view of a contiguous tensor, a copy of any other.

        >>> tt.ravel(tt.tensor([[1, 2], [3, 4]]).T)
        tensor([1, 3, 2, 4])
        """

    def reciprocal(input, *, out: Out = None) -> Tensor:
        """One over each element.

        >>> tt.reciprocal(tt.tensor([2., 0.]))
        tensor([0.5000,    inf])
        """

    def reciprocal_(self) -> Tensor:
        """`reciprocal`, in place.

        One over each element.

        >>> tt.reciprocal(tt.tensor([2., 0.]))
        tensor([0.5000,    inf])
        """

    def register_hook(self, hook: Any = None) -> Any:
        """Raises: there is no autograd.

        >>> tt.ones(1).register_hook()
        Traceback (most recent call last):
        RuntimeError: register_hook: tinytensor has no autograd
        """

    def relu(input, *, out: Out = None) -> Tensor:
        """Each element, or 0 if it is negative.

        >>> tt.relu(tt.tensor([-1, 2]))
        tensor([0, 2])
        """

    def relu_(self) -> Tensor:
        """`relu`, in place.

        Each element, or 0 if it is negative.

        >>> tt.relu(tt.tensor([-1, 2]))
        tensor([0, 2])
        """

    def remainder(input, other: Operand | None = None, *, out: Out = None, self: Operand | None = None) -> Tensor:
        """The remainder with the sign of `other`, as Python's % gives.

        >>> tt.remainder(tt.tensor([7, -7]), 3)
        tensor([1, 2])
        """

    def remainder_(self, other: Operand) -> Tensor:
        """`remainder`, in place.

        The remainder with the sign of `other`, as Python's % gives.

        >>> tt.remainder(tt.tensor([7, -7]), 3)
        tensor([1, 2])
        """

    def renorm(
        input, p: builtins.float, dim: Int | None = None, maxnorm: builtins.float | None = None, *,
        axis: Int | None = None, out: Out = None,
    ) -> Tensor:
        """Scale down each slice along `dim` whose `p`-norm is above `maxnorm`, to that norm.

        >>> tt.renorm(tt.tensor([[3., 4.], [0., 0.5]]), 2, 0, 1)
        tensor([[0.6000, 0.8000],
                [0.0000, 0.5000]])
        """

    def renorm_(
        self, p: builtins.float, dim: Int | None = None, maxnorm: builtins.float | None = None, *,
        axis: Int | None = None,
    ) -> Tensor:
        """`renorm`, in place.

        Scale down each slice along `dim` whose `p`-norm is above `maxnorm`, to that norm.

        >>> tt.renorm(tt.tensor([[3., 4.], [0., 0.5]]), 2, 0, 1)
        tensor([[0.6000, 0.8000],
                [0.0000, 0.5000]])
        """

    def repeat(self, *args: Int | Ints, repeats: Ints | None = None) -> Tensor:
        """Copies of this tensor side by side, so many along each dim. Extra counts add leading dims.

        >>> tt.tensor([1, 2]).repeat(2, 2)
        tensor([[1, 2, 1, 2],
                [1, 2, 1, 2]])
        """

    def repeat_interleave(
        input, repeats: Operand | None = None, dim: builtins.int | None = None, *,
        output_size: builtins.int | None = None, axis: builtins.int | None = None,
    ) -> Tensor:
        """Repeat each slice along `dim`, or each element: a number of times, or as often as a tensor says for each.

        Given only the counts, it repeats 0, 1, 2 and so on.

        >>> tt.repeat_interleave(tt.tensor([7, 8, 9]), tt.tensor([2, 0, 1]))
        tensor([7, 7, 9])
        """

    def requires_grad_(self, requires_grad: builtins.bool = True) -> Tensor:
        """Set `requires_grad`, which is only remembered.

        >>> tt.ones(1).requires_grad_()
        tensor([1.], requires_grad=True)
        """

    def reshape(self, *shapes: Int | Ints, shape: Ints | None = None) -> Tensor:
        """The same elements in another shape: a view where the strides allow it, or else a copy.

        >>> tt.tensor([[1, 2], [3, 4]]).T.reshape(-1)
        tensor([1, 3, 2, 4])
        """

    def reshape_as(self, other: ArrayLike) -> Tensor:
        """`reshape` to the shape of `other`.

        >>> tt.arange(4).reshape_as(tt.zeros(2, 2))
        tensor([[0, 1],
                [2, 3]])
        """

    def resize_(
        self, *sizes: Int | Ints, memory_format: MemoryFormat | None = None, size: Ints | None = None,
    ) -> Tensor:
        """Reread the storage row-major in a new shape, growing it if need be. New elements are uninitialised.

        >>> x = tt.arange(6)
        >>> x.resize_(2, 2)
        tensor([[0, 1],
                [2, 3]])
        """

    def resize_as_(self, the_template: ArrayLike, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """`resize_` to the shape of another tensor.

        >>> x = tt.arange(6)
        >>> x.resize_as_(tt.zeros(1, 3, dtype=tt.int64))
        tensor([[0, 1, 2]])
        """

    def resolve_conj(input) -> Tensor:
        """A copy if `is_conj`, or else the tensor itself.

        >>> tt.resolve_conj(tt.tensor([1 + 2j]).conj()).is_conj()
        False
        """

    def resolve_neg(input) -> Tensor:
        """A copy if `is_neg`, or else the tensor itself.

        >>> tt.resolve_neg(tt.tensor([1 + 2j]).conj().imag).is_neg()
        False
        """

    def retain_grad(self) -> Any:
        """Raises: there is no autograd.

        >>> tt.ones(1).retain_grad()
        Traceback (most recent call last):
        RuntimeError: retain_grad: tinytensor has no autograd
        """

    def roll(input, shifts: Int | Ints, dims: Axes | None = ()) -> Tensor:
        """A copy with the slices moved along `dims`, those that fall off one end entering at the other.

        Without `dims`, the flattened elements move.

        >>> tt.roll(tt.arange(4), 1)
        tensor([3, 0, 1, 2])
        """

    def rot90(input, k: Int = 1, dims: Ints = (0, 1)) -> Tensor:
        """A copy turned by `k` quarter turns, from the first of `dims` towards the second.

        >>> tt.rot90(tt.tensor([[1, 2], [3, 4]]))
        tensor([[2, 4],
                [1, 3]])
        """

    def round(input, *, decimals: builtins.int | None = 0, out: Out = None) -> Tensor:
        """Each element rounded to the nearest integer, or to `decimals` places. Halves go to the even one.

        >>> tt.round(tt.tensor([0.5, 1.5, 2.5]))
        tensor([0., 2., 2.])
        """

    def round_(self, *, decimals: builtins.int | None = 0) -> Tensor:
        """`round`, in place.

        Each element rounded to the nearest integer, or to `decimals` places. Halves go to the even one.

        >>> tt.round(tt.tensor([0.5, 1.5, 2.5]))
        tensor([0., 2., 2.])
        """

    def row_indices(self) -> Tensor:
        """The row of each value.

        >>> tt.tensor([[0, 7]]).to_sparse(layout=tt.sparse_csc).row_indices().tolist()
        [0]
        """

    def rsqrt(input, *, out: Out = None) -> Tensor:
        """One over the square root of each element.

        >>> tt.rsqrt(tt.tensor([4., 0.]))
        tensor([0.5000,    inf])
        """

    def rsqrt_(self) -> Tensor:
        """`rsqrt`, in place.

        One over the square root of each element.

        >>> tt.rsqrt(tt.tensor([4., 0.]))
        tensor([0.5000,    inf])
        """

    def scatter(
        input, dim: Int | None = None, index: ArrayLike | None = None, src: Operand | None = None, *,
        value: Value | None = None, reduce: Text | None = None, out: Out = None, axis: Int | None = None,
    ) -> Tensor:
        """The reverse of `gather`: write each element of `src`, or a number, where `index` says along `dim`.

        With `reduce`, "add" or "multiply", combine it with what is there.

        >>> tt.scatter(tt.zeros(2, 3), 1, tt.tensor([[2], [0]]), tt.tensor([[7.], [8.]]))
        tensor([[0., 0., 7.],
                [8., 0., 0.]])
        """

    def scatter_(
        self, dim: Int | None = None, index: ArrayLike | None = None, src: Operand | None = None, *,
        value: Value | None = None, reduce: Text | None = None, axis: Int | None = None,
    ) -> Tensor:
        """`scatter`, in place.

        The reverse of `gather`: write each element of `src`, or a number, where `index` says along `dim`.

        With `reduce`, "add" or "multiply", combine it with what is there.

        >>> tt.scatter(tt.zeros(2, 3), 1, tt.tensor([[2], [0]]), tt.tensor([[7.], [8.]]))
        tensor([[0., 0., 7.],
                [8., 0., 0.]])
        """

    def scatter_add(
        input, dim: Int | None = None, index: ArrayLike | None = None, src: ArrayLike | None = None, *, out: Out = None,
        axis: Int | None = None,
    ) -> Tensor:
        """Add each element of `src` where `index` says along `dim`.

        >>> tt.scatter_add(tt.zeros(3), 0, tt.tensor([2, 0, 2]), tt.tensor([1., 2., 3.]))
        tensor([2., 0., 4.])
        """

    def scatter_add_(
        self, dim: Int | None = None, index: ArrayLike | None = None, src: ArrayLike | None = None, *,
        axis: Int | None = None,
    ) -> Tensor:
        """`scatter_add`, in place.

        Add each element of `src` where `index` says along `dim`.

        >>> tt.scatter_add(tt.zeros(3), 0, tt.tensor([2, 0, 2]), tt.tensor([1., 2., 3.]))
        tensor([2., 0., 4.])
        """

    def scatter_reduce(
        input, dim: Int | None = None, index: ArrayLike | None = None, src: ArrayLike | None = None,
        reduce: Text | None = None, *, include_self: builtins.bool = True, out: Out = None, axis: Int | None = None,
    ) -> Tensor:
        """Reduce the elements of `src` where `index` says along `dim`, by "sum", "prod", "mean", "amax" or "amin".

        Without `include_self`, the old value of a place that the index names takes no part.

        >>> index, src = tt.tensor([0, 0, 1]), tt.tensor([1., 3., 5.])
        >>> tt.scatter_reduce(tt.zeros(2), 0, index, src, "mean", include_self=False)
        tensor([2., 5.])
        """

    def scatter_reduce_(
        self, dim: Int | None = None, index: ArrayLike | None = None, src: ArrayLike | None = None,
        reduce: Text | None = None, *, include_self: builtins.bool = True, axis: Int | None = None,
    ) -> Tensor:
        """`scatter_reduce`, in place.

        Reduce the elements of `src` where `index` says along `dim`, by "sum", "prod", "mean", "amax" or "amin".

        Without `include_self`, the old value of a place that the index names takes no part.

        >>> index, src = tt.tensor([0, 0, 1]), tt.tensor([1., 3., 5.])
        >>> tt.scatter_reduce(tt.zeros(2), 0, index, src, "mean", include_self=False)
        tensor([2., 5.])
        """

    def select(input, dim: Int | None = None, index: Int | None = None, *, axis: Int | None = None) -> Tensor:
        """The slice at `index` along `dim`, as a view without that dim.

        >>> tt.select(tt.tensor([[1, 2], [3, 4]]), dim=1, index=0)
        tensor([1, 3])
        """

    def select_scatter(
        input, src: ArrayLike, dim: Int | None = None, index: Int | None = None, *, axis: Int | None = None,
    ) -> Tensor:
        """A copy with `src` in the place of `select(dim, index)`.

        >>> tt.select_scatter(tt.zeros(2, 2), tt.ones(2), 1, 0)
        tensor([[1., 0.],
                [1., 0.]])
        """

    def set_(
        self, source: Tensor | UntypedStorage | TypedStorage | None = None, storage_offset: builtins.int | None = None,
        size: Ints | None = None, stride: Ints | None = None,
    ) -> Tensor:
        """Make this tensor a view of `source`, a tensor or a storage, which grows if the view needs it to.

        Without a source, the tensor becomes empty.

        >>> storage = tt.arange(6).untyped_storage()
        >>> tt.tensor([0]).set_(storage, storage_offset=1, size=(3,), stride=(2,))
        tensor([1, 3, 5])
        """

    def sgn(input, *, out: Out = None) -> Tensor:
        """`sign`, or for a complex element the number of magnitude 1 in its direction.

        >>> tt.sgn(tt.tensor([3 + 4j, 0]))
        tensor([0.6000+0.8000j, 0.0000+0.0000j])
        """

    def sgn_(self) -> Tensor:
        """`sgn`, in place.

        `sign`, or for a complex element the number of magnitude 1 in its direction.

        >>> tt.sgn(tt.tensor([3 + 4j, 0]))
        tensor([0.6000+0.8000j, 0.0000+0.0000j])
        """

    def share_memory_(self) -> Any:
        """Raises: there is no shared storage.

        >>> tt.ones(1).share_memory_()
        Traceback (most recent call last):
        RuntimeError: share_memory_: tinytensor has no shared storage
        """

    def short(self, *, memory_format: MemoryFormat | None = None) -> Tensor:
        """This tensor as `tinytensor.int16`: itself if it has that dtype, or else a copy.

        >>> tt.ones(2).short().dtype
        tinytensor.int16
        """

    def sigmoid(input, *, out: Out = None) -> Tensor:
        """1 / (1 + exp(-x)) for each element.

        >>> tt.sigmoid(tt.tensor([0., tt.inf]))
        tensor([0.5000, 1.0000])
        """

    def sigmoid_(self) -> Tensor:
        """`sigmoid`, in place.

        1 / (1 + exp(-x)) for each element.

        >>> tt.sigmoid(tt.tensor([0., tt.inf]))
        tensor([0.5000, 1.0000])
        """

    def sign(input, *, out: Out = None) -> Tensor:
        """-1, 0 or 1 for each element, and 0 for NaN.

        >>> tt.sign(tt.tensor([-3., 0., tt.nan]))
        tensor([-1.,  0.,  0.])
        """

    def sign_(self) -> Tensor:
        """`sign`, in place.

        -1, 0 or 1 for each element, and 0 for NaN.

        >>> tt.sign(tt.tensor([-3., 0., tt.nan]))
        tensor([-1.,  0.,  0.])
        """

    def signbit(input, *, out: Out = None) -> Tensor:
        """Whether each element is negative, or a negative zero.

        >>> tt.signbit(tt.tensor([-0., 0.]))
        tensor([ True, False])
        """

    def sin(input, *, out: Out = None) -> Tensor:
        """The sine of each element.

        >>> tt.sin(tt.tensor([0., tt.pi / 6]))
        tensor([0.0000, 0.5000])
        """

    def sin_(self) -> Tensor:
        """`sin`, in place.

        The sine of each element.

        >>> tt.sin(tt.tensor([0., tt.pi / 6]))
        tensor([0.0000, 0.5000])
        """

    def sinc(input, *, out: Out = None) -> Tensor:
        """sin(pi * x) / (pi * x) for each element, and 1 for 0.

        >>> tt.sinc(tt.tensor([0., 0.5]))
        tensor([1.0000, 0.6366])
        """

    def sinc_(self) -> Tensor:
        """`sinc`, in place.

        sin(pi * x) / (pi * x) for each element, and 1 for 0.

        >>> tt.sinc(tt.tensor([0., 0.5]))
        tensor([1.0000, 0.6366])
        """

    def sinh(input, *, out: Out = None) -> Tensor:
        """The hyperbolic sine of each element.

        >>> tt.sinh(tt.tensor([0., 1.]))
        tensor([0.0000, 1.1752])
        """

    def sinh_(self) -> Tensor:
        """`sinh`, in place.

        The hyperbolic sine of each element.

        >>> tt.sinh(tt.tensor([0., 1.]))
        tensor([0.0000, 1.1752])
        """

    @overload
    def size(self, dim: None=None, *, axis: None=None) -> Size:
        """The shape, or the size of one dim.

        >>> x = tt.zeros(2, 3)
        >>> x.size(), x.size(-1)
        (tinytensor.Size([2, 3]), 3)
        """

    @overload
    def size(self, dim: Int) -> builtins.int:
        """The shape, or the size of one dim.

        >>> x = tt.zeros(2, 3)
        >>> x.size(), x.size(-1)
        (tinytensor.Size([2, 3]), 3)
        """

    @overload
    def size(self, *, axis: Int) -> builtins.int:
        """The shape, or the size of one dim.

        >>> x = tt.zeros(2, 3)
        >>> x.size(), x.size(-1)
        (tinytensor.Size([2, 3]), 3)
        """

    def slice_scatter(
        input, src: ArrayLike, dim: Int = 0, start: builtins.int | None = None, end: builtins.int | None = None,
        step: Int = 1, *, axis: Int | None = None, out: Out = None,
    ) -> Tensor:
        """A copy with `src` in the place of a slice along `dim`.

        >>> tt.slice_scatter(tt.zeros(4), tt.ones(2), step=2)
        tensor([1., 0., 1., 0.])
        """

    def slogdet(input, *, out: Outs = None) -> OldSlogdet:
        """The same as `linalg.slogdet`.

        >>> tt.slogdet(-tt.eye(3)).sign
        tensor(-1.)
        """

    def softmax(
        input, dim: Int | None = None, dtype: DType | None = None, *, axis: Int | None = None, out: Out = None,
    ) -> Tensor:
        """The exponentials of the elements, scaled to add up to 1 along `dim`.

        >>> tt.softmax(tt.tensor([1., 1., -tt.inf]), dim=0)
        tensor([0.5000, 0.5000, 0.0000])
        """

    def sort(
        input, dim: Int = -1, descending: Flag = False, *, stable: StrictBool | None = None, axis: Int | None = None,
        out: Outs = None,
    ) -> ValuesAndIndices:
        """The `(values, indices)` in order along `dim`. NaN is the greatest value, and the sort is always stable.

        >>> values, indices = tt.sort(tt.tensor([30, 10, 20]))
        >>> values, indices
        (tensor([10, 20, 30]), tensor([1, 2, 0]))
        """

    def sparse_dim(input) -> builtins.int:
        """The number of dims that have indices.

        >>> tt.eye(2).sparse_dim(), tt.eye(2).to_sparse().sparse_dim()
        (0, 2)
        """

    def split(self, split_size: Int | Ints, dim: Int = 0, *, axis: Int | None = None) -> tuple[Tensor, ...]:
        """Views along `dim`, all of one size (the last may be shorter) or of the sizes in a list.

        >>> tt.arange(5).split(2)
        (tensor([0, 1]), tensor([2, 3]), tensor([4]))
        >>> tt.arange(5).split([1, 4])
        (tensor([0]), tensor([1, 2, 3, 4]))
        """

    def split_with_sizes(input, split_sizes: Ints, dim: Int = 0, *, axis: Int | None = None) -> tuple[Tensor, ...]:
        """Views along `dim` of the given sizes.

        >>> tt.split_with_sizes(tt.arange(4), [1, 3])
        (tensor([0]), tensor([1, 2, 3]))
        """

    def sqrt(input, *, out: Out = None) -> Tensor:
        """The square root of each element.

        >>> tt.sqrt(tt.tensor([4., -1.]))
        tensor([2., nan])
        """

    def sqrt_(self) -> Tensor:
        """`sqrt`, in place.

        The square root of each element.

        >>> tt.sqrt(tt.tensor([4., -1.]))
        tensor([2., nan])
        """

    def square(input, *, out: Out = None) -> Tensor:
        """The square of each element.

        >>> tt.square(tt.tensor([2, -3]))
        tensor([4, 9])
        """

    def square_(self) -> Tensor:
        """`square`, in place.

        The square of each element.

        >>> tt.square(tt.tensor([2, -3]))
        tensor([4, 9])
        """

    def squeeze(input, *dims: Int | Axes, dim: Axes = None, axis: Axes = None) -> Tensor:
        """A view without the dims of size 1: all of them, or those among `dim`.

        >>> x = tt.zeros(1, 3, 1)
        >>> tt.squeeze(x).shape, tt.squeeze(x, 0).shape
        (tinytensor.Size([3]), tinytensor.Size([3, 1]))
        """

    def squeeze_(self, *dims: Int | Axes, dim: Axes = None, axis: Axes = None) -> Tensor:
        """`squeeze`, in place.

        A view without the dims of size 1: all of them, or those among `dim`.

        >>> x = tt.zeros(1, 3, 1)
        >>> tt.squeeze(x).shape, tt.squeeze(x, 0).shape
        (tinytensor.Size([3]), tinytensor.Size([3, 1]))
        """

    def std(
        input, dim: Axes = None, unbiased: builtins.bool | None = None, keepdim: Flag = False, *,
        correction: Real | None = None, out: Out = None, axis: Axes = None, keepdims: Flag | None = None,
    ) -> Tensor:
        """The square root of `var`.

        >>> tt.std(tt.tensor([1., 3., 5.]))
        tensor(2.)
        """

    def stft(
        input, n_fft: builtins.int, hop_length: builtins.int | None = None, win_length: builtins.int | None = None,
        window: ArrayLike | None = None, center: builtins.bool = True, pad_mode: str = "reflect",
        normalized: builtins.bool = False, onesided: builtins.bool | None = None,
        return_complex: builtins.bool | None = None, align_to_window: builtins.bool | None = None,
    ) -> Tensor:
        """The spectra of windowed frames of a signal, or of a batch of signals, with shape ([batch,] frequencies,
        frames).

        Frames have `n_fft` samples and are `hop_length` apart, by default a quarter of that. With `center` the
        signal is padded, so that the first frame is centred on its start. A real signal needs `return_complex`.

        >>> tt.stft(tt.tensor([1., 1., 1., -1.]), 2, 2, window=tt.ones(2), center=False, return_complex=True).real
        tensor([[2., 0.],
                [0., 2.]])
        """

    def storage(self) -> TypedStorage:
        """`untyped_storage`, read as elements of this tensor's dtype.

        >>> tt.arange(4)[2:].storage().tolist()
        [0, 1, 2, 3]
        """

    def storage_offset(self) -> builtins.int:
        """Where the first element lies in the storage, counted in elements.

        >>> tt.zeros(2, 3)[1].storage_offset()
        3
        """

    @overload
    def stride(self, dim: None=None, *, axis: None=None) -> tuple[builtins.int, ...]:
        """How many elements apart neighbours lie in the storage: for every dim, or for one.

        >>> x = tt.zeros(2, 3)
        >>> x.stride(), x.T.stride(), x.stride(0)
        ((3, 1), (1, 3), 3)
        """

    @overload
    def stride(self, dim: Int) -> builtins.int:
        """How many elements apart neighbours lie in the storage: for every dim, or for one.

        >>> x = tt.zeros(2, 3)
        >>> x.stride(), x.T.stride(), x.stride(0)
        ((3, 1), (1, 3), 3)
        """

    @overload
    def stride(self, *, axis: Int) -> builtins.int:
        """How many elements apart neighbours lie in the storage: for every dim, or for one.

        >>> x = tt.zeros(2, 3)
        >>> x.stride(), x.T.stride(), x.stride(0)
        ((3, 1), (1, 3), 3)
        """

    def sub(input, other: Operand, *, alpha: Value = 1, out: Out = None) -> Tensor:
        """`input - alpha * other`.

        >>> tt.sub(tt.tensor([10, 20]), tt.tensor([1, 2]), alpha=2)
        tensor([ 8, 16])
        """

    def sub_(self, other: Operand, *, alpha: Value = 1) -> Tensor:
        """`sub`, in place.

        `input - alpha * other`.

        >>> tt.sub(tt.tensor([10, 20]), tt.tensor([1, 2]), alpha=2)
        tensor([ 8, 16])
        """

    def subtract(input, other: Operand, *, alpha: Value = 1, out: Out = None) -> Tensor:
        """Another name for `sub`.

        `input - alpha * other`.

        >>> tt.sub(tt.tensor([10, 20]), tt.tensor([1, 2]), alpha=2)
        tensor([ 8, 16])
        """

    def subtract_(self, other: Operand, *, alpha: Value = 1) -> Tensor:
        """`sub`, in place.

        `input - alpha * other`.

        >>> tt.sub(tt.tensor([10, 20]), tt.tensor([1, 2]), alpha=2)
        tensor([ 8, 16])
        """

    def sum(
        input, dim: Axes = None, keepdim: Flag = False, *, dtype: DType | None = None, out: Out = None,
        axis: Axes = None, keepdims: Flag | None = None,
    ) -> Tensor:
        """The sum over `dim`, which may be several dims or, by default, all. Integers and bools add up in int64.

        >>> tt.sum(tt.tensor([[1, 2], [3, 4]]), dim=0)
        tensor([4, 6])
        >>> tt.sum(tt.tensor([True, False, True]))
        tensor(2)
        """

    def sum_to_size(self, *sizes: Int | Ints, size: Ints | None = None) -> Tensor:
        """Sum over the dims along which a tensor of that size would be broadcast to this one.

        >>> tt.ones(2, 3).sum_to_size(1, 3)
        tensor([[2., 2., 2.]])
        """

    def svd(input, some: Flag = True, compute_uv: Flag = True, *, out: Outs = None) -> OldSvd:
        """`(U, S, V)`: the older form of `linalg.svd`, whose `V` is not transposed. Without `compute_uv` they are
        zeros.

        >>> tt.svd(tt.tensor([[3., 4.]])).S
        tensor([5.])
        """

    def swapaxes(input, axis0: Int, axis1: Int) -> Tensor:
        """`transpose` by its NumPy name.

        >>> tt.swapaxes(tt.zeros(2, 3, 4), 0, 2).shape
        tinytensor.Size([4, 3, 2])
        """

    def swapaxes_(self, axis0: Int, axis1: Int) -> Tensor:
        """`swapaxes`, in place.

        `transpose` by its NumPy name.

        >>> tt.swapaxes(tt.zeros(2, 3, 4), 0, 2).shape
        tinytensor.Size([4, 3, 2])
        """

    def swapdims(input, dim0: Int, dim1: Int) -> Tensor:
        """Another name for `transpose`.

        A view with two dims swapped.

        >>> x = tt.transpose(tt.zeros(2, 3), 0, 1)
        >>> x.shape, x.stride()
        (tinytensor.Size([3, 2]), (1, 3))
        """

    def swapdims_(self, dim0: Int, dim1: Int) -> Tensor:
        """`transpose`, in place.

        A view with two dims swapped.

        >>> x = tt.transpose(tt.zeros(2, 3), 0, 1)
        >>> x.shape, x.stride()
        (tinytensor.Size([3, 2]), (1, 3))
        """

    def t(input) -> Tensor:
        """The transpose of a tensor of at most two dims, as a view.

        >>> tt.t(tt.tensor([[1, 2], [3, 4]]))
        tensor([[1, 3],
                [2, 4]])
        """

    def t_(self) -> Tensor:
        """`t`, in place.

        The transpose of a tensor of at most two dims, as a view.

        >>> tt.t(tt.tensor([[1, 2], [3, 4]]))
        tensor([[1, 3],
                [2, 4]])
        """

    def take(input, index: ArrayLike, *, out: Out = None) -> Tensor:
        """The elements at row-major positions, in the shape of `index`.

        >>> tt.take(tt.tensor([[10, 20], [30, 40]]), tt.tensor([3, 0]))
        tensor([40, 10])
        """

    def take_along_dim(
        input, indices: ArrayLike, dim: builtins.int | None = None, *, out: Out = None,
        axis: builtins.int | None = None,
    ) -> Tensor:
        """`gather`, with the other dims broadcast and negative indices allowed. Without `dim`, both are flattened.

        >>> x = tt.tensor([[30, 10, 20]])
        >>> tt.take_along_dim(x, x.argsort(), dim=1)
        tensor([[10, 20, 30]])
        """

    def tan(input, *, out: Out = None) -> Tensor:
        """The tangent of each element.

        >>> tt.tan(tt.tensor([0., 1.]))
        tensor([0.0000, 1.5574])
        """

    def tan_(self) -> Tensor:
        """`tan`, in place.

        The tangent of each element.

        >>> tt.tan(tt.tensor([0., 1.]))
        tensor([0.0000, 1.5574])
        """

    def tanh(input, *, out: Out = None) -> Tensor:
        """The hyperbolic tangent of each element.

        >>> tt.tanh(tt.tensor([0., 1., tt.inf]))
        tensor([0.0000, 0.7616, 1.0000])
        """

    def tanh_(self) -> Tensor:
        """`tanh`, in place.

        The hyperbolic tangent of each element.

        >>> tt.tanh(tt.tensor([0., 1., tt.inf]))
        tensor([0.0000, 0.7616, 1.0000])
        """

    def tensor_split(
        input, indices_or_sections: Int | Ints | Tensor | None = None, dim: Int = 0, *, axis: Int | None = None,
        sections: Int | Ints | Tensor | None = None, indices: Int | Ints | Tensor | None = None,
        tensor_indices_or_sections: Int | Ints | Tensor | None = None,
    ) -> tuple[Tensor, ...]:
        """Views along `dim`: a number of nearly equal ones, or those between the given indices.

        >>> tt.tensor_split(tt.arange(4), 3)
        (tensor([0, 1]), tensor([2]), tensor([3]))
        >>> tt.tensor_split(tt.arange(4), [1])
        (tensor([0]), tensor([1, 2, 3]))
        """

    def tile(input, *args: Int | Ints, dims: Ints | None = None) -> Tensor:
        """`repeat`, with the counts that are left out for leading dims taken as 1.

        >>> tt.tile(tt.tensor([[1, 2]]), (2,))
        tensor([[1, 2, 1, 2]])
        """

    def to(
        self, *args: Any, device: Device | None = None, dtype: DType | None = None, tensor: ArrayLike | None = None,
        non_blocking: builtins.bool = False, copy: builtins.bool = False, memory_format: MemoryFormat | None = None,
    ) -> Tensor:
        """This tensor if it already is as asked, or else a copy that keeps the order of strides.

        Takes `to(dtype)`, `to(device, dtype)` or `to(other)`, each followed by `non_blocking` and `copy`.

        >>> x = tt.tensor([1.9, -1.9])
        >>> x.to(tt.int64)
        tensor([ 1, -1])
        >>> x.to("cpu", tt.float32) is x
        True
        """

    def to_dense(self, dtype: DType | None = None, *, masked_grad: builtins.bool | None = None) -> Tensor:
        """A sparse tensor with its zeros, and with the sum where an index repeats. A dense one is as `to(dtype)`
        gives it.

        >>> tt.sparse_coo_tensor([[2, 2]], [3, 4]).to_dense()
        tensor([0, 0, 7])
        """

    def to_numpy(self, dtype: DTypeLike | None = None, copy: builtins.bool = False) -> NDArray:
        """`numpy()` under pandas' name for it, which is how Matplotlib knows an array from a list of rows.

        >>> tt.tensor([1, 2]).to_numpy()
        array([1, 2])
        """

    def to_sparse(
        self, sparse_dim: builtins.int | None = None, *, layout: DeviceLayout | None = None,
        blocksize: Ints | None = None, dense_dim: builtins.int | None = None,
    ) -> Tensor:
        """The elements that are not zero, by default as `sparse_coo`. The last `dense_dim` dims stay dense.

        >>> tt.tensor([0, 7, 0]).to_sparse().indices()
        tensor([[1]])
        """

    def to_sparse_bsc(self, blocksize: Ints, dense_dim: builtins.int | None = None) -> Tensor:
        """`to_sparse` with that layout.

        >>> tt.eye(2).to_sparse_bsc((1, 2)).layout
        tinytensor.sparse_bsc
        """

    def to_sparse_bsr(self, blocksize: Ints, dense_dim: builtins.int | None = None) -> Tensor:
        """`to_sparse` with that layout.

        >>> tt.eye(2).to_sparse_bsr((1, 2)).layout
        tinytensor.sparse_bsr
        """

    def to_sparse_csc(self, dense_dim: builtins.int | None = None) -> Tensor:
        """`to_sparse` with that layout.

        >>> tt.eye(2).to_sparse_csc().layout
        tinytensor.sparse_csc
        """

    def to_sparse_csr(self, dense_dim: builtins.int | None = None) -> Tensor:
        """`to_sparse` with that layout.

        >>> tt.eye(2).to_sparse_csr().layout
        tinytensor.sparse_csr
        """

    def tolist(self) -> Any:
        """The elements as nested lists of Python numbers; a single number for a 0-d tensor.

        >>> tt.arange(4).view(2, 2).tolist()
        [[0, 1], [2, 3]]
        """

    def topk(
        input, k: Int, dim: Int = -1, largest: Flag = True, sorted: Flag = True, *, axis: Int | None = None,
        out: Outs = None,
    ) -> ValuesAndIndices:
        """The `(values, indices)` of the `k` largest, or smallest, elements along `dim`: the start of their `sort`.

        >>> values, indices = tt.topk(tt.tensor([30, 10, 40, 20]), 2)
        >>> values, indices
        (tensor([40, 30]), tensor([2, 0]))
        """

    def trace(input) -> Tensor:
        """The sum of a matrix's diagonal.

        >>> tt.trace(tt.tensor([[1, 2], [3, 4]]))
        tensor(5)
        """

    def transpose(input, dim0: Int, dim1: Int) -> Tensor:
        """A view with two dims swapped.

        >>> x = tt.transpose(tt.zeros(2, 3), 0, 1)
        >>> x.shape, x.stride()
        (tinytensor.Size([3, 2]), (1, 3))
        """

    def transpose_(self, dim0: Int, dim1: Int) -> Tensor:
        """`transpose`, in place.

        A view with two dims swapped.

        >>> x = tt.transpose(tt.zeros(2, 3), 0, 1)
        >>> x.shape, x.stride()
        (tinytensor.Size([3, 2]), (1, 3))
        """

    def tril(input, diagonal: Int = 0, *, out: Out = None) -> Tensor:
        """A copy with zeros above a diagonal of the last two dims.

        >>> tt.tril(tt.tensor([[1, 2], [3, 4]]))
        tensor([[1, 0],
                [3, 4]])
        """

    def tril_(self, diagonal: Int = 0) -> Tensor:
        """`tril`, in place.

        A copy with zeros above a diagonal of the last two dims.

        >>> tt.tril(tt.tensor([[1, 2], [3, 4]]))
        tensor([[1, 0],
                [3, 4]])
        """

    def triu(input, diagonal: Int = 0, *, out: Out = None) -> Tensor:
        """A copy with zeros below a diagonal of the last two dims.

        >>> tt.triu(tt.tensor([[1, 2], [3, 4]]))
        tensor([[1, 2],
                [0, 4]])
        """

    def triu_(self, diagonal: Int = 0) -> Tensor:
        """`triu`, in place.

        A copy with zeros below a diagonal of the last two dims.

        >>> tt.triu(tt.tensor([[1, 2], [3, 4]]))
        tensor([[1, 2],
                [0, 4]])
        """

    def true_divide(input, other: Operand, *, out: Out = None) -> Tensor:
        """The quotient of each pair of elements, as a float.

        >>> tt.true_divide(tt.tensor([1., 3.]), 2)
        tensor([0.5000, 1.5000])
        """

    def true_divide_(self, other: Operand) -> Tensor:
        """`true_divide`, in place.

        The quotient of each pair of elements, as a float.

        >>> tt.true_divide(tt.tensor([1., 3.]), 2)
        tensor([0.5000, 1.5000])
        """

    def trunc(input, *, out: Out = None) -> Tensor:
        """Each element rounded towards zero.

        >>> tt.trunc(tt.tensor([1.5, -1.5]))
        tensor([ 1., -1.])
        """

    def trunc_(self) -> Tensor:
        """`trunc`, in place.

        Each element rounded towards zero.

        >>> tt.trunc(tt.tensor([1.5, -1.5]))
        tensor([ 1., -1.])
        """

    @overload
    def type(self, dtype: None = None, non_blocking: builtins.bool = False) -> str:
        """This tensor in a dtype, which may be given as `FloatTensor` or "torch.FloatTensor". Without one, that
        name.

        >>> tt.tensor([1, 2]).type()
        'torch.LongTensor'
        >>> tt.tensor([1, 2]).type(tt.FloatTensor)
        tensor([1., 2.])
        """

    @overload
    def type(
        self, dtype: DType | builtins.type | str, non_blocking: builtins.bool = False, *, memory_format: Any = None,
    ) -> Tensor:
        """This tensor in a dtype, which may be given as `FloatTensor` or "torch.FloatTensor". Without one, that
        name.

        >>> tt.tensor([1, 2]).type()
        'torch.LongTensor'
        >>> tt.tensor([1, 2]).type(tt.FloatTensor)
        tensor([1., 2.])
        """

    def type_as(self, other: ArrayLike) -> Tensor:
        """This tensor in the dtype of `other`.

        >>> tt.tensor([1, 2]).type_as(tt.zeros(1))
        tensor([1., 2.])
        """

    def unbind(input, dim: Int = 0, *, axis: Int | None = None) -> tuple[Tensor, ...]:
        """Every slice along `dim`, as views without that dim.

        >>> tt.unbind(tt.tensor([[1, 2], [3, 4]]), dim=1)
        (tensor([1, 3]), tensor([2, 4]))
        """

    def unflatten(input, dim: Int | None = None, sizes: Ints | None = None, *, axis: Int | None = None) -> Tensor:
        """A view with `dim` split into several of the given sizes, one of which may be -1.

        >>> tt.unflatten(tt.zeros(2, 12), 1, (3, -1)).shape
        tinytensor.Size([2, 3, 4])
        """

    def unfold(self, dimension: Int, size: Int, step: Int) -> Tensor:
        """A view of the windows of `size` slices along `dimension`, `step` apart. Each window is a last dim.

        >>> tt.arange(5).unfold(0, size=3, step=2)
        tensor([[0, 1, 2],
                [2, 3, 4]])
        """

    def uniform_(self, from_: Value = 0, to: Value = 1, *, generator: Rng | None = None) -> Tensor:
        """Fill with numbers uniform from `from_`, which may be spelled `from`, up to, but without, `to`.

        >>> x = tt.empty(100).uniform_(2, 3)
        >>> bool(2 <= x.min() <= x.max() < 3)
        True
        """

    @overload
    def unique(
        input, sorted: builtins.bool = True, return_inverse: Literal[False] = False,
        return_counts: Literal[False] = False, dim: builtins.int | None = None, *, axis: builtins.int | None = None,
    ) -> Tensor:
        """The distinct elements, or slices along `dim`, always in order. Each NaN counts as distinct.

        `return_inverse` adds where each of the input is in the result, and `return_counts` how often each occurs.

        >>> tt.unique(tt.tensor([3, 1, 3, 3]), return_counts=True)
        (tensor([1, 3]), tensor([1, 3]))
        """

    @overload
    def unique(
        input, sorted: builtins.bool = True, *, return_inverse: Literal[True], return_counts: Literal[False] = False,
        dim: builtins.int | None = None, axis: builtins.int | None = None,
    ) -> tuple[Tensor, Tensor]:
        """The distinct elements, or slices along `dim`, always in order. Each NaN counts as distinct.

        `return_inverse` adds where each of the input is in the result, and `return_counts` how often each occurs.

        >>> tt.unique(tt.tensor([3, 1, 3, 3]), return_counts=True)
        (tensor([1, 3]), tensor([1, 3]))
        """

    @overload
    def unique(
        input, sorted: builtins.bool = True, *, return_inverse: Literal[False] = False, return_counts: Literal[True],
        dim: builtins.int | None = None, axis: builtins.int | None = None,
    ) -> tuple[Tensor, Tensor]:
        """The distinct elements, or slices along `dim`, always in order. Each NaN counts as distinct.

        `return_inverse` adds where each of the input is in the result, and `return_counts` how often each occurs.

        >>> tt.unique(tt.tensor([3, 1, 3, 3]), return_counts=True)
        (tensor([1, 3]), tensor([1, 3]))
        """

    @overload
    def unique(
        input, sorted: builtins.bool = True, *, return_inverse: Literal[True], return_counts: Literal[True],
        dim: builtins.int | None = None, axis: builtins.int | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The distinct elements, or slices along `dim`, always in order. Each NaN counts as distinct.

        `return_inverse` adds where each of the input is in the result, and `return_counts` how often each occurs.

        >>> tt.unique(tt.tensor([3, 1, 3, 3]), return_counts=True)
        (tensor([1, 3]), tensor([1, 3]))
        """

    @overload
    def unique(
        input, sorted: builtins.bool = True, return_inverse: builtins.bool = False,
        return_counts: builtins.bool = False, dim: builtins.int | None = None, *, axis: builtins.int | None = None,
    ) -> Any:
        """The distinct elements, or slices along `dim`, always in order. Each NaN counts as distinct.

        `return_inverse` adds where each of the input is in the result, and `return_counts` how often each occurs.

        >>> tt.unique(tt.tensor([3, 1, 3, 3]), return_counts=True)
        (tensor([1, 3]), tensor([1, 3]))
        """

    @overload
    def unique_consecutive(
        input, return_inverse: Literal[False] = False, return_counts: Literal[False] = False,
        dim: builtins.int | None = None, *, axis: builtins.int | None = None,
    ) -> Tensor:
        """The first of each run of equal elements, or slices along `dim`. The options are as for `unique`.

        >>> tt.unique_consecutive(tt.tensor([3, 3, 1, 3]))
        tensor([3, 1, 3])
        """

    @overload
    def unique_consecutive(
        input, *, return_inverse: Literal[True], return_counts: Literal[False] = False, dim: builtins.int | None = None,
        axis: builtins.int | None = None,
    ) -> tuple[Tensor, Tensor]:
        """The first of each run of equal elements, or slices along `dim`. The options are as for `unique`.

        >>> tt.unique_consecutive(tt.tensor([3, 3, 1, 3]))
        tensor([3, 1, 3])
        """

    @overload
    def unique_consecutive(
        input, *, return_inverse: Literal[False] = False, return_counts: Literal[True], dim: builtins.int | None = None,
        axis: builtins.int | None = None,
    ) -> tuple[Tensor, Tensor]:
        """The first of each run of equal elements, or slices along `dim`. The options are as for `unique`.

        >>> tt.unique_consecutive(tt.tensor([3, 3, 1, 3]))
        tensor([3, 1, 3])
        """

    @overload
    def unique_consecutive(
        input, *, return_inverse: Literal[True], return_counts: Literal[True], dim: builtins.int | None = None,
        axis: builtins.int | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The first of each run of equal elements, or slices along `dim`. The options are as for `unique`.

        >>> tt.unique_consecutive(tt.tensor([3, 3, 1, 3]))
        tensor([3, 1, 3])
        """

    @overload
    def unique_consecutive(
        input, return_inverse: builtins.bool = False, return_counts: builtins.bool = False,
        dim: builtins.int | None = None, *, axis: builtins.int | None = None,
    ) -> Any:
        """The first of each run of equal elements, or slices along `dim`. The options are as for `unique`.

        >>> tt.unique_consecutive(tt.tensor([3, 3, 1, 3]))
        tensor([3, 1, 3])
        """

    def unsqueeze(input, dim: Int | None = None, *, axis: Int | None = None) -> Tensor:
        """A view with a new dim of size 1 at `dim`.

        >>> tt.unsqueeze(tt.zeros(2, 3), -1).shape
        tinytensor.Size([2, 3, 1])
        """

    def unsqueeze_(self, dim: Int | None = None, *, axis: Int | None = None) -> Tensor:
        """`unsqueeze`, in place.

        A view with a new dim of size 1 at `dim`.

        >>> tt.unsqueeze(tt.zeros(2, 3), -1).shape
        tinytensor.Size([2, 3, 1])
        """

    def untyped_storage(self) -> UntypedStorage:
        """The storage, which views share.

        >>> tt.zeros(10, dtype=tt.int16)[:2].untyped_storage().nbytes()
        20
        """

    def values(self) -> Tensor:
        """The values that a sparse tensor holds.

        >>> tt.tensor([[0, 7]]).to_sparse(layout=tt.sparse_coo).values().tolist()
        [7]
        """

    def var(
        input, dim: Axes = None, unbiased: builtins.bool | None = None, keepdim: Flag = False, *,
        correction: Real | None = None, out: Out = None, axis: Axes = None, keepdims: Flag | None = None,
    ) -> Tensor:
        """The variance over `dim`, or of everything, divided by the count less `correction`, which defaults to 1.

        >>> tt.var(tt.tensor([1., 3.])), tt.var(tt.tensor([1., 3.]), correction=0)
        (tensor(2.), tensor(1.))
        """

    def vdot(input, other: ArrayLike, *, out: Out = None) -> Tensor:
        """`dot`, with the first vector conjugated.

        >>> tt.vdot(tt.tensor([1j]), tt.tensor([1j]))
        tensor(1.+0.j)
        """

    @overload
    def view(self, *shape: Int | Ints, size: Ints | None = None) -> Tensor:
        """The same data in another shape, or its bytes as another dtype. Never copies.

        One size may be -1. If the strides do not allow the shape, this raises; `reshape` copies instead.

        >>> x = tt.zeros(4)
        >>> x.view(2, 2)[1, 0] = 9
        >>> x
        tensor([0., 0., 9., 0.])
        """

    @overload
    def view(self, *shape: DType, dtype: DType | None = None) -> Tensor:
        """The same data in another shape, or its bytes as another dtype. Never copies.

        One size may be -1. If the strides do not allow the shape, this raises; `reshape` copies instead.

        >>> x = tt.zeros(4)
        >>> x.view(2, 2)[1, 0] = 9
        >>> x
        tensor([0., 0., 9., 0.])
        """

    def view_as(self, other: ArrayLike) -> Tensor:
        """A view in the shape of `other`.

        >>> tt.arange(4).view_as(tt.zeros(2, 2))
        tensor([[0, 1],
                [2, 3]])
        """

    def vsplit(
        input, indices_or_sections: Int | Ints | None = None, *, sections: Int | Ints | None = None,
        indices: Int | Ints | None = None,
    ) -> tuple[Tensor, ...]:
        """`tensor_split` along dim 0 of a matrix or more. A number of sections must divide the size.

        >>> tt.vsplit(tt.tensor([[1, 2], [3, 4]]), 2)
        (tensor([[1, 2]]), tensor([[3, 4]]))
        """

    def where(self, condition: ArrayLike, other: Operand) -> Tensor:
        """This tensor where `condition` holds, and `other` elsewhere.

        >>> x = tt.tensor([3, -1, 2])
        >>> x.where(x > 0, 0)
        tensor([3, 0, 2])
        """

    def xlogy(input, other: Operand | None = None, *, out: Out = None, self: Operand | None = None) -> Tensor:
        """input * log(other), and 0 where `input` is 0.

        >>> tt.xlogy(tt.tensor([0., 2.]), 0)
        tensor([0., -inf])
        """

    def xlogy_(self, other: Operand) -> Tensor:
        """`xlogy`, in place.

        input * log(other), and 0 where `input` is 0.

        >>> tt.xlogy(tt.tensor([0., 2.]), 0)
        tensor([0., -inf])
        """

    def zero_(self) -> Tensor:
        """Set every element to zero.

        >>> x = tt.ones(3)
        >>> _ = x[1:].zero_()
        >>> x
        tensor([1., 0., 0.])
        """
