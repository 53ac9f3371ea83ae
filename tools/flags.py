"""How each module is compiled: for which instruction sets, and with which flags."""

import os
import re
import sysconfig

from tools.toolchain import Toolchain

FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
MODE = os.environ.get("TINYTENSOR_BUILD", "release")
OPTIMISATION = {  # of the kernels, and of the rest
    "release": (["-O3", "-g0", "-falign-loops=32"], ["-O2", "-g0"]),
    "dev": (["-O1", "-g0"], ["-O0", "-g0"]),
    # Checks as calls, not inline, keep the build short.
    "sanitized": (["-O1", "-g1", "-UNDEBUG", "--param=asan-instrumentation-with-call-threshold=0"],) * 2,
}
if MODE not in OPTIMISATION:
    raise SystemExit(f"TINYTENSOR_BUILD is {MODE!r}; expected one of {', '.join(OPTIMISATION)}")

# The speed of these does not matter, so they are optimised less, to shorten the build.
COLD = (
    "._native", ".cpu", ".forks", ".naming", ".stack", ".generator", ".legacy", ".numpy_functions", ".results",
    ".settings", ".mapping", ".pickling", ".filling", ".spatial.windows", ".spans", ".grids", ".systems",
    ".spectral.rows", ".sorting.counting", ".sorting.search", ".statistics", ".sharing", ".padding", ".openblas",
    "_ops.libraries.vision", "_ops.libraries.audio", "_ops.libraries.png",
)
# These hold state, choose the instruction set or have no loops; every other kernel module is built per set.
KERNELS_BUILT_ONCE = ("tinytensor._kernels.parallel.", "tinytensor._kernels.simd.")
# Only these are worth building for AVX-512: they are bound by arithmetic, or need its masked stores.
KERNELS_FOR_AVX512 = re.compile(
    r"\.(nn|fft|packed)\.|gemm.(gemm|micro)|exponential|trigon|special|fallback|division|masked"
)
# The loops of these are so short that the jump back is much of their time.
KERNELS_UNROLLED = (
    "arithmetic_loops", "comparison_loops", "logic_loops", "rounding_loops", ".division", ".cast", ".reduce.loops",
    ".fallback", ".map", ".rows",
)
KERNELS_OF_FUNCTIONS = ("exponential_loops", "trigonometric_loops", "special_loops")
AVX2 = ["-mavx2", "-mfma", "-mf16c", "-mbmi2"]
AVX512 = ["-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl", "-mprefer-vector-width=512", "-DTT_WIDEST_VECTORS"]
INSTRUCTION_SETS = {"baseline": [], "avx2": AVX2, "avx512": AVX2 + AVX512}
# The instruction sets that extend those for one element type. Each has its machine, its one microkernel and its flags.
FOR_BYTES, FOR_BFLOAT16 = "tinytensor._kernels.packed.microkernels", "tinytensor._kernels.gemm.pairs"
EXTENSIONS = {
    "dotprod": ("aarch64", FOR_BYTES, ["-march=armv8.2-a+dotprod", "-DTT_DOTPROD"]),
    "avxvnni": ("x86_64", FOR_BYTES, [*AVX2, "-mavxvnni", "-DTT_VNNI"]),
    "avx512vnni": ("x86_64", FOR_BYTES, [*AVX2, *AVX512, "-mavx512vnni", "-DTT_VNNI"]),
    "avx512bf16": ("x86_64", FOR_BFLOAT16, [*AVX2, *AVX512, "-mavx512bf16", "-DTT_BF16"]),
    "amx": ("x86_64", FOR_BFLOAT16, [*AVX2, *AVX512, "-DTT_AMX"]),
}
# The sanitized build emulates the last two.
STAND_INS = ["-include", "tests/kernels/simd/stand_ins.h"]

