"""Compile every Cython module, the kernels once for each instruction set, and link them into one library.

A step is skipped when a hash of its inputs is unchanged. Times would not do: pip installs Cython and NumPy anew
for each build, and git touches files that it restores.
"""

import ast
import compileall
import gc
import hashlib
import os
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from graphlib import TopologicalSorter
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy
from Cython.Build import cythonize
from Cython.Compiler import Options
from setuptools import Extension
from setuptools.command.build_ext import build_ext

from tools import loops

MODE = os.environ.get("TINYTENSOR_BUILD", "release")
OPTIMISATION = {  # of the kernels, and of the rest
    "release": (["-O3", "-g0", "-falign-loops=32"], ["-O2", "-g0"]),
    "dev": (["-O1", "-g0"], ["-O0", "-g0"]),
    # Checks as calls, not inline, keep the build short.
    "sanitized": (["-O1", "-g1", "-UNDEBUG", "--param=asan-instrumentation-with-call-threshold=0"],) * 2,
}
if MODE not in OPTIMISATION:
    raise SystemExit(f"TINYTENSOR_BUILD is {MODE!r}; expected one of {', '.join(OPTIMISATION)}")

GENERATED = Path("build", "generated")
INCLUDE_PATH = [".", str(GENERATED)]
TRANSLATED = Path("build", "cython-checked" if MODE == "sanitized" else "cython")
OBJECTS = Path("build", f"{MODE}-{sysconfig.get_platform()}-{sysconfig.get_config_var('SOABI')}")

# The one real extension module. It holds all the others, and imports them.
LIBRARY = "tinytensor._native"
# Cython's own support code, built once instead of into every module.
RUNTIME = "tinytensor._cython_runtime"

# Every other compiled module is loaded by `import tinytensor`.
LAZY = re.compile(
    r"\.(nn|fft|spectral|sort|sorting)\.|_interop.numpy$|linalg.systems|_ops.results|_engine.axis"
    r"|\.(elimination|statistics|scan|cumulative|sampling|rearranging|scatter|filling|mapping|special_loops|choices_loops"
    r"|distances|choices)$"
)

# The speed of these does not matter, so they are optimised less, to shorten the build.
COLD = (
    "._native", ".cpu", ".forks", ".naming", ".stack", ".generator", ".legacy", ".numpy_functions", ".results",
    ".settings", ".mapping", ".pickling", ".filling", ".spatial.windows", ".spans", ".grids", ".systems",
    ".spectral.rows", ".sorting.counting", ".sorting.search", ".statistics", ".sharing", ".padding",
)
# These hold state, choose the instruction set or have no loops; every other kernel module is built per set.
KERNELS_BUILT_ONCE = ("tinytensor._kernels.parallel.", "tinytensor._kernels.simd.")
# Only these are bound by arithmetic, and so worth building for AVX-512.
KERNELS_OF_ARITHMETIC = re.compile(r"\.(nn|fft)\.|gemm.(gemm|micro)|exponential|trigon|special|fallback|division")
# The loops of these are so short that the jump back is much of their time.
KERNELS_UNROLLED = (
    "arithmetic_loops", "comparison_loops", "logic_loops", "rounding_loops", ".division", ".cast", ".reduce.loops",
    ".fallback", ".map", ".rows",
)
INSTRUCTION_SETS: dict[str, list[str]] = {"baseline": []}
if sysconfig.get_platform().endswith("x86_64") and MODE != "dev":
    INSTRUCTION_SETS["avx2"] = ["-mavx2", "-mfma", "-mf16c", "-mbmi2"]
    INSTRUCTION_SETS["avx512"] = [
        *INSTRUCTION_SETS["avx2"], "-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl", "-mprefer-vector-width=512",
        "-DTT_WIDEST_VECTORS",
    ]

# Without errno and traps the compiler can vectorise; without contraction a formula rounds alike on every CPU.
FLAGS = [
    "-fwrapv", "-fno-strict-aliasing", "-fno-math-errno", "-fno-trapping-math", "-ffp-contract=off", "-fno-plt",
    "-pthread", "-DNPY_NO_DEPRECATED_API=NPY_2_0_API_VERSION",
]
if MODE == "sanitized":
    FLAGS += ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
