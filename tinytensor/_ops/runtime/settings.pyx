"""The functions that concern the process or dtypes, and no tensor."""

import os

from cpython.number cimport PyIndex_Check

from tinytensor._core.annotations cimport SupportsIndex
from tinytensor._engine.arguments cimport read_flag
from tinytensor._kernels.parallel.pool cimport set_thread_count, thread_count
from tinytensor._kernels.parallel.subnormals cimport ALL_FLUSH_BITS, set_flush_bits

from tinytensor._core.allocator import empty_cache, memory_stats, set_cache_limit
from tinytensor._core.dtype import get_default_dtype, set_default_dtype
from tinytensor._core.promotion import can_cast, promote_types
from tinytensor._dispatch.declaring import function

for _beneath in (empty_cache, memory_stats, set_cache_limit, get_default_dtype, set_default_dtype, can_cast,
                 promote_types):
    function(any_dtype=True)(_beneath)


@function(borrows=True)
def get_num_threads() -> int:
    """How many threads a large operation may use, the calling one included.

    >>> tt.get_num_threads() >= 1
    True
    """
    return thread_count()


@function(borrows=True)
def set_num_threads(num: SupportsIndex | None, /) -> None:
    """Let large operations use up to `num` threads, and 256 at most. Results do not depend on it.

    >>> before = tt.get_num_threads()
    >>> tt.set_num_threads(1); tt.get_num_threads()
    1
    >>> tt.set_num_threads(before)
    """
    cdef Py_ssize_t count = num if PyIndex_Check(num) else 0
    if count < 1:
        raise RuntimeError(f"expected a positive int, got {num!r}")
    set_thread_count(count)


@function(borrows=True)
def get_include() -> str:
    """The folder with `tinytensor_api.pxd`, for the `include_path` of your own Cython.

    >>> import os
    >>> os.listdir(tt.get_include())
    ['tinytensor_api.pxd']
    """
    return os.path.join(os.path.dirname(__file__), "_interop", "public")


@function(borrows=True)
def set_flush_denormal(mode: bool, /) -> bool:
    """Have this thread, and those that help it, take subnormal numbers for zeros. Returns True: the mode can be set.

    Subnormal weights can slow a CPU down many times. As in PyTorch, Python's own floats are flushed too.

    >>> tt.set_flush_denormal(True), tt.tensor(1e-38) / 64, tt.set_flush_denormal(False)
    (True, tensor(0.), True)
    """
    set_flush_bits(ALL_FLUSH_BITS if read_flag(mode, "mode") else 0)
    return True
