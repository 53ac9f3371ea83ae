"""Find the operation for an ATen operator, and load no module but its own."""

from __future__ import annotations

from tinytensor._dispatch.call import Operation
from tinytensor._dispatch.declaring import ATEN_PREFIXES
from tinytensor._ops.exports import operations_of
from tinytensor._ops.index import RENAMED

# In the order of how closely their parameters follow ATen's
OWNERS = "tinytensor", "Tensor", "tinytensor.nn.functional", *ATEN_PREFIXES
_TABLES = {owner: operations_of(owner) for owner in OWNERS}
# The other namespaces of `torch.ops`, whose operations have the names and parameters of their operators
LIBRARIES = {name: operations_of(f"tinytensor.ops.{name}") for name in ("torchvision", "torchaudio", "image")}


def find(operator: str, name: str) -> Operation | None:
    """The first operation of this name that declares the operator."""
    for owner, table in _TABLES.items():
        operation = table.get(name.removeprefix(ATEN_PREFIXES.get(owner, "")))
        if operation and operator in operation._declaration.aten_names(operation):
            return operation
    return None


def operation_for(target: str) -> tuple[Operation, dict[str, bool]] | None:
    """For "aten::add", "aten.add.Tensor" or "torch.ops.aten.add.Tensor": the operation, and the keywords it needs."""
    namespace, _, rest = target.removeprefix("torch.ops.").replace("::", ".", 1).partition(".")
    operator = rest.partition(".")[0]
    if namespace == "aten":
        operation = find(operator, RENAMED.get(operator, operator))
    else:
        operation = LIBRARIES.get(namespace, {}).get(operator)
    if operation is None:
        return None
    return operation, {"inplace": True} if operator.endswith("_") and not operation.__name__.endswith("_") else {}