# The helpers in .pxd files look long to gcc because of their error handling.
GCC_INLINING = ["--param=max-inline-insns-single=500"]
GCC_UNROLLING = ["-funroll-loops", "--param=max-unroll-times=4"]  # clang unrolls by itself
# A loop that computes much for each element leaves the CPU's own prefetcher behind.
GCC_PREFETCHING = [
    "-fprefetch-loop-arrays", "--param=prefetch-latency=1000", "--param=simultaneous-prefetches=100",
    "--param=prefetch-min-insn-to-mem-ratio=1", "--param=min-insn-to-prefetch-ratio=1",
]
# The code that sets up a module runs once, and is much of what there is to compile.
GCC_QUICK_SET_UP = ['-DCYTHON_SMALL_CODE=__attribute__((cold,optimize("O0")))']
# gcc would take the loops late in a long chain of dtypes for cold, and neither vectorise nor align them.
GCC_HOT_LOOPS = ["--param=hot-bb-frequency-fraction=2000000000", "--param=align-threshold=65536"]

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "boundscheck": MODE == "sanitized",
    "cdivision": True,
    "initializedcheck": MODE == "sanitized",
    "wraparound": False,
}
Options.buffer_max_dims = 2  # a memoryview slice is 64 bytes, not 208; Cython cannot do with 1


@dataclass
class Module:
    name: str
    source: str | None  # the runtime has none

    @property
    def instruction_sets(self) -> list[str]:
        """An empty name means that the module is built once."""
        if not self.name.startswith("tinytensor._kernels.") or self.name.startswith(KERNELS_BUILT_ONCE):
            return [""]
        return [name for name in INSTRUCTION_SETS if name != "avx512" or KERNELS_OF_ARITHMETIC.search(self.name)]

    def entry_point(self, instruction_set: str) -> str:
        return f"init_{self.name.replace('.', '_')}_{instruction_set}"

    def object_file(self, instruction_set: str) -> Path:
        return OBJECTS / (instruction_set or "once") / f"{self.name}.o"

    def flags(self, instruction_set: str, is_gcc: bool) -> list[str]:
        flags = FLAGS + OPTIMISATION[MODE][not instruction_set] + INSTRUCTION_SETS.get(instruction_set, [])
        if MODE == "release" and self.name.endswith(COLD):
            flags += ["-O1"]
        elif MODE == "release" and is_gcc:
            flags += GCC_HOT_LOOPS if instruction_set else GCC_INLINING
            flags += GCC_PREFETCHING if instruction_set == "avx512" and self.name.endswith("_loops") else []
            flags += GCC_UNROLLING if instruction_set == "avx2" and self.name.endswith(KERNELS_UNROLLED) else []
        flags += GCC_QUICK_SET_UP if is_gcc else []
        if self.name.endswith(".cpu"):
            flags += [f"-DTT_BUILT_FOR_AVX={int('avx2' in INSTRUCTION_SETS)}"]
        if self.name == LIBRARY:
            return [*flags, f"-I{GENERATED}"]
        return flags + [
            "-DPyImport_ImportModule=tt_cimport",  # in `_native.pyx`
            # These two symbols are not static, and would clash in one library.
            f"-DPyInit_{self.name.rpartition('.')[2]}={self.entry_point(instruction_set)}",
            f"-D__pyx_module_is_main_{self.name.replace('.', '__')}=is_main_{self.entry_point(instruction_set)}",
        ]


def digest(files: Iterable[str | Path], *settings: object) -> str:
    found = hashlib.sha256(repr((settings, version("Cython"), numpy.__version__)).encode())
    for file in files:
        found.update(Path(file).read_bytes())
    return found.hexdigest()


def is_current(target: Path, inputs: str) -> bool:
    """If not, the record of the old inputs goes at once, in case the build is interrupted."""
    record = Path(f"{target}.inputs")
    if target.exists() and record.exists() and record.read_text() == inputs:
        return True
    record.parent.mkdir(parents=True, exist_ok=True)
    record.unlink(missing_ok=True)
    return False


def mark_current(target: Path, inputs: str) -> None:
    Path(f"{target}.inputs").write_text(inputs)


def with_declarations(sources: Iterable[Path]) -> set[Path]:
    """Cython's own search misses `from package cimport module`."""
    found, waiting = set(), list(sources)
    while waiting:
        if (path := waiting.pop()) in found or not path.is_file():
            continue
        found.add(path)
        text = path.read_text(encoding="utf-8")
        included = re.findall(r'^include "(.+)"', text, re.M)
        waiting += [path.with_suffix(".pxd"), *(GENERATED / name for name in included)]
        for module, names in re.findall(r"^from (tinytensor\S*) cimport (.*)", text, re.M):
            place = Path(*module.split("."))
            waiting += [place.with_suffix(".pxd"), *(place / f"{name}.pxd" for name in re.findall(r"\w+", names))]
    return found


def translate(module: Module, c_file: Path) -> bool:
    """Whether there was anything to do."""
    sources = [module.source] if module.source else []
    inputs = digest(sorted(with_declarations(map(Path, sources))), DIRECTIVES, Options.buffer_max_dims)
    if is_current(c_file, inputs):
        return False
    (extension,) = cythonize(
        [Extension(module.name, sources)], build_dir=str(TRANSLATED / "scratch"), compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=None if module.name == LIBRARY else RUNTIME, force=True, quiet=True,
        include_path=INCLUDE_PATH,
    )
    os.replace(extension.sources[0], c_file)
    mark_current(c_file, inputs)
    return True