# Without errno and traps the compiler can vectorise; without contraction a formula rounds as it is written.
# Some Pythons pass on their own -flto, which would compile everything again on one core when linking.
FLAGS = [
    "-fwrapv", "-fno-strict-aliasing", "-fno-math-errno", "-fno-trapping-math", "-ffp-contract=off", "-fno-lto",
    "-DNPY_NO_DEPRECATED_API=NPY_2_0_API_VERSION",
    "-DCYTHON_COMPRESS_STRINGS=0",  # the wheel is compressed anyway, and each import would have to undo it
]
BY_SYSTEM = {
    "linux": ["-fno-plt", "-pthread"],
    "macos": [],
    # Python's headers find out the first only from Microsoft's compiler, and are the same with and without the GIL.
    "windows": ["-DMS_WIN64", "-DPy_GIL_DISABLED=1"] if FREE_THREADED else ["-DMS_WIN64"],
}
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
# The helpers in .pxd files look long to gcc because of their error handling.
GCC_INLINING = ["--param=max-inline-insns-single=500"]
GCC_UNROLLING = ["-funroll-loops", "--param=max-unroll-times=4"]  # clang unrolls by itself
# A loop that computes much for each element leaves the CPU's own prefetcher behind.
GCC_PREFETCHING = [
    "-fprefetch-loop-arrays", "--param=prefetch-latency=1000", "--param=simultaneous-prefetches=100",
    "--param=prefetch-min-insn-to-mem-ratio=1", "--param=min-insn-to-prefetch-ratio=1",
]
# gcc would copy all that follows a choice, for each of its cases, and a vector loop then computes every copy.
GCC_BRANCHLESS = ["-fno-thread-jumps"]
# The code that sets up a module runs once, and is much of what there is to compile. Its decompressor is never called.
GCC_SET_UP = ['-DCYTHON_SMALL_CODE=__attribute__((unused,cold,optimize("O0")))']
CLANG_SET_UP = ["-DCYTHON_SMALL_CODE=__attribute__((unused))"]
# gcc would take the loops late in a long chain of dtypes for cold, and neither vectorise nor align them.
GCC_HOT_LOOPS = ["--param=hot-bb-frequency-fraction=2000000000", "--param=align-threshold=65536"]
# gcc for Windows spills vectors to a stack that it does not align.
GCC_ON_WINDOWS = ["-Wa,-muse-unaligned-vector-move"]


def instruction_sets(module: str, toolchain: Toolchain) -> list[str]:
    """An empty name means that the module is built once."""
    if not module.startswith("tinytensor._kernels.") or module.startswith(KERNELS_BUILT_ONCE):
        return [""]
    names = ["baseline"]
    if builds_avx(toolchain) and module != FOR_BFLOAT16:  # which has nothing to do without an extension
        names += ["avx2", "avx512"] if KERNELS_FOR_AVX512.search(module) else ["avx2"]
    if MODE != "dev":
        names += [name for name, (machine, kernel, _) in EXTENSIONS.items()
                  if machine == toolchain.machine and kernel == module]
    return names


def builds_avx(toolchain: Toolchain) -> bool:
    return toolchain.machine == "x86_64" and MODE != "dev"


def common_flags(toolchain: Toolchain) -> list[str]:
    return FLAGS + BY_SYSTEM[toolchain.system] + (SANITIZERS if MODE == "sanitized" else [])


def flags_for(module: str, instruction_set: str, toolchain: Toolchain) -> list[str]:
    of_kernels, of_the_rest = OPTIMISATION[MODE]
    flags = common_flags(toolchain) + (of_kernels if instruction_set else of_the_rest)
    if instruction_set in EXTENSIONS:
        flags += EXTENSIONS[instruction_set][2]
    elif instruction_set:
        flags += INSTRUCTION_SETS[instruction_set]
    if MODE == "sanitized" and module.endswith((FOR_BFLOAT16, ".cpu")):
        flags += STAND_INS
    if MODE == "release" and module.endswith(COLD):
        flags += ["-O1"]
    elif MODE == "release" and toolchain.is_gcc:
        flags += GCC_HOT_LOOPS if instruction_set else GCC_INLINING
        flags += GCC_BRANCHLESS if module.endswith(KERNELS_OF_FUNCTIONS) else []
        flags += GCC_PREFETCHING if instruction_set == "avx512" and module.endswith("_loops") else []
        flags += GCC_UNROLLING if instruction_set == "avx2" and module.endswith(KERNELS_UNROLLED) else []
    if toolchain.is_gcc:
        flags += GCC_SET_UP + (GCC_ON_WINDOWS if toolchain.system == "windows" else [])
    else:
        flags += CLANG_SET_UP
    if module.endswith(".cpu"):
        flags.append(f"-DTT_ONLY_BASELINE={int(MODE == 'dev')}")
    return flags
