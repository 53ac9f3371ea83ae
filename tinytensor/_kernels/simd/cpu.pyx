"""Which build of the kernels runs, and how large the cache is."""

import os

from tinytensor._kernels.parallel.system cimport has_avx2, has_avx512, last_cache_bytes


cdef extern from "tinytensor/_kernels/simd/features.h":
    bint ONLY_BASELINE "TT_ONLY_BASELINE"
    bint has_avxvnni "tt_has_avxvnni"()
    bint has_avx512vnni "tt_has_avx512vnni"()
    bint has_dotprod "tt_has_dotprod"()
    bint has_avx512bf16 "tt_has_avx512bf16"()
    bint has_amx "tt_has_amx"()
    bint request_amx "tt_request_amx"()

# A kernel that is not built for an instruction set runs as built for the one that it extends.
EXTENDS = {
    "dotprod": "baseline", "avx2": "baseline", "avxvnni": "avx2", "avx512": "avx2", "avx512vnni": "avx512",
    "avx512bf16": "avx512vnni", "amx": "avx512vnni",
}
# These have passed the tests only under emulation, so they run only when asked for.
UNPROVEN = ("dotprod", "avxvnni", "avx512bf16", "amx")

cdef dict present = {
    "dotprod": has_dotprod(), "avx2": has_avx2(), "avxvnni": has_avx2() and has_avxvnni(), "avx512": has_avx512(),
    "avx512vnni": has_avx512() and has_avx512vnni(),
    "avx512bf16": has_avx512() and has_avx512vnni() and has_avx512bf16(),
    "amx": has_avx512() and has_avx512vnni() and has_amx(),
}
available = ("baseline", *[name for name in present if present[name] and not ONLY_BASELINE])
instruction_set = os.environ.get("TINYTENSOR_ISA") or [name for name in available if name not in UNPROVEN].pop()
if instruction_set not in available:
    raise ImportError(f"TINYTENSOR_ISA is {instruction_set!r}; this build, on this CPU, runs {' or '.join(available)}")
if instruction_set == "amx" and not request_amx():
    raise ImportError("TINYTENSOR_ISA is 'amx', which Linux refuses; a thread's sigaltstack may be too small")

# A copy that reads and writes this much in all uses streaming stores. On a large server one process gets only a
# share of the last cache.
streaming_bytes = min(last_cache_bytes(), 32 << 20) if last_cache_bytes() > 0 else 32 << 20
