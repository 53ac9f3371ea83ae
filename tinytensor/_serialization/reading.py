"""Turn a run of a file's bytes into a tensor, by reading or by mapping."""

import math
import mmap
import os
from functools import cached_property
from typing import IO, Any

import numpy as np

from tinytensor._core.dtype import BY_NAME
from tinytensor._ops.create import empty
from tinytensor._ops.exchange import from_numpy
from tinytensor._tensor import Tensor

Contents = Tensor | dict[str, Tensor]

CHUNK_BYTES = 1 << 20  # a zip member is read through a temporary of this size


class Source:
    """An open file. With `maps`, its tensors are read-only and lie on its pages where they can."""

    def __init__(self, file: IO[bytes], maps: bool) -> None:
        self.file, self.maps = file, maps
        self.size = os.fstat(file.fileno()).st_size

    @cached_property
    def pages(self) -> memoryview:
        return memoryview(mmap.mmap(self.file.fileno(), 0, access=mmap.ACCESS_READ))

    def tensor(
        self, stream: IO[bytes], dtype: np.dtype[Any], shape: tuple[int, ...], available: int, offset: int | None
    ) -> Tensor:
        """The row-major elements that come next in `stream`, of which `available` bytes are left.

        `offset` is where they lie in the file itself, or None if they are compressed.
        """
        if dtype.name not in BY_NAME:
            kind = "an object array, which only pickle could load" if dtype.hasobject else f"an array of {dtype}"
            raise ValueError(f"it holds {kind}; expected bool or numbers of a dtype that tensors have")
        if min(shape, default=0) < 0:
            raise ValueError("its header has a negative size")
        nbytes = math.prod(shape) * dtype.itemsize
        available = available if offset is None else min(available, self.size - offset)
        if nbytes > available:
            raise ValueError(f"it is truncated: its header claims {nbytes} bytes of data, and {available} follow")
        if self.maps and offset is not None and dtype.isnative and offset % dtype.alignment == 0:
            return from_numpy(np.ndarray(shape, dtype, self.pages, offset))
        tensor = empty(shape, dtype=BY_NAME[dtype.name])
        fill(memoryview(tensor.untyped_storage()), stream)
        array = tensor.numpy()
        if not dtype.isnative:
            array.byteswap(inplace=True)
        array.flags.writeable = False
        return from_numpy(array) if self.maps else tensor


def fill(target: memoryview, stream: Any) -> None:
    while target:
        count = stream.readinto(target[:CHUNK_BYTES])
        if not count:
            raise ValueError(f"it is truncated: the last {len(target)} bytes of data are missing")
        target = target[count:]