def build(module: Module, compiler: list[str], is_gcc: bool) -> bool:
    """Whether there was anything to do."""
    c_file = TRANSLATED / f"{module.name}.c"
    worked = translate(module, c_file)
    headers = [*sorted(Path("tinytensor").rglob("*.h")), *[GENERATED / "units.h"] * (module.name == LIBRARY)]
    for instruction_set in module.instruction_sets:
        command, target = compiler + module.flags(instruction_set, is_gcc), module.object_file(instruction_set)
        if not is_current(target, inputs := digest([c_file, *headers], command)):
            cache = ["ccache"] if shutil.which("ccache") and command[0] != "ccache" else []
            includes = [f"-I{numpy.get_include()}"] if module.name.endswith(".numpy") else []
            subprocess.run([*cache, *command, *includes, "-c", c_file, "-o", target], check=True)
            mark_current(target, inputs)
            worked = True
    return worked


def list_modules() -> list[Module]:
    """The largest come first, so that no core is left with one at the end."""
    modules = [
        Module(".".join(file.relative_to(root).with_suffix("").parts), str(file))
        for root in (Path(), GENERATED) for file in (root / "tinytensor").rglob("*.pyx")
    ]
    modules.sort(key=lambda module: (-len(module.instruction_sets), -os.path.getsize(str(module.source))))
    return [Module(RUNTIME, None), *modules]


def is_only_docstring(path: Path) -> bool:
    return len(ast.parse(path.read_text(encoding="utf-8")).body) <= 1


def eager_modules(modules: list[Module]) -> list[str]:
    """Each comes after those that it imports."""
    graph = {}
    for name, source in ((module.name, Path(module.source)) for module in modules if module.source):
        text = "".join(path.read_text(encoding="utf-8") for path in source.parent.glob(f"{source.stem}.p[xy][dx]"))
        graph[name] = re.findall(r"^from (\S+) c?import", text, re.MULTILINE)
    ordered = TopologicalSorter(dict(sorted(graph.items()))).static_order()
    return [RUNTIME, *(name for name in ordered if name in graph and name != LIBRARY and not LAZY.search(name))]


def write_units(modules: list[Module]) -> None:
    """What `_native.pyx` includes as its list of contents."""
    units = sorted(
        (module.name, name, module.entry_point(name))
        for module in modules if module.name != LIBRARY for name in module.instruction_sets
    )
    lines = [f"PyObject *{entry_point}(void);" for _, _, entry_point in units]
    lines += ["static const struct tt_unit { const char *name, *instruction_set; PyObject *(*init)(void); }"]
    lines += ["tt_units[] = {", *(f'    {{"{name}", "{kind}", {entry}}},' for name, kind, entry in units), "};"]
    packages = sorted(path.parent for path in Path("tinytensor").glob("_*/**/__init__.py") if is_only_docstring(path))
    lines += [f'#define TT_EAGER_PACKAGES "{" ".join(".".join(package.parts) for package in packages)}"']
    lines += [f'#define TT_EAGER_MODULES "{" ".join(eager_modules(modules))}"']
    (GENERATED / "units.h").write_text("\n".join([*lines, f"enum {{ TT_UNIT_COUNT = {len(units)} }};\n"]))


class BuildLibrary(build_ext):
    compiler: Any

    def build_extension(self, library: Extension) -> None:
        loops.generate(GENERATED)
        modules = list_modules()
        write_units(modules)
        compiler = [*self.compiler.compiler_so, "-I.", f"-I{sysconfig.get_path('include')}"]
        is_gcc = "clang" not in subprocess.check_output([*self.compiler.compiler_so, "--version"], text=True)
        # Cython makes many objects and little garbage, so it need not be collected often.
        with ProcessPoolExecutor(initializer=gc.set_threshold, initargs=(200_000,)) as pool:
            jobs = {pool.submit(build, module, compiler, is_gcc): module for module in modules}
            for done, job in enumerate(as_completed(jobs), 1):
                if error := job.exception():
                    pool.shutdown(cancel_futures=True)
                    raise SystemExit(f"{jobs[job].name} failed to build: {type(error).__name__}")
                if job.result():
                    print(f"[{done}/{len(jobs)}] {jobs[job].name}", flush=True)
        objects = [str(module.object_file(name)) for module in modules for name in module.instruction_sets]
        target = Path(self.get_ext_fullpath(library.name))
        target.unlink(missing_ok=True)  # a running process keeps the old one
        self.compiler.link_shared_object(objects, str(target), libraries=["m"], extra_postargs=FLAGS)
        compileall.compile_dir("tinytensor", quiet=2)  # pip leaves this out of an editable install
