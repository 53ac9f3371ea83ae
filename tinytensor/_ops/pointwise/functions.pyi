from collections.abc import Sequence

from tinytensor._types import Operand, Out, Tensor, Value

def add_family(family: str, source: str | None = None) -> None: ...
def apply_ufunc(
    name: str, input: Operand, parameters: Sequence[Value] = (), other: Operand | None = None,
    third: Operand | None = None, out: Out = None, inplace: bool = False,
) -> Tensor: ...
