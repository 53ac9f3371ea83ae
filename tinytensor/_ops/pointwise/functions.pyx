"""Join each declaration in `ufuncs/` to its compiled loops, and make the functions of those that have a docstring."""

from tinytensor._core.annotations cimport Operand, Out
from tinytensor._core.tensor cimport Tensor
from tinytensor._engine.elementwise cimport Ufunc, compute
from tinytensor._engine.outputs cimport IN_PLACE
from tinytensor._engine.scalars cimport read_real
from tinytensor._kernels.elements cimport is_complex_type

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.pointwise.ufuncs import FAMILIES

_, _, operation = decorators(shape=shapes.elementwise)

UFUNCS = {}


cdef object function_of(Ufunc ufunc, bint gives_real):
    def unary(input: Tensor, *, out: Out = None) -> Tensor:
        if gives_real and out is IN_PLACE and is_complex_type(input.typenum):
            raise RuntimeError("the real result cannot take the place of a complex tensor")
        return compute(ufunc, input, None, None, out)

    def binary(input: Operand, other: Operand, *, out: Out = None) -> Tensor:
        return compute(ufunc, input, other, None, out)

    return {1: unary, 2: binary}[ufunc.arity]


def add_family(str family, source=None):
    addresses = __import__(f"tinytensor._kernels.elementwise.{family}_loops", fromlist=["ADDRESSES"]).ADDRESSES
    for declared in __import__(f"tinytensor._ops.pointwise.ufuncs.{family}", fromlist=["UFUNCS"]).UFUNCS:
        address = addresses.get(declared.signature)
        if address is None:
            raise ImportError(f"{declared.name} has changed since its loops were built; run `python tools/build.py`")
        UFUNCS[declared.name] = ufunc = Ufunc(declared, address)
        if declared.exported:
            operation(borrows=True, source=source, **declared.exported)(function_of(ufunc, declared.result == "real"))


def apply_ufunc(str name, input, parameters=(), other=None, third=None, out=None, bint inplace=False):
    """For a function in Python whose ufunc is private."""
    cdef double[3] values = [0, 0, 0]
    for i, parameter in zip(range(3), parameters):
        values[i] = read_real(parameter, "a parameter")
    return compute(UFUNCS[name], input, other, third, IN_PLACE if inplace else out, values)


for _family in FAMILIES:
    add_family(_family)
