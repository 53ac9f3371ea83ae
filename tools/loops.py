"""Write the Cython for what `tinytensor/_ops/pointwise/ufuncs` declares: each family's loops, and the operators."""

import re
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

# By dtype: its position in a declaration's `by_kind`, and its C type.
DTYPES = {
    "BOOL": (0, "uint8_t"),
    **{f"{sign}INT{bits}": (1, f"{sign.lower()}int{bits}_t") for sign in ("U", "") for bits in (8, 16, 32, 64)},
    "FLOAT16": (2, "uint16_t"), "BFLOAT16": (2, "uint16_t"), "FLOAT32": (2, "float"), "FLOAT64": (2, "double"),
    "COMPLEX64": (3, "cfloat"), "COMPLEX128": (3, "cdouble"),
}
PART_TYPES = {"cfloat": "float", "cdouble": "double"}
# These give the same bits for signed and unsigned integers, which can then share a loop.
SIGNLESS = re.compile(r"([abc +*&|^~-]|==|!=|if|else)+")
HEADER = """\
# Written by tools/loops.py from tinytensor/_ops/pointwise/ufuncs/{family}.py.
from libc cimport math
from libc.stdint cimport *
from tinytensor._kernels.elements cimport *
from tinytensor._kernels.elementwise cimport float32, float64, special
from tinytensor._kernels.elementwise.complexes cimport *
from tinytensor._kernels.elementwise.division cimport *
from tinytensor._kernels.elementwise.fallback cimport with_fallback
from tinytensor._kernels.elementwise.formulas cimport *
from tinytensor._kernels.elementwise.loop cimport Loop
from tinytensor._kernels.generic cimport *
from tinytensor._kernels.halves cimport narrow_to_bfloat, widen_bfloat

cdef extern from "tinytensor/_kernels/simd/inlining.h":
    pass

cdef Loop loops[{count}][<int>TYPE_COUNT]
ADDRESSES = {{}}  # of each row of `loops`, by the declaration's signature
"""
LOOP = "cdef bint {name}(char** data, Py_ssize_t n, const double* p) noexcept nogil:"
FALLBACK = "cdef double {name}(double a, double b) noexcept nogil:"
OPERATOR = """
    def __{0}__(self, other):
        return operator("__{0}__", {1}, self, other, FORWARD)

    def __r{0}__(self, other):
        return operator("__r{0}__", {1}, self, other, REFLECTED)

    def __i{0}__(self, other):
        return operator("__i{0}__", {1}, self, other, AUGMENTED)
"""


def import_ufuncs() -> Any:
    """Without running `tinytensor/__init__.py`, which needs what is yet to be built."""
    package = ModuleType("tinytensor")
    package.__path__ = ["tinytensor"]
    sys.modules.setdefault("tinytensor", package)
    return import_module("tinytensor._ops.pointwise.ufuncs")


ufuncs = import_ufuncs()


