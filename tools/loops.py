"""Write the Cython for what `tinytensor/_ops/pointwise/ufuncs` declares: each family's loops, and the operators."""

import re
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from Cython.Tempita import Template

BOOLS, INTEGERS, FLOATS, COMPLEXES = range(4)  # the positions in a declaration's `by_kind`


class DType(NamedTuple):
    name: str
    kind: int
    ctype: str
    part: str | None = None  # the C type of each half of a complex number
    unsigned: str | None = None  # the counterpart of a signed integer


DTYPES = [
    DType("BOOL", BOOLS, "uint8_t"),
    *(DType(f"UINT{bits}", INTEGERS, f"uint{bits}_t") for bits in (8, 16, 32, 64)),
    *(DType(f"INT{bits}", INTEGERS, f"int{bits}_t", unsigned=f"uint{bits}_t") for bits in (8, 16, 32, 64)),
    DType("FLOAT16", FLOATS, "uint16_t"),
    DType("BFLOAT16", FLOATS, "uint16_t"),
    DType("FLOAT32", FLOATS, "float"),
    DType("FLOAT64", FLOATS, "double"),
    DType("COMPLEX64", COMPLEXES, "cfloat", part="float"),
    DType("COMPLEX128", COMPLEXES, "cdouble", part="double"),
]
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
from tinytensor._kernels.elementwise.fallback cimport by_range, with_fallback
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
LOOP_BODY = Template(Path(__file__).with_name("loop.pyx.tp").read_text(encoding="utf-8"))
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


def substitute(formula: str, **words: str) -> str:
    return re.sub(r"\w+", lambda word: words.get(word[0], word[0]), formula)


def formula_for(declared: Any, dtype: DType) -> str | None:
    """None if the dtype has no loop, and is converted or refused."""
    formula: str = declared.by_kind[dtype.kind]
    if dtype.name == "BFLOAT16" and declared.bfloats:
        return f"narrow_to_bfloat({substitute(formula, a='widen_bfloat(a)', T='float', poly='float32')})"
    if dtype.name in ("FLOAT16", "BFLOAT16"):
        formula = declared.halves
    return formula if formula and not isinstance(formula, ufuncs.Policy) else None


def loop_body(declared: Any, formula: str, dtype: DType) -> str:
    ctype = dtype.unsigned if dtype.unsigned and SIGNLESS.fullmatch(formula) else dtype.ctype
    real = dtype.part or ctype
    operands = dict.fromkeys(["a", "b", "c"][: declared.arity], ctype)
    if "condition" in declared.options:
        operands["a"] = "uint8_t"
    in_c_complex = dtype.kind == COMPLEXES and not isinstance(formula, ufuncs.Parts)
    used = re.findall(r"\w+", formula)
    body: str = LOOP_BODY.substitute(
        formula=substitute(formula, T=real, poly=dtype.name.lower(), TYPE=dtype.name),
        operands=operands,
        parameters=[(i, name) for i, name in enumerate(declared.parameters) if name in used],
        parameter_type="double" if in_c_complex or dtype.kind in (BOOLS, INTEGERS) else real,
        result={"bool": "uint8_t", "real": real, None: ctype}[declared.result],
        gives_complex=dtype.kind == COMPLEXES and declared.result is None,
        whole_run=isinstance(formula, ufuncs.Run),
        in_c_complex=in_c_complex,
        of_bools=dtype.kind == BOOLS,
    )
    return body.strip()


def family_source(family: str, declarations: list[Any]) -> str:
    functions: dict[tuple[str, str], str] = {}  # the names, by their code: those that are alike are written once
    table = []

    def define(header: str, name: str, body: str) -> str:
        return functions.setdefault((header, body), name)

    for row, declared in enumerate(declarations):
        for dtype in DTYPES:
            formula = formula_for(declared, dtype)
            if formula is None:
                continue
            name = f"{declared.name}_{dtype.name.lower()}"
            loop = define(LOOP, name, loop_body(declared, formula, dtype))
            if fallback := {"FLOAT32": declared.fallback, "FLOAT64": declared.fallback64}.get(dtype.name):
                exact = define(FALLBACK, f"{declared.name}_exact", f"return {fallback}")
                call = f"return with_fallback({loop}, {exact}, <{dtype.ctype}*>data[0], data, n)"
                loop = define(LOOP, f"{name}_or_exact", call)
            if declared.usual and dtype.name in ("FLOAT32", "FLOAT64"):
                usual_formula, low, high = declared.usual
                usual = define(LOOP, f"{name}_usual", loop_body(declared, usual_formula, dtype))
                call = f"return by_range({usual}, {loop}, <{dtype.ctype}*>data[0], data, n, {low}, {high})"
                loop = define(LOOP, f"{name}_by_range", call)
            table.append(f"loops[{row}][<int>{dtype.name}] = {loop}")
        table.append(f"ADDRESSES[{declared.signature!r}] = <size_t>loops[{row}]")
    code = [f"{header.format(name=name)}\n    {body}" for (header, body), name in functions.items()]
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
