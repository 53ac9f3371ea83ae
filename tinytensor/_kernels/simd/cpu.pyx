"""Which build of the kernels runs, and how large the cache is."""

import os

from tinytensor._kernels.parallel.system cimport has_avx2, has_avx512, last_cache_bytes


cdef extern from *:
    bint TT_BUILT_FOR_AVX

available = ("baseline", "avx2", "avx512")[: 1 + has_avx2() + has_avx512() if TT_BUILT_FOR_AVX else 1]
instruction_set = os.environ.get("TINYTENSOR_ISA") or available[len(available) - 1]
if instruction_set not in available:
    raise ImportError(f"TINYTENSOR_ISA is {instruction_set!r}; this build, on this CPU, runs {' or '.join(available)}")

# A copy that reads and writes this much in all uses streaming stores. On a large server one process gets only a
# share of the last cache.
streaming_bytes = min(last_cache_bytes(), 32 << 20) if last_cache_bytes() > 0 else 32 << 20
