"""Compile the extension modules; the kernels once for each instruction set."""

import compileall
import os
import sysconfig
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup

GENERATED = Path("build", "cython")
HEADERS = sorted(map(str, Path("tinytensor").rglob("*.h")))
JOBS = os.cpu_count() or 1

# Cython's own support code (functions, memoryviews), built once instead of into every module.
RUNTIME = "tinytensor._cython_runtime"

# These hold state or choose the instruction set; every other kernel module is built per set.
KERNELS_BUILT_ONCE = {"cpu", "nest", "pool", "tiles"}
INSTRUCTION_SETS: dict[str, list[str]] = {"baseline": []}
if sysconfig.get_platform().endswith("x86_64"):
    INSTRUCTION_SETS["avx2"] = ["-mavx2", "-mfma", "-mf16c", "-mbmi2"]

# Without errno and traps the compiler can vectorise; without contraction every CPU rounds alike.
FLAGS = [
    "-g0",
    "-fwrapv",
    "-fno-strict-aliasing",
    "-fno-math-errno",
    "-fno-trapping-math",
    "-ffp-contract=off",
    "-fno-plt",
    "-pthread",
]

# The helpers in .pxd files look long to the compiler because of their error handling.
INLINE_EAGERLY = ["--param=max-inline-insns-single=500"]

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "boundscheck": False,
    "cdivision": True,
    "initializedcheck": False,
    "wraparound": False,
}


def extension(name: str, sources: list[str], flags: list[str]) -> Extension:
    return Extension(
        name,
        sources,
        depends=HEADERS,
        include_dirs=[".", numpy.get_include()],
        define_macros=[("NPY_NO_DEPRECATED_API", "NPY_2_0_API_VERSION")],
        extra_compile_args=FLAGS + flags,
        extra_link_args=["-pthread"],
    )


def per_instruction_set(module: Extension) -> list[Extension]:
    """The builds of one translated module: `_kernels.cast` gives `_kernels.avx2.cast` and so on."""
    package, _, stem = module.name.rpartition(".")
    if package != "tinytensor._kernels" or stem in KERNELS_BUILT_ONCE:
        return [module]
    builds = []
    for name, flags in INSTRUCTION_SETS.items():
        # Object files are named after their source, so each build needs a source of its own.
        source = GENERATED / name / f"{stem}.c"
        if not source.exists():
            source.parent.mkdir(exist_ok=True)
            source.write_text(f'#include "{module.sources[0]}"\n')
        Path("tinytensor", "_kernels", name).mkdir(exist_ok=True)  # for a build in place
        build = extension(f"{package}.{name}.{stem}", [str(source)], ["-O3", *flags])
        build.depends = [*HEADERS, *module.sources]
        builds.append(build)
    return builds


def extensions() -> list[Extension]:
    modules = [
        extension(".".join(source.with_suffix("").parts), [str(source)], ["-O2", *INLINE_EAGERLY])
        for source in sorted(Path("tinytensor").rglob("*.pyx"))
    ]
    translated = cythonize(
        [*modules, extension(RUNTIME, [], ["-O2"])],
        build_dir=str(GENERATED),
        compiler_directives=DIRECTIVES,
        nthreads=JOBS,
        shared_utility_qualified_name=RUNTIME,
    )
    return [build for module in translated for build in per_instruction_set(module)]


if __name__ == "__main__":
    compileall.compile_dir("tinytensor", quiet=2)  # pip leaves this out of an editable install
    setup(ext_modules=extensions(), options={"build_ext": {"parallel": JOBS}})
