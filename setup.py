"""Compile every Cython module, the kernels once for each instruction set, and link them into one library."""

import compileall
import os
import subprocess
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.modified import newer_group

SANITIZE = os.environ.get("TINYTENSOR_SANITIZE") == "1"  # the debug build, which .ci/sanitize makes
GENERATED = Path("build", "sanitized" if SANITIZE else "", "cython")
HEADERS = sorted(map(str, Path("tinytensor").rglob("*.h")))
JOBS = os.cpu_count() or 1

# The one real extension module. It holds all the others, and imports them.
LIBRARY = "tinytensor._native"
# Cython's own support code, built once instead of into every module.
RUNTIME = "tinytensor._cython_runtime"
# The support for memoryviews is slow to import, so it is left out of that, and this module has a copy of its own.
SELF_CONTAINED = "tinytensor._interop.typed_views"

# These hold state, choose the instruction set or have no loops; every other kernel module is built per set.
KERNELS_BUILT_ONCE = {"cpu", "nest", "pool", "tiles"}
# The loops of these are so short that the jump back is much of their time.
KERNELS_UNROLLED = {"arithmetic", "cast", "fold", "map", "rows"}
INSTRUCTION_SETS: dict[str, list[str]] = {"baseline": []}
if sysconfig.get_platform().endswith("x86_64"):
    INSTRUCTION_SETS["avx2"] = ["-mavx2", "-mfma", "-mf16c", "-mbmi2"]

# Without errno and traps the compiler can vectorise; without contraction every CPU rounds alike.
FLAGS = [
    "-fwrapv",
    "-fno-strict-aliasing",
    "-fno-math-errno",
    "-fno-trapping-math",
    "-ffp-contract=off",
    "-fno-plt",
    "-pthread",
]
MACROS = [("NPY_NO_DEPRECATED_API", "NPY_2_0_API_VERSION")]
UNROLLING: list[str] = []  # clang unrolls by itself
if SANITIZE:
    FLAGS += ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
    # Checks as calls, not inline, keep the build short.
    KERNEL_FLAGS = OTHER_FLAGS = ["-O1", "-g1", "-UNDEBUG", "--param=asan-instrumentation-with-call-threshold=0"]
else:
    KERNEL_FLAGS, OTHER_FLAGS = ["-O3", "-g0", "-falign-loops=32"], ["-O2", "-g0"]
    if "clang" not in subprocess.getoutput(f"{os.environ.get('CC') or sysconfig.get_config_var('CC')} --version"):
        # The helpers in .pxd files look long to gcc because of their error handling.
        OTHER_FLAGS += ["--param=max-inline-insns-single=500"]
        # gcc would take the loops late in a long chain of formulas for cold, and neither vectorise nor align them.
        KERNEL_FLAGS += ["--param=hot-bb-frequency-fraction=2000000000", "--param=align-threshold=65536"]
        UNROLLING = ["-funroll-loops", "--param=max-unroll-times=4"]

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "boundscheck": SANITIZE,
    "cdivision": True,
    "initializedcheck": SANITIZE,
    "wraparound": False,
}


@dataclass
class Unit:
    """One build of one module."""

    name: str
    source: str
    instruction_set: str  # empty if the module is built once

    @property
    def entry_point(self) -> str:
        return f"init_{self.name.replace('.', '_')}_{self.instruction_set}"

    @property
    def flags(self) -> list[str]:
        tuning = KERNEL_FLAGS + INSTRUCTION_SETS[self.instruction_set] if self.instruction_set else OTHER_FLAGS
        stem = self.name.rpartition(".")[2]
        if self.instruction_set == "avx2" and stem in KERNELS_UNROLLED:
            tuning = tuning + UNROLLING
        # These two symbols are not static, and would clash in one library.
        renames = [
            f"-DPyInit_{stem}={self.entry_point}",
            f"-D__pyx_module_is_main_{self.name.replace('.', '__')}=is_main_{self.entry_point}",
        ]
        return FLAGS + tuning + renames


def translate(sources: dict[str, list[str]], runtime: str | None) -> list[Extension]:
    return cythonize(
        [Extension(name, files) for name, files in sources.items()],
        build_dir=str(GENERATED),
        compiler_directives=DIRECTIVES,
        nthreads=JOBS,
        shared_utility_qualified_name=runtime,
        shared_utility_features_disabled=["MemoryView"] if runtime else None,
    )


def list_units() -> list[Unit]:
    sources = {".".join(file.with_suffix("").parts): [str(file)] for file in sorted(Path("tinytensor").rglob("*.pyx"))}
    del sources[LIBRARY]
    modules = translate({SELF_CONTAINED: sources.pop(SELF_CONTAINED)}, None)
    units = []
    for module in modules + translate(sources | {RUNTIME: []}, RUNTIME):
        package, _, stem = module.name.rpartition(".")
        per_set = package == "tinytensor._kernels" and stem not in KERNELS_BUILT_ONCE
        units += [Unit(module.name, module.sources[0], name) for name in (INSTRUCTION_SETS if per_set else [""])]
    return units


def write_table(units: list[Unit]) -> None:
    """What `_native.pyx` includes as its list of contents."""
    lines = [f"PyObject *{unit.entry_point}(void);" for unit in units]
    lines += ["static const struct tt_unit { const char *name, *instruction_set; PyObject *(*init)(void); }"]
    lines += ["tt_units[] = {"]
    lines += [f'    {{"{unit.name}", "{unit.instruction_set}", {unit.entry_point}}},' for unit in units]
    lines += ["};", f"enum {{ TT_UNIT_COUNT = {len(units)} }};"]
    (GENERATED / "units.h").write_text("\n".join(lines) + "\n")


class BuildLibrary(build_ext):
    def build_extension(self, library: Extension) -> None:
        units = list_units()
        write_table(units)
        with ThreadPoolExecutor(JOBS) as pool:
            library.extra_objects = list(pool.map(self.compile_unit, units))
        library.depends = library.extra_objects
        super().build_extension(library)
        compileall.compile_dir("tinytensor", quiet=2)  # pip leaves this out of an editable install

    def compile_unit(self, unit: Unit) -> str:
        folder = os.path.join(self.build_temp, unit.instruction_set or "once")
        (target,) = self.compiler.object_filenames([unit.source], output_dir=folder)
        if self.force or newer_group([unit.source, __file__, *HEADERS], target):
            self.compiler.compile(
                [unit.source],
                output_dir=folder,
                macros=MACROS,
                include_dirs=[".", numpy.get_include()],
                extra_postargs=unit.flags,
            )
        return target


def library() -> Extension:
    (extension,) = translate({LIBRARY: ["tinytensor/_native.pyx"]}, None)
    extension.include_dirs = [str(GENERATED)]
    extension.extra_compile_args = FLAGS + OTHER_FLAGS
    extension.extra_link_args = FLAGS
    extension.libraries = ["m"]
    return extension


if __name__ == "__main__":
    setup(ext_modules=[library()], cmdclass={"build_ext": BuildLibrary})
