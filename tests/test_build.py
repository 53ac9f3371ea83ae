import re
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.syspath_prepend(ROOT)


def test_a_module_is_rebuilt_when_anything_that_it_cimports_changes():
    pytest.importorskip("Cython")
    pytest.importorskip("setuptools")
    from tools.compiling import with_declarations

    found = {path.as_posix() for path in with_declarations([Path("tinytensor/_ops/pointwise/operators.pyx")])}
    assert "tinytensor/_ops/pointwise/operators.pxd" in found  # its own
    assert "tinytensor/_core/storage.pxd" in found  # by way of another
    assert "tinytensor/_core/modes.pxd" in found  # `from tinytensor._core cimport modes`


def compiler_that_defines(**macros):
    macros = {"__GNUC__": 12, "__SIZEOF_POINTER__": 8} | macros
    return [sys.executable, "-c", "".join(f"print('#define {name} {value}');" for name, value in macros.items())]


@pytest.mark.parametrize(("macros", "expected"), [
    ({"__linux__": 1, "__x86_64__": 1}, ["baseline", "avx2", "avx512"]),
    ({"_WIN32": 1, "__x86_64__": 1}, ["baseline", "avx2", "avx512"]),
    ({"__APPLE__": 1, "__aarch64__": 1, "__GNUC__": 4, "__clang__": 1, "__clang_major__": 15}, ["baseline"]),
])
def test_the_kernels_are_chosen_by_the_compilers_target(macros, expected):
    from tools.flags import instruction_sets
    from tools.toolchain import identify

    assert instruction_sets("tinytensor._kernels.gemm.gemm", identify(compiler_that_defines(**macros))) == expected


@pytest.mark.parametrize("command", [
    ["no-such-compiler"],
    [sys.executable, "-c", "raise SystemExit('unknown option')"],
    compiler_that_defines(__linux__=1, __x86_64__=1, __GNUC__=9),
    compiler_that_defines(__linux__=1, __riscv=1),
    compiler_that_defines(__linux__=1, __x86_64__=1, __SIZEOF_POINTER__=4),
    compiler_that_defines(_WIN32=1, __x86_64__=1, __clang__=1, __clang_major__=18, _MSC_VER=1940),
], ids=["missing", "foreign", "old", "other machine", "32 bits", "as Microsoft's"])
def test_an_unsupported_compiler_is_told_what_to_use(command):
    from tools.toolchain import identify

    with pytest.raises(SystemExit, match="needs gcc 12 or later, or clang 14"):
        identify(command)


def test_each_architecture_is_compiled_by_itself():
    from tools.toolchain import one_for_each_architecture

    assert one_for_each_architecture("cc -arch arm64 -g -arch x86_64 -arch arm64".split()) == [
        ["cc", "-g", "-arch", "arm64"], ["cc", "-g", "-arch", "x86_64"],
    ]
    assert one_for_each_architecture(["cc", "-g"]) == [["cc", "-g"]]


# These have nobody to raise to, and no signal handler runs in them unguarded.
MAY_IGNORE_AN_EXCEPTION = {
    "_interop.stack.run",  # it catches everything
    "_core.storage.drop_owner", "_core.mapping.Pages.__dealloc__",  # destructors
    "_interop.foreign.can_share", "_ops.pointwise.parametrised.is_one",  # what they call cannot fail
}


def test_no_compiled_function_swallows_an_exception():
    """Cython prints and drops an exception that reaches the end of a `noexcept` function, even a KeyboardInterrupt."""
    files = list(ROOT.glob("build/cython/tinytensor.*.c"))
    if not files:
        pytest.skip("needs the C files of a build in this folder")
    found = set()
    for code in (file.read_text(encoding="utf-8") for file in files):
        for call in re.finditer(r'__Pyx_WriteUnraisable\("tinytensor\.([^"]+)"', code):
            body = code[code.rfind("\n}\n", 0, call.start()) : call.start()]
            # The check of a memoryview that `memoryviews.pxd` has filled in never fails.
            if any("__PYX_ERR" in line and ".memview))" not in line for line in body.splitlines()):
                found.add(call[1])
    assert found == MAY_IGNORE_AN_EXCEPTION
