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
import sys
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
from tools.flags import FREE_THREADED, MODE, common_flags, flags_for, instruction_sets
from tools.toolchain import REMEDY, Toolchain, identify, one_for_each_architecture

GENERATED = Path("build", "generated")
INCLUDE_PATH = [".", str(GENERATED)]
TRANSLATED = Path("build", "cython-checked" if MODE == "sanitized" else "cython")
SYSTEM_CALLS = Path("tinytensor", "_kernels", "parallel")

# The one real extension module. It holds all the others, and imports them.
LIBRARY = "tinytensor._native"
# Cython's own support code, built once instead of into every module.
RUNTIME = "tinytensor._cython_runtime"
# The only module that includes NumPy's headers.
USES_NUMPY = "tinytensor._interop.numpy"

# Every other compiled module is loaded by `import tinytensor`.
LAZY = re.compile(
    r"\.(_graph|nn|fft|spectral|sort|sorting|packed|libraries|reduce|reductions|sparse)\."
    r"|_engine.(axis|packed|filters|reduction)|_interop.(numpy|cython_api)$|linalg.systems|_ops.results|indexing.gather"
    r"|\.(elimination|sampling|rearranging|scatter|filling|mapping|special_loops|choices_loops|contractions|distances"
    r"|choices|noise|pairs|ranges|resize|rejection|triangles)$"
)

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "boundscheck": MODE == "sanitized",
    "cdivision": True,
    "freethreading_compatible": True,
    "initializedcheck": MODE == "sanitized",
    "wraparound": False,
}
Options.buffer_max_dims = 2  # a memoryview slice is 64 bytes, not 208; Cython cannot do with 1


@dataclass
class Module:
    name: str
    source: str | None  # the runtime has none
    toolchain: Toolchain

    @property
    def instruction_sets(self) -> list[str]:
        return instruction_sets(self.name, self.toolchain)

    def entry_point(self, instruction_set: str) -> str:
        return f"init_{self.name.replace('.', '_')}_{instruction_set}"

    def object_file(self, instruction_set: str) -> Path:
        return objects_of(self.toolchain) / (instruction_set or "once") / f"{self.name}.o"

    def flags(self, instruction_set: str) -> list[str]:
        flags = flags_for(self.name, instruction_set, self.toolchain)
        if self.name == LIBRARY:
            return [*flags, f"-I{objects_of(self.toolchain)}"]
        return flags + [
            "-DPyImport_ImportModule=tt_cimport",  # in `_native.pyx`
            # These two symbols are not static, and would clash in one library.
            f"-DPyInit_{self.name.rpartition('.')[2]}={self.entry_point(instruction_set)}",
            f"-D__pyx_module_is_main_{self.name.replace('.', '__')}=is_main_{self.entry_point(instruction_set)}",
        ]


def python_version() -> str:
    return sysconfig.get_python_version() + ("t" if FREE_THREADED else "")


def objects_of(toolchain: Toolchain) -> Path:
    return Path("build", f"{MODE}-{toolchain.system}-{toolchain.machine}-{python_version()}")


def digest(files: Iterable[str | Path], *settings: object) -> str:
    found = hashlib.sha256(repr((settings, version("Cython"))).encode())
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
    settings = DIRECTIVES, Options.buffer_max_dims, numpy.__version__ if module.name == USES_NUMPY else ""
    inputs = digest(sorted(with_declarations(map(Path, sources))), *settings)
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


def compile_file(source: Path, target: Path, command: list[str], *generated: Path) -> bool:
    """Whether there was anything to do."""
    inputs = digest([source, *sorted(Path("tinytensor").rglob("*.h")), *generated], command)
    if is_current(target, inputs):
        return False
    cache = ["ccache"] if shutil.which("ccache") and command[0] != "ccache" else []
    includes = [f"-I{numpy.get_include()}"] if source.stem == USES_NUMPY else []
    subprocess.run([*cache, *command, *includes, "-c", source, "-o", target], check=True)
    mark_current(target, inputs)
    return True


