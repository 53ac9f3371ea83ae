"""How an elementwise operation is declared. `tools/loops.py` compiles the formulas, and `functions.pyx` exports them.

The build reads this package before anything is compiled, so it imports nothing else.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any, Literal

# Each is a module here with a list called UFUNCS, and is compiled on its own.
FAMILIES = ("arithmetic", "comparison", "logic", "rounding", "exponential", "trigonometric")
LAZY_FAMILIES = ("choices", "special")


class Policy(str):
    """What becomes of a kind of dtype that has no formula."""


TO_BOOL, TO_INT64, TO_DOUBLE = Policy("to bool"), Policy("to int64"), Policy("to float64")
TO_FLOAT = Policy("to the default dtype")
REFUSED = Policy("RuntimeError")
MISSING = Policy("NotImplementedError")  # what PyTorch raises where it has no kernel


class Parts(str):
    """A formula on the `.real` and `.imag` of complex operands, in their own precision. It vectorises."""


class Run(str):
    """A call that does a whole run of `n` elements itself. The operands and `out` are pointers."""


class Declared:
    """A formula is a Cython expression in the operands `a`, `b` and `c`, whose C type is `T`.

    It may use what `_kernels/elementwise/formulas.pxd` defines, `special`, and `poly`, our vectorised functions for
    `T`.

    bools, integers, floats, complexes
                The formula or policy for operands that promote to that kind. Bools are 0 or 1, half types are
                computed as float32, and complex numbers are C's `double _Complex`.
    reals       For integers and floats alike.
    promote     For bools and integers alike.
    halves      A formula on the bits of a half type, whose type number is `TYPE`, if float32 will not do.
    bfloats     Whether bfloat16 gets a loop of its own, which widens in registers. For a hot, unary formula.
    fallback    Where `poly` declines an input by giving NaN, the same in double precision. `fallback64` is for
                the functions that decline only float64.
    usual       A shorter formula for floats, and the least and greatest `a` for which it gives the same bits.
    parameters  The names of up to three numbers that are fixed for a call.
    result      "bool", or "real" for the real counterpart of the operands' dtype.
    unstaged    Its op code in `unstaged.pxd`, if it has one.
    options     Those of `OPTIONS` in `_engine/elementwise.pyx`.

    With a `doc` it is a function and a method, with `out=` and, unless `inplace` is false, an in-place form.
    An `example` is the input's values, any other operand, and the result as it prints. `operator` is "mul" for
    `__mul__`, `__rmul__` and `__imul__`. Without a `doc` it serves a function that is written by hand.
    """

    arity = 0

    def __init__(
        self, name: str, *, bools: str = MISSING, integers: str = MISSING, floats: str = MISSING,
        complexes: str = MISSING, reals: str = "", promote: Policy | None = None, halves: str = "",
        bfloats: bool = False, usual: tuple[str, float, float] | None = None,
        fallback: str = "", fallback64: str = "", parameters: Sequence[str] = (),
        result: Literal["bool", "real"] | None = None,
        unstaged: str | None = None, options: Sequence[str] = (), doc: str | None = None, example: Sequence[str] = (),
        aliases: Sequence[str] = (), synonyms: Mapping[str, str] | None = None, inplace: bool = True,
        operator: str | None = None,
    ) -> None:
        self.name, self.unstaged, self.options, self.operator = name, unstaged, options, operator
        self.by_kind = (promote or bools, promote or reals or integers, reals or floats, complexes)
        self.halves, self.fallback, self.fallback64 = halves, fallback, fallback64 or fallback
        self.parameters, self.result, self.bfloats, self.usual = parameters, result, bfloats, usual
        self.exported: dict[str, Any] = {}
        if doc:
            values, *others, printed = example
            call = ", ".join([f"tt.tensor({values})", *others])
            self.exported = {
                "name": name, "doc": f"{doc}\n\n>>> tt.{name}({call})\ntensor({printed})\n", "aliases": aliases,
                "synonyms": synonyms, "inplace": "values" if inplace else None,
            }

    @property
    def signature(self) -> str:
        """All that its loops depend on. They are looked up by this, so an edit without a rebuild is an ImportError."""
        return "; ".join([self.name, *self.by_kind, self.halves, self.fallback, self.fallback64, *self.parameters,
                          f"{self.arity} {self.result} {self.bfloats} {self.usual} {'condition' in self.options}"])


class Unary(Declared):
    arity = 1


class Binary(Declared):
    arity = 2


class Ternary(Declared):
    arity = 3
