import sys
from collections.abc import Sequence
from os import PathLike
from typing import Any, final, overload, type_check_only

from tinytensor._core.device import device
from tinytensor._types import Device, Int

def refuse_meta() -> int: ...

@final
class UntypedStorage:
    """A run of bytes, shared by a tensor and its views. Make one from a size or a sequence of byte values.

    >>> tt.UntypedStorage([1, 2, 3]).tolist()
    [1, 2, 3]
    """
    def __init__(self, size: Int | Sequence[Int] = 0, *, device: Device | None = None) -> None: ...
    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: Int, /) -> int: ...
    @overload
    def __getitem__(self, index: slice, /) -> UntypedStorage: ...
    def __setitem__(self, index: Int, value: Int, /) -> None: ...
    def __deepcopy__(self, memo: dict[int, Any]) -> UntypedStorage: ...
    if sys.version_info >= (3, 12):
        def __buffer__(self, flags: int, /) -> memoryview: ...
        def __release_buffer__(self, buffer: memoryview, /) -> None: ...
    else:
        @type_check_only
        def __buffer__(self, flags: int, /) -> memoryview: ...
    @staticmethod
    def from_file(filename: str | PathLike[str], shared: bool = False, nbytes: int = 0) -> UntypedStorage:
        """A storage on the first `nbytes` of a file's own pages. Writes do not reach the file.

        >>> tt.UntypedStorage.from_file(tt.__file__, nbytes=3).tolist()
        [34, 34, 34]
        """
    @property
    def device(self) -> device:
        """The CPU, or "meta" for that of a meta tensor.

        >>> tt.UntypedStorage(4).device
        device(type='cpu')
        """
    def untyped(self) -> UntypedStorage:
        """The storage itself.

        >>> tt.UntypedStorage([1]).untyped().tolist()
        [1]
        """
    def nbytes(self) -> int:
        """The length in bytes.

        >>> tt.zeros(3, dtype=tt.int16).untyped_storage().nbytes()
        6
        """
    def size(self) -> int:
        """The length in bytes.

        >>> tt.UntypedStorage(4).size()
        4
        """
    def element_size(self) -> int:
        """Always 1.

        >>> tt.zeros(3, dtype=tt.int16).untyped_storage().element_size()
        1
        """
    def data_ptr(self) -> int:
        """The address of the first byte; 0 if there is none.

        >>> x = tt.zeros(3)
        >>> x[1:].untyped_storage().data_ptr() == x.data_ptr()
        True
        """
    def resizable(self) -> bool:
        """Whether the storage could grow now: it is neither borrowed nor exported.

        >>> tt.UntypedStorage(4).resizable(), tt.from_numpy(np.ones(2)).untyped_storage().resizable()
        (True, False)
        """
    def tolist(self) -> list[int]:
        """The bytes as a list of ints.

        >>> tt.tensor([1, -1], dtype=tt.int8).untyped_storage().tolist()
        [1, 255]
        """
    def clone(self) -> UntypedStorage:
        """A new storage with the same bytes.

        >>> storage = tt.UntypedStorage([1, 2])
        >>> storage.clone().fill_(0).tolist(), storage.tolist()
        ([0, 0], [1, 2])
        """
    def copy_(self, src: UntypedStorage, non_blocking: bool = False) -> UntypedStorage:
        """Overwrite the bytes with those of `src`, which must be as long.

        >>> tt.UntypedStorage(2).copy_(tt.UntypedStorage([7, 8])).tolist()
        [7, 8]
        """
    def fill_(self, value: Int) -> UntypedStorage:
        """Set every byte to `value`.

        >>> tt.UntypedStorage(3).fill_(7).tolist()
        [7, 7, 7]
        """
    def resize_(self, size: Int) -> UntypedStorage:
        """Change the length, keeping the leading bytes. A storage that tensors use can only grow.

        >>> tt.UntypedStorage([1, 2, 3]).resize_(2).tolist()
        [1, 2]
        """

@final
class Pin: ...

def new_frozen_storage(values: object, nbytes: int) -> UntypedStorage: ...
def frozen_values(storage: UntypedStorage) -> Any: ...
def has_only_users(storage: UntypedStorage, tensors: int) -> bool: ...
def seal(values: UntypedStorage) -> None: ...