def loop_body(declared: Any, formula: str, dtype: str) -> list[str]:
    kind, stored = DTYPES[dtype]
    if stored.startswith("int") and SIGNLESS.fullmatch(formula):
        stored = f"u{stored}"
    part = PART_TYPES.get(stored, stored)
    result = {"bool": "uint8_t", "real": part, None: stored}[declared.result]
    types = dict.fromkeys("abc"[: declared.arity], stored)
    if "condition" in declared.options:
        types["a"] = "uint8_t"
    as_c_complex = kind == 3 and not isinstance(formula, ufuncs.Parts)
    text = formula.replace("<T>", f"<{part}>").replace("poly.", f"{dtype.lower()}.").replace("TYPE", dtype)
    suffix = "" if isinstance(formula, ufuncs.Run) else "_run"
    lines = [f"cdef {result}* out = <{result}*>data[0]"]
    for i, (name, ctype) in enumerate(types.items(), 1):
        lines.append(f"cdef const {ctype}* {name}{suffix} = <{ctype}*>data[{i}]")
    parameter_type = "double" if as_c_complex or kind < 2 else part
    lines += [f"cdef {parameter_type} {name} = p[{i}]" for i, name in enumerate(declared.parameters) if name in text]
    if isinstance(formula, ufuncs.Run):
        return [*lines, f"return {text}"]
    lines += [f"cdef {'Complex' if as_c_complex else ctype} {name}" for name, ctype in types.items()]
    if as_c_complex:
        lines.append("cdef Complex value")
    lines += ["cdef Py_ssize_t i", "for i in range(n):"]
    read = "make({0}_run[i].real, {0}_run[i].imag)" if as_c_complex else "{0}_run[i]" + " != 0" * (kind == 0)
    lines += [f"    {name} = {read.format(name)}" for name in types]
    if result not in PART_TYPES:
        lines += [f"    out[i] = <{result}>({text})"]
    elif as_c_complex:
        lines += [f"    value = {text}", "    out[i].real, out[i].imag = creal(value), cimag(value)"]
    else:
        lines += [f"    out[i].real, out[i].imag = {text}"]
    return [*lines, "return False"]


def family_source(family: str, declarations: list[Any]) -> str:
    functions: dict[tuple[str, ...], str] = {}  # the names, by their code: those that are alike are written once
    table = []

    def define(header: str, name: str, body: list[str]) -> str:
        return functions.setdefault((header, *body), name)

    for row, declared in enumerate(declarations):
        for dtype, (kind, ctype) in DTYPES.items():
            formula = declared.halves if dtype.endswith("FLOAT16") else declared.by_kind[kind]
            if declared.bfloats and dtype == "BFLOAT16":
                wide = declared.by_kind[kind].replace("<T>", "<float>").replace("poly.", "float32.")
                formula = "narrow_to_bfloat({})".format(re.sub(r"\ba\b", "widen_bfloat(a)", wide))
            if not formula or isinstance(formula, ufuncs.Policy):
                continue
            name = f"{declared.name}_{dtype.lower()}"
            loop = define(LOOP, name, loop_body(declared, formula, dtype))
            if fallback := {"FLOAT32": declared.fallback, "FLOAT64": declared.fallback64}.get(dtype):
                exact = define(FALLBACK, f"{declared.name}_exact", [f"return {fallback}"])
                call = f"return with_fallback({loop}, {exact}, <{ctype}*>data[0], data, n)"
                loop = define(LOOP, f"{name}_or_exact", [call])
            table.append(f"loops[{row}][<int>{dtype}] = {loop}")
        table.append(f"ADDRESSES[{declared.signature!r}] = <size_t>loops[{row}]")
    code = ["\n    ".join([header.format(name=name), *body]) for (header, *body), name in functions.items()]
    return "\n\n".join([HEADER.format(family=family, count=len(declarations)), *code, "\n".join(table)]) + "\n"


def operators_source(declarations: list[Any]) -> str:
    names = {declared.operator: declared.name for declared in declarations if declared.operator}
    lines = [f"cdef Ufunc {name.upper()} = UFUNCS[{name!r}]" for name in names.values()]
    lines += ["", "cdef class DeclaredOperators(Tensor):"]
    return "\n".join(lines) + "".join(OPERATOR.format(operator, name.upper()) for operator, name in names.items())


def generate(folder: Path) -> None:
    kernels = folder / "tinytensor" / "_kernels" / "elementwise"
    kernels.mkdir(parents=True, exist_ok=True)
    for stale in kernels.glob("*.pyx"):
        stale.unlink()
    names = ufuncs.FAMILIES + ufuncs.LAZY_FAMILIES
    families = {family: import_module(f"{ufuncs.__name__}.{family}").UFUNCS for family in names}
    for family, declarations in families.items():
        (kernels / f"{family}_loops.pyx").write_text(family_source(family, declarations))
    (folder / "operators.pxi").write_text(operators_source([each for family in families.values() for each in family]))