def build(module: Module) -> bool:
    """Whether there was anything to do."""
    c_file = TRANSLATED / f"{module.name}.c"
    worked = translate(module, c_file)
    generated = [objects_of(module.toolchain) / "units.h"] if module.name == LIBRARY else []
    command = [*module.toolchain.command, "-I.", f"-I{sysconfig.get_path('include')}"]
    for name in module.instruction_sets:
        worked |= compile_file(c_file, module.object_file(name), command + module.flags(name), *generated)
    return worked


def list_modules(toolchain: Toolchain) -> list[Module]:
    """The largest come first, so that no core is left with one at the end."""
    modules = [
        Module(".".join(file.relative_to(root).with_suffix("").parts), file.as_posix(), toolchain)
        for root in (Path(), GENERATED) for file in (root / "tinytensor").rglob("*.pyx")
    ]
    modules.sort(key=lambda module: (-len(module.instruction_sets), -os.path.getsize(str(module.source))))
    return [Module(RUNTIME, None, toolchain), *modules]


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


def write_units(modules: list[Module], folder: Path) -> None:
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
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "units.h").write_text("\n".join([*lines, f"enum {{ TT_UNIT_COUNT = {len(units)} }};\n"]))


def compile_all(toolchain: Toolchain) -> list[str]:
    """The object files."""
    modules = list_modules(toolchain)
    write_units(modules, objects_of(toolchain))
    system_calls = objects_of(toolchain) / "system.o"
    source = SYSTEM_CALLS / ("windows.c" if toolchain.system == "windows" else "posix.c")
    compile_file(source, system_calls, [*toolchain.command, *flags_for("", "", toolchain)])
    # Cython makes many objects and little garbage, so it need not be collected often.
    with ProcessPoolExecutor(initializer=gc.set_threshold, initargs=(200_000,)) as pool:
        jobs = {pool.submit(build, module): module for module in modules}
        for done, job in enumerate(as_completed(jobs), 1):
            if error := job.exception():
                pool.shutdown(cancel_futures=True)
                raise SystemExit(f"{jobs[job].name} failed to build: {type(error).__name__}")
            if job.result():
                print(f"[{done}/{len(jobs)}] {jobs[job].name}", flush=True)
    return [str(system_calls), *(str(each.object_file(name)) for each in modules for name in each.instruction_sets)]


class BuildLibrary(build_ext):
    compiler: Any

    def finalize_options(self) -> None:
        super().finalize_options()
        if sys.platform == "win32":  # setuptools would choose Microsoft's compiler
            if self.compiler not in (None, "mingw32") or not shutil.which(os.environ.get("CC", "gcc").split()[0]):
                raise SystemExit(REMEDY)
            self.compiler = "mingw32"

    def build_extension(self, library: Extension) -> None:
        toolchains = [identify(command) for command in one_for_each_architecture(self.compiler.compiler_so)]
        loops.generate(GENERATED)
        parts = [self.link(toolchain, compile_all(toolchain)) for toolchain in toolchains]
        target = Path(self.get_ext_fullpath(library.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)  # a running process keeps the old one
        if len(parts) > 1:
            subprocess.run([os.environ.get("LIPO", "lipo"), "-create", *parts, "-output", target], check=True)
        else:
            shutil.copy(parts[0], target)
        compileall.compile_dir("tinytensor", quiet=2)  # pip leaves this out of an editable install

    def link(self, toolchain: Toolchain, objects: list[str]) -> Path:
        linked = objects_of(toolchain) / Path(self.get_ext_fullpath(LIBRARY)).name
        command = one_for_each_architecture(self.compiler.linker_so)[0]
        libraries = ["-lm"]
        if "-arch" in command:
            command[-1] = "arm64" if toolchain.machine == "aarch64" else toolchain.machine
        if toolchain.system == "windows":  # it must need no DLL of the compiler's
            python = f"python{python_version().replace('.', '')}"
            libraries += [*(f"-L{folder}" for folder in self.library_dirs), f"-l{python}", "-static"]
        subprocess.run([*command, *objects, *libraries, *common_flags(toolchain), "-o", linked], check=True)
        return linked
